"""What `/undo` takes back: the user's latest action, unless later play rests on it."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Condition, DoorState
from bot.model.params import Name
from bot.model.records import DoorSnapshot, Entry, UndoSnapshot, Visibility
from bot.model.results import LoggedEntry, UndoneEntry
from bot.model.views import DoorMoved
from bot.model.ways import WayKey
from bot.store.doors import Door
from bot.store.people import Actor
from bot.table.actors import is_npc, with_character
from bot.table.doors import party_knows
from bot.table.table import Table
from bot.table.use_cases import history
from bot.table.visibility import for_gms, for_players
from bot.table.who import actors_named, is_party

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


_Action: TypeAlias = list[Entry]
"""The entries that one command or press made, such as one for each character who rested."""


class CannotUndo(Refusal):
    """A refusal to undo, with the `latest` action if it is logged and an `earlier` one to offer."""

    def __init__(self, why: str, latest: LoggedEntry | None, earlier: LoggedEntry | None) -> None:
        super().__init__(why)
        self.latest, self.earlier = latest, earlier


def undo(table: Table, who: Name | None) -> list[UndoneEntry]:
    """Take back the caller's latest action, or that of `who`.

    If it cannot be undone, `CannotUndo` says why and names the latest one that can.
    """
    user_id, actor_ids = _whose(table, who)
    undoable = _undoable(table, actor_ids, None if who and is_party(who) else user_id)
    latest, followed_by = table.store.ledger.latest_action(table.id, user_id)
    if who and undoable and not _overtakes(latest, undoable[0], actor_ids):
        latest, followed_by = undoable[0][0], None
    action = next((each for each in undoable if latest and each[0].ref == latest.ref), None)
    shown, whose = None, "Your" if user_id == table.caller.user_id else "Their"
    if latest is None or not table.in_this_game(latest):
        why = "You have done nothing here to undo." if undoable else "There is nothing to undo."
    elif followed_by is not None:
        what = f"`{followed_by}`" if followed_by else "a button"
        why = f"{whose} latest action was {what}, which cannot be undone."
    elif action is None:
        why, shown = f"{whose} latest action cannot be undone.", _logged(table, latest)
    elif not (why := _why_not_undoable(table, action)):
        return _take_back(table, action)
    earlier = next((each[0] for each in undoable if not _why_not_undoable(table, each)), None)
    if table.is_gm and not (who or earlier or action):
        why += " To undo a player's, name them with `who`."
    raise CannotUndo(why, shown, _logged(table, earlier) if earlier else None)


def undo_earlier(table: Table, ref: int) -> list[UndoneEntry]:
    """Take back the earlier action that `/undo` offered, if that can still be done."""
    entry = table.visible_entry(ref)
    if table.is_gm:
        made = table.store.ledger.all_by_ref(ref)
        user_id, actor_ids = entry.user_id, [each.actor_id for each in made if each.actor_id]
    else:
        user_id, actor_ids = _whose(table, None)
    action = next((a for a in _undoable(table, actor_ids, user_id) if a[0].ref == ref), None)
    if action is None:
        raise Refusal("That has been undone already, or more has been done since.")
    if why := _why_not_undoable(table, action):
        raise Refusal(why)
    return _take_back(table, action)


def _whose(table: Table, who: Name | None) -> tuple[int, list[int]]:
    """Return the ids of the user and the actors whose actions are meant."""
    store, me = table.store, table.caller.user_id
    if who:
        named = actors_named(table, who)
        return me if is_party(who) else named[0].user_id, [actor.id for actor in named]
    own = [actor.id for actor in store.actors.last_to_act(table.id, me, unmet=table.is_gm)]
    others = map(store.ledger.last_undoable, store.ledger.stood_in_for(table.id, me))
    stood_in = [each.actor_id for each in others if each and each.actor_id and each.user_id == me]
    return me, own + stood_in if table.is_gm else own


def _undoable(table: Table, actor_ids: Iterable[int], user_id: int | None) -> list[_Action]:
    """Return each actor's last undoable action and the user's last change to a door, newest first.

    An actor's entries can only be undone in reverse order, since each restores a snapshot.
    """
    ledger = table.store.ledger
    entries = list(filter(None, map(ledger.last_undoable, actor_ids)))
    change = ledger.last_door_change(table.id, user_id) if user_id else None
    if change and table.in_this_game(change) and (table.is_gm or for_players(change)):
        entries.append(change)
    actions: dict[int, _Action] = {}
    for entry in sorted(entries, key=lambda entry: entry.id):
        actions.setdefault(entry.ref, []).append(entry)
    return [*actions.values()][::-1]


def _overtakes(latest: Entry | None, action: _Action, actor_ids: list[int]) -> bool:
    """Return whether a user's latest entry is as new as an action, and not another character's."""
    return bool(latest and latest.id >= action[0].id and latest.actor_id in (None, *actor_ids))


def _why_not_undoable(table: Table, action: _Action) -> str:
    """Return why an action cannot be undone, or an empty string if it can."""
    return next(filter(None, (why_not_undoable(table, entry) for entry in action)), "")


def _take_back(table: Table, action: _Action) -> list[UndoneEntry]:
    """Undo an action's entries, and strike out any that only told of it, such as a trap's."""
    table.counts_as_action = False
    undone = [take_back(table, entry) for entry in action]
    for entry in table.store.ledger.all_by_ref(action[0].ref):
        if not (entry.void or entry.before):
            entry.void = True
            table.store.ledger.save(entry)
    return undone


def _logged(table: Table, entry: Entry) -> LoggedEntry | None:
    """Return an entry as the caller's log shows it, or None if they must not know of it."""
    return next(iter(history.lines(table, [entry])), None)
