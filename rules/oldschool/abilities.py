"""Ability scores and their bonuses, by Basic Fantasy's table."""

from bisect import bisect_right

from rules.errors import RulesError

_BONUS_RISES_AT = (4, 6, 9, 13, 16, 18)


def ability_bonus(score: int) -> int:
    if not 3 <= score <= 18:
        raise RulesError(f"An ability score runs from 3 to 18, not {score}.")
    return bisect_right(_BONUS_RISES_AT, score) - 3
