"""Erasing a channel that nobody can reach any more."""

from bot.model.erased import Erased
from bot.store import Store
from bot.table.privacy.slices import Steps


def erase_channel(store: Store, channel_id: int, erased: Erased) -> Steps:
    """With its threads. Saved characters belong to their players, and stay."""
    for table_id in (*store.tables.threads(channel_id), channel_id):
        if store.tables.get(table_id):
            yield from erase_table(store, table_id, erased)


def erase_table(store: Store, table_id: int, erased: Erased) -> Steps:
    """The seats go last, so that a table which is half erased is no easier to claim."""
    while deleted := store.erasing.delete_some("ledger", table_id):
        erased.entries += deleted
        yield
    yield from store.erasing.delete_tries(table_id)
    yield from store.erasing.delete_all(table_id, "doors", "features", "actors")
    erased.seats += len(store.tables.seats(table_id))
    erased.tables += 1
    store.tables.erase(table_id)
    yield
