"""Listening at a door, and checking it for traps. The deed of each is a `Search`."""

from dataclasses import dataclass

from bot.model.chances import Level
from bot.model.orders import DoorOrder


@dataclass(frozen=True, slots=True)
class SenseOrder(DoorOrder):
    level: Level | None = None
