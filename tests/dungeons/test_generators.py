"""The JSON of Watabou's One Page Dungeon and of donjon's generator."""

import json
import re
from collections import Counter

import pytest

from bot.errors import Refusal
from bot.files.dungeons import read_dungeon
from tests.dungeons.files import DONJON, REAL, WATABOU, exported, key_of, offer, upload
from tests.reference import needs_reference

OPENING, PLAIN = {"kind": "opening"}, {"kind": "plain"}


def doors_of(key, *without):
    ignored = {"name", "room", "hide strength", *without}
    return {
        (row["name"], row["room"]): {k: v for k, v in row.items() if k not in ignored}
        for row in key
        if "name" in row
    }


def changed(text, change):
    parsed = json.loads(text)
    change(parsed)
    return json.dumps(parsed).encode()


async def test_each_kind_of_watabou_door(seated):
    answer = await upload(seated, WATABOU)
    assert "Our guesses" in answer.text
    assert "Left out" in answer.text
    assert list(answer.buttons) == ["Start in Room A"]
    key = await key_of(seated)
    secret = PLAIN | {"concealed": "yes"}
    assert doors_of(key, "note") == {
        ("North entrance", "Room A"): OPENING,
        ("East door", "Room A, 1"): PLAIN | {"back": "West door"},
        # Two gaps, a bend and steps lie between, and the party stops at none of them.
        ("East door", "1, 2"): {"lock": "average", "back": "North door"},
        ("South stairs", "2"): OPENING,
        ("West archway", "Room A, Room B"): OPENING | {"back": "East archway"},
        ("South portcullis", "Room B, Room C"): {
            "metal": "average",
            "back": "North portcullis",
            "inside": "Room C",
        },
        ("South door", "Room A, Room D"): {
            "bar": "average",
            "back": "North door",
            "inside": "Room D",
        },
        ("West steps", "Room D, Room C"): OPENING | {"back": "East steps"},
        ("South passage", "Room A, Passage E"): OPENING | {"back": "North passage"},
        ("South secret door, square 1", "Passage E, 3"): secret
        | {"back": "North door", "inside": "3"},
        ("North secret door, square 2", "1, Room F"): secret
        | {"back": "South door", "inside": "Room F"},
        ("West passage", "Room B, Room G"): OPENING | {"back": "East passage"},
    }
    assert {row["room"]: row["note"] for row in key if "name" not in row} == {
        "Room A": "The Clockmaker's Cellar. Nobody has wound it for years.",
        "1": "A door with three keyholes, on the eastern wall.",
        "2": "A clock that runs backwards.",
        "3": "'=1+1 is chalked on a **chest**.",
    }
    listed = await seated.type(seated.gm, "/gm room name:3 text:none")
    assert r"\=1+1 is chalked on a \*\*chest\*\*." in listed.text


async def test_each_kind_of_donjon_door(seated):
    answer = await upload(seated, DONJON)
    assert "not understood: `Curtain of Beads` in room 3" in answer.text
    assert "corridor features and wandering monsters" in answer.text
    key = await key_of(seated)
    wood = {"dr": "5", "hp": "10"}
    assert doors_of(key, "note") == {
        ("North archway", "1, Passage A"): OPENING | {"back": "South archway"},
        ("North wooden door", "1, Passage A"): PLAIN | wood | {"back": "South wooden door"},
        ("North wooden door 2", "1, Passage A"): wood
        | {"lock": "light", "trap": "Needle Trap", "back": "South wooden door 2"},
        ("East stone door", "1, 2"): {
            "stuck": "yes",
            "dr": "8",
            "hp": "60",
            "back": "West stone door",
        },
        ("South secret door, square 1", "2, Passage B"): {
            "lock": "average",
            "dr": "5",
            "hp": "15",
            "concealed": "yes",
            "back": "North secret door, square 7",
        },
        ("South secret door, square 3", "2, Passage C"): {
            "lock": "heavy",
            "dr": "5",
            "hp": "20",
            "concealed": "yes",
            "back": "North secret door, square 1",
        },
        ("North iron door", "3, Passage B"): {
            "lock": "x-heavy",
            "dr": "10",
            "hp": "60",
            "trap": "Salt Blaster",
            "back": "South iron door",
        },
        ("East wooden portcullis", "3, Passage B"): {
            "metal": "average",
            "dr": "5",
            "hp": "30",
            "back": "West wooden portcullis",
        },
        ("North secret door, square 1", "4, Passage C"): {
            "stuck": "yes",
            "dr": "8",
            "concealed": "yes",
            "back": "South secret door, square 1",
        },
    }
    assert doors_of(key)["North wooden door 2", "1, Passage A"]["note"] == (
        "Trapped and Locked Simple Wooden Door (Open Lock DC 20; hard 5, 10 hp). "
        "Needle Trap: 1d4 damage; Search DC 20"
    )
    assert "A sconce turns" in doors_of(key)["North secret door, square 1", "4, Passage C"]["note"]
    assert [row for row in key if "name" not in row] == [
        {
            "room": "1",
            "note": "Salt crusts the walls. Trap: Brine Pit: 10 ft. deep. Trick: A pool turns iron "
            "to gold. Monsters: 2 x Crab. Of the monsters: Crab: hp 4",
        },
        {
            "room": "2",
            "note": "Hidden treasure: Hidden (Search DC 20) Trapped and Locked Iron Chest "
            "(hard 10, 60 hp). 40 gp",
        },
        {"room": "2", "feature": "A hidden iron chest"},
        {"room": "3", "note": "Wall of brine (deals 2d6 damage)"},
    ]


async def test_importing_donjons_file_again_takes_its_text_back_from_the_table(seated):
    await upload(seated, "room,text,feature,works\n3,Wall of brine\n2,,A hidden iron chest,40 gp")
    await upload(seated, DONJON)
    assert not [row for row in await key_of(seated) if {"text", "works"} & row.keys()]


def test_a_door_that_meets_no_corridor_has_one_room():
    file = read_dungeon(DONJON.replace("Curtain of Beads", "Archway").encode(), "")
    assert [row.name for row in file.doors if row.spec.room == ("3",)] == ["West archway"]


async def test_a_warning_names_a_generators_door_and_not_a_row(seated):
    await seated.type(seated.gm, "/gm settings system:percentile")
    assert "`East stone door (1)`: `dr` is for GURPS" in (await upload(seated, DONJON)).text


def test_what_cannot_be_kept_is_said():
    def change(parsed):
        parsed["doors"][0]["type"] = 12
        parsed["notes"][0]["text"] = "Gold. " * 400

    file = read_dungeon(changed(WATABOU, change), "")
    assert file.notes[-2:] == [
        "⚠️ Left out, as of a kind that is not understood: 1 door.",
        "1 text had to be cut to 1,000 characters.",
    ]
    assert (len(file.doors), file.faults) == (11, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_reads_the_same_however_it_was_saved(encoding):
    assert read_dungeon(f"\r\n{WATABOU}".encode(encoding), "") == read_dungeon(WATABOU.encode(), "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ('{"version": 5, "profile": {"name": "Wren"}}', "format that Crowbar does not read"),
        ('[{"name": "Oak door", "lock": "heavy"}]', "format that Crowbar does not read"),
        (json.dumps([[1, 2]] * 9000, indent=1), "format that Crowbar does not read"),
        ("[1, 2]", "format that Crowbar does not read"),
        ("{}", "format that Crowbar does not read"),
        (WATABOU[:-40], "JSON file is damaged"),
        (DONJON.replace('"row": 3', '"row": "third"'), "damaged.*row"),
        (changed(DONJON, lambda it: it.pop("cells")), "damaged.*cells"),
        (DONJON.replace('"east"', '"up"'), "damaged.*up"),
        ("[" * 100_000, "JSON file is damaged"),
        ('{"rects": [], "doors": []}', "has no doors"),
        (changed(WATABOU, lambda it: it["doors"][0].update(x=99)), "in no room"),
        (changed(WATABOU, lambda it: it.update(rects=it["rects"] * 100)), "limit is 2,000"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_other_or_damaged_json_is_refused_with_its_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        read_dungeon(data.encode() if isinstance(data, str) else data, "")


def test_a_title_in_brackets_is_not_json():
    assert len(read_dungeon(b"[1] The Keep\nname,lock\nOak,heavy", "").doors) == 1


@pytest.mark.parametrize(
    "data",
    [WATABOU, DONJON, *(pytest.param(it.read_bytes(), marks=pytest.mark.slow) for it in REAL)],
    ids=["watabou", "donjon", *(it.stem for it in REAL)],
)
async def test_its_export_imports_as_the_same_key(seated, data):
    await upload(seated, data)
    first = await exported(seated)
    for same in (data, first):
        again = await offer(seated, same)
        assert "unchanged" in again.text
        assert not {"added", "changed", "kept"} & set(again.text.replace(",", " ").split())
    await seated.press(seated.gm, await seated.type(seated.gm, "/gm reset what:dungeon"), "")
    await upload(seated, first)
    assert await exported(seated) == first


@needs_reference
@pytest.mark.parametrize(
    "path", [it for it in REAL if "watabou" in it.name], ids=lambda it: it.stem
)
def test_a_real_watabou_dungeon_keeps_its_doors_notes_and_rooms(path):
    source, file = json.loads(path.read_bytes()), read_dungeon(path.read_bytes(), "")
    assert (file.faults, file.doubts) == ([], [])
    types, specs = Counter(it["type"] for it in source["doors"]), [row.spec for row in file.doors]
    assert [
        sum(it.plain and not it.concealed for it in specs),
        sum(bool(it.construction.metal) for it in specs),
        sum(bool(it.construction.lock) for it in specs),
        sum(bool(it.concealed) for it in specs),
        sum(bool(it.construction.bar) for it in specs),
    ] == [types[each] for each in (1, 4, 5, 6, 7)]
    notes = {row.room: row.fields["note"] for row in file.rooms}
    assert all(note["text"] in notes[note["ref"]] for note in source["notes"])
    wide = sum(min(it["w"], it["h"]) > 1 for it in source["rects"])
    narrow_with_a_note = sum(
        min(it["w"], it["h"]) == 1
        and 0 <= note["pos"]["x"] - it["x"] < it["w"]
        and 0 <= note["pos"]["y"] - it["y"] < it["h"]
        for it in source["rects"]
        for note in source["notes"]
    )
    assert sum("passage" not in room for room in file.room_keys()) == wide + narrow_with_a_note


@needs_reference
def test_the_real_donjon_dungeon_keeps_its_doors_and_contents():
    (path,) = (it for it in REAL if "woeful" in it.name)
    file = read_dungeon(path.read_bytes(), "")
    specs = [row.spec for row in file.doors]
    assert [
        sum(bool(it.construction.lock) for it in specs),
        sum(it.construction.stuck and not it.plain for it in specs),
        sum(it.plain for it in specs),
        sum(bool(it.concealed) for it in specs),
        sum(bool(it.trap) for it in specs),
    ] == [26, 14, 13, 14, 28]
    assert (len(file.rooms), len(file.secrets)) == (25, 1)


@needs_reference
@pytest.mark.parametrize(
    ("name", "rooms", "doors"),
    [("pit_of_woeful_ruin", 30, 53), ("4e", 122, 229), ("adnd", 189, 319), ("5e", 24, 77)],
)
def test_in_every_edition_each_door_has_two_sides_and_its_materials_dr(name, rooms, doors):
    (path,) = (it for it in REAL if it.stem == f"donjon_{name}")
    file = read_dungeon(path.read_bytes(), "")
    assert (file.faults, file.doubts, len(file.doors)) == ([], [], doors)
    assert sum(room.isdecimal() for room in file.room_keys()) == rooms
    for spec in (row.spec for row in file.doors):
        assert len(spec.room) == 2
        kind = re.search("Wooden|Stone|Iron|Archway", spec.note)[0]
        assert spec.dr == {"Wooden": 5, "Stone": 8, "Iron": 10, "Archway": None}[kind]
