"""Telling which door a command or a button means."""

from dataclasses import replace

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import Door, DoorSpec, DoorState
from bot.model.params import AttemptParams, Name
from bot.model.records import Entry, Visibility
from bot.model.ways import WayKey
from bot.store.people import Actor
from bot.table.doors import in_reach, party_knows, prepared_door, require_reach
from bot.table.table import Table
from bot.table.ways.way import Way
from bot.text import agreeing, either, escape
from rules.oldschool import Task


def which_door(
    table: Table, way: Way, actor: Actor, params: AttemptParams, visibility: Visibility
) -> Door:
    """Return the door that a typed attempt means: the one it names, one at hand, or a new one."""
    if params.door:
        return _named_door(table, params.door, params)

    typed = params.description
    # What a GM says of a door behind the screen stays secret, even if the roll is revealed.
    new_door = Door(table.id, structs.replace(typed, secret=visibility is Visibility.UNSEEN))
    if typed.described:
        known = None if params.new else _described_again(table, actor, params, visibility)
        return known or new_door

    current = None if params.new else current_door(table, visibility)
    if current and current.name:
        return current
    is_at_a_shut_door = current is not None and current.state is DoorState.SHUT
    if not (is_at_a_shut_door or params.new):
        _refuse_to_guess(table)
    if needs := way.needs(current.spec if current else typed):
        raise Question(f"Which door? {needs}", "", way.descriptions)
    # Once the last door is open, only a way that needs no description goes on to a new one.
    if current and (is_at_a_shut_door or way.needs(typed)):
        return current
    return new_door


def current_door(table: Table, visibility: Visibility) -> Door | None:
    """Return the door that a bare command means. A GM's hidden rolls may have their own."""
    doors = table.store.doors
    if visibility is Visibility.UNSEEN and (hidden := doors.get(table.state.hidden_door)):
        return hidden
    door = doors.get(table.state.current_door)
    return door if door and in_reach(table, door) else None


def _named_door(table: Table, name: Name, params: AttemptParams) -> Door:
    """Return the GM's door that a line names, refusing if the line describes another as well."""
    door = prepared_door(table, name)
    typed = params.description
    own_percentages = typed.feat is not None and typed.feat.task is Task.CUSTOM
    describes_another = typed.described and not own_percentages
    if params.new or describes_another:
        raise Refusal(
            f"{escape(door.title)} is as the GM prepared it. "
            "Give either `door` or what a new one is like, not both."
        )
    return door if table.is_gm else require_reach(table, door)


def _described_again(
    table: Table, actor: Actor, params: AttemptParams, visibility: Visibility
) -> Door | None:
    """Return the shut door in play that a line's description is of, or None if it is of none."""
    unseen = visibility is Visibility.UNSEEN
    current = current_door(table, visibility)
    if current and current.state is DoorState.SHUT:
        if current.name and params.percentages_only:
            return current
        # A door may have been listened at or picked before anyone said what holds it.
        same_side_of_screen = party_knows(current) != unseen
        if not current.spec.described and same_side_of_screen:
            return current

    typed = params.description
    hidden_door = table.state.hidden_door if unseen else None
    recent = actor.last_hidden_door, actor.last_door, hidden_door, table.state.current_door
    for door_id in dict.fromkeys(recent):
        door = table.store.doors.get(door_id)
        if door is None or door.name or door.state is not DoorState.SHUT:
            continue
        if door.spec.secret and not table.is_gm:  # A match would tell what holds it.
            continue
        matches = door.spec.construction == typed.construction and door.spec.feat == typed.feat
        behind_the_screen = unseen and not party_knows(door)
        if matches and (in_reach(table, door) or behind_the_screen):
            return door
    return None


def _refuse_to_guess(table: Table) -> None:
    """Ask which door is meant, if the party knows of shut ones in its room."""
    room = table.state.room
    doors = table.store.doors.in_room(table.id, room) if room else []
    shut = [door.title for door in doors if in_reach(table, door) and door.state is DoorState.SHUT]
    if offered := shut[: limits.MEANINGS]:
        message = f"Which `door`: {either(offered)}? For one that is not prepared, add `new`."
        raise Question(message, "", offered, lacking="door")


def defer_to_gms_door(table: Table, actor: Actor, params: AttemptParams) -> AttemptParams:
    """Return `params`, without their description if a player typed it at a GM's shut door.

    The player is first asked which door they mean, unless they have tried this one. The
    description is never compared with the door, since a match would tell what holds it.
    """
    typed = params.description
    describes_a_door = typed.described or typed.dr is not None or typed.hp is not None
    says_which = params.door or params.new or params.percentages_only
    if table.is_gm or says_which or not describes_a_door:
        return params
    door = current_door(table, Visibility.OPEN)
    if door is None or not door.belongs_to_gm or door.state is not DoorState.SHUT:
        return params

    tallies = table.store.doors.tries_of(door.id, [actor.id], len(WayKey), unseen=False)
    has_tried_it = any(tally.way.gets_past for tally in tallies)
    if params.new is None and not has_tried_it:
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


def door_of(table: Table, card_entry: Entry) -> Door:
    """Return the door on an entry's card, if it can be tried from that card now.

    A GM's hidden card reaches any door that still exists.
    """
    door = table.store.doors.get(card_entry.door_id)
    if door and is_gms_hidden_card(table, card_entry):
        return door
    return require_reach(table, door)


def is_gms_hidden_card(table: Table, card_entry: Entry) -> bool:
    """Return whether the caller is a GM, pressing a card that the table has not seen."""
    return table.is_gm and card_entry.visibility is Visibility.UNSEEN


def refuse_unless_shut(door: Door, way: WayKey | None = None) -> None:
    """Refuse a press at a door that is open or has been left, except to disarm an opening."""
    if door.state is DoorState.SHUT or (door.spec.opening and way is WayKey.DISARM):
        return
    raise Refusal(_nothing_to_do(door))


def refuse_line_unless_shut(door: Door, way: Way, params: AttemptParams) -> None:
    """Refuse a typed attempt at a door that is open or has been left, and offer another."""
    if door.state is DoorState.SHUT:
        return
    if way.key is WayKey.OPEN:
        advice = "For another that the GM has shown, add `door:` and its name."
    elif needs := way.needs(DoorSpec()):
        advice = f"Trying another door? {needs}"
    else:
        advice = "For another door, add `new`."
    others = () if params.door else way.descriptions
    raise Question(f"{_nothing_to_do(door)} {advice}", "", others)


def _nothing_to_do(door: Door) -> str:
    state = "is already open" if door.state is DoorState.OPEN else "has been left behind"
    return f"Nothing to do: {escape(door.title)} {agreeing(door.title, state)}."
