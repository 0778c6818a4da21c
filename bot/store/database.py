"""The open database: one connection on one thread, where each piece of work is all or nothing.

Writes that are waiting at the same time share one durable commit, each in a savepoint of its own.
"""

import asyncio
import os
import sqlite3
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, Generic, TypeVar

import msgspec

from bot.model.limits import AN_HOUR_OF_IDS
from bot.store.discoveries import Discoveries
from bot.store.doors import Doors
from bot.store.dungeon import Features, Outline, Rooms
from bot.store.erasing import Erasing, Forgetting
from bot.store.ledger import Ledger
from bot.store.people import Actors, Characters, Players
from bot.store.schema import (
    BUSY_SECONDS,
    GONE,
    LOCKED,
    StorageError,
    checkpoint_request,
    connect,
    diagnose,
    sidecar,
)
from bot.store.sql import Repository, first
from bot.store.tables import Inbox, OwedCards, Tables

T = TypeVar("T")

_CACHE_KIB = 256  # The operating system keeps the rest of the file at hand.
_SHARING_SECONDS = 0.01
"""How long a transaction goes on taking in more writes, while its first waits to be answered."""
_IDLE_SECONDS = 0.25


class Store(Repository):
    """All the repositories, on one connection."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection)
        self._connection = connection
        self.tables = Tables(connection)
        self.characters = Characters(connection)
        self.players = Players(connection)
        self.actors = Actors(connection)
        self.doors = Doors(connection)
        self.features = Features(connection)
        self.discoveries = Discoveries(connection)
        self.rooms = Rooms(connection)
        self.outline = Outline(connection)
        self.inbox = Inbox(connection)
        self.owed = OwedCards(connection)
        self.ledger = Ledger(connection)
        self.erasing = Erasing(connection)
        self.forgetting = Forgetting(connection)

    def changes(self) -> int:
        """Return a count that grows with every row that is written."""
        return self._connection.total_changes

    def mark_applied(self, interaction_id: int) -> bool:
        """Record that an interaction has been applied, and return False if it already was.

        Its token lasts 15 minutes, so only the last hour's are kept.
        """
        self._sql("DELETE FROM applied WHERE id < ?", (interaction_id - AN_HOUR_OF_IDS,))
        return self._sql("INSERT OR IGNORE INTO applied VALUES (?)", (interaction_id,)).rowcount > 0

    def get_meta(self, name: str) -> str | None:
        return first(self._values("SELECT value FROM meta WHERE name = ?", name))

    def set_meta(self, name: str, value: str) -> None:
        self._sql("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))


@dataclass(slots=True)
class _Job(Generic[T]):
    """One piece of work, and in the end what it returned or raised."""

    work: Callable[[Store], T]
    writing: bool
    outcome: asyncio.Future[T]
    meanwhile: Callable[[T], None] | None = None
    result: Any = None
    error: BaseException | None = None


class Database:
    """The SQLite file, opened and migrated, with the thread that runs its transactions."""

    def __init__(self, path: Path, *, beside_the_bot: bool = False) -> None:
        """Open the file. One that may be `beside_the_bot` leaves every checkpoint to the bot."""
        self.beside_the_bot = beside_the_bot
        self._checkpoint_request = checkpoint_request(path)
        self._connection = connect(path)
        if beside_the_bot:
            self._connection.execute("PRAGMA wal_autocheckpoint=0")
        self._connection.execute(f"PRAGMA cache_size=-{_CACHE_KIB}")
        self._connection.execute("PRAGMA temp_store=MEMORY")  # Or savepoints spill into a file.
        files = filter(Path.exists, (path.absolute(), sidecar(path, "-wal")))
        self._files = {file: file.stat() for file in files}
        self._store = Store(self._connection)
        self._waiting: deque[_Job[Any]] = deque()
        self._locked_out = False
        self._bell: SimpleQueue[bool] = SimpleQueue()
        """Wakes the thread: with True for each job, and with False to end."""
        self._thread = Thread(target=self._serve, name="database", daemon=True)
        self._thread.start()

    async def write(
        self, work: Callable[[Store], T], meanwhile: Callable[[T], None] | None = None
    ) -> T:
        """Run `work` in a transaction, which is on disk on return, or undone if `work` raises.

        The event loop calls `meanwhile` with the result while the disk is at work. The commit may
        yet fail, so that is only for preparing a reply.
        """
        return await self._submit(work, meanwhile, writing=True)

    async def read(self, work: Callable[[Store], T]) -> T:
        """Run `work` in a transaction that is always rolled back."""
        return await self._submit(work, writing=False)

    async def empty_the_wal(self) -> None:
        """Empty the write-ahead log of old pages: now, or once nobody else is reading it."""
        if not await self.read(lambda store: store.erasing.empty_the_wal()):
            self._checkpoint_request.touch()

    def close(self) -> None:
        self._bell.put(False)
        self._thread.join()
        self._connection.close()

    def _submit(
        self,
        work: Callable[[Store], T],
        meanwhile: Callable[[T], None] | None = None,
        *,
        writing: bool,
    ) -> asyncio.Future[T]:
        """Queue a job for the database's thread, and return its outcome to wait for."""
        if not self._thread.is_alive():
            raise RuntimeError("The database is closed.")
        job = _Job(work, writing, asyncio.get_running_loop().create_future(), meanwhile)
        self._waiting.append(job)
        self._bell.put(True)
        return job.outcome

    def _serve(self) -> None:
        """Run transactions until closed, and hand back all the outcomes of each together."""
        while self._wait_for_the_bell():
            if self._waiting:  # Or the job has shared an earlier one's commit.
                _call_soon(_settle, self._transact())

    def _wait_for_the_bell(self) -> bool:
        """Return the bell's next ring, and while idle make any checkpoint that is asked for."""
        while True:
            with suppress(Empty):
                return self._bell.get(timeout=_IDLE_SECONDS)
            with suppress(OSError, sqlite3.Error):  # The request stands, and is tried again.
                asked = not self.beside_the_bot and self._checkpoint_request.exists()
                if asked and self._store.erasing.empty_the_wal():
                    self._checkpoint_request.unlink()

    def _transact(self) -> list[_Job[Any]]:
        """Run the next job, with any writes that wait behind a write, and return those that ran."""
        jobs = [self._waiting.popleft()]
        try:
            try:
                self._run(jobs)
            finally:
                self._connection.rollback()
        except BaseException as error:  # noqa: BLE001
            failure = self._explained(error)
            for job in jobs:
                job.error = job.error or failure
        return jobs

    def _run(self, jobs: list[_Job[Any]]) -> None:
        """Begin a transaction for the one job in `jobs`, and add to them those that share it."""
        (leader,) = jobs
        until = time.monotonic() + _SHARING_SECONDS
        if not self._still_there():
            raise StorageError(GONE)
        if not leader.writing:
            self._connection.execute("BEGIN")
            leader.result = leader.work(self._store)
            return
        self._connection.execute("BEGIN IMMEDIATE")
        self._set_locked_out(False)
        leader.result = leader.work(self._store)
        while self._waiting and self._waiting[0].writing and time.monotonic() < until:
            jobs.append(self._waiting.popleft())
            self._in_savepoint(jobs[-1])
        _call_soon(_prepare, jobs)
        self._connection.commit()

    def _in_savepoint(self, job: _Job[Any]) -> None:
        """Run a job inside another's transaction.

        A failure undoes this job alone, except where SQLite has given up the whole transaction.
        """
        connection = self._connection
        connection.execute("SAVEPOINT job")
        try:
            job.result = job.work(self._store)
        except Exception as error:
            if not connection.in_transaction:
                raise
            connection.execute("ROLLBACK TO job")
            job.error = self._explained(error)
        connection.execute("RELEASE job")

    def _explained(self, error: BaseException) -> BaseException:
        """Return the error for a job's caller: a `StorageError` for a fault of the file or disk."""
        of_the_file = isinstance(error, sqlite3.DatabaseError | msgspec.DecodeError)
        problem = diagnose(error) if of_the_file else None
        failure: Exception
        if isinstance(error, StopIteration):  # A future cannot carry one, and would never finish.
            failure = RuntimeError("The work raised StopIteration.")
        elif problem:
            self._set_locked_out(problem is LOCKED)
            failure = StorageError(problem)
        else:
            return error
        failure.__cause__ = error
        return failure

    def _still_there(self) -> bool:
        """Whether the files that were opened are still at their paths.

        SQLite goes on writing to a file that has been deleted, and all of it is lost.
        """
        try:
            return all(os.path.samestat(path.stat(), ours) for path, ours in self._files.items())
        except OSError:
            return False

    def _set_locked_out(self, locked_out: bool) -> None:
        """Stop waiting for locks while another program holds one, and resume when it lets go."""
        # Only the first in the queue waits for a lock, or each would wait behind all the others.
        if locked_out != self._locked_out:
            self._locked_out = locked_out
            wait = 0 if locked_out else round(BUSY_SECONDS * 1000)
            self._connection.execute(f"PRAGMA busy_timeout={wait}")


def _call_soon(callback: Callable[[list[_Job[Any]]], None], jobs: list[_Job[Any]]) -> None:
    """Have the jobs' event loop call `callback` with them, unless that loop has been closed."""
    with suppress(RuntimeError):
        jobs[0].outcome.get_loop().call_soon_threadsafe(callback, jobs)


def _prepare(jobs: list[_Job[Any]]) -> None:
    """Let each job that has succeeded so far make use of the time that its commit takes."""
    for job in jobs:
        if job.meanwhile and not job.error:
            job.meanwhile(job.result)


def _settle(jobs: list[_Job[Any]]) -> None:
    for job in jobs:
        if job.outcome.cancelled():
            continue
        if job.error:
            job.outcome.set_exception(job.error)
        else:
            job.outcome.set_result(job.result)
