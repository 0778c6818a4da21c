"""Doors that a GM makes up in play look alike, whether they are shown or typed in a hidden roll."""

import pytest

from bot.cards.card import Action
from tests.game import new_game
from tests.paired.campaign import take_characters
from tests.paired.ways import luck, rolls_low
from tests.paired.world import World, action_of, assert_alike, buttons_on, first_difference

GURPS, OLD_SCHOOL = 0, 1
LINES = {
    GURPS: ["heavy lock", "vault portcullis dr:9 hp:900", "stuck -9 trap:Gas", "light bar"],
    OLD_SCHOOL: ["locked", "bars trap:Gas", "stuck target:110", "base:5"],
}
PICKS = {GURPS: ["Vault lock", "Heavy bar"], OLD_SCHOOL: ["Locked door", "Set of bars"]}
GUESSES = {
    GURPS: ["/force st:9 lock:heavy", "/force st:9 bar:light"],
    OLD_SCHOOL: ["/feat strength:0 kind:locked", "/feat strength:0 kind:bars"],
}
HIDDEN_ROLLS = {
    GURPS: ["/force st:20 lock:heavy", "/force st:20 metal:vault", "/force st:20 bar:light"],
    OLD_SCHOOL: ["/feat strength:0 kind:locked", "/feat strength:0 kind:bars target:110"],
    2: ["/bash damage:1d cr dr:9 hp:5", "/bash damage:1d cr dr:40"],
}
by_system = pytest.mark.parametrize(
    "seed", [pytest.param(GURPS, id="gurps"), pytest.param(OLD_SCHOOL, id="old-school")]
)


async def worlds_of(tmp_path, seed, play, secrets):
    """Play one world for each of `secrets`."""
    worlds = []
    for number, secret in enumerate(secrets):
        async with new_game(tmp_path / str(number)) as game:
            world = World(game, seed, "A")
            await world.act(world.gm, "/gm claim")
            await take_characters(world)
            await world.behind(f"/gm settings system:{world.system}")
            await play(world, secret)
            await world.look_back()
            worlds.append(world)
    return worlds


async def guess_at_it(world):
    """Describe the door, rightly in one world, and say that it is the one before the party."""
    for player, guess in zip(world.players, GUESSES[world.seed % 2], strict=True):
        asked = await world.act(player, guess)
        assert [*asked.buttons] == ["That one", "Another door"]
        await world.press(player, asked, asked.buttons["That one"], luck(world.table, False))
        await world.act(player, guess, luck(world.table, False))


async def try_an_improvised_door(world, made_of):
    # Neither of these may shift its number.
    if made_of in PICKS[world.seed]:
        await world.behind("/door add name:Door 1 lock:vault")
        await world.behind("/force st:12 stuck character:Ogre hidden", luck(world.secret, False))
        answer = await world.choose(world.gm, await world.panel(), made_of)
    else:
        answer = await world.act(world.gm, f"/door show {made_of}")
    assert answer.result.ephemeral or made_of in PICKS[world.seed]
    (shown,) = answer.public
    await guess_at_it(world)
    for button in buttons_on(shown):
        action = action_of(button)
        if action not in (Action.BASH, Action.FORCE):  # A blow shows whether it left a mark.
            dice = luck(world.table, False, low=rolls_low(action))
            await world.press(world.game.alice, shown, button, dice)
    for line in ("/odds", "/force st:9 door:Door 1", "/door show", "/door edit Door 1 dr:1"):
        await world.act(world.game.bob, line, luck(world.table, False))


def without_causes(world):
    """The GM's line is the cause of the first card, and is answered privately."""
    world.seen = [seen[1:] for seen in world.seen]
    return world


@by_system
@pytest.mark.parametrize("more", [False, pytest.param(True, marks=pytest.mark.slow)])
async def test_improvised_doors_look_alike(tmp_path, seed, more):
    doors = [*LINES[seed], *PICKS[seed]] if more else [LINES[seed][0], PICKS[seed][1]]
    worlds = await worlds_of(tmp_path, seed, try_an_improvised_door, doors)
    first, *others = map(without_causes, worlds)
    for other, made_of in zip(others, doors[1:], strict=True):
        assert_alike(first, other, made_of)


async def test_a_secret_locks_modifier_does_not_show(tmp_path):
    async def play(world, modifier):
        await world.act(world.gm, "/door show heavy lock")
        await world.behind(f"/door edit Door 1 pick:{modifier}")
        for line in ("/pick skill:12", "/pick", "/pick skill:12 hidden"):
            card = await world.act(world.game.alice, line, luck(world.table, False))
            assert "Door 1" in card.title

    first, *others = await worlds_of(tmp_path, GURPS, play, ["0", "-4", "-12"])
    for other in others:
        assert_alike(first, other, "a lock's modifier")


@pytest.mark.parametrize("seed", HIDDEN_ROLLS, ids=["force", "feat", "bash"])
@pytest.mark.parametrize("reveal", [Action.REVEAL, Action.REVEAL_RESULT, Action.REVEAL_DOOR])
@pytest.mark.sampled(every=4)
async def test_a_typed_door_in_a_hidden_roll_shows_only_if_its_strength_is_revealed(
    tmp_path, seed, reveal
):
    async def play(world, line):
        dice = luck(world.table, False)
        behind = await world.behind(f"{line} character:Ogre hidden:yes", dice)
        world.excuse(behind.ref)
        # A door's roll has no result to reveal alone, so that button is forged, and is refused.
        answer = await world.forge(world.gm, reveal, behind.ref)
        assert bool(answer.public) == (reveal is not Action.REVEAL_RESULT)
        if reveal is Action.REVEAL and seed != 2:
            for action in (Action.OPEN, Action.SHUT):  # It is now the current door.
                await world.forge(world.gm, action, behind.ref)
            await guess_at_it(world)

    first, *others = await worlds_of(tmp_path, seed, play, HIDDEN_ROLLS[seed])
    for other in others:
        if reveal is Action.REVEAL_DOOR:
            assert first_difference(first, other)
        else:
            assert_alike(first, other, "a typed door")
