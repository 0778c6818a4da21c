"""The ledger: every roll and change, in order."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

import msgspec

from bot.model import limits
from bot.model.records import Entry, Record, UndoSnapshot, Visibility
from bot.model.views import Revealed
from bot.model.ways import WayKey
from bot.store.sql import Repository, dump, first, load

_RECORD: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)
_SELECT = """SELECT id, table_id, ref, at, user_id, sight, record, actor_id, door_id, before,
    revealed, void, stand_in, trap FROM ledger"""
_RECORD_COLUMN = 6
_FOR_GMS = "INDEXED BY ledger_for_gms WHERE"
_FOR_PLAYERS = "INDEXED BY ledger_for_players WHERE (sight != 'unseen' OR revealed > 0) AND"
_SEARCHES = """INDEXED BY ledger_searches WHERE table_id = ? AND id > ?
    AND sight != 'unseen' AND json_valid(record) AND json_extract(record, '$.type') = 'look'"""
_UNDOABLE = "FROM ledger WHERE before IS NOT NULL"
_RECENT_ENTRIES = 100
_USERS_LATEST = """id = (SELECT max(id) FROM ledger INDEXED BY ledger_by_user
    WHERE table_id = ?1 AND user_id = ?2 AND NOT void)"""
_BATCH_ENTRIES = 100
_BATCH_CHARS = 200_000


def last_undoable(actor_id: str) -> str:
    """Return SQL for the id of an actor's latest entry that can be undone, or 0.

    It takes two look-ups, because the index keeps what players know of apart from the rest.
    """
    last = f"SELECT max(id) {_UNDOABLE} AND actor_id = {actor_id}"
    return f"max(ifnull(({last} AND known = 0), 0), ifnull(({last} AND known = 1), 0))"


class Ledger(Repository):
    """The stored entries of every table."""

    def save(self, entry: Entry) -> None:
        fixed = {
            "table_id": entry.table_id,
            "ref": entry.ref,
            "at": entry.at,
            "user_id": entry.user_id,
            "sight": entry.visibility,
            "actor_id": entry.actor_id,
            "door_id": entry.door_id,
            "stand_in": entry.stand_in,
            "trap": entry.trap,
        }
        entry.id = self._save(
            "ledger",
            entry.id,
            fixed,
            record=dump(entry.record),
            before=dump(entry.before),
            revealed=entry.revealed,
            void=entry.void,
        )

    def get(self, entry_id: int) -> Entry | None:
        return self._first("WHERE id = ?", entry_id)

    def by_ref(self, ref: int) -> Entry | None:
        """Return the first entry that the interaction `ref` made, if there is one."""
        return self._first("WHERE ref = ? ORDER BY id", ref)

    def all_by_ref(self, ref: int) -> list[Entry]:
        return self._select("WHERE ref = ? ORDER BY id", ref)

    def latest_action(self, table_id: int, user_id: int) -> tuple[Entry | None, str | None]:
        """Return a user's latest entry that still stands, and any command noted as following it."""
        entry = self._first(f"WHERE {_USERS_LATEST}", table_id, user_id)
        if entry is None:
            return None, None
        return entry, self._value("SELECT followed_by FROM ledger WHERE id = ?", entry.id)

    def note_action(self, table_id: int, user_id: int, ref: int, command: str) -> None:
        """Note on a user's latest entry that `command` followed it, unless that made the entry."""
        query = f"UPDATE ledger SET followed_by = ?4 WHERE {_USERS_LATEST} AND ref != ?3"
        self._sql(query, (table_id, user_id, ref, command))

    def last_undoable(self, actor_id: int) -> Entry | None:
        return self._first(f"WHERE id = {last_undoable('?1')}", actor_id)

    def stood_in_for(self, table_id: int, user_id: int) -> list[int]:
        """Return the ids of other people's actors that a user has lately rolled for."""
        query = f"""SELECT DISTINCT actor_id FROM (SELECT actor_id, user_id, stand_in FROM ledger
            {_FOR_GMS} table_id = ? ORDER BY id DESC LIMIT {_RECENT_ENTRIES})
            WHERE user_id = ? AND stand_in IS NOT NULL"""
        return self._values(query, table_id, user_id)

    def last_played_at(self, door_id: int, user_id: int) -> int | None:
        """Return the id of the actor whom a user last rolled for at a door, as the table knows."""
        query = """SELECT actor_id FROM ledger WHERE door_id = ? AND user_id = ?
            AND actor_id IS NOT NULL AND sight != 'unseen' AND NOT void ORDER BY id DESC LIMIT 1"""
        return first(self._values(query, door_id, user_id))

    def last_door_change(self, table_id: int, user_id: int) -> Entry | None:
        """Return a user's latest change to a door, made as no character, that can be undone."""
        rest = """INDEXED BY ledger_without_actor WHERE before IS NOT NULL AND actor_id IS NULL
            AND table_id = ? AND user_id = ? ORDER BY id DESC"""
        return self._first(rest, table_id, user_id)

    def snapshot_before_unseen(
        self, actor_id: int, at: tuple[int, WayKey, int] | None = None
    ) -> UndoSnapshot | None:
        """Return how an actor stood before their latest run of unseen entries, if there is one.

        `at` narrows that to one door and way, from one entry on.
        """
        theirs = f"{_UNDOABLE} AND actor_id = ?1"
        if at:
            theirs += " AND door_id = ?2 AND way = ?3"
        after = f"ifnull((SELECT max(id) {theirs} AND known = 1), 0)"
        if at:
            after = f"max({after}, ?4 - 1)"
        query = f"SELECT before {theirs} AND known = 0 AND id > {after} ORDER BY id LIMIT 1"
        snapshot = self._value(query, actor_id, *(at or ()))
        return load(snapshot, UndoSnapshot) if snapshot else None

    def latest(self, table_id: int, most: int, *, unseen: bool, skip: int = 0) -> list[Entry]:
        """Return a table's entries, newest first. With `unseen`, include those hidden from it."""
        where = _FOR_GMS if unseen else _FOR_PLAYERS
        rest = f"{where} table_id = ? ORDER BY id DESC LIMIT ? OFFSET ?"
        return self._select(rest, table_id, most, skip)

    def latest_batch(self, table_id: int, most: int) -> list[Entry]:
        """Return up to `most` of a table's entries, hidden ones included, newest first."""
        return self._batch(f"{_FOR_GMS} table_id = ? ORDER BY id DESC LIMIT ?", table_id, most)

    def batch_after(self, table_id: int, after: int, *, unseen: bool) -> list[Entry]:
        """Return the next of a table's entries after the id `after`, oldest first."""
        where = _FOR_GMS if unseen else _FOR_PLAYERS
        rest = f"{where} table_id = ? AND id > ? ORDER BY id LIMIT {_BATCH_ENTRIES}"
        return self._batch(rest, table_id, after)

    def on_card(self, door_id: int) -> list[Entry]:
        """Return the entries on a door's card that have not been undone, newest first."""
        listed = "SELECT value FROM doors, json_each(card) WHERE doors.id = ?"
        return self._select(f"WHERE id IN ({listed}) AND NOT void ORDER BY id DESC", door_id)

    def set_card(self, door_id: int, entries: Sequence[Entry]) -> None:
        ids = dump([entry.id for entry in entries])
        self._sql("UPDATE doors SET card = ? WHERE id = ?", (ids, door_id))

    def searches_since(self, room: Entry, most: int) -> list[Entry]:
        """Return up to `most` of the searches that players saw in a room, newest first."""
        return self._select(f"{_SEARCHES} ORDER BY id DESC LIMIT ?", room.table_id, room.id, most)

    def count_searches_since(self, room: Entry) -> int:
        """Return how many searches players saw in a room, up to the most that a button holds."""
        searches = f"(SELECT 1 FROM ledger {_SEARCHES} LIMIT ?)"
        return self._count(searches, room.table_id, room.id, limits.LIKE_BUTTONS - 1)

    def _select(self, rest: str, *values: object) -> list[Entry]:
        return [_entry(row) for row in self._sql(f"{_SELECT} {rest}", values)]

    def _first(self, rest: str, *values: object) -> Entry | None:
        return first(self._select(f"{rest} LIMIT 1", *values))

    def _batch(self, rest: str, *values: object) -> list[Entry]:
        """Load as many of the entries that `_select` would as are quick to read."""
        entries = []
        chars = 0
        with closing(self._sql(f"{_SELECT} {rest}", values)) as rows:
            for row in rows:
                entries.append(_entry(row))
                chars += len(row[_RECORD_COLUMN])
                if chars >= _BATCH_CHARS:
                    break
        return entries


def _entry(row: tuple[Any, ...]) -> Entry:
    entry_id, table_id, ref, at, user_id, sight, record = row[:7]
    actor_id, door_id, before, revealed, void, stand_in, trap = row[7:]
    return Entry(
        id=entry_id,
        table_id=table_id,
        ref=ref,
        at=at,
        user_id=user_id,
        visibility=Visibility(sight),
        record=_RECORD.decode(record),
        actor_id=actor_id,
        door_id=door_id,
        before=load(before, UndoSnapshot) if before else None,
        stand_in=stand_in,
        trap=trap,
        revealed=Revealed(revealed),
        void=bool(void),
    )
