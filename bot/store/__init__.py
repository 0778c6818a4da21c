"""The database, and the only package that knows it is SQLite."""

from bot.store.database import Database, StorageError
from bot.store.store import Store

__all__ = ["Database", "StorageError", "Store"]
