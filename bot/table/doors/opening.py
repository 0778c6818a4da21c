"""Changing a door with no roll: a key turns, it is spiked shut, or the GM disarms its trap."""

from typing import Literal, TypeAlias

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import DoorState, with_bar
from bot.model.params import Name
from bot.model.records import Visibility
from bot.model.results import Outgoing
from bot.model.views import Disarmed, DoorMoved
from bot.store.doors import Door
from bot.table.doors.access import GONE, Access, access, party_knows
from bot.table.doors.changes import change, make_current, snapshot
from bot.table.doors.finding import current_door
from bot.table.doors.naming import prepared_door
from bot.table.people.actors import public_name
from bot.table.screen import publish
from bot.table.table import STALE, Table
from bot.text import agreeing, escape
from rules.gurps import Grade

Bar: TypeAlias = Grade | Literal["none"] | None
"""The bar that a door is to have, `none` to take its bar off, or None to leave it as it is."""


def open_or_shut(
    table: Table,
    name: Name | None,
    *,
    opened: bool,
    bar: Bar = None,
    announce: bool | None = None,
) -> Outgoing:
    """Open or shut the door called `name`, or the current one. With no GM, anyone may.

    A door that the party does not know of is shut privately. Before one is opened, the GM is asked
    whether to `announce` it.
    """
    if table.seats:
        table.require_gm()
    door = prepared_door(table, name) if name else current_door(table, Visibility.OPEN)
    if door is None:
        raise Refusal("Which door? The party is at none, so give its `name`.")
    if not party_knows(table, door):
        if announce:
            table.first_sights.allow(door.title)
        elif not opened or announce is False or table.caller.shows is False:
            return _move(table, door, Visibility.UNSEEN, opened=opened, bar=bar)
    elif announce is False:
        raise Refusal(f"The party knows of {escape(door.title)}, so it would see it open.")
    # A bar tells of a secret strength. So would answering privately only when there is one.
    discreet = door.spec.secret and not opened
    return _move(table, door, Visibility.OPEN, opened=opened, bar=bar, discreet=discreet)


def press(table: Table, ref: int, *, opened: bool) -> Outgoing:
    """Open or shut the door on a GM's card, privately if the party does not know of it."""
    table, door = door_for_gm(table, ref)
    visibility = Visibility.OPEN if party_knows(table, door) else Visibility.UNSEEN
    return _move(table, door, visibility, opened=opened)


def disarm(table: Table, ref: int) -> Outgoing:
    """Disarm the trap on a GM's card. Nothing is announced, since players may not know of it."""
    table, door = door_for_gm(table, ref)
    if door.trap is None:
        raise Refusal(f"{escape(door.title)} has no trap that is still set.")
    safe = structs.replace(door.condition, disarmed=True)
    entry = change(
        table, door, safe, Disarmed(door.title), Visibility.UNSEEN, snapshot(table, door)
    )
    table.store.doors.save_condition(door)
    return publish(table, entry, door)


def door_for_gm(table: Table, ref: int) -> tuple[Table, Door]:
    """Return the door on a GM's card with its table, and refuse anyone but a GM."""
    table, entry = table.entry_for_gm(ref)
    if not table.in_this_game(entry):
        raise Refusal(STALE)
    door = table.store.doors.get(entry.door_id)
    if door is None or not (entry.visibility is Visibility.UNSEEN or party_knows(table, door)):
        raise Refusal(GONE)
    return table, door


def _move(
    table: Table,
    door: Door,
    visibility: Visibility,
    *,
    opened: bool,
    bar: Bar = None,
    discreet: bool = False,
) -> Outgoing:
    """Open or shut a door, record it and publish it."""
    if door.spec.opening:
        raise Refusal(f"Nothing to do: {escape(door.title)} is an opening, and is always open.")
    was, grade = door.condition, bar if isinstance(bar, Grade) else None
    if opened:
        condition = structs.replace(was, state=DoorState.OPEN)
    else:
        # Shutting a door locks it again, but changing the bar of a shut one does not.
        unlocked = was.unlocked and was.state is DoorState.SHUT and bar is not None
        condition = structs.replace(was, state=DoorState.SHUT, unlocked=unlocked)
        if was.state is not DoorState.SHUT:  # A bar that was put on in play did not survive that.
            condition = structs.replace(condition, bar=None)
        if bar:
            condition = with_bar(door.spec, condition, grade)
    if condition == was:
        already = agreeing(door.title, f"is already {was.state}")
        raise Refusal(f"Nothing to do: {escape(door.title)} {already}.")
    record = DoorMoved(public_name(table), door.title, opened, None if door.spec.secret else grade)
    entry = change(table, door, condition, record, visibility, snapshot(table, door))
    if access(table, door) is Access.ELSEWHERE:  # The party hears of it, and stays where it is.
        table.store.doors.save_condition(door)
    else:
        make_current(table, door, entry)
    return publish(table, entry, door, discreet=discreet)
