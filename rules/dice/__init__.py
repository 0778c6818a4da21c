"""Dice notation: `roll(parse("4d6kh3+2"), random.SystemRandom())`."""

from rules.dice.expression import Expression, LimitError, NotationError, Pool
from rules.dice.labels import parse
from rules.dice.rolling import Dice, Result, ScriptedDice, Throw, roll

__all__ = [
    "Dice",
    "Expression",
    "LimitError",
    "NotationError",
    "Pool",
    "Result",
    "ScriptedDice",
    "Throw",
    "parse",
    "roll",
]
