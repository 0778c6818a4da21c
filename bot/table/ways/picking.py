"""Picking a lock and disarming a trap, in either system.

In GURPS, each retry is at a further −1. An old-school chance gives each character one try.
"""

from collections.abc import Mapping
from typing import ClassVar

from bot.errors import Refusal
from bot.model.doors import Door, Modifier
from bot.model.records import Visibility
from bot.model.rolls import GurpsRoll, Level, Roll, roll_against
from bot.model.settings import System
from bot.model.traits import LOCKPICKING, REMOVE_TRAPS, NamedLevel
from bot.model.ways import (
    DisarmResult,
    DisarmTried,
    HiddenDisarm,
    HiddenPick,
    OwnPick,
    Picked,
    PickResult,
    WayKey,
)
from bot.table.knowledge import has_note_of_trap
from bot.table.table import Table
from bot.table.ways.way import AttemptContext, Effects, MissingStat, SkillWay, system_at
from bot.text import escape
from rules import gurps
from rules.gurps import Picker, SuccessRoll
from rules.gurps.forcing import refuse_if_down
from rules.oldschool import Chance, Task, eased, method_of


class MechanismWay(SkillWay):
    """A way that works at a door's lock or trap."""

    mechanism: ClassVar[str]
    ask_for_skill: ClassVar[Mapping[System, str]]

    def level_to_try(self, table: Table, context: AttemptContext) -> NamedLevel:
        """Return the level to roll against. Refuse if their one try is spent, or they have none."""
        skill, system = self.level(table, context), system_at(table, context.door)
        if isinstance(skill.level, Chance) if skill else system is System.PERCENTILE:
            context.refuse_a_second(f"has had their one try at this {self.mechanism}")
        if skill is None:
            raise MissingStat(self.key, system, self.ask_for_skill[system])
        return skill


def roll_at_mechanism(
    table: Table, context: AttemptContext, level: Level, difficulty: int | None, *, secret: bool
) -> tuple[Roll | None, bool]:
    """Roll one try, and return the character's own roll and whether the mechanism yields.

    `difficulty` is the mechanism's modifier, or None if nothing would make it yield. A GURPS target
    under 3 gives no roll, unless the difficulty is a `secret`.
    """
    if isinstance(level, Chance):
        roll = roll_against(eased(level, context.modifier), table.dice)
        return roll, difficulty is not None and roll.modified(difficulty).success
    picker = Picker(level, context.tries.attempts, context.modifier)
    made = gurps.pick(picker, difficulty, table.dice, secret=secret)
    return made.faces and GurpsRoll(picker.score, made.faces), made.turns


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


_ASK_FOR_TRAPS_SKILL = dict.fromkeys(System, "Give your DX-based Traps, or your Remove Traps.")


class Disarming(MechanismWay):
    """The way of **Disarm**: a DX-based Traps roll, or one try at an old-school Remove Traps.

    The roll goes the same way whether or not the trap is still set, or was ever there.
    """

    key = WayKey.DISARM
    skill = REMOVE_TRAPS
    mechanism = "trap"
    ask_for_skill = _ASK_FOR_TRAPS_SKILL

    def is_offered(self, door: Door) -> bool:
        return door.condition.trap_told is not None

    def attempt(self, table: Table, context: AttemptContext) -> tuple[DisarmTried, Effects]:
        refuse_if_down(context.actor.fatigue)
        knows_of_it = self.is_offered(context.door) or has_note_of_trap(table, context.door)
        if not (table.is_gm or knows_of_it):
            raise Refusal(f"You know of no trap to disarm on {escape(context.door.title)}.")
        skill = self.level_to_try(table, context)
        roll, disarms = roll_at_mechanism(table, context, skill.level, 0, secret=False)
        if roll is None:
            raise Refusal("That trap cannot be tried: your target would be under 3.")
        fumbled = (
            isinstance(roll, GurpsRoll) and SuccessRoll(roll.target, roll.faces).critical_failure
        )
        failure = DisarmResult.FUMBLED if fumbled else DisarmResult.FAILED
        outcome = DisarmResult.DISARMED if disarms else failure
        result = DisarmTried(
            seen=HiddenDisarm(outcome, one_try=isinstance(skill.level, Chance)),
            skill=skill.label,
            level=skill.level,
            retry=-context.tries.attempts,
            modifier=context.modifier,
            roll=roll,
        )
        return result, Effects(disarms=disarms, springs=fumbled)
