"""Listening at a door and checking it for traps. Both are searches, whose finds a GM tells."""

from typing import ClassVar

from bot.errors import Refusal
from bot.model.searches import Search, Source
from bot.model.settings import System
from bot.model.traits import FIND_TRAPS, HEARING
from bot.model.ways import WayKey
from bot.table import judging
from bot.table.table import Table
from bot.table.ways.way import (
    AttemptContext,
    Effects,
    MissingStat,
    SkillWay,
    system_at,
)
from rules.gurps.forcing import refuse_if_down
from rules.oldschool import Chance


class _Sensing(SkillWay):
    """A way that searches a door and leaves it as it is.

    What is heard or found is never in a player's view, however well the door is known.
    """

    hidden_by_default = True
    source: ClassVar[Source]
    """What it may find."""
    ask_for_skill: ClassVar[str]

    def attempt(self, table: Table, context: AttemptContext) -> tuple[Search, Effects]:
        actor = context.actor
        door = context.door
        refuse_if_down(actor.fatigue)
        if self.source is Source.SOUND:
            context.refuse_a_second("has listened at this door already")
        level = self.level(table, context)
        system = system_at(table, door)
        rolled = judging.roll_at_door(table, actor, level, system, context.modifier)
        if rolled is None:
            raise MissingStat(self.key, System.GURPS, self.ask_for_skill)
        thing = judging.sought_at(door, self.source)
        return judging.judge(table, [(actor, rolled)], [thing], self.source), Effects()


class Listening(_Sensing):
    """The way of `/listen`: one Hearing or Listen roll for each character at each door."""

    key = WayKey.LISTEN
    skill = HEARING
    source = Source.SOUND
    ask_for_skill = "What is your Hearing? Add it as `skill`, as in `skill:12`."

    def as_chance(self, _: int) -> Chance:
        raise Refusal("Give an old-school Listen as `2 in 6` or `25%`.")


class CheckingForTraps(_Sensing):
    """The way of **Check for traps**: a Per-based Traps roll, or an old-school search."""

    key = WayKey.TRAPS
    skill = FIND_TRAPS
    source = Source.TRAP
    ask_for_skill = "Give your Per-based Traps, or else Per −5."
