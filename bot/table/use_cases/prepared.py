"""The GM's commands for prepared doors and secrets, within the limits on a dungeon's size."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import Condition, Door, DoorSpec
from bot.model.params import Name
from bot.model.plans import (
    SEEN_ALREADY,
    UNGRADED,
    DoorPlan,
    ask_what_holds_it,
    door_warnings,
    feature_warnings,
    room_warnings,
)
from bot.model.results import PreparedDoor, SecretsShown
from bot.model.settings import Feature, System, TableSettings
from bot.store.dungeon import RoomFeature
from bot.table.doors import (
    door_by_hash,
    in_partys_room,
    labels_of,
    party_knows,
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
    if table.store.rooms.count(table.id) > limits.ROOMS:
        raise Refusal(f"The limit is {limits.ROOMS:,} rooms that have a `text` or a `note`.")
    if room := outline.room_with_over(table.id, limits.IN_A_ROOM):
        raise Refusal(
            f"The limit is {limits.IN_A_ROOM} doors and secrets in one room, "
            f"and {quote(room)} would have more. Divide it in two."
        )


NEW = DoorSpec(secret=True)
"""The spec that a prepared door starts from."""


def add(table: Table, name: Name, plan: DoorPlan) -> PreparedDoor:
    """Prepare a new door called `name`, unless the GM must first say what holds it."""
    table.require_gm()
    ask_what_holds_it(name.text, plan, table.settings.system)
    return save(table, new_in_the_key(table, name), plan)


def new_in_the_key(table: Table, name: Name) -> Door:
    """Return a new prepared door, not yet saved, or refuse if the key is full."""
    _refuse_if_full(table)
    if len(name.text) > limits.NAME:  # `/door show` also reads labels, which may be longer.
        raise Refusal(f"`name` is too long: the limit is {limits.NAME} characters.")
    return Door(table.id, NEW, name.text)


def _refuse_if_full(table: Table) -> None:
    if table.store.doors.count(table.id) >= limits.DOORS:
        raise Refusal(f"The limit is {limits.DOORS:,} prepared doors. `/door remove` makes room.")


def edit(table: Table, name: Name, plan: DoorPlan, rename: Name | None) -> PreparedDoor:
    """Apply a plan's changes to a GM's door, and change the name that was typed if asked.

    An improvised door that is given a name joins the key.
    """
    door = _gms_door(table, name)
    if rename and door.spec.improvised:
        _refuse_if_full(table)
        door.spec = structs.replace(door.spec, improvised=False)
    if rename and side_called(door, name):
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
    table.store.cards.set_at_door(door.id, ())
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
    """Return the prepared door called `name`, and refuse anyone but a GM."""
    table.require_gm()
    return prepared_door(table, name)


def side_called(door: Door, name: Name) -> int:
    """Return 1 if what was typed is the door's `back` name and not its first, or else 0."""
    first, back = door.name or "", door.name_from(1) or ""
    by_name = matching(name.text, [first, back]) == [back]
    by_label = name.key in map(key, labels_of(door)[1:])
    return int((by_name or by_label) and back != first)


def set_spec(door: Door, spec: DoorSpec, named_parts: Collection[str] = ()) -> None:
    """Give a door a new spec, for an edit or an import.

    The latest word on a lock or bar stands, so one that is changed or named here overrides what
    play did to it. A trap that is only reworded stays disarmed or sprung.
    """
    old, new = door.spec.construction or Construction(), spec.construction or Construction()
    changes: dict[str, object] = {}
    if "lock" in named_parts or old.lock != new.lock:
        changes |= {"unlocked": False}
    if "bar" in named_parts or old.bar != new.bar:
        changes |= {"bar": None, "unbarred": False}
    if bool(spec.trap) != bool(door.spec.trap):
        changes |= {"disarmed": False, "sprung": False}
    door.spec, door.condition = spec, structs.replace(door.condition, **changes)


def trap_stays(door: Door) -> str:
    """Return the warning that rewording a trap has not set it again."""
    was = "sprung" if door.condition.sprung else "disarmed"
    return f"The trap stays {was}. `/door reset` sets it again."


def save(table: Table, door: Door, plan: DoorPlan) -> PreparedDoor:
    """Apply a plan to a door, save it, and return it with any warnings for the GM."""
    set_spec(door, plan.applied_to(door.spec, table.settings.units), plan.named_parts)
    if not door.spec.improvised:
        refuse_if_taken(table, door)
    elif door.spec.room:
        raise Refusal("Only a door with a name can have a `room`, since that puts it in your key.")
    if in_partys_room(table, door):
        door.side = [*map(key, door.spec.room)].index(key(table.state.room or ""))
    with within_bounds(table):
        table.store.doors.save_spec(door)
    table.store.doors.save_condition(door)
    warnings = tuple(door_warnings(door.spec, table.settings))
    if plan.fields.get("concealed") and party_knows(table, door):
        warnings += (SEEN_ALREADY,)
    if plan.fields.get("trap") and not door.trap:
        warnings += (trap_stays(door),)
    if plan.ungraded and table.settings.system is System.GURPS:
        warnings += (f"{UNGRADED} `lock` gives it another.",)
    if plan.fields.get("room"):
        warnings += (*room_warnings(door.spec.room, partial(table.store.outline.room, table.id)),)
    return replace(door_for_gms(table, door), warnings=warnings)


def system_to_prepare_in(table: Table) -> System:
    """Return the system whose form a GM should get for a new door."""
    table.require_gm()
    return table.settings.system


def by_hash(table: Table, number: int) -> tuple[PreparedDoor, System]:
    """Return the door whose `handle` is `number`, and the table's system, to fill its form."""
    return door_for_gms(table, door_by_hash(table, number)), table.settings.system


def edit_by_hash(table: Table, number: int, plan: DoorPlan) -> PreparedDoor:
    """Apply a form's changes to the door whose `handle` is `number`."""
    return save(table, door_by_hash(table, number), plan)


_DEFAULTS = Feature()


def amended(feature: Feature, changes: Mapping[str, object], settings: TableSettings) -> Feature:
    """Return a secret with `changes` applied, in which None resets a field.

    A new Target or bonus is counted in the table's present method.
    """
    method = settings.method
    if method is Method.DIE and changes.get("target") is not None:
        raise Refusal("The die-size method has no Target. Use `bonus` to add or take faces.")
    if feature.method is not method and {"target", "bonus"} & changes.keys():
        feature = structs.replace(feature, target=None, bonus=0, method=method)
    values = {
        name: getattr(_DEFAULTS, name) if new is None else new for name, new in changes.items()
    }
    return structs.replace(feature, **values)


def set_here(
    table: Table, what: str | None, changes: Mapping[str, object], *, clear: bool
) -> SecretsShown:
    """Set, amend or clear the secret that has no room. Naming a new one replaces the old."""
    table.require_gm()
    feature, replaced = None if clear else table.state.feature, None
    if feature and feature.what and what and key(what) != key(feature.what):
        replaced = None if feature.found else feature.what
        feature = None
    # Once it is found, only how it works is still of use.
    if feature and feature.found and (changes.keys() - {"works"} or (what and not changes)):
        feature = None
    if feature is None:
        table.store.discoveries.detach_roomless(table.id, withdrawn=clear)
    if what or changes:
        feature = feature or Feature(method=table.settings.method)
        feature = amended(feature, _with_name(changes, what), table.settings)
    table.state.feature = feature
    listed = feature and (changes or not feature.found)
    return _shown(table, None, [feature] if feature and listed else [], feature, replaced)


def set_in_room(
    table: Table, room: Name, what: str | None, changes: Mapping[str, object], *, clear: bool
) -> SecretsShown:
    """Add, amend or clear a room's secret. With no `what`, the room's only secret is meant."""
    table.require_gm()
    features, changed = table.store.features, None
    in_room = features.in_room(table.id, room.text)
    if what:
        secret = features.named(table.id, room.text, what)
    elif len(in_room) == 1 or not (changes or clear):
        secret = next(iter(in_room), None)
    else:
        how_many = "several secrets" if in_room else "no secrets"
        raise Refusal(f"{quote(room.text)} has {how_many}. Say which with `feature`.")
    if clear:
        if secret is None:
            raise Refusal(f"{quote(room.text)} has no secret called {quote(what or '')}.")
        features.delete(secret.id)
    elif what or changes:
        if secret is None and features.count(table.id) >= limits.SECRETS:
            raise Refusal(f"The limit is {limits.SECRETS:,} secrets in rooms.")
        secret = secret or RoomFeature(table.id, room.text, Feature(method=table.settings.method))
        changed = amended(secret.feature, _with_name(changes, what), table.settings)
        secret.feature = changed
        with within_bounds(table):
            features.save(secret)
    now = [each.feature for each in features.in_room(table.id, room.text)]
    return _shown(table, room.text, now, changed)


def _with_name(changes: Mapping[str, object], what: str | None) -> Mapping[str, object]:
    """Return `changes` with the secret's name among them, if one was given."""
    return {**changes, "what": what} if what else changes


def _shown(
    table: Table,
    room: str | None,
    features: list[Feature],
    changed: Feature | None,
    replaced: str | None = None,
) -> SecretsShown:
    """Return the secrets to list for the GM, with any warnings about the one that changed."""
    warnings = tuple(feature_warnings(changed, table.settings)) if changed else ()
    return SecretsShown(room, tuple(features), replaced, warnings)
