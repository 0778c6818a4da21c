"""Picking a lock, or disarming a trap: a success roll that each retry makes harder."""

from dataclasses import dataclass

from rules.dice import Dice
from rules.gurps.success import LOWEST_TARGET, Faces, SuccessRoll, throw_3d6


@dataclass(frozen=True, slots=True)
class Picker:
    """All that a character brings to one try. It knows nothing of the lock."""

    level: int
    earlier: int = 0
    """This character's earlier tries at this lock. Each is a further −1."""
    modifier: int = 0

    @property
    def score(self) -> int:
        """The target, before the lock's modifier."""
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
    roll = SuccessRoll(picker.score + lock, throw_3d6(dice))
    return Picking(roll.faces, turns=roll.success)
