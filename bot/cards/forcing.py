"""An attempt to force a door."""

from bot.cards import words
from bot.cards.buttons import Action
from bot.cards.card import Colour, Drawing, Field, sentence, verdict_colour
from bot.cards.forms import Blank, Form
from bot.model.doors import describe
from bot.model.views import ForceVerdict, OpenForce, SecretDoorForce
from bot.text import signed
from rules.gurps import (
    CROWBAR,
    LOWEST_TARGET,
    Approach,
    Construction,
    EffortRoll,
    Outcome,
    SuccessRoll,
    effort_to_reach,
)


def hidden(verdict: ForceVerdict) -> Drawing:
    return _drawing(verdict, ["A hidden roll: the GM has the dice."], [])


def at_secret_door(view: SecretDoorForce) -> Drawing:
    gain = view.effort.gain if view.effort else 0
    fields = [Field("Score", str(view.approach.score + gain))]
    if view.faces:
        fields.append(Field("Roll", words.faces(view.faces)))
    lines = [
        working(view.approach, gain=gain),
        *_will_rolls(view.approach, view.will_roll, view.effort),
    ]
    return _drawing(view.verdict, lines, fields, words.earlier(view.earlier))


def in_full(view: OpenForce) -> Drawing:
    attempt, verdict = view.attempt, view.verdict
    approach, effort = attempt.approach, attempt.effort
    lines = [working(approach, attempt.door, effort.gain if effort else 0)]
    fields = [words.target(attempt.target)]
    if attempt.outcome is Outcome.CANNOT:
        title = words.verdict(verdict.who, verdict.door, "cannot be tried")
        return Drawing(title, [*lines, *out_of_reach(approach, attempt.door)], fields)
    lines += _will_rolls(approach, attempt.will_roll, effort)
    if attempt.faces:
        fields.append(Field("Roll", words.faces(attempt.faces)))
    if attempt.outcome is Outcome.GIVES_WAY:
        lines.append("The roll fails, but a stuck door gives way, noisily.")
    footer = []
    if roll := attempt.roll:
        footer.append(f"{sentence(words.margin(roll))}.")
    elif attempt.target < LOWEST_TARGET and attempt.outcome is Outcome.HOLDS:
        footer.append("Under 3, no roll could open it.")
    return _drawing(verdict, lines, fields, *footer, words.earlier(view.earlier))


def working(approach: Approach, door: Construction | None = None, gain: int = 0) -> str:
    """Everything that was counted, since Discord can lose a bare word on the way."""
    forcer = approach.forcer
    text = words.working(f"ST {forcer.st}", {"Lifting ST": forcer.lifting})
    if approach.fatigue.very_tired:
        text += f" · halved to {approach.strength} by fatigue"
    if forcer.skill < 0:
        text += f" · Forced Entry {signed(forcer.skill)} not used"
    terms = {
        "Extra Effort": gain,
        "Forced Entry": max(forcer.skill, 0),
        "crowbar": CROWBAR * forcer.crowbar,
    }
    text = words.working(text, terms)
    if door:
        text += f" · {describe(door)} {signed(door.penalty) if door.penalty else '(no penalty)'}"
    return words.working(text, {"retry": -approach.earlier, "modifier": approach.modifier})


def out_of_reach(approach: Approach, door: Construction) -> list[str]:
    advice = (
        f"Under 3 allows no roll, so nothing is spent. It would take a score of "
        f"**{LOWEST_TARGET - door.penalty}**, and this is {signed(approach.score).lstrip('+')}. "
        "Such a door is better picked or battered down."
    )
    lines = [advice]
    if effort := effort_to_reach(approach, door):
        modifier = signed(effort.will_modifier(approach.strength, approach.fatigue))
        only = " if motivated" if effort.motivated else ""
        lines.append(
            f"Extra Effort of +{effort.amount} could reach 3{only}, on a roll of Will {modifier}."
        )
    return lines


def _will_rolls(
    approach: Approach, will_roll: SuccessRoll | None, effort: EffortRoll | None
) -> list[str]:
    lines = []
    if will_roll:
        result = "keeps going" if will_roll.success else "collapses"
        lines.append(f"**Exhausted:** Will {will_roll.target}, rolled {will_roll.total}: {result}.")
    elif approach.fatigue.exhausted and approach.forcer.will is None:
        lines.append(
            "**A Will roll is due** at 0 FP or less; failure is collapse. "
            "Give `will` to have it rolled."
        )
    if effort:
        roll = effort.roll
        if roll.critical_failure:
            result = "it backfires, and the attempt fails"
        elif roll.success:
            result = "gained, at no cost" if roll.critical_success else "gained, for 1 FP"
        else:
            result = "no gain, and 1 FP spent"
        motivated = " (motivated +5)" if effort.motivated else ""
        lines.append(
            f"**Extra Effort +{effort.asked}:** Will target {roll.target}{motivated}, "
            f"rolled {roll.total}: {result}."
        )
    return lines


def _drawing(verdict: ForceVerdict, lines: list[str], fields: list[Field], *footer: str) -> Drawing:
    fatigue = verdict.fatigue
    who = verdict.who + " collapses" * (verdict.outcome is Outcome.COLLAPSES)
    title = words.verdict(who, verdict.door, "opens" if verdict.outcome.opened else "holds")
    if states := words.condition(fatigue):
        lines.append(f"**Now:** {', '.join(states)}.")
    if verdict.ht_roll_due:
        lines.append("**Roll HT** against a lasting injury from the Extra Effort.")
    spent = str(verdict.fp_spent)
    if fatigue.maximum is not None:
        spent += (
            " (never tires)" if fatigue.tireless else f" ({fatigue.current}/{fatigue.maximum} left)"
        )
    fields += [Field("Attempt", str(verdict.attempts)), Field("FP spent", spent)]
    colour = verdict_colour(verdict.outcome.opened) if verdict.outcome.counted else Colour.NEUTRAL
    return Drawing(title, lines, fields, colour, " ".join(filter(None, footer)))


def retry_label(verdict: ForceVerdict) -> str:
    if not verdict.attempts:
        return "Try again"
    return f"Try again ({signed(-verdict.attempts)}{'' if verdict.fatigue.tireless else ', 1 FP'})"


def effort_form(ref: int, will: int | None) -> Form:
    blanks = [
        Blank("effort", "How much more ST?", "+2, or 10%", required=True),
        Blank("will", "Will", "12", required=True, default=None if will is None else str(will)),
        Blank("motivated", "Driven by fear, anger or a loved one?", "yes, for +5 to the Will roll"),
    ]
    return Form("Extra Effort", Action.EFFORT_FORM, ref, blanks)


def stats_form(ref: int) -> Form:
    blanks = [
        Blank("st", "ST", "12", required=True),
        Blank("skill", "Forced Entry, relative to DX", "+1"),
        Blank("lifting", "Lifting ST", "0"),
        Blank("crowbar", "Using a crowbar?", "yes or no"),
        Blank("fp", "Maximum FP", "10"),
    ]
    return Form("Your turn at the door", Action.STATS_FORM, ref, blanks)
