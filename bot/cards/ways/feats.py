"""Cards of an old-school feat of strength."""

from typing import assert_never

from bot.cards import chances, words
from bot.cards.card import Action, Button, Drawing, Field, verdict_colour
from bot.cards.forms import Form, TextBox
from bot.cards.ways.way import (
    ASKED_ONCE,
    GIVES_WAY,
    WayCards,
    attempt_count,
    attempt_summary,
    bare_outcome,
)
from bot.cards.words import Summary
from bot.model.rolls import DieRoll
from bot.model.settings import System
from bot.model.ways import FeatTried, FeatView, HiddenFeat, SecretDoorFeat, Verdict, WayKey
from bot.text import signed
from rules.oldschool import Chance, Feat, Method


class FeatCards(WayCards[FeatView]):
    """The cards of a feat."""

    key = WayKey.FEAT
    noun = "feat"
    label = "Force it"
    action = Action.FORCE

    def draw(self, verdict: Verdict, view: FeatView) -> Drawing:
        """Draw the embed of a feat of strength, with as much of its roll as `view` holds."""
        match view:
            case HiddenFeat():
                lines = [bare_outcome(verdict), "A hidden roll: the GM has the die."]
                return _drawing(verdict, lines, [])
            case SecretDoorFeat():
                own = f"{strength_bonus(view.strength)}. The GM has the chance and the die."
                return _drawing(verdict, [bare_outcome(verdict), own], [])
            case FeatTried():
                roll = DieRoll(view.roll.chance, view.roll.face)
                lines = [
                    GIVES_WAY if view.gave_way else chances.outcome(roll),
                    working(view.feat, view.strength, view.modifier, roll.chance),
                ]
                return _drawing(verdict, lines, chances.judged(roll))
        assert_never(view)

    def summary(self, verdict: Verdict, view: FeatView) -> Summary:
        if not isinstance(view, FeatTried):
            return attempt_summary(verdict)
        roll = DieRoll(view.roll.chance, view.roll.face)
        return attempt_summary(verdict)._replace(
            roll=chances.dice(roll), target=chances.target(roll)
        )

    def buttons(self, _: Verdict, view: FeatView, ref: int) -> list[Button]:  # noqa: ARG002
        return [self.again("force", ref)]

    def form(self, ref: int, _: System) -> Form:
        box = TextBox(
            "strength",
            "Strength, as a bonus or a score",
            "+2, or 16",
            hint=ASKED_ONCE,
            required=True,
        )
        return Form("Your turn at the door", Action.STRENGTH_FORM, ref, [box])


def strength_bonus(strength: int | None) -> str:
    """The Strength bonus that a feat used, in words."""
    return "No Strength given, so +0" if strength is None else f"Strength {signed(strength)}"


def working(feat: Feat, strength: int | None, modifier: int, chance: Chance) -> str:
    """The sum that gave a feat's chance."""
    bonus = strength_bonus(strength)
    if chance.method is Method.TEST:
        return words.working(f"Strength Test on a d20 · {bonus}", {"modifier": modifier})
    base = feat.base if chance.method is Method.PERCENTILE else 1
    if strength:
        bonus += f" adds {words.number(chance.addend - base - modifier)}"
    return words.working(f"Base {base} on a d{chance.sides} · {bonus}", {"modifier": modifier})


def _drawing(verdict: Verdict, lines: list[str], fields: list[Field]) -> Drawing:
    """Add the title, colour and attempt count that every feat's card has."""
    title = words.verdict(verdict.who, verdict.door, "opens" if verdict.opened else "holds")
    fields.append(attempt_count(verdict))
    return Drawing(title, lines, fields, verdict_colour(verdict.opened))
