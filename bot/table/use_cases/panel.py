"""The GM's panel: the party's room, the latest hidden rolls, waiting finds and the ways out."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from bot.model import limits
from bot.model.doors import Door, Room
from bot.model.records import Entry, RoomRecord, Visibility
from bot.model.results import Exit, Knowledge, Panel, RoomReport, WaitingFind
from bot.model.searches import FindState, Source
from bot.model.views import Monsters, Notice
from bot.store.discoveries import Discovery
from bot.store.dungeon import RoomFeature
from bot.table import knowledge, publishing
from bot.table.doors import party_knows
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
    secrets = table.store.features.in_room(table.id, room or "")
    finds = _discoveries(table, doors)
    return Panel(
        here=_report(table, room or "", doors, secrets),
        knowledge=tuple(_knowledge(doors, secrets, finds)),
        rolls=history.lines(table, _hidden_rolls(table)),
        finds=_to_decide(table, finds),
        exits=exits,
        rooms={} if room else _rooms(table),
        moves=table.state.arrived % limits.LIKE_BUTTONS,
        system=table.settings.system,
        alerts=publishing.latest_alerts(table),
    )


def room_report(table: Table, room: str) -> RoomReport:
    secrets = table.store.features.in_room(table.id, room)
    return _report(table, room, _doors_in(table, room), secrets)


def room_handle(table: Table, room: str) -> int:
    """Return the number by which a GM's button names a room. It lapses at the next import."""
    return stamped(name_hash(room), table.state.imported)


def _doors_in(table: Table, room: str) -> list[Door]:
    doors = table.store.doors.in_room(table.id, room)
    return sorted(doors, key=lambda door: natural_sort_key(door.title))


def _report(table: Table, room: str, doors: list[Door], secrets: list[RoomFeature]) -> RoomReport:
    features = tuple(secret.feature for secret in secrets)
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


def _discoveries(table: Table, doors: list[Door]) -> list[Discovery]:
    """Return all that has been found where the party is, and has not been taken away since."""
    stored = table.store.discoveries
    room = table.state.room
    found = stored.in_room(table.id, room) if room else stored.in_no_room(table.id)
    found += stored.at_doors([door.id for door in doors])
    by_id = {discovery.id: discovery for discovery in found}
    return [discovery for discovery in by_id.values() if not knowledge.is_gone(table, discovery)]


def _to_decide(table: Table, discoveries: list[Discovery]) -> tuple[WaitingFind, ...]:
    """Return the finds that the GM can still do something with.

    Those that wait come first, and then those of the latest search, so that old ones hide no news.
    """
    finds = [find for discovery in discoveries if (find := _undecided(table, discovery))]
    finds.sort(
        key=lambda find: (find.status.state is not FindState.WAITING, -find.ref, find.number)
    )
    return tuple(finds)


def _undecided(table: Table, discovery: Discovery) -> WaitingFind | None:
    """Return a discovery for the panel, or None if there is nothing more to tell of it."""
    finders = [finder for finder in discovery.finders if finder.state is not FindState.DISMISSED]
    status = knowledge.status_of(table, discovery, finders)
    door = table.store.doors.get(discovery.door_id)
    if status.state is FindState.TOLD:
        has_more_to_tell = discovery.told and bool(status.works) and not status.explained
    else:
        is_a_prepared_trap = discovery.source is Source.TRAP and discovery.thing_id is not None
        is_harmless_now = is_a_prepared_trap and door is not None and door.trap is None
        has_more_to_tell = not is_harmless_now
    if not (finders and has_more_to_tell):
        return None
    waiting = [finder for finder in finders if finder.state is FindState.WAITING]
    latest = (waiting or finders)[-1]
    return WaitingFind(
        number=discovery.number,
        ref=latest.ref,
        which=latest.which,
        source=discovery.source,
        status=status,
        door=door.title if door and discovery.source is not Source.DOOR else None,
        finders=tuple(finder.name for finder in finders),
        stops=bool(knowledge.who_would_warn(table, discovery)),
    )


def _knowledge(
    doors: list[Door], secrets: list[RoomFeature], discoveries: list[Discovery]
) -> Iterator[Knowledge]:
    """Yield who knows of each concealed door, trap, sound and secret where the party is."""
    noted: defaultdict[tuple[Source, int | None], tuple[str, ...]] = defaultdict(tuple)
    for discovery in discoveries:
        names = [finder.name for finder in discovery.finders if finder.state is FindState.NOTED]
        noted[discovery.source, discovery.thing_id] += tuple(names)
    told = {(discovery.source, discovery.thing_id) for discovery in discoveries if discovery.told}
    for door in doors:
        table_knows = {}
        if door.spec.concealed:
            table_knows[Source.DOOR] = party_knows(door)
        if door.trap:
            table_knows[Source.TRAP] = bool(door.condition.trap_told)
        if door.spec.sound:
            table_knows[Source.SOUND] = (Source.SOUND, door.id) in told
        for source, is_known in table_knows.items():
            yield Knowledge(source, door.title, is_known, noted[source, door.id])
    for secret in secrets:
        feature = secret.feature
        who = noted[Source.FEATURE, secret.id]
        yield Knowledge(Source.FEATURE, feature.what or "", feature.found, who)


def _exits(table: Table, doors: list[Door]) -> tuple[Exit, ...]:
    """Return the doors of the party's room that it knows of, with where the open ones lead."""
    exits = []
    for door in doors:
        if party_knows(door):
            side = exit_from(table, door)
            beyond = None
            if side is not None:
                beyond = room_beyond(door, side) or "outside"
            exits.append(Exit(door.title, door_for_gms(table, door).handle, beyond))
    return tuple(exits)


def _outer_doors(table: Table) -> tuple[Exit, ...]:
    """Return the doors that a party in no room may come to: those that do not join two rooms."""
    sides = table.store.doors.sides(table.id, unmet=True)
    rooms = Counter(side.door_id for side in sides)
    sides = [side for side in sides if rooms[side.door_id] == 1]
    # A GM finds the door on the map by its room.
    sides.sort(key=lambda side: (natural_sort_key(side.room or ""), natural_sort_key(side.name)))
    return tuple(
        Exit(with_room(side.name, side.room), stamped(side.door_id, table.state.imported))
        for side in sides[: _PLACES + 1]
    )


def _rooms(table: Table) -> dict[str, int]:
    """Return the first of the rooms' handles by name, with one past the limit if there are more."""
    names = sorted(table.store.outline.rooms(table.id), key=natural_sort_key)
    return {name: room_handle(table, name) for name in names[: _PLACES + 1]}
