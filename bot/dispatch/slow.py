"""The limits on slow work, such as reading a file or making one."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from bot.errors import Refusal

AT_ONCE = 3  # Each holds a file in memory.
IN_LINE = 20  # Room for a few parties that all import at the start of a game.


class SlowWork:
    def __init__(self) -> None:
        self._users: set[int] = set()
        self.turn = asyncio.Semaphore(AT_ONCE)

    @contextmanager
    def place_in_line(self, user_id: int) -> Iterator[None]:
        if user_id in self._users:
            raise Refusal("Crowbar is busy with your last file. Try again when that one is done.")
        if len(self._users) >= IN_LINE:
            raise Refusal("Crowbar is busy with other people's files. Try again in a minute.")
        self._users.add(user_id)
        try:
            yield
        finally:
            self._users.remove(user_id)
