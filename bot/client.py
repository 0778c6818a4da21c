"""The Discord client, which loads the cogs, registers their commands and routes buttons."""

import logging
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs import COGS
from bot.dispatch.calls import survive_timeouts
from bot.dispatch.cog import Press
from bot.dispatch.dispatcher import Dispatcher
from bot.dispatch.request import Request, pressed_id
from bot.errors import Refusal, SetupError, log_fault

log = logging.getLogger(__name__)

# Replies need none of these. They are for a GMs' channel, and for a card after a private reply.
PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True
)
_PRESSES = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_LAST_SERVER = "commands_server"
"""The name under which the database keeps the server that has its own copy of the commands."""


class _Tree(app_commands.CommandTree["Crowbar"]):
    """A command tree that drops autocomplete requests while the database is busy."""

    async def interaction_check(self, interaction: discord.Interaction["Crowbar"], /) -> bool:
        if interaction.type is discord.InteractionType.autocomplete:
            return self.client.dispatcher.has_room_to_autocomplete(interaction.user.id)
        return True

    async def on_error(
        self, interaction: discord.Interaction["Crowbar"], error: Exception, /
    ) -> None:
        """Answer a command that reached no handler, as when Discord's list differs from ours."""
        log_fault("the command tree", error)
        if interaction.type is not discord.InteractionType.autocomplete:
            await self.client.dispatcher.serve(interaction, "an unknown command", _refuse_unknown)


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
        self.dispatcher = dispatcher
        self._only_guild = discord.Object(guild_id) if guild_id else None
        self._presses: dict[str, Press] = {}

    async def setup_hook(self) -> None:
        """Load the cogs and register their commands, before connecting to the gateway."""
        survive_timeouts(self)
        for cog_class in COGS:
            cog = cog_class(self.dispatcher)
            await self.add_cog(cog)
            self._presses |= cog.presses()
        application = self.application or await self.application_info()
        # First, because syncing to a server fails until the bot has been invited to it.
        _log_invite(application)
        if self._only_guild:
            self.tree.copy_global_to(guild=self._only_guild)
        else:
            self._match_install_types(application)
        await self._register()

    async def on_ready(self) -> None:
        log.info("Ready as %s.", self.user)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Register the commands once the bot is invited to the server that they are for."""
        if self._only_guild and guild.id == self._only_guild.id:
            await self._register()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Route a button or form by its id, so that it still works after a restart."""
        if interaction.type in _PRESSES:
            action, number, _ = pressed_id(interaction)
            press = self._presses.get(action, _refuse_unknown)
            what = f"the {action or 'unknown'} button"
            await self.dispatcher.serve(interaction, what, lambda request: press(request, number))

    def _match_install_types(self, application: discord.AppInfo) -> None:
        users = application.user_integration_config is not None
        servers = application.guild_integration_config is not None or not users
        self.tree.allowed_installs = app_commands.AppInstallationType(guild=servers, user=users)
        self.tree.allowed_contexts = app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=users
        )

    async def _register(self) -> None:
        """Send Discord the commands. It rations only new ones, so this is done at every start."""
        try:
            synced = await self.tree.sync(guild=self._only_guild)
        except discord.HTTPException as error:
            if self._only_guild and isinstance(error, discord.Forbidden | discord.NotFound):
                log.warning(
                    "Crowbar is not in the CROWBAR_GUILD_ID server yet: open the invite link."
                )
                return
            if error.status == 400:
                reason = " ".join(error.text.split())
                raise SetupError(
                    f"Discord rejected Crowbar's commands (code {error.code}): {reason}"
                ) from None
            raise
        self.dispatcher.command_ids = {command.name: command.id for command in synced}
        await self._withdraw_other_copies()
        log.info("Synced %d commands.", len(synced))

    async def _withdraw_other_copies(self) -> None:
        """Remove the commands from where they were before, or a server would list them twice."""
        database = self.dispatcher.database
        this_server = str(self._only_guild.id) if self._only_guild else ""
        last_server = await database.read(lambda store: store.get_meta(_LAST_SERVER)) or ""
        if last_server != this_server:
            if last_server:
                with suppress(discord.Forbidden, discord.NotFound):  # The bot may have left it.
                    await self.tree.sync(guild=discord.Object(last_server))  # It has none here.
            await database.write(lambda store: store.set_meta(_LAST_SERVER, this_server))
        if self._only_guild and self.application_id:
            await self.http.bulk_upsert_global_commands(self.application_id, [])
            log.info("CROWBAR_GUILD_ID is set, so the commands are in that server alone.")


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
    raise Refusal("That is out of date, so nothing was done. `/help` lists what Crowbar does.")
