"""Listening at a door, and checking it for traps."""

from typing import ClassVar

from bot.cards import searches
from bot.cards.buttons import Action, Button
from bot.cards.card import Drawing
from bot.cards.forms import Form, Line
from bot.cards.summary import Summary
from bot.cards.ways.way import ASKED_ONCE, WayCards
from bot.model.searches import Search, SearchView
from bot.model.settings import System
from bot.model.ways import Verdict, WayKey


class _SenseCards(WayCards[SearchView]):
    gets_past = False
    deed: ClassVar[str]

    def draw(self, verdict: Verdict, view: SearchView) -> Drawing:
        return searches.draw(view, self.deed.format(verdict.door))

    def summary(self, verdict: Verdict, view: SearchView) -> Summary:
        return searches.summary(view, self.deed.format(verdict.door))

    def buttons(self, _: Verdict, view: SearchView, ref: int) -> list[Button]:
        return [] if isinstance(view, Search) else searches.buttons(view, ref)


class ListenCards(_SenseCards):
    key = WayKey.LISTEN
    noun = "listening"
    label = "Listen"
    action = Action.LISTEN
    deed = "listens at {}"

    def form(self, ref: int, _: System) -> Form:
        blank = Line("skill", "Hearing, which is usually Per", "12", hint=ASKED_ONCE, required=True)
        return Form("Listen", Action.LISTEN_FORM, ref, [blank])


class TrapCards(_SenseCards):
    key = WayKey.TRAPS
    noun = "checking for traps"
    label = "Check for traps"
    action = Action.TRAPS
    deed = "checks {} for traps"

    def form(self, ref: int, _: System) -> Form:
        blank = Line(
            "skill", "Per-based Traps, or Per−5 with no skill", "12", hint=ASKED_ONCE, required=True
        )
        return Form("Check for traps", Action.TRAPS_FORM, ref, [blank])
