"""Rolls away from doors: `/roll`, `/check`, `/contest`, `/search`, and the buttons of a find."""

from bot.cards import finds as cards
from bot.cards.card import Action
from bot.dispatch.cog import Cog, button, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.model.params import Against, SheetDamage
from bot.options import shared
from bot.options.rolls.dice import CheckOptions, ContestOptions, RollOptions
from bot.options.ways import FindForm, SearchOptions
from bot.table import knowledge
from bot.table.table import Table
from bot.table.use_cases import finds, rolls, searching
from rules.dice import parse

_DECISIONS = {
    Action.TELL: finds.tell,
    Action.TELL_FORM: finds.tell,
    Action.NOTE: finds.pass_note,
    Action.NOTE_FORM: finds.pass_note,
    Action.NOT_HERE: finds.dismiss,
    Action.WORKS: finds.tell_how_it_works,
}


class Rolls(Cog):
    """The handlers for rolls that involve no door, and for passing on what a search found."""

    @slash("roll", RollOptions)
    async def roll(self, request: Request, options: RollOptions) -> None:
        """Roll any dice, or your skill or damage."""
        what = options.dice or (parse(""),)  # The default dice.
        label = options.label or ""
        if isinstance(what, Against):
            outgoing = await request.write(rolls.check, shared.roll_params(options), what, label)
        elif isinstance(what, SheetDamage):
            outgoing = await request.write(rolls.sheet_damage, what, label, options.hidden)
        else:
            outgoing = await request.write(rolls.roll, what, label, options.hidden)
        await post(request, outgoing)

    @button(Action.ROLL_AGAIN)
    async def roll_again(self, request: Request, ref: int) -> None:
        await post(request, await request.write(rolls.roll_again, ref))

    @slash("check", CheckOptions)
    async def check(self, request: Request, options: CheckOptions) -> None:
        """Make a GURPS success roll, or an old-school check."""
        target = options.need(CheckOptions.target)
        params = shared.roll_params(options)
        label = options.label or ""
        defence = bool(options.defence)
        await post(
            request, await request.write(rolls.check, params, target, label, defence=defence)
        )

    @slash("contest", ContestOptions)
    async def contest(self, request: Request, options: ContestOptions) -> None:
        """Roll a GURPS Quick Contest."""
        first = options.need(ContestOptions.first)
        second = options.need(ContestOptions.second)
        label = options.label or ""
        await post(
            request, await request.write(rolls.contest, first, second, label, options.hidden)
        )

    @button(Action.MEANT)
    async def meant(self, request: Request, ref: int) -> None:
        """Run the meaning that was tapped in answer to any command's question."""
        await request.read(Table.require_no_import_since, ref)
        await self.dispatcher.questions.answer(request, ref)

    @slash("search", SearchOptions)
    async def search(self, request: Request, options: SearchOptions) -> None:
        """Search the room for concealed doors and whatever else is hidden."""
        params = shared.roll_params(options)
        outgoing = await request.write(
            searching.search, params, options.method, options.target, purpose=options.for_ or ""
        )
        await post(request, outgoing)

    @button(Action.SEARCH)
    async def search_from_card(self, request: Request, ref: int) -> None:
        await post(request, await request.write(searching.search_from_card, ref, request.which))

    @button(Action.MY_RESULT)
    async def my_result(self, request: Request, ref: int) -> None:
        """Show a player, privately, what they know of the card's door or room."""
        await request.reply.private(cards.my_result(await request.read(knowledge.my_result, ref)))

    @button(Action.TELL_OTHERS)
    async def tell_the_others(self, request: Request, ref: int) -> None:
        """Let a finder share their private note with the table."""
        await post(request, await request.write(finds.tell_the_others, ref, request.which))

    @button(*_DECISIONS)
    async def decide_find(self, request: Request, ref: int) -> None:
        """Pass on or dismiss a find, first asking the GM for words if it needs them."""
        action = request.meant_action
        is_a_form = action in (Action.TELL_FORM, Action.NOTE_FORM)
        words = FindForm.from_form(request.answers).words() if is_a_form else None
        try:
            outgoing = await request.write(
                finds.decide,
                _DECISIONS[action],
                ref,
                request.which,
                words,
                on_panel=request.on_panel,
            )
        except finds.WordsNeeded:
            await request.reply.ask(cards.form(action, ref, request.which))
        else:
            await post(request, outgoing, in_place=True)
