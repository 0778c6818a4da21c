"""The buttons on a door's cards. Each checks that its card is still the latest word."""

from msgspec import structs

from bot.errors import Refusal
from bot.model.answers import Rolled
from bot.model.characters.sheet import Sheet
from bot.model.doors import DoorState
from bot.model.orders import DoorOrder
from bot.model.records import AttemptRecord, Sight
from bot.model.settings import System
from bot.model.views import DoorLeft
from bot.model.ways import WayKey
from bot.model.ways.feats import FeatTried
from bot.model.ways.forcing import Forced
from bot.store.actors import Actor
from bot.table.doors.attempts import scene_at, settle, sight_for
from bot.table.doors.changes import change, snapshot
from bot.table.doors.finding import current_door, door_of, refuse_unless_shut
from bot.table.people.actors import actor_for, everyday_name, with_character
from bot.table.secrets.screen import publish
from bot.table.table import STALE, Table
from bot.table.ways import WAYS
from bot.table.ways.way import Scene, system_at
from bot.text import escape
from rules.oldschool import ability_bonus

_OVERTAKEN = "That card has been overtaken, so nothing was rolled or spent. Use your latest card."
_BY_STRENGTH = {System.GURPS: WayKey.FORCE, System.PERCENTILE: WayKey.FEAT}


def try_again(table: Table, ref: int, order: DoorOrder | None = None) -> Rolled:
    scene, record = _same_scene(table, ref)
    way = WAYS[scene.way]
    if order and not isinstance(order, way.order):
        raise Refusal(STALE)
    return settle(table, scene, *way.retry(table, scene, record.deed, order or way.order()))


def will_for_effort(table: Table, ref: int) -> int | None:
    """Refuse a stale card before its form is filled in, and say what Will to offer."""
    scene, record = _same_scene(table, ref)
    if not isinstance(record.deed, Forced):
        raise Refusal(STALE)
    will = record.deed.attempt.approach.forcer.will
    return scene.actor.stats.will if will is None else will


def my_turn(table: Table, ref: int) -> Rolled:
    """By the way that the card shows. An earlier release's **Force it** comes here too."""
    record = table.visible_entry(ref).record
    return take_turn(table, ref, record.verdict.way if isinstance(record, AttemptRecord) else None)


def take_turn(table: Table, ref: int, key: WayKey | None, order: DoorOrder | None = None) -> Rolled:
    """The presser tries the card's door. With no way, it is by strength in the door's system."""
    entry = table.visible_entry(ref)
    door = door_of(table, entry)
    way = WAYS[key or _BY_STRENGTH[system_at(table, door)]]
    if not door.name and way.needs(door.spec):
        raise Refusal(STALE)
    sight = sight_for(table, way.key, True if entry.sight is Sight.UNSEEN else None)
    scene = scene_at(table, way.key, actor_for(table, None, sight), door, sight, pressed=True)
    if scene.tries.last_entry > entry.id:
        raise Refusal(_OVERTAKEN)
    return settle(table, scene, *way.attempt(table, scene, order or way.order()))


def leave(table: Table, ref: int) -> Rolled:
    entry = table.visible_entry(ref)
    door, state = door_of(table, entry), table.state
    refuse_unless_shut(door)
    sight = Sight.UNSEEN if entry.sight is Sight.UNSEEN else Sight.OPEN
    if door.name and (current := current_door(table, sight)) != door:
        moved = "has moved on from" if current else "has already left"
        raise Refusal(f"The party {moved} {escape(door.name)}.")
    before, condition = snapshot(table, door), door.condition
    if state.hidden_door == door.id:
        state.hidden_door = None
    # Walking away behind the screen takes nothing from the party.
    if sight is Sight.OPEN or door.met is None:
        if state.current_door == door.id:
            state.current_door = None
        if not door.name:
            condition = structs.replace(condition, state=DoorState.LEFT)
    left = change(table, door, condition, DoorLeft(everyday_name(table), door.title), sight, before)
    table.store.doors.save_condition(door)
    return publish(table, left)


def save_st_as_strength(table: Table, ref: int) -> tuple[str, int]:
    """For a feat that was rolled at +0 by someone with an ST. Gives the name and the bonus."""
    entry = table.visible_entry(ref)
    record, actor = entry.record, table.store.actors.get(entry.actor_id)
    deed = record.deed if isinstance(record, AttemptRecord) else None
    if actor is None or not isinstance(deed, FeatTried) or deed.unused_st is None:
        raise Refusal(STALE)
    if actor.user_id != table.visit.user_id:
        raise Refusal(f"Only {escape(actor.name)}'s player can change their stats.")
    bonus = ability_bonus(deed.unused_st)
    _save_stats(table, with_character(table, actor), Sheet(strength=bonus))
    return actor.name, bonus


def _save_stats(table: Table, actor: Actor, stats: Sheet) -> None:
    if actor.character:
        visit, sheet = table.visit, actor.character.sheet.overlaid(stats)
        table.store.characters.save(visit.server_id, visit.user_id, actor.character.name, sheet)
    else:
        actor.typed = actor.typed.overlaid(stats)
        table.store.actors.save(actor)


def _same_scene(table: Table, ref: int) -> tuple[Scene, AttemptRecord]:
    entry = table.visible_entry(ref)
    record, actor = entry.record, table.store.actors.get(entry.actor_id)
    if actor is None or not isinstance(record, AttemptRecord):
        raise Refusal(STALE)
    if actor.user_id != table.visit.user_id and not table.is_gm:
        whose = escape(record.verdict.who)
        raise Refusal(f"That is {whose}'s attempt. Press **My turn** to try yourself.")
    if entry.void:
        raise Refusal("That attempt was undone, so nothing was rolled or spent.")
    if entry.sight is Sight.SCREENED:
        table.require_audience()
    actor, door = with_character(table, actor), door_of(table, entry)
    scene = scene_at(table, record.verdict.way, actor, door, entry.sight)
    if scene.tries.last_entry != entry.id:
        raise Refusal(_OVERTAKEN if scene.tries.last_entry else STALE)
    return scene, record
