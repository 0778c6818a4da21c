"""Doors, in both systems' terms."""

from enum import StrEnum
from functools import cache

from msgspec import Struct

from bot.model.settings import System
from bot.text import listed, signed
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


class DoorState(StrEnum):
    SHUT = "shut"
    OPEN = "open"
    LEFT = "left"


class Obstacle(Struct, frozen=True, omit_defaults=True):
    """What holds a door shut. A prepared door has a construction, which serves both systems."""

    construction: Construction | None = None
    feat: Feat | None = None
    target: int | None = None
    method: Method | None = None

    def __str__(self) -> str:
        if self.construction is not None:
            return describe(self.construction)
        return _FEATS[self.feat.task if self.feat else Task.CUSTOM]


@cache  # There are 216 constructions.
def describe(door: Construction) -> str:
    parts = (door.lock, "lock"), (door.metal, "metalwork"), (door.bar, "bar")
    named = [f"{grade} {part}" for grade, part in parts if grade]
    if not named:
        return "stuck door"
    return f"{named[0]} with {listed(named[1:])}" if named[1:] else named[0]


def feat_at(door: Construction) -> Feat:
    return Feat.of(Task.STUCK if door.stuck else Task.BARS if door.metal else Task.LOCKED)


def describe_for(system: System, prepared: Obstacle) -> str:
    door = prepared.construction or Construction()
    target = "" if prepared.target is None else f", Target {prepared.target}"
    if system is System.PERCENTILE:
        return _FEATS[feat_at(door).task] + target
    return f"{describe(door)} ({signed(door.penalty) if door.penalty else 'no penalty'}){target}"
