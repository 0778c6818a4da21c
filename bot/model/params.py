"""What a user asked for, once their options are read, and matching a name that they typed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import DoorSpec
from bot.model.records import AttemptTerms
from bot.model.sheet import Sheet
from bot.text import either, key, matching, nearest, quote
from rules.gurps import Effort
from rules.oldschool import Chance

PURPOSE = re.compile(r" (?=(?:to|for|vs\.?|against|past|while) |\d+ [a-z])", re.IGNORECASE)
"""Where a trait's name may give way to what the roll is for: `Stealth to slip past`."""


@dataclass(frozen=True, slots=True)
class Name:
    """The name of a door, room or character, as it was typed."""

    text: str

    @property
    def key(self) -> str:
        return key(self.text)


@dataclass(frozen=True, slots=True)
class RollParams:
    """Who rolls, the stats and modifier typed for the roll, and whether it is hidden."""

    character: Name | None = None
    stats: Sheet = Sheet()
    typed_modifier: int | None = None
    hidden: bool | None = None

    @property
    def modifier(self) -> int:
        return self.typed_modifier or 0


@dataclass(frozen=True, slots=True, kw_only=True)
class AttemptParams:
    """What was typed for an attempt at a door, by any way. A button types nothing."""

    terms: AttemptTerms = AttemptTerms()
    """The part that a retry repeats."""
    character: Name | None = None
    hidden: bool | None = None
    helpers: tuple[int | Name, ...] = ()
    """Each as an ST, or as a name that has yet to be looked up."""
    effort: Effort | None = None
    door: Name | None = None
    new: bool | None = None
    """Whether another door is meant. False is a player's word that the GM's current one is."""
    description: DoorSpec = DoorSpec()
    """What was said of a door that the GM did not prepare."""
    ablative: bool | None = None
    percentages_only: bool = False
    """Whether `base` came with no `kind`, and so may be meant for the current prepared door."""
    note: int = 0
    """The mark of the caller's note whose **Disarm** was pressed, or 0 for any other button."""


@dataclass(frozen=True, slots=True)
class Against:
    """What a success roll is made against: a number, or else the trait called `name`."""

    typed: str
    name: str
    level: int | None = None
    modifier: int = 0
    words: str = ""
    """Any words that came after the name or number."""
    hyphened: bool = False
    """Whether the level was written as in Broadsword-14, which could also be a penalty."""
    objection: str = ""
    """Why it is refused unless a trait has just this name: its words may be meant for the roll."""


@dataclass(frozen=True, slots=True)
class AgainstChance(Against):
    """An old-school chance to roll against: `25%`, `2 in 6` or `Open Locks 25%`."""

    chance: Chance = field(kw_only=True)


@dataclass(frozen=True, slots=True)
class AgainstBest(Against):
    """The best of several targets, such as a skill or its default: `Acrobatics|DX-6`."""

    choices: tuple[Against, ...] = field(kw_only=True)


@dataclass(frozen=True, slots=True)
class SheetDamage:
    """Damage that takes a character to work out: `sw+2 cut`, or an attack by name."""

    typed: str


def one_named(name: Name, known: Iterable[str]) -> str | None:
    """Return the known name that `name` is, begins or abbreviates, or None. Asks if several fit."""
    fitting = matching(name.text, known)
    if len(fitting) > 1:
        offered = fitting[: limits.MEANINGS]
        message = f"{quote(name.text)} could be {either(offered)}."
        raise Question(message, name.text, offered)
    return fitting[0] if fitting else None


def unknown(name: Name, known: Iterable[str], message: str) -> Refusal:
    """Build a refusal that says `message`, and offers the nearest known name if there is one."""
    if near := nearest(name.text, known):
        return Question(f"{message} Did you mean {quote(near)}?", name.text, [near])
    return Refusal(message)
