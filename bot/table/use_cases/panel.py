"""The GM's panel: the party's room, the latest hidden rolls, waiting finds and the ways out."""

from collections import Counter

from bot.model import limits
from bot.model.doors import Door, Room
from bot.model.records import Entry, RoomRecord, Visibility
from bot.model.results import Exit, Panel, PanelFind, RoomReport
from bot.model.searches import FindState, Source
from bot.model.views import Monsters, Notice
from bot.store.discoveries import Discovery
from bot.table import knowledge, publishing
from bot.table.doors import door_handle, party_knows
from bot.table.live import exit_from, room_beyond
from bot.table.table import Table
from bot.table.use_cases import history
from bot.table.visibility import door_for_gms, still_has_secret
from bot.table.which_door import current_door
from bot.text import name_hash, natural_sort_key, stamped, with_room

_ENTRIES = 60
_ROLLS = 6
_PLACES = 50  # Rooms, and doors: two menus of each.


def panel(table: Table) -> Panel:
    """Return all that the caller's panel shows now, and refuse anyone but a GM."""
    table.require_gm()
    room = table.state.room
    doors = _doors_in(table, room) if room else []
    exits = _exits(table, doors) if room else _outer_doors(table)
    current = current_door(table, Visibility.OPEN)
    if current and current.name and current not in doors:
        doors = [current, *doors]
    return Panel(
        here=_report(table, room or "", doors),
        rolls=history.lines(table, _hidden_rolls(table)),
        finds=_finds(table, doors),
        exits=exits,
        rooms={} if room else _rooms(table),
        moves=table.state.arrived % limits.LIKE_BUTTONS,
        system=table.settings.system,
        alerts=publishing.latest_alerts(table),
    )


def room_report(table: Table, room: str) -> RoomReport:
    return _report(table, room, _doors_in(table, room))


def room_handle(table: Table, room: str) -> int:
    """Return the number by which a GM's button names a room. It lapses at the next import."""
    return stamped(name_hash(room), table.state.imported)


def _doors_in(table: Table, room: str) -> list[Door]:
    doors = table.store.doors.in_room(table.id, room)
    return sorted(doors, key=lambda door: natural_sort_key(door.title))


def _report(table: Table, room: str, doors: list[Door]) -> RoomReport:
    features = tuple(secret.feature for secret in table.store.features.in_room(table.id, room))
    prepared = tuple(door_for_gms(table, door) for door in doors)
    described = table.store.rooms.get(table.id, room)
    return RoomReport(Room(room, described.text, described.note), prepared, features)


def _hidden_rolls(table: Table) -> list[Entry]:
    """Return this game's latest rolls that still hold a secret and stand, newest first.

    Fewer entries are searched if they are large, as a whole party's search of a crowded room is.
    """
    rolls = []
    for entry in table.store.ledger.latest_batch(table.id, most=_ENTRIES):
        record = entry.record
        is_a_roll = isinstance(record, Monsters) or not isinstance(record, Notice | RoomRecord)
        stands = table.in_this_game(entry) and not entry.void
        if is_a_roll and stands and still_has_secret(entry):
            rolls.append(entry)
    return rolls[:_ROLLS]


def _finds(table: Table, doors: list[Door]) -> tuple[PanelFind, ...]:
    """Return all that has been found where the party is.

    Those that wait come first, and then those of the latest search, so that old ones hide no news.
    """
    door_ids = [door.id for door in doors]
    found = table.store.discoveries.in_place(table.id, table.state.room, door_ids)
    finds = [find for discovery in found if (find := _find(table, discovery))]
    finds.sort(
        key=lambda find: (find.status.state is not FindState.WAITING, -find.ref, find.number)
    )
    return tuple(finds)


def _find(table: Table, discovery: Discovery) -> PanelFind | None:
    """Return a discovery for the panel, unless it was dismissed, taken away or made harmless."""
    finders = discovery.standing
    if not finders or knowledge.is_gone(table, discovery):
        return None
    door = table.store.doors.get(discovery.door_id)
    is_a_prepared_trap = discovery.source is Source.TRAP and discovery.thing_id is not None
    if is_a_prepared_trap and door and door.trap is None:
        return None
    waiting = [finder for finder in finders if finder.state is FindState.WAITING]
    latest = (waiting or finders)[-1]
    return PanelFind(
        number=discovery.number,
        ref=latest.ref,
        which=latest.which,
        source=discovery.source,
        status=knowledge.status_of(table, discovery, finders),
        door=door.title if door and discovery.source is not Source.DOOR else None,
        finders=tuple(finder.name for finder in finders),
        noted=tuple(finder.name for finder in finders if finder.state is FindState.NOTED),
        stops=bool(knowledge.who_would_warn(table, discovery)),
    )


def _exits(table: Table, doors: list[Door]) -> tuple[Exit, ...]:
    """Return the doors of the party's room that it knows of, with where the open ones lead."""
    exits = []
    for door in doors:
        if party_knows(door):
            side = exit_from(table, door)
            beyond = None
            if side is not None:
                beyond = room_beyond(door, side) or "outside"
            exits.append(Exit(door.title, door_handle(table, door.id), beyond))
    return tuple(exits)


def _outer_doors(table: Table) -> tuple[Exit, ...]:
    """Return the doors that a party in no room may come to: those that do not join two rooms."""
    sides = table.store.doors.sides(table.id, unmet=True)
    rooms = Counter(side.door_id for side in sides)
    sides = [side for side in sides if rooms[side.door_id] == 1]
    # A GM finds the door on the map by its room.
    sides.sort(key=lambda side: (natural_sort_key(side.room or ""), natural_sort_key(side.name)))
    return tuple(
        Exit(with_room(side.name, side.room), door_handle(table, side.door_id))
        for side in sides[: _PLACES + 1]
    )


def _rooms(table: Table) -> dict[str, int]:
    """Return the first of the rooms' handles by name, with one past the limit if there are more."""
    names = sorted(table.store.outline.rooms(table.id), key=natural_sort_key)
    return {name: room_handle(table, name) for name in names[: _PLACES + 1]}
