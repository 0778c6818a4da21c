"""The database, and the only package that knows it is SQLite."""

from bot.store.database import Database, Store
from bot.store.schema import StorageError

__all__ = ["Database", "StorageError", "Store"]
