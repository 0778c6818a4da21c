"""An attempt at a door, by any way: who, which door, roll, save, publish.

A retry is the same way, door, helpers, modifier, typed stats and hiding as the actor's last
attempt, with the character and the helpers as they stand now. A button and a bare command make the
same one.
"""

from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Door, DoorState
from bot.model.params import AttemptParams
from bot.model.records import AttemptRecord, AttemptTerms, Entry, Tries, UndoSnapshot, Visibility
from bot.model.results import Outgoing
from bot.model.sheet import Sheet
from bot.model.ways import AttemptResult, OpenTried, Verdict, WayKey
from bot.store.people import Actor
from bot.table.actors import actor_for, is_a_gm, is_npc, save_actor
from bot.table.doors import change_door, door_snapshot, in_reach, make_current
from bot.table.publishing import check_for_monsters, publish
from bot.table.stats import overrides, without_outdated
from bot.table.table import Table
from bot.table.use_cases.finds import stop_at_found_trap
from bot.table.ways import WAYS
from bot.table.ways.way import AttemptContext, Effects, Way, simply_opens
from bot.table.which_door import defer_to_gms_door, refuse_line_unless_shut, which_door


def attempt(
    table: Table,
    way_key: WayKey,
    params: AttemptParams,
    from_button: tuple[Actor, Door] | None = None,
) -> Outgoing:
    """Make an attempt at a door by one way, and return what is to be sent of it.

    A button knows its actor and door already, and gives them as `from_button`.
    """
    way = WAYS[way_key]

    # Who, and which door. Behind the screen, a GM has actors and a current door of their own.
    if from_button:
        actor, door = from_button
    else:
        visibility = line_visibility(table, way, params)
        actor = who_tries(table, params, visibility)
        params = defer_to_gms_door(table, actor, params)
        door = which_door(table, way, actor, params, visibility)
        refuse_line_unless_shut(door, way, params)

    # On what terms, and who will see it. A retry takes both from the last attempt.
    context = context_at(table, way, actor, door, params, pressed=from_button is not None)
    if context.visibility is Visibility.SCREENED:
        table.require_audience()
    context.fatigue.refuse_if_down()
    in_sight = context.visibility is not Visibility.UNSEEN
    others_could_stop = way_key.gets_past and in_sight and not is_a_gm(table, actor.user_id)
    if others_could_stop and (warning := stop_at_found_trap(table, door)):
        return warning

    # Roll, save and publish.
    if way_key.gets_past and door.name and simply_opens(table, door):
        entry = _open_without_a_roll(table, context)
    else:
        result, effects = way.attempt(table, context)
        entry = _save(table, context, result, effects)
    return publish(table, entry, door)


def line_visibility(table: Table, way: Way, params: AttemptParams) -> Visibility:
    """Return the visibility under which a line's actor and door are sought.

    A GM's retry of a hidden attempt stays behind the screen, since the table's door may be another.
    """
    if table.is_gm and params.hidden is None and not way.restates(params.terms):
        with suppress(Refusal):
            actor = who_tries(table, params, Visibility.UNSEEN)
            door = which_door(table, way, actor, params, Visibility.UNSEEN)
            last = last_terms(_tries(table, way.key, actor, door), unseen=not actor.renamed)
            if last and last.visibility is Visibility.UNSEEN:
                return Visibility.UNSEEN
    return first_visibility(table, way, params.hidden)


def first_visibility(table: Table, way: Way, hidden: bool | None) -> Visibility:
    """Return how much the table will see of a first attempt, given the `hidden` that was typed."""
    return table.visibility(hidden, by_default=way.hidden_by_default and bool(table.seats))


def who_tries(table: Table, params: AttemptParams, visibility: Visibility) -> Actor:
    # A weapon alone does not describe anyone new.
    has_own_stats = params.terms.stats.without(("damage",)) != Sheet()
    return actor_for(table, params.character, visibility, newcomer=has_own_stats)


def context_at(
    table: Table,
    way: Way,
    actor: Actor,
    door: Door,
    params: AttemptParams,
    *,
    pressed: bool = False,
) -> AttemptContext:
    """Prepare an attempt, on the last attempt's terms except as `params` say.

    Typed stats go on the actor, and a first description on the door, but nothing is saved yet.
    """
    stored_stats = actor.typed
    stored_spec = door.spec
    tries = _tries(table, way.key, actor, door)
    typed = way.typed_terms(table, actor, door, params)

    last = None
    if pressed or not way.restates(params.terms):
        # Hiding again would put a GM's secret name on an actor whom the table knows.
        may_be_unseen = table.is_gm and params.hidden is not False and not actor.renamed
        last = last_terms(tries, unseen=may_be_unseen)

    terms = typed
    if last:
        terms = _retry_terms(without_outdated(table, actor, last, way.skill), typed)

    visibility = first_visibility(table, way, params.hidden)
    if last and params.hidden is None:
        # A retry is as open as the last attempt, unless that would show what a GM is hiding.
        typed_new_terms = typed != AttemptTerms() and not pressed
        would_reveal_something = typed_new_terms or not in_reach(table, door)
        must_stay_hidden = would_reveal_something and visibility is Visibility.UNSEEN
        if not must_stay_hidden:
            visibility = last.visibility

    if params.description.described and not stored_spec.described:
        # The door may have been bashed already, before anyone said what holds it.
        door.spec = structs.replace(
            params.description,
            secret=stored_spec.secret,
            dr=stored_spec.dr,
            hp=stored_spec.hp,
            ablative=stored_spec.ablative,
        )
    terms = structs.replace(
        terms, stats=overrides(actor, terms.stats), visibility=visibility, ref=table.caller.ref
    )
    return AttemptContext(
        way=way.key,
        actor=actor,
        door=door,
        tries=tries,
        params=params,
        terms=terms,
        stored_stats=stored_stats,
        stored_spec=stored_spec,
    )


def _tries(table: Table, way: WayKey, actor: Actor, door: Door) -> Tries:
    both_are_saved = door.id and actor.id
    return table.store.doors.tries(door.id, actor.id, way) if both_are_saved else Tries()


def last_terms(tries: Tries, *, unseen: bool) -> AttemptTerms | None:
    """Return the terms of the attempt that a retry would repeat, or None if there was none.

    A GM's hidden attempts are passed over unless `unseen`, since their terms are secret.
    """
    if unseen and tries.unseen_terms:
        return tries.unseen_terms
    return tries.terms


def _retry_terms(last: AttemptTerms, typed: AttemptTerms) -> AttemptTerms:
    """Return the last attempt's terms, changed only by what has now been typed."""
    changes = {name: value for name, value in structs.asdict(typed).items() if value is not None}
    changes["stats"] = last.stats.overlaid(typed.stats)
    return structs.replace(last, **changes)


def _open_without_a_roll(table: Table, context: AttemptContext) -> Entry:
    """Open a door that nothing holds. It is saved as `/open`, whichever way was tried."""
    result = OpenTried(instead=context.way is not WayKey.OPEN)
    opening = replace(
        context,
        way=WayKey.OPEN,
        tries=_tries(table, WayKey.OPEN, context.actor, context.door),
        terms=AttemptTerms(visibility=context.visibility),
    )
    return _save(table, opening, result, Effects(opened=True))


def _save(table: Table, context: AttemptContext, result: AttemptResult, effects: Effects) -> Entry:
    """Save an attempt with its effects on the door and the actor, and return its entry."""
    actor = context.actor
    door = context.door
    door.spec = effects.spec or door.spec
    before = _undo_snapshot(table, context, effects)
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

    condition = effects.condition or door.condition
    if effects.opened:
        condition = structs.replace(condition, state=DoorState.OPEN)
    record = _record(table, context, result, effects)
    entry = change_door(
        table,
        door,
        condition=condition,
        record=record,
        visibility=context.visibility,
        before=before,
        actor=actor,
        springs=effects.springs,
    )
    tries = _tries_after(context, record.verdict, entry)
    table.store.doors.set_tries(door.id, actor.id, context.way, tries)
    make_current(table, door, entry)
    return entry


def _undo_snapshot(table: Table, context: AttemptContext, effects: Effects) -> UndoSnapshot | None:
    actor = context.actor
    spec_changed = context.door.spec != context.stored_spec
    stats_changed = actor.typed != context.stored_stats
    if not (effects.tried or spec_changed or stats_changed):
        return None
    at_door = structs.replace(
        door_snapshot(table, context.door),
        way=context.way,
        tries=context.tries,
        last_door=actor.last_door,
        last_hidden_door=actor.last_hidden_door,
        spec=context.stored_spec if spec_changed else None,
    )
    return UndoSnapshot(actor.fatigue, at_door, context.stored_stats)


def _record(
    table: Table, context: AttemptContext, result: AttemptResult, effects: Effects
) -> AttemptRecord:
    """Build the attempt's record, rolling for monsters if it brings a check."""
    door = context.door
    tries = context.tries
    house_rule_may_add_a_secret = table.settings.noise or table.settings.stuck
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
        watched=house_rule_may_add_a_secret,
        monsters=check_for_monsters(table) if effects.monster_check else None,
        npc=is_npc(table, context.actor),
    )


def _tries_after(context: AttemptContext, verdict: Verdict, entry: Entry) -> Tries:
    """Return the actor's tries with this one counted, and its terms kept for a retry."""
    earlier = context.tries
    unseen = context.visibility is Visibility.UNSEEN
    return Tries(
        attempts=verdict.attempts,
        fp_spent=verdict.fp_spent,
        first_entry=earlier.first_entry or entry.id,
        last_entry=entry.id,
        terms=earlier.terms if unseen else context.terms,
        unseen_terms=context.terms if unseen else None,
    )
