"""A door's card as it stands now, for redrawing one that has stopped being true."""

from dataclasses import replace
from typing import NamedTuple

from bot.model.doors import DoorState
from bot.model.params import Name
from bot.model.records import AttemptRecord, Entry, Record, RoomRecord, Visibility
from bot.model.results import PublicEntry
from bot.model.views import DoorLeft, DoorMoved, DoorShown, Revealed, TrapSprung
from bot.store.doors import Door
from bot.table import live
from bot.table.doors.access import in_reach, party_knows
from bot.table.doors.naming import prepared_door
from bot.table.screen import public_entry
from bot.table.table import Table
from bot.table.visibility import door_for_players, for_players


class CardNow(NamedTuple):
    """What a door's card should say."""

    door_id: int
    entry: PublicEntry | None
    """None if the party's only sight of the door has been undone."""


def card_now(table: Table, ref: int) -> CardNow | None:
    """Return the card of the door that entry `ref` is at, or None if it should be left alone.

    The card of a door that the party has moved on from is history, unless its entry was undone.
    """
    entry = table.store.ledger.by_ref(ref)
    if entry is None or entry.table_id != table.id or not table.in_this_game(entry):
        return None
    if entry.visibility is Visibility.UNSEEN or isinstance(entry.record, RoomRecord):
        return None
    if entry.door_id is None:
        return None
    door = table.store.doors.get(entry.door_id)
    if door is None or not party_knows(table, door):
        return CardNow(entry.door_id, None) if entry.void else None
    if not (entry.void or in_reach(table, door)):
        return None
    return CardNow(door.id, _card(table, door, entry))


def card_after_a_reset(table: Table, name: Name) -> CardNow | None:
    """Return the card of a door that a GM has just reset, if the party is at it."""
    table.require_gm()
    door = prepared_door(table, name)
    last_seen = table.store.ledger.get(door.met) if door.met else None
    return card_now(table, last_seen.ref) if last_seen and last_seen.door_id == door.id else None


def _card(table: Table, door: Door, fallback: Entry) -> PublicEntry:
    """Return a door's card, with the latest entry on top if that still says how the door stands.

    Otherwise the door itself is on top. With no entry left, its buttons are those of `fallback`.
    """
    entries = table.store.cards.at_door(door.id)
    sprung = None
    if entries and isinstance(entries[0].record, TrapSprung):
        sprung = entries[0]
    top = next((entry for entry in entries if entry is not sprung), None)
    came_to_it = _coming_to(table, door)
    if (
        top
        and not (came_to_it and came_to_it.id > top.id)
        and _state_after(top.record) is door.last_seen_state
    ):
        earlier = [entry for entry in entries if entry.id < top.id]
    else:
        sprung = None
        earlier = entries
        top = replace(
            came_to_it or top or fallback,
            record=door_for_players(table, door),
            visibility=Visibility.OPEN,
            revealed=Revealed.NO,
            stand_in=None,
        )
    view = for_players(top)
    assert view is not None, "a door's card holds only what the table has seen"
    seen = live.door_card(table, public_entry(table, top, view, door), top, door, earlier)
    return replace(seen, sprung=for_players(sprung) if sprung else None)


def _coming_to(table: Table, door: Door) -> Entry | None:
    """Return the entry that put a door before the party, if nobody has tried it since."""
    entry = table.store.ledger.get(door.met) if door.met else None
    if entry and entry.door_id == door.id and isinstance(entry.record, DoorShown):
        return entry
    return None


def _state_after(record: Record) -> DoorState:
    """Return how a record's card says that its door stands."""
    match record:
        case AttemptRecord(verdict=verdict) if verdict.opened:
            return DoorState.OPEN
        case DoorMoved(opened=True):
            return DoorState.OPEN
        case DoorLeft():
            return DoorState.LEFT
    return DoorState.SHUT
