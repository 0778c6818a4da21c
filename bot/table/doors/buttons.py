"""What the buttons on a door's cards do. Each first checks that its card is not out of date."""

from dataclasses import replace

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import DoorState
from bot.model.params import AttemptParams
from bot.model.records import AttemptRecord, Entry, Visibility
from bot.model.results import Outgoing
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.views import DoorLeft
from bot.model.ways import FeatTried, WayKey
from bot.store.actors import Actor
from bot.store.doors import Door
from bot.table.doors.access import require_reach
from bot.table.doors.attempts import attempt, context_at, visibility_for
from bot.table.doors.changes import change, snapshot
from bot.table.doors.finding import current_door, door_of, refuse_unless_shut
from bot.table.people.actors import actor_for, public_name, with_character
from bot.table.screen import publish
from bot.table.searches.notes import notes_in
from bot.table.table import STALE, Table
from bot.table.ways import WAYS
from bot.table.ways.way import system_at
from bot.text import escape
from rules.oldschool import ability_bonus

_OVERTAKEN = (
    "That card has been overtaken, so nothing was rolled or spent. Use the door's latest card."
)
_BY_STRENGTH = {System.GURPS: WayKey.FORCE, System.PERCENTILE: WayKey.FEAT}


def try_again(table: Table, ref: int, expected: WayKey | None, params: AttemptParams) -> Outgoing:
    """Repeat the attempt in entry `ref`, with any `params` that the form of one way has added."""
    actor, door, way = _repeatable(table, ref)
    if expected not in (None, way):
        raise Refusal(STALE)
    return attempt(table, way, params, pressed_by=(actor, door))


def retry_stats(table: Table, ref: int, way: WayKey) -> Sheet:
    """Return the stats that a card's retry would use, to fill in a form that changes the retry.

    A card that is out of date is refused now, before the form is filled in.
    """
    actor, door, tried = _repeatable(table, ref)
    if tried is not way:
        raise Refusal(STALE)
    return context_at(table, way, actor, door, AttemptParams(), pressed=True).stats


def my_turn(table: Table, ref: int) -> Outgoing:
    """Have the presser try a card's door by the way that the card shows.

    The **Force it** button of the first release comes here too.
    """
    record = table.visible_entry(ref).record
    way = record.verdict.way if isinstance(record, AttemptRecord) else None
    return take_turn(table, ref, way, AttemptParams())


def take_turn(table: Table, ref: int, key: WayKey | None, params: AttemptParams) -> Outgoing:
    """Have the presser try a card's door by the way `key`, or by strength if that is None."""
    entry = table.entry(ref)
    # A note may come of a GM's hidden roll for the party, and its Disarm is still the finder's.
    notes = notes_in(table, entry).values() if key is WayKey.DISARM else ()
    if trapped := next((note.disarm_at for note in notes if note.disarm_at), None):
        door = require_reach(table, table.store.doors.get(trapped))
        params = replace(params, on_a_note=table.in_this_game(entry))
    else:
        door = door_of(table, table.visible_entry(ref))
    way = WAYS[key or _BY_STRENGTH[system_at(table, door)]]
    if not door.name and way.needs(door.spec):
        raise Refusal(STALE)
    if entry.visibility is Visibility.UNSEEN and table.is_gm:
        params = replace(params, hidden=True)
    actor = _presser(table, entry, door, way.key, params.hidden)
    return attempt(table, way.key, params, pressed_by=(actor, door))


def _presser(table: Table, entry: Entry, door: Door, way: WayKey, hidden: bool | None) -> Actor:
    """Return the caller's actor, unless they have tried this way since the card was drawn.

    That is what makes a double press count once.
    """
    actor = actor_for(table, None, visibility_for(table, way, hidden))
    refuse_unless_shut(door, way)
    if _last_try(table, actor, door, way) > entry.id:
        raise Refusal(_OVERTAKEN)
    return actor


def _last_try(table: Table, actor: Actor, door: Door, way: WayKey) -> int:
    """Return the id of an actor's latest attempt by one way that the caller knows of, or 0.

    A GM's hidden roll for a character redraws no card, so it puts none out of date for a player.
    """
    tries = table.store.doors.tries(door.id, actor.id, way)
    last = table.store.ledger.get(tries.last_entry)
    if table.is_gm or last is None or last.visibility is not Visibility.UNSEEN:
        return tries.last_entry
    seen = (
        each.id
        for each in table.store.cards.recent_at(table.id, door.id)
        if each.actor_id == actor.id and each.visibility is not Visibility.UNSEEN
        if isinstance(each.record, AttemptRecord) and each.record.verdict.way is way
        if each.id >= tries.first_entry and not each.void
    )
    return max(seen, default=0)


def leave(table: Table, ref: int) -> Outgoing:
    """Walk away from a card's door, so that it is no longer the current one."""
    entry = table.visible_entry(ref)
    door, state = door_of(table, entry), table.state
    refuse_unless_shut(door)
    visibility = Visibility.UNSEEN if entry.visibility is Visibility.UNSEEN else Visibility.OPEN
    if door.name and (current := current_door(table, visibility)) != door:
        moved = "has moved on from" if current else "has already left"
        raise Refusal(f"The party {moved} {escape(door.title)}.")
    before, condition = snapshot(table, door), door.condition
    if state.hidden_door == door.id:
        state.hidden_door = None
    # Walking away behind the screen takes nothing from the party.
    if visibility is Visibility.OPEN or door.met is None:
        if state.current_door == door.id:
            state.current_door = None
        if not door.name:
            condition = structs.replace(condition, state=DoorState.LEFT)
    left = change(
        table, door, condition, DoorLeft(public_name(table), door.title), visibility, before
    )
    table.store.doors.save_condition(door)
    return publish(table, left, door)


def save_st_as_strength(table: Table, ref: int) -> tuple[str, int]:
    """Save the Strength bonus that a character's ST gives, and return their name and it.

    This is offered after a feat was rolled at +0 for want of a Strength.
    """
    entry = table.visible_entry(ref)
    result, actor = entry.result, table.store.actors.get(entry.actor_id)
    if actor is None or not isinstance(result, FeatTried) or result.unused_st is None:
        raise Refusal(STALE)
    if actor.user_id != table.caller.user_id:
        raise Refusal(f"Only {escape(actor.name)}'s player can change their stats.")
    bonus = ability_bonus(result.unused_st)
    _save_stats(table, with_character(table, actor), Sheet(strength=bonus))
    return actor.name, bonus


def _save_stats(table: Table, actor: Actor, stats: Sheet) -> None:
    """Save stats to the actor's character, or to the actor if they have none."""
    if actor.character:
        caller, sheet = table.caller, actor.character.sheet.overlaid(stats)
        table.store.characters.save(caller.server_id, caller.user_id, actor.character.name, sheet)
    else:
        actor.typed = actor.typed.overlaid(stats)
        table.store.actors.save(actor)


def _repeatable(table: Table, ref: int) -> tuple[Actor, Door, WayKey]:
    """Return the actor, door and way of the retry on a card, if the caller may make it now.

    A player who presses another's **Try again** makes their own, and a GM makes the other's.
    """
    entry = table.visible_entry(ref)
    record, actor = entry.record, table.store.actors.get(entry.actor_id)
    if actor is None or not isinstance(record, AttemptRecord):
        raise Refusal(STALE)
    if actor.user_id != table.caller.user_id and not table.is_gm:  # The card is everyone's.
        door, way = door_of(table, entry), record.verdict.way
        return _presser(table, entry, door, way, hidden=None), door, way
    if entry.void:
        raise Refusal("That attempt was undone. To try again, press **My turn** or type a command.")
    door, way = door_of(table, entry), record.verdict.way
    refuse_unless_shut(door, way)
    last = _last_try(table, actor, door, way)
    if last != entry.id:
        raise Refusal(_OVERTAKEN if last else STALE)
    return with_character(table, actor), door, way
