"""A skill and a roll against it, in either system."""

from typing import Self, TypeAlias

from msgspec import Struct, structs

from rules.dice import Dice
from rules.gurps import LOWEST_TARGET, Faces, SuccessRoll
from rules.gurps.success import throw_3d6
from rules.oldschool import Chance, eased

Level: TypeAlias = int | Chance


class GurpsRoll(Struct, frozen=True, tag="gurps"):
    target: int
    faces: Faces

    @property
    def success(self) -> bool:
        """Under 3 the dice are thrown only to keep a secret."""
        return self.target >= LOWEST_TARGET and SuccessRoll(self.target, self.faces).success

    def modified(self, modifier: int) -> Self:
        return structs.replace(self, target=self.target + modifier)


class DieRoll(Struct, frozen=True, tag="die"):
    chance: Chance
    face: int

    @property
    def success(self) -> bool:
        return self.chance.succeeds(self.face)

    def modified(self, modifier: int) -> Self:
        return structs.replace(self, chance=eased(self.chance, modifier))


Roll: TypeAlias = GurpsRoll | DieRoll


def roll_against(level: Level, dice: Dice) -> Roll:
    if isinstance(level, int):
        return GurpsRoll(level, throw_3d6(dice))
    return DieRoll(level, level.roll(dice).face)
