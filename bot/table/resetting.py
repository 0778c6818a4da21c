"""Starting over: resetting a table's game, or erasing the table."""

from dataclasses import replace

from bot.model.results import Erased
from bot.model.settings import Reset
from bot.store.actors import Actor
from bot.table.people.party import is_member
from bot.table.privacy import erasing
from bot.table.privacy.erasing import Steps, erase_table
from bot.table.table import Table


def reset(table: Table, asked: int, what: Reset) -> Steps | None:
    """Reset the game, the attempts or the dungeon, as the GM confirmed in answer to `asked`.

    It returns the steps that remain, if the work is too much for one transaction.
    """
    table.require_gm()
    table.confirm(asked)
    table.store.owed.clear(table.id)
    if what is not Reset.ATTEMPTS:
        state = table.state
        state.feature = state.current_door = state.hidden_door = state.room = None
        state.began = table.caller.ref
        state.improvised = 0
    return erasing.start(_reset_steps(table, what))


def _reset_steps(table: Table, what: Reset) -> Steps:
    """Clear what a reset of this kind clears, yielding between batches so that each can commit."""
    store = table.store
    yield from store.erasing.delete_tries(table.id)
    if what is not Reset.ATTEMPTS:
        yield from store.erasing.delete_all(table.id, "discoveries", "searched_rooms")
    if what is Reset.DUNGEON:
        yield from store.erasing.delete_all(table.id, "doors", "features", "rooms")
    elif what is Reset.GAME:
        yield from store.erasing.restore_dungeon(table.id)
        # Saved characters stay in the party, as new actors, so that no old card reaches them.
        for old in store.actors.each_at(table.id):
            store.actors.delete(old.id)
            if old.character_id and is_member(table, old):
                fresh = Actor(table.id, old.user_id, old.key, old.name, met=True)
                fresh.in_party, fresh.character_id = old.in_party, old.character_id
                store.actors.save(fresh)
            yield


def erase(table: Table, asked: int) -> Steps | None:
    """Erase the whole table, as the GM confirmed in answer to `asked`.

    It returns the steps that remain, if the work is too much for one transaction.
    """
    table.require_gm()
    table.confirm(asked)
    return erasing.start(_erase_steps(table))


def _erase_steps(table: Table) -> Steps:
    """Erase a table in batches, first giving its threads copies of its GMs and settings."""
    store = table.store
    # Its threads are other tables. They keep the GMs and settings that they had from here.
    for thread_id in store.tables.threads(table.id):
        thread = Table(store, replace(table.caller, table_id=thread_id), table.dice)
        with thread.changing():
            thread.state.settings = thread.settings
            store.tables.set_seats(thread.id, thread.seats)
        yield
    yield from erase_table(store, table.id, Erased())
