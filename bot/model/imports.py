"""A dungeon's key on its way from a file, and matching its rows to prepared doors."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from string import ascii_uppercase
from typing import NamedTuple

from msgspec import Struct, structs

from bot.errors import Refusal
from bot.model import limits
from bot.model.doors import DoorKeys, DoorSpec, Modifier, door_keys
from bot.model.plans import DoorPlan
from bot.text import key, listed, quote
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


class RoomRow(Struct, frozen=True):
    """A room's description, or a secret in a room, as one row of a file gives it."""

    place: Place
    key: tuple[str, str]
    """The keys of the room's name and of what there is to find. A description has "" for that."""
    room: str
    fields: dict[str, int | str | None]
    """The values that the file has a column for, by the names of `Room`'s or `Feature`'s fields."""


class DungeonFile(Struct):
    """Everything that the child process read from a dungeon file."""

    doors: list[DoorRow] = []
    secrets: list[RoomRow] = []
    rooms: list[RoomRow] = []
    faults: list[Remark] = []
    doubts: list[Remark] = []
    notes: list[str] = []
    """Sentences for the GM on what was ignored or assumed."""
    first_room: str | None = None

    def room_keys(self) -> set[str]:
        of_doors = {room for row in self.doors for room in row.keys.rooms}
        return of_doors | {row.key[0] for row in self.secrets + self.rooms}


class ImportChoice(Enum):
    """What a GM wants done with a file, at a table where something is prepared."""

    UPDATE = auto()
    REPLACE = auto()
    APART = auto()  # All of it is added, in rooms of its own.


class Kind(StrEnum):
    """The kinds of thing in a key, by their titles in the report of an import."""

    DOORS = "Doors"
    SECRETS = "Secrets"
    ROOMS = "Rooms described"


class Outcome(StrEnum):
    """What an import can do with a door, a secret or a room, in the words of its report."""

    ADDED = "added"
    CHANGED = "changed"
    MOVED = "moved and started afresh"
    UNCHANGED = "unchanged"
    KEPT = "kept, though not in the file"


class Fate(NamedTuple):
    """What an import does with one thing, and the name and room by which the GM knows that."""

    kind: Kind
    outcome: Outcome
    name: str
    room: str | None


@dataclass(slots=True)
class ImportReport:
    """What an import does or would do, for the GM. With any `faults`, it cannot be made."""

    choice: ImportChoice
    faults: list[Remark]
    doubts: list[Remark]
    notes: list[str]
    fates: list[Fate] = field(default_factory=list)
    first_room: str | None = None
    """The room to offer, unless the party is already in one of the file's."""
    of_the_party: str | None = None
    """A warning about what the import means for the party."""

    @property
    def leftovers(self) -> list[Fate]:
        """What an update's file leaves out, which the GM may then remove."""
        if self.choice is not ImportChoice.UPDATE:
            return []
        return [fate for fate in self.fates if fate.outcome is Outcome.KEPT]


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

    def door(row: DoorRow) -> DoorRow:
        inside = named(row.spec.inside) if row.spec.inside else None
        spec = structs.replace(row.spec, room=tuple(map(named, row.spec.room)), inside=inside)
        return structs.replace(row, keys=door_keys(row.name, spec), spec=spec)

    def in_room(row: RoomRow) -> RoomRow:
        room = named(row.room)
        return structs.replace(row, key=(key(room), row.key[1]), room=room)

    return structs.replace(
        file,
        doors=list(map(door, file.doors)),
        secrets=list(map(in_room, file.secrets)),
        rooms=list(map(in_room, file.rooms)),
        first_room=named(file.first_room) if file.first_room else None,
        notes=[*file.notes, f"Its rooms' names now start with `{prefix.strip()}`."],
    )
