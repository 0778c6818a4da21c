"""The option of `/roll`, which takes dice, several rolls, damage or a check."""

import re
from itertools import islice, product
from typing import TypeAlias

from bot.errors import Refusal
from bot.model import limits
from bot.model.params import Against, SheetDamage
from bot.options.rolls.against import against
from bot.options.rolls.ambiguous import doubt_about_notation
from bot.options.rolls.damage import damage_from_st, sheet_damage
from bot.options.rolls.doubts import one_die_under, success_roll
from bot.options.rolls.labels import Suspect, find_suspect, likely_rolls, suspect_in
from bot.options.rolls.phrases import Roll, with_phrases_done
from bot.options.rolls.spoken import dice_in_words, respelled, with_dice_in_figures, without_comment
from bot.options.rolls.targets import RollText, target_in_words, target_readings
from bot.options.rolls.words import Words, folded
from bot.parsing.option import Suggestions, quoted
from bot.parsing.passage import LineContext
from bot.parsing.readings import Assignment, Reading, cheapest, failed, joined, reading_of
from bot.parsing.tails import Tail
from bot.text import quote
from rules import RulesError, dice
from rules.dice.expression import MAX_DICE, MAX_LENGTH, MAX_REPEATS

Rollable: TypeAlias = tuple[dice.Expression, ...] | Against | SheetDamage
"""What `/roll` can roll. Expressions have labels of their own only where there are several."""

_SIMPLEST = re.compile(r"\d*d(?!66)\d+(?:[-+]\d+)?")
_HIDDEN_BESIDE_DICE = re.compile(r"^hidden[\s,]+(?=[\d(#]|d[\d%])|(?<=[\dd])[\s,]+hidden\s*(?=#)")
_ANOTHER_ROLL = re.compile(r"[;:&] ?\d*d\d")
_BETWEEN_ROLLS = "COMMA AND* (?! SIGN | PLUS_OR_MINUS | REPEATS) (?= [^COMMA]* DICE)"
_MAYBE_BETWEEN_ROLLS = "(COMMA | AND)+ (?= [^COMMA AND]* DICE) | (?= DICE)"
_NUMBER_OF_THINGS = """
    ^NUMBER (?! $ | MARK | BRACKET | COMMA | SIGN | MODIFIER | OR_LESS | TO | FOR | AT)
"""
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
        return not all("label" in each.values for each in self.whole(tail.head, line))

    def whole(self, text: str, line: LineContext) -> list[Reading]:
        if quoted(text):
            return reading_of(self, text)
        roll, comment = without_comment(text)
        readings = _RollReader(self, comment, line).readings(roll)
        # In `d20 # hit; 2d6`, the `#` has swallowed a roll. With no dice before it, any are.
        if _ANOTHER_ROLL.search(folded(comment if roll else comment.replace(" ", ";"))):
            unmarked = f"{roll} {respelled(comment, {'#': ' '})}".strip()
            rolled = _RollReader(self, "", line).readings(unmarked)
            readings = _as_guesses("Are the dice after `#` to be rolled?", rolled, readings)
        return cheapest(readings)

    def in_words(self, value: Rollable, typed: str) -> str:
        if isinstance(value, Against):
            return target_in_words(value)
        if isinstance(value, SheetDamage):
            return f"roll {typed}"
        return "roll " + " and ".join(map(dice_in_words, value)) + (" apart" if value[1:] else "")


class _RollReader:
    """Finds the readings of one `/roll`, whose other options and `# comment` are set aside."""

    def __init__(self, option: Notation, comment: str, line: LineContext) -> None:
        self._option, self._comment, self._line = option, comment, line

    def readings(self, text: str) -> list[Reading]:
        """Return the readings of `text`, or of each thing that its notation may mean."""
        if len(text) > MAX_LENGTH + limits.LABEL:
            return [failed(Refusal(f"The limit is {MAX_LENGTH} characters of dice, and a label."))]
        if doubt := doubt_about_notation(with_dice_in_figures(text)):
            return _as_guesses(doubt.why, *map(self._by_kind, doubt.meanings))
        return self._by_kind(text or "3d6")

    def _by_kind(self, typed: str) -> list[Reading]:
        """Return the readings as damage, dice or a check, whichever the text is."""
        text = with_dice_in_figures(typed)
        words = Words.read(text)
        try:
            if found := damage_from_st(text):
                return self._damage(*found)
            if words.has("DICE"):
                return self._dice(words)
        except (RulesError, Refusal) as faulty:
            return [failed(faulty)]
        if sheet_damage(text):
            return joined(reading_of(self._option, text), self._labelled(""))
        if words.has(_NUMBER_OF_THINGS):
            return _as_guesses(f"{quote(text)} has no dice in it.", self._check(typed))
        return self._check(typed)

    def _damage(self, damage: str, label: str) -> list[Reading]:
        """Return the readings of damage from ST, such as `sw+2 cut`, with the words after it."""
        readings = joined(reading_of(self._option, damage), self._labelled(label))
        if not (suspect := find_suspect(Words.read(label))):
            return readings
        if not suspect.may_be_a_label:
            raise _refusal(suspect, f"{damage} # {label}")
        return _as_guesses(str(suspect), readings)

    def _dice(self, words: Words) -> list[Reading]:
        """Return the readings of words that hold dice: a success roll, one roll or several."""
        rolls = self._rolls_in(words, _BETWEEN_ROLLS)
        if len(rolls) == 1 and (success := success_roll(rolls[0], self._is_own_trait)):
            checks = [self._check(each, success.label) for each in success.targets]
            if success.is_sure:
                return checks[0]
            as_dice = map(self._rolled, likely_rolls(rolls[0]))
            return _as_guesses("Is that a success roll, and against what?", *checks, *as_dice)
        suspect = next(filter(None, map(suspect_in, rolls)), None)
        return self._guessed(words, rolls, suspect) if suspect else self._rolled(*rolls)

    def _guessed(self, words: Words, rolls: list[Roll], suspect: Suspect) -> list[Reading]:
        """Return a guess at each meaning of rolls that have suspect words, or refuse them."""
        self._line.spend(2 * len(str(words)))
        chances = one_die_under(str(words))
        checks = [self._check(each) for each in (chances.meanings if chances else ())]
        likely = [likely_rolls(each) for each in rolls]
        meant = list(islice(product(*likely), limits.MEANINGS - 1))
        if apart := self._apart(words):
            meant.insert(1, apart)  # After the likeliest sum, and before any label.
        if not (meant or checks):
            roll = next(each for each, meanings in zip(rolls, likely, strict=True) if not meanings)
            raise _refusal(suspect_in(roll) or suspect, f"{roll.notation} # {roll.label}")
        why = str(suspect)
        if not suspect.may_be_a_label:
            why = f"{quote(suspect.words)} seems to change the roll. Put `#` before a label."
        return _as_guesses(why, *checks, *(self._rolled(*each) for each in meant))

    def _apart(self, words: Words) -> tuple[Roll, ...]:
        """Return all the dice in `words` as separate rolls, if that leaves no word suspect."""
        try:
            rolls = self._rolls_in(words, _MAYBE_BETWEEN_ROLLS)
        except RulesError:
            return ()
        return () if any(map(suspect_in, rolls)) else tuple(rolls)

    def _rolls_in(self, words: Words, between: str) -> list[Roll]:
        """Return the rolls that the pattern `between` separates, with their sure phrases done."""
        self._line.spend(len(words))
        parts, start = [], 0
        for before, gap, _ in words.cuts(between):
            if before[start:].has("DICE"):
                parts.append(before[start:])
                start = len(before + gap)
        if len(parts) >= limits.ROLLS:
            raise dice.LimitError(f"The limit is {limits.ROLLS} rolls in one line.")
        rolls = [Roll.of(each) for each in (*parts, words[start:])]
        if any(len(str(each.words)) > limits.LABEL + _ROOM_FOR_PHRASES for each in rolls):
            raise dice.LimitError(f"The limit for a label is {limits.LABEL} characters.")
        return [with_phrases_done(each) for each in rolls]

    def _rolled(self, *rolls: Roll) -> list[Reading]:
        """Return the reading that rolls each of `rolls`, with the words left over as labels."""
        is_one = len(rolls) == 1
        expressions = tuple(
            dice.parse(f"{each.notation} # {'' if is_one else each.label}") for each in rolls
        )
        if sum(each.repeats for each in expressions) > MAX_REPEATS:
            raise dice.LimitError(f"The limit is {MAX_REPEATS} results in one line.")
        if sum(each.dice_thrown for each in rolls) > MAX_DICE:
            raise dice.LimitError(f"The limit is {MAX_DICE:,} dice.")
        typed = " & ".join(f"{each} {each.label}".strip() for each in expressions)
        reading = Reading((Assignment(self._option, typed, expressions),))
        return joined([reading], self._labelled(rolls[0].label if is_one else ""))

    def _check(self, text: str, label: str = "") -> list[Reading]:
        """Return the readings of `text` as a check's target, with `label` as the label."""
        return joined(target_readings(self._option, text, self._line), self._labelled(label))

    def _labelled(self, words: str) -> list[Reading]:
        """Return the reading that labels the roll with `words`, and with any text after a `#`."""
        label = " ".join(f"{words} {self._comment}".split())
        return reading_of(self._line.vocabulary.keys["label"][0], label) if label else [Reading()]

    def _is_own_trait(self, name: str) -> bool:
        """Whether `name` is on the sheet, which the line must then be read with."""
        self._line.wants_names = True
        return self._option.is_stored(name, self._line)


def _as_guesses(why: str, *meanings: list[Reading]) -> list[Reading]:
    """Return the readings that can run, marked to be asked about for the reason `why`.

    If none can run, return the first, so that its refusal is shown.
    """
    readings = [each for meaning in meanings for each in meaning]
    sound = [
        each.doubted(why)
        for each in readings
        if not (each.fault or any(getattr(it, "objection", "") for it in each.values.values()))
    ]
    return sound or readings[:1]


def _refusal(suspect: Suspect, as_a_label: str) -> Refusal:
    """Return the refusal of suspect words, which shows how to make them a label."""
    return Refusal(
        f"{suspect._replace(may_be_a_label=False)} Use figures, as in `2d6+3`, `4d6kh3` or "
        f"`6#3d6`. If it is only a label, type {quote(as_a_label)}."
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
