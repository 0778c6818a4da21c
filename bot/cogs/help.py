"""`/help`, which describes commands from the tree that Discord is given."""

from functools import cache
from typing import Any

from bot.cards import help as pages
from bot.cards.card import Action
from bot.cards.help import Audience, Commands, Usage
from bot.dispatch.cog import Cog, button, slash, slash_commands
from bot.dispatch.request import Request
from bot.options.parsing.option import Option
from bot.options.parsing.reader import Options
from bot.options.parsing.text import Prose
from bot.options.parsing.values import NOTHING
from bot.table.table import Table


def _audience(table: Table) -> Audience:
    return Audience(table.settings.system, table.is_gm)


def _topics(table: Table) -> list[str]:
    return pages.suggestions(_audience(table), Commands(_usages(), {}))


class HelpOptions(Options):
    """The options of `/help`."""

    topic = Prose("A command, a rule, or a question in your own words", _topics)


class Help(Cog):
    """The handlers for `/help` and its buttons."""

    @slash("help", HelpOptions)
    async def help(self, request: Request, options: HelpOptions) -> None:
        """How to play, and what each command and rule does."""
        audience = await request.read(_audience)
        await request.reply.private(pages.asked(options.topic, audience, self._commands()))

    @button(Action.HELP)
    async def turn_to(self, request: Request, number: int) -> None:
        """Show the help page that a button names, in place of this one."""
        audience = await request.read(_audience)
        await request.reply.replace(pages.pressed(number, audience, self._commands()))

    def _commands(self) -> Commands:
        return Commands(_usages(), self.dispatcher.command_ids)


@cache
def _usages() -> dict[str, Usage]:
    """Return every slash command's description and options, by its full name."""
    usages = {}
    for name, command in slash_commands().items():
        declared = command.extras["options"].declared
        options = {key: _explained(option) for key, option in declared.items()}
        usages[name] = Usage(command.description, options)
    return usages


def _explained(option: Option[Any]) -> str:
    """Return an option's description, with the words that it takes if that does not name them."""
    words = [word for word in option.choices if word not in NOTHING]
    if all(word in option.description.lower() for word in words):
        return option.description
    return f"{option.description} ({', '.join(words)})"
