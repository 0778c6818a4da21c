"""Finding, disarming and springing a trap."""

import pytest

from tests.game import faces
from tests.live.watching import FUMBLE, HIT, MISS, door_in_the_hall, panel, posted, so_far

TRAPPED = "trap:Needle note:1d toxic"


async def found(game, told_by, options="kind:plain", dice=HIT):
    """Have Wren find the trap, and return the door's card and the card that has **Disarm**."""
    door = await door_in_the_hall(game, f"{options} {TRAPPED}")
    await game.press(game.bob, door, "Check for traps", dice=dice)
    assert "Disarm" not in game.now(door).buttons
    await game.press(game.gm, panel(game), told_by)
    if told_by == "Pass a note":
        return door, await game.press(game.bob, door, "My result")
    return door, game.now(door)


def alerts(game):
    return [card for card in game.seen_by(game.gm) if (card.title or "").startswith("⚠️")]


either_way = pytest.mark.parametrize("told_by", ["Tell the table", "Pass a note"])


@either_way
async def test_a_finder_is_told_the_trap_but_not_the_note_and_may_disarm_it(game, told_by):
    door, card = await found(game, told_by)
    assert ("Needle" in card.text, "toxic" in card.raw) == (True, False)
    assert ("Disarm" in game.now(door).buttons) == (told_by == "Tell the table")
    count = len(posted(game))
    await game.press(game.bob, card, "Disarm", dice=HIT)
    now = game.now(door)
    assert (now.title, now.numbers("Target")) == ("Wren: the trap on Oak is disarmed", (12,))
    assert ("Disarm" in now.buttons, len(posted(game))) == (False, count)
    assert (await game.press(game.bob, door, "Open it")).title.endswith("opens")
    assert alerts(game) == []


async def test_only_those_who_were_told_may_disarm_and_a_refusal_tells_nothing(game):
    door, note = await found(game, "Pass a note")
    safe = await door_in_the_hall(game, "kind:plain", "Elm")
    await game.refused(game.forge(game.alice, note.buttons["Disarm"]), "out of date")
    ids = (
        door.buttons["Listen"].replace("listen", "disarm-roll"),
        safe.buttons["Open it"].replace("try", "disarm-roll"),
    )
    texts = [(await game.refused(game.forge(game.alice, each), "no trap")).text for each in ids]
    assert texts[0].replace("Oak", "Elm") == texts[1]


@either_way
async def test_retries_are_as_for_picking_and_a_critical_failure_sets_it_off(game, told_by):
    door, card = await found(game, told_by)
    await game.press(game.bob, card, "Disarm", dice=MISS)
    await game.refused(game.press_stale(game.bob, card, "Disarm"))
    second = await game.press(game.bob, door, "Try again", dice=MISS)
    assert (second.numbers("Target", "Attempt"), alerts(game)) == ((11, 2), [])
    third = await game.press(game.bob, door, "Try again", dice=FUMBLE)
    assert third.title.endswith("is set off")
    assert not {"Disarm", "Try again: disarm"} & third.buttons.keys()
    (alert,) = alerts(game)
    assert ("Needle" in alert.text, "1d toxic" in alert.text) == (True, True)
    await game.press(game.bob, door, "Open it")
    assert len(alerts(game)) == 1
    assert "20/20 FP" in (await game.type(game.bob, "/status")).text


@either_way
async def test_old_school_remove_traps_is_asked_once_and_gives_one_try(game, told_by):
    await game.type(game.gm, "/gm settings system:percentile")
    await game.type(game.bob, "/character set name:Tyb skills:Find Traps 25%")
    door, card = await found(game, told_by, dice=[25])
    assert "25 (d100) vs 25 or less" in panel(game).fields["Hidden rolls"]
    asked = await game.press(game.bob, card, "Disarm")
    await game.submit(game.bob, asked, skill="20%", dice=[50])
    now = game.now(door)
    assert (now.title, now.numbers("Chance")) == ("Tyb: the trap on Oak is still set", (20,))
    assert "Try again: disarm" not in now.buttons
    await game.refused(
        game.forge(game.bob, now.buttons["Listen"].replace("listen", "disarm-roll")), "one try"
    )
    await door_in_the_hall(game, f"kind:plain {TRAPPED}", "Elm")
    elm = await game.press(game.bob, posted(game)[-1], "Check for traps", dice=[20])
    await game.press(game.gm, panel(game), "Tell the table (2)")
    assert (await game.press(game.bob, elm, "Disarm", dice=[20])).title.endswith("is disarmed")


async def test_gurps_disarming_is_dx_based(game):
    await game.type(game.bob, "/character set dx:15")
    _, card = await found(game, "Tell the table")
    assert (await game.press(game.bob, card, "Disarm")).numbers("Target") == (15,)


@pytest.mark.parametrize("dice", [HIT, FUMBLE])
async def test_undoing_a_disarming_sets_the_trap_again(game, dice):
    _, card = await found(game, "Tell the table")
    await game.press(game.bob, card, "Disarm", dice=dice)
    assert (await game.type(game.bob, "/undo")).public
    assert "The trap on Oak: the table" in panel(game).fields["Who knows"]
    before = len(alerts(game))
    shown = await game.type(game.gm, "/door show Oak")
    assert (await game.press(game.bob, shown.public[0], "Disarm")).numbers("Attempt") == (1,)
    await game.type(game.bob, "/open")
    assert len(alerts(game)) == before + 1


@pytest.mark.parametrize("reset", ["/gm reset", "/door reset name:Oak"])
async def test_a_trap_stays_sprung_until_the_door_is_reset(game, reset):
    await door_in_the_hall(game, f"kind:plain {TRAPPED}")
    for _ in range(2):
        await game.type(game.bob, "/open")
        await game.type(game.gm, "/door shut Oak")
    assert (len(alerts(game)), "trap sprung" in panel(game).description) == (1, True)
    await game.press(game.bob, posted(game)[-1], "Check for traps", dice=HIT)
    assert "Tell the table" not in panel(game).text
    answer = await game.type(game.gm, reset)
    if reset == "/gm reset":
        await game.press(game.gm, answer, "Yes")
    await game.type(game.gm, "/gm room Hall")
    await game.type(game.bob, "/open")
    assert len(alerts(game)) == 2


@pytest.mark.parametrize("tell", ["gm", "auto"])
async def test_the_table_is_told_of_a_sprung_trap_only_under_tell_auto(game, tell):
    await game.type(game.gm, f"/gm settings tell:{tell}")
    door = await door_in_the_hall(game, f"kind:plain {TRAPPED}")
    (card,) = (await game.press(game.bob, door, "Open it")).cards
    assert (card.id, "Needle" in card.text, "toxic" in card.raw) == (door.id, tell == "auto", False)
    assert ("Needle" in (await game.type(game.alice, "/log")).text) == (tell == "auto")
    assert len(alerts(game)) == 1


async def test_undoing_an_opening_takes_its_sprung_trap_off_the_card(game):
    await game.type(game.gm, "/gm settings tell:auto")
    door = await door_in_the_hall(game, f"kind:plain {TRAPPED}")
    await game.press(game.bob, door, "Open it")
    assert (await game.type(game.bob, "/undo")).public
    assert so_far(await game.type(game.bob, "/listen")) == []
    assert "Needle" in (await game.type(game.bob, "/open")).text


async def test_a_trap_in_an_opening_is_found_by_a_search_and_goes_off_once(game):
    await game.type(game.gm, f"/door add name:Arch kind:opening room:Hall, Crypt {TRAPPED}")
    (hall,) = (await game.type(game.gm, "/gm room Hall")).public
    await game.press(game.bob, hall, "Search", dice=HIT)
    assert "Needle" in panel(game).fields["1. Found a trap, not told yet"]
    await game.press(game.gm, panel(game), "Not here")
    for beyond in "Crypt", "Hall":
        await game.press(game.gm, panel(game), f"Arch → {beyond}")
    assert len(alerts(game)) == 1
    assert not [card for card in posted(game) if "Needle" in card.raw]


@either_way
async def test_a_trap_in_an_opening_is_disarmed_by_whoever_was_told_of_it(game, told_by):
    await game.type(game.gm, f"/door add name:Arch kind:opening room:Hall, Crypt {TRAPPED}")
    (hall,) = (await game.type(game.gm, "/gm room Hall")).public
    await game.press(game.bob, hall, "Search", dice=HIT)
    await game.press(game.gm, panel(game), told_by)
    card = posted(game)[-1]
    if told_by == "Pass a note":
        card = await game.press(game.bob, hall, "My result")
        await game.refused(game.forge(game.alice, card.buttons["Disarm"]), "out of date")
    await game.press(game.bob, card, "Disarm", dice=faces(16))
    assert (
        "is disarmed" in (await game.press(game.bob, posted(game)[-1], "Try again", dice=HIT)).title
    )
    await game.press(game.gm, posted(game)[-1], "Go through")
    assert (alerts(game), panel(game).title) == ([], "Crypt")


async def note_of_a_trap(game, kind):
    """Have Wren find the trap on a door or an opening, and return the note that she is passed."""
    if kind == "plain":
        return (await found(game, "Pass a note"))[1]
    await game.type(game.gm, f"/door add name:Arch kind:opening room:Hall, Crypt {TRAPPED}")
    (hall,) = (await game.type(game.gm, "/gm room Hall")).public
    await game.press(game.bob, hall, "Search", dice=HIT)
    await game.press(game.gm, panel(game), "Pass a note")
    return await game.press(game.bob, hall, "My result")


@pytest.mark.parametrize("kind", ["plain", "opening"])
async def test_a_notes_disarm_works_however_much_has_been_rolled_since(game, kind):
    note = await note_of_a_trap(game, kind)
    for _ in range(100):
        await game.type(game.alice, "/roll 3d")
    assert "is disarmed" in (await game.press(game.bob, note, "Disarm", dice=HIT)).title


@pytest.mark.parametrize("kind", ["plain", "opening"])
async def test_a_note_from_an_earlier_game_disarms_nothing(game, kind):
    note = await note_of_a_trap(game, kind)
    await game.press(game.gm, await game.type(game.gm, "/gm reset"), "Yes")
    await game.type(game.gm, "/gm room Hall")
    await game.refused(game.press(game.bob, note, "Disarm"), "out of date")


@pytest.mark.parametrize(("tell", "is_told"), [("auto", True), ("gm", False)])
async def test_a_search_leaves_an_openings_trap_on_the_rooms_card(game, tell, is_told):
    await game.type(game.gm, f"/gm settings tell:{tell}")
    await game.type(game.gm, f"/door add name:Arch kind:opening room:Hall, Crypt {TRAPPED}")
    await game.type(game.gm, "/gm room Hall")
    (crypt,) = (await game.press(game.gm, panel(game), "Arch → Crypt")).public
    await game.press(game.bob, crypt, "Search", dice=MISS)
    assert "Wren" in game.now(crypt).text
    assert ["Needle" in each.text for each in (crypt, game.now(crypt))] == [is_told] * 2


@pytest.mark.parametrize(
    ("roll", "does", "what"),
    [("listen", "listens at Oak", "Snoring"), ("traps", "checks Oak for traps", "Needle")],
)
@pytest.mark.parametrize("system", ["gurps", "percentile"])
async def test_the_party_listens_or_checks_at_the_current_door(game, system, roll, does, what):
    await game.type(game.gm, f"/gm settings system:{system}")
    if system == "percentile":
        for who in game.alice, game.bob:
            await game.type(who, "/character set skills:Hear Noise 30%, Find Traps 30%")
    door = await door_in_the_hall(game, f"stuck:yes sound:Snoring {TRAPPED}")
    dice = faces(16, 6) if system == "gurps" else [95, 5]
    behind = await game.type(game.gm, f"/gm party roll:{roll}", dice=dice)
    assert (behind.public, behind.title) == ([], f"The party {does}")
    assert "Force it" not in behind.buttons
    for text in (await game.type(game.gm, "/log")).text, panel(game).fields["Hidden rolls"]:
        assert f"**The party** {does}" in text
    await game.press(game.gm, panel(game), "Tell the table")
    told = game.now(door)
    assert (told.title[:4], told.description) == ("Wren", what)
    (revealed,) = (await game.press(game.gm, behind, "Reveal")).public
    assert revealed.title == f"The party {does}"


@pytest.mark.parametrize(
    ("act", "what"),
    [
        ("Listen", "Snoring"),
        ("Check for traps", "Needle"),
        ("/listen", "Snoring"),
        ("Search", "Rubies"),
        ("/search", "Rubies"),
    ],
)
async def test_under_tell_auto_a_result_comes_privately_with_no_press(game, act, what):
    await game.type(game.gm, "/gm settings tell:auto")
    await game.type(game.gm, "/gm secret feature:Rubies room:Hall")
    await door_in_the_hall(game, f"stuck:yes sound:Snoring {TRAPPED}")
    for who, dice, words in (game.alice, MISS, "Nothing has been passed on"), (game.bob, HIT, what):
        if act.startswith("/"):
            answer = await game.type(who, act, dice=dice)
        else:
            card = [card for card in posted(game) if act in card.buttons][-1]
            answer = await game.press(who, card, act, dice=dice)
        (result,) = (card for card in answer.cards if card.private)
        assert words in result.text
    assert not [card for card in posted(game) if what in card.raw]
    await game.press(game.bob, result, "Tell the others")
    assert what in posted(game)[-1].text
