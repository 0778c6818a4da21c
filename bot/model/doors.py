"""A door is a spec, which the GM wrote, and a condition, which is what play has done to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from bot.model.settings import System
from bot.text import key, listed, signed
from rules.gurps import Construction, Grade
from rules.oldschool import Feat, Method, Task

_FEATS = {
    Task.STUCK: "stuck door",
    Task.LOCKED: "locked door",
    Task.BARS: "set of bars",
    Task.CUSTOM: "obstacle",
}
CONSTRUCTIONS = {
    Task.STUCK: Construction(),
    Task.LOCKED: Construction(lock=Grade.AVERAGE),
    Task.BARS: Construction(metal=Grade.AVERAGE),
}


class Modifier(Struct, frozen=True):
    """A modifier to a roll at a door, which applies only to rolls in the units it was set in."""

    amount: int
    units: Method | None = None
    """The old-school method that it counts in, or None for GURPS."""


class DoorSpec(Struct, frozen=True, omit_defaults=True):
    """What the GM prepared or improvised of a door, or what was typed of one in an attempt.

    A GM's door has a construction, which serves both systems. A typed one may have less.
    """

    construction: Construction | None = None
    feat: Feat | None = None
    target: int | None = None
    method: Method | None = None
    secret: bool = False
    """Whether its strength is secret: all that bears on forcing, picking or bashing it."""
    note: str | None = None
    room: tuple[str, ...] = ()
    """The room it is in, or the two that it joins."""
    modifier: int | None = None
    pick: Modifier | Literal["no"] | None = None
    dr: int | None = None
    hp: int | None = None
    ablative: bool = False
    sound: str | None = None
    trap: str | None = None
    spot: Modifier | None = None
    concealed: Modifier | None = None
    works: str | None = None
    back: str | None = None
    """Its name from the second of its rooms."""
    inside: str | None = None
    """The room from which it is in plain sight, and opens with no roll."""
    base: int | None = None
    """The GM's own percentage for a feat, with the same again for each +1 of Strength."""
    plain: bool = False
    """Whether it simply opens."""
    opening: bool = False
    """Whether it is an archway, a stair or a hole, which is always open."""
    unyielding: bool = False
    """Whether a number is all that the GM said of what holds it, so that it is not merely stuck."""
    improvised: bool = False
    """Whether the GM made it up in play. It has a number for a name, and is no part of the key."""

    @property
    def stuck(self) -> bool:
        """Whether its construction was called stuck, as opposed to merely having no parts."""
        has_no_parts = self.construction is not None and self.construction.stuck
        return has_no_parts and not (self.plain or self.opening or self.unyielding)

    @property
    def described(self) -> bool:
        """Whether anyone has said what holds it shut."""
        return self.construction is not None or self.feat is not None

    @property
    def kind(self) -> str:
        """What a door with no name is called."""
        if self.construction:
            return describe(self.construction)
        return _FEATS[self.feat.task] if self.feat else "door"


IMPROVISED = DoorSpec(Construction(), plain=True, secret=True, improvised=True)
"""The spec that an improvised door starts from."""


def _held_by(construction: Construction) -> DoorSpec:
    return structs.replace(IMPROVISED, construction=construction, plain=False)


NEW_DOORS = {
    System.GURPS: (
        IMPROVISED,
        _held_by(Construction()),
        *(_held_by(Construction(lock=grade)) for grade in Grade),
        *(_held_by(Construction(bar=grade)) for grade in Grade),
        *(_held_by(Construction(metal=grade)) for grade in Grade),
    ),
    System.PERCENTILE: (IMPROVISED, *map(_held_by, CONSTRUCTIONS.values())),
}
"""The doors that a GM can improvise with one pick from a menu."""


class DoorKeys(NamedTuple):
    """The keys of a prepared door's names and rooms, which together tell it from every other."""

    name: str
    back: str | None = None
    room: str | None = None
    other_room: str | None = None

    @property
    def rooms(self) -> set[str]:
        return {room for room in (self.room, self.other_room) if room}

    @property
    def sides(self) -> list[tuple[str | None, str]]:
        """Each of its rooms with its name there. A door with no room has one side, with None."""
        behind = [(self.other_room, self.back or self.name)] if self.other_room else []
        return [(self.room, self.name), *behind]


def door_keys(name: str, spec: DoorSpec) -> DoorKeys:
    back = key(spec.back) if spec.back else None
    return DoorKeys(key(name), back, *map(key, spec.room))


def clashes(doors: Sequence[DoorKeys]) -> Iterator[tuple[int, int]]:
    """Yield the indexes `(earlier, later)` of doors that share a name in one room.

    A door with no room is in every room.
    """
    first_with_side: dict[tuple[str | None, str], int] = {}
    first_with_name: dict[str, int] = {}
    for index, door in enumerate(doors):
        earliest = index
        for room, name in door.sides:
            in_this_room = first_with_side.setdefault((room, name), index)
            in_no_room = first_with_side.get((None, name), index)
            anywhere = first_with_name.setdefault(name, index)
            earliest = min(earliest, in_this_room, in_no_room if room else anywhere)
        if earliest < index:
            yield earliest, index


class Room(Struct, frozen=True):
    """A room's description. A room with neither `text` nor `note` is only a name."""

    name: str
    text: str | None = None
    """What the table reads as the party enters."""
    note: str | None = None
    """What only the GM reads."""


class DoorState(StrEnum):
    """Whether a door is shut or open, or is an unnamed one that the party has left behind."""

    SHUT = "shut"
    OPEN = "open"
    LEFT = "left"


class Condition(Struct, frozen=True, omit_defaults=True):
    """What play has done to a door."""

    state: DoorState = DoorState.SHUT
    unlocked: bool = False
    bar: Grade | None = None
    """A bar that was put on in play, in place of any that was prepared."""
    damage: int = 0
    dr_lost: int = 0
    disarmed: bool = False
    unbarred: bool = False
    """Whether the prepared bar was taken off in play."""
    sprung: bool = False
    """Whether its trap has gone off."""
    trap_told: str | None = None
    """What the table has been told of its trap, until it sees that disarmed or the door opened.

    It is empty if the table has only seen someone try to disarm one.
    """
    searched: bool = False
    """Whether the table knows that someone has listened at it or looked for its trap."""
    opened_unseen: bool = False
    """Whether a GM's hidden roll opened it while the party was away, and they have yet to see."""


@dataclass(slots=True)
class Door:
    """One door at a table, whether the GM prepared it or someone described it in a command."""

    table_id: int
    spec: DoorSpec
    name: str | None = None
    """Its name or number, if it is a GM's door, or None if it was typed in an attempt."""
    condition: Condition = Condition()
    met: int | None = None
    """The id of the entry in which players last met it. While it is None, they must not learn that
    the door exists.
    """
    id: int = 0
    side: int = 0
    """The index in `spec.room` of the room from which the party last stood at it."""

    @property
    def title(self) -> str:
        """What the party calls the door: its name from their side, or what they know it to be."""
        if name := self.name_from(self.side):
            return name
        return "the door" if self.spec.secret else f"the {self.spec.kind}"

    @property
    def belongs_to_gm(self) -> bool:
        """Whether a GM prepared it, improvised it or described it in a hidden roll."""
        return self.name is not None or self.spec.secret

    def name_from(self, side: int) -> str | None:
        """Return the door's name as seen from its first room (0) or its second (1)."""
        has_two_sides = len(self.spec.room) > 1
        if side and has_two_sides and self.spec.back:
            return self.spec.back
        return self.name

    def name_in(self, room: str | None) -> str:
        """Return the door's name as seen from the room that is called `room`."""
        behind = room is not None and key(room) in map(key, self.spec.room[1:])
        return self.name_from(1 if behind else 0) or self.title

    @property
    def state(self) -> DoorState:
        return DoorState.OPEN if self.spec.opening else self.condition.state

    @property
    def construction(self) -> Construction | None:
        held_by = self.spec.construction
        if held_by is None:
            return None
        if self.condition.bar or self.condition.unbarred:
            held_by = replace(held_by, bar=self.condition.bar)
        if self.spec.modifier:
            held_by = replace(held_by, modifier=self.spec.modifier)
        return held_by.unlocked() if self.condition.unlocked else held_by

    @property
    def opens_freely(self) -> bool:
        """Whether nothing holds the door now: it is plain or unlocked, and has no bar."""
        held_by = self.construction
        if held_by is None or held_by.bar:
            return False
        return self.spec.plain or self.condition.unlocked

    @property
    def trap(self) -> str | None:
        return None if self.condition.disarmed or self.condition.sprung else self.spec.trap

    @property
    def unfound(self) -> bool:
        """Whether the door is concealed and the party has not found it."""
        return self.spec.concealed is not None and self.met is None

    @property
    def last_seen_state(self) -> DoorState:
        """How the door stood when the party last saw it or heard of it."""
        return DoorState.SHUT if self.condition.opened_unseen else self.state

    def meet(self, entry_id: int) -> None:
        """Note that the party sees the door as it stands, in this entry."""
        self.met = entry_id
        self.condition = structs.replace(self.condition, opened_unseen=False)


def with_bar(spec: DoorSpec, condition: Condition, bar: Grade | None) -> Condition:
    """Return a door's condition once its bar is `bar`, or once it has none."""
    prepared = spec.construction.bar if spec.construction else None
    if bar == prepared:
        return structs.replace(condition, bar=None, unbarred=False)
    return structs.replace(condition, bar=bar, unbarred=bar is None)


def describe(door: Construction) -> str:
    """Name a door's parts, as in "heavy lock with light bar"."""
    parts = (door.lock, "lock"), (door.metal, "metalwork"), (door.bar, "bar")
    named = [f"{grade} {part}" for grade, part in parts if grade]
    if not named:
        return "stuck door"
    first, *others = named
    return f"{first} with {listed(others)}" if others else first


def feat_at(door: Construction, base: int | None = None) -> Feat:
    """Return the old-school feat that opens a door, at the GM's `base` percentage if given."""
    if door.stuck:
        feat = Feat.of(Task.STUCK)
    elif door.metal:
        feat = Feat.of(Task.BARS)
    else:
        feat = Feat.of(Task.LOCKED)
    return feat if base is None else replace(feat, base=base, step=base)


def describe_for(system: System, door: Door) -> str:
    spec = door.spec
    if spec.opening:
        return "opening"
    if door.opens_freely:
        return "plain door" if spec.plain else "unlocked door"
    held_by = door.construction or Construction()
    if spec.unyielding and held_by.stuck:
        text = "door"
    elif system is System.GURPS:
        text = describe(held_by)
    else:
        text = _describe_as_a_feat(held_by)
    if system is System.GURPS:
        text += f" ({signed(held_by.penalty)})" if held_by.penalty else " (no penalty)"
    if spec.target is not None:
        text += f", Target {spec.target}"
    if spec.base is not None:
        text += f", base {spec.base}%"
    return text


def _describe_as_a_feat(door: Construction) -> str:
    if door.bar and not (door.lock or door.metal):
        return "barred door"
    kind = _FEATS[feat_at(door).task]
    return f"{kind}, barred" if door.bar else kind
