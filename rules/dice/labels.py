"""Telling a label from dice that went wrong, so that no modifier is dropped in silence."""

import re

from rules.dice.errors import NotationError
from rules.dice.keyboard import plain

_HINT = "If it is only a label, put # before it."
# GURPS writes a damage type hard against the dice: 2d+1cut.
_DAMAGE_TYPE = re.compile(r"(?:burn|cor|cr|cut|fat|imp|pi|tox)\b")
_ANOTHER_ROLL = re.compile(r"(?<![\w'-])(?:\d+d(?:\d+|%|f)?|d(?:\d+|%|f))(?![a-ce-jl-qs-wyz'\d])")
_STRAY_NUMBER = re.compile(r"[(\[]?\s*[.,]?\d+(?!\d|(?:st|nd|rd|th)\b)")
_ANOTHER_BOTS_OPTION = re.compile(r"[a-z]{1,3}\d+(?![\w-])")
_ADVANTAGE = re.compile(
    r"(?:with )?(?:adv|dis|disadv|advantage|disadvantage)\b|.*\b(?:adv|dis|disadv)$"
)
_IN_WORDS = re.compile(
    r"\b(?:(?:keep|drop|take) (?:the )?(?:highest|lowest|high|low|best|worst)"
    r"|re-?roll(?:ing)? (?:ones|\d+s?)|(?:plus|minus|times) (?:one|two|three|four|five))\b"
    r"|^explod(?:e|es|ing)$"
)
_ARITHMETIC = re.compile(
    r"""
      [+*/^<>=≥≤] \s* [-(]? \s* d?\d+                # +2, *3, >=8
    | (?: (?<!\w) - \s* | -\s+ ) \(? d?\d+           # -2, but not the hyphen in MG-42
    | \b (?:st|dx|iq|ht|will|per|str|dex|con|int|wis|cha) -\d+
    | \b (?:x|plus|minus|times|keep|drop|k[hl]|d[hl]|mod(?:ifier)?:?) \s* \d+ \b
    | \b (?:k|r[ro]?|e|min?|max?) \d+ \b             # dice options, ours and other bots'
    """,
    re.VERBOSE,
)


def read_label(rest: str) -> str:
    """The label in `rest`, the text that follows a complete expression."""
    loose, _, marked = plain(rest).partition("#")
    _refuse_more_dice(loose)
    words = rest[: len(loose)].lstrip(",:;. ").split()
    return " ".join(words + rest[len(rest) - len(marked) :].split())


def _refuse_more_dice(loose: str) -> None:
    text = loose.lstrip(",:;").strip()
    if text in ("", "."):
        return
    if found := _ANOTHER_ROLL.match(text):
        raise NotationError(f"There is nothing between two rolls. Put + or - before {found[0]}.")
    if _STRAY_NUMBER.match(text) or (text[0].isnumeric() and not text[0].isdecimal()):
        raise NotationError(f"There is a stray number in “{text}”. Put + or - before it. {_HINT}")
    if text[0] in "<>=≥≤":
        raise NotationError("A comparison counts successes, and follows its dice: 6d10>=8.")
    if text[0] == ")":
        raise NotationError("A bracket is closed that was never opened.")
    if text == "x":
        raise NotationError("That is unfinished: x needs a number after it.")
    touching = loose[0] not in ",:;[" and not loose[0].isspace()
    if text[0] in "!%^\\" or (touching and not _DAMAGE_TYPE.match(text)):
        raise NotationError(f"“{text}” is not dice notation. {_HINT}")
    if loose[0].isspace() and (found := _ANOTHER_BOTS_OPTION.match(text)):
        raise NotationError(f"“{found[0]}” looks like another bot's dice option. {_HINT}")
    if _ADVANTAGE.match(text):
        raise NotationError(f"Advantage is 2d20kh1 and disadvantage is 2d20kl1. {_HINT}")
    if found := _IN_WORDS.search(text):
        raise NotationError(
            f"“{found[0]}” needs notation: 4d6dl1, 2d20kh1, 2d6r1, 3d6! or d20-2. {_HINT}"
        )
    if found := _ARITHMETIC.search(text) or _ANOTHER_ROLL.search(text):
        raise NotationError(
            f"“{found[0]}” would not be counted, because it comes after words. "
            f"Move it up to the dice. {_HINT}"
        )
