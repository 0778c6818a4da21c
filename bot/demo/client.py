"""What Discord's clients send of a typed line, and of a form that is filled in."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal, NamedTuple, TypeAlias

from discord import AppCommandOptionType, ComponentType, TextStyle
from discord.app_commands import Parameter

from bot.text import nearest

Parameters: TypeAlias = Mapping[str, Parameter]
"""A command's options as Discord knows them, in order and by name."""
Value: TypeAlias = str | bool | list[str]
"""What an input of a form holds: text, a tick, or the values that were chosen."""
Kind: TypeAlias = Literal["line", "paragraph", "checkbox", "menu"]

_OPTION_NAME = re.compile(r"(?<!\S)(\w+):")
_KINDS: dict[ComponentType, Kind] = {
    ComponentType.text_input: "line",
    ComponentType.checkbox: "checkbox",
    ComponentType.string_select: "menu",
}
_TICKS = dict.fromkeys(("yes", "y", "true"), True) | dict.fromkeys(("no", "n", "false", ""), False)


class Mistyped(Exception):
    """Input that Discord's client would not have sent. The message says why."""


class Entered(Enum):
    """How a line got into the box."""

    TYPED = auto()
    """Straight on at a desktop. Once an option is open, all the rest stays in it."""
    ON_A_PHONE = auto()
    """A value runs until the next option's name."""
    PASTED = auto()
    """At a desktop. It is cut as on a phone, if it is taken for a command at all."""


class Sent(NamedTuple):
    """What a client makes of a line."""

    command: str
    values: dict[str, str]
    lost: str
    """The words that it drops without a warning."""


def split(line: str, commands: Mapping[str, Parameters], entered: Entered = Entered.TYPED) -> Sent:
    """Split a line into its command and its options' values, or raise `Mistyped`."""
    command, text = command_and_text(line, commands)
    options = commands[command]
    if entered is Entered.PASTED and text and ":" not in text.split()[0]:
        raise Mistyped(
            "Discord would send that paste as chat, since its first word has no colon. Type it."
        )
    catcher = _catcher(options)
    if entered is Entered.TYPED and catcher and catcher.type is AppCommandOptionType.string:
        values = {catcher.display_name: text}
        lost = ""
    else:
        lost, values = _cut_at_names(text, options, only_once=entered is Entered.TYPED)
        if catcher and not values:
            values = {catcher.display_name: lost}
            lost = ""
    return Sent(command, {name: value for name, value in values.items() if value}, lost)


def command_and_text(line: str, commands: Collection[str]) -> tuple[str, str]:
    for depth in (2, 1):
        words = line.removeprefix("/").split(maxsplit=depth)
        command = " ".join(words[:depth]).lower()  # A phone capitalises.
        if command in commands:
            return command, "".join(words[depth:]).strip()
    raise Mistyped(_advice(line, commands))


def _catcher(options: Parameters) -> Parameter | None:
    """Return the option that takes words with no option's name, if the command has one."""
    first = next(iter(options.values()), None)
    if first and (first.required or len(options) == 1):
        return first
    return None


def _cut_at_names(text: str, options: Parameters, *, only_once: bool) -> tuple[str, dict[str, str]]:
    """Return the words before the first option's name, and the value after each such name."""
    names: dict[str, re.Match[str]] = {}
    for found in _OPTION_NAME.finditer(text):
        if found[1] in options:
            names.setdefault(found[1], found)
        if names and only_once:
            break
    starts = [found.start() for found in names.values()] + [len(text)]
    values = {
        name: text[found.end() : end].strip()
        for (name, found), end in zip(names.items(), starts[1:], strict=True)
    }
    return text[: starts[0]].strip(), values


def commands_like(line: str, commands: Collection[str]) -> list[str]:
    """Return the commands that begin as `line` does, then those with a later word that does."""
    typed = _as_a_command(line)
    like = [name for name in commands if f" {typed}" in f" {name}"]
    return sorted(like, key=lambda name: not name.startswith(typed))


def finish_command(line: str, commands: Collection[str]) -> str | None:
    """Return the one command that `line` is short for, such as `/status` for `/sta`, if any."""
    if not line.startswith("/"):
        return None
    typed = _as_a_command(line)
    like = commands_like(line, commands)
    meant = [name for name in like if name.startswith(typed)] or like
    if len(meant) != 1 or meant[0] == typed:
        return None
    return f"/{meant[0]}"


def _as_a_command(line: str) -> str:
    return " ".join(line.removeprefix("/").lower().split())


def _advice(line: str, commands: Collection[str]) -> str:
    first_word, _, _ = _as_a_command(line).partition(" ")
    group = [name for name in commands if name.split()[0] == first_word]
    if not line.startswith("/") and not group:
        return "Crowbar does not read chat, only commands. Type / to see them."
    like = commands_like(line, commands) or group
    if first_word and like:
        return f"Try one of: {', '.join(f'/{name}' for name in like)}"
    near = nearest(first_word, {name.split()[0] for name in commands}, 0.7)
    return f"No such command. Did you mean /{near}?" if near else "No such command. Try /help."


@dataclass(frozen=True, slots=True)
class ModalChoice:
    """One choice of a menu."""

    value: str
    label: str


@dataclass(frozen=True, slots=True)
class ModalInput:
    """One input of a form: a text box, a checkbox, or a menu."""

    name: str
    kind: Kind
    label: str
    description: str
    placeholder: str
    required: bool
    default: Value
    choices: list[ModalChoice]
    most: int
    """The most characters that a text box takes."""

    def read(self, answer: Value) -> Value:
        """Return `answer` as the value to submit. Raise `Mistyped` if it will not do."""
        if self.kind == "checkbox":
            ticked = _TICKS.get(str(answer).strip().lower())
            if ticked is None:
                raise Mistyped(f"“{self.label}” takes yes or no.")
            return ticked
        value = self._chosen(answer) if self.choices else str(answer)
        if self.required and not value:
            raise Mistyped(f"“{self.label}” is required.")
        if len(value) > self.most:
            raise Mistyped(f"“{self.label}” takes at most {self.most} characters.")
        return value

    def _chosen(self, answer: Value) -> list[str]:
        """Return the choice that `answer` names, by value, label or label's start, or none."""
        if isinstance(answer, list):
            answer = ", ".join(answer)
        word = str(answer).strip()
        if not word:
            return []
        folded = word.casefold()
        found = (
            [choice for choice in self.choices if choice.value == word]
            or [choice for choice in self.choices if choice.label.casefold() == folded]
            or [choice for choice in self.choices if choice.label.casefold().startswith(folded)]
        )
        if len(found) != 1:
            labels = "; ".join(choice.label for choice in self.choices)
            raise Mistyped(f"“{self.label}” must be one of: {labels}.")
        return [found[0].value]


@dataclass(frozen=True, slots=True)
class Modal:
    """A form that the bot has opened."""

    title: str
    inputs: dict[str, ModalInput]
    """By name, in the form's order."""

    @classmethod
    def from_payload(cls, modal: Mapping[str, Any]) -> "Modal":
        inputs = map(_read_row, modal["components"])
        return cls(modal["title"], {field.name: field for field in inputs})

    def filled(self, answers: Mapping[str, Value]) -> dict[str, Value]:
        """Return the values to submit. An input that is not answered keeps its default."""
        if unknown := answers.keys() - self.inputs.keys():
            raise Mistyped(f"The form has no {min(unknown)}. It has: {', '.join(self.inputs)}.")
        return {
            name: field.read(answers.get(name, field.default))
            for name, field in self.inputs.items()
        }


def _read_row(row: Mapping[str, Any]) -> ModalInput:
    control = row["component"]
    kind = _KINDS[ComponentType(control["type"])]
    options = control.get("options", [])
    default: Value = [option["value"] for option in options if option.get("default")]
    if kind == "checkbox":
        default = bool(control.get("default"))
    elif kind == "line":
        default = control.get("value") or ""
    return ModalInput(
        name=control["custom_id"],
        kind="paragraph" if control.get("style") == TextStyle.paragraph.value else kind,
        label=row["label"],
        description=row.get("description") or "",
        placeholder=control.get("placeholder") or "",
        required=control.get("required", kind != "checkbox"),
        default=default,
        choices=[ModalChoice(option["value"], option["label"]) for option in options],
        most=control.get("max_length") or 4000,
    )
