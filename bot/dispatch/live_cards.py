"""Keeping one card for a door or a room, by editing it while it is still in view.

What is known here is in memory only. After a restart, the next press posts a fresh card.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import LRUCache, TTLCache

from bot.cards.card import PrivateCard, PublicCard
from bot.dispatch.calls import Sent, Undelivered
from bot.dispatch.replies import Replies

IN_VIEW_SECONDS = 5 * 60
LONGEST_WAIT = 4.0
"""Seconds that a press waits for another's to be shown, before it posts a card of its own."""
_TOKEN_SECONDS = 15 * 60
_MOST_TABLES = 10_000
_MOST_GMS_CARDS = 1_000
_SUBJECTS_AT_A_TABLE = 3


class Drawn(NamedTuple):
    """A door's or a room's card, as one transaction saw it."""

    table_id: int
    subject: int
    """The id of the door or room."""
    turn: int
    """The transaction's place among all of this process's. A later one is the truer."""
    card: PublicCard


@dataclass(slots=True)
class _Subject:
    """The newest message about one door or room, and the truest drawing that has been shown."""

    editing: asyncio.Lock = field(default_factory=asyncio.Lock)
    message: Sent[PublicCard] | None = None
    turn: int = 0
    """That of the drawing on `message`."""
    truest: Drawn | None = None
    last_pressed: int | None = None
    """The id of the message on which the latest turn was taken."""

    def has_retired(self, message_id: int) -> bool:
        """Whether the latest turn was taken on this message and shown on another."""
        shown_on_another = self.message is not None and self.message.id != message_id
        return shown_on_another and self.last_pressed == message_id

    def already_shows(self, card: PublicCard) -> bool:
        truest = self.truest
        return truest is not None and truest.turn == self.turn and truest.card == card

    def offer(self, drawn: Drawn) -> None:
        """Keep a drawing, if there is none truer."""
        if self.truest is None or self.truest.turn < drawn.turn:
            self.truest = drawn

    def note_shown(self, drawn: Drawn, message: Sent[PublicCard]) -> None:
        self.offer(drawn)
        if self.message is None or self.message.id <= message.id:
            self.message = message
            self.turn = drawn.turn


@dataclass(slots=True)
class _Channel:
    """The newest public message at a table, and the doors and rooms that it last had cards for."""

    newest_id: int = 0
    in_view_until: float = 0
    subjects: LRUCache[int, _Subject] = field(
        default_factory=lambda: LRUCache(_SUBJECTS_AT_A_TABLE)
    )

    def in_view(self, message: Sent[PublicCard]) -> bool:
        """Whether a message is the newest, and still recent."""
        return message.id == self.newest_id and time.monotonic() < self.in_view_until


class LiveCards:
    """Decides whether a card is edited or posted afresh, and keeps the newest one the truest."""

    def __init__(self) -> None:
        self._channels: TTLCache[int, _Channel] = TTLCache(
            _MOST_TABLES, _TOKEN_SECONDS, timer=time.monotonic
        )
        self.behind_the_screen: TTLCache[tuple[int, int], Sent[PrivateCard]] = TTLCache(
            _MOST_GMS_CARDS, _TOKEN_SECONDS, timer=time.monotonic
        )
        """The cards of GMs' hidden entries, by user and ref, for `/undo` to redraw."""

    def posted(self, table_id: int, message: Sent[PublicCard], drawn: Drawn | None = None) -> None:
        channel = self._channel(table_id)
        if channel.newest_id < message.id:
            channel.newest_id = message.id
            channel.in_view_until = time.monotonic() + IN_VIEW_SECONDS
        if drawn:
            self._subject(drawn.table_id, drawn.subject).note_shown(drawn, message)

    async def show(self, reply: Replies, drawn: Drawn, post: Callable[[], Awaitable[None]]) -> bool:
        """Answer a press with a drawing: in place if its message is in view, or else by `post`.

        Return whether it went in place on another message than the one that was pressed.
        """
        subject = self._subject(drawn.table_id, drawn.subject)
        subject.last_pressed = reply.pressed.id if reply.pressed else None
        if subject.editing.locked():  # Another's press may take over three seconds to show.
            await _acknowledge(reply)
        async with _unless_stuck(subject.editing) as may_edit:
            message = subject.message
            if may_edit and message and self._channel(drawn.table_id).in_view(message):
                # A later press may have got here first, and its card has this one's line too.
                overtaken = subject.turn > drawn.turn
                if not overtaken and await _edit(reply, subject, message, drawn.card):
                    subject.note_shown(drawn, message)
                if subject.turn >= drawn.turn:  # This drawing is there now, or a truer one.
                    await _acknowledge(reply)
                    return reply.pressed is None or reply.pressed.id != message.id
            await post()
            return False

    async def redraw(self, drawn: Drawn) -> bool:
        """Put a drawing on the newest card of its door or room, in view or not. Post nothing.

        Return whether that card has it, or is about to.
        """
        subject = self._subject(drawn.table_id, drawn.subject)
        if subject.already_shows(drawn.card):
            return True  # Even an edit that changes nothing is marked, and would tell of the GM.
        subject.offer(drawn)
        await self.catch_up(drawn.table_id, drawn.subject)
        return subject.turn >= drawn.turn or subject.editing.locked()

    async def redraw_pressed(self, reply: Replies, drawn: Drawn) -> None:
        """Put a drawing on the message that was pressed, unless a truer one is being shown."""
        subject = self._subject(drawn.table_id, drawn.subject)
        if subject.editing.locked() or subject.turn > drawn.turn:
            return
        if reply.pressed and subject.has_retired(reply.pressed.id):
            return  # The second press of a double tap would give it back its buttons.
        try:
            async with subject.editing:
                await reply.update(drawn.card)
        finally:
            await self.catch_up(drawn.table_id, drawn.subject)

    async def catch_up(self, table_id: int, subject_id: int) -> None:
        """Edit the newest card of a door or room, if there has been a truer drawing than its own.

        That happens when a slow card lands after a later one. Call it after `posted` and `show`.
        """
        subject = self._subject(table_id, subject_id)
        if subject.editing.locked():  # Whoever is editing it comes here next.
            return
        async with subject.editing:
            while subject.message and subject.truest and subject.turn < subject.truest.turn:
                message = subject.message
                truest = subject.truest
                if not await message.edit(truest.card):
                    return
                subject.note_shown(truest, message)

    def _channel(self, table_id: int) -> _Channel:
        """Return what is known of a table, and keep it for a token's life from now."""
        channel = self._channels.get(table_id) or _Channel()
        self._channels[table_id] = channel
        return channel

    def _subject(self, table_id: int, subject_id: int) -> _Subject:
        subjects = self._channel(table_id).subjects
        if subject_id not in subjects:
            subjects[subject_id] = _Subject()
        return subjects[subject_id]


@asynccontextmanager
async def _unless_stuck(lock: asyncio.Lock) -> AsyncIterator[bool]:
    """Hold a lock during the block and yield True, or yield False after `LONGEST_WAIT`."""
    try:
        async with asyncio.timeout(LONGEST_WAIT):
            await lock.acquire()
    except TimeoutError:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


async def _edit(
    reply: Replies, subject: _Subject, message: Sent[PublicCard], card: PublicCard
) -> bool:
    """Edit a card by the press itself if it can be, or else by the token that posted it."""
    try:
        was_pressed = reply.pressed is not None and reply.pressed.id == message.id
        if was_pressed and await reply.update(card):
            return True
        await reply.acknowledge()
    except Undelivered as failure:
        if failure.timed_out and reply.answered:
            return False  # That edit may yet land on top of a later one, so the message is left.
    # While those calls were stuck, another press may have given up waiting and posted afresh.
    return subject.message is message and await message.edit(card)


async def _acknowledge(reply: Replies) -> None:
    """Acknowledge a press if Discord allows it. Its roll stands either way, and is to be shown."""
    with suppress(Undelivered):
        await reply.acknowledge()
