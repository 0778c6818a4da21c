"""Picking a lock, or disarming a trap: a success roll that each retry makes harder."""

from rules.dice import Dice
from rules.gurps.success import LOWEST_TARGET, Faces, SuccessRoll, throw_3d6


def picking_score(level: int, earlier: int, modifier: int = 0) -> int:
    """The target before the lock's modifier. Each `earlier` try at this lock is a further −1."""
    return level - earlier + modifier


def pick(
    score: int, lock: int | None, dice: Dice, *, secret: bool = False
) -> tuple[Faces | None, bool]:
    """Return the dice, or None if the lock cannot even be tried, and whether it turns.

    `lock` is the lock's modifier, or None where there is nothing that can be picked. At a `secret`
    door a hopeless try is rolled like any other.
    """
    if lock is None or score + lock < LOWEST_TARGET:
        return (throw_3d6(dice) if secret else None), False
    roll = SuccessRoll(score + lock, throw_3d6(dice))
    return roll.faces, roll.success
