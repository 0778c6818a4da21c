"""The dungeon as its GM sees it: doors, rooms and what is hidden in them."""

from itertools import groupby

from discord import ButtonStyle

from bot.cards import door_forms, words
from bot.cards.buttons import Action, Button
from bot.cards.card import Colour, Drawing, Field, PrivateCard, fit, sentence
from bot.model.answers import DoorList, PreparedDoor, RoomReport, SecretsShown
from bot.model.cells import door_cells, feature_cells
from bot.model.doors import DoorState
from bot.model.settings import Feature
from bot.text import escape, key

_PROSE = {"trap": "Trap", "sound": "Sound", "works": "How it works", "note": "Your note"}
_IN_THE_DESCRIPTION = {"lock", "metal", "bar", "stuck", "modifier", "target", "secret", "room"}


def drawing(door: PreparedDoor, done: str = "") -> Drawing:
    spec, cells = door.spec, door_cells(door.spec)
    strength = "secret strength" if spec.secret else "known strength"
    standing = [
        door.condition.state,
        strength,
        "shown" if door.shown else "not shown yet",
        *_played(door),
    ]
    rooms = " and ".join(f"**{escape(room)}**" for room in spec.room)
    lines = [
        " · ".join([sentence(door.description), *_numbers(door)]),
        f"{sentence(', '.join(standing))}.",
        rooms and f"{'Joins' if spec.room[1:] else 'In'} {rooms}.",
        *words.warnings(door.warnings),
    ]
    fields = [words.passage(title, cells[name]) for name, title in _PROSE.items() if name in cells]
    title = f"{done}: {words.name(door.name)}" if done else words.name(door.name)
    return Drawing(title, lines, fields, Colour.SCREEN, "" if door.shown else _how_it_appears(door))


def saved(door: PreparedDoor, done: str) -> PrivateCard:
    return PrivateCard(drawing=drawing(door, done), buttons=door_forms.buttons(door))


def reminders(door: PreparedDoor, note: str | None, *, trap_shown: bool) -> list[Field]:
    """What a GM should have in mind while the door is tried."""
    trap = None if trap_shown or door.condition.disarmed else door.spec.trap
    texts = {"Trap, still set": trap, "Your note": note}
    return [words.passage(title, text) for title, text in texts.items() if text]


def word_buttons(door: PreparedDoor, ref: int, exit_side: int | None) -> list[Button]:
    buttons = []
    if exit_side is not None:
        buttons.append(Button("Go through", Action.GO_THROUGH, ref, ButtonStyle.primary, exit_side))
    buttons += [Button("It opens", Action.OPEN, ref), Button("Shut it", Action.SHUT, ref)]
    if door.spec.trap and not door.condition.disarmed:
        buttons.append(Button("Disarmed", Action.DISARM, ref))
    return buttons


def key_page(page: DoorList) -> PrivateCard:
    lines = []
    for room, group in groupby(page.lines, lambda line: key(line.room or "")):
        things = list(group)
        if room:
            lines.append(f"__{escape(things[0].room or '', 90)}__")
        lines += [_line(each.thing, 24) for each in things]
    nothing = ["None. `/door add` prepares one, and `/door import` a whole dungeon."]
    turns = [("Back", page.number - 1)] if page.number else []
    turns += [("More", page.number + 1)] if page.more else []
    buttons = [
        Button(label, Action.DOOR_PAGE, number)
        if page.room is None
        else Button(label, Action.ROOM_PAGE, page.room, which=number)
        for label, number in turns
    ]
    return PrivateCard(
        drawing=Drawing("Prepared doors", lines or nothing, colour=Colour.SCREEN), buttons=buttons
    )


def room(report: RoomReport) -> PrivateCard:
    most = 1000 // max(len(report.doors) + len(report.features), 1) + 20
    lines = [_line(door, most, report.name) for door in report.doors]
    secrets = fit(_line(feature, most) for feature in report.features)
    if not (lines or secrets):
        lines = [f"Nothing is prepared here.{report.hint}"]
    fields = [Field("Secrets", secrets, inline=False)] if secrets else []
    return PrivateCard(
        drawing=Drawing(
            words.name(report.name), lines, fields, Colour.SCREEN, heading="Behind the screen"
        )
    )


def secrets(shown: SecretsShown) -> PrivateCard:
    if not shown.features:
        where = f"in {escape(shown.room)}" if shown.room else "here"
        return PrivateCard(
            f"There is nothing to find {where}. `/gm secret feature:…` hides something."
        )
    lines = words.warnings(shown.warnings)
    if shown.replaced:
        lines.append(
            f"This replaces **{escape(shown.replaced, 200)}**. To keep several, give each a `room`."
        )
    lines += [_line(feature, 1500 // len(shown.features) + 20) for feature in shown.features]
    title = f"To find in {words.name(shown.room)}" if shown.room else "To find here"
    return PrivateCard(drawing=Drawing(title, lines, colour=Colour.SCREEN))


def _line(thing: PreparedDoor | Feature, most: int, seen_from: str | None = None) -> str:
    """Only what is unusual. `most` is the room for each piece of prose."""
    if isinstance(thing, Feature):
        cells = feature_cells(thing)
        name = f"🔍 **{escape(cells.pop('feature', 'Circumstances alone'), max(most, 90))}**"
        facts = [f"{option} {_minus(cells[option])}" for option in cells if option not in _PROSE]
        if thing.bonus or thing.target is not None:
            facts[-1] += f" ({thing.method})"
        facts += ["found"] if thing.found else []
    else:
        cells, name = door_cells(thing.spec), f"**{escape(thing.name, 90)}**"
        beyond = [room for room in thing.spec.room if seen_from and key(room) != key(seen_from)]
        name += f" → {escape(beyond[0], 90)}" if beyond else ""
        facts = [thing.description, *_numbers(thing), *_played(thing)]
        facts += [] if thing.spec.secret else ["known strength"]
        facts += [thing.condition.state] if thing.condition.state is not DoorState.SHUT else []
        facts += ["shown"] if thing.shown and not seen_from else []
    prose = [f"{option}: {escape(cells[option], most)}" for option in _PROSE if option in cells]
    if seen_from:
        return "\n↳ ".join([f"{name}: {', '.join(facts)}", *prose])
    details = " · ".join(filter(None, [", ".join(facts), *prose]))
    return f"{name}: {details}" if details else name


def _numbers(door: PreparedDoor) -> list[str]:
    """Every field with no wording of its own, so that a new one shows without more ado."""
    return [
        name
        if text == "yes"
        else f"{name.upper() if len(name) == 2 else name} {_minus(escape(text, 60))}"
        for name, text in door_cells(door.spec).items()
        if name not in _IN_THE_DESCRIPTION and name not in _PROSE
    ]


def _played(door: PreparedDoor) -> list[str]:
    condition = door.condition
    marks = {
        "unlocked": condition.unlocked,
        f"{condition.damage} HP lost": condition.damage,
        f"{condition.dr_lost} DR lost": condition.dr_lost,
        "trap disarmed": condition.disarmed,
    }
    return [text for text, so in marks.items() if so]


def _minus(text: str) -> str:
    return "−" + text.lstrip("\\-") if text.lstrip("\\").startswith("-") else text


def _how_it_appears(door: PreparedDoor) -> str:
    if not door.spec.room:
        return "Players learn of it when you /door show it."
    return "Players learn of it " + (
        "when a search finds it." if door.spec.concealed else "when you /gm room them there."
    )
