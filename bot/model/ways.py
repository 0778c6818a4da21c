"""The data of each way past a door: its stored result, and the views of that.

A way's `Hidden...` type is what players see of a hidden attempt. Its `Own...` or `SecretDoor...`
type is what they see at a door of secret strength. Only the stored result has the door's numbers.
"""

from enum import StrEnum
from typing import Generic, TypeAlias, TypeVar

from msgspec import Struct

from bot.model.rolls import Level, Roll
from bot.model.searches import HiddenSearch, OpenSearch, Search
from rules.gurps import (
    Approach,
    Attempt,
    Barrier,
    Damage,
    EffortRoll,
    Faces,
    Fatigue,
    Outcome,
    SuccessRoll,
)
from rules.oldschool import ChanceRoll, Feat, Method


class WayKey(StrEnum):
    """The ways past a door, in the order of its buttons. The values are stored."""

    OPEN = "open"
    LISTEN = "listen"
    TRAPS = "traps"
    DISARM = "disarm"
    PICK = "pick"
    FORCE = "gurps"
    FEAT = "percentile"
    BASH = "bash"

    @property
    def gets_past(self) -> bool:
        """Whether this way can open a door. The others only sound it out or make it safe."""
        return self not in (WayKey.LISTEN, WayKey.TRAPS, WayKey.DISARM)


class HiddenForce(Struct, frozen=True):
    """What players see of a hidden attempt to force a door: its outcome and its cost."""

    outcome: Outcome
    fatigue: Fatigue
    fp_cost: int
    ht_roll_due: bool
    unused_fp: bool


class Forced(Struct, frozen=True, tag="force"):
    """The stored result of a GURPS attempt to force a door."""

    attempt: Attempt
    score: int
    penalty: int
    """The door's penalty as it was shown. `attempt` would work it out by today's rules."""
    stronger_helper: bool = False
    """Whether a helper was stronger than the character who led."""
    unused_fp: bool = False
    """Whether a maximum FP was typed for a character who has another saved."""

    @property
    def target(self) -> int:
        return self.score + self.penalty

    @property
    def seen(self) -> HiddenForce:
        """The part of it that anyone standing by can tell."""
        made = self.attempt
        return HiddenForce(
            # Giving way would say that the door was only stuck, and that the roll failed.
            outcome=Outcome.OPENS if made.outcome.opened else made.outcome,
            fatigue=made.fatigue,
            fp_cost=made.fp_cost,
            ht_roll_due=made.effort is not None and made.effort.ht_roll_due,
            unused_fp=self.unused_fp,
        )


class SecretDoorForce(Struct, frozen=True):
    """What players see of forcing a door of secret strength: only their own side."""

    seen: HiddenForce
    approach: Approach
    score: int
    faces: Faces | None
    effort: EffortRoll | None
    will_roll: SuccessRoll | None
    stronger_helper: bool


ForceView: TypeAlias = HiddenForce | SecretDoorForce | Forced


class FeatTerms(Struct, frozen=True, omit_defaults=True):
    """The feat, Target and method that were typed in place of the door's own."""

    feat: Feat | None = None
    target: int | None = None
    method: Method | None = None


class FeatTried(Struct, frozen=True, tag="feat"):
    """The stored result of an old-school feat of strength."""

    typed: FeatTerms
    feat: Feat
    strength: int | None
    modifier: int
    roll: ChanceRoll
    gave_way: bool = False


class HiddenFeat(Struct, frozen=True):
    """What players see of a hidden feat beyond its verdict, which is nothing."""


class SecretDoorFeat(Struct, frozen=True):
    """What players see of a feat at a door of secret strength: their own Strength."""

    strength: int | None


FeatView: TypeAlias = HiddenFeat | SecretDoorFeat | FeatTried


class PickResult(StrEnum):
    """What came of an attempt to pick a lock."""

    OPENS = "opens"
    TURNS = "turns"  # And a bar still holds the door.
    HOLDS = "holds"
    CANNOT = "cannot"


class HiddenPick(Struct, frozen=True):
    """What players see of a hidden attempt to pick a lock: its result."""

    result: PickResult
    one_try: bool


class OwnPick(Struct, frozen=True):
    """The picker's own side of an attempt, which says nothing of the lock."""

    seen: HiddenPick
    level: Level
    retry: int
    modifier: int
    roll: Roll | None
    skill: str
    """The name of the level, which says whether it is a default."""


class Picked(Struct, frozen=True, tag="pick"):
    """The stored result of an attempt to pick a lock."""

    own: OwnPick
    lock: int | None
    """The lock's modifier, or None if there was nothing that could be picked."""
    unapplied: bool = False
    """Whether the lock's modifier was set in other units, and so did not count."""


PickView: TypeAlias = HiddenPick | OwnPick | Picked


class Mark(StrEnum):
    """What bashing visibly did to a door."""

    NONE = "no mark"
    DAMAGED = "damaged"
    OPENS = "opens"


class HiddenBash(Struct, frozen=True):
    """What players see of a hidden bash: the mark that it left."""

    mark: Mark


class Swing(Struct, frozen=True):
    """The attack that a door was struck with, and the number of blows."""

    attack: str
    damage: Damage
    skill: int
    modifier: int
    blows: int
    note: str = ""
    """What the sheet says of the damage that the dice do not allow for."""


class OwnBash(Struct, frozen=True):
    """The basher's own side of an attempt, which says nothing of the door."""

    seen: HiddenBash
    swing: Swing
    bonus: int
    """The damage that Forced Entry adds to each blow."""
    faces: tuple[tuple[int, ...], ...]
    totals: tuple[int, ...]


class Bashed(Struct, frozen=True, tag="bash"):
    """The stored result of bashing a door, with its DR and HP before and after."""

    own: OwnBash
    injuries: tuple[int, ...]
    before: Barrier
    after: Barrier


BashView: TypeAlias = HiddenBash | OwnBash | Bashed


class OpenTried(Struct, frozen=True, tag="open"):
    """An attempt to simply open a door, which everyone may see whole."""

    instead: bool = False
    """Whether they set out to force, pick or bash it, and found that nothing held it."""


class DisarmResult(StrEnum):
    """What came of an attempt to disarm a trap."""

    DISARMED = "disarmed"
    FAILED = "failed"
    FUMBLED = "fumbled"  # A critical failure, which sets it off.


class HiddenDisarm(Struct, frozen=True):
    """What everyone sees of an attempt to disarm a trap."""

    result: DisarmResult
    one_try: bool


class DisarmTried(Struct, frozen=True, tag="disarm"):
    """An attempt to disarm a trap. Nothing about the door or the trap bears on its roll."""

    seen: HiddenDisarm
    skill: str
    level: Level
    retry: int
    modifier: int
    roll: Roll


DisarmView: TypeAlias = HiddenDisarm | DisarmTried


AttemptResult: TypeAlias = Forced | FeatTried | Picked | Bashed | Search | OpenTried | DisarmTried
OwnSide: TypeAlias = (
    SecretDoorForce | SecretDoorFeat | OwnPick | OwnBash | OpenSearch | OpenTried | DisarmTried
)
"""What players see at a door of secret strength. None of these has a field about the door."""
OutcomeAlone: TypeAlias = (
    HiddenForce | HiddenFeat | HiddenPick | HiddenBash | HiddenSearch | OpenTried | HiddenDisarm
)
"""What players see of a hidden attempt. None of these has a field for its dice."""


class Verdict(Struct, frozen=True):
    """What anyone standing by can tell of an attempt, whatever the way."""

    way: WayKey
    who: str
    door: str
    attempts: int
    fp_spent: int
    opened: bool


Detail = TypeVar("Detail")


class AttemptView(Struct, Generic[Detail], frozen=True):
    """An attempt at a door, as one viewer may see it."""

    verdict: Verdict
    detail: Detail
    """As much of the result as this viewer may see."""
