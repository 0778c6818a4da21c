"""Entries that are no roll: doors shown, left, opened and shut, rooms, finds told, and FP."""

from collections.abc import Sequence
from typing import assert_never

from bot.cards import finds, words
from bot.cards.card import Colour, Drawing, PrivateCard, PublicCard, card_of
from bot.cards.words import Summary, sentence
from bot.model import views
from bot.model.searches import Source
from bot.text import agreeing, escape, listed, plural


def draw(view: views.Notice | views.RoomShown) -> Drawing:
    match view:
        case views.Told():
            return _told(view)
        case views.Monsters(check=check):
            verdict = "⚠️ **Monsters come.**" if check.monsters else "**All quiet.**"
            lines = [verdict, words.monster_dice(check)]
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
        case views.RoomShown(outside=True):
            return Drawing(f"The party leaves the {view.kind}", ["The GM says where it goes next."])
        case views.RoomShown():
            return _room(view)
    assert_never(view)


def summary(view: views.Notice | views.RoomShown) -> Summary:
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
            how = " by resting" if view.minutes else ""
            return Summary(view.who, _fp_change(view) + how, words.fp_left(view.after))
        case views.DoorShown():
            if view.who:
                return Summary(view.who, f"goes to {view.door}")
            return Summary("The GM", f"shows {view.door}")
        case views.DoorLeft():
            return Summary(view.who, f"leaves {view.door}")
        case views.DoorMoved():
            return Summary(view.who, f"{'opens' if view.opened else 'shuts'} {view.door}")
        case views.Disarmed():
            return Summary("The GM", f"marks the trap on {view.door} as disarmed")
        case views.TrapSprung():
            return Summary("A trap", f"goes off at {view.door}", view.trap)
        case views.RoomShown(outside=True):
            return Summary("The party", f"leaves a {view.kind}")
        case views.RoomShown():
            place = view.room or f"a {view.kind}"
            seen = f"sees {', '.join(view.doors)}" if view.doors else ""
            return Summary("The party", f"enters {place}", seen)
    assert_never(view)


def fatigue_changes(changes: Sequence[views.PlayerView | views.GmView]) -> PublicCard | PrivateCard:
    """The card of a `/rest` or `/fp`. It is private if any of the changes is hidden."""
    return card_of(changes, _fatigue)


def _fatigue(entries: list[views.View]) -> Drawing:
    changes = [entry for entry in entries if isinstance(entry, views.FatigueChange)]
    lines = [
        f"**{escape(change.who)}** {_fp_change(change)}: {words.fatigue_state(change.after)}"
        for change in changes
    ]
    minutes = changes[0].minutes
    return Drawing(f"{minutes:,} minutes' rest" if minutes else "Fatigue", lines)


def _fp_change(change: views.FatigueChange) -> str:
    gained = change.before.lost - change.after.lost
    return f"regains {gained} FP" if gained > 0 else f"spends {-gained} FP"


def _told(view: views.Told) -> Drawing:
    if view.door:
        lines = [f"**{escape(view.door.door)}**", _door_state(view.door)]
    else:
        lines = [escape(view.text)]
    if view.how_it_works:
        title = f"How it works: {escape(view.subject, 200)}" if view.subject else "How it works"
        return Drawing(title, lines, colour=Colour.SUCCESS)
    discovery = finds.discovery(view.source, third_person=len(view.finders) == 1)
    title = f"{escape(listed(view.finders), 200)} {discovery}"
    footer = "Just in time: nothing was tried, rolled or spent." if view.stopped else ""
    return Drawing(title, lines, colour=Colour.SUCCESS, footer=footer)


def _moved(view: views.DoorMoved) -> Drawing:
    state = agreeing(view.door, "opens" if view.opened else "is shut")
    title = f"{words.name(sentence(view.door))} {state}"
    footer = f"Announced by {view.who}."
    if view.opened:
        return Drawing(title, colour=Colour.SUCCESS, footer=footer)
    bar = f"Its bar or wedge is now {view.bar}." if view.bar else ""
    return Drawing(title, [bar], footer=footer)


def _door_state(door: views.DoorShown) -> str:
    if door.open:
        return "It stands open."
    return f"{sentence(door.description or 'Only the GM knows how strong it is')}."


def _room(view: views.RoomShown) -> Drawing:
    way_in = f"came in by **{escape(view.came_by)}**, and " if view.came_by else ""
    history = "has been here before" if view.again else "has not been here before"
    lines = [f"It {way_in}{history}."]
    if view.text:
        lines.append(f"\n{escape(view.text)}\n")
    if count := len(view.doors) + view.more:
        which = "one" if count > 1 else "it"
        lines.append(f"**{plural(count, 'door')} in sight.** Tap to go to {which}.")
    else:
        lines.append("No door is in sight.")
    footer = "For a door with no button, add door to your command." if view.more else ""
    return Drawing(f"The party enters a {view.kind}", lines, footer=footer)
