"""What has been found in a game, and how much each finder knows of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.model import limits
from bot.model.records import Entry
from bot.model.searches import ROOMLESS, FindState, Source
from bot.store.sql import Repository, dump, first
from bot.text import key

_COLUMNS = """id, table_id, number, source, thing_id, room, door_id, what, works, works_told,
    told, explained, withdrawn"""


@dataclass(slots=True)
class Finder:
    """One character who has found a hidden thing."""

    actor_id: int
    user_id: int
    name: str
    met: bool
    """Whether the players know of this character."""
    ref: int
    which: int
    """The thing's place among the finds of the search `ref`, in which they found it."""
    state: FindState
    explained: bool
    """Whether they have been told privately how it works."""


@dataclass(slots=True)
class Discovery:
    """One hidden thing that someone has found, with all who have."""

    table_id: int
    source: Source
    thing_id: int | None
    """The id of its door or secret, or `ROOMLESS`. It is None if nothing prepared stands for it."""
    room: str
    """The key of the room that the party was in, which is empty if it was in none."""
    door_id: int | None
    what: str | None
    """Its words as they were found, or as they were last passed on."""
    works: str | None
    works_told: str | None = None
    """How it works, in the words that were last passed on."""
    told: bool = False
    explained: bool = False
    """Whether the whole table has been told how it works."""
    withdrawn: bool = False
    """Whether the GM has taken it away. Those who were told of it still remember."""
    number: int = 0
    """What it is called on the GM's panel."""
    id: int = 0
    finders: list[Finder] = field(default_factory=list)

    @property
    def standing(self) -> list[Finder]:
        """The finders whose find the GM has not dismissed."""
        return [finder for finder in self.finders if finder.state is not FindState.DISMISSED]


class Discoveries(Repository):
    """The repository of what has been found, and of which rooms have been searched."""

    def _where(self, where: str, *values: object) -> list[Discovery]:
        query = f"""SELECT {_COLUMNS} FROM discoveries WHERE {where}
            ORDER BY id DESC LIMIT {limits.FINDS_IN_A_PLACE}"""
        found = [_discovery(row) for row in self._sql(query, values)]
        for discovery in found:
            discovery.finders = self.finders(discovery.id)
        return found

    def finders(self, discovery_id: int) -> list[Finder]:
        """Return a thing's finders in the order they found it, less any whose search was undone."""
        query = f"""SELECT actors.id, actors.user_id, name, met, ref, which, state, explained
            FROM finders JOIN actors ON actors.id = finders.actor_id
            JOIN ledger ON ledger.id = entry_id
            WHERE discovery_id = ? AND NOT void ORDER BY entry_id, name LIMIT {limits.LISTED}"""
        return [_finder(row) for row in self._sql(query, (discovery_id,))]

    def get(self, discovery_id: int) -> Discovery | None:
        return first(self._where("id = ?", discovery_id))

    def of_thing(self, table_id: int, source: Source, thing_id: int) -> list[Discovery]:
        """Return the discoveries of one prepared thing that have not been withdrawn."""
        where = "table_id = ? AND source = ? AND thing_id = ? AND NOT withdrawn"
        return self._where(where, table_id, source, thing_id)

    def at_doors(self, door_ids: Sequence[int]) -> list[Discovery]:
        """Return all that has been found of these doors: traps, sounds, and that they are there."""
        return self._where("door_id IN (SELECT value FROM json_each(?))", dump(door_ids))

    def in_place(self, table_id: int, room: str | None, door_ids: Sequence[int]) -> list[Discovery]:
        """Return all that was found while the party was in a room, or at one of these doors.

        Of what was found in no room, that is the finds that wait and the latest at no door.
        """
        where = "table_id = ?1 AND room = ?2"
        if not room:
            where += """ AND id IN (
                SELECT discovery_id FROM finders WHERE table_id = ?1 AND state = 'waiting' UNION ALL
                SELECT max(id) FROM discoveries
                WHERE table_id = ?1 AND room = '' AND door_id IS NULL)"""
        found = self._where(where, table_id, key(room or "")) + self.at_doors(door_ids)
        return list({discovery.id: discovery for discovery in found}.values())

    def save(self, discovery: Discovery) -> None:
        """Save a discovery and its finders' states. A new one is given its id and number."""
        if not discovery.id:
            discovery.number = self._next_number(discovery.table_id)
        fixed = {
            "table_id": discovery.table_id,
            "number": discovery.number,
            "source": discovery.source,
            "room": discovery.room,
            "door_id": discovery.door_id,
        }
        discovery.id = self._save(
            "discoveries",
            discovery.id,
            fixed,
            thing_id=discovery.thing_id,
            what=discovery.what,
            works=discovery.works,
            works_told=discovery.works_told,
            told=discovery.told,
            explained=discovery.explained,
            withdrawn=discovery.withdrawn,
        )
        self._sql_for_each(
            "UPDATE finders SET state = ?, explained = ? WHERE discovery_id = ? AND actor_id = ?",
            [
                (finder.state, finder.explained, discovery.id, finder.actor_id)
                for finder in discovery.finders
            ],
        )

    def _next_number(self, table_id: int) -> int:
        """Return a new discovery's number, and make room for it if the game is at its limit."""
        query = "SELECT ifnull(max(number), 0) + 1 FROM discoveries WHERE table_id = ?"
        number: int = self._value(query, table_id)
        oldest = "DELETE FROM discoveries WHERE table_id = ? AND number <= ?"
        self._sql(oldest, (table_id, number - limits.FINDS))
        return number

    def add_finders(
        self,
        discovery: Discovery,
        actor_ids: Iterable[int],
        search: Entry,
        which: int,
        state: FindState,
    ) -> None:
        """Record that these characters found a thing as find number `which` of a search."""
        query = """INSERT OR REPLACE INTO finders
            (discovery_id, actor_id, table_id, entry_id, which, state)
            SELECT ?, id, table_id, ?, ?, ? FROM actors WHERE id = ?"""
        rows = [(discovery.id, search.id, which, state, actor_id) for actor_id in actor_ids]
        self._sql_for_each(query, rows)
        discovery.finders = self.finders(discovery.id)

    def detach_roomless(self, table_id: int, *, withdrawn: bool) -> None:
        """Part the secret with no room from what was found of it, since another takes its place."""
        query = """UPDATE discoveries SET thing_id = NULL, withdrawn = ?
            WHERE table_id = ? AND source = ? AND thing_id = ? AND NOT withdrawn"""
        self._sql(query, (withdrawn, table_id, Source.HERE, ROOMLESS))

    def clear(self, table_id: int) -> None:
        self._sql("DELETE FROM discoveries WHERE table_id = ?", (table_id,))
        self._sql("DELETE FROM searched_rooms WHERE table_id = ?", (table_id,))

    def clear_at_door(self, door_id: int) -> None:
        self._sql("DELETE FROM discoveries WHERE door_id = ?", (door_id,))

    def mark_searched(self, table_id: int, room: str) -> None:
        query = "INSERT OR IGNORE INTO searched_rooms (table_id, room) VALUES (?, ?)"
        self._sql(query, (table_id, key(room)))

    def was_searched(self, table_id: int, room: str) -> bool:
        return self._exists("searched_rooms WHERE table_id = ? AND room = ?", table_id, key(room))


def _discovery(row: tuple[Any, ...]) -> Discovery:
    discovery_id, table_id, number, source, thing_id, room, door_id = row[:7]
    what, works, works_told, told, explained, withdrawn = row[7:]
    return Discovery(
        id=discovery_id,
        table_id=table_id,
        number=number,
        source=Source(source),
        thing_id=thing_id,
        room=room,
        door_id=door_id,
        what=what,
        works=works,
        works_told=works_told,
        told=bool(told),
        explained=bool(explained),
        withdrawn=bool(withdrawn),
    )


def _finder(row: tuple[Any, ...]) -> Finder:
    actor_id, user_id, name, met, ref, which, state, explained = row
    return Finder(
        actor_id=actor_id,
        user_id=user_id,
        name=name,
        met=bool(met),
        ref=ref,
        which=which,
        state=FindState(state),
        explained=bool(explained),
    )
