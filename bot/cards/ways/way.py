"""What every way past a door supplies on the cards' side, and the cards of simply trying one."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, TypeVar

from discord import ButtonStyle

from bot.cards import words
from bot.cards.card import Action, Button, Drawing, Field, verdict_colour
from bot.cards.forms import Form
from bot.cards.words import Summary
from bot.model.settings import System
from bot.model.ways import OpenTried, Verdict
from bot.text import signed

ViewT = TypeVar("ViewT")

GIVES_WAY = words.outcome("the roll fails, but a stuck door gives way, noisily", success=True)
ASKED_ONCE = "Asked once. /character set changes it."


class WayCards(ABC, Generic[ViewT]):
    """Draws one way's attempts, and supplies its buttons and its form."""

    noun: ClassVar[str]
    """What `/status` calls the way, such as "forcing"."""
    label: ClassVar[str]
    """The text of the button that starts an attempt."""
    action: ClassVar[Action]

    @abstractmethod
    def draw(self, verdict: Verdict, view: ViewT, /) -> Drawing:
        """Draw an attempt, from as much of it as the viewer may see."""

    @abstractmethod
    def summary(self, verdict: Verdict, view: ViewT, /) -> Summary:
        """An attempt in a few words, for the log."""

    def button(self, ref: int) -> Button:
        """The button that makes the presser's next attempt by this way."""
        return Button(self.label, self.action, ref)

    def retry_button(self, verb: str, ref: int, *, hopeful: bool = True) -> Button:
        """The same button after a failure. It stands out unless the retry is known to be futile."""
        style = ButtonStyle.primary if hopeful else ButtonStyle.secondary
        return Button(f"Try again: {verb}", self.action, ref, style)

    def buttons(self, _verdict: Verdict, _view: ViewT, ref: int, /) -> list[Button]:
        """The buttons that lead a card whose attempt left the door shut."""
        return [self.button(ref)]

    def form(self, ref: int, system: System, /) -> Form:
        """The form that asks for a stat that the way needs and the character lacks."""
        raise NotImplementedError(f"{self.noun} needs no stat")


class OpenCards(WayCards[OpenTried]):
    """The cards of **Open it**, which are the same whatever holds the door."""

    noun = "opening"
    label = "Open it"
    action = Action.TRY

    def draw(self, verdict: Verdict, view: OpenTried) -> Drawing:
        if view.instead:
            outcome = "it was not locked, so nothing was rolled or spent"
        elif verdict.opened:
            outcome = "it simply opens"
        else:
            outcome = "something holds it shut"
        title = words.attempt_title(verdict.who, verdict.door, self._result(verdict))
        lines = [words.outcome(outcome, success=verdict.opened)]
        return Drawing(title, lines, colour=verdict_colour(verdict.opened))

    def summary(self, verdict: Verdict, _view: OpenTried) -> Summary:
        return Summary(verdict.who, f"tries to open {verdict.door}", self._result(verdict))

    def buttons(self, _verdict: Verdict, _view: OpenTried, _ref: int) -> list[Button]:
        return []

    def _result(self, verdict: Verdict) -> str:
        return "opens" if verdict.opened else "will not open"


def opens_or_holds(verdict: Verdict) -> str:
    return "opens" if verdict.opened else "holds"


def bare_outcome(verdict: Verdict) -> str:
    text = "it gives" if verdict.opened else "it does not give"
    return words.outcome(text, success=verdict.opened)


def attempt_field(verdict: Verdict, next_try: str = "") -> Field:
    """The field that says which of the character's attempts this is, and what the next costs."""
    if next_try and verdict.attempts and not verdict.opened:
        return Field("Attempt", f"{verdict.attempts} (next: {next_try})")
    return Field("Attempt", str(verdict.attempts))


def cost_of_a_retry(attempts: int, *, tires: bool = False) -> str:
    """What a GURPS try costs after so many `attempts`, as in "−2, 1 FP"."""
    return f"{signed(-attempts)}, 1 FP" if tires else signed(-attempts)


def attempt_summary(verdict: Verdict, verb: str, result: str) -> Summary:
    return Summary(verdict.who, f"{verb} {verdict.door}", result, attempt=verdict.attempts)
