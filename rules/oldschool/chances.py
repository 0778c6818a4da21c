"""The three methods. Each comes down to one die, an addend and a number."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Self

from rules.dice import Dice
from rules.errors import RulesError

TARGET = 100
TEST_TARGET = 15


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
        return face <= self.addend if self.target is None else face + self.addend >= self.target

    @property
    def odds(self) -> Fraction:
        faces = self.addend if self.target is None else self.sides + self.addend - self.target + 1
        return Fraction(min(max(faces, 0), self.sides), self.sides)

    def roll(self, dice: Dice) -> "ChanceRoll":
        return ChanceRoll(self, dice.randint(1, self.sides))


@dataclass(frozen=True, slots=True)
class ChanceRoll:
    chance: Chance
    face: int

    @property
    def success(self) -> bool:
        return self.chance.succeeds(self.face)
