"""The reader of a dungeon file, which runs in the child process. Its contents decide its format."""

import re
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import structs
from openpyxl.utils import get_column_letter

from bot.errors import Refusal
from bot.files.decoding import WINDOWS_1252, decode
from bot.files.donjon import DonjonFile, read_donjon
from bot.files.key_rows import EXAMPLE, HELP, column_called, header_score, read_row
from bot.files.spreadsheets import SAVE_AS, TITLE_ROWS, Book, Grid, Row, read_delimited, read_xlsx
from bot.files.watabou import WatabouFile, read_watabou
from bot.model import limits
from bot.model.doors import clashes
from bot.model.imports import DoorRow, DungeonFile, Place, Remark, some_of
from bot.model.plans import room_warnings
from bot.options.doors import SECRET_HAS_TWO_MEANINGS
from bot.table.use_cases.prepared import TOO_WORDY
from bot.text import escape, key, listed, plural, quote, tidy, with_room

_FENCE = re.compile(r"\A```\w*(?=[\r\n])|(?<=\n)```\s*\Z")  # As copied from a chat.
_PADDING = "\0\x1a"  # What some programs end a file with.
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "That is an old Excel file, or one with a password.",
    b"%PDF": "That is a PDF.",
    b"\x1f\x8b": "That file is compressed.",
}
_UNREADABLE = (
    "That file is damaged, or is neither an XLSX workbook nor text in UTF-8, "
    f"Windows-1252 or UTF-16 with its byte order mark. {SAVE_AS}"
)
_JSON = re.compile(
    r"""\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[\[{"\]]|(?:-?[\d.]+|null|true|false)\s*(?:,|\]\s*$)))"""
)
_OTHER_JSON = (
    "That is JSON in a format that Crowbar does not read. It reads the JSON of Watabou's One Page "
    "Dungeon and of donjon's dungeon generator, and spreadsheets: `/door export` gives one."
)
_GUESSED = "It was read as Windows-1252. If letters look wrong, save it as CSV UTF-8."

_TEMPLATE = "`/door export` gives a file with every column."
_NO_HEADER = f"That file has no header row with a `name`, `feature` or `text` column. {_TEMPLATE}"
_TOO_LONG = (
    "It has more cells than the header. Put quotes around a cell that has a separator in it."
)
_NAMED = 10
_MOST_FAULTS = 10_000
_SUMS = re.compile(r"(?:grand |sub)?(?:totals?|sum):?[-−\d., ]*")
_OF_ROOMS_TOO = {None, "name", "room", "text", "note", "feature"}
_DOOR_WORD = re.compile(
    r"\b(?:\w*door|doorway|gate|arch|archway|stair|step|portcullis|hatch|grate|exit)s?\b"
)


def read_dungeon(data: bytes, _filename: str) -> DungeonFile:
    """Return a file's doors, secrets and rooms, with every error and warning about its rows."""
    book = _read_book(data)
    dungeon = DungeonFile(notes=book.notes)
    grids = [grid for grid in book.grids if grid.rows]
    headers = [_header_at(grid) for grid in grids]
    headless = [quote(grid.name) for grid, at in zip(grids, headers, strict=True) if at is None]
    if len(headless) == len(grids):
        raise Refusal(_NO_HEADER)
    if headless:
        dungeon.notes.append(f"Ignored sheets with no header: {some_of(headless, _NAMED)}.")
    for grid, header_at in zip(grids, headers, strict=True):
        if header_at is not None:
            _read_grid(dungeon, grid, header_at, sheet=grid.name if len(grids) > 1 else "")
    _check_size(dungeon, generated=any(grid.generated for grid in book.grids))
    dungeon.faults += _repeats(dungeon)
    dungeon.doubts += _doubtful_rooms(dungeon)
    if rooms := _rooms_in_order(dungeon):
        _, dungeon.first_room = rooms[0]
    return dungeon


def _read_book(data: bytes) -> Book:
    """Return a file's sheets as rows of text, or refuse it and say what it seems to be."""
    if data.startswith(b"PK"):
        return read_xlsx(data)
    for mark, kind in _OTHER_KINDS.items():
        if data.startswith(mark):
            raise Refusal(f"{kind} {SAVE_AS}")
    decoded = decode(data)
    if decoded is None or "\0" in decoded.text.rstrip(_PADDING):
        raise Refusal(_UNREADABLE)
    text = _FENCE.sub("", decoded.text.rstrip(_PADDING))
    if not text.strip():
        raise Refusal("That file is empty.")
    if _JSON.match(text):
        return _read_json(text)
    notes = [_GUESSED] if decoded.encoding == WINDOWS_1252 else []
    return Book([read_delimited(text)], notes)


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


def _header_at(grid: Grid) -> int | None:
    """Return the index of a sheet's header row, or None if it has none."""
    scores = [header_score(cells) for _, cells in grid.rows[:TITLE_ROWS]]
    for at, score in enumerate(scores):
        if score > 1:
            return at
    # One word is a last resort, since it is as likely a title, or a cell of some other table.
    if grid.delimited and 1 in scores:
        return scores.index(1)
    return None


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
        title = row.get("name") or row.get("room") or ""
        if title.startswith(f"{EXAMPLE} "):
            examples += 1
        elif _is_a_header(cells):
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
    if _looks_like_rooms(header, doors):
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


def _is_a_header(cells: list[str]) -> bool:
    """Whether a row holds nothing but headings, and too many to be a door's name and room."""
    return all(column_called(cell) for cell in cells if cell) and header_score(cells) > 2


def _cell(cells: list[str], at: int) -> str:
    return cells[at] if at < len(cells) else ""


def _ignored_columns(header: list[str], rows: list[Row]) -> list[str]:
    """Return how to name each column that has a heading or a value, and that was not read."""
    used = {at for at, heading in enumerate(header) if tidy(heading)}
    used |= {at for _, cells in rows for at, cell in enumerate(cells) if cell.strip()}
    headings = {at: tidy(_cell(header, at)) for at in sorted(used)}
    return [
        quote(heading) if heading else f"{get_column_letter(at + 1)} (no heading)"
        for at, heading in headings.items()
        if not column_called(heading) and heading.lower() != HELP
    ]


def _label(row: dict[str, str]) -> str:
    """Return what to call a row of a generator's file, such as `North door (3)`."""
    room = row.get("room", "").partition(",")[0]
    return str(with_room(row.get("name") or row.get("feature") or "Room", room))


def _looks_like_rooms(header: Sequence[str], doors: Sequence[DoorRow]) -> bool:
    """Return whether a sheet's named rows show no sign of being doors."""
    if len(doors) < 2:
        return False
    name_headings = [heading for heading in header if column_called(heading) == "name"]
    rooms = [room for row in doors for room in row.keys.rooms]
    named_like_doors = [row for row in doors if _DOOR_WORD.search(row.keys.name)]
    headed_door = any("door" in heading.lower() for heading in name_headings)
    has_a_doors_column = not set(map(column_called, header)) <= _OF_ROOMS_TOO
    share_a_room = len(rooms) != len(set(rooms))
    join_two_rooms = any(row.keys.other_room for row in doors)
    half_are_doors = len(named_like_doors) >= len(doors) / 2
    return not any((headed_door, has_a_doors_column, share_a_room, join_two_rooms, half_are_doors))


def _check_size(dungeon: DungeonFile, *, generated: bool) -> None:
    """Refuse a file that has too much in it, or nothing."""
    for things, most, what in (
        (dungeon.doors, limits.DOORS, "doors"),
        (dungeon.secrets, limits.SECRETS, "secrets"),
        (dungeon.rooms, limits.ROOMS, "described rooms"),
    ):
        if len(things) > most:
            raise Refusal(f"That file has {len(things):,} {what}, and the limit is {most:,}.")
    if not (dungeon.doors or dungeon.secrets or dungeon.rooms or dungeon.faults):
        if generated:
            raise Refusal("That dungeon has no doors, notes or secrets that Crowbar can read.")
        raise Refusal(
            "That file has a header and nothing under it, but for any examples. A row with a "
            "`name` is a door, one with a `feature` a secret, and one with a `text` a room."
        )
    encoded = msgspec.json.encode(dungeon)
    if len(encoded) > 2 * limits.DUNGEON_BYTES:  # Not worth the database's time.
        raise Refusal(TOO_WORDY)


def _repeats(dungeon: DungeonFile) -> Iterator[Remark]:
    """Yield an error for each row that names the same door, secret or room as an earlier one."""
    for earlier, later in clashes([row.keys for row in dungeon.doors]):
        first = dungeon.doors[earlier].place
        text = f"{first} has the same. Rename one, or give each a `room` of its own."
        yield Remark(dungeon.doors[later].place, "name", text)
    for rows, column in (dungeon.secrets, "feature"), (dungeon.rooms, "room"):
        places: dict[object, Place] = {}
        for row in rows:
            place = places.setdefault(row.key, row.place)
            if place != row.place:
                yield Remark(row.place, column, f"{place} has the same. Keep one, or rename one.")


def _doubtful_rooms(dungeon: DungeonFile) -> Iterator[Remark]:
    """Yield a warning where one room, such as `3-7`, was probably meant as two, or two as one."""
    rooms = dungeon.room_keys()
    for row in dungeon.doors:
        for text in room_warnings(row.spec.room, rooms.__contains__):
            yield Remark(row.place, "room", text)
    for place, room in _rooms_in_order(dungeon):
        bare = room.rstrip(".:;!?")
        if bare != room and key(bare) in rooms:
            yield Remark(place, "room", f"{quote(room)} and {quote(bare)} are read as two rooms.")


def _rooms_in_order(dungeon: DungeonFile) -> list[tuple[Place, str]]:
    """Return each mention of a room with its row, from the top of the file."""
    named = [(row.place, room) for row in dungeon.doors for room in row.spec.room]
    named += [(row.place, row.room) for row in dungeon.rooms + dungeon.secrets]
    return sorted(named, key=lambda mention: mention[0].row)
