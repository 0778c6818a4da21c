"""Any entry's card with its buttons, for the table and for the GM, and its line in a log."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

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
_LOUD = WayKey.PICK, WayKey.FORCE, WayKey.FEAT, WayKey.BASH
"""The ways that set about a door. The others only sound it out."""
_LIKELIEST_FIRST = WayKey.DISARM, WayKey.OPEN, WayKey.FORCE, WayKey.FEAT
_REVEALS = {
    Revealed.ROLL: ("Reveal", Action.REVEAL, ButtonStyle.secondary),
    Revealed.RESULT: ("Reveal the result alone", Action.REVEAL_RESULT, ButtonStyle.secondary),
    Revealed.DOOR: ("Reveal with the door's strength", Action.REVEAL_DOOR, ButtonStyle.danger),
}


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


def public(entry: PublicEntry, *, pressed: bool = False) -> PublicCard:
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
        retry_note = "" if pressed else _retry_note(entry)
        footer = words.joined("\n", drawing.footer, retry_note, rolled_by)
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


def _retry_note(entry: PublicEntry) -> str:
    """A sentence for a line that was taken for a retry at a typed door, or else ""."""
    view = entry.view.content
    at_a_typed_door = entry.subject and not entry.door
    if at_a_typed_door and isinstance(view, AttemptView) and view.verdict.attempts > 1:
        return "That was a retry. For a different door, add new."
    return ""


def private(entry: GmEntry, *, delivered: bool = False) -> PrivateCard:
    """The GM's card of an entry, with its secrets and the GM's buttons.

    One that is `delivered` away from its table says where it is from.
    """
    drawing = _for_the_gm(entry)
    heading = words.BEHIND_THE_SCREEN + (" (undone)" if entry.void else "")
    return PrivateCard(
        content=f"From <#{entry.table_id}>:" if delivered else None,
        drawing=replace(drawing, fields=_gm_fields(entry, drawing.fields), heading=heading),
        buttons=[] if entry.void else in_rows(*_gm_rows(entry)),
    )


def _for_the_gm(entry: GmEntry) -> Drawing:
    """Draw an entry for a GM. One that only puts a door before the party is drawn as that door."""
    view = entry.view.content
    if entry.door and isinstance(view, DoorShown | Told):
        return prepared.draw(entry.door)
    drawing = draw(view)
    if isinstance(view, DoorMoved) and entry.door and not view.opened:
        # The table's card cannot say what a bar does to a door of secret strength.
        drawing = replace(drawing, lines=[*drawing.lines, f"Now: {entry.door.description}."])
    if isinstance(view, DoorMoved) and entry.unseen:
        drawing = replace(drawing, footer="Nothing was posted: the party has not been shown it.")
    return drawing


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
    if isinstance(view, DiceRoll):
        return [[Button("Roll again", Action.ROLL_AGAIN, ref), *last]]
    if isinstance(view, SearchView) and _awaits_the_gm(view):
        return [[finds.result_button(ref), *last]]
    if isinstance(view, EverydayView | SearchView):
        return [last]
    return _door_rows(view, ref, offers, last)


def _door_rows(view: View, ref: int, offers: Offers, last: list[Button]) -> _Rows:
    """A door's buttons, led by those of any way that was just tried, and ending with `last`."""
    ways = list(offers.ways)
    own = []
    set_about = False
    if isinstance(view, AttemptView):
        tried = CARDS[view.verdict.way]
        set_about = view.verdict.way.gets_past
        ways = [way for way in ways if CARDS[way].action is not tried.action]
        if not view.verdict.opened:
            own = tried.buttons(view.verdict, view.detail, ref)
    if set_about:  # A typed door's card stays about getting through it.
        ways = [way for way in ways if way in _LOUD or (offers.prepared and not way.gets_past)]

    buttons = {way: CARDS[way].button(ref) for way in ways}
    likeliest = next((way for way in _LIKELIEST_FIRST if way in ways), None)
    retry_stands_out = any(button.style is ButtonStyle.primary for button in own)
    if likeliest and not (retry_stands_out or offers.go_through):
        buttons[likeliest] = buttons[likeliest]._replace(style=ButtonStyle.primary)
    quiet = [buttons[way] for way in ways if way not in _LOUD]
    loud = [buttons[way] for way in ways if way in _LOUD]

    if offers.go_through:
        return [[*own, Button("Go through", Action.GO, ref, ButtonStyle.success), *quiet, *last]]
    leave = [Button("Leave it", Action.LEAVE, ref)] if offers.ways and not offers.prepared else []
    if not set_about:
        return [own + quiet + leave, loud + last]
    return [own + loud, quiet + last] if offers.prepared else [own, loud + leave + last]
