"""The commands as Discord knows them, and as their readers do."""

import re

import bot.cogs  # noqa: F401
from bot.dispatch.cog import LINE, slash_commands

REGISTERED = {
    name: {option.name: option for option in command.parameters}
    for name, command in slash_commands().items()
}
KEYS = {name: command.extras["options"].declared for name, command in slash_commands().items()}
"""Each command's options as its reader knows them, which for most are keys in one line."""


def is_for_pasting(line):
    return bool(re.match(r"/[a-z]+(?: [a-z]+)? \w+:", line))


def as_sent(name, options):
    """The options that Discord sends, when a user gives these. What it has none for is typed."""
    registered = REGISTERED[name]
    first = next(iter(registered.values()), None)
    if options and first and (first.name == LINE or (first.required and first.name not in options)):
        return {first.name: " ".join(f"{key}:{value}" for key, value in options.items())}
    return options
