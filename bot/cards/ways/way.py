"""What every way past a door supplies on the cards' side, and the cards of simply trying one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Generic, TypeVar

from discord import ButtonStyle

from bot.cards import chances, words
from bot.cards.card import Action, Button, Drawing, Field, verdict_colour
from bot.cards.forms import Form, TextBox
from bot.cards.words import Summary
from bot.model.rolls import GurpsRoll, Level, Roll
from bot.model.settings import System
from bot.model.ways import OpenTried, Verdict, WayKey
from bot.text import signed
from rules.gurps import LOWEST_TARGET

Seen = TypeVar("Seen")

GIVES_WAY = words.outcome(True, "the roll fails, but a stuck door gives way, noisily")
ASKED_ONCE = "Asked once. /character set changes it."


class WayCards(ABC, Generic[Seen]):
    """Draws one way's attempts, and supplies its buttons and its form."""

    key: ClassVar[WayKey]
    noun: ClassVar[str]
    """What `/status` calls the way, such as "forcing"."""
    label: ClassVar[str]
    """The text of the button that starts an attempt."""
    action: ClassVar[Action]

    @abstractmethod
    def draw(self, verdict: Verdict, seen: Seen, /) -> Drawing:
        """Draw the embed of an attempt, from as much of it as the viewer may see."""

    @abstractmethod
    def summary(self, verdict: Verdict, seen: Seen, /) -> Summary:
        """An attempt in a few words, for the log."""

    def button(self, ref: int) -> Button:
        """The button that makes the presser's next attempt by this way."""
        return Button(self.label, self.action, ref)

    def again(self, verb: str, ref: int, *, hopeful: bool = True) -> Button:
        """The same button after a failure. It stands out unless the retry is known to be futile."""
        style = ButtonStyle.primary if hopeful else ButtonStyle.secondary
        return Button(f"Try again: {verb}", self.action, ref, style)

    def buttons(self, verdict: Verdict, seen: Seen, ref: int, /) -> list[Button]:  # noqa: ARG002
        """The buttons that lead a card whose attempt left the door shut."""
        return [self.button(ref)]

    def form(self, ref: int, system: System, /) -> Form:
        """The form that asks for a stat that the way needs and the character lacks."""
        raise NotImplementedError(f"{self.noun} needs no stat")


class SkillCards(WayCards[Seen]):
    """The cards of a way that rolls one skill, whose form asks only for its level."""

    form_action: ClassVar[Action]
    asks: ClassVar[Mapping[System, TextBox]]

    def form(self, ref: int, system: System) -> Form:
        return Form(self.label, self.form_action, ref, [self.asks[system]])


def skill_box(label: str, skill: str, example: str) -> TextBox:
    """A form's box for a skill's level, which says how to change the answer afterwards."""
    hint = f"Asked once. To change it: /character set skills:{skill} {example.partition(',')[0]}"
    return TextBox("skill", label, example, hint=hint, required=True)


def level_text(level: Level) -> str:
    """A skill's level as a character sheet writes it, in either system."""
    return words.number(level) if isinstance(level, int) else chances.addend(level)


def attempt_count(verdict: Verdict, next_try: str = "") -> Field:
    """The field that says which of the character's attempts this is, and what the next costs."""
    if next_try and verdict.attempts and not verdict.opened:
        return Field("Attempt", f"{verdict.attempts} (next: {next_try})")
    return Field("Attempt", str(verdict.attempts))


def cost_of_a_retry(attempts: int, *, tires: bool = False) -> str:
    """What a GURPS try costs after so many `attempts`, as in "−2, 1 FP"."""
    return f"{signed(-attempts)}, 1 FP" if tires else signed(-attempts)


def bare_outcome(verdict: Verdict) -> str:
    """A card's first line, where the viewer may know the result but not the margin."""
    return words.outcome(verdict.opened, "it gives" if verdict.opened else "it does not give")


def retry_could_succeed(roll: Roll) -> bool:
    """Whether a GURPS roll would still be allowed at a further −1."""
    return isinstance(roll, GurpsRoll) and roll.target - 1 >= LOWEST_TARGET


def attempt_summary(verdict: Verdict, verb: str = "tries", result: str = "") -> Summary:
    """The usual log line of an attempt, without its dice."""
    result = result or ("opens" if verdict.opened else "holds")
    return Summary(verdict.who, f"{verb} {verdict.door}", result, attempt=verdict.attempts)


class OpenCards(WayCards[OpenTried]):
    """The cards of **Open it**, which are the same whatever holds the door."""

    key = WayKey.OPEN
    noun = "opening"
    label = "Open it"
    action = Action.TRY

    def draw(self, verdict: Verdict, view: OpenTried) -> Drawing:
        """Draw the embed of a try at simply opening a door, which says whether it opened."""
        title = words.verdict(verdict.who, verdict.door, _result(verdict))
        if view.instead:
            line = "it was not locked, so nothing was rolled or spent"
        else:
            line = "it simply opens" if verdict.opened else "something holds it shut"
        return Drawing(
            title, [words.outcome(verdict.opened, line)], [], verdict_colour(verdict.opened)
        )

    def summary(self, verdict: Verdict, _: OpenTried) -> Summary:
        return Summary(verdict.who, f"tries to open {verdict.door}", _result(verdict))

    def buttons(self, *_: object) -> list[Button]:
        return []


def _result(verdict: Verdict) -> str:
    return "opens" if verdict.opened else "will not open"
