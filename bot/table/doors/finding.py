"""Which door is meant."""

from bot.errors import Refusal
from bot.model.doors import DoorState, Obstacle
from bot.model.orders import DoorOrder, Name
from bot.model.records import Entry, Sight
from bot.model.settings import System
from bot.store.actors import Actor
from bot.store.doors import Door
from bot.table.table import Table
from bot.text import did_you_mean, escape, quote
from rules.oldschool import Task

_WHICH_DOOR = {
    System.GURPS: "Say what holds it shut: `stuck`, `lock:average`, `bar:heavy` or `metal:light`.",
    System.PERCENTILE: "Say what it is: `kind:stuck`, `kind:locked` or `kind:bars`.",
}


def refuse_unless_shut(door: Door) -> None:
    if door.state is not DoorState.SHUT:
        state = "is already open" if door.state is DoorState.OPEN else "has been left behind"
        raise Refusal(f"Nothing to do: {escape(door.title)} {state}. Name the next door to go on.")


def door_names(table: Table) -> list[str]:
    return table.store.doors.names(table.id, unmet=table.is_gm)


def prepared_door(table: Table, name: Name) -> Door:
    door = table.store.doors.named(table.id, name.text)
    if door is None or (door.met is None and not table.is_gm):
        name.refuse_if_doubtful()
        hint = did_you_mean(name.text, door_names(table))
        raise Refusal(f"There is no door called {quote(name.text)} here.{hint}")
    return door


def current_door(table: Table, sight: Sight) -> Door | None:
    hidden = table.store.doors.get(table.state.hidden_door) if sight is Sight.UNSEEN else None
    return hidden or table.store.doors.get(table.state.current_door)


def which_door(table: Table, system: System, actor: Actor, order: DoorOrder, sight: Sight) -> Door:
    typed = order.obstacle
    described = typed.construction is not None or typed.feat is not None
    if order.door is not None:
        door = prepared_door(table, order.door)
        own_percentages = typed.feat is not None and typed.feat.task is Task.CUSTOM
        if order.new or (described and not own_percentages):
            raise Refusal(
                f"{escape(door.title)} is as the GM prepared it. "
                "Give either `door` or what a new one is like, not both."
            )
        return door
    asks_current = not order.new and (order.percentages_only or not described)
    current = current_door(table, sight) if asks_current else None
    if described and not (current and current.name and current.state is DoorState.SHUT):
        return (not order.new and _continued(table, actor, typed, sight)) or Door(table.id, typed)
    if current is None or not (current.name or system_of(current) is system):
        raise Refusal(f"Which door? {_WHICH_DOOR[system]}")
    return current


def system_of(unnamed: Door) -> System:
    return System.PERCENTILE if unnamed.obstacle.feat else System.GURPS


def _continued(table: Table, actor: Actor, typed: Obstacle, sight: Sight) -> Door | None:
    state, unseen = table.state, sight is Sight.UNSEEN
    hidden_door = state.hidden_door if unseen else None
    candidates = actor.last_hidden_door, actor.last_door, hidden_door, state.current_door
    for door in map(table.store.doors.get, candidates):
        if door and not door.name and door.state is DoorState.SHUT and (door.met or unseen):
            same = door.obstacle.construction, door.obstacle.feat
            if same == (typed.construction, typed.feat):
                return door
    return None


def make_current(table: Table, door: Door, entry: Entry) -> None:
    if entry.sight is Sight.UNSEEN:
        table.state.hidden_door = door.id
    else:
        table.state.current_door, table.state.hidden_door = door.id, None
        door.met = entry.id
    table.store.doors.save(door)
    table.save()
