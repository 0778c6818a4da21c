"""Success rolls and Quick Contests, and the levels that they are made against."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import TypeAlias

from rules import RulesError
from rules.dice import Dice

Faces: TypeAlias = tuple[int, int, int]

LOWEST_TARGET = 3
BEST_TARGET = 16  # 17 and 18 always fail, so a higher target succeeds no more often.
_WAYS = Counter(map(sum, product(range(1, 7), repeat=3)))


def throw_3d6(dice: Dice) -> Faces:
    return dice.randint(1, 6), dice.randint(1, 6), dice.randint(1, 6)


def _succeeds(total: int, target: int) -> bool:
    return total <= 4 or total <= min(target, BEST_TARGET)


def _fumbles(total: int, target: int) -> bool:
    if _succeeds(total, target):
        return False
    return total == 18 or (total == 17 and target <= 15) or total >= target + 10


@dataclass(frozen=True, slots=True)
class SuccessRoll:
    target: int
    faces: Faces

    @property
    def total(self) -> int:
        return sum(self.faces)

    @property
    def margin(self) -> int:
        return self.target - self.total

    @property
    def success(self) -> bool:
        return _succeeds(self.total, self.target)

    @property
    def automatic(self) -> bool:
        """A 3, 4, 17 or 18 overrode the margin."""
        return self.success != (self.margin >= 0)

    @property
    def critical_success(self) -> bool:
        return self.total <= 4 or self.total <= min(self.target - 10, 6)

    @property
    def critical_failure(self) -> bool:
        return _fumbles(self.total, self.target)


def success_roll(target: int, dice: Dice, *, defence: bool = False) -> SuccessRoll:
    """Roll 3d6 against `target`. Only an active defence may be rolled against less than 3."""
    if target < LOWEST_TARGET and not defence:
        raise RulesError(f"A target of {target} allows no roll: it takes 3 or more.")
    return SuccessRoll(target, throw_3d6(dice))


@lru_cache(maxsize=256)
def success_chance(target: int, *, defence: bool = False) -> Fraction:
    if target < LOWEST_TARGET and not defence:
        return Fraction(0)
    return Fraction(sum(n for total, n in _WAYS.items() if _succeeds(total, target)), 216)


def critical_failure_chance(target: int) -> Fraction:
    return Fraction(sum(n for total, n in _WAYS.items() if _fumbles(total, target)), 216)


@dataclass(frozen=True, slots=True)
class Contest:
    first: SuccessRoll
    second: SuccessRoll

    @property
    def winner(self) -> int | None:
        """0 for the first, 1 for the second, None for a tie."""
        first, second = ((roll.success, roll.margin) for roll in (self.first, self.second))
        return None if first == second else int(second > first)


def quick_contest(first: int, second: int, dice: Dice) -> Contest:
    return Contest(success_roll(first, dice), success_roll(second, dice))


RULE_OF_14 = 13
"""The highest target of a Fright Check, after modifiers."""

TRAPS_FROM_LOCKPICKING = -3
"""Traps defaults to Lockpicking at this penalty, as well as to IQ."""

_LOADS = (1, 2, 3, 6)  # The most that each level of encumbrance carries, in Basic Lifts.


def skill_default(attribute: int) -> int:
    """The level of an Average skill that was never learned. An attribute counts as at most 20."""
    return min(attribute, 20) - 5


def dodge(dx: int, ht: int) -> int:
    """Basic Speed, rounded down, plus 3: unencumbered, and with no bonus."""
    return (dx + ht) // 4 + 3


def encumbrance(carried: float, basic_lift: float) -> int:
    """From 0, none, to 4, extra-heavy."""
    return sum(round(carried, 4) > round(most * basic_lift, 4) for most in _LOADS)


@dataclass(frozen=True, slots=True)
class Picker:
    """All that a character brings to one try. It knows nothing of the lock."""

    level: int
    earlier: int = 0
    """This character's earlier tries at this lock. Each is a further −1."""
    modifier: int = 0

    @property
    def score(self) -> int:
        return self.level - self.earlier + self.modifier


@dataclass(frozen=True, slots=True)
class Picking:
    faces: Faces | None
    """None if the lock could not even be tried."""
    turns: bool


def pick(picker: Picker, lock: int | None, dice: Dice, *, secret: bool = False) -> Picking:
    """`lock` is the lock's modifier, or None where there is nothing that can be picked.

    At a `secret` door a hopeless try is rolled like any other.
    """
    if lock is None or picker.score + lock < LOWEST_TARGET:
        return Picking(throw_3d6(dice) if secret else None, turns=False)
    faces = throw_3d6(dice)
    return Picking(faces, SuccessRoll(picker.score + lock, faces).success)
