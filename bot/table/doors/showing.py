"""Putting a door before the party: a prepared one, or one that the GM makes up on the spot."""

from dataclasses import replace

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import IMPROVISED, NEW_DOORS, DoorSpec, DoorState
from bot.model.params import Name
from bot.model.results import DoorChoices, Outgoing
from bot.model.settings import System
from bot.preparation.plans import DoorPlan, ask_what_holds_it
from bot.store.doors import Door
from bot.table.doors import prepared
from bot.table.doors.access import in_partys_room
from bot.table.doors.changes import make_current
from bot.table.doors.naming import (
    could_mean_a_door,
    door_by_hash,
    is_free,
    labels_of,
    numbered,
    prepared_door,
)
from bot.table.panel import panel
from bot.table.screen import gm_view, publish
from bot.table.table import STALE, Table
from bot.table.visibility import door_for_gms, door_for_players
from bot.text import escape, natural_sort_key, quote


class NameTaken(Question):
    """A description came with a name that may be an existing door's, so the GM is asked."""

    def __init__(self, name: Name, *, is_free: bool) -> None:
        message = f"{quote(name.text)} may be a door that you have already. Which do you mean?"
        super().__init__(message, name.text, [])
        self.is_free = is_free
        """Whether a new door could have that name too. Otherwise it would get a number."""


def choices(table: Table) -> DoorChoices:
    """Return what a bare `/door show` offers, with the doors of the party's room first."""
    table.require_gm()
    doors = [door for door in table.store.doors.prepared(table.id) if _can_be_shown(door)]
    doors.sort(key=lambda door: natural_sort_key(door.title))
    doors.sort(key=lambda door: not in_partys_room(table, door))
    labels = {
        door_for_gms(table, door).handle: labels_of(door)[door.side]
        for door in doors[: limits.DOORS_IN_MENUS + 1]
    }
    return DoorChoices(table.settings.system, labels)


def show(table: Table, name: Name) -> Outgoing:
    """Show the table the GM's door called `name`."""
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
    """Show the table the door on a GM's button or menu."""
    door = door_by_hash(table, handle)
    _refuse_if_open(door)
    return _with_gms_card(table, show_door(table, door))


def show_changed(table: Table, name: Name, plan: DoorPlan) -> Outgoing:
    """Apply a plan to the GM's door called `name`, and show it to the table."""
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
        raise NameTaken(name, is_free=is_free(table, Door(table.id, spec, name.text)))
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
    return Door(table.id, spec, numbered(table.state.improvised))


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
    door = entry.door and replace(entry.door, warnings=warnings)
    return replace(shown, private=replace(entry, door=door))
