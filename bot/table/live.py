"""What a door's or a room's card shows besides its newest entry, and what it offers to do next."""

from collections.abc import Iterable
from dataclasses import replace

from bot.model.doors import Door, DoorState
from bot.model.records import AttemptRecord, Entry
from bot.model.results import Offers, PublicEntry, Tally
from bot.model.views import DoorLeft, DoorMoved, DoorShown, PlayerView
from bot.model.ways import Forced, WayKey
from bot.table.actors import is_npc
from bot.table.doors import in_partys_room, in_reach, is_elsewhere, partys_side
from bot.table.table import Table
from bot.table.visibility import for_players, forcer_for_players, view_of_door
from bot.table.ways import WAYS
from bot.table.ways.way import simply_opens, system_at
from rules.gurps import Outcome

LINES = 8
"""The most entries that one card shows."""
_MOST_FORCERS = 20


def add_to_card(table: Table, entry: Entry, door: Door) -> list[Entry]:
    """Put an entry on its door's card from now on, and return those that were there before."""
    earlier = table.store.ledger.on_card(door.id)
    if not isinstance(entry.record, DoorShown):  # Coming to a door is nothing that was tried.
        table.store.ledger.set_card(door.id, [entry, *earlier][:LINES])
    return earlier


def door_card(
    table: Table, public: PublicEntry, entry: Entry, door: Door, earlier: list[Entry]
) -> PublicEntry:
    """Return a public entry with all else that its door's card shows, such as `earlier` ones."""
    offers = Offers() if isinstance(entry.record, DoorLeft) else offers_at(table, door)
    ways = offers.ways
    if _seen_to_hold(table, [entry, *earlier]):
        ways = tuple(way for way in ways if way is not WayKey.OPEN)
    return replace(
        public,
        subject=door.id,
        earlier=_views(earlier),
        forcers=_forcers(table, door, entry),
        door=view_of_door(table, door) if door.name else None,
        offers=replace(offers, ways=ways, my_result=door.condition.searched),
        gm_view=public.gm_view or door.condition.searched,
    )


def room_card(table: Table, arrival: Entry) -> PublicEntry:
    """Return the card of the room that the party came to in `arrival`, with the searches there."""
    view = for_players(arrival)
    assert view is not None, "entering a room is never hidden"
    room = table.state.room
    searched = room is not None and table.store.discoveries.was_searched(table.id, room)
    # Under `tell:auto`, the next entry tells of a trap that went off on the way in.
    following = table.store.ledger.get(arrival.id + 1) if arrival.trap else None
    sprung = for_players(following) if following and following.ref == arrival.ref else None
    return PublicEntry(
        arrival.ref,
        view,
        subject=-arrival.id,
        offers=Offers(my_result=searched),
        earlier=_views(table.store.ledger.searches_since(arrival, most=LINES)),
        searches=table.store.ledger.count_searches_since(arrival),
        sprung=sprung,
    )


def _views(entries: Iterable[Entry]) -> tuple[PlayerView, ...]:
    return tuple(view for view in map(for_players, entries) if view)


def _seen_to_hold(table: Table, newest_first: list[Entry]) -> bool:
    """Return whether a door has withstood a try since it or the party last moved."""
    for entry in newest_first:
        if isinstance(entry.record, DoorMoved) or entry.id < table.state.arrived:
            return False
        if isinstance(entry.record, AttemptRecord) and entry.record.verdict.way.gets_past:
            return not entry.record.verdict.opened
    return False


def _forcers(table: Table, door: Door, top: Entry) -> tuple[Tally, ...]:
    """Return the tally of players' characters at a door, unless the entry on `top` gives it all."""
    forcers = table.store.actors.forcing(door.id, _MOST_FORCERS)
    if len(forcers) == 1 and _gives_the_count(top, forcers[0].actor.id, forcers[0].way):
        return ()
    tallies = [
        forcer_for_players(table, door, actor, way, tries)
        for actor, way, tries in forcers
        if not is_npc(table, actor)
    ]
    return tuple(tally for tally in tallies if tally.attempts)


def _gives_the_count(entry: Entry, actor_id: int, way: WayKey) -> bool:
    """Return whether an entry's own card says how many attempts an actor has made by one way."""
    record = entry.record
    if not isinstance(record, AttemptRecord):
        return False
    not_tried = isinstance(record.result, Forced) and record.result.seen.outcome is Outcome.CANNOT
    return entry.actor_id == actor_id and record.verdict.way is way and not not_tried


def offers_at(table: Table, door: Door | None) -> Offers:
    """Return what a door's card has buttons for.

    That is the same at every door of secret strength, so that the buttons give nothing away.
    """
    if door is None or is_elsewhere(table, door):
        return Offers()
    prepared = door.name is not None
    if door.state is DoorState.SHUT:
        return Offers(_ways_at_shut_door(table, door), prepared)
    may_disarm = door.spec.opening and WAYS[WayKey.DISARM].is_offered(door)
    return Offers(
        ways=(WayKey.DISARM,) if may_disarm else (),
        prepared=prepared,
        go_through=in_reach(table, door) and exit_from(table, door) is not None,
    )


def _ways_at_shut_door(table: Table, door: Door) -> tuple[WayKey, ...]:
    system = system_at(table, door)
    ways = [way for way in WAYS.values() if way.system in (None, system)]
    offered = [way.key for way in ways if way.is_offered(door)]
    needless = set()
    if WayKey.DISARM in offered:
        needless.add(WayKey.TRAPS)
    known_to_hold = not door.spec.secret and not simply_opens(table, door)
    if known_to_hold:
        needless.add(WayKey.OPEN)
    return tuple(way for way in offered if way not in needless)


def exit_from(table: Table, door: Door) -> int | None:
    """Return the side of an open door that the party would come out on, as `room_beyond` takes it.

    It is None if the door is shut, is in no room, or is not where the party is.
    """
    rooms = door.spec.room
    if door.state is not DoorState.OPEN or not rooms:
        return None
    if in_partys_room(table, door):
        return 1 - partys_side(table, door)
    in_no_room = table.state.room is None
    could_be_at_it = in_no_room and not is_elsewhere(table, door)
    if len(rooms) == 1:  # The party is outside that room, and would go in.
        return 0 if could_be_at_it or in_reach(table, door) else None
    return 1 - door.side if could_be_at_it else None


def room_beyond(door: Door, side: int) -> str | None:
    """Return the room on one side of a door. Outside a door with one room, there is none."""
    return door.spec.room[side] if side < len(door.spec.room) else None
