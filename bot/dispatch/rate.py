"""The limit on how fast one user may act."""

import time
from bisect import bisect
from collections import OrderedDict
from collections.abc import Callable

from bot.errors import Refusal

_A_FLOOD = 3
_AT_ONCE, _APART = 0.3, 0.01  # Seconds.


class RateLimit:
    def __init__(
        self, most: int = 30, seconds: float = 10, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._most, self._seconds, self._clock = most, seconds, clock
        self._recent: OrderedDict[int, list[float]] = OrderedDict()

    def admit(self, user_id: int) -> float:
        """Seconds to wait first. A flood is spaced out, so that others are read in between."""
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
        at_once = len(times) - bisect(times, now - _AT_ONCE)
        return at_once * _APART if at_once > _A_FLOOD else 0
