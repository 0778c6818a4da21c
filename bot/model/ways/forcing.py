"""Forcing a door, by GURPS."""

from dataclasses import dataclass
from typing import TypeAlias

from msgspec import Struct

from bot.model.orders import DoorOrder, Name
from rules.gurps import Approach, Attempt, Effort, EffortRoll, Faces, Fatigue, Outcome, SuccessRoll


@dataclass(frozen=True, slots=True)
class ForceOrder(DoorOrder):
    effort: Effort | None = None
    helpers: tuple[int | Name, ...] = ()


class Forced(Struct, frozen=True, tag="force"):
    attempt: Attempt
    score: int
    penalty: int
    """As shown, like the score. `attempt` would work them out again by today's rules."""

    @property
    def target(self) -> int:
        return self.score + self.penalty


class HiddenForce(Struct, frozen=True):
    outcome: Outcome
    fatigue: Fatigue
    ht_roll_due: bool


class SecretDoorForce(Struct, frozen=True):
    seen: HiddenForce
    approach: Approach
    score: int
    faces: Faces | None
    effort: EffortRoll | None
    will_roll: SuccessRoll | None


class OpenForce(Struct, frozen=True):
    seen: HiddenForce
    forced: Forced


ForceView: TypeAlias = HiddenForce | SecretDoorForce | OpenForce
