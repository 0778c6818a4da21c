"""Telling the cards that are on their way, or have been shown, from those that were missed.

A card is stored as owed in its roll's own transaction, and stays stored until a little after it has
been shown. Which of the stored cards this process is sending or has shown is known only here. Any
other was missed: its sending failed, or an earlier process left it.
"""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress

from bot.dispatch.throttling import ALLOWED
from bot.model.results import Owed
from bot.store import Database, StorageError


class Outbox:
    """What has become of the owed cards in this process.

    Cards are claimed and asked about on the database's thread, in the transaction that stores or
    reads them, so that two requests never claim the same one.
    """

    def __init__(self, database: Database, gap: float) -> None:
        """The cards that are shown within `gap` seconds are cleared in one transaction."""
        self._database = database
        self._gap = gap
        self._due: dict[Owed, float] = {}
        """For each card that is being sent, when its user will have given up on it."""
        self._shown: set[Owed] = set()
        self._clearing: asyncio.Task[None] | None = None

    def claim(self, cards: Iterable[Owed], *, late: bool = False) -> None:
        """Note that a request is about to send these cards, until it calls `release`."""
        due = 0 if late else time.monotonic() + ALLOWED
        self._due.update(dict.fromkeys(cards, due))

    def release(self, cards: Iterable[Owed]) -> None:
        """Give up a claim. Any of the cards that has not been shown is missed from now on."""
        for card in cards:
            self._due.pop(card, None)

    def is_missed(self, card: Owed) -> bool:
        """Whether a stored card has failed to come in the time that Discord gives a reply."""
        return self._due.get(card, 0) <= time.monotonic() and card not in self._shown

    def is_unclaimed(self, card: Owed) -> bool:
        return card not in self._due and card not in self._shown

    def settle(self, cards: Iterable[Owed]) -> None:
        """Note that these cards are owed no more, and have them cleared in the background."""
        self._shown.update(cards)
        if self._shown and (self._clearing is None or self._clearing.done()):
            self._clearing = asyncio.create_task(self._keep_clearing())

    async def close(self) -> None:
        """Clear what has been shown, so that the next process does not show it again."""
        if self._clearing:
            self._clearing.cancel()
        if self._shown:
            with suppress(StorageError):
                await self._clear()

    async def _keep_clearing(self) -> None:
        with suppress(StorageError):  # The rest go with the next card that is shown.
            while self._shown:
                await asyncio.sleep(self._gap)
                await self._clear()

    async def _clear(self) -> None:
        cards = list(self._shown)
        await self._database.write(lambda store: store.owed.remove(cards))
        self._shown.difference_update(cards)
