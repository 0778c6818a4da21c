"""The steps that every attempt at a door shares, whichever way it is made.

A retry is the same way, door, helpers, modifier, typed stats and hiding as the actor's last
attempt, with the character and the helpers as they stand now. A button and a bare command make the
same one.
"""

from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Condition, Door, DoorState
from bot.model.params import AttemptParams
from bot.model.records import (
    AttemptRecord,
    AttemptTerms,
    Entry,
    Tries,
    UndoSnapshot,
    Visibility,
)
from bot.model.results import Outgoing
from bot.model.sheet import Sheet
from bot.model.ways import (
    AttemptResult,
    Verdict,
    WayKey,
)
from bot.store.people import Actor
from bot.table.actors import actor_for, is_a_gm, is_npc, overrides, save_actor, without_outdated
from bot.table.doors import change, in_reach, make_current, prepared_door, snapshot
from bot.table.publishing import check_for_monsters, publish
from bot.table.table import Table
from bot.table.use_cases.finds import stop_at_found_trap
from bot.table.ways import WAYS
from bot.table.ways.way import AttemptContext, Effects, Noise, simply_opens
from bot.table.which_door import (
    at_gms_door,
    gms_door_in_doubt,
    how_to_go_on,
    refuse_unless_shut,
    which_door,
)


def attempt(
    table: Table,
    way: WayKey,
    params: AttemptParams,
    pressed_by: tuple[Actor, Door] | None = None,
) -> Outgoing:
    """Make an attempt at a door: work out who and where, roll, save and publish.

    A button knows its actor and door already, and gives them as `pressed_by`.
    """
    if gms_door := gms_door_in_doubt(table, params):
        player = _actor(table, params, visibility_for(table, way, params.hidden))
        params = at_gms_door(table, player, gms_door, params)
    actor, door = pressed_by or who_and_where(table, way, params)
    context = context_at(table, way, actor, door, params, pressed=pressed_by is not None)
    if context.visibility is Visibility.SCREENED:
        table.require_audience()

    if _may_be_stopped(table, context) and (warning := stop_at_found_trap(table, door)):
        return warning
    if way.gets_past and door.name and simply_opens(table, door):
        result, effects = WAYS[WayKey.OPEN].attempt(table, context)
        context = _as_opening(table, context)
    else:
        result, effects = WAYS[way].attempt(table, context)

    entry = _save(table, context, result, effects)
    return publish(table, entry, door)


def _may_be_stopped(table: Table, context: AttemptContext) -> bool:
    """Return whether a player's character is setting about a door while the others watch."""
    actor = context.actor
    in_sight = context.visibility is not Visibility.UNSEEN
    if not context.way.gets_past or not in_sight or actor.fatigue.down:
        return False
    return not is_a_gm(table, actor.user_id)


def who_and_where(table: Table, way: WayKey, params: AttemptParams) -> tuple[Actor, Door]:
    """Return the actor and the door that a typed attempt means."""
    if retry := hidden_retry(table, way, params):
        return retry
    return _meant(table, way, params, visibility_for(table, way, params.hidden))


def hidden_retry(table: Table, way: WayKey, params: AttemptParams) -> tuple[Actor, Door] | None:
    """Return the actor and door of the GM's hidden attempt that a command repeats, if any.

    They are looked for first, since the table's current door may be another.
    """
    if not table.is_gm or params.hidden is not None or WAYS[way].restates(params.terms):
        return None
    with suppress(Refusal):
        actor, door = _meant(table, way, params, Visibility.UNSEEN)
        last = last_terms(_tries(table, way, actor, door), unseen=not actor.renamed)
        if last and last.visibility is Visibility.UNSEEN:
            return actor, door
    return None


def _meant(
    table: Table, way: WayKey, params: AttemptParams, visibility: Visibility
) -> tuple[Actor, Door]:
    """Return the actor and the door that a typed attempt means, if it is made this openly."""
    named = prepared_door(table, params.door) if params.door else None
    actor = _actor(table, params, visibility)
    door = which_door(table, WAYS[way], actor, params, named, visibility)
    return actor, door


def _actor(table: Table, params: AttemptParams, visibility: Visibility) -> Actor:
    # A weapon alone does not describe anyone new.
    has_own_stats = params.terms.stats.without(("damage",)) != Sheet()
    return actor_for(table, params.character, visibility, newcomer=has_own_stats)


def visibility_for(table: Table, way: WayKey, hidden: bool | None) -> Visibility:
    """Return how much the table will see of a first attempt, given the `hidden` that was typed."""
    return table.visibility(hidden, by_default=WAYS[way].hidden_by_default and bool(table.seats))


def _tries(table: Table, way: WayKey, actor: Actor, door: Door) -> Tries:
    """Return an actor's tries at a door by one way, which are empty if either is not yet saved."""
    return table.store.doors.tries(door.id, actor.id, way) if door.id and actor.id else Tries()


def context_at(
    table: Table,
    way: WayKey,
    actor: Actor,
    door: Door,
    params: AttemptParams,
    *,
    pressed: bool = False,
) -> AttemptContext:
    """Prepare an attempt at a shut door, on the last attempt's terms except as `params` say."""
    others = () if params.door else WAYS[way].descriptions
    refuse_unless_shut(door, way, advice=how_to_go_on(WAYS[way]), others=others)
    tries = _tries(table, way, actor, door)
    before = snapshot(table, door, actor, way, tries)
    typed = WAYS[way].typed_terms(table, actor, door, params)

    last = None
    if pressed or not WAYS[way].restates(params.terms):
        # Hiding again would put a GM's secret name on an actor whom the table knows.
        may_be_unseen = table.is_gm and params.hidden is not False and not actor.renamed
        last = last_terms(tries, unseen=may_be_unseen)
    terms = typed
    if last:
        terms = retry_terms(without_outdated(table, actor, last, WAYS[way].skill), typed)

    visibility = visibility_for(table, way, params.hidden)
    if last and params.hidden is None:
        typed_new_terms = typed != AttemptTerms() and not pressed
        would_reveal_something = typed_new_terms or not in_reach(table, door)
        must_stay_hidden = would_reveal_something and visibility is Visibility.UNSEEN
        if not must_stay_hidden:
            visibility = last.visibility

    stored_spec = door.spec
    if params.description.described and not stored_spec.described:
        door.spec = structs.replace(
            params.description,
            secret=stored_spec.secret,
            dr=stored_spec.dr,
            hp=stored_spec.hp,
            ablative=stored_spec.ablative,
        )
    return AttemptContext(
        way=way,
        actor=actor,
        door=door,
        tries=tries,
        params=params,
        terms=structs.replace(
            terms, stats=overrides(actor, terms.stats), visibility=visibility, ref=table.caller.ref
        ),
        before=before,
        stored_spec=stored_spec,
        retry=last is not None,
        pressed=pressed,
    )


def _as_opening(table: Table, context: AttemptContext) -> AttemptContext:
    """Turn an attempt by any way into simply opening the door, which counts as no such attempt."""
    tries = _tries(table, WayKey.OPEN, context.actor, context.door)
    at_door = snapshot(table, context.door, context.actor, WayKey.OPEN, tries).door
    return replace(
        context,
        way=WayKey.OPEN,
        tries=tries,
        terms=AttemptTerms(visibility=context.visibility),
        before=structs.replace(context.before, door=at_door),
    )


def _save(table: Table, context: AttemptContext, result: AttemptResult, effects: Effects) -> Entry:
    """Save an attempt with its effects on the door and the character, and return its entry."""
    actor = context.actor
    door = context.door
    door.spec = effects.spec or door.spec
    before = _undoable(context, effects)
    if not door.id or door.spec != context.stored_spec:
        table.store.doors.save_spec(door)

    if effects.tried and not door.name:
        if context.visibility is Visibility.UNSEEN:
            actor.last_hidden_door = door.id
        else:
            actor.last_hidden_door = None
            actor.last_door = door.id
    actor.fatigue = effects.fatigue or actor.fatigue
    save_actor(table, actor, context.visibility)

    record = _record(table, context, result, effects)
    entry = change(
        table,
        door,
        condition=_after(context, effects),
        record=record,
        visibility=context.visibility,
        before=before,
        actor=actor,
        springs=effects.springs,
    )
    tries = Tries(
        attempts=record.verdict.attempts,
        fp_spent=record.verdict.fp_spent,
        first_entry=context.tries.first_entry or entry.id,
        last_entry=entry.id,
        terms=last_terms(context.tries, unseen=False),
    )
    table.store.doors.set_tries(door.id, actor.id, context.way, with_terms(tries, context.terms))
    make_current(table, door, entry)
    return entry


def _undoable(context: AttemptContext, effects: Effects) -> UndoSnapshot | None:
    """Return what `/undo` would put back, or None if the attempt changed nothing."""
    before = context.before
    if before.door and context.door.spec != context.stored_spec:
        return structs.replace(before, door=structs.replace(before.door, spec=context.stored_spec))
    if not effects.tried and before.typed == context.actor.typed:
        return None
    return before


def _record(
    table: Table, context: AttemptContext, result: AttemptResult, effects: Effects
) -> AttemptRecord:
    """Build the attempt's record, rolling for monsters if it was loud enough."""
    door = context.door
    tries = context.tries
    settings = table.settings
    heard = effects.noise is Noise.CRASH or (effects.noise is Noise.LOUD and settings.noise)
    verdict = Verdict(
        way=context.way,
        who=context.actor.name,
        door=door.title,
        attempts=tries.attempts + 1 if effects.counted else tries.attempts,
        fp_spent=tries.fp_spent + effects.fp_cost,
        opened=effects.opened,
    )
    return AttemptRecord(
        verdict,
        result,
        secret=door.spec.secret,
        note=door.spec.note,
        watched=settings.noise or settings.stuck,
        monsters=check_for_monsters(table) if heard else None,
        npc=is_npc(table, context.actor),
    )


def _after(context: AttemptContext, effects: Effects) -> Condition:
    """Return a door's condition once an attempt's effects are applied."""
    condition = context.door.condition
    trap_told = condition.trap_told
    if context.way is WayKey.DISARM and context.visibility is not Visibility.UNSEEN:
        # Whoever watches a character work at a trap knows that there is one.
        trap_told = None if effects.disarms or effects.springs else trap_told or ""
    return structs.replace(
        condition,
        disarmed=condition.disarmed or (effects.disarms and context.door.trap is not None),
        trap_told=trap_told,
        state=DoorState.OPEN if effects.opened else condition.state,
        unlocked=condition.unlocked or effects.unlocked,
        damage=condition.damage + effects.damage,
        dr_lost=condition.dr_lost + effects.dr_lost,
    )


def last_terms(tries: Tries, *, unseen: bool) -> AttemptTerms | None:
    """Return the terms of the attempt that a retry would repeat, or None if there was none.

    A GM's hidden attempts are passed over unless `unseen`, since their terms are secret.
    """
    return (tries.unseen_terms if unseen else None) or tries.terms


def with_terms(tries: Tries, terms: AttemptTerms) -> Tries:
    """Return `tries` with the terms of a new attempt, for the next retry to repeat."""
    if terms.visibility is Visibility.UNSEEN:
        return structs.replace(tries, unseen_terms=terms)
    return structs.replace(tries, terms=terms, unseen_terms=None)


def retry_terms(last: AttemptTerms, typed: AttemptTerms) -> AttemptTerms:
    """Return the last attempt's terms, changed only by what has now been typed."""
    given = {name: value for name, value in structs.asdict(typed).items() if value is not None}
    return structs.replace(last, **given | {"stats": last.stats.overlaid(typed.stats)})
