"""Splitting a typed line as Discord's client does."""

import re
from collections.abc import Collection, Mapping


class Mistyped(Exception):
    """Discord's client would not have sent this."""


def split(line: str, commands: Mapping[str, Collection[str]]) -> tuple[str, dict[str, str], str]:
    """The command, its options' values, and any words that were lost before the first option.

    A value runs until the next declared `name:` that is not yet filled.
    """
    words = line.removeprefix("/").split()
    name = next((" ".join(words[:n]) for n in (2, 1) if " ".join(words[:n]) in commands), None)
    if name is None:
        group = [f"/{each}" for each in commands if each.split()[:1] == words[:1]]
        raise Mistyped(
            f"Try one of: {', '.join(group)}" if group else "No such command. Try /help."
        )
    rest = "".join(line.split(None, len(name.split()))[len(name.split()) :])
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
