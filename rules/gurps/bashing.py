"""Battering a door down. There is no roll to hit, and no cost in FP."""

from dataclasses import dataclass, replace
from fractions import Fraction

from rules import RulesError
from rules.dice import Dice
from rules.gurps.damage import Damage, DamageType

MOST_BLOWS = 20
_WOUNDING: dict[DamageType | None, Fraction] = {
    DamageType.CUTTING: Fraction(3, 2),
    DamageType.IMPALING: Fraction(1, 2),
    DamageType.HUGE_PIERCING: Fraction(1, 2),
    DamageType.LARGE_PIERCING: Fraction(1, 3),
    DamageType.PIERCING: Fraction(1, 5),
    DamageType.SMALL_PIERCING: Fraction(1, 10),
}
_HARMLESS = (DamageType.TOXIC, DamageType.FATIGUE)


@dataclass(frozen=True, slots=True)
class Barrier:
    dr: int = 0
    hp: int | None = None
    """What is left. With None the door never breaks, and the GM decides."""
    ablative: bool = False

    def dr_against(self, damage: Damage) -> int:
        """The DR after the armour divisor. Against a divisor under 1, DR 0 counts as DR 1."""
        if self.dr == 0 and damage.divisor < 1:
            return 1
        return int(self.dr // damage.divisor)


@dataclass(frozen=True, slots=True)
class Blow:
    faces: tuple[int, ...]
    damage: int
    """With Forced Entry's bonus, and before DR."""
    injury: int


@dataclass(frozen=True, slots=True)
class Battering:
    blows: tuple[Blow, ...]
    door: Barrier
    """As the blows left it."""

    @property
    def injury(self) -> int:
        return sum(blow.injury for blow in self.blows)

    @property
    def opened(self) -> bool:
        return self.door.hp == 0 and self.injury > 0


def forced_entry_bonus(damage: Damage, skill: int) -> int:
    """`skill` is relative to DX: +1 a die at DX+1, and +2 a die at DX+2 or better."""
    return damage.dice * min(max(skill, 0), 2)


def bash(
    damage: Damage, door: Barrier, dice: Dice, *, skill: int = 0, blows: int = 1, modifier: int = 0
) -> Battering:
    """Strike until the door opens, or `blows` times. `modifier` is added to each blow's damage."""
    if not 1 <= blows <= MOST_BLOWS:
        raise RulesError(f"The limit is 1 to {MOST_BLOWS} blows at once.")
    bonus = forced_entry_bonus(damage, skill) + modifier
    struck = []
    for _ in range(blows):
        rolled = damage.roll(dice)
        points = max(rolled.total + bonus, 0)
        injury, door = _strike(points, damage, door)
        struck.append(Blow(rolled.faces, points, injury))
        if injury and door.hp == 0:
            break
    return Battering(tuple(struck), door)


def _strike(points: int, damage: Damage, door: Barrier) -> tuple[int, Barrier]:
    """The injury from one blow of `points`, and the door after it."""
    if damage.type in _HARMLESS:
        return 0, door
    stopped = min(points, door.dr_against(damage))
    penetrating = points - stopped
    injury = 0
    if penetrating:
        injury = max(int(penetrating * _WOUNDING.get(damage.type, 1)), 1)
    if door.ablative and door.dr:
        door = replace(door, dr=max(door.dr - stopped, 1))
    if door.hp is not None:
        door = replace(door, hp=max(door.hp - injury, 0))
    return injury, door
