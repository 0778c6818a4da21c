"""Phrases and fields that several cards share, and `Summary`, an entry in a few words."""

from collections.abc import Iterable, Mapping, Sized
from fractions import Fraction
from typing import NamedTuple

from bot.cards.card import Field
from bot.model import limits
from bot.model.settings import Seat
from bot.text import agreeing, escape, signed
from rules.gurps import Fatigue, MonsterCheck

BEHIND_THE_SCREEN = "Behind the screen"
SUMMARY_COLUMNS = ("who", "action", "result", "roll", "target")
_NAME_IN_A_TITLE = 110  # Two names and a verdict must fit 256.


class Summary(NamedTuple):
    """An entry in a few words of plain text, for the log, its export, `/status` and `/undo`."""

    who: str
    action: str
    result: str = ""
    roll: str = ""
    target: str = ""
    attempt: int | None = None
    """Which of the character's attempts it was, if they are counted."""
    fp_cost: int = 0
    """What this attempt alone cost, for its line on a door's card."""

    @property
    def cells(self) -> tuple[str, ...]:
        return self.who, self._counted_action, self.result, self.roll, self.target

    @property
    def _counted_action(self) -> str:
        return self.action if self.attempt is None else f"{self.action} (attempt {self.attempt})"

    def markdown(self, *, brief: bool = False) -> str:
        """The summary as one line of Markdown, `brief` for a card that stacks many such lines."""
        if not self.roll:
            dice = ""
        elif not self.target:
            dice = f"rolled {self.roll}"
        elif brief:
            dice = f"{self.roll} vs {true_minus(self.target)}"
        else:
            dice = f"rolled {self.roll} against {true_minus(self.target)}"
        outcome = joined(", ", dice, self.result)
        phrase = f"**{escape(self.who, 60)}** {escape(self._counted_action, 130)}"
        return f"{phrase}: {escape(outcome, 130)}" if outcome else phrase


def joined(separator: str, *parts: str | None) -> str:
    return separator.join(part for part in parts if part)


def sentence(text: str) -> str:
    """Capitalise the first letter, and leave the others as they are."""
    return text[:1].upper() + text[1:]


def name(text: str) -> str:
    """A user's name for something, escaped and short enough for a title."""
    return escape(text, _NAME_IN_A_TITLE)


def passage(title: str, text: str) -> Field:
    """A full-width field that holds a user's text, escaped."""
    return Field(title, escape(text, 1024), inline=False)


def attempt_title(who: str, door: str, result: str) -> str:
    """The title of an attempt's card, such as "Ada: the oak door holds"."""
    return f"{name(who)}: {name(door)} {agreeing(door, result)}"


def list_title(title: str, people: Sized) -> str:
    """The title of a list of people, which says so if the list stopped at the limit."""
    return title if len(people) < limits.LISTED else f"{title} (the first {limits.LISTED})"


def outcome(text: str, *, success: bool) -> str:
    """A card's first line, marked with a tick or cross for those who cannot tell red from green."""
    return f"{'✅' if success else '❌'} **{sentence(text)}.**"


def warnings(texts: Iterable[str]) -> list[str]:
    return [f"⚠️ {text}" for text in texts]


def mentions(seats: Iterable[Seat]) -> str:
    return ", ".join(seat.mention for seat in seats)


def number(value: int) -> str:
    """A number with a true minus sign, for prose.

    A number that starts a field keeps its hyphen instead, so that programs can read it.
    """
    return true_minus(str(value))


def true_minus(figures: str) -> str:
    return figures.replace("-", "−")


def percent(chance: Fraction, decimals: int = 1) -> str:
    """Format a chance as a percentage, never rounding it to 0% or 100%."""
    least = 10.0**-decimals
    most = 100 - least
    value = chance.numerator * 100 / chance.denominator
    if chance != 1 and value > most:
        return f"over {most:.{decimals}f}%"
    if chance != 0 and value < least:
        return f"under {least:.{decimals}f}%"
    return f"{value:.{decimals}f}%"


def working(first: str, terms: Mapping[str, int]) -> str:
    """A sum such as `ST 20 · crowbar +2`, leaving out the terms that add nothing."""
    added = [f"{term} {signed(amount)}" for term, amount in terms.items() if amount]
    return " · ".join([first, *added])


def faces(rolled: tuple[int, ...]) -> str:
    """A total and the dice that made it, such as `9 (2 + 3 + 4)`."""
    if len(rolled) == 1:
        return str(rolled[0])
    return f"{sum(rolled)} ({' + '.join(map(str, rolled))})"


def fp_left(fatigue: Fatigue) -> str:
    """A character's FP in a few words: what is left, or else what is spent."""
    if fatigue.tireless:
        return "never tires"
    if fatigue.current is None:
        return f"{fatigue.lost} FP spent"
    return f"{number(fatigue.current)}/{fatigue.maximum} FP"


def fatigue_effects(fatigue: Fatigue) -> list[str]:
    """Phrases for what fatigue is doing to a character, and any HP that it has cost."""
    effects = []
    if fatigue.down:
        how = "unconscious" if fatigue.unconscious else "collapsed"
        effects.append(f"{how} until FP are positive")
    elif fatigue.exhausted:
        effects.append("exhausted (strength halved, and a Will roll before each attempt)")
    elif fatigue.very_tired:
        effects.append("very tired (strength halved)")
    if fatigue.hp_lost:
        effects.append(f"{fatigue.hp_lost} HP lost")
    return effects


def fatigue_state(fatigue: Fatigue) -> str:
    return ", ".join([fp_left(fatigue), *fatigue_effects(fatigue)])


def monsters(check: MonsterCheck) -> str:
    return f"{monster_dice(check)}: {'monsters come' if check.monsters else 'all quiet'}"


def monster_dice(check: MonsterCheck) -> str:
    return f"{faces(check.faces)} against {monster_rating(check.rating, check.sides)}"


def monster_rating(rating: int, sides: int | None) -> str:
    """An area's monster rating, such as `6` or `1 in 6`."""
    return f"{rating} in {sides}" if sides else number(rating)
