"""Any entry's card with its buttons, for the table and for the GM, and its line in a log."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Any, TypeVar

from discord import ButtonStyle
from msgspec import structs

from bot.cards import notices, prepared, rolls, searches, words
from bot.cards import searches as searches_cards
from bot.cards.card import (
    Action,
    Button,
    Drawing,
    Field,
    PrivateCard,
    PublicCard,
    fit,
    in_rows,
    public_drawing,
)
from bot.cards.searches import button_rows, has_a_trap, result_button
from bot.cards.ways import CARDS
from bot.cards.ways.way import cost_of_a_retry
from bot.cards.words import Summary
from bot.model.results import GmEntry, Offers, PublicEntry, Tally
from bot.model.rolls import EverydayView
from bot.model.searches import HiddenSearch, OpenSearch, Search, SearchView
from bot.model.views import (
    Disarmed,
    DoorLeft,
    DoorMoved,
    DoorShown,
    Revealed,
    RoomShown,
    Told,
    TrapSprung,
    View,
)
from bot.model.ways import AttemptView, WayKey
from bot.text import escape, plural


def draw(view: View) -> Drawing:
    """Draw the embed of any kind of entry."""
    if isinstance(view, AttemptView):
        return CARDS[view.verdict.way].draw(view.verdict, view.detail)
    if isinstance(view, EverydayView):
        return rolls.draw(view)
    return searches_cards.draw(view) if isinstance(view, SearchView) else notices.draw(view)


def summary(view: View) -> Summary:
    """Any kind of entry in a few words, for a line of the log."""
    if isinstance(view, AttemptView):
        return CARDS[view.verdict.way].summary(view.verdict, view.detail)
    if isinstance(view, EverydayView):
        return rolls.summary(view)
    return searches_cards.summary(view) if isinstance(view, SearchView) else notices.summary(view)


def so_far(views: Sequence[View]) -> list[Field]:
    """Return the field with a line for each entry, or nothing if there are none."""
    return [Field("So far", fit(map(_line, views)), inline=False)] if views else []


def tally(forcers: Sequence[Tally], *, shut: bool) -> list[Field]:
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


MOST_AT_A_DOOR = 8


def offered_rows(
    view: View, ref: int, offers: Offers, *, gm_view: bool = False
) -> list[list[Button]]:
    """Return the buttons that follow from the entry on top of a card, and from its door now."""
    last = [result_button(ref)] if offers.my_result else []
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
    return [doors, search + ([result_button(ref)] if offers.my_result else [])]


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


DrawingT = TypeVar("DrawingT", bound=Drawing)

_REVEALS = {
    Revealed.ROLL: ("Reveal", Action.REVEAL, ButtonStyle.secondary),
    Revealed.RESULT: ("Reveal the result alone", Action.REVEAL_RESULT, ButtonStyle.secondary),
    Revealed.DOOR: ("Reveal with the door's strength", Action.REVEAL_DOOR, ButtonStyle.danger),
}


class Hint(Enum):
    """A mistake that the roller may just have made, which the card's footer says how to mend."""

    DOOR = auto()  # A typed door may have been taken for the last one.
    ANSWER = auto()  # A form's answer is remembered from now on.


def public(entry: PublicEntry, hint: Hint | None = None, *, pressed: bool = False) -> PublicCard:
    """The table's card of an entry, with a line for each earlier one at its door or in its room.

    After a press, a hidden roll is only such a line, under the door itself.
    """
    view, ref = entry.view.content, entry.ref
    top, lines = entry.view, [*entry.earlier]
    if pressed and entry.door and is_quiet(view):
        top, lines = entry.door, [entry.view, *lines]
    sprung = [entry.sprung] if entry.sprung else []

    def whole(views: list[View]) -> Drawing:
        drawing = _hinted(draw(views[0]), view, hint)
        traps = [each for each in views[1 : 1 + len(sprung)] if isinstance(each, TrapSprung)]
        fields = [words.passage("⚠️ A trap goes off", each.trap) for each in traps]
        fields += tally(entry.forcers, shut=bool(entry.offers.ways))
        fields += so_far(views[1 + len(sprung) :])
        return replace(drawing, fields=[*drawing.fields, *fields])

    drawing = public_drawing([top, *sprung, *lines], whole)
    if entry.stand_in:
        drawing = _with_footer(drawing, f"Rolled by {entry.stand_in}.")
    if entry.revealed:
        return PublicCard(drawing=replace(drawing, heading="Revealed by the GM"))
    if isinstance(view, Told) and entry.door and isinstance(door := entry.door.content, DoorShown):
        drawing = replace(drawing, heading="" if view.door else door.door)
    if isinstance(view, RoomShown):
        rows = in_room(view, ref, entry.searches, entry.offers)
    else:
        rows = offered_rows(top.content, ref, entry.offers, gm_view=entry.gm_view)
    return PublicCard(drawing=drawing, buttons=in_rows(*rows))


def private(entry: GmEntry, hint: Hint | None = None, *, delivered: bool = False) -> PrivateCard:
    """The GM's card of an entry, with its secrets and the GM's buttons."""
    view, ref, door = entry.view.content, entry.ref, entry.door
    drawing = _hinted(draw(view), view, hint)
    if door and isinstance(view, DoorShown | Told):
        drawing = prepared.drawing(door)
    elif door and isinstance(view, DoorMoved) and not view.opened:
        # The table's card cannot say what a bar does to a door of secret strength.
        drawing = replace(drawing, lines=[*drawing.lines, f"Now: {door.description}."])
    if entry.unseen and isinstance(view, DoorMoved):
        drawing = replace(drawing, footer="Nothing was posted: the party has not been shown it.")
    fields = [words.passage("⚠️ Its trap goes off", entry.trap)] if entry.trap else []
    fields += drawing.fields
    if entry.monsters:
        mark = "⚠️ " if entry.monsters.monsters else ""
        fields.append(Field("Monster check", mark + words.monsters(entry.monsters), inline=False))
    detail = view.detail if isinstance(view, AttemptView) else view
    if door and not isinstance(view, DoorShown | Told):
        trap_shown = bool(entry.trap) or (isinstance(detail, Search) and has_a_trap(detail))
        fields += prepared.reminders(door.door, entry.note, trap_shown=trap_shown)
    elif entry.note and not door:
        fields.append(words.passage("Your note", entry.note))
    by_the_party = isinstance(detail, Search) and detail.party
    played_here = entry.unseen and not (isinstance(view, Disarmed) or by_the_party)
    rows = [
        *(button_rows(detail, ref) if isinstance(detail, Search) else ()),
        [
            Button(label, action, ref, style)
            for label, action, style in map(_REVEALS.__getitem__, entry.hides)
        ],
        prepared.gm_buttons(door.door, ref, entry.exit) if door else [],
    ]
    if played_here:
        players_rows = offered_rows(view, ref, replace(entry.offers, go_through=False))
        room = MOST_AT_A_DOOR - sum(map(len, rows))
        rows = [*(first_of(players_rows, room) if door else players_rows), *rows]
    heading = words.BEHIND_THE_SCREEN + (" (undone)" if entry.void else "")
    return PrivateCard(
        content=f"From <#{entry.table_id}>:" if delivered else None,
        drawing=replace(drawing, fields=fields, heading=heading),
        buttons=[] if entry.void else in_rows(*rows),
    )


def _hinted(drawing: Drawing, view: View, hint: Hint | None) -> Drawing:
    """Add a footer that says how to mend the mistake in `hint`, where it can be mended."""
    if hint is None or not isinstance(view, AttemptView):
        return drawing
    if hint is Hint.ANSWER:
        if not view.verdict.way.gets_past:  # It was hidden, so only a GM could undo it.
            return drawing
        return _with_footer(drawing, "A slip in the form? /undo, and the button asks again.")
    if view.verdict.attempts <= 1:
        return drawing
    made = any(field.name == "Attempt" for field in drawing.fields)
    advice = "/undo, then send" if made else "Send"
    return _with_footer(drawing, f"A different door? {advice} the line again with new.")


def _with_footer(drawing: DrawingT, line: str) -> DrawingT:
    return replace(drawing, footer=f"{drawing.footer}\n{line}".strip())
