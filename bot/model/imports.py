"""A dungeon's key on its way from a file or to one, and matching its rows to prepared doors."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from string import ascii_uppercase

from msgspec import Struct, structs

from bot.errors import Refusal
from bot.model import limits
from bot.model.doors import DoorKeys, DoorSpec, Modifier, Room, door_keys
from bot.model.plans import DoorPlan
from bot.model.searches import Feature
from bot.model.settings import TableSettings
from bot.text import listed, quote
from rules.gurps import Construction, Grade


class Place(Struct, frozen=True, order=True, array_like=True):
    """The position of a row in a file, numbered as a spreadsheet shows it."""

    sheet: str
    """The sheet's name, which is empty if the file has only one sheet."""
    row: int
    label: str = ""
    """What to call the row instead, in a generator's file, which has no rows that a GM can see."""

    def __str__(self) -> str:
        if self.label:
            return quote(self.label)
        return f"Row {self.row} of {quote(self.sheet)}" if self.sheet else f"Row {self.row}"


class Remark(Struct, frozen=True):
    """An error or a warning about one row of a file."""

    place: Place
    column: str
    """The column's name, which is empty if the remark is about the whole row."""
    text: str


class DoorRow(Struct, frozen=True):
    """A door as one row of a file describes it."""

    place: Place
    keys: DoorKeys
    name: str
    whole: Construction | None
    """The construction that `kind` or `stuck` gives, which replaces the door's own."""
    parts: dict[str, Grade | None]
    """The grades under `lock`, `metal` and `bar`. None is a blank cell."""
    spec: DoorSpec
    fields: tuple[str, ...]
    """The names of the fields of `spec` that the file has a column for."""
    may_be_a_room: bool = False
    """Whether its sheet looks like a list of rooms, so that the row may only update a door."""

    def keys_after(self, before: DoorKeys) -> DoorKeys:
        """Return the keys that a stored door has once this row is applied to it."""
        rooms = self.keys if "room" in self.fields else before
        back = self.keys.back if "back" in self.fields else before.back
        return DoorKeys(self.keys.name, back, rooms.room, rooms.other_room)

    def plan(self, before: DoorSpec) -> DoorPlan:
        """Return the changes that this row makes to a door whose spec is now `before`.

        A file names no units, so a modifier that the row only repeats keeps the units it has.
        """
        changes = {}
        for name in self.fields:
            old = getattr(before, name)
            new = getattr(self.spec, name)
            if isinstance(old, Modifier):
                old = Modifier(old.amount)
            if new != old or name == "plain":  # Or the plan would work that out afresh.
                changes[name] = new
        return DoorPlan(self.whole, self.parts, changes)


class SecretRow(Struct, frozen=True):
    """A room's secret as one row of a file describes it."""

    place: Place
    key: tuple[str, str]
    """The keys of its room's name and of what there is to find."""
    room: str
    fields: dict[str, int | str | None]
    """The row's values, by the names of `Feature`'s fields."""


class RoomRow(Struct, frozen=True):
    """A room's description as one row of a file gives it."""

    place: Place
    key: str
    name: str
    fields: dict[str, str | None]
    """Its `text` and `note`, where the file has a column for them."""


class DungeonFile(Struct):
    """Everything that the child process read from a dungeon file."""

    doors: list[DoorRow] = []
    secrets: list[SecretRow] = []
    rooms: list[RoomRow] = []
    faults: list[Remark] = []
    doubts: list[Remark] = []
    notes: list[str] = []
    """Sentences for the GM on what was ignored or assumed."""
    first_room: str | None = None

    def room_keys(self) -> set[str]:
        of_doors = {room for row in self.doors for room in rooms_of(row.keys)}
        of_secrets = {row.key[0] for row in self.secrets}
        return of_doors | of_secrets | {row.key for row in self.rooms}


class ImportChoice(Enum):
    """What a GM wants done with a file, at a table where something is prepared."""

    UPDATE = auto()
    REPLACE = auto()
    APART = auto()  # All of it is added, in rooms of its own.


class BadCells(Refusal):
    """The refusal of an import, with every error that was found in the file."""

    def __init__(self, faults: Sequence[Remark], notes: Sequence[str]) -> None:
        super().__init__("Nothing was imported.")
        self.faults = faults
        self.notes = notes


@dataclass(frozen=True, slots=True)
class Counts:
    """How many doors, secrets or rooms an import added, changed and left alone."""

    rows: int
    """How many the file has."""
    written: int
    changed: int
    kept: int
    """How many were prepared already and are not in the file."""
    moved: int = 0
    """How many doors went to other rooms, and so start afresh."""

    @property
    def added(self) -> int:
        return self.written - self.changed - self.moved

    @property
    def unchanged(self) -> int:
        return self.rows - self.written


@dataclass(frozen=True, slots=True)
class DungeonImported:
    """The outcome of an import, with each door and secret that it wrote."""

    doors: Counts
    secrets: Counts
    rooms: Counts
    written: Sequence[tuple[Place, DoorSpec | Feature]]
    settings: TableSettings
    doubts: Sequence[Remark]
    notes: Sequence[str]
    changed: Sequence[tuple[str, str | None]]
    """The name and room of each prepared thing that the file changes."""
    leftovers: Sequence[tuple[str, str | None]]
    """The name and room of each thing that is prepared and is not in the file."""
    of_the_party: str | None
    """A warning about what the import means for the party."""
    first_room: str | None
    """The room to offer, unless the party is already in one of the file's."""
    replaced: bool


class MustChoose(Refusal):
    """The file would alter what is prepared, so the GM must make an `ImportChoice`."""

    def __init__(self, update: DungeonImported | Refusal) -> None:
        super().__init__("Nothing was imported.")
        self.update = update
        """What an update would do, or why there can be none."""


@dataclass(frozen=True, slots=True)
class Dungeon:
    """Everything that is prepared at a table, as it is exported."""

    doors: Sequence[tuple[str, DoorSpec]]
    """Each door's name and spec."""
    secrets: Sequence[tuple[str, Feature]]
    """Each secret's room, and the secret."""
    rooms: Sequence[Room]

    @property
    def is_empty(self) -> bool:
        return not (self.doors or self.secrets or self.rooms)


def some_of(names: Iterable[str], most: int) -> str:
    names = list(names)
    if len(names) > most:
        names[most:] = [f"{len(names) - most:,} more"]
    return listed(names)


def match_doors(rows: Sequence[DoorRow], stored: Collection[DoorKeys]) -> dict[DoorKeys, DoorKeys]:
    """Return the keys of the stored door that each row would update, by the row's own keys.

    A row is the door that has its name in one of its rooms, or else the only door of its name.
    """
    by_first_side = {door.sides[0]: door for door in stored}
    by_side = {side: door for door in stored for side in door.sides}
    at_table = Counter(door.name for door in stored)
    in_file = Counter(row.keys.name for row in rows)
    by_name = {door.name: door for door in stored if at_table[door.name] == in_file[door.name] == 1}

    # The surest matches come first, and have first call on each door.
    candidates = [(row.keys, by_first_side.get(row.keys.sides[0])) for row in rows]
    candidates += [(row.keys, by_side.get(side)) for row in rows for side in row.keys.sides]
    candidates += [(row.keys, by_name.get(row.keys.name)) for row in rows]
    matches: dict[DoorKeys, DoorKeys] = {}
    taken: set[DoorKeys] = set()
    for keys, door in candidates:
        if door and keys not in matches and door not in taken:
            matches[keys] = door
            taken.add(door)
    return matches


def rooms_of(door: DoorKeys) -> set[str]:
    return {room for room in (door.room, door.other_room) if room}


def facing_as_stored(row: DoorRow, stored: DoorKeys, stored_name: str) -> DoorRow:
    """Return a row that describes a stored door from its other side as if from its first.

    A door keeps the order of its rooms, since play records which of them the party saw it from.
    """
    if stored.room is None or row.keys.other_room != stored.room:
        return row
    if "back" in row.fields:
        name = row.spec.back or row.name
    elif stored.back:
        name = stored_name
    else:
        name = row.name
    back = None if name == row.name else row.name
    spec = structs.replace(row.spec, room=row.spec.room[::-1], back=back)
    return structs.replace(
        row, keys=door_keys(name, spec), name=name, spec=spec, fields=(*row.fields, "back")
    )


def clashes(doors: Sequence[DoorKeys]) -> Iterator[tuple[int, int]]:
    """Yield the indexes `(earlier, later)` of doors that share a name in one room.

    A door with no room is in every room.
    """
    first_with_side: dict[tuple[str | None, str], int] = {}
    first_with_name: dict[str, int] = {}
    for index, door in enumerate(doors):
        earliest = index
        for room, name in door.sides:
            in_this_room = first_with_side.setdefault((room, name), index)
            in_no_room = first_with_side.get((None, name), index)
            anywhere = first_with_name.setdefault(name, index)
            earliest = min(earliest, in_this_room, in_no_room if room else anywhere)
        if earliest < index:
            yield earliest, index


def set_apart(file: DungeonFile, taken: Collection[str]) -> DungeonFile:
    """Return a file with no room that is `taken`, by putting a letter before each if need be."""
    rooms = file.room_keys()
    if rooms.isdisjoint(taken):
        return file
    for letter in ascii_uppercase[1:]:
        if not any(f"{letter.lower()} {room}" in taken for room in rooms):
            return _with_prefix(file, f"{letter} ")
    raise Refusal("Too many dungeons here have rooms of those names. Rename the file's rooms.")


def _with_prefix(file: DungeonFile, prefix: str) -> DungeonFile:

    def named(room: str) -> str:
        if len(prefix + room) > limits.NAME:
            raise Refusal("A room's name is too long to put a letter before. Shorten it.")
        return prefix + room

    def keyed(room: str) -> str:
        return prefix.lower() + room

    def door(row: DoorRow) -> DoorRow:
        room_keys = (keyed(room) for room, _ in row.keys.sides if room)
        keys = DoorKeys(row.keys.name, row.keys.back, *room_keys)
        inside = named(row.spec.inside) if row.spec.inside else None
        spec = structs.replace(row.spec, room=tuple(map(named, row.spec.room)), inside=inside)
        return structs.replace(row, keys=keys, spec=spec)

    def secret(row: SecretRow) -> SecretRow:
        room_key, what_key = row.key
        return structs.replace(row, key=(keyed(room_key), what_key), room=named(row.room))

    def room(row: RoomRow) -> RoomRow:
        return structs.replace(row, key=keyed(row.key), name=named(row.name))

    return structs.replace(
        file,
        doors=list(map(door, file.doors)),
        secrets=list(map(secret, file.secrets)),
        rooms=list(map(room, file.rooms)),
        first_room=named(file.first_room) if file.first_room else None,
        notes=[*file.notes, f"Its rooms' names now start with `{prefix.strip()}`."],
    )
