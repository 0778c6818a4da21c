"""A roll in either system, as words and fields."""

from bot.cards import words
from bot.cards.card import Field, percent
from bot.model.chances import DieRoll, GurpsRoll, Roll
from bot.text import signed
from rules.oldschool import Chance, Method


def addend(chance: Chance) -> str:
    if chance.method is Method.DIE:
        return f"{chance.addend}%" if chance.sides == 100 else f"{chance.addend} in {chance.sides}"
    return f"{chance.addend:+}" if chance.method is Method.TEST else str(chance.addend)


def chance_field(chance: Chance) -> Field:
    return Field("Chance", f"{addend(chance)} ({percent(chance.odds)})")


def needed(chance: Chance) -> str:
    return f"{chance.addend} or less" if chance.target is None else str(chance.target)


def target(roll: Roll) -> str:
    return str(roll.target) if isinstance(roll, GurpsRoll) else needed(roll.chance)


def dice(roll: Roll) -> str:
    if isinstance(roll, GurpsRoll):
        return words.faces(roll.faces)
    chance = roll.chance
    if chance.target is None:
        return f"{roll.face} (d{chance.sides})"
    return f"{roll.face} ({signed(chance.addend)} = {roll.face + chance.addend})"


def judged(roll: Roll) -> list[Field]:
    if isinstance(roll, DieRoll):
        return [chance_field(roll.chance), Field("Roll", dice(roll)), Field("Target", target(roll))]
    return [words.target(roll.target), Field("Roll", dice(roll))]


def own_side(roll: Roll) -> list[Field]:
    """Before anything that only the GM knows."""
    if isinstance(roll, DieRoll):
        return [Field("Chance", addend(roll.chance)), Field("Roll", dice(roll))]
    return [Field("Score", str(roll.target)), Field("Roll", dice(roll))]
