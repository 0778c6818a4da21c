"""Everyday dice: `/roll`, `/check` and `/contest`."""

from bot.cards.buttons import Action
from bot.dispatch.cog import Cog, button, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.model.params import Against, SheetDamage
from bot.options import shared
from bot.options.rolls.commands import CheckOptions, ContestOptions, RollOptions
from bot.table.rolls import checks, dice
from bot.table.table import Table
from rules.dice import parse


class Rolls(Cog):
    """The handlers for rolls that involve no door."""

    @slash("roll", RollOptions)
    async def roll(self, request: Request, options: RollOptions) -> None:
        """Roll any dice, or your skill or damage."""
        label, hidden = options.label or "", options.hidden
        match what := options.dice or (parse(""),):
            case Against():
                outgoing = await request.write(
                    checks.check, shared.roll_params(options), what, label
                )
            case SheetDamage():
                outgoing = await request.write(dice.sheet_damage, what, label, hidden)
            case _:
                outgoing = await request.write(dice.roll, what, label, hidden)
        await post(request, outgoing)

    @button(Action.ROLL_AGAIN)
    async def roll_again(self, request: Request, ref: int) -> None:
        """Roll the card's dice again."""
        await post(request, await request.write(dice.roll_again, ref))

    @slash("check", CheckOptions)
    async def check(self, request: Request, options: CheckOptions) -> None:
        """Make a GURPS success roll, or an old-school check."""
        target, label = options.need(CheckOptions.target), options.label or ""
        outgoing = await request.write(
            checks.check, shared.roll_params(options), target, label, defence=bool(options.defence)
        )
        await post(request, outgoing)

    @slash("contest", ContestOptions)
    async def contest(self, request: Request, options: ContestOptions) -> None:
        """Roll a GURPS Quick Contest."""
        sides = options.need(ContestOptions.first), options.need(ContestOptions.second)
        await post(
            request,
            await request.write(checks.contest, *sides, options.label or "", options.hidden),
        )

    @button(Action.MEANT)
    async def meant(self, request: Request, ref: int) -> None:
        """Run the meaning that was tapped in answer to any command's question."""
        await request.read(Table.require_no_import_since, ref)
        with self.dispatcher.questions.answer(request.caller, ref, request.which) as run:
            await run(request)
