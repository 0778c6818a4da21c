"""A table's settings, and starting over."""

from collections.abc import Mapping

from msgspec import structs

from bot.errors import Refusal
from bot.model.answers import SettingsShown
from bot.model.settings import Delivery
from bot.table.table import Table

_CONFIRM_WITHIN = 15 * 60_000 << 22  # A Discord id starts with its time in milliseconds.


def configure(table: Table, changes: Mapping[str, object]) -> SettingsShown:
    table.require_gm()
    if "channel" in changes:
        readers = tuple(seat.id for seat in table.seats)
        changes = {"delivery": Delivery.CHANNEL, "channel_for": readers, **changes}
    if changes:
        settings = structs.replace(table.settings, **changes)
        if settings.channel in (table.id, table.state.parent_id or table.id):
            raise Refusal(
                "Secrets cannot be delivered to the table itself. Pick a private channel."
            )
        if settings.delivery is Delivery.CHANNEL and settings.channel is None:
            raise Refusal("Which channel? Add `channel`, and pick one that only GMs can see.")
        if settings.delivery is Delivery.DM and all(seat.is_role for seat in table.seats):
            raise Refusal("DMs go only to GMs seated by name. `/gm claim` seats you by name.")
        table.state.settings = settings
        table.state.has_secrets |= "monsters" in changes
        table.save()
    inherited = table.state.settings is None and table.state.parent_id is not None
    return SettingsShown(table.settings, table.seats, inherited)


def reset(table: Table, asked: int) -> None:
    _confirm(table, asked)
    table.store.doors.start_afresh(table.id)
    table.store.actors.clear(table.id)
    table.state.feature = table.state.current_door = table.state.hidden_door = None
    table.save()


def erase(table: Table, asked: int) -> None:
    _confirm(table, asked)
    tables = table.store.tables
    # Its threads are other tables. They keep the GMs and settings that they had from here.
    for thread in tables.threads(table.id):
        thread.settings = thread.settings or table.state.settings
        tables.save(thread)
        tables.set_seats(thread.id, tables.seats(thread.id) or table.seats)
    tables.erase(table.id)


def _confirm(table: Table, asked: int) -> None:
    """`asked` is the interaction that put the question. It is answered once, and soon."""
    table.require_gm()
    if table.visit.ref - asked > _CONFIRM_WITHIN or not table.store.first_time(asked):
        raise Refusal("That confirmation has been used or has expired. Give the command again.")
