"""Disarming a trap that has been found, in either system."""

from bot.characters.levels import REMOVE_TRAPS
from bot.errors import Refusal
from bot.model.rolls import GurpsRoll
from bot.model.settings import System
from bot.model.ways import DisarmResult, DisarmTried, HiddenDisarm, WayKey
from bot.store.doors import Door
from bot.table.searches.notes import has_note_of_trap
from bot.table.table import Table
from bot.table.ways.mechanisms import MechanismWay, roll_at_mechanism
from bot.table.ways.way import AttemptContext, Effects
from bot.text import escape
from rules.gurps import SuccessRoll
from rules.gurps.forcing import refuse_if_down
from rules.oldschool import Chance

_ASK_FOR_SKILL = dict.fromkeys(System, "Give your DX-based Traps, or your Remove Traps.")


class Disarming(MechanismWay):
    """The way of **Disarm**: a DX-based Traps roll, or one try at an old-school Remove Traps.

    The roll goes the same way whether or not the trap is still set, or was ever there.
    """

    key = WayKey.DISARM
    skill = REMOVE_TRAPS
    mechanism = "trap"
    ask_for_skill = _ASK_FOR_SKILL

    def is_offered(self, door: Door) -> bool:
        return door.condition.trap_told is not None

    def attempt(self, table: Table, context: AttemptContext) -> tuple[DisarmTried, Effects]:
        refuse_if_down(context.actor.fatigue)
        knows_of_it = self.is_offered(context.door) or has_note_of_trap(table, context.door)
        if not (table.is_gm or knows_of_it):
            raise Refusal(f"You know of no trap to disarm on {escape(context.door.title)}.")
        skill = self.level_to_try(table, context)
        roll, disarms = roll_at_mechanism(table, context, skill.level, 0, secret=False)
        if roll is None:
            raise Refusal("That trap cannot be tried: your target would be under 3.")
        fumbled = (
            isinstance(roll, GurpsRoll) and SuccessRoll(roll.target, roll.faces).critical_failure
        )
        failure = DisarmResult.FUMBLED if fumbled else DisarmResult.FAILED
        outcome = DisarmResult.DISARMED if disarms else failure
        result = DisarmTried(
            seen=HiddenDisarm(outcome, one_try=isinstance(skill.level, Chance)),
            skill=skill.label,
            level=skill.level,
            retry=-context.tries.attempts,
            modifier=context.modifier,
            roll=roll,
        )
        return result, Effects(disarms=disarms, springs=fumbled)
