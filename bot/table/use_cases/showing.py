"""What a GM does with a door: showing it, opening or shutting it, and disarming its trap."""

from dataclasses import replace
from typing import Literal, TypeAlias

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import IMPROVISED, NEW_DOORS, Door, DoorSpec, DoorState, with_bar
from bot.model.params import Name
from bot.model.plans import DoorPlan, ask_what_holds_it
from bot.model.records import Visibility
from bot.model.results import Outgoing
from bot.model.settings import System
from bot.model.views import Disarmed, DoorMoved
from bot.table.actors import public_name
from bot.table.doors import (
    GONE,
    change_door,
    could_mean_a_door,
    door_by_handle,
    door_handle,
    improvised_name,
    in_partys_room,
    is_elsewhere,
    labels_of,
    make_current,
    name_is_free,
    party_knows,
    prepared_door,
    undo_snapshot,
)
from bot.table.publishing import gm_view, publish
from bot.table.table import STALE, Table
from bot.table.use_cases import prepared
from bot.table.use_cases.panel import panel
from bot.table.visibility import door_for_players
from bot.table.which_door import current_door
from bot.text import agreeing, escape, natural_sort_key, quote
from rules.gurps import Grade

Bar: TypeAlias = Grade | Literal["none"] | None
"""The bar that a door is to have, `none` to take its bar off, or None to leave it as it is."""


class NameTaken(Question):
    """A description came with a name that may be an existing door's, so the GM is asked."""

    def __init__(self, name: Name, *, is_free: bool) -> None:
        message = f"{quote(name.text)} may be a door that you have already. Which do you mean?"
        super().__init__(message, name.text, [])
        self.is_free = is_free
        """Whether a new door could have that name too. Otherwise it would get a number."""


def choices(table: Table) -> tuple[System, dict[int, str]]:
    """Return the system and each door's label by its handle, those in the party's room first."""
    table.require_gm()
    room = table.state.room
    here = {door.id for door in table.store.doors.in_room(table.id, room)} if room else set()
    doors = [door for door in table.store.doors.prepared(table.id) if _can_be_shown(door)]
    doors.sort(key=lambda door: (door.id not in here, natural_sort_key(door.title)))
    labels = {
        door_handle(table, door.id): labels_of(door)[door.side]
        for door in doors[: limits.DOORS_IN_MENUS + 1]
    }
    return table.settings.system, labels


def show(table: Table, name: Name) -> Outgoing:
    table.require_gm()
    try:
        door = prepared_door(table, name)
    except Question:
        raise
    except Refusal as unknown:
        ask_what_holds_it(name.text, DoorPlan(), table.settings.system)
        example = "heavy lock" if table.settings.system is System.GURPS else "locked"
        raise Refusal(f"{unknown} For a new one, add what holds it, such as `{example}`.") from None
    return _show_as_named(table, door, name)


def show_by_handle(table: Table, handle: int) -> Outgoing:
    door = door_by_handle(table, handle)
    _refuse_if_open(door)
    return _with_gms_card(table, show_door(table, door))


def show_changed(table: Table, name: Name, plan: DoorPlan) -> Outgoing:
    table.require_gm()
    door = prepared_door(table, name)
    warnings = prepared.save(table, door, plan).warnings
    return _with_gms_card(table, _show_as_named(table, door, name), warnings)


def show_new(table: Table, name: Name | None, plan: DoorPlan, *, surely_new: bool) -> Outgoing:
    """Make the door that a plan describes, and show it. With a name, it is saved in the key."""
    table.require_gm()
    if name is None:
        door = _improvise(table, IMPROVISED)
    elif surely_new or not could_mean_a_door(table, name):
        ask_what_holds_it(name.text, plan, table.settings.system)
        door = prepared.new_in_the_key(table, name)
    else:
        spec = plan.applied_to(prepared.NEW, table.settings.units)
        raise NameTaken(name, is_free=name_is_free(table, Door(table.id, spec, name.text)))
    warnings = prepared.save(table, door, plan).warnings
    table.first_sights.allow(door.title)
    return _with_gms_card(table, show_door(table, door), warnings)


def show_picked(table: Table, system: int, which: int, *, on_panel: bool) -> Outgoing:
    """Improvise the door that was picked from **New door**, given its place in a system's menu.

    A panel is sent afresh, so that it stays beside the newest card for the next pick.
    """
    table.require_gm()
    try:
        spec = NEW_DOORS[list(System)[system]][which]
    except IndexError:
        raise Refusal(STALE) from None
    door = _improvise(table, spec)
    table.store.doors.save_spec(door)
    shown = show_door(table, door)
    return replace(shown, private=panel(table)) if on_panel else _with_gms_card(table, shown)


def show_door(table: Table, door: Door, who: str | None = None) -> Outgoing:
    """Post a door's card and make it the current door. `who` chose it from a room's card."""
    if not door.unfound:
        table.first_sights.allow(door.title)
    entry = table.add_entry(door_for_players(table, door, who), door=door)
    make_current(table, door, entry)
    return publish(table, entry, door)


def _improvise(table: Table, spec: DoorSpec) -> Door:
    """Return a door that has the table's next number, and is not yet saved."""
    table.store.doors.drop_old(table.id, met=True)
    table.state.improvised += 1
    table.state.has_secrets = True
    return Door(table.id, spec, improvised_name(table.state.improvised))


def _show_as_named(table: Table, door: Door, name: Name) -> Outgoing:
    """Show a door from the side whose name was typed."""
    _refuse_if_open(door)
    if door.spec.back and not in_partys_room(table, door):
        door.side = prepared.side_called(door, name)
    if prepared.is_whole_name(door, name):
        table.first_sights.allow(door.title)
    return show_door(table, door)


def _can_be_shown(door: Door) -> bool:
    return door.state is not DoorState.OPEN or door.spec.opening


def _refuse_if_open(door: Door) -> None:
    if not _can_be_shown(door):
        raise Refusal(f"{escape(door.title)} is already open. `/door shut` shuts it again.")


def _with_gms_card(table: Table, shown: Outgoing, warnings: tuple[str, ...] = ()) -> Outgoing:
    """Add the GM's own card of the door just shown, which says what holds it."""
    entry = gm_view(table, table.caller.ref)
    if entry.door:
        entry = replace(entry, door=replace(entry.door, warnings=warnings))
    return replace(shown, private=entry)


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
    door = door_to_move(table, name)
    if not party_knows(door):
        keeps_it_quiet = announce is False or table.caller.shows is False
        if announce:
            table.first_sights.allow(door.title)
        elif keeps_it_quiet or not opened:
            return _set_open_or_shut(table, door, Visibility.UNSEEN, opened=opened, bar=bar)
    elif announce is False:
        raise Refusal(f"The party knows of {escape(door.title)}, so it would see it open.")
    return _set_open_or_shut(table, door, Visibility.OPEN, opened=opened, bar=bar)


def door_to_move(table: Table, name: Name | None) -> Door:
    """Return the door called `name`, or the current one, if the caller may open or shut it."""
    if table.seats:
        table.require_gm()
    door = prepared_door(table, name) if name else current_door(table, Visibility.OPEN)
    if door is None:
        raise Refusal("Which door? The party is at none, so give its `name`.")
    return door


def open_or_shut_from_card(table: Table, ref: int, *, opened: bool) -> Outgoing:
    """Open or shut the door on a GM's card, privately if the party does not know of it."""
    table, door = door_for_gm(table, ref)
    visibility = Visibility.OPEN if party_knows(door) else Visibility.UNSEEN
    return _set_open_or_shut(table, door, visibility, opened=opened)


def disarm(table: Table, ref: int) -> Outgoing:
    """Disarm the trap on a GM's card. Nothing is announced, since players may not know of it."""
    table, door = door_for_gm(table, ref)
    if door.trap is None:
        raise Refusal(f"{escape(door.title)} has no trap that is still set.")
    safe = structs.replace(door.condition, disarmed=True)
    before = undo_snapshot(table, door)
    entry = change_door(table, door, safe, Disarmed(door.title), Visibility.UNSEEN, before)
    table.store.doors.save_condition(door)
    return publish(table, entry, door)


def door_for_gm(table: Table, ref: int) -> tuple[Table, Door]:
    """Return the door on a GM's card with its table, and refuse anyone but a GM."""
    table, entry = table.entry_for_gm(ref)
    if not table.in_this_game(entry):
        raise Refusal(STALE)
    door = table.store.doors.get(entry.door_id)
    if door is None or not (entry.visibility is Visibility.UNSEEN or party_knows(door)):
        raise Refusal(GONE)
    return table, door


def _set_open_or_shut(
    table: Table, door: Door, visibility: Visibility, *, opened: bool, bar: Bar = None
) -> Outgoing:
    if door.spec.opening:
        raise Refusal(f"Nothing to do: {escape(door.title)} is an opening, and is always open.")
    grade = bar if isinstance(bar, Grade) else None
    condition = door.condition
    if opened:
        condition = structs.replace(condition, state=DoorState.OPEN)
    elif condition.state is not DoorState.SHUT:
        # Shutting a door locks it again, and a bar that was put on in play is gone.
        condition = structs.replace(condition, state=DoorState.SHUT, unlocked=False, bar=None)
    elif bar is None:  # Changing the bar of a shut door does not lock it.
        condition = structs.replace(condition, unlocked=False)
    if bar and not opened:
        condition = with_bar(door.spec, condition, grade)
    if condition == door.condition:
        already = agreeing(door.title, f"is already {condition.state}")
        raise Refusal(f"Nothing to do: {escape(door.title)} {already}.")

    record = DoorMoved(public_name(table), door.title, opened, None if door.spec.secret else grade)
    entry = change_door(table, door, condition, record, visibility, undo_snapshot(table, door))
    if is_elsewhere(table, door):  # The party hears of it, and stays where it is.
        table.store.doors.save_condition(door)
    else:
        make_current(table, door, entry)
    return publish(table, entry, door)
