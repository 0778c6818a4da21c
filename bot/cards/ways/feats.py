"""Cards of an old-school feat of strength."""

from typing import assert_never

from bot.cards import chances, words
from bot.cards.card import Action, Button, Drawing, verdict_colour
from bot.cards.forms import Form, TextBox
from bot.cards.ways.way import (
    ASKED_ONCE,
    GIVES_WAY,
    WayCards,
    attempt_field,
    attempt_summary,
    bare_outcome,
    opens_or_holds,
)
from bot.cards.words import Summary
from bot.model.rolls import DieRoll
from bot.model.settings import System
from bot.model.ways import FeatTried, FeatView, HiddenFeat, SecretDoorFeat, Verdict
from bot.text import signed
from rules.oldschool import Chance, Feat, Method


class FeatCards(WayCards[FeatView]):
    noun = "feat"
    label = "Force it"
    action = Action.FORCE

    def draw(self, verdict: Verdict, view: FeatView) -> Drawing:
        fields = []
        match view:
            case HiddenFeat():
                lines = [bare_outcome(verdict), "A hidden roll: the GM has the die."]
            case SecretDoorFeat():
                own = f"{strength_bonus(view.strength)}. The GM has the chance and the die."
                lines = [bare_outcome(verdict), own]
            case FeatTried():
                roll = DieRoll(view.roll.chance, view.roll.face)
                lines = [
                    GIVES_WAY if view.gave_way else chances.outcome(roll),
                    working(view.feat, view.strength, view.modifier, roll.chance),
                ]
                fields = chances.judged_fields(roll)
            case _:
                assert_never(view)
        fields.append(attempt_field(verdict))
        title = words.attempt_title(verdict.who, verdict.door, opens_or_holds(verdict))
        return Drawing(title, lines, fields, verdict_colour(verdict.opened))

    def summary(self, verdict: Verdict, view: FeatView) -> Summary:
        summary = attempt_summary(verdict, "tries", opens_or_holds(verdict))
        if not isinstance(view, FeatTried):
            return summary
        roll = DieRoll(view.roll.chance, view.roll.face)
        return summary._replace(roll=chances.dice(roll), target=chances.target(roll))

    def buttons(self, _verdict: Verdict, _view: FeatView, ref: int) -> list[Button]:
        return [self.retry_button("force", ref)]

    def form(self, ref: int, _system: System) -> Form:
        label = "Strength, as a bonus or a score"
        box = TextBox("strength", label, "+2, or 16", hint=ASKED_ONCE, required=True)
        return Form("Your turn at the door", Action.STRENGTH_FORM, ref, [box])


def strength_bonus(strength: int | None) -> str:
    return "No Strength given, so +0" if strength is None else f"Strength {signed(strength)}"


def working(feat: Feat, strength: int | None, modifier: int, chance: Chance) -> str:
    bonus = strength_bonus(strength)
    if chance.method is Method.TEST:
        return words.working(f"Strength Test on a d20 · {bonus}", {"modifier": modifier})
    base = feat.base if chance.method is Method.PERCENTILE else 1
    if strength:
        bonus += f" adds {words.number(chance.addend - base - modifier)}"
    return words.working(f"Base {base} on a d{chance.sides} · {bonus}", {"modifier": modifier})
