"""Discord's three seconds for a first reply, counted from when the interaction was made.

Work starts only while there is plainly time to show its result, or once Discord has accepted a
holding reply, which buys 15 minutes. So a clock that misleads us costs a call, and never a turn.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.clock import DiscordClock
from bot.replies import Replies, Undelivered

ALLOWED = 3.0
PATIENCE = 1.5  # The rest is for a transaction that waits for a lock, and for the reply.
_FROM_THE_FUTURE = -1.0


class TooLate(Exception):
    """The interaction can no longer be answered, so its work was never started."""


class Deadline:
    def __init__(
        self, interaction_id: int, reply: Replies, clock: DiscordClock, calls: asyncio.Semaphore
    ) -> None:
        self._id, self._reply, self._clock, self._calls = interaction_id, reply, clock, calls
        self._loop = asyncio.get_running_loop()
        self._arrived = self._loop.time()
        self._hold: asyncio.Task[None] | None = None

    @property
    def safe(self) -> bool:
        """Whether a result that is worked out now can be shown."""
        return self._reply.answered or (self._hold is None and self._spare() > 0)

    @asynccontextmanager
    async def watched(self) -> AsyncIterator[None]:
        """Ask for more time if what is inside takes too long."""
        timer = self._loop.call_later(max(self._spare(), 0), self._start_hold)
        try:
            yield
        finally:
            timer.cancel()
            if self._hold:
                await self._hold  # Or the result would race it to be the first reply.

    async def extend(self) -> None:
        await self._start_hold()
        if not self._reply.answered:
            raise TooLate

    def _spare(self) -> float:
        age = self._clock.age(self._id)
        return 0 if age < _FROM_THE_FUTURE else PATIENCE - max(age, self._waited())

    def _waited(self) -> float:
        return self._loop.time() - self._arrived

    def _start_hold(self) -> asyncio.Task[None]:
        self._hold = self._hold or self._loop.create_task(self._ask_for_time())
        return self._hold

    async def _ask_for_time(self) -> None:
        if self._reply.answered:
            return
        async with self._calls:
            # No call is spent on one that has certainly expired.
            if max(self._waited(), self._clock.least_age(self._id)) < ALLOWED:
                with suppress(Undelivered):
                    await self._reply.hold()
