"""A simulated server with a GM and two players, for the demo, the tests and the pictures."""

import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

import discord
import simcord
from discord import AppCommandOptionType, app_commands

from bot.client import Crowbar
from bot.demo.client import Entered, Mistyped, split
from bot.dispatch.dispatcher import Dispatcher
from bot.store import Database
from rules.dice import Dice

File: TypeAlias = tuple[str, bytes]

EXAMPLE = "example"
"""Typed alone, it imports the example dungeon. As a `file:`, it is that dungeon."""
_EXAMPLE_FILE = files("bot") / "files" / "example.csv"
_PICKED = re.compile(r"(?<!\S)([@#])([\w-]+)")


def from_disk(typed: str) -> File:
    """Return the name and contents of the file at a typed path, or raise `Mistyped`."""
    if not typed:
        raise Mistyped("That command needs a file: add file: and its path.")
    path = Path(typed.strip("\"'")).expanduser()
    try:
        return path.name, path.read_bytes()
    except OSError as error:
        raise Mistyped(f"Cannot read {path}: {error.strerror}.") from None


@lru_cache(maxsize=1)  # Every line typed needs them, and discord.py builds them afresh each time.
def _options_by_command(
    *commands: app_commands.Command[Any, ..., Any],
) -> dict[str, dict[str, app_commands.Parameter]]:
    return {
        command.qualified_name: {option.display_name: option for option in command.parameters}
        for command in commands
    }


class SimulatedTable:
    """A simcord server with a GM, Alice, Bob, a channel to play in and one for the GM alone."""

    def __init__(self, env: simcord.Env) -> None:
        self.env = env
        self.guild = env.create_guild("The Dungeon")
        self.channel = self.guild.create_text_channel("dungeon")
        self.people: dict[str, simcord.MemberActor] = {}
        self.gm, self.alice, self.bob = map(self.join, ("GM", "Alice", "Bob"))
        only_gm: dict[Any, discord.PermissionOverwrite] = {
            self.guild.default_role: discord.PermissionOverwrite(view_channel=False),
            self.gm: discord.PermissionOverwrite(view_channel=True),
            env.bot.user: discord.PermissionOverwrite(view_channel=True),
        }
        self.gm_channel = self.guild.create_text_channel("gm-only", overwrites=only_gm)

    def join(self, name: str, *roles: simcord.RoleHandle) -> simcord.MemberActor:
        member = self.guild.add_member(self.env.create_user(name), roles=roles)
        self.people[name.lower()] = member
        return member

    @property
    def listed(self) -> list[app_commands.Command[Any, ..., Any]]:
        bot = self.env.bot
        assert isinstance(bot, Crowbar)
        in_the_tree = bot.tree.walk_commands()
        return [command for command in in_the_tree if isinstance(command, app_commands.Command)]

    @property
    def commands(self) -> dict[str, dict[str, app_commands.Parameter]]:
        """Each command's options by name, under the command's full name."""
        return _options_by_command(*self.listed)

    def read(
        self,
        line: str,
        open_file: Callable[[str], File] = from_disk,
        entered: Entered = Entered.TYPED,
    ) -> tuple[str, dict[str, Any], str]:
        """Split a line as `split` does, then turn values into people, channels and files."""
        if line.lower() == EXAMPLE:
            line = f"/door import file:{EXAMPLE}"
        command, values, lost = split(line, self.commands, entered)
        picked: dict[str, Any] = dict(values)
        for name, option in self.commands[command].items():
            text = values.get(name, "")
            is_a_file = option.type is AppCommandOptionType.attachment
            if is_a_file and text.lower() == EXAMPLE:
                picked[name] = _EXAMPLE_FILE.name, _EXAMPLE_FILE.read_bytes()
            elif is_a_file and (text or option.required):
                picked[name] = open_file(text)
            elif text:
                picked[name] = self._picked(option, text)
            elif option.required:
                needed = f"{name}. {option.description}"
                raise Mistyped(f"Discord will not send /{command} without its {needed}.")
        return command, picked, lost

    def pickable(self) -> dict[str, Any]:
        return {name.lower(): role for name, role in self.guild.roles.items()} | self.people

    def _picked(self, option: app_commands.Parameter, text: str) -> object:
        """Turn an option's text into the value that Discord's client would send."""
        if option.type is AppCommandOptionType.string:
            # The `@` and `#` pickers do not work where autocomplete does.
            return text if option.autocomplete else _PICKED.sub(self._mention, text)
        known = self.pickable()
        picked = known.get(text.lstrip("@").lower()) or known.get(text)  # `@everyone` has its sign.
        if picked is None:
            raise Mistyped(f"{option.display_name} must be one of: {', '.join(known)}.")
        return picked

    def _mention(self, typed: re.Match[str]) -> str:
        """Turn a typed `@name` or `#channel` into a mention, if there is one of that name."""
        known = self.people if typed[1] == "@" else self.guild.channels
        picked = known.get(typed[2].lower())
        return picked.mention if picked else typed[0]


def new_bot(
    database: Database, dice: Dice, rate_limit: app_commands.Cooldown | None = None
) -> Crowbar:
    """Build the real bot. It has no rate limit unless one is given, since a pipe types fast."""
    return Crowbar(Dispatcher(database, dice, rate_limit, panel_gap=0), shard_count=1)


@asynccontextmanager
async def simulated_table(path: Path, dice: Dice) -> AsyncIterator[SimulatedTable]:
    """Run the bot on simcord with the database at `path`, and yield its table."""
    with closing(Database(path)) as database:
        # Not `simcord.run`, which must be left by the task that entered it. A fixture is not.
        env = simcord.Env(new_bot(database, dice), settle_timeout=60)
        await env.start()
        try:
            table = SimulatedTable(env)
            await env.settle()
            yield table
        finally:
            await env.shutdown()
        env.raise_errors()
