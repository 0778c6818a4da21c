"""Calls to Discord: their time limit, how they fail, and what carries a card.

Answers to an interaction are in `replies`. The rest, which go in the bot's own name, are here.
"""

import asyncio
import io
import logging
import secrets
import time
from collections.abc import Awaitable, Callable
from typing import Any, Generic, TypeAlias, TypeVar

import aiohttp
import discord
from cachetools import TTLCache

from bot.cards.card import Card, PrivateCard, PublicCard
from bot.errors import Refusal
from bot.text import clip

log = logging.getLogger(__name__)

T = TypeVar("T")
CardT = TypeVar("CardT", bound=Card)
Call: TypeAlias = Callable[[], Awaitable[T]]

CALL_SECONDS = 5.0
"""How long a call may take, with all its tries. discord.py alone would wait five minutes."""
SLOW_CALL_SECONDS = 60.0
"""The same for a call that no door's card waits on, and that may be slow by nature."""

_DROPPED = (aiohttp.ClientError, OSError)
FAILURES = (discord.HTTPException, *_DROPPED)
_PAUSES = (0, 0.25)  # Short, since a first reply is due in three seconds.
_NO_MENTIONS = discord.AllowedMentions.none()
_ALREADY_ANSWERED = 40060
_TOO_MANY_FOLLOW_UPS = 40094
_NEEDED_TO_DELIVER = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "embed_links": "Embed Links",
}


class Undelivered(Exception):
    """Discord did not take a call, or did not say that it had. Whatever was committed stands."""

    def __init__(self, failure: Exception) -> None:
        """Describe `failure` without its text, which may hold a token or a secret."""
        self.timed_out = isinstance(failure, TimeoutError)
        if isinstance(failure, discord.HTTPException):
            super().__init__(f"HTTP {failure.status}, code {failure.code}")
            self._status = failure.status
            self._code = failure.code
        else:
            super().__init__(type(failure).__name__)
            self._status = 0
            self._code = 0

    @property
    def may_have_arrived(self) -> bool:
        """Whether Discord may have acted on the call all the same."""
        return not 400 <= self._status < 500

    @property
    def already_answered(self) -> bool:
        """Whether this was a first reply, and the interaction has had one."""
        return self._code == _ALREADY_ANSWERED

    @property
    def out_of_reach(self) -> bool:
        """Whether the token or the message is of no more use, whatever is sent to it."""
        return self._status in (401, 404) or self._code == _TOO_MANY_FOLLOW_UPS

    @property
    def card_refused(self) -> bool:
        """Whether Discord objects to the card itself, so that it would be refused again."""
        return self._status == 400 and not (self.already_answered or self.out_of_reach)


class Sent(Generic[CardT]):
    """A message that has been sent, and can be changed for as long as Discord allows."""

    def __init__(
        self,
        message_id: int,
        edit: Callable[..., Awaitable[object]],
        delete: Call[object],
        *,
        private: bool,
    ) -> None:
        """`private` must be what Discord has said of the message, and not what was asked for."""
        self.id = message_id
        self.private = private
        self._edit = edit
        self._delete = delete
        self._gone = False

    async def overwrite(self, card: CardT) -> None:
        """Put `card` in its place, or raise `Undelivered`."""
        await make_call(
            lambda: self._edit(**as_edit(card, private=self.private)), seconds=seconds_for(card)
        )

    async def edit(self, card: CardT) -> bool:
        """Put `card` in its place, and return whether Discord took it."""
        return await self._try(lambda: self.overwrite(card))

    async def delete(self) -> None:
        await self._try(lambda: make_call(self._delete))

    async def _try(self, change: Call[object]) -> bool:
        """Change the message unless it is known to be gone, and return whether that worked."""
        if self._gone:
            return False
        try:
            await change()
        except Undelivered as failure:
            log.warning("A card could not be changed: %s.", failure)
            self._gone = failure.out_of_reach
            return False
        return True


async def make_call(call: Call[T], *, repeatable: bool = True, seconds: float = CALL_SECONDS) -> T:
    """Make a call within `seconds`, or else raise `Undelivered`.

    A call is `repeatable` if it has its effect once however often it arrives.
    """
    try:
        async with asyncio.timeout(seconds):
            return await _with_retries(call, repeatable=repeatable)
    except FAILURES as failure:
        raise Undelivered(failure) from None


async def _with_retries(call: Call[T], *, repeatable: bool) -> T:
    """Make a call, and make it again if the connection drops, which discord.py does not on Linux.

    One that is not `repeatable` is made again only if it cannot have left this machine.
    """
    for pause in _PAUSES:
        try:
            return await call()
        except _DROPPED as failure:
            never_left = isinstance(failure, aiohttp.ClientConnectorError)
            if not (repeatable or never_left):
                raise
        await asyncio.sleep(pause)
    return await call()


class _Gate(asyncio.Event):
    """An event that is never left clear for longer than a call may take."""

    def clear(self) -> None:
        super().clear()
        asyncio.get_running_loop().call_later(CALL_SECONDS, self.set)


def survive_timeouts(client: discord.Client) -> None:
    """Keep a call that times out from stopping all those after it. Call this after logging in.

    At a global rate limit discord.py shuts a gate, which only the call that met the limit opens
    again. If that call were cancelled first, the bot could never again post in its own name.
    """
    gate = _Gate()
    gate.set()
    client.http._global_over = gate


def seconds_for(card: Card) -> float:
    return SLOW_CALL_SECONDS if card.file else CALL_SECONDS


def as_edit(card: Card, *, private: bool) -> dict[str, Any]:
    """Return the arguments that turn a message into `card`. An edit keeps what it leaves out.

    Every edit is built here, so only a `private` message is ever given a card that is not public.
    """
    if not (private or isinstance(card, PublicCard)):
        raise TypeError("Only a PublicCard may be written on a message that is not private.")
    parts = {"content": None, "embed": None, "view": None} | _as_message(card)
    if file := parts.pop("file", None):
        parts["attachments"] = [file]
    return parts


def as_reply(card: Card) -> dict[str, Any]:
    """Return the arguments that send `card` as a reply, which is private unless the card is not."""
    return _as_message(card) | {"ephemeral": not isinstance(card, PublicCard)}


def _as_message(card: Card) -> dict[str, Any]:
    """Return the arguments that send `card`. They last for one call, as a file is read once."""
    parts: dict[str, Any] = {"allowed_mentions": _NO_MENTIONS}
    if card.content:
        parts["content"] = clip(card.content, 2000)
    if card.drawing:
        parts["embed"] = card.drawing.embed()
    if card.file:
        name, data = card.file
        parts["file"] = discord.File(io.BytesIO(data), name)
    if card.buttons or card.menus:
        parts["view"] = card.view()
    return parts


class PostAllowance:
    """Keeps the posts that could be follow-ups within Discord's rate limits.

    A bot may post about five times in five seconds in a channel, and make 50 calls a second in
    all. Follow-ups count against neither, so a flood's cards go that way and do not queue.
    """

    _SECONDS = 5
    _MOST_IN_A_CHANNEL = 4
    _MOST_IN_ALL = 40

    def __init__(self) -> None:
        self._recent = TTLCache[object, int](self._MOST_IN_ALL, self._SECONDS, time.monotonic)
        """The channel of each recent post."""

    def take(self, channel_id: int) -> bool:
        """Count a post in a channel, or return False if there have been too many just now."""
        with self._recent.timer:  # Time stands still, so that nothing lapses while it is listed.
            recent = list(self._recent.values())
        if len(recent) >= self._MOST_IN_ALL or recent.count(channel_id) >= self._MOST_IN_A_CHANNEL:
            return False
        self._recent[object()] = channel_id
        return True


def may_post(interaction: discord.Interaction) -> bool:
    """Whether the bot is in an interaction's server, and allowed to post a card in its channel."""
    allowed = interaction.app_permissions
    in_thread = isinstance(interaction.channel, discord.Thread)
    sends = allowed.send_messages_in_threads if in_thread else allowed.send_messages
    return (
        interaction.is_guild_integration()
        and sends
        and allowed.view_channel
        and allowed.embed_links
    )


async def post_at_table(
    client: discord.Client, channel_id: int, card: PublicCard
) -> Sent[PublicCard] | None:
    """Post a card at a table, other than as a reply. Return None if that fails."""
    channel = client.get_partial_messageable(channel_id)
    message = await _send(channel, card, CALL_SECONDS)
    if message is None:
        return None
    posted = channel.get_partial_message(message.id)
    return Sent(message.id, posted.edit, posted.delete, private=False)


async def deliver_by_dm(client: discord.Client, user_id: int, card: PrivateCard) -> bool:
    """Send a GM a card by DM, and return whether Discord took it."""
    try:
        channel = await make_call(lambda: client.create_dm(discord.Object(user_id)))
    except Undelivered as failure:
        log.warning("A DM could not be opened: %s.", failure)
        return False
    return await _send(channel, card, SLOW_CALL_SECONDS) is not None


async def deliver_to_channel(client: discord.Client, channel_id: int, card: PrivateCard) -> bool:
    """Post a card in the GMs' channel if that is still private, and return whether it went."""
    channel = _private_channel(client, channel_id)
    if channel is None:
        return False
    return await _send(channel, card, SLOW_CALL_SECONDS) is not None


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
    missing = [name for flag, name in _NEEDED_TO_DELIVER.items() if not getattr(allowed, flag)]
    if missing:
        raise Refusal(
            f"Crowbar cannot post in {channel.mention}. Under Edit Channel, then Permissions, "
            f"add Crowbar and allow it: {', '.join(missing)}."
        )


def _private_channel(client: discord.Client, channel_id: int) -> discord.TextChannel | None:
    """Return a text channel, unless it is unknown or everyone can read it."""
    channel = client.get_channel(channel_id)
    if not isinstance(channel, discord.TextChannel):
        return None
    everyone = channel.permissions_for(channel.guild.default_role)
    return None if everyone.view_channel else channel


async def _send(
    channel: discord.abc.Messageable, card: Card, seconds: float
) -> discord.Message | None:
    """Send a card to a channel, and return None if Discord does not take it."""
    nonce = secrets.randbits(64)  # Discord makes one message of all the tries that share it.
    try:
        return await make_call(
            lambda: channel.send(**_as_message(card), nonce=nonce), seconds=seconds
        )
    except Undelivered as failure:
        log.warning("A card could not be delivered: %s.", failure)
        return None
