"""**My result**: what a player has been told, privately or with the table."""

from collections.abc import Iterable

from bot.errors import Refusal
from bot.model import limits
from bot.model.doors import DoorState
from bot.model.records import Entry, RoomRecord, Visibility
from bot.model.searches import Note, Source
from bot.model.settings import Tell
from bot.model.ways import WayKey
from bot.store.discoveries import Discovery, Finder
from bot.store.doors import Door
from bot.table.doors.access import party_knows
from bot.table.table import STALE, Table
from bot.text import name_hash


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
    if entry.door_id and (search or entry.visibility is not Visibility.UNSEEN):
        return _notes(table, table.store.discoveries.at_doors([entry.door_id]))
    if search is None:
        raise Refusal(STALE)
    if search.room:
        return _notes(table, _in_room(table, search.room))
    if entry.visibility is not Visibility.UNSEEN and table.caller.user_id not in search.users:
        raise Refusal("That is someone else's search. Make your own with `/search`.")
    return notes_in(table, entry)


def notes_in(table: Table, entry: Entry) -> tuple[Note, ...]:
    """Return what the caller knows of the things that one search found."""
    finds = entry.search.finds if entry.search and not entry.void else ()
    ids = [find.discovery_id for find in finds if find.discovery_id]
    return _notes(table, filter(None, map(table.store.discoveries.get, ids)))


def pressed_note(table: Table, ref: int, mark: int) -> Note:
    """Return the caller's note whose button was pressed, or refuse the card as out of date."""
    for note in notes_in(table, table.entry(ref)):
        if note.ref and note.mark == mark:
            return note
    raise Refusal("That card is out of date. **My result** has what you know now.")


def has_note_of_trap(table: Table, door: Door) -> bool:
    """Return whether the caller has been told of a trap on a door, be it still there or not."""
    found = table.store.discoveries.at_doors([door.id])
    return any(own_finders(table, trap) for trap in found if trap.source is Source.TRAP)


def _in_room(table: Table, room: str | None) -> list[Discovery]:
    """Return all that was found in a room, and at its doors from their other sides."""
    if room is None:
        return []
    store = table.store
    doors = [door.id for door in store.doors.in_room(table.id, room) if party_knows(table, door)]
    return store.discoveries.in_room(table.id, room) + store.discoveries.at_doors(doors)


def _notes(table: Table, discoveries: Iterable[Discovery]) -> tuple[Note, ...]:
    """Return the discoveries that the caller knows of, each once, and their own secrets first."""
    by_id = {discovery.id: discovery for discovery in discoveries}
    notes = [_note(table, by_id[discovery_id]) for discovery_id in sorted(by_id)]
    return tuple(sorted(filter(None, notes), key=lambda note: note.told))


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
    door_name = door.title if door and party_knows(table, door) else None
    trapped = door if discovery.source is Source.TRAP else None
    return Note(
        source=discovery.source,
        what=discovery.what,
        works=discovery.works_told if explained else None,
        door=door_name,
        told=discovery.told,
        ref=own[0].ref if own else None,
        which=own[0].which if own else 0,
        mark=1 + name_hash(f"{discovery.what} {door_name}") % (limits.LIKE_BUTTONS - 1),
        may_tell=table.settings.tell is Tell.AUTO and not discovery.told,
        may_disarm=trapped is not None and _has_yet_to_disarm(table, trapped, own),
        door_id=discovery.door_id,
    )


def _has_yet_to_disarm(table: Table, door: Door, finders: list[Finder]) -> bool:
    """Return whether a note should offer **Disarm**. After a first try, the door's card does."""
    if door.state is not DoorState.SHUT and not door.spec.opening:
        return False
    tries = [table.store.doors.tries(door.id, finder.actor_id, WayKey.DISARM) for finder in finders]
    return any(tried.terms is None for tried in tries)
