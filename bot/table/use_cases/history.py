"""The log and `/status`, as each viewer may see them."""

from bot.errors import Refusal
from bot.model import limits
from bot.model.doors import Door
from bot.model.records import Entry
from bot.model.results import CharacterStatus, DoorStatus, LoggedEntry, Page, Status, Tally
from bot.store.people import Actor
from bot.table import publishing
from bot.table.actors import is_npc, with_character
from bot.table.doors import in_reach, party_knows
from bot.table.table import Table
from bot.table.visibility import (
    for_gms,
    for_players,
    known_fatigue,
    known_tries,
    knows_strength,
    still_has_secret,
    strength_in_words,
)

_PAGE_SIZE = 10

# The most of each thing that `/status` lists.
_DOORS = 12
_DOORS_CONSIDERED = 60  # Untouched doors of other rooms are left out.
_UNSEEN_DOORS = 3
_ROLLS = 3
_TALLIES = 40  # At one door.


def page(table: Table, number: int) -> Page[LoggedEntry]:
    if number >= limits.LOG_PAGES:
        raise Refusal(f"The limit is {limits.LOG_PAGES:,} pages. `/log export:yes` has it all.")
    found = _latest(table, _PAGE_SIZE + 1, number * _PAGE_SIZE)
    if not found and number == 0:
        raise Refusal("Nothing has been rolled here yet.")
    return Page(found[:_PAGE_SIZE], number, more=len(found) > _PAGE_SIZE)


def batch(table: Table, after: int) -> tuple[tuple[LoggedEntry, ...], int | None]:
    """Return the next entries for an export, oldest first, and the id to continue after, if any."""
    entries = table.store.ledger.batch_after(table.id, after, unseen=table.is_gm)
    return lines(table, entries), entries[-1].id if entries else None


def lines(table: Table, entries: list[Entry]) -> tuple[LoggedEntry, ...]:
    """Return entries as the caller may see them, leaving out those that they must not know of."""
    if table.is_gm:
        return tuple(map(_for_a_gm, entries))
    return tuple(
        LoggedEntry(entry.ref, entry.at, view, entry.void)
        for entry in entries
        if (view := for_players(entry))
    )


def _latest(table: Table, most: int, skip: int = 0) -> tuple[LoggedEntry, ...]:
    return lines(table, table.store.ledger.latest(table.id, most, unseen=table.is_gm, skip=skip))


def _for_a_gm(entry: Entry) -> LoggedEntry:
    view = for_gms(entry.record)
    is_secret = still_has_secret(entry)
    return LoggedEntry(entry.ref, entry.at, view, entry.void, is_secret, entry.monsters)


def status(table: Table) -> Status:
    """Return how the table stands, cut to what the caller may know."""
    actors = table.store.actors.at(table.id, unmet=table.is_gm)
    names = {actor.id: actor.name for actor in actors}
    doors = []
    for door in table.store.doors.last_met(table.id, _DOORS_CONSIDERED):
        shown = _door_status(table, door, names)
        if shown.tallies or in_reach(table, door):
            doors.append(shown)
        if len(doors) == _DOORS:
            break
    if table.is_gm:
        unseen = table.store.doors.tried_unseen(table.id, _UNSEEN_DOORS)
        doors += [_door_status(table, door, names) for door in unseen]
    return Status(
        system=table.settings.system,
        seats=table.seats,
        doors=tuple(doors),
        characters=tuple(
            _character_status(table, actor)
            for actor in actors
            if table.is_gm or not is_npc(table, actor)
        ),
        latest=_latest(table, _ROLLS),
        claimable=table.claimable,
        room=table.state.room if table.is_gm else None,
        alerts=publishing.latest_alerts(table),
    )


def _character_status(table: Table, actor: Actor) -> CharacterStatus:
    fatigue = known_fatigue(table, with_character(table, actor))
    return CharacterStatus(actor.name, fatigue, unseen=is_npc(table, actor) or not actor.met)


def _door_status(table: Table, door: Door, names: dict[int, str]) -> DoorStatus:
    """Return one door's state and attempt counts. `names` maps actors' ids to names."""
    tried = table.store.doors.tries_of(door.id, list(names), _TALLIES, unseen=table.is_gm)
    tallies = [
        Tally(names[actor_id], way, known.attempts, known.fp_spent)
        for actor_id, way, tries in tried
        if (known := known_tries(table, door, actor_id, way, tries)).attempts
    ]
    known_strength = door.belongs_to_gm and knows_strength(table, door)
    return DoorStatus(
        door=door.title,
        description=strength_in_words(table, door) if known_strength else None,
        state=door.state if table.is_gm else door.last_seen_state,
        current=door.id == table.state.current_door and in_reach(table, door),
        unseen=not party_knows(door),
        tallies=tuple(sorted(tallies, key=lambda tally: (tally.who, tally.way))),
    )
