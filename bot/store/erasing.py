"""Finding and deleting all trace of a user or a table, a few rows at a time.

Nothing is indexed by user, since every roll would pay for that index.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from bot.model.results import NOBODY
from bot.store.sql import Repository

_BATCH = 10  # Rows, the largest of which are sheets of a megabyte.
_BATCH_OF_TRIES = 500
_BEFORE_ALL = -(2**63)
_BY_USER = ("players", "actors", "alerts", "missed")
_WITH_TEXT = (
    "tables", "doors", "features", "rooms", "discoveries", "searched_rooms", "actors", "characters",
)  # fmt: skip


@dataclass(slots=True)
class RawEntry:
    """A ledger entry with its JSON still as text."""

    id: int
    user_id: int
    record: str
    before: str | None
    stand_in: str | None
    trap: str | None
    actor_id: int | None
    actors_user: int | None
    """None if it has no actor, or the actor has been deleted."""


class Erasing(Repository):
    """The queries that delete or anonymise data.

    The generators yield after each small step, so that the caller can commit and let play go on.
    """

    def _sweep(self, table: str, columns: str, where: str, user_id: int) -> Iterator[list[Any]]:
        """Scan an SQL table in short batches, and yield each batch's rows that match `where`."""
        last_in_batch = (
            f"SELECT max(id) FROM (SELECT id FROM {table} WHERE id > ? ORDER BY id LIMIT ?)"
        )
        query = f"SELECT {columns} FROM {table} WHERE id > :after AND id <= :last AND ({where})"
        after = _BEFORE_ALL
        while (last := self._value(last_in_batch, after, _BATCH)) is not None:
            values = {"after": after, "last": last, "user": user_id, "digits": str(user_id)}
            yield self._sql(query, values).fetchall()
            after = last

    def tables_with(self, user_id: int) -> Iterator[set[int]]:
        """Yield, in batches, the tables where a user has a row, an entry or a mention."""
        has_a_row = [
            f"EXISTS (SELECT 1 FROM {table} WHERE table_id = tables.id AND user_id = :user)"
            for table in _BY_USER
        ]
        seated = "EXISTS (SELECT 1 FROM seats WHERE table_id = tables.id AND who_id = :user)"
        at_table = " OR ".join([*has_a_row, seated, "id = :user", "instr(settings, :digits)"])
        in_entry = f"user_id = :user OR {_holds_digits('record', 'before', 'trap')}"
        for rows in self._sweep("tables", "id", at_table, user_id):
            yield {table_id for (table_id,) in rows}
        for rows in self._sweep("ledger", "table_id", in_entry, user_id):
            yield {table_id for (table_id,) in rows}

    def names_at(self, table_id: int) -> list[tuple[int, str]]:
        """Return the name of each player and actor at a table, with its user's id."""
        query = """SELECT user_id, name FROM players WHERE table_id = ?1
            UNION ALL SELECT user_id, name FROM actors WHERE table_id = ?1"""
        return self._sql(query, (table_id,)).fetchall()

    def entries(self, table_id: int) -> Iterator[RawEntry]:
        """Yield a table's entries, oldest first, reading each only when it is asked for."""
        query = """SELECT id, user_id, record, before, stand_in, trap, actor_id,
                (SELECT user_id FROM actors WHERE id = actor_id)
            FROM ledger INDEXED BY ledger_for_gms WHERE table_id = ? AND id > ?
            ORDER BY id LIMIT 1"""
        after = _BEFORE_ALL
        while row := self._sql(query, (table_id, after)).fetchone():
            after = row[0]
            yield RawEntry(*row)

    def rewrite(self, entry: RawEntry) -> None:
        self._save(
            "ledger",
            entry.id,
            {},
            user_id=entry.user_id,
            record=entry.record,
            before=entry.before,
            stand_in=entry.stand_in,
            trap=entry.trap,
        )

    def reword(self, user_id: int, reworded: Callable[[str, int], str]) -> Iterator[None]:
        """Put each text outside the ledger that holds the user's id through `reworded`.

        Its second argument counts up from 1, for as long as the new name is taken.
        """
        for table in _WITH_TEXT:
            query = "SELECT name FROM pragma_table_info(?) WHERE type = 'TEXT'"
            columns = self._values(query, table)
            for rows in self._sweep(table, "id", _holds_digits(*columns), user_id):
                yield
                for (row_id,) in rows:
                    self._reword_row(table, row_id, columns, reworded)
                    yield

    def _reword_row(
        self, table: str, row_id: int, columns: list[str], reworded: Callable[[str, int], str]
    ) -> None:
        """Reword one row's text columns, trying again while a unique name is taken."""
        query = f"SELECT {', '.join(columns)} FROM {table} WHERE id = ?"
        row = self._sql(query, (row_id,)).fetchone()
        if row is None or not any(row):  # Play has deleted it, or its text, since the sweep.
            return
        texts = {column: text for column, text in zip(columns, row, strict=True) if text}
        for attempt in count(1):
            changed = {column: reworded(text, attempt) for column, text in texts.items()}
            with suppress(sqlite3.IntegrityError):
                self._save(table, row_id, {}, **changed)
                return

    def remove_from(self, table_id: int, user_id: int) -> Iterator[None]:
        """Delete a user's actors, player row, alerts and missed cards at one table."""
        theirs = f"SELECT id FROM actors WHERE table_id = ? AND user_id = ? LIMIT {_BATCH}"
        while self._sql(f"DELETE FROM actors WHERE id IN ({theirs})", (table_id, user_id)).rowcount:
            yield
        for table in _BY_USER:
            self._sql(
                f"DELETE FROM {table} WHERE table_id = ? AND user_id = ?", (table_id, user_id)
            )

    def delete_characters(self, user_id: int) -> Iterator[int]:
        """Delete all of a user's characters, yielding how many went at each step."""
        for rows in self._sweep("characters", "id", "user_id = :user", user_id):
            yield 0
            for row in rows:
                yield self._sql("DELETE FROM characters WHERE id = ?", row).rowcount

    def detach(self, thread_id: int) -> None:
        """Stop a thread from taking its GMs and settings from its channel."""
        self._sql("UPDATE tables SET parent_id = NULL WHERE id = ?", (thread_id,))

    def delete_all(self, table_id: int, *tables: str) -> Iterator[None]:
        """Delete one game's rows from each of the SQL `tables`."""
        for table in tables:
            some = f"SELECT id FROM {table} WHERE table_id = ? LIMIT {_BATCH}"
            while self._sql(f"DELETE FROM {table} WHERE id IN ({some})", (table_id,)).rowcount:
                yield

    def delete_tries(self, table_id: int) -> Iterator[None]:
        """Delete the attempt counts at all of a table's doors, and their cards' lines."""
        query = f"""DELETE FROM tries WHERE door_id = ?1 AND actor_id IN
            (SELECT actor_id FROM tries WHERE door_id = ?1 LIMIT {_BATCH_OF_TRIES})"""
        for door_id in self._ids("doors", table_id):
            while self._sql(query, (door_id,)).rowcount:
                yield
            self._sql("UPDATE doors SET card = '[]' WHERE id = ?", (door_id,))
            yield

    def restore_dungeon(self, table_id: int) -> Iterator[None]:
        """Leave only the prepared doors, whole, shut and unmet, and hide every secret again."""
        make_whole = "UPDATE doors SET condition = '{}', met = NULL, side = 0 WHERE id = ?"
        for door_id in self._ids("doors", table_id):
            self._sql("DELETE FROM doors WHERE id = ? AND key IS NULL", (door_id,))
            self._sql(make_whole, (door_id,))
            yield
        hide = "UPDATE features SET feature = json_remove(feature, '$.found') WHERE id = ?"
        for feature_id in self._ids("features", table_id):
            self._sql(hide, (feature_id,))
            yield

    def _ids(self, table: str, table_id: int) -> list[int]:
        return self._values(f"SELECT id FROM {table} WHERE table_id = ?", table_id)

    def empty_the_wal(self) -> bool:
        """Empty the write-ahead log, which holds old pages, and return whether that worked.

        This must come first in a transaction that only reads.
        """
        wait = self._value("PRAGMA busy_timeout")
        self._sql("PRAGMA busy_timeout=0")  # No table should wait for a backup to finish.
        try:
            blocked = self._value("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            self._sql(f"PRAGMA busy_timeout={wait}")
        return not blocked


class Forgetting(Repository):
    """The record of work still to do for each user who is being forgotten."""

    def note(self, user_id: int, table_id: int = NOBODY, name: str = "") -> None:
        """Record that a user is being forgotten, perhaps with a table and a name used there."""
        self._sql("INSERT OR IGNORE INTO forgetting VALUES (?, ?, ?)", (user_id, table_id, name))

    def users(self) -> list[int]:
        return self._values("SELECT DISTINCT user_id FROM forgetting")

    def tables(self, user_id: int) -> list[int]:
        """Return the tables to erase a user from.

        Threads come first, as they may need their channel's seats.
        """
        query = """SELECT DISTINCT table_id FROM forgetting JOIN tables ON id = table_id
            WHERE user_id = ? ORDER BY parent_id IS NULL"""
        return self._values(query, user_id)

    def names(self, user_id: int, table_id: int) -> set[str]:
        query = "SELECT name FROM forgetting WHERE user_id = ? AND table_id = ? AND name != ''"
        return set(self._values(query, user_id, table_id))

    def done(self, user_id: int) -> None:
        self._sql("DELETE FROM forgetting WHERE user_id = ?", (user_id,))


def _holds_digits(*columns: str) -> str:
    """Return SQL that is true if any of `columns` contains the parameter `:digits`."""
    return " OR ".join(f"instr({column}, :digits)" for column in columns)
