"""Cards of listening at a door, and of checking it for traps."""

from typing import ClassVar

from bot.cards import searches
from bot.cards.card import Action, Drawing
from bot.cards.ways.way import SkillCards, skill_box
from bot.cards.words import Summary
from bot.model.searches import SearchView, Source
from bot.model.settings import System
from bot.model.ways import Verdict, WayKey


class _SenseCards(SkillCards[SearchView]):
    """The cards of a way that is a search of one door."""

    phrase: ClassVar[str]
    """What the character does, with `{}` for the door."""

    def draw(self, verdict: Verdict, view: SearchView) -> Drawing:
        """Draw the embed of listening at a door or checking it for traps, as a search."""
        return searches.draw(view, self.phrase.format(verdict.door))

    def summary(self, verdict: Verdict, view: SearchView) -> Summary:
        return searches.summary(view, self.phrase.format(verdict.door))


class ListenCards(_SenseCards):
    """The cards of listening."""

    key = WayKey.LISTEN
    noun = "listening"
    label = "Listen"
    action = Action.LISTEN
    phrase = searches.AT_A_DOOR[Source.SOUND]
    form_action = Action.LISTEN_FORM
    asks = dict.fromkeys(System, skill_box("Hearing, which is usually Per", "Hearing", "12"))


class TrapCards(_SenseCards):
    """The cards of checking for traps."""

    key = WayKey.TRAPS
    noun = "checking for traps"
    label = "Check for traps"
    action = Action.TRAPS
    phrase = searches.AT_A_DOOR[Source.TRAP]
    form_action = Action.TRAPS_FORM
    asks = dict.fromkeys(
        System, skill_box("Per-based Traps, or Per−5 with no skill", "Per-based Traps", "12")
    )
