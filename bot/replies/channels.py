"""Cards that the bot posts in its own name: at a table, in a GMs' channel, or by DM."""

import logging
import secrets
import time
from collections import deque

import discord

from bot.cards.card import Card, PrivateCard, PublicCard
from bot.errors import Refusal
from bot.replies.calls import SLOW_CALL_SECONDS, Sent, Undelivered, as_message, make

log = logging.getLogger(__name__)

_TO_DELIVER = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "embed_links": "Embed Links",
}
_SECONDS, _MOST_IN_A_CHANNEL, _MOST_IN_ALL = 5, 4, 40


class PostAllowance:
    """Keeps the posts that could be follow-ups within Discord's rate limits.

    A bot may post about five times in five seconds in a channel, and make 50 calls a second in
    all. Follow-ups count against neither, so a flood's cards go that way and do not queue.
    """

    def __init__(self) -> None:
        self._recent: deque[tuple[float, int]] = deque()

    def take(self, channel_id: int) -> bool:
        """Count a post in a channel, or return False if there have been too many just now."""
        now, recent = time.monotonic(), self._recent
        while recent and recent[0][0] <= now - _SECONDS:
            recent.popleft()
        here = sum(where == channel_id for _, where in recent)
        if len(recent) >= _MOST_IN_ALL or here >= _MOST_IN_A_CHANNEL:
            return False
        recent.append((now, channel_id))
        return True


def may_post(interaction: discord.Interaction) -> bool:
    """Whether the bot is in an interaction's server, and allowed to post a card in its channel."""
    allowed, in_thread = (
        interaction.app_permissions,
        isinstance(interaction.channel, discord.Thread),
    )
    sends = allowed.send_messages_in_threads if in_thread else allowed.send_messages
    return (
        interaction.is_guild_integration()
        and sends
        and allowed.view_channel
        and allowed.embed_links
    )


async def post(
    client: discord.Client, channel_id: int, card: PublicCard
) -> Sent[PublicCard] | None:
    """Post a card at a table, other than as a reply. Return None if that fails."""
    channel = client.get_partial_messageable(channel_id)
    message = await _send(channel, card)
    if message is None:
        return None
    posted = channel.get_partial_message(message.id)
    return Sent(message.id, posted.edit, posted.delete, private=False)


async def deliver_by_dm(client: discord.Client, user_id: int, card: PrivateCard) -> bool:
    """Send a GM a card by DM, and return whether Discord took it."""
    try:
        channel = await make(lambda: client.create_dm(discord.Object(user_id)))
    except Undelivered as failure:
        log.warning("A DM could not be opened: %s.", failure)
        return False
    return await _send(channel, card, SLOW_CALL_SECONDS) is not None


async def deliver_to_channel(client: discord.Client, channel_id: int, card: PrivateCard) -> bool:
    """Post a card in the GMs' channel if that is still private, and return whether it went."""
    channel = _private_channel(client, channel_id)
    return bool(channel and await _send(channel, card, SLOW_CALL_SECONDS))


def require_deliverable(interaction: discord.Interaction, channel_id: int) -> None:
    """Refuse a channel that everyone can read, or that Crowbar cannot post a card in."""
    channel = _private_channel(interaction.client, channel_id)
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


def _private_channel(client: discord.Client, channel_id: int) -> discord.TextChannel | None:
    """Return a text channel, unless it is unknown or everyone can read it."""
    channel = client.get_channel(channel_id)
    if not isinstance(channel, discord.TextChannel):
        return None
    return None if channel.permissions_for(channel.guild.default_role).view_channel else channel


async def _send(
    channel: discord.abc.Messageable, card: Card, seconds: float | None = None
) -> discord.Message | None:
    """Send a card to a channel, and return None if Discord does not take it."""
    nonce = secrets.randbits(64)  # Discord makes one message of all the tries that share it.
    try:
        return await make(lambda: channel.send(**as_message(card), nonce=nonce), seconds=seconds)
    except Undelivered as failure:
        log.warning("A card could not be delivered: %s.", failure)
        return None
