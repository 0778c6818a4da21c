"""Phrases that several cards share."""

from collections.abc import Iterable, Mapping, Sized
from functools import lru_cache
from typing import NamedTuple

from bot.cards.card import Field, percent, sentence
from bot.model import limits
from bot.model.settings import Seat
from bot.text import agreeing, escape, signed
from rules.gurps import Fatigue, MonsterCheck, SuccessRoll, success_chance

BEHIND_THE_SCREEN = "Behind the screen"
SUMMARY_COLUMNS = ("who", "action", "result", "roll", "target")
_NAME_IN_A_TITLE = 110  # Two names and a verdict must fit 256.


@lru_cache(maxsize=1024)
def name(text: str) -> str:
    """A user's name for something, escaped and short enough for a title."""
    return escape(text, _NAME_IN_A_TITLE)


def verdict(who: str, door: str, result: str) -> str:
    """The title of an attempt's card: who, which door, and what happened."""
    return f"{name(who)}: {name(door)} {agreeing(door, result)}"


def number(value: int) -> str:
    """A number with a true minus sign, for prose.

    A number that starts a field keeps its hyphen instead, so that programs can read it.
    """
    return true_minus(str(value))


def true_minus(figures: str) -> str:
    """Replace hyphens with minus signs."""
    return figures.replace("-", "−")


def outcome(success: bool, text: str) -> str:
    """A card's first line, marked with a tick or cross for those who cannot tell red from green."""
    return f"{'✅' if success else '❌'} **{sentence(text)}.**"


def working(first: str, terms: Mapping[str, int]) -> str:
    """A sum such as `ST 20 · crowbar +2`, leaving out the terms that add nothing."""
    return " · ".join([first, *(f"{term} {signed(n)}" for term, n in terms.items() if n)])


def faces(rolled: tuple[int, ...]) -> str:
    """A total and the dice that made it, such as `9 (2 + 3 + 4)`."""
    return f"{sum(rolled)} ({' + '.join(map(str, rolled))})" if rolled[1:] else str(rolled[0])


def by(spare: int) -> str:
    """Return a margin in words: "made it by 2", "made it exactly" at 0, or "missed by 1" at -1."""
    if spare == 0:
        return "made it exactly"
    return f"made it by {spare}" if spare > 0 else f"missed by {-spare}"


def margin(roll: SuccessRoll) -> str:
    """A GURPS roll's margin in words, or that it was critical or automatic."""
    text = by(roll.margin)
    if roll.automatic:
        text = f"automatic {'success' if roll.success else 'failure'}"
    if roll.critical_success or roll.critical_failure:
        how = "automatic" if roll.automatic else text
        return f"critical {'success' if roll.success else 'failure'} ({how})"
    return text


@lru_cache(maxsize=256)
def target(value: int, *, defence: bool = False) -> Field:
    """The field with a GURPS target and its chance of success."""
    return Field("Target", f"{value} ({percent(success_chance(value, defence=defence))})")


def score(figure: object) -> Field:
    """The field with a score, which warns that a hidden penalty may apply."""
    return Field("Score", f"{figure} (before any hidden penalty)")


def fp_left(fatigue: Fatigue) -> str:
    """A character's FP in a few words: what is left, or else what is spent."""
    if fatigue.tireless:
        return "never tires"
    if fatigue.current is None:
        return f"{fatigue.lost} FP spent"
    return f"{number(fatigue.current)}/{fatigue.maximum} FP"


def condition(fatigue: Fatigue) -> list[str]:
    """Phrases for what fatigue is doing to a character, and any HP that it has cost."""
    states = []
    if fatigue.down:
        states.append(
            f"{'unconscious' if fatigue.unconscious else 'collapsed'} until FP are positive"
        )
    elif fatigue.exhausted:
        states.append("exhausted (strength halved, and a Will roll before each attempt)")
    elif fatigue.very_tired:
        states.append("very tired (strength halved)")
    return states + ([f"{fatigue.hp_lost} HP lost"] if fatigue.hp_lost else [])


def fatigue_state(fatigue: Fatigue) -> str:
    """A character's FP, followed by what their fatigue is doing to them."""
    return ", ".join([fp_left(fatigue), *condition(fatigue)])


def monsters(check: MonsterCheck) -> str:
    """A monster check's dice and verdict."""
    return f"{monster_dice(check)}: {'monsters come' if check.monsters else 'all quiet'}"


def monster_dice(check: MonsterCheck) -> str:
    """A monster check's dice, against the area's rating."""
    return f"{faces(check.faces)} against {rating(check.rating, check.sides)}"


def rating(value: int, sides: int | None) -> str:
    """An area's monster rating, such as `6` or `1 in 6`."""
    return f"{value} in {sides}" if sides else number(value)


def seats(seated: Iterable[Seat]) -> str:
    """Mentions of a table's GMs, separated by commas."""
    return ", ".join(seat.mention for seat in seated)


def warnings(texts: Iterable[str]) -> list[str]:
    """Put a warning sign before each text."""
    return [f"⚠️ {text}" for text in texts]


def passage(title: str, text: str) -> Field:
    """A full-width field that holds a user's text, escaped."""
    return Field(title, escape(text, 1024), inline=False)


def fp_change(before: Fatigue, after: Fatigue) -> str:
    """How FP changed, as "regains 2 FP" or "spends 1 FP"."""
    gained = before.lost - after.lost
    return f"regains {gained} FP" if gained > 0 else f"spends {-gained} FP"


def of_the_first(title: str, people: Sized) -> str:
    """The title of a list of people, which says so if the list stopped at the limit."""
    return title if len(people) < limits.LISTED else f"{title} (the first {limits.LISTED})"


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
        """The summary as text for each of `SUMMARY_COLUMNS`."""
        return self.who, self._counted, self.result, self.roll, self.target

    @property
    def _counted(self) -> str:
        return self.action if self.attempt is None else f"{self.action} (attempt {self.attempt})"

    def markdown(self, *, brief: bool = False) -> str:
        """The summary as one line of Markdown, `brief` for a card that stacks many such lines."""
        dice = self.roll and f"rolled {self.roll}"
        if dice and (target := true_minus(self.target)):
            dice = f"{self.roll} vs {target}" if brief else f"{dice} against {target}"
        outcome = ", ".join(filter(None, (dice, self.result)))
        phrase = f"**{escape(self.who, 60)}** {escape(self._counted, 130)}"
        return f"{phrase}: {escape(outcome, 130)}" if outcome else phrase
