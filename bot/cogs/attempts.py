"""Going at a door, in either system: `/force`, `/feat`, `/odds` and the cards' buttons."""

from dataclasses import replace

from bot.cards import feats as feat_cards
from bot.cards import forcing as force_cards
from bot.cards import odds as odds_cards
from bot.cards.buttons import Action
from bot.dispatch.cog import Cog, button, form, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.model.settings import System
from bot.options import attempts, shared
from bot.options.attempts import FeatOptions, ForceOptions, OddsOptions
from bot.options.reader import Options
from bot.table.doors import odds, turns
from bot.table.ways import feats, forcing


class EffortBlanks(Options):
    effort = attempts.EFFORT
    will = shared.WILL
    motivated = attempts.MOTIVATED


class StatsBlanks(Options):
    st = shared.ST
    skill = shared.SKILL
    lifting = shared.LIFTING
    crowbar = shared.CROWBAR
    fp = shared.FP
    will = shared.WILL


class StrengthBlanks(Options):
    strength = shared.STRENGTH


class Attempts(Cog):
    @slash("force", ForceOptions)
    async def force(self, request: Request, options: ForceOptions) -> None:
        """Force a door, by GURPS Simplified Forcing."""
        order = options.force_order()
        rolled = await request.play(forcing.force, order)
        await post(request, rolled, continued=order.obstacle.construction is not None)

    @slash("feat", FeatOptions)
    async def feat(self, request: Request, options: FeatOptions) -> None:
        """Open a door or bend bars, by an old-school feat of strength."""
        order = options.order()
        rolled = await request.play(feats.feat, order)
        await post(request, rolled, continued=order.obstacle.feat is not None and not order.door)

    @slash("odds", OddsOptions)
    async def odds(self, request: Request, options: OddsOptions) -> None:
        """See your chances at a door, privately, without rolling."""
        system = options.system or await request.look(
            odds.usual_system, at_current_door=not options.names_a_door
        )
        order = options.order(system)
        if system is System.GURPS:
            card = odds_cards.odds(
                await request.look(odds.force_odds, order, motivated=bool(options.motivated))
            )
        else:
            card = odds_cards.odds(await request.look(odds.feat_odds, order))
        await request.reply.private(card)

    @button(Action.RETRY)
    async def try_again(self, request: Request, ref: int) -> None:
        await post(request, await request.play(turns.try_again, ref))

    @button(Action.EFFORT)
    async def ask_effort(self, request: Request, ref: int) -> None:
        will = await request.look(turns.will_for_effort, ref)
        await request.reply.ask(force_cards.effort_form(ref, will))

    @form(Action.EFFORT_FORM, EffortBlanks)
    async def extra_effort(self, request: Request, ref: int, blanks: EffortBlanks) -> None:
        effort = replace(blanks.need(attempts.EFFORT), motivated=bool(blanks.motivated))
        await post(request, await request.play(turns.try_again, ref, effort, blanks.will))

    @button(Action.TURN)
    async def my_turn(self, request: Request, ref: int) -> None:
        try:
            await post(request, await request.play(turns.take_turn, ref))
        except forcing.StatsNeeded as needed:
            gurps = needed.system is System.GURPS
            await request.reply.ask(
                force_cards.stats_form(ref) if gurps else feat_cards.strength_form(ref)
            )

    @form(Action.STATS_FORM, StatsBlanks)
    async def turn_with_stats(self, request: Request, ref: int, blanks: StatsBlanks) -> None:
        stats = shared.typed_stats(blanks)
        await post(request, await request.play(turns.take_turn, ref, stats, System.GURPS))

    @form(Action.STRENGTH_FORM, StrengthBlanks)
    async def turn_with_strength(self, request: Request, ref: int, blanks: StrengthBlanks) -> None:
        stats = shared.typed_stats(blanks)
        await post(request, await request.play(turns.take_turn, ref, stats, System.PERCENTILE))

    @button(Action.LEAVE)
    async def leave_it(self, request: Request, ref: int) -> None:
        await post(request, await request.play(turns.leave, ref))
