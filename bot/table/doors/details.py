"""Changing a prepared door from the buttons on its card, which know it by a handle."""

from bot.errors import Refusal
from bot.model.answers import PreparedDoor
from bot.model.handles import handle
from bot.model.orders import Name
from bot.model.plans import DoorPlan
from bot.model.settings import System
from bot.table.doors import prepared
from bot.table.doors.finding import door_names, prepared_door
from bot.table.secrets.sight import door_for_gms
from bot.table.table import Table


def system_to_prepare_in(table: Table) -> System:
    table.require_gm()
    return table.settings.system


def as_it_is(table: Table, number: int) -> tuple[PreparedDoor, System]:
    door = prepared_door(table, _name(table, number))
    return door_for_gms(table, door), table.settings.system


def edit(table: Table, number: int, plan: DoorPlan) -> PreparedDoor:
    return prepared.edit(table, _name(table, number), plan, None)


def _name(table: Table, number: int) -> Name:
    table.require_gm()
    for name in door_names(table):
        if handle(name) == number:
            return Name(name)
    raise Refusal("That door has been renamed or removed. `/door list` shows those that there are.")
