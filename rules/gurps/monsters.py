"""Wandering monsters, and the house rules that bring them."""

from dataclasses import dataclass

from rules.dice import Dice
from rules.gurps.forcing import Outcome
from rules.gurps.success import throw_3d6

FAIRLY_SAFE = 6


@dataclass(frozen=True, slots=True)
class MonsterCheck:
    rating: int
    faces: tuple[int, ...]
    sides: int | None = None
    """For an area rated "1 in 6", the one die that is thrown in place of 3d6."""

    @property
    def monsters(self) -> bool:
        """At or under the area's rating. No roll is automatic."""
        return sum(self.faces) <= self.rating


def monster_check(dice: Dice, rating: int = FAIRLY_SAFE, sides: int | None = None) -> MonsterCheck:
    return MonsterCheck(rating, (dice.randint(1, sides),) if sides else throw_3d6(dice), sides)


def brings_monster_check(outcome: Outcome, *, noise_draws_monsters: bool) -> bool:
    return outcome is Outcome.GIVES_WAY or (noise_draws_monsters and outcome is Outcome.HOLDS)
