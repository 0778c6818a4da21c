"""The option for what a check is made against, and the questions that it may raise."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.params import PURPOSE, Against, AgainstBest, AgainstChance
from bot.model.traits import (
    attribute_called,
    chance_text,
    is_defence,
    letters,
    proper_name,
    read_chance,
)
from bot.options.parsing.option import Suggestions, quoted
from bot.options.parsing.passage import (
    Assignment,
    LineContext,
    Reading,
    as_guesses,
    failed,
    joined,
    reading_of,
)
from bot.options.parsing.text import FreeText, HidingWord, Tail, find_hiding_word
from bot.options.rolls.spoken import (
    Spellings,
    in_plain_words,
    respelled,
    with_dice_in_figures,
    without_comment,
)
from bot.text import quote
from rules.dice.keyboard import plain
from rules.dice.labels import Words, folded, suspect_words
from rules.gurps import LOWEST_TARGET

T = TypeVar("T")

_LEADING_WORDS = r"vs\.?|versus|against|under|my|his|her|their|every(?:one|body)|rolls?|for"
_SPELLINGS: Spellings = {
    r"^3d6? ?(?=<=|vs|versus|against|under)": "",
    rf"^(?:<= ?|(?:{_LEADING_WORDS}) +)+": "",
    r" ?\(([-+]?\d{1,9})\)": r" \1",  # Vision (14)
    r"(?<![\w-])(?:st|dx|iq|ht|will|per|dodge|parry|block)(?=\d)": (  # ST26
        lambda found: f"{attribute_called(found[0]) or found[0].title()} "
    ),
    r"(?<=[io]n )1(?=d\d)": "",  # 1-2 on 1d6
    r"(?<=\S)[. ]+$": "",
}
_ANY_MODIFIER = "MODIFIER | USING SIGN (NUMBER | PERCENT) | HYPHENED"
_LEVEL = """
      ^DASH FIGURE | HYPHENED
    | (?<! SIGN | OPERATOR | UNSUPPORTED) (FIGURE (?!UNIT) | PERCENT | CHANCE)
    | NUMERAL (?= $ | COMMA | OR_LESS | TO | FOR | USING SIGN | MODIFIER)  # Not: two swords
"""
_TARGET = f"""
    (?P<name> .*?) ((?P<number> {_LEVEL}) OR_LESS? | (?= {_ANY_MODIFIER}) | $)
    (?P<modifiers> ({_ANY_MODIFIER})*) (?P<words> .*)
"""
_AFTER_A_NAME = re.compile(r"(?i)(?: roll|(?<!fright) check)?(?: vs\.?)?[\s,:=]*$")
_JOINED_TO_THE_NUMBER = re.compile(r"(?i)(?<= )(?:by|down|up|off|and|or|x)$")  # Stealth down 4
_ONLY_MARKS = re.compile(r"[!-/:-@\[-`{-~]+")  # The $ of $5
_MOST_CHOICES = 6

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

_ROLLING_HIGH = """
    DIFFICULTY | (OVER | AT_LEAST) (NUMBER | PERCENT) | (NUMBER | PERCENT) OR_MORE
"""
_VERSUS = re.compile(r"\s+(?:vs?\.?|versus|against)(?:\s+|$)|(?<=\d)\s*vs?\.?\s*(?=\d)")
_TWO_NUMBERS = re.compile(r"(\d+)[\s,/]+(?:and )?(\d+)")
_A_KEY = re.compile(r"\b[a-z]+:[^\s\d]\S*")


class RollText(FreeText[T]):
    """An option whose text says what is rolled, perhaps in GURPS Game Aid's notation."""

    starts_with_a_roll = True

    def readings(self, text: str, line: LineContext) -> list[Reading]:
        return super().readings(in_plain_words(text) or text, line)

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
        if found := super().hiding_word(text, line):
            return found
        adjective = find_hiding_word(text, line, starts_with_a_roll=True, adjectives_too=True)
        if adjective is None:
            return None
        trait = self._trait_in(self.whole(text, line))
        return adjective if trait and not self._is_known(trait, line) else None

    def in_the_open(
        self, whole: list[Reading], suspect: HidingWord, line: LineContext
    ) -> list[Reading]:
        """The word is a label, if it would spoil the name of a trait: `stealth secret`."""
        if not suspect.rest:
            return whole
        as_a_label = self.whole(_with_comment(suspect.rest, suspect.word), line)
        with_it = self._trait_in(whole)
        without_it = self._trait_in(as_a_label)
        ends_the_name = letters(with_it).endswith(letters(suspect.word))
        hides_a_trait = without_it not in ("", with_it) and self._is_known(without_it, line)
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
        if not names:
            return False
        wanted = letters(_as_one_name(text).name)
        for name in names:
            # What is in brackets may be left out: `Guns (Pistol) (#2)`.
            forms = (name, name.partition("(")[0], name.rpartition("(")[0])
            if wanted and wanted in map(letters, forms):
                return True
        return False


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
        both = _TWO_NUMBERS.fullmatch(plain(text))
        if both and second.name not in line.keyed:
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
    if why := _why_no_target(_target_words(with_dice_in_figures(roll))):
        return [failed(Refusal(why))]
    choices = [_target_parts(choice.strip()) for choice in roll.split("|")]
    for choice in choices:
        suspect = _suspect_in_target(choice)
        if not suspect:
            continue
        objection = (
            f"{quote(suspect)} could change the roll, and is not understood there. "
            "Write a target as in `12`, `12+2` or `DX-2`, and put `#` before a label."
        )
        # Only the sheet can tell whether it is all the name of a trait, such as `Half-Sword 2`.
        as_a_name = replace(_as_one_name(roll), words=comment, objection=objection)
        return [Reading((Assignment(option, text, as_a_name),))]
    if len(choices) > 1:
        return readings
    is_own = partial(option.is_own_trait, line=line)
    doubt = _whether_a_modifier(choices[0]) or _whether_a_level(choices[0], is_own)
    if doubt is None:
        return readings
    meanings = [_with_comment(meaning, comment) for meaning in doubt.meanings]
    return as_guesses(str(doubt), *(reading_of(option, meaning) for meaning in meanings))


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
    modifier = f"{target.modifier:+}" if target.modifier else ""
    if target.level is not None:
        return f"3d6 against {target.level}{modifier}"
    what = PURPOSE.split(target.name)[0]
    if isinstance(target, AgainstChance):
        what = f"{what} {chance_text(target.chance)}".strip()
    return f"check {what}{modifier}"


def against(text: str) -> Against:
    """Read a target. Any words after a `#` are what the roll is for."""
    roll, comment = without_comment(text)
    target = _best_of(roll) if "|" in roll else _one_target(roll)
    return replace(target, words=f"{target.words} {comment}".strip())


def _one_target(text: str) -> Against:
    """Read one number, chance or trait, refusing one that is missing or past a limit."""
    target = _target_parts(text)
    if _suspect_in_target(target):  # This runs only if it is the name of a trait: `Guns, 7.62mm`.
        target = _as_one_name(text)
    if abs(target.level or 0) > limits.ST or abs(target.modifier) > limits.STAT:
        raise Refusal(
            f"The limit is {limits.ST:,} for a target and ±{limits.STAT:,} for a modifier."
        )
    has_a_number = target.level is not None or isinstance(target, AgainstChance)
    if not (has_a_number or target.name):
        raise Refusal(f"{quote(text)} is no target. Give a number, an attribute or a skill.")
    return target


def _best_of(text: str) -> AgainstBest:
    """Read `Acrobatics|DX-4 +2`, where modifiers after the last trait's own are for them all."""
    if text.count("|") >= _MOST_CHOICES:
        raise Refusal(f"The limit is the best of {_MOST_CHOICES}.")
    *firsts, last = (_one_target(choice.strip()) for choice in text.split("|"))
    last_modifiers = _modifiers_in(_target_words(last.typed).parts(_TARGET)["modifiers"])
    is_the_only_one = len(last_modifiers) == 1 and not any(first.modifier for first in firsts)
    if is_the_only_one and re.search(r" [-+]\d", last.typed):
        raise Refusal(
            f"The modifier in {quote(text)} may be for each of them, or only for the last. "
            "Join it to each that it is for, as in `Climbing+2|DX+2`."
        )
    shared = sum(last_modifiers[1:])
    choices = (*firsts, replace(last, modifier=last.modifier - shared))
    words = " ".join(choice.words for choice in choices).strip()
    name = " or ".join(choice.name or choice.typed for choice in choices)
    return AgainstBest(text, name, level=None, modifier=shared, words=words, choices=choices)


def _target_words(text: str) -> Words:
    """Return a target's words, without any that only lead up to it, as `3d6 vs my` does."""
    return Words.read(respelled(text, _SPELLINGS))


def _target_parts(typed: str) -> Against:
    """Cut a target into its name, its number or chance, its modifiers and any words after."""
    parts = _target_words(typed).parts(_TARGET)
    name = _AFTER_A_NAME.sub("", str(parts["name"]))
    number = parts["number"]
    modifier = sum(_modifiers_in(parts["modifiers"]))
    words = str(parts["words"]).lstrip(",: ")
    if number.has("PERCENT | CHANCE"):
        form = "{}%" if number.has("PERCENT") else "{} in {}"
        if chance := read_chance(form.format(*number.numbers[-2:])):  # Not the 1 of `1-2 on d6`.
            return AgainstChance(typed, name, None, modifier, words, chance=chance)
    if number.has("HYPHENED"):  # GURPS writes a level as Broadsword-14.
        return Against(typed, name, number.numbers[0], modifier, words, hyphened=True)
    level = number.signed if number else None
    return Against(typed, name, level, modifier, words)


def _as_one_name(text: str) -> Against:
    """Read all of `text`, but for modifiers at its end, as the name of a trait."""
    name, modifiers, _ = Words.read(text).cut("(USING SIGN FIGURE)+ $")
    return Against(text, str(name), level=None, modifier=sum(_modifiers_in(modifiers)))


def _modifiers_in(words: Words) -> list[int]:
    return [cut.phrase.signed for cut in words.cuts(_ANY_MODIFIER)]


def _suspect_in_target(target: Against) -> str:
    """Return words beside a target's number or trait that could change the roll, or ""."""
    starts_with_a_modifier = target.words and _target_words(target.typed).has(f"^({_ANY_MODIFIER})")
    if starts_with_a_modifier or _ONLY_MARKS.fullmatch(target.name):
        return target.typed
    joint = _JOINED_TO_THE_NUMBER.search(target.name)
    if joint and target.level is not None:
        return f"{joint[0]} {target.level}"
    return suspect_words(Words.read(target.name)) or suspect_words(Words.read(target.words))


def _whether_a_modifier(target: Against) -> Question | None:
    """Ask about a minus that may be a dash before a measure or a count: `Stealth 14 - 5 feet`."""
    head, dash, words = _target_words(target.typed).cut("(?<=.) DASH NUMBER (?!DASH NUMBER)")
    is_the_last_modifier = str(words).lstrip(",: ") == target.words
    if not (is_the_last_modifier and target.modifier):
        return None
    is_a_measure = words.has("^UNIT") and not words.lower.startswith(("second ", "round "))
    is_a_count = str(dash).startswith("- ") and _THINGS.match(words.lower)
    if not (is_a_measure or is_a_count):
        return None
    as_a_label = f"{head} # {dash[1:] + words}"
    why = f"Is {quote(str(dash + words))} a modifier?"
    return Question(why, target.typed, [as_a_label, target.typed])


def _whether_a_level(target: Against, is_own: Callable[[str], bool]) -> Question | None:
    """Ask about a number that may count things: `Stealth past 3 guards`, `dodge 12 arrows`."""
    if target.level is None or not target.name:
        return None
    trait, *rest = _SENTENCE.split(target.name, maxsplit=1)
    if not rest and target.words and _SENTENCE.search(f"{target.name} {target.words}"):
        trait, *rest = target.name.rsplit(" ", 1)
    is_a_sentence = bool(rest)
    things_follow = _THINGS.match(folded(target.words)) or (target.level == 1 and target.words)
    may_count = things_follow and not (target.modifier or target.hyphened)
    if not (is_a_sentence or may_count):
        return None
    meanings = [target.typed]
    if is_own(attribute_called(trait) or trait):
        label = target.typed.partition(trait)[2].strip()
        meanings.insert(0, f"{trait} # {label}")
    elif not is_a_sentence and target.level >= _LEAST_USUAL_LEVEL:
        return None
    return Question(f"Is {target.level} the number to roll against?", target.typed, meanings)
