"""`/search`, and the buttons that deal with a find."""

from collections.abc import Callable

from bot.cards import searches as cards
from bot.cards.buttons import Action
from bot.dispatch.cog import Cog, button, form, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.model.answers import Rolled
from bot.model.views import Telling
from bot.options import shared
from bot.options.kinds import Flag
from bot.options.reader import Options
from bot.options.text import Note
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
    hidden = Flag("For the Referee's eyes; yes if not given")


class FindBlanks(Options):
    feature = Note("What is found")
    works = Note("How it works")

    def words(self) -> Telling:
        return Telling(self.need(FindBlanks.feature), self.works)


class Searches(Cog):
    @slash("search", SearchOptions)
    async def search(self, request: Request, options: SearchOptions) -> None:
        """Search for a secret door or trap, by the old-school rules."""
        await post(
            request,
            await request.play(
                searches.search, shared.roll_order(options), options.method, options.target
            ),
        )

    @button(Action.MY_RESULT)
    async def my_result(self, request: Request, ref: int) -> None:
        await request.reply.private(cards.my_result(await request.look(finds.my_result, ref)))

    @button(Action.TELL)
    async def tell(self, request: Request, ref: int) -> None:
        await _tell_or_ask(request, finds.tell, ref, Action.TELL_FORM)

    @form(Action.TELL_FORM, FindBlanks)
    async def tell_in_words(self, request: Request, ref: int, blanks: FindBlanks) -> None:
        await post(request, await request.play(finds.tell, ref, blanks.words()), in_place=True)

    @button(Action.NOTE)
    async def pass_note(self, request: Request, ref: int) -> None:
        await _tell_or_ask(request, finds.pass_note, ref, Action.NOTE_FORM)

    @form(Action.NOTE_FORM, FindBlanks)
    async def pass_note_in_words(self, request: Request, ref: int, blanks: FindBlanks) -> None:
        await post(request, await request.play(finds.pass_note, ref, blanks.words()), in_place=True)

    @button(Action.NOT_HERE)
    async def not_here(self, request: Request, ref: int) -> None:
        await post(request, await request.play(finds.dismiss, ref), in_place=True)

    @button(Action.WORKS)
    async def tell_how_it_works(self, request: Request, ref: int) -> None:
        await post(request, await request.play(finds.tell_how_it_works, ref), in_place=True)


async def _tell_or_ask(
    request: Request, telling: Callable[[Table, int], Rolled], ref: int, asking: Action
) -> None:
    try:
        await post(request, await request.play(telling, ref), in_place=True)
    except finds.WordsNeeded:
        await request.reply.ask(cards.find_form(asking, ref))
