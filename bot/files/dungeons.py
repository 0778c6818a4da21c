"""The reader of a dungeon file, which runs in the child process. Its contents decide its format."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import msgspec
from msgspec import json, structs
from openpyxl.utils import get_column_letter

from bot.errors import Refusal
from bot.files.columns import (
    COLUMNS,
    EXAMPLE,
    HELP,
    OF_A_DOOR,
    OF_A_ROOM,
    OF_A_SECRET,
    TICKS,
    as_typed,
    column_called,
    header_score,
)
from bot.files.decoding import WINDOWS_1252, decode
from bot.files.donjon import DonjonFile, read_donjon
from bot.files.spreadsheets import SAVE_AS, TITLE_ROWS, Book, Grid, Row, read_delimited, read_xlsx
from bot.files.watabou import WatabouFile, read_watabou
from bot.model import limits
from bot.model.doors import DoorSpec, door_keys
from bot.model.imports import (
    DoorRow,
    DungeonFile,
    Place,
    Remark,
    RoomRow,
    SecretRow,
    clashes,
    some_of,
)
from bot.model.plans import PARTS, UNGRADED, DoorPlan, room_warnings
from bot.model.settings import Feature
from bot.options.doors import SECRET_HAS_TWO_MEANINGS, DoorOptions, SecretOptions, prose, rooms_in
from bot.options.parsing.option import Option
from bot.options.parsing.reader import Options
from bot.table.use_cases.prepared import NEW, TOO_WORDY
from bot.text import escape, key, listed, nearest, plural, quote, tidy, with_room
from rules.gurps import Grade
from rules.oldschool import Task

_FENCE = re.compile(r"\A```\w*(?=[\r\n])|(?<=\n)```\s*\Z")  # As copied from a chat.
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "That is an old Excel file, or one with a password.",
    b"%PDF": "That is a PDF.",
    b"\x1f\x8b": "That file is compressed.",
}
_JSON = re.compile(
    r"""\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[\[{"\]]|(?:-?[\d.]+|null|true|false)\s*(?:,|\]\s*$)))"""
)
_OTHER_JSON = (
    "That is JSON in a format that Crowbar does not read. It reads the JSON of Watabou's One Page "
    "Dungeon and of donjon's dungeon generator, and spreadsheets: `/door export` gives one."
)
_GUESSED = "It was read as Windows-1252. If letters look wrong, save it as CSV UTF-8."


def read_book(data: bytes) -> Book:
    """Return a file's sheets as rows of text, or refuse it and say what it seems to be."""
    if data.startswith(b"PK"):
        return read_xlsx(data)
    for mark, kind in _OTHER_KINDS.items():
        if data.startswith(mark):
            raise Refusal(f"{kind} {SAVE_AS}")
    if not (decoded := decode(data)):
        raise Refusal(
            "That file is not a spreadsheet, or is damaged: "
            f"it is not text in UTF-8, UTF-16 or Windows-1252. {SAVE_AS}"
        )
    text = _FENCE.sub("", decoded.text.rstrip("\0\x1a"))
    if "\0" in text:
        raise Refusal(
            "That file is not a spreadsheet, or is damaged: it has NUL bytes, "
            f"as UTF-16 with no byte order mark does. {SAVE_AS}"
        )
    if not text.strip():
        raise Refusal("That file is empty.")
    if _JSON.match(text):
        return _read_json(text)
    return Book([read_delimited(text)], [_GUESSED] if decoded.encoding == WINDOWS_1252 else [])


def _read_json(text: str) -> Book:
    """Hand JSON to the reader for the generator that saved it, or refuse it."""
    try:
        match parsed := msgspec.json.decode(text):
            case {"rects": _, "doors": _}:
                return read_watabou(msgspec.convert(parsed, WatabouFile, strict=False))
            case {"rooms": [None, *_]}:
                return read_donjon(msgspec.convert(parsed, DonjonFile, strict=False))
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(
            f"That JSON file is damaged: {escape(str(error), 300)}. "
            "Save it again from the program that made it."
        ) from None
    raise Refusal(_OTHER_JSON)


OptionsT = TypeVar("OptionsT", bound=Options)

_NEITHER = (
    "It needs a `name`, for a door, a `feature`, for a secret, "
    "or only a `room` with its `text` or `note`."
)
_YES = ("yes", "y", "true", *TICKS)
_ABSENT = ("unlocked", "unbarred", "open")
_PRESENT = {"lock": ("locked", "lock"), "metal": ("portcullis",), "bar": ("barred", "bar")}
"""The words, besides yes, that say a door has a part and give it no grade."""


class _Row:
    """A row's cells as typed text. It collects errors, so that one bad cell hides no other."""

    def __init__(self, place: Place, cells: Mapping[str, str]) -> None:
        self.place, self.columns = place, cells.keys()
        self.faults: list[Remark] = []
        self.typed: dict[str, str] = {}
        self.ungraded = False
        """Whether it has a lock, a bar or metalwork with no grade."""
        for name, cell in cells.items():
            if cell:
                with self.blaming(name):
                    self.typed[name] = as_typed(cell, COLUMNS[name])

    def fault(self, column: str, text: str) -> None:
        """Record an error in a column, or in the whole row if `column` is empty."""
        self.faults.append(Remark(self.place, column, text))

    @contextmanager
    def blaming(self, column: str) -> Iterator[None]:
        """Record any refusal that the block raises as an error in `column`."""
        try:
            yield
        except Refusal as refusal:
            self.fault(column, str(refusal))

    def is_bad(self, column: str) -> bool:
        """Whether an error has been recorded in `column`."""
        return any(each.column == column for each in self.faults)

    def says(self, column: str) -> bool:
        """Whether a column holds a value other than an unticked box or `none`."""
        text = self.typed.get(column, "")
        if not text or (text.lower() == "none" and column != "name"):
            return False
        with suppress(Refusal):
            return COLUMNS[column].read_alone(text) not in (None, False)
        return True

    def read(self, kind: type[OptionsT], own: Mapping[str, Option[Any]], what: str) -> OptionsT:
        """Read the cells as options of class `kind`. A value outside `own` is an error."""
        options = kind({})
        for name, text in self.typed.items():
            if name in own and text:
                with self.blaming(name):
                    options.given[name] = own[name].read_alone(text)
            elif self.says(name):
                self.fault(name, f"This row is {what}, which has no `{name}`.")
        return options


def read_row(dungeon: DungeonFile, place: Place, cells: Mapping[str, str]) -> None:
    """Add one row to `dungeon` as a door, a secret or a room, along with any errors in it."""
    row = _Row(place, cells)
    if row.says("name") or row.is_bad("name"):
        dungeon.doors += _door(row)
        if row.ungraded and UNGRADED not in dungeon.notes:
            dungeon.notes.append(UNGRADED)
    elif row.says("feature") or row.is_bad("feature"):
        dungeon.secrets += _secret(row)
    elif row.says("room") and {"room"} < {*filter(row.says, cells)} <= OF_A_ROOM.keys():
        dungeon.rooms += _room(row)
    elif any(map(row.says, cells.keys() - {"room"})):  # A room's name alone is only a heading.
        row.fault("", _NEITHER)
        row.read(Options, COLUMNS, "")
    dungeon.faults += row.faults


def _door(row: _Row) -> Iterator[DoorRow]:
    """Yield the door that a row describes, unless its name cannot be read."""
    for part, words in _PRESENT.items():
        if (word := row.typed.get(part, "").lower()) in _ABSENT:
            row.typed[part] = "none"
        elif word in (*words, *_YES):
            row.typed[part], row.ungraded = Grade.AVERAGE, True
    options = row.read(DoorOptions, OF_A_DOOR, "a door")
    if options.room:
        with row.blaming("room"):
            rooms_in(options.room)
    if row.is_bad("room"):
        options.given.pop("room", None)
    plan = DoorPlan()
    with row.blaming("kind" if options.kind else "stuck"):
        plan = options.plan()
    spec = NEW
    with row.blaming("inside"):
        spec = plan.applied_to(NEW, None)
    row.ungraded |= options.kind is Task.LOCKED
    if options.name:
        blank = () if plan.whole else row.columns & PARTS
        fields = row.columns & DoorSpec.__struct_fields__
        fields |= {"secret"} if "hide_strength" in row.columns else set()
        # A blank under `kind` or `stuck` takes that away, as any other blank does.
        fields |= {"plain"} if row.columns & {"kind", "stuck"} else set()
        fields |= {"opening"} if "kind" in row.columns or plan.whole else set()
        yield DoorRow(
            row.place,
            door_keys(options.name.text, spec),
            options.name.text,
            plan.whole,
            dict.fromkeys(blank) | dict(plan.parts),
            spec,
            tuple(fields),
        )


def _secret(row: _Row) -> Iterator[SecretRow]:
    """Yield the secret that a row describes, unless its room or feature cannot be read."""
    options = row.read(SecretOptions, OF_A_SECRET, "a secret")
    room = None
    with row.blaming("room"):
        room = options.one_room()
    if room and options.what:
        given: dict[str, Any] = options.changes()
        fields = {name: given.get(name) for name in row.columns & Feature.__struct_fields__}
        yield SecretRow(
            row.place, (room.key, key(options.what)), room.text, fields | {"what": options.what}
        )
    elif not room and not row.is_bad("room"):
        row.fault("room", "A secret needs a room.")


def _room(row: _Row) -> Iterator[RoomRow]:
    """Yield the room that a row describes, unless its name cannot be read."""
    given = row.read(Options, OF_A_ROOM, "a room").given
    if room := given.get("room"):
        if "," in room.text:
            row.fault("room", "A room's name has no comma. If this is a door, give it a `name`.")
        fields = {name: prose(given.get(name)) for name in row.columns & {"text", "note"}}
        yield RoomRow(row.place, room.key, room.text, fields)


_OF_ROOMS_TOO = {None, "name", "room", "text", "note", "feature"}
_DOOR_WORD = re.compile(
    r"\b(?:\w*door|doorway|gate|arch|archway|stair|step|portcullis|hatch|grate|exit)s?\b"
)


def repeats(dungeon: DungeonFile) -> Iterator[Remark]:
    """Yield an error for each row that names the same door, secret or room as an earlier one."""
    for earlier, later in clashes([row.keys for row in dungeon.doors]):
        first, second = dungeon.doors[earlier], dungeon.doors[later]
        if first.keys.room and second.keys.room:
            text = f"{first.place} has the same in one of its rooms. Rename one."
        else:
            text = f"{first.place} has the same. Rename one, or give each a `room`."
        yield Remark(second.place, "name", text)
    for rows, column in (dungeon.secrets, "feature"), (dungeon.rooms, "room"):
        places: dict[object, Place] = {}
        for row in rows:
            if (place := places.setdefault(row.key, row.place)) != row.place:
                yield Remark(row.place, column, f"{place} has the same. Keep one, or rename one.")


def rooms_run_together(dungeon: DungeonFile) -> Iterator[Remark]:
    """Yield a warning for each door whose one room, such as `3-7`, was probably meant as two."""
    rooms = dungeon.room_keys()
    for row in dungeon.doors:
        for text in room_warnings(row.spec.room, rooms.__contains__):
            yield Remark(row.place, "room", text)


def rooms_spelled_twice(dungeon: DungeonFile) -> Iterator[Remark]:
    """Yield a warning for each room that is another's name with punctuation after it."""
    rooms = dungeon.room_keys()
    named = [(row.place, room) for row in dungeon.doors for room in row.spec.room]
    named += [(row.place, row.room) for row in dungeon.secrets]
    named += [(row.place, row.name) for row in dungeon.rooms]
    for place, room in named:
        bare = room.rstrip(".:;!?")
        if bare != room and key(bare) in rooms:
            yield Remark(place, "room", f"{quote(room)} and {quote(bare)} are read as two rooms.")


def looks_like_rooms(header: Sequence[str], doors: Sequence[DoorRow]) -> bool:
    """Return whether a sheet's named rows show no sign of being doors."""
    headed_door = any("door" in each.lower() for each in header if column_called(each) == "name")
    rooms = [room for row in doors for room, _ in row.keys.sides if room]
    return (
        len(doors) > 1
        and not headed_door
        and len(rooms) == len(set(rooms))
        and set(map(column_called, header)) <= _OF_ROOMS_TOO
        and not any(row.keys.other_room for row in doors)
        and 2 * sum(bool(_DOOR_WORD.search(row.keys.name)) for row in doors) < len(doors)
    )


_TEMPLATE = "`/door export` gives a file with every column."
_NO_HEADER = f"That file has no header row with a `name`, `feature` or `text` column. {_TEMPLATE}"
_TOO_LONG = (
    "It has more cells than the header. Put quotes around a cell that has a separator in it."
)
_NAMED = 10
_MOST_FAULTS = 10_000
_SUMS = re.compile(r"(?:grand |sub)?(?:totals?|sum):?[-−\d., ]*")


def read_dungeon(data: bytes, _filename: str) -> DungeonFile:
    """Return a file's doors, secrets and rooms, with every error and warning about its rows."""
    book = read_book(data)
    dungeon = DungeonFile(notes=book.notes)
    grids = [(grid, _header_at(grid)) for grid in book.grids if grid.rows]
    keyed = [(grid, at) for grid, at in grids if at is not None]
    if not keyed:
        raise Refusal(_NO_HEADER)
    if others := [quote(grid.name) for grid, at in grids if at is None]:
        dungeon.notes.append(f"Ignored sheets with no header: {some_of(others, _NAMED)}.")
    for grid, at in keyed:
        _read_grid(dungeon, grid, at, grid.name if len(grids) > 1 else "")
    for things, most, what in (
        (dungeon.doors, limits.DOORS, "doors"),
        (dungeon.secrets, limits.SECRETS, "secrets"),
        (dungeon.rooms, limits.ROOMS, "described rooms"),
    ):
        if len(things) > most:
            raise Refusal(f"That file has {len(things):,} {what}, and the limit is {most:,}.")
    if not (dungeon.doors or dungeon.secrets or dungeon.rooms or dungeon.faults):
        if any(grid.generated for grid in book.grids):
            raise Refusal("That dungeon has no doors, notes or secrets that Crowbar can read.")
        raise Refusal(
            "That file has a header and nothing under it, but for any examples. A row with a "
            "`name` is a door, one with a `feature` a secret, and one with a `text` a room."
        )
    if len(json.encode(dungeon)) > 2 * limits.DUNGEON_BYTES:  # Not worth the database's time.
        raise Refusal(TOO_WORDY)
    dungeon.faults += repeats(dungeon)
    dungeon.doubts += rooms_run_together(dungeon)
    dungeon.doubts += rooms_spelled_twice(dungeon)
    dungeon.first_room = _first_room(dungeon)
    return dungeon


def _first_room(dungeon: DungeonFile) -> str | None:
    """Return the first room that a file names among its doors and its rooms' descriptions."""
    named = [(row.place, row.spec.room[0]) for row in dungeon.doors if row.spec.room][:1]
    named += [(row.place, row.name) for row in dungeon.rooms[:1]]
    named = named or [(row.place, row.room) for row in dungeon.secrets[:1]]
    return min(named, key=lambda each: each[0].row)[1] if named else None


def _header_at(grid: Grid) -> int | None:
    """Return the index of a sheet's header row, or None if it has none."""
    scores = [header_score(cells) for _, cells in grid.rows[:TITLE_ROWS]]
    # One word is as likely a title, or a cell of some other table.
    good = [at for at, score in enumerate(scores) if score > 1]
    return good[0] if good else scores.index(1) if grid.delimited and 1 in scores else None


def _read_grid(dungeon: DungeonFile, grid: Grid, header_at: int, sheet: str) -> None:
    """Add the rows under one sheet's header to `dungeon`, and note any unknown columns."""
    (header_number, header), *rows = grid.rows[header_at:]
    columns = _read_header(dungeon, Place(sheet, header_number), header)
    first_door = len(dungeon.doors)
    examples = 0
    rows_read: list[Row] = []
    for number, cells in rows:
        row = {name: _cell(cells, at) for name, at in columns.items()}
        place = Place(sheet, number, _label(row) if grid.generated else "")
        if cells == header:
            continue  # Again, at the top of a page.
        if (row.get("name") or row.get("room") or "").startswith(f"{EXAMPLE} "):
            examples += 1
        elif all(column_called(cell) for cell in cells if cell) and header_score(cells) > 2:
            dungeon.faults.append(Remark(place, "", "A second header needs a sheet of its own."))
        elif not row.get("feature") and _SUMS.fullmatch(" ".join(cells).strip().lower()):
            dungeon.doubts.append(Remark(place, "", "It looks like totals, and was left out."))
        elif grid.delimited and "".join(cells[len(header) :]).strip():
            dungeon.faults.append(Remark(place, "", _TOO_LONG))
        else:
            rows_read.append((number, cells))
            read_row(dungeon, place, row)
        if len(dungeon.faults) > _MOST_FAULTS:
            raise Refusal(f"That file has over {_MOST_FAULTS:,} bad cells. {_TEMPLATE}")
    doors = dungeon.doors[first_door:]
    if looks_like_rooms(header, doors):
        dungeon.doors[first_door:] = [structs.replace(row, may_be_a_room=True) for row in doors]
    if examples:
        dungeon.notes.append(f"Left out {plural(examples, 'example')}, marked `{EXAMPLE}`.")
    if ignored := _ignored_columns(header, rows_read):
        where = f" in {quote(sheet)}" if sheet else ""
        dungeon.notes.append(f"Ignored columns{where}: {some_of(ignored, _NAMED)}.")


def _read_header(dungeon: DungeonFile, place: Place, header: list[str]) -> dict[str, int]:
    """Return the index of each known column, and add any errors in the header to `dungeon`."""
    columns: dict[str, int] = {}
    for at, heading in enumerate(header):
        name = column_called(heading)
        if name is None:
            continue
        if name == "secret":
            dungeon.faults.append(Remark(place, name, SECRET_HAS_TWO_MEANINGS))
        elif name in columns:
            letters = listed([get_column_letter(columns[name] + 1), get_column_letter(at + 1)])
            text = f"Columns {letters} are both this. Keep one."
            dungeon.faults.append(Remark(place, name, text))
        else:
            columns[name] = at
    return columns


def _cell(cells: list[str], at: int) -> str:
    return cells[at] if at < len(cells) else ""


def _ignored_columns(header: list[str], rows: list[Row]) -> list[str]:
    """Return how to name each column that has a heading or a value, and that was not read."""
    used = {at for at, heading in enumerate(header) if tidy(heading)}
    used |= {at for _, cells in rows for at, cell in enumerate(cells) if cell.strip()}
    headings = {at: tidy(_cell(header, at)) for at in sorted(used)}
    return [
        _unknown(at, heading)
        for at, heading in headings.items()
        if not column_called(heading) and heading.lower() != HELP
    ]


def _label(row: dict[str, str]) -> str:
    """Return what to call a row of a generator's file, such as `North door (3)`."""
    room = row.get("room", "").partition(",")[0]
    return str(with_room(row.get("name") or row.get("feature") or "Room", room))


def _unknown(at: int, heading: str) -> str:
    """Return how to name an unknown column to the GM, with a known one that is spelled alike."""
    if not heading:
        return f"{get_column_letter(at + 1)} (no heading)"
    near = nearest(heading, COLUMNS, 0.7)
    return f"{quote(heading)} (did you mean `{near}`?)" if near else quote(heading)
