"""Everyday rolls. They are stored as they are shown."""

from typing import Self, TypeAlias

from msgspec import Struct, structs

from rules.dice import Dice, Result
from rules.gurps import LOWEST_TARGET, Contest, Faces, SuccessRoll
from rules.gurps.success import throw_3d6
from rules.oldschool import Chance, ChanceRoll

Level: TypeAlias = int | Chance
"""What a roll is made against: a GURPS skill level, or an old-school chance."""


class GurpsRoll(Struct, frozen=True, tag="gurps"):
    """A throw of 3d6 against a target, which can be judged again with another modifier."""

    target: int
    faces: Faces

    @property
    def success(self) -> bool:
        """Whether it succeeds. Against less than 3 it never does, and was thrown only for show."""
        return self.target >= LOWEST_TARGET and SuccessRoll(self.target, self.faces).success

    def modified(self, modifier: int) -> Self:
        """Return the same dice against a target that is `modifier` higher."""
        return structs.replace(self, target=self.target + modifier)


class DieRoll(Struct, frozen=True, tag="die"):
    """An old-school die against a chance, which can be judged again with another modifier."""

    chance: Chance
    face: int

    @property
    def success(self) -> bool:
        return self.chance.succeeds(self.face)

    def modified(self, modifier: int) -> Self:
        return structs.replace(self, chance=self.chance.eased(modifier))


Roll: TypeAlias = GurpsRoll | DieRoll


def roll_against(level: Level, dice: Dice) -> Roll:
    if isinstance(level, int):
        return GurpsRoll(level, throw_3d6(dice))
    return DieRoll(level, level.roll(dice).face)


class HiddenRoll(Struct, frozen=True):
    """What the table sees of a hidden everyday roll: who made it, and for what."""

    who: str
    purpose: str


class RollPart(Struct, frozen=True):
    """One expression of a `/roll`, with one `Result` for each time that it was repeated."""

    label: str
    reading: str
    results: tuple[Result, ...]
    least: int | None = None
    """The minimum that damage of the label's type does."""

    @property
    def totals(self) -> list[int]:
        """Each result's total, raised to the minimum damage if there is one."""
        totals = [result.total for result in self.results]
        return totals if self.least is None else [max(total, self.least) for total in totals]


class AskedDamage(Struct, frozen=True):
    """Damage as it was typed, such as `sw+2 cut`, before a character's sheet made dice of it."""

    damage: str
    label: str


class DiceRoll(Struct, frozen=True, tag="roll"):
    """The result of a `/roll`. It has either one expression's `results`, or several `together`."""

    who: str
    label: str
    reading: str
    results: tuple[Result, ...]
    least: int | None = None
    together: tuple[RollPart, ...] = ()
    """The rolls of a line that had several, such as an attack and its damage."""
    asked: AskedDamage | None = None
    """What was typed, if the dice came from a sheet. Rolling again works them out afresh."""

    @property
    def parts(self) -> tuple[RollPart, ...]:
        return self.together or (RollPart("", self.reading, self.results, self.least),)

    @property
    def totals(self) -> list[int]:
        return [total for part in self.parts for total in part.totals]


class Check(Struct, frozen=True, tag="check"):
    """A GURPS success roll against a trait or a number."""

    who: str
    label: str
    trait: str
    modifier: int
    roll: SuccessRoll
    halved: bool = False
    defence: bool = False
    capped_by: int = 0
    """What the Rule of 14 took from the target."""
    condition: str = ""
    """`unconscious` or `collapsed`, if the character was."""
    unexpected: bool = False
    """Whether it was a bare number at a percentile table, where 3d6 may be a surprise."""
    default: bool = False
    """Whether the level was the book's default."""


class ChanceCheck(Struct, frozen=True, tag="chance"):
    """An old-school check: `25%` or `2 in 6`."""

    who: str
    label: str
    trait: str
    modifier: int
    roll: ChanceRoll
    condition: str = ""
    default: bool = False


class CheckResult(Struct, frozen=True):
    """A hidden check's dice and verdict, without the level."""

    who: str
    label: str
    faces: tuple[int, ...]
    success: bool


class QuickContest(Struct, frozen=True, tag="contest"):
    """A GURPS Quick Contest between two named sides."""

    who: str
    label: str
    sides: tuple[str, str]
    contest: Contest
    levels: tuple[str, str] = ("", "")
    """For a side that rolled a character's trait, which one: `ST, halved by fatigue`."""


class PartyCheck(Struct, frozen=True, tag="party"):
    """One check for each character in the party, and the names of those who could not roll."""

    trait: str
    checks: tuple[Check | ChanceCheck, ...]
    skipped: tuple[str, ...]


Everyday: TypeAlias = DiceRoll | Check | ChanceCheck | QuickContest | PartyCheck
EverydayView: TypeAlias = Everyday | HiddenRoll | CheckResult
