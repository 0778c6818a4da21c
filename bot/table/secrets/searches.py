"""Searching, and what the Referee has hidden."""

from collections.abc import Mapping, Sequence

from msgspec import structs

from bot.errors import Refusal
from bot.model.answers import Rolled
from bot.model.orders import RollOrder
from bot.model.records import SearchRecord
from bot.model.settings import Feature
from bot.model.sheet import SEARCHING, Sheet
from bot.model.views import JudgedSearch, OpenSearch, SearchReport, Telling
from bot.store.actors import Actor
from bot.table.people.actors import actor_for, save_actor, stranger_refusal
from bot.table.secrets.screen import publish
from bot.table.table import Table
from rules.oldschool import Method


def search(table: Table, roller: RollOrder, method: Method | None, target: int | None) -> Rolled:
    circumstances = method is not None or target is not None
    if circumstances and table.seats and not table.is_gm:
        raise Refusal("With a Referee seated, a search's `target` and `method` are theirs to set.")
    sight = table.sight(roller.hidden, by_default=True)
    actor = actor_for(table, roller.character, sight)
    stats = searching_stats(actor, roller.stats)
    if actor.stranger and stats.intelligence is None and stats.wisdom is None:
        raise Refusal(stranger_refusal(table, actor, "`intelligence` or `wisdom`"))
    save_actor(table, actor, sight)
    record = roll_searches(table, [(actor, stats)], method, roller.modifier, target)
    entry = table.write(record, sight, actor=actor)
    return publish(table, entry, discreet=circumstances)


def searching_stats(actor: Actor, typed: Sheet) -> Sheet:
    return actor.stats_for(typed, ("intelligence", "wisdom"), SEARCHING)


def roll_searches(
    table: Table,
    searchers: Sequence[tuple[Actor, Sheet]],
    method: Method | None,
    modifier: int,
    target: int | None = None,
    skipped: tuple[str, ...] | None = None,
) -> SearchRecord:
    """`skipped` is given only for a party."""
    method = method or table.settings.method
    # With nobody seated the verdict is public, and must not betray an earlier Referee's numbers.
    feature = (table.seats and table.state.feature) or Feature()
    applies = feature.method is method
    bonus = feature.bonus if applies else 0
    if target is None and applies:
        target = feature.target
    if target is None and method is Method.TEST:
        target = table.settings.test
    searches = []
    for actor, stats in searchers:
        searcher = stats.searcher
        roll = searcher.chance(method, modifier=modifier + bonus, target=target).roll(table.dice)
        searches.append(
            JudgedSearch(OpenSearch(actor.name, searcher, method, modifier, roll.face), roll)
        )
    unapplied = not applies and (feature.bonus or feature.target is not None)
    report = SearchReport(
        searches=tuple(searches),
        party=skipped is not None,
        skipped=skipped or (),
        bonus=bonus,
        other_method=feature.method if unapplied else None,
        telling=Telling(feature.what, feature.works),
    )
    return SearchRecord(report, tuple(actor.user_id for actor, _ in searchers), bool(table.seats))


def set_secret(table: Table, changes: Mapping[str, object], *, clear: bool) -> Feature | None:
    """Naming a new feature starts afresh. Anything else amends the one there is."""
    table.require_gm()
    if clear:
        table.state.feature = None
    if changes:
        method = table.settings.method
        if method is Method.DIE and "target" in changes:
            raise Refusal("The die-size method has no Target. Use `bonus` to add or take faces.")
        feature = table.state.feature or Feature(method=method)
        if feature.what and changes.get("what", feature.what) != feature.what:
            feature = Feature(method=method)
        if feature.method is not method and {"target", "bonus"} & changes.keys():
            feature = Feature(feature.what, feature.works, method=method)
        table.state.feature = structs.replace(feature, **changes)
    table.save()
    return table.state.feature
