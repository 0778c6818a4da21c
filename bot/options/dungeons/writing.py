"""A table's dungeon as a file that imports again."""

import csv
import io

from bot.model.cells import door_cells, feature_cells
from bot.model.dungeons import Dungeon
from bot.model.sorting import natural
from bot.options.dungeons.cells import as_cell
from bot.options.dungeons.columns import COLUMNS, WRITTEN


def write_dungeon(dungeon: Dungeon) -> bytes:
    """Room by room, with each one's doors before its secrets."""
    doors = sorted(dungeon.doors, key=lambda door: natural(door[0]))
    rows = [{"name": name} | door_cells(spec) for name, spec in doors]
    rows += [{"room": room} | feature_cells(feature) for room, feature in dungeon.secrets]
    rows.sort(key=lambda row: natural(row.get("room", "").partition(",")[0]))
    text = io.StringIO()
    writer = csv.DictWriter(text, WRITTEN)
    writer.writeheader()
    for row in rows:
        writer.writerow({name: as_cell(value, COLUMNS[name]) for name, value in row.items()})
    return text.getvalue().encode("utf-8-sig")  # The BOM makes Excel read other scripts properly.
