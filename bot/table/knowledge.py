"""Who knows of each hidden thing, and what **My result** tells a player."""

from collections.abc import Iterable
from typing import assert_never

from msgspec import structs

from bot.errors import Refusal
from bot.model import limits
from bot.model.doors import Door, DoorState
from bot.model.records import AttemptRecord, Entry, Record, RoomRecord, Visibility
from bot.model.searches import Feature, Find, FindState, FindStatus, Note, Source
from bot.model.settings import Tell
from bot.model.ways import WayKey
from bot.store.discoveries import Discovery, Finder
from bot.table.actors import is_a_gm
from bot.table.doors import party_knows
from bot.table.table import STALE, Table
from bot.text import key, name_hash

# Storing what a search found


def record_finds(table: Table, entry: Entry, door: Door | None) -> None:
    """Store who found each prepared thing in a new search, at `door` or else of the room."""
    search = entry.search
    if search is None or not search.refereed:
        return
    if entry.visibility is not Visibility.UNSEEN:
        mark_searched(table, search.room, door)
    finds = []
    for which, find in enumerate(search.finds):
        discovery_id = None
        if find.found and find.status.what and find.id is not None:
            discovery = _earlier_discovery(table, find, find.id) or discover(table, entry, find)
            _credit(table, discovery, entry, which)
            discovery_id = discovery.id
        finds.append(structs.replace(find, discovery_id=discovery_id))
    if any(find.discovery_id for find in finds):
        save_finds(table, entry, finds)


def mark_searched(table: Table, room: str | None, door: Door | None) -> None:
    """Put **My result** on a door's cards from now on, or with no `door` on a room's."""
    if door:
        doors = [door]
    elif room:
        table.store.discoveries.mark_searched(table.id, room)
        # It is a search of the room that finds the trap on an opening.
        doors = [door for door in table.store.doors.in_room(table.id, room) if door.spec.opening]
    else:
        return
    for searched in doors:
        if party_knows(searched) and not searched.condition.searched:
            searched.condition = structs.replace(searched.condition, searched=True)
            table.store.doors.save_condition(searched)


def _earlier_discovery(table: Table, find: Find, thing_id: int) -> Discovery | None:
    """Return the discovery of the very thing that was found, if someone found it before.

    One in other words was of something that has since been replaced, and is withdrawn.
    """
    room = key(table.state.room or "")
    for earlier in table.store.discoveries.of_thing(table.id, find.source, thing_id):
        if find.source in (Source.HERE, Source.DOOR) and earlier.room != room:
            continue
        same_words = key(earlier.what or "") == key(find.status.what or "")
        hidden_again = earlier.told and not table_knows(table, earlier)
        if same_words and not hidden_again:
            return earlier
        earlier.withdrawn = True
        table.store.discoveries.save(earlier)
    return None


def discover(table: Table, entry: Entry, find: Find) -> Discovery:
    """Store a new discovery of one of a search's finds, as yet with no finders."""
    assert entry.search is not None
    at_a_door = find.source in (Source.DOOR, Source.TRAP, Source.SOUND)
    discovery = Discovery(
        table_id=table.id,
        source=find.source,
        thing_id=find.id if find.status.what else None,
        room=key(entry.search.room or ""),
        door_id=(find.id or entry.door_id) if at_a_door else None,
        what=find.status.what,
        works=find.status.works,
    )
    table.store.discoveries.save(discovery)
    return discovery


def _credit(table: Table, discovery: Discovery, entry: Entry, which: int) -> None:
    """Add those who found a thing in a new search. Whoever knew of it still does."""
    if discovery.told:
        state = FindState.TOLD
    elif table.settings.tell is Tell.AUTO and not table.is_gm:
        state = FindState.NOTED
    else:
        state = FindState.WAITING
    unchanged = {
        finder.actor_id
        for finder in discovery.finders
        if finder.state.known or finder.state is state
    }
    new = [actor_id for actor_id in finder_ids(entry, which) if actor_id not in unchanged]
    table.store.discoveries.add_finders(discovery, new, entry, which, state)


def finder_ids(entry: Entry, which: int) -> list[int]:
    assert entry.search is not None
    searchers = (entry.actor_id,) if entry.actor_id else entry.search.actors
    rolls = zip(searchers, entry.search.finds[which].rolls, strict=False)
    return [actor_id for actor_id, roll in rolls if roll.success]


def save_finds(table: Table, entry: Entry, finds: list[Find]) -> None:
    entry.record = _with_finds(entry, finds)
    table.store.ledger.save(entry)


def _with_finds(entry: Entry, finds: list[Find]) -> Record:
    assert entry.search is not None
    search = structs.replace(entry.search, finds=tuple(finds))
    if isinstance(entry.record, AttemptRecord):
        return structs.replace(entry.record, result=search)
    return search


# What has become of a find


def as_it_stands(table: Table, entry: Entry) -> Record:
    """Return an entry's record, with each find saying what has become of it, for a GM."""
    if entry.search is None or not table.in_this_game(entry):
        return entry.record
    finds = []
    for which, find in enumerate(entry.search.finds):
        status = find.status
        if find.discovery_id and (discovery := table.store.discoveries.get(find.discovery_id)):
            its_finders = finder_ids(entry, which)
            finders = [finder for finder in discovery.finders if finder.actor_id in its_finders]
            status = status_of(table, discovery, finders)
        elif find.found and not find.discovery_id:  # The GM may make something up.
            status = structs.replace(status, state=FindState.WAITING)
        finds.append(structs.replace(find, status=status))
    return _with_finds(entry, finds)


def status_of(table: Table, discovery: Discovery, finders: list[Finder]) -> FindStatus:
    """Return a discovery in the GM's latest words, and how far it has reached these finders."""
    what, works = latest_words(table, discovery)
    if discovery.told or table_knows(table, discovery):
        return FindStatus(what, works, FindState.TOLD, discovery.explained)
    noted = [finder for finder in finders if finder.state is FindState.NOTED]
    waits = any(finder.state is FindState.WAITING for finder in finders)
    if waits and not is_gone(table, discovery):
        return FindStatus(what, works, FindState.WAITING)
    if noted:
        explained = all(finder.explained for finder in noted)
        return FindStatus(what, works, FindState.NOTED, explained)
    return FindStatus(what, works, FindState.DISMISSED)


def latest_words(table: Table, discovery: Discovery) -> tuple[str | None, str | None]:
    """Return what a thing is and how it works, as last prepared. What was told stays as it was."""
    prepared = _as_prepared(table, discovery)
    if prepared is None:
        return discovery.what, discovery.works
    what = discovery.what if discovery.told else prepared.what
    return what, prepared.works


def is_gone(table: Table, discovery: Discovery) -> bool:
    """Return whether the GM has removed what was found, or moved it out of the searched room."""
    if discovery.withdrawn:
        return True
    if discovery.thing_id is None:
        return False
    if discovery.source is Source.DOOR and (door := table.store.doors.get(discovery.door_id)):
        return not party_knows(door) and discovery.room not in map(key, door.spec.room)
    return _as_prepared(table, discovery) is None


def table_knows(table: Table, discovery: Discovery) -> bool:
    """Return whether the table knows of a thing as it is now, by whatever means."""
    prepared = _as_prepared(table, discovery)
    return discovery.told if prepared is None else prepared.found


def _as_prepared(table: Table, discovery: Discovery) -> Feature | None:
    """Return the thing that was found as it is prepared now, or None if it is not."""
    if discovery.thing_id is None or discovery.withdrawn:
        return None
    if discovery.source is Source.HERE:
        return table.state.feature
    if discovery.source is Source.FEATURE:
        secret = table.store.features.get(discovery.thing_id)
        return secret.feature if secret else None
    door = table.store.doors.get(discovery.door_id)
    if door is None:
        return None
    match discovery.source:
        case Source.DOOR:
            return Feature(door.title, door.spec.works, found=party_knows(door))
        case Source.TRAP:
            return Feature(door.spec.trap, found=door.condition.trap_told == door.spec.trap)
        case Source.SOUND:
            return Feature(door.spec.sound, found=discovery.told)
    assert_never(discovery.source)


def who_would_warn(table: Table, discovery: Discovery) -> list[Finder]:
    """Return the finders who would stop the party at a trap, sooner than see it go off.

    They are the players' characters whose find of it still waits for the GM.
    """
    is_a_prepared_trap = discovery.source is Source.TRAP and discovery.thing_id is not None
    is_settled = discovery.told or discovery.withdrawn or table_knows(table, discovery)
    if is_settled or not is_a_prepared_trap:
        return []
    door = table.store.doors.get(discovery.door_id)
    if door is None or door.trap is None:
        return []
    return [
        finder
        for finder in discovery.finders
        if finder.state is FindState.WAITING and finder.met and not is_a_gm(table, finder.user_id)
    ]


# What a player is told


def my_result(table: Table, ref: int) -> tuple[Note, ...]:
    """Return all that the caller knows of a card's door or room, or else of its search.

    A find that has not been passed on looks like a miss.
    """
    entry = table.entry(ref)
    if not table.in_this_game(entry):
        raise Refusal(STALE)
    search = entry.search
    if isinstance(entry.record, RoomRecord):
        return _notes(table, _in_room(table, entry.record.room))
    is_public = entry.visibility is not Visibility.UNSEEN
    if entry.door_id and (search or is_public):
        return _notes(table, table.store.discoveries.at_doors([entry.door_id]))
    if search is None:
        raise Refusal(STALE)
    if search.room:
        return _notes(table, _in_room(table, search.room))
    if is_public and table.caller.user_id not in search.users:
        raise Refusal("That is someone else's search. Make your own with `/search`.")
    return notes_in(table, entry)


def notes_in(table: Table, entry: Entry) -> tuple[Note, ...]:
    """Return what the caller knows of the things that one search found."""
    return _notes(table, _found_in(table, entry))


def _found_in(table: Table, entry: Entry) -> list[Discovery]:
    finds = entry.search.finds if entry.search and not entry.void else ()
    stored = [table.store.discoveries.get(find.discovery_id) for find in finds if find.discovery_id]
    return [discovery for discovery in stored if discovery]


def pressed_note(table: Table, ref: int, mark: int) -> Discovery:
    """Return what the caller's note with this button is of, or refuse the card as out of date."""
    for discovery in _found_in(table, table.entry(ref)):
        note = _note(table, discovery)
        if note and note.ref and note.mark == mark:
            return discovery
    raise Refusal("That card is out of date. **My result** has what you know now.")


def has_note_of_trap(table: Table, door: Door) -> bool:
    """Return whether the caller has been told of a trap on a door, be it still there or not."""
    found = table.store.discoveries.at_doors([door.id])
    traps = [discovery for discovery in found if discovery.source is Source.TRAP]
    return any(own_finders(table, trap) for trap in traps)


def _in_room(table: Table, room: str | None) -> list[Discovery]:
    """Return all that was found in a room, and at its known doors from their other sides."""
    if room is None:
        return []
    doors = [door.id for door in table.store.doors.in_room(table.id, room) if party_knows(door)]
    return table.store.discoveries.in_place(table.id, room, doors)


def _notes(table: Table, discoveries: Iterable[Discovery]) -> tuple[Note, ...]:
    """Return the discoveries that the caller knows of, oldest first but their own before all."""
    oldest_first = sorted(discoveries, key=lambda discovery: (discovery.told, discovery.id))
    return tuple(note for discovery in oldest_first if (note := _note(table, discovery)))


def own_finders(table: Table, discovery: Discovery) -> list[Finder]:
    """Return those of the caller's characters who found a thing, and have been told so."""
    me = table.caller.user_id
    return [finder for finder in discovery.finders if finder.user_id == me and finder.state.known]


def _note(table: Table, discovery: Discovery) -> Note | None:
    """Return a discovery in the words that the caller was given, or None if they were not."""
    own = own_finders(table, discovery)
    if not discovery.what or not (own or discovery.told):
        return None
    explained = discovery.explained or any(finder.explained for finder in own)
    door = None if discovery.source is Source.DOOR else table.store.doors.get(discovery.door_id)
    door_name = door.title if door and party_knows(door) else None
    trapped = door if discovery.source is Source.TRAP else None
    # A mark is never 0, which on a button means that it is no note's.
    mark = 1 + name_hash(f"{discovery.what} {door_name}") % (limits.LIKE_BUTTONS - 1)
    return Note(
        source=discovery.source,
        what=discovery.what,
        works=discovery.works_told if explained else None,
        door=door_name,
        told=discovery.told,
        ref=own[0].ref if own else None,
        mark=mark,
        may_tell=table.settings.tell is Tell.AUTO and not discovery.told,
        may_disarm=trapped is not None and _has_yet_to_disarm(table, trapped, own),
    )


def _has_yet_to_disarm(table: Table, door: Door, finders: list[Finder]) -> bool:
    """Return whether a note should offer **Disarm**. After a first try, the door's card does."""
    if door.state is not DoorState.SHUT and not door.spec.opening:
        return False
    tries = [table.store.doors.tries(door.id, finder.actor_id, WayKey.DISARM) for finder in finders]
    return any(tried.terms is None for tried in tries)
