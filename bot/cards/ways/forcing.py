"""An attempt to force a door."""

from typing import assert_never

from bot.cards import words
from bot.cards.buttons import Action, Button
from bot.cards.card import Colour, Drawing, Field, sentence, verdict_colour
from bot.cards.forms import Form, Line, Menu, Tick
from bot.cards.summary import Summary
from bot.cards.ways.way import ASKED_ONCE, WayCards, again, attempt_summary
from bot.model.doors import describe
from bot.model.settings import System
from bot.model.ways import Verdict, WayKey
from bot.model.ways.forcing import ForceView, HiddenForce, OpenForce, SecretDoorForce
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

_FORCED_ENTRY = {"+0": "DX or less", **{f"+{n}": f"DX+{n}" for n in range(1, 11)}}


class ForceCards(WayCards[ForceView]):
    key = WayKey.FORCE
    noun = "forcing"
    label = "Force it"
    action = Action.FORCE

    def draw(self, verdict: Verdict, view: ForceView) -> Drawing:
        match view:
            case HiddenForce():
                return _drawing(verdict, view, ["A hidden roll: the GM has the dice."], [])
            case SecretDoorForce():
                return _at_secret_door(verdict, view)
            case OpenForce():
                return _in_full(verdict, view)
        assert_never(view)

    def summary(self, verdict: Verdict, view: ForceView) -> Summary:
        verb = {Outcome.CANNOT: "cannot try", Outcome.COLLAPSES: "collapses at"}.get(
            _seen(view).outcome
        )
        summary = (
            Summary(verdict.who, f"{verb} {verdict.door}") if verb else attempt_summary(verdict)
        )
        if isinstance(view, HiddenForce):
            return summary
        faces = view.faces if isinstance(view, SecretDoorForce) else view.forced.attempt.faces
        target = str(view.forced.target) if isinstance(view, OpenForce) else ""
        return summary._replace(roll=str(sum(faces)) if faces else "", target=target)

    def buttons(self, verdict: Verdict, view: ForceView, ref: int) -> list[Button]:
        seen = _seen(view)
        cost = "" if seen.fatigue.tireless else ", 1 FP"
        label = (
            f"Try again ({signed(-verdict.attempts)}{cost})" if verdict.attempts else "Try again"
        )
        buttons = [] if seen.outcome is Outcome.CANNOT else [again(label, ref)]
        if not seen.fatigue.tireless:
            buttons.append(Button("Extra Effort…", Action.EFFORT, ref))
        return buttons

    def form(self, ref: int, _: System) -> Form:
        blanks = [
            Line("st", "ST", "12", hint=ASKED_ONCE, required=True),
            Menu("skill", "Forced Entry", _FORCED_ENTRY, "No skill"),
            Line("lifting", "Extra Lifting ST", "0"),
            Line("fp", "Maximum FP", "10", hint="Give it, and you are told when you tire."),
            Tick("crowbar", "I am using a crowbar"),
        ]
        return Form("Your turn at the door", Action.STATS_FORM, ref, blanks)


def _seen(view: ForceView) -> HiddenForce:
    return view if isinstance(view, HiddenForce) else view.seen


def _at_secret_door(verdict: Verdict, view: SecretDoorForce) -> Drawing:
    fields = [Field("Score", str(view.score))]
    if view.faces:
        fields.append(Field("Roll", words.faces(view.faces)))
    lines = [
        working(view.approach, gain=view.effort.gain if view.effort else 0),
        *_will_rolls(view.approach, view.will_roll, view.effort),
        words.HIDDEN_PENALTY,
    ]
    return _drawing(verdict, view.seen, lines, fields)


def _in_full(verdict: Verdict, view: OpenForce) -> Drawing:
    attempt, target = view.forced.attempt, view.forced.target
    approach, effort = attempt.approach, attempt.effort
    lines = [working(approach, (attempt.door, view.forced.penalty), effort.gain if effort else 0)]
    fields = [words.target(target)]
    if attempt.outcome is Outcome.CANNOT:
        title = words.verdict(verdict.who, verdict.door, "cannot be tried")
        return Drawing(
            title, [*lines, *out_of_reach(approach, attempt.door, view.forced.penalty)], fields
        )
    lines += _will_rolls(approach, attempt.will_roll, effort)
    if attempt.faces:
        fields.append(Field("Roll", words.faces(attempt.faces)))
    if attempt.outcome is Outcome.GIVES_WAY:
        lines.append("The roll fails, but a stuck door gives way, noisily.")
    footer = ""
    if attempt.faces and target >= LOWEST_TARGET:
        footer = f"{sentence(words.margin(SuccessRoll(target, attempt.faces)))}."
    elif target < LOWEST_TARGET and attempt.outcome is Outcome.HOLDS:
        footer = "Under 3, no roll could open it."
    return _drawing(verdict, view.seen, lines, fields, footer)


def working(approach: Approach, door: tuple[Construction, int] | None = None, gain: int = 0) -> str:
    """Everything that was counted, since Discord can lose a bare word on the way.

    `door` comes with its penalty.
    """
    forcer = approach.forcer
    text = words.working(f"ST {forcer.st}", {"Lifting ST": forcer.lifting})
    if approach.fatigue.very_tired:
        text += f" · halved to {approach.strength} by fatigue"
    if forcer.skill < 0:
        text += f" · Forced Entry {signed(forcer.skill)} not used"
    terms = {
        "Extra Effort": gain,
        "helpers": approach.help,
        "Forced Entry": max(forcer.skill, 0),
        "crowbar": CROWBAR if forcer.crowbar else 0,
    }
    text = words.working(text, terms)
    if door:
        construction, penalty = door
        text += f" · {describe(construction)} {signed(penalty) if penalty else '(no penalty)'}"
    return words.working(text, {"retry": -approach.earlier, "modifier": approach.modifier})


def out_of_reach(approach: Approach, door: Construction, penalty: int) -> list[str]:
    advice = (
        f"Under 3 allows no roll, so nothing is spent. It would take a score of "
        f"**{LOWEST_TARGET - penalty}**, and this is {signed(approach.score).lstrip('+')}. "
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


def _drawing(
    verdict: Verdict, seen: HiddenForce, lines: list[str], fields: list[Field], footer: str = ""
) -> Drawing:
    fatigue = seen.fatigue
    who = f"{verdict.who} collapses" if seen.outcome is Outcome.COLLAPSES else verdict.who
    title = words.verdict(who, verdict.door, "opens" if verdict.opened else "holds")
    if states := words.condition(fatigue):
        lines.append(f"**Now:** {', '.join(states)}.")
    if seen.ht_roll_due:
        lines.append("**Roll HT** against a lasting injury from the Extra Effort.")
    spent = str(verdict.fp_spent)
    if fatigue.maximum is not None:
        spent += (
            " (never tires)" if fatigue.tireless else f" ({fatigue.current}/{fatigue.maximum} left)"
        )
    fields += [Field("Attempt", str(verdict.attempts)), Field("FP spent", spent)]
    colour = verdict_colour(verdict.opened) if seen.outcome.counted else Colour.NEUTRAL
    return Drawing(title, lines, fields, colour, footer)


def effort_form(ref: int, will: int | None, gain: int) -> Form:
    """`gain` is the least that could help, where any is needed."""
    cost = "It costs 1 FP. Will is at −1 for each 5%, and for each missing FP."
    blanks = [
        Line("effort", "How much more ST?", "+2, or 10%", hint=cost, required=True),
        Line("will", "Will", "12", required=True),
        Tick("motivated", "Driven by fear, anger or a loved one", hint="+5 to the Will roll."),
    ]
    known = {"effort": f"+{gain}" if gain else "", "will": "" if will is None else str(will)}
    return Form("Extra Effort", Action.EFFORT_FORM, ref, blanks).filled(known)
