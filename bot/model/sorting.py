"""The order in which names are listed."""

import re

from bot.text import key

_DIGITS = re.compile(r"\d+")


def natural(name: str) -> str:
    """A sort key that puts room 2 before room 10."""
    return _DIGITS.sub(lambda number: number[0].zfill(12), key(name))
