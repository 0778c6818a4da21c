"""Limits on time and load: Discord's three seconds, the queues, and each user's rate limit.

Work starts only while there is plainly time to show its result, or once Discord has accepted a
holding reply, which buys 15 minutes. So a clock that misleads us costs a call, and never a turn.
"""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from weakref import WeakValueDictionary

from cachetools import LRUCache
from discord.app_commands import Cooldown

from bot.dispatch.calls import Undelivered
from bot.dispatch.clock import DiscordClock
from bot.dispatch.replies import Replies
from bot.errors import Refusal

ALLOWED = 3.0
"""The seconds that Discord gives a first reply."""
PATIENCE = 1.5
"""The age up to which work starts at once. The rest is for a locked database, and for the reply."""
RATE_LIMIT = Cooldown(30, per=10)
"""For commands and presses. Each user gets a copy."""
RESTARTING = "Crowbar is restarting. Nothing was rolled: try again in a moment."
_FROM_THE_FUTURE = -1.0
_SLOW_SECONDS = 0.02
_SPACING_SECONDS = 0.01
MOST_USERS = 10_000
"""How many users' recent requests are remembered."""


class TooLate(Exception):
    """The interaction can no longer be answered, so its work was never started."""


class Deadline:
    """The time that is left for one interaction's first reply."""

    def __init__(
        self, interaction_id: int, reply: Replies, clock: DiscordClock, holds: asyncio.Semaphore
    ) -> None:
        self._id = interaction_id
        self._reply = reply
        self._clock = clock
        self._holds = holds
        self._loop = asyncio.get_running_loop()
        self._arrived = self._loop.time()
        self._hold: asyncio.Task[None] | None = None

    @property
    def safe(self) -> bool:
        """Whether a result that is worked out now can be shown."""
        if self._reply.answered:
            return True
        return self._hold is None and self._seconds_to_spare() > 0

    @asynccontextmanager
    async def watched(self) -> AsyncIterator[None]:
        """Send the holding reply in the background if the block runs close to the deadline."""
        timer = self._loop.call_later(max(self._seconds_to_spare(), 0), self._start_hold)
        try:
            yield
        finally:
            timer.cancel()
            if self._hold:
                await self._hold  # Or the result would race it to be the first reply.

    async def extend(self) -> None:
        """Send the holding reply now. Raise `TooLate` if Discord no longer accepts it."""
        await self._start_hold()
        if not self._reply.answered:
            raise TooLate

    def _seconds_to_spare(self) -> float:
        """Return how long work may still wait to start before the holding reply is needed."""
        age = self._clock.age(self._id)
        if age < _FROM_THE_FUTURE:  # The clock is wrong, so the true age is unknown.
            return 0
        return PATIENCE - max(age, self._waited())

    def _waited(self) -> float:
        return self._loop.time() - self._arrived

    def _start_hold(self) -> asyncio.Task[None]:
        """Return the task that sends the holding reply, starting it on the first call."""
        if self._hold is None:
            self._hold = self._loop.create_task(self._ask_for_time())
        return self._hold

    async def _ask_for_time(self) -> None:
        """Send the holding reply, unless the interaction is answered or has certainly expired."""
        if self._reply.answered:
            return
        async with self._holds:
            if self._waited() < ALLOWED:
                with suppress(Undelivered):
                    await self._reply.hold()


class Queue:
    """A count of who is waiting, with a limit for each of them and one for all together."""

    def __init__(self, *, each: int, most: int) -> None:
        self._each = each
        self._most = most
        self._places: Counter[int] = Counter()
        self._taken = 0

    def count(self, who: int) -> int:
        return self._places[who]

    def has_room(self, who: int) -> bool:
        """Whether `who` may take another place without passing either limit."""
        return self._places[who] < self._each and self._taken < self._most

    @contextmanager
    def place(self, who: int) -> Iterator[None]:
        self._places[who] += 1
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1
            self._places[who] -= 1
            if not self._places[who]:
                del self._places[who]


class Queues:
    """All of the process's queues, and whether it is shutting down."""

    def __init__(self) -> None:
        self.closing = False
        self.requests = Queue(each=60, most=2_500)
        """Commands, buttons and forms under way, by user. Some seconds' work when it is full."""
        self.database = Queue(each=5, most=50)
        """Only autocomplete is turned away by this one. The rest are counted in `requests`."""
        self.deliveries = Queue(each=20, most=500)
        """By the user or channel that they go to, which Discord lets through slowly."""
        self.holds = asyncio.Semaphore(64)
        """Calls that ask Discord for more time. Each needs a connection of its own."""
        self._files = Queue(each=1, most=20)
        self._files_in_memory = asyncio.Semaphore(3)
        # Enough to keep the thread busy. What it has been handed can no longer be called off.
        self._thread_slots = asyncio.Semaphore(4)
        self._users: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._next_start = LRUCache[int, float](MOST_USERS)

    def pause_for(self, user_id: int) -> float:
        """Return how long a user's new request must wait, so that others get in between a flood."""
        now = time.monotonic()
        start = max(now, self._next_start.get(user_id, now))
        self._next_start[user_id] = start + _SPACING_SECONDS
        return start - now

    @asynccontextmanager
    async def database_turn(self, user_id: int) -> AsyncIterator[None]:
        """Wait for this user's turn at the database thread, and hold it during the block.

        A user's requests join the queue one by one, so that nobody waits behind them all. Between
        slow ones the thread is left free, or it would starve the replies of the others.
        """
        with self.database.place(user_id):
            async with self._users.setdefault(user_id, asyncio.Lock()):
                began = math.inf  # It took no time if it is cancelled while it waits.
                try:
                    async with self._thread_slots:
                        began = time.monotonic()
                        yield
                finally:
                    took = time.monotonic() - began
                    has_more_waiting = self.database.count(user_id) > 1
                    if took > _SLOW_SECONDS and has_more_waiting:
                        await asyncio.sleep(_SLOW_SECONDS)

    @contextmanager
    def place_for_a_file(self, user_id: int) -> Iterator[asyncio.Semaphore]:
        """Hold a place in the queue for files, or refuse at once if there is none.

        It yields the semaphore to acquire before the file is read into memory.
        """
        if self._files.count(user_id):
            raise Refusal("Crowbar is busy with your last file. Try again when that one is done.")
        if not self._files.has_room(user_id):
            raise Refusal("Crowbar is busy with other people's files. Try again in a minute.")
        with self._files.place(user_id):
            yield self._files_in_memory
