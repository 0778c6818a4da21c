"""The store, through which a transaction reaches every repository."""

import sqlite3

from bot.model.limits import AN_HOUR_OF_IDS
from bot.store.actors import Actors
from bot.store.characters import Characters, Players
from bot.store.discoveries import Discoveries
from bot.store.doors import Doors, Tallies
from bot.store.erasing import Erasing, Forgetting
from bot.store.features import Features
from bot.store.inbox import Inbox, OwedCards
from bot.store.ledger import Cards, Ledger
from bot.store.outline import Outline
from bot.store.rooms import Rooms
from bot.store.sql import Repository
from bot.store.tables import Tables


class Store(Repository):
    """All the repositories, on one connection."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection)
        self.tables = Tables(connection)
        self.characters = Characters(connection)
        self.players = Players(connection)
        self.actors = Actors(connection)
        self.doors = Doors(connection)
        self.tallies = Tallies(connection)
        self.features = Features(connection)
        self.discoveries = Discoveries(connection)
        self.rooms = Rooms(connection)
        self.outline = Outline(connection)
        self.inbox = Inbox(connection)
        self.owed = OwedCards(connection)
        self.ledger = Ledger(connection)
        self.cards = Cards(connection)
        self.erasing = Erasing(connection)
        self.forgetting = Forgetting(connection)

    def changes(self) -> int:
        """Return a count that grows with every row that is written."""
        return int(self._sql("SELECT total_changes()").fetchone()[0])

    def mark_applied(self, interaction_id: int) -> bool:
        """Record that an interaction has been applied, and return False if it already was.

        Its token lasts 15 minutes, so only the last hour's are kept.
        """
        self._sql("DELETE FROM applied WHERE id < ?", (interaction_id - AN_HOUR_OF_IDS,))
        return self._sql("INSERT OR IGNORE INTO applied VALUES (?)", (interaction_id,)).rowcount > 0

    def get_meta(self, name: str) -> str | None:
        """Return a value that is kept for the whole bot, if it has been set."""
        row = self._sql("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else None

    def set_meta(self, name: str, value: str) -> None:
        """Keep a value for the whole bot."""
        self._sql("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))
