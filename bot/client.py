"""The Discord client, which loads the cogs, registers their commands and routes buttons."""

import logging
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.card import read_id
from bot.cogs import COGS
from bot.dispatch.calls import survive_timeouts
from bot.dispatch.cog import Press
from bot.dispatch.dispatcher import Dispatcher
from bot.dispatch.registration import Registration
from bot.dispatch.request import Request, pressed_id
from bot.errors import Refusal, SetupError, log_fault

log = logging.getLogger(__name__)

# Replies need none of these. They are for a GMs' channel, and for a card after a private reply.
PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True
)
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class _Tree(app_commands.CommandTree["Crowbar"]):
    """A command tree that drops autocomplete requests while the database is busy."""

    async def interaction_check(self, interaction: discord.Interaction["Crowbar"], /) -> bool:
        """Let every command through, but drop autocomplete while the database is busy."""
        suggesting = interaction.type is discord.InteractionType.autocomplete
        return not suggesting or self.client.dispatcher.has_room_to_autocomplete(
            interaction.user.id
        )


class Crowbar(commands.AutoShardedBot):
    """The bot. With `guild_id`, its commands are registered in that server alone."""

    def __init__(
        self, dispatcher: Dispatcher, *, guild_id: int | None = None, **options: Any
    ) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            tree_cls=_Tree,
            **options,
        )
        self.dispatcher, self._guild_id = dispatcher, guild_id
        self._registration = Registration(self.tree, dispatcher.database, guild_id)
        self._presses: dict[str, Press] = {}
        self.tree.error(self._on_tree_error)

    async def setup_hook(self) -> None:
        """Load the cogs and register their commands, before connecting to the gateway."""
        survive_timeouts(self)
        for kind in COGS:
            cog = kind(self.dispatcher)
            await self.add_cog(cog)
            self._presses |= cog.presses()
        application = self.application or await self.application_info()
        # First, because syncing to a server fails until the bot has been invited to it.
        _log_invite(application)
        self._registration.match_install_types(application)
        await self._register()

    async def on_ready(self) -> None:
        """Log that the bot is connected."""
        log.info("Ready as %s.", self.user)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Register the commands once the bot is invited to the server that they are for."""
        if guild.id == self._guild_id:
            await self._register()

    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Remove any commands that an earlier setup left in this server."""
        await self._registration.withdraw_leftovers(guild)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Route a button or form by its id, so that it still works after a restart."""
        if interaction.type in _PRESSES:
            action, number = read_id(pressed_id(interaction)) or ("unknown", 0)
            press = self._presses.get(action, _refuse_unknown)
            await self.dispatcher.serve(
                interaction, f"the {action} button", lambda request: press(request, number)
            )

    async def _register(self) -> None:
        self.dispatcher.command_ids = await self._registration.sync()

    async def _on_tree_error(self, interaction: discord.Interaction, error: Exception) -> None:
        """Answer a command that reached no handler, as when Discord's list differs from ours."""
        log_fault("the command tree", error)
        if interaction.type is not discord.InteractionType.autocomplete:
            await self.dispatcher.serve(interaction, "an unknown command", _refuse_unknown)


def _log_invite(application: discord.AppInfo) -> None:
    """Log how to add Crowbar, and whatever in the developer portal stands in the way."""
    if application.interactions_endpoint_url:
        raise SetupError(
            "Discord sends this application's commands to a web address, so none would reach "
            "Crowbar: clear Interactions Endpoint URL on its General Information page."
        )
    invite = discord.utils.oauth_url(application.id, permissions=PERMISSIONS)
    log.info("Invite Crowbar to a server: %s", invite)
    if application.user_integration_config and not application.guild_integration_config:
        log.warning("For that link to work, tick Guild Install on the Installation page.")
    if application.bot_require_code_grant:
        log.warning("For that link to work, turn off Requires OAuth2 Code Grant on the Bot page.")
    if application.bot_public:
        log.info("Public Bot is on, so anyone with that link can add Crowbar to their server.")


async def _refuse_unknown(*_: Request | int) -> None:
    """Refuse a command or a button that this version has no handler for."""
    raise Refusal("That is out of date, so nothing was done. `/help` lists what Crowbar does.")
