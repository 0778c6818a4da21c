"""A search in two halves: each searcher's own roll, and then how it fares against what is there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from bot.model.doors import Door
from bot.model.rolls import DieRoll, GurpsRoll, Roll, roll_against
from bot.model.searches import Feature, Find, FindStatus, Search, SearchRoll, Source
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.traits import Trait
from bot.store.people import Actor
from bot.table.stats import sheet_of
from bot.table.table import Table
from rules.oldschool import Chance, Method, method_of

_MOST_FINDS = 20


@dataclass(frozen=True, slots=True)
class Findable:
    """Something that a search may find, and the id of its door or secret if it has one."""

    source: Source
    feature: Feature
    id: int | None = None


def sought_at(door: Door, source: Source) -> Findable:
    """Return a concealed door itself, its trap if that is still set, or its sound."""
    spec = door.spec
    if source is Source.DOOR:
        feature = Feature(door.title, spec.works)
        modifier = spec.concealed
    elif source is Source.TRAP:
        feature = Feature(door.trap)
        modifier = spec.spot if door.trap else None
    else:
        feature = Feature(spec.sound)
        modifier = None
    if modifier and modifier.units:
        feature = structs.replace(feature, bonus=modifier.amount, method=modifier.units)
    elif modifier:
        feature = structs.replace(feature, modifier=modifier.amount)
    return Findable(source, feature, door.id if feature.what else None)


def roll_at_door(
    table: Table, actor: Actor, level: Trait | None, system: System, modifier: int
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


def skill_roll(table: Table, actor: Actor, named: Trait, modifier: int) -> SearchRoll:
    """Roll one searcher's skill or sense, in either system."""
    level = named.level
    if isinstance(level, int):
        shown = level
        roll = roll_against(level + modifier, table.dice)
    else:
        shown = level.addend
        roll = roll_against(level.eased(modifier), table.dice)
    return SearchRoll(actor.name, {named.label: shown, "modifier": modifier}, roll)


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
    roll = roll_against(chance, table.dice)
    return SearchRoll(actor.name, terms | {"modifier": modifier}, roll, unused)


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
    refereed = bool(table.seats)
    if not (refereed and things):
        things = [Findable(nothing, Feature())]
    searchers = tuple(searcher for _, searcher in rolled)
    finds = [_judge_one(searchers, thing, target_typed=target_typed) for thing in things]
    finds.sort(key=lambda find: not find.found)
    return Search(
        searchers=tuple(map(_without_secret_target, searchers)) if refereed else searchers,
        users=tuple(actor.user_id for actor, _ in rolled),
        finds=tuple(finds[:_MOST_FINDS]),
        actors=tuple(actor.id for actor, _ in rolled),
        room=table.state.room,
        refereed=refereed,
        more=len([find for find in finds[_MOST_FINDS:] if find.found]),
    )


def _judge_one(searchers: tuple[SearchRoll, ...], thing: Findable, *, target_typed: bool) -> Find:
    """Judge every roll against one thing, applying its modifiers where the units agree."""
    feature = thing.feature
    its_target = None if target_typed else feature.target
    has_old_school_numbers = feature.bonus != 0 or feature.target is not None
    has_gurps_numbers = feature.modifier != 0
    rolls: list[Roll] = []
    bonus = 0
    unapplied = False
    for searcher in searchers:
        roll = searcher.roll
        if isinstance(roll, GurpsRoll):
            added = feature.modifier
            numbers_count = has_gurps_numbers
        elif _units(roll) is feature.method:
            added = feature.bonus
            numbers_count = has_old_school_numbers
            if its_target is not None and roll.chance.target is not None:
                roll = _with_target(roll, its_target)
        else:
            added = 0
            numbers_count = False
        rolls.append(roll.modified(added))
        if added:
            bonus = added
        if (has_gurps_numbers or has_old_school_numbers) and not numbers_count:
            unapplied = True
    return Find(
        source=thing.source,
        rolls=tuple(rolls),
        status=FindStatus(feature.what, feature.works),
        id=thing.id,
        bonus=bonus,
        other_units=feature.method if has_old_school_numbers else None,
        unapplied=unapplied,
    )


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
    return DieRoll(replace(roll.chance, target=target), roll.face)
