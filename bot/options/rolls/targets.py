"""The option for what a check is made against."""

import re
from dataclasses import replace
from typing import Any, TypeVar

from bot.characters.spelling import letters
from bot.errors import Refusal
from bot.model import limits
from bot.model.params import PURPOSE, Against, AgainstBest, AgainstChance
from bot.options.rolls import game_aid
from bot.options.rolls.against import (
    against,
    as_one_name,
    as_text,
    target_words,
)
from bot.options.rolls.doubts import doubt_about_target, one_die_under
from bot.options.rolls.spoken import with_dice_in_figures, without_comment
from bot.options.rolls.words import Words
from bot.parsing.option import Suggestions, quoted
from bot.parsing.passage import LineContext
from bot.parsing.readings import Assignment, Reading, failed, joined, reading_of
from bot.parsing.tails import Tail
from bot.parsing.text import FreeText
from bot.text import quote
from rules.dice.keyboard import plain
from rules.dice.numerals import in_figures

T = TypeVar("T")

_ROLLING_HIGH = """
    DIFFICULTY | (OVER | AT_LEAST | MORE_THAN) (NUMBER | PERCENT) | (NUMBER | PERCENT) OR_MORE
"""
_VERSUS = re.compile(r"\s+(?:vs?\.?|versus|against)(?:\s+|$)|(?<=\d)\s*vs?\.?\s*(?=\d)")
_TWO_NUMBERS = re.compile(r"(\d+)[\s,/]+(?:and )?(\d+)")
_A_KEY = re.compile(r"\b[a-z]+:[^\s\d]\S*")


class RollText(FreeText[T]):
    """An option whose text says what is rolled, perhaps in GURPS Game Aid's notation."""

    runs_on = True
    quotable = False

    def readings(self, text: str, line: LineContext) -> list[Reading]:
        return super().readings(game_aid.in_plain_words(text) or text, line)

    def tail_is_options(self, tail: Tail, line: LineContext) -> bool:  # noqa: ARG002
        return True

    def is_stored(self, text: str, line: LineContext) -> bool:
        """Whether `text` is a trait on the sheet, which may be called anything: `Hidden Lore`."""
        names = line.names.get(self.name)
        wanted = letters(as_one_name(text).name) if names else ""
        return bool(wanted) and any(
            wanted in map(letters, (name, name.partition("(")[0], name.rpartition("(")[0]))
            for name in names or ()
        )


class Target(RollText[Against]):
    """An option for what a check is made against, such as `12`, `DX-2 climb` or `25%`."""

    most = limits.LABEL

    def __init__(
        self, description: str, suggestions: Suggestions, *, required: bool = False
    ) -> None:
        super().__init__(description, against, suggestions, required=required)

    def readings(self, text: str, line: LineContext) -> list[Reading]:
        """The readings of `text`, which may hold both sides if the command has a second target."""
        *_, second = (each for each in line.vocabulary.options if isinstance(each, Target))
        if second is self:
            return super().readings(text, line)
        if versus := _VERSUS.search(plain(text)):
            first, other = super().readings(text[: versus.start()], line), text[versus.end() :]
            return joined(first, second.readings(other, line)) if other else first
        if second.name not in line.keyed and (both := _TWO_NUMBERS.fullmatch(plain(text))):
            return joined(reading_of(self, both[1]), reading_of(second, both[2]))
        return super().readings(text, line)

    def whole(self, text: str, line: LineContext) -> list[Reading]:
        return target_readings(self, text, line)

    def in_words(self, value: Against, typed: str) -> str:  # noqa: ARG002
        return target_in_words(value)


def target_readings(option: RollText[Any], text: str, line: LineContext) -> list[Reading]:
    """Return the readings of `text` as a target, asking about words that could change the roll."""
    readings = reading_of(option, text)
    if readings[0].fault or quoted(text) or option.is_stored(text, line):
        return readings
    roll, comment = without_comment(text)
    words = target_words(with_dice_in_figures(roll))
    doubt = one_die_under(in_figures(words.lower))
    if not doubt and (why := _why_no_target(words)):
        return [failed(Refusal(why))]
    if not (doubt := doubt or doubt_about_target(roll, lambda name: option.is_stored(name, line))):
        return readings
    meanings = doubt.meanings
    if comment:
        meanings = [f"{each} {'' if '#' in each else '# '}{comment}" for each in meanings]
    if meant := [
        each for typed in meanings for each in reading_of(option, typed) if not each.fault
    ]:
        return [each.doubted(doubt.why) for each in meant]
    # Only the sheet can tell whether it is all the name of a trait, such as `Half-Sword 2`.
    advice = "Write a target as in `12`, `12+2` or `DX-2`, and put `#` before a label."
    whole = replace(as_one_name(roll), words=comment, objection=f"{doubt.why} {advice}")
    return [Reading((Assignment(option, text, whole),))]


def _why_no_target(words: Words) -> str | None:
    """Return why `words` cannot be a check's target, or None if they can."""
    if key := _A_KEY.search(words.lower):
        return f"{quote(key[0])} is not an option here, and cannot be part of a name."
    if dice := str(words.cut("DICE").phrase):
        return (
            f"{quote(dice)} is not understood there. A check takes only a target, such as "
            "`12`, `DX` or `25%`. For other dice, start with them, as in `/roll d20+3`."
        )
    if high := str(words.cut(_ROLLING_HIGH).phrase):
        return (
            f"{quote(high)} asks for a high roll, and a check succeeds at or under its target. "
            "To roll high, use `/roll`, as in `/roll d20+3`."
        )
    return None


def target_in_words(target: Against) -> str:
    """Return how a button says that it rolls against `target`."""
    if isinstance(target, AgainstBest):
        return "best of " + ", ".join(as_text(replace(each, words="")) for each in target.choices)
    if isinstance(target, AgainstChance) or target.level is None:
        trait = PURPOSE.split(target.name)[0]
        return f"check {as_text(replace(target, name=trait, words=''))}"
    return f"3d6 against {as_text(replace(target, name='', words=''))}"
