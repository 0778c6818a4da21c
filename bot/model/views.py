"""Rolls as someone may see them. A type here has no slot for what its viewer must not learn.

`bot.table.secrets.sight` chooses the type, and cards draw whatever they are given.
"""

from typing import TypeAlias

from msgspec import Struct

from bot.model.rolls import Everyday, EverydayView
from rules.gurps import (
    Approach,
    Attempt,
    EffortRoll,
    Faces,
    Fatigue,
    MonsterCheck,
    Outcome,
    SuccessRoll,
)
from rules.oldschool import ChanceRoll, Feat, Method, Searcher


class ForceVerdict(Struct, frozen=True):
    """What anyone standing by can tell. It is all the table sees of a hidden attempt."""

    who: str
    door: str
    outcome: Outcome
    attempts: int
    fp_spent: int
    fatigue: Fatigue
    ht_roll_due: bool


class SecretDoorForce(Struct, frozen=True):
    verdict: ForceVerdict
    approach: Approach
    faces: Faces | None
    effort: EffortRoll | None
    will_roll: SuccessRoll | None
    earlier: tuple[int, ...]


class OpenForce(Struct, frozen=True):
    verdict: ForceVerdict
    attempt: Attempt
    earlier: tuple[int, ...]


class FeatVerdict(Struct, frozen=True):
    who: str
    door: str
    opened: bool
    attempts: int


class SecretDoorFeat(Struct, frozen=True):
    verdict: FeatVerdict
    strength: int | None


class OpenFeat(Struct, frozen=True):
    verdict: FeatVerdict
    strength: int | None
    feat: Feat
    modifier: int
    roll: ChanceRoll
    earlier: tuple[int, ...]


class HiddenSearch(Struct, frozen=True):
    who: str


class OpenSearch(Struct, frozen=True):
    """The searcher's own chance and die. The verdict is the Referee's to tell."""

    who: str
    searcher: Searcher
    method: Method
    modifier: int
    face: int


class JudgedSearch(Struct, frozen=True):
    search: OpenSearch
    roll: ChanceRoll


class PartySearch(Struct, frozen=True):
    searches: tuple[OpenSearch, ...]


class Telling(Struct, frozen=True):
    """What the Referee has made of a find."""

    what: str | None = None
    works: str | None = None
    told: bool = False
    noted: bool = False
    dismissed: bool = False
    works_told: bool = False

    @property
    def finder_knows(self) -> bool:
        return self.told or self.noted


class SearchReport(Struct, frozen=True):
    """For the Referee."""

    searches: tuple[JudgedSearch, ...]
    party: bool
    skipped: tuple[str, ...]
    bonus: int
    other_method: Method | None
    """The method the secret Target and bonus were set for, if it was not this one."""
    telling: Telling

    @property
    def finders(self) -> tuple[str, ...]:
        return tuple(each.search.who for each in self.searches if each.roll.success)


# The rest are all seen or not seen at all, so they are stored as they are.


class Monsters(Struct, frozen=True, tag="monsters"):
    check: MonsterCheck


class FatigueChange(Struct, frozen=True, tag="fp"):
    who: str
    before: Fatigue
    after: Fatigue
    minutes: int = 0


class DoorShown(Struct, frozen=True, tag="shown"):
    door: str
    description: str | None


class DoorLeft(Struct, frozen=True, tag="left"):
    who: str
    door: str


class Told(Struct, frozen=True, tag="told"):
    finders: tuple[str, ...]
    text: str
    how_it_works: bool


Plain: TypeAlias = Everyday | Monsters | FatigueChange | DoorShown | DoorLeft | Told
ForceView: TypeAlias = ForceVerdict | SecretDoorForce | OpenForce
FeatView: TypeAlias = FeatVerdict | SecretDoorFeat | OpenFeat
SearchView: TypeAlias = HiddenSearch | OpenSearch | JudgedSearch | PartySearch | SearchReport
View: TypeAlias = ForceView | FeatView | SearchView | EverydayView | Plain
