"""A spreadsheet's cells as rows of text, whichever format the file was in."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from bot.errors import Refusal
from bot.model import limits

Row: TypeAlias = tuple[int, list[str]]
"""A row's number and its cells."""

SAVE_AS = "Save it as XLSX or CSV, and upload that."
TITLE_ROWS = 100
"""How many rows from the top are searched for a header."""
_MOST_ROWS = 5 * (limits.DOORS + limits.SECRETS)
_MOST_COLUMNS = 16_384  # Excel's own limit. Much further, and columns have no letters.
_MOST_CELLS = 3_000_000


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
