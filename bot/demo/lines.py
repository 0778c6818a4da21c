"""What Discord's clients send of a line, which depends on how it got into the box."""

import re
from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from discord import AppCommandOptionType
from discord.app_commands import Parameter

from bot.text import nearest

Parameters: TypeAlias = Mapping[str, Parameter]
"""A command's options as Discord knows them, in order and by name."""

_OPTION_NAME = re.compile(r"(?<!\S)(\w+):")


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
    """Return the command that a line starts with, and the text after it."""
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
    """Return the commands that `line` is the start of, and then those with a later such word."""
    typed = " ".join(line.removeprefix("/").lower().split())
    like = [name for name in commands if f" {typed}" in f" {name}"]
    return sorted(like, key=lambda name: not name.startswith(typed))


def finish_command(line: str, commands: Collection[str]) -> str | None:
    """Return the one command that `line` is short for, such as `/status` for `/sta`, if any."""
    like = commands_like(line, commands) if line.startswith("/") else []
    typed = " ".join(line[1:].lower().split())
    meant = [name for name in like if name.startswith(typed)] or like
    return f"/{meant[0]}" if len(meant) == 1 and meant[0] != typed else None


def _advice(line: str, commands: Collection[str]) -> str:
    """Return what to tell someone whose line names no command."""
    first = "".join(line.removeprefix("/").lower().split()[:1])
    group = [name for name in commands if name.split()[0] == first]
    if not line.startswith("/") and not group:
        return "Crowbar does not read chat, only commands. Type / to see them."
    if like := first and (commands_like(line, commands) or group):
        return f"Try one of: {', '.join(f'/{name}' for name in like)}"
    near = nearest(first, {name.split()[0] for name in commands}, 0.7)
    return f"No such command. Did you mean /{near}?" if near else "No such command. Try /help."
