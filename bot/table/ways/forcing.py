"""Forcing a door."""

from bot.errors import Refusal
from bot.model.answers import Rolled
from bot.model.orders import DoorOrder, RollOrder
from bot.model.records import ForceRecord, Sight
from bot.model.settings import System
from bot.model.sheet import FORCING
from bot.table.doors.attempts import Scene, count_attempt, set_scene
from bot.table.people.actors import stranger_refusal
from bot.table.secrets.screen import publish
from bot.table.table import Table
from rules import gurps
from rules.gurps import Approach, Construction, Effort, Forcer, Outcome


class StatsNeeded(Refusal):
    """A button can answer this with a form."""

    def __init__(self, system: System, message: str) -> None:
        super().__init__(message)
        self.system = system


def force(table: Table, order: DoorOrder) -> Rolled:
    scene = set_scene(table, System.GURPS, order, table.sight(order.roller.hidden))
    return attempt(table, scene, approach_of(table, scene, order.roller), order.effort)


def approach_of(table: Table, scene: Scene, roller: RollOrder) -> Approach:
    actor = scene.actor
    stats = actor.stats_for(roller.stats, ("st",), FORCING)
    if stats.st is None:
        message = (
            "How strong are you? Add your `st`, as in `st:12`, or save it with `/character set`."
        )
        if actor.stranger:
            message = stranger_refusal(table, actor, "`st`")
        raise StatsNeeded(System.GURPS, message)
    forcer = Forcer(stats.st, stats.lifting or 0, stats.skill or 0, bool(stats.crowbar), stats.will)
    fatigue = actor.fatigue.with_maximum(stats.fp)
    return Approach(forcer, fatigue, scene.tries.attempts, roller.modifier)


def construction_of(scene: Scene) -> Construction:
    construction = scene.door.obstacle.construction
    assert construction is not None, "a GURPS scene is never set at an unnamed percentile door"
    return construction


def attempt(table: Table, scene: Scene, approach: Approach, effort: Effort | None = None) -> Rolled:
    door, tries, settings = scene.door, scene.tries, table.settings
    made = gurps.force(
        approach,
        construction_of(scene),
        table.dice,
        effort=effort,
        secret=door.secret,
        stuck_gives_way=settings.stuck,
    )
    if made.outcome is Outcome.CANNOT and scene.sight is Sight.SCREENED:
        raise Refusal(
            f"That door cannot be tried: your target would be {made.target}, and it takes 3. "
            "It is better picked or battered down."
        )
    noisy = gurps.brings_monster_check(made.outcome, noise_draws_monsters=settings.noise)
    record = ForceRecord(
        who=scene.actor.name,
        door=door.title,
        secret=door.secret,
        note=door.note,
        attempts=tries.attempts + made.outcome.counted,
        earlier=tries.dice,
        attempt=made,
        fp_spent=tries.fp_spent + made.fp_cost,
        watched=settings.noise or settings.stuck,
        monsters=gurps.monster_check(table.dice, settings.monsters) if noisy else None,
    )
    entry = count_attempt(
        table,
        scene,
        record,
        opened=made.outcome.opened,
        die=sum(made.faces) if made.faces else None,
        fatigue=made.fatigue,
        undoable=made.outcome is not Outcome.CANNOT,
    )
    return publish(table, entry)
