"""Dice notation: `roll(parse("4d6kh3+2"), random.SystemRandom())`."""

from rules.dice.errors import LimitError, NotationError
from rules.dice.expression import Expression, Pool
from rules.dice.labels import parse
from rules.dice.rolling import Result, Throw, roll
from rules.dice.source import Dice, ScriptedDice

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
