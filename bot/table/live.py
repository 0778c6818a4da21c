"""What a door's or a room's card shows besides its newest entry, and what it offers to do next."""

from collections.abc import Iterable
from dataclasses import replace

from bot.model.doors import Door, DoorState
from bot.model.records import AttemptRecord, Entry
from bot.model.results import Offers, PublicEntry, Tally
from bot.model.views import DoorLeft, DoorMoved, DoorShown, PlayerView
from bot.model.ways import Forced, WayKey
from bot.table.actors import is_npc
from bot.table.doors import Access, access, in_partys_room, in_reach
from bot.table.table import Table
from bot.table.visibility import for_players, forcer_for_players, view_of_door
from bot.table.ways import WAYS
from bot.table.ways.way import simply_opens, system_at
from bot.text import key
from rules.gurps import Outcome


def offers_at(table: Table, door: Door | None) -> Offers:
    """Return what a door's card has buttons for.

    That is the same at every door of secret strength, so that the buttons give nothing away.
    """
    if door is None or access(table, door) is Access.ELSEWHERE:
        return Offers()
    prepared = door.name is not None
    if door.state is not DoorState.SHUT:
        disarm = door.spec.opening and WAYS[WayKey.DISARM].is_offered(door)
        go_through = in_reach(table, door) and exit_from(table, door) is not None
        return Offers((WayKey.DISARM,) if disarm else (), prepared, go_through)
    systems = None, system_at(table, door)
    ways = [way.key for way in WAYS.values() if way.system in systems and way.is_offered(door)]
    offers = Offers(tuple(ways), prepared)
    if WayKey.DISARM in ways:
        offers = without(offers, WayKey.TRAPS)
    known_to_hold = not door.spec.secret and not simply_opens(table, door)
    return without(offers, WayKey.OPEN) if known_to_hold else offers


def without(offers: Offers, unwanted: WayKey) -> Offers:
    """Return `offers` with one way taken out."""
    return replace(offers, ways=tuple(way for way in offers.ways if way is not unwanted))


def exit_from(table: Table, door: Door) -> int | None:
    """Return the side of an open door that the party would come out on, as `room_beyond` takes it.

    It is None if the door is shut, is in no room, or is not where the party is.
    """
    rooms = door.spec.room
    if door.state is not DoorState.OPEN or not rooms:
        return None
    if in_partys_room(table, door):
        return 1 - [*map(key, rooms)].index(key(table.state.room or ""))
    if table.state.room is None and access(table, door) is not Access.ELSEWHERE:
        return 1 - door.side if rooms[1:] else 0
    return 0 if not rooms[1:] and in_reach(table, door) else None


def room_beyond(door: Door, side: int) -> str | None:
    """Return the room on one side of a door. Outside a door with one room, there is none."""
    return door.spec.room[side] if side < len(door.spec.room) else None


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
        live=door.id,
        earlier=_views(earlier),
        forcers=_forcers(table, door, entry),
        door=view_of_door(table, door) if door.name else None,
        offers=replace(offers, my_result=door.condition.searched),
        gm_view=seen.gm_view or door.condition.searched,
    )


def _forcers(table: Table, door: Door, top: Entry) -> tuple[Tally, ...]:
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
        live=-room.id,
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
