"""The options of `/roll`, `/check` and `/contest`."""

from bot.model.params import Against, SheetDamage
from bot.options import shared
from bot.options.rolls.dice import Notation
from bot.options.rolls.targets import Target
from bot.parsing.option import Flag
from bot.parsing.reader import Options
from bot.table.people import traits
from bot.table.people.actors import actor_for
from bot.table.rolls.checks import require_traits
from bot.table.rolls.dice import damage_of
from bot.table.table import Table


class RollOptions(Options):
    """The options of `/roll`."""

    dice = Notation("Such as 3d, d20+5 hidden, 2d+1 cut or a skill", traits.trait_names)
    label = shared.LABEL
    hidden = shared.HIDDEN

    def look_up(self, table: Table) -> None:
        if isinstance(self.dice, Against):
            require_traits(table, None, self.dice)
        elif isinstance(self.dice, SheetDamage):
            damage_of(actor_for(table, None), self.dice)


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

    def look_up(self, table: Table) -> None:
        require_traits(table, self.character, self.need(CheckOptions.target))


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

    def look_up(self, table: Table) -> None:
        sides = self.need(ContestOptions.first), self.need(ContestOptions.second)
        require_traits(table, None, *sides)
