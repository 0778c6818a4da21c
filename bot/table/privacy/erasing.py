"""Erasing in short transactions, so that every other table plays on meanwhile."""

import asyncio
import time
from collections.abc import Callable, Iterator
from typing import TypeAlias

from bot.model.results import Erased
from bot.store import Database, Store

Steps: TypeAlias = Iterator[None]
"""Work that yields wherever it may be committed, and others may have a turn."""
Job: TypeAlias = Callable[[Store, int, Erased], Steps]
"""Work that erases the user or channel with the given id, and counts what went."""

SECONDS = 0.01
TRIES_AT_THE_WAL = 10


async def erase(database: Database, job: Job, target: int, *, pause: float = 0) -> Erased:
    """Run `job` to its end and return what it erased.

    A `pause` between transactions lets in another process, which polls for the lock.
    """
    erased = Erased()
    steps = await database.read(lambda store: job(store, target, erased))
    await finish(database, steps, pause=pause)
    if not database.beside_the_bot:
        erased.lingers = not await _empty_the_wal(database)
    return erased


def start(steps: Steps) -> Steps | None:
    """Run the first steps in the caller's transaction, and return the rest if any remain."""
    return steps if _run_a_while(steps) else None


async def finish(database: Database, steps: Steps, *, pause: float = 0) -> None:
    """Run the remaining steps, a few to each transaction."""
    more = True
    while more:
        more = await database.write(lambda _: _run_a_while(steps))
        await asyncio.sleep(pause)


def _run_a_while(steps: Steps) -> bool:
    """Run steps for up to `SECONDS` of CPU time, and return whether more may remain."""
    until = time.thread_time() + SECONDS
    return any(time.thread_time() >= until for _ in steps)


async def _empty_the_wal(database: Database) -> bool:
    """Try to empty the write-ahead log, which still holds erased data. Return whether it worked."""
    for _ in range(TRIES_AT_THE_WAL):
        if await database.read(lambda store: store.erasing.empty_the_wal()):
            return True
        await asyncio.sleep(0.1)
    return False


def erase_channel(store: Store, channel_id: int, erased: Erased) -> Steps:
    """Erase a channel's table and its threads'. Saved characters are their players', and stay."""
    for table_id in (*store.tables.threads(channel_id), channel_id):
        if store.tables.get(table_id):
            yield from erase_table(store, table_id, erased)


def erase_table(store: Store, table_id: int, erased: Erased) -> Steps:
    """Erase one table. The seats go last, so that a half-erased table is no easier to claim."""
    while deleted := store.erasing.delete_some("ledger", table_id):
        erased.entries += deleted
        yield
    yield from store.erasing.delete_tries(table_id)
    yield from store.erasing.delete_all(table_id, "discoveries", "searched_rooms")
    yield from store.erasing.delete_all(table_id, "doors", "features", "rooms", "actors")
    erased.seats += len(store.tables.seats(table_id))
    erased.tables += 1
    store.tables.erase(table_id)
    yield
