"""Simplified Forcing, by Peter V. Dell'Orto: one roll opens the door, and may bring monsters."""

from dataclasses import dataclass, replace
from enum import StrEnum
from math import ceil
from typing import Self

from rules import RulesError
from rules.dice import Dice
from rules.gurps.fatigue import Effort, EffortRoll, Fatigue
from rules.gurps.success import LOWEST_TARGET, Faces, SuccessRoll, success_roll, throw_3d6

CROWBAR = 2
FAIRLY_SAFE = 6
"""The monster rating of an area, unless the GM gives another."""


class Grade(StrEnum):
    LIGHT = "light"
    AVERAGE = "average"
    HEAVY = "heavy"
    X_HEAVY = "x-heavy"
    VAULT = "vault"


# The penalty to ST, for each grade from light to vault.
LOCKS = dict(zip(Grade, (0, -10, -15, -25, -60), strict=True))
METALWORK = dict(zip(Grade, (-10, -15, -25, -45, -60), strict=True))
BARS = dict(zip(Grade, (-10, -15, -20, -30, -45), strict=True))
BARS_ON_A_LIGHT_LOCK = BARS | {Grade.LIGHT: -5, Grade.AVERAGE: -10}


@dataclass(frozen=True, slots=True)
class Construction:
    """A lock or hinge, metalwork, and a bar or wedge. With none of them the door is stuck."""

    lock: Grade | None = None
    metal: Grade | None = None
    bar: Grade | None = None
    modifier: int = 0
    """This door's own, on top of its parts: "stuck, ST−4"."""

    def __post_init__(self) -> None:
        for grade in (self.lock, self.metal, self.bar):
            if grade is not None and grade not in LOCKS:
                raise RulesError(f"{grade!r} is not a grade: use {', '.join(Grade)}.")

    @property
    def stuck(self) -> bool:
        return not (self.lock or self.metal or self.bar)

    @property
    def penalty(self) -> int:
        """The worst of the parts, never their sum."""
        # A bar alone sits on an average lock, which is never worse than the bar itself.
        on_a_light_lock = self.lock == Grade.LIGHT and not self.metal
        bars = BARS_ON_A_LIGHT_LOCK if on_a_light_lock else BARS
        parts = (LOCKS, self.lock), (METALWORK, self.metal), (bars, self.bar)
        penalties = [table[grade] for table, grade in parts if grade]
        return min(penalties, default=0) + self.modifier

    def unlocked(self) -> Self:
        """With the lock picked: the bar alone, unless the door was easier as it stood."""
        bar_alone = replace(self, lock=None, metal=None)
        return bar_alone if bar_alone.penalty > self.penalty else self


@dataclass(frozen=True, slots=True)
class Forcer:
    st: int
    lifting: int = 0
    skill: int = 0
    """Forced Entry's level relative to DX."""
    crowbar: bool = False
    will: int | None = None


@dataclass(frozen=True, slots=True)
class Approach:
    """All that a character brings to one attempt. It knows nothing of the door."""

    forcer: Forcer
    fatigue: Fatigue = Fatigue()
    earlier: int = 0
    """This character's earlier attempts at this door."""
    modifier: int = 0
    helpers: int = 0
    """The total ST of others who heave too."""

    @property
    def strength(self) -> int:
        """ST + Lifting ST, halved and rounded up when very tired."""
        return self.fatigue.weakened(max(self.forcer.st + self.forcer.lifting, 0))

    @property
    def help(self) -> int:
        """A fifth of the helpers' ST, rounded up. Neither fatigue nor Extra Effort touches it."""
        return ceil(self.helpers / 5)

    @property
    def score(self) -> int:
        """The target, before the door's penalty."""
        skill = max(self.forcer.skill, 0)
        crowbar = CROWBAR if self.forcer.crowbar else 0
        return self.strength + self.help + skill + crowbar - self.earlier + self.modifier

    @property
    def retry_cost(self) -> int:
        """In FP. The first attempt is free."""
        return 1 if self.earlier and not self.fatigue.tireless else 0

    def target(self, door: Construction) -> int:
        return self.score + door.penalty


class Outcome(StrEnum):
    OPENS = "opens"
    GIVES_WAY = "gives way"
    HOLDS = "holds"
    CANNOT = "cannot"
    COLLAPSES = "collapses"

    @property
    def opened(self) -> bool:
        return self in (Outcome.OPENS, Outcome.GIVES_WAY)

    @property
    def counted(self) -> bool:
        """Whether an attempt was made, and so makes the next one harder."""
        return self not in (Outcome.CANNOT, Outcome.COLLAPSES)


@dataclass(frozen=True, slots=True)
class Attempt:
    approach: Approach
    door: Construction
    outcome: Outcome
    fatigue: Fatigue
    """After the costs have come off."""
    fp_cost: int = 0
    faces: Faces | None = None
    effort: EffortRoll | None = None
    will_roll: SuccessRoll | None = None
    """The roll to keep going at 0 FP or less."""

    @property
    def score(self) -> int:
        return self.approach.score + (self.effort.gain if self.effort else 0)

    @property
    def target(self) -> int:
        return self.score + self.door.penalty


def force(
    approach: Approach,
    door: Construction,
    dice: Dice,
    *,
    effort: Effort | None = None,
    secret: bool = False,
    stuck_gives_way: bool = False,
) -> Attempt:
    """Make one attempt. A `RulesError` is raised before any die is thrown.

    At a `secret` door a hopeless attempt is rolled and paid for like any other.
    """
    fatigue = approach.fatigue
    will = approach.forcer.will
    fatigue.refuse_if_down()

    target = approach.target(door)
    will_target = effort.will_target(approach.strength, will, fatigue) if effort else 0
    extra_st = effort.gain(approach.strength) if effort else 0
    if target + extra_st < LOWEST_TARGET and not secret:
        if effort:
            raise RulesError(
                f"Even with {extra_st} more ST the target is {target + extra_st}, "
                f"and under 3 allows no roll. It would take {LOWEST_TARGET - target} more ST."
            )
        return Attempt(approach, door, Outcome.CANNOT, fatigue)

    # At 0 FP or less, it takes a Will roll to try at all.
    will_roll = None
    if fatigue.exhausted and will is not None:
        will_roll = success_roll(will, dice) if will >= LOWEST_TARGET else None
        if will_roll is None or not will_roll.success:
            fatigue = fatigue.collapse()
            return Attempt(approach, door, Outcome.COLLAPSES, fatigue, will_roll=will_roll)

    fp_cost = approach.retry_cost
    effort_roll = None
    if effort:
        effort_roll = EffortRoll(extra_st, success_roll(will_target, dice), effort.motivated)
        fp_cost += effort_roll.fp_cost
        target += effort_roll.gain
    fatigue = fatigue.spend(fp_cost)

    outcome = Outcome.HOLDS
    faces = None
    if effort_roll and effort_roll.roll.critical_failure:
        fatigue = fatigue.injure(fp_cost)
    elif target >= LOWEST_TARGET:
        faces = throw_3d6(dice)
        if SuccessRoll(target, faces).success:
            outcome = Outcome.OPENS
        elif door.stuck and stuck_gives_way:
            outcome = Outcome.GIVES_WAY
    elif secret:  # With no dice on the card, players would know that it was hopeless.
        faces = throw_3d6(dice)
    return Attempt(approach, door, outcome, fatigue, fp_cost, faces, effort_roll, will_roll)


@dataclass(frozen=True, slots=True)
class MonsterCheck:
    rating: int
    faces: tuple[int, ...]
    sides: int | None = None
    """For an area rated "1 in 6", the one die that is thrown in place of 3d6."""

    @property
    def monsters(self) -> bool:
        """At or under the area's rating. No roll is automatic."""
        return sum(self.faces) <= self.rating


def monster_check(dice: Dice, rating: int = FAIRLY_SAFE, sides: int | None = None) -> MonsterCheck:
    faces = (dice.randint(1, sides),) if sides else throw_3d6(dice)
    return MonsterCheck(rating, faces, sides)
