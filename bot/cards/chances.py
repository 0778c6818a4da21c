"""A roll in either system, as words and fields."""

from bot.cards import words
from bot.cards.card import Field, percent
from bot.model.rolls import DieRoll, GurpsRoll, Roll
from bot.text import signed
from rules.gurps import LOWEST_TARGET, SuccessRoll
from rules.oldschool import Chance, Method


def addend(chance: Chance) -> str:
    """A chance as a character sheet writes it: `25%`, `2 in 6` or `+1`."""
    if chance.method is Method.TEST:
        return signed(chance.addend)
    value = words.number(chance.addend)
    if chance.method is Method.PERCENTILE:
        return value
    return f"{value}%" if chance.sides == 100 else f"{value} in {chance.sides}"


def with_odds(chance: Chance) -> str:
    """A chance followed by its true odds, and by the roll that it needs.

    A chance of 45 succeeds 46 times in 100, which looks like a mistake until its faces are named.
    """
    if chance.target is None or chance.odds in (0, 1):
        return f"{_figure(chance)} ({odds(chance)})"
    least = chance.target - chance.addend
    faces = f"{least}–{chance.sides}" if least < chance.sides else str(least)
    return f"{_figure(chance)} (a roll of {faces} succeeds: {odds(chance)})"


def odds(chance: Chance) -> str:
    """The probability of success, as a percentage."""
    return percent(chance.odds, 1 if 100 % chance.sides else 0)


def chance_field(chance: Chance) -> Field:
    """The embed field that shows a chance and its odds."""
    return Field("Chance", with_odds(chance))


def needed(chance: Chance) -> str:
    """What a roll against an old-school chance must reach, or stay within."""
    return f"{chance.addend} or less" if chance.target is None else str(chance.target)


def target(roll: Roll) -> str:
    """What a roll was made against, in either system."""
    return str(roll.target) if isinstance(roll, GurpsRoll) else needed(roll.chance)


def total(roll: Roll) -> int:
    """The sum of a roll's dice, without any bonus."""
    return sum(roll.faces) if isinstance(roll, GurpsRoll) else roll.face


def dice(roll: Roll) -> str:
    """A roll's dice as text, with the die's size or the bonus where that matters."""
    if isinstance(roll, GurpsRoll):
        return words.faces(roll.faces)
    chance = roll.chance
    if chance.target is None:
        return f"{roll.face} (d{chance.sides})"
    return f"{roll.face} ({signed(chance.addend)} = {words.number(roll.face + chance.addend)})"


def against(roll: Roll) -> str:
    """A roll and its target as text, such as `9 (2 + 3 + 4) against 12`."""
    return f"{dice(roll)} against {words.true_minus(target(roll))}"


def margin(roll: Roll) -> str:
    """By how much a roll succeeded or failed, in words."""
    if isinstance(roll, GurpsRoll):
        if roll.target < LOWEST_TARGET:
            return "under 3, no roll could succeed"
        return words.margin(SuccessRoll(roll.target, roll.faces))
    chance = roll.chance
    if chance.target is None:
        return words.by(chance.addend - roll.face)
    return words.by(roll.face + chance.addend - chance.target)


def outcome(roll: Roll) -> str:
    """A card's first line for a roll: a tick or cross, and the margin."""
    return words.outcome(roll.success, margin(roll))


def judged(roll: Roll) -> list[Field]:
    """The embed fields of a roll whose target the viewer may know."""
    if isinstance(roll, DieRoll):
        return [chance_field(roll.chance), Field("Roll", dice(roll)), Field("Target", target(roll))]
    return [words.target(roll.target), Field("Roll", dice(roll))]


def own_side(roll: Roll) -> list[Field]:
    """The embed fields of a roll without any modifier that only the GM knows."""
    name = "Chance" if isinstance(roll, DieRoll) else "Score"
    return [Field(name, score(roll)), Field("Roll", dice(roll))]


def score(roll: Roll) -> str:
    """The roller's own number, before any hidden modifier."""
    return _figure(roll.chance) if isinstance(roll, DieRoll) else str(roll.target)


def _figure(chance: Chance) -> str:
    """A chance as it is written at the start of an embed field."""
    if chance.method is Method.DIE:
        return f"{chance.addend} in {chance.sides}"
    return f"{chance.addend:+}" if chance.method is Method.TEST else str(chance.addend)
