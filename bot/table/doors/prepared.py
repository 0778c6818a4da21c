"""Doors the GM prepares."""

from dataclasses import dataclass, field, replace

from msgspec import structs

from bot.errors import Refusal
from bot.model import limits
from bot.model.answers import DoorList, PreparedDoor, Rolled
from bot.model.doors import DoorState, Obstacle, describe_for
from bot.model.orders import Name
from bot.model.views import DoorShown
from bot.store.doors import Door
from bot.table.doors.finding import door_names, make_current, prepared_door
from bot.table.secrets.screen import publish
from bot.table.table import Table
from bot.text import escape, quote
from rules.gurps import Construction, Grade

_PAGE = 15


@dataclass(frozen=True, slots=True)
class Plan:
    """What a GM typed about a door. What is left out stays as it is."""

    whole: Construction | None = None
    parts: dict[str, Grade | None] = field(default_factory=dict)
    """Changes to the lock, metal or bar. None takes that part away."""
    target: int | None = None
    secret: bool | None = None
    note: str | None = None
    rename: Name | None = None


def add(table: Table, name: Name, plan: Plan) -> PreparedDoor:
    table.require_gm()
    _refuse_if_taken(table, name)
    if len(door_names(table)) >= limits.DOORS:
        raise Refusal(f"The limit is {limits.DOORS:,} prepared doors. `/door remove` makes room.")
    if plan.whole is None and not any(plan.parts.values()):
        raise Refusal(
            "What holds it shut? Add `kind:stuck`, `kind:locked` or `kind:bars`, "
            "or a grade, as in `lock:heavy`."
        )
    return _apply(table, Door(table.id, Obstacle(Construction()), name.text, secret=True), plan)


def edit(table: Table, name: Name, plan: Plan) -> PreparedDoor:
    door = _gms_door(table, name)
    if plan.rename:
        if plan.rename.key != name.key:
            _refuse_if_taken(table, plan.rename)
        door.name = plan.rename.text
    return _apply(table, door, plan)


def show(table: Table, name: Name) -> Rolled:
    door = _gms_door(table, name)
    if door.state is DoorState.OPEN:
        raise Refusal(f"{escape(door.title)} is already open. `/door reset` shuts it again.")
    record = DoorShown(door.title, None if door.secret else description(table, door))
    entry = table.write(record, door_id=door.id)
    make_current(table, door, entry)
    return publish(table, entry)


def reset(table: Table, name: Name) -> PreparedDoor:
    door = _gms_door(table, name)
    door.state = DoorState.SHUT
    table.store.doors.clear_tries(door.id)
    return _apply(table, door, Plan())


def remove(table: Table, name: Name) -> str:
    door = _gms_door(table, name)
    table.store.doors.delete(door.id)
    return door.title


def page(table: Table, number: int) -> DoorList:
    table.require_gm()
    doors = table.store.doors.prepared(table.id, _PAGE + 1, number * _PAGE)
    return DoorList(
        tuple(_for_the_gm(table, door) for door in doors[:_PAGE]), number, len(doors) > _PAGE
    )


def description(table: Table, door: Door) -> str:
    return describe_for(table.settings.system, door.obstacle)


def _gms_door(table: Table, name: Name) -> Door:
    table.require_gm()
    return prepared_door(table, name)


def _refuse_if_taken(table: Table, name: Name) -> None:
    if table.store.doors.named(table.id, name.text):
        raise Refusal(
            f"There is already a door called {quote(name.text)}. `/door edit` changes it."
        )
    name.refuse_if_doubtful()


def _apply(table: Table, door: Door, plan: Plan) -> PreparedDoor:
    construction = replace(plan.whole or door.obstacle.construction or Construction(), **plan.parts)
    target = door.obstacle.target if plan.target is None else plan.target
    door.obstacle = structs.replace(door.obstacle, construction=construction, target=target)
    if plan.secret is not None:
        door.secret = plan.secret
    if plan.note is not None:
        door.note = plan.note or None
    table.save()
    table.store.doors.save(door)
    return _for_the_gm(table, door)


def _for_the_gm(table: Table, door: Door) -> PreparedDoor:
    return PreparedDoor(
        door.title,
        description(table, door),
        door.secret,
        door.note,
        door.state,
        door.met is not None,
    )
