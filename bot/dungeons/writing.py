"""The export of a table's dungeon as a CSV file that imports again."""

import codecs
import time
from collections.abc import Iterator

from bot.dungeons.cells import as_cell
from bot.dungeons.columns import COLUMNS, WRITTEN
from bot.dungeons.template import write_template
from bot.preparation.cells import door_cells, feature_cells
from bot.preparation.imports import Dungeon
from bot.text import csv_bytes, natural_sort_key


def write_dungeon(dungeon: Dungeon) -> bytes:
    """Return a dungeon as CSV, room by room, or the template if it is empty.

    It is slow for a large dungeon, so call it on a thread.
    """
    if dungeon.is_empty:
        return write_template()
    lines = []
    for row in _rows(dungeon):
        room = natural_sort_key(row.get("room", "").partition(",")[0])
        cells = {name: as_cell(value, COLUMNS[name]) for name, value in row.items()}
        line = csv_bytes([[cells.get(name, "") for name in WRITTEN]])
        name = row.get("name", "")
        rank = 1 if name else 2 if "feature" in row else 0
        lines.append(((room, rank, natural_sort_key(name), line if rank < 2 else b""), line))
        time.sleep(0)  # Hand over the interpreter lock, or every step of a roll waits 5 ms for it.
    lines.sort(key=lambda each: each[0])
    header = [name.replace("_", " ") for name in WRITTEN]
    # The BOM makes Excel read other scripts properly.
    return b"".join([codecs.BOM_UTF8, csv_bytes([header]), *(line for _, line in lines)])


def _rows(dungeon: Dungeon) -> Iterator[dict[str, str]]:
    """Yield the cells of each door, secret and room, by column name."""
    for name, spec in dungeon.doors:
        cells = door_cells(spec)
        cells["hide_strength"] = cells.pop("secret")
        yield {"name": name} | cells
    for room, feature in dungeon.secrets:
        yield {"room": room, "feature": ""} | feature_cells(feature)
    for each in dungeon.rooms:
        yield {"room": each.name, "text": each.text or "", "note": each.note or ""}
