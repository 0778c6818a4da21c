"""A GM's card for one door, menus of doors, and forms that keep secrets out of the chat box."""

from collections.abc import Iterator, Mapping
from enum import IntEnum

from discord import ButtonStyle

from bot.cards import words
from bot.cards.card import (
    DOWN,
    Action,
    Button,
    ButtonMenu,
    Colour,
    Drawing,
    PrivateCard,
    in_menus,
    in_rows,
)
from bot.cards.forms import Checkbox, Form, FormInput, Menu, TextArea, TextBox
from bot.cards.words import sentence
from bot.model.doors import NEW_DOORS, Door, DoorState, describe_for
from bot.model.plans import door_cells
from bot.model.results import PreparedDoor
from bot.model.settings import System
from bot.text import escape, signed
from rules.gurps.forcing import BARS, LOCKS, METALWORK

PROSE = {"trap": "Trap", "sound": "Sound", "works": "How it works", "note": "Your note"}
"""The title of each of the options that hold a GM's own words."""
_SAID_ELSEWHERE = {
    *("lock", "metal", "bar", "stuck", "kind", "modifier", "target", "base"),
    *("hide_strength", "room", "back", "inside"),
    *PROSE,
}
_ADDED = {
    "pick": "{} to pick",
    "spot": "{} to find the trap",
    "concealed": "concealed ({} to find)",
    "modifier": "{} to find",
    "bonus": "{} to find",
}
_SPELLED = {"dr": "DR", "hp": "HP", "target": "Target"}

_PLAIN = "With nothing chosen at all, it is a plain door, which simply opens."
_NO_LOCK = {"stuck": "No lock, but stuck", "opening": "No door: an archway or a stair"}
_ROOM = TextBox("room", "Room", "3, 7", hint="Its room, or the two that it joins.")
_PARTS = (
    ("lock", "Lock or hinge", LOCKS, _PLAIN),
    ("bar", "Bar or wedge", BARS, None),
    ("metal", "Portcullis or other metalwork", METALWORK, None),
)
_KINDS = {
    "plain": "A plain door",
    "opening": "An archway or a stair",
    "stuck": "A stuck door",
    "locked": "A locked door",
    "bars": "Bars to bend",
}


class Details(IntEnum):
    """The forms that edit a door. There are several, since one holds only five inputs.

    The values are part of button and form ids, so they never change.
    """

    NUMBERS = 0
    TRAP_AND_SOUND = 1
    CONCEALMENT = 2
    SIDES = 3

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()


def saved(prepared: PreparedDoor, done: str) -> PrivateCard:
    """The reply to preparing or changing a door, whose title starts with `done`."""
    door = prepared.door
    show = []
    if door.condition.state is DoorState.SHUT or door.spec.opening:
        show = [Button("Show it", Action.SHOW, prepared.handle, ButtonStyle.primary)]
    # An improvised door is in no room, and the party has met it.
    forms = [Details.NUMBERS, Details.TRAP_AND_SOUND] if door.spec.improvised else list(Details)
    edit = [
        Button(f"{form.title}…", Action.DETAILS, prepared.handle, which=form.value)
        for form in forms
    ]
    return PrivateCard(drawing=draw(prepared, done), buttons=in_rows(show, edit))


def draw(prepared: PreparedDoor, done: str = "") -> Drawing:
    door = prepared.door
    spec = door.spec
    is_shut = door.condition.state is DoorState.SHUT and not spec.opening
    standing = words.joined(
        ", ",
        "shut" if is_shut else "",
        *played(door),
        "secret strength" if spec.secret else "known strength",
        "not shown yet" if door.met is None else "shown",
    )
    lines = [
        f"**{sentence(prepared.description)}**",
        sentence(", ".join(numbers(door))),
        _rooms_line(door),
        f"Opens freely from **{escape(spec.inside)}**" if spec.inside else "",
        f"-# {sentence(standing)}",
        *words.warnings(prepared.warnings),
    ]
    cells = door_cells(spec)
    fields = [words.passage(title, cells[name]) for name, title in PROSE.items() if name in cells]
    title = words.joined(": ", done, words.name(door.title))
    return Drawing(title, lines, fields, Colour.SCREEN, footer=_next_step(door))


def _rooms_line(door: Door) -> str:
    rooms = []
    for room in door.spec.room:
        called = f" (as {escape(door.name_in(room))})" if door.spec.back else ""
        rooms.append(f"**{escape(room)}**{called}")
    if not rooms:
        return ""
    return f"In {rooms[0]}" if len(rooms) == 1 else f"Joins {' and '.join(rooms)}"


def _next_step(door: Door) -> str:
    """A sentence on how to mend an improvised door, or on how the party will meet another."""
    if door.spec.improvised:
        return f"A slip? /door edit {door.title} changes it."
    if door.met is not None or not door.spec.room:
        return ""
    if door.spec.concealed:
        return "The party sees it once a search finds it."
    return "The party sees it once /gm room takes them there."


def numbers(door: Door) -> list[str]:
    """A short phrase for each of a door's numbers, such as "DR 3".

    A field with no wording of its own is shown as it is typed, so a new one cannot be missed.
    """
    cells = door_cells(door.spec).items()
    return [option_phrase(name, text) for name, text in cells if name not in _SAID_ELSEWHERE]


def option_phrase(name: str, text: str) -> str:
    """The phrase for one option and its value, such as "−2 to pick"."""
    if text == "yes":
        return name
    if name == "pick" and text == "no":
        return "cannot be picked"
    is_number = text.removeprefix("-").isdecimal()
    if name in _ADDED and is_number:
        return _ADDED[name].format(signed(int(text)))
    value = words.number(int(text)) if is_number else escape(text, 60)
    return f"{_SPELLED.get(name, name)} {value}"


def played(door: Door) -> list[str]:
    condition = door.condition
    phrases = {
        str(condition.state): condition.state is not DoorState.SHUT,
        "unlocked": condition.unlocked,
        f"{condition.damage} HP lost": condition.damage,
        f"{condition.dr_lost} DR lost": condition.dr_lost,
        "trap disarmed": condition.disarmed,
        "trap sprung": condition.sprung,
    }
    return [phrase for phrase, applies in phrases.items() if applies]


def gm_buttons(door: Door, ref: int, exit_side: int | None) -> list[Button]:
    """The buttons with which a GM goes through, opens, shuts or disarms a door."""
    buttons = []
    if exit_side is not None:
        buttons.append(Button("Go through", Action.GO_THROUGH, ref, ButtonStyle.primary, exit_side))
    if not door.spec.opening:
        if door.state is not DoorState.OPEN:
            buttons.append(Button("It opens", Action.OPEN, ref))
        if door.state is not DoorState.SHUT or door.condition.unlocked:
            buttons.append(Button("Shut it", Action.SHUT, ref))
    if door.trap:
        buttons.append(Button("Disarmed", Action.DISARM, ref))
    return buttons


def new_door_menu(system: System) -> ButtonMenu:
    system_number = list(System).index(system)
    choices = []
    for which, spec in enumerate(NEW_DOORS[system]):
        label = sentence(describe_for(system, Door(table_id=0, spec=spec)))
        choices.append(Button(label, Action.NEW_DOOR, system_number, which=which))
    return ButtonMenu("New door", choices)


def choices(system: System, labels: Mapping[int, str]) -> PrivateCard:
    """The reply to a bare `/door show`: a menu of new doors, and the prepared ones."""
    doors = [Button(label, Action.SHOW, handle) for handle, label in labels.items()]
    menus = in_menus("Prepared doors", doors, DOWN - 1)
    example = "heavy lock" if system is System.GURPS else "locked"
    lines = [
        "**What is in the party's way?** Only you will know how strong it is.",
        f"-# Or in one line: `/door show {example}`",
    ]
    if sum(len(menu.choices) for menu in menus) < len(doors):
        lines.append("-# For a door that is not in a menu, type its name after `/door show`.")
    return PrivateCard("\n".join(lines), menus=[new_door_menu(system), *menus])


def new_door(system: System) -> Form:
    """The form that asks for a new door's name, construction and room."""
    inputs = [
        TextBox("name", "Name", "Oak door", hint="Players will see this.", required=True),
        *_made_of(system),
        _ROOM,
    ]
    return Form("Prepare a door", Action.DOOR_FORM, 0, inputs)


def _made_of(system: System) -> Iterator[FormInput]:
    """Yield the inputs that ask what holds a door shut, in the terms of `system`."""
    if system is System.PERCENTILE:
        yield Menu("kind", "What is in the way?", _KINDS, required=True, answer="plain")
        return
    for name, label, penalties, hint in _PARTS:
        grades = {
            grade.value: f"{sentence(grade)} ({signed(penalty) if penalty else 'no penalty'})"
            for grade, penalty in penalties.items()
        }
        if name == "lock":
            grades = _NO_LOCK | grades
        yield Menu(name, label, grades, nothing="None", hint=hint)


def details(prepared: PreparedDoor, which: Details, system: System) -> Form:
    """One of the forms that edit a door, filled in with the door's values."""
    title = f"{which.title}: {prepared.door.title}"
    inputs = _inputs(which, system)
    form = Form(title, Action.DETAILS_FORM, prepared.handle, inputs, which.value)
    return form.filled(door_cells(prepared.door.spec))


def _inputs(which: Details, system: System) -> list[FormInput]:
    gurps = system is System.GURPS
    penalty = "-2" if gurps else "-10"
    pick = TextBox("pick", "Added to picking it", penalty, hint="Or no, if it cannot be picked.")
    match which:
        case Details.NUMBERS if gurps:
            return [
                TextBox("modifier", "Added to forcing it", "-4", hint="On top of its lock or bar."),
                pick,
                TextBox("dr", "DR", "3"),
                TextBox("hp", "HP", "33", hint="With none, you decide when blows break it."),
                Checkbox("ablative", "Its DR wears away, as wood's does"),
            ]
        case Details.NUMBERS:
            return [
                TextBox("target", "The d100 Target for a feat", "100"),
                TextBox("base", "Your own percentage", "20", hint="And again for each +1."),
                pick,
            ]
        case Details.TRAP_AND_SOUND:
            return [
                TextArea("trap", "Trap", "A poisoned needle in the lock"),
                TextBox("spot", "Added to finding the trap", penalty),
                TextArea("sound", "What a listener hears", "Dice and low voices"),
                TextArea("note", "Your note", "The jailer has the key"),
            ]
        case Details.CONCEALMENT:
            found_by = "Type yes, or the modifier to a search for it."
            secret = "Secret until you tell it."
            return [
                TextBox("concealed", "Must it be found?", f"yes, or {penalty}", hint=found_by),
                TextArea("works", "How it opens", "Pull the ring", hint=secret),
                Checkbox("hide_strength", "Keep its strength from players"),
            ]
        case Details.SIDES:
            plain = "From there it is in plain sight, and opens with no roll."
            return [
                _ROOM,
                TextBox("back", "Its name from the second room", "South door"),
                TextBox("inside", "The room with its bar or lever", "7", hint=plain),
            ]


DETAILS = {
    box.name
    for which in Details
    for system in System
    for box in _inputs(which, system)
    if not isinstance(box, Checkbox)
}
"""The names of the fields that the editing forms may leave empty."""
