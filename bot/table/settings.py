"""Showing and changing a table's settings."""

from collections.abc import Mapping

from msgspec import structs

from bot.errors import Refusal
from bot.model.results import SettingsShown
from bot.model.settings import Delivery
from bot.preparation.plans import settings_warnings, switch_warnings
from bot.table.table import Table


def configure(table: Table, changes: Mapping[str, object]) -> SettingsShown:
    """Apply a GM's changes to the table's settings, if any, and return how they now stand."""
    table.require_gm()
    units = table.settings.units
    if "channel" in changes:
        readers = tuple(seat.id for seat in table.seats)
        changes = {"delivery": Delivery.CHANNEL, "channel_for": readers, **changes}
    if changes:
        settings = structs.replace(table.settings, **changes)
        if settings.channel in (table.id, table.caller.parent_id or table.id):
            raise Refusal(
                "Secrets cannot be delivered to the table itself. Pick a private channel."
            )
        if settings.delivery is Delivery.CHANNEL and settings.channel is None:
            raise Refusal("Which channel? Add a space and `#`, and pick one that only GMs can see.")
        if settings.delivery in (Delivery.DM, Delivery.ALERTS) and all(
            seat.is_role for seat in table.seats
        ):
            raise Refusal("DMs go only to GMs seated by name. `/gm claim` seats you by name.")
        table.state.settings = settings
        table.state.has_secrets |= "monsters" in changes
    warnings = [*settings_warnings(table.settings)]
    if table.settings.units is not units:
        doors = (door.spec for door in table.store.doors.prepared(table.id))
        secrets = (each.feature for each in table.store.features.at(table.id))
        warnings += switch_warnings(doors, secrets, table.settings)
    inherited = table.state.settings is None and table.state.parent_id is not None
    return SettingsShown(table.settings, table.seats, inherited, tuple(warnings))
