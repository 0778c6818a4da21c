"""A search in two halves: each searcher's own roll, and then how it fares against what is there."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from msgspec import structs

from bot.model.doors import Door, Modifier
from bot.model.rolls import DieRoll, GurpsRoll, Roll, roll_against
from bot.model.searches import (
    Find,
    FindStatus,
    HiddenSearch,
    OpenSearch,
    Search,
    SearchRoll,
    Source,
)
from bot.model.settings import Feature, System
from bot.model.sheet import Sheet
from bot.model.traits import NamedLevel
from bot.store.people import Actor
from bot.table.actors import sheet_of
from bot.table.table import Table
from rules.oldschool import Chance, Method, eased, method_of

_FINDS = 20
_ANY_MODIFIER = range(-100_000, 100_000)


@dataclass(frozen=True, slots=True)
class Findable:
    """Something that a search may find, and the id of its door or secret if it has one."""

    source: Source
    feature: Feature
    id: int | None = None

    @classmethod
    def at_door(
        cls,
        source: Source,
        door_id: int,
        what: str | None,
        by: Modifier | None,
        works: str | None = None,
    ) -> Self:
        """Describe a concealed door, a trap or a sound. `by` modifies the roll to find it."""
        feature = Feature(what, works)
        if by and by.units:
            feature = Feature(what, works, bonus=by.amount, method=by.units)
        elif by:
            feature = Feature(what, works, modifier=by.amount)
        return cls(source, feature, door_id if what else None)


def sought_at(door: Door, source: Source) -> Findable:
    """Return a door's sound, or its trap if that is still set, as something to find."""
    if source is Source.SOUND:
        return Findable.at_door(source, door.id, door.spec.sound, None)
    return Findable.at_door(source, door.id, door.trap, door.spec.spot if door.trap else None)


def roll_at_door(
    table: Table, actor: Actor, level: NamedLevel | None, system: System, modifier: int
) -> SearchRoll | None:
    """Roll one searcher's `level` at a door. Without one, an old-school character searches.

    It returns None for a GURPS character who has no level.
    """
    if level:
        return skill_roll(table, actor, level, modifier)
    sheet = sheet_of(actor)
    if system is System.GURPS and not sheet.old_school:
        return None
    return old_school_roll(table, actor, sheet, table.settings.method, modifier)


def skill_roll(table: Table, actor: Actor, named: NamedLevel, modifier: int) -> SearchRoll:
    """Roll one searcher's skill or sense, in either system."""
    skill, level = named.label, named.level
    if isinstance(level, int):
        terms, roll = {skill: level}, roll_against(level + modifier, table.dice)
    else:
        terms, roll = {skill: level.addend}, roll_against(eased(level, modifier), table.dice)
    return SearchRoll(actor.name, terms | {"modifier": modifier}, roll)


def old_school_roll(
    table: Table,
    actor: Actor,
    stats: Sheet,
    method: Method,
    modifier: int,
    target: int | None = None,
) -> SearchRoll:
    """Roll one searcher's old-school search by `method`."""
    searcher = stats.searcher
    if target is None and method is Method.TEST:
        target = table.settings.test
    chance = searcher.chance(method, modifier=modifier, target=target)
    terms = searcher.terms(method)
    given = {"heritage": searcher.heritage, "Technical Skill": searcher.technical}
    unused = tuple(name for name, value in given.items() if value and name not in terms)
    return SearchRoll(
        actor.name, terms | {"modifier": modifier}, roll_against(chance, table.dice), unused
    )


def judge(
    table: Table,
    rolled: Sequence[tuple[Actor, SearchRoll]],
    things: Sequence[Findable],
    nothing: Source = Source.HERE,
    *,
    target_typed: bool = False,
) -> Search:
    """Judge each searcher's roll against each thing that is there, and return the search.

    With no GM seated the verdict is public, so an earlier GM's secrets are left out. `nothing` is
    the kind of find to record when nothing is there.
    """
    searchers = tuple(searcher for _, searcher in rolled)
    things = (table.seats and things) or [Findable(nothing, Feature())]
    against = partial(_find, target_typed=target_typed)
    best = _best_of_each_kind(searchers) if searchers[1:] else searchers
    found = [against(best, thing).found for thing in things]
    kept = sorted(range(len(things)), key=lambda at: not found[at])[:_FINDS]
    return Search(
        searchers=tuple(map(_without_secret_target, searchers)) if table.seats else searchers,
        users=tuple(actor.user_id for actor, _ in rolled),
        finds=tuple(against(searchers, things[at]) for at in kept),
        actors=tuple(actor.id for actor, _ in rolled),
        room=table.state.room,
        refereed=bool(table.seats),
        more=max(sum(found) - _FINDS, 0),
    )


def rolled_openly(search: Search) -> OpenSearch:
    """Return what players see of an open search: their own chances and dice."""
    judged = not search.refereed
    return OpenSearch(search.searchers, search.party, search.purpose, judged, search.door)


def rolled_hidden(search: Search) -> HiddenSearch:
    """Return what players see of a hidden search: who made it, and for what."""
    return HiddenSearch(search.searchers[0].who, search.purpose)


def _best_of_each_kind(searchers: Iterable[SearchRoll]) -> tuple[SearchRoll, ...]:
    """Return the best roll of each method and Target, which find all that the rest would."""

    def kind(roll: Roll) -> object:
        return None if isinstance(roll, GurpsRoll) else (_units(roll), roll.chance.target)

    def help_needed(searcher: SearchRoll) -> int:
        return bisect(_ANY_MODIFIER, False, key=lambda added: searcher.roll.modified(added).success)

    worst_first = sorted(searchers, key=help_needed, reverse=True)
    return tuple({kind(searcher.roll): searcher for searcher in worst_first}.values())


def _find(searchers: tuple[SearchRoll, ...], thing: Findable, *, target_typed: bool) -> Find:
    """Judge every roll against one thing, applying its modifiers where the units agree."""
    feature = thing.feature
    target = None if target_typed else feature.target
    in_its_method = bool(feature.bonus) or feature.target is not None
    rolls: list[Roll] = []
    bonus, unapplied = 0, False
    for searcher in searchers:
        roll = searcher.roll
        if isinstance(roll, GurpsRoll):
            added = feature.modifier
            unapplied |= in_its_method and not added
        elif _units(roll) is feature.method:
            added = feature.bonus
            unapplied |= bool(feature.modifier) and not in_its_method
            roll = roll if None in (target, roll.chance.target) else _with_target(roll, target)
        else:
            added = 0
            unapplied |= in_its_method or bool(feature.modifier)
        rolls.append(roll.modified(added))
        bonus = added or bonus
    status = FindStatus(feature.what, feature.works)
    units = feature.method if in_its_method else None
    return Find(thing.source, tuple(rolls), status, thing.id, bonus, units, unapplied)


def _units(roll: DieRoll) -> Method:
    """Return the method whose modifiers suit a roll. A skill such as `25%` takes percentages."""
    return method_of(roll.chance) if roll.chance.target is None else roll.chance.method


def _without_secret_target(searcher: SearchRoll) -> SearchRoll:
    """Return a searcher's roll with the usual Target in place of the GM's secret one."""
    roll = searcher.roll
    if isinstance(roll, GurpsRoll) or roll.chance.target is None:
        return searcher
    usual = Chance.test(0) if roll.chance.method is Method.TEST else Chance.percentile(0)
    return structs.replace(searcher, roll=_with_target(roll, usual.target))


def _with_target(roll: DieRoll, target: int | None) -> DieRoll:
    """Return the same die as rolled against another Target."""
    return DieRoll(replace(roll.chance, target=target), roll.face)
