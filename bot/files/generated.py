"""What the readers of generators' files share: naming doors, and making a sheet of their rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

from openpyxl.utils import get_column_letter

from bot.files.key_rows import COLUMNS, as_cell
from bot.files.spreadsheets import Book, Grid, filled
from bot.model import limits
from bot.text import clip, plural, tidy

Cells: TypeAlias = Mapping[str, str]
"""One row of a key: the value in each of its columns, by the column's name."""

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
"""How far east and south one step in each direction goes on a map."""


class Side(NamedTuple):
    """One face of a door: the room that it is in, the wall, and how many squares along that."""

    room: str
    wall: str
    square: int


class DoorNames:
    """Gives each door a name that is unique in its room, and that hints at no other door."""

    def __init__(self) -> None:
        self._used = Counter[tuple[str, str]]()

    def cells(self, sides: Sequence[Side], noun: str, concealed: Sequence[Side]) -> dict[str, str]:
        """Return a door's `room`, and its `name` and `back`, such as `North door 2`.

        On a side where it is `concealed`, its name has its square: a number would betray another.
        """
        cells = {"room": ", ".join(side.room for side in sides)}
        for column, side in zip(("name", "back"), sides, strict=False):
            what = f"secret door, square {side.square}" if side in concealed else noun
            name = f"{side.wall.capitalize()} {what}"
            self._used[side.room, name] += 1
            times = self._used[side.room, name]
            cells[column] = name if times == 1 else f"{name} {times}"
        return cells


def letters() -> Iterator[str]:
    """Return A, B, C and so on, for the places that have no number on the map."""
    return map(get_column_letter, count(1))


def book_of(rows: Iterable[Cells], notes: list[str]) -> Book:
    """Return a generator's rows as the spreadsheet that would hold them, with notes for the GM."""
    tidied = [{name: tidy(value) for name, value in row.items()} for row in rows]
    header = list(dict.fromkeys(["name", "room", *(name for row in tidied for name in row)]))
    long = [value for row in tidied for value in row.values() if clip(value, limits.NOTE) != value]
    if long:
        texts = plural(len(long), "text")
        notes = [*notes, f"{texts} had to be cut to {limits.NOTE:,} characters."]
    cells = (
        [as_cell(clip(row.get(name, ""), limits.NOTE), COLUMNS[name]) for name in header]
        for row in tidied
    )
    return Book([Grid("", filled([header, *cells]), generated=True)], notes)
