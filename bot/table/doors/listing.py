"""The pages of `/door list`: the dungeon's doors and secrets, room by room."""

from bot.model.params import Name
from bot.model.results import DoorList, Listed
from bot.store.outline import Heading
from bot.table.doors.rooms import room_by_hash
from bot.table.names import one_named, unknown
from bot.table.table import Table
from bot.table.visibility import door_for_gms
from bot.text import KeyedName, key, name_hash, quote, stamped, zero_pad_numbers

_PAGE = 15


def first_page(table: Table, name: Name | None) -> DoorList:
    """Return the first page of the whole dungeon, or of the room called `name`."""
    table.require_gm()
    if name is None:
        return _page(table, 0, None)
    rooms = table.store.outline.rooms(table.id)
    if room := one_named(name, rooms):
        return _page(table, 0, room)
    raise unknown(name, rooms, f"Nothing is prepared in a room called {quote(name.text)}.")


def page(table: Table, number: int, room_hash: int | None = None) -> DoorList:
    """Return a later page of the dungeon, or of the room whose name hashes to `room_hash`."""
    table.require_gm()
    return _page(table, number, None if room_hash is None else room_by_hash(table, room_hash))


def _page(table: Table, number: int, room: str | None) -> DoorList:
    """Return page `number`, from 0, of what is prepared in `room`, or with None in the dungeon."""
    only = room and key(room)
    headings = [
        each for each in table.store.outline.headings(table.id) if only in (None, each.room_key)
    ]
    headings.sort(key=_sort_key)
    lines = tuple(_listed(table, each) for each in headings[number * _PAGE :][:_PAGE])
    more = len(headings) > (number + 1) * _PAGE
    handle = stamped(name_hash(room), table.state.imported) if room else None
    return DoorList(lines, number, more, handle)


def _sort_key(heading: Heading) -> tuple[str, bool, str, int]:
    """Return a sort key: rooms in natural order, each with its description, doors and secrets."""
    room, door, row_id = heading
    return zero_pad_numbers(room), door is None, zero_pad_numbers(door or ""), row_id


def _listed(table: Table, heading: Heading) -> Listed:
    """Load what a heading stands for, as one line of the list."""
    if heading.door_key == "":
        room = table.store.rooms.get(table.id, KeyedName(heading.room_key, heading.room_key))
        return Listed(room.name, room)
    if door := heading.door_key and table.store.doors.get(heading.id):
        side = next((each for each in door.spec.room if key(each) == heading.room_key), None)
        return Listed(side, door_for_gms(table, door))
    hidden = table.store.features.get(heading.id)
    assert hidden is not None, "a heading is a door's or a secret's"
    return Listed(hidden.room, hidden.feature)
