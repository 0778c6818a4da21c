"""Limits on time and load: Discord's three seconds, the queues, and each user's rate limit.

Work starts only while there is plainly time to show its result, or once Discord has accepted a
holding reply, which buys 15 minutes. So a clock that misleads us costs a call, and never a turn.
"""

import asyncio
import math
import time
from bisect import bisect
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from weakref import WeakValueDictionary

from bot.dispatch.calls import DiscordClock, Undelivered
from bot.dispatch.replies import Replies
from bot.errors import Refusal

ALLOWED = 3.0
PATIENCE = 1.5  # The rest is for a transaction that waits for a lock, and for the reply.
_FROM_THE_FUTURE = -1.0


class TooLate(Exception):
    """The interaction can no longer be answered, so its work was never started."""


class Deadline:
    """The time that is left for one interaction's first reply."""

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
        return self._reply.answered or (self._hold is None and self._seconds_to_spare() > 0)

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
        return 0 if age < _FROM_THE_FUTURE else PATIENCE - max(age, self._waited())

    def _waited(self) -> float:
        """Return the seconds since the interaction reached this process."""
        return self._loop.time() - self._arrived

    def _start_hold(self) -> asyncio.Task[None]:
        """Return the task that sends the holding reply, starting it on the first call."""
        self._hold = self._hold or self._loop.create_task(self._ask_for_time())
        return self._hold

    async def _ask_for_time(self) -> None:
        """Send the holding reply, unless the interaction is answered or has certainly expired."""
        if self._reply.answered:
            return
        async with self._calls:
            # No call is spent on one that has certainly expired.
            if max(self._waited(), self._clock.least_age(self._id)) < ALLOWED:
                with suppress(Undelivered):
                    await self._reply.hold()


RESTARTING = "Crowbar is restarting. Nothing was rolled: try again in a moment."
_SLOW_SECONDS = 0.02


class Queue:
    """A count of who is waiting, with a limit for each of them and one for all together."""

    def __init__(self, *, each: int, most: int) -> None:
        self._each, self._most = each, most
        self._places: Counter[int] = Counter()
        self._taken = 0

    def count(self, who: int) -> int:
        """Return how many places `who` holds."""
        return self._places[who]

    def has_room(self, who: int) -> bool:
        """Whether `who` may take another place without passing either limit."""
        return self._places[who] < self._each and self._taken < self._most

    @contextmanager
    def place(self, who: int) -> Iterator[None]:
        """Hold a place for `who` during the block. The caller checks `has_room` first."""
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

    @asynccontextmanager
    async def database_turn(self, user_id: int) -> AsyncIterator[None]:
        """Wait for this user's turn at the database thread, and hold it during the block.

        A user's requests join the queue one by one, so that nobody waits behind them all. Between
        slow ones the thread is left free, or it would starve the replies of the others.
        """
        with self.database.place(user_id):
            async with self._users.setdefault(user_id, asyncio.Lock()):
                began = math.inf
                try:
                    async with self._thread_slots:
                        began = time.monotonic()
                        yield
                finally:
                    took = time.monotonic() - began
                    if took > _SLOW_SECONDS and self.database.count(user_id) > 1:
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


_MOST_IN_A_BURST = 3
_BURST_SECONDS, _SPACING_SECONDS = 0.3, 0.01


class RateLimit:
    """A limit of `most` commands and presses for each user in any `seconds`."""

    def __init__(
        self, most: int = 30, seconds: float = 10, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._most, self._seconds, self._clock = most, seconds, clock
        self._recent: OrderedDict[int, list[float]] = OrderedDict()

    def admit(self, user_id: int) -> float:
        """Count one action by a user, and return how many seconds it must wait.

        A burst is spaced out, so that other users are served in between. One action too many is
        refused.
        """
        now = self._clock()
        expired = now - self._seconds
        # Users are in order of their last action, so the idle ones are at the front.
        while self._recent and next(iter(self._recent.values()))[-1] <= expired:
            self._recent.popitem(last=False)
        times = self._recent.setdefault(user_id, [])
        if len(times) == self._most and times[0] > expired:
            raise Refusal(
                f"Slow down: the limit is {self._most} commands or clicks "
                f"in {self._seconds:g} seconds. Nothing was rolled."
            )
        times.append(now)
        del times[: -self._most]
        self._recent.move_to_end(user_id)
        in_burst = len(times) - bisect(times, now - _BURST_SECONDS)
        return in_burst * _SPACING_SECONDS if in_burst > _MOST_IN_A_BURST else 0
