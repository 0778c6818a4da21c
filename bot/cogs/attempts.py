"""Going at a door: a command for each way, `/odds`, and the cards' buttons."""

from collections.abc import Awaitable
from dataclasses import replace

from bot.cards import odds as odds_cards
from bot.cards.buttons import Action
from bot.cards.card import PrivateCard
from bot.cards.entries import Slip
from bot.cards.ways import CARDS
from bot.cards.ways.reach import effort_form
from bot.dispatch.cog import Cog, button, form, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.model.answers import Rolled
from bot.model.orders import DoorOrder, RollOrder
from bot.model.settings import System
from bot.model.ways import WayKey
from bot.model.ways.feats import FeatOrder
from bot.model.ways.forcing import ForceOrder
from bot.options import shared
from bot.options.attempts import EFFORT, MOTIVATED, FeatOptions, ForceOptions, OddsOptions
from bot.options.parsing.reader import Options
from bot.options.ways import BashOptions, ListenOptions, PickOptions
from bot.table.doors import attempts, odds, turns
from bot.table.ways.way import Lacking
from bot.text import escape, signed


class EffortBlanks(Options):
    effort = EFFORT
    will = shared.WILL
    motivated = MOTIVATED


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
        rolled = await request.play(attempts.attempt, WayKey.FORCE, order)
        await post(request, rolled, Slip.DOOR if order.typed.construction else None)

    @slash("feat", FeatOptions)
    async def feat(self, request: Request, options: FeatOptions) -> None:
        """Open a door or bend bars, by an old-school feat of strength."""
        order = options.order()
        rolled = await request.play(attempts.attempt, WayKey.FEAT, order)
        await post(request, rolled, Slip.DOOR if order.typed.feat and not order.door else None)

    @slash("pick", PickOptions)
    async def pick(self, request: Request, options: PickOptions) -> None:
        """Pick a lock."""
        await post(request, await request.play(attempts.attempt, WayKey.PICK, options.order()))

    @slash("bash", BashOptions)
    async def bash(self, request: Request, options: BashOptions) -> None:
        """Batter a door down, by GURPS."""
        await post(request, await request.play(attempts.attempt, WayKey.BASH, options.order()))

    @slash("listen", ListenOptions)
    async def listen(self, request: Request, options: ListenOptions) -> None:
        """Listen at a door."""
        await post(request, await request.play(attempts.attempt, WayKey.LISTEN, options.order()))

    @slash("odds", OddsOptions)
    async def odds(self, request: Request, options: OddsOptions) -> None:
        """See your chances at a door, privately, without rolling."""
        system = options.system or await request.look(
            odds.usual_system, at_current_door=not options.names_a_door
        )
        if system is System.GURPS:
            order, motivated = options.force_order(), bool(options.motivated)
            card = odds_cards.odds(await request.look(odds.force_odds, order, motivated=motivated))
        else:
            card = odds_cards.odds(await request.look(odds.feat_odds, options.feat_order()))
        await request.reply.private(card)

    @button(Action.RETRY)
    async def try_again(self, request: Request, ref: int) -> None:
        await post(request, await request.play(turns.try_again, ref))

    @button(Action.EFFORT)
    async def ask_effort(self, request: Request, ref: int) -> None:
        will = await request.look(turns.will_for_effort, ref)
        await request.reply.ask(effort_form(ref, will, gain=request.which))

    @form(Action.EFFORT_FORM, EffortBlanks)
    async def extra_effort(self, request: Request, ref: int, blanks: EffortBlanks) -> None:
        effort = replace(blanks.need(EFFORT), motivated=bool(blanks.motivated))
        await post(
            request,
            await request.play(turns.try_again, ref, ForceOrder(_stats(blanks), effort=effort)),
        )

    @button(Action.TURN)
    async def my_turn(self, request: Request, ref: int) -> None:
        await _post_or_ask(request, ref, request.play(turns.my_turn, ref))

    @button(Action.FORCE)
    async def force_it(self, request: Request, ref: int) -> None:
        await _take_turn(request, ref, None)

    @form(Action.STATS_FORM, StatsBlanks)
    async def force_with_stats(self, request: Request, ref: int, blanks: StatsBlanks) -> None:
        await _take_turn(request, ref, WayKey.FORCE, ForceOrder(_stats(blanks)))

    @form(Action.STRENGTH_FORM, StrengthBlanks)
    async def feat_with_strength(self, request: Request, ref: int, blanks: StrengthBlanks) -> None:
        await _take_turn(request, ref, WayKey.FEAT, FeatOrder(_stats(blanks)))

    @button(Action.PICK)
    async def pick_the_lock(self, request: Request, ref: int) -> None:
        await _take_turn(request, ref, WayKey.PICK)

    @form(Action.PICK_FORM, PickOptions)
    async def pick_with_skill(self, request: Request, ref: int, blanks: PickOptions) -> None:
        await _take_turn(request, ref, WayKey.PICK, blanks.order())

    @button(Action.BASH)
    async def bash_it(self, request: Request, ref: int) -> None:
        await _take_turn(request, ref, WayKey.BASH)

    @form(Action.BASH_FORM, BashOptions)
    async def bash_with_damage(self, request: Request, ref: int, blanks: BashOptions) -> None:
        await _take_turn(request, ref, WayKey.BASH, blanks.order())

    @button(Action.LISTEN)
    async def listen_at_it(self, request: Request, ref: int) -> None:
        await _take_turn(request, ref, WayKey.LISTEN)

    @form(Action.LISTEN_FORM, ListenOptions)
    async def listen_with_skill(self, request: Request, ref: int, blanks: ListenOptions) -> None:
        await _take_turn(request, ref, WayKey.LISTEN, blanks.order())

    @button(Action.TRAPS)
    async def check_for_traps(self, request: Request, ref: int) -> None:
        await _take_turn(request, ref, WayKey.TRAPS)

    @form(Action.TRAPS_FORM, ListenOptions)
    async def check_with_skill(self, request: Request, ref: int, blanks: ListenOptions) -> None:
        await _take_turn(request, ref, WayKey.TRAPS, blanks.order())

    @button(Action.REOPEN)
    async def back_to_the_form(self, request: Request, draft: int) -> None:
        """Any cog's form comes back from here."""
        await self.desk.drafts.reopen(request, draft)

    @button(Action.LEAVE)
    async def leave_it(self, request: Request, ref: int) -> None:
        await post(request, await request.play(turns.leave, ref))

    @button(Action.SAVE_SCORE)
    async def save_score(self, request: Request, ref: int) -> None:
        name, bonus = await request.play(turns.save_st_as_strength, ref)
        await request.reply.private(
            PrivateCard(f"{escape(name)} now has Strength {signed(bonus)}.")
        )


def _stats(blanks: Options) -> RollOrder:
    return RollOrder(stats=shared.typed_stats(blanks))


async def _take_turn(
    request: Request, ref: int, way: WayKey | None, order: DoorOrder | None = None
) -> None:
    """An `order` comes from the way's form."""
    turn = request.play(turns.take_turn, ref, way, order)
    await _post_or_ask(request, ref, turn, Slip.ANSWER if order else None)


async def _post_or_ask(
    request: Request, ref: int, turn: Awaitable[Rolled], slip: Slip | None = None
) -> None:
    try:
        await post(request, await turn, slip)
    except Lacking as lacking:
        await request.reply.ask(CARDS[lacking.way].form(ref, lacking.system))
