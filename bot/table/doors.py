"""A door in play: its names, whether the party knows of it and can reach it, and changing it.

Whatever is about to show a door or try it asks here, however old the button that was pressed.

A GM tells two doors of one name apart by a label, such as `Iron door (Crypt)`. Players never see
a label, or the name on a door's far side, since a room's name and what lies beyond are secrets.
"""

import re
from collections import defaultdict
from enum import Enum, auto

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import Condition, Door, DoorState, door_label
from bot.model.params import Name, one_named, unknown
from bot.model.records import DoorSnapshot, Entry, Record, Tries, UndoSnapshot, Visibility
from bot.model.ways import WayKey
from bot.store.doors import DoorSide
from bot.store.people import Actor
from bot.table.table import Table
from bot.text import KeyedName, either, escape, key, matching, quote, stamped, with_room
from rules.gurps import Fatigue

GONE = "That card is out of date: its attempt was undone, or its door is gone."


class Access(Enum):
    """How the party stands towards a door."""

    UNKNOWN = auto()  # Players must not learn that it exists.
    ELSEWHERE = auto()  # It may be named to them, but not tried.
    IN_REACH = auto()


def access(table: Table, door: Door) -> Access:
    """Return whether the party knows of a door, and if so whether it can be tried now.

    A known door is within reach if it is in the party's room, or has been put before the party
    since it last moved. So at a table that has no rooms, every known door is.
    """
    state = table.state
    if door.met is None:
        return Access.UNKNOWN
    if state.room is None:
        near = door.met >= state.arrived
    else:
        near = door.met > state.arrived or in_partys_room(table, door)
    return Access.IN_REACH if near else Access.ELSEWHERE


def party_knows(table: Table, door: Door) -> bool:
    """Return whether a door may be named to players."""
    return access(table, door) is not Access.UNKNOWN


def in_reach(table: Table, door: Door) -> bool:
    """Return whether the party knows of a door and can try it now."""
    return access(table, door) is Access.IN_REACH


def require_reach(table: Table, door: Door | None) -> Door:
    """Return a door that the party can try now, or refuse.

    A door that it does not know of is refused in the same words as one that has been removed.
    """
    if door is None or not party_knows(table, door):
        raise Refusal(GONE)
    if not in_reach(table, door):
        advice = " `/door show` brings it back." if table.is_gm and door.name else ""
        raise Refusal(f"The party has moved on from {escape(door.title)}.{advice}")
    return door


def is_inside(table: Table, door: Door) -> bool:
    """Return whether the party is in the room from which a door is in sight and opens freely."""
    inside, room = door.spec.inside, table.state.room
    return inside is not None and room is not None and key(inside) == key(room)


def in_partys_room(table: Table, door: Door) -> bool:
    """Return whether a door is prepared in the room that the party is in, known or not."""
    room = table.state.room
    return room is not None and key(room) in map(key, door.spec.room)


def snapshot(
    table: Table,
    door: Door,
    actor: Actor | None = None,
    way: WayKey | None = None,
    tries: Tries | None = None,
) -> UndoSnapshot:
    """Capture how a door, the table and perhaps a character stand, for `/undo`."""
    state = table.state
    last = (actor.last_door, actor.last_hidden_door) if actor else (None, None)
    at_door = DoorSnapshot(
        way,
        tries or Tries(),
        door.met,
        *last,
        state.current_door,
        state.hidden_door,
        False,
        door.condition,
    )
    if actor is None:
        return UndoSnapshot(Fatigue(), at_door)
    return UndoSnapshot(actor.fatigue, at_door, actor.typed)


def change(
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
    opened = condition.state is DoorState.OPEN and door.state is not DoorState.OPEN
    trap = door.trap if opened or springs else None
    if trap:
        condition = structs.replace(condition, sprung=True)
    if opened and visibility is not Visibility.UNSEEN:
        condition = structs.replace(condition, trap_told=None)
    if condition.state is not door.condition.state:
        out_of_sight = visibility is Visibility.UNSEEN and not in_reach(table, door)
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
    if door.met is None and not door.name:
        table.store.doors.drop_old(table.id, met=entry.visibility is not Visibility.UNSEEN)
    if entry.visibility is Visibility.UNSEEN:
        table.state.hidden_door = door.id
    else:
        if door.name and not in_reach(table, door):
            table.first_sights.add(door.title)
        table.state.current_door = door.id
        table.state.hidden_door = None
        door.meet(entry.id)
    table.store.doors.save_condition(door)


_NUMBERED = re.compile(r"door ?(\d+)(?: \((?:improvised|prepared)\))?")


def numbered(number: int) -> str:
    """Return the name of the improvised door that has this number."""
    return f"Door {number}"


def door_names(table: Table) -> list[str]:
    """Return what the caller may type for each prepared door, those in the party's room first."""
    here, names = key(table.state.room or ""), list[tuple[bool, KeyedName]]()
    for sides in _sides_by_name(table).values():
        in_room = any(each.room and each.room.key == here for each in sides)
        shared = table.is_gm and len({each.door_id for each in sides}) > 1
        if in_room or not shared:
            names.append((not in_room, sides[0].name))
        if shared:
            names += [(True, label) for label in _labels(sides)]
    return [name for _, name in sorted(names, key=lambda each: (each[0], each[1].key))]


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
        return max(improvised, namesake, key=lambda door: door.met or 0)
    if name.key.endswith("(prepared)"):
        return _in_the_key(table, Name(title))
    offered = [f"{title} (improvised)", f"{title} (prepared)"]
    raise Question(f"{quote(title)} could be {either(offered)}.", name.text, offered)


def could_mean_a_door(table: Table, name: Name) -> bool:
    """Return whether a GM's typed name is that of a door, or the beginning of one."""
    return _is_a_number_or_label(table, name.text) or bool(matching(name.text, door_names(table)))


def is_free(table: Table, door: Door) -> bool:
    """Return whether a new door can have its name, and still be told from every other."""
    try:
        refuse_if_taken(table, door)
    except Refusal:
        return False
    return not _is_a_number_or_label(table, door.title)


def _is_a_number_or_label(table: Table, name: str) -> bool:
    return bool(_improvised(table, name) or _labelled(table, name))


def _improvised(table: Table, name: str) -> Door | None:
    """Return the improvised door that a name such as `Door 2` may mean."""
    typed = _NUMBERED.fullmatch(key(name))
    return table.store.doors.improvised(table.id, numbered(int(typed[1]))) if typed else None


def _in_the_key(table: Table, name: Name) -> Door:
    """Return the prepared door that a typed name means, among those the caller may know of.

    Where several doors fit, it is the one in the party's room, or else a GM is asked.
    """
    if door := _called(table, name.text, name):
        return door
    by_name, here = _sides_by_name(table).values(), key(table.state.room or "")
    names = [sides[0].name for sides in by_name]
    near = [each.name for sides in by_name for each in sides if each.room and each.room.key == here]
    meant = one_named(name, near) or one_named(name, names)
    if door := _called(table, meant, name) if meant else None:
        return door
    raise unknown(name, names, f"There is no door called {quote(name.text)} here.")


def labels_of(door: Door) -> list[str]:
    """Return a prepared door's label in each of its rooms, or its name if it is in none."""
    if door.spec.improvised:
        return [door_label(door.title, door.spec)]
    return [with_room(name, room) for name, room in _names_and_rooms(door)]


def door_by_hash(table: Table, number: int) -> Door:
    """Return the door whose `handle` is on a GM's button, and refuse anyone but a GM."""
    table.require_gm()
    door = table.store.doors.get(stamped(number, table.state.imported))
    if door is None or door.table_id != table.id or not door.name:
        raise Refusal("That button is out of date: its door is gone, or a file has been imported.")
    return door


def refuse_if_taken(table: Table, door: Door) -> None:
    """Refuse a door that has another's name in one of its rooms. One with no room is in all."""
    for name, room in _names_and_rooms(door):
        for other in table.store.doors.named(table.id, name):
            for its_name, its_room in _names_and_rooms(other) if other.id != door.id else ():
                apart = room and its_room and key(room) != key(its_room)
                if key(its_name) == key(name) and not apart:
                    where = f" in {quote(its_room)}" if its_room else ""
                    another = " For another, give its `room`." if its_room and not room else ""
                    raise Refusal(
                        f"There is already a door called {quote(name)}{where}. "
                        f"`/door edit` changes it.{another}"
                    )


def _names_and_rooms(door: Door) -> list[tuple[str, str | None]]:
    """Return a prepared door's name in each of its rooms, with that room."""
    rooms = door.spec.room or (None,)
    return [(door.name_from(side) or "", room) for side, room in enumerate(rooms)]


def _sides_by_name(table: Table) -> dict[str, list[DoorSide]]:
    """Return the sides of doors whose names the caller may know, grouped by the name's key."""
    by_name = defaultdict(list)
    for side in table.store.doors.sides(table.id, unmet=table.is_gm):
        if table.is_gm or side.faces_party:
            by_name[side.name.key].append(side)
    return dict(sorted(by_name.items()))


def _labels(sides: list[DoorSide]) -> list[KeyedName]:
    """Return one label for each door that these sides belong to."""
    first = {each.door_id: each for each in reversed(sides)}
    return [with_room(each.name, each.room) for each in reversed(first.values())]


def _called(table: Table, whole: str, typed: Name) -> Door | None:
    """Return the door whose whole name or label this is. `typed` is what the user wrote for it."""
    doors = table.store.doors.named(table.id, whole)
    as_seen = [each for each in doors if key(each.title) == key(whole)]
    if not table.is_gm:
        doors = as_seen = [each for each in as_seen if party_knows(table, each)]
    elif not doors:
        return _labelled(table, whole)
    at_hand = [each for each in as_seen if in_partys_room(table, each)]
    at_hand += [each for each in as_seen if each.id == table.state.current_door]
    if at_hand:
        return at_hand[0]
    if table.is_gm and doors[1:]:
        offered = [*map(str, _labels(_sides_by_name(table)[key(whole)]))][: limits.MEANINGS]
        more = " For another, add its room in brackets." if doors[limits.MEANINGS :] else ""
        raise Question(
            f"{len(doors)} doors are called {quote(whole)}. Which: {either(offered)}?{more}",
            typed.text,
            offered,
        )
    return max(doors, key=lambda each: each.met or 0, default=None)


def _labelled(table: Table, label: str) -> Door | None:
    """Return the door that has this label, if any has."""
    for name in (label[:at] for at, letter in enumerate(label) if letter == "(" and at):
        for door in table.store.doors.named(table.id, name):
            if key(label) in map(key, labels_of(door)):
                return door
    return None
