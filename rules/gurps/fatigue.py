"""Fatigue points, and the Extra Effort that spends them (Basic Set pp. 426 and 357)."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import Self

from rules import RulesError
from rules.gurps.success import LOWEST_TARGET, SuccessRoll

MINUTES_PER_FP = 10
MOTIVATED = 5
STEPS = 20  # In Extra Effort, each twentieth of strength, 5%, is −1 to Will.


@dataclass(frozen=True, slots=True)
class Fatigue:
    maximum: int | None = None
    """None when unknown, and FP are only counted; 0 for a creature that never tires."""
    lost: int = 0
    hp_lost: int = 0
    collapsed: bool = False
    passed_out: bool = False

    @property
    def tireless(self) -> bool:
        return self.maximum == 0

    @property
    def current(self) -> int | None:
        return self.maximum - self.lost if self.maximum else None

    @property
    def very_tired(self) -> bool:
        """Under a third of maximum: strength is halved."""
        if not self.maximum:
            return False
        return 3 * (self.maximum - self.lost) < self.maximum

    @property
    def exhausted(self) -> bool:
        """At 0 or less: each attempt takes a Will roll."""
        return self.current is not None and self.current <= 0

    @property
    def unconscious(self) -> bool:
        """Since reaching minus the maximum."""
        if self.maximum and self.lost >= 2 * self.maximum:
            return True
        return self.passed_out

    @property
    def down(self) -> bool:
        """Collapsed or unconscious, until FP are positive."""
        return self.collapsed or self.unconscious

    def refuse_if_down(self) -> None:
        if self.down:
            state = "is unconscious" if self.unconscious else "has collapsed"
            raise RulesError(
                f"This character {state} at {self.current} FP, and must rest until FP are positive."
            )

    def weakened(self, strength: int) -> int:
        """`strength`, halved and rounded up when very tired."""
        return (strength + 1) // 2 if self.very_tired else strength

    def dodge(self, dodge: int, encumbrance: int) -> int:
        """A Dodge that allows for `encumbrance`, as it is now. Halving comes before the load."""
        if not self.very_tired:
            return dodge
        unencumbered = dodge + encumbrance
        return max(self.weakened(unencumbered) - encumbrance, 1)

    def spend(self, fp: int) -> Self:
        """Each FP under 0 costs 1 HP too. FP stop at minus the maximum, where one passes out."""
        if self.tireless or not fp:
            return self
        lost = self.lost + fp
        if self.maximum is None:
            return replace(self, lost=lost)
        most_lost = 2 * self.maximum
        above_zero = max(self.maximum - self.lost, 0)
        return replace(
            self,
            lost=max(self.lost, min(lost, most_lost)),
            hp_lost=self.hp_lost + max(fp - above_zero, 0),
            passed_out=self.passed_out or lost >= most_lost,
        )

    def injure(self, hp: int) -> Self:
        return replace(self, hp_lost=self.hp_lost + hp)

    def collapse(self) -> Self:
        return replace(self, collapsed=True)

    def recover(self, fp: int) -> Self:
        return replace(self, lost=max(self.lost - fp, 0))._revived()

    def rest(self, minutes: int) -> Self:
        return self.recover(minutes // MINUTES_PER_FP)

    def with_maximum(self, maximum: int | None) -> Self:
        """The same losses against another maximum, down to minus that maximum at the lowest.

        Forgetting the maximum revives nobody.
        """
        if maximum == self.maximum or (maximum is None and self.down):
            return self
        lost = min(self.lost, 2 * maximum) if maximum else self.lost
        return replace(self, maximum=maximum, lost=lost)._revived()

    def _revived(self) -> Self:
        return self if self.exhausted else replace(self, collapsed=False, passed_out=False)


@dataclass(frozen=True, slots=True)
class Effort:
    """The gain asked for: points of ST, or with `percent` a share of strength."""

    amount: int
    percent: bool = False
    motivated: bool = False

    def gain(self, strength: int) -> int:
        return strength * self.amount // 100 if self.percent else self.amount

    def will_modifier(self, strength: int, fatigue: Fatigue) -> int:
        """−1 per 5% or part of it, less missing FP, +5 if motivated."""
        steps = ceil(Fraction(STEPS * self.gain(strength), strength))
        motivation = MOTIVATED if self.motivated else 0
        return motivation - steps - fatigue.lost

    def will_target(self, strength: int, will: int | None, fatigue: Fatigue) -> int:
        """The Will roll's target. Raises `RulesError` if this effort cannot be tried."""
        if fatigue.tireless:
            raise RulesError("A creature without FP has no Extra Effort.")
        if will is None:
            raise RulesError("Extra Effort is a Will roll. Add your will, as in will:12.")
        if strength < 1 or self.gain(strength) < 1:
            raise RulesError(f"That Extra Effort rounds to no gain on a strength of {strength}.")
        target = will + self.will_modifier(strength, fatigue)
        if target < LOWEST_TARGET:
            raise RulesError(
                f"That Extra Effort puts the Will roll at {target}, and under 3 allows no roll. "
                "Ask for less, or rest first."
            )
        return target


@dataclass(frozen=True, slots=True)
class EffortRoll:
    asked: int
    roll: SuccessRoll
    motivated: bool = False

    @property
    def gain(self) -> int:
        return self.asked if self.roll.success else 0

    @property
    def fp_cost(self) -> int:
        return 0 if self.roll.critical_success else 1

    @property
    def ht_roll_due(self) -> bool:
        """A natural 18 risks a lasting injury."""
        return self.roll.total == 18
