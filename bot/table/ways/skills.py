"""The ways that roll one skill: picking a lock, disarming a trap, listening and checking for traps.

At a lock or a trap, each GURPS retry is at a further −1, and an old-school chance gives each
character one try. Listening and checking are searches, whose finds a GM tells.
"""

from typing import ClassVar

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Door, Modifier
from bot.model.params import AttemptParams
from bot.model.records import AttemptTerms, Visibility
from bot.model.rolls import GurpsRoll, Level, Roll, roll_against
from bot.model.searches import Search, Source
from bot.model.settings import System
from bot.model.traits import (
    FIND_TRAPS,
    HEARING,
    LOCKPICKING,
    REMOVE_TRAPS,
    DoorSkill,
    Trait,
    skill_level,
)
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
from bot.store.people import Actor
from bot.table import judging
from bot.table.knowledge import has_note_of_trap
from bot.table.stats import remember, sheet_of
from bot.table.table import Table
from bot.table.ways.way import AttemptContext, Effects, MissingStat, Way, system_at
from bot.text import escape
from rules import gurps
from rules.gurps import SuccessRoll
from rules.oldschool import Chance, Task, method_of

_ASK_FOR_SKILL = {
    System.GURPS: "How skilled are you? Add your level as `skill`, as in `skill:12`.",
    System.PERCENTILE: "How skilled are you? Add your chance as `skill`, as in `skill:25%`.",
}


class SkillWay(Way):
    """A way that rolls one skill, whose level is asked for once if the character has none."""

    skill: ClassVar[DoorSkill]

    def typed_terms(
        self, table: Table, actor: Actor, door: Door, params: AttemptParams
    ) -> AttemptTerms:
        level = params.terms.level
        if level is None:
            return params.terms
        system = system_at(table, door)
        if isinstance(level, int) and system is System.PERCENTILE:
            level = self.as_chance(level)
        own = skill_level(sheet_of(actor), self.skill, system)
        # A chance that a GURPS level would outrank is for this door only.
        outranked = own and isinstance(own.level, int) and isinstance(level, Chance)
        if not outranked:
            remember(table, actor, self.skill.as_sheet(level))
            own = skill_level(sheet_of(actor), self.skill, system)
        is_their_own = own and own.level == level
        return structs.replace(params.terms, level=None if is_their_own else level)

    def as_chance(self, number: int) -> Chance:
        """Return the old-school chance that a bare number means."""
        return Chance.die(number, 100)

    def level(self, table: Table, context: AttemptContext) -> Trait | None:
        """Return the level to roll against, or None if the actor has none."""
        typed = context.terms.level
        system = system_at(table, context.door)
        suits_the_system = system is System.GURPS or isinstance(typed, Chance)
        if typed is not None and suits_the_system:
            return self.skill.named(typed)
        return skill_level(sheet_of(context.actor), self.skill, system)

    def level_at(self, mechanism: str, table: Table, context: AttemptContext) -> Trait:
        """Return the level to try a lock or trap with. Refuse a second old-school try."""
        skill = self.level(table, context)
        system = system_at(table, context.door)
        old_school = isinstance(skill.level, Chance) if skill else system is System.PERCENTILE
        if old_school:
            _refuse_a_second(context, f"has had their one try at this {mechanism}")
        if skill is None:
            raise MissingStat(self.key, system, _ASK_FOR_SKILL[system])
        return skill


class Picking(SkillWay):
    """The way of `/pick`: a Lockpicking roll, or one try at an old-school Open Locks."""

    key = WayKey.PICK
    skill = LOCKPICKING

    def suits(self, door: Door) -> bool:
        return _has_a_lock_to_pick(door) and not door.condition.unlocked

    def attempt(self, table: Table, context: AttemptContext) -> tuple[Picked, Effects]:
        door = context.door
        _refuse_if_nothing_to_pick(door)
        skill = self.level_at("lock", table, context)
        lock, unapplied = _lock_modifier(door, skill.level)
        roll, turns = _roll_at_mechanism(table, context, skill.level, lock, secret=door.spec.secret)
        if roll is None and context.visibility is Visibility.SCREENED:
            raise Refusal("That lock cannot be tried: your target would be under 3.")

        barred = door.condition.bar or (door.construction and door.construction.bar)
        if roll is None:
            outcome = PickResult.CANNOT
        elif not turns:
            outcome = PickResult.HOLDS
        elif barred:
            outcome = PickResult.TURNS
        else:
            outcome = PickResult.OPENS
        own = OwnPick(
            seen=HiddenPick(outcome, one_try=isinstance(skill.level, Chance)),
            level=skill.level,
            retry=-context.tries.attempts,
            modifier=context.modifier,
            roll=roll,
            skill=skill.label,
        )
        unlocked = structs.replace(door.condition, unlocked=True)
        return Picked(own, lock, unapplied), Effects(
            opened=outcome is PickResult.OPENS,
            condition=unlocked if outcome is PickResult.TURNS else None,
            counted=roll is not None,
            tried=roll is not None,
        )


def _has_a_lock_to_pick(door: Door) -> bool:
    spec = door.spec
    if spec.construction:
        return spec.construction.lock is not None and spec.pick != "no"
    return spec.feat is None or spec.feat.task in (Task.LOCKED, Task.CUSTOM)


def _refuse_if_nothing_to_pick(door: Door) -> None:
    """Refuse if there is no lock left to pick, unless that is a secret."""
    if door.condition.unlocked:
        raise Refusal(f"The lock has turned already. Something else holds {escape(door.title)}.")
    if not door.spec.secret and not _has_a_lock_to_pick(door):
        why = "cannot be picked" if door.spec.pick == "no" else "has no lock to pick"
        another = "" if door.name else " For another door, add `new`."
        raise Refusal(f"Nothing was rolled: {escape(door.title)} {why}.{another}")


def _lock_modifier(door: Door, level: Level) -> tuple[int | None, bool]:
    """Return what a lock adds to a roll, and whether it has a modifier in other units than those.

    The first is None if the door has no lock that can be picked.
    """
    modifier = door.spec.pick
    amount = 0
    unapplied = False
    if isinstance(modifier, Modifier):
        units = None if isinstance(level, int) else method_of(level)
        if modifier.units is units:
            amount = modifier.amount
        else:
            unapplied = True
    return (amount if _has_a_lock_to_pick(door) else None), unapplied


class Disarming(SkillWay):
    """The way of **Disarm**: a DX-based Traps roll, or one try at an old-school Remove Traps.

    The roll goes the same way whether or not the trap is still set, or was ever there.
    """

    key = WayKey.DISARM
    skill = REMOVE_TRAPS

    def is_offered(self, door: Door) -> bool:
        return door.condition.trap_told is not None

    def attempt(self, table: Table, context: AttemptContext) -> tuple[DisarmTried, Effects]:
        door = context.door
        knows_of_a_trap = table.is_gm or self.is_offered(door) or has_note_of_trap(table, door)
        if not knows_of_a_trap:
            raise Refusal(f"You know of no trap to disarm on {escape(door.title)}.")
        skill = self.level_at("trap", table, context)
        roll, disarms = _roll_at_mechanism(table, context, skill.level, difficulty=0, secret=False)
        if roll is None:
            raise Refusal("That trap cannot be tried: your target would be under 3.")

        if disarms:
            outcome = DisarmResult.DISARMED
        elif isinstance(roll, GurpsRoll) and SuccessRoll(roll.target, roll.faces).critical_failure:
            outcome = DisarmResult.FUMBLED
        else:
            outcome = DisarmResult.FAILED
        result = DisarmTried(
            seen=HiddenDisarm(outcome, one_try=isinstance(skill.level, Chance)),
            skill=skill.label,
            level=skill.level,
            retry=-context.tries.attempts,
            modifier=context.modifier,
            roll=roll,
        )
        condition = door.condition
        if disarms and door.trap is not None:
            condition = structs.replace(condition, disarmed=True)
        if context.visibility is not Visibility.UNSEEN:
            # Whoever watches a character fail at a trap knows that there is one.
            told = (condition.trap_told or "") if outcome is DisarmResult.FAILED else None
            condition = structs.replace(condition, trap_told=told)
        return result, Effects(condition=condition, springs=outcome is DisarmResult.FUMBLED)


def _roll_at_mechanism(
    table: Table, context: AttemptContext, level: Level, difficulty: int | None, *, secret: bool
) -> tuple[Roll | None, bool]:
    """Roll one try at a lock or trap, and return the character's own roll and whether it yields.

    `difficulty` is the mechanism's modifier, or None if nothing would make it yield. A GURPS target
    under 3 gives no roll, unless the difficulty is a `secret`.
    """
    if isinstance(level, Chance):
        roll = roll_against(level.eased(context.modifier), table.dice)
        yields = difficulty is not None and roll.modified(difficulty).success
        return roll, yields
    score = gurps.picking_score(level, context.tries.attempts, context.modifier)
    faces, turns = gurps.pick(score, difficulty, table.dice, secret=secret)
    return (GurpsRoll(score, faces) if faces else None), turns


class Sensing(SkillWay):
    """A way that searches a door and leaves it as it is.

    What is heard or found is never in a player's view, however well the door is known.
    """

    hidden_by_default = True
    source: ClassVar[Source]
    """What it may find."""

    def attempt(self, table: Table, context: AttemptContext) -> tuple[Search, Effects]:
        actor = context.actor
        door = context.door
        if self.source is Source.SOUND:
            _refuse_a_second(context, "has listened at this door already")
        level = self.level(table, context)
        system = system_at(table, door)
        rolled = judging.roll_at_door(table, actor, level, system, context.modifier)
        if rolled is None:
            raise MissingStat(self.key, system, _ASK_FOR_SKILL[system])
        thing = judging.sought_at(door, self.source)
        return judging.judge(table, [(actor, rolled)], [thing], self.source), Effects()


class Listening(Sensing):
    """The way of `/listen`: one Hearing or Listen roll for each character at each door."""

    key = WayKey.LISTEN
    skill = HEARING
    source = Source.SOUND

    def as_chance(self, _: int) -> Chance:
        raise Refusal("Give an old-school Listen as `2 in 6` or `25%`.")


class CheckingForTraps(Sensing):
    """The way of **Check for traps**: a Per-based Traps roll, or an old-school search."""

    key = WayKey.TRAPS
    skill = FIND_TRAPS
    source = Source.TRAP


def _refuse_a_second(context: AttemptContext, has_done: str) -> None:
    """Refuse the attempt if the actor has made one already, which `has_done` puts in words."""
    if context.tries.attempts:
        another = "" if context.door.name else " For another door, add `new`."
        raise Refusal(f"{escape(context.actor.name)} {has_done}.{another}")
