import re

import pytest

from tests.game import faces


@pytest.fixture
async def dungeon(seated):
    for line in (
        "/door add name:Oak door stuck:yes room:Hall, Crypt note:Ghouls",
        "/door add name:Gate metal:light room:Hall trap:Falling block",
        "/door add name:Shelf stuck:yes room:Hall, Vault concealed:-4 works:Pull the candle",
        "/gm secret feature:A loose stone room:Hall modifier:-1 works:Lever it",
        "/gm secret feature:A chute room:Crypt",
    ):
        assert (await seated.type(seated.gm, line)).title
    await seated.type(seated.alice, "/character set name:Vryce st:20 per:12")
    return seated


async def search(game, total, line="/search"):
    card = await game.type(game.alice, line, dice=faces(total))
    return card, await game.press(game.gm, card, "GM view")


async def test_entering_a_room_and_going_through(dungeon):
    game = dungeon
    assert "Hall" in (await game.type(game.gm, "/gm room")).menu
    key, table = (await game.type(game.gm, "/gm room name:hall")).cards
    assert (key.private, table.private, list(table.buttons)) == (
        True,
        False,
        ["Gate", "Oak door", "Search"],
    )
    for secret in ("Hall", "Shelf", "loose stone", "Falling block", "Ghouls"):
        assert (secret in key.text, secret in table.raw) == (True, False)
    assert await game.offers(game.bob, "force", "door") == ["Gate", "Oak door"]
    await game.restart()
    door = await game.press(game.bob, table, "Oak door")
    assert "Go through" not in (await game.press(game.gm, door, "GM view")).buttons
    behind = await game.press(game.gm, await game.press(game.alice, door, "Force it"), "GM view")
    key, table = (await game.press(game.gm, behind, "Go through")).cards
    assert ("A chute" in key.text, list(table.buttons)) == (True, ["Oak door", "Search"])
    await game.refused(game.press(game.gm, behind, "Go through"), "already")
    assert (await game.type(game.gm, "/gm room")).text == key.text
    back = await game.press(game.gm, await game.press(game.bob, table, "Oak door"), "GM view")
    assert (await game.press(game.gm, back, "Go through")).title == "Hall"


@pytest.mark.parametrize(
    ("total", "found"), [(8, {"Shelf", "A loose stone"}), (11, {"A loose stone"}), (12, set())]
)
async def test_one_roll_is_judged_against_each_thing_in_the_room(dungeon, total, found):
    game = dungeon
    await game.type(game.gm, "/gm room Hall")
    _, behind = await search(game, total, "/search for:the north wall")
    assert ("the north wall" in behind.text, "chute" in behind.text) == (True, False)
    told = set()
    for label in (label for label in behind.buttons if label.startswith("Tell the table")):
        (public,) = (await game.forge(game.gm, behind.buttons[label])).public
        told.add(public.description.splitlines()[0].strip("*"))
        await game.refused(game.forge(game.gm, behind.buttons[label]), "already")
    assert told == found
    assert not [thing for thing in found if thing in (await search(game, 3))[1].text]
    assert not re.search("candle|Lever", " ".join(each.raw for each in game.seen_by(game.bob)))


async def test_a_told_find_puts_a_concealed_door_on_the_table_until_a_fresh_game(dungeon):
    game = dungeon
    await game.type(game.gm, "/gm room Vault")
    _, behind = await search(game, 8)
    await game.refused(game.type(game.alice, "/force door:Shelf"), "no door")
    answer = await game.press(game.gm, behind, "Tell the table")
    (door,) = answer.public
    assert (await game.press(game.alice, door, "Force it")).title == "Vryce: Shelf opens"
    await game.press(game.gm, answer, "Tell how it works")
    assert game.now(door).description == "Pull the candle"
    assert "Shelf" in (await game.type(game.gm, "/gm room Hall")).public[0].buttons
    _, untold = await search(game, 8)
    await game.press(game.gm, await game.type(game.gm, "/gm reset"), "Yes")
    await game.refused(game.press(game.gm, untold, "Tell the table"), "out of date")
    assert "Shelf" not in (await game.type(game.gm, "/gm room Hall")).public[0].buttons
    assert "Shelf" in (await search(game, 8))[1].text


@pytest.mark.parametrize(
    ("stats", "best"),
    [
        ("iq:10", "Vision (default) 10"),
        ("per:11 skills:Search 13", "Search 13"),
        ("iq:10 per:12 skills:Traps 13", "Per-based Traps 15"),
    ],
)
async def test_a_gurps_search_is_the_best_of_four(seated, stats, best):
    await seated.type(seated.alice, f"/character set name:Vryce {stats}")
    assert best in (await search(seated, 9))[1].description


async def test_a_party_search_mixes_systems_and_shows_each_target(dungeon):
    game = dungeon
    await game.type(game.bob, "/character set name:Mara wisdom:+1")
    await game.type(game.bob, "/search technical:60")
    await game.type(game.gm, "/gm room Crypt")
    card = await game.type(game.gm, "/gm party roll:search", dice=[51, *faces(12)])
    assert re.search(
        r"Mara: 51 \(\+48 = 99\) against 100.*\nVryce.*12 .* against 12", card.description
    )
    assert re.search("against 100.*against 12", (await game.type(game.gm, "/log")).description)
    (waiting,) = (await game.press(game.gm, card, "Pass a note")).public
    assert (await game.press(game.alice, waiting, "My result")).description == "A chute"
    assert (await game.press(game.bob, waiting, "My result")).title is None


async def test_tell_auto_passes_the_note_and_the_finder_may_share_it(dungeon):
    game = dungeon
    for line in ("/gm settings tell:auto", "/gm room Vault"):
        await game.type(game.gm, line)
    missed = await game.type(game.alice, "/search", dice=faces(9))
    assert (await game.press(game.alice, missed, "My result")).title is None
    note = await game.press(
        game.alice, await game.type(game.alice, "/search", dice=faces(8)), "My result"
    )
    assert (note.description, "candle" in note.text) == ("Shelf", False)
    await game.refused(game.forge(game.bob, note.buttons["Tell the others"]))
    assert "Force it" in (await game.press(game.alice, note, "Tell the others")).public[0].buttons
    await game.refused(game.press(game.alice, note, "Tell the others"))


async def test_a_gms_note_is_not_the_finders_to_post(dungeon):
    await dungeon.type(dungeon.gm, "/gm room Vault")
    card, behind = await search(dungeon, 8)
    await dungeon.press(dungeon.gm, behind, "Pass a note")
    assert not (await dungeon.press(dungeon.alice, card, "My result")).buttons
    await dungeon.refused(
        dungeon.forge(dungeon.alice, card.buttons["My result"].replace("result", "tell-others"))
    )


async def test_more_finds_than_rows_are_dealt_with_in_turn(dungeon):
    game = dungeon
    for number in range(23):
        await game.type(game.gm, f"/gm secret feature:Coin {number} room:Hoard")
    await game.type(game.gm, "/gm room Hoard")
    _, behind = await search(game, 5)
    assert "3 more" in behind.footer
    for number in range(20):
        behind = await game.press(game.gm, behind, "Tell the table")
        assert behind.public[0].description == f"Coin {number}"


async def test_naming_a_rooms_secret_again_changes_it(dungeon):
    game = dungeon
    await game.type(game.gm, "/gm secret feature:A niche room:Hall")
    card = await game.type(game.gm, "/gm secret feature:a loose STONE room:hall works:none")
    assert (card.text.count("🔍"), "Lever" in card.text, "none" in card.text) == (2, False, False)
    await game.refused(game.type(game.gm, "/gm secret room:Hall modifier:-3"), "several")
    assert (
        "niche"
        not in (await game.type(game.gm, "/gm secret feature:A niche room:Hall remove:yes")).text
    )
    await game.type(game.gm, "/gm secret feature:Pit")
    assert "replaces **Pit**" in (await game.type(game.gm, "/gm secret feature:Well")).text
    await game.refused(game.type(game.gm, "/gm secret feature:A loose stone remove:yes"), "`room`")


async def test_the_list_is_by_room_in_natural_order(seated):
    for name, room in enumerate(["10", "2", "2, 10", "1b"]):
        await seated.type(seated.gm, f"/door add name:Door {name} stuck:yes room:{room}")
    listed = (await seated.type(seated.gm, "/door list")).description
    assert re.findall(r"(?:Door )?\d+b?", listed) == [
        "1b",
        "Door 3",
        "2",
        "Door 1",
        "Door 2",
        "10",
        "Door 0",
        "Door 2",
    ]
    assert re.findall(
        r"Door \d", (await seated.type(seated.gm, "/door list room:10")).description
    ) == ["Door 0", "Door 2"]


async def test_a_crowded_room_pages_and_fits(seated):
    for number in range(27):
        await seated.type(seated.gm, f"/door add name:Cell {number} stuck:yes room:Gaol")
    (table,) = (await seated.type(seated.gm, "/gm room Gaol")).public
    assert (len(table.buttons), "27 doors" in table.text) == (20 + len(["Search"]), True)
    second = await seated.press(
        seated.gm, await seated.type(seated.gm, "/door list room:Gaol"), "More"
    )
    assert len(re.findall("Cell", second.description)) == 12


async def test_resetting_the_dungeon_keeps_the_party(dungeon):
    game = dungeon
    (table,) = (await game.type(game.gm, "/gm room Hall")).public
    await game.press(game.gm, await game.type(game.gm, "/gm reset what:dungeon"), "Yes")
    await game.refused(game.press(game.alice, table, "Gate"), "out of date")
    assert await game.offers(game.gm, "gm room", "name") == []
    assert "Vryce" in (await game.type(game.gm, "/gm roster")).text


@pytest.mark.parametrize("line", ["/force", "/pick skill:12", "/bash damage:1d cr", "/listen"])
async def test_with_two_doors_at_hand_it_asks_which(dungeon, line):
    game = dungeon
    await game.type(game.gm, "/gm room Hall")
    asked = await game.refused(game.type(game.alice, line), "Gate", "Oak door")
    assert list(asked.buttons) == ["Gate", "Oak door"]
    assert "Oak door" in (await game.press(game.alice, asked, "Oak door")).public[0].text


async def test_an_opening_stands_once_the_party_has_gone_through(dungeon):
    game = dungeon
    await game.type(game.gm, "/gm room Crypt")
    behind = await game.press(game.gm, await game.type(game.alice, "/force"), "GM view")
    await game.type(game.gm, "/gm room Vault")
    await game.refused(game.press(game.gm, behind, "Go through"), "no longer at")
    assert (
        "Go through"
        not in (await game.press(game.gm, await game.type(game.gm, "/log"), "View 1")).buttons
    )
    await game.type(game.gm, "/gm room Crypt")
    await game.refused(game.type(game.alice, "/undo"), "gone through")


async def test_a_numbered_room_is_not_short_for_another(seated):
    await seated.type(seated.gm, "/door add name:Oak stuck:yes room:2a")
    assert [*(await seated.type(seated.gm, "/gm room name:2")).public[0].buttons] == ["Search"]


async def test_a_door_that_was_seen_is_concealed_again_by_a_reset(dungeon):
    game = dungeon
    await game.type(game.gm, "/gm room Crypt")
    assert (
        "/door reset" in (await game.type(game.gm, "/door edit name:Oak door concealed:yes")).text
    )
    await game.type(game.gm, "/door reset Oak door")
    await game.refused(game.type(game.alice, "/force"), "Which door")
    assert [*(await game.type(game.gm, "/gm room Crypt")).public[0].buttons] == ["Search"]


@pytest.mark.parametrize("room", ["Vault", "Crypt"])
async def test_a_thing_that_two_searches_found_is_told_once(dungeon, room):
    await dungeon.type(dungeon.gm, f"/gm room {room}")
    (_, first), (_, second) = await search(dungeon, 5), await search(dungeon, 5)
    await dungeon.press(dungeon.gm, first, "Tell the table")
    await dungeon.refused(dungeon.press(dungeon.gm, second, "Tell the table"), "already")


async def test_the_unconscious_do_not_search(dungeon):
    game = dungeon
    await game.type(game.bob, "/character set name:Orm per:12 fp:5")
    await game.type(game.bob, "/fp change:-10")
    await game.refused(game.type(game.bob, "/search"), "unconscious")
    assert "Orm (unconscious)" in (await game.type(game.gm, "/gm party roll:search")).text


async def test_a_slip_in_a_rooms_name_is_asked_about_before_the_party_moves(seated):
    game = seated
    await game.type(game.gm, "/door add name:Oak stuck:yes room:Hall, Cell 2")
    for label, room in (("Hall", "Hall"), ('"Hal1"', "Hal1")):
        asked = await game.refused(game.type(game.gm, "/gm room name:Hal1"), "Hall")
        assert (await game.press(game.gm, asked, label)).title == room
    assert (await game.type(game.gm, "/gm room name:cell 2")).title == "Cell 2"
    assert (await game.type(game.gm, "/gm room name:Cell 3")).title == "Cell 3"


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ("room:3 and 7", "read as one room"),
        ("room:3-7", "read as one room"),
        ("room:Hall/Study", "read as one room"),
        ("room:Bed and Board", None),
        ("room:3, 7 concealed:yes", None),
    ],
)
async def test_a_door_that_may_not_be_as_meant_is_saved_with_a_warning(seated, options, warning):
    await seated.type(seated.gm, "/gm secret feature:Gold room:Hall")
    saved = await seated.type(seated.gm, f"/door add name:Oak lock:light {options}")
    assert warning in saved.text if warning else "⚠️" not in saved.text


@pytest.mark.parametrize(
    ("line", "label", "saved"),
    [
        ("Secret door concealed", None, "Secret door\n.*\nConcealed"),
        ("name:Oak lock:light hidden", "Concealed", "Concealed"),
        ("name:Oak lock:light hidden:yes", "Concealed", "Concealed"),
        (
            "name:Tomb room:Hall of kings stuck",
            "Room “Hall of kings”, stuck",
            r"In \*\*Hall of kings\*",
        ),
    ],
)
async def test_a_gms_own_words_for_a_door_run_or_take_one_tap(seated, line, label, saved):
    answer = await seated.type(seated.gm, f"/door add {line}")
    if label:
        answer = await seated.press(seated.gm, answer, label)
    assert re.search(saved, answer.text)


@pytest.mark.parametrize(
    ("made_of", "called"),
    [("bar:light", "Barred door"), ("lock:light bar:light", "Locked door, barred")],
)
async def test_an_old_school_gm_is_told_of_a_bar(seated, made_of, called):
    await seated.type(seated.gm, "/gm settings system:percentile")
    assert f"**{called}**" in (await seated.type(seated.gm, f"/door add name:Oak {made_of}")).text


@pytest.mark.parametrize(
    ("words", "label", "purpose", "heritage"),
    [
        ("the dwarf corpse", None, "the dwarf corpse", False),
        ("the corpse of a dwarf", None, "the corpse of a dwarf", False),
        ("dwarf corpse", "For", "dwarf corpse", False),
        ("test tubes", "For", "test tubes", False),
        ("north wall elf", "For “north wall”, heritage", "north wall", True),
        ("north wall, elf", None, "north wall", True),
        ("north wall, as an elf", None, "north wall", True),
    ],
)
async def test_a_word_of_what_is_searched_is_not_taken_for_an_option(
    seated, words, label, purpose, heritage
):
    card = await seated.type(seated.alice, f"/search {words}")
    if label:
        card = await seated.press(seated.alice, card, label)
    behind = await seated.press(seated.gm, card, "GM view")
    assert behind.description.splitlines()[0] == f"> {purpose}"
    assert ("heritage +15" in behind.text) == heritage


async def test_a_search_for_traps_says_how_a_doors_is_found(seated):
    for words, told in (("traps on the door", True), ("a trap door", False)):
        card = await seated.type(seated.alice, f"/search for:{words}")
        assert ("Check for traps" in card.text) == told
