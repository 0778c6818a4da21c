"""How each way is played, so that its outcome is the same at every door of the paired games."""

from dataclasses import dataclass
from random import Random

from bot.cards.card import Action
from bot.model.records import Visibility
from bot.model.ways import WayKey
from bot.table.ways import WAYS

# Faces by the die's sides. On any other, and by the die-size method, low is good.
_FAILING = {6: (5, 6), 20: (1, 5), 100: (13, 25)}  # A form may have given a Find Traps of 12%.
_SUCCEEDING = {6: (1, 1), 20: (20, 20), 100: (100, 100)}


@dataclass(frozen=True)
class Play:
    button: Action
    holds: str | None
    """A line that gets nowhere with failing dice. None if the way has no command."""
    opens: str | None = None
    """One that gets past a door with succeeding dice: a plain one, or else one with only a lock."""
    rolls_low: bool = False
    """Whether its d100 is rolled under."""
    senses: bool = False
    """Whether its verdict is never shown, so that its hidden dice may fall as they like."""
    sights: tuple = tuple(Visibility)
    """How much the table may see of it. A way with no command cannot be asked for another."""


PLAYS = {
    WayKey.OPEN: Play(Action.TRY, "/open", "/open"),
    WayKey.LISTEN: Play(Action.LISTEN, "/listen", senses=True),
    WayKey.TRAPS: Play(Action.TRAPS, None, senses=True, sights=(Visibility.SCREENED,)),
    WayKey.DISARM: Play(Action.DISARM_ROLL, None, rolls_low=True, sights=(Visibility.OPEN,)),
    WayKey.PICK: Play(Action.PICK, "/pick skill:12", "/pick skill:60", rolls_low=True),
    WayKey.FORCE: Play(Action.FORCE, "/force st:14 will:14", "/force st:72"),
    WayKey.FEAT: Play(Action.FORCE, "/feat strength:+2", "/feat strength:+3"),
    WayKey.BASH: Play(Action.BASH, "/bash damage:1d cr", "/bash damage:1d+9000 cr"),
}
AT_ANY_DOOR = [way for way in WAYS if way is not WayKey.DISARM]
"""Disarming needs a trap that has been found, so it has scenes of its own."""


def line_for(world, play):
    """Old-school ears have a chance of their own."""
    return f"{play.holds} skill:12" if play.senses and world.system == "gurps" else play.holds


def luck(chooser, succeeds, *, low=False):
    """Dice for one interaction, which succeed or fail whatever the door, or with None, either.

    They draw once from `chooser`, so that a secret monster check puts no later roll out of step.
    """
    dice = Random(chooser.random())

    def face(sides, method):
        if succeeds is None:
            return dice.randint(1, sides)
        high_is_good = method != "die" and not low
        if sides == 6 or (sides in _FAILING and high_is_good):
            return dice.randint(*(_SUCCEEDING if succeeds else _FAILING)[sides])
        return 1 if succeeds else dice.randint(sides - sides // 4, sides)

    return face


def rolls_low(action):
    """Whether a button's d100 is rolled under."""
    return any(play.rolls_low for play in PLAYS.values() if play.button is action)
