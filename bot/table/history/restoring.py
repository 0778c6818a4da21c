"""Putting back what one entry changed, unless later play rests on it."""

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Condition, DoorState
from bot.model.records import DoorSnapshot, Entry, UndoSnapshot, Visibility
from bot.model.results import UndoneEntry
from bot.model.views import DoorMoved
from bot.model.ways import WayKey
from bot.store.actors import Actor
from bot.store.doors import Door
from bot.table.doors.access import party_knows
from bot.table.people.actors import with_character
from bot.table.people.party import is_npc
from bot.table.table import Table
from bot.table.visibility import for_gms, for_players

_LOOK_BACK = 20  # Doors.
_SINCE = {
    DoorState.LEFT: "the party has left that door",
    DoorState.OPEN: "the door has been opened",
    DoorState.SHUT: "the door has been shut",
}


def why_not_undoable(table: Table, entry: Entry) -> str | None:
    """Return why the caller cannot undo an entry, or None if they can."""
    if _is_hidden(entry) and not table.is_gm:
        return "Your last roll was hidden, so only the GM can undo it."
    if entry.before and (before := entry.before.door):
        try:
            door = _unchanged_door(table, entry, before)
            _taken_back(door.condition, before.condition, before.after)
        except Refusal as refusal:
            return str(refusal)
    return None


def take_back(table: Table, entry: Entry) -> UndoneEntry:
    """Mark an entry as undone, and put back the door and actor that it changed."""
    before, actor = entry.before, table.store.actors.get(entry.actor_id)
    assert before is not None, "only entries with a `before` are taken back"
    if before.door:
        _restore_door(table, entry, before.door)
    if actor:
        _restore_actor(table, actor, before)
    entry.before, entry.void = None, True
    table.store.ledger.save(entry)
    view = (not _is_hidden(entry) and for_players(entry)) or for_gms(entry.record)
    tires = before.door is None or before.door.way is WayKey.FORCE
    fatigue = actor.fatigue if actor and tires else None
    if actor and is_npc(table, actor) and not _is_hidden(entry):
        fatigue = None
    return UndoneEntry(entry.ref, view, fatigue)


def _is_hidden(entry: Entry) -> bool:
    return entry.visibility is not Visibility.OPEN and not entry.revealed


def _restore_actor(table: Table, actor: Actor, before: UndoSnapshot) -> None:
    """Put back an actor's fatigue, remembered stats and last doors, and save the actor."""
    actor.fatigue = before.fatigue
    if before.typed is not None:
        actor.typed = before.typed
    if before.door:
        actor.last_door, actor.last_hidden_door = (
            before.door.last_door,
            before.door.last_hidden_door,
        )
    table.store.actors.save(with_character(table, actor))


def _restore_door(table: Table, entry: Entry, before: DoorSnapshot) -> None:
    """Undo what an entry did to its door, to the tries at it and to which door is current."""
    doors, state = table.store.doors, table.state
    door = _unchanged_door(table, entry, before)
    if entry.visibility is Visibility.UNSEEN and state.hidden_door in (door.id, None):
        state.hidden_door = before.hidden_door
    if entry.visibility is not Visibility.UNSEEN and door.met == entry.id:
        door.met = before.met
        if state.current_door == door.id:
            state.current_door, state.hidden_door = before.current_door, before.hidden_door
    elif before.way is None and state.current_door is None and before.current_door == door.id:
        state.current_door = door.id  # It was left.
    door.condition = _taken_back(door.condition, before.condition, before.after)
    if before.way and entry.actor_id:
        doors.set_tries(door.id, entry.actor_id, before.way, before.tries)
    if before.spec:
        door.spec = before.spec
        doors.save_spec(door)
    doors.save_condition(door)


def _taken_back(now: Condition, was: Condition, became: Condition) -> Condition:
    """A door's condition without the changes that one entry made.

    Other fields are left alone, since a refusal over them could tell of a trap or of the DR.
    """
    changes = {}
    for name in now.__struct_fields__:
        old, new, standing = (getattr(each, name) for each in (was, became, now))
        if type(old) is int:
            changes[name] = max(standing - (new - old), 0)
        elif old != new:
            if standing not in (old, new):
                raise _later_play_refusal("more has been done to the door")
            changes[name] = old
    return structs.replace(now, **changes)


def _unchanged_door(table: Table, entry: Entry, before: DoorSnapshot) -> Door:
    """The entry's door. It refuses if later play rests on what the entry did to it."""
    doors = table.store.doors
    door = doors.get(entry.door_id)
    if door is None or not (entry.visibility is Visibility.UNSEEN or party_knows(table, door)):
        raise _later_play_refusal("the door has been reset or removed")
    if before.way and entry.actor_id:
        since = doors.tries(door.id, entry.actor_id, before.way).first_entry
        if not 0 < since <= entry.id:
            raise _later_play_refusal("the door has been reset or removed")
    known_state = door.state if table.is_gm else door.last_seen_state
    if known_state is not before.after.state:
        raise _later_play_refusal(_SINCE[known_state])
    if isinstance(entry.record, DoorMoved) and _tried_since(table, entry, door):
        raise _later_play_refusal("the door has been tried")
    if before.opened and (door.met or 0) > entry.id:
        raise _later_play_refusal("the party has gone through")
    if before.opened and entry.id < table.state.arrived and party_knows(table, door):
        raise _later_play_refusal("the party has moved on")
    if before.opened and _moved_on(table, entry, door):
        raise _later_play_refusal("the party has gone on to another door")
    return door


def _tried_since(table: Table, entry: Entry, door: Door) -> bool:
    """Whether the caller knows of an attempt at the door after this entry."""
    known = table.is_gm or (door.met or 0) > entry.id
    return known and table.store.tallies.any_at(door.id, after=entry.id)


def _moved_on(table: Table, entry: Entry, door: Door) -> bool:
    """Whether the party has met or tried another door since this entry."""
    doors = table.store.doors
    later = [each for each in doors.last_met(table.id, _LOOK_BACK) if (each.met or 0) > entry.id]
    if entry.visibility is Visibility.UNSEEN and (hidden := doors.get(table.state.hidden_door)):
        later.append(hidden)
    others = (each for each in later if each.id != door.id)
    return any(each.name or table.store.tallies.any_at(each.id) for each in others)


def _later_play_refusal(since: str) -> Refusal:
    """Return the refusal to undo an entry, where `since` says what has happened after it."""
    return Refusal(f"That stands, because later play rests on it: {since} since.")
