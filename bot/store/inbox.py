"""What waits for a user's next command: a GM's alerts, and the cards that are owed."""

from collections.abc import Iterable

from bot.model.missed import Owed, Part
from bot.store.sql import Repository

ANY_GM = 0  # In place of a user's id, for the GMs who are not known by name.
MOST_ALERTS = 100
MOST_MISSED = 30
_FOR_USER = f"table_id = ?1 AND user_id IN ({ANY_GM}, ?2)"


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
        return [ref for (ref,) in self._sql(query, (table_id, user_id, since))]

    def latest(self, table_id: int, user_id: int, since: int) -> list[int]:
        """Return the refs of a GM's alerts after `since`, sent or not, newest first."""
        query = f"SELECT DISTINCT ref FROM alerts WHERE {_FOR_USER} AND ref > ?3 ORDER BY ref DESC"
        return [ref for (ref,) in self._sql(query, (table_id, user_id, since))]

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


_OF_THE_SAME_KIND = "FROM missed WHERE table_id = ?1 AND user_id = ?2 AND part = ?3"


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
        """Return the cards that show the entry `ref`, whoever they are owed to."""
        return self._select("table_id = ? AND ref = ?", table_id, ref)

    def remove(self, cards: Iterable[Owed]) -> None:
        """Drop these cards."""
        self._sql_for_each(
            "DELETE FROM missed WHERE (table_id, user_id, asked, part) = (?, ?, ?, ?)",
            [(card.table_id, card.user_id, card.asked, card.part) for card in cards],
        )

    def clear(self, table_id: int) -> None:
        """Drop every card at a table."""
        self._sql("DELETE FROM missed WHERE table_id = ?", (table_id,))

    def _select(self, condition: str, *values: int) -> list[Owed]:
        rows = self._sql(f"SELECT * FROM missed WHERE {condition} ORDER BY asked, part", values)
        return [
            Owed(table_id, user_id, asked, Part(part), ref, digest)
            for table_id, user_id, asked, part, ref, digest in rows
        ]
