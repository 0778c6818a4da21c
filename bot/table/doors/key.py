"""The dungeon's key: its doors and secrets, room by room."""

from bot.errors import Refusal
from bot.model.answers import DoorList, Listed
from bot.model.handles import handle
from bot.model.orders import Name
from bot.model.settings import Feature
from bot.model.sorting import natural
from bot.store.doors import Door
from bot.table.doors.rooms import room_names
from bot.table.names import one_named, unknown
from bot.table.secrets.sight import door_for_gms
from bot.table.table import Table
from bot.text import quote

_PAGE = 15


def first_page(table: Table, name: Name | None) -> DoorList:
    table.require_gm()
    if name is None:
        return page(table, 0)
    rooms = room_names(table)
    if room := one_named(name, rooms):
        return _page(table, 0, room)
    raise unknown(name, rooms, f"Nothing is prepared in a room called {quote(name.text)}.")


def page(table: Table, number: int, room_handle: int | None = None) -> DoorList:
    table.require_gm()
    if room_handle is None:
        return _page(table, number, None)
    if room := next((each for each in room_names(table) if handle(each) == room_handle), None):
        return _page(table, number, room)
    raise Refusal("Nothing is prepared in that room any more.")


def _page(table: Table, number: int, room: str | None) -> DoorList:
    store = table.store
    doors = store.doors.in_room(table.id, room) if room else store.doors.prepared(table.id)
    features = store.features.in_room(table.id, room) if room else store.features.at(table.id)
    doors.sort(key=lambda door: natural(door.title))
    rows: list[tuple[str | None, Door | Feature]] = []
    for door in doors:
        sides = (room,) if room or not door.spec.room else door.spec.room
        rows += [(side, door) for side in sides]
    rows += [(each.room, each.feature) for each in features]
    rows.sort(key=lambda row: natural(row[0] or ""))
    lines = tuple(
        Listed(side, door_for_gms(table, thing) if isinstance(thing, Door) else thing)
        for side, thing in rows[number * _PAGE :][:_PAGE]
    )
    more = len(rows) > (number + 1) * _PAGE
    return DoorList(lines, number, more, handle(room) if room else None)
