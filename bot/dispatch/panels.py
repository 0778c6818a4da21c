"""Keeping each GM's panel up to date, and getting each alert to each GM once.

An alert waits in the database until a route has delivered it, so none is lost when one fails.

The tokens that edit panels are held in memory only. A press on a panel brings a new one, so a panel
comes back to life after a lapse or a restart.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Collection, Coroutine
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import discord
from cachetools import TTLCache

from bot.cards import alerts as alert_cards
from bot.cards import panel as panel_cards
from bot.cards.card import PrivateCard
from bot.dispatch.calls import Sent, Undelivered, make_call
from bot.dispatch.replies import FollowUp, Replies
from bot.errors import log_fault
from bot.model.results import Panel, PendingAlerts
from bot.store import Database, StorageError, Store
from bot.store.tables import ANY_GM
from bot.table import publishing
from bot.table.table import Caller, Table
from bot.table.use_cases import panel
from rules.dice import Dice

log = logging.getLogger(__name__)

LIVE_SECONDS = 15 * 60 - 10  # A token lasts 15 minutes, and an edit takes time to arrive.
BETWEEN_EDITS = 0.75
_MOST_TABLES = 2_000
_MOST_ALERTS = 10_000
_ALERT_SECONDS = 15 * 60


class Alerts:
    """Sends alerts, and keeps two routes that run at once from sending the same one."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._taken: TTLCache[tuple[int, int], bool] = TTLCache(
            _MOST_ALERTS, _ALERT_SECONDS, timer=time.monotonic
        )
        """A set of (GM's id, alert's ref)."""

    def is_taken(self, user_id: int, ref: int) -> bool:
        """Whether this alert has been sent to this GM by any means, or is being sent now."""
        return (user_id, ref) in self._taken or (ANY_GM, ref) in self._taken

    async def send(
        self, table_id: int, user_id: int, refs: Collection[int], sending: Awaitable[bool]
    ) -> bool:
        """Await `sending`, which carries the alerts `refs`, and mark them as sent if it succeeds.

        A `user_id` of `ANY_GM` means that it reaches all the GMs. Return whether it succeeded.
        """
        newly_taken = [(user_id, ref) for ref in refs if (user_id, ref) not in self._taken]
        self._taken.update(dict.fromkeys(newly_taken, True))
        sent = False
        try:
            sent = await sending
        finally:
            if not sent:
                for key in newly_taken:
                    self._taken.pop(key, None)
        if sent and refs:
            with suppress(StorageError):  # Its loss is no reason to say that nothing was rolled.
                await self._database.write(
                    lambda store: store.inbox.mark_sent(table_id, user_id, refs)
                )
        return sent

    async def send_pending(self, gm: Caller, pending: PendingAlerts, send: FollowUp) -> bool:
        """Send a GM what waits for them, but for the alerts that another route has taken.

        Return whether there were any. If that raises `Undelivered`, they wait on.
        """
        refs = [ref for ref in pending.refs if not self.is_taken(gm.user_id, ref)]
        alerts = tuple(alert for alert in pending.alerts if alert.ref in refs)
        card = alert_cards.waiting(replace(pending, alerts=alerts))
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
            await send(alert_cards.REFUSED)
    return True


@dataclass(slots=True)
class _LivePanel:
    """One GM's panel, with the means to edit it and to send them alerts."""

    gm: Caller
    message: Sent[PrivateCard]
    follow_up: FollowUp | None = None
    """None once Discord will take no more on that token."""
    guild: discord.Guild | None = None
    """Where the GM's roles can be looked up. None if the bot is not in their server."""
    until: int = 0
    """When its token lapses, by Discord's clock."""
    lapses: float = 0
    """The same moment, by `time.monotonic`."""
    shown: PrivateCard | None = None
    alerts_lapse: float = 0
    """When the GM's newest token lapses. That is `follow_up`'s, and may be a later command's."""
    stale: bool = False
    updating: bool = False
    roles_are_fresh: bool = False
    """Whether the next update was set off by this GM's own interaction, which gave their roles."""


class _Update(NamedTuple):
    """What a GM is to be shown now."""

    view: Panel
    pending: PendingAlerts | None
    seated_by_name: bool


class Panels:
    """The live panels. Their edits run in the background, so no player waits for one."""

    def __init__(self, database: Database, dice: Dice, alerts: Alerts, gap: float) -> None:
        """Changes within `gap` seconds of an edit wait for the next."""
        self._database = database
        self._dice = dice
        self._alerts = alerts
        self._gap = gap
        self._tables: TTLCache[int, dict[int, _LivePanel]] = TTLCache(
            _MOST_TABLES, LIVE_SECONDS, timer=time.monotonic
        )
        """The panels at each table, by their GM's id."""
        self._removed: TTLCache[int, bool] = TTLCache(
            _MOST_TABLES, LIVE_SECONDS, timer=time.monotonic
        )
        """A set of the ids of panels that have been replaced."""
        self._tasks: set[asyncio.Task[None]] = set()

    async def open(self, reply: Replies, gm: Caller, view: Panel) -> None:
        """Send a GM a new panel at the foot of the channel, and remove their old one."""
        pressed = await reply.private_pressed() if reply.keep_pressed else None
        reply.keep_pressed = False
        card = panel_cards.panel(view, gm.at + LIVE_SECONDS)
        if message := await reply.private(card):
            old = self._adopt(reply, gm, message, shown=card)
            self._remove(pressed)
            self._remove(old)
            self.refresh(gm.table_id, gm)  # A roll may have been made while it was on its way.

    async def renew(self, reply: Replies, gm: Caller) -> None:
        """Make the panel that was just pressed this GM's live one, on the press's token."""
        message = await reply.private_pressed()
        # The second press of a double tap comes from the panel that the first has replaced.
        if message and message.id not in self._removed:
            old = self._adopt(reply, gm, message, shown=None)
            if old and old.id != message.id:
                self._remove(old)
            self.refresh(gm.table_id, gm)

    def refresh(self, table_id: int, caller: Caller) -> None:
        """Have a table's panels brought up to date after an interaction, and any alerts sent."""
        for user_id, live in self._tables.get(table_id, {}).items():
            live.stale = True
            if user_id == caller.user_id and table_id == caller.table_id:
                live.gm = caller
                live.roles_are_fresh = True
            if not live.updating:
                live.updating = True
                self._start(self._update(live))

    def answered(self, reply: Replies, caller: Caller) -> None:
        """If this user has a panel, send their alerts on this interaction's token from now on."""
        panels = self._tables.get(caller.table_id, {})
        live = panels.get(caller.user_id)
        if live and reply.answered and not reply.opened_form:
            live.gm = caller
            live.follow_up = reply.follow_up_later()
            live.alerts_lapse = time.monotonic() + LIVE_SECONDS
            self._tables[caller.table_id] = panels  # Storing it again puts off its expiry.

    def forget(self, user_id: int) -> None:
        for panels in self._tables.values():
            panels.pop(user_id, None)

    def close(self) -> None:
        """Stop all editing. Alerts that were not sent still wait in the database."""
        for task in self._tasks:
            task.cancel()

    def _adopt(
        self, reply: Replies, gm: Caller, message: Sent[PrivateCard], shown: PrivateCard | None
    ) -> Sent[PrivateCard] | None:
        """Make `message` a GM's live panel, and return the one that it replaces if that is live."""
        now = time.monotonic()
        panels = self._tables.get(gm.table_id, {})
        self._tables[gm.table_id] = panels
        live = panels.get(gm.user_id)
        old = live.message if live and now < live.lapses else None
        if live is None:
            live = _LivePanel(gm, message)
            panels[gm.user_id] = live
        # In place, so that an edit under way is followed by the next, and never overtaken.
        live.message = message
        live.shown = shown
        live.follow_up = reply.follow_up_later()
        live.guild = reply.guild
        live.until = gm.at + LIVE_SECONDS
        live.lapses = now + LIVE_SECONDS
        return old

    def _remove(self, message: Sent[PrivateCard] | None) -> None:
        if message and message.id not in self._removed:
            self._removed[message.id] = True
            self._start(message.delete())

    def _start(self, work: Coroutine[None, None, None]) -> None:
        """Run `work` as a background task, and keep a reference to it until it ends."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _update(self, live: _LivePanel) -> None:
        """Edit a panel until it is no longer stale, with a pause after each edit."""
        try:
            while live.stale and time.monotonic() < max(live.lapses, live.alerts_lapse):
                live.stale = False
                with suppress(StorageError):  # The next request reports it.
                    await self._update_once(live)
        except Exception as fault:  # noqa: BLE001
            log_fault("a GM's panel", fault)
        finally:
            live.updating = False
            live.roles_are_fresh = False

    async def _update_once(self, live: _LivePanel) -> None:
        """Send a GM any alerts, and edit their panel if it differs. Drop it if they are no GM."""
        roles_are_fresh = live.roles_are_fresh
        live.roles_are_fresh = False
        update = await self._database.read(lambda store: self._load(store, live.gm))
        if update is None:
            self._tables.get(live.gm.table_id, {}).pop(live.gm.user_id, None)
            return
        updates_itself = update.seated_by_name or live.guild is not None
        card = panel_cards.panel(update.view, live.until if updates_itself else None)
        message = live.message
        needs_edit = card != live.shown and time.monotonic() < live.lapses
        can_send_alerts = update.pending is not None and live.follow_up is not None
        if not (needs_edit or can_send_alerts):
            return
        surely_a_gm = update.seated_by_name or roles_are_fresh
        if not surely_a_gm and not await _has_same_roles(live):
            return
        if update.pending:
            await self._send_alerts(live, update.pending)
        if needs_edit:
            live.shown = None  # An edit that seems to fail may have been taken.
            if await message.edit(card):
                live.shown = card if message is live.message else None
                await asyncio.sleep(self._gap)

    def _load(self, store: Store, gm: Caller) -> _Update | None:
        """Read what a GM is to be shown, or return None if they have no seat any more."""
        table = Table(store, gm, self._dice)
        if not table.is_gm:
            return None
        seated_by_name = any(table.holds(seat) for seat in table.seats if not seat.is_role)
        return _Update(panel.panel(table), publishing.pending_alerts(table), seated_by_name)

    async def _send_alerts(self, live: _LivePanel, pending: PendingAlerts) -> None:
        """Send alerts after a panel. If that fails they wait on, and the panel lists them."""
        follow_up = live.follow_up
        if follow_up is None:
            return
        try:
            sent_some = await self._alerts.send_pending(live.gm, pending, follow_up)
            if sent_some and pending.more:
                live.stale = True
        except Undelivered as failure:
            log.warning("An alert could not be delivered: %s.", failure)
            if failure.out_of_reach and live.follow_up is follow_up:
                live.follow_up = None


async def _has_same_roles(live: _LivePanel) -> bool:
    """Ask Discord for a GM's roles, since it does not tell the bot when they lose one.

    If they have changed, the panel is marked to be read again with the new ones.
    """
    guild = live.guild
    if guild is None:
        return False
    try:
        member = await make_call(lambda: guild.fetch_member(live.gm.user_id))
    except Undelivered as failure:
        log.warning("A GM's roles could not be checked, so their panel waits: %s.", failure)
        return False
    roles = frozenset(member._roles)  # `Member.roles` drops any role that is not cached.
    if roles == live.gm.roles:
        return True
    live.gm = replace(live.gm, roles=roles)
    live.stale = True
    return False
