"""Battering a door down, by GURPS."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from msgspec import Struct

from bot.model.orders import DoorOrder
from rules.gurps import Barrier, Damage


@dataclass(frozen=True, slots=True)
class BashOrder(DoorOrder):
    damage: str | None = None
    blows: int = 1
    ablative: bool | None = None


class Mark(StrEnum):
    NONE = "no mark"
    DAMAGED = "damaged"
    OPENS = "opens"


class HiddenBash(Struct, frozen=True):
    mark: Mark


class Swing(Struct, frozen=True):
    """What **Bash again** repeats."""

    attack: str
    damage: Damage
    skill: int
    modifier: int
    blows: int


class OwnBash(Struct, frozen=True):
    """The basher's own side. It knows nothing of the door."""

    seen: HiddenBash
    swing: Swing
    bonus: int
    """Forced Entry's, on each blow."""
    faces: tuple[tuple[int, ...], ...]
    totals: tuple[int, ...]


class Bashed(Struct, frozen=True, tag="bash"):
    own: OwnBash
    injuries: tuple[int, ...]
    before: Barrier
    after: Barrier


BashView: TypeAlias = HiddenBash | OwnBash | Bashed
