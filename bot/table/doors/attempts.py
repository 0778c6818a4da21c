"""What forcing and feats share: one character at one door, and counting the attempt."""

from dataclasses import dataclass

from bot.model.doors import DoorState
from bot.model.orders import DoorOrder
from bot.model.records import Before, BeforeDoor, Entry, FeatRecord, ForceRecord, Sight, Tries
from bot.model.settings import System
from bot.store.actors import Actor
from bot.store.doors import Door
from bot.table.doors.finding import make_current, refuse_unless_shut, which_door
from bot.table.people.actors import actor_for, save_actor
from bot.table.table import Table
from rules.gurps import Fatigue

_EARLIER_DICE = 5


@dataclass(frozen=True, slots=True)
class Scene:
    """One character at one door."""

    system: System
    actor: Actor
    door: Door
    tries: Tries
    sight: Sight


def scene_at(table: Table, system: System, actor: Actor, door: Door, sight: Sight) -> Scene:
    refuse_unless_shut(door)
    return Scene(system, actor, door, table.store.doors.tries(door.id, actor.id, system), sight)


def set_scene(table: Table, system: System, order: DoorOrder, sight: Sight) -> Scene:
    actor = actor_for(table, order.roller.character, sight)
    return scene_at(table, system, actor, which_door(table, system, actor, order, sight), sight)


def count_attempt(
    table: Table,
    scene: Scene,
    record: ForceRecord | FeatRecord,
    *,
    opened: bool,
    die: int | None,
    fatigue: Fatigue | None = None,
    undoable: bool = True,
) -> Entry:
    """Write an attempt down, and all that follows from it."""
    actor, door, state, tries = scene.actor, scene.door, table.state, scene.tries
    before = Before(
        actor.fatigue,
        BeforeDoor(
            scene.system,
            tries,
            door.met,
            actor.last_door,
            actor.last_hidden_door,
            state.current_door,
            state.hidden_door,
            opened,
        ),
    )
    if not door.id:
        table.save()
        table.store.doors.save(door)
    unseen = scene.sight is Sight.UNSEEN
    if undoable and not door.name:
        actor.last_hidden_door = door.id if unseen else None
        actor.last_door = actor.last_door if unseen else door.id
    actor.fatigue = fatigue or actor.fatigue
    save_actor(table, scene.actor, scene.sight)
    entry = table.write(
        record, scene.sight, actor=actor, door_id=door.id, before=before if undoable else None
    )
    dice = tries.dice
    if die is not None and scene.sight is Sight.OPEN:
        dice = (*dice, die)[-_EARLIER_DICE:]
    fp_spent = record.fp_spent if isinstance(record, ForceRecord) else 0
    tries = Tries(record.attempts, fp_spent, dice, tries.first_entry or entry.id, entry.id)
    table.store.doors.set_tries(door.id, actor.id, scene.system, tries)
    if opened:
        door.state = DoorState.OPEN
    make_current(table, door, entry)
    return entry
