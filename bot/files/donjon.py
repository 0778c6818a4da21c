"""The reader of the JSON that donjon's dungeon generator saves.

Each edition words a door's numbers differently, so a door is understood by its words alone. All
of the file's text is written for the GM, so it goes in notes, and players get only names.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from msgspec import Struct, field

from bot.files.generated import STEPS, Cells, DoorNames, Side, book_of, letters
from bot.files.spreadsheets import Book
from bot.model.imports import some_of
from bot.text import quote

_Square: TypeAlias = tuple[int, int]
"""A column and a row of the map."""
_Text: TypeAlias = str | list[str] | None

_OPPOSITE = {"north": "south", "south": "north", "east": "west", "west": "east"}
_BRACKETS = re.compile(r"\([^()]*\)")
_HARDNESS = re.compile(r"\bhard (\d{1,4})\b")
_HP = re.compile(r"\b([1-9]\d{0,3}) hp\b")
_LOCKS = {
    "simple": "light",
    "good": "average",
    "strong": "heavy",
    "stone": "x-heavy",
    "iron": "x-heavy",
}
_DR_BY_MATERIAL = {"wooden": "5", "stone": "8", "iron": "10"}
_CHEST = re.compile(r"\b(?:wooden|stone|iron) chest\b")
_RULE = "--"
_NAMED = 5
_READ_AS = (
    "Read as a donjon dungeon. Rooms have their numbers on its map, and each corridor is a passage "
    "with a letter. All of its text is in your notes, and players get only names."
)
_GUESSES = (
    "**Our guesses:** a lock is light on a simple wooden door, average on a good one, heavy on a "
    "strong one and x-heavy on stone or iron. A portcullis is average metalwork. DR is a door's "
    "hardness, or else 5 for wood, 8 for stone and 10 for iron. No DC is used."
)
_LEFT_OUT = "**Left out:** the map's shapes, its stairs, corridor features and wandering monsters."


class _DonjonDoor(Struct):
    row: int
    col: int
    desc: str = ""
    trap: str = ""
    secret: str = ""


class _Detail(Struct):
    room_features: _Text = None
    monster: _Text = None
    trap: _Text = None
    trick: _Text = None
    hidden_treasure: _Text = None


class _Contents(Struct):
    detail: _Detail = field(default_factory=_Detail)


class _Room(Struct):
    id: int
    north: int = 0
    west: int = 0
    doors: dict[Literal["north", "east", "south", "west"], list[_DonjonDoor]] = {}
    """By the wall that they are in."""
    contents: _Contents = field(default_factory=_Contents)


class _CellBits(Struct):
    room: int
    corridor: int


class _Settings(Struct):
    bleed: int = 0
    """The margin of `cells`, which the rooms' and doors' positions do not count."""


class DonjonFile(Struct):
    """The parts of a donjon file that Crowbar reads."""

    rooms: list[_Room | None]
    cells: list[list[int]]
    cell_bit: _CellBits
    settings: _Settings = field(default_factory=_Settings)


@dataclass(frozen=True, slots=True)
class _Place:
    """A room or a passage, with the map's row and column of its north-west corner."""

    name: str
    north: int
    west: int

    def side(self, door: _DonjonDoor, wall: str) -> Side:
        runs_east = wall in ("north", "south")
        along = door.col - self.west if runs_east else door.row - self.north
        return Side(self.name, wall, square=along + 1)


@dataclass(frozen=True, slots=True)
class _Doorway:
    """A door with its sides. The first is always a room's."""

    door: _DonjonDoor
    sides: list[Side]


def read_donjon(file: DonjonFile) -> Book:
    """Return a donjon dungeon as the rows of a key, with a warning of any door not understood."""
    rooms = [room for room in file.rooms if room]
    doorways = _doorways(rooms)
    _add_passages(doorways, _corridor_squares(file) - doorways.keys())

    door_rows = []
    not_understood = []
    names = DoorNames()
    for doorway in doorways.values():
        if row := _door_row(doorway, names):
            door_rows.append(row)
        else:
            room = doorway.sides[0].room
            not_understood.append(f"{quote(doorway.door.desc)} in room {room}")
    room_rows = [row for room in rooms for row in _room_rows(room)]
    notes = [_READ_AS, _GUESSES, _LEFT_OUT]
    if not_understood:
        notes.append(f"⚠️ Left out, as not understood: {some_of(not_understood, _NAMED)}.")
    return book_of([*door_rows, *room_rows], notes)


def _doorways(rooms: list[_Room]) -> dict[_Square, _Doorway]:
    doorways: dict[_Square, _Doorway] = {}
    for room in rooms:
        place = _Place(str(room.id), room.north, room.west)
        for wall, doors in room.doors.items():
            for door in doors:
                doorway = doorways.setdefault((door.col, door.row), _Doorway(door, []))
                doorway.sides.append(place.side(door, wall))
    return doorways


def _corridor_squares(file: DonjonFile) -> set[_Square]:
    bits = file.cell_bit
    margin = file.settings.bleed
    return {
        (column, row)
        for row, cells in enumerate(file.cells, start=-margin)
        for column, cell in enumerate(cells, start=-margin)
        if cell & bits.corridor and not cell & bits.room
    }


def _add_passages(doorways: dict[_Square, _Doorway], corridors: set[_Square]) -> None:
    """Give each door that opens onto a corridor its second side, in that corridor's passage."""
    passages: dict[_Square, _Place] = {}
    unused_letters = letters()
    for square, doorway in doorways.items():
        wall = doorway.sides[0].wall
        outside = _step(square, wall)
        if len(doorway.sides) > 1 or outside not in corridors:
            continue
        if outside not in passages:
            run = _connected(outside, corridors)
            passage = _Place(
                name=f"Passage {next(unused_letters)}",
                north=min(row for _, row in run),
                west=min(column for column, _ in run),
            )
            passages |= dict.fromkeys(run, passage)
        doorway.sides.append(passages[outside].side(doorway.door, _OPPOSITE[wall]))


def _step(square: _Square, direction: str) -> _Square:
    column, row = square
    east, south = STEPS[direction]
    return column + east, row + south


def _connected(start: _Square, squares: set[_Square]) -> set[_Square]:
    """Return those of `squares` that can be walked to from `start`."""
    reached = {start}
    to_visit = [start]
    while to_visit:
        here = to_visit.pop()
        neighbours = {_step(here, direction) for direction in STEPS}
        new = (neighbours & squares) - reached
        reached |= new
        to_visit += new
    return reached


def _door_row(doorway: _Doorway, names: DoorNames) -> Cells | None:
    door = doorway.door
    words = _words(door.desc)
    row = _what_holds_it(words)
    if row is None:
        return None
    # Its name says no more than anyone could see.
    noun = next((noun for noun in ("archway", "portcullis") if noun in words), "door")
    concealed = doorway.sides if "secret" in words else []
    row |= names.cells(doorway.sides, f"{_material(words)} {noun}".strip(), concealed)
    hardness = _HARDNESS.search(door.desc)
    row["dr"] = hardness[1] if hardness else _DR_BY_MATERIAL.get(_material(words), "")
    if hp := _HP.search(door.desc):
        row["hp"] = hp[1]
    if concealed:
        row["concealed"] = "yes"
    if door.trap or "trapped" in words:
        row["trap"] = re.split(r"[:(]", door.trap)[0].strip() or "A trap"
    row["note"] = _prose([door.desc, door.secret, door.trap])
    return row


def _words(desc: str) -> set[str]:
    """Return the words of a door's description that are outside its brackets."""
    return set(_BRACKETS.sub(" ", desc).lower().split())


def _material(words: set[str]) -> str:
    return next((material for material in _DR_BY_MATERIAL if material in words), "")


def _what_holds_it(words: set[str]) -> dict[str, str] | None:
    """Return the cell that says what holds a door shut, or None if its words do not say."""
    if "archway" in words:
        return {"kind": "opening"}
    if "portcullis" in words:
        return {"metal": "average"}
    if "unlocked" in words:
        return {"kind": "plain"}
    if "stuck" in words:
        return {"kind": "stuck"}
    grades = [grade for word, grade in _LOCKS.items() if word in words]
    return {"lock": grades[0]} if "locked" in words and grades else None


def _room_rows(room: _Room) -> Iterator[Cells]:
    """Yield a row for a room's note, and one for its hidden treasure, if it has them."""
    detail = room.contents.detail
    name = str(room.id)
    monsters = _lines(detail.monster)
    rule_at = monsters.index(_RULE) if _RULE in monsters else len(monsters)
    parts = [
        _prose(detail.room_features),
        _prose(detail.trap, title="Trap"),
        _prose(detail.trick, title="Trick"),
        _prose(monsters[:rule_at], title="Monsters"),
        _prose(detail.hidden_treasure, title="Hidden treasure"),
        # Their statistics are long, so they go last, where a note that is too long is cut.
        _prose(monsters[rule_at:], title="Of the monsters"),
    ]
    # The blanks clear whatever an earlier import of this room would have told the table.
    if note := _prose(parts):
        yield {"room": name, "text": "", "note": note}
    if treasure := _prose(detail.hidden_treasure):
        chest = _CHEST.search(treasure.lower())
        feature = f"A hidden {chest[0]}" if chest else "Hidden treasure"
        yield {"room": name, "feature": feature, "works": ""}


def _lines(text: _Text) -> list[str]:
    return [text] if isinstance(text, str) else text or []


def _prose(text: _Text, title: str = "") -> str:
    """Return lines as one paragraph after any `title`, without the rules that part them."""
    paragraph = ". ".join(line.rstrip(".") for line in _lines(text) if line.strip("- "))
    return f"{title}: {paragraph}" if title and paragraph else paragraph
