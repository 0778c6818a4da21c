"""The questions that wait for a tap.

They are kept in memory, because asking must change nothing. A restart costs only some retyping.
"""

import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from bot.dispatch.request import Request
from bot.errors import Refusal
from bot.table.table import Visit

Run: TypeAlias = Callable[[Request], Awaitable[None]]

SECONDS = 15 * 60
MOST = 500
MOST_FOR_ONE_USER = 5
_GONE = "That question has been answered, or has lapsed. Send the line again if you still want it."


class _Waiting(NamedTuple):
    user_id: int
    table_id: int
    runs: Sequence[Run]
    lapses: float


class Questions:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._waiting: dict[int, _Waiting] = {}
        """By the id of the interaction that was asked, oldest first."""

    def keep(self, visit: Visit, runs: Sequence[Run]) -> None:
        now, waiting = self._clock(), self._waiting
        waiting[visit.ref] = _Waiting(visit.user_id, visit.table_id, runs, now + SECONDS)
        theirs = [ref for ref, each in waiting.items() if each.user_id == visit.user_id]
        lapsed = [ref for ref, each in waiting.items() if each.lapses <= now]
        for ref in {*lapsed, *theirs[:-MOST_FOR_ONE_USER], *list(waiting)[:-MOST]}:
            del waiting[ref]

    def forget(self, user_id: int) -> None:
        self._waiting = {ref: it for ref, it in self._waiting.items() if it.user_id != user_id}

    @contextmanager
    def answer(self, visit: Visit, ref: int, which: int) -> Iterator[Run]:
        """The meaning that was chosen. Only a refusal, which changes nothing, leaves it open."""
        waiting = self._waiting.get(ref)
        if (
            waiting is None
            or (waiting.user_id, waiting.table_id) != (visit.user_id, visit.table_id)
            or waiting.lapses <= self._clock()
            or which >= len(waiting.runs)
        ):
            raise Refusal(_GONE)
        del self._waiting[ref]
        try:
            yield waiting.runs[which]
        except Refusal:
            self._waiting[ref] = waiting
            raise
