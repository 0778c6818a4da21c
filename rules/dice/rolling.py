"""Rolling an expression, with the dice that it is handed."""

from collections import deque
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from rules.dice.expression import (
    ARITHMETIC,
    COMPARISONS,
    MAX_DICE,
    Expression,
    LimitError,
    Negative,
    Node,
    Pool,
)


class Dice(Protocol):
    """A source of faces. `random.SystemRandom()` is one, and so is a seeded `random.Random`."""

    def randint(self, a: int, b: int, /) -> int: ...


class ScriptedDice:
    """Dice that show the given faces in order, for tests and worked examples."""

    def __init__(self, faces: Iterable[int] = ()) -> None:
        self.faces = deque(faces)

    def randint(self, a: int, b: int, /) -> int:
        if not self.faces:
            raise LookupError("The script has no faces left.")
        face = self.faces.popleft()
        if not a <= face <= b:
            raise LookupError(f"A die of {a} to {b} has no face {face}.")
        return face


class Throw(NamedTuple):
    """How one pool fell. The tuples of positions index `faces`."""

    pool: Pool
    faces: tuple[int, ...]
    value: int
    discarded: tuple[int, ...] = ()
    """Dropped, or replaced by a reroll."""
    exploded: tuple[int, ...] = ()
    successes: tuple[int, ...] = ()


class Result(NamedTuple):
    total: int
    throws: tuple[Throw, ...]


def roll(expression: Expression, dice: Dice) -> tuple[Result, ...]:
    """One result for each repeat. Raises `LimitError` if explosions pass the dice limit."""
    roller = _Roller(dice)
    return tuple(roller.result(expression.root) for _ in range(expression.repeats))


class _Roller:
    """Works out results, counting the dice of all of them against one limit."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._dice_left = MAX_DICE

    def result(self, root: Node) -> Result:
        throws: list[Throw] = []
        total = self._value(root, throws)
        return Result(total, tuple(throws))

    def _value(self, node: Node, throws: list[Throw]) -> int:
        if isinstance(node, int):
            return node
        if isinstance(node, Pool):
            throw = self._throw(node)
            throws.append(throw)
            return throw.value
        if isinstance(node, Negative):
            return -self._value(node.operand, throws)
        total = self._value(node.first, throws)
        for op, operand in node.rest:
            total = ARITHMETIC[op](total, self._value(operand, throws))
        return total

    def _throw(self, pool: Pool) -> Throw:
        low, high = pool.faces
        randint = self._dice.randint
        self._spend(pool.count)
        if pool.reroll is None and not (pool.explode or pool.select or pool.compare):
            faces = [randint(low, high) for _ in range(pool.count)]
            return Throw(pool, tuple(faces), sum(faces))

        faces = []
        # These hold positions in `faces`.
        live: list[int] = []
        discarded: list[int] = []
        exploded: list[int] = []
        while len(live) < pool.count + len(exploded):
            face = randint(low, high)
            if face == pool.reroll:
                discarded.append(len(faces))
                faces.append(face)
                face = randint(low, high)
            if pool.explode and face == high:
                self._spend(1)
                exploded.append(len(faces))
            live.append(len(faces))
            faces.append(face)

        if pool.select:
            keeps_the_highest = pool.select[0] in ("kh", "dl")
            live.sort(key=faces.__getitem__, reverse=keeps_the_highest)
            kept = pool.kept(len(live))
            discarded = sorted(discarded + live[kept:])
            live = live[:kept]

        if pool.compare:
            how, number = pool.compare
            successes = sorted(die for die in live if COMPARISONS[how](faces[die], number))
            value = len(successes)
        else:
            successes = []
            value = sum(faces[die] for die in live)
        return Throw(pool, tuple(faces), value, tuple(discarded), tuple(exploded), tuple(successes))

    def _spend(self, dice: int) -> None:
        self._dice_left -= dice
        if self._dice_left < 0:
            raise LimitError(f"The limit is {MAX_DICE:,} dice, and the explosions passed it.")
