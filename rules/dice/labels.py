"""Reading dice with their label.

Words are a label only when none of them could change the roll, so that no modifier is dropped in
silence. Any that could are *suspect*. Text after a `#` is a label whatever it says.
"""

import re
from dataclasses import replace
from difflib import get_close_matches

from rules.dice.errors import LimitError, NotationError
from rules.dice.expression import Expression
from rules.dice.keyboard import plain
from rules.dice.notation import MAX_LABEL, leading_expression
from rules.dice.words import Words, folded

_COULD_CHANGE_ANY_ROLL = """(
      DICE | (SIGN | OPERATOR) NUMBER | (?<!NAMING) NUMBER (?!UNIT)
    | (SELECT THE?)? (?!NUMBER) CHANGING | SELECT THE? (PLACE | MIDDLE) | (PLACE | MIDDLE) ROLL? $
    | ATTRIBUTE HYPHENED | MY ATTRIBUTE | (VERSUS | UNDER | OVER) (ATTRIBUTE | WILL)
    | (WITH | AND) (AN | MY)? (ATTRIBUTE | FEATURE)
)+"""
# Beside a check's target, these are everyday words.
_COULD_CHANGE_DICE = "(FOR_EACH | ROLL DASH (?! TEXT | ORDINAL)) .?"

# What follows the dice so closely that it was meant as more notation.
_MORE_NOTATION = re.compile(
    r"""
      (?! (?i:burn|cor|cr|cut|fat|imp|pi|tox)\b | \([a-zA-Z] | [,:;.?<>=\[] ) [!-~\w]  # It touches.
    | \.\w | ,\d | \[[^a-zA-Z] | \ ?[!%^\\)*/+&]  # It is a sign, or more of a number.
    | \ (?: [adehlrsx] | da | ea | ro | rr ) $    # It is another bot's option.
    """,
    re.VERBOSE,
)
_OFTEN_MISSPELT = (
    *("advantage", "disadvantage", "highest", "lowest", "halved", "doubled", "exploding"),
    *("reroll", "subtract", "modifier", "penalty"),
)


def parse(text: str) -> Expression:
    """Read `text`, or raise a `NotationError` that says why not. No dice at all mean 3d6."""
    expression, rest = leading_expression(text)
    loose = rest[: len(plain(rest).partition("#")[0])]
    marked = rest[len(loose) + 1 :]
    label = " ".join(f"{loose.lstrip(',:;. ')} {marked}".split())
    if len(label) > MAX_LABEL:
        raise LimitError(f"The limit for a label is {MAX_LABEL} characters.")
    if loose.strip():
        _refuse_suspects(Words.read(loose))
    return replace(expression, label=label) if label else expression


def suspect_words(words: Words) -> str:
    """Return the first of `words` that could change any roll, or "" if they are only a label."""
    if phrase := words.cut(_COULD_CHANGE_ANY_ROLL).phrase:
        return str(phrase)
    return next((word.strip() for word in words.typed if _is_misspelt(word)), "")


def suspect_beside_dice(words: Words) -> str:
    """Return the first of `words` that could change the dice, which stood where `ROLL` does."""
    before, _, after = words.cut("ROLL")
    typed = "".join(after.typed)
    if _MORE_NOTATION.match(typed if typed.isascii() else folded(typed)):
        return str(after)
    if before.lower.endswith(("&", "then")):  # A check, most likely, and then these dice.
        return str(before)
    return suspect_words(words) or str(words.cut(_COULD_CHANGE_DICE).phrase)


def _refuse_suspects(after: Words) -> None:
    """Raise a `NotationError` if the words after some dice could change them."""
    suspect = suspect_beside_dice(Words.one("ROLL", " ") + after)
    if not suspect:
        return
    if after.has("^DICE"):
        raise NotationError(f"There is nothing between two rolls. Put + or - before “{suspect}”.")
    if after.has("^FIGURE"):
        raise NotationError(f"There is a stray number in “{after}”. Put +, - or # before it.")
    raise NotationError(
        f"“{suspect}” would not be counted. Write it in the notation, or put # before a label."
    )


def _is_misspelt(typed: str) -> bool:
    """Return whether `typed` is nearly a word that changes a roll."""
    word = typed.strip().lower()
    if len(word) <= 4:
        return False
    alike = [right for right in _OFTEN_MISSPELT if right[:2] == word[:2] and right not in word]
    return bool(get_close_matches(word, alike, cutoff=0.83))
