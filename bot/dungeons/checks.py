"""The mistakes in a dungeon file that show only across its rows."""

import re
from collections.abc import Iterator, Sequence

from bot.dungeons.columns import column_called
from bot.preparation.imports import DoorRow, DungeonFile, Place, Remark
from bot.preparation.matching import clashes
from bot.preparation.plans import room_warnings
from bot.text import key, quote

_OF_ROOMS_TOO = {None, "name", "room", "text", "note", "feature"}
_DOOR_WORD = re.compile(
    r"\b(?:\w*door|doorway|gate|arch|archway|stair|step|portcullis|hatch|grate|exit)s?\b"
)


def repeats(dungeon: DungeonFile) -> Iterator[Remark]:
    """Yield an error for each row that names the same door, secret or room as an earlier one."""
    for earlier, later in clashes([row.keys for row in dungeon.doors]):
        first, second = dungeon.doors[earlier], dungeon.doors[later]
        if first.keys.room and second.keys.room:
            text = f"{first.place} has the same in one of its rooms. Rename one."
        else:
            text = f"{first.place} has the same. Rename one, or give each a `room`."
        yield Remark(second.place, "name", text)
    for rows, column in (dungeon.secrets, "feature"), (dungeon.rooms, "room"):
        places: dict[object, Place] = {}
        for row in rows:
            if (place := places.setdefault(row.key, row.place)) != row.place:
                yield Remark(row.place, column, f"{place} has the same. Keep one, or rename one.")


def rooms_run_together(dungeon: DungeonFile) -> Iterator[Remark]:
    """Yield a warning for each door whose one room, such as `3-7`, was probably meant as two."""
    rooms = dungeon.room_keys()
    for row in dungeon.doors:
        for text in room_warnings(row.spec.room, rooms.__contains__):
            yield Remark(row.place, "room", text)


def rooms_spelled_twice(dungeon: DungeonFile) -> Iterator[Remark]:
    """Yield a warning for each room that is another's name with punctuation after it."""
    rooms = dungeon.room_keys()
    named = [(row.place, room) for row in dungeon.doors for room in row.spec.room]
    named += [(row.place, row.room) for row in dungeon.secrets]
    named += [(row.place, row.name) for row in dungeon.rooms]
    for place, room in named:
        bare = room.rstrip(".:;!?")
        if bare != room and key(bare) in rooms:
            yield Remark(place, "room", f"{quote(room)} and {quote(bare)} are read as two rooms.")


def looks_like_rooms(header: Sequence[str], doors: Sequence[DoorRow]) -> bool:
    """Return whether a sheet's named rows show no sign of being doors."""
    headed_door = any("door" in each.lower() for each in header if column_called(each) == "name")
    rooms = [room for row in doors for room, _ in row.keys.sides if room]
    return (
        len(doors) > 1
        and not headed_door
        and len(rooms) == len(set(rooms))
        and set(map(column_called, header)) <= _OF_ROOMS_TOO
        and not any(row.keys.other_room for row in doors)
        and 2 * sum(bool(_DOOR_WORD.search(row.keys.name)) for row in doors) < len(doors)
    )
