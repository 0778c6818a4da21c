"""Tables, their GMs' seats, and the alerts and cards that wait for a user there."""

from collections.abc import Iterable

from msgspec import Struct, structs

from bot.model.results import Owed, Part
from bot.model.searches import Feature
from bot.model.settings import Seat, TableSettings
from bot.store.sql import Repository, dump, load

ANY_GM = 0  # In place of a user's id, for the GMs who are not known by name.
MOST_ALERTS = 100
MOST_MISSED = 30
_FOR_USER = f"table_id = ?1 AND user_id IN ({ANY_GM}, ?2)"
_OF_THE_SAME_KIND = "FROM missed WHERE table_id = ?1 AND user_id = ?2 AND part = ?3"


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
        row = self._sql("SELECT * FROM tables WHERE id = ?", (table_id,)).fetchone()
        if row is None:
            return None
        _, parent_id, settings, feature, current_door, hidden_door, has_secrets = row[:7]
        room, began, arrived, improvised, imported = row[7:]
        return TableState(
            id=table_id,
            parent_id=parent_id,
            settings=load(settings, TableSettings) if settings else None,
            feature=load(feature, Feature) if feature else None,
            current_door=current_door,
            hidden_door=hidden_door,
            has_secrets=bool(has_secrets),
            room=room,
            began=began,
            arrived=arrived,
            improvised=improvised,
            imported=imported,
        )

    def threads(self, table_id: int) -> list[int]:
        return self._values("SELECT id FROM tables WHERE parent_id = ?", table_id)

    def save(self, table: TableState) -> None:
        encoded = {"settings": dump(table.settings), "feature": dump(table.feature)}
        self._sql(
            """INSERT INTO tables VALUES (:id, :parent_id, :settings, :feature, :current_door,
            :hidden_door, :has_secrets, :room, :began, :arrived, :improvised, :imported)
            ON CONFLICT (id) DO UPDATE SET settings = :settings, feature = :feature,
            current_door = :current_door, hidden_door = :hidden_door, has_secrets = :has_secrets,
            room = :room, began = :began, arrived = :arrived, improvised = :improvised,
            imported = :imported""",
            structs.asdict(table) | encoded,
        )

    def erase(self, table_id: int) -> None:
        self._sql("DELETE FROM tables WHERE id = ?", (table_id,))

    def has_secrets(self, table_id: int) -> bool:
        """Whether a GM has hidden anything here, or in a thread that takes its GMs from here."""
        rows = """tables t
            WHERE (id = ?1 OR parent_id = ?1 AND id NOT IN (SELECT table_id FROM seats))
            AND (has_secrets OR feature IS NOT NULL
                OR EXISTS (SELECT 1 FROM features WHERE table_id = t.id)
                OR EXISTS (SELECT 1 FROM rooms WHERE table_id = t.id)
                OR EXISTS (SELECT 1 FROM doors WHERE table_id = t.id AND key IS NOT NULL))"""
        return self._exists(rows, table_id)

    def seats(self, table_id: int) -> tuple[Seat, ...]:
        """Return the users and roles that are seated as GMs at this very table."""
        rows = self._sql("SELECT who_id, is_role FROM seats WHERE table_id = ?", (table_id,))
        return tuple(Seat(who_id, bool(is_role)) for who_id, is_role in rows)

    def set_seats(self, table_id: int, seats: Iterable[Seat]) -> None:
        self._sql("DELETE FROM seats WHERE table_id = ?", (table_id,))
        for seat in seats:
            self._sql("INSERT INTO seats VALUES (?, ?, ?)", (table_id, seat.id, seat.is_role))


class Inbox(Repository):
    """Each table's latest alerts, and which GMs have been sent them.

    A GM's own row says whether they have had an alert. One who has none goes by `ANY_GM`'s.
    """

    def add(self, table_id: int, ref: int, gms: Iterable[int]) -> None:
        """Queue the entry `ref` as an alert for some GMs. Past the limit, the oldest is dropped."""
        rows = [(table_id, user_id, ref) for user_id in gms]
        self._sql_for_each("INSERT OR IGNORE INTO alerts VALUES (?, ?, ?, FALSE)", rows)
        self._sql(
            """DELETE FROM alerts WHERE table_id = ?1 AND ref <= (SELECT DISTINCT ref FROM alerts
            WHERE table_id = ?1 ORDER BY ref DESC LIMIT 1 OFFSET ?2)""",
            (table_id, MOST_ALERTS),
        )

    def unsent(self, table_id: int, user_id: int, since: int) -> list[int]:
        """Return the refs of the alerts that wait for a GM, oldest first.

        Once any GM has had one, it waits for the unnamed others only if it is later than `since`.
        """
        query = f"""SELECT ref FROM alerts WHERE table_id = ?1 AND user_id = ?2 AND NOT sent
            UNION SELECT ref FROM alerts
            WHERE table_id = ?1 AND user_id = {ANY_GM} AND (NOT sent OR ref > ?3)
            AND ref NOT IN (SELECT ref FROM alerts WHERE table_id = ?1 AND user_id = ?2)
            ORDER BY ref"""
        return self._values(query, table_id, user_id, since)

    def latest(self, table_id: int, user_id: int, since: int) -> list[int]:
        """Return the refs of a GM's alerts after `since`, sent or not, newest first."""
        query = f"SELECT DISTINCT ref FROM alerts WHERE {_FOR_USER} AND ref > ?3 ORDER BY ref DESC"
        return self._values(query, table_id, user_id, since)

    def mark_sent(self, table_id: int, user_id: int, refs: Iterable[int]) -> None:
        """Record that a GM has been sent the alerts `refs`, or with `ANY_GM` that all have."""
        rows = [(table_id, user_id, ref) for ref in refs]
        if user_id == ANY_GM:
            self._sql_for_each("DELETE FROM alerts WHERE table_id = ?1 AND ref = ?3", rows)
            return
        self._sql_for_each(f"UPDATE alerts SET sent = TRUE WHERE {_FOR_USER} AND ref = ?3", rows)
        self._sql_for_each(
            f"""INSERT OR IGNORE INTO alerts SELECT ?1, ?2, ?3, TRUE FROM alerts
            WHERE {_FOR_USER} AND ref = ?3""",
            rows,
        )


class OwedCards(Repository):
    """The cards that are not yet known to have been shown."""

    def add(self, cards: Iterable[Owed]) -> None:
        """Keep references to these cards. Past the limit, a user's oldest of a kind are dropped."""
        too_old = f"SELECT asked {_OF_THE_SAME_KIND} ORDER BY asked DESC LIMIT 1 OFFSET ?4"
        for card in cards:
            self._sql("INSERT INTO missed VALUES (?, ?, ?, ?, ?, ?)", card)
            self._sql(
                f"DELETE {_OF_THE_SAME_KIND} AND asked <= ({too_old})",
                (card.table_id, card.user_id, card.part, MOST_MISSED),
            )

    def to_user(self, table_id: int, user_id: int) -> list[Owed]:
        """Return the cards that are owed to a user or to `ANY_GM`, oldest first."""
        return self._select(_FOR_USER, table_id, user_id)

    def of_entry(self, table_id: int, ref: int) -> list[Owed]:
        return self._select("table_id = ? AND ref = ?", table_id, ref)

    def remove(self, cards: Iterable[Owed]) -> None:
        self._sql_for_each(
            "DELETE FROM missed WHERE (table_id, user_id, asked, part) = (?, ?, ?, ?)",
            [(card.table_id, card.user_id, card.asked, card.part) for card in cards],
        )

    def clear(self, table_id: int) -> None:
        self._sql("DELETE FROM missed WHERE table_id = ?", (table_id,))

    def _select(self, condition: str, *values: int) -> list[Owed]:
        rows = self._sql(f"SELECT * FROM missed WHERE {condition} ORDER BY asked, part", values)
        return [
            Owed(table_id, user_id, asked, Part(part), ref, digest)
            for table_id, user_id, asked, part, ref, digest in rows
        ]
