"""Fatigue points, and what running out of them does (Basic Set p. 426)."""

from dataclasses import dataclass, replace
from typing import Self

MINUTES_PER_FP = 10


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
        return bool(self.maximum and 3 * (self.maximum - self.lost) < self.maximum)

    @property
    def exhausted(self) -> bool:
        """At 0 or less: each attempt takes a Will roll."""
        return self.current is not None and self.current <= 0

    @property
    def unconscious(self) -> bool:
        return self.passed_out or bool(self.maximum and self.lost >= 2 * self.maximum)

    @property
    def down(self) -> bool:
        """Collapsed or unconscious, until FP are positive."""
        return self.collapsed or self.unconscious

    def weakened(self, strength: int) -> int:
        """`strength`, halved and rounded up when very tired."""
        return (strength + 1) // 2 if self.very_tired else strength

    def dodge(self, dodge: int, encumbrance: int) -> int:
        """A Dodge that allows for `encumbrance`, as it is now. Halving comes before the load."""
        unencumbered = dodge + encumbrance
        return max(self.weakened(unencumbered) - encumbrance, 1) if self.very_tired else dodge

    def spend(self, fp: int) -> Self:
        if self.tireless or not fp:
            return self
        if self.maximum is None:
            return replace(self, lost=self.lost + fp)
        floor = 2 * self.maximum
        above_zero = max(self.maximum - self.lost, 0)
        return replace(
            self,
            lost=max(self.lost, min(self.lost + fp, floor)),
            hp_lost=self.hp_lost + max(fp - above_zero, 0),
            passed_out=self.passed_out or self.lost + fp >= floor,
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
