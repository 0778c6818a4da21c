"""The reader of the JSON that Watabou's One Page Dungeon saves.

Its map is rectangles on a grid. A door is a square of its own, which leads from the rectangle
behind it (its near side) to the one ahead (its far side).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from msgspec import Struct

from bot.errors import Refusal
from bot.files.generated import STEPS, Cells, DoorNames, Side, book_of, letters
from bot.files.spreadsheets import Book
from bot.text import plural

_MOST_SHAPES = 2_000
_READ_AS = "Read as Watabou's One Page Dungeon. A room that has a note has its number on the map."
_STRAY = "That Watabou file is damaged: a door or a note is in no room. Save it again."
_GUESSES = (
    "**Our guesses:** each special door has an average lock, each portcullis is average metalwork, "
    "and each door that is shut fast has an average bar."
)
_LEFT_OUT = "**Left out:** the map's shapes, and the bends and steps in its passages."


class _Type(IntEnum):
    """The kinds of door, as the file numbers them."""

    GAP = 0
    DOOR = 1
    ARCHWAY = 2
    ENTRANCE = 3
    PORTCULLIS = 4
    SPECIAL = 5
    SECRET = 6
    SHUT_FAST = 7
    STAIRS = 8
    STEPS = 9


_OPENING = {"kind": "opening"}
_TAKEN_AS: dict[int, tuple[str, Cells]] = {
    _Type.GAP: ("passage", _OPENING),
    _Type.DOOR: ("door", {"kind": "plain"}),
    _Type.ARCHWAY: ("archway", _OPENING),
    _Type.ENTRANCE: ("entrance", _OPENING),
    _Type.PORTCULLIS: ("portcullis", {"metal": "average", "note": "Its lever is on one side."}),
    _Type.SPECIAL: ("door", {"lock": "average", "note": "A room's note describes this door."}),
    _Type.SECRET: ("door", {"kind": "plain", "concealed": "yes"}),
    _Type.SHUT_FAST: ("door", {"bar": "average"}),
    _Type.STAIRS: ("stairs", _OPENING),
    _Type.STEPS: ("steps", _OPENING),
}
"""The noun in each kind of door's name, and its other cells."""
_MERE_OPENINGS = (_Type.GAP, _Type.ARCHWAY, _Type.STEPS)
_WORKED_FROM_THE_FAR_SIDE = (_Type.PORTCULLIS, _Type.SECRET, _Type.SHUT_FAST)


class _Point(Struct):
    x: float
    y: float


class _Rect(Struct, frozen=True):
    x: int
    y: int
    w: int
    h: int

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.w and self.y <= y < self.y + self.h


class _WatabouDoor(Struct):
    x: int
    y: int
    dir: _Point
    type: int


class _Note(Struct):
    text: str
    ref: str | int
    pos: _Point


class WatabouFile(Struct):
    """The parts of a One Page Dungeon's file that Crowbar reads."""

    rects: list[_Rect]
    doors: list[_WatabouDoor]
    notes: list[_Note] = []
    title: str = ""
    story: str = ""


@dataclass(frozen=True, slots=True)
class _End:
    """Where a door meets a room: in which wall, and how many squares along it."""

    room: _Rect
    wall: str
    square: int


@dataclass(eq=False, slots=True)
class _Link:
    """A door, with its ends: the near one first, and only one if it leads off the map."""

    type: int
    ends: list[_End]


def read_watabou(file: WatabouFile) -> Book:
    """Return a One Page Dungeon as the rows of a key, starting from its entrance."""
    if max(len(file.rects), len(file.doors), len(file.notes)) > _MOST_SHAPES:
        raise Refusal(f"That map is too large: the limit is {_MOST_SHAPES:,} rooms or doors.")
    notes: dict[_Rect, list[_Note]] = {}
    for note in file.notes:
        room = _rect_at(file, note.pos.x, note.pos.y)
        if room is None:
            raise Refusal(_STRAY)
        notes.setdefault(room, []).append(note)
    doors = sorted(file.doors, key=lambda door: (door.x, door.y) != (0, 0))  # The entrance leads.
    links = [_link(file, door) for door in doors]
    passages = {rect for rect in file.rects if min(rect.w, rect.h) == 1 and rect not in notes}
    _shorten_passages(links, passages)
    with_a_door = [end.room for link in links for end in link.ends]
    rooms = _room_names([*with_a_door, *notes], notes, passages)
    said = [_READ_AS, _GUESSES, _LEFT_OUT]
    understood = [link for link in links if link.type in _TAKEN_AS]
    if unknown := len(links) - len(understood):
        said.append(f"⚠️ Left out, as of a kind that is not understood: {plural(unknown, 'door')}.")
    return book_of([*_door_rows(understood, rooms), *_room_rows(file, rooms, notes)], said)


def _rect_at(file: WatabouFile, x: float, y: float) -> _Rect | None:
    return next((rect for rect in file.rects if rect.holds(x, y)), None)


def _link(file: WatabouFile, door: _WatabouDoor) -> _Link:
    ends = []
    for sign in (1, -1):
        x = sign * door.dir.x
        y = sign * door.dir.y
        wall = next((name for name, step in STEPS.items() if step == (x, y)), None)
        room = _rect_at(file, door.x - x, door.y - y)
        if wall and room:
            along = door.x - room.x if y else door.y - room.y
            ends.append(_End(room, wall, square=along + 1))
    if not ends:
        raise Refusal(_STRAY)
    return _Link(door.type, ends)


def _shorten_passages(links: list[_Link], passages: set[_Rect]) -> None:
    """Take out each opening that only leads on along a passage, so that nobody stops at a bend.

    Passages that open into each other become one, and one with only two ends joins a room.
    """

    def priority(bend: _Link) -> tuple[bool, int]:
        # Those within passages go first, since they decide how many ends each passage has.
        touches_a_room = any(end.room not in passages for end in bend.ends)
        return touches_a_room, bend.type

    bends = [link for link in links if link.type in _MERE_OPENINGS and len(link.ends) == 2]
    for bend in sorted(bends, key=priority):
        if not _absorb(links, passages, bend, *bend.ends):
            _absorb(links, passages, bend, *reversed(bend.ends))


def _absorb(links: list[_Link], passages: set[_Rect], bend: _Link, kept: _End, lost: _End) -> bool:
    """Make the passage at one end of `bend` part of the room at the other, if nothing is lost."""
    onward = [
        (link, at)
        for link in links
        for at, end in enumerate(link.ends)
        if end.room == lost.room and link is not bend
    ]
    loops = any(end.room == kept.room for link, _ in onward for end in link.ends)
    if lost.room not in passages or loops:
        return False
    into_a_room = kept.room not in passages
    if into_a_room:
        if len(onward) != 1:
            return False
        ((link, at),) = onward
        # A passage to a secret door's near side looks like a dead end, and is searched as one.
        if link.type == _Type.SECRET and at == 0:
            return False
    for link, at in onward:
        end = link.ends[at]
        link.ends[at] = kept if into_a_room else _End(kept.room, end.wall, end.square)
    links.remove(bend)
    return True


def _room_names(
    rooms: list[_Rect], notes: dict[_Rect, list[_Note]], passages: set[_Rect]
) -> dict[_Rect, str]:
    """Return each room's name: its number on the map, or else a letter."""
    unused_letters = letters()
    names: dict[_Rect, str] = {}
    for room in dict.fromkeys(rooms):
        number = str(notes[room][0].ref) if room in notes else ""
        if number.isdecimal() and number not in names.values():
            names[room] = number
        else:
            names[room] = f"{'Passage' if room in passages else 'Room'} {next(unused_letters)}"
    return names


def _room_rows(
    file: WatabouFile, rooms: dict[_Rect, str], notes: dict[_Rect, list[_Note]]
) -> Iterator[Cells]:
    """Yield a row for each room that has a note. The first room's has the dungeon's story too."""
    story = [f"{file.title}." if file.title else "", file.story]
    for room, name in rooms.items():
        texts = story + [note.text for note in notes.get(room, ())]
        if any(texts):
            yield {"room": name, "note": " ".join(filter(None, texts))}
        story = []


def _door_rows(links: list[_Link], rooms: dict[_Rect, str]) -> Iterator[Cells]:
    names = DoorNames()
    for link in links:
        noun, cells = _TAKEN_AS[link.type]
        sides = [Side(rooms[end.room], end.wall, end.square) for end in link.ends]
        near, *far = sides
        concealed = [near] if link.type == _Type.SECRET else []
        row = {**cells, **names.cells(sides, noun, concealed)}
        if far and link.type in _WORKED_FROM_THE_FAR_SIDE:
            row["inside"] = far[0].room
        yield row
