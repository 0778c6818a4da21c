"""What the buttons on a door's cards do. Each first checks that its card is not out of date."""

from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Door, DoorState
from bot.model.params import AttemptParams
from bot.model.records import AttemptRecord, Entry, Visibility
from bot.model.results import Outgoing
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.views import DoorLeft
from bot.model.ways import WayKey
from bot.store.people import THEMSELF, Actor
from bot.table.actors import actor_for, public_name, with_character
from bot.table.doors import change, require_reach, snapshot
from bot.table.knowledge import pressed_note
from bot.table.publishing import publish
from bot.table.table import STALE, Table
from bot.table.use_cases.attempts import attempt, context_at, visibility_for
from bot.table.use_cases.finds import WARNED, stopped_since
from bot.table.ways import WAYS
from bot.table.ways.way import system_at
from bot.table.which_door import door_of, refuse_unless_shut

_OVERTAKEN = "Your last try has overtaken that card, so nothing was rolled or spent."
_BY_STRENGTH = {System.GURPS: WayKey.FORCE, System.PERCENTILE: WayKey.FEAT}


class _Turn(NamedTuple):
    """The attempt that a press stands for."""

    way: WayKey
    actor: Actor
    door: Door
    params: AttemptParams


def take_turn(table: Table, ref: int, way: WayKey | None, params: AttemptParams) -> Outgoing:
    """Make the presser's next attempt at a card's door, by strength if `way` is None."""
    turn = _turn(table, table.entry(ref), way, params)
    return attempt(table, turn.way, turn.params, pressed_by=(turn.actor, turn.door))


def stats_for_turn(table: Table, ref: int, way: WayKey) -> tuple[Sheet, bool]:
    """Return the stats of the presser's next attempt, and whether the card shows their last.

    They fill in a form, so a card that is out of date is refused before the form is opened.
    """
    entry = table.entry(ref)
    turn = _turn(table, entry, way, AttemptParams())
    context = context_at(table, way, turn.actor, turn.door, turn.params, pressed=True)
    return context.stats, turn.actor.id == entry.actor_id


def _turn(table: Table, entry: Entry, way: WayKey | None, params: AttemptParams) -> _Turn:
    """Work out the attempt that a press on an entry's card stands for, or refuse."""
    # A note may come of a GM's hidden roll for the party, and its Disarm is still the finder's.
    if way is WayKey.DISARM and params.note:
        trapped = pressed_note(table, entry.ref, params.note).door_id
        door = require_reach(table, table.store.doors.get(trapped))
    else:
        door = door_of(table, table.visible_entry(entry.ref))
    way = way or _by_strength(table, entry, door)
    if not door.name and WAYS[way].needs(door.spec):
        raise Refusal(STALE)
    refuse_unless_shut(door, way)

    if entry.visibility is Visibility.UNSEEN and table.is_gm:
        params = replace(params, hidden=True)
        actor_id = entry.actor_id
    else:
        actor_id = table.store.ledger.last_played_at(door.id, table.caller.user_id)
    actor = _still_theirs(table, actor_id)
    if actor is None:
        actor = actor_for(table, None, visibility_for(table, way, params.hidden))

    # This is what makes a double press count once.
    if _last_try(table, actor, door, way) > entry.id:
        raise Refusal(_OVERTAKEN)
    if (
        way.gets_past
        and entry.visibility is not Visibility.UNSEEN
        and stopped_since(table, door, entry)
    ):
        raise Refusal(WARNED)
    return _Turn(way, actor, door, params)


def _by_strength(table: Table, entry: Entry, door: Door) -> WayKey:
    """Return which system's forcing a card's button means: the one on top, or else the door's."""
    record = entry.record
    if isinstance(record, AttemptRecord) and record.verdict.way in _BY_STRENGTH.values():
        return record.verdict.way
    return _BY_STRENGTH[system_at(table, door)]


def _still_theirs(table: Table, actor_id: int | None) -> Actor | None:
    """Return an actor whom the caller may go on rolling for, or None for their active one."""
    actor = table.store.actors.get(actor_id)
    if actor is None:
        return None
    if actor.user_id != table.caller.user_id:
        return with_character(table, actor) if table.is_gm else None
    # Whoever played in person may have made a character since, which carries on for them.
    return None if actor.key == THEMSELF else with_character(table, actor)


def _last_try(table: Table, actor: Actor, door: Door, way: WayKey) -> int:
    """Return the id of an actor's latest attempt by one way that the caller knows of, or 0.

    A GM's hidden roll for a character redraws no card, so it puts none out of date for a player.
    """
    tries = table.store.doors.tries(door.id, actor.id, way)
    last = table.store.ledger.get(tries.last_entry)
    if table.is_gm or last is None or last.visibility is not Visibility.UNSEEN:
        return tries.last_entry
    seen = [
        entry.id
        for entry in table.store.cards.at_door(door.id)
        if entry.actor_id == actor.id
        if isinstance(entry.record, AttemptRecord) and entry.record.verdict.way is way
    ]
    return max(seen, default=0)


def leave(table: Table, ref: int) -> Outgoing:
    """Walk away from a typed door, so that the same line means another from now on."""
    entry = table.visible_entry(ref)
    door = door_of(table, entry)
    if door.name:
        raise Refusal(STALE)
    refuse_unless_shut(door)
    unseen = entry.visibility is Visibility.UNSEEN
    before = snapshot(table, door)
    condition = door.condition
    state = table.state
    if state.hidden_door == door.id:
        state.hidden_door = None
    # Walking away behind the screen takes nothing from the party.
    if not unseen or door.met is None:
        condition = structs.replace(condition, state=DoorState.LEFT)
        if state.current_door == door.id:
            state.current_door = None
    left = change(
        table,
        door,
        condition=condition,
        record=DoorLeft(public_name(table), door.title),
        visibility=Visibility.UNSEEN if unseen else Visibility.OPEN,
        before=before,
    )
    table.store.doors.save_condition(door)
    return publish(table, left, door)
