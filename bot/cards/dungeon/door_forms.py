"""The forms that prepare a door, so that no secret need pass through the chat box."""

from collections.abc import Iterator
from enum import IntEnum

from bot.cards.buttons import Action, Button
from bot.cards.card import sentence
from bot.cards.forms import Checkbox, Form, FormInput, Menu, Radios, TextArea, TextBox
from bot.model.results import PreparedDoor
from bot.model.settings import System
from bot.preparation.cells import door_cells
from bot.text import signed
from rules.gurps.construction import BARS, LOCKS, METALWORK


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
        """The form's title, which is also its button's label."""
        return self.name.replace("_", " ").capitalize()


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


def new_door(system: System) -> Form:
    """Return the form that asks for a new door's name, construction and room."""
    inputs = [
        TextBox("name", "Name", "Oak door", hint="Players will see this.", required=True),
        *_made_of(system),
        _ROOM,
    ]
    return Form("Prepare a door", Action.DOOR_FORM, 0, inputs)


def buttons(door: PreparedDoor) -> list[Button]:
    """Return a button for each of the forms that edit a door."""
    of_the_key = (Details.CONCEALMENT, Details.SIDES) if door.spec.improvised else ()
    return [
        Button(f"{form.title}…", Action.DETAILS, door.handle, which=form.value)
        for form in Details
        if form not in of_the_key
    ]


def details(door: PreparedDoor, which: Details, system: System) -> Form:
    """Return one of the forms that edit a door, filled in with the door's values."""
    title, inputs = f"{which.title}: {door.name}", _inputs(which, system)
    form = Form(title, Action.DETAILS_FORM, door.handle, inputs, which.value)
    return form.filled(door_cells(door.spec))


def _made_of(system: System) -> Iterator[FormInput]:
    """Yield the inputs that ask what holds a door shut, in the terms of `system`."""
    if system is System.PERCENTILE:
        yield Radios("kind", "What is in the way?", _KINDS, required=True, answer="plain")
        return
    for name, label, penalties, hint in _PARTS:
        grades = {
            grade.value: f"{sentence(grade)} ({signed(penalty) if penalty else 'no penalty'})"
            for grade, penalty in penalties.items()
        }
        yield Menu(name, label, _NO_LOCK | grades if name == "lock" else grades, "None", hint=hint)


def _inputs(which: Details, system: System) -> list[FormInput]:
    """Return the empty inputs of one of the forms that edit a door."""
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
            return [
                TextBox("concealed", "Must it be found?", f"yes, or {penalty}", hint=found_by),
                TextArea(
                    "works", "How it opens", "Pull the ring", hint="Secret until you tell it."
                ),
                Checkbox("secret", "Keep its strength from players"),
            ]
        case Details.SIDES:
            plain = "From there it is in plain sight, and opens with no roll."
            return [
                _ROOM,
                TextBox("back", "Its name from the second room", "South door"),
                TextBox("inside", "The room with its bar or lever", "7", hint=plain),
            ]


DETAILS = {box.name for which in Details for system in System for box in _inputs(which, system)}
"""The names of the fields that the editing forms may change."""
