"""Telling which door a command or a button means."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import Door, DoorSpec, DoorState
from bot.model.params import AttemptParams
from bot.model.records import Entry, Visibility
from bot.model.ways import WayKey
from bot.store.people import Actor
from bot.table.doors import in_reach, party_knows, require_reach
from bot.table.table import Table
from bot.table.ways.way import Way
from bot.text import agreeing, either, escape
from rules.oldschool import Task


def refuse_unless_shut(
    door: Door, way: WayKey | None = None, advice: str = "", others: Sequence[str] = ()
) -> None:
    """Refuse to act on a door that is open or has been left, except to disarm an opening.

    `others` describe the doors that a typed line is offered in its place.
    """
    if door.state is DoorState.SHUT or (door.spec.opening and way is WayKey.DISARM):
        return
    state = "is already open" if door.state is DoorState.OPEN else "has been left behind"
    message = f"Nothing to do: {escape(door.title)} {agreeing(door.title, state)}. {advice}"
    raise Question(message.strip(), "", others)


def how_to_go_on(way: Way) -> str:
    """Return how to make a way's command mean another door than the current one."""
    if way.key is WayKey.OPEN:
        return "For another that the GM has shown, add `door:` and its name."
    needs = way.needs(DoorSpec())
    return f"Trying another door? {needs}" if needs else "For another door, add `new`."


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
        return named if table.is_gm else require_reach(table, named)

    # What a GM says of a door behind the screen stays secret, even if the roll is revealed.
    another = Door(table.id, structs.replace(typed, secret=visibility is Visibility.UNSEEN))
    current = None if params.new else current_door(table, visibility)
    at_hand = current if current and current.state is DoorState.SHUT else None
    if typed.described:
        if params.new:
            return another
        if at_hand and at_hand.name and params.percentages_only:
            return at_hand
        if at_hand and _awaits_a_description(at_hand, visibility):
            return at_hand
        return _continued(table, actor, typed, visibility) or another

    if current and current.name:
        return current
    if not (at_hand or params.new):
        _refuse_to_guess(table)
    if needs := way.needs(current.spec if current else typed):
        raise Question(f"Which door? {needs}", "", way.descriptions)
    if current and (at_hand or way.needs(typed)):
        return current
    return another


def gms_door_in_doubt(table: Table, params: AttemptParams) -> Door | None:
    """Return the GM's shut door before the party, if a player's line describes a door as well."""
    typed = params.description
    describes_a_door = typed.described or typed.dr is not None or typed.hp is not None
    says_which = params.door or params.new or params.percentages_only
    if table.is_gm or says_which or not describes_a_door:
        return None
    door = current_door(table, Visibility.OPEN)
    return door if door and door.belongs_to_gm and door.state is DoorState.SHUT else None


def at_gms_door(table: Table, actor: Actor, door: Door, params: AttemptParams) -> AttemptParams:
    """Return a player's attempt without its description, once it is known to mean the GM's door.

    The description is never compared with the door, since a match would tell what holds it.
    """
    tried = table.store.tallies.at(door.id, [actor.id], len(WayKey), unseen=False)
    if params.new is None and not any(tally.way.gets_past for tally in tried):
        raise Question(
            f"The party is at **{escape(door.title)}**, and the GM says what holds it. "
            "Do you mean that door, or another?",
            "",
            ["no", "yes"],
            lacking="new",
            labels=["That one", "Another door"],
        )
    terms = structs.replace(params.terms, feat=None)
    return replace(params, terms=terms, description=DoorSpec(), ablative=None)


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
    state = table.state
    unseen = visibility is Visibility.UNSEEN
    hidden_door = state.hidden_door if unseen else None
    candidates = actor.last_hidden_door, actor.last_door, hidden_door, state.current_door
    for door in map(table.store.doors.get, dict.fromkeys(candidates)):
        if door is None or door.name or door.state is not DoorState.SHUT:
            continue
        if door.spec.secret and not table.is_gm:  # A match would tell what holds it.
            continue
        same = door.spec.construction == typed.construction and door.spec.feat == typed.feat
        behind_the_screen = unseen and not party_knows(table, door)
        if same and (in_reach(table, door) or behind_the_screen):
            return door
    return None
