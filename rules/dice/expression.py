"""A dice expression as data. `str()` of any part is notation that reads back as that part."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from rules import RulesError

MAX_LENGTH = 500
MAX_DICE = 1_000
MAX_SIDES = 1_000_000
MAX_DEPTH = 20
MAX_REPEATS = 20
MAX_DIGITS = 30  # Twenty totals of this size still fit one embed field.
_TOO_LARGE = 10**MAX_DIGITS

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}


class NotationError(RulesError):
    """The text is not dice notation, or asks for something dice cannot do."""


class LimitError(NotationError):
    """The expression is past one of the limits on work."""


@dataclass(frozen=True, slots=True)
class Pool:
    """Dice of one size. They are rerolled, exploded, kept and counted, in that order."""

    count: int
    sides: int | Literal["F"]
    reroll: int | None = None
    explode: bool = False
    select: tuple[str, int] | None = None
    """`kh`, `kl`, `dh` or `dl`, and how many dice."""
    compare: tuple[str, int] | None = None
    """One of `COMPARISONS`, and the number each die is compared with."""

    def __post_init__(self) -> None:
        low, high = self.faces
        if self.count > MAX_DICE:
            raise LimitError(f"The limit is {MAX_DICE:,} dice.")
        if high > MAX_SIDES:
            raise LimitError(f"The limit is {MAX_SIDES:,} sides.")
        if high < low:
            raise NotationError("There is no such die as a d0.")
        if self.count < 1:
            raise NotationError(f"{self} rolls no dice.")
        if self.explode and low == high:
            raise NotationError(f"{self} never stops exploding.")
        if self.reroll is not None and not low <= self.reroll <= high:
            raise NotationError(f"A d{self.sides} has no {self.reroll} to reroll.")
        kept = self.kept(self.count)
        if kept > self.count:
            raise NotationError(f"{self} keeps more dice than it rolls.")
        if kept < 1:
            raise NotationError(f"{self} keeps no dice.")
        if self.compare and not low <= self.compare[1] <= high:
            raise NotationError(
                f"{self} compares each die, and a d{self.sides} never shows {self.compare[1]}. "
                "To compare the total, leave the comparison out."
            )

    @property
    def faces(self) -> tuple[int, int]:
        return (-1, 1) if self.sides == "F" else (1, self.sides)

    def kept(self, thrown: int) -> int:
        if self.select is None:
            return thrown
        how, number = self.select
        return number if how.startswith("k") else thrown - number

    def __str__(self) -> str:
        text = f"{self.count}d{self.sides}"
        if self.reroll is not None:
            text += f"r{self.reroll}"
        if self.explode:
            text += "!"
        if self.select:
            text += f"{self.select[0]}{self.select[1]}"
        if self.compare:
            text += f"{self.compare[0]}{self.compare[1]}"
        return text


@dataclass(frozen=True, slots=True)
class Negative:
    operand: Node

    def __str__(self) -> str:
        return f"-{_bracketed(self.operand)}"


@dataclass(frozen=True, slots=True)
class Chain:
    """Operands of equal precedence, worked from left to right."""

    first: Node
    rest: tuple[tuple[str, Node], ...]

    def __str__(self) -> str:
        return _bracketed(self.first) + "".join(op + _bracketed(node) for op, node in self.rest)


Node: TypeAlias = int | Pool | Negative | Chain


@dataclass(frozen=True, slots=True)
class Expression:
    """A whole roll. Its `str()` is the reading, which leaves out the label."""

    root: Node
    repeats: int = 1
    label: str = ""

    def __post_init__(self) -> None:
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise LimitError(f"The limit is 1 to {MAX_REPEATS} repeats.")
        dice = _dice_in(self.root) * self.repeats
        if dice == 0:
            raise NotationError("There are no dice in that. Try 3d6, d20+5 or 2d+1.")
        if dice > MAX_DICE:
            raise LimitError(f"The limit is {MAX_DICE:,} dice, and that is {dice:,}.")
        if not isinstance(self.root, Pool):  # Only arithmetic can overflow, or divide by zero.
            bounds(self.root)

    def __str__(self) -> str:
        return f"{self.repeats}#{self.root}" if self.repeats > 1 else str(self.root)


def _bracketed(node: Node) -> str:
    return f"({node})" if isinstance(node, Chain) else str(node)


def _dice_in(node: Node) -> int:
    match node:
        case Pool():
            return node.count
        case Negative():
            return _dice_in(node.operand)
        case Chain():
            return _dice_in(node.first) + sum(_dice_in(operand) for _, operand in node.rest)
    return 0


def bounds(node: Node) -> tuple[int, int]:
    """The lowest and the highest total, with explosions stopped by the dice limit."""
    match node:
        case int():
            return node, node
        case Pool():
            fewest = node.kept(node.count)
            most = node.kept(MAX_DICE) if node.explode else fewest
            low, high = (0, 1) if node.compare else node.faces  # What one die can add.
            return min(low * fewest, low * most), high * most
        case Negative():
            low, high = bounds(node.operand)
            return -high, -low
        case Chain():
            return _chain_bounds(node)


def _chain_bounds(chain: Chain) -> tuple[int, int]:
    """Also refuses arithmetic that could divide by zero, or give too large a total."""
    low, high = bounds(chain.first)
    for op, operand in chain.rest:
        least, most = bounds(operand)
        # Refused before rolling, so that whether a roll is allowed never depends on its dice.
        if op == "/" and least <= 0 <= most:
            raise NotationError(f"Dividing by {_bracketed(operand)} risks a division by zero.")
        corners = [ARITHMETIC[op](left, right) for left in (low, high) for right in (least, most)]
        low = min(corners)
        high = max(corners)
        if max(high, -low) >= _TOO_LARGE:
            raise LimitError(f"The limit is totals of {MAX_DIGITS} digits.")
    return low, high
