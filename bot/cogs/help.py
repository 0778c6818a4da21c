"""`/help`, which describes commands from the tree that Discord is given."""

from functools import cache

from discord import app_commands

from bot.cards.help import Usage, help_card, topic_names
from bot.dispatch.cog import Cog, slash
from bot.dispatch.request import Request
from bot.options.reader import Options
from bot.options.text import Note
from bot.table.doors.odds import usual_system
from bot.table.table import Table


@cache
def _usages() -> dict[str, Usage]:
    return {
        command.qualified_name: Usage(
            command.description,
            {each.display_name: each.description for each in command.parameters},
        )
        for cog in Cog.__subclasses__()
        for command in vars(cog).values()
        if isinstance(command, app_commands.Command)
    }


def _topics(table: Table) -> list[str]:
    return topic_names(table.settings.system, list(_usages()))


class HelpOptions(Options):
    topic = Note("A command or a rule", _topics)


class Help(Cog):
    @slash("help", HelpOptions)
    async def help(self, request: Request, options: HelpOptions) -> None:
        """How to play, and what each command and rule does."""
        await request.reply.private(
            help_card(await request.look(usual_system), options.topic, _usages())
        )
