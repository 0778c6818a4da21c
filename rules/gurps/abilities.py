"""What follows from a character's attributes and load."""

RULE_OF_14 = 13
"""The highest target of a Fright Check, after modifiers."""

_LOADS = (1, 2, 3, 6)  # The most that each level of encumbrance carries, in Basic Lifts.


def dodge(dx: int, ht: int) -> int:
    """Basic Speed, rounded down, plus 3: unencumbered, and with no bonus."""
    return (dx + ht) // 4 + 3


def encumbrance(carried: float, basic_lift: float) -> int:
    """From 0, none, to 4, extra-heavy."""
    return sum(round(carried, 4) > round(most * basic_lift, 4) for most in _LOADS)
