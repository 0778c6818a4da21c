"""The players' buttons on a card: what can be done next, in at most two rows."""

from collections.abc import Sequence
from typing import Any

from discord import ButtonStyle

from bot.cards import finds, rolls, searches
from bot.cards.buttons import Action, Button
from bot.cards.ways import CARDS
from bot.model.results import Offers
from bot.model.rolls import EverydayView
from bot.model.searches import HiddenSearch, OpenSearch
from bot.model.views import RoomShown, View
from bot.model.ways import AttemptView, WayKey

MOST_AT_A_DOOR = 8


def rows(view: View, ref: int, offers: Offers, *, gm_view: bool = False) -> list[list[Button]]:
    """Return the buttons that follow from the entry on top of a card, and from its door now."""
    last = [finds.result_button(ref)] if offers.my_result else []
    if gm_view:
        last.append(Button("GM view", Action.GM_VIEW, ref))
    if isinstance(view, EverydayView):
        return [rolls.buttons(view, ref) + last]
    if isinstance(view, HiddenSearch | OpenSearch):
        return [searches.buttons(view, ref) + last]
    if isinstance(view, AttemptView):
        return _after_an_attempt(view, ref, offers, last)
    return at_door(ref, offers, last)


def at_door(ref: int, offers: Offers, last: Sequence[Button] = ()) -> list[list[Button]]:
    """Return a door's buttons when no attempt is on top of its card, followed by `last`."""
    quiet, loud = _quiet_and_loud(ref, offers.ways)
    if offers.go_through:
        return [[_go_through(ref), *quiet, *last]]
    return _likeliest_marked([quiet + _leave_it(ref, offers), [*loud, *last]])


def first_of(laid_out: list[list[Button]], most: int) -> list[list[Button]]:
    """Return rows of buttons with only the first `most` of them."""
    kept = [button for row in laid_out for button in row][: max(most, 0)]
    return [[button for button in row if button in kept] for row in laid_out]


def in_room(view: RoomShown, ref: int, searches: int, offers: Offers) -> list[list[Button]]:
    """Return a room's buttons: one for each door in sight, green if it is open, and **Search**."""
    styles = ButtonStyle.secondary, ButtonStyle.success
    doors = [
        Button(name, Action.DOOR, ref, styles[at in view.open], at)
        for at, name in enumerate(view.doors)
    ]
    search = [] if view.outside else [Button("Search", Action.SEARCH, ref, which=searches)]
    return [doors, search + ([finds.result_button(ref)] if offers.my_result else [])]


def _after_an_attempt(
    view: AttemptView[Any], ref: int, offers: Offers, last: list[Button]
) -> list[list[Button]]:
    """Return a door's buttons, led by those of the way on top of its card."""
    verdict = view.verdict
    on_top = CARDS[verdict.way]
    own = [] if verdict.opened else on_top.buttons(verdict, view.detail, ref)
    others = [way for way in offers.ways if CARDS[way].action is not on_top.action]
    quiet, loud = _quiet_and_loud(ref, others)
    if offers.go_through:
        return [[*own, _go_through(ref), *quiet, *last]]
    if verdict.opened:
        return [last]
    leave = _leave_it(ref, offers)
    if not verdict.way.gets_past:
        return _likeliest_marked([own + quiet + leave, loud + last])
    if offers.prepared:
        quiet = [button for button in quiet if button.action is not Action.TRY]
        return _likeliest_marked([own + loud, quiet + last], besides=on_top.action)
    # A typed door's card stays about getting through it.
    return _likeliest_marked([own, loud + leave + last], besides=on_top.action)


def _quiet_and_loud(ref: int, ways: Sequence[WayKey]) -> tuple[list[Button], list[Button]]:
    """Return the buttons of the ways that sound a door out, and of those that set about it."""
    quiet: list[Button] = []
    loud: list[Button] = []
    for way in ways:
        group = loud if way.gets_past and way is not WayKey.OPEN else quiet
        group.append(CARDS[way].button(ref))
    return quiet, loud


def _go_through(ref: int) -> Button:
    return Button("Go through", Action.GO, ref, ButtonStyle.success)


def _leave_it(ref: int, offers: Offers) -> list[Button]:
    """Return **Leave it** at a typed door that is still shut, and otherwise nothing."""
    return [Button("Leave it", Action.LEAVE, ref)] if offers.ways and not offers.prepared else []


def _likeliest_marked(
    laid_out: list[list[Button]], besides: Action | None = None
) -> list[list[Button]]:
    """Make **Disarm** stand out, or else **Open it** or **Force it**, unless a retry does."""
    buttons = [button for row in laid_out for button in row]
    if any(button.style is ButtonStyle.primary for button in buttons):
        return laid_out
    offered = {button.action for button in buttons} - {besides}
    by_likelihood = Action.DISARM_ROLL, Action.TRY, Action.FORCE
    likeliest = next((action for action in by_likelihood if action in offered), None)
    return [
        [
            button._replace(style=ButtonStyle.primary) if button.action is likeliest else button
            for button in row
        ]
        for row in laid_out
    ]
