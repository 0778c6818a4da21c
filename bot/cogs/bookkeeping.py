"""Reading and correcting a table's records: `/status`, `/rest`, `/fp`, `/undo`, `/log`."""

import asyncio

from bot.cards import notices
from bot.cards.buttons import Action
from bot.cards.card import PrivateCard
from bot.cards.history import log as log_cards
from bot.cards.history import status as status_cards
from bot.cards.history.export import Export
from bot.dispatch import redrawing
from bot.dispatch.cog import Cog, button, slash
from bot.dispatch.posting import post_change
from bot.dispatch.request import Request
from bot.model.missed import Part
from bot.model.results import UndoneEntry
from bot.options.bookkeeping import FpOptions, LogOptions, RestOptions, UndoOptions
from bot.parsing.reader import Options
from bot.table.history import log, status, undo
from bot.table.people import fatigue
from rules.gurps import MINUTES_PER_FP


class Bookkeeping(Cog):
    """The handlers for a table's status, fatigue, undo and log."""

    @slash("status", Options)
    async def status(self, request: Request, _: Options) -> None:
        """See this table's doors, attempts and latest rolls, privately."""
        await request.reply.private(status_cards.status(await request.read(status.status)))

    @slash("rest", RestOptions)
    async def rest(self, request: Request, options: RestOptions) -> None:
        """Rest to recover FP."""
        minutes = MINUTES_PER_FP if options.minutes is None else options.minutes
        request.owes = Part.FATIGUE
        changes = await request.write(fatigue.rest, minutes, options.who)
        await post_change(request, notices.fatigue_changes(changes))

    @slash("fp", FpOptions)
    async def fp(self, request: Request, options: FpOptions) -> None:
        """Record FP spent or regained elsewhere."""
        change = options.need(FpOptions.change)
        request.owes = Part.FATIGUE
        changes = await request.write(fatigue.change_fp, change, options.who)
        await post_change(request, notices.fatigue_changes(changes))

    @slash("undo", UndoOptions)
    async def undo(self, request: Request, options: UndoOptions) -> None:
        """Take back your last attempt or change."""
        request.owes = Part.UNDO
        try:
            undone = await request.write(undo.undo, options.who)
        except undo.CannotUndo as refusal:
            card = status_cards.not_undone(str(refusal), refusal.latest, refusal.earlier)
            await request.reply.send(card)
        else:
            await _show_undone(request, undone)

    @button(Action.UNDO)
    async def undo_earlier(self, request: Request, ref: int) -> None:
        """Take back the earlier action that `/undo` offered in place of the latest."""
        request.owes = Part.UNDO
        undone = await request.write(undo.undo_earlier, ref)
        await _show_undone(request, undone)

    @slash("log", LogOptions)
    async def log(self, request: Request, options: LogOptions) -> None:
        """Read this table's rolls, privately."""
        if options.export:
            async with request.slow_work():
                await request.reply.private(await _export(request))
        else:
            await request.reply.private(log_cards.page(await request.read(log.page, 0)))

    @button(Action.LOG_PAGE)
    async def turn_page(self, request: Request, number: int) -> None:
        """Show another page of the log in place of this one."""
        await request.reply.replace(log_cards.page(await request.read(log.page, number)))


async def _show_undone(request: Request, undone: list[UndoneEntry]) -> None:
    """Say what was taken back, and redraw the card that showed it."""
    await post_change(request, status_cards.undone(undone))
    await redrawing.after_an_undo(request, undone[0].ref)


async def _export(request: Request) -> PrivateCard:
    """Read the whole log in batches, and return a card with it attached as a file."""
    export, below = Export(request.interaction.filesize_limit), None
    while True:
        lines, below = await request.read(log.batch, below)
        export.add(lines)
        if below is None:
            return await asyncio.to_thread(export.card)
