"""Old-school feats of strength, by Kyrinn S. Eis, with searching, listening and picking locks."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from typing import Self

from rules import RulesError
from rules.dice import Dice

TARGET = 100
TEST_TARGET = 15

_BONUS_RISES_AT = (4, 6, 9, 13, 16, 18)

# A search's percentages.
_SEARCH_BASE = 33
_PER_BONUS = 15
_HERITAGE = 15


def ability_bonus(score: int) -> int:
    """From −3 for a score of 3, to +3 for 18."""
    if not 3 <= score <= 18:
        raise RulesError(f"An ability score runs from 3 to 18, not {score}.")
    return bisect_right(_BONUS_RISES_AT, score) - 3


class Method(StrEnum):
    PERCENTILE = "percentile"
    DIE = "die"
    TEST = "test"


@dataclass(frozen=True, slots=True)
class Chance:
    """Die + addend at or over the target; or, with no target, the die at or under the addend."""

    method: Method
    sides: int
    addend: int
    target: int | None

    @classmethod
    def percentile(cls, addend: int, target: int | None = None) -> Self:
        return cls(Method.PERCENTILE, 100, addend, TARGET if target is None else target)

    @classmethod
    def test(cls, bonus: int, target: int | None = None) -> Self:
        return cls(Method.TEST, 20, bonus, TEST_TARGET if target is None else target)

    @classmethod
    def die(cls, faces: int, sides: int, target: int | None = None) -> Self:
        if target is not None:
            raise RulesError("The die-size method has no Target. A modifier adds or takes faces.")
        return cls(Method.DIE, sides, faces, None)

    def succeeds(self, face: int) -> bool:
        if self.target is None:
            return face <= self.addend
        return face + self.addend >= self.target

    @property
    def odds(self) -> Fraction:
        if self.target is None:
            good_faces = self.addend
        else:
            lowest_good_face = self.target - self.addend
            good_faces = self.sides - lowest_good_face + 1
        return Fraction(min(max(good_faces, 0), self.sides), self.sides)

    def eased(self, modifier: int) -> Self:
        """This chance, with `modifier` more faces of its die that succeed."""
        return replace(self, addend=self.addend + modifier)

    def roll(self, dice: Dice) -> "ChanceRoll":
        return ChanceRoll(self, dice.randint(1, self.sides))


@dataclass(frozen=True, slots=True)
class ChanceRoll:
    chance: Chance
    face: int

    @property
    def success(self) -> bool:
        return self.chance.succeeds(self.face)


class Task(StrEnum):
    STUCK = "stuck"
    LOCKED = "locked"
    BARS = "bars"
    CUSTOM = "custom"


_PERCENTAGES = {Task.STUCK: 15, Task.LOCKED: 10, Task.BARS: 5}
_DIE_SIZES = {Task.STUCK: 6, Task.LOCKED: 10, Task.BARS: 20}


@dataclass(frozen=True, slots=True)
class Feat:
    task: Task
    base: int
    step: int
    """Added for each +1 of Strength bonus."""

    @classmethod
    def of(cls, task: Task) -> Self:
        if task not in _PERCENTAGES:
            raise RulesError("A custom feat needs its base percentage, as in base:20.")
        return cls(task, _PERCENTAGES[task], _PERCENTAGES[task])

    @classmethod
    def custom(cls, base: int, step: int | None = None) -> Self:
        return cls(Task.CUSTOM, base, base if step is None else step)

    def chance(
        self,
        strength: int,
        method: Method = Method.PERCENTILE,
        *,
        modifier: int = 0,
        target: int | None = None,
    ) -> Chance:
        """`strength` is a bonus. A negative one counts only in a Test."""
        bonus = max(strength, 0)
        if method == Method.PERCENTILE:
            return Chance.percentile(self.base + self.step * bonus + modifier, target)
        if self.task == Task.CUSTOM:
            raise RulesError("A custom feat is a percentage, so it takes the percentile method.")
        if method == Method.TEST:
            return Chance.test(strength + modifier, target)
        return Chance.die(1 + bonus + modifier, _DIE_SIZES[self.task], target)


@dataclass(frozen=True, slots=True)
class Searcher:
    intelligence: int = 0
    """A bonus, as is `wisdom`."""
    wisdom: int = 0
    heritage: bool = False
    """Yirinn or Western Isles Vrun."""
    technical: int = 0
    """A relevant Technical Skill's percentage."""

    def terms(self, method: Method = Method.PERCENTILE) -> dict[str, int]:
        """What adds up to the chance, by name. What the method does not use is left out."""
        if method == Method.TEST:
            return {"Wisdom": self.wisdom}
        if method == Method.DIE:
            return {
                "base": 1,
                "Intelligence": 1 if self.intelligence >= 2 else 0,
                "heritage": 1 if self.heritage else 0,
            }
        better = "Wisdom" if self.wisdom > self.intelligence else "Intelligence"
        return {
            "base": _SEARCH_BASE,
            better: _PER_BONUS * max(self.intelligence, self.wisdom, 0),
            "heritage": _HERITAGE if self.heritage else 0,
            "Technical Skill": self.technical,
        }

    def chance(
        self, method: Method = Method.PERCENTILE, *, modifier: int = 0, target: int | None = None
    ) -> Chance:
        addend = sum(self.terms(method).values()) + modifier
        if method == Method.DIE:
            return Chance.die(addend, 6, target)
        if method == Method.TEST:
            return Chance.test(addend, target)
        return Chance.percentile(addend, target)


LISTEN = Chance.die(1, 6)


def method_of(skill: Chance) -> Method:
    """The method whose modifiers suit a skill: percentages for `25%`, and faces for `2 in 6`."""
    return Method.PERCENTILE if skill.sides == 100 else Method.DIE
