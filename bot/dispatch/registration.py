"""Registering the slash commands with Discord, either everywhere or in one server."""

import hashlib
import json
import logging
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from bot.errors import SetupError
from bot.store import Database

log = logging.getLogger(__name__)

_MOST_SERVERS_TO_CHECK = 25


class Registration:
    """Keeps Discord's list of commands the same as ours, and withdraws copies elsewhere."""

    def __init__(
        self, tree: app_commands.CommandTree[Any], database: Database, guild_id: int | None
    ) -> None:
        self._tree, self._database = tree, database
        self._guild = discord.Object(guild_id) if guild_id else None
        self._servers_to_check = 0

    def match_install_types(self, application: discord.AppInfo) -> None:
        """Offer the commands for only the application's install types, as Discord requires."""
        if self._guild:
            return  # A server's own commands have no install types.
        users = application.user_integration_config is not None
        servers = application.guild_integration_config is not None or not users
        self._tree.allowed_installs = app_commands.AppInstallationType(guild=servers, user=users)
        self._tree.allowed_contexts = app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=users
        )

    async def sync(self) -> dict[str, int]:
        """Upload the commands if they have changed, and return their ids by name.

        Discord rations creations, so an unchanged list is not sent again.
        """
        tree, guild = self._tree, self._guild
        if guild:
            tree.copy_global_to(guild=guild)
        ours = tree.get_commands(guild=guild)
        payload = json.dumps([tree.client.application_id, [each.to_dict(tree) for each in ours]])
        digest = f"{guild.id if guild else 0}:{hashlib.sha256(payload.encode()).hexdigest()}"
        synced = await self._database.read(lambda store: store.get_meta("commands"))
        ids = await self._listed(guild) if synced == digest else {}
        if ids.keys() != {each.name for each in ours}:
            if (uploaded := await self._upload()) is None:
                return {}
            ids = uploaded
            await self._withdraw_from_last_server(synced)
            await self._database.write(lambda store: store.set_meta("commands", digest))
            log.info("Synced %d commands.", len(ours))
        if guild and await self._listed(None):
            await self._withdraw_from_everywhere()
        return ids

    async def withdraw_leftovers(self, guild: discord.Guild) -> None:
        """On a new database's first run, remove any commands of ours that `guild` has of its own.

        A new database cannot say which server was once CROWBAR_GUILD_ID.
        """
        if self._servers_to_check and not (self._guild and guild.id == self._guild.id):
            self._servers_to_check -= 1
            if await self._listed(guild):
                await self._withdraw_from(guild)

    async def _upload(self) -> dict[str, int] | None:
        """Upload the commands and return their ids, or None if the bot is not in the server yet."""
        try:
            return _ids_by_name(await self._tree.sync(guild=self._guild))
        except (discord.Forbidden, discord.NotFound):
            if not self._guild:
                raise
            log.warning("Crowbar is not in the CROWBAR_GUILD_ID server yet: open the invite link.")
            return None
        except discord.HTTPException as error:
            if error.status != 400:
                raise
            reason = " ".join(error.text.split())
            raise SetupError(
                f"Discord rejected Crowbar's commands (code {error.code}): {reason}"
            ) from None

    async def _withdraw_from_last_server(self, synced: str | None) -> None:
        """Remove the commands from the server that the stored digest `synced` says had them."""
        if synced is None:
            self._servers_to_check = _MOST_SERVERS_TO_CHECK
        elif (last := int(synced.partition(":")[0])) and discord.Object(last) != self._guild:
            await self._withdraw_from(discord.Object(last))

    async def _withdraw_from(self, guild: discord.abc.Snowflake) -> None:
        """Remove the commands that one server has of its own, if the bot can still reach it."""
        with suppress(discord.Forbidden, discord.NotFound):
            await self._tree.sync(guild=guild)  # The tree has nothing for it.

    async def _withdraw_from_everywhere(self) -> None:
        """Remove the global commands from Discord, but keep them in the local tree."""
        tree, commands = self._tree, self._tree.get_commands()
        tree.clear_commands(guild=None)
        try:
            await tree.sync()
        finally:
            for command in commands:
                tree.add_command(command)
        log.warning("CROWBAR_GUILD_ID is set, so the commands are withdrawn from everywhere else.")

    async def _listed(self, guild: discord.abc.Snowflake | None) -> dict[str, int]:
        """Return the ids of the commands that Discord has now, which another program may change."""
        try:
            return _ids_by_name(await self._tree.fetch_commands(guild=guild))
        except discord.HTTPException:
            return {}


def _ids_by_name(commands: list[app_commands.AppCommand]) -> dict[str, int]:
    return {command.name: command.id for command in commands}
