"""A table's settings, and starting over."""

from collections.abc import Mapping

from msgspec import structs

from bot.errors import Refusal
from bot.model.answers import SettingsShown
from bot.model.plans import settings_warnings
from bot.model.settings import Delivery, Reset
from bot.store.actors import Actor
from bot.table.people.party import party
from bot.table.table import Table


def configure(table: Table, changes: Mapping[str, object]) -> SettingsShown:
    table.require_gm()
    if "channel" in changes:
        readers = tuple(seat.id for seat in table.seats)
        changes = {"delivery": Delivery.CHANNEL, "channel_for": readers, **changes}
    if changes:
        settings = structs.replace(table.settings, **changes)
        if settings.channel in (table.id, table.visit.parent_id or table.id):
            raise Refusal(
                "Secrets cannot be delivered to the table itself. Pick a private channel."
            )
        if settings.delivery is Delivery.CHANNEL and settings.channel is None:
            raise Refusal("Which channel? Add `channel`, and pick one that only GMs can see.")
        if settings.delivery in (Delivery.DM, Delivery.ALERTS) and all(
            seat.is_role for seat in table.seats
        ):
            raise Refusal("DMs go only to GMs seated by name. `/gm claim` seats you by name.")
        table.state.settings = settings
        table.state.has_secrets |= "monsters" in changes
    inherited = table.state.settings is None and table.state.parent_id is not None
    return SettingsShown(
        table.settings, table.seats, inherited, tuple(settings_warnings(table.settings))
    )


def reset(table: Table, asked: int, what: Reset) -> None:
    table.require_gm()
    table.confirm(asked)
    store, state = table.store, table.state
    if what is Reset.ATTEMPTS:
        store.doors.clear_all_tries(table.id)
        return
    if what is Reset.DUNGEON:
        store.doors.delete_all(table.id)
        store.features.delete_all(table.id)
    else:
        store.doors.start_afresh(table.id)
        store.features.hide_all(table.id)
        _refresh_party(table)
    state.feature = state.current_door = state.hidden_door = state.room = None
    state.began = table.visit.ref


def _refresh_party(table: Table) -> None:
    """Saved characters stay in it, as new actors, so that no old card or undo reaches them."""
    actors = table.store.actors
    staying = [actor for actor in party(table) if actor.character_id]
    for actor in actors.each_at(table.id):
        actors.delete(actor.id)
    for old in staying:
        fresh = Actor(table.id, old.user_id, old.key, old.name, met=True)
        fresh.in_party, fresh.character_id = old.in_party, old.character_id
        actors.save(fresh)


def erase(table: Table, asked: int) -> None:
    table.require_gm()
    table.confirm(asked)
    tables = table.store.tables
    # Its threads are other tables. They keep the GMs and settings that they had from here.
    for thread in map(table.elsewhere, tables.threads(table.id)):
        thread.state.settings = thread.settings
        tables.set_seats(thread.id, thread.seats)
    tables.erase(table.id)
