"""Damage as sheets print it, such as `3d-1(2) cr` or `sw+2 cut`, and the damage that ST does."""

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
            raise RulesError(f"The limit for a number in damage is {_LARGEST:,}.")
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
        count, add, sizes = 0, 0, set()
        if name := found["basic"]:
            basic = swing if name.startswith("sw") else thrust
            if basic is None:
                raise RulesError(f"“{name}” comes from a character's ST, and there is none saved.")
            count, add, sizes = basic.count, basic.add, {basic.sides}
        for sign, dice, sides, lone_die, number in _TERM.findall(found["terms"]):
            if number:
                add += int(sign + number)
            elif sign == "-":
                raise RulesError("Dice cannot be taken away from damage.")
            else:
                count += int(dice or 1)
                sizes.add(int(sides or lone_die or 6))
        if len(sizes) > 1:
            raise RulesError("The dice of one damage roll are all of one size.")
        damage = cls(
            count,
            add,
            _TYPES.get(found["type"]),
            _divisor(found["divisor"] or found["late"] or "1"),
            int(found["multiplier"] or 1),
            sizes.pop() if count else 6,
            text[slice(*found.span("notes"))].strip(),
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
            root = Chain(root, (("+" if self.add > 0 else "-", abs(self.add)),))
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
        text = str(self.add) if self.add >= 0 else f"0{self.add}"
        if self.count:
            text = f"{self.count}d" if self.sides == 6 else f"{self.count}d{self.sides}"
            text += f"{self.add:+}" if self.add else ""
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


def _divisor(bracketed: str) -> Decimal:
    text = bracketed.strip("( )")
    if text[0] in "∞i":
        return Decimal("Infinity")
    over, _, under = text.partition("/")
    denominator = int(under or 1)
    divisor = Fraction(over) / denominator if denominator else 0
    if divisor > _LARGEST:
        raise RulesError(f"The limit for a number in damage is {_LARGEST:,}.")
    return Decimal(int(divisor * 10_000)) / 10_000


# From ST 40 the book goes by fives, and from 70 by a rule.
_BY_FIVES = {
    45: (Damage(5), Damage(7, 1)),
    50: (Damage(5, 2), Damage(8, -1)),
    55: (Damage(6), Damage(8, 1)),
    60: (Damage(7, -1), Damage(9)),
    65: (Damage(7, 1), Damage(9, 2)),
}


def thrust(st: int) -> Damage:
    if st < 45:
        return _steps((min(max(st, 1), 40) - 11) // 2)
    return _BY_FIVES[st - st % 5][0] if st < 70 else _great(st, 1)


def swing(st: int) -> Damage:
    if st < 9:
        return _steps((max(st, 1) - 9) // 2)
    if st < 45:
        return _steps(st - 9 if st < 27 else 18 + (min(st, 40) - 27) // 2)
    return _BY_FIVES[st - st % 5][1] if st < 70 else _great(st, 3)


def _steps(steps: int) -> Damage:
    """So many steps up or down from 1d−1, where 1d+2 is followed by 2d−1."""
    dice = max(steps // 4, 0)
    return Damage(1 + dice, steps - 4 * dice - 1)


def _great(st: int, extra_dice: int) -> Damage:
    return Damage(min(st // 10 + extra_dice, MAX_DICE), 2 if st < 100 and st % 10 >= 5 else 0)
