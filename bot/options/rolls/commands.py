"""The options of `/roll`, `/check` and `/contest`."""

from bot.options import shared
from bot.options.rolls.dice import Notation
from bot.options.rolls.targets import Target
from bot.parsing.option import Flag
from bot.parsing.reader import Options
from bot.table.people import traits


class RollOptions(Options):
    """The options of `/roll`."""

    dice = Notation("Such as 3d, d20+5 hidden, 2d+1 cut or a skill", traits.trait_names)
    label = shared.LABEL
    hidden = shared.HIDDEN


class CheckOptions(Options):
    """The options of `/check`."""

    target = Target(
        "A number, your attribute or skill, 25% or 2 in 6", traits.trait_names, required=True
    )
    modifier = shared.MODIFIER
    label = shared.LABEL
    character = shared.CHARACTER
    defence = Flag("An active defence, which may be rolled under 3", aliases=["defense"])
    hidden = shared.HIDDEN


class ContestOptions(Options):
    """The options of `/contest`."""

    first = Target(
        "A number, a name and a number, or your attribute or skill",
        traits.trait_names,
        required=True,
    )
    second = Target("The other side, such as Ogre 14", traits.trait_names)
    label = shared.LABEL
    hidden = shared.HIDDEN
