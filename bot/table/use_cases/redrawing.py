"""Drawing cards afresh from what is stored: those that are owed, and those that stop being true."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, assert_never

from bot.errors import Refusal
from bot.model.doors import Door, DoorState
from bot.model.limits import AN_HOUR_OF_IDS
from bot.model.params import Name
from bot.model.records import AttemptRecord, Entry, Record, RoomRecord, Visibility
from bot.model.results import Outgoing, Owed, Panel, Part, PublicEntry
from bot.model.views import DoorLeft, DoorMoved, DoorShown, GmView, PlayerView, Revealed, TrapSprung
from bot.model.ways import WayKey
from bot.store.tables import ANY_GM
from bot.table import live
from bot.table.doors import in_reach, party_knows, prepared_door
from bot.table.knowledge import notes_in
from bot.table.publishing import gm_entry, public_entry, revealed_card
from bot.table.table import Caller, Table
from bot.table.use_cases.panel import panel
from bot.table.visibility import door_for_players, for_gms, for_players

_REPEATED = (
    "That went through the first time, and its card is late. Nothing was rolled or spent again."
)


class CardNow(NamedTuple):
    """What a door's card should say."""

    door_id: int
    entry: PublicEntry | None
    """None if the party's only sight of the door has been undone."""


def owed_for(caller: Caller, outgoing: Outgoing, digest: int) -> list[Owed]:
    """Return the cards of a use case's result, in the order in which they are to be sent.

    The GM's comes first, since a public first reply shows everyone the command's options.
    """
    refs: dict[Part, int] = {}
    if isinstance(outgoing.private, Panel):
        refs[Part.PANEL] = caller.ref
    elif outgoing.private:
        refs[Part.GM] = outgoing.private.ref
    if outgoing.note_waits:
        refs[Part.NOTE_WAITS] = outgoing.note_waits
    if outgoing.public and outgoing.public.revealed:
        refs[Part.REVEAL] = outgoing.public.ref
    elif outgoing.public:
        refs[Part.TABLE] = caller.ref
    if outgoing.notes is not None:
        refs[Part.NOTES] = caller.ref
    if outgoing.fatigue:
        refs[Part.FATIGUE] = caller.ref
    if outgoing.undone:
        refs[Part.UNDO] = caller.ref
    cards = [
        Owed(outgoing.table_id, caller.user_id, caller.ref, part, ref, digest)
        for part, ref in refs.items()
    ]
    delivery = outgoing.delivery
    if delivery:
        cards += [
            Owed(delivery.table_id, gm, caller.ref, Part.DELIVERY, delivery.card.ref, digest)
            for gm in delivery.users or [ANY_GM]
        ]
    return cards


def owed_to_caller(table: Table) -> list[Owed]:
    """Return the stored cards that the caller's next command would bring, oldest first."""
    cards = table.store.owed.to_user(table.id, table.caller.user_id)
    return [card for card in cards if card.user_id != ANY_GM or table.is_gm]


def shown_by_a_press(table: Table, ref: int, *, private: bool) -> list[Owed]:
    """Return the stored cards that must have been shown, as a button of entry `ref` was pressed."""
    cards = table.store.owed.of_entry(table.id, ref)
    if not private:
        return [card for card in cards if card.part in (Part.TABLE, Part.NOTE_WAITS)]
    own = [card for card in cards if card.user_id == table.caller.user_id]
    return [card for card in own if card.part in (Part.GM, Part.NOTES)]


@contextmanager
def refusing_repeats(table: Table, missed: Sequence[Owed], digest: int) -> Iterator[None]:
    """Wrap a use case, and refuse it if it repeats one whose card was missed in the last hour.

    A repeat has the same `digest`, or turns out to be the same character's same way at one door.
    """
    ledger = table.store.ledger
    now = table.caller.ref
    attempts = set()
    for card in missed:
        is_recent = now - card.asked < AN_HOUR_OF_IDS
        if card.part is Part.DELIVERY or not is_recent or not redraw(table, card):
            continue
        entry = ledger.by_ref(card.asked)
        means_another_door = entry is not None and _left_behind(table, entry)
        if card.digest == digest and not means_another_door:
            raise Refusal(_REPEATED)
        if attempt := _attempt(entry):
            attempts.add(attempt)
    yield
    if attempts and _attempt(ledger.by_ref(now)) in attempts:
        raise Refusal(_REPEATED)


def _attempt(entry: Entry | None) -> tuple[int | None, int | None, WayKey] | None:
    """Return who tried which door by which way, or None if the entry is no attempt."""
    if entry is None or not isinstance(entry.record, AttemptRecord):
        return None
    return entry.actor_id, entry.door_id, entry.record.verdict.way


def _left_behind(table: Table, entry: Entry) -> bool:
    """Return whether play has gone on to another room or door since an entry."""
    state = table.state
    current = state.current_door
    if entry.visibility is Visibility.UNSEEN:
        current = state.hidden_door or current
    at_another_door = _attempt(entry) is not None and current not in (None, entry.door_id)
    return entry.id < state.arrived or at_another_door


def redraw(table: Table, missed: Owed) -> Outgoing | None:
    """Return what a missed card shows now, or None if it is undone, outdated or not for them.

    It is empty for a delivery or an undo, of which the user is only told.
    """
    empty = Outgoing(table.id)
    if missed.part is Part.DELIVERY:
        return empty if table.is_gm else None
    if missed.asked < table.state.began:
        return None
    if missed.part is Part.UNDO:
        return empty
    made = table.store.ledger.all_by_ref(missed.ref)
    if missed.part is Part.FATIGUE:
        changes = _fatigue_changes(table, made)
        return Outgoing(table.id, fatigue=changes) if changes else None
    if not made or made[0].void:
        return None
    entry = made[0]
    if isinstance(entry.record, RoomRecord) and entry.id < table.state.arrived:
        return None
    match missed.part:
        case Part.PANEL:
            outgoing = Outgoing(table.id, private=panel(table) if table.is_gm else None)
        case Part.GM:
            outgoing = Outgoing(table.id, private=gm_entry(table, entry) if table.is_gm else None)
        case Part.NOTE_WAITS:
            outgoing = Outgoing(table.id, note_waits=entry.ref)
        case Part.TABLE:
            outgoing = Outgoing(table.id, public=_for_the_table(table, *made))
        case Part.REVEAL:
            outgoing = revealed_card(table, entry)
        case Part.NOTES:
            outgoing = Outgoing(table.id, notes=notes_in(table, entry))
        case _:
            assert_never(missed.part)
    return None if outgoing == empty else outgoing


def _fatigue_changes(table: Table, entries: list[Entry]) -> tuple[PlayerView | GmView, ...]:
    """Return what the caller may see of those changes of FP that still stand."""
    views: list[PlayerView | GmView] = []
    for entry in entries:
        if entry.void:
            continue
        if view := for_players(entry):
            views.append(view)
        elif table.is_gm:
            views.append(for_gms(entry.record))
    return tuple(views)


def _for_the_table(table: Table, entry: Entry, *with_it: Entry) -> PublicEntry | None:
    """Return an entry's public card. It is its door's live card only if nothing has come since."""
    view = for_players(entry)
    if view is None:
        return None
    door = table.store.doors.get(entry.door_id)
    if isinstance(entry.record, RoomRecord):
        seen = live.room_card(table, entry)
    elif door and party_knows(door):
        seen = public_entry(table, entry, view, door)
        others = [other for other in table.store.ledger.on_card(door.id) if other.ref != entry.ref]
        if all(other.id < entry.id for other in others):
            seen = live.door_card(table, seen, entry, door, others)
    else:
        seen = public_entry(table, entry, view, None)
    traps = (for_players(other) for other in with_it if isinstance(other.record, TrapSprung))
    return replace(seen, sprung=next(traps, None))


def card_now(table: Table, ref: int) -> CardNow | None:
    """Return the card of the door that entry `ref` is at, or None if it should be left alone.

    The card of a door that the party has moved on from is history, unless its entry was undone.
    """
    entry = table.store.ledger.by_ref(ref)
    if entry is None or entry.table_id != table.id or not table.in_this_game(entry):
        return None
    on_another_card = entry.visibility is Visibility.UNSEEN or isinstance(entry.record, RoomRecord)
    if entry.door_id is None or on_another_card:
        return None
    door = table.store.doors.get(entry.door_id)
    if door is None or not party_knows(door):
        return CardNow(entry.door_id, None) if entry.void else None
    if not (entry.void or in_reach(table, door)):
        return None
    return CardNow(door.id, _card(table, door, entry))


def card_after_a_reset(table: Table, name: Name) -> CardNow | None:
    """Return the card of a door that a GM has just reset, if the party is at it."""
    table.require_gm()
    door = prepared_door(table, name)
    last_seen = table.store.ledger.get(door.met) if door.met else None
    if last_seen is None or last_seen.door_id != door.id:
        return None
    return card_now(table, last_seen.ref)


def _card(table: Table, door: Door, fallback: Entry) -> PublicEntry:
    """Return a door's card, with the latest entry on top if that still says how the door stands.

    Otherwise the door itself is on top. With no entry left, its buttons are those of `fallback`.
    """
    entries = table.store.ledger.on_card(door.id)
    sprung = None
    if entries and isinstance(entries[0].record, TrapSprung):
        sprung = entries[0]
    top = next((entry for entry in entries if entry is not sprung), None)
    came_to_it = _coming_to(table, door)
    came_to_it_since = top and came_to_it and came_to_it.id > top.id
    if top and not came_to_it_since and _state_after(top.record) is door.last_seen_state:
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
    match record:
        case AttemptRecord(verdict=verdict) if verdict.opened:
            return DoorState.OPEN
        case DoorMoved(opened=True):
            return DoorState.OPEN
        case DoorLeft():
            return DoorState.LEFT
    return DoorState.SHUT
