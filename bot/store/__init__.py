"""The database, and the only package that knows it is SQLite."""

from bot.store.database import Database
from bot.store.store import Store
from bot.store.troubles import StorageError

__all__ = ["Database", "StorageError", "Store"]
