"""Matching a file's rows to the doors that are prepared, or keeping two dungeons apart."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from string import ascii_uppercase

from msgspec import structs

from bot.errors import Refusal
from bot.model import limits
from bot.model.doors import DoorKeys, door_keys
from bot.preparation.imports import DoorRow, DungeonFile


def match_doors(rows: Sequence[DoorRow], stored: Collection[DoorKeys]) -> dict[DoorKeys, DoorKeys]:
    """Return the keys of the stored door that each row would update, by the row's own keys.

    A row is the door that has its name in one of its rooms, or else the only door of its name.
    """
    by_first_side = {door.sides[0]: door for door in stored}
    by_side = {side: door for door in stored for side in door.sides}
    at_table = Counter(door.name for door in stored)
    in_file = Counter(row.keys.name for row in rows)
    by_name = {door.name: door for door in stored if at_table[door.name] == in_file[door.name] == 1}

    # The surest matches come first, and have first call on each door.
    candidates = [(row.keys, by_first_side.get(row.keys.sides[0])) for row in rows]
    candidates += [(row.keys, by_side.get(side)) for row in rows for side in row.keys.sides]
    candidates += [(row.keys, by_name.get(row.keys.name)) for row in rows]
    matches: dict[DoorKeys, DoorKeys] = {}
    taken: set[DoorKeys] = set()
    for keys, door in candidates:
        if door and keys not in matches and door not in taken:
            matches[keys] = door
            taken.add(door)
    return matches


def rooms_of(door: DoorKeys) -> set[str]:
    """Return the keys of a door's rooms, of which it has none, one or two."""
    return {room for room in (door.room, door.other_room) if room}


def facing_as_stored(row: DoorRow, stored: DoorKeys, stored_name: str) -> DoorRow:
    """Return a row that describes a stored door from its other side as if from its first.

    A door keeps the order of its rooms, since play records which of them the party saw it from.
    """
    if stored.room is None or row.keys.other_room != stored.room:
        return row
    if "back" in row.fields:
        name = row.spec.back or row.name
    else:
        name = stored_name if stored.back else row.name
    back = None if name == row.name else row.name
    spec = structs.replace(row.spec, room=row.spec.room[::-1], back=back)
    return structs.replace(
        row, keys=door_keys(name, spec), name=name, spec=spec, fields=(*row.fields, "back")
    )


def clashes(doors: Sequence[DoorKeys]) -> Iterator[tuple[int, int]]:
    """Yield the indexes `(earlier, later)` of doors that share a name in one room.

    A door with no room is in every room.
    """
    by_side, by_name = dict[tuple[str | None, str], int](), dict[str, int]()
    for at, door in enumerate(doors):
        earlier = [at]
        for room, name in door.sides:
            earlier += by_side.setdefault((room, name), at), by_side.get((None, name), at)
            first_of_name = by_name.setdefault(name, at)
            earlier.append(at if room else first_of_name)
        if min(earlier) < at:
            yield min(earlier), at


def set_apart(file: DungeonFile, taken: Collection[str]) -> DungeonFile:
    """Return a file with no room that is `taken`, by putting a letter before each if need be."""
    rooms = file.room_keys()
    if rooms.isdisjoint(taken):
        return file
    for letter in ascii_uppercase[1:]:
        if not any(f"{letter.lower()} {room}" in taken for room in rooms):
            return _with_prefix(file, f"{letter} ")
    raise Refusal("Too many dungeons here have rooms of those names. Rename the file's rooms.")


def _with_prefix(file: DungeonFile, prefix: str) -> DungeonFile:
    """Return a file with `prefix` before the name of every room in it."""

    def named(room: str) -> str:
        if len(prefix + room) > limits.NAME:
            raise Refusal("A room's name is too long to put a letter before. Shorten it.")
        return prefix + room

    def keyed(room: str) -> str:
        return prefix.lower() + room

    def door(row: DoorRow) -> DoorRow:
        name, back, room, other_room = row.keys
        keys = DoorKeys(name, back, room and keyed(room), other_room and keyed(other_room))
        rooms = tuple(map(named, row.spec.room))
        inside = row.spec.inside
        spec = structs.replace(row.spec, room=rooms, inside=inside and named(inside))
        return structs.replace(row, keys=keys, spec=spec)

    return structs.replace(
        file,
        doors=list(map(door, file.doors)),
        secrets=[
            structs.replace(row, key=(keyed(row.key[0]), row.key[1]), room=named(row.room))
            for row in file.secrets
        ],
        rooms=[
            structs.replace(row, key=keyed(row.key), name=named(row.name)) for row in file.rooms
        ],
        first_room=file.first_room and named(file.first_room),
        notes=[*file.notes, f"Its rooms' names now start with `{prefix.strip()}`."],
    )
