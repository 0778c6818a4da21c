"""Open it, Go through, and Search on a room's card."""

import pytest

from tests.live.watching import HIT, MISS, door_in_the_hall, panel, posted, rows, so_far

HELD = ["stuck:yes", "lock:light", "bar:heavy", "metal:vault", "kind:locked"]


async def test_open_it_comes_first_and_opens_a_plain_door_quietly(game):
    await game.type(game.gm, "/gm settings noise:yes stuck:yes monsters:17")
    door = await door_in_the_hall(game, "kind:plain")
    assert rows(door)[0][0] == "Open it"
    opened = await game.press(game.bob, door, "Open it")
    assert (opened.id, opened.title, game.dice.thrown) == (door.id, "Wren: Oak opens", 0)
    assert rows(opened) == [["Go through", "GM view"]]


async def test_every_other_door_will_not_open_in_the_same_words(game):
    seen = set()
    for number, options in enumerate(HELD):
        name = f"Door{number}"
        door = await door_in_the_hall(game, options, name)
        seen.add((await game.press(game.bob, door, "Open it")).text.replace(name, "It"))
    (text,) = seen
    assert ("It will not open" in text, game.dice.thrown) == (True, 0)
    forced = await game.type(game.bob, "/force door:Door1")
    assert forced.numbers("Attempt", "FP spent") == (1, 0)


async def test_until_it_is_tried_a_plain_door_looks_like_a_vault(game):
    plain = await door_in_the_hall(game, "kind:plain", "Ash")
    vault = await door_in_the_hall(game, "metal:vault trap:Gas", "Elm")
    assert plain.text.replace("Ash", "Elm") == vault.text


async def test_open_is_typed_too_and_needs_a_prepared_door(game):
    await game.refused(game.type(game.alice, "/open"))
    await door_in_the_hall(game, "kind:plain")
    assert (await game.type(game.alice, "/open")).title == "Vryce: Oak opens"
    await game.refused(game.type(game.alice, "/open"), "already open")


@pytest.mark.parametrize("label", ["Force it", "Pick the lock", "Bash it"])
async def test_any_way_past_a_plain_door_just_opens_it_and_asks_for_no_stat(game, label):
    door = await door_in_the_hall(game, "kind:plain")
    opened = await game.press(game.table.join("Carol"), door, label)
    assert (opened.title, game.dice.thrown, opened.fields) == ("Carol: Oak opens", 0, {})
    assert "not locked" in opened.description


@pytest.mark.parametrize("label", ["Open it", "Force it"])
async def test_opening_is_undone_until_the_party_has_gone_through(game, label):
    door = await door_in_the_hall(game, "kind:plain")
    await game.press(game.bob, door, label)
    opened = game.now(door)
    assert (await game.type(game.bob, "/undo")).public
    await game.refused(game.press_stale(game.gm, opened, "Go through"), "shut")
    again = await game.type(game.bob, "/open")
    assert so_far(again) == []
    await game.press(game.gm, again, "Go through")
    assert "That stands" in (await game.type(game.bob, "/undo")).text


async def test_a_move_is_not_undone_and_nor_is_anything_in_its_place(game):
    await door_in_the_hall(game, "lock:heavy")
    await game.press(game.gm, (await game.type(game.gm, "/door open")).public[0], "Go through")
    before = game.dump()
    answer = await game.type(game.gm, "/undo")
    assert ("cannot be undone" in answer.text, answer.public, game.dump()) == (True, [], before)


async def test_go_through_is_the_gms_and_under_tell_auto_anyones(game):
    door = await door_in_the_hall(game, "kind:plain")
    await game.press(game.bob, door, "Open it")
    await game.refused(game.press(game.bob, door, "Go through"), "Only the GM")
    await game.type(game.gm, "/gm settings tell:auto")
    (room,) = (await game.press(game.bob, door, "Go through")).cards
    assert (room.private, room.id != door.id, list(room.buttons)) == (
        False,
        True,
        ["Oak", "Search"],
    )
    assert panel(game).title == "Crypt"
    await game.refused(game.press(game.alice, door, "Go through"), "moved")


@pytest.mark.parametrize(("tell", "who"), [("gm", "gm"), ("auto", "bob")])
async def test_an_opening_is_one_tap_there_and_back_for_whoever_may_move(game, tell, who):
    await game.type(game.gm, f"/gm settings tell:{tell}")
    await game.type(game.gm, "/door add name:Arch kind:opening room:Hall, Crypt")
    (hall,) = (await game.type(game.gm, "/gm room Hall")).public
    count, who = len(posted(game)), getattr(game, who)
    (crypt,) = (await game.press(who, hall, "Arch")).public
    assert panel(game).title == "Crypt"
    await game.refused(game.press_stale(who, hall, "Arch"), "moved")
    await game.press(who, crypt, "Arch")
    assert (panel(game).title, len(posted(game))) == ("Hall", count + 2)


async def test_a_player_who_may_not_move_is_shown_the_opening(game):
    card = await door_in_the_hall(game, "kind:opening")
    assert (panel(game).title, rows(card)) == ("Hall", [["Go through", "GM view"]])


@pytest.mark.parametrize(
    ("options", "line", "offered"),
    [
        ("lock:heavy", None, ["It opens"]),
        ("lock:heavy", "/door open", ["Go through", "Shut it"]),
        ("lock:light bar:vault", "/pick character:Wren hidden:no", ["It opens", "Shut it"]),
        ("kind:opening", None, ["Go through"]),
    ],
)
async def test_the_gm_is_offered_only_what_would_change_the_door(game, options, line, offered):
    card = await door_in_the_hall(game, options)
    if line:
        (card,) = (await game.type(game.gm, line, dice=HIT, spare=True)).public
    assert rows(await game.press(game.gm, card, "GM view"))[-1] == offered


async def test_search_edits_the_rooms_card_alike_for_a_hit_and_a_miss(game):
    await game.type(game.gm, "/gm secret feature:Rubies room:Hall")
    (hall,) = (await game.type(game.gm, "/gm room Hall")).public
    await game.press_stale(game.alice, hall, "Search", dice=HIT)
    await game.press_stale(game.bob, hall, "Search", dice=MISS)
    await game.refused(game.press_stale(game.bob, hall, "Search"), "second press")
    card = posted(game)[-1]
    assert (card.id, so_far(card)) == (hall.id, ["Wren searches", "Vryce searches"])
    assert "Rubies" not in (await game.press(game.alice, hall, "My result")).text
    await game.press(game.gm, panel(game), "Pass a note")
    found = [(await game.press(who, hall, "My result")).text for who in (game.alice, game.bob)]
    assert ["Rubies" in text for text in found] == [True, False]


async def test_a_room_that_was_left_cannot_be_searched_from_its_card(game):
    (hall,) = (await game.type(game.gm, "/gm room Hall")).public
    await game.type(game.gm, "/gm room Crypt")
    await game.refused(game.press(game.alice, hall, "Search"), "moved on")


async def test_a_rooms_card_still_leads_to_its_doors_after_a_late_search(game):
    await door_in_the_hall(game, "stuck:yes")
    hall = posted(game)[-2]
    await game.press(game.bob, hall, "Search")
    fresh = posted(game)[-1]
    assert (game.now(hall).buttons, so_far(fresh)) == ({}, ["Wren searches"])
    assert "Oak" in (await game.press(game.bob, fresh, "Oak")).title
