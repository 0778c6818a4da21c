"""What becomes of a find: it is told to the table, passed as a note, or dismissed."""

from dataclasses import dataclass, replace

from msgspec import structs

from bot.errors import Refusal
from bot.model.records import Entry, Visibility
from bot.model.results import Outgoing
from bot.model.searches import Find, FindStatus, Search, Source
from bot.model.settings import Feature
from bot.model.views import Told
from bot.store.doors import Door
from bot.table.doors.access import in_partys_room, in_reach, party_knows
from bot.table.doors.changes import make_current, make_known
from bot.table.panel import same_finds
from bot.table.screen import gm_entry, publish
from bot.table.searches.notes import notes_in
from bot.table.searches.wording import is_gone, is_known, latest, with_search
from bot.table.table import STALE, Table
from bot.table.visibility import door_for_players
from bot.text import key


class WordsNeeded(Refusal):
    """A refusal because nothing was prepared, which a button answers with a form."""


@dataclass(slots=True)
class _LoadedFind:
    """One find of one search, loaded so that its status can be changed."""

    table: Table
    entry: Entry
    search: Search
    which: int
    find: Find

    def amend(self, words: FindStatus | None = None, **changes: bool) -> None:
        """Save changes to the find's status, with the GM's `words` if it had none."""
        status = self.find.status
        if words and not status.what:
            status = structs.replace(status, what=words.what, works=words.works or status.works)
        self.find = structs.replace(self.find, status=structs.replace(status, **changes))
        finds = [*self.search.finds]
        finds[self.which] = self.find
        self.entry = with_search(self.entry, structs.replace(self.search, finds=tuple(finds)))
        self.table.store.ledger.save(self.entry)

    def with_gm_card(self, outgoing: Outgoing | None = None) -> Outgoing:
        """Return `outgoing` with the GM's updated card of the search added."""
        return replace(
            outgoing or Outgoing(self.table.id), private=gm_entry(self.table, self.entry)
        )


def tell(table: Table, ref: int, which: int, words: FindStatus | None = None) -> Outgoing:
    """Announce find number `which` of a search. `words` say what it is, if nothing was prepared."""
    loaded = _load_for_gm(table, ref, which)
    _require_words(loaded, words)
    return loaded.with_gm_card(_tell(loaded, words))


def pass_note(table: Table, ref: int, which: int, words: FindStatus | None = None) -> Outgoing:
    """Let only the finders know of find number `which` of a search."""
    loaded = _load_for_gm(table, ref, which)
    if loaded.find.status.finder_knows:
        raise Refusal("The finder already knows.")
    _require_words(loaded, words)
    # One card serves all of a search's notes. More would let the table count them.
    first = not any(find.status.noted for find in loaded.search.finds)
    loaded.amend(words, noted=True, dismissed=False)
    unseen = loaded.entry.visibility is Visibility.UNSEEN
    return replace(loaded.with_gm_card(), note_waits=ref if unseen and first else None)


def pass_note_to_each(table: Table, ref: int, which: int) -> Outgoing:
    """Pass a note to a find's finders, and to each player whose own roll found the same thing."""
    outgoing = pass_note(table, ref, which)
    for each in same_finds(table, _load_for_gm(table, ref, which).find):
        loaded = _load_for_gm(table, each.ref, each.which)
        if not (each.find.status.finder_knows or loaded.entry.visibility is Visibility.UNSEEN):
            loaded.amend(noted=True, dismissed=False)
    return outgoing


def dismiss(table: Table, ref: int, which: int) -> Outgoing:
    """Mark find number `which` of a search as "not here", and return the GM's updated card.

    It then no longer waits for the GM. This is refused once the finder knows of it.
    """
    loaded = _load_for_gm(table, ref, which)
    if loaded.find.status.finder_knows:
        raise Refusal("Too late: the finder already knows.")
    loaded.amend(dismissed=True)
    return loaded.with_gm_card()


def tell_how_it_works(table: Table, ref: int, which: int) -> Outgoing:
    """Tell how a find works to whoever was told of it: the table, or its finders."""
    loaded = _load_for_gm(table, ref, which)
    status = loaded.find.status
    if status.works_announced if status.told else status.works_told:
        raise Refusal("How it works has already been told.")
    if not status.works or not status.finder_knows:
        raise Refusal(STALE)
    loaded.amend(works_told=True, works_announced=status.told)
    if not status.told:
        return loaded.with_gm_card()
    finders = loaded.search.finders(loaded.find)
    told = Told(finders, status.works, how_it_works=True, subject=status.what or "")
    table, find = loaded.table, loaded.find
    door = table.store.doors.get(find.id) if find.source is Source.DOOR else None
    door = door if door and in_reach(table, door) else None
    return loaded.with_gm_card(publish(table, table.add_entry(told, door=door), door))


def tell_the_others(table: Table, ref: int, mark: int) -> Outgoing:
    """Announce the caller's note with this `mark`, in the words that they were given."""
    entry = table.entry(ref)
    for which, note in notes_in(table, entry).items():
        if note.mark == mark and note.may_tell:
            loaded = _load(table, entry, which)
            # A door's card would carry its new name, which the finder was never told.
            if note.source is Source.DOOR and latest(table, loaded.find).status.what != note.what:
                raise Refusal(STALE)
            return _tell(loaded)
    raise Refusal("You have nothing there to tell the others.")


def _load_for_gm(table: Table, ref: int, which: int) -> _LoadedFind:
    """Load a find for a GM's button, in the GM's latest words."""
    loaded = _load(*table.entry_for_gm(ref), which)
    loaded.find = latest(loaded.table, loaded.find)
    return loaded


def _load(table: Table, entry: Entry, which: int) -> _LoadedFind:
    """Load a successful find of an entry, or refuse the card as out of date."""
    search = entry.search
    if search is None or entry.void or which >= len(search.finds):
        raise Refusal(STALE)
    find = search.finds[which]
    if not find.found or not (find.source is Source.HERE or table.in_this_game(entry)):
        raise Refusal(STALE)
    if is_gone(table, entry, find):
        raise Refusal(STALE)
    return _LoadedFind(table, entry, search, which, find)


def _require_words(loaded: _LoadedFind, words: FindStatus | None) -> None:
    """Raise `WordsNeeded` unless the find, or the GM's `words`, say what was found."""
    if not (loaded.find.status.what or (words and words.what)):
        raise WordsNeeded("Say what was found.")


def _tell(loaded: _LoadedFind, words: FindStatus | None = None) -> Outgoing:
    """Announce a find, and make its door known if it is one."""
    if loaded.find.status.told or is_known(loaded.table, loaded.find):
        raise Refusal("The table has already been told.")
    loaded.amend(words, told=True, dismissed=False)
    table, find = loaded.table, loaded.find
    _mark_found(table, loaded.entry, find)
    door = table.store.doors.get(find.id) if find.source is Source.DOOR else None
    shown = door_for_players(table, door) if door else None
    told = Told(loaded.search.finders(find), find.status.what or "", False, find.source, shown)
    if door is None and (at := _note_on_its_door(table, loaded.entry, find)):
        return publish(table, table.add_entry(told, door=at), at)
    entry = table.add_entry(told, door=door)
    table.first_sights.allow_all()
    if door and in_partys_room(table, door):
        make_current(table, door, entry)
    elif door:
        make_known(table, door, loaded.entry)
    return publish(table, entry, door)


def _note_on_its_door(table: Table, search: Entry, find: Find) -> Door | None:
    """Record that the table knows of a door's trap or sound. Return the door, if it is at hand."""
    field = {Source.TRAP: "trap_told", Source.SOUND: "sound_told"}.get(find.source)
    door = table.store.doors.get(find.id or search.door_id) if field else None
    if door is None or field is None or not party_knows(table, door):
        return None
    door.condition = structs.replace(door.condition, **{field: find.status.what})
    table.store.doors.save_condition(door)
    return door if in_reach(table, door) else None


def _mark_found(table: Table, entry: Entry, find: Find) -> None:
    """Mark a find's secret as found. It is kept, so that the GM can say how it works."""
    status, here = find.status, table.state.feature
    if find.source is Source.FEATURE and (secret := table.store.features.get(find.id)):
        secret.feature = structs.replace(secret.feature, found=True)
        table.store.features.save(secret)
    another_waits = here and not here.found and key(here.what or "") != key(status.what or "")
    if find.source is Source.HERE and table.in_this_game(entry) and not another_waits:
        table.state.feature = Feature(status.what, status.works, found=True)
