"""Forms, and the cards that ask a question. An input is read by the option of its name."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from secrets import token_hex
from typing import Any, Self

import discord
from discord import ui

from bot.cards.card import Action, Button, ButtonMenu, PrivateCard, custom_id
from bot.model import limits
from bot.text import clip, escape


@dataclass(frozen=True)
class FormInput(ABC):
    """One labelled input of a form. Its answer is held as text, whatever its kind."""

    name: str
    label: str
    _: KW_ONLY
    hint: str | None = None
    required: bool = False
    answer: str = ""

    @abstractmethod
    def control(self) -> ui.Item[Any]:
        """Build the discord.py component."""


@dataclass(frozen=True)
class TextBox(FormInput):
    """An input for one line of text."""

    example: str = ""

    def control(self) -> ui.TextInput[Any]:
        return ui.TextInput(
            custom_id=self.name,
            placeholder=f"e.g. {self.example}" if self.example else None,
            required=self.required,
            default=self.answer[: limits.NOTE] or None,
            max_length=limits.NOTE,
        )


class TextArea(TextBox):
    """An input for several lines of text."""

    def control(self) -> ui.TextInput[Any]:
        box = super().control()
        box.style = discord.TextStyle.paragraph
        return box


class Checkbox(FormInput):
    """An input whose answer is `yes` or `no`."""

    def control(self) -> ui.Checkbox[Any]:
        return ui.Checkbox(custom_id=self.name, default=self.answer == "yes")


@dataclass(frozen=True)
class Menu(FormInput):
    """An input that is a drop-down list."""

    choices: Mapping[str, str]
    """Each choice's label, by its value."""
    nothing: str | None = None
    """The text that is shown while nothing is chosen."""

    def control(self) -> ui.Select[Any]:
        options = [
            discord.SelectOption(label=label, value=value, default=value == self.answer)
            for value, label in self.choices.items()
        ]
        return ui.Select(
            custom_id=self.name,
            placeholder=self.nothing,
            required=self.required,
            min_values=1 if self.required else 0,
            options=options,
        )


@dataclass(frozen=True, slots=True)
class Form:
    """A form that has not been sent yet, which Discord calls a modal."""

    title: str
    action: Action
    number: int
    inputs: Sequence[FormInput]
    which: int = 0

    @property
    def id(self) -> str:
        """The custom id that routes its answers to a handler."""
        return custom_id(self.action, self.number, self.which)

    def filled(self, answers: Mapping[str, str]) -> Self:
        """A copy with `answers` already entered, by the inputs' names."""
        inputs = [replace(box, answer=answers.get(box.name, "")) for box in self.inputs]
        return replace(self, inputs=inputs)

    def modal(self) -> ui.Modal:
        """Build the discord.py modal, with an id that no earlier opening of the form had.

        Discord on iOS keeps what was typed by a form's id, and shows that in place of new defaults.
        """
        modal = ui.Modal(title=clip(self.title, 45), custom_id=f"{self.id}~{token_hex(4)}")
        for box in self.inputs:
            modal.add_item(ui.Label(text=box.label, description=box.hint, component=box.control()))
        modal.stop()  # Answers are routed by id, so discord.py need not keep it.
        return modal


def refused(complaint: str, form: Form, draft: int) -> PrivateCard:
    """The card that says why a form was refused, with a button that reopens it."""
    labels = [f"**{box.label}**" for box in form.inputs if complaint.startswith(f"`{box.name}`")]
    back = Button("Back to the form", Action.REOPEN, draft, discord.ButtonStyle.primary)
    return PrivateCard("\n".join([*labels, complaint]), buttons=[back])


def question(message: str, meanings: Collection[str], ref: int) -> PrivateCard:
    """A card that asks what a line meant, with a button for each meaning, or a menu of many."""

    def buttons(labels: Collection[str]) -> list[Button]:
        return [Button(label, Action.MEANT, ref, which=n) for n, label in enumerate(labels)]

    if len(meanings) > limits.MEANINGS:
        return PrivateCard(clip(message, 2000), menus=[ButtonMenu("Pick one", buttons(meanings))])
    if all(len(meaning) <= limits.BUTTON for meaning in meanings):
        return PrivateCard(clip(message, 2000), buttons=buttons(meanings))
    # What does not fit on a phone's button is listed, and chosen by number.
    labels = []
    for number, meaning in enumerate(meanings, 1):
        message += f"\n{number}. {escape(meaning, 120)}"
        labels.append(f"{number}. {_shortened(meaning, limits.BUTTON - 3)}")
    return PrivateCard(clip(message, 2000), buttons=buttons(labels))


def _shortened(label: str, most: int) -> str:
    """`label` in at most `most` characters. Its end is kept, which says if a roll is hidden."""
    if len(label) <= most:
        return label
    first_and_last_clause = re.sub(", .+, ", ", …, ", label)
    if len(first_and_last_clause) <= most:
        return first_and_last_clause
    head = most // 2
    tail = most - head - len("…")
    return f"{label[:head]}…{label[-tail:]}"
