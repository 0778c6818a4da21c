"""Picking a lock, in either system."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from msgspec import Struct

from bot.model.chances import Level, Roll
from bot.model.orders import DoorOrder


@dataclass(frozen=True, slots=True)
class PickOrder(DoorOrder):
    level: Level | None = None


class PickResult(StrEnum):
    OPENS = "opens"
    TURNS = "turns"  # And a bar still holds the door.
    HOLDS = "holds"
    CANNOT = "cannot"


class HiddenPick(Struct, frozen=True):
    result: PickResult
    one_try: bool


class OwnPick(Struct, frozen=True):
    """The picker's own side. It knows nothing of the lock."""

    seen: HiddenPick
    level: Level
    retry: int
    modifier: int
    roll: Roll | None


class Picked(Struct, frozen=True, tag="pick"):
    own: OwnPick
    lock: int | None
    """Its modifier. None where there was nothing that could be picked."""
    unapplied: bool = False
    """The lock's modifier was set in other units."""


PickView: TypeAlias = HiddenPick | OwnPick | Picked
