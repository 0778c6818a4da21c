"""The dispatcher, which every interaction passes through: limits, refusals, faults and shutdown."""

import asyncio
import logging
import time
from functools import partial

import discord
from cachetools import LRUCache
from discord.app_commands import Cooldown

from bot.cards.forms import question
from bot.dispatch import posting
from bot.dispatch.calls import Undelivered
from bot.dispatch.panels import BETWEEN_EDITS
from bot.dispatch.questions import Drafts, Questions, Run
from bot.dispatch.request import AlreadyApplied, Request, Services
from bot.dispatch.throttling import MOST_USERS, RESTARTING, Queue, TooLate
from bot.errors import Refusal, log_fault
from bot.store import Database, StorageError
from bot.table.table import FirstSight
from bot.text import escape
from rules import RulesError
from rules.dice import Dice

log = logging.getLogger(__name__)

_BUSY = "Crowbar is too busy just now. Nothing was rolled: try again in a moment."
_FAULT = "Something went wrong in Crowbar. If a roll was made, it stands, and `/status` shows it."


class Dispatcher:
    """Runs handlers within the limits on load, and turns their failures into private replies."""

    def __init__(
        self,
        database: Database,
        dice: Dice,
        rate_limit: Cooldown | None,
        panel_gap: float = BETWEEN_EDITS,
    ) -> None:
        """A panel's edits are `panel_gap` seconds apart, as are the clearings of shown cards."""
        self.database = database
        self.questions = Questions()
        self.drafts = Drafts()
        self.command_ids: dict[str, int] = {}
        """By name, once Discord has said."""
        self._rate_limit = rate_limit
        self._cooldowns = LRUCache[int, Cooldown](MOST_USERS)
        self._serving: set[asyncio.Task[object]] = set()
        self._leftovers = Queue(each=60, most=2_500)
        self._deleting = asyncio.Semaphore(2)
        self._services = Services(database, dice, panel_gap)
        self._queues = self._services.queues
        self.panels = self._services.panels

    def request(self, interaction: discord.Interaction) -> Request:
        return Request(interaction, self._services)

    def has_room_to_autocomplete(self, user_id: int) -> bool:
        """Whether the database is free enough to suggest values to this user.

        Autocomplete is the first thing to be dropped under load, since the next key press asks
        again.
        """
        return self._queues.database.has_room(user_id)

    async def serve(self, interaction: discord.Interaction, what: str, handler: Run) -> None:
        """Run `handler`, and see that the user is answered whatever it does.

        `what` names the command or button in the log.
        """
        if task := asyncio.current_task():
            self._serving.add(task)
            task.add_done_callback(self._serving.discard)
        request = self.request(interaction)
        try:
            async with posting.giving_up_if_refused(request):
                if refusal := await self._run_handler(request, what, handler):
                    await request.reply.private(self.drafts.refusal(request, refusal))
                else:
                    self.drafts.answered(request)
            for step in (posting.send_missed, posting.send_pending_alerts, self._renew_panel):
                try:
                    await step(request)
                except Undelivered as failure:  # The next step may fare better.
                    log.warning("What was to follow %s was not delivered: %s.", what, failure)
        except AlreadyApplied:
            log.info("Ignored a second delivery of %s.", what)
        except TooLate:
            log.warning("It was too late to answer %s, so nothing was rolled.", what)
        except Undelivered as failure:
            log.warning("The reply to %s was not delivered: %s.", what, failure)
        finally:
            request.finish()
        await self._delete_placeholder(request)

    async def close(self, seconds: float = 10) -> None:
        """Refuse new requests, and wait up to `seconds` for those under way to reply.

        Any that are left are cancelled, and their cards stay owed.
        """
        self._queues.closing = True
        if self._serving:
            _, late = await asyncio.wait(self._serving, timeout=seconds)
            for task in late:
                task.cancel()
            if late:
                await asyncio.wait(late, timeout=1)
        self.panels.close()
        await self._services.outbox.close()

    async def _run_handler(self, request: Request, what: str, handler: Run) -> str | None:
        """Run `handler` if the limits allow. Return a refusal's message, or None if it ran."""
        try:
            user_id = request.caller.user_id
            self._admit(user_id)
            with self._queues.requests.place(user_id):
                if self._rate_limit and (pause := self._queues.pause_for(user_id)):
                    await asyncio.sleep(pause)
                await self._run_or_ask(request, handler)
        except Refusal as refusal:
            return str(refusal)
        except RulesError as refusal:
            return escape(str(refusal), 1900)
        except StorageError as failure:
            log.error("The database is %s. %s", failure, failure.remedy)
            return (
                f"Nothing was rolled or changed, because the database is {failure}. "
                "Try again, or tell the host."
            )
        except (AlreadyApplied, TooLate, Undelivered):
            raise
        except Exception as fault:  # noqa: BLE001
            log_fault(what, fault)
            return _FAULT
        return None

    def _admit(self, user_id: int) -> None:
        if self._queues.closing:
            raise Refusal(RESTARTING)
        if self._rate_limit:
            cooldown = self._cooldowns.setdefault(user_id, self._rate_limit.copy())
            if cooldown.update_rate_limit(time.monotonic()):
                raise Refusal(
                    f"Slow down: the limit is {cooldown.rate} commands or clicks "
                    f"in {cooldown.per:g} seconds. Nothing was rolled."
                )
        if not self._queues.requests.has_room(user_id):
            raise Refusal(_BUSY)

    async def _run_or_ask(self, request: Request, handler: Run) -> None:
        """Run `handler`, unless it would show the table something new that a GM must agree to."""

        async def run_again(answer: Request, *, shows: bool) -> None:
            answer.stand_for(request, shows=shows)
            await handler(answer)

        try:
            await handler(request)
        except FirstSight as sight:
            runs = {
                "Keep it hidden": partial(run_again, shows=False),
                "Show the table": partial(run_again, shows=True),
            }
            self.questions.keep(request.caller, list(runs.values()))
            await request.reply.private(question(str(sight), runs, request.caller.ref))
        except (Refusal, RulesError):
            await posting.after_a_refusal(request)
            raise

    async def _renew_panel(self, request: Request) -> None:
        """Let the user's panel and alerts go on with this interaction's token."""
        if request.reply.keep_pressed:
            await self.panels.renew(request.reply, request.caller)
        self.panels.answered(request.reply, request.caller)

    async def _delete_placeholder(self, request: Request) -> None:
        """Delete a needless "One moment…", a few at a time so that a flood's cards go first."""
        user_id = request.caller.user_id
        leftover = request.reply.leftover
        if leftover and self._leftovers.has_room(user_id):
            with self._leftovers.place(user_id):
                async with self._deleting:
                    await leftover.delete()
