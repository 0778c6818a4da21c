"""One connection on one thread, where each piece of work is one transaction."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from bot.store.schema import BUSY_SECONDS, connect
from bot.store.store import Store

T = TypeVar("T")

_CAUSES = {
    sqlite3.SQLITE_BUSY: "locked by another program",
    sqlite3.SQLITE_FULL: "out of disk space",
    sqlite3.SQLITE_IOERR: "on a disk that is full or failing",
    sqlite3.SQLITE_READONLY: "read-only",
}


class StorageError(Exception):
    """The transaction was rolled back. The message ends "The database is …"."""


class Database:
    def __init__(self, path: Path) -> None:
        self._connection = connect(path)
        self._store = Store(self._connection)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="database")
        self._locked_out = False

    async def write(self, work: Callable[[Store], T]) -> T:
        """Committed to disk when this returns, and not at all if `work` raises."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, self._transact, work, True)

    async def read(self, work: Callable[[Store], T]) -> T:
        """Whatever `work` changes is rolled back."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, self._transact, work, False)

    def close(self) -> None:
        self._thread.shutdown()
        self._connection.close()

    def _transact(self, work: Callable[[Store], T], writing: bool) -> T:
        connection = self._connection
        try:
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            if writing:
                self._set_locked_out(False)
            result = work(self._store)
            if writing:
                connection.commit()
        except sqlite3.OperationalError as error:
            code = error.sqlite_errorcode & 0xFF
            if code not in _CAUSES:
                raise
            self._set_locked_out(code == sqlite3.SQLITE_BUSY)
            raise StorageError(_CAUSES[code]) from error
        finally:
            connection.rollback()
        return result

    def _set_locked_out(self, locked_out: bool) -> None:
        # Only the first in the queue waits for a lock, or each would wait behind all the others.
        if locked_out != self._locked_out:
            self._locked_out = locked_out
            wait = 0 if locked_out else round(BUSY_SECONDS * 1000)
            self._connection.execute(f"PRAGMA busy_timeout={wait}")
