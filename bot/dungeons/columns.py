"""The columns of a dungeon file: the options of `/door add`, `/gm secret` and `/gm room`."""

from collections.abc import Sequence
from typing import Any

from bot.characters.spelling import letters
from bot.options.doors import DoorOptions, RoomOptions, SecretOptions
from bot.parsing.option import Option

OF_A_DOOR = DoorOptions.declared
OF_A_SECRET = {name: each for name, each in SecretOptions.declared.items() if name != "remove"}
OF_A_ROOM: dict[str, Option[Any]] = {
    "room": SecretOptions.room,
    "text": RoomOptions.text,
    "note": RoomOptions.note,
}
COLUMNS = OF_A_ROOM | OF_A_SECRET | OF_A_DOOR
WRITTEN = list(dict.fromkeys(["name", "room", "kind", *OF_A_DOOR, *COLUMNS]))
WRITTEN.remove("secret")  # It is known as a heading only so that it can be refused.
HELP = "help"
"""The heading of the template's explanations, which are not read."""
EXAMPLE = "e.g."
"""The mark before the name or room of each of the template's examples, which are not read."""

_HEADINGS = {
    letters(word + ending): name
    for ending in ("s", "")
    for name, option in COLUMNS.items()
    for word in (*option.aliases, name)
    if word + ending != "secrets"  # More likely what is hidden than whose strength is secret.
} | {
    letters(heading): name
    for name, headings in {
        "name": ("door", "door name"),
        "concealed": ("secret door", "secret doors", "hidden door", "concealed door"),
    }.items()
    for heading in headings
}


def column_called(heading: str) -> str | None:
    """Return the name of the column that a heading stands for, or None if it is unknown."""
    return _HEADINGS.get(letters(heading))


def header_score(row: Sequence[str]) -> int:
    """Return how many known columns a row names, or 0 if the row cannot be a header."""
    named = {column_called(cell) for cell in row[:1000] if cell} - {None}
    return len(named) if named & {"name", "feature"} or _of_rooms(named) else 0


def _of_rooms(columns: set[str | None]) -> bool:
    """Return whether these are the columns of a sheet that only describes rooms."""
    return "room" in columns and len(columns) > 1 and columns <= OF_A_ROOM.keys()
