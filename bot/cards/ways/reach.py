"""Advice and buttons for a door whose target is under 3: rest, Extra Effort, or another way."""

from collections.abc import Iterator
from dataclasses import replace

from bot.cards import words
from bot.cards.buttons import Action, Button
from bot.cards.forms import Checkbox, Form, TextBox
from bot.cards.ways.way import ASKED_ONCE
from bot.model import limits
from bot.model.sheet import Sheet
from bot.text import signed
from rules.gurps import (
    LOWEST_TARGET,
    MINUTES_PER_FP,
    Approach,
    Construction,
    Effort,
    effort_to_reach,
)


def out_of_reach(approach: Approach, door: Construction, penalty: int) -> list[str]:
    """Lines that explain why a door cannot be tried, and what might help."""
    why = (
        f"Under 3 allows no roll, so nothing is spent. It would take a score of "
        f"**{words.number(LOWEST_TARGET - penalty)}**, and this is {words.number(approach.score)}."
    )
    return [why, *(f"- {advice}" for advice in _advice(approach, door, penalty))]


def _advice(approach: Approach, door: Construction, penalty: int) -> Iterator[str]:
    """Yield a sentence for each thing that might help at a door too strong to try."""
    if minutes := rest_needed(approach, penalty):
        yield f"`/rest minutes:{minutes}` gives you the strength to try."
    else:
        worth_picking = door.lock and door.unlocked() != door
        yield f"Such a door is better {'picked or ' if worth_picking else ''}battered down."
        yield "Others can heave with you: add `helpers`."
    if effort := effort_to_reach(approach, door):
        yield _effort_advice(approach, effort)


def rest_needed(approach: Approach, penalty: int) -> int:
    """The minutes of rest that would bring the target up to 3, or 0 if rest would not."""
    fatigue = approach.fatigue
    if not (fatigue.very_tired and fatigue.maximum):
        return 0
    short = fatigue.lost - 2 * fatigue.maximum // 3
    rested = replace(approach, fatigue=fatigue.recover(short))
    return short * MINUTES_PER_FP if rested.score + penalty >= LOWEST_TARGET else 0


def _effort_advice(approach: Approach, effort: Effort) -> str:
    """A sentence about the Extra Effort that could bring the target up to 3."""
    modifier = effort.will_modifier(approach.strength, approach.fatigue)
    advice = f"Extra Effort of +{effort.amount} could reach 3"
    advice += " if motivated" if effort.motivated else ""
    if (will := approach.forcer.will) is not None:
        return f"{advice}, on a Will roll of {will + modifier} or less."
    least = max(LOWEST_TARGET - modifier, 1)
    return f"{advice}, on a roll of Will {signed(modifier)}. That takes Will {least} or more."


def effort_buttons(coming: Approach | None, door: Construction | None, ref: int) -> list[Button]:
    """The **Extra Effort…** button, unless its form could only refuse.

    `coming` is the next attempt's approach. It and `door` are None if the viewer may not know them.
    """
    gain = 0
    if coming and door and coming.target(door) < LOWEST_TARGET:
        if (effort := effort_to_reach(coming, door)) is None:
            return []
        gain = min(effort.amount, limits.LIKE_BUTTONS - 1)
    elif coming and not _can_strain(coming):
        return []
    return [Button("Extra Effort…", Action.EFFORT, ref, which=gain)]


def _can_strain(approach: Approach) -> bool:
    """Whether the smallest Extra Effort would be allowed a Will roll."""
    will, strength = approach.forcer.will, approach.strength
    if strength < 1 or will is None:
        return strength >= 1
    least = Effort(1, motivated=True)
    return will + least.will_modifier(strength, approach.fatigue) >= LOWEST_TARGET


def effort_form(ref: int, stats: Sheet, gain: int) -> Form:
    """The Extra Effort form, filled in with Will and the least `gain` that could help."""
    cost = "It costs 1 FP. Will is at −1 for each 5%, and for each missing FP."
    inputs = [
        TextBox("effort", "How much more ST?", "+2, or 10%", hint=cost, required=True),
        TextBox("will", "Will", "12", required=True),
        Checkbox("motivated", "Driven by fear, anger or a loved one", hint="+5 to the Will roll."),
    ]
    if stats.st is None:
        inputs.insert(0, TextBox("st", "ST", "12", hint=ASKED_ONCE, required=True))
    will = stats.effective_will
    known = {"effort": f"+{gain}" if gain else "", "will": "" if will is None else str(will)}
    return Form("Extra Effort", Action.EFFORT_FORM, ref, inputs).filled(known)
