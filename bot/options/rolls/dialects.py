"""Notation that Crowbar could roll, but that means something else on other bots or in prose."""

import re

from bot.errors import Refusal
from bot.text import quote
from rules.dice.vocabulary import DISTANCE
from rules.dice.words import folded

_REPEATS_OR_A_FACTOR = "may repeat the roll, as `2#3d6` does, or multiply it, as `(3d6+1)*2` does"
_DIALECTS = {
    r"^[-+]1?d20\b": "may mean advantage, which is `2d20kh1`, or disadvantage, `2d20kl1`",
    r"\b1?d666?\b": "usually means a d6 for each digit, as in `d6*10+d6`",
    r"(?:^|(?<=[,;&] ))\d\d? ?x ?\d*d[\d%f]+": _REPEATS_OR_A_FACTOR,  # 6x 4d6
    r"(?<!\S)\d*d\d\w*+(?: ?[-+] ?\w++)*+ [x*][2-9](?=$| [a-z])": _REPEATS_OR_A_FACTOR,  # 2d12 x2
    r"(?<=\d )/ (?:\d*d\d+|\d+d\b)": "may be a second roll, as in `d20 & 2d6`, or a division",
    r"(?:\bd-|\d+d )(?:4|6|8|10|12|20|100)\b(?! times)": "may be a die's size, as in `2d8`",
    rf"(?<=\d )- \d+ ?(?:{DISTANCE})\b": "may be taken away, or be a label, as in `2d6 # 10 feet`",
    r"d(\d+) ?> ?\1\b": "counts dice, and none can show so much. For a total, give just the dice",
}


def refuse_dialects(text: str) -> None:
    """Raise a `Refusal` if the notation in `text` may not mean what it says."""
    for pattern, doubt in _DIALECTS.items():
        if found := re.search(pattern, folded(text)):
            words = quote(text[found.start() : found.end()])
            raise Refusal(f"{words} {doubt}. Dice in quotes are rolled just as they are written.")
