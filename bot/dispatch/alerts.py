"""Getting each alert to each GM once, by whichever route comes first.

An alert waits in the database until a route has delivered it, so none is lost when one fails.
"""

import logging
import time
from collections.abc import Awaitable, Collection
from contextlib import suppress
from dataclasses import replace

from cachetools import TTLCache

from bot.cards import alerts as cards
from bot.cards.card import PrivateCard
from bot.model.results import PendingAlerts
from bot.replies import FollowUp, Undelivered
from bot.store import Database
from bot.store.inbox import ANY_GM
from bot.table.table import Caller

log = logging.getLogger(__name__)

_MOST = 10_000
_SECONDS = 15 * 60


class Alerts:
    """Sends alerts, and keeps two routes that run at once from sending the same one."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._taken: TTLCache[tuple[int, int], bool] = TTLCache(
            _MOST, _SECONDS, timer=time.monotonic
        )

    def is_taken(self, user_id: int, ref: int) -> bool:
        """Whether this alert has been sent to this GM by any means, or is being sent now."""
        return (user_id, ref) in self._taken or (ANY_GM, ref) in self._taken

    async def send(
        self, table_id: int, user_id: int, refs: Collection[int], sending: Awaitable[bool]
    ) -> bool:
        """Await `sending`, which carries the alerts `refs`, and mark them as sent if it succeeds.

        A `user_id` of `ANY_GM` means that it reaches all the GMs. Return whether it succeeded.
        """
        mine = [(user_id, ref) for ref in refs if (user_id, ref) not in self._taken]
        self._taken.update(dict.fromkeys(mine, True))
        sent = False
        try:
            sent = await sending
        finally:
            if not sent:
                for key in mine:
                    self._taken.pop(key, None)
        if sent and refs:
            await self._database.write_best_effort(
                lambda store: store.inbox.mark_sent(table_id, user_id, refs)
            )
        return sent

    async def send_pending(self, gm: Caller, pending: PendingAlerts, send: FollowUp) -> bool:
        """Send a GM what waits for them, but for the alerts that another route has taken.

        Return whether there were any. If that raises `Undelivered`, they wait on.
        """
        refs = [ref for ref in pending.refs if not self.is_taken(gm.user_id, ref)]
        alerts = tuple(alert for alert in pending.alerts if alert.ref in refs)
        card = cards.waiting(replace(pending, alerts=alerts))
        await self.send(gm.table_id, gm.user_id, refs, _send_or_give_up(card, send))
        return bool(refs)


async def _send_or_give_up(card: PrivateCard | None, send: FollowUp) -> bool:
    """Send a card of alerts, or say so if Discord refuses it, since later ones wait behind it."""
    try:
        if card:
            await send(card)
    except Undelivered as failure:
        if not failure.card_refused:
            raise
        log.warning("Discord refused an alert, which has been given up: %s.", failure)
        with suppress(Undelivered):
            await send(cards.REFUSED)
    return True
