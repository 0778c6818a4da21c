"""Taking back an attempt or an FP change."""

from bot.errors import Refusal
from bot.model.answers import UndoneEntry
from bot.model.doors import DoorState
from bot.model.orders import Name
from bot.model.records import BeforeDoor, Entry, FeatRecord, Sight
from bot.store.actors import Actor
from bot.store.doors import Door
from bot.table.people.actors import with_character
from bot.table.people.who import actors_named
from bot.table.secrets.sight import for_gms, for_players
from bot.table.table import Table

_LOOK_BACK = 20  # Doors.


def undo(table: Table, who: Name | None) -> list[UndoneEntry]:
    """One entry, or for `party` all that one command made."""
    if who is None:
        here = table.store.actors.at(table.id, unmet=table.is_gm)
        actors = [
            with_character(table, actor) for actor in here if actor.user_id == table.visit.user_id
        ]
    else:
        actors = actors_named(table, who)
    found = [
        (entry, actor) for actor in actors if (entry := table.store.ledger.last_undoable(actor.id))
    ]
    if not found:
        hint = " To undo a player's, name them with `who`." if table.is_gm and not who else ""
        raise Refusal(f"There is nothing to undo.{hint}")
    last = max((entry for entry, _ in found), key=lambda entry: entry.id)
    return [_void(table, entry, actor) for entry, actor in found if entry.ref == last.ref]


def _void(table: Table, entry: Entry, actor: Actor) -> UndoneEntry:
    assert entry.before is not None, "only entries with a `before` are found"
    hidden = entry.sight is not Sight.OPEN and not entry.revealed
    if hidden and not table.is_gm:
        raise Refusal("Your last roll was hidden, so only the GM can undo it.")
    if entry.before.door:
        _restore_door(table, entry, actor, entry.before.door)
    actor.fatigue = entry.before.fatigue
    actor.take_saved_maximum()
    table.store.actors.save(actor)
    entry.before, entry.void = None, True
    table.store.ledger.save(entry)
    view = (not hidden and for_players(entry)) or for_gms(entry.record)
    return UndoneEntry(
        view, hidden, None if isinstance(entry.record, FeatRecord) else actor.fatigue
    )


def _restore_door(table: Table, entry: Entry, actor: Actor, before: BeforeDoor) -> None:
    doors, state = table.store.doors, table.state
    door = doors.get(entry.door_id)
    since = doors.tries(door.id, actor.id, before.system).first_entry if door else 0
    if door is None or not 0 < since <= entry.id:
        raise _rests_on_it("the door has been reset or removed")
    if door.state is DoorState.LEFT:
        raise _rests_on_it("the party has left that door")
    if door.state is DoorState.OPEN and not before.opened:
        raise _rests_on_it("the door has been opened")
    if before.opened and _moved_on(table, entry, door):
        raise _rests_on_it("the party has gone on to another door")
    if entry.sight is Sight.UNSEEN:
        if state.hidden_door == door.id:
            state.hidden_door = before.hidden_door
    elif door.met == entry.id:
        door.met = before.met
        if state.current_door == door.id:
            state.current_door, state.hidden_door = before.current_door, before.hidden_door
    door.state = DoorState.SHUT
    actor.last_door, actor.last_hidden_door = before.last_door, before.last_hidden_door
    doors.set_tries(door.id, actor.id, before.system, before.tries)
    doors.save(door)
    table.save()


def _moved_on(table: Table, entry: Entry, door: Door) -> bool:
    """A door that could not even be tried is not later play."""
    doors = table.store.doors
    later = [each for each in doors.last_met(table.id, _LOOK_BACK) if (each.met or 0) > entry.id]
    if entry.sight is Sight.UNSEEN and (hidden := doors.get(table.state.hidden_door)):
        later.append(hidden)
    return any(
        each.name or any(tries.attempts for _, tries in doors.all_tries(each.id))
        for each in later
        if each.id != door.id
    )


def _rests_on_it(since: str) -> Refusal:
    return Refusal(f"That attempt stands, because later play rests on it: {since} since.")
