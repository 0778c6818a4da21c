"""Reading CSV and Excel files as rows of text, each cell as it is shown."""

import csv
import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from functools import cache, partial
from itertools import islice
from operator import itemgetter
from typing import Any, TypeAlias

from openpyxl import load_workbook
from openpyxl.utils.cell import range_boundaries

from bot.errors import Refusal
from bot.files.key_rows import header_score
from bot.model import limits
from bot.text import quote

Row: TypeAlias = tuple[int, list[str]]
"""A row's number and its cells."""

SAVE_AS = "Save it as XLSX or CSV, and upload that."
TITLE_ROWS = 100
"""How many rows from the top are searched for a header."""
_MOST_ROWS = 5 * (limits.DOORS + limits.SECRETS)
_MOST_COLUMNS = 16_384  # Excel's own limit. Much further, and columns have no letters.
_MOST_CELLS = 3_000_000

_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([,;:|\t])"?[\r\n]', re.IGNORECASE)
_QUOTED = r'(?:^|(?<=[{0}\r\n])) *("[^"]*+(?:""[^"]*+)*+") *(?=[{0}\r\n]|$)'

_UNCALCULATED = "#CALC!"
_MOST_UNPACKED = 16 * 2**20
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=.([A-Z]+\d+:[A-Z]+\d+)")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_ESCAPED_CONTROL = re.compile("_x00[01][0-9A-F]_")


@dataclass(frozen=True, slots=True)
class Grid:
    """One sheet of a spreadsheet."""

    name: str
    rows: list[Row]
    """The rows that are not blank."""
    delimited: bool = False
    """Whether it came from text such as CSV, where a stray separator shifts the rest of a row."""
    generated: bool = False
    """Whether Crowbar made it from a generator's file, so that its row numbers mean nothing."""


@dataclass(frozen=True, slots=True)
class Book:
    """The sheets of one file, with notes for the GM on how it was read."""

    grids: list[Grid]
    notes: list[str] = field(default_factory=list)


def filled(rows: Iterable[list[str]]) -> list[Row]:
    """Number the rows from 1 and return those that are not blank, or refuse too many."""
    kept: list[Row] = []
    cells = 0
    for number, row in enumerate(rows, 1):
        cells += len(row) + 1
        if "".join(row).strip():
            kept.append((number, row))
        if len(kept) > _MOST_ROWS or len(row) > _MOST_COLUMNS or cells > _MOST_CELLS:
            raise Refusal(
                f"That sheet is too large: the limit is {limits.DOORS:,} doors and "
                f"{limits.SECRETS:,} secrets. Copy the key alone into a new file."
            )
    return kept


def read_delimited(text: str) -> Grid:
    """Split text into rows and cells, by whichever separator gives the best header."""
    csv.field_size_limit(max(len(text), csv.field_size_limit()))  # A long cell is named later.

    def best_header(separator: str) -> int:
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        return max(map(header_score, islice(rows, TITLE_ROWS)), default=0)

    declared = _DECLARED_SEPARATOR.match(text)
    separator = declared[1] if declared else max(_SEPARATORS, key=best_header)
    return Grid("", filled(_rows(text, separator)), delimited=True)


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    """Yield each row's cells, or refuse the text at a quotation mark that is never closed."""
    # Strict reading catches a quote left open, but would also refuse a space after a closed one.
    text = re.sub(_QUOTED.format(re.escape(separator)), r"\1", text)
    rows = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows_read = 0
    try:
        for row in rows:
            rows_read += 1
            yield row
    except csv.Error:
        raise Refusal(
            f'Row {rows_read + 1} has a cell that starts with `"` and does not end with one. '
            "Put the whole cell in quotes, and double any inside it."
        ) from None


def read_xlsx(data: bytes) -> Book:
    """Return a workbook's visible sheets, or refuse one that is damaged or unpacks too far."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more of a member than is declared here.
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED:
                raise Refusal(
                    f"That file unpacks too far: the limit is {_MOST_UNPACKED >> 20} MiB. "
                    "Save it as CSV, and upload that."
                )
            if not any(name.endswith("workbook.xml") for name in archive.namelist()):
                raise Refusal(f"That file is not an Excel workbook. {SAVE_AS}")
        with warnings.catch_warnings(action="ignore"):
            return _read_workbook(data)
    except (Refusal, MemoryError):
        raise
    except Exception:  # noqa: BLE001 - openpyxl meets damage with errors of every kind.
        raise Refusal(f"That workbook is damaged. {SAVE_AS}") from None


def _read_workbook(data: bytes) -> Book:
    """Read each visible sheet, and fill in the cells that are merged down a column."""
    book = Book([])
    as_written = cache(partial(_sheets, data, values=False))
    for number, sheet in enumerate(_sheets(data, values=True)):
        if sheet.sheet_state != "visible":
            book.notes.append(f"Ignored the hidden sheet {quote(sheet.title)}.")
            continue
        # In read-only mode, only the XML tells of merged cells.
        with sheet._get_source() as source:
            xml = source.read()
        formulas = _formulas(as_written()[number]) if _FORMULA.search(xml) else set()
        rows = filled([_text(cell, formulas) for cell in row] for row in sheet.iter_rows())
        for merged in _MERGED.findall(xml):
            _fill_down(rows, merged.decode())
        book.grids.append(Grid(sheet.title, rows))
    return book


def _sheets(data: bytes, *, values: bool) -> list[Any]:
    """Open a workbook's sheets, with formulas' saved results if `values`, or else as written."""
    workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)
    sheets: list[Any] = workbook.worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs declare a size that leaves cells out.
    return sheets


def _formulas(sheet: Any) -> set[str]:
    return {cell.coordinate for row in sheet.iter_rows() for cell in row if cell.data_type == "f"}


def _text(cell: Any, formulas: set[str]) -> str:
    """Return a cell's value as text. A formula with no saved result gives a spreadsheet error."""
    match value := cell.value:
        case None:
            # A formula whose saved result is empty text has the type "str".
            unsaved = cell.data_type != "str" and getattr(cell, "coordinate", "") in formulas
            return _UNCALCULATED if unsaved else ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, cell.number_format)
        case date():
            return f"{value:%Y-%m-%d}"
        case time() | timedelta():
            return str(value)
    return _ESCAPED_CONTROL.sub(" ", str(value))


def _number(value: float, shown_as: str) -> str:
    """Return a number as it was typed, never rounded: Excel stores the room `007` as a number."""
    if "%" in shown_as:
        return f"{value * 100:.12g}%"
    if "#,##" in shown_as:
        return f"{value:,.15g}"
    if set(shown_as) == {"0"}:
        return f"{value:.15g}".zfill(len(shown_as))
    return f"{value:.15g}"


def _fill_down(rows: list[Row], merged: str) -> None:
    """Copy the top cell of a merged range, such as `A2:A5`, into each row below it."""
    left, top, _, bottom = (bound or 0 for bound in range_boundaries(merged))
    start = bisect_left(rows, top, key=itemgetter(0))
    end = bisect_right(rows, bottom, key=itemgetter(0))
    if start == end:
        return
    (first_number, first_cells), *below = rows[start:end]
    if first_number != top or len(first_cells) < left:  # The merged cell is blank.
        return
    for _, cells in below:
        cells.extend([""] * (left - len(cells)))
        cells[left - 1] = first_cells[left - 1]
