"""Forcing a door, by Simplified Forcing for GURPS."""

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model.doors import Door, DoorSpec
from bot.model.params import AttemptParams, Name, one_named, unknown
from bot.model.records import AttemptTerms, Helpers, Visibility
from bot.model.settings import System
from bot.model.sheet import FORCING, Sheet
from bot.model.ways import Forced, WayKey
from bot.store.people import Actor
from bot.table.actors import is_member, mentioned, party, unknown_actor_message, with_character
from bot.table.stats import forgotten_by, remember, sheet_of
from bot.table.table import Table
from bot.table.ways.way import AttemptContext, Effects, MissingStat, Way, stuck_gives_way
from bot.text import escape, listed, quote
from rules import gurps
from rules.gurps import Approach, Construction, Forcer, Outcome

_ASK_FOR_ST = "How strong are you? Add your `st`, as in `st:12`, or save it with `/character set`."
_OTHER_HELPERS = "Use `/force` with other `helpers`, or with `helpers:none`."


class Forcing(Way):
    """The way of `/force`: one roll against ST, less the door's penalty."""

    key = WayKey.FORCE
    system = System.GURPS
    main_stat = "st"
    descriptions = (
        "stuck:yes",
        *(f"{part}:{grade}" for part in ("lock", "bar", "metal") for grade in gurps.Grade),
    )

    def needs(self, spec: DoorSpec) -> str | None:
        if spec.construction:
            return None
        return "Say what holds it shut: `stuck`, `lock:average`, `bar:heavy` or `metal:light`."

    def typed_terms(
        self, table: Table, actor: Actor, _: Door, params: AttemptParams
    ) -> AttemptTerms:
        stats = params.terms.stats
        own = sheet_of(actor, lists=False)
        # The Extra Effort form offers IQ as Will. Kept as Will, it would not follow a new IQ.
        if own.will is None and stats.will == own.iq:
            stats = stats.without(("will",))
        whole_new_line = params.description.described or params.door or params.new is not None
        if not whole_new_line:
            _ask_before_dropping(forgotten_by(table, actor, stats, FORCING))
        remember(table, actor, stats, FORCING)
        helpers = _typed_helpers(table, params.helpers) if params.helpers else None
        return structs.replace(params.terms, stats=stats, helpers=helpers)

    def attempt(self, table: Table, context: AttemptContext) -> tuple[Forced, Effects]:
        approach = approach_of(table, context)
        door = construction_of(context)
        made = gurps.force(
            approach,
            door,
            table.dice,
            effort=context.params.effort,
            secret=context.door.spec.secret,
            stuck_gives_way=stuck_gives_way(table, context.door),
        )
        outcome = made.outcome
        leaders_st = approach.forcer.st + approach.forcer.lifting
        typed_fp = context.params.terms.stats.fp
        result = Forced(
            attempt=made,
            score=made.score,
            penalty=door.penalty,
            stronger_helper=_helpers_st(table, context).strongest > leaders_st,
            unused_fp=typed_fp is not None and typed_fp != approach.fatigue.maximum,
        )
        if outcome is Outcome.CANNOT and context.visibility is Visibility.SCREENED:
            raise Refusal(
                f"That door cannot be tried: your target would be {result.target}, and it takes 3. "
                "It is better picked or battered down: `/pick` or `/bash`."
            )
        failed_loudly = outcome is Outcome.HOLDS and table.settings.noise
        return result, Effects(
            opened=outcome.opened,
            fatigue=made.fatigue,
            fp_cost=made.fp_cost,
            monster_check=failed_loudly or outcome is Outcome.GIVES_WAY,
            counted=outcome.counted,
            tried=outcome is not Outcome.CANNOT,
        )


def approach_of(table: Table, context: AttemptContext) -> Approach:
    """Gather the forcer's side of the roll: stats, fatigue, retries, modifier and helpers."""
    actor = context.actor
    stats = context.stats
    if stats.st is None:
        if actor.stranger:  # Likelier a slip than a character to fill in a form for.
            raise Refusal(unknown_actor_message(table, actor, "`st`"))
        saved = actor.character.stats if actor.character else None
        raise MissingStat(WayKey.FORCE, System.GURPS, _ASK_FOR_ST, known=saved)
    forcer = Forcer(
        st=stats.st,
        lifting=stats.lifting or 0,
        skill=stats.skill or 0,
        crowbar=bool(stats.crowbar),
        will=stats.effective_will,
    )
    return Approach(
        forcer=forcer,
        fatigue=context.fatigue,
        earlier=context.tries.attempts,
        modifier=context.modifier,
        helpers=_helpers_st(table, context).st,
    )


def construction_of(context: AttemptContext) -> Construction:
    construction = context.door.construction
    assert construction is not None, "`needs` keeps forcing from any other door"
    return construction


def _ask_before_dropping(dropped: Sheet) -> None:
    """Ask whether a line that gives a new ST means to do without the bonuses that it leaves out."""
    keeping = []
    dropping = []
    if dropped.skill:
        keeping.append(f"skill:{dropped.skill:+}")
        dropping.append("skill:+0")
    if dropped.lifting:
        keeping.append(f"lifting:{dropped.lifting}")
        dropping.append("lifting:0")
    if dropped.crowbar:
        keeping.append("crowbar:yes")
        dropping.append("crowbar:no")
    if not keeping:
        return
    message = f"Last time you also gave {listed(map(quote, keeping))}. Does that still count?"
    if dropped.will is not None:
        keeping.append(f"will:{dropped.will}")
    meanings = [" ".join(keeping), " ".join(dropping)]
    raise Question(message, "", meanings, labels=["Yes, as before", "No, only this line"])


def _typed_helpers(table: Table, typed: tuple[int | Name, ...]) -> Helpers:
    """Return the helpers that were typed as numbers or by name.

    Only party members may be named, since the total would reveal anyone else's ST.
    """
    numbers = [helper for helper in typed if isinstance(helper, int)]
    names = [helper for helper in typed if isinstance(helper, Name)]
    members = party(table) if names else []
    return Helpers(
        st=sum(numbers),
        strongest=max(numbers, default=0),
        actors=tuple(_member_named(members, name).id for name in names),
    )


def _member_named(members: list[Actor], name: Name) -> Actor:
    names = [member.name for member in members]
    if user_id := mentioned(name):
        fitting = [member for member in members if member.user_id == user_id]
    else:
        meant = one_named(name, names)
        fitting = [member for member in members if member.name == meant]
    if not fitting:
        raise unknown(name, names, f"Nobody in the party is called {quote(name.text)}.")
    if len(fitting) > 1:
        raise Refusal(f"{quote(name.text)} could be several in the party. Give their ST instead.")
    return fitting[0]


def _helpers_st(table: Table, context: AttemptContext) -> Helpers:
    """Return the helpers as numbers alone, with the named ones' ST as it stands now, or refuse."""
    helpers = context.terms.helpers or Helpers()
    total = helpers.st
    strongest = helpers.strongest
    counted = {context.actor.id}
    for helper_id in helpers.actors:
        helper = table.store.actors.get(helper_id)
        if helper is None or not is_member(table, helper):
            raise Refusal(f"A helper has left the party. {_OTHER_HELPERS}")
        name = escape(helper.name)
        st = sheet_of(with_character(table, helper), lists=False).st
        if helper.id in counted:
            raise Refusal(f"{name} is counted already. Name each helper once.")
        if st is None:
            raise Refusal(f"{name} has no `st` here. Give it as a number instead.")
        if helper.fatigue.down:
            raise Refusal(f"{name} cannot help until their FP are positive. {_OTHER_HELPERS}")
        counted.add(helper.id)
        total += st
        strongest = max(strongest, st)
    return Helpers(total, strongest)
