"""`/search`, and the buttons that deal with a find."""

from collections.abc import Callable
from functools import partial

from bot.cards import finds as cards
from bot.cards.buttons import Action
from bot.dispatch.cog import Cog, button, form, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.model.results import Outgoing
from bot.options import shared
from bot.options.searches import FindForm, SearchOptions
from bot.table.searches import finds, notes, searching
from bot.table.table import Table


class Searches(Cog):
    """The handlers for searching a room, and for passing on what was found."""

    @slash("search", SearchOptions)
    async def search(self, request: Request, options: SearchOptions) -> None:
        """Search the room for concealed doors and whatever else is hidden."""
        params, purpose = shared.roll_params(options), options.for_ or ""
        await post(
            request,
            await request.write(searching.search, params, options.method, options.target, purpose),
        )

    @button(Action.SEARCH)
    async def search_from_card(self, request: Request, ref: int) -> None:
        """Search the room whose card was pressed."""
        await post(request, await request.write(searching.search_from_card, ref, request.which))

    @button(Action.MY_RESULT)
    async def my_result(self, request: Request, ref: int) -> None:
        """Show a player, privately, what they know of the card's door or room."""
        await request.reply.private(cards.my_result(await request.read(notes.my_result, ref)))

    @button(Action.TELL_OTHERS)
    async def tell_the_others(self, request: Request, ref: int) -> None:
        """Let a finder share their private note with the table."""
        await post(request, await request.write(finds.tell_the_others, ref, request.which))

    @button(Action.TELL)
    async def tell(self, request: Request, ref: int) -> None:
        """Tell the table of a find, first asking the GM for words if it has none."""
        try:
            await _decide_find(request, finds.tell, ref)
        except finds.WordsNeeded:
            await request.reply.ask(cards.form(Action.TELL_FORM, ref, request.which))

    @form(Action.TELL_FORM, FindForm)
    async def tell_in_words(self, request: Request, ref: int, inputs: FindForm) -> None:
        """Tell the table of a find, in the words that the GM typed."""
        await _decide_find(request, partial(finds.tell, words=inputs.words()), ref)

    @button(Action.NOTE)
    async def pass_note(self, request: Request, ref: int) -> None:
        """Tell only the finder of a find, first asking the GM for words if it has none."""
        pass_note = partial(finds.pass_note, all_finders=request.on_panel)
        try:
            await _decide_find(request, pass_note, ref)
        except finds.WordsNeeded:
            await request.reply.ask(cards.form(Action.NOTE_FORM, ref, request.which))

    @form(Action.NOTE_FORM, FindForm)
    async def pass_note_in_words(self, request: Request, ref: int, inputs: FindForm) -> None:
        """Tell only the finder of a find, in the words that the GM typed."""
        await _decide_find(request, partial(finds.pass_note, words=inputs.words()), ref)

    @button(Action.NOT_HERE)
    async def not_here(self, request: Request, ref: int) -> None:
        """Dismiss a find without telling anyone."""
        await _decide_find(request, partial(finds.dismiss, all_finders=request.on_panel), ref)

    @button(Action.WORKS)
    async def tell_how_it_works(self, request: Request, ref: int) -> None:
        """Tell how a find works to whoever knows of it."""
        explain = partial(finds.tell_how_it_works, all_finders=request.on_panel)
        await _decide_find(request, explain, ref)


async def _decide_find(
    request: Request, choice: Callable[[Table, int, int], Outgoing], ref: int
) -> None:
    """Apply the GM's `choice` to the find whose button was pressed, and update the GM's card."""
    await post(request, await request.write(choice, ref, request.which), in_place=True)
