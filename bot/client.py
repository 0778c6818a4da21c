"""The Discord client: its cogs, its buttons, and keeping Discord's command list current."""

import hashlib
import json
import logging
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.buttons import read_id
from bot.cogs import COGS
from bot.dispatch.cog import Press
from bot.dispatch.desk import Desk, log_fault
from bot.dispatch.request import Request
from bot.errors import Refusal

log = logging.getLogger(__name__)

# Replies need none of these. They are for delivering to a GM's channel, and revealing from it.
PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True
)
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Crowbar(commands.AutoShardedBot):
    def __init__(self, desk: Desk, *, guild_id: int | None = None, **options: Any) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            **options,
        )
        self.desk, self._guild_id = desk, guild_id
        self._presses: dict[str, Press] = {}
        self.tree.error(self._on_tree_error)

    async def setup_hook(self) -> None:
        for kind in COGS:
            cog = kind(self.desk)
            await self.add_cog(cog)
            self._presses |= cog.presses()
        # First, because syncing to a server fails until the bot has been invited to it.
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)
        log.info("Invite Crowbar to a server: %s", invite)
        await self._sync()

    async def on_ready(self) -> None:
        log.info("Ready as %s.", self.user)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        if guild.id == self._guild_id:
            await self._sync()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Buttons and forms are routed by their ids, so that they outlive the process."""
        if interaction.type in _PRESSES:
            action, number = read_id(interaction.custom_id or "") or ("unknown", 0)
            press = self._presses.get(action, _unknown)
            await self.desk.serve(
                interaction, f"the {action} button", lambda request: press(request, number)
            )

    async def _on_tree_error(self, interaction: discord.Interaction, error: Exception) -> None:
        """Only what happens before a handler is reached: Discord's commands differ from ours."""
        log_fault("the command tree", error)
        if interaction.type is not discord.InteractionType.autocomplete:
            await self.desk.serve(interaction, "an unknown command", _unknown)

    async def _sync(self) -> None:
        """Only when something has changed, since Discord rations command creations."""
        guild = discord.Object(self._guild_id) if self._guild_id else None
        if guild:
            self.tree.copy_global_to(guild=guild)
        ours = self.tree.get_commands(guild=guild)
        payload = json.dumps(
            [self.application_id, [command.to_dict(self.tree) for command in ours]]
        )
        digest = f"{self._guild_id or 0}:{hashlib.sha256(payload.encode()).hexdigest()}"
        database = self.desk.database
        synced = await database.read(lambda store: store.recall("commands"))
        try:
            if synced == digest and await self._listed(guild) == {command.name for command in ours}:
                return
            await self.tree.sync(guild=guild)
        except discord.Forbidden:
            log.warning("Crowbar is not in the CROWBAR_GUILD_ID server yet: open the invite link.")
            return
        last_guild = int(synced.partition(":")[0]) if synced else 0
        if last_guild not in (0, self._guild_id):  # Or that server would list every command twice.
            with suppress(discord.Forbidden, discord.NotFound):
                await self.tree.sync(guild=discord.Object(last_guild))
        await database.write(lambda store: store.remember("commands", digest))
        log.info("Synced %d commands.", len(ours))

    async def _listed(self, guild: discord.Object | None) -> set[str]:
        """Another program with the same token may have replaced the commands."""
        try:
            return {command.name for command in await self.tree.fetch_commands(guild=guild)}
        except discord.HTTPException:
            return set()


async def _unknown(*_: Request | int) -> None:
    raise Refusal("This version of Crowbar does not know that one. `/help` lists what it does.")
