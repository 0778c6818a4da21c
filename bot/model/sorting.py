"""The order in which names are listed."""

import re

from bot.text import key

_DIGITS = re.compile(r"\d+")
_NUMBERS = 4  # In one name, as in "level 2, room 10".


def natural(name: str) -> str:
    """A sort key that puts room 2 before room 10."""
    return in_numeric_order(key(name))


def in_numeric_order(its_key: str) -> str:
    return _DIGITS.sub(lambda number: number[0].zfill(12), its_key, count=_NUMBERS)
