"""A door in play: whether the party knows of it and can reach it, changing it, and its names.

Whatever is about to show a door or try it asks here, however old the button that was pressed.

A GM tells two doors of one name apart by a label, such as `Iron door (Crypt)`. Players never see
a label, or the name on a door's far side, since a room's name and what lies beyond are secrets.
"""

import re
from collections import defaultdict
from operator import attrgetter

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import Condition, Door, DoorState, clashes, door_keys
from bot.model.params import Name, one_named, unknown
from bot.model.records import DoorSnapshot, Entry, Record, Tries, UndoSnapshot, Visibility
from bot.store.doors import DoorSide
from bot.store.people import Actor
from bot.table.table import Table
from bot.text import KeyedName, either, escape, key, matching, quote, stamped, with_room
from rules.gurps import Fatigue

GONE = "That card is out of date: its attempt was undone, or its door is gone."
_NUMBERED = re.compile(r"door ?(\d+)(?: \((?:improvised|prepared)\))?")


# How the party stands towards a door


def party_knows(door: Door) -> bool:
    """Return whether a door may be named to players."""
    return door.met is not None


def in_reach(table: Table, door: Door) -> bool:
    """Return whether the party knows of a door and can try it now.

    A known door is within reach if it is in the party's room, or has been put before the party
    since it last moved. So at a table that has no rooms, every known door is.
    """
    if door.met is None:
        return False
    if table.state.room is None:
        return door.met >= table.state.arrived
    return door.met > table.state.arrived or in_partys_room(table, door)


def is_elsewhere(table: Table, door: Door) -> bool:
    """Return whether the party has moved on from a door, which may be named to it but not tried."""
    return party_knows(door) and not in_reach(table, door)


def require_reach(table: Table, door: Door | None) -> Door:
    """Return a door that the party can try now, or refuse.

    A door that it does not know of is refused in the same words as one that has been removed.
    """
    if door is None or not party_knows(door):
        raise Refusal(GONE)
    if not in_reach(table, door):
        advice = " `/door show` brings it back." if table.is_gm and door.name else ""
        raise Refusal(f"The party has moved on from {escape(door.title)}.{advice}")
    return door


def is_inside(table: Table, door: Door) -> bool:
    """Return whether the party is in the room from which a door is in sight and opens freely."""
    inside = door.spec.inside
    room = table.state.room
    return inside is not None and room is not None and key(inside) == key(room)


def in_partys_room(table: Table, door: Door) -> bool:
    """Return whether a door is prepared in the room that the party is in, known or not."""
    room = table.state.room
    return room is not None and key(room) in map(key, door.spec.room)


def partys_side(table: Table, door: Door) -> int:
    """Return which of a door's rooms the party is in, 0 or 1. It must be in one of them."""
    rooms = [key(room) for room in door.spec.room]
    return rooms.index(key(table.state.room or ""))


# Changing a door


def undo_snapshot(table: Table, door: Door) -> UndoSnapshot:
    """Capture what `/undo` puts back after a change to a door that no actor made."""
    return UndoSnapshot(Fatigue(), door_snapshot(table, door))


def door_snapshot(table: Table, door: Door) -> DoorSnapshot:
    """Capture how a door stands, and the table's place at it. An attempt adds its actor's."""
    return DoorSnapshot(
        way=None,
        tries=Tries(),
        met=door.met,
        last_door=None,
        last_hidden_door=None,
        current_door=table.state.current_door,
        hidden_door=table.state.hidden_door,
        opened=False,
        condition=door.condition,
    )


def change_door(
    table: Table,
    door: Door,
    condition: Condition,
    record: Record,
    visibility: Visibility,
    before: UndoSnapshot | None,
    actor: Actor | None = None,
    *,
    springs: bool = False,
) -> Entry:
    """Give a door a new condition, and add the entry that says why. The caller saves the door.

    A trap that is still set goes off if the door opens, or if `springs` says so.
    """
    unseen = visibility is Visibility.UNSEEN
    opened = condition.state is DoorState.OPEN and door.state is not DoorState.OPEN
    trap = door.trap if opened or springs else None
    if trap:
        condition = structs.replace(condition, sprung=True)
    if opened and not unseen:
        condition = structs.replace(condition, trap_told=None)
    if condition.state is not door.condition.state:
        out_of_sight = unseen and not in_reach(table, door)
        condition = structs.replace(condition, opened_unseen=opened and out_of_sight)
    if before and before.door and condition != door.condition:
        at_door = structs.replace(before.door, opened=opened, became=condition)
        before = structs.replace(before, door=at_door)
    door.condition = condition
    return table.add_entry(record, visibility, actor=actor, door=door, before=before, trap=trap)


def make_known(table: Table, door: Door, entry: Entry) -> None:
    """Save a door as one that the party met in `entry`, without making it the current door."""
    if door.unfound:
        table.first_sights.add(door.title)
    door.meet(entry.id)
    table.store.doors.save_condition(door)


def make_current(table: Table, door: Door, entry: Entry) -> None:
    """Make a door the one that bare commands mean, and save it.

    Unless the entry is a GM's hidden one, the party knows of the door from now on.
    """
    unseen = entry.visibility is Visibility.UNSEEN
    if door.met is None and not door.name:  # A table keeps only so many typed doors.
        table.store.doors.drop_old(table.id, met=not unseen)
    if unseen:
        table.state.hidden_door = door.id
    else:
        if door.name and not in_reach(table, door):
            table.first_sights.add(door.title)
        table.state.current_door = door.id
        table.state.hidden_door = None
        door.meet(entry.id)
    table.store.doors.save_condition(door)


# Finding a GM's door by its name


def prepared_door(table: Table, name: Name) -> Door:
    """Return the GM's door that a typed name means, whether it was prepared or improvised."""
    improvised = _improvised(table, name.text)
    if improvised is None:
        return _in_the_key(table, name)
    title = improvised.title
    if name.key.endswith("(improvised)") or not table.store.doors.named(table.id, title):
        return improvised
    # The key has a door of that name too.
    if not table.is_gm:
        namesake = _called(table, title, name) or improvised
        return max(improvised, namesake, key=_when_met)
    if name.key.endswith("(prepared)"):
        return _in_the_key(table, Name(title))
    offered = [f"{title} (improvised)", f"{title} (prepared)"]
    raise Question(f"{quote(title)} could be {either(offered)}.", name.text, offered)


def improvised_name(number: int) -> str:
    return f"Door {number}"


def _improvised(table: Table, name: str) -> Door | None:
    typed = _NUMBERED.fullmatch(key(name))
    return table.store.doors.improvised(table.id, improvised_name(int(typed[1]))) if typed else None


def _in_the_key(table: Table, name: Name) -> Door:
    """Return the prepared door that a whole or partial name means, of those the caller may know.

    Where several names fit, it is the one in the party's room, or else the caller is asked.
    """
    if door := _called(table, name.text, name):
        return door
    here = key(table.state.room or "")
    names: list[str] = []
    names_here: list[str] = []
    for sides in _sides_by_name(table).values():
        names.append(sides[0].name)
        names_here += [side.name for side in sides if side.room and side.room.key == here]
    meant = one_named(name, names_here) or one_named(name, names)
    if meant and (door := _called(table, meant, name)):
        return door
    raise unknown(name, names, f"There is no door called {quote(name.text)} here.")


def _called(table: Table, whole: str, typed: Name) -> Door | None:
    """Return the door whose whole name or label this is. `typed` is what the user wrote for it."""
    on_either_side = table.store.doors.named(table.id, whole)
    on_this_side = [door for door in on_either_side if key(door.title) == key(whole)]
    if not table.is_gm:
        known = [door for door in on_this_side if party_knows(door)]
        return _at_hand(table, known) or max(known, key=_when_met, default=None)

    if not on_either_side:
        return _labelled(table, whole)
    if door := _at_hand(table, on_this_side):
        return door
    count = len(on_either_side)
    if count == 1:
        return on_either_side[0]
    labels = _labels(_sides_by_name(table)[key(whole)])
    offered = [str(label) for label in labels[: limits.MEANINGS]]
    more = " For another, add its room in brackets." if count > limits.MEANINGS else ""
    message = f"{count} doors are called {quote(whole)}. Which: {either(offered)}?{more}"
    raise Question(message, typed.text, offered)


def _at_hand(table: Table, doors: list[Door]) -> Door | None:
    """Return whichever of some doors is in the party's room, or else is the current door."""
    in_room = [door for door in doors if in_partys_room(table, door)]
    current = [door for door in doors if door.id == table.state.current_door]
    return next(iter(in_room + current), None)


def _when_met(door: Door) -> int:
    return door.met or 0


def _labelled(table: Table, label: str) -> Door | None:
    # A name may have brackets of its own, so the room could begin at any of them.
    names = [label[:place] for place in range(1, len(label)) if label[place] == "("]
    for name in names:
        for door in table.store.doors.named(table.id, name):
            if key(label) in map(key, labels_of(door)):
                return door
    return None


def door_handle(table: Table, door_id: int) -> int:
    """Return the number by which a GM's button names a door. It lapses at the next import."""
    return stamped(door_id, table.state.imported)


def door_by_handle(table: Table, handle: int) -> Door:
    """Return the door whose `handle` is on a GM's button, and refuse anyone but a GM."""
    table.require_gm()
    door = table.store.doors.get(stamped(handle, table.state.imported))
    if door is None or door.table_id != table.id or not door.name:
        raise Refusal("That button is out of date: its door is gone, or a file has been imported.")
    return door


# Listing names, and keeping them apart


def door_names(table: Table) -> list[str]:
    """Return what the caller may type for each prepared door, those in the party's room first."""
    here = key(table.state.room or "")
    near: list[KeyedName] = []
    far: list[KeyedName] = []
    for sides in _sides_by_name(table).values():
        name = sides[0].name
        needs_labels = table.is_gm and len({side.door_id for side in sides}) > 1
        if any(side.room and side.room.key == here for side in sides):
            near.append(name)
        elif not needs_labels:
            far.append(name)
        if needs_labels:
            far += _labels(sides)
    return [*near, *sorted(far, key=attrgetter("key"))]


def _sides_by_name(table: Table) -> dict[str, list[DoorSide]]:
    """Return the sides of doors whose names the caller may know, by the name's key and in order."""
    by_name = defaultdict(list)
    for side in table.store.doors.sides(table.id, unmet=table.is_gm):
        if table.is_gm or side.faces_party:
            by_name[side.name.key].append(side)
    return dict(sorted(by_name.items()))


def _labels(sides: list[DoorSide]) -> list[KeyedName]:
    first_sides: dict[int, DoorSide] = {}
    for side in sides:
        first_sides.setdefault(side.door_id, side)
    return [with_room(side.name, side.room) for side in first_sides.values()]


def labels_of(door: Door) -> list[str]:
    """Return a prepared door's label in each of its rooms, or its name if it is in none."""
    if door.spec.improvised:
        return [with_room(door.title, "improvised")]
    return [with_room(name, room) for name, room in _names_and_rooms(door)]


def _names_and_rooms(door: Door) -> list[tuple[str, str | None]]:
    rooms = door.spec.room or (None,)
    return [(door.name_from(side) or "", room) for side, room in enumerate(rooms)]


def could_mean_a_door(table: Table, name: Name) -> bool:
    """Return whether a GM's typed name is that of a door, or the beginning of one."""
    return _is_a_number_or_label(table, name.text) or bool(matching(name.text, door_names(table)))


def name_is_free(table: Table, door: Door) -> bool:
    """Return whether a new door can have its name, and still be told from every other."""
    try:
        refuse_if_taken(table, door)
    except Refusal:
        return False
    return not _is_a_number_or_label(table, door.title)


def _is_a_number_or_label(table: Table, name: str) -> bool:
    return bool(_improvised(table, name) or _labelled(table, name))


def refuse_if_taken(table: Table, door: Door) -> None:
    """Refuse a door that has another's name in one of its rooms. One with no room is in all."""
    keys = door_keys(door.name or "", door.spec)
    for name, _ in _names_and_rooms(door):
        for other in table.store.doors.named(table.id, name):
            others_keys = door_keys(other.name or "", other.spec)
            if other.id != door.id and any(clashes([others_keys, keys])):
                raise Refusal(
                    f"There is already a door called {quote(name)}. `/door edit` changes it. "
                    "Doors can share a name only in different rooms."
                )
