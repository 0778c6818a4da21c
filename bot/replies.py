"""The only module that sends, defers or edits.

A card's type says who may see it, so there is no flag to get wrong. A defer fixes visibility before
the answer is known, so the only defer is a private one, and a public card follows it separately.
"""

import io
import logging
from collections.abc import Awaitable
from typing import Any

import aiohttp
import discord

from bot.cards.buttons import custom_id
from bot.cards.card import Card, PrivateCard, PublicCard
from bot.cards.forms import Form
from bot.errors import Refusal
from bot.text import clip

log = logging.getLogger(__name__)

_NO_MENTIONS = discord.AllowedMentions.none()
FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
_ALREADY_ACKNOWLEDGED = 40060
_TO_DELIVER = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "embed_links": "Embed Links",
}


class Undelivered(Exception):
    """Discord did not take the reply. Whatever was committed stands."""


class Replies:
    """The answers to one interaction."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._thinking = False
        self._answered = False

    async def public(self, card: PublicCard) -> None:
        if not isinstance(card, PublicCard):
            raise TypeError("Only a PublicCard may go to the table.")
        if self._thinking:
            await self.private(PrivateCard("Done."))
        await self._send(card, ephemeral=False)

    async def private(self, card: PrivateCard) -> None:
        await self._send(card, ephemeral=True)

    async def replace(self, card: PrivateCard) -> None:
        """Put `card` in place of the private message whose button was pressed."""
        message = self._interaction.message
        if self._answered or message is None or not message.flags.ephemeral:
            await self.private(card)
            return
        parts: dict[str, Any] = dict.fromkeys(("content", "embed", "view")) | _parts(card)
        await self._call(self._interaction.response.edit_message(**parts))

    async def ask(self, form: Form) -> None:
        if self._answered or self._interaction.type is discord.InteractionType.modal_submit:
            await self.private(PrivateCard("Press the button again to get its form."))
            return
        await self._call(self._interaction.response.send_modal(form.modal()))

    async def defer(self) -> None:
        if not self._answered:
            await self._call(self._interaction.response.defer(ephemeral=True, thinking=True))
            self._thinking = True

    async def _send(self, card: Card, *, ephemeral: bool) -> None:
        interaction = self._interaction
        send = interaction.followup.send if self._answered else interaction.response.send_message
        await self._call(send(**_parts(card), ephemeral=ephemeral))
        self._thinking = False

    async def _call(self, request: Awaitable[object]) -> None:
        try:
            await request
        except FAILURES as failure:
            # discord.py retries after a 5xx, and the first try may have got through after all.
            if getattr(failure, "code", None) != _ALREADY_ACKNOWLEDGED:
                raise Undelivered(_cause(failure)) from None
        self._answered = True


async def post(client: discord.Client, channel_id: int, card: PublicCard) -> bool:
    """Post at a table from somewhere else: a GM's DM or channel."""
    return await _deliver(client.get_partial_messageable(channel_id), card)


async def deliver_by_dm(client: discord.Client, user_id: int, card: PrivateCard) -> bool:
    try:
        channel = await client.create_dm(discord.Object(user_id))
    except FAILURES as failure:
        log.warning("A DM could not be opened: %s.", _cause(failure))
        return False
    return await _deliver(channel, card)


async def deliver_to_channel(
    client: discord.Client, channel_id: int | None, card: PrivateCard
) -> bool:
    """It is checked each time, since a channel can be opened to everyone after it was chosen."""
    channel = private_channel(client, channel_id)
    return channel is not None and await _deliver(channel, card)


def private_channel(client: discord.Client, channel_id: int | None) -> discord.TextChannel | None:
    channel = client.get_channel(channel_id or 0)
    if not isinstance(channel, discord.TextChannel):
        return None
    return None if channel.permissions_for(channel.guild.default_role).view_channel else channel


def require_deliverable(interaction: discord.Interaction, channel_id: int) -> None:
    """Refuse a channel that everyone can read, or that Crowbar cannot post a card in."""
    channel = private_channel(interaction.client, channel_id)
    if channel is None or channel.guild.id != interaction.guild_id:
        raise Refusal(
            "Secrets go only to a text channel of this server "
            "that Crowbar can see and everyone cannot."
        )
    # The gateway lists every channel, including those that are closed to the bot.
    allowed = channel.permissions_for(channel.guild.me)
    if missing := [name for flag, name in _TO_DELIVER.items() if not getattr(allowed, flag)]:
        raise Refusal(
            f"Crowbar cannot post in {channel.mention}. Under Edit Channel, then Permissions, "
            f"add Crowbar and allow it: {', '.join(missing)}."
        )


async def _deliver(channel: discord.abc.Messageable, card: Card) -> bool:
    try:
        await channel.send(**_parts(card))
    except FAILURES as failure:
        log.warning("A card could not be delivered: %s.", _cause(failure))
        return False
    return True


def _cause(failure: Exception) -> str:
    """Never the exception's text, which may hold a token or what was sent."""
    if isinstance(failure, discord.HTTPException):
        return f"HTTP {failure.status}, code {failure.code}"
    return type(failure).__name__


def _parts(card: Card) -> dict[str, Any]:
    parts: dict[str, Any] = {"allowed_mentions": _NO_MENTIONS}
    if card.content:
        parts["content"] = clip(card.content, 2000)
    if card.drawing:
        parts["embed"] = card.drawing.embed()
    if card.file:
        parts["file"] = discord.File(io.BytesIO(card.file[1]), card.file[0])
    if card.buttons:
        view = parts["view"] = discord.ui.View(timeout=None)
        for label, action, number, style in card.buttons:
            view.add_item(
                discord.ui.Button(label=label, style=style, custom_id=custom_id(action, number))
            )
        # discord.py keeps every live view in memory. Presses are routed by id, so none is needed.
        view.stop()
    return parts
