"""Simply trying a door. It is no roll, costs nothing and is quiet."""

from bot.model.doors import DoorSpec, opens_freely
from bot.model.records import AttemptTerms
from bot.model.ways import OpenTried, WayKey
from bot.store.doors import Door
from bot.table.doors.access import is_inside
from bot.table.table import Table
from bot.table.ways.way import AttemptContext, Effects, Way
from rules.gurps.forcing import refuse_if_down


class Opening(Way):
    """The way of `/open`. A door that will not open gives no sign of what holds it."""

    key = WayKey.OPEN

    def needs(self, _: DoorSpec) -> str:
        return (
            "`/open` is for one that the GM has prepared. To mark another open, use `/door open`."
        )

    def is_offered(self, door: Door) -> bool:
        return door.name is not None

    def restates(self, _: AttemptTerms) -> bool:
        return False

    def attempt(self, table: Table, context: AttemptContext) -> tuple[OpenTried, Effects]:
        refuse_if_down(context.actor.fatigue)
        instead = context.way is not self.key
        return OpenTried(instead), Effects(opened=simply_opens(table, context.door))


def simply_opens(table: Table, door: Door) -> bool:
    """Return whether a shut door opens with no roll, from where the party stands."""
    return opens_freely(door.spec, door.condition) or is_inside(table, door)
