"""Extra Effort: a Will roll for more strength (Basic Set p. 357)."""

from dataclasses import dataclass

from rules.errors import RulesError
from rules.gurps.fatigue import Fatigue
from rules.gurps.success import LOWEST_TARGET, SuccessRoll

MOTIVATED = 5
STEPS = 20  # Each twentieth of strength, 5%, is −1 to Will.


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
        penalty = -STEPS * self.gain(strength) // strength
        return penalty - fatigue.lost + (MOTIVATED if self.motivated else 0)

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
