"""A simulated server with a GM and two players, for the demo, the tests and the pictures."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

import discord
import simcord
from discord import AppCommandOptionType, app_commands

from bot.client import Crowbar
from bot.demo.lines import Mistyped, split
from bot.dispatch.desk import Desk
from bot.dispatch.rate import RateLimit
from bot.store import Database
from rules.dice import Dice

# simcord idles 50 ms whenever it waits, and has no setting for that. Its version is pinned.
simcord.Env._settle_internal.__kwdefaults__["idle"] = 0.001  # type: ignore[index]


class SimulatedTable:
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
        member = self.people[name.lower()] = self.guild.add_member(
            self.env.create_user(name), roles=roles
        )
        return member

    @property
    def commands(self) -> dict[str, dict[str, app_commands.Parameter]]:
        bot = self.env.bot
        assert isinstance(bot, Crowbar)
        return {
            command.qualified_name: {each.name: each for each in command.parameters}
            for command in bot.tree.walk_commands()
            if isinstance(command, app_commands.Command)
        }

    def read(self, line: str) -> tuple[str, dict[str, Any], str]:
        """As `split`, with people, channels and files picked as Discord's client would."""
        commands = self.commands
        name, values, lost = split(line, commands)
        for option in commands[name].values():
            if option.required and option.name not in values:
                raise Mistyped(f"/{name} needs {option.name}: {option.description}.")
        return (
            name,
            {key: self._picked(commands[name][key], text) for key, text in values.items()},
            lost,
        )

    def _picked(self, option: app_commands.Parameter, text: str) -> object:
        if option.type is AppCommandOptionType.string:
            return re.sub(r"(?<!\S)@(\w+)", self._mention, text)
        if option.type is AppCommandOptionType.attachment:
            path = Path(text.strip("\"'")).expanduser()
            try:
                return path.name, path.read_bytes()
            except OSError as error:
                raise Mistyped(f"Cannot read {path}: {error.strerror}.") from None
        known: dict[str, Any] = self.guild.channels
        if option.type is not AppCommandOptionType.channel:
            known = {name.lower(): role for name, role in self.guild.roles.items()} | self.people
        if (picked := known.get(text.lstrip("@#").lower(), known.get(text))) is None:
            raise Mistyped(f"{option.name} must be one of: {', '.join(known)}.")
        return picked

    def _mention(self, typed: re.Match[str]) -> str:
        person = self.people.get(typed[1].lower())
        return person.mention if person else typed[0]


def new_bot(database: Database, dice: Dice, rate_limit: RateLimit | None = None) -> Crowbar:
    """A pipe types faster than any person, so there is no rate limit unless one is given."""
    return Crowbar(Desk(database, dice, rate_limit or RateLimit(seconds=0)), shard_count=1)


@asynccontextmanager
async def simulated_table(path: Path, dice: Dice) -> AsyncIterator[SimulatedTable]:
    with closing(Database(path)) as database:
        # Not `simcord.run`, which must be left by the task that entered it. A fixture is not.
        env = simcord.Env(new_bot(database, dice), settle_timeout=60)
        env.backend.bot_user.name = "Crowbar"
        await env.start()
        try:
            table = SimulatedTable(env)
            await env.settle()
            yield table
        finally:
            await env.shutdown()
        env.raise_errors()
