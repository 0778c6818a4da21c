"""Picking a lock, in either system."""

from bot.characters.levels import LOCKPICKING, NamedLevel
from bot.errors import Refusal
from bot.model.doors import Modifier
from bot.model.records import Visibility
from bot.model.settings import System
from bot.model.ways import HiddenPick, OwnPick, Picked, PickResult, WayKey
from bot.store.doors import Door
from bot.table.table import Table
from bot.table.ways.mechanisms import MechanismWay, roll_at_mechanism
from bot.table.ways.way import AttemptContext, Effects
from bot.text import escape
from rules.gurps.forcing import refuse_if_down
from rules.oldschool import Chance, Task, method_of

_ASK_FOR_SKILL = {
    System.GURPS: "What is your Lockpicking, based on DX? Add it as `skill`, as in `skill:14`.",
    System.PERCENTILE: "What is your Open Locks? Add it as `skill`, as in `skill:25%`.",
}


class Picking(MechanismWay):
    """The way of `/pick`: a Lockpicking roll, or one try at an old-school Open Locks."""

    key = WayKey.PICK
    skill = LOCKPICKING
    mechanism = "lock"
    ask_for_skill = _ASK_FOR_SKILL

    def suits(self, door: Door) -> bool:
        return _can_be_picked(door) and not door.condition.unlocked

    def attempt(self, table: Table, context: AttemptContext) -> tuple[Picked, Effects]:
        _refuse_if_pointless(context)
        return _pick(table, context, self.level_to_try(table, context))


def _can_be_picked(door: Door) -> bool:
    """Return whether the door has a lock to pick. An undescribed door is taken to have one."""
    spec = door.spec
    if spec.construction:
        return spec.construction.lock is not None and spec.pick != "no"
    return spec.feat is None or spec.feat.task in (Task.LOCKED, Task.CUSTOM)


def _pick(table: Table, context: AttemptContext, skill: NamedLevel) -> tuple[Picked, Effects]:
    """Roll one attempt at the lock, whose modifier counts only if it is in the roll's units."""
    door, level = context.door, skill.level
    own_modifier = door.spec.pick if isinstance(door.spec.pick, Modifier) else None
    units = None if isinstance(level, int) else method_of(level)
    applied = own_modifier.amount if own_modifier and own_modifier.units is units else 0
    lock = applied if _can_be_picked(door) else None

    roll, turns = roll_at_mechanism(table, context, level, lock, secret=door.spec.secret)
    if roll is None and context.visibility is Visibility.SCREENED:
        raise Refusal("That lock cannot be tried: your target would be under 3.")

    barred = bool(door.condition.bar or (door.construction and door.construction.bar))
    if turns:
        result = PickResult.TURNS if barred else PickResult.OPENS
    else:
        result = PickResult.HOLDS if roll else PickResult.CANNOT
    seen = HiddenPick(result, one_try=isinstance(level, Chance))
    own = OwnPick(seen, level, -context.tries.attempts, context.modifier, roll, skill.label)
    unapplied = own_modifier is not None and own_modifier.units is not units
    return Picked(own, lock, unapplied), Effects(
        opened=result is PickResult.OPENS,
        unlocked=result is PickResult.TURNS,
        counted=roll is not None,
        tried=roll is not None,
    )


def _refuse_if_pointless(context: AttemptContext) -> None:
    """Refuse if the picker is down, or there is no lock left to pick."""
    door, name = context.door, escape(context.door.title)
    refuse_if_down(context.actor.fatigue)
    if door.condition.unlocked:
        raise Refusal(f"The lock has turned already. Something else holds {name}.")
    if not door.spec.secret and not _can_be_picked(door):
        why = "cannot be picked" if door.spec.pick == "no" else "has no lock to pick"
        another = "" if door.name else " For another door, add `new`."
        raise Refusal(f"Nothing was rolled: {name} {why}.{another}")
