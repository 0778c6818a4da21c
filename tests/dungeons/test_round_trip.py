"""Export, import and export again, over random dungeons."""

import asyncio
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.files.dungeons import read_dungeon
from bot.files.export import write_dungeon
from bot.model.doors import Door, DoorSpec, Modifier, Room, clashes, door_keys
from bot.model.imports import DungeonFile
from bot.model.searches import Feature
from bot.model.settings import Seat
from bot.store import Database
from bot.store.dungeon import RoomFeature
from bot.table.table import Caller, Table
from bot.table.use_cases import imports
from bot.table.use_cases.imports import Dungeon, ImportPlan
from bot.text import key, tidy
from rules.gurps import Construction, Grade
from tests.dungeons.files import rows_of

AWKWARD = [
    *"=+-@';, \"x07é门−`",
    "no",
    "3-7",
    "7-Mar",
    "n/a",
    "#N/A",
    "1.0",
    "name",
    "Total",
    "e.g. ",
]


def maybe(strategy):
    return st.none() | strategy


def typable(text):
    """`none` takes a thing away, so nothing can be called that."""
    return text and key(text) != "none"


texts = (
    (st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4).map("".join) | st.text(max_size=9))
    .map(tidy)
    .filter(typable)
)
rooms = st.sampled_from(["Hall", "Crypt"]) | texts.filter(lambda text: "," not in text)
numbers = st.integers(-30, 30)
modifiers = maybe(numbers.map(Modifier))
grades = maybe(st.sampled_from(Grade))
held = st.builds(
    DoorSpec,
    construction=st.builds(Construction, grades, grades, grades),
    target=maybe(numbers),
    secret=st.booleans(),
    note=maybe(texts),
    room=st.lists(rooms, max_size=2, unique_by=key).map(tuple),
    modifier=maybe(numbers),
    pick=modifiers | st.just("no"),
    dr=maybe(st.integers(0, 10_000)),
    hp=maybe(st.integers(1, 10_000)),
    ablative=st.booleans(),
    sound=maybe(texts),
    trap=maybe(texts),
    spot=modifiers,
    concealed=modifiers,
    works=maybe(texts),
    back=maybe(texts),
    base=maybe(numbers),
)


@st.composite
def specs(draw):
    spec = draw(held)
    kind = draw(st.sampled_from([None, "plain", "opening"]))
    free = {"construction": Construction(), kind: True} if kind else {}
    return msgspec.structs.replace(spec, inside=draw(st.sampled_from([None, *spec.room])), **free)


def can_be_told_apart(doors):
    return not any(clashes([door_keys(*door) for door in doors]))


def dungeon_of(doors, secrets, rooms):
    return Dungeon(
        {door_keys(name, spec): Door(1, spec, name) for name, spec in doors},
        {(key(room), key(it.what)): RoomFeature(1, room, it) for room, it in secrets},
        {key(room.name): room for room in rooms},
    )


def contents(dungeon):
    return (
        {(door.name, door.spec) for door in dungeon.doors.values()},
        {(secret.room, secret.feature) for secret in dungeon.secrets.values()},
        set(dungeon.rooms.values()),
    )


described = st.builds(Room, rooms, maybe(texts), maybe(texts)).filter(lambda it: it.text or it.note)
features = st.builds(Feature, texts, maybe(texts), maybe(numbers), numbers, modifier=numbers)
random_dungeons = st.builds(
    dungeon_of,
    st.lists(st.tuples(texts | st.just("Iron door"), specs()), min_size=1, max_size=4).filter(
        can_be_told_apart
    ),
    st.lists(st.tuples(rooms, features), max_size=3, unique_by=lambda it: key(it[1].what)),
    st.lists(described, max_size=2, unique_by=lambda it: key(it.name)),
)


def imported_twice(store, data):
    visit = Caller(ref=1, at=0, table_id=1, user_id=1, name="GM")
    with Table(store, visit, None).changing():
        store.tables.set_seats(1, [Seat(1)])
    table = Table(store, visit, None)
    file = msgspec.json.decode(msgspec.json.encode(read_dungeon(data, "")), type=DungeonFile)
    assert not file.faults
    imports.apply_import(table, ImportPlan(imports.snapshot(table), file, None))
    assert ImportPlan(imports.snapshot(table), file, None).written.is_empty
    return imports.export(table)


@pytest.mark.slow
def test_export_import_and_export_again_gives_the_same_file():
    @settings(max_examples=150)
    @given(random_dungeons)
    def check(dungeon):
        data = write_dungeon(dungeon)
        again = asyncio.run(database.read(lambda store: imported_twice(store, data)))
        assert contents(again) == contents(dungeon)
        assert write_dungeon(again) == data
        for cell in (cell for row in rows_of(data.decode("utf-8-sig")) for cell in row):
            assert not cell.startswith((*"=+-@",)) or cell[1:].isdigit()

    with TemporaryDirectory() as folder, closing(Database(Path(folder) / "db")) as database:
        check()
