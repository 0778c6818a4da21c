"""The table's books: `/status`, `/rest`, `/fp`, `/undo` and `/log`."""

import asyncio

from bot.cards import notices
from bot.cards.books import log as log_cards
from bot.cards.books import status as status_cards
from bot.cards.books.export import Export
from bot.cards.buttons import Action
from bot.cards.card import Drawing, PrivateCard, PublicCard
from bot.dispatch.cog import Cog, button, slash
from bot.dispatch.request import Request
from bot.options import shared
from bot.options.parsing import values
from bot.options.parsing.kinds import Flag
from bot.options.parsing.reader import Option, Options
from bot.table.books import fatigue, log, status, undo
from rules.gurps import MINUTES_PER_FP


class RestOptions(Options):
    minutes = Option(
        "How long: 1 FP for each 10 minutes; 10 if not given",
        values.minutes,
        ["10", "20", "30", "60"],
    )
    who = shared.WHO


class FpOptions(Options):
    change = Option(
        "Such as -3, +2 or full",
        values.fp_change,
        ["-1", "-2", "-3", "+1", "+2", "full"],
        required=True,
    )
    who = shared.WHO


class UndoOptions(Options):
    who = shared.WHO


class LogOptions(Options):
    export = Flag("Attach the whole log as CSV", aliases=["csv", "download"])


class Bookkeeping(Cog):
    @slash("status", Options)
    async def status(self, request: Request, _: Options) -> None:
        """See this table's doors, attempts and latest rolls, privately."""
        await request.reply.private(status_cards.status(await request.look(status.status)))

    @slash("rest", RestOptions)
    async def rest(self, request: Request, options: RestOptions) -> None:
        """Rest to recover FP."""
        minutes = MINUTES_PER_FP if options.minutes is None else options.minutes
        changes, hidden = await request.play(fatigue.rest, minutes, options.who)
        await _announce(request, notices.fatigue_changes(changes), hidden)

    @slash("fp", FpOptions)
    async def fp(self, request: Request, options: FpOptions) -> None:
        """Record FP spent or regained elsewhere."""
        change = options.need(FpOptions.change)
        changes, hidden = await request.play(fatigue.change_fp, change, options.who)
        await _announce(request, notices.fatigue_changes(changes), hidden)

    @slash("undo", UndoOptions)
    async def undo(self, request: Request, options: UndoOptions) -> None:
        """Take back your last attempt or change."""
        undone = await request.play(undo.undo, options.who)
        await _announce(request, status_cards.undone(undone), any(each.hidden for each in undone))

    @slash("log", LogOptions)
    async def log(self, request: Request, options: LogOptions) -> None:
        """Read this table's rolls, privately."""
        if options.export:
            async with request.slow_work():
                await request.reply.private(await _export(request))
        else:
            await request.reply.private(log_cards.page(await request.look(log.page, 0)))

    @button(Action.LOG_PAGE)
    async def turn_page(self, request: Request, number: int) -> None:
        await request.reply.replace(log_cards.page(await request.look(log.page, number)))


async def _announce(request: Request, drawing: Drawing, hidden: bool) -> None:
    if hidden:
        await request.reply.private(PrivateCard(drawing=drawing))
    else:
        await request.reply.public(PublicCard(drawing=drawing))


async def _export(request: Request) -> PrivateCard:
    export, below = Export(request.interaction.filesize_limit), None
    while True:
        lines, below = await request.look(log.batch, below)
        export.add(lines)
        if below is None:
            return await asyncio.to_thread(export.card)
