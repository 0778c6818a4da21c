"""Lines that may not mean what their notation says, and what to offer for each."""

import re
from typing import NamedTuple

from bot.options.rolls.labels import Doubt
from bot.options.rolls.spoken import respelled
from bot.options.rolls.vocabulary import DISTANCE
from bot.options.rolls.words import folded
from rules.dice.numerals import NUMBER


class _Ambiguity(NamedTuple):
    """Notation to ask about, with what each of its meanings puts in its place."""

    pattern: str
    why: str
    meanings: list[str]


_AS_TYPED = r"\0"
_NO_DICE = "That has no dice in it."
_HOW_OFTEN = "Is that a multiplier, or how often to roll?"
_AMBIGUITIES = (
    _Ambiguity(f"^{NUMBER}$", _NO_DICE, [r"vs \0", r"d \0"]),
    _Ambiguity(f"^[-+] ?{NUMBER}$", _NO_DICE, [r"3d6\0", r"d20\0"]),
    _Ambiguity(
        r"^(?:[-+]\d+ )?(?:with )?(?:dis)?adv(?:antage)?(?: ?[-+] ?\d+)?$", _NO_DICE, [r"d20 \0"]
    ),
    _Ambiguity("^dic?e$", "How many dice, and of what size?", ["1d6", "2d6", "3d6", "1d20"]),
    _Ambiguity(r"^\+1?d20\b", "To some bots, `+d20` is advantage.", ["2d20kh1", _AS_TYPED]),
    _Ambiguity(r"^-1?d20\b", "To some bots, `-d20` is disadvantage.", ["2d20kl1", _AS_TYPED]),
    _Ambiguity(r"\b1?d66\b", "A d66 is usually two d6, as digits.", ["(d6*10+d6)", _AS_TYPED]),
    _Ambiguity(
        r"\b1?d666\b", "A d666 is usually three d6, as digits.", ["(d6*100+d6*10+d6)", _AS_TYPED]
    ),
    # 6x 4d6
    _Ambiguity(r"(?:^|(?<=[,;&] ))(\d\d?) ?x ?(?=\d*d[\d%f])", _HOW_OFTEN, [r"\1#", _AS_TYPED]),
    # 2d12+1 x2
    _Ambiguity(
        r"(?<!\S)(\d*d\d\w*+(?: ?[-+] ?\w++)*+) [x*]([2-9])(?=$| [a-z])",
        _HOW_OFTEN,
        [r"\2#\1", r"(\1)*\2"],
    ),
    # d20+5 / 2d6+3
    _Ambiguity(
        r"(?<=\d) / (?=\d*d\d|\d+d\b)", "Is that two rolls, or a division?", [" & ", _AS_TYPED]
    ),
    # d-20, 2d 8
    _Ambiguity(
        r"(?:\bd-|(?<=\d)d )(?=(?:4|6|8|10|12|20|100)\b(?! times))",
        "Is that the die's size?",
        ["d", _AS_TYPED],
    ),
    # 2d6 - 10 ft fall
    _Ambiguity(
        rf"(?<=\d) - (?=\d+ ?(?:{DISTANCE})\b)", "Is that a minus, or a dash?", [", ", _AS_TYPED]
    ),
    # 3d6 > 6
    _Ambiguity(
        r"d(\d+) ?> ?\1\b",
        "A comparison counts dice, and none can show more than that.",
        [r"d\1", _AS_TYPED],
    ),
    # 3d6!>4
    _Ambiguity(
        r"!(?=[<>]=?\d)",
        "Here `!` explodes on the top face only, and then dice are counted.",
        [_AS_TYPED],
    ),
)


def doubt_about_notation(text: str) -> Doubt | None:
    """Return the question that the notation in `text` raises, if it raises one."""
    for pattern, why, meanings in _AMBIGUITIES:
        if re.search(pattern, folded(text)):
            return Doubt(why, [respelled(text, {pattern: each}) for each in meanings])
    return None
