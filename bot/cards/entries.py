"""Any entry's card: the table's, and the GM's."""

from dataclasses import replace
from enum import Enum, auto
from typing import TypeVar

from discord import ButtonStyle

from bot.cards import finds, offers, words
from bot.cards.buttons import Action, Button, in_rows
from bot.cards.card import Drawing, Field, PrivateCard, PublicCard, public_drawing
from bot.cards.drawing import draw, is_quiet, so_far, tally
from bot.cards.dungeon import prepared
from bot.model.results import GmEntry, PublicEntry
from bot.model.searches import Search
from bot.model.views import (
    Disarmed,
    DoorMoved,
    DoorShown,
    Revealed,
    RoomShown,
    Told,
    TrapSprung,
    View,
)
from bot.model.ways import AttemptView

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
        rows = offers.in_room(view, ref, entry.searches, entry.offers)
    else:
        rows = offers.rows(top.content, ref, entry.offers, gm_view=entry.gm_view)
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
        trap_shown = bool(entry.trap) or (isinstance(detail, Search) and finds.has_a_trap(detail))
        fields += prepared.reminders(door, entry.note, trap_shown=trap_shown)
    elif entry.note and not door:
        fields.append(words.passage("Your note", entry.note))
    by_the_party = isinstance(detail, Search) and detail.party
    played_here = entry.unseen and not (isinstance(view, Disarmed) or by_the_party)
    rows = [
        *(finds.button_rows(detail, ref) if isinstance(detail, Search) else ()),
        [
            Button(label, action, ref, style)
            for label, action, style in map(_REVEALS.__getitem__, entry.hides)
        ],
        prepared.gm_buttons(door, ref, entry.exit) if door else [],
    ]
    if played_here:
        players_rows = offers.rows(view, ref, replace(entry.offers, go_through=False))
        room = offers.MOST_AT_A_DOOR - sum(map(len, rows))
        rows = [*(offers.first_of(players_rows, room) if door else players_rows), *rows]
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
