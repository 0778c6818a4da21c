"""Success rolls, which are 3d6 at or under a target, and Quick Contests."""

from collections import Counter
from collections.abc import Iterable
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
RULE_OF_14 = 13
"""The highest target of a Fright Check, after modifiers."""

_WAYS_TO_THROW = Counter(map(sum, product(range(1, 7), repeat=3)))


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
    return _chance_of(total for total in _WAYS_TO_THROW if _succeeds(total, target))


def critical_failure_chance(target: int) -> Fraction:
    return _chance_of(total for total in _WAYS_TO_THROW if _fumbles(total, target))


def _chance_of(totals: Iterable[int]) -> Fraction:
    return Fraction(sum(_WAYS_TO_THROW[total] for total in totals), _WAYS_TO_THROW.total())


@dataclass(frozen=True, slots=True)
class Contest:
    first: SuccessRoll
    second: SuccessRoll

    @property
    def winner(self) -> int | None:
        """0 for the first, 1 for the second, None for a tie.

        A success beats a failure. Otherwise the better margin wins.
        """
        first = self.first.success, self.first.margin
        second = self.second.success, self.second.margin
        if first == second:
            return None
        return 0 if first > second else 1


def quick_contest(first: int, second: int, dice: Dice) -> Contest:
    return Contest(success_roll(first, dice), success_roll(second, dice))
