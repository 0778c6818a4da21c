"""What a door's card offers to do next."""

from bot.model.doors import DoorState
from bot.model.ways import WayKey
from bot.store.doors import Door
from bot.table.table import Table
from bot.table.ways import WAYS
from bot.table.ways.way import system_at
from bot.text import key


def ways_at(table: Table, door: Door | None) -> tuple[WayKey, ...]:
    """The same at every door of secret strength."""
    if door is None or door.state is not DoorState.SHUT:
        return ()
    systems = None, system_at(table, door)
    return tuple(
        way.key
        for way in WAYS.values()
        if way.system in systems and (door.spec.secret or way.suits(door))
    )


def exit_from(table: Table, door: Door) -> int | None:
    """Which of an open door's rooms is on the far side from the party."""
    here, sides = key(table.state.room or ""), [key(room) for room in door.spec.room]
    beyond = [side for side, room in enumerate(sides) if room != here]
    at_the_door = not here or here in sides
    return beyond[-1] if beyond and at_the_door and door.state is DoorState.OPEN else None
