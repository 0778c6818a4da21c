"""What holds for every way. A new one fails here until it has a row in `PLAYS`."""

from typing import NamedTuple

import pytest

from bot.cards.ways import CARDS
from bot.model.ways import WayKey
from bot.table.ways import WAYS
from tests.game import faces

HERO = "/character set name:Vryce st:24 dx:12 iq:10 per:12 strength:+1 damage:2d cr"
DOOR = "lock:heavy pick:+7 dr:3 hp:17 sound:Snoring trap:Needle"


class Play(NamedTuple):
    line: str | None
    fails: list[int]
    succeeds: list[int]
    known: dict[str, int]
    """The numbers on a failure's card at a known door."""
    secret: dict[str, int]
    system: str = "gurps"


PLAYS = {
    WayKey.FORCE: Play(
        "/force", faces(15), faces(5), {"Target": 9, "Roll": 15}, {"Score": 24, "Roll": 15}
    ),
    WayKey.FEAT: Play(
        "/feat", [5], [99], {"Chance": 20, "Roll": 5, "Target": 100}, {}, "percentile"
    ),
    WayKey.PICK: Play(
        "/pick", faces(15), faces(5), {"Target": 14, "Roll": 15}, {"Score": 7, "Roll": 15}
    ),
    WayKey.BASH: Play("/bash", [6, 6], [6, 5], {"Damage": 12, "Door HP": 8}, {"Damage": 12}),
    WayKey.LISTEN: Play("/listen", faces(15), faces(5), {}, {}),
    WayKey.TRAPS: Play(None, faces(15), faces(5), {}, {}),
    WayKey.OPEN: Play("/open", [], [], {}, {}),
    WayKey.DISARM: Play(
        None, faces(15), faces(5), {"Target": 7, "Roll": 15}, {"Target": 7, "Roll": 15}
    ),
}
PAST_THE_DOOR = [way for way in WayKey if way.gets_past and PLAYS[way].fails]
"""The ways that open a door by a roll."""
every_way = pytest.mark.parametrize("way", WayKey)


def test_the_registries_agree():
    assert list(WAYS) == list(CARDS) == list(WayKey)
    assert set(PLAYS) == set(WayKey)


@pytest.fixture
async def at_a_door(seated, show, way):
    await seated.type(seated.gm, f"/gm settings system:{PLAYS[way].system}")
    await seated.type(seated.alice, HERO)

    async def at_a_door(secret, name="Crypt"):
        card = await show(f"{DOOR} hide_strength:{secret}", name)
        if way is WayKey.DISARM:  # It is offered once the table knows of the trap.
            await seated.press(seated.alice, card, "Check for traps", dice=faces(3))
            await seated.press(seated.gm, await seated.press(seated.gm, card, "GM view"), "Tell")
        return seated.now(card)

    return at_a_door


def numbers(card):
    counts = "Attempt", "FP spent", "So far"
    return {name: card.numbers(name)[0] for name in card.fields if name not in counts}


@every_way
@pytest.mark.parametrize("secret", ["yes", "no"])
async def test_one_tap_on_the_doors_card(seated, at_a_door, way, secret):
    game, play = seated, PLAYS[way]
    shown = await at_a_door(secret)
    if way is WayKey.OPEN and secret == "no":  # Everyone knows that it holds.
        assert CARDS[way].label not in shown.buttons
        return
    card = await game.press(game.alice, shown, CARDS[way].label, dice=play.fails)
    assert numbers(card) == (play.secret if secret == "yes" else play.known)
    assert ("Snoring" in card.raw, "Needle" in card.raw) == (False, way is WayKey.DISARM)
    status = await game.type(game.bob, "/status")
    assert ("listened" if way is WayKey.LISTEN else CARDS[way].noun) in status.description
    assert "Vryce" in (await game.type(game.bob, "/log")).description.splitlines()[0]
    assert (await game.press(game.gm, card, "GM view")).fields.keys() >= play.known.keys()


@pytest.mark.parametrize("way", PAST_THE_DOOR)
@pytest.mark.parametrize("secret", ["yes", "no"])
@pytest.mark.parametrize("hidden", ["yes", "no"])
async def test_retried_after_a_restart_and_undone(seated, at_a_door, way, secret, hidden):
    game, play = seated, PLAYS[way]
    await at_a_door(secret)
    fresh = (await game.type(game.bob, "/status")).description
    first = await game.type(game.alice, f"{play.line} hidden:{hidden}", dice=play.fails)
    once = (await game.type(game.bob, "/status")).description
    await game.restart()
    second = await game.press(game.alice, first, "Try again", dice=play.succeeds)
    assert (second.title.endswith("opens"), second.numbers("Attempt")) == (True, (2,))
    assert hidden == "no" or numbers(first) == numbers(second) == {}
    await game.refused(game.press_stale(game.alice, first, "Try again"), "open")
    for standing in (once, fresh):
        await game.type(game.gm, "/undo who:Vryce")
        assert (await game.type(game.bob, "/status")).description == standing
    again = await game.type(game.alice, f"{play.line} hidden:{hidden}", dice=play.fails)
    assert again.fields == first.fields


@pytest.mark.parametrize("way", PAST_THE_DOOR)
async def test_a_gms_hidden_attempt_posts_nothing_until_it_is_revealed(seated, at_a_door, way):
    game, play = seated, PLAYS[way]
    await at_a_door("yes")
    behind = await game.type(game.gm, f"{play.line} character:Vryce hidden:yes", dice=play.fails)
    assert not behind.public
    assert numbers(await game.press(game.gm, behind, "Reveal")) == play.secret
    assert numbers(await game.press(game.gm, behind, "Reveal with")) == play.known


@pytest.mark.parametrize("way", PAST_THE_DOOR)
async def test_a_door_that_holds_leads_on_to_the_other_ways(seated, at_a_door, way):
    await at_a_door("yes")
    card = await seated.type(seated.alice, PLAYS[way].line, dice=PLAYS[way].fails)
    others = {"Force it", "Pick the lock", *(["Bash it"] if PLAYS[way].system == "gurps" else [])}
    assert others & card.buttons.keys() == others - {CARDS[way].label}


@every_way
async def test_the_unconscious_try_nothing(seated, at_a_door, way):
    shown = await at_a_door("yes")
    await seated.type(seated.alice, "/character set fp:2")
    await seated.type(seated.alice, "/fp change:-4")
    await seated.refused(seated.press(seated.alice, shown, CARDS[way].label), "unconscious")


@every_way
async def test_a_double_tap_counts_once(seated, at_a_door, way):
    shown = await at_a_door("yes")
    await seated.press(seated.alice, shown, CARDS[way].label, dice=PLAYS[way].fails)
    await seated.refused(seated.press_stale(seated.alice, shown, CARDS[way].label))


@pytest.mark.parametrize(
    ("way", "blanks"),
    [
        (WayKey.FORCE, {"st": "14"}),
        (WayKey.FEAT, {"strength": "+2"}),
        (WayKey.PICK, {"skill": "13"}),
        (WayKey.BASH, {"damage": "1d+2 cut"}),
        (WayKey.LISTEN, {"skill": "11"}),
        (WayKey.TRAPS, {"skill": "9"}),
        (WayKey.DISARM, {"skill": "9"}),
    ],
)
async def test_a_form_asks_once_for_what_is_lacking(seated, at_a_door, way, blanks):
    game, label = seated, CARDS[way].label
    asked = await game.press(game.bob, await at_a_door("yes"), label)
    await game.restart()
    first = await game.submit(game.bob, asked, **blanks)
    second = await game.press(game.bob, await at_a_door("yes", "Vault"), label)
    first, second = [await game.press(game.gm, card, "GM view") for card in (first, second)]
    assert (first.fields, first.description) == (second.fields, second.description)


async def test_the_doors_card(seated, show):
    ways = ["Open it", "Listen", "Check for traps", "Pick the lock", "Force it", "Bash it"]
    ways.append("GM view")
    for name, options in enumerate(
        ["stuck:yes", "lock:vault pick:no trap:Gas", "metal:light hp:9"]
    ):
        assert list((await show(options, f"Door {name}")).buttons) == ways
    assert "Pick the lock" not in (await show("stuck:yes hide_strength:no", "Known")).buttons
    await seated.type(seated.gm, "/gm settings system:percentile")
    assert list((await show("kind:locked")).buttons) == [way for way in ways if way != "Bash it"]


async def test_a_door_that_cannot_be_tried_is_one_tap_from_being_picked(game):
    await game.type(game.alice, "/character set name:Mirko st:9 dx:15 iq:12 skills:Lockpicking 14")
    cannot = await game.type(game.alice, "/force lock:heavy")
    picked = await game.press(game.alice, cannot, "Pick the lock", dice=faces(16))
    assert (picked.title, picked.numbers("Target")) == ("Mirko: the heavy lock opens", (17,))
