"""One call to Discord: what it carries, how long it may take, and how it fails."""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable
from typing import Any, Generic, TypeAlias, TypeVar

import aiohttp
import discord

from bot.cards.card import Card, PublicCard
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
            self._status = self._code = 0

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
        await make(
            lambda: self._edit(**as_edit(card, private=self.private)), seconds=seconds_for(card)
        )

    async def edit(self, card: CardT) -> bool:
        """Put `card` in its place, and return whether Discord took it."""
        return await self._try(lambda: self.overwrite(card))

    async def delete(self) -> None:
        """Remove it, if Discord still allows that."""
        await self._try(lambda: make(self._delete))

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


async def make(call: Call[T], *, repeatable: bool = True, seconds: float | None = None) -> T:
    """Make a call within `seconds`, or by default `CALL_SECONDS`, or else raise `Undelivered`.

    A call is `repeatable` if it has its effect once however often it arrives.
    """
    try:
        async with asyncio.timeout(seconds or CALL_SECONDS):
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


def seconds_for(card: Card) -> float:
    """Return how long the call that carries `card` may take."""
    return SLOW_CALL_SECONDS if card.file else CALL_SECONDS


def as_edit(card: Card, *, private: bool) -> dict[str, Any]:
    """Return the arguments that turn a message into `card`. An edit keeps what it leaves out.

    Every edit is built here, so only a `private` message is ever given a card that is not public.
    """
    if not (private or isinstance(card, PublicCard)):
        raise TypeError("Only a PublicCard may be written on a message that is not private.")
    parts: dict[str, Any] = dict.fromkeys(("content", "embed", "view")) | as_message(card)
    if file := parts.pop("file", None):
        parts["attachments"] = [file]
    return parts


def as_reply(card: Card) -> dict[str, Any]:
    """Return the arguments that send `card` as a reply, which is private unless the card is not."""
    return as_message(card) | {"ephemeral": not isinstance(card, PublicCard)}


def as_message(card: Card) -> dict[str, Any]:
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
