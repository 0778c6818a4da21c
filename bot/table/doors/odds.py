"""Working out an attempt without making it."""

from bot.model.answers import FeatOdds, ForceOdds, SecretDoorOdds
from bot.model.orders import DoorOrder
from bot.model.records import Sight
from bot.model.settings import System
from bot.table.doors.attempts import set_scene
from bot.table.doors.finding import current_door, system_of
from bot.table.table import Table
from bot.table.ways import feats, forcing
from rules import gurps


def usual_system(table: Table, *, at_current_door: bool = False) -> System:
    door = current_door(table, _sight(table, None)) if at_current_door else None
    return system_of(door) if door and not door.name else table.settings.system


def force_odds(table: Table, order: DoorOrder, *, motivated: bool) -> ForceOdds | SecretDoorOdds:
    scene = set_scene(table, System.GURPS, order, _sight(table, order.roller.hidden))
    approach = forcing.approach_of(table, scene, order.roller)
    who, title = scene.actor.name, scene.door.title
    if scene.door.secret and not table.is_gm:
        return SecretDoorOdds(who, title, approach=approach)
    door, gives_way = forcing.construction_of(scene), table.settings.stuck
    odds = gurps.odds(approach, door, stuck_gives_way=gives_way)
    asked = None
    if order.effort:
        asked = gurps.effort_odds(approach, door, order.effort, stuck_gives_way=gives_way)
    best = gurps.best_effort(approach, door, motivated=motivated, stuck_gives_way=gives_way)
    return ForceOdds(who, title, approach, door, odds, asked, best)


def feat_odds(table: Table, order: DoorOrder) -> FeatOdds | SecretDoorOdds:
    scene = feats.set_feat_scene(table, order, _sight(table, order.roller.hidden))
    strength, modifier = feats.strength_of(table, scene, order.roller), order.roller.modifier
    who, title = scene.actor.name, scene.door.title
    if scene.door.secret and not table.is_gm:
        return SecretDoorOdds(who, title, strength=strength)
    feat, chance = feats.chance_of(table, scene, strength, modifier, order.obstacle)
    return FeatOdds(who, title, strength, feat, modifier, chance)


def _sight(table: Table, hidden: bool | None) -> Sight:
    return table.sight(hidden) if table.is_gm else Sight.OPEN
