"""Describing and listing rooms, and moving the party between them."""

import re
from collections.abc import Mapping
from dataclasses import replace

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import Door, DoorState
from bot.model.params import Name, one_named, unknown
from bot.model.records import RoomRecord
from bot.model.results import KeyLine, Outgoing, Page, RoomReport
from bot.model.settings import Tell
from bot.store.dungeon import Heading
from bot.table.actors import public_name
from bot.table.doors import GONE, door_by_hash, in_reach, require_reach
from bot.table.live import exit_from, room_beyond
from bot.table.publishing import publish
from bot.table.table import STALE, Table
from bot.table.use_cases.finds import WARNED, stop_at_found_trap, stopped_since
from bot.table.use_cases.panel import panel, room_report
from bot.table.use_cases.prepared import within_bounds
from bot.table.use_cases.showing import door_for_gm, show_door
from bot.table.visibility import door_for_gms
from bot.table.which_door import door_of
from bot.text import (
    KeyedName,
    either,
    key,
    matching,
    name_hash,
    natural_sort_key,
    nearest,
    quote,
    stamped,
    zero_pad_numbers,
)

_MOVED = "The party has moved since that card was drawn. Use the latest one."
_NO_WAY_THROUGH = "That card is out of date: the door is shut, or leads elsewhere now."
_PASSAGE = re.compile(r"\b(?:passage|passageway|corridor)\b")
_NUMBER = re.compile(r"\d+[a-z]?\b")


def room_names(table: Table) -> list[str]:
    """Return the names of the prepared rooms in natural order, or none for a player."""
    return sorted(table.store.outline.rooms(table.id), key=natural_sort_key) if table.is_gm else []


def _require_room(table: Table) -> str:
    """Return the name of the party's room, or refuse if it is in none."""
    if table.state.room is None:
        raise Refusal("The party is in no room. `/gm room name:…` moves it to one.")
    return table.state.room


def enter(table: Table, name: Name, *, as_typed: bool = False) -> Outgoing:
    """Move the party to a room. With `as_typed`, an unknown name is not taken for a typo."""
    table.require_gm()
    return _enter(table, _room_called(table, name, as_typed=as_typed))


def _room_called(table: Table, name: Name, *, as_typed: bool) -> str:
    """Return the room that a typed name means, spelled as it was prepared."""
    room = table.store.outline.room(table.id, name.text)
    return room or (name.text if as_typed else _meant(table, name))


def _meant(table: Table, name: Name) -> str:
    """Return the room that an inexact name means.

    A likely typo is asked about, since the move is announced and cannot be undone.
    """
    rooms = table.store.outline.rooms(table.id)
    # Room 2 may be empty. It is not short for 2a, or a typo for Room 3.
    meant = [] if name.key[-1].isdigit() else matching(name.text, rooms)[: limits.MEANINGS - 1]
    if len(meant) == 1 and key(meant[0]).removeprefix("the ") == name.key.removeprefix("the "):
        return meant[0]
    if not meant:
        near = nearest(name.text, rooms, 0.75)
        if near is None or _NUMBER.sub("", key(near)) == _NUMBER.sub("", name.key):
            return name.text
        meant = [near]
    raise Question(
        f"Nothing is prepared in {quote(name.text)}. Did you mean {either(meant)}? "
        "A name in quotes is taken as it stands.",
        name.text,
        [*meant, f'"{name.text}"'],
    )


def enter_by_hash(table: Table, number: int) -> Outgoing:
    """Move the party to the prepared room on a GM's button."""
    return _enter(table, room_by_hash(table, number))


def room_by_hash(table: Table, number: int) -> str:
    """Return the prepared room on a GM's button, and refuse anyone but a GM."""
    table.require_gm()
    for room in table.store.outline.rooms(table.id):
        if stamped(name_hash(room), table.state.imported) == number:
            return str(room)
    raise Refusal("That button is out of date: its room is gone, or a file has been imported.")


def describe(
    table: Table, name: Name | None, changes: Mapping[str, str | None], *, as_typed: bool = False
) -> RoomReport:
    """Change the `text` or `note` of a room, or of the party's, and move nobody."""
    table.require_gm()
    store = table.store
    room = _room_called(table, name, as_typed=as_typed) if name else _require_room(table)
    if "," in room:
        raise Refusal("A room's name has no comma, since that parts a door's two rooms.")
    with within_bounds(table):
        described = structs.replace(store.rooms.get(table.id, room), **changes)
        store.rooms.save_all(table.id, {key(room): described})
    return room_report(table, room)


def go_through(table: Table, ref: int, side: int) -> Outgoing:
    """Move the party through the open door on a GM's card, to its side number `side`."""
    return _pass_through(*door_for_gm(table, ref), side)


def _pass_through(table: Table, door: Door, side: int) -> Outgoing:
    """Move the party through a door to the `side` that `exit_from` gave when a card was made."""
    if door.state is not DoorState.OPEN or not door.spec.room or side > 1:
        raise Refusal(_NO_WAY_THROUGH)
    beyond = room_beyond(door, side)
    if key(beyond or "") == key(table.state.room or ""):
        raise Refusal("The party has gone through already. `/gm room` shows where it is.")
    if exit_from(table, door) != side:
        raise Refusal("The party is no longer at that door. `/gm room` moves it anywhere.")
    if door.spec.opening and (warning := stop_at_found_trap(table, door)):
        return warning
    return _enter(table, beyond, door) if beyond else _arrive(table, None, [door], door)


def go(table: Table, ref: int) -> Outgoing:
    """Move the party through the open door on a public card."""
    entry = table.visible_entry(ref)
    if not _may_move(table):
        raise Refusal("Only the GM moves the party. With `/gm settings tell:auto`, anyone may.")
    door = door_of(table, entry)
    if entry.id < table.state.arrived or not table.in_this_game(entry):
        raise Refusal(_MOVED)
    if (side := exit_from(table, door)) is None:
        raise Refusal(_NO_WAY_THROUGH)
    if stopped_since(table, door, entry):
        raise Refusal(WARNED)
    return _pass_through(table, door, side)


def take_exit(table: Table, handle: int, moves: int) -> Outgoing:
    """Take the party through a door on the GM's panel if it can pass, or else up to that door."""
    door = door_by_hash(table, handle)
    if moves != table.state.arrived % limits.LIKE_BUTTONS:
        raise Refusal(_MOVED)
    if table.state.room:  # Outside one, the panel offers doors that the party has yet to see.
        require_reach(table, door)
    side = exit_from(table, door) if in_reach(table, door) else None
    return show_door(table, door) if side is None else _pass_through(table, door, side)


def _may_move(table: Table) -> bool:
    """Return whether the caller may take the party to another room."""
    return table.is_gm or table.settings.tell is Tell.AUTO


def choose_door(table: Table, ref: int, which: int) -> Outgoing:
    """Show door number `which` of a room's card, or take the party through it if it is open."""
    entry = table.visible_entry(ref)
    record = entry.record
    if not isinstance(record, RoomRecord) or which >= len(record.ids):
        raise Refusal(STALE)
    if not table.in_this_game(entry):
        raise Refusal(GONE)
    door = require_reach(table, table.store.doors.get(record.ids[which]))
    side = exit_from(table, door)
    if side is None or not _may_move(table) or stopped_since(table, door, entry):
        return show_door(table, door, public_name(table))
    if entry.id < table.state.arrived:
        raise Refusal(_MOVED)
    return _pass_through(table, door, side)


def _enter(table: Table, room: str, through: Door | None = None) -> Outgoing:
    """Put the party in a room, and show it the doors in sight."""
    table.store.doors.face(table.id, room)
    doors = table.store.doors.in_room(table.id, room)
    in_sight = [door for door in doors if not door.unfound or _is_plain_from(door, room)]
    return _arrive(table, room, in_sight, through)


def _is_plain_from(door: Door, room: str) -> bool:
    return key(door.spec.inside or "") == key(room)


def _arrive(table: Table, room: str | None, in_sight: list[Door], through: Door | None) -> Outgoing:
    """Put the party in a room, or in none, and post the card of what it sees there.

    A GM gets a new panel. An opening's trap goes off as the party passes `through` it.
    """
    state = table.state
    # As it is loaded for this room, the door has its name on this side.
    came_by = next((door for door in in_sight if through and door.id == through.id), None)
    trap = through.trap if through and through.spec.opening else None
    entry = table.add_entry(_arrival(table, room, in_sight, came_by), door=through, trap=trap)
    if came_by and trap:
        came_by.condition = structs.replace(came_by.condition, sprung=True, trap_told=None)
    for door in in_sight:
        door.meet(entry.id)
        table.store.doors.save_condition(door)
    if key(room or "") != key(state.room or ""):
        state.arrived = entry.id
    state.room = room
    state.has_secrets = True
    state.hidden_door = None
    shut = [door.id for door in in_sight if door.state is DoorState.SHUT]
    state.current_door = shut[0] if len(shut) == 1 else None
    return replace(publish(table, entry), private=panel(table) if table.is_gm else None)


def _arrival(
    table: Table, room: str | None, in_sight: list[Door], came_by: Door | None
) -> RoomRecord:
    """Return the record of the party's coming into a room, or out of its own into none."""
    in_sight = sorted(in_sight, key=lambda door: natural_sort_key(door.title))
    shown = in_sight[: limits.DOORS_WITH_BUTTONS]
    rooms = table.store.rooms
    return RoomRecord(
        names=tuple(door.title for door in shown),
        ids=tuple(door.id for door in shown),
        more=len(in_sight) - len(shown),
        text=rooms.get(table.id, room).text if room else None,
        outside=room is None,
        room=room,
        open=tuple(at for at, door in enumerate(shown) if door.state is DoorState.OPEN),
        came_by=came_by.title if came_by else None,
        again=room is not None and rooms.entered_since(table.id, room, table.state.began),
        passage=bool(_PASSAGE.search(key(room or table.state.room or ""))),
    )


_PAGE = 15


def first_page(table: Table, name: Name | None) -> Page[KeyLine]:
    """Return the first page of the whole dungeon, or of the room called `name`."""
    table.require_gm()
    if name is None:
        return _page(table, 0, None)
    rooms = table.store.outline.rooms(table.id)
    if room := one_named(name, rooms):
        return _page(table, 0, room)
    raise unknown(name, rooms, f"Nothing is prepared in a room called {quote(name.text)}.")


def page(table: Table, number: int, room_hash: int | None = None) -> Page[KeyLine]:
    """Return a later page of the dungeon, or of the room whose name hashes to `room_hash`."""
    table.require_gm()
    return _page(table, number, None if room_hash is None else room_by_hash(table, room_hash))


def _page(table: Table, number: int, room: str | None) -> Page[KeyLine]:
    """Return page `number`, from 0, of what is prepared in `room`, or with None in the dungeon."""
    only = room and key(room)
    headings = [
        each for each in table.store.outline.headings(table.id) if only in (None, each.room_key)
    ]
    headings.sort(key=_sort_key)
    lines = tuple(_listed(table, each) for each in headings[number * _PAGE :][:_PAGE])
    more = len(headings) > (number + 1) * _PAGE
    handle = stamped(name_hash(room), table.state.imported) if room else None
    return Page(lines, number, more, handle)


def _sort_key(heading: Heading) -> tuple[str, bool, str, int]:
    """Return a sort key: rooms in natural order, each with its description, doors and secrets."""
    room, door, row_id = heading
    return zero_pad_numbers(room), door is None, zero_pad_numbers(door or ""), row_id


def _listed(table: Table, heading: Heading) -> KeyLine:
    """Load what a heading stands for, as one line of the list."""
    if heading.door_key == "":
        room = table.store.rooms.get(table.id, KeyedName(heading.room_key, heading.room_key))
        return room.name, room
    if door := heading.door_key and table.store.doors.get(heading.id):
        side = next((each for each in door.spec.room if key(each) == heading.room_key), None)
        return side, door_for_gms(table, door)
    hidden = table.store.features.get(heading.id)
    assert hidden is not None, "a heading is a door's or a secret's"
    return hidden.room, hidden.feature
