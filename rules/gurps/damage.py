"""Damage as sheets print it, such as `3d-1(2) cr` or `sw+2 cut`."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Self

from rules import RulesError
from rules.dice import Dice, Expression, Pool
from rules.dice.expression import MAX_DICE, Chain, Node
from rules.dice.keyboard import plain, visible

_LONGEST = 200
_LARGEST = 1_000_000
_TOO_LARGE = f"The limit for a number in damage is {_LARGEST:,}."


class DamageType(StrEnum):
    BURNING = "burn"
    CORROSION = "cor"
    CRUSHING = "cr"
    CUTTING = "cut"
    FATIGUE = "fat"
    IMPALING = "imp"
    SMALL_PIERCING = "pi-"
    PIERCING = "pi"
    LARGE_PIERCING = "pi+"
    HUGE_PIERCING = "pi++"
    TOXIC = "tox"


_TYPES = {
    **{kind.value: kind for kind in DamageType},
    **{kind.name.lower().replace("_", " "): kind for kind in DamageType},
    "crush": DamageType.CRUSHING,
    "impale": DamageType.IMPALING,
    "pierce": DamageType.PIERCING,
}
_TYPE = "|".join(map(re.escape, sorted(_TYPES, key=len, reverse=True)))
_BASIC = r"(?:swing|sw|thrust|thr)(?![a-wyz])"
_TERM = re.compile(r"([-+]?) ?(?:(\d+)d(\d*)|d(\d+)|(\d+))")
_DIVISOR = r" ?\( ?(?:\d*\.?\d+|\d+/\d+|∞|inf|infinite) ?\)"
_DAMAGE = re.compile(
    rf"""
    (?: (?P<basic>{_BASIC}) | (?=d?\d) )
    (?P<terms> (?: (?: ^ | \ ?[-+]\ ? ) (?: \d+d\d* | d?\d+ ) )*+ )
    (?: \ ?[x*]\ ? (?P<multiplier>\d++) )?
    (?P<divisor>(?-x:{_DIVISOR}))?
    (?: \ ? (?P<type>{_TYPE}) (?![\w+-]) (?(divisor)|(?P<late>(?-x:{_DIVISOR}))?) )?
    (?P<notes> (?:
        ,?\ (?:exp?|inc|dkb|dbt|nkb|nbt|nw|rad|sur|cyc|aff|spec)\b (?:/\d)? \*?
        | \ ?\[ [^][]* \] | /(?:point|pt|sec|second|level)\b
    )* )
    (?= $ | [\s,;#] )
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Damage:
    """(`count` dice + `add`) × `multiplier`. Its `str()` reads back as the same damage."""

    count: int
    add: int = 0
    type: DamageType | None = None
    divisor: Decimal = Decimal(1)
    """The armour divisor, which may be a fraction or infinite. `dr // divisor` is what counts."""
    multiplier: int = 1
    sides: int = 6
    notes: str = ""
    """What follows the type and changes no number here, such as `ex [1d cut]`."""

    def __post_init__(self) -> None:
        if not 0 <= self.count <= MAX_DICE:
            raise RulesError(f"Damage takes up to {MAX_DICE:,} dice, and none can be taken away.")
        if max(abs(self.add), self.multiplier, self.sides) > _LARGEST:
            raise RulesError(_TOO_LARGE)
        if self.divisor <= 0 or self.multiplier < 1 or self.sides < 1:
            raise RulesError("An armour divisor, a multiplier or a die's size cannot be 0.")

    @classmethod
    def parse(
        cls, text: str, swing: "Damage | None" = None, thrust: "Damage | None" = None
    ) -> Self:
        """Read all of `text`, or raise a `RulesError` that says why not."""
        found = cls.leading(text, swing, thrust)
        if found is None:
            raise RulesError(f"“{text}” is not damage. Write it as in 2d+1 cut, or sw+2 cr.")
        damage, rest = found
        if rest:
            raise RulesError(
                f"“{rest}” is not understood after {damage}. "
                f"The damage types are {', '.join(DamageType)}."
            )
        return damage

    @classmethod
    def leading(
        cls, text: str, swing: "Damage | None" = None, thrust: "Damage | None" = None
    ) -> tuple[Self, str] | None:
        """The damage that `text` starts with, and the rest. None if it starts with none."""
        text = " ".join(visible(text).split())
        found = _DAMAGE.match(plain(text))
        if found is None or not found[0]:
            return None
        if found.end() > _LONGEST:
            raise RulesError(f"The limit for damage is {_LONGEST} characters.")
        basic = None
        if name := found["basic"]:
            basic = swing if name.startswith("sw") else thrust
            if basic is None:
                raise RulesError(f"“{name}” comes from a character's ST, and there is none saved.")
        count, sides, add = _sum_of(basic, found["terms"])
        damage = cls(
            count=count,
            add=add,
            type=_TYPES.get(found["type"]),
            divisor=_divisor(found["divisor"] or found["late"] or "1"),
            multiplier=int(found["multiplier"] or 1),
            sides=sides,
            notes=text[found.start("notes") : found.end("notes")].strip(),
        )
        return damage, text[found.end() :].strip()

    @property
    def dice(self) -> int:
        """How many dice a bonus for each die counts: 2d×3 is six."""
        return self.count * self.multiplier

    @property
    def expression(self) -> Expression | None:
        """The dice alone. None for a fixed amount, such as `2 burn`."""
        if not self.count:
            return None
        root: Node = Pool(self.count, self.sides)
        if self.add:
            sign = "+" if self.add > 0 else "-"
            root = Chain(root, ((sign, abs(self.add)),))
        if self.multiplier > 1:
            root = Chain(root, (("*", self.multiplier),))
        return Expression(root)

    @property
    def average(self) -> Fraction:
        """Before the minimum."""
        return (Fraction(self.count * (self.sides + 1), 2) + self.add) * self.multiplier

    def at_least(self, total: int) -> int:
        """Crushing damage is at least 0, and any other type at least 1."""
        if self.type is None:
            return total
        return max(total, 0 if self.type is DamageType.CRUSHING else 1)

    def roll(self, dice: Dice) -> "DamageRoll":
        faces = tuple(dice.randint(1, self.sides) for _ in range(self.count))
        return DamageRoll(faces, self.at_least((sum(faces) + self.add) * self.multiplier))

    def __str__(self) -> str:
        if self.count:
            text = f"{self.count}d" if self.sides == 6 else f"{self.count}d{self.sides}"
            if self.add:
                text += f"{self.add:+}"
        else:
            text = str(self.add) if self.add >= 0 else f"0{self.add}"  # `-2` would not read back.
        if self.multiplier > 1:
            text += f"x{self.multiplier}"
        if self.divisor != 1:
            text += "(∞)" if self.divisor.is_infinite() else f"({self.divisor:f})"
        if self.type:
            text += f" {self.type}"
        if self.notes and not self.notes.startswith(("/", ",")):
            text += " "
        return text + self.notes


@dataclass(frozen=True, slots=True)
class DamageRoll:
    faces: tuple[int, ...]
    total: int


def _sum_of(basic: Damage | None, terms: str) -> tuple[int, int, int]:
    """The count of dice, their sides and the add, for swing or thrust and terms such as `+1d-2`."""
    count = basic.count if basic else 0
    add = basic.add if basic else 0
    sizes = {basic.sides} if basic else set()
    for sign, dice, sides, lone_die, number in _TERM.findall(terms):
        if number:
            add += int(sign + number)
        elif sign == "-":
            raise RulesError("Dice cannot be taken away from damage.")
        else:
            count += int(dice or 1)
            sizes.add(int(sides or lone_die or 6))
    if len(sizes) > 1:
        raise RulesError("The dice of one damage roll are all of one size.")
    return count, sizes.pop() if count else 6, add


def _divisor(bracketed: str) -> Decimal:
    """Read an armour divisor such as `(2)`, `(1/2)` or `(∞)`, to four decimal places."""
    text = bracketed.strip("( )")
    if text.startswith(("∞", "inf")):
        return Decimal("Infinity")
    try:
        divisor = Fraction(text)
    except ZeroDivisionError:
        return Decimal(0)  # `Damage` refuses it.
    if divisor > _LARGEST:
        raise RulesError(_TOO_LARGE)
    return Decimal(int(divisor * 10_000)) / 10_000
