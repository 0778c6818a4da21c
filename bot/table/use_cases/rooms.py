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
from bot.table.doors import GONE, door_by_handle, in_reach, require_reach
from bot.table.live import exit_from, room_beyond
from bot.table.publishing import publish
from bot.table.table import STALE, Table
from bot.table.use_cases.finds import WARNED, stop_at_found_trap, stopped_since
from bot.table.use_cases.panel import panel, room_handle, room_report
from bot.table.use_cases.prepared import within_bounds
from bot.table.use_cases.showing import door_for_gm, show_door
from bot.table.visibility import door_for_gms
from bot.table.which_door import door_of
from bot.text import (
    KeyedName,
    either,
    key,
    matching,
    natural_sort_key,
    nearest,
    quote,
    zero_pad_numbers,
)

_MOVED = "The party has moved since that card was drawn. Use the latest one."
_NO_WAY_THROUGH = "That card is out of date: the door is shut, or leads elsewhere now."
_PASSAGE = re.compile(r"\b(?:passage|passageway|corridor)\b")
_NUMBER = re.compile(r"\d+[a-z]?\b")
_PAGE_SIZE = 15


def enter(table: Table, name: Name, *, as_typed: bool = False) -> Outgoing:
    """Move the party to a room. With `as_typed`, an unknown name is not taken for a typo."""
    table.require_gm()
    return _enter(table, _room_called(table, name, as_typed=as_typed))


def _room_called(table: Table, name: Name, *, as_typed: bool) -> str:
    """Return the room that a typed name means, spelled as it was prepared."""
    if room := table.store.outline.room(table.id, name.text):
        return room
    return name.text if as_typed else _meant(table, name)


def _meant(table: Table, name: Name) -> str:
    """Return the room that an inexact name means.

    A likely typo is asked about, since the move is announced and cannot be undone.
    """
    rooms = table.store.outline.rooms(table.id)
    # Room 2 may be empty. It is not short for 2a, or a typo for Room 3.
    ends_in_a_number = name.key[-1].isdigit()
    meant = [] if ends_in_a_number else matching(name.text, rooms)[: limits.MEANINGS - 1]
    if len(meant) == 1 and key(meant[0]).removeprefix("the ") == name.key.removeprefix("the "):
        return meant[0]  # They differ only by "the".
    if not meant:
        near = nearest(name.text, rooms, 0.75)
        if near is None:
            return name.text
        differs_only_by_number = _NUMBER.sub("", key(near)) == _NUMBER.sub("", name.key)
        if differs_only_by_number:
            return name.text
        meant = [near]
    raise Question(
        f"Nothing is prepared in {quote(name.text)}. Did you mean {either(meant)}? "
        "A name in quotes is taken as it stands.",
        name.text,
        [*meant, f'"{name.text}"'],
    )


def enter_by_handle(table: Table, handle: int) -> Outgoing:
    table.require_gm()
    return _enter(table, _room_by_handle(table, handle))


def _room_by_handle(table: Table, handle: int) -> str:
    for room in table.store.outline.rooms(table.id):
        if room_handle(table, room) == handle:
            return str(room)
    raise Refusal("That button is out of date: its room is gone, or a file has been imported.")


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
    if beyond is None:
        return _arrive(table, None, in_sight=[door], through=door)
    return _enter(table, beyond, through=door)


def go(table: Table, ref: int) -> Outgoing:
    """Move the party through the open door on a public card."""
    entry = table.visible_entry(ref)
    if not _may_move(table):
        raise Refusal("Only the GM moves the party. With `/gm settings tell:auto`, anyone may.")
    door = door_of(table, entry)
    if entry.id < table.state.arrived or not table.in_this_game(entry):
        raise Refusal(_MOVED)
    side = exit_from(table, door)
    if side is None:
        raise Refusal(_NO_WAY_THROUGH)
    if stopped_since(table, door, entry):
        raise Refusal(WARNED)
    return _pass_through(table, door, side)


def take_exit(table: Table, handle: int, moves: int) -> Outgoing:
    """Take the party through a door on the GM's panel if it can pass, or else up to that door.

    `moves` is the panel's mark of the party's latest move, so that a second tap is refused.
    """
    door = door_by_handle(table, handle)
    if moves != table.state.arrived % limits.LIKE_BUTTONS:
        raise Refusal(_MOVED)
    if table.state.room:  # Outside one, the panel offers doors that the party has yet to see.
        require_reach(table, door)
    side = exit_from(table, door) if in_reach(table, door) else None
    return show_door(table, door) if side is None else _pass_through(table, door, side)


def _may_move(table: Table) -> bool:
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
    table.store.doors.set_partys_side(table.id, room)
    doors = table.store.doors.in_room(table.id, room)
    # A concealed door is plain to see from inside.
    in_sight = [
        door for door in doors if not door.unfound or key(door.spec.inside or "") == key(room)
    ]
    return _arrive(table, room, in_sight, through)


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
        open=tuple(place for place, door in enumerate(shown) if door.state is DoorState.OPEN),
        came_by=came_by.title if came_by else None,
        again=room is not None and rooms.entered_since(table.id, room, table.state.began),
        passage=bool(_PASSAGE.search(key(room or table.state.room or ""))),
    )


def room_names(table: Table) -> list[str]:
    """Return the names of the prepared rooms in natural order, or none for a player."""
    return sorted(table.store.outline.rooms(table.id), key=natural_sort_key) if table.is_gm else []


def describe(
    table: Table, name: Name | None, changes: Mapping[str, str | None], *, as_typed: bool = False
) -> RoomReport:
    """Change the `text` or `note` of a room, or of the party's, and move nobody."""
    table.require_gm()
    store = table.store
    room = _room_called(table, name, as_typed=as_typed) if name else table.state.room
    if room is None:
        raise Refusal("The party is in no room. `/gm room name:…` moves it to one.")
    if "," in room:
        raise Refusal("A room's name has no comma, since that parts a door's two rooms.")
    with within_bounds(table):
        described = structs.replace(store.rooms.get(table.id, room), **changes)
        store.rooms.save_all(table.id, {key(room): described})
    return room_report(table, room)


def first_page(table: Table, name: Name | None) -> Page[KeyLine]:
    table.require_gm()
    if name is None:
        return _page(table, 0, None)
    rooms = table.store.outline.rooms(table.id)
    if room := one_named(name, rooms):
        return _page(table, 0, room)
    raise unknown(name, rooms, f"Nothing is prepared in a room called {quote(name.text)}.")


def page(table: Table, number: int, handle: int | None = None) -> Page[KeyLine]:
    table.require_gm()
    return _page(table, number, None if handle is None else _room_by_handle(table, handle))


def _page(table: Table, number: int, room: str | None) -> Page[KeyLine]:
    """Return page `number`, from 0, of what is prepared in `room`, or with None in the dungeon."""
    headings = table.store.outline.headings(table.id)
    if room:
        headings = [heading for heading in headings if heading.room_key == key(room)]
    from_here = sorted(headings, key=_sort_key)[number * _PAGE_SIZE :]
    lines = tuple(_key_line(table, heading) for heading in from_here[:_PAGE_SIZE])
    more = len(from_here) > _PAGE_SIZE
    return Page(lines, number, more, room_handle(table, room) if room else None)


def _sort_key(heading: Heading) -> tuple[str, bool, str, int]:
    """Return a sort key: rooms in natural order, each with its description, doors and secrets."""
    room, door, row_id = heading
    return zero_pad_numbers(room), door is None, zero_pad_numbers(door or ""), row_id


def _key_line(table: Table, heading: Heading) -> KeyLine:
    if heading.door_key == "":  # A room's description.
        room = table.store.rooms.get(table.id, KeyedName(heading.room_key, heading.room_key))
        return room.name, room
    door = table.store.doors.get(heading.id) if heading.door_key else None
    if door:
        side = next((name for name in door.spec.room if key(name) == heading.room_key), None)
        return side, door_for_gms(table, door)
    secret = table.store.features.get(heading.id)
    assert secret is not None, "a heading is a door's or a secret's"
    return secret.room, secret.feature
