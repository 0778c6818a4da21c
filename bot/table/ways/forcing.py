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
from bot.table.actors import (
    forgotten_by,
    is_member,
    party,
    remember,
    sheet_of,
    unknown_actor_message,
    with_character,
)
from bot.table.table import Table
from bot.table.ways.way import AttemptContext, Effects, MissingStat, Noise, Way, stuck_gives_way
from bot.table.who import mentioned
from bot.text import escape, listed, quote
from rules import gurps
from rules.gurps import Approach, Construction, Forcer, Outcome
from rules.gurps.forcing import refuse_if_down

_OTHER_HELPERS = "Use `/force` with other `helpers`, or with `helpers:none`."
_NOISE = {Outcome.HOLDS: Noise.LOUD, Outcome.GIVES_WAY: Noise.CRASH}


class Forcing(Way):
    """The way of `/force`: one roll against ST, less the door's penalty."""

    key = WayKey.FORCE
    system = System.GURPS
    descriptions = (
        "stuck:yes",
        *(f"{part}:{grade}" for part in ("lock", "bar", "metal") for grade in gurps.Grade),
    )

    def needs(self, spec: DoorSpec) -> str | None:
        if spec.construction:
            return None
        return "Say what holds it shut: `stuck`, `lock:average`, `bar:heavy` or `metal:light`."

    def restates(self, typed: AttemptTerms) -> bool:
        return typed.stats.st is not None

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
        helpers = _helpers(table, params.helpers) if params.helpers else None
        return structs.replace(params.terms, stats=stats, helpers=helpers)

    def attempt(self, table: Table, context: AttemptContext) -> tuple[Forced, Effects]:
        refuse_if_down(context.actor.fatigue.with_maximum(_maximum_fp(context)))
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
        _, strongest_helper = _helpers_st(table, context)
        typed_fp = context.params.terms.stats.fp
        result = Forced(
            attempt=made,
            score=made.score,
            penalty=door.penalty,
            stronger_helper=strongest_helper > approach.forcer.st + approach.forcer.lifting,
            unused_fp=typed_fp not in (None, approach.fatigue.maximum),
        )
        if made.outcome is Outcome.CANNOT and context.visibility is Visibility.SCREENED:
            raise _out_of_reach(result)
        return result, Effects(
            opened=made.outcome.opened,
            fatigue=made.fatigue,
            fp_cost=made.fp_cost,
            noise=_NOISE.get(made.outcome, Noise.QUIET),
            counted=made.outcome.counted,
            tried=made.outcome is not Outcome.CANNOT,
        )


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


def approach_of(table: Table, context: AttemptContext) -> Approach:
    """Gather the forcer's side of the roll: stats, fatigue, retries, modifier and helpers."""
    actor, stats = context.actor, context.stats
    if stats.st is None:
        if actor.stranger:  # Likelier a slip than a character to fill in a form for.
            raise Refusal(unknown_actor_message(table, actor, "`st`"))
        message = (
            "How strong are you? Add your `st`, as in `st:12`, or save it with `/character set`."
        )
        saved = actor.character.stats if actor.character else None
        raise MissingStat(WayKey.FORCE, System.GURPS, message, saved)
    will = stats.effective_will
    forcer = Forcer(stats.st, stats.lifting or 0, stats.skill or 0, bool(stats.crowbar), will)
    fatigue, (helpers, _) = (
        actor.fatigue.with_maximum(_maximum_fp(context)),
        _helpers_st(table, context),
    )
    return Approach(forcer, fatigue, context.tries.attempts, context.modifier, helpers)


def _maximum_fp(context: AttemptContext) -> int | None:
    """Return the actor's maximum FP: saved, else this roll's, else that of their fatigue, or None.

    A saved one outranks a typed one, since FP outlast a roll.
    """
    actor = context.actor
    saved = actor.character.stats.fp if actor.character else None
    maxima = saved, context.stats.fp, actor.fatigue.maximum
    return next((maximum for maximum in maxima if maximum is not None), None)


def construction_of(context: AttemptContext) -> Construction:
    """Return the lock, bar and metalwork that hold the door being forced."""
    construction = context.door.construction
    assert construction is not None, "`needs` keeps forcing from any other door"
    return construction


def _helpers(table: Table, typed: tuple[int | Name, ...]) -> Helpers:
    """Return the helpers that were typed as numbers or by name.

    Only party members may be named, since the total would reveal anyone else's ST.
    """
    numbers = [each for each in typed if isinstance(each, int)]
    names = [each for each in typed if isinstance(each, Name)]
    members = party(table) if names else []
    named = tuple(_member(members, name).id for name in names)
    return Helpers(sum(numbers), max(numbers, default=0), named)


def _helpers_st(table: Table, context: AttemptContext) -> tuple[int, int]:
    """Return the total and the highest ST of the helpers as they stand now, or refuse."""
    helpers, heaving = context.terms.helpers or Helpers(), {context.actor.id}
    total, strongest = helpers.st, helpers.strongest
    for helper in map(table.store.actors.get, helpers.actors):
        if helper is None or not is_member(table, helper):
            raise Refusal(f"A helper has left the party. {_OTHER_HELPERS}")
        name, st = escape(helper.name), sheet_of(with_character(table, helper), lists=False).st
        if helper.id in heaving:
            raise Refusal(f"{name} is counted already. Name each helper once.")
        if st is None:
            raise Refusal(f"{name} has no `st` here. Give it as a number instead.")
        if helper.fatigue.down:
            raise Refusal(f"{name} cannot help until their FP are positive. {_OTHER_HELPERS}")
        heaving.add(helper.id)
        total, strongest = total + st, max(strongest, st)
    return total, strongest


def _member(members: list[Actor], name: Name) -> Actor:
    """Return the one party member whom a name or mention means, or refuse."""
    names, user_id = [each.name for each in members], mentioned(name)
    meant = None if user_id else one_named(name, names)
    fitting = [each for each in members if each.name == meant or each.user_id == user_id]
    if not fitting:
        raise unknown(name, names, f"Nobody in the party is called {quote(name.text)}.")
    if fitting[1:]:
        raise Refusal(f"{quote(name.text)} could be several in the party. Give their ST instead.")
    return fitting[0]


def _out_of_reach(result: Forced) -> Refusal:
    """Return the refusal of a hidden attempt whose target is under 3."""
    message = (
        f"That door cannot be tried: your target would be {result.target}, and it takes 3. "
        "It is better picked or battered down: `/pick` or `/bash`."
    )
    if result.attempt.approach.fatigue.very_tired:
        message += " You are very tired, so `/rest` may be enough."
    return Refusal(message)
