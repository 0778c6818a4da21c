"""Splitting a typed line as Discord's client does."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches


class Mistyped(Exception):
    """Discord's client would not have sent this."""


def split(line: str, commands: Mapping[str, Collection[str]]) -> tuple[str, dict[str, str], str]:
    """The command, its options' values, and any words that were lost before the first option.

    A value runs until the next declared `name:` that is not yet filled.
    """
    words = line.removeprefix("/").split()
    starts = (" ".join(words[:n]).lower() for n in (2, 1))  # A phone capitalises.
    name = next((start for start in starts if start in commands), None)
    if name is None:
        raise Mistyped(_unknown(line, commands))
    depth = len(name.split())
    rest = "".join(line.removeprefix("/").split(None, depth)[depth:])
    unfilled = list(commands[name])
    values, option, start = {}, "", 0
    for found in re.finditer(r"(?<!\S)(\w+):", rest):
        if found[1] in unfilled:
            values[option] = rest[start : found.start()].strip()
            option, start = found[1], found.end()
            unfilled.remove(option)
    values[option] = rest[start:].strip()
    loose = values.pop("")
    first = next(iter(commands[name]), None)
    if loose and first in unfilled and first is not None:
        values[first], loose = loose, ""
    return name, {option: value for option, value in values.items() if value}, loose


def _unknown(line: str, commands: Collection[str]) -> str:
    first = line.removeprefix("/").lower().split()[:1]
    if group := [f"/{each}" for each in commands if each.split()[:1] == first]:
        return f"Try one of: {', '.join(group)}"
    if not line.startswith("/"):
        return "Crowbar does not read chat, only commands. Type / to see them."
    near = get_close_matches("".join(first), {each.split()[0] for each in commands}, 1, 0.7)
    return f"No such command. Did you mean /{near[0]}?" if near else "No such command. Try /help."
