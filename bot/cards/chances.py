"""A roll against a GURPS level or an old-school chance, as words and fields."""

from bot.cards import words
from bot.cards.card import Field
from bot.model.rolls import DieRoll, GurpsRoll, Level, Roll
from bot.text import signed
from rules.gurps import LOWEST_TARGET, SuccessRoll, success_chance
from rules.oldschool import Chance, Method


def level_text(level: Level) -> str:
    """A level as a character sheet writes it: `12`, `25%`, `2 in 6` or `+1`."""
    if isinstance(level, int):
        return words.number(level)
    if level.method is Method.TEST:
        return signed(level.addend)
    value = words.number(level.addend)
    if level.method is Method.PERCENTILE:
        return value
    return f"{value}%" if level.sides == 100 else f"{value} in {level.sides}"


def with_odds(chance: Chance) -> str:
    """A chance followed by its true odds, and by the roll that it needs.

    A chance of 45 succeeds 46 times in 100, which looks like a mistake until its faces are named.
    """
    if chance.target is None or chance.odds in (0, 1):
        return f"{_figure(chance)} ({odds(chance)})"
    least = chance.target - chance.addend
    faces = f"{least}–{chance.sides}" if least < chance.sides else str(least)
    return f"{_figure(chance)} (a roll of {faces} succeeds: {odds(chance)})"


def _figure(chance: Chance) -> str:
    """A chance as it is written at the start of a field, where programs may read it."""
    if chance.method is Method.DIE:
        return f"{chance.addend} in {chance.sides}"
    return f"{chance.addend:+}" if chance.method is Method.TEST else str(chance.addend)


def odds(chance: Chance) -> str:
    """The probability of success as a percentage, with a decimal place if the die needs one."""
    is_whole = 100 % chance.sides == 0
    return words.percent(chance.odds, decimals=0 if is_whole else 1)


def needed(chance: Chance) -> str:
    """What a roll against an old-school chance must reach, or stay within."""
    return f"{chance.addend} or less" if chance.target is None else str(chance.target)


def target(roll: Roll) -> str:
    return str(roll.target) if isinstance(roll, GurpsRoll) else needed(roll.chance)


def score(roll: Roll) -> str:
    """The roller's own number, before any hidden modifier."""
    return str(roll.target) if isinstance(roll, GurpsRoll) else _figure(roll.chance)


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
    return f"{dice(roll)} against {words.true_minus(target(roll))}"


def outcome(roll: Roll) -> str:
    """A card's first line for a roll: a tick or cross, and the margin."""
    return words.outcome(margin(roll), success=roll.success)


def margin(roll: Roll) -> str:
    if isinstance(roll, GurpsRoll):
        if roll.target < LOWEST_TARGET:
            return "under 3, no roll could succeed"
        return gurps_margin(SuccessRoll(roll.target, roll.faces))
    chance = roll.chance
    if chance.target is None:
        return _made_or_missed(chance.addend - roll.face)
    return _made_or_missed(roll.face + chance.addend - chance.target)


def gurps_margin(roll: SuccessRoll) -> str:
    result = "success" if roll.success else "failure"
    if roll.critical_success or roll.critical_failure:
        how = "automatic" if roll.automatic else _made_or_missed(roll.margin)
        return f"critical {result} ({how})"
    return f"automatic {result}" if roll.automatic else _made_or_missed(roll.margin)


def _made_or_missed(spare: int) -> str:
    if spare == 0:
        return "made it exactly"
    return f"made it by {spare}" if spare > 0 else f"missed by {-spare}"


def judged_fields(roll: Roll) -> list[Field]:
    """The fields of a roll whose target the viewer may know."""
    if isinstance(roll, DieRoll):
        return [chance_field(roll.chance), roll_field(roll), Field("Target", target(roll))]
    return [target_field(roll.target), roll_field(roll)]


def own_fields(roll: Roll) -> list[Field]:
    """The fields of a roll without any modifier that only the GM knows."""
    name = "Chance" if isinstance(roll, DieRoll) else "Score"
    return [Field(name, score(roll)), roll_field(roll)]


def roll_field(roll: Roll) -> Field:
    return Field("Roll", dice(roll))


def chance_field(chance: Chance) -> Field:
    return Field("Chance", with_odds(chance))


def target_field(target: int, *, defence: bool = False) -> Field:
    chance = success_chance(target, defence=defence)
    return Field("Target", f"{target} ({words.percent(chance)})")


def score_field(score: int | str) -> Field:
    return Field("Score", f"{score} (before any hidden penalty)")
