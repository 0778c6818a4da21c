"""Stored descriptions of rooms."""

from collections.abc import Mapping

from bot.model.doors import Room
from bot.store.sql import Repository
from bot.text import key


class Rooms(Repository):
    """The repository of rooms that have a text or a note."""

    def get(self, table_id: int, name: str) -> Room:
        """Return a room's description, which is empty if none has been saved."""
        query = "SELECT name, text, note FROM rooms WHERE table_id = ? AND key = ?"
        return Room(*self._sql(query, (table_id, key(name))).fetchone() or [name])

    def by_key(self, table_id: int) -> dict[str, Room]:
        """Return all of a table's described rooms, by the keys of their names."""
        query = "SELECT key, name, text, note FROM rooms WHERE table_id = ? ORDER BY id"
        return {each: Room(*room) for each, *room in self._sql(query, (table_id,))}

    def entered_since(self, table_id: int, name: str, ref: int) -> bool:
        """Return whether the party has entered a room since the interaction `ref`."""
        query = """SELECT 1 FROM ledger INDEXED BY ledger_by_room
            WHERE json_valid(record) AND json_extract(record, '$.type') = 'room'
            AND table_id = ? AND lower(json_extract(record, '$.room')) = lower(?) AND ref > ?"""
        return self._sql(query, (table_id, name, ref)).fetchone() is not None

    def count(self, table_id: int) -> int:
        """Return how many of a table's rooms are described."""
        query = "SELECT count(*) FROM rooms WHERE table_id = ?"
        return int(self._sql(query, (table_id,)).fetchone()[0])

    def save_all(self, table_id: int, rooms: Mapping[str, Room]) -> None:
        """Insert or update rooms, given as `by_key` returns them. An empty one is deleted."""
        self._sql_for_each(
            """INSERT INTO rooms (table_id, key, name, text, note) VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT (table_id, key) DO UPDATE SET name = ?3, text = ?4, note = ?5""",
            [(table_id, each, it.name, it.text, it.note) for each, it in rooms.items()],
        )
        query = "DELETE FROM rooms WHERE table_id = ? AND text IS NULL AND note IS NULL"
        self._sql(query, (table_id,))
