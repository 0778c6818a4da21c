"""Running a table: its GMs' seats, its settings, and starting over."""

from collections.abc import Mapping
from dataclasses import replace

from msgspec import structs

from bot.errors import Refusal
from bot.model.plans import settings_warnings
from bot.model.results import SettingsShown
from bot.model.settings import Delivery, Reset, Seat, TableSettings, how_to_seat
from bot.store.people import Actor
from bot.table.actors import is_member
from bot.table.table import Table
from bot.table.use_cases import privacy
from bot.table.use_cases.privacy import Steps

MOST_SEATS = 25


class LastSeat(Refusal):
    """A refusal to remove the last GM of a table with secrets until that is confirmed.

    Only a member with Manage Server could fill the seat again.
    """


def claim(table: Table) -> Seat:
    """Seat the caller as a GM, if the table is free to claim or they may change its seats."""
    seat = Seat(table.caller.user_id)
    if seat in table.seats:
        raise Refusal("You are already a GM here.")
    if not (table.claimable or _may_change_seats(table)):
        if not table.seats:
            raise Refusal(f"You cannot claim this table. {how_to_seat(claimable=False)}")
        raise Refusal(
            "This table already has a GM. They, or a member with Manage Server, can `/gm add` you."
        )
    _seat(table, (*table.seats, seat))
    return seat


def add(table: Table, seat: Seat) -> None:
    _require_authority(table)
    if seat.id == table.caller.guild_id:
        raise Refusal("Seating everyone would show everyone the secrets. Pick a user or a role.")
    if seat in table.seats:
        raise Refusal(f"{seat.mention} is already a GM here.")
    _seat(table, (*table.seats, seat))


def remove(table: Table, seat: Seat) -> None:
    """Unseat a user or a role. Raises `LastSeat` if that needs confirming."""
    _require_authority(table)
    if seat not in table.seats:
        raise Refusal(f"{seat.mention} has no seat here. `/status` lists the GMs.")
    others = tuple(other for other in table.seats if other != seat)
    if not others:
        _refuse_to_abandon(table, seat)
        if table.store.tables.has_secrets(table.id):
            raise LastSeat("That is the last seat, and this table holds secrets.")
    _seat(table, others)


def remove_last(table: Table, asked: int) -> Seat:
    """Remove and return the last seat, once the question that `LastSeat` led to is confirmed."""
    _require_authority(table)
    table.confirm(asked)
    if len(table.seats) != 1:
        raise Refusal("The seats have changed since. Give the command again.")
    _refuse_to_abandon(table, table.seats[0])
    _seat(table, ())
    return table.seats[0]


def _refuse_to_abandon(table: Table, last: Seat) -> None:
    """Refuse to empty the last seat if the secrets would pass to other GMs or be stranded."""
    heirs = table.channel_seats
    has_secrets = table.store.tables.has_secrets(table.id)
    if last in heirs or (heirs and has_secrets):
        raise Refusal(
            "With no GM of its own, this thread and its secrets would go to the GMs of the "
            "thread's channel. Add another GM here first."
        )
    if table.caller.guild_id is None and has_secrets:
        raise Refusal("Outside a server nobody could take the seat again. Use `/gm erase` instead.")


def _may_change_seats(table: Table) -> bool:
    return table.is_gm or table.caller.manages_server


def _require_authority(table: Table) -> None:
    if not _may_change_seats(table):
        way = "" if table.seats else f" This table has no GM. {how_to_seat(table.claimable)}"
        raise Refusal(f"Only a GM, or a member with Manage Server, can change seats.{way}")


def _seat(table: Table, seats: tuple[Seat, ...]) -> None:
    """Replace the table's seats.

    A thread's first change copies the seats that it had inherited, so nobody loses theirs by it.
    """
    if len(seats) > MOST_SEATS:
        raise Refusal(f"The limit is {MOST_SEATS} seats. Seat a role instead.")
    seats_an_outsider = not set(seats) <= set(table.channel_seats)
    if table.state.parent_id and table.seats and seats_an_outsider:
        table.state.settings = _threads_own_settings(table, table.state.parent_id)
    table.store.tables.set_seats(table.id, seats)


def _threads_own_settings(table: Table, channel_id: int) -> TableSettings:
    """Return the settings that a thread keeps once it has a GM whom its channel does not.

    The channel's monster rating is a secret, which only a seated GM may pass on.
    """
    settings = table.settings
    channel = table.store.tables.get(channel_id)
    if table.is_gm or not (channel and channel.settings):
        return settings
    copied = settings.rating == channel.settings.rating
    return settings.unrated() if copied else settings


def configure(table: Table, changes: Mapping[str, object]) -> SettingsShown:
    table.require_gm()
    units = table.settings.units
    if "channel" in changes:
        readers = tuple(seat.id for seat in table.seats)
        changes = {"delivery": Delivery.CHANNEL, "channel_for": readers, **changes}
    if changes:
        settings = structs.replace(table.settings, **changes)
        _refuse_bad_delivery(table, settings)
        table.state.settings = settings
    if "monsters" in changes:
        table.state.has_secrets = True

    warnings = list(settings_warnings(table.settings))
    is_prepared = table.store.doors.count(table.id) or table.store.features.count(table.id)
    if is_prepared and table.settings.units is not units:
        warnings.append(
            "These rules may ignore grades and numbers that you prepared under others. "
            "They are kept, and `/door list` shows them."
        )
    inherited = table.state.settings is None and table.state.parent_id is not None
    return SettingsShown(table.settings, table.seats, inherited, tuple(warnings))


def _refuse_bad_delivery(table: Table, settings: TableSettings) -> None:
    """Refuse settings under which secrets would go to the players, or to nobody."""
    if settings.channel and settings.channel in (table.id, table.caller.parent_id):
        raise Refusal("Secrets cannot be delivered to the table itself. Pick a private channel.")
    if settings.delivery is Delivery.CHANNEL and settings.channel is None:
        raise Refusal("Which channel? Add a space and `#`, and pick one that only GMs can see.")
    by_dm = settings.delivery in (Delivery.DM, Delivery.ALERTS)
    if by_dm and all(seat.is_role for seat in table.seats):
        raise Refusal("DMs go only to GMs seated by name. `/gm claim` seats you by name.")


def reset(table: Table, asked: int, what: Reset) -> Steps | None:
    """Reset the game, the attempts or the dungeon, as the GM confirmed in answer to `asked`.

    It returns the steps that remain, if the work is too much for one transaction.
    """
    table.require_gm()
    table.confirm(asked)
    table.store.owed.clear(table.id)
    if what is not Reset.ATTEMPTS:
        table.begin_new_game()
        table.state.feature = None
        table.state.improvised = 0
    return privacy.start(_reset_steps(table, what))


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
                fresh.in_party = old.in_party
                fresh.character_id = old.character_id
                store.actors.save(fresh)
            yield


def erase(table: Table, asked: int) -> Steps | None:
    """Erase the whole table, as the GM confirmed in answer to `asked`.

    It returns the steps that remain, if the work is too much for one transaction.
    """
    table.require_gm()
    table.confirm(asked)
    return privacy.start(_erase_steps(table))


def _erase_steps(table: Table) -> Steps:
    """Erase a table in batches, first giving its threads copies of its GMs and settings."""
    store = table.store
    for thread_id in store.tables.threads(table.id):
        thread = Table(store, replace(table.caller, table_id=thread_id), table.dice)
        with thread.changing():
            thread.state.settings = thread.settings
            store.tables.set_seats(thread.id, thread.seats)
        yield
    yield from privacy.erase_table(store, table.id)
