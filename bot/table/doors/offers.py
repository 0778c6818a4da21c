"""What a door's card offers to do next."""

from dataclasses import replace

from bot.model.doors import DoorState
from bot.model.results import Offers
from bot.model.ways import WayKey
from bot.store.doors import Door
from bot.table.doors.access import Access, access, in_partys_room, in_reach
from bot.table.table import Table
from bot.table.ways import WAYS
from bot.table.ways.opening import simply_opens
from bot.table.ways.way import system_at
from bot.text import key


def offers_at(table: Table, door: Door | None) -> Offers:
    """Return what a door's card has buttons for.

    That is the same at every door of secret strength, so that the buttons give nothing away.
    """
    if door is None or access(table, door) is Access.ELSEWHERE:
        return Offers()
    prepared = door.name is not None
    if door.state is not DoorState.SHUT:
        disarm = door.spec.opening and WAYS[WayKey.DISARM].is_offered(door)
        go_through = in_reach(table, door) and exit_from(table, door) is not None
        return Offers((WayKey.DISARM,) if disarm else (), prepared, go_through)
    systems = None, system_at(table, door)
    ways = [way.key for way in WAYS.values() if way.system in systems and way.is_offered(door)]
    offers = Offers(tuple(ways), prepared)
    if WayKey.DISARM in ways:
        offers = without(offers, WayKey.TRAPS)
    known_to_hold = not door.spec.secret and not simply_opens(table, door)
    return without(offers, WayKey.OPEN) if known_to_hold else offers


def without(offers: Offers, unwanted: WayKey) -> Offers:
    """Return `offers` with one way taken out."""
    return replace(offers, ways=tuple(way for way in offers.ways if way is not unwanted))


def exit_from(table: Table, door: Door) -> int | None:
    """Return the side of an open door that the party would come out on, as `room_beyond` takes it.

    It is None if the door is shut, is in no room, or is not where the party is.
    """
    rooms = door.spec.room
    if door.state is not DoorState.OPEN or not rooms:
        return None
    if in_partys_room(table, door):
        return 1 - [*map(key, rooms)].index(key(table.state.room or ""))
    if table.state.room is None and access(table, door) is not Access.ELSEWHERE:
        return 1 - door.side if rooms[1:] else 0
    return 0 if not rooms[1:] and in_reach(table, door) else None


def room_beyond(door: Door, side: int) -> str | None:
    """Return the room on one side of a door. Outside a door with one room, there is none."""
    return door.spec.room[side] if side < len(door.spec.room) else None
