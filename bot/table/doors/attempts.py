"""What all ways share: setting the scene, and applying what comes of an attempt."""

from msgspec import structs

from bot.model.answers import Rolled
from bot.model.doors import Condition, DoorState
from bot.model.orders import DoorOrder
from bot.model.records import AttemptRecord, Before, Sight, Tries
from bot.model.ways import Deed, Verdict, WayKey
from bot.store.actors import Actor
from bot.store.doors import Door
from bot.table.doors.changes import change, make_current, snapshot
from bot.table.doors.finding import refuse_unless_shut, which_door
from bot.table.people.actors import roller, save_actor
from bot.table.secrets.screen import check_for_monsters, publish
from bot.table.table import Table
from bot.table.ways import WAYS
from bot.table.ways.way import Effects, Noise, Scene

_EARLIER_DICE = 5


def attempt(table: Table, way: WayKey, order: DoorOrder) -> Rolled:
    scene = set_scene(table, way, order, sight_for(table, way, order.roll.hidden))
    return settle(table, scene, *WAYS[way].attempt(table, scene, order))


def sight_for(table: Table, way: WayKey, hidden: bool | None) -> Sight:
    return table.sight(hidden, by_default=WAYS[way].hidden_by_default and bool(table.seats))


def set_scene(table: Table, way: WayKey, order: DoorOrder, sight: Sight) -> Scene:
    actor = roller(table, order.roll, sight)
    door, typed = which_door(table, WAYS[way], actor, order, sight), order.typed
    scene = scene_at(table, way, actor, door, sight)
    if typed.described and not door.spec.described:
        door.spec = structs.replace(
            typed, dr=door.spec.dr, hp=door.spec.hp, ablative=door.spec.ablative
        )
    return scene


def scene_at(
    table: Table, way: WayKey, actor: Actor, door: Door, sight: Sight, *, pressed: bool = False
) -> Scene:
    refuse_unless_shut(door)
    tries = table.store.doors.tries(door.id, actor.id, way) if door.id and actor.id else Tries()
    before = snapshot(table, door, actor, way, tries)
    return Scene(way, actor, door, tries, sight, before, door.spec, pressed)


def settle(table: Table, scene: Scene, deed: Deed, effects: Effects) -> Rolled:
    """Write an attempt down, and all that follows from it."""
    actor, door, tries = scene.actor, scene.door, scene.tries
    door.spec = effects.spec or door.spec
    before = _undoable(scene, effects)
    if not door.id or door.spec != scene.stored_spec:
        table.store.doors.save_spec(door)
    if effects.tried and not door.name:
        unseen = scene.sight is Sight.UNSEEN
        actor.last_hidden_door = door.id if unseen else None
        actor.last_door = actor.last_door if unseen else door.id
    actor.fatigue = effects.fatigue or actor.fatigue
    save_actor(table, actor, scene.sight)

    record = _record(table, scene, deed, effects)
    entry = change(table, door, _after(door.condition, effects), record, scene.sight, before, actor)
    dice = tries.dice
    if effects.die is not None and scene.sight is Sight.OPEN:
        dice = (*dice, effects.die)[-_EARLIER_DICE:]
    counts = record.verdict.attempts, record.verdict.fp_spent
    tries = Tries(*counts, dice, tries.first_entry or entry.id, entry.id)
    table.store.doors.set_tries(door.id, actor.id, scene.way, tries)
    make_current(table, door, entry)
    discreet = door.spec.secret and WAYS[scene.way].typed_a_secret(deed)
    return publish(table, entry, door, discreet=discreet)


def _undoable(scene: Scene, effects: Effects) -> Before | None:
    """A door that could not be tried leaves nothing to take back but what was typed."""
    before, actor = scene.before, scene.actor
    if before.door and scene.door.spec != scene.stored_spec:
        return structs.replace(before, door=structs.replace(before.door, spec=scene.stored_spec))
    if not effects.tried and (before.typed, before.levels or {}) == (actor.typed, actor.levels):
        return None
    return before


def _record(table: Table, scene: Scene, deed: Deed, effects: Effects) -> AttemptRecord:
    door, tries, settings = scene.door, scene.tries, table.settings
    heard = effects.noise is Noise.CRASH or (effects.noise is Noise.LOUD and settings.noise)
    verdict = Verdict(
        way=scene.way,
        who=scene.actor.name,
        door=door.title,
        attempts=tries.attempts + effects.counted,
        fp_spent=tries.fp_spent + effects.fp_cost,
        opened=effects.opened,
    )
    return AttemptRecord(
        verdict,
        deed,
        secret=door.spec.secret,
        note=door.spec.note,
        earlier=tries.dice,
        watched=settings.noise or settings.stuck,
        monsters=check_for_monsters(table) if heard else None,
    )


def _after(condition: Condition, effects: Effects) -> Condition:
    return structs.replace(
        condition,
        state=DoorState.OPEN if effects.opened else condition.state,
        unlocked=condition.unlocked or effects.unlocked,
        damage=condition.damage + effects.damage,
        dr_lost=condition.dr_lost + effects.dr_lost,
    )
