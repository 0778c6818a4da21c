"""What `/undo` takes back: the user's latest action, unless later play rests on it."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Condition, Door, DoorState
from bot.model.params import Name
from bot.model.records import DoorSnapshot, Entry, UndoSnapshot, Visibility
from bot.model.results import LoggedEntry, Outgoing, UndoneEntry
from bot.model.views import DoorMoved, DoorShown
from bot.model.ways import WayKey
from bot.store.people import Actor
from bot.table.actors import actors_named, is_npc, is_party, with_character
from bot.table.doors import party_knows
from bot.table.table import Table
from bot.table.use_cases import history
from bot.table.visibility import for_gms, for_players

_LOOK_BACK = 20  # Doors.
_SINCE = {
    DoorState.LEFT: "the party has left that door",
    DoorState.OPEN: "the door has been opened",
    DoorState.SHUT: "the door has been shut",
}
_Action: TypeAlias = list[Entry]
"""The entries that one command or press made, such as one for each character who rested."""


class CannotUndo(Refusal):
    """A refusal to undo, with the `latest` action if it is logged and an `earlier` one to offer."""

    def __init__(self, why: str, latest: LoggedEntry | None, earlier: LoggedEntry | None) -> None:
        super().__init__(why)
        self.latest = latest
        self.earlier = earlier


def undo(table: Table, who: Name | None) -> Outgoing:
    """Take back the caller's latest action, or that of `who`.

    If it cannot be undone, `CannotUndo` says why and names the latest one that can.
    """
    user_id, actor_ids = _whose(table, who)
    for_the_party = who is not None and is_party(who)
    undoable = _undoable(table, actor_ids, None if for_the_party else user_id)
    latest, followed_by = table.store.ledger.latest_action(table.id, user_id)
    if who and undoable:
        # Their user's latest entry may be an older one, or another character's.
        newest_action = undoable[0]
        theirs = newest_action[0]
        if latest is None or latest.id < theirs.id or latest.actor_id not in (None, *actor_ids):
            latest = theirs
            followed_by = None
    action = _made_by(latest.ref, undoable) if latest else None

    whose = "Your" if user_id == table.caller.user_id else "Their"
    shown = None
    if latest is None or not table.in_this_game(latest):
        why = "You have done nothing here to undo." if undoable else "There is nothing to undo."
    elif followed_by is not None:
        what = f"`{followed_by}`" if followed_by else "a button"
        why = f"{whose} latest action was {what}, which cannot be undone."
    elif action is None:
        why = f"{whose} latest action cannot be undone."
        if table.is_gm and isinstance(latest.record, DoorShown):
            why += " `/door edit` changes what holds a door."
        shown = _logged(table, latest)
    elif obstacle := _obstacle(table, action):
        why = obstacle
    else:
        return _take_back(table, action)

    earlier = next((other[0] for other in undoable if _obstacle(table, other) is None), None)
    if table.is_gm and not (who or earlier or action):
        why += " To undo a player's, name them with `who`."
    raise CannotUndo(why, shown, _logged(table, earlier) if earlier else None)


def undo_earlier(table: Table, ref: int) -> Outgoing:
    """Take back the earlier action that `/undo` offered, if that can still be done."""
    entry = table.visible_entry(ref)
    if table.is_gm:
        made = table.store.ledger.all_by_ref(ref)
        user_id = entry.user_id
        actor_ids = [part.actor_id for part in made if part.actor_id]
    else:
        user_id, actor_ids = _whose(table, None)
    action = _made_by(ref, _undoable(table, actor_ids, user_id))
    if action is None:
        raise Refusal("That has been undone already, or more has been done since.")
    if why := _obstacle(table, action):
        raise Refusal(why)
    return _take_back(table, action)


def _whose(table: Table, who: Name | None) -> tuple[int, list[int]]:
    """Return the ids of the user and the actors whose actions are meant."""
    store = table.store
    me = table.caller.user_id
    if who:
        named = actors_named(table, who)
        user_id = me if is_party(who) else named[0].user_id
        return user_id, [actor.id for actor in named]
    actor_ids = [actor.id for actor in store.actors.last_to_act(table.id, me, unmet=table.is_gm)]
    if table.is_gm:
        for actor_id in store.ledger.stood_in_for(table.id, me):
            last = store.ledger.last_undoable(actor_id)
            if last and last.user_id == me:
                actor_ids.append(actor_id)
    return me, actor_ids


def _undoable(table: Table, actor_ids: Iterable[int], user_id: int | None) -> list[_Action]:
    """Return each actor's last undoable action and the user's last change to a door, newest first.

    An actor's entries can only be undone in reverse order, since each restores a snapshot.
    """
    ledger = table.store.ledger
    entries = list(filter(None, map(ledger.last_undoable, actor_ids)))
    change = ledger.last_door_change(table.id, user_id) if user_id else None
    if change and table.in_this_game(change):
        may_know_of_it = table.is_gm or for_players(change) is not None
        if may_know_of_it:
            entries.append(change)
    actions: dict[int, _Action] = {}
    for entry in sorted(entries, key=lambda entry: entry.id):
        actions.setdefault(entry.ref, []).append(entry)
    return list(reversed(actions.values()))


def _made_by(ref: int, actions: list[_Action]) -> _Action | None:
    return next((action for action in actions if action[0].ref == ref), None)


def _logged(table: Table, entry: Entry) -> LoggedEntry | None:
    """Return an entry as the caller's log shows it, or None if they must not know of it."""
    lines = history.lines(table, [entry])
    return lines[0] if lines else None


def _obstacle(table: Table, action: _Action) -> str | None:
    """Return why the caller cannot undo an action, or None if they can."""
    for entry in action:
        if _is_hidden(entry) and not table.is_gm:
            return "Your last roll was hidden, so only the GM can undo it."
        before = entry.before.door if entry.before else None
        if before is None:
            continue
        try:
            door = _unchanged_door(table, entry, before)
            _condition_without(door.condition, before)  # Only to see whether it refuses.
        except Refusal as refusal:
            return str(refusal)
    return None


def _take_back(table: Table, action: _Action) -> Outgoing:
    """Undo an action's entries, and strike out any that only told of it, such as a trap's."""
    table.counts_as_action = False
    undone = tuple(_undo_entry(table, entry) for entry in action)
    for entry in table.store.ledger.all_by_ref(action[0].ref):
        if not (entry.void or entry.before):
            entry.void = True
            table.store.ledger.save(entry)
    return Outgoing(table.id, undone=undone)


def _undo_entry(table: Table, entry: Entry) -> UndoneEntry:
    """Mark an entry as undone, and put back the door and actor that it changed."""
    before = entry.before
    assert before is not None, "only entries with a `before` are taken back"
    actor = table.store.actors.get(entry.actor_id)
    if before.door:
        _restore_door(table, entry, before.door)
    if actor:
        _restore_actor(table, actor, before)
    entry.before = None
    entry.void = True
    table.store.ledger.save(entry)

    public_view = None if _is_hidden(entry) else for_players(entry)
    view = public_view or for_gms(entry.record)
    is_tiring = before.door is None or before.door.way is WayKey.FORCE
    if actor is None or not is_tiring:
        return UndoneEntry(entry.ref, view, None)
    may_show_fp = _is_hidden(entry) or not is_npc(table, actor)
    return UndoneEntry(entry.ref, view, actor.fatigue if may_show_fp else None)


def _is_hidden(entry: Entry) -> bool:
    return entry.visibility is not Visibility.OPEN and not entry.revealed


def _restore_actor(table: Table, actor: Actor, before: UndoSnapshot) -> None:
    actor.fatigue = before.fatigue
    if before.typed is not None:
        actor.typed = before.typed
    if before.door:
        actor.last_door = before.door.last_door
        actor.last_hidden_door = before.door.last_hidden_door
    table.store.actors.save(with_character(table, actor))


def _restore_door(table: Table, entry: Entry, before: DoorSnapshot) -> None:
    """Undo what an entry did to its door, to the tries at it and to which door is current."""
    doors = table.store.doors
    state = table.state
    door = _unchanged_door(table, entry, before)
    unseen = entry.visibility is Visibility.UNSEEN
    if unseen and state.hidden_door in (door.id, None):
        state.hidden_door = before.hidden_door
    left_the_door = (
        before.way is None and before.current_door == door.id and state.current_door is None
    )
    if not unseen and door.met == entry.id:
        door.met = before.met
        if state.current_door == door.id:
            state.current_door = before.current_door
            state.hidden_door = before.hidden_door
    elif left_the_door:
        state.current_door = door.id

    door.condition = _condition_without(door.condition, before)
    if before.way and entry.actor_id:
        doors.set_tries(door.id, entry.actor_id, before.way, before.tries)
    if before.spec:
        door.spec = before.spec
        doors.save_spec(door)
    doors.save_condition(door)


def _condition_without(now: Condition, snapshot: DoorSnapshot) -> Condition:
    """Return a door's condition without the changes that one entry made.

    Other fields are left alone, since a refusal over them could tell of a trap or of the DR.
    """
    changes = {}
    for name, current in structs.asdict(now).items():
        old = getattr(snapshot.condition, name)
        new = getattr(snapshot.after, name)
        if type(old) is int:  # A count, which later entries may have added to.
            changes[name] = max(current - (new - old), 0)
        elif old != new:
            if current not in (old, new):
                raise _later_play("more has been done to the door")
            changes[name] = old
    return structs.replace(now, **changes)


def _unchanged_door(table: Table, entry: Entry, before: DoorSnapshot) -> Door:
    """Return the entry's door, or refuse if later play rests on what the entry did to it."""
    doors = table.store.doors
    door = doors.get(entry.door_id)
    if door is None or not (entry.visibility is Visibility.UNSEEN or party_knows(door)):
        raise _later_play("the door has been reset or removed")
    if before.way and entry.actor_id:
        counted_from = doors.tries(door.id, entry.actor_id, before.way).first_entry
        if not 0 < counted_from <= entry.id:
            raise _later_play("the door has been reset or removed")
    known_state = door.state if table.is_gm else door.last_seen_state
    if known_state is not before.after.state:
        raise _later_play(_SINCE[known_state])

    met_since = (door.met or 0) > entry.id
    would_know_of_a_try = table.is_gm or met_since
    if (
        isinstance(entry.record, DoorMoved)
        and would_know_of_a_try
        and table.store.doors.was_tried(door.id, after=entry.id)
    ):
        raise _later_play("the door has been tried")
    if before.opened:
        if met_since:
            raise _later_play("the party has gone through")
        if entry.id < table.state.arrived and party_knows(door):
            raise _later_play("the party has moved on")
        if _at_another_door_since(table, entry):
            raise _later_play("the party has gone on to another door")
    return door


def _at_another_door_since(table: Table, entry: Entry) -> bool:
    """Return whether the party has met a GM's door, or tried any other, since an entry."""
    doors = table.store.doors
    later = [door for door in doors.last_met(table.id, _LOOK_BACK) if (door.met or 0) > entry.id]
    hidden = doors.get(table.state.hidden_door)
    if hidden and entry.visibility is Visibility.UNSEEN:
        later.append(hidden)
    others = (door for door in later if door.id != entry.door_id)
    return any(door.name or table.store.doors.was_tried(door.id) for door in others)


def _later_play(since: str) -> Refusal:
    return Refusal(f"That stands, because later play rests on it: {since} since.")
