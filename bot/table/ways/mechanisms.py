"""What picking a lock and disarming a trap share.

In GURPS, each retry is at a further −1. An old-school chance gives each character one try.
"""

from collections.abc import Mapping
from typing import ClassVar

from bot.characters.levels import NamedLevel
from bot.model.rolls import GurpsRoll, Level, Roll, roll_against
from bot.model.settings import System
from bot.table.table import Table
from bot.table.ways.way import AttemptContext, MissingStat, SkillWay, system_at
from rules import gurps
from rules.gurps import Picker
from rules.oldschool import Chance, eased


class MechanismWay(SkillWay):
    """A way that works at a door's lock or trap."""

    mechanism: ClassVar[str]
    ask_for_skill: ClassVar[Mapping[System, str]]

    def level_to_try(self, table: Table, context: AttemptContext) -> NamedLevel:
        """Return the level to roll against. Refuse if their one try is spent, or they have none."""
        skill, system = self.level(table, context), system_at(table, context.door)
        if isinstance(skill.level, Chance) if skill else system is System.PERCENTILE:
            context.refuse_a_second(f"has had their one try at this {self.mechanism}")
        if skill is None:
            raise MissingStat(self.key, system, self.ask_for_skill[system])
        return skill


def roll_at_mechanism(
    table: Table, context: AttemptContext, level: Level, difficulty: int | None, *, secret: bool
) -> tuple[Roll | None, bool]:
    """Roll one try, and return the character's own roll and whether the mechanism yields.

    `difficulty` is the mechanism's modifier, or None if nothing would make it yield. A GURPS target
    under 3 gives no roll, unless the difficulty is a `secret`.
    """
    if isinstance(level, Chance):
        roll = roll_against(eased(level, context.modifier), table.dice)
        return roll, difficulty is not None and roll.modified(difficulty).success
    picker = Picker(level, context.tries.attempts, context.modifier)
    made = gurps.pick(picker, difficulty, table.dice, secret=secret)
    return made.faces and GurpsRoll(picker.score, made.faces), made.turns
