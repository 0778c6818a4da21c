"""Dice as people say them: putting `two six-sided dice` into figures."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import TypeAlias

from rules.dice.numerals import HYPHENED, IN_WORDS, NUMBER, to_int
from rules.dice.words import folded

Spellings: TypeAlias = Mapping[str, str | Callable[[re.Match[str]], str]]
"""For each pattern of lower-case text, what to write in its place or a function that says."""

_SIDES = rf"(?P<sides>\d{{1,7}}|{HYPHENED})"
_COUNT = rf"(?P<count>{NUMBER}|an?)"
_WHERE_DICE_GO = r"(?P<lead>^|[(,;&] ?|\b(?:plus|minus|add|and|then|of|with|roll) )"
_AFTER_GURPS_DICE = r"(?=$| ?[-+*(]| ?x ?\d| (?:plus|minus|cr|cut|imp|pi|burn))"


def _die(found: re.Match[str]) -> str:
    """Return the notation for a die whose matched sides may be in words: `d20` for `twenty`."""
    return f"d{to_int(found['sides'])}"


_DICE_IN_WORDS: Spellings = {
    r"^(?:(?:please|roll|me) )+(?=\S)": "",
    r"^(?:an? |for )?percent(?:iles?(?: dic?e)?\b| dic?e\b|$)|\bd00\b": "d100",
    r"\b(?:fudge|fate) dice\b": "dF",
    # Brackets round a list of rolls are no arithmetic.
    r"(?<!\S)(?<![*/+x] )\(([^()]*[,:] ?\d*d\d[^()]*)\)$": r"\1",
    rf"(?<![\w'])d(?: |-(?=[a-z])){_SIDES}\b(?! times\b(?! {NUMBER}))": _die,  # d twenty
    rf"(?P<sides>{IN_WORDS})[ -]sided die\b": _die,  # twenty four sided die
    rf"\b{_SIDES}[ -]?side(?:d(?: dic?e)?|rs?)\b": _die,  # six-sided dice
    rf"\bdic?e (?:with|of) {_SIDES} sides\b": _die,
    r"\b(\d*d\d+)'?s\b": r"\1",  # d6s
    r"\b(3d6?(?:[-+]\d+)?) ?(vs?)(?=\d)": r"\1 \2 ",  # 3d6 v12
    r"(?<=[a-z])(?<!dis)-(?=(?:high|low)est\b|adv|dis(?:adv|\b))": " ",  # drop-lowest
    r"\b(\d+d\d+) d1\b": r"\1d1",  # It drops a die, as nobody rolls a d1.
    rf"{_WHERE_DICE_GO}{_COUNT} (?=d(?:\d|%|f\b)|d{_AFTER_GURPS_DICE})": (
        lambda found: found["lead"] + _count(found["count"])  # two d6
    ),
    rf"^{_COUNT} dic?e\b": lambda found: f"{_count(found['count']) or 1}d6",  # three dice
    # A multiplier that ends GURPS dice applies to the whole.
    r"^\d+d ?[-+] ?\d+(?= ?[x*] ?\d*\.\d)": r"(\0)",
    # So does a decimal one after any sum, unless it is written as plain arithmetic.
    r"(?<!\S)(?<![-+*/] )\d*d\d+(?:[-+]\d*d?\d+)+(?=(?: ?x| \*) ?\d*\.\d)": r"(\0)",
    r"(?<=[\dd)]) ?[x*] ?(\d{0,3}\.\d{1,3})\b": lambda found: _times(Fraction(found[1])),
}
_REPEATS = r"^ *\d+ *#(?=[-+(\d *]*d(?![a-eg-z]))|(?<=\d)#(?=\(*\d*d\d)"
_NUMBERED = r"#(?=\d+\))"  # A sheet's namesakes: Knife (#2)
_BEFORE_A_COMMENT = re.compile(f"(?:{_REPEATS}|{_NUMBERED}|[^#])*+")


def respelled(text: str, spellings: Spellings) -> str:
    """Return `text` with each of `spellings` applied in turn, and the rest as it was typed."""
    for pattern, spelling in spellings.items():
        for found in reversed(list(re.finditer(pattern, folded(text)))):
            new = _expanded(spelling, found, text) if isinstance(spelling, str) else spelling(found)
            text = text[: found.start()] + new + text[found.end() :]
    return text


def _expanded(template: str, found: re.Match[str], text: str) -> str:
    """Return `template` with its groups as they were typed in `text`, and not in lower case."""
    return re.sub(r"\\(\d)", lambda group: text[slice(*found.span(int(group[1])))], template)


def without_comment(text: str) -> tuple[str, str]:
    """Split `text` at the `#` after which anything is a label. That of `6#4d6` is not one."""
    found = _BEFORE_A_COMMENT.match(folded(text))
    end = found.end() if found else len(text)
    return text[:end].strip(), text[end + 1 :].strip()


def with_dice_in_figures(text: str) -> str:
    """Return `text` with dice that are named in words, such as `d twenty`, in notation."""
    return respelled(text, _DICE_IN_WORDS)


def _count(words: str) -> str:
    """Return how many dice `words` ask for, as it is written before the `d`."""
    return "" if words in ("a", "an") else str(to_int(words))


def _times(factor: Fraction) -> str:
    """Return notation that multiplies by `factor`, which has no decimals."""
    return f"*{factor.numerator}/{factor.denominator}".replace("*1/", "/")
