"""`/undo` takes back the user's latest action, or says that it cannot and offers an earlier one."""

import pytest

from tests.game import HEAVY, faces


@pytest.mark.parametrize(
    ("slip", "named"),
    [
        ("/character set st:91", "/character set"),
        ("/roll 2d6", "2d6"),
        ("/check 12", "against 12"),
        ("/search wisdom:1", "searches"),
    ],
)
async def test_an_attempt_is_offered_but_not_undone_in_place_of_a_slip(seated, slip, named):
    game = seated
    await game.type(game.alice, HEAVY)
    await game.type(game.alice, slip)
    await game.restart()
    offer = await game.refused(game.type(game.alice, "/undo"), "cannot be undone", named)
    assert "tries the heavy lock" in offer.text
    await game.refused(game.forge(game.bob, offer.buttons["Undo that"]))
    (undone,) = (await game.press(game.alice, offer, "Undo that")).public
    assert "tries the heavy lock" in undone.text
    await game.refused(game.press(game.alice, offer, "Undo that"), "already")
    assert (await game.type(game.alice, HEAVY)).numbers("Attempt") == (1,)


@pytest.mark.parametrize("line", ["/status", "/odds", "/gm settings", "/gm secret", "/force st:x"])
async def test_looking_or_being_refused_is_no_action(seated, line):
    await seated.type(seated.gm, HEAVY)
    await seated.type(seated.gm, line)
    await seated.type(seated.alice, "/character set st:12")
    assert (await seated.type(seated.gm, "/undo")).title == "Undone"


async def test_a_gm_who_showed_the_wrong_door_is_told_how_to_change_it(seated):
    game = seated
    panel = await game.type(game.gm, "/gm panel")
    await game.choose(game.gm, panel, "Heavy lock")
    await game.refused(game.type(game.gm, "/undo"), "cannot be undone", "/door edit")
    assert "Saved" in (await game.type(game.gm, "/door edit name:Door 1 lock:light")).text


async def test_undoing_again_goes_back_as_far_as_the_last_slip(game):
    for line in (HEAVY, "/character set fp:12", HEAVY, "/fp change:-2"):
        await game.type(game.alice, line)
    for undone in ("2 FP", "attempt 2"):
        assert undone in (await game.type(game.alice, "/undo")).public[0].text
    await game.refused(game.type(game.alice, "/undo"), "/character set", "attempt 1")


async def test_an_offer_lapses_when_the_character_has_done_more(game):
    for line in (HEAVY, "/roll 3d"):
        await game.type(game.alice, line)
    offer = await game.type(game.alice, "/undo")
    await game.type(game.alice, HEAVY)
    await game.refused(game.press(game.alice, offer, "Undo that"), "more has been done")


@pytest.mark.parametrize("who", ["", "who:party"])
async def test_a_whole_partys_change_is_offered_as_one(seated, who):
    game = seated
    for player in (game.alice, game.bob):
        await game.type(player, "/character set fp:10")
    await game.type(game.gm, "/fp change:-3 who:party")
    await game.type(game.gm, "/door add name:Gate stuck:yes")
    offer = await game.refused(game.type(game.gm, f"/undo {who}"), "/door add")
    assert (await game.press(game.gm, offer, "Undo that")).text.count("10/10") == 2


async def test_a_gm_who_names_a_player_is_asked_too(seated):
    game = seated
    for line in (HEAVY, "/roll 2d6"):
        await game.type(game.alice, line)
    offer = await game.refused(game.type(game.gm, "/undo who:Alice"), "Their latest", "2d6")
    assert "heavy lock" in (await game.press(game.gm, offer, "Undo that")).public[0].text


async def test_when_the_latest_stands_another_characters_is_offered(seated):
    game = seated
    await game.type(game.alice, f"{HEAVY} character:Orm")
    await game.type(game.alice, "/listen skill:12 character:Wren")
    await game.refused(game.type(game.alice, "/undo"), "only the GM", "Orm")


@pytest.mark.parametrize("opener", ["alice", "gm"])
async def test_an_opened_door_stays_open_once_the_party_has_moved(seated, opener):
    game, who = seated, getattr(seated, opener)
    await game.type(game.gm, "/door add name:Oak stuck:yes room:Hall")
    await game.type(game.gm, "/gm room name:Hall")
    if who is game.gm:
        await game.type(who, "/door open")
    else:
        await game.type(who, "/force st:14", dice=faces(9))
    await game.type(game.gm, "/gm room name:Crypt")
    cause = "cannot be undone" if who is game.gm else "moved on"
    assert not (await game.refused(game.type(who, "/undo"), cause)).buttons


async def test_undo_does_not_tell_what_became_of_a_door_that_is_concealed_again(seated):
    game = seated
    await game.type(game.gm, "/door add name:Lair stuck:yes concealed:yes")
    await game.type(game.gm, "/door show name:Lair")
    for player in (game.alice, game.bob):
        await game.type(player, "/force st:12")
    await game.type(game.gm, "/door reset name:Lair")
    await game.type(game.gm, "/door open name:Lair announce:no")
    for player in (game.alice, game.bob):
        await game.refused(game.type(player, "/undo"), "reset or removed")


async def test_what_the_gm_did_to_a_character_is_only_offered_to_its_player(seated):
    game = seated
    await game.type(game.alice, "/character set name:Wren fp:10")
    await game.type(game.gm, "/fp change:-3 who:Wren")
    offer = await game.refused(game.type(game.alice, "/undo"), "You have done nothing", "3 FP")
    assert "10/10" in (await game.press(game.alice, offer, "Undo that")).public[0].text


async def test_a_trap_that_the_attempt_set_off_is_taken_back_with_it(seated, show):
    game = seated
    await game.type(game.gm, "/gm settings tell:auto")
    await show("stuck:yes trap:A needle")
    await game.type(game.alice, "/fp change:-1")
    assert "A needle" in (await game.type(game.alice, "/force st:14", dice=faces(9))).text
    for undone in ("tries Crypt", "1 FP"):
        assert undone in (await game.type(game.alice, "/undo")).public[0].text
    assert (await game.type(game.bob, "/log")).description.count("(undone)") == 3
    assert "A needle" not in (await game.type(game.alice, "/force st:14")).text
