"""Whole numbers as people say them: `7`, `eleven`, `twenty-five`, `a hundred`."""

import re

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
WORDS = dict(zip((*_SMALL, *_TENS), (*range(20), *range(20, 100, 10)), strict=True))


def _pattern(between: str) -> str:
    """A pattern for a number in words under a thousand, with `between` in `twenty-five`."""
    unit = "|".join(_SMALL[1:10])
    under_100 = f"(?:{'|'.join(_TENS)})(?:{between}(?:{unit}))?|{'|'.join(_SMALL)}"
    hundreds = f"(?:(?:a|{unit})[ -])?hundred(?:{between}(?:{under_100}))?"
    return rf"\b(?:{hundreds}|{under_100})(?![a-z]|-(?!side)[a-z])"


IN_WORDS = _pattern("[ -]")
"""A pattern for a number in words that is no part of a longer word, as in `two-handed`."""
HYPHENED = _pattern("-")
"""The same, for where `twenty two` is as likely to be two numbers."""
NUMBER = rf"(?:\d{{1,9}}(?![\w%]|[.,/]\d)|{IN_WORDS})"
"""A pattern for a whole number, in figures or in words."""


def to_int(number: str) -> int:
    """Return the value of text that matches `NUMBER`."""
    if number.isdecimal():
        return int(number)
    total = 0
    for word in re.split("[ -]", number):
        total = (total or 1) * 100 if word == "hundred" else total + WORDS.get(word, 0)
    return total


def in_figures(text: str) -> str:
    """Return lower-case `text` with each of its numbers in figures."""
    return re.sub(IN_WORDS, lambda found: str(to_int(found[0])), text)
