"""The commands and buttons for trying a door: one command for each way, and `/odds`."""

from dataclasses import replace

from bot.cards import odds as odds_cards
from bot.cards.card import Action
from bot.cards.forms import Form
from bot.cards.ways import CARDS
from bot.cards.ways.bashing import weapon_form
from bot.cards.ways.forcing import effort_form
from bot.dispatch.cog import Cog, button, form, slash
from bot.dispatch.posting import post
from bot.dispatch.questions import FormNeeded
from bot.dispatch.request import Request
from bot.model.params import AttemptParams
from bot.model.sheet import Sheet
from bot.model.ways import WayKey
from bot.options.attempts import EFFORT, AttemptOptions, FeatOptions, ForceOptions, OddsOptions
from bot.options.ways import BashOptions, ListenOptions, PickOptions, TryOptions
from bot.table.use_cases import attempts, buttons, odds
from bot.table.ways.way import MissingStat

_BUTTONS: dict[Action, WayKey | None] = {cards.action: way for way, cards in CARDS.items()}
_BUTTONS[Action.FORCE] = None  # By GURPS or by a feat, as the door's system requires.
_FORMS: dict[Action, tuple[WayKey, type[AttemptOptions]]] = {
    Action.LISTEN_FORM: (WayKey.LISTEN, ListenOptions),
    Action.TRAPS_FORM: (WayKey.TRAPS, ListenOptions),
    Action.DISARM_FORM: (WayKey.DISARM, PickOptions),
    Action.PICK_FORM: (WayKey.PICK, PickOptions),
    Action.STATS_FORM: (WayKey.FORCE, ForceOptions),
    Action.STRENGTH_FORM: (WayKey.FEAT, FeatOptions),
    Action.BASH_FORM: (WayKey.BASH, BashOptions),
    Action.WEAPON_FORM: (WayKey.BASH, BashOptions),
}


class Attempts(Cog):
    """The handlers for forcing, picking, bashing and listening at doors."""

    @slash("force", ForceOptions)
    async def force(self, request: Request, options: ForceOptions) -> None:
        """Force a door, by GURPS Simplified Forcing."""
        await _attempt(request, WayKey.FORCE, options.params())

    @slash("feat", FeatOptions)
    async def feat(self, request: Request, options: FeatOptions) -> None:
        """Open a door or bend bars, by an old-school feat of strength."""
        await _attempt(request, WayKey.FEAT, options.params())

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
        params = options.params_in(system)
        view = await request.read(odds.odds, system, params, motivated=bool(options.motivated))
        await request.reply.private(odds_cards.odds(view))

    @button(*_BUTTONS)
    async def try_a_way(self, request: Request, ref: int) -> None:
        """Answer a way's button with an attempt, or with a form if the character lacks a stat."""
        way = _BUTTONS[request.meant_action]
        try:
            await _take_turn(request, ref, way, AttemptParams(note=request.which))
        except MissingStat as missing:
            await request.reply.ask(replace(_form_for(missing, ref), which=request.which))

    @button(*_FORMS)
    async def try_by_form(self, request: Request, ref: int) -> None:
        way, inputs = _FORMS[request.meant_action]
        params = inputs.from_form(request.answers).params()
        await _take_turn(request, ref, way, replace(params, note=request.which))

    @button(Action.EFFORT)
    async def ask_effort(self, request: Request, ref: int) -> None:
        stats = await request.read(buttons.stats_for_turn, ref, WayKey.FORCE)
        await request.reply.ask(effort_form(ref, stats))

    @form(Action.EFFORT_FORM, ForceOptions)
    async def extra_effort(self, request: Request, ref: int, inputs: ForceOptions) -> None:
        inputs.need(EFFORT)
        await _take_turn(request, ref, WayKey.FORCE, inputs.params())

    @button(Action.WEAPON)
    async def ask_weapon(self, request: Request, ref: int) -> None:
        stats = await request.read(buttons.stats_for_turn, ref, WayKey.BASH)
        await request.reply.ask(_without(Sheet(st=stats.st), weapon_form(ref)))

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
    return _without(missing.known, CARDS[missing.way].form(ref, missing.system))


def _without(known: Sheet, whole: Form) -> Form:
    """Return a form, less the inputs for the stats that are known."""
    lacking = [box for box in whole.inputs if getattr(known, box.name, None) is None]
    return replace(whole, inputs=lacking)


async def _take_turn(request: Request, ref: int, way: WayKey | None, params: AttemptParams) -> None:
    """Make the caller's next attempt at the door of the card `ref`, and show it."""
    await post(request, await request.write(buttons.take_turn, ref, way, params))
