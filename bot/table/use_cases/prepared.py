"""The GM's commands for prepared doors and secrets, within the limits on a dungeon's size."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import Condition, Door, DoorSpec
from bot.model.params import Name
from bot.model.plans import (
    DoorPlan,
    ask_what_holds_it,
    door_warnings,
    feature_warnings,
    room_warnings,
)
from bot.model.results import PreparedDoor, SecretsShown
from bot.model.searches import Feature
from bot.model.settings import System, TableSettings
from bot.store.dungeon import RoomFeature
from bot.table.doors import (
    door_by_handle,
    in_partys_room,
    labels_of,
    party_knows,
    partys_side,
    prepared_door,
    refuse_if_taken,
)
from bot.table.table import Table
from bot.table.visibility import door_for_gms
from bot.text import key, matching, quote
from rules.gurps import Construction
from rules.oldschool import Method

TOO_WORDY = (
    f"The limit is {limits.DUNGEON_BYTES >> 20} MiB of text in one table's dungeon. "
    "Shorten some, or remove those that are done with."
)
NEW = DoorSpec(secret=True)
"""The spec that a prepared door starts from."""


@contextmanager
def within_bounds(table: Table) -> Iterator[None]:
    """Refuse the changes made in the block if the dungeon or a room grows too large.

    A dungeon that is already over the limit on text may still shrink.
    """
    outline = table.store.outline
    allowed = max(outline.size(table.id), limits.DUNGEON_BYTES)
    yield
    if outline.size(table.id) > allowed:
        raise Refusal(TOO_WORDY)
    for repository, most, what in (
        (table.store.doors, limits.DOORS, "doors"),
        (table.store.features, limits.SECRETS, "secrets"),
        (table.store.rooms, limits.ROOMS, "described rooms"),
    ):
        if (count := repository.count(table.id)) > most:
            raise Refusal(
                f"That would make {count:,} {what} here, and the limit is {most:,}. "
                "Remove those that are done with."
            )
    if room := outline.room_with_over(table.id, limits.IN_A_ROOM):
        raise Refusal(
            f"The limit is {limits.IN_A_ROOM} doors and secrets in one room, "
            f"and {quote(room)} would have more. Divide it in two."
        )


def add(table: Table, name: Name, plan: DoorPlan) -> PreparedDoor:
    table.require_gm()
    ask_what_holds_it(name.text, plan, table.settings.system)
    return save(table, new_in_the_key(table, name), plan)


def new_in_the_key(table: Table, name: Name) -> Door:
    """Return a new prepared door, which is not yet saved."""
    if len(name.text) > limits.NAME:  # `/door show` also reads labels, which may be longer.
        raise Refusal(f"`name` is too long: the limit is {limits.NAME} characters.")
    return Door(table.id, NEW, name.text)


def edit(table: Table, name: Name, plan: DoorPlan, rename: Name | None) -> PreparedDoor:
    """Apply a plan's changes to a GM's door, and change the name that was typed if asked.

    An improvised door that is given a name joins the key.
    """
    door = _gms_door(table, name)
    if rename and door.spec.improvised:
        door.spec = structs.replace(door.spec, improvised=False)
    if rename and side_called(door, name) == 1:
        plan = replace(plan, fields={"back": rename.text, **plan.fields})
    elif rename:
        door.name = rename.text
    return save(table, door, plan)


def reset(table: Table, name: Name) -> PreparedDoor:
    """Put a prepared door back as it was before play, concealed again if it was."""
    door = _gms_door(table, name)
    door.condition = Condition()
    if door.spec.concealed:
        door.met = None
        if table.state.current_door == door.id:
            table.state.current_door = None
    table.store.doors.save_condition(door)
    table.store.doors.clear_tries(door.id)
    table.store.discoveries.clear_at_door(door.id)
    table.store.ledger.set_card(door.id, ())
    return door_for_gms(table, door)


def remove(table: Table, name: Name) -> str:
    """Delete a prepared door and return its name. Only its whole name will do, as this is final."""
    door = _gms_door(table, name)
    if not is_whole_name(door, name):
        alone = len(table.store.doors.named(table.id, door.title)) == 1
        whole = door.title if alone else labels_of(door)[0]
        raise Question(f"Remove {quote(whole)}?", name.text, [whole])
    table.store.doors.delete(door.id)
    return door.title


def is_whole_name(door: Door, name: Name) -> bool:
    """Return whether what was typed is the whole of one of a door's names or labels."""
    return name.key in map(key, [door.name or "", door.title, *labels_of(door)])


def _gms_door(table: Table, name: Name) -> Door:
    table.require_gm()
    return prepared_door(table, name)


def side_called(door: Door, name: Name) -> int:
    """Return 1 if what was typed is the door's `back` name and not its first, or else 0."""
    front = door.name or ""
    back = door.name_from(1) or ""
    if back == front:
        return 0
    by_name = matching(name.text, [front, back]) == [back]
    by_label = name.key in map(key, labels_of(door)[1:])
    return 1 if by_name or by_label else 0


def set_spec(door: Door, spec: DoorSpec, named_parts: Collection[str] = ()) -> None:
    """Give a door a new spec, for an edit or an import.

    The latest word on a lock or bar stands, so one that is changed or named here overrides what
    play did to it. A trap that is only reworded stays disarmed or sprung.
    """
    old = door.spec.construction or Construction()
    new = spec.construction or Construction()
    if "lock" in named_parts or old.lock != new.lock:
        door.condition = structs.replace(door.condition, unlocked=False)
    if "bar" in named_parts or old.bar != new.bar:
        door.condition = structs.replace(door.condition, bar=None, unbarred=False)
    if bool(spec.trap) != bool(door.spec.trap):
        door.condition = structs.replace(door.condition, disarmed=False, sprung=False)
    door.spec = spec


def save(table: Table, door: Door, plan: DoorPlan) -> PreparedDoor:
    """Apply a plan to a door, save it, and return it with any warnings for the GM."""
    set_spec(door, plan.applied_to(door.spec, table.settings.units), plan.named_parts)
    if not door.spec.improvised:
        refuse_if_taken(table, door)
    elif door.spec.room:
        raise Refusal("Only a door with a name can have a `room`, since that puts it in your key.")
    if in_partys_room(table, door):
        door.side = partys_side(table, door)
    with within_bounds(table):
        table.store.doors.save_spec(door)
    table.store.doors.save_condition(door)
    warnings = list(warnings_after(door, plan, table.settings))
    if plan.fields.get("room"):
        warnings += room_warnings(door.spec.room, partial(table.store.outline.room, table.id))
    return replace(door_for_gms(table, door), warnings=tuple(warnings))


def warnings_after(door: Door, plan: DoorPlan, settings: TableSettings) -> Iterator[str]:
    """Yield what a GM may not expect of a door that a plan has just changed."""
    yield from door_warnings(door.spec, settings)
    if plan.fields.get("concealed") and party_knows(door):
        yield "The party has seen it already. `/door reset` conceals it again."
    if plan.fields.get("trap") and not door.trap:
        was = "sprung" if door.condition.sprung else "disarmed"
        yield f"The trap stays {was}. `/door reset` sets it again."


def system_to_prepare_in(table: Table) -> System:
    table.require_gm()
    return table.settings.system


def by_hash(table: Table, number: int) -> tuple[PreparedDoor, System]:
    """Return the door whose `handle` is `number`, and the table's system, to fill its form."""
    return door_for_gms(table, door_by_handle(table, number)), table.settings.system


def edit_by_hash(table: Table, number: int, plan: DoorPlan) -> PreparedDoor:
    return save(table, door_by_handle(table, number), plan)


def set_roomless_secret(table: Table, changes: Mapping[str, Any], *, clear: bool) -> SecretsShown:
    """Set, amend or clear the secret that has no room. Naming a new one replaces the old."""
    table.require_gm()
    kept = None if clear else table.state.feature
    replaced_unfound = None
    if kept and changes and _begins_another(kept, changes):
        replaced_unfound = None if kept.found else kept.what
        kept = None
    if kept is None:  # What was found of the old secret must not count for the next.
        table.store.discoveries.detach_roomless(table.id, withdrawn=clear)
    feature = amended(kept, changes, table.settings) if changes else kept
    table.state.feature = feature

    listed = (feature,) if feature and (changes or not feature.found) else ()
    return SecretsShown(None, listed, replaced_unfound, _secret_warnings(table, feature))


def _begins_another(feature: Feature, changes: Mapping[str, Any]) -> bool:
    what = changes.get("what")
    has_another_name = bool(what and feature.what and key(what) != key(feature.what))
    # Once it is found, only how it works is still of use.
    only_how_it_works = changes.keys() - {"what"} == {"works"}
    return has_another_name or (feature.found and not only_how_it_works)


def set_in_room(
    table: Table, room: Name, changes: Mapping[str, Any], *, clear: bool
) -> SecretsShown:
    """Add, amend or clear a room's secret, or with nothing to change list the room's secrets."""
    table.require_gm()
    features = table.store.features
    what = changes.get("what")
    changed = None
    if clear:
        secret = _secret_meant(table, room, what)
        if secret is None:
            raise Refusal(f"{quote(room.text)} has no secret called {quote(what or '')}.")
        features.delete(secret.id)
    elif changes:
        secret = _secret_meant(table, room, what)
        changed = amended(secret.feature if secret else None, changes, table.settings)
        secret = secret or RoomFeature(table.id, room.text, changed)
        secret.feature = changed
        with within_bounds(table):
            features.save(secret)
    listed = tuple(secret.feature for secret in features.in_room(table.id, room.text))
    return SecretsShown(room.text, listed, None, _secret_warnings(table, changed))


def _secret_meant(table: Table, room: Name, what: str | None) -> RoomFeature | None:
    """Return a room's secret called `what`, if it has one. With no name, it is the only one."""
    if what:
        return table.store.features.named(table.id, room.text, what)
    secrets = table.store.features.in_room(table.id, room.text)
    if len(secrets) != 1:
        how_many = "several secrets" if secrets else "no secrets"
        raise Refusal(f"{quote(room.text)} has {how_many}. Say which with `feature`.")
    return secrets[0]


def _secret_warnings(table: Table, feature: Feature | None) -> tuple[str, ...]:
    return tuple(feature_warnings(feature, table.settings)) if feature else ()


def amended(
    feature: Feature | None, changes: Mapping[str, Any], settings: TableSettings
) -> Feature:
    """Return a secret, or a new one, with `changes` applied, in which None resets a field.

    A new Target or bonus is counted in the table's present method.
    """
    method = settings.method
    feature = feature or Feature(method=method)
    if method is Method.DIE and changes.get("target") is not None:
        raise Refusal("The die-size method has no Target. Use `bonus` to add or take faces.")
    if feature.method is not method and {"target", "bonus"} & changes.keys():
        feature = structs.replace(feature, target=None, bonus=0, method=method)
    blank = Feature()
    values = {name: getattr(blank, name) if new is None else new for name, new in changes.items()}
    return structs.replace(feature, **values)
