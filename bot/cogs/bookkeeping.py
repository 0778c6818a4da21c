"""Reading and correcting the records: `/status`, `/rest`, `/fp`, `/undo`, `/log` and `/forget`."""

import asyncio
import logging
from contextlib import closing

from bot.cards import history as history_cards
from bot.cards import settings as settings_cards
from bot.cards.card import Action, PrivateCard
from bot.cards.history import Export
from bot.dispatch import posting
from bot.dispatch.cog import Cog, button, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.model.results import Outgoing
from bot.options.commands import FpOptions, LogOptions, RestOptions, UndoOptions
from bot.options.parsing.reader import Options
from bot.store import StorageError
from bot.table.use_cases import characters, history, privacy, undo
from rules.gurps import MINUTES_PER_FP

log = logging.getLogger(__name__)


class Bookkeeping(Cog):
    """The handlers for a table's status, fatigue, undo and log, and for forgetting a user."""

    @slash("status", Options)
    async def status(self, request: Request, _: Options) -> None:
        """See this table's doors, attempts and latest rolls, privately."""
        await request.reply.private(history_cards.status(await request.read(history.status)))

    @slash("rest", RestOptions)
    async def rest(self, request: Request, options: RestOptions) -> None:
        """Rest to recover FP."""
        minutes = MINUTES_PER_FP if options.minutes is None else options.minutes
        await post(request, await request.write(characters.rest, minutes, options.who))

    @slash("fp", FpOptions)
    async def fp(self, request: Request, options: FpOptions) -> None:
        """Record FP spent or regained elsewhere."""
        change = options.need(FpOptions.change)
        await post(request, await request.write(characters.change_fp, change, options.who))

    @slash("undo", UndoOptions)
    async def undo(self, request: Request, options: UndoOptions) -> None:
        """Take back your last attempt or change."""
        try:
            undone = await request.write(undo.undo, options.who)
        except undo.CannotUndo as refusal:
            card = history_cards.not_undone(str(refusal), refusal.latest, refusal.earlier)
            await request.reply.send(card)
        else:
            await _show_undone(request, undone)

    @button(Action.UNDO)
    async def undo_earlier(self, request: Request, ref: int) -> None:
        """Take back the earlier action that `/undo` offered in place of the latest."""
        undone = await request.write(undo.undo_earlier, ref)
        await _show_undone(request, undone)

    @slash("log", LogOptions)
    async def show_log(self, request: Request, options: LogOptions) -> None:
        """Read this table's rolls, privately."""
        if options.export:
            async with request.slow_work():
                await request.reply.private(await _export(request))
        else:
            await request.reply.private(history_cards.page(await request.read(history.page, 0)))

    @button(Action.LOG_PAGE)
    async def turn_page(self, request: Request, number: int) -> None:
        await request.reply.replace(history_cards.page(await request.read(history.page, number)))

    async def cog_load(self) -> None:
        """Finish any `/forget` that a stop cut short, before anyone plays."""
        for user_id in await self.dispatcher.database.read(lambda store: store.forgetting.users()):
            log.info("Finishing the forgetting of a user, which was cut short.")
            await self._forget(user_id)

    @slash("forget", Options)
    async def ask_forget(self, request: Request, _: Options) -> None:
        """Delete your characters, name and id from Crowbar, everywhere."""
        caller = request.caller
        seal = privacy.seal(caller, caller.ref)
        await request.reply.private(settings_cards.confirm_forgetting(caller.ref, seal))

    @button(Action.FORGET)
    async def forget(self, request: Request, asked: int) -> None:
        """Forget the user, now that they have confirmed it."""
        user_id = request.caller.user_id
        async with request.slow_work():
            await request.write(privacy.confirm_forgetting, asked, request.which)
            self.dispatcher.drafts.forget(user_id)
            self.dispatcher.questions.forget(user_id)
            self.dispatcher.panels.forget(user_id)
            request.pending_alerts = None  # They are about to be no GM.
            await request.reply.private(await self._forget(user_id))

    async def _forget(self, user_id: int) -> PrivateCard:
        """Erase a user from the database, and return the card that says how it went."""
        try:
            erased = await privacy.erase(self.dispatcher.database, privacy.forget, user_id)
        except StorageError as failure:
            log.error("The database is %s. %s", failure, failure.remedy)
            return PrivateCard(settings_cards.NOT_YET_FORGOTTEN.format(failure))
        return settings_cards.forgotten(erased)


async def _show_undone(request: Request, outgoing: Outgoing) -> None:
    await post(request, outgoing)
    await posting.after_an_undo(request, outgoing.undone[0].ref)


async def _export(request: Request) -> PrivateCard:
    """Read the whole log in batches, and return a card with it attached as a file."""
    with closing(Export(request.interaction.filesize_limit)) as export:
        after: int | None = 0
        while after is not None:
            lines, after = await request.read(history.batch, after)
            export.add(lines)
        return await asyncio.to_thread(export.card)
