"""The GM's panel: the party's room, the latest hidden rolls, waiting finds and the ways out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from bot.model import limits
from bot.model.records import Entry, RoomRecord, Visibility
from bot.model.results import Exit, Knowledge, Panel, RoomReport, WaitingFind
from bot.model.searches import Find, Source
from bot.model.views import Monsters, Notice
from bot.store.doors import Door
from bot.store.features import RoomFeature
from bot.table import alerts
from bot.table.doors.access import party_knows
from bot.table.doors.finding import current_door
from bot.table.doors.offers import exit_from, room_beyond
from bot.table.history import log
from bot.table.searches.wording import is_known, with_latest_words
from bot.table.table import Table
from bot.table.visibility import door_for_gms, still_has_secret
from bot.text import name_hash, natural_sort_key, with_room

_ENTRIES = 60
_ROLLS = 6
_PLACES = 50  # Rooms, and doors: two menus of each.


def panel(table: Table) -> Panel:
    """Return all that the caller's panel shows now, and refuse anyone but a GM."""
    table.require_gm()
    store, state = table.store, table.state
    entries = _latest(table)
    doors = _by_title(store.doors.in_room(table.id, state.room)) if state.room else []
    exits = _exits(table, doors) if state.room else _outer_doors(table)
    current = current_door(table, Visibility.OPEN)
    if current and current.name and current not in doors:
        doors = [current, *doors]
    secrets = store.features.in_room(table.id, state.room or "")
    finds = list(_finds(table, entries))
    return Panel(
        room=_report(table, state.room or "", doors, secrets),
        knowledge=tuple(_knowledge(table, doors, secrets, finds)),
        rolls=log.lines(table, list(islice(filter(_is_a_hidden_roll, entries), _ROLLS))),
        finds=_waiting(table, finds),
        exits=exits,
        rooms=() if state.room else _rooms(table),
        moves=state.arrived % limits.LIKE_BUTTONS,
        system=table.settings.system,
        alerts=alerts.latest(table),
    )


def room_report(table: Table, room: str) -> RoomReport:
    """Return all that a GM has prepared in a room."""
    doors = _by_title(table.store.doors.in_room(table.id, room))
    return _report(table, room, doors, table.store.features.in_room(table.id, room))


def _by_title(doors: list[Door]) -> list[Door]:
    return sorted(doors, key=lambda door: natural_sort_key(door.title))


def _report(table: Table, room: str, doors: list[Door], secrets: list[RoomFeature]) -> RoomReport:
    """Return a room's report, with its doors and secrets in the order given."""
    features = tuple(each.feature for each in secrets)
    prepared = tuple(door_for_gms(table, door) for door in doors)
    described = table.store.rooms.get(table.id, room)
    return RoomReport(room, prepared, features, described.text, described.note)


def same_finds(table: Table, find: Find) -> list[WaitingFind]:
    """Return the finds of the same thing as `find`, of which a panel shows only one."""
    return [
        each for each in _finds(table, _latest(table)) if _identity(each.find) == _identity(find)
    ]


def _latest(table: Table) -> list[Entry]:
    """Return this game's latest entries that have not been undone, newest first.

    There are fewer if they are large, as a whole party's search of a crowded room is.
    """
    latest = table.store.ledger.batch(table.id, None, unseen=True, most=_ENTRIES)
    return [entry for entry in latest if table.in_this_game(entry) and not entry.void]


def _is_a_hidden_roll(entry: Entry) -> bool:
    record = entry.record
    rolled = isinstance(record, Monsters) or not isinstance(record, Notice | RoomRecord)
    return rolled and still_has_secret(entry)


def _finds(table: Table, entries: list[Entry]) -> Iterator[WaitingFind]:
    """Yield each prepared thing that these entries found here, whatever has become of it since."""
    for entry in takewhile(lambda entry: entry.id > table.state.arrived, entries):
        if entry.search and any(each.found and each.status.what for each in entry.search.finds):
            search = with_latest_words(table, entry).search
            assert search is not None
            for which, find in enumerate(search.finds):
                if find.found and find.status.what:
                    yield WaitingFind(entry.ref, which, find, search.finders(find))


def _identity(find: Find) -> tuple[Source, int | None]:
    """Return a key that is equal for all finds of the same hidden thing."""
    return find.source, find.id


def _waiting(table: Table, finds: list[WaitingFind]) -> tuple[WaitingFind, ...]:
    """Return the finds that wait for the GM: one of each undecided thing, then the unexplained.

    An unexplained one is known to its finder, who has yet to be told how it works.
    """
    undecided: dict[object, WaitingFind | None] = {}
    to_explain = []
    for each in finds:
        status = each.find.status
        if status.finder_knows:
            explained = status.works_announced if status.told else status.works_told
            to_explain += [each] if status.works and not explained else []
        elif _identity(each.find) not in undecided:
            settled = status.dismissed or is_known(table, each.find) or _is_spent(table, each.find)
            undecided[_identity(each.find)] = None if settled else each
        elif newer := undecided[_identity(each.find)]:
            finders = tuple(dict.fromkeys((*each.finders, *newer.finders)))
            undecided[_identity(each.find)] = replace(newer, finders=finders)
    return (*reversed([*filter(None, undecided.values())]), *to_explain)


def _is_spent(table: Table, find: Find) -> bool:
    """Return whether a find is a trap that has since been disarmed or gone off."""
    door = table.store.doors.get(find.id) if find.source is Source.TRAP else None
    return door is not None and door.trap is None


def _knowledge(
    table: Table, doors: list[Door], secrets: list[RoomFeature], finds: list[WaitingFind]
) -> Iterator[Knowledge]:
    """Yield who knows of each concealed door, trap, sound and secret where the party is."""
    noted: defaultdict[object, dict[str, None]] = defaultdict(dict)
    for each in finds:
        if each.find.status.noted:
            noted[_identity(each.find)] |= dict.fromkeys(each.finders)
    for door in doors:
        for source, is_there, told in (
            (Source.DOOR, door.spec.concealed, party_knows(table, door)),
            (Source.TRAP, door.trap, door.condition.trap_told),
            (Source.SOUND, door.spec.sound, door.condition.sound_told),
        ):
            if is_there:
                yield Knowledge(source, door.title, bool(told), tuple(noted[source, door.id]))
    for secret in secrets:
        who, feature = tuple(noted[Source.FEATURE, secret.id]), secret.feature
        yield Knowledge(Source.FEATURE, feature.what or "", feature.found, who)


def _exits(table: Table, doors: list[Door]) -> tuple[Exit, ...]:
    """Return the doors of the party's room that it knows of, with where the open ones lead."""
    exits = []
    for door in doors:
        if party_knows(table, door):
            side = exit_from(table, door)
            beyond = None if side is None else room_beyond(door, side) or "outside"
            exits.append(Exit(door.title, door_for_gms(table, door).handle, beyond))
    return tuple(exits)


def _outer_doors(table: Table) -> tuple[Exit, ...]:
    """Return the doors that a party in no room may come to: those that do not join two rooms."""
    sides = table.store.doors.sides(table.id, unmet=True)
    rooms = Counter(side.door_id for side in sides)
    sides = [side for side in sides if rooms[side.door_id] == 1]
    # A GM finds the door on the map by its room.
    sides.sort(key=lambda side: (natural_sort_key(side.room or ""), natural_sort_key(side.name)))
    labels = [with_room(side.name, side.room) for side in sides]
    return tuple(Exit(label, name_hash(label)) for label in labels[: _PLACES + 1])


def _rooms(table: Table) -> tuple[str, ...]:
    """Return the first of the prepared rooms' names, with one past the limit if there are more."""
    return tuple(sorted(table.store.outline.rooms(table.id), key=natural_sort_key)[: _PLACES + 1])
