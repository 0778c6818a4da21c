"""What becomes of a find: it is told to the table, passed as a note, or dismissed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Door
from bot.model.records import Entry, Visibility
from bot.model.results import SOMEONE, Outgoing
from bot.model.searches import ROOMLESS, FindState, FindStatus, Source
from bot.model.settings import Tell
from bot.model.views import Told
from bot.store.discoveries import Discovery, Finder
from bot.table import knowledge
from bot.table.actors import is_a_gm, save_actor
from bot.table.doors import in_partys_room, in_reach, make_current, make_known, party_knows
from bot.table.publishing import gm_entry, publish
from bot.table.table import STALE, Table
from bot.table.visibility import door_for_players

WARNED = "The party has just been warned of a trap there, so nothing was done."


class WordsNeeded(Refusal):
    """A refusal because nothing was prepared, which a button answers with a form."""


@dataclass(slots=True)
class PressedFind:
    """The find whose button a GM pressed, and the `ref` of the search that made it."""

    ref: int
    discovery: Discovery
    finders: list[Finder]
    """Those whom the pressed card names."""
    words: FindStatus | None
    """What the GM typed that it is, if nothing was prepared."""
    on_panel: bool

    @property
    def undecided(self) -> list[Finder]:
        return [finder for finder in self.finders if not finder.state.known]


def decide(
    table: Table,
    decision: Callable[[Table, PressedFind], Outgoing],
    ref: int,
    which: int,
    words: FindStatus | None,
    *,
    on_panel: bool,
) -> Outgoing:
    """Carry out a GM's decision on find number `which` of a search, and redraw the search's card.

    It bears on that search's finders, or `on_panel` on all whose find of it was not dismissed.
    """
    table, search = table.entry_for_gm(ref)
    discovery, finders = _load(table, search, which)
    if on_panel:
        finders = discovery.standing
        if not finders:
            raise Refusal("That find no longer waits. Its roll's **GM view** can still pass it on.")
    outgoing = decision(table, PressedFind(ref, discovery, finders, words, on_panel))
    return replace(outgoing, private=gm_entry(table, search))


def tell(table: Table, pressed: PressedFind) -> Outgoing:
    """Announce a find, in the names of all who found it."""
    _settle_words(table, pressed)
    for finder in pressed.undecided:
        finder.state = FindState.WAITING  # The GM may be going back on **Not here**.
    credited = [finder for finder in pressed.discovery.standing if finder.met]
    return _tell(table, pressed.ref, pressed.discovery, credited or pressed.finders)


def pass_note(table: Table, pressed: PressedFind) -> Outgoing:
    """Let only its finders know of a find."""
    finders = pressed.undecided
    if pressed.discovery.told or not finders:
        raise Refusal("The finder already knows.")
    _settle_words(table, pressed)

    refs = {pressed.ref}
    if pressed.on_panel:
        refs = {finder.ref for finder in finders if not is_a_gm(table, finder.user_id)}
    searches = map(table.entry, sorted(refs))
    without_a_card = next((search for search in searches if _needs_a_card(table, search)), None)
    if without_a_card and without_a_card.search:
        door = table.store.doors.get(without_a_card.door_id)
        knowledge.mark_searched(table, without_a_card.search.room, door)

    for finder in finders:
        finder.state = FindState.NOTED
    table.store.discoveries.save(pressed.discovery)
    return Outgoing(table.id, note_waits=without_a_card.ref if without_a_card else None)


def _needs_a_card(table: Table, entry: Entry) -> bool:
    """Return whether a GM's hidden search has yet to get a public card with **My result**.

    One card serves all of a search's notes. More would let the table count them.
    """
    if entry.visibility is not Visibility.UNSEEN or entry.search is None:
        return False
    ids = [find.discovery_id for find in entry.search.finds if find.discovery_id]
    return not any(
        finder.ref == entry.ref and finder.state is FindState.NOTED
        for discovery_id in ids
        for finder in table.store.discoveries.finders(discovery_id)
    )


def dismiss(table: Table, pressed: PressedFind) -> Outgoing:
    """Mark a find as "not here", so that it no longer waits for the GM."""
    if not pressed.undecided:
        raise Refusal("Too late: the finder already knows.")
    for finder in pressed.undecided:
        finder.state = FindState.DISMISSED
    table.store.discoveries.save(pressed.discovery)
    return Outgoing(table.id)


def tell_how_it_works(table: Table, pressed: PressedFind) -> Outgoing:
    """Tell how a find works to the table if it knows of it, or else to those who have a note."""
    discovery = pressed.discovery
    noted = [finder for finder in pressed.finders if finder.state is FindState.NOTED]
    status = knowledge.status_of(table, discovery, noted)
    if status.explained:
        raise Refusal("How it works has already been told.")
    someone_knows = status.state is not None and status.state.known
    if not (status.works and someone_knows):
        raise Refusal(STALE)

    discovery.what = status.what
    discovery.works = status.works
    discovery.works_told = status.works
    for finder in noted:
        finder.explained = True
    discovery.told = status.state is FindState.TOLD
    discovery.explained = discovery.told
    table.store.discoveries.save(discovery)
    if not discovery.told:
        return Outgoing(table.id)

    told = Told((), status.works, how_it_works=True, subject=status.what or "")
    door = table.store.doors.get(discovery.door_id) if discovery.source is Source.DOOR else None
    if door and in_reach(table, door):
        knowledge.mark_searched(table, None, door)
    else:
        door = None
    return publish(table, table.add_entry(told, door=door), door)


def tell_the_others(table: Table, ref: int, mark: int) -> Outgoing:
    """Announce the caller's note with this `mark`, in the words that they were given."""
    discovery = knowledge.pressed_note(table, ref, mark)
    if table.settings.tell is not Tell.AUTO or discovery.told:
        raise Refusal("You have nothing there to tell the others.")
    # A door's card would carry its new name, which the finder was never told.
    name_now, _ = knowledge.latest_words(table, discovery)
    renamed = discovery.source is Source.DOOR and name_now != discovery.what
    if renamed or knowledge.is_gone(table, discovery):
        raise Refusal(STALE)
    return _tell(table, ref, discovery, knowledge.own_finders(table, discovery))


def stop_at_found_trap(table: Table, door: Door) -> Outgoing | None:
    """Tell the table of a door's trap, if a player's character has found it and the find waits.

    Nobody stands by while a trap that they found goes off, so the caller then does nothing more.
    """
    if door.trap is None:
        return None
    for discovery in table.store.discoveries.of_thing(table.id, Source.TRAP, door.id):
        if finders := knowledge.who_would_warn(table, discovery):
            discovery.what = door.trap
            return _tell(table, finders[0].ref, discovery, finders, stopped=True)
    return None


def stopped_since(table: Table, door: Door, card_entry: Entry) -> bool:
    """Return whether the party has been stopped at a door's trap since a card was drawn.

    A press on that card was made without the warning, and may be the second half of a double tap.
    """
    return any(
        entry.id > card_entry.id and isinstance(entry.record, Told) and entry.record.stopped
        for entry in table.store.ledger.on_card(door.id)
    )


def _load(table: Table, entry: Entry, which: int) -> tuple[Discovery, list[Finder]]:
    """Load a successful find of an entry with its finders, or refuse the card as out of date."""
    finds = list(entry.search.finds) if entry.search else []
    was_found = which < len(finds) and finds[which].found
    if entry.void or not table.in_this_game(entry) or not was_found:
        raise Refusal(STALE)
    discoveries = table.store.discoveries
    if discovery_id := finds[which].discovery_id:
        discovery = discoveries.get(discovery_id)
    else:  # Nothing was prepared, so there was nothing to store until now.
        discovery = knowledge.discover(table, entry, finds[which])
        finds[which] = structs.replace(finds[which], discovery_id=discovery.id)
        knowledge.save_finds(table, entry, finds)
    if discovery is None or knowledge.is_gone(table, discovery):
        raise Refusal(STALE)

    actor_ids = knowledge.finder_ids(entry, which)
    if unrecorded := set(actor_ids) - {finder.actor_id for finder in discovery.finders}:
        discoveries.add_finders(discovery, unrecorded, entry, which, FindState.WAITING)
    finders = [finder for finder in discovery.finders if finder.actor_id in actor_ids]
    return discovery, finders


def _settle_words(table: Table, pressed: PressedFind) -> None:
    """Put a find in the GM's latest words, or raise `WordsNeeded` if there are none."""
    discovery = pressed.discovery
    typed = pressed.words
    if discovery.what:
        discovery.what, discovery.works = knowledge.latest_words(table, discovery)
    elif typed and typed.what:
        discovery.what = typed.what
        discovery.works = typed.works or discovery.works
    else:
        raise WordsNeeded("Say what was found.")


def _tell(
    table: Table, ref: int, discovery: Discovery, credited: list[Finder], *, stopped: bool = False
) -> Outgoing:
    """Announce a find of the search `ref` in the names of the `credited`, and make it known."""
    if discovery.told or knowledge.table_knows(table, discovery):
        raise Refusal("The table has already been told.")
    discovery.told = True
    for finder in discovery.finders:
        if finder.state is FindState.WAITING:
            finder.state = FindState.TOLD
    _mark_secret_found(table, discovery)
    table.store.discoveries.save(discovery)

    for finder in credited:
        actor = None if finder.met else table.store.actors.get(finder.actor_id)
        if actor:  # The card names them.
            save_actor(table, actor, Visibility.OPEN)
    told = Told(
        finders=tuple(finder.name for finder in credited) or (SOMEONE,),
        text=discovery.what or "",
        how_it_works=False,
        source=discovery.source,
        stopped=stopped,
    )
    door = table.store.doors.get(discovery.door_id)
    if door and discovery.source is Source.DOOR:
        return _show_found_door(table, told, door, ref)
    if door and party_knows(door):
        door.condition = structs.replace(door.condition, searched=True)
        if discovery.source is Source.TRAP:
            door.condition = structs.replace(door.condition, trap_told=told.text)
        table.store.doors.save_condition(door)
    at_hand = door if door and in_reach(table, door) else None
    return publish(table, table.add_entry(told, door=at_hand), at_hand)


def _show_found_door(table: Table, told: Told, door: Door, ref: int) -> Outgoing:
    """Announce a concealed door, which becomes the current one if the party is still there."""
    entry = table.add_entry(structs.replace(told, door=door_for_players(table, door)), door=door)
    table.first_sights.allow(door.title)
    if in_partys_room(table, door):
        make_current(table, door, entry)
    else:
        make_known(table, door, table.entry(ref))
    return publish(table, entry, door)


def _mark_secret_found(table: Table, discovery: Discovery) -> None:
    """Mark a told secret as found. It is kept, so that the GM can say how it works."""
    roomless = table.state.feature
    if discovery.source is Source.FEATURE:
        if secret := table.store.features.get(discovery.thing_id):
            secret.feature = structs.replace(secret.feature, found=True)
            table.store.features.save(secret)
    elif discovery.source is Source.HERE and discovery.thing_id == ROOMLESS and roomless:
        table.state.feature = structs.replace(roomless, found=True)
