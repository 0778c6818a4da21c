"""An old-school feat of strength."""

from bot.cards import words
from bot.cards.buttons import Action
from bot.cards.card import Drawing, Field, percent, verdict_colour
from bot.cards.forms import Blank, Form
from bot.model.views import FeatVerdict, OpenFeat, SecretDoorFeat
from bot.text import signed
from rules.oldschool import Chance, ChanceRoll, Feat, Method


def hidden(verdict: FeatVerdict) -> Drawing:
    return _drawing(verdict, "A hidden roll: the Referee has the die.", [])


def at_secret_door(view: SecretDoorFeat) -> Drawing:
    line = f"{strength_bonus(view.strength)}. The Referee has the chance and the die."
    return _drawing(view.verdict, line, [])


def in_full(view: OpenFeat) -> Drawing:
    line = working(view.feat, view.strength, view.modifier, view.roll.chance)
    return _drawing(view.verdict, line, roll_fields(view.roll), words.earlier(view.earlier))


def strength_bonus(strength: int | None) -> str:
    return "No Strength given, so +0" if strength is None else f"Strength {signed(strength)}"


def working(feat: Feat, strength: int | None, modifier: int, chance: Chance) -> str:
    bonus = strength_bonus(strength)
    if chance.method is Method.TEST:
        return words.working(f"Strength Test on a d20 · {bonus}", {"modifier": modifier})
    base = feat.base if chance.method is Method.PERCENTILE else 1
    if strength:
        bonus += f" adds {chance.addend - base - modifier}"
    return words.working(f"Base {base} on a d{chance.sides} · {bonus}", {"modifier": modifier})


def addend(chance: Chance) -> str:
    if chance.method is Method.DIE:
        return f"{chance.addend} in {chance.sides}"
    return f"{chance.addend:+}" if chance.method is Method.TEST else str(chance.addend)


def chance_field(chance: Chance) -> Field:
    return Field("Chance", f"{addend(chance)} ({percent(chance.odds)})")


def target(chance: Chance) -> str:
    return f"{chance.addend} or less" if chance.target is None else str(chance.target)


def die(roll: ChanceRoll) -> str:
    if roll.chance.target is None:
        return f"{roll.face} (d{roll.chance.sides})"
    return f"{roll.face} ({signed(roll.chance.addend)} = {roll.face + roll.chance.addend})"


def roll_fields(roll: ChanceRoll) -> list[Field]:
    return [
        chance_field(roll.chance),
        Field("Roll", die(roll)),
        Field("Target", target(roll.chance)),
    ]


def _drawing(verdict: FeatVerdict, line: str, fields: list[Field], footer: str = "") -> Drawing:
    title = words.verdict(verdict.who, verdict.door, "opens" if verdict.opened else "holds")
    fields.append(Field("Attempt", str(verdict.attempts)))
    return Drawing(title, [line], fields, verdict_colour(verdict.opened), footer)


def strength_form(ref: int) -> Form:
    blank = Blank(
        "strength", "Strength", "A bonus such as +2, or a score such as 16", required=True
    )
    return Form("Your turn at the door", Action.STRENGTH_FORM, ref, [blank])
