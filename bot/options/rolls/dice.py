"""The options of `/roll`, `/check` and `/contest`: dice, several rolls, damage or a check."""

import re
from dataclasses import replace
from typing import TypeAlias

from bot.errors import Refusal
from bot.model import limits
from bot.model.params import PURPOSE, Against, SheetDamage
from bot.model.traits import attribute_called
from bot.options import shared
from bot.options.parsing.option import Flag, Suggestions, quoted
from bot.options.parsing.passage import (
    Assignment,
    LineContext,
    Reading,
    TooLong,
    as_guesses,
    cheapest,
    failed,
    joined,
    reading_of,
)
from bot.options.parsing.reader import Options
from bot.options.parsing.text import Tail
from bot.options.rolls.spoken import (
    Roll,
    Spellings,
    respelled,
    with_dice_in_figures,
    with_phrases_done,
    without_comment,
)
from bot.options.rolls.targets import (
    RollText,
    Target,
    against,
    target_in_words,
    target_readings,
)
from bot.table import stats
from bot.table.actors import actor_for
from bot.table.table import Table
from bot.table.use_cases.rolls import damage_of, require_traits
from bot.text import quote
from rules import RulesError
from rules.dice import Expression, LimitError, parse
from rules.dice.expression import MAX_DICE, MAX_LENGTH, MAX_REPEATS
from rules.dice.keyboard import plain
from rules.dice.labels import DISTANCE, Words, folded, suspect_beside_dice, suspect_words
from rules.gurps import Damage

Rollable: TypeAlias = tuple[Expression, ...] | Against | SheetDamage
"""What `/roll` can roll. Expressions have labels of their own only where there are several."""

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

_ANY_ST = Damage(1)
_BASIC_DAMAGE_FIRST: Spellings = {
    r"^(\d+d6?(?: ?[-+] ?\d+)?) ?(?:\+|plus) ?(sw(?:ing)?|thr(?:ust)?)\b": r"\2+\1",  # 1d+thr
    r"^(sw(?:ing)?|thr(?:ust)?) plus ": r"\1+",
}
_BY_NAME = re.compile(
    r"(?P<leading>[^#]+) (?:damage|dmg)|(?:damage|dmg) (?:with |for )?(?:my )?(?P<trailing>.+)"
)
_WITH = re.compile(r"^(?:with |using )?(?:my |an? |the )?(?=\S)", re.IGNORECASE)
_THE_DOOR = re.compile(
    r"(?:(?:it|the door|down|in|open)\b[ ,.]*)+(?:for )?(?=$|with |using |\d|sw|thr)"
)

_SIMPLEST = re.compile(r"\d*d(?!66)\d+(?:[-+]\d+)?")
_HIDDEN_BESIDE_DICE = re.compile(r"^hidden[\s,]+(?=[\d(#]|d[\d%])|(?<=[\dd])[\s,]+hidden\s*(?=#)")
_ANOTHER_ROLL = re.compile(r"[;:&] ?\d*d\d")
_BETWEEN_ROLLS = "COMMA AND* (?! SIGN | PLUS_OR_MINUS | REPEATS) (?= [^COMMA]* DICE)"
_NUMBER_OF_THINGS = """
    ^NUMBER (?! $ | MARK | BRACKET | COMMA | SIGN | MODIFIER | OR_LESS | TO | FOR | AT)
"""
_BESIDE_3D6 = """
    COMMA? ((?P<comparison> AT_MOST | LESS_THAN | UNDER | VERSUS) | AT | FOR | WITH | OVER)?
    (?P<target> .+?) (VERSUS | WITH | OF)?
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


class DamageText(RollText[str]):
    """The option of `/bash`: damage, or an attack by name. It takes a sheet to tell which."""

    most = limits.LABEL

    def __init__(self, description: str, suggestions: Suggestions) -> None:
        super().__init__(description, lambda text: _WITH.sub("", text), suggestions)

    def whole(self, text: str, line: LineContext) -> list[Reading]:
        if door := _THE_DOOR.match(plain(text)):
            text = text[door.end() :]
        if not self.is_stored(text, line):
            text = _in_notation(with_dice_in_figures(text))
        return super().whole(text, line) if text else [Reading()]


def _damage_from_st(text: str) -> tuple[str, str] | None:
    """Return the swing or thrust damage that `text` starts with, and the rest, if it has any."""
    if not re.match(r"(?:\d+d[-+\d ]*(?:plus )?)?(?:sw|thr)", plain(text)):
        return None
    text = _in_notation(text)
    found = Damage.leading(text, _ANY_ST, _ANY_ST) if text[0].isalpha() else None
    if found is None:
        return None
    _, rest = found
    return text.removesuffix(rest).strip(), rest.lstrip(",:; ")


def _sheet_damage(text: str) -> SheetDamage | None:
    """Return the damage that `text` asks for, if it is `axe damage` or such as `sw+2 cut`."""
    if found := _BY_NAME.fullmatch(plain(text)):
        start, end = found.span("leading" if found["leading"] else "trailing")
        return SheetDamage(text[start:end])
    return SheetDamage(text) if _damage_from_st(text) else None


def _in_notation(text: str) -> str:
    """Return `text` with damage that is said in words, such as `swing plus two`, as `swing+2`."""
    in_figures = Words.read(text).sub("MODIFIER", lambda modifier: f" {modifier.signed:+}")
    return respelled(in_figures, _BASIC_DAMAGE_FIRST)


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
            hidden = reading_of(shared.HIDDEN, "yes")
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
        expression = parse(text)
        return self._reading((replace(expression, label=""),), expression.label)

    def readings(self, typed: str) -> list[Reading]:
        """Return the readings as damage, dice or a check, whichever the text is."""
        if len(typed) > MAX_LENGTH + limits.LABEL:
            raise Refusal(f"The limit is {MAX_LENGTH} characters of dice, and a label.")
        text = with_dice_in_figures(typed)
        _refuse_dialects(text)
        if found := _damage_from_st(text):
            return self._damage(*found)
        words = Words.read(text)
        if words.has("DICE"):
            return self._dice(words)
        if _sheet_damage(text):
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
        as_a_check = self._success_roll(rolls[0]) if len(rolls) == 1 else []
        if as_a_check:
            return as_a_check
        for roll in rolls:
            if suspect := suspect_beside_dice(roll.words):
                return self._despite(suspect, words, rolls)
        if _UNCLEAR_COMPARISON.search(words.lower):
            why = "A comparison counts the dice that meet it. For their total, leave it out."
            return as_guesses(why, self._rolled(rolls))
        return self._rolled(rolls)

    def _success_roll(self, roll: Roll) -> list[Reading]:
        """Return the readings of 3d6 beside a comparison or the user's own trait, or else none."""
        before, _, after = roll.words.cut("ROLL")
        # The target follows the dice, unless nothing does.
        label = before if after else Words()
        parts = (after or before).parts(_BESIDE_3D6)
        is_3d6 = re.fullmatch(r"3d6([-+]\d+)?", roll.notation)
        if not (parts and is_3d6) or suspect_words(label):
            return []
        try:
            target = against(str(parts["target"]))
        except Refusal:
            return []
        comparison = parts["comparison"]
        name = PURPOSE.split(target.name)[0].partition(" or ")[0]
        trait = attribute_called(name) or name
        if not (comparison or self._option.is_own_trait(trait, self._line)):
            return []
        if roll.notation != "3d6" or comparison.has("LESS_THAN"):
            raise Refusal(
                f"{quote(f'{roll.notation} {roll.label}')} may be a success roll, which is plain "
                "3d6 at or under a target, as in `3d6 vs 12-2`. If the words are only a label, "
                f"type {quote(f'{roll.notation} # {roll.label}')}."
            )
        check = self._check(f"vs {target.typed}", str(label).strip(" ,:;"))
        may_be_for_each_die = target.level is not None and target.level <= 6
        if comparison and not may_be_for_each_die:
            return check
        just_dice = [] if suspect_beside_dice(roll.words) else self._rolled([roll])
        return as_guesses("Is that a success roll?", check, just_dice)

    def _despite(self, suspect: str, words: Words, rolls: list[Roll]) -> list[Reading]:
        """Refuse `suspect` words, or ask if they only spell out a sum that stands apart."""
        found = _DICE_SET_APART.fullmatch(words.lower)
        label = Words.read(found["label"]) if found else words
        after_the_dice = rolls[0].words.cut("ROLL").after
        if label.has(_MORE_THAN_A_SUM) or suspect_words(after_the_dice):
            notation = " & ".join(roll.notation for roll in rolls)
            labels = " ".join(roll.label for roll in rolls).strip()
            raise _not_a_label(suspect, f"{notation} # {labels}")
        why = f"{quote(suspect)} stands apart from the dice, and would not be counted."
        return as_guesses(why, self._rolled(rolls))

    def _rolls_in(self, words: Words) -> list[Roll]:
        self._line.spend(len(words))
        parts = []
        start = 0
        for before, gap, _ in words.cuts(_BETWEEN_ROLLS):
            if before[start:].has("DICE"):
                parts.append(before[start:])
                start = len(before + gap)
        parts.append(words[start:])
        if len(parts) > limits.ROLLS:
            raise LimitError(f"The limit is {limits.ROLLS} rolls in one line.")
        rolls = [Roll.of(part) for part in parts]
        if any(len(str(roll.words)) > limits.LABEL + _ROOM_FOR_PHRASES for roll in rolls):
            raise LimitError(f"The limit for a label is {limits.LABEL} characters.")
        return [with_phrases_done(roll) for roll in rolls]

    def _rolled(self, rolls: list[Roll]) -> list[Reading]:
        """Return the reading that rolls each of `rolls`, with the words left over as labels."""
        if sum(roll.repeats for roll in rolls) > MAX_REPEATS:
            raise LimitError(f"The limit is {MAX_REPEATS} results in one line.")
        if sum(roll.dice_thrown for roll in rolls) > MAX_DICE:
            raise LimitError(f"The limit is {MAX_DICE:,} dice.")
        if len(rolls) == 1:
            return self._reading((parse(rolls[0].notation),), rolls[0].label)
        labelled = (parse(f"{roll.notation} # {roll.label}") for roll in rolls)
        return self._reading(tuple(labelled), "")

    def _reading(self, expressions: tuple[Expression, ...], label: str) -> list[Reading]:
        typed = " & ".join(f"{part} {part.label}".strip() for part in expressions)
        reading = Reading((Assignment(self._option, typed, expressions),))
        return joined([reading], self._labelled(label))

    def _check(self, text: str, label: str = "") -> list[Reading]:
        """Return the readings of `text` as a check's target, with `label` as the label."""
        return joined(target_readings(self._option, text, self._line), self._labelled(label))

    def _labelled(self, words: str) -> list[Reading]:
        """Return the reading that labels the roll with `words`, and with any text after a `#`."""
        label = " ".join(f"{words} {self._comment}".split())
        return reading_of(shared.LABEL, label) if label else [Reading()]


def _refuse_dialects(text: str) -> None:
    """Raise a `Refusal` if the notation in `text` may not mean what it says."""
    for pattern, doubt in _DIALECTS.items():
        if found := re.search(pattern, folded(text)):
            words = quote(text[found.start() : found.end()])
            raise Refusal(f"{words} {doubt}. Dice in quotes are rolled just as they are written.")


def _refuse_a_swallowed_roll(roll: str, comment: str) -> None:
    """Refuse a `#` that has a roll after it, as in `d20 # hit; 2d6` or `#attack d20`."""
    # With no dice before the `#`, a mere space is enough to set off some after it.
    separated = comment if roll else comment.replace(" ", ";")
    if _ANOTHER_ROLL.search(folded(separated)):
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
        return (parse(text),)
    if damage := _sheet_damage(text):
        return damage
    if len(text) > limits.LABEL:
        raise LimitError(f"The limit for a trait is {limits.LABEL} characters.")
    return against(text)


class RollOptions(Options):
    """The options of `/roll`."""

    dice = Notation("Such as 3d, d20+5 hidden, 2d+1 cut or a skill", stats.trait_names)
    label = shared.LABEL
    hidden = shared.HIDDEN

    def check(self, table: Table) -> None:
        if isinstance(self.dice, Against):
            require_traits(table, None, self.dice)
        elif isinstance(self.dice, SheetDamage):
            damage_of(actor_for(table, None), self.dice)


class CheckOptions(Options):
    """The options of `/check`."""

    target = Target(
        "A number, your attribute or skill, 25% or 2 in 6", stats.trait_names, required=True
    )
    modifier = shared.MODIFIER
    label = shared.LABEL
    character = shared.CHARACTER
    defence = Flag("An active defence, which may be rolled under 3", aliases=["defense"])
    hidden = shared.HIDDEN

    def check(self, table: Table) -> None:
        require_traits(table, self.character, self.need(CheckOptions.target))


class ContestOptions(Options):
    """The options of `/contest`."""

    first = Target(
        "A number, a name and a number, or your attribute or skill",
        stats.trait_names,
        required=True,
    )
    second = Target("The other side, such as Ogre 14", stats.trait_names)
    label = shared.LABEL
    hidden = shared.HIDDEN

    def check(self, table: Table) -> None:
        first = self.need(ContestOptions.first)
        second = self.need(ContestOptions.second)
        require_traits(table, None, first, second)
