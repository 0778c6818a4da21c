"""Old-school feats of strength."""

from msgspec import structs

from bot.errors import Refusal
from bot.model.answers import Rolled
from bot.model.doors import Obstacle, feat_at
from bot.model.orders import DoorOrder, RollOrder
from bot.model.records import FeatRecord, Sight
from bot.model.settings import System
from bot.table.doors.attempts import Scene, count_attempt, set_scene
from bot.table.people.actors import stranger_refusal
from bot.table.secrets.screen import publish
from bot.table.table import Table
from rules.gurps import Construction
from rules.oldschool import Chance, Feat, Method, Task


def feat(table: Table, order: DoorOrder) -> Rolled:
    scene = set_feat_scene(table, order, table.sight(order.roller.hidden))
    strength = strength_of(table, scene, order.roller)
    return attempt(table, scene, strength, order.roller.modifier, order.obstacle)


def set_feat_scene(table: Table, order: DoorOrder, sight: Sight) -> Scene:
    scene = set_scene(table, System.PERCENTILE, order, sight)
    if scene.door.name and order.obstacle != Obstacle() and not table.is_gm:
        raise Refusal(
            "At a prepared door, `target`, `method`, `base` and `step` are the Referee's."
        )
    return scene


def strength_of(table: Table, scene: Scene, roller: RollOrder) -> int | None:
    strength = scene.actor.stats_for(roller.stats, ("strength",), ("strength",)).strength
    if strength is None and scene.actor.stranger:
        raise Refusal(stranger_refusal(table, scene.actor, "`strength`"))
    return strength


def chance_of(
    table: Table, scene: Scene, strength: int | None, modifier: int, typed: Obstacle
) -> tuple[Feat, Chance]:
    """What was typed comes first, then what the door says, then the table's settings."""
    door, settings = scene.door.obstacle, table.settings
    task = typed.feat or door.feat or feat_at(door.construction or Construction())
    usual = Method.PERCENTILE if task.task is Task.CUSTOM else settings.method
    method = typed.method or door.method or usual
    target = typed.target
    if target is None and method is (door.method or Method.PERCENTILE):
        target = door.target
    if target is None and method is Method.TEST:
        target = settings.test
    return task, task.chance(strength or 0, method, modifier=modifier, target=target)


def attempt(
    table: Table, scene: Scene, strength: int | None, modifier: int, typed: Obstacle
) -> Rolled:
    door = scene.door
    task, chance = chance_of(table, scene, strength, modifier, typed)
    if not door.id and typed.target is not None:  # A Target means nothing without its method.
        door.obstacle = structs.replace(door.obstacle, method=chance.method)
    roll = chance.roll(table.dice)
    record = FeatRecord(
        who=scene.actor.name,
        door=door.title,
        secret=door.secret,
        note=door.note,
        attempts=scene.tries.attempts + 1,
        earlier=scene.tries.dice,
        typed=typed,
        feat=task,
        strength=strength,
        modifier=modifier,
        roll=roll,
    )
    die = None if door.secret else roll.face
    entry = count_attempt(table, scene, record, opened=roll.success, die=die)
    return publish(table, entry, discreet=door.secret and (typed != Obstacle() or modifier != 0))
