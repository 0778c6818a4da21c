"""Importing again, importing a second dungeon, and the mistakes that real keys have."""

import pytest

from tests.dungeons.files import exported, key_of, offer, prepared, upload
from tests.game import attached

KEEP = (
    "name,room,lock,feature,text\n"
    'Oak door,"1, 2",light\nIron door,"2, 3",heavy\nHatch,3\n,2,,A loose brick\n,1,,,Cold'
)
MINE = 'name,room,bar,inside,feature,text\nGrate,"1, Pit",light,1\nWicket,Pit\n,1,,,Ore\n,1,,,,Hot'


async def names_and_rooms(game):
    return [(row.get("name") or row.get("feature"), row["room"]) for row in await key_of(game)]


async def test_the_reply_offers_the_first_room_until_the_party_is_in_the_dungeon(seated):
    game = seated
    answer = await upload(game, KEEP)
    await game.refused(
        game.forge(game.alice, answer.buttons["Start in room 1"]), "Only this table's GM"
    )
    (room,) = (await game.press(game.gm, answer, "Start in room 1")).public
    assert "Cold" in room.text
    assert not (await upload(game, KEEP)).buttons


async def test_what_was_renamed_or_reworded_is_named_and_one_tap_removes_it(seated):
    game = seated
    await upload(game, KEEP)
    second = KEEP.replace("Hatch", "Trapdoor").replace("brick", "stone").replace(",1,,,C", ",2,,,C")
    answer = await upload(game, second)
    assert "`Hatch (3)`, `A loose brick (2)` and `Text and note (1)`" in answer.text
    remove = answer.buttons["Remove the 3 not in the file"]
    await game.refused(game.forge(game.alice, remove))
    assert "Removed 3 things" in (await game.press(game.gm, answer, "Remove")).text
    assert set(await prepared(game)) == {"Oak door", "Iron door", "Trapdoor", "A loose stone", "2"}
    await game.refused(game.forge(game.gm, remove), "has been answered")


async def test_a_long_list_of_leftovers_is_attached(seated):
    await upload(seated, "name,stuck\n" + "".join(f"Door {n},x\n" for n in range(20)))
    answer = await upload(seated, "name,hp\nDoor 0,9")
    assert "and 11 more" in answer.text
    assert (await attached(answer)).count("Not in the file") == 19


async def test_a_second_dungeon_is_asked_about_and_can_replace_the_first(seated):
    game = seated
    await game.press(game.gm, await upload(game, KEEP), "Start")
    asked = await game.refused(offer(game, MINE), "nothing is imported yet")
    assert list(asked.buttons) == ["Update", "Replace", "Add, with rooms apart"]
    answer = await game.press(game.gm, asked, "Replace")
    assert (answer.title, list(answer.buttons)) == ("Dungeon replaced", ["Start in room 1"])
    assert "The party is in no room now" in answer.text
    assert await names_and_rooms(game) == [
        (None, "1"),
        ("Grate", "1, Pit"),
        ("Ore", "1"),
        ("Wicket", "Pit"),
    ]
    assert "Oak door" not in (await game.type(game.alice, "/status")).fields
    await game.refused(game.type(game.alice, "/force st:12"), "Which door")


async def test_a_second_dungeons_rooms_can_be_kept_apart(seated):
    game = seated
    await upload(game, KEEP)
    before = await key_of(game)
    for letter in "BC":
        asked = await offer(game, MINE)
        answer = await game.press(game.gm, asked, "Add, with rooms apart")
        assert list(answer.buttons) == [f"Start in {letter} 1"]
    key = await key_of(game)
    assert key[: len(before)] == before
    assert [(it["room"], it["inside"]) for it in key if it.get("name") == "Grate"] == [
        ("B 1, B Pit", "B 1"),
        ("C 1, C Pit", "C 1"),
    ]
    assert "Hot" in (await game.type(game.gm, "/gm room name:B 1")).public[0].text


async def test_an_update_makes_one_room_of_two_with_one_name(seated):
    await upload(seated, KEEP)
    await upload(seated, MINE)
    (room,) = (await seated.type(seated.gm, "/gm room name:1")).public
    assert {"Grate", "Oak door"} <= set(room.buttons)


async def test_a_door_of_another_dungeon_does_not_take_over_one_of_its_name(seated):
    await upload(seated, KEEP)
    asked = await offer(seated, 'name,room\nIron door,"Cave, Pool"')
    assert "**It would change:** `Iron door (2)`" in asked.text
    await seated.press(seated.gm, asked, "Add")
    rooms = [room for name, room in await names_and_rooms(seated) if name == "Iron door"]
    assert rooms == ["2, 3", "Cave, Pool"]


async def test_a_door_keeps_its_play_when_it_is_renamed_from_one_side_or_gains_a_room(seated):
    game = seated
    await upload(game, 'name,room,back\nNorth door,"1, 2",South door\nHatch,1\nGate,1')
    await game.type(game.gm, "/gm room name:1")
    for name in ("North door", "Hatch"):
        await game.type(game.gm, f"/door open name:{name}")
    answer = await upload(game, 'name,room,back\nOak door,"1, 2",South door\nHatch,"4, 1"\nGate,1')
    assert "2 changed, 1 unchanged." in answer.text
    for name in ("Oak door", "Hatch"):
        await game.refused(game.type(game.gm, f"/door show name:{name}"), "already open")


@pytest.mark.parametrize("rooms", ["3, 4", "1, 3", "3, 2", "2"])
async def test_a_door_that_leaves_a_room_starts_afresh(seated, rooms):
    game = seated
    entered = await game.press(game.gm, await upload(game, 'name,room\nPanel,"1, 2"'), "Start")
    await game.type(game.gm, "/door open name:Panel")
    answer = await upload(game, f'name,room,concealed\nPanel,"{rooms}",yes')
    assert "**Doors:** 1 moved and started afresh." in answer.text
    await game.refused(game.press_stale(game.alice, entered.public[0], "Panel"), "out of date")
    for room in rooms.split(", "):
        (card,) = (await game.type(game.gm, f"/gm room name:{room}")).public
        assert "No door is in sight" in card.text
    assert "Panel" not in (await game.type(game.alice, "/status")).fields
    assert "In the way" in (await game.type(game.gm, "/door show name:Panel")).public[0].title


async def test_a_find_does_not_follow_its_door_to_other_rooms(seated):
    game = seated
    key = 'name,room,concealed\nPanel,"1, 2",yes'
    await game.type(game.alice, "/character set name:Wren per:16")
    panel = await game.press(game.gm, await upload(game, key), "Start")
    await game.type(game.alice, "/search", dice=[1, 2, 3])
    (tell,) = (it for label, it in game.now(panel).buttons.items() if label.startswith("Tell"))
    await upload(game, key.replace("2", "3"))
    assert not [label for label in game.now(panel).buttons if label.startswith("Tell")]
    await game.refused(game.forge(game.gm, tell))


@pytest.mark.parametrize(
    "text",
    [
        'name,room,back,hp\nOgre door,"2, 1",North door,9',
        'name,room,hp\nOgre door,"2, 1",9',
    ],
)
async def test_a_door_written_from_its_other_side_keeps_the_name_that_the_party_knows(seated, text):
    game = seated
    await upload(game, 'name,room,back\nNorth door,"1, 2",Ogre door')
    for room in ("1", "Yard"):
        await game.type(game.gm, f"/gm room name:{room}")
    assert "**Doors:** 1 changed." in (await upload(game, text)).text
    status = (await game.type(game.alice, "/status")).text
    assert "North door" in status
    assert "Ogre" not in status
    door = (await prepared(game))["North door"]
    assert (door["room"], door["back"], door["hp"]) == ("1, 2", "Ogre door", "9")
    assert "1 unchanged" in (await offer(game, text)).description


async def test_the_reply_says_when_the_file_leaves_the_partys_room_behind(seated):
    game = seated
    await game.press(game.gm, await upload(game, KEEP), "Start")
    assert "The party" not in (await upload(game, KEEP.replace("Cold", "Damp"))).text
    answer = await upload(game, KEEP.replace("1", "Porch"))
    assert "The party is in `1`, which is not in the file" in answer.text
    (room,) = (await game.press(game.gm, answer, "Start in Porch")).public
    assert "Oak door" in room.buttons


async def test_a_row_that_could_be_either_of_two_doors_is_refused(seated):
    await upload(seated, "name,room,lock\nIron door,1,light\nIron door,2,heavy\nHatch,2")
    refusal = await seated.refused(
        upload(seated, "name,hp\nIron door,9\nHatch,9"), "Row 2", "give it a `room`"
    )
    assert "Update" not in refusal.buttons
    await seated.press(seated.gm, refusal, "Replace")
    assert set(await prepared(seated)) == {"Iron door", "Hatch"}


async def test_the_template_explains_itself_and_its_examples_are_not_imported(seated):
    game = seated
    template = await exported(game)
    assert "secret" not in template.splitlines()[0]
    await game.refused(upload(game, template), "nothing under it")
    answer = await upload(game, f"{template}Gate,Yard")
    assert "Left out 7 examples" in answer.text
    assert set(await prepared(game)) == {"Gate"}
    # With their marks taken off, the examples are a sound key.
    asked = await offer(game, template.replace("\ne.g. ", "\n").replace("\n,e.g. ", "\n,"))
    answer = await game.press(game.gm, asked, "Replace")
    assert (
        answer.description
        == "**Doors:** 5 added.\n**Secrets:** 1 added.\n**Rooms described:** 1 added."
    )


async def test_a_column_headed_secret_door_conceals_it(seated):
    await upload(seated, "name,room,Secret door\nPanel,1,x")
    assert (await prepared(seated))["Panel"]["concealed"] == "yes"


async def test_concealing_a_door_that_the_party_has_seen_is_warned_of(seated):
    await seated.press(seated.gm, await upload(seated, KEEP), "Start")
    answer = await upload(seated, "name,concealed\nOak door,yes\nHatch,yes")
    assert "Row 2: The party has seen it already. `/door reset`" in answer.text
    assert answer.text.count("⚠️") == 1
    assert "more" not in answer.text


async def test_rooms_run_together_are_warned_of_as_the_command_does(seated):
    assert "`1-2` is read as one room" in (await upload(seated, "name,room,stuck\nA,1-2,x")).text


@pytest.mark.parametrize("header", ["Name,Description", "Name,Notes", "Name,Room"])
async def test_a_list_of_rooms_gets_one_message(seated, header):
    rows = "".join(f"Crypt of King {n},Dust {n}\n" for n in range(110))
    refusal = await seated.refused(upload(seated, f"{header}\n{rows}"), "a list of rooms")
    assert "Row" not in refusal.text


@pytest.mark.parametrize(
    "text", ["Name\nOak door\nIron gate", "Door\nOak\nIron", 'Name,Room\nOak,"1, 2"\nIron,3']
)
async def test_a_list_of_plain_doors_is_not_taken_for_rooms(seated, text):
    assert "**Doors:** 2 added" in (await upload(seated, text)).text


async def test_a_sheet_of_rooms_alone_adds_to_the_doors(seated):
    await upload(seated, KEEP)
    answer = await upload(seated, "Room,Text,Notes\n1,Warm,Rats\n2,,Bats\n3,,")
    assert "**Rooms described:** 1 added, 1 changed" in answer.text


async def test_numbers_that_the_tables_rules_ignore_are_warned_of(seated):
    game = seated
    await upload(game, "name,room,lock,modifier,pick\nA,1,vault,,\nB,1,,-3\nC,1,average,,-2\nD,1,,")
    switched = await game.type(game.gm, "/gm settings system:percentile")
    assert "may ignore grades and numbers" in switched.text
    assert "⚠️" not in (await game.type(game.gm, "/gm settings noise:yes")).text
    for warned in (
        await upload(game, "name,lock\nD,vault"),
        await game.type(game.gm, "/door add name:E lock:vault"),
    ):
        assert "A grade of `lock` is for GURPS" in warned.text
    await game.type(game.gm, "/gm settings system:gurps")
    assert "`base` is for" in (await game.type(game.gm, "/door add name:F base:20")).text
