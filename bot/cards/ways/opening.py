"""Cards of simply trying a door."""

from bot.cards import words
from bot.cards.buttons import Action, Button
from bot.cards.card import Drawing, verdict_colour
from bot.cards.ways.way import WayCards
from bot.cards.words import Summary
from bot.model.ways import OpenTried, Verdict, WayKey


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
