"""The export of a table's dungeon as a CSV file that imports again, or of a template for one."""

import codecs
import time
from collections.abc import Iterator

from bot.files.columns import COLUMNS, EXAMPLE, HELP, WRITTEN, as_cell
from bot.model.imports import Dungeon
from bot.model.plans import door_cells, feature_cells
from bot.text import csv_bytes, natural_sort_key

_HEADER = (
    *("name", "room", "kind", "lock", "bar", "trap", "concealed", "back", "inside"),
    *("feature", "works", "text", "note", HELP),
)
_ROWS = (
    {
        "room": "Hall",
        "text": "Cold, and smelling of soot",
        "note": "Two ghouls hide in the chimney",
        HELP: "A room. The table reads its text on entering. Only you read a note.",
    },
    {
        "name": "Oak door",
        "room": "Hall, Kitchen",
        HELP: "A plain door between two rooms. Players see its name, and never a room's.",
    },
    {
        "name": "North archway",
        "room": "Hall, Chapel",
        "kind": "opening",
        "back": "South archway",
        HELP: "Its kind may be plain, opening, stuck, locked or bars. "
        "Under back is its name from the second room.",
    },
    {
        "name": "Iron door",
        "room": "Chapel, Crypt",
        "lock": "heavy",
        "trap": "A poisoned needle",
        "note": "The needle does 1d damage",
        HELP: "A lock or bar is light, average, heavy, x-heavy or vault. "
        "Whoever finds a trap is told its cell, so keep its damage in the note.",
    },
    {
        "name": "Yard door",
        "room": "Kitchen",
        "bar": "light",
        "inside": "Kitchen",
        HELP: "With one room, it leads off your key. From the room under inside, it simply opens.",
    },
    {
        "name": "Sliding panel",
        "room": "Hall, Crypt",
        "concealed": "yes",
        "works": "Press the carved rose",
        HELP: "A secret door. The party sees it only once a search finds it.",
    },
    {
        "room": "Crypt",
        "feature": "A loose flagstone",
        "works": "Lever it up",
        HELP: "Something else that a search of the room can find.",
    },
    {
        HELP: f"Rows that start with {EXAMPLE} are not imported, so write yours below. Any other "
        "option of /door add can be a column too, such as modifier, dr, hp, sound or base."
    },
)


def write_template() -> bytes:
    """Return the template as CSV, with each example marked so that it is never imported."""
    rows = []
    for row in _ROWS:
        marked = {name: f"{EXAMPLE} {row[name]}" for name in [*row][:1] if name != HELP}
        rows.append([(row | marked).get(name, "") for name in _HEADER])
    return codecs.BOM_UTF8 + csv_bytes([_HEADER, *rows])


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
        yield {"name": name} | door_cells(spec)
    for room, feature in dungeon.secrets:
        yield {"room": room, "feature": ""} | feature_cells(feature)
    for each in dungeon.rooms:
        yield {"room": each.name, "text": each.text or "", "note": each.note or ""}
