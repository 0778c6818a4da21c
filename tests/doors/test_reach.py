"""What the party knows of a door, and whether it is within reach, however old the button."""

import sqlite3
from contextlib import closing

import pytest

from bot.store.schema import migrations
from tests.game import faces


@pytest.fixture
async def dungeon(seated):
    for line in (
        "/door add name:Oak stuck:yes room:Hall, Crypt",
        "/door add name:Gate lock:heavy room:Hall",
        "/door add name:Lair stuck:yes room:Hall concealed:yes works:Push",
        "/door add name:Hatch stuck:yes room:Vault",
    ):
        assert (await seated.type(seated.gm, line)).title
    await seated.type(seated.alice, "/character set name:Wren st:12 dx:12 iq:12 damage:1d cr")
    return seated


async def enter(game, room):
    (card,) = (await game.type(game.gm, f"/gm room name:{room}")).public
    return card


async def players_know_of(game, word):
    for line in ("/status", "/log", "/odds"):
        await game.type(game.bob, line)
    offered = await game.offers(game.bob, "force", "door")
    return word in str(offered) or any(word in card.raw for card in game.seen_by(game.bob))


async def find(game):
    card = await game.type(game.alice, "/search", dice=faces(5))
    return card, await game.press(game.gm, card, "GM view")


@pytest.mark.parametrize("name", ["Lair", "Hatch"])
async def test_a_door_that_was_never_shown_is_barred_in_private(dungeon, name):
    await enter(dungeon, "Hall")
    answer = await dungeon.type(dungeon.gm, f"/door shut name:{name} bar:heavy")
    assert (answer.public, "heavy bar" in answer.text) == ([], True)
    assert "Announced" not in answer.text
    assert not await players_know_of(dungeon, name)


@pytest.mark.parametrize(
    ("line", "in_public"), [("/door open name:Lair", 1), ("/force st:12 door:Lair", 1)]
)
@pytest.mark.parametrize("choice", [0, 1])
async def test_a_gm_is_asked_before_naming_such_a_door_in_public(dungeon, line, in_public, choice):
    game = dungeon
    before = game.dump()
    asked = await game.type(game.gm, line)
    assert ("has not been shown" in asked.text, asked.public, game.dump()) == (True, [], before)
    answer = await game.press(game.gm, asked, [*asked.buttons][choice])
    assert "Lair" in answer.title
    assert bool(answer.public) == await players_know_of(game, "Lair") == (choice == in_public)


async def test_a_gm_may_weigh_any_door_unasked(dungeon):
    assert "Lair" in (await dungeon.type(dungeon.gm, "/odds st:12 door:Lair")).title


async def test_a_known_door_cannot_be_opened_unannounced(dungeon):
    await enter(dungeon, "Hall")
    await dungeon.refused(dungeon.type(dungeon.gm, "/door open name:Oak announce:no"), "knows of")


async def test_undo_does_not_make_a_concealed_door_current_again(dungeon):
    game = dungeon
    await enter(game, "Hall")
    await game.type(game.gm, "/door show name:Lair")
    await game.type(game.alice, "/force door:Gate")
    await game.type(game.gm, "/door reset name:Lair")
    await game.type(game.gm, "/door edit name:Lair rename:Den")
    assert (await game.type(game.alice, "/undo")).public
    for line in ("/odds", "/force"):
        await game.refused(game.type(game.alice, line), "Which")
    assert "current" not in (await game.type(game.alice, "/status")).text
    assert not await players_know_of(game, "Den")


async def test_a_door_concealed_again_is_refused_as_a_removed_one_is(dungeon):
    game, refusals = dungeon, set()
    for line in ("/door reset name:Lair", "/door remove name:Lair"):
        shown = await game.type(game.gm, "/door show name:Lair")
        await game.type(game.gm, line)
        pressed = await game.refused(game.press(game.alice, shown, "Force it"), "out of date")
        typed = await game.refused(game.type(game.alice, "/force door:Lair"), "no door")
        refusals.add((pressed.text, typed.text))
    assert len(refusals) == 1


async def test_no_button_or_command_reaches_a_door_of_the_last_room(dungeon):
    game = dungeon
    room = await enter(game, "Hall")
    door = await game.press(game.alice, room, "Gate")
    ids = {room.buttons["Gate"], *door.buttons.values()}
    ids |= {*(await game.type(game.alice, "/force")).buttons.values()}
    await enter(game, "Crypt")
    for each in (each for each in ids if ":view:" not in each):
        await game.refused(game.forge(game.alice, each), "moved on from Gate")
    for line in ("/force door:Gate", "/pick door:Gate", "/bash door:Gate", "/listen door:Gate"):
        await game.refused(game.type(game.alice, line), "moved on from Gate")
    asked = await game.type(game.gm, "/force st:12 door:Gate")
    assert ([*asked.buttons], asked.public) == (["Keep it hidden", "Show the table"], [])
    assert "Oak" in (await game.press(game.alice, room, "Oak")).title  # It joins the two rooms.


async def test_a_form_that_was_opened_before_the_move_is_refused(dungeon):
    game = dungeon
    door = await game.press(game.bob, await enter(game, "Hall"), "Gate")
    form = await game.press(game.bob, door, "Force it")
    await enter(game, "Crypt")
    await game.refused(game.submit(game.bob, form, st="20"), "moved on")


@pytest.mark.parametrize("back", ["/gm room name:Hall", "/door show name:Gate"])
async def test_an_old_card_works_again_once_the_party_is_back_at_its_door(dungeon, back):
    game = dungeon
    door = await game.press(game.alice, await enter(game, "Hall"), "Gate")
    await enter(game, "Crypt")
    await game.type(game.gm, back)
    assert "Gate" in (await game.forge(game.alice, door.buttons["Force it"])).public[0].title


async def test_an_unnamed_door_is_left_behind_by_a_move_but_not_by_staying(dungeon):
    game, line = dungeon, "/force lock:light"
    await enter(game, "Hall")
    await game.type(game.alice, line)
    await enter(game, "Hall")
    card = await game.type(game.alice, line)
    assert card.numbers("Attempt") == (2,)
    await enter(game, "Crypt")
    await game.refused(game.press(game.alice, card, "Try again"), "moved on")
    asked = await game.refused(game.type(game.alice, line), "or another?")
    assert (await game.press(game.alice, asked, [*asked.buttons][1])).numbers("Attempt") == (1,)


async def test_news_of_a_distant_door_does_not_bring_it_within_reach(dungeon):
    game = dungeon
    await enter(game, "Hall")
    await enter(game, "Crypt")
    (card,) = (await game.type(game.gm, "/door shut name:Gate bar:light")).public
    assert "Force it" not in card.buttons
    assert "Oak" in (await game.type(game.alice, "/force")).title


async def test_revealing_an_old_roll_does_not_give_away_a_new_name(dungeon):
    game = dungeon
    behind = await game.type(game.gm, "/force st:12 door:Lair hidden:yes")
    await game.type(game.gm, "/door edit name:Lair rename:Den")
    assert (await game.press(game.gm, behind, "Reveal")).public
    assert not await players_know_of(game, "Den")


@pytest.mark.parametrize("edit", ["rename:Den room:Vault", "rename:Den", "room:Vault"])
async def test_a_finder_cannot_tell_of_a_door_that_has_changed(dungeon, edit):
    game = dungeon
    await game.type(game.gm, "/gm settings tell:auto")
    await enter(game, "Hall")
    card, _ = await find(game)
    note = await game.press(game.alice, card, "My result")
    await game.type(game.gm, f"/door edit name:Lair {edit}")
    await game.refused(game.press(game.alice, note, "Tell the others"), "out of date")
    assert not await players_know_of(game, "Den")


@pytest.mark.parametrize(
    ("room", "hide", "change"),
    [
        ("Hall", "/gm secret", "/door remove name:Lair"),
        ("Hall", "/gm secret", "/door edit name:Lair room:Vault"),
        ("Crypt", "/gm secret feature:Urn room:Crypt", "/gm secret room:Crypt remove:yes"),
        ("Crypt", "/gm secret feature:Urn", "/gm secret remove:yes"),
    ],
)
async def test_a_find_that_is_no_longer_there_is_not_told(dungeon, room, hide, change):
    game = dungeon
    await game.type(game.gm, hide)
    await enter(game, room)
    _, behind = await find(game)
    await game.type(game.gm, change)
    for label in ("Tell the table", "Pass a note"):
        await game.refused(game.press(game.gm, behind, label), "out of date")


async def test_a_door_that_is_told_of_late_is_known_but_out_of_reach(dungeon):
    game = dungeon
    await enter(game, "Hall")
    _, behind = await find(game)
    await enter(game, "Crypt")
    (told,) = (await game.press(game.gm, behind, "Tell the table")).public
    assert ("Lair" in told.text, "Force it" in told.buttons) == (True, False)
    await game.refused(game.type(game.alice, "/force door:Lair"), "moved on")
    assert "Lair" in (await enter(game, "Hall")).buttons


async def test_a_door_found_from_behind_is_told_by_that_sides_name(dungeon):
    game = dungeon
    await game.type(game.gm, "/door edit name:Lair room:Hall, Cell back:Loose bricks")
    await enter(game, "Cell")
    _, behind = await find(game)
    assert "Loose bricks" in (await game.press(game.gm, behind, "Tell the table")).public[0].text
    assert not await players_know_of(game, "Lair")


@pytest.mark.parametrize(("choice", "room"), [(0, "Hall of Kings"), (1, "Hall")])
async def test_the_start_of_a_rooms_name_is_asked_about(seated, choice, room):
    game = seated
    await game.type(game.gm, "/door add name:Oak stuck:yes room:Hall of Kings")
    asked = await game.refused(game.type(game.gm, "/gm room name:Hall"), "Hall of Kings")
    assert (await game.press(game.gm, asked, [*asked.buttons][choice])).title == room


async def test_status_leaves_out_untouched_doors_of_other_rooms(dungeon):
    game = dungeon
    await enter(game, "Hall")
    await game.type(game.alice, "/force door:Gate")
    for player in (game.alice, game.bob):
        await game.type(player, "/listen door:Gate skill:12")
    await enter(game, "Vault")
    for who in (game.bob, game.gm):
        doors = (await game.type(who, "/status")).description
        assert [name for name in ("Gate", "Hatch", "Oak") if name in doors] == ["Gate", "Hatch"]
        assert ("Bob and Wren listened" in doors, doors.count("attempt")) == (True, 1)


async def test_only_the_gms_log_names_the_room(dungeon):
    await enter(dungeon, "Vault")
    assert "enters Vault: sees " in (await dungeon.type(dungeon.gm, "/log")).text
    assert not await players_know_of(dungeon, "Vault")


async def test_a_game_saved_by_the_last_release_knows_where_its_party_stands(dungeon):
    """The upgrade works out from the log when the party last moved."""
    game = dungeon
    await enter(game, "Hall")
    await enter(game, "Crypt")
    upgrade = next(each for each in migrations()[2].split(";") if "SET arrived" in each)
    with closing(sqlite3.connect(game.path)) as connection, connection:
        connection.execute("UPDATE tables SET arrived = 0")
        connection.execute(upgrade)
    await game.refused(game.type(game.alice, "/force door:Gate"), "moved on")
    assert (await game.type(game.alice, "/force door:Oak")).public


async def test_an_old_panel_does_not_show_a_door_that_is_concealed_again(dungeon):
    game = dungeon
    await game.type(game.gm, "/door show name:Lair")
    panel = await game.type(game.gm, "/gm room name:Hall")
    await game.type(game.gm, "/door reset name:Lair")
    answer = await game.press_stale(game.gm, panel.cards[0], "Lair")
    assert (answer.public, "out of date" in answer.cards[-1].text) == ([], True)


async def test_a_search_finds_an_openings_trap_only_once_the_opening_is_seen(dungeon):
    game = dungeon
    await enter(game, "Crypt")
    await game.type(game.gm, "/door add name:Arch kind:opening room:Crypt trap:A tripwire")
    assert "tripwire" not in (await find(game))[1].text
    await enter(game, "Crypt")
    assert "tripwire" in (await find(game))[1].text
