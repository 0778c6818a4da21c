"""The export of a table's dungeon as a CSV file that imports again, or of a template for one."""

import codecs
import time
from collections.abc import Iterable, Iterator, Sequence

from bot.files.key_rows import COLUMNS, EXAMPLE, HELP, OF_A_DOOR, as_cell
from bot.model.plans import door_cells, feature_cells
from bot.table.use_cases.imports import Dungeon
from bot.text import csv_bytes, natural_sort_key

_WRITTEN = list(dict.fromkeys(["name", "room", "kind", *OF_A_DOOR, *COLUMNS]))
_TEMPLATE_HEADER = (
    *("name", "room", "kind", "lock", "bar", "trap", "concealed", "back", "inside"),
    *("feature", "works", "text", "note", HELP),
)
_TEMPLATE_ROWS = (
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


def write_dungeon(dungeon: Dungeon) -> bytes:
    """Return a dungeon as CSV, room by room, or the template if it is empty.

    It is slow for a large dungeon, so call it on a thread.
    """
    if dungeon.is_empty:
        return _csv(_TEMPLATE_HEADER, map(_marked, _TEMPLATE_ROWS))
    # The sort is stable, so in each room its description leads, then its doors, then its secrets.
    rows = sorted(_rows(dungeon), key=_first_room)
    return _csv(_WRITTEN, map(_as_cells, rows))


def _rows(dungeon: Dungeon) -> Iterator[dict[str, str]]:
    for room in dungeon.rooms.values():
        yield {"room": room.name, "text": room.text or "", "note": room.note or ""}
    for door in sorted(dungeon.doors.values(), key=lambda door: natural_sort_key(door.name or "")):
        time.sleep(0)  # Hand over the interpreter lock, or every step of a roll waits 5 ms for it.
        yield {"name": door.name or ""} | door_cells(door.spec)
    for secret in dungeon.secrets.values():
        yield {"room": secret.room} | feature_cells(secret.feature)


def _first_room(row: dict[str, str]) -> str:
    return natural_sort_key(row.get("room", "").partition(",")[0])


def _as_cells(row: dict[str, str]) -> dict[str, str]:
    time.sleep(0)
    return {name: as_cell(value, COLUMNS[name]) for name, value in row.items()}


def _marked(example: dict[str, str]) -> dict[str, str]:
    """Return a row of the template with the mark that keeps it from being imported."""
    for name in "name", "room":
        if name in example:
            return example | {name: f"{EXAMPLE} {example[name]}"}
    return example


def _csv(columns: Sequence[str], rows: Iterable[dict[str, str]]) -> bytes:
    header = [name.replace("_", " ") for name in columns]
    lines = ([row.get(name, "") for name in columns] for row in rows)
    # The BOM makes Excel read other scripts properly.
    return codecs.BOM_UTF8 + csv_bytes([header]) + csv_bytes(lines)
