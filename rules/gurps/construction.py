"""What holds a door shut, and the penalty for forcing it."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from rules.errors import RulesError


class Grade(StrEnum):
    LIGHT = "light"
    AVERAGE = "average"
    HEAVY = "heavy"
    X_HEAVY = "x-heavy"
    VAULT = "vault"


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
        bars = BARS_ON_A_LIGHT_LOCK if self.lock == Grade.LIGHT and not self.metal else BARS
        parts = (LOCKS, self.lock), (METALWORK, self.metal), (bars, self.bar)
        return min((table[grade] for table, grade in parts if grade), default=0) + self.modifier

    def unlocked(self) -> Self:
        """With the lock picked: the bar alone, unless the door was easier as it stood."""
        return max(self, replace(self, lock=None, metal=None), key=lambda door: door.penalty)
