"""Tables and their GM seats."""

from collections.abc import Iterable

from msgspec import Struct

from bot.model.settings import Feature, Seat, TableSettings
from bot.store.sql import Repository, dump, load


class TableState(Struct):
    """What is stored about one table: its settings, and where its party is."""

    id: int
    parent_id: int | None = None
    settings: TableSettings | None = None
    feature: Feature | None = None
    current_door: int | None = None
    hidden_door: int | None = None
    has_secrets: bool = False
    room: str | None = None
    began: int = 0
    """The interaction that last reset the game. Older cards change nothing in this one."""
    arrived: int = 0
    """The id of the entry in which the party last moved."""
    improvised: int = 0
    """How many doors have been improvised in this game, which numbers the next."""
    imported: int = 0
    """The interaction that last imported a file."""


class Tables(Repository):
    """The stored tables and their GM seats."""

    def get(self, table_id: int) -> TableState | None:
        """Return a table's state, or None if nothing is stored for it."""
        row = self._sql("SELECT * FROM tables WHERE id = ?", (table_id,)).fetchone()
        if row is None:
            return None
        _, parent_id, settings, feature, current, hidden, has_secrets, *rest = row
        settings = settings and load(settings, TableSettings)
        feature = feature and load(feature, Feature)
        return TableState(
            table_id, parent_id, settings, feature, current, hidden, bool(has_secrets), *rest
        )

    def threads(self, table_id: int) -> list[int]:
        """Return the ids of the tables that are threads of this one."""
        rows = self._sql("SELECT id FROM tables WHERE parent_id = ?", (table_id,))
        return [thread_id for (thread_id,) in rows]

    def save(self, table: TableState) -> None:
        """Insert or update a table's state."""
        self._sql(
            """INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET settings = excluded.settings, feature = excluded.feature,
            current_door = excluded.current_door, hidden_door = excluded.hidden_door,
            has_secrets = excluded.has_secrets, room = excluded.room, began = excluded.began,
            arrived = excluded.arrived, improvised = excluded.improvised,
            imported = excluded.imported""",
            (
                table.id,
                table.parent_id,
                dump(table.settings),
                dump(table.feature),
                table.current_door,
                table.hidden_door,
                table.has_secrets,
                table.room,
                table.began,
                table.arrived,
                table.improvised,
                table.imported,
            ),
        )

    def erase(self, table_id: int) -> None:
        """Delete a table, and with it every row that belongs to it."""
        self._sql("DELETE FROM tables WHERE id = ?", (table_id,))

    def has_secrets(self, table_id: int) -> bool:
        """Whether a GM has hidden anything here, or in a thread that takes its GMs from here."""
        found = self._sql(
            """SELECT 1 FROM tables t
            WHERE (id = :id OR parent_id = :id AND id NOT IN (SELECT table_id FROM seats))
            AND (has_secrets OR feature IS NOT NULL
                OR EXISTS (SELECT 1 FROM features WHERE table_id = t.id)
                OR EXISTS (SELECT 1 FROM rooms WHERE table_id = t.id)
                OR EXISTS (SELECT 1 FROM doors WHERE table_id = t.id AND key IS NOT NULL))""",
            {"id": table_id},
        )
        return found.fetchone() is not None

    def seats(self, table_id: int) -> tuple[Seat, ...]:
        """Return the users and roles that are seated as GMs at this very table."""
        rows = self._sql("SELECT who_id, is_role FROM seats WHERE table_id = ?", (table_id,))
        return tuple(Seat(who_id, bool(is_role)) for who_id, is_role in rows)

    def set_seats(self, table_id: int, seats: Iterable[Seat]) -> None:
        """Replace a table's GM seats."""
        self._sql("DELETE FROM seats WHERE table_id = ?", (table_id,))
        for seat in seats:
            self._sql("INSERT INTO seats VALUES (?, ?, ?)", (table_id, seat.id, seat.is_role))
