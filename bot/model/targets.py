"""What `/roll` and `/check` may be given, besides dice, a number or a trait."""

from dataclasses import dataclass, field

from bot.model.orders import Against
from rules.oldschool import Chance


@dataclass(frozen=True, slots=True)
class AgainstChance(Against):
    """`25%`, `2 in 6` or `Open Locks 25%`."""

    chance: Chance = field(kw_only=True)


@dataclass(frozen=True, slots=True)
class SheetDamage:
    """Damage that takes a character to work out: `sw+2 cut`, or an attack by name."""

    typed: str
