"""Any entry's summary."""

from bot.cards import notices, rolls, searches
from bot.cards.summary import Summary
from bot.cards.ways import CARDS
from bot.model.rolls import EverydayView
from bot.model.searches import SearchView
from bot.model.views import View
from bot.model.ways import AttemptView


def summary(view: View) -> Summary:
    if isinstance(view, AttemptView):
        return CARDS[view.verdict.way].summary(view.verdict, view.detail)
    if isinstance(view, EverydayView):
        return rolls.summary(view)
    return searches.summary(view) if isinstance(view, SearchView) else notices.summary(view)
