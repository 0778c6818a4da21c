"""Entries that are no roll: doors shown, left, opened and shut, rooms, and changes in FP."""

from dataclasses import replace
from typing import assert_never

from bot.cards import finds, words
from bot.cards.card import Colour, Drawing, sentence
from bot.cards.summary import Summary
from bot.model import views
from bot.model.searches import Source
from bot.text import escape, listed, plural


def draw(view: views.Notice | views.RoomShown) -> Drawing:
    match view:
        case views.Told(door=door):
            drawing = finds.told(view)
            return (
                replace(drawing, lines=[f"**{escape(door.door)}**", _standing(door)])
                if door
                else drawing
            )
        case views.Monsters(check=check):
            return Drawing("Monster check", [words.monsters(check)], colour=Colour.SCREEN)
        case views.FatigueChange():
            return fatigue_changes([view])
        case views.DoorShown():
            title = (
                words.name(view.door) + " stands open"
                if view.open
                else f"In the way: {words.name(view.door)}"
            )
            return Drawing(title, ["" if view.open else _standing(view)])
        case views.DoorLeft():
            return Drawing(
                f"{words.name(view.who)} leaves {words.name(view.door)}", ["The party moves on."]
            )
        case views.DoorMoved():
            title = f"{words.name(sentence(view.door))} {'opens' if view.opened else 'is shut'}"
            bar = f"It now has a {view.bar} bar or wedge." if view.bar else ""
            return Drawing(
                title,
                [bar],
                colour=Colour.SUCCESS if view.opened else Colour.NEUTRAL,
                footer=f"So says {view.who}.",
            )
        case views.Disarmed():
            line = "Nothing was posted. `/undo` sets it again."
            return Drawing(f"Disarmed: {words.name(view.door)}", [line], colour=Colour.SCREEN)
        case views.RoomShown():
            return _room(view)
    assert_never(view)


def summary(view: views.Notice | views.RoomShown) -> Summary:
    match view:
        case views.Told(how_it_works=True):
            return Summary("The GM", "tells how it works", view.text)
        case views.Told():
            verb = "heard" if view.source is Source.SOUND else "found"
            return Summary(listed(view.finders), f"{verb} something", view.text)
        case views.Monsters():
            return Summary("The GM", "checks for monsters", words.monsters(view.check))
        case views.FatigueChange():
            action = words.fp_change(view.before, view.after) + (
                " by resting" if view.minutes else ""
            )
            return Summary(view.who, action, words.fp_left(view.after))
        case views.DoorShown():
            return (
                Summary(view.who, f"goes to {view.door}")
                if view.who
                else Summary("The GM", f"shows {view.door}")
            )
        case views.DoorLeft():
            return Summary(view.who, f"leaves {view.door}")
        case views.DoorMoved():
            return Summary(view.who, f"{'opens' if view.opened else 'shuts'} {view.door}")
        case views.Disarmed():
            return Summary("The GM", f"marks the trap on {view.door} as disarmed")
        case views.RoomShown():
            return Summary("The party", "enters a room", ", ".join(view.doors))
    assert_never(view)


def fatigue_changes(changes: list[views.FatigueChange]) -> Drawing:
    minutes = changes[0].minutes
    lines = [
        f"**{escape(each.who)}** {words.fp_change(each.before, each.after)}: "
        f"{words.standing(each.after)}"
        for each in changes
    ]
    return Drawing(f"{minutes:,} minutes' rest" if minutes else "Fatigue", lines)


def _standing(door: views.DoorShown) -> str:
    if door.open:
        return "It stands open."
    return f"{sentence(door.description or 'How strong it is, only the GM knows')}."


def _room(view: views.RoomShown) -> Drawing:
    count = len(view.doors) + view.more
    line = f"{plural(count, 'door')} in sight." if count else "No door is in sight."
    footer = "Name any other with door, as in /force door:…" if view.more else ""
    return Drawing(
        "The party enters a room", [f"{line} `/search` looks for what is hidden."], footer=footer
    )
