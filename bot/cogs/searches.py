"""`/search`, and the buttons that deal with a find."""

from collections.abc import Callable
from functools import partial

from bot.cards import finds as cards
from bot.cards.buttons import Action
from bot.dispatch.cog import Cog, button, form, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.model.answers import Rolled
from bot.model.searches import Telling
from bot.options import shared
from bot.options.parsing.reader import Options
from bot.options.parsing.text import Note
from bot.table.secrets import finds, searches
from bot.table.table import Table


class SearchOptions(Options):
    intelligence = shared.INTELLIGENCE
    wisdom = shared.WISDOM
    heritage = shared.HERITAGE
    technical = shared.TECHNICAL
    target = shared.TARGET
    modifier = shared.CHANCE_MODIFIER
    method = shared.METHOD
    character = shared.CHARACTER
    hidden = shared.HIDDEN_BY_DEFAULT
    for_ = Note("What you look for, or where, for the GM", catches=True)


class FindBlanks(Options):
    feature = Note("What is found")
    works = Note("How it works")

    def words(self) -> Telling:
        return Telling(self.need(FindBlanks.feature), self.works)


class Searches(Cog):
    @slash("search", SearchOptions)
    async def search(self, request: Request, options: SearchOptions) -> None:
        """Search the room for concealed doors and whatever else is hidden."""
        order, purpose = shared.roll_order(options), options.for_ or ""
        await post(
            request,
            await request.play(searches.search, order, options.method, options.target, purpose),
        )

    @button(Action.MY_RESULT)
    async def my_result(self, request: Request, ref: int) -> None:
        await request.reply.private(cards.my_result(await request.look(finds.my_result, ref), ref))

    @button(Action.TELL_OTHERS)
    async def tell_the_others(self, request: Request, ref: int) -> None:
        await post(request, await request.play(finds.tell_the_others, ref, request.which))

    @button(Action.TELL)
    async def tell(self, request: Request, ref: int) -> None:
        try:
            await _deal(request, finds.tell, ref)
        except finds.WordsNeeded:
            await request.reply.ask(cards.form(Action.TELL_FORM, ref, request.which))

    @form(Action.TELL_FORM, FindBlanks)
    async def tell_in_words(self, request: Request, ref: int, blanks: FindBlanks) -> None:
        await _deal(request, partial(finds.tell, words=blanks.words()), ref)

    @button(Action.NOTE)
    async def pass_note(self, request: Request, ref: int) -> None:
        try:
            await _deal(request, finds.pass_note, ref)
        except finds.WordsNeeded:
            await request.reply.ask(cards.form(Action.NOTE_FORM, ref, request.which))

    @form(Action.NOTE_FORM, FindBlanks)
    async def pass_note_in_words(self, request: Request, ref: int, blanks: FindBlanks) -> None:
        await _deal(request, partial(finds.pass_note, words=blanks.words()), ref)

    @button(Action.NOT_HERE)
    async def not_here(self, request: Request, ref: int) -> None:
        await _deal(request, finds.dismiss, ref)

    @button(Action.WORKS)
    async def tell_how_it_works(self, request: Request, ref: int) -> None:
        await _deal(request, finds.tell_how_it_works, ref)


async def _deal(request: Request, choice: Callable[[Table, int, int], Rolled], ref: int) -> None:
    await post(request, await request.play(choice, ref, request.which), in_place=True)
