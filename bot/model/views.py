"""Entries as someone may see them. A type here has no field for what its viewer must not learn.

`bot.table.visibility` chooses the type, and cards draw whatever they are given.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeAlias

from msgspec import Struct

from bot.model.rolls import EverydayView
from bot.model.searches import SearchView, Source
from bot.model.ways import AttemptView
from rules.gurps import Fatigue, Grade, MonsterCheck


class Revealed(IntEnum):
    """How much of a hidden entry the GM has shown to the table."""

    NO = 0
    ROLL = 1  # As if it had been rolled openly.
    DOOR = 2  # And the strength of its door.
    RESULT = 3  # A check's dice and verdict alone.


class Monsters(Struct, frozen=True, tag="monsters"):
    """A check for wandering monsters that the GM asked for."""

    check: MonsterCheck


class FatigueChange(Struct, frozen=True, tag="fp"):
    """FP that a character spent or regained away from a door."""

    who: str
    before: Fatigue
    after: Fatigue
    minutes: int = 0


class DoorShown(Struct, frozen=True, tag="shown"):
    """A door that has come in front of the party."""

    door: str
    description: str | None
    """Its strength, or None if that is a secret."""
    open: bool = False
    who: str | None = None
    """Whoever chose it from a room's card."""


class DoorLeft(Struct, frozen=True, tag="left"):
    """The party's walking away from a door."""

    who: str
    door: str


class DoorMoved(Struct, frozen=True, tag="moved"):
    """A door that was opened or shut with no roll."""

    who: str
    door: str
    opened: bool
    bar: Grade | None = None


class Disarmed(Struct, frozen=True, tag="disarmed"):
    """A trap that the GM marked as disarmed."""

    door: str


class TrapSprung(Struct, frozen=True, tag="sprung"):
    """A trap that went off, as it was announced to the table."""

    door: str
    trap: str


class RoomShown(Struct, frozen=True):
    """The doors that the party sees on entering a room."""

    doors: tuple[str, ...]
    more: int
    """How many other doors are in sight, past those that have buttons."""
    text: str | None = None
    outside: bool = False
    room: str | None = None
    """Its name, in a GM's view only."""
    open: tuple[int, ...] = ()
    """The places in `doors` of those that stood open."""
    came_by: str | None = None
    again: bool = False
    """Whether the party had been there before."""
    passage: bool = False

    @property
    def kind(self) -> str:
        """What the table calls the place that was entered, or with `outside` left."""
        return "passage" if self.passage else "room"


class Told(Struct, frozen=True, tag="told"):
    """A find, or how it works, as it was announced to the table."""

    finders: tuple[str, ...]
    text: str
    how_it_works: bool
    source: Source = Source.HERE
    door: DoorShown | None = None
    subject: str = ""
    """With `how_it_works`, the find that it explains, as the table was told of it."""
    stopped: bool = False
    """Whether it is a trap that its finders spoke up about, to stop someone setting it off."""


Notice: TypeAlias = (
    Monsters | FatigueChange | DoorShown | DoorLeft | DoorMoved | Disarmed | Told | TrapSprung
)
"""Entries that are seen whole or not at all, and so are stored as they are shown."""
View: TypeAlias = AttemptView[Any] | SearchView | EverydayView | RoomShown | Notice


class PlayerView(ABC):
    """An entry as the table may see it.

    It is abstract, and `bot.table.visibility` has its only subclass, so nothing else can make one.
    """

    @property
    @abstractmethod
    def content(self) -> View:
        """What there is to draw."""


@dataclass(frozen=True, slots=True)
class GmView:
    """An entry with its secrets, which only a private card may show."""

    content: View
