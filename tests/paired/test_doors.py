"""Doors that differ in one thing look the same, until play itself shows the difference."""

import pytest

from bot.cards.card import Action
from tests.game import new_game
from tests.paired import prying
from tests.paired.campaign import take_characters
from tests.paired.ways import PLAYS, luck, rolls_low
from tests.paired.world import World, action_of, assert_alike, button_for, buttons_on
from tests.shapes import KEYS

LOCKED = "lock:light dr:9 hp:20 trap:A needle sound:Snoring"
# What is changed, and then what shows it in GURPS when every die is a 3.
DIFFERENCES = {
    "lock:vault": "/force st:25",
    "lock:none stuck:yes": "/pick skill:12",
    "metal:vault": "/force st:25",
    "bar:heavy": "/pick skill:12",
    "modifier:-20": "/force st:25",
    "pick:-9": "/pick skill:12",
    "pick:no": "/pick skill:12",
    "dr:90": "/bash damage:1d+12 cr",
    "hp:2": "/bash damage:1d+12 cr",
    "hp:none": "/bash damage:1d+90 cr",
    "ablative:yes dr:40": "/bash damage:1d+30 cr",
    "sound:none": Action.LISTEN,
    "trap:none": Action.TRAPS,
    "spot:-9": Action.TRAPS,
    "target:90": None,
    "kind:bars": None,
    "stuck:yes": None,
    "base:5": None,
    "room:Hall, Crypt back:Crypt gate inside:Crypt": None,
    "note:Beware works:A lever room:Hall, Crypt": None,
}
# Players can tell these, and `test_rooms` has concealed doors.
NOT_SECRET = {"name", "hide_strength", "concealed"}


async def try_everything(world, change=None):
    """And get nowhere."""
    alice, bob = world.players
    await world.act(world.gm, "/gm claim")
    await take_characters(world)
    await world.behind(f"/gm settings system:{world.system} tell:{world.tell} noise:yes")
    await world.behind(f"/door add name:Gate {LOCKED}")
    if change:
        assert (await world.behind(f"/door edit name:Gate {change}")).title
    shown = await world.act(world.gm, "/door show Gate")
    for button in buttons_on(shown):
        dice = luck(world.table, False, low=rolls_low(action_of(button)))
        await world.press(alice, shown, button, dice)
    for play in (each for each in PLAYS.values() if each.holds):
        await world.act(
            bob, f"{play.holds} hidden:yes", luck(world.table, False, low=play.rolls_low)
        )
    await prying.weigh_a_door(world, alice, "Gate")
    assert button_for(world.cards[-1], Action.LISTEN), "the door has opened"
    for line in ("/undo", "/status", "/log export"):
        await world.act(alice, line)


async def decide(world, result):
    """One good try, at the door as it was prepared."""
    alice = world.game.alice
    await world.act(world.gm, "/door reset Gate")
    await world.act(alice, "/fp full")
    shown = await world.act(world.gm, "/door show Gate")
    if not isinstance(result, Action):
        answer = await world.act(alice, result, lambda *_: 3)
        if "/bash" in result:
            answer = await world.act(alice, result, lambda *_: 3)
    else:
        # With `tell:auto` the result comes at once, after the card.
        *_, answer = (await world.press(alice, shown, result, lambda *_: 2)).cards
    return answer.text


@pytest.mark.parametrize("seed", [6, 9], ids=["gurps, tell:auto", "old-school, tell:gm"])
@pytest.mark.slow
async def test_doors_look_alike_until_play_shows_the_difference(tmp_path, seed):
    async with new_game(tmp_path / "plain") as game:
        plain = World(game, seed, "A")
        await try_everything(plain)
        seen = [*plain.seen]
        deeds = dict.fromkeys(filter(None, DIFFERENCES.values())) if plain.system == "gurps" else {}
        outcomes = {result: await decide(plain, result) for result in deeds}
        plain.seen = seen
    for number, (change, result) in enumerate(DIFFERENCES.items()):
        async with new_game(tmp_path / str(number)) as game:
            other = World(game, seed, "A")
            await try_everything(other, change)
            assert_alike(plain, other, change)
            if result in outcomes:
                assert await decide(other, result) != outcomes[result], change


async def test_every_field_of_a_door_is_varied(game):
    varied = {word.split(":")[0] for change in DIFFERENCES for word in change.split()}
    assert KEYS["door add"].keys() - varied == NOT_SECRET
