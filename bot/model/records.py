"""The ledger's entries, secrets and all. Cards never see these: see `bot.table.secrets.sight`."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import TypeAlias

from msgspec import Struct

from bot.model.doors import Obstacle
from bot.model.settings import System
from bot.model.views import Plain, SearchReport
from rules.gurps import Attempt, Fatigue, MonsterCheck
from rules.oldschool import ChanceRoll, Feat


class Sight(StrEnum):
    """How much of an entry the table sees."""

    OPEN = "open"
    SCREENED = "screened"  # A player's hidden roll: that it was made.
    UNSEEN = "unseen"  # A GM's hidden roll: nothing.


class Revealed(IntEnum):
    NO = 0
    ROLL = 1  # As if it had been rolled openly.
    DOOR = 2  # And the secret door's strength.


class DoorRecord(Struct, frozen=True):
    who: str
    door: str
    secret: bool
    note: str | None
    attempts: int
    earlier: tuple[int, ...]


class ForceRecord(DoorRecord, frozen=True, tag="force"):
    attempt: Attempt
    fp_spent: int
    watched: bool
    """A monster house rule was on, whatever came of it."""
    monsters: MonsterCheck | None


class FeatRecord(DoorRecord, frozen=True, tag="feat"):
    typed: Obstacle
    feat: Feat
    strength: int | None
    modifier: int
    roll: ChanceRoll


class SearchRecord(Struct, frozen=True, tag="search"):
    report: SearchReport
    users: tuple[int, ...]
    refereed: bool


Record: TypeAlias = ForceRecord | FeatRecord | SearchRecord | Plain


class Tries(Struct, frozen=True):
    """One character at one door, in one system."""

    attempts: int = 0
    fp_spent: int = 0
    dice: tuple[int, ...] = ()
    """The last few that were rolled openly."""
    first_entry: int = 0
    last_entry: int = 0


class BeforeDoor(Struct, frozen=True):
    system: System
    tries: Tries
    met: int | None
    last_door: int | None
    last_hidden_door: int | None
    current_door: int | None
    hidden_door: int | None
    opened: bool


class Before(Struct, frozen=True):
    """What `/undo` puts back."""

    fatigue: Fatigue
    door: BeforeDoor | None = None


@dataclass(slots=True)
class Entry:
    table_id: int
    ref: int
    """The id of the interaction that made it, and all that a button says of it.

    Row ids would let players count hidden rolls.
    """
    at: int
    user_id: int
    sight: Sight
    record: Record
    actor_id: int | None = None
    door_id: int | None = None
    before: Before | None = None
    revealed: Revealed = Revealed.NO
    void: bool = False
    id: int = 0

    @property
    def monsters(self) -> MonsterCheck | None:
        return self.record.monsters if isinstance(self.record, ForceRecord) else None
