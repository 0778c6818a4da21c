"""Two games that differ only in secrets must look the same to the players.

`table` makes the choices that everyone can see, and is seeded alike in both games. `secret` makes
the rest: doors, hidden dice, what there is to find, and all that the GM does behind the screen.
"""

import re
from random import Random

import pytest

from bot.options import shared
from bot.table.doors import odds
from bot.table.secrets import sight
from tests.game import faces, new_game

DOORS = ["Gate", "Crypt", "Well"]
UNSHOWN = ["Gateway", "Cryptic Hatch", "Oubliette"]
MONSTERS = ["Ogre", "Troll", "Alicia"]
GRADES = ["light", "average", "heavy", "x-heavy", "vault"]
# Faces that fail and succeed whatever the door, by method.
FEAT_FACES = {
    "percentile": ((1, 25), (95, 100)),
    "test": ((1, 9), (15, 20)),
    "die": ((4, 6), (1, 1)),
}


class PairedGame:
    def __init__(self, game, seed, world):
        self.game, self.table, self.secret = game, Random(seed), Random(f"{seed} {world}")
        game.dice.fallback = 6  # Fails every roll that is not scripted, whatever the door.
        self.method = list(FEAT_FACES)[seed % 3]
        self.players = [game.alice, game.bob]
        self.carol = game.table.join("Carol")  # Notes go to her, and she is not asked what she saw.
        self.seen, self.cards, self.refs, self.gm_saw = [], [], {}, []

    async def play(self, steps):
        game, table = self.game, self.table
        await self.act(game.gm, "/gm claim")
        system = table.choice(["gurps", "percentile"])
        await self.behind(
            f"/gm settings noise:{table.choice('yn')} method:{self.method} system:{system}"
        )
        for name in DOORS:
            await self.behind(f"/door add name:{name} {self.construction()}")
        await self.act(game.gm, "/door show Gate")
        moves = [
            self.force,
            self.force,
            self.feat,
            self.search,
            self.hidden_roll,
            self.press,
            self.other,
        ]
        for _ in range(steps):
            for _ in range(self.secret.randint(0, 2)):
                await self.scheme()
            await table.choice(moves)(table.choice(self.players))
            await self.probe(table.choice(self.players))
        for player in self.players:
            for line in ("/status", "/log", "/log export", "/odds st:12 door:Gate"):
                await self.act(player, line)
            self.seen.append([self.masked(card.raw) for card in game.seen_by(player)])
        return self.seen

    def construction(self):
        secret = self.secret
        parts = [
            f"{part}:{secret.choice(GRADES)}"
            for part in secret.sample(["lock", "metal", "bar"], secret.randint(0, 2))
        ]
        made_of = " ".join(parts) or "stuck:yes"
        return f"{made_of} target:{secret.randint(80, 100)} note:{secret.random()}"

    async def scheme(self):
        secret = self.secret
        monster = f"character:{secret.choice(MONSTERS)} hidden:yes"
        circumstance = "" if self.method == "die" else f"target:{secret.randint(1, 150)}"
        line = secret.choice(
            [
                f"/door add name:{secret.choice(UNSHOWN)} {self.construction()}",
                f"/door edit name:{secret.choice(DOORS)} {self.construction()}",
                f"/door remove {secret.choice(UNSHOWN)}",
                f"/force st:14 door:{secret.choice(DOORS + UNSHOWN)} {monster}",
                f"/force st:14 lock:average {monster}",
                f"/force st:99 lock:average new {monster}",
                f"/feat kind:stuck strength:0 new {monster}",
                f"/fp change:-2 who:{secret.choice(MONSTERS)}",
                f"/gm secret feature:{secret.choice(['none', 'Pit', 'Chute'])}",
                f"/gm secret bonus:{secret.randint(-90, 90)} works:Lever {circumstance}",
                f"/gm settings monsters:{secret.randint(3, 18)}",
                f"/gm settings delivery:{secret.choice(['dm', 'button'])}",
                f"/gm party {secret.choice(['search', 'wisdom', 'st'])}",
                "/gm monsters",
                "/roll d20 hidden",
                "/undo",
            ]
        )
        answer = await self.behind(line)
        if "Leave it" in answer.buttons and secret.random() < 0.3:
            await self.game.press(self.game.gm, answer, "Leave it")

    async def force(self, player):
        table = self.table
        opens, hidden = table.random() < 0.2, table.random() < 0.3
        door = table.choice([*(f"door:{name}" for name in DOORS), "lock:average", "lock:light", ""])
        total = (self.secret if hidden else table).randint(*((3, 6) if opens else (16, 18)))
        effort = table.choice([[], [], [table.randint(3, 18)]])
        line = (
            f"/force st:{72 if opens else 14} {door} hidden:{hidden} will:14"
            + " effort:+1" * len(effort)
        )
        await self.act(player, line, faces(*effort, total))

    async def feat(self, player):
        table = self.table
        opens, hidden = table.random() < 0.2, table.random() < 0.3
        door = table.choice([*(f"door:{name}" for name in DOORS), "kind:locked"])
        dice = self.secret if hidden or door.startswith("door") else table
        face = dice.randint(*FEAT_FACES[self.method][opens])
        await self.act(player, f"/feat strength:+2 {door} hidden:{hidden}", [face])

    async def search(self, player):
        game, secret = self.game, self.secret
        player, hidden = self.table.choice([player, self.carol]), self.table.random() < 0.7
        face = (secret if hidden else self.table).randint(
            1, {"percentile": 100, "test": 20, "die": 6}[self.method]
        )
        card = await self.act(player, f"/search wisdom:+1 hidden:{hidden}", [face])
        behind = await game.press(game.gm, card, "GM view")
        self.gm_saw.append(behind.text)
        if "Not here" in behind.buttons and secret.random() < 0.5:
            await game.press(game.gm, behind, "Pass a note" if player is self.carol else "Not here")
        for each in self.players:
            await self.record(await game.press(each, card, "My result"), each)

    async def hidden_roll(self, player):
        line, dice = self.table.choice(
            [("/roll 3d", 3), ("/check 12", 3), ("/contest first:9 second:12", 6)]
        )
        await self.act(player, f"{line} hidden", [self.secret.randint(1, 6) for _ in range(dice)])

    async def press(self, player):
        card = self.table.choice(self.cards[-3:])
        label = self.table.choice(list(card.buttons))
        await self.record(await self.game.press(player, card, label), player)

    async def other(self, player):
        door = self.table.choice(DOORS)
        who, line = self.table.choice(
            [
                *(
                    (player, line)
                    for line in ("/undo", "/rest", "/fp -1", "/gm claim", "/door list")
                ),
                *((self.game.gm, f"/door {verb} {door}") for verb in ("show", "show", "reset")),
                (self.game.gm, "/rest who:party"),
            ]
        )
        await self.act(who, line)

    async def probe(self, player):
        table = self.table
        door, monster = table.choice(DOORS + UNSHOWN), table.choice(MONSTERS)
        lines = [
            *(
                "/status",
                "/log",
                "/odds",
                f"/odds st:12 door:{door}",
                f"/odds strength:0 door:{door}",
            ),
            *(
                f"/force st:12 door:{door} lock:heavy",
                f"/feat door:{door} kind:bars",
                f"/feat door:{door} target:1",
            ),
            *(f"/force st:12 door:{door}s", f"/rest who:{monster}", f"/odds character:{monster}"),
        ]
        await self.act(player, table.choice(lines))
        command, option = table.choice(
            [("force", "door"), ("force", "character"), ("rest", "who"), ("door edit", "name")]
        )
        self.seen.append(await self.game.offers(player, command, option))

    async def behind(self, line):
        answer = await self.game.type(self.game.gm, line)
        assert not answer.public
        self.gm_saw.append(answer.text)
        return answer

    async def act(self, who, line, dice=()):
        return await self.record(await self.game.type(who, line, dice=dice, spare=True), who)

    async def record(self, answer, who):
        self.seen.append(self.masked(str(answer.result.modal)))
        for card in answer.cards if who in self.players else answer.public:
            self.refs[str(card.message.interaction_metadata.id)] = f"<step {len(self.seen)}>"
            self.seen.append((card.private, self.masked(card.raw)))
            self.seen += [await each.read() for each in card.message.attachments]
            if card.buttons and not card.private:
                self.cards.append(card)
        return answer

    def masked(self, text):
        """Only the id of a public interaction may differ: Discord shows everyone those anyway."""
        return re.sub(r"\d{15,}", lambda number: self.refs.get(number[0], number[0]), text)


async def both_worlds(tmp_path, seed, steps=30):
    played = []
    for world in "AB":
        async with new_game(tmp_path / world) as game:
            paired = PairedGame(game, seed, world)
            await paired.play(steps)
            played.append(paired)
    return played


@pytest.mark.parametrize("seed", range(12))
async def test_players_cannot_tell_the_games_apart(tmp_path, caplog, seed):
    first, second = await both_worlds(tmp_path, seed)
    for one, other in zip(first.seen, second.seen, strict=True):
        assert one == other
    assert first.gm_saw != second.gm_saw
    assert "ERROR" not in caplog.text


def leak_in_a_card(patch):
    patch.setattr(sight, "_rolled_openly", sight.for_gms)


def leak_in_odds(patch):
    honest = odds.force_odds

    def careless(table, order, **options):
        table.is_gm = True
        return honest(table, order, **options)

    patch.setattr(odds, "force_odds", careless)


def leak_in_autocomplete(patch):
    patch.setattr(
        shared.DOOR, "suggestions", lambda table: table.store.doors.names(table.id, unmet=True)
    )


@pytest.mark.parametrize("plant", [leak_in_a_card, leak_in_odds, leak_in_autocomplete])
async def test_a_planted_leak_is_caught(tmp_path, monkeypatch, plant):
    plant(monkeypatch)
    first, second = await both_worlds(tmp_path, seed=0)
    assert first.seen != second.seen


async def test_found_missed_and_nothing_to_find_look_the_same(tmp_path):
    looks, verdicts = set(), set()
    worlds = [
        ("feature:Pit", 90),
        ("feature:Pit", 9),
        ("feature:none", 90),
        ("feature:Pit target:1 bonus:40", 9),
    ]
    for number, (secret, face) in enumerate(worlds):
        async with new_game(tmp_path / str(number)) as game:
            for line in ("/gm claim", f"/gm secret {secret}"):
                await game.type(game.gm, line)
            card = await game.type(game.alice, "/search wisdom:+1", dice=[face])
            verdicts.add((await game.press(game.gm, card, "GM view")).text)
            await game.press(game.alice, card, "My result")
            for line in ("/log", "/status"):
                await game.type(game.alice, line)
            looks.add(tuple(each.raw for each in game.seen_by(game.alice)))
    assert (len(looks), len(verdicts)) == (1, len(worlds))
