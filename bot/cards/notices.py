"""Entries that are no roll: doors shown, left, opened and shut, rooms, and changes in FP."""

from dataclasses import replace
from typing import assert_never

from bot.cards import searches, words
from bot.cards.card import Colour, Drawing, PrivateCard, PublicCard, card_of, sentence
from bot.cards.words import Summary
from bot.model import views
from bot.model.searches import Source
from bot.text import agreeing, escape, listed, plural


def draw(view: views.Notice | views.RoomShown) -> Drawing:
    """Draw the embed of an entry that is not a roll."""
    match view:
        case views.Told(door=views.DoorShown() as door):
            return replace(
                searches.told(view), lines=[f"**{escape(door.door)}**", _door_state(door)]
            )
        case views.Told():
            return searches.told(view)
        case views.Monsters(check=check):
            lines = [
                "⚠️ **Monsters come.**" if check.monsters else "**All quiet.**",
                words.monster_dice(check),
            ]
            return Drawing("Monster check", lines, colour=Colour.SCREEN)
        case views.FatigueChange():
            return _fatigue([view])
        case views.DoorShown(open=True):
            return Drawing(f"{words.name(view.door)} {agreeing(view.door, 'stands open')}")
        case views.DoorShown():
            return Drawing(f"In the way: {words.name(view.door)}", [_door_state(view)])
        case views.DoorLeft():
            title = f"{words.name(view.who)} leaves {words.name(view.door)}"
            return Drawing(title, ["The party moves on."])
        case views.DoorMoved():
            return _moved(view)
        case views.Disarmed():
            line = "Nothing was posted. `/undo` sets it again."
            return Drawing(f"Disarmed: {words.name(view.door)}", [line], colour=Colour.SCREEN)
        case views.TrapSprung():
            return Drawing("A trap goes off", [escape(view.trap)], colour=Colour.FAILURE)
        case views.RoomShown():
            return _room(view)
    assert_never(view)


def summary(view: views.Notice | views.RoomShown) -> Summary:
    """An entry that is not a roll, in a few words for the log."""
    match view:
        case views.Told(how_it_works=True):
            return Summary("The GM", f"tells how {view.subject or 'it'} works", view.text)
        case views.Told():
            verb = "heard" if view.source is Source.SOUND else "found"
            thing = "a trap" if view.source is Source.TRAP else "something"
            return Summary(listed(view.finders), f"{verb} {thing}", view.text)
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
        case views.TrapSprung():
            return Summary("A trap", f"goes off at {view.door}", view.trap)
        case views.Disarmed():
            return Summary("The GM", f"marks the trap on {view.door} as disarmed")
        case views.RoomShown():
            if view.outside:
                return Summary("The party", f"leaves a {view.kind}")
            seen = f"sees {', '.join(view.doors)}" if view.doors else ""
            place = view.room or f"a {view.kind}"
            return Summary("The party", f"enters {place}", seen)
    assert_never(view)


def fatigue_changes(changes: list[views.PlayerView | views.GmView]) -> PublicCard | PrivateCard:
    """The card of a `/rest` or `/fp`. It is private if any of the changes is hidden."""
    return card_of(changes, _fatigue)


def _fatigue(entries: list[views.View]) -> Drawing:
    """The embed of a rest or a change in FP, with a line for each character."""
    changes = [each for each in entries if isinstance(each, views.FatigueChange)]
    minutes = changes[0].minutes
    lines = [
        f"**{escape(each.who)}** {words.fp_change(each.before, each.after)}: "
        f"{words.fatigue_state(each.after)}"
        for each in changes
    ]
    return Drawing(f"{minutes:,} minutes' rest" if minutes else "Fatigue", lines)


def _moved(view: views.DoorMoved) -> Drawing:
    """The embed of a door that was opened or shut with no roll."""
    state = agreeing(view.door, "opens" if view.opened else "is shut")
    title = f"{words.name(sentence(view.door))} {state}"
    footer = f"Announced by {view.who}."
    if view.opened:
        return Drawing(title, colour=Colour.SUCCESS, footer=footer)
    bar = f"Its bar or wedge is now {view.bar}." if view.bar else ""
    return Drawing(title, [bar], footer=footer)


def _door_state(door: views.DoorShown) -> str:
    """A sentence about whether a door is open, or else how strong it is."""
    if door.open:
        return "It stands open."
    return f"{sentence(door.description or 'Only the GM knows how strong it is')}."


def _room(view: views.RoomShown) -> Drawing:
    """The table's embed for entering a room."""
    count = len(view.doors) + view.more
    if view.outside:
        return Drawing(f"The party leaves the {view.kind}", ["The GM says where it goes next."])
    history = "has been here before" if view.again else "has not been here before"
    way_in = f"came in by **{escape(view.came_by)}**, and " if view.came_by else ""
    lines = [
        f"It {way_in}{history}.",
        f"\n{escape(view.text)}\n" if view.text else "",
        f"**{plural(count, 'door')} in sight.** Tap to go to {'one' if count > 1 else 'it'}."
        if count
        else "No door is in sight.",
    ]
    footer = "For a door with no button, add door to your command." if view.more else ""
    return Drawing(f"The party enters a {view.kind}", lines, footer=footer)
