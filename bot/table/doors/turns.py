"""The buttons on a door's cards. Each checks that its card is still the latest word."""

from dataclasses import replace

from bot.errors import Refusal
from bot.model.answers import Rolled
from bot.model.doors import DoorState, Obstacle
from bot.model.orders import RollOrder
from bot.model.records import Entry, FeatRecord, ForceRecord, Sight
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.views import DoorLeft
from bot.store.doors import Door
from bot.table.doors.attempts import Scene, scene_at
from bot.table.doors.finding import current_door, refuse_unless_shut
from bot.table.people.actors import actor_for, everyday_name, with_character
from bot.table.secrets.screen import publish
from bot.table.table import STALE, Table
from bot.table.ways import feats, forcing
from bot.text import escape
from rules.gurps import Approach, Effort

_OVERTAKEN = "That card has been overtaken, so nothing was rolled or spent. Use your latest card."


def try_again(
    table: Table, ref: int, effort: Effort | None = None, will: int | None = None
) -> Rolled:
    scene, record = _same_scene(table, ref)
    if isinstance(record, FeatRecord):
        return feats.attempt(table, scene, record.strength, record.modifier, record.typed)
    last = record.attempt.approach
    forcer = last.forcer if will is None else replace(last.forcer, will=will)
    if will is not None:
        scene.actor.typed = scene.actor.typed.overlaid(Sheet(will=will))
    fatigue = scene.actor.fatigue
    if fatigue.maximum is None:
        fatigue = fatigue.with_maximum(last.fatigue.maximum)
    approach = Approach(forcer, fatigue, scene.tries.attempts, last.modifier)
    return forcing.attempt(table, scene, approach, effort)


def will_for_effort(table: Table, ref: int) -> int | None:
    """Refuse a stale card before its form is filled in, and say what Will to offer."""
    scene, record = _same_scene(table, ref)
    if not isinstance(record, ForceRecord):
        raise Refusal(STALE)
    will = record.attempt.approach.forcer.will
    return scene.actor.sheet.will if will is None else will


def take_turn(
    table: Table, ref: int, typed: Sheet | None = None, system: System | None = None
) -> Rolled:
    """My turn and Force it. `system` is that of the form the stats were `typed` in."""
    entry = table.visible_entry(ref)
    system = system or _system_of(entry) or table.settings.system
    sight = table.sight(True if entry.sight is Sight.UNSEEN else None)
    scene = scene_at(table, system, actor_for(table, None, sight), _door_of(table, entry), sight)
    if scene.tries.last_entry > entry.id:
        raise Refusal(_OVERTAKEN)
    roller = RollOrder(stats=typed or Sheet())
    if system is System.GURPS:
        return forcing.attempt(table, scene, forcing.approach_of(table, scene, roller))
    strength = feats.strength_of(table, scene, roller)
    if strength is None:
        raise forcing.StatsNeeded(system, "Give your Strength, as a bonus or a score.")
    return feats.attempt(table, scene, strength, 0, Obstacle())


def leave(table: Table, ref: int) -> Rolled:
    entry = table.visible_entry(ref)
    door, state = _door_of(table, entry), table.state
    refuse_unless_shut(door)
    sight = Sight.UNSEEN if entry.sight is Sight.UNSEEN else Sight.OPEN
    if door.name and (current := current_door(table, sight)) != door:
        moved = "has moved on from" if current else "has already left"
        raise Refusal(f"The party {moved} {escape(door.name)}.")
    if state.hidden_door == door.id:
        state.hidden_door = None
    # Walking away behind the screen takes nothing from the party.
    if sight is Sight.OPEN or door.met is None:
        if state.current_door == door.id:
            state.current_door = None
        if not door.name:
            door.state = DoorState.LEFT
            table.store.doors.save(door)
    return publish(table, table.write(DoorLeft(everyday_name(table), door.title), sight))


def _system_of(entry: Entry) -> System | None:
    return {ForceRecord: System.GURPS, FeatRecord: System.PERCENTILE}.get(type(entry.record))


def _door_of(table: Table, entry: Entry) -> Door:
    door = table.store.doors.get(entry.door_id)
    if door is None or (door.met is None and entry.sight is not Sight.UNSEEN):
        raise Refusal("That card is out of date: its attempt was undone, or its door is gone.")
    return door


def _same_scene(table: Table, ref: int) -> tuple[Scene, ForceRecord | FeatRecord]:
    entry = table.visible_entry(ref)
    record, system, actor = entry.record, _system_of(entry), table.store.actors.get(entry.actor_id)
    if actor is None or system is None or not isinstance(record, ForceRecord | FeatRecord):
        raise Refusal(STALE)
    if actor.user_id != table.visit.user_id and not table.is_gm:
        raise Refusal(f"That is {escape(record.who)}'s attempt. Press **My turn** to try yourself.")
    if entry.void:
        raise Refusal("That attempt was undone, so nothing was rolled or spent.")
    if entry.sight is Sight.SCREENED:
        table.require_audience()
    scene = scene_at(
        table, system, with_character(table, actor), _door_of(table, entry), entry.sight
    )
    if scene.tries.last_entry != entry.id:
        raise Refusal(_OVERTAKEN if scene.tries.last_entry else STALE)
    return scene, record
