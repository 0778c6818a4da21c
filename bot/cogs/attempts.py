"""The commands and buttons for trying a door: one command for each way, and `/odds`."""

from dataclasses import replace
from functools import partial
from typing import TypeAlias

from bot.cards import odds as odds_cards
from bot.cards.card import Action
from bot.cards.entries import Hint
from bot.cards.forms import Form
from bot.cards.ways import CARDS
from bot.cards.ways.bashing import weapon_form
from bot.cards.ways.forcing import effort_form
from bot.dispatch.cog import Cog, Press, button, form, slash
from bot.dispatch.posting import post
from bot.dispatch.questions import FormNeeded
from bot.dispatch.request import Request
from bot.model.params import AttemptParams
from bot.model.settings import System
from bot.model.ways import WayKey
from bot.options.attempts import EffortForm, FeatOptions, ForceOptions, OddsOptions, StatsForm
from bot.options.ways import BashOptions, ListenOptions, PickOptions, TryOptions
from bot.table.use_cases import attempts, buttons, odds
from bot.table.ways.way import MissingStat

_Inputs: TypeAlias = type[StatsForm | PickOptions | BashOptions | ListenOptions]

_BUTTONS = {
    Action.TRY: WayKey.OPEN,
    Action.LISTEN: WayKey.LISTEN,
    Action.TRAPS: WayKey.TRAPS,
    Action.DISARM_ROLL: WayKey.DISARM,
    Action.PICK: WayKey.PICK,
    Action.FORCE: None,  # By GURPS or by a feat, as the door's system requires.
    Action.BASH: WayKey.BASH,
}
_FORMS: dict[Action, tuple[WayKey, _Inputs]] = {
    Action.LISTEN_FORM: (WayKey.LISTEN, ListenOptions),
    Action.TRAPS_FORM: (WayKey.TRAPS, ListenOptions),
    Action.DISARM_FORM: (WayKey.DISARM, PickOptions),
    Action.PICK_FORM: (WayKey.PICK, PickOptions),
    Action.STATS_FORM: (WayKey.FORCE, StatsForm),
    Action.STRENGTH_FORM: (WayKey.FEAT, StatsForm),
    Action.BASH_FORM: (WayKey.BASH, BashOptions),
}


class Attempts(Cog):
    """The handlers for forcing, picking, bashing and listening at doors."""

    def presses(self) -> dict[str, Press]:
        presses = super().presses()
        for action, way in _BUTTONS.items():
            presses[action] = partial(_pressed, way)
        for action, (way, inputs) in _FORMS.items():
            presses[action] = partial(_submitted, way, inputs)
        return presses

    @slash("force", ForceOptions)
    async def force(self, request: Request, options: ForceOptions) -> None:
        """Force a door, by GURPS Simplified Forcing."""
        params = options.force_params()
        request.hint = Hint.DOOR if params.description.construction else None
        await _attempt(request, WayKey.FORCE, params)

    @slash("feat", FeatOptions)
    async def feat(self, request: Request, options: FeatOptions) -> None:
        """Open a door or bend bars, by an old-school feat of strength."""
        params = options.params()
        request.hint = Hint.DOOR if params.description.feat and not params.door else None
        await _attempt(request, WayKey.FEAT, params)

    @slash("open", TryOptions)
    async def open(self, request: Request, options: TryOptions) -> None:
        """Try a door, to see whether it simply opens."""
        await _attempt(request, WayKey.OPEN, options.params())

    @slash("pick", PickOptions)
    async def pick(self, request: Request, options: PickOptions) -> None:
        """Pick a lock."""
        await _attempt(request, WayKey.PICK, options.params())

    @slash("bash", BashOptions)
    async def bash(self, request: Request, options: BashOptions) -> None:
        """Batter a door down, by GURPS."""
        await _attempt(request, WayKey.BASH, options.params())

    @slash("listen", ListenOptions)
    async def listen(self, request: Request, options: ListenOptions) -> None:
        """Listen at a door."""
        await _attempt(request, WayKey.LISTEN, options.params())

    @slash("odds", OddsOptions)
    async def odds(self, request: Request, options: OddsOptions) -> None:
        """See your chances at a door, privately, without rolling."""
        system = options.system or await request.read(
            odds.usual_system, at_current_door=not options.names_a_door
        )
        if system is System.GURPS:
            params = options.force_params()
            motivated = bool(options.motivated)
            card = odds_cards.odds(await request.read(odds.force_odds, params, motivated=motivated))
        else:
            card = odds_cards.odds(await request.read(odds.feat_odds, options.feat_params()))
        await request.reply.private(card)

    @button(Action.EFFORT)
    async def ask_effort(self, request: Request, ref: int) -> None:
        stats, on_top = await request.read(buttons.stats_for_turn, ref, WayKey.FORCE)
        # The button holds the gain that the character on top of the card would need.
        await request.reply.ask(effort_form(ref, stats, gain=request.which if on_top else 0))

    @form(Action.EFFORT_FORM, EffortForm)
    async def extra_effort(self, request: Request, ref: int, inputs: EffortForm) -> None:
        await _take_turn(request, ref, WayKey.FORCE, inputs.params())

    @button(Action.WEAPON)
    async def ask_weapon(self, request: Request, ref: int) -> None:
        stats, _ = await request.read(buttons.stats_for_turn, ref, WayKey.BASH)
        await request.reply.ask(weapon_form(ref, ask_st=stats.st is None))

    @form(Action.WEAPON_FORM, BashOptions)
    async def change_weapon(self, request: Request, ref: int, inputs: BashOptions) -> None:
        await _take_turn(request, ref, WayKey.BASH, inputs.params())

    @button(Action.REOPEN)
    async def back_to_the_form(self, request: Request, draft: int) -> None:
        await self.dispatcher.drafts.reopen(request, draft)

    @button(Action.LEAVE)
    async def leave_it(self, request: Request, ref: int) -> None:
        """Give up on the card's door, and sum up what was tried."""
        await post(request, await request.write(buttons.leave, ref))


async def _attempt(request: Request, way: WayKey, params: AttemptParams) -> None:
    """Make a typed attempt and show it, or ask in a form for a stat that the character lacks."""
    try:
        await post(request, await request.write(attempts.attempt, way, params))
    except MissingStat as missing:
        raise FormNeeded(str(missing), _form_for(missing, request.caller.ref)) from None


def _form_for(missing: MissingStat, ref: int) -> Form:
    """Return a way's form, less the inputs for the stats that are known."""
    whole = CARDS[missing.way].form(ref, missing.system)
    lacking = [box for box in whole.inputs if getattr(missing.known, box.name, None) is None]
    return replace(whole, inputs=lacking)


async def _pressed(way: WayKey | None, request: Request, ref: int) -> None:
    """Answer a way's button with an attempt, or with a form if the character lacks a stat."""
    try:
        await _take_turn(request, ref, way, AttemptParams(note=request.which))
    except MissingStat as missing:
        await request.reply.ask(replace(_form_for(missing, ref), which=request.which))


async def _submitted(way: WayKey, inputs: _Inputs, request: Request, ref: int) -> None:
    """Make the attempt for which a way's form asked a stat."""
    request.hint = Hint.ANSWER
    params = inputs.from_form(request.answers).params()
    await _take_turn(request, ref, way, replace(params, note=request.which))


async def _take_turn(request: Request, ref: int, way: WayKey | None, params: AttemptParams) -> None:
    """Make the caller's next attempt at the door of the card `ref`, and show it."""
    await post(request, await request.write(buttons.take_turn, ref, way, params))
