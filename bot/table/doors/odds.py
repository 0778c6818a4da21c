"""Working out an attempt without making it."""

from bot.model.answers import FeatOdds, ForceOdds, SecretDoorOdds
from bot.model.records import Sight
from bot.model.settings import System
from bot.model.ways import WayKey
from bot.model.ways.feats import FeatOrder
from bot.model.ways.forcing import ForceOrder
from bot.table.doors.attempts import set_scene
from bot.table.doors.finding import current_door
from bot.table.secrets.sight import knows_strength
from bot.table.table import Table
from bot.table.ways import feats, forcing
from bot.table.ways.way import system_at
from rules import gurps


def usual_system(table: Table, *, at_current_door: bool = False) -> System:
    return system_at(table, current_door(table, _sight(table, None)) if at_current_door else None)


def force_odds(table: Table, order: ForceOrder, *, motivated: bool) -> ForceOdds | SecretDoorOdds:
    scene = set_scene(table, WayKey.FORCE, order, _sight(table, order.roll.hidden))
    approach = forcing.approach_of(table, scene, order)
    who, title = scene.actor.name, scene.door.title
    if not knows_strength(table, scene.door):
        return SecretDoorOdds(who, title, approach=approach)
    door, gives_way = forcing.construction_of(scene), table.settings.stuck
    odds = gurps.odds(approach, door, stuck_gives_way=gives_way)
    asked = None
    if order.effort:
        asked = gurps.effort_odds(approach, door, order.effort, stuck_gives_way=gives_way)
    best = gurps.best_effort(approach, door, motivated=motivated, stuck_gives_way=gives_way)
    return ForceOdds(who, title, approach, door, odds, asked, best)


def feat_odds(table: Table, order: FeatOrder) -> FeatOdds | SecretDoorOdds:
    scene = set_scene(table, WayKey.FEAT, order, _sight(table, order.roll.hidden))
    feats.refuse_gms_terms(table, scene, order)
    strength, modifier = feats.strength_of(table, scene, order.roll), order.roll.modifier
    who, title = scene.actor.name, scene.door.title
    if not knows_strength(table, scene.door):
        return SecretDoorOdds(who, title, strength=strength)
    feat, chance = feats.chance_of(table, scene, strength, modifier, order.terms)
    return FeatOdds(who, title, strength, feat, modifier, chance, feats.gives_way(table, feat))


def _sight(table: Table, hidden: bool | None) -> Sight:
    return table.sight(hidden) if table.is_gm else Sight.OPEN
