"""Searching a room: one roll each, judged against all that is still to be found there."""

from collections.abc import Sequence

from msgspec import structs

from bot.errors import Refusal
from bot.model.answers import Rolled
from bot.model.characters import traits
from bot.model.characters.sheet import Sheet
from bot.model.orders import RollOrder
from bot.model.searches import Look, Search, Source
from bot.model.settings import System
from bot.store.actors import Actor
from bot.table.people.actors import roller, save_actor, stranger_refusal
from bot.table.secrets import looks
from bot.table.secrets.looks import Thing
from bot.table.secrets.screen import publish
from bot.table.table import Table
from rules.gurps.forcing import refuse_if_down
from rules.oldschool import Method

_GURPS_SKILLS = {
    "Vision": ("Vision", None),
    "Observation": ("Observation", None),
    "Search": ("Search", None),
    "Per-based Traps": ("Traps", "Per"),
}


def search(
    table: Table, order: RollOrder, method: Method | None, target: int | None, purpose: str
) -> Rolled:
    circumstances = method is not None or target is not None
    if circumstances and table.seats and not table.is_gm:
        raise Refusal("With a GM seated, a search's `target` and `method` are theirs to set.")
    sight = table.sight(order.hidden, by_default=True)
    actor = roller(table, order, sight)
    refuse_if_down(actor.fatigue)
    stats = looks.searching_stats(actor, order.stats)
    if actor.stranger and stats.intelligence is None and stats.wisdom is None:
        raise Refusal(stranger_refusal(table, actor, "`intelligence` or `wisdom`"))
    save_actor(table, actor, sight)
    old_school = circumstances or order.stats != Sheet()
    look = (not old_school and gurps_look(table, actor, order.modifier)) or looks.old_school_look(
        table, actor, stats, method or table.settings.method, order.modifier, target
    )
    made = search_the_room(table, [(actor, look)], target_typed=target is not None)
    entry = table.write(structs.replace(made, purpose=purpose), sight, actor=actor)
    return publish(table, entry, discreet=circumstances)


def gurps_look(table: Table, actor: Actor, modifier: int) -> Look | None:
    """At a GURPS table, for a character with Per and no old-school stats: their best skill."""
    sheet = actor.known
    if table.settings.system is not System.GURPS or sheet.old_school:
        return None
    known = traits.Levels(sheet)
    if known.of("Per") is None:
        return None
    levels = {name: known.of(*skill) or 0 for name, skill in _GURPS_SKILLS.items()}
    best = max(levels, key=levels.__getitem__)
    return looks.skill_look(table, actor, best, levels[best], modifier)


def search_the_room(
    table: Table, searchers: Sequence[tuple[Actor, Look]], *, target_typed: bool = False
) -> Search:
    return looks.judge(table, searchers, _unfound(table), target_typed=target_typed)


def _unfound(table: Table) -> list[Thing]:
    here, room, store = table.state.feature, table.state.room, table.store
    things = [Thing(Source.HERE, here)] if here and not here.found else []
    if room is None:
        return things
    things += [
        Thing.at_door(Source.DOOR, door.id, door.name, door.spec.concealed, door.spec.works)
        for door in store.doors.in_room(table.id, room)
        if door.unfound
    ]
    hidden = store.features.in_room(table.id, room)
    return things + [
        Thing(Source.FEATURE, each.feature, each.id) for each in hidden if not each.feature.found
    ]
