"""Everyday dice: `/roll`, `/check` and `/contest`."""

from bot.cards.buttons import Action
from bot.dispatch.cog import Cog, button, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.model.orders import Against, SheetDamage
from bot.options import shared
from bot.options.parsing.kinds import Flag
from bot.options.parsing.reader import Options
from bot.options.rolls.dice import Notation
from bot.options.rolls.targets import Target
from bot.table.people import traits
from bot.table.rolls import checks, contests, dice
from rules.dice import parse


class RollOptions(Options):
    dice = Notation(
        "Such as 2d+1 cut, d20+5, 4d6kh3 or a skill; 3d6 if not given",
        ["3d6", "1d6", "2d6", "d20", "d%", "4d6kh3", "2d20kh1"],
    )
    label = shared.LABEL
    hidden = shared.HIDDEN


class CheckOptions(Options):
    target = Target(
        "A number, your attribute or skill, 25% or 2 in 6", traits.trait_names, required=True
    )
    modifier = shared.MODIFIER
    label = shared.LABEL
    character = shared.CHARACTER
    defence = Flag("An active defence, which may be rolled under 3", aliases=["defense"])
    hidden = shared.HIDDEN


class ContestOptions(Options):
    first = Target(
        "A number, a name and a number, or your attribute or skill",
        traits.trait_names,
        required=True,
    )
    second = Target("The other side, such as Ogre 14", traits.trait_names)
    label = shared.LABEL
    hidden = shared.HIDDEN


class Rolls(Cog):
    @slash("roll", RollOptions)
    async def roll(self, request: Request, options: RollOptions) -> None:
        """Roll any dice, or your skill or damage."""
        label, hidden = options.label or "", options.hidden
        match what := options.dice or parse(""):
            case Against():
                rolled = await request.play(checks.check, shared.roll_order(options), what, label)
            case SheetDamage():
                rolled = await request.play(dice.sheet_damage, what, label, hidden)
            case _:
                rolled = await request.play(dice.roll, what, label, hidden)
        await post(request, rolled)

    @button(Action.ROLL_AGAIN)
    async def roll_again(self, request: Request, ref: int) -> None:
        await post(request, await request.play(dice.roll_again, ref))

    @slash("check", CheckOptions)
    async def check(self, request: Request, options: CheckOptions) -> None:
        """Make a GURPS success roll, or an old-school check."""
        target, label = options.need(CheckOptions.target), options.label or ""
        rolled = await request.play(
            checks.check, shared.roll_order(options), target, label, defence=bool(options.defence)
        )
        await post(request, rolled)

    @slash("contest", ContestOptions)
    async def contest(self, request: Request, options: ContestOptions) -> None:
        """Roll a GURPS Quick Contest."""
        sides = options.need(ContestOptions.first), options.need(ContestOptions.second)
        await post(
            request,
            await request.play(contests.contest, *sides, options.label or "", options.hidden),
        )

    @button(Action.MEANT)
    async def meant(self, request: Request, ref: int) -> None:
        """Any command's question is answered here."""
        with self.desk.questions.answer(request.visit, ref, request.which) as run:
            await run(request)
