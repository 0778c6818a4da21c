"""Any entry's card with its buttons, for the table and for the GM, and its line in a log."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Any, TypeAlias

from discord import ButtonStyle
from msgspec import structs

from bot.cards import finds, notices, prepared, rolls, searches, words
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
from bot.cards.ways import CARDS
from bot.cards.ways.way import cost_of_a_retry
from bot.cards.words import Summary
from bot.model.results import GmEntry, Offers, PublicEntry, Tally
from bot.model.rolls import DiceRoll, EverydayView
from bot.model.searches import HiddenSearch, OpenSearch, Search, SearchView, Source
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

_Rows: TypeAlias = list[list[Button]]

_MOST_BUTTONS_AT_A_DOOR = 8
_LIKELIEST_FIRST = Action.DISARM_ROLL, Action.TRY, Action.FORCE
_REVEALS = {
    Revealed.ROLL: ("Reveal", Action.REVEAL, ButtonStyle.secondary),
    Revealed.RESULT: ("Reveal the result alone", Action.REVEAL_RESULT, ButtonStyle.secondary),
    Revealed.DOOR: ("Reveal with the door's strength", Action.REVEAL_DOOR, ButtonStyle.danger),
}


class Hint(Enum):
    """A mistake that the roller may just have made, which the card's footer says how to mend."""

    DOOR = auto()  # A typed door may have been taken for the last one.
    ANSWER = auto()  # A form's answer is remembered from now on.


def draw(view: View) -> Drawing:
    if isinstance(view, AttemptView):
        return CARDS[view.verdict.way].draw(view.verdict, view.detail)
    if isinstance(view, EverydayView):
        return rolls.draw(view)
    if isinstance(view, SearchView):
        return searches.draw(view)
    return notices.draw(view)


def summary(view: View) -> Summary:
    if isinstance(view, AttemptView):
        return CARDS[view.verdict.way].summary(view.verdict, view.detail)
    if isinstance(view, EverydayView):
        return rolls.summary(view)
    if isinstance(view, SearchView):
        return searches.summary(view)
    return notices.summary(view)


def public(entry: PublicEntry, hint: Hint | None = None, *, pressed: bool = False) -> PublicCard:
    """The table's card of an entry, with a line for each earlier one at its door or in its room.

    After a press, a search with no verdict to show is only such a line, under the door itself.
    """
    view = entry.view.content
    top = entry.view
    earlier = entry.earlier
    if pressed and entry.door and _awaits_the_gm(view):
        top = entry.door
        earlier = (entry.view, *earlier)

    def draw_with_history(views: list[View]) -> Drawing:
        on_top, *below = views
        drawing = draw(on_top)
        fields = list(drawing.fields)
        sprung = below.pop(0) if entry.sprung else None
        if isinstance(sprung, TrapSprung):
            fields.append(words.passage("⚠️ A trap goes off", sprung.trap))
        if entry.forcers:
            fields.append(_forcing_field(entry.forcers, shut=bool(entry.offers.ways)))
        if below:
            fields.append(Field("So far", fit(map(_short_line, below)), inline=False))
        rolled_by = f"Rolled by {entry.stand_in}." if entry.stand_in else ""
        footer = words.joined("\n", drawing.footer, _advice(hint, view, drawing), rolled_by)
        return replace(drawing, fields=fields, footer=footer, heading=_public_heading(entry))

    trap = [entry.sprung] if entry.sprung else []
    drawing = public_drawing([top, *trap, *earlier], draw_with_history)
    if entry.revealed:
        return PublicCard(drawing=drawing)
    if isinstance(view, RoomShown):
        rows = _room_rows(view, entry)
    else:
        rows = _players_rows(top.content, entry.ref, entry.offers, gm_view=entry.gm_view)
    return PublicCard(drawing=drawing, buttons=in_rows(*rows))


def _awaits_the_gm(view: View) -> bool:
    """Whether an entry is a search whose verdict only the GM has."""
    detail = _detail(view)
    if isinstance(detail, OpenSearch):
        return not detail.judged
    return isinstance(detail, HiddenSearch)


def _detail(view: View) -> object:
    """What came of an attempt at a door, or else the entry itself. Either may be a search."""
    return view.detail if isinstance(view, AttemptView) else view


def _public_heading(entry: PublicEntry) -> str:
    """The line over the title: that the entry was revealed, or the door that a find is at."""
    if entry.revealed:
        return "Revealed by the GM"
    view = entry.view.content
    door = entry.door.content if entry.door else None
    if isinstance(view, Told) and view.door is None and isinstance(door, DoorShown):
        return door.door
    return ""


def _forcing_field(forcers: Sequence[Tally], *, shut: bool) -> Field:
    lines = []
    for forcer in forcers:
        line = f"**{escape(forcer.who, 60)}**: {plural(forcer.attempts, 'attempt')}"
        if forcer.way is WayKey.FORCE:  # An old-school retry is free.
            line += f", {forcer.fp_spent} FP"
            if shut:
                line += f" (next: {cost_of_a_retry(forcer.attempts, tires=forcer.tires)})"
        lines.append(line)
    return Field("Forcing", fit(lines), inline=False)


def _short_line(view: View) -> str:
    """An entry in fewer words than the log's, and without the name of the card's door."""
    if isinstance(view, AttemptView):
        view = structs.replace(view, verdict=structs.replace(view.verdict, door="it"))
    elif isinstance(view, DoorLeft | DoorMoved | TrapSprung):
        view = structs.replace(view, door="it")
    said = summary(view)
    is_a_retry = said.attempt is not None and said.attempt > 1
    action = f"{said.action} #{said.attempt}" if is_a_retry else said.action
    line = said._replace(action=action, attempt=None).markdown(brief=True)
    return f"{line} · {said.fp_cost} FP" if said.fp_cost else line


def _advice(hint: Hint | None, view: View, drawing: Drawing) -> str:
    """A sentence on how to mend the mistake in `hint`, or "" where it cannot be mended."""
    if not isinstance(view, AttemptView):
        return ""
    # The ways that cannot open a door are hidden, so only a GM could undo one.
    if hint is Hint.ANSWER and view.verdict.way.gets_past:
        return "A slip in the form? /undo, and the button asks again."
    if hint is Hint.DOOR and view.verdict.attempts > 1:
        counted = any(field.name == "Attempt" for field in drawing.fields)
        steps = "/undo, then send" if counted else "Send"
        return f"A different door? {steps} the line again with new."
    return ""


def private(entry: GmEntry, hint: Hint | None = None, *, delivered: bool = False) -> PrivateCard:
    """The GM's card of an entry, with its secrets and the GM's buttons.

    One that is `delivered` away from its table says where it is from.
    """
    drawing = _for_the_gm(entry, hint)
    heading = words.BEHIND_THE_SCREEN + (" (undone)" if entry.void else "")
    return PrivateCard(
        content=f"From <#{entry.table_id}>:" if delivered else None,
        drawing=replace(drawing, fields=_gm_fields(entry, drawing.fields), heading=heading),
        buttons=[] if entry.void else in_rows(*_gm_rows(entry)),
    )


def _for_the_gm(entry: GmEntry, hint: Hint | None) -> Drawing:
    """Draw an entry for a GM. One that only puts a door before the party is drawn as that door."""
    view = entry.view.content
    if entry.door and isinstance(view, DoorShown | Told):
        return prepared.draw(entry.door)
    drawing = draw(view)
    lines = list(drawing.lines)
    footer = words.joined("\n", drawing.footer, _advice(hint, view, drawing))
    if isinstance(view, DoorMoved):
        if entry.door and not view.opened:
            # The table's card cannot say what a bar does to a door of secret strength.
            lines.append(f"Now: {entry.door.description}.")
        if entry.unseen:
            footer = "Nothing was posted: the party has not been shown it."
    return replace(drawing, lines=lines, footer=footer)


def _gm_fields(entry: GmEntry, own: Sequence[Field]) -> list[Field]:
    """An entry's `own` fields, with what it set off and what the GM should recall of its door."""
    view = entry.view.content
    fields = [words.passage("⚠️ Its trap goes off", entry.trap)] if entry.trap else []
    fields += own
    if entry.monsters:
        mark = "⚠️ " if entry.monsters.monsters else ""
        fields.append(Field("Monster check", mark + words.monsters(entry.monsters), inline=False))
    if entry.door and isinstance(view, DoorShown | Told):
        return fields  # The door's own card has its trap and its note.
    set_trap = entry.door.door.trap if entry.door else None
    if set_trap and not (entry.trap or _sought_a_trap(view)):
        fields.append(words.passage("Trap, still set", set_trap))
    if entry.note:
        fields.append(words.passage("Your note", entry.note))
    return fields


def _sought_a_trap(view: View) -> bool:
    search = _detail(view)
    return isinstance(search, Search) and search.finds[0].source is Source.TRAP


def _gm_rows(entry: GmEntry) -> _Rows:
    """The GM's buttons, after the players' if the table has no card on which to play on."""
    view = entry.view.content
    detail = _detail(view)
    rows = finds.button_rows(detail, entry.ref) if isinstance(detail, Search) else []
    reveals = [_REVEALS[how_much] for how_much in entry.hides]
    rows.append([Button(label, action, entry.ref, style) for label, action, style in reveals])
    if entry.door:
        rows.append(prepared.gm_buttons(entry.door.door, entry.ref, entry.exit))
    by_the_party = isinstance(detail, Search) and detail.party
    if not entry.unseen or by_the_party or isinstance(view, Disarmed):
        return rows
    players_rows = _players_rows(view, entry.ref, replace(entry.offers, go_through=False))
    if entry.door:
        room = max(_MOST_BUTTONS_AT_A_DOOR - sum(map(len, rows)), 0)
        kept = [button for row in players_rows for button in row][:room]
        players_rows = [[button for button in row if button in kept] for row in players_rows]
    return players_rows + rows


def _room_rows(view: RoomShown, entry: PublicEntry) -> _Rows:
    """A room's buttons: one for each door in sight, green if it is open, and **Search**."""
    doors = []
    for which, name in enumerate(view.doors):
        style = ButtonStyle.success if which in view.open else ButtonStyle.secondary
        doors.append(Button(name, Action.DOOR, entry.ref, style, which))
    others = []
    if not view.outside:
        others.append(Button("Search", Action.SEARCH, entry.ref, which=entry.searches))
    if entry.offers.my_result:
        others.append(finds.result_button(entry.ref))
    return [doors, others]


def _players_rows(view: View, ref: int, offers: Offers, *, gm_view: bool = False) -> _Rows:
    """The buttons that follow from the entry on top of a card, and from its door now."""
    last = [finds.result_button(ref)] if offers.my_result else []
    if gm_view:
        last.append(Button("GM view", Action.GM_VIEW, ref))
    if isinstance(view, AttemptView):
        return _attempt_rows(view, ref, offers, last)
    if isinstance(view, DiceRoll):
        return [[Button("Roll again", Action.ROLL_AGAIN, ref), *last]]
    if _awaits_the_gm(view):
        return [[finds.result_button(ref), *last]]
    if isinstance(view, EverydayView | OpenSearch):
        return [last]
    quiet, loud = _quiet_and_loud(ref, offers.ways)
    if offers.go_through:
        return [[_go_through(ref), *quiet, *last]]
    return _likeliest_marked([quiet + _leave_it(ref, offers), loud + last])


def _attempt_rows(view: AttemptView[Any], ref: int, offers: Offers, last: list[Button]) -> _Rows:
    """A door's buttons, led by those of the way that was just tried, and ending with `last`."""
    verdict = view.verdict
    tried = CARDS[verdict.way]
    own = [] if verdict.opened else tried.buttons(verdict, view.detail, ref)
    other_ways = [way for way in offers.ways if CARDS[way].action is not tried.action]
    quiet, loud = _quiet_and_loud(ref, other_ways)
    if offers.go_through:
        return [[*own, _go_through(ref), *quiet, *last]]
    if verdict.opened:
        return [last]
    leave = _leave_it(ref, offers)
    if not verdict.way.gets_past:
        return _likeliest_marked([own + quiet + leave, loud + last])
    if offers.prepared:
        quiet = [button for button in quiet if button.action is not Action.TRY]
        return _likeliest_marked([own + loud, quiet + last], besides=tried.action)
    # A typed door's card stays about getting through it.
    return _likeliest_marked([own, loud + leave + last], besides=tried.action)


def _quiet_and_loud(ref: int, ways: Sequence[WayKey]) -> tuple[list[Button], list[Button]]:
    """The buttons of the ways that sound a door out, and of those that set about it."""
    quiet: list[Button] = []
    loud: list[Button] = []
    for way in ways:
        group = loud if way.gets_past and way is not WayKey.OPEN else quiet
        group.append(CARDS[way].button(ref))
    return quiet, loud


def _go_through(ref: int) -> Button:
    return Button("Go through", Action.GO, ref, ButtonStyle.success)


def _leave_it(ref: int, offers: Offers) -> list[Button]:
    """**Leave it** at a typed door that is still shut, and otherwise nothing."""
    return [Button("Leave it", Action.LEAVE, ref)] if offers.ways and not offers.prepared else []


def _likeliest_marked(rows: _Rows, besides: Action | None = None) -> _Rows:
    """Make **Disarm** stand out, or else **Open it** or **Force it**, unless a retry does."""
    buttons = [button for row in rows for button in row]
    if any(button.style is ButtonStyle.primary for button in buttons):
        return rows
    offered = {button.action for button in buttons} - {besides}
    likeliest = next((action for action in _LIKELIEST_FIRST if action in offered), None)

    def marked(button: Button) -> Button:
        return button._replace(style=ButtonStyle.primary) if button.action is likeliest else button

    return [[marked(button) for button in row] for row in rows]
