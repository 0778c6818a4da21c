"""What follows from a character's attributes: defaults, Dodge, encumbrance and basic damage."""

from rules.dice.expression import MAX_DICE
from rules.gurps.damage import Damage

TRAPS_FROM_LOCKPICKING = -3
"""Traps defaults to Lockpicking at this penalty, as well as to IQ."""

_LOADS = (1, 2, 3, 6)  # The most that each level of encumbrance carries, in Basic Lifts.

# The Damage Table goes point by point to ST 40, then by fives, and from ST 70 by a rule.
_THRUST_BY_FIVES = {
    45: Damage(5),
    50: Damage(5, 2),
    55: Damage(6),
    60: Damage(7, -1),
    65: Damage(7, 1),
}
_SWING_BY_FIVES = {
    45: Damage(7, 1),
    50: Damage(8, -1),
    55: Damage(8, 1),
    60: Damage(9),
    65: Damage(9, 2),
}


def skill_default(attribute: int) -> int:
    """The level of an Average skill that was never learned. An attribute counts as at most 20."""
    return min(attribute, 20) - 5


def dodge(dx: int, ht: int) -> int:
    """Basic Speed, rounded down, plus 3: unencumbered, and with no bonus."""
    return (dx + ht) // 4 + 3


def encumbrance(carried: float, basic_lift: float) -> int:
    """From 0, none, to 4, extra-heavy."""
    for level, lifts in enumerate(_LOADS):
        if round(carried, 4) <= round(lifts * basic_lift, 4):
            return level
    return len(_LOADS)


def thrust(st: int) -> Damage:
    if st >= 70:
        return _by_tens(st, extra_dice=1)
    if st >= 45:
        return _THRUST_BY_FIVES[st - st % 5]
    st = min(max(st, 1), 40)
    return _by_steps((st - 11) // 2)


def swing(st: int) -> Damage:
    if st >= 70:
        return _by_tens(st, extra_dice=3)
    if st >= 45:
        return _SWING_BY_FIVES[st - st % 5]
    st = min(max(st, 1), 40)
    # From ST 9 to 27 each point is a step. Outside that, a step takes two.
    if st < 9:
        return _by_steps((st - 9) // 2)
    if st > 27:
        return _by_steps(18 + (st - 27) // 2)
    return _by_steps(st - 9)


def _by_steps(steps: int) -> Damage:
    """So many steps up or down from 1d−1, where 1d+2 is followed by 2d−1."""
    extra_dice = max(steps // 4, 0)
    return Damage(count=1 + extra_dice, add=steps - 4 * extra_dice - 1)


def _by_tens(st: int, extra_dice: int) -> Damage:
    """A die for each full 10 ST. Under ST 100, five more add 2."""
    add = 2 if st < 100 and st % 10 >= 5 else 0
    return Damage(min(st // 10 + extra_dice, MAX_DICE), add)
