"""The option for what a check is made against."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from bot.characters.spelling import letters
from bot.characters.traits import attribute_called, is_defence, proper_name
from bot.errors import Refusal
from bot.model import limits
from bot.model.params import PURPOSE, Against, AgainstBest, AgainstChance
from bot.options.rolls import game_aid
from bot.options.rolls.against import (
    against,
    as_one_name,
    as_text,
    suspect_in_target,
    target_parts,
    target_words,
)
from bot.options.rolls.doubts import doubt_about_target
from bot.options.rolls.spoken import with_dice_in_figures, without_comment
from bot.parsing.option import Suggestions, quoted
from bot.parsing.passage import LineContext
from bot.parsing.readings import Assignment, Reading, failed, joined, reading_of
from bot.parsing.tails import HidingWord, Tail, find_hiding_word
from bot.parsing.text import FreeText
from bot.text import quote
from rules.dice.keyboard import plain
from rules.dice.words import Words
from rules.gurps import LOWEST_TARGET

T = TypeVar("T")

_ROLLING_HIGH = """
    DIFFICULTY | (OVER | AT_LEAST) (NUMBER | PERCENT) | (NUMBER | PERCENT) OR_MORE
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

    def objection_to(self, value: T, names: Sequence[str]) -> str:  # noqa: ARG002
        if not isinstance(value, Against):
            return ""
        is_too_low = value.level is not None and value.level + value.modifier < LOWEST_TARGET
        if is_too_low and not is_defence(value.name):
            return f"{quote(value.typed)} would be a target under 3. Put `#` before a label."
        return value.objection

    def tail_is_options(self, tail: Tail, line: LineContext) -> bool:
        """Whether `tail` is plainly options. It is, unless it ends a saved trait's name."""
        if tail.head[-1:].isalpha() and ":" not in tail.typed:
            line.wants_names = True
        return True

    def hiding_word(self, text: str, line: LineContext) -> HidingWord | None:
        """Any word that may hide the roll. Before a trait, so may an adjective: `a secret roll`."""
        found = super().hiding_word(text, line)
        adjective = find_hiding_word(text, line, runs_on=True, adjectives_too=True)
        if found or not adjective:
            return found
        trait = self._trait_in(self.whole(text, line))
        return adjective if trait and not self._is_known(trait, line) else None

    def in_the_open(
        self, whole: list[Reading], suspect: HidingWord, line: LineContext
    ) -> list[Reading]:
        """The word is a label, if it would spoil the name of a trait: `stealth secret`."""
        if not suspect.rest:
            return whole
        as_a_label = self.whole(_with_comment(suspect.rest, suspect.word), line)
        typed, left = self._trait_in(whole), self._trait_in(as_a_label)
        ends_the_name = letters(typed).endswith(letters(suspect.word))
        hides_a_trait = bool(left) and left != typed and self._is_known(left, line)
        if ends_the_name or hides_a_trait:
            return as_a_label
        return whole

    def _trait_in(self, readings: list[Reading]) -> str:
        """The trait that the likeliest of `readings` would look up on a sheet, or "" if none."""
        target = readings[0].values.get(self.name) if readings else None
        if not isinstance(target, Against) or isinstance(target, AgainstChance) or target.level:
            return ""
        return PURPOSE.split(target.name)[0]

    def _is_known(self, trait: str, line: LineContext) -> bool:
        """Whether `trait` may be on the sheet, by this name or its proper one."""
        return self.is_own_trait(attribute_called(trait) or proper_name(trait), line)

    def is_own_trait(self, name: str, line: LineContext) -> bool:
        """Whether `name` may be on the sheet, which the line must then be read with."""
        line.wants_names = True
        is_another_sheet = "character" in line.keyed
        return is_another_sheet or self.is_stored(name, line)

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
        *_, second = (option for option in line.vocabulary.options if isinstance(option, Target))
        if second is self:
            return super().readings(text, line)
        if versus := _VERSUS.search(plain(text)):
            first = super().readings(text[: versus.start()], line)
            other = text[versus.end() :]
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
    if why := _why_no_target(target_words(with_dice_in_figures(roll))):
        return [failed(Refusal(why))]
    choices = [target_parts(choice.strip()) for choice in roll.split("|")]
    if suspect := next(filter(None, map(suspect_in_target, choices)), ""):
        objection = (
            f"{quote(suspect)} could change the roll, and is not understood there. "
            "Write a target as in `12`, `12+2` or `DX-2`, and put `#` before a label."
        )
        # Only the sheet can tell whether it is all the name of a trait, such as `Half-Sword 2`.
        as_a_name = replace(as_one_name(roll), words=comment, objection=objection)
        return [Reading((Assignment(option, text, as_a_name),))]
    doubt = doubt_about_target(choices, lambda name: option.is_own_trait(name, line))
    if doubt is None:
        return readings
    meanings = [_with_comment(meaning, comment) for meaning in doubt.meanings]
    return as_guesses(doubt.why, *(reading_of(option, meaning) for meaning in meanings))


def as_guesses(why: str, *meanings: list[Reading]) -> list[Reading]:
    """Return the readings of all the `meanings`, marked to be asked about for the reason `why`."""
    return [reading.doubted(why) for meaning in meanings for reading in meaning]


def _with_comment(text: str, comment: str) -> str:
    """Return a target's `text` with `comment` at the end of its label."""
    if not comment:
        return text
    return f"{text} {comment}" if "#" in text else f"{text} # {comment}"


def _why_no_target(words: Words) -> str | None:
    """Return why `words` cannot be a check's target, or None if they can."""
    if key := _A_KEY.search(words.lower):
        return f"{quote(key[0])} is not an option here, and cannot be part of a name."
    if dice := str(words.cut("DICE").phrase):
        return (
            f"{quote(dice)} is not understood there. A check takes only a target, such as "
            "`12`, `DX`, `25%` or `12 in 20`. For other dice, start with them: `/roll d20+3`."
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
        choices = (as_text(replace(choice, words="")) for choice in target.choices)
        return f"best of {', '.join(choices)}"
    if isinstance(target, AgainstChance) or target.level is None:
        trait = PURPOSE.split(target.name)[0]
        return f"check {as_text(replace(target, name=trait, words=''))}"
    return f"3d6 against {as_text(replace(target, name='', words=''))}"
