"""Changing a door in play, with a snapshot of what `/undo` would put back."""

from msgspec import structs

from bot.model.doors import Condition, DoorState
from bot.model.records import DoorSnapshot, Entry, Record, Tries, UndoSnapshot, Visibility
from bot.model.ways import WayKey
from bot.store.actors import Actor
from bot.store.doors import Door
from bot.table.doors.access import in_reach
from bot.table.table import Table
from rules.gurps import Fatigue


def snapshot(
    table: Table,
    door: Door,
    actor: Actor | None = None,
    way: WayKey | None = None,
    tries: Tries | None = None,
) -> UndoSnapshot:
    """Capture how a door, the table and perhaps a character stand, for `/undo`."""
    state = table.state
    last = (actor.last_door, actor.last_hidden_door) if actor else (None, None)
    at_door = DoorSnapshot(
        way,
        tries or Tries(),
        door.met,
        *last,
        state.current_door,
        state.hidden_door,
        False,
        door.condition,
    )
    if actor is None:
        return UndoSnapshot(Fatigue(), at_door)
    return UndoSnapshot(actor.fatigue, at_door, actor.typed)


def change(
    table: Table,
    door: Door,
    condition: Condition,
    record: Record,
    visibility: Visibility,
    before: UndoSnapshot | None,
    actor: Actor | None = None,
    *,
    springs: bool = False,
) -> Entry:
    """Give a door a new condition, and add the entry that says why. The caller saves the door.

    A trap that is still set goes off if the door opens, or if `springs` says so.
    """
    opened = condition.state is DoorState.OPEN and door.state is not DoorState.OPEN
    trap = door.trap if opened or springs else None
    if trap:
        condition = structs.replace(condition, sprung=True)
    if opened and visibility is not Visibility.UNSEEN:
        condition = structs.replace(condition, trap_told=None)
    if condition.state is not door.condition.state:
        out_of_sight = visibility is Visibility.UNSEEN and not in_reach(table, door)
        condition = structs.replace(condition, opened_unseen=opened and out_of_sight)
    if before and before.door and condition != door.condition:
        at_door = structs.replace(before.door, opened=opened, became=condition)
        before = structs.replace(before, door=at_door)
    door.condition = condition
    return table.add_entry(record, visibility, actor=actor, door=door, before=before, trap=trap)


def make_known(table: Table, door: Door, entry: Entry) -> None:
    """Save a door as one that the party met in `entry`, without making it the current door."""
    if door.unfound:
        table.first_sights.add(door.title)
    door.meet(entry.id)
    table.store.doors.save_condition(door)


def make_current(table: Table, door: Door, entry: Entry) -> None:
    """Make a door the one that bare commands mean, and save it.

    Unless the entry is a GM's hidden one, the party knows of the door from now on.
    """
    if door.met is None and not door.name:
        table.store.doors.drop_old(table.id, met=entry.visibility is not Visibility.UNSEEN)
    if entry.visibility is Visibility.UNSEEN:
        table.state.hidden_door = door.id
    else:
        if door.name and not in_reach(table, door):
            table.first_sights.add(door.title)
        table.state.current_door = door.id
        table.state.hidden_door = None
        door.meet(entry.id)
    table.store.doors.save_condition(door)
