"""What the buttons on a door's cards do. Each first checks that its card is not out of date."""

from dataclasses import replace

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
from bot.table.doors import change_door, require_reach, undo_snapshot
from bot.table.knowledge import pressed_note
from bot.table.publishing import publish
from bot.table.table import STALE, Table
from bot.table.use_cases.attempts import attempt, context_at, first_visibility
from bot.table.use_cases.finds import WARNED, stopped_since
from bot.table.ways import WAYS
from bot.table.ways.way import system_at
from bot.table.which_door import door_of, is_gms_hidden_card, refuse_unless_shut


def take_turn(table: Table, ref: int, way: WayKey | None, params: AttemptParams) -> Outgoing:
    """Make the presser's next attempt at a card's door, by strength if `way` is None."""
    if way is WayKey.DISARM and params.note:
        # A note may come of a GM's hidden roll for the party, and its Disarm is still the finder's.
        card_entry = table.entry(ref)
        note = pressed_note(table, ref, params.note)
        door = require_reach(table, table.store.doors.get(note.door_id))
    else:
        card_entry = table.visible_entry(ref)
        door = door_of(table, card_entry)
    way = way or _way_by_strength(table, card_entry, door)
    params = _hidden_like(table, card_entry, params)
    actor = _whose_turn(table, card_entry, door, way, params.hidden)
    return attempt(table, way, params, from_button=(actor, door))


def stats_for_turn(table: Table, ref: int, way: WayKey) -> Sheet:
    """Return the stats of the presser's next attempt.

    They fill in a form, so a card that is out of date is refused before the form is opened.
    """
    card_entry = table.visible_entry(ref)
    door = door_of(table, card_entry)
    params = _hidden_like(table, card_entry, AttemptParams())
    actor = _whose_turn(table, card_entry, door, way, params.hidden)
    return context_at(table, WAYS[way], actor, door, params, pressed=True).stats


def _way_by_strength(table: Table, card_entry: Entry, door: Door) -> WayKey:
    """Return which system's forcing a card's button means: the one on top, or else the door's."""
    record = card_entry.record
    if isinstance(record, AttemptRecord) and record.verdict.way in (WayKey.FORCE, WayKey.FEAT):
        return record.verdict.way
    return WayKey.FORCE if system_at(table, door) is System.GURPS else WayKey.FEAT


def _hidden_like(table: Table, card_entry: Entry, params: AttemptParams) -> AttemptParams:
    """Return `params`, hidden if the press was on a GM's hidden card."""
    return replace(params, hidden=True) if is_gms_hidden_card(table, card_entry) else params


def _whose_turn(
    table: Table, card_entry: Entry, door: Door, way: WayKey, hidden: bool | None
) -> Actor:
    """Return the actor for whom a press rolls, or refuse if the card is out of date for them."""
    if not door.name and WAYS[way].needs(door.spec):
        raise Refusal(STALE)
    refuse_unless_shut(door, way)

    if is_gms_hidden_card(table, card_entry):
        actor_id = card_entry.actor_id
    else:
        actor_id = table.store.ledger.last_played_at(door.id, table.caller.user_id)
    actor = _still_theirs(table, actor_id)
    if actor is None:
        actor = actor_for(table, None, first_visibility(table, WAYS[way], hidden))

    # This is what makes a double press count once.
    if _last_try(table, actor, door, way) > card_entry.id:
        raise Refusal("Your last try has overtaken that card, so nothing was rolled or spent.")
    is_public = card_entry.visibility is not Visibility.UNSEEN
    if way.gets_past and is_public and stopped_since(table, door, card_entry):
        raise Refusal(WARNED)
    return actor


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
        for entry in table.store.ledger.on_card(door.id)
        if entry.actor_id == actor.id
        if isinstance(entry.record, AttemptRecord) and entry.record.verdict.way is way
    ]
    return max(seen, default=0)


def leave(table: Table, ref: int) -> Outgoing:
    """Walk away from a typed door, so that the same line means another from now on."""
    card_entry = table.visible_entry(ref)
    door = door_of(table, card_entry)
    if door.name:
        raise Refusal(STALE)
    refuse_unless_shut(door)

    before = undo_snapshot(table, door)
    unseen = card_entry.visibility is Visibility.UNSEEN
    condition = door.condition
    state = table.state
    if state.hidden_door == door.id:
        state.hidden_door = None
    # Walking away behind the screen takes nothing from the party.
    if not unseen or door.met is None:
        condition = structs.replace(condition, state=DoorState.LEFT)
        if state.current_door == door.id:
            state.current_door = None
    entry = change_door(
        table,
        door,
        condition=condition,
        record=DoorLeft(public_name(table), door.title),
        visibility=Visibility.UNSEEN if unseen else Visibility.OPEN,
        before=before,
    )
    table.store.doors.save_condition(door)
    return publish(table, entry, door)
