"""The damage that ST does."""

from rules.dice.expression import MAX_DICE
from rules.gurps.damage import Damage

# From ST 40 the book goes by fives, and from 70 by a rule.
_BY_FIVES = {
    45: (Damage(5), Damage(7, 1)),
    50: (Damage(5, 2), Damage(8, -1)),
    55: (Damage(6), Damage(8, 1)),
    60: (Damage(7, -1), Damage(9)),
    65: (Damage(7, 1), Damage(9, 2)),
}


def thrust(st: int) -> Damage:
    if st < 45:
        return _steps((min(max(st, 1), 40) - 11) // 2)
    return _BY_FIVES[st - st % 5][0] if st < 70 else _great(st, 1)


def swing(st: int) -> Damage:
    if st < 9:
        return _steps((max(st, 1) - 9) // 2)
    if st < 45:
        return _steps(st - 9 if st < 27 else 18 + (min(st, 40) - 27) // 2)
    return _BY_FIVES[st - st % 5][1] if st < 70 else _great(st, 3)


def _steps(steps: int) -> Damage:
    """So many steps up or down from 1d−1, where 1d+2 is followed by 2d−1."""
    dice = max(steps // 4, 0)
    return Damage(1 + dice, steps - 4 * dice - 1)


def _great(st: int, extra_dice: int) -> Damage:
    return Damage(min(st // 10 + extra_dice, MAX_DICE), 2 if st < 100 and st % 10 >= 5 else 0)
