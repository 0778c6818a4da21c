"""The questions that a check's target may raise, each with what could be typed to answer it."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from bot.characters.traits import attribute_called
from bot.errors import Refusal
from bot.model.params import PURPOSE, Against
from bot.options.rolls.against import against, as_text, modifiers_in, target_words
from bot.options.rolls.phrases import Roll
from bot.text import quote, signed
from rules.dice.labels import suspect_words
from rules.dice.words import Words, folded

IsOwnTrait: TypeAlias = Callable[[str], bool]
"""A function that says whether a name is that of a trait on the user's sheet."""

_BESIDE_3D6 = """
    COMMA? ((?P<comparison> AT_MOST | LESS_THAN | UNDER | VERSUS) | AT | FOR | WITH | OVER)?
    (?P<target> .+?) (VERSUS | WITH | OF)?
"""
_SENTENCE = re.compile(
    r" (?=(?:to|for|past|vs\.?|against|with|from|in|on|at) \S|(?:round|turn|room|the|those|all)$)"
)
_ENDS_A_COUNT = (
    r"to|for|past|vs|against|with|from|[io]n(?:to)?|at|by|the|towards?|across|through|under|over"
    "|behind|near|up|down|while|as"
)
_PLURAL = r"(?:[a-z]{2,}[^\Wisu]s(?<!wards)|men|people)\b"
_THINGS = re.compile(rf"of |(?:(?!(?:{_ENDS_A_COUNT}) )[a-z-]+ ){{0,2}}{_PLURAL}")  # angry men
_LEAST_USUAL_LEVEL = 8


class Doubt(NamedTuple):
    """Why a line is asked about, and what could be typed for each of its meanings."""

    why: str
    meanings: list[str]


class SuccessRoll(NamedTuple):
    """A line such as `3d6 vs 12`, as its target and its label."""

    target: str
    label: str
    is_sure: bool


def success_roll(roll: Roll, is_own: IsOwnTrait) -> SuccessRoll | None:
    """Return `roll` as a success roll, if it is 3d6 beside a comparison or the user's own trait."""
    before, _, after = roll.words.cut("ROLL")
    label = before if after else Words()
    parts = (after or before).parts(_BESIDE_3D6)
    if not (parts and re.fullmatch(r"3d6([-+]\d+)?", roll.notation)) or suspect_words(label):
        return None
    try:
        target = against(str(parts["target"]))
    except Refusal:
        return None
    comparison = parts["comparison"]
    trait = PURPOSE.split(target.name)[0].partition(" or ")[0]
    if not (comparison or is_own(attribute_called(trait) or trait)):
        return None
    if roll.notation != "3d6" or comparison.has("LESS_THAN"):
        raise Refusal(
            f"{quote(f'{roll.notation} {roll.label}')} may be a success roll, which is plain 3d6 "
            "at or under a target, as in `3d6 vs 12-2`. If the words are only a label, type "
            f"{quote(f'{roll.notation} # {roll.label}')}."
        )
    may_be_for_each_die = target.level is not None and target.level <= 6
    return SuccessRoll(
        target=f"vs {target.typed}",
        label=str(label).strip(" ,:;"),
        is_sure=bool(comparison) and not may_be_for_each_die,
    )


def doubt_about_target(choices: list[Against], is_own: IsOwnTrait) -> Doubt | None:
    """Return the question that a target raises, if any. `A|B` has several `choices`."""
    if len(choices) > 1:
        return _whose_modifier(choices)
    return _whether_a_modifier(choices[0]) or _whether_a_level(choices[0], is_own)


def _whether_a_modifier(target: Against) -> Doubt | None:
    """Ask about a minus that may be a dash before a measure or a count: `Stealth 14 - 5 feet`."""
    head, dash, words = target_words(target.typed).cut("(?<=.) DASH NUMBER (?!DASH NUMBER)")
    if str(words).lstrip(",: ") != target.words or not target.modifier:
        return None
    is_a_measure = words.has("^UNIT") and not words.lower.startswith(("second ", "round "))
    is_a_count = str(dash).startswith("- ") and _THINGS.match(words.lower)
    if not (is_a_measure or is_a_count):
        return None
    as_a_label = f"{head} # {dash[1:] + words}"
    return Doubt(f"Is {quote(str(dash + words))} a modifier?", [as_a_label, target.typed])


def _whether_a_level(target: Against, is_own: IsOwnTrait) -> Doubt | None:
    """Ask about a number that may count things: `Stealth past 3 guards`, `dodge 12 arrows`."""
    if target.level is None or not target.name:
        return None
    trait, *sentence = _SENTENCE.split(target.name, maxsplit=1)
    if not sentence and target.words and _SENTENCE.search(f"{target.name} {target.words}"):
        trait, *sentence = target.name.rsplit(" ", 1)
    things_follow = _THINGS.match(folded(target.words)) or (target.level == 1 and target.words)
    may_count = things_follow and not (target.modifier or target.hyphened)
    if not (sentence or may_count):
        return None
    meanings = [target.typed]
    if is_own(attribute_called(trait) or trait):
        meanings.insert(0, f"{trait} # {target.typed.partition(trait)[2].strip()}")
    elif not sentence and target.level >= _LEAST_USUAL_LEVEL:
        return None
    return Doubt(f"Is {target.level} the number to roll against?", meanings)


def _whose_modifier(choices: list[Against]) -> Doubt | None:
    """Ask whether the only modifier in `A|B +2` is for B, or for both."""
    *firsts, last = choices
    is_alone = len(modifiers_in(Words.read(last.typed))) == 1 and re.search(r" [-+]\d", last.typed)
    if not (is_alone and last.modifier) or any(choice.modifier for choice in firsts):
        return None
    for_each = [replace(choice, modifier=last.modifier) for choice in choices]
    return Doubt(
        f"Is {signed(last.modifier)} for each of them, or only for {quote(last.name)}?",
        ["|".join(map(as_text, meaning)) for meaning in (for_each, choices)],
    )
