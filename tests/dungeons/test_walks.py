"""Whole dungeons, walked from the import's reply to every room by buttons and menus alone."""

import json
import re

import pytest

from bot.cards.card import Action, read_id
from tests.dungeons.files import DONJON, EXAMPLE, REAL, WATABOU, key_of, upload

OUTSIDE = "outside"


class Party:
    """A GM who tells all there is to tell, and one player whose every search succeeds."""

    def __init__(self, game):
        self.game = game
        self.visited = []
        self.opened = 0
        self.public = []
        """Every public card, as it was drawn at each step."""

    async def start(self, data):
        game = self.game
        await game.type(game.alice, "/character set name:Wren per:16 skills:Traps 16")
        game.dice.fallback = 1
        self.arrive(await self.press(game.gm, await upload(game, data), "Start in"))

    async def press(self, who, card, label):
        game = self.game
        act = game.choose if label in game.now(card).menu else game.press
        answer = await act(who, card, label)
        self.public += [card.text for card in answer.public]
        return answer

    def arrive(self, answer):
        (self.card,) = answer.public
        self.panel = next(card for card in answer.cards if "Refresh" in card.buttons)

    def exits(self):
        panel = self.game.now(self.panel)
        ids = panel.buttons | {label: value for label, (_, value) in panel.menu.items()}
        return [label for label, custom_id in ids.items() if read_id(custom_id)[0] == Action.EXIT]

    def ways_to(self):
        return {label.partition(" → ")[2]: label for label in self.exits() if " → " in label}

    async def pick(self, label):
        return await self.press(self.game.gm, self.panel, label)

    async def tell_all(self):
        while tell := [it for it in self.game.now(self.panel).buttons if it.startswith("Tell")]:
            await self.pick(tell[0])

    async def open(self, label):
        """Take the party to a shut door, check it for traps, and open it one way or another."""
        game = self.game
        # A door that has just been told of has its card already.
        *_, card = (await self.pick(label)).public or game.seen_by(game.alice)
        assert label in card.text
        card = (await self.press(game.alice, card, "Check for traps")).public[-1]
        behind = await game.press(game.gm, card, "GM view")
        await self.tell_all()
        await self.press(game.gm, behind, "It opens")
        assert any(way.startswith(f"{label} → ") for way in self.exits())
        self.opened += 1

    async def explore(self):
        """Search this room, open its doors, and do the same in each new room beyond them."""
        here = self.panel.title
        assert "has not been here before" in self.card.text
        assert self.card.title.endswith("passage" if "Passage" in here else "room")
        self.visited.append(here)
        await self.press(self.game.alice, self.card, "Search")
        await self.tell_all()
        for label in self.exits():
            if " → " not in label:
                await self.open(label)
        for room, label in self.ways_to().items():
            if room not in (*self.visited, OUTSIDE):
                self.arrive(await self.pick(label))
                assert self.panel.title == room
                await self.explore()
                self.arrive(await self.pick(self.ways_to()[here]))
                assert "has been here before" in self.card.text


def real(kind):
    paths = (path for path in REAL if kind in path.name)
    return [pytest.param(it.read_bytes(), id=it.stem, marks=pytest.mark.slow) for it in paths]


async def walked_everywhere(party):
    key = await key_of(party.game)
    assert sorted(party.visited) == sorted({it for row in key for it in row["room"].split(", ")})
    assert party.opened == sum("name" in row and row.get("kind") != "opening" for row in key)


@pytest.mark.parametrize(
    "data",
    [pytest.param(WATABOU, id="ours"), pytest.param(EXAMPLE, id="example"), *real("watabou")],
)
async def test_buttons_lead_from_the_entrance_to_every_room(seated, data):
    party = Party(seated)
    await party.start(data)
    await party.explore()
    await walked_everywhere(party)


def rooms_joined_to(start, key):
    joins = [set(row["room"].split(", ")) for row in key if "name" in row]
    reached = {start}
    while more := [rooms for rooms in joins if rooms & reached and rooms - reached]:
        reached = reached.union(*more)
    return reached


def texts_for_the_gm(data):
    """Every sentence of a donjon file, taken from the file itself."""
    for room in filter(None, json.loads(data)["rooms"]):
        for detail in room.get("contents", {}).get("detail", {}).values():
            yield from [detail] if isinstance(detail, str) else detail
        for door in (door for wall in room["doors"].values() for door in wall):
            yield from (door["desc"], door.get("secret", ""))
            yield re.sub(r"^[^:(]*", "", door.get("trap", ""))


@pytest.mark.parametrize("data", [pytest.param(DONJON, id="ours"), *real("donjon")])
async def test_donjons_passages_lead_to_every_room_and_the_table_gets_only_names(seated, data):
    party = Party(seated)
    await party.start(data)
    await party.explore()
    key = await key_of(seated)
    assert sorted(party.visited) == sorted(rooms_joined_to("1", key))
    rooms = [str(room["id"]) for room in json.loads(data)["rooms"] if room]
    assert set(rooms) <= set(party.visited)

    history = [card.text for card in seated.seen_by(seated.alice) if not card.private]
    public = "\n".join(party.public + history).replace("\\", "")
    traps = {row["trap"] for row in key if "trap" in row}
    assert all(trap in public for trap in traps)
    assert "A hidden" in public
    assert not re.findall(r"\bDC\b|\d+d\d+|\d+ [csgp]p\b|\d+ hp\b|[Dd]amage", public)
    sentences = {" ".join(text.split())[:40] for text in texts_for_the_gm(data)}
    assert not [text for text in sentences - traps if len(text) > 12 and text in public]
