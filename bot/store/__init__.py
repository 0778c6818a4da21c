"""The database, and the only package that knows it is SQLite."""

from bot.store.database import Database, Store
from bot.store.errors import StorageError

__all__ = ["Database", "StorageError", "Store"]
