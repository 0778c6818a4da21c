"""The reader of a whole dungeon file, which runs in the child process."""

import re

from msgspec import json, structs
from openpyxl.utils import get_column_letter

from bot.dungeons import checks
from bot.dungeons.columns import COLUMNS, EXAMPLE, HELP, column_called, header_score
from bot.dungeons.formats import read_book
from bot.dungeons.grids import TITLE_ROWS, Grid, Row
from bot.dungeons.rows import read_row
from bot.errors import Refusal
from bot.model import limits
from bot.options.doors import SECRET_HAS_TWO_MEANINGS
from bot.preparation.imports import DungeonFile, Place, Remark, some_of
from bot.table.doors.bounds import TOO_WORDY
from bot.text import listed, nearest, plural, quote, tidy, with_room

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
    dungeon.faults += checks.repeats(dungeon)
    dungeon.doubts += checks.rooms_run_together(dungeon)
    dungeon.doubts += checks.rooms_spelled_twice(dungeon)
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
    if checks.looks_like_rooms(header, doors):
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
