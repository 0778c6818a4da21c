"""Telling which door a command or a button means."""

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import DoorSpec, DoorState
from bot.model.params import AttemptParams
from bot.model.records import Entry, Visibility
from bot.model.ways import WayKey
from bot.store.actors import Actor
from bot.store.doors import Door
from bot.table.doors.access import in_reach, party_knows, require_reach
from bot.table.table import Table
from bot.table.ways.way import Way
from bot.text import either, escape, quote
from rules.oldschool import Task


def refuse_unless_shut(door: Door, way: WayKey | None = None) -> None:
    """Refuse to act on a door that is open or has been left, except to disarm an opening."""
    if door.state is not DoorState.SHUT and not (door.spec.opening and way is WayKey.DISARM):
        state = "is already open" if door.state is DoorState.OPEN else "has been left behind"
        raise Refusal(f"Nothing to do: {escape(door.title)} {state}. Name the next door to go on.")


def door_of(table: Table, entry: Entry) -> Door:
    """Return the door on an entry's card, if it can be tried from that card now.

    A GM's hidden card reaches any door that still exists.
    """
    door = table.store.doors.get(entry.door_id)
    hidden = entry.visibility is Visibility.UNSEEN and table.is_gm
    return door if door and hidden else require_reach(table, door)


def current_door(table: Table, visibility: Visibility) -> Door | None:
    """Return the door that a bare command means. A GM's hidden rolls may have their own."""
    doors, state = table.store.doors, table.state
    if visibility is Visibility.UNSEEN and (hidden := doors.get(state.hidden_door)):
        return hidden
    door = doors.get(state.current_door)
    return door if door and in_reach(table, door) else None


def which_door(
    table: Table,
    way: Way,
    actor: Actor,
    params: AttemptParams,
    named: Door | None,
    visibility: Visibility,
) -> Door:
    """Return the door that a typed attempt means: the one `named`, the current one or a new one."""
    typed = params.description
    if named:
        own_percentages = typed.feat is not None and typed.feat.task is Task.CUSTOM
        if params.new or (typed.described and not own_percentages):
            raise Refusal(
                f"{escape(named.title)} is as the GM prepared it. "
                "Give either `door` or what a new one is like, not both."
            )
        return _named_for_a_roll(table, named, params.hidden, visibility)
    current = None if params.new else current_door(table, visibility)
    at_hand = current if current and current.state is DoorState.SHUT else None
    if typed.described:
        if at_hand and (
            params.percentages_only if at_hand.name else _awaits_a_description(at_hand, visibility)
        ):
            return at_hand
        return (not params.new and _continued(table, actor, typed, visibility)) or Door(
            table.id, typed
        )
    if current and current.name:
        return current
    if not (at_hand or params.new):
        _refuse_to_guess(table)
    if needs := way.needs(current.spec if current else typed):
        raise Refusal(f"Which door? {needs}")
    return current if current and (at_hand or way.needs(typed)) else Door(table.id, typed)


def _named_for_a_roll(
    table: Table, door: Door, hidden: bool | None, visibility: Visibility
) -> Door:
    """Return a door that was named for a roll. A GM is asked before naming a distant one openly."""
    if not table.is_gm:
        return require_reach(table, door)
    if hidden is None and visibility is Visibility.OPEN and not in_reach(table, door):
        why = "has moved on from" if party_knows(table, door) else "has not been shown"
        raise Question(
            f"The party {why} {quote(door.title)}. Keep this roll `hidden`?",
            "",
            ["yes", "no"],
            lacking="hidden",
        )
    return door


def _awaits_a_description(door: Door, visibility: Visibility) -> bool:
    """Return whether an unnamed door has been tried before anyone said what holds it."""
    return not door.spec.described and (door.met is None) == (visibility is Visibility.UNSEEN)


def _refuse_to_guess(table: Table) -> None:
    """Ask which door is meant, if the party knows of shut ones in its room."""
    room = table.state.room
    doors = table.store.doors.in_room(table.id, room) if room else []
    titles = [
        each.title for each in doors if in_reach(table, each) and each.state is DoorState.SHUT
    ]
    if shut := titles[: limits.MEANINGS]:
        choices = either(shut)
        raise Question(
            f"Which `door`: {choices}? For one that is not prepared, add `new`.",
            "",
            shut,
            lacking="door",
        )


def _continued(table: Table, actor: Actor, typed: DoorSpec, visibility: Visibility) -> Door | None:
    """Return a recent unnamed door that is still shut and fits the typed description."""
    state, unseen = table.state, visibility is Visibility.UNSEEN
    hidden_door = state.hidden_door if unseen else None
    candidates = actor.last_hidden_door, actor.last_door, hidden_door, state.current_door
    for door in map(table.store.doors.get, dict.fromkeys(candidates)):
        if door and not door.name and door.state is DoorState.SHUT:
            same = (door.spec.construction, door.spec.feat) == (typed.construction, typed.feat)
            if same and (in_reach(table, door) or (unseen and not party_knows(table, door))):
                return door
    return None
