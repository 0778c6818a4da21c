"""Any kind of entry as an embed, as a few words for the log, and as a line of a live card."""

from collections.abc import Sequence

from msgspec import structs

from bot.cards import notices, rolls, searches
from bot.cards.card import Drawing, Field, fit
from bot.cards.ways import CARDS
from bot.cards.ways.way import cost_of_a_retry
from bot.cards.words import Summary
from bot.model.results import ForcingTally
from bot.model.rolls import EverydayView
from bot.model.searches import HiddenSearch, OpenSearch, SearchView
from bot.model.views import DoorLeft, DoorMoved, TrapSprung, View
from bot.model.ways import AttemptView, WayKey
from bot.text import escape, plural


def draw(view: View) -> Drawing:
    """Draw the embed of any kind of entry."""
    if isinstance(view, AttemptView):
        return CARDS[view.verdict.way].draw(view.verdict, view.detail)
    if isinstance(view, EverydayView):
        return rolls.draw(view)
    return searches.draw(view) if isinstance(view, SearchView) else notices.draw(view)


def summary(view: View) -> Summary:
    """Any kind of entry in a few words, for a line of the log."""
    if isinstance(view, AttemptView):
        return CARDS[view.verdict.way].summary(view.verdict, view.detail)
    if isinstance(view, EverydayView):
        return rolls.summary(view)
    return searches.summary(view) if isinstance(view, SearchView) else notices.summary(view)


def so_far(views: Sequence[View]) -> list[Field]:
    """Return the field with a line for each entry, or nothing if there are none."""
    return [Field("So far", fit(map(_line, views)), inline=False)] if views else []


def tally(forcers: Sequence[ForcingTally], *, shut: bool) -> list[Field]:
    """Return the field with each character's attempts to force a door, or nothing if none has."""
    lines = []
    for forcer in forcers:
        line = f"**{escape(forcer.who, 60)}**: {plural(forcer.attempts, 'attempt')}"
        if forcer.way is WayKey.FORCE:  # An old-school retry is free.
            line += f", {forcer.fp_spent} FP"
            if shut:
                line += f" (next: {cost_of_a_retry(forcer.attempts, tires=forcer.tires)})"
        lines.append(line)
    return [Field("Forcing", fit(lines), inline=False)] if lines else []


def is_quiet(view: View) -> bool:
    """Return whether an entry has no result to show, so that a line says all there is."""
    detail = view.detail if isinstance(view, AttemptView) else view
    return isinstance(detail, HiddenSearch) or (
        isinstance(detail, OpenSearch) and not detail.judged
    )


def _line(view: View) -> str:
    """Return an entry in fewer words than the log's, and without the name of the card's door."""
    if isinstance(view, AttemptView):
        verdict = view.verdict
        said = summary(structs.replace(view, verdict=structs.replace(verdict, door="it")))
        action = f"{said.action} #{said.attempt}" if (said.attempt or 0) > 1 else said.action
        line = said._replace(action=action, attempt=None).markdown(brief=True)
        return f"{line} · {said.fp_cost} FP" if said.fp_cost else line
    if isinstance(view, DoorLeft | DoorMoved | TrapSprung):
        view = structs.replace(view, door="it")
    return summary(view).markdown(brief=True)
