"""What a live card shows besides its newest entry: the earlier ones at its door or in its room."""

from collections.abc import Iterable
from dataclasses import replace

from bot.model.records import AttemptRecord, Entry
from bot.model.results import ForcingTally, LiveCard, Offers, PublicEntry
from bot.model.views import DoorLeft, DoorMoved, DoorShown, PlayerView
from bot.model.ways import Forced, WayKey
from bot.store.doors import Door
from bot.table.doors.offers import offers_at, without
from bot.table.people.party import is_npc
from bot.table.table import Table
from bot.table.visibility import for_players, forcer_for_players, view_of_door
from rules.gurps import Outcome

LINES = 8
_MOST_FORCERS = 20


def door_card(
    table: Table, seen: PublicEntry, entry: Entry, door: Door, earlier: list[Entry]
) -> PublicEntry:
    """Return a public entry with all else that its door's card shows, such as `earlier` ones."""
    offers = Offers() if isinstance(entry.record, DoorLeft) else offers_at(table, door)
    if _seen_to_hold(table, [entry, *earlier]):
        offers = without(offers, WayKey.OPEN)
    return replace(
        seen,
        live=LiveCard(door.id),
        earlier=_views(earlier),
        forcers=_forcers(table, door, entry),
        door=view_of_door(table, door) if door.name else None,
        offers=replace(offers, my_result=door.condition.searched),
        gm_view=seen.gm_view or door.condition.searched,
    )


def _forcers(table: Table, door: Door, top: Entry) -> tuple[ForcingTally, ...]:
    """Return the tally of players' characters at a door, unless the entry on `top` gives it all."""
    tried = table.store.tallies.by_strength(door.id, _MOST_FORCERS)
    if len(tried) == 1 and _gives_the_count(top, tried[0].actor_id, tried[0].way):
        return ()
    actors = table.store.actors.by_id([tally.actor_id for tally in tried])
    forcers = []
    for actor_id, way, tries in tried:
        actor = actors.get(actor_id)
        if actor and not is_npc(table, actor):
            forcers.append(forcer_for_players(table, door, actor, way, tries))
    return tuple(forcer for forcer in forcers if forcer.attempts)


def _gives_the_count(entry: Entry, actor_id: int, way: WayKey) -> bool:
    """Return whether an entry's own card says how many attempts an actor has made by one way."""
    record = entry.record
    if not isinstance(record, AttemptRecord):
        return False
    not_tried = isinstance(record.result, Forced) and record.result.seen.outcome is Outcome.CANNOT
    return entry.actor_id == actor_id and record.verdict.way is way and not not_tried


def _seen_to_hold(table: Table, entries: list[Entry]) -> bool:
    """Return whether a door has withstood a try since it or the party last moved."""
    for entry in entries:
        if isinstance(entry.record, DoorMoved) or entry.id < table.state.arrived:
            return False
        if isinstance(entry.record, AttemptRecord) and entry.record.verdict.way.gets_past:
            return not entry.record.verdict.opened
    return False


def add_to_card(table: Table, entry: Entry, door: Door) -> list[Entry]:
    """Put an entry on its door's card from now on, and return those that were there before."""
    earlier = table.store.cards.at_door(door.id)
    if not isinstance(entry.record, DoorShown):  # Coming to a door is nothing that was tried.
        table.store.cards.set_at_door(door.id, [entry, *earlier][:LINES])
    return earlier


def room_card(table: Table, room: Entry) -> PublicEntry:
    """Return the card of the room that the party entered in `room`, with the searches there."""
    view = for_players(room)
    assert view is not None, "entering a room is never hidden"
    name = table.state.room or ""
    # Under `tell:auto`, the next entry tells of a trap that went off on the way in.
    after = table.store.ledger.get(room.id + 1) if room.trap else None
    told = after if after and after.ref == room.ref else None
    return PublicEntry(
        room.ref,
        view,
        live=LiveCard(-room.id),
        offers=Offers(
            my_result=bool(name) and table.store.discoveries.was_searched(table.id, name)
        ),
        earlier=_views(table.store.cards.searches_since(room, most=LINES)),
        searches=table.store.cards.count_searches_since(room),
        sprung=for_players(told) if told else None,
    )


def _views(entries: Iterable[Entry]) -> tuple[PlayerView, ...]:
    """Return the players' view of each entry that they may know of."""
    return tuple(filter(None, map(for_players, entries)))
