"""The option of `/roll`, which takes dice, several rolls, damage or a check."""

import re
from dataclasses import replace
from typing import TypeAlias

from bot.errors import Refusal
from bot.model import limits
from bot.model.params import Against, SheetDamage
from bot.options.rolls.against import against
from bot.options.rolls.damage import damage_from_st, sheet_damage
from bot.options.rolls.dialects import refuse_dialects
from bot.options.rolls.doubts import success_roll
from bot.options.rolls.phrases import Roll, with_phrases_done
from bot.options.rolls.spoken import with_dice_in_figures, without_comment
from bot.options.rolls.targets import RollText, as_guesses, target_in_words, target_readings
from bot.parsing.option import Suggestions, quoted
from bot.parsing.passage import LineContext, TooLong
from bot.parsing.readings import Assignment, Reading, cheapest, failed, joined, reading_of
from bot.parsing.tails import Tail
from bot.text import quote
from rules import RulesError, dice
from rules.dice.expression import MAX_DICE, MAX_LENGTH, MAX_REPEATS
from rules.dice.labels import suspect_beside_dice, suspect_words
from rules.dice.words import Words, folded

Rollable: TypeAlias = tuple[dice.Expression, ...] | Against | SheetDamage
"""What `/roll` can roll. Expressions have labels of their own only where there are several."""

_SIMPLEST = re.compile(r"\d*d(?!66)\d+(?:[-+]\d+)?")
_HIDDEN_BESIDE_DICE = re.compile(r"^hidden[\s,]+(?=[\d(#]|d[\d%])|(?<=[\dd])[\s,]+hidden\s*(?=#)")
_ANOTHER_ROLL = re.compile(r"[;:&] ?\d*d\d")
_BETWEEN_ROLLS = "COMMA AND* (?! SIGN | PLUS_OR_MINUS | REPEATS) (?= [^COMMA]* DICE)"
_NUMBER_OF_THINGS = """
    ^NUMBER (?! $ | MARK | BRACKET | COMMA | SIGN | MODIFIER | OR_LESS | TO | FOR | AT)
"""
_UNCLEAR_COMPARISON = re.compile(
    r"""
      (?: \b2d[\d%]*\ ? | \b3d[\d%]*\  ) [<>=≥≤]  # So few dice that their total may be meant
    | [-+]\ ? \d*d[\d%]*\ ? [<>=≥≤]               # The end of a sum
    | ! [<>]                                      # To other bots, the faces that explode
    """,
    re.VERBOSE,
)
# As forums print a roll: `Ogres (-1 for waking) - (1d6-1)` or `Ogres (-1 for waking): 1d6-1`
_DICE_SET_APART = re.compile(r"(?P<label>.*[a-z].*?)(?: \([^()]+\)|: \d*d\d[-+\dd ]*)")
_MORE_THAN_A_SUM = "DICE | (?! NUMBER | PLUS_SIGN | BONUS | PENALTY) CHANGING"
_ROOM_FOR_PHRASES = 60


class Notation(RollText[Rollable]):
    """The option of `/roll`, which takes anything that can be rolled."""

    autocompletes = False  # Enter would take a suggestion, and lose the words after it.

    def __init__(self, description: str, suggestions: Suggestions) -> None:
        super().__init__(description, _rollable, suggestions, required=True)
        self.needed = False  # `/roll hidden` rolls 3d6.

    def readings(self, text: str, line: LineContext) -> list[Reading]:
        """The readings of `text`. A `hidden` that touches the dice needs no question."""
        if _SIMPLEST.fullmatch(text):
            return reading_of(self, text)
        if found := _HIDDEN_BESIDE_DICE.search(folded(text)):
            rest = f"{text[: found.start()]} {text[found.end() :]}".strip()
            hidden = reading_of(line.vocabulary.bare["hidden"], "yes")
            return joined(hidden, super().readings(rest, line))
        return super().readings(text, line)

    def tail_is_options(self, tail: Tail, line: LineContext) -> bool:
        """Whether `tail` is plainly options. After a label, it may be more of the label."""
        has_a_label = all("label" in reading.values for reading in self.whole(tail.head, line))
        return not has_a_label

    def whole(self, text: str, line: LineContext) -> list[Reading]:
        try:
            if quoted(text):
                return _RollReader(self, "", line).as_written(text)
            roll, comment = without_comment(text)
            _refuse_a_swallowed_roll(roll, comment)
            return cheapest(_RollReader(self, comment, line).readings(roll or "3d6"))
        except TooLong:
            raise
        except (RulesError, Refusal) as fault:
            return [failed(fault)]

    def in_words(self, value: Rollable, typed: str) -> str:
        if isinstance(value, Against):
            return target_in_words(value)
        if isinstance(value, SheetDamage):
            return f"roll {typed}"
        notation = " & ".join(map(str, value)).replace("*", "×")
        return f"count {notation}" if re.search("[<>=]", notation) else f"roll {notation}"


class _RollReader:
    """Finds the readings of one `/roll`, whose other options and `# comment` are set aside."""

    def __init__(self, option: Notation, comment: str, line: LineContext) -> None:
        self._option = option
        self._comment = comment
        self._line = line

    def as_written(self, in_quotes: str) -> list[Reading]:
        """Return the reading of text in quotes, whose dice are notation and nothing else."""
        text = in_quotes[1:-1].strip()
        if not Words.read(text).has("^DICE"):
            return reading_of(self._option, in_quotes)
        expression = dice.parse(text)
        return self._reading((replace(expression, label=""),), expression.label)

    def readings(self, typed: str) -> list[Reading]:
        """Return the readings as damage, dice or a check, whichever the text is."""
        if len(typed) > MAX_LENGTH + limits.LABEL:
            raise Refusal(f"The limit is {MAX_LENGTH} characters of dice, and a label.")
        text = with_dice_in_figures(typed)
        refuse_dialects(text)
        if found := damage_from_st(text):
            return self._damage(*found)
        words = Words.read(text)
        if words.has("DICE"):
            return self._dice(words)
        if sheet_damage(text):
            return joined(reading_of(self._option, text), self._labelled(""))
        no_dice = f"{quote(text)} has no dice in it."
        if words.has("^(SIGN NUMBER | WITH | EDGE | DIE)+ $"):
            raise Refusal(f"{no_dice} Give them, as in `3d6`, `d20+5` or `d20 adv`.")
        if words.has("^NUMBER MARK? $"):
            number = words.numbers[0]
            one_die = joined(reading_of(self._option, f"d{number}"), self._labelled(""))
            return as_guesses(no_dice, self._check(f"vs {number}"), one_die)
        if words.has(_NUMBER_OF_THINGS):
            return as_guesses(no_dice, self._check(typed))
        return self._check(typed)

    def _damage(self, damage: str, label: str) -> list[Reading]:
        """Return the readings of damage from ST, such as `sw+2 cut`, with the words after it."""
        if suspect := suspect_words(Words.read(label)):
            raise _not_a_label(suspect, f"{damage} # {label}")
        return joined(reading_of(self._option, damage), self._labelled(label))

    def _dice(self, words: Words) -> list[Reading]:
        """Return the readings of words that hold dice: a success roll, one roll or several."""
        rolls = self._rolls_in(words)
        if len(rolls) == 1 and (as_a_check := self._success_roll(rolls[0])):
            return as_a_check
        suspects = (suspect_beside_dice(roll.words) for roll in rolls)
        if suspect := next(filter(None, suspects), ""):
            return self._despite(suspect, words, rolls)
        if _UNCLEAR_COMPARISON.search(words.lower):
            why = "A comparison counts the dice that meet it. For their total, leave it out."
            return as_guesses(why, self._rolled(rolls))
        return self._rolled(rolls)

    def _success_roll(self, roll: Roll) -> list[Reading]:
        """Return the readings of a roll such as `3d6 vs 12`, or none if it is no success roll."""
        success = success_roll(roll, lambda name: self._option.is_own_trait(name, self._line))
        if success is None:
            return []
        check = self._check(success.target, success.label)
        if success.is_sure:
            return check
        just_dice = [] if suspect_beside_dice(roll.words) else self._rolled([roll])
        return as_guesses("Is that a success roll?", check, just_dice)

    def _despite(self, suspect: str, words: Words, rolls: list[Roll]) -> list[Reading]:
        """Refuse `suspect` words, or ask if they only spell out a sum that stands apart."""
        found = _DICE_SET_APART.fullmatch(words.lower)
        label = Words.read(found["label"]) if found else words
        if label.has(_MORE_THAN_A_SUM) or suspect_words(rolls[0].words.cut("ROLL").after):
            notation = " & ".join(roll.notation for roll in rolls)
            labels = " ".join(roll.label for roll in rolls).strip()
            raise _not_a_label(suspect, f"{notation} # {labels}")
        why = f"{quote(suspect)} stands apart from the dice, and would not be counted."
        return as_guesses(why, self._rolled(rolls))

    def _rolls_in(self, words: Words) -> list[Roll]:
        """Return each of the rolls in `words`, with its phrases done."""
        self._line.spend(len(words))
        parts = []
        start = 0
        for before, gap, _ in words.cuts(_BETWEEN_ROLLS):
            if before[start:].has("DICE"):
                parts.append(before[start:])
                start = len(before + gap)
        parts.append(words[start:])
        if len(parts) > limits.ROLLS:
            raise dice.LimitError(f"The limit is {limits.ROLLS} rolls in one line.")
        rolls = [Roll.of(part) for part in parts]
        if any(len(str(roll.words)) > limits.LABEL + _ROOM_FOR_PHRASES for roll in rolls):
            raise dice.LimitError(f"The limit for a label is {limits.LABEL} characters.")
        return [with_phrases_done(roll) for roll in rolls]

    def _rolled(self, rolls: list[Roll]) -> list[Reading]:
        """Return the reading that rolls each of `rolls`, with the words left over as labels."""
        if sum(roll.repeats for roll in rolls) > MAX_REPEATS:
            raise dice.LimitError(f"The limit is {MAX_REPEATS} results in one line.")
        if sum(roll.dice_thrown for roll in rolls) > MAX_DICE:
            raise dice.LimitError(f"The limit is {MAX_DICE:,} dice.")
        if len(rolls) == 1:
            return self._reading((dice.parse(rolls[0].notation),), rolls[0].label)
        labelled = (dice.parse(f"{roll.notation} # {roll.label}") for roll in rolls)
        return self._reading(tuple(labelled), "")

    def _reading(self, expressions: tuple[dice.Expression, ...], label: str) -> list[Reading]:
        """Return the reading that rolls `expressions`, with `label` over them all."""
        typed = " & ".join(f"{part} {part.label}".strip() for part in expressions)
        reading = Reading((Assignment(self._option, typed, expressions),))
        return joined([reading], self._labelled(label))

    def _check(self, text: str, label: str = "") -> list[Reading]:
        """Return the readings of `text` as a check's target, with `label` as the label."""
        return joined(target_readings(self._option, text, self._line), self._labelled(label))

    def _labelled(self, words: str) -> list[Reading]:
        """Return the reading that labels the roll with `words`, and with any text after a `#`."""
        label = " ".join(f"{words} {self._comment}".split())
        return reading_of(self._line.vocabulary.keys["label"][0], label) if label else [Reading()]


def _refuse_a_swallowed_roll(roll: str, comment: str) -> None:
    """Refuse a `#` that has a roll after it, as in `d20 # hit; 2d6` or `#attack d20`."""
    if _ANOTHER_ROLL.search(folded(comment if roll else comment.replace(" ", ";"))):
        raise Refusal(
            f"{quote(comment)} comes after `#`, so its dice would not be rolled. Put the dice "
            "first, as in `d20 & 2d6 # axe`. For a label with dice in it, use `label:`."
        )


def _not_a_label(suspect: str, as_a_label: str) -> Refusal:
    """Return the refusal of words that could change the roll, which shows what to type."""
    return Refusal(
        f"{quote(suspect)} could change the roll, and is not understood there. Use figures, as in "
        "`2d6+3`, `4d6kh3`, `6#3d6`, `d20 & 2d6` or `45%`. "
        f"A `#` makes words a label: {quote(as_a_label)}."
    )


def _rollable(text: str) -> Rollable:
    """Read `text`, which has no label and nothing in doubt, as dice, damage or a target."""
    if re.match(r"\d*d[\d%]", folded(text)):
        return (dice.parse(text),)
    if damage := sheet_damage(text):
        return damage
    if len(text) > limits.LABEL:
        raise dice.LimitError(f"The limit for a trait is {limits.LABEL} characters.")
    return against(text)
