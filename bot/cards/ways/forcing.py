"""Cards of an attempt to force a door."""

from dataclasses import replace
from typing import assert_never

from bot.cards import chances, words
from bot.cards.buttons import Action, Button
from bot.cards.card import Colour, Drawing, Field, verdict_colour
from bot.cards.forms import Checkbox, Form, Menu, TextBox
from bot.cards.ways import reach
from bot.cards.ways.way import (
    ASKED_ONCE,
    GIVES_WAY,
    WayCards,
    attempt_count,
    attempt_summary,
    bare_outcome,
    cost_of_a_retry,
)
from bot.cards.words import Summary
from bot.model.doors import describe
from bot.model.rolls import GurpsRoll
from bot.model.settings import System
from bot.model.ways import Forced, ForceView, HiddenForce, SecretDoorForce, Verdict, WayKey
from bot.text import signed
from rules.gurps import (
    CROWBAR,
    LOWEST_TARGET,
    Approach,
    Construction,
    EffortRoll,
    Outcome,
    SuccessRoll,
)

_STRONGER = "A helper is stronger. The strongest should lead, since helpers add only a fifth."
_UNUSED_FP = (
    "The typed `fp` was not used, since a maximum is saved. "
    "`/character set` changes that, and `/fp` spends FP."
)
_FORCED_ENTRY = {"+0": "DX or less", **{f"+{n}": f"DX+{n}" for n in range(1, 11)}}


class ForceCards(WayCards[ForceView]):
    """The cards of forcing."""

    key = WayKey.FORCE
    noun = "forcing"
    label = "Force it"
    action = Action.FORCE

    def draw(self, verdict: Verdict, view: ForceView) -> Drawing:
        """Draw the embed of forcing a door, with as much of the roll as `view` holds."""
        match view:
            case HiddenForce():
                lines = [_outcome(verdict, view), "A hidden roll: the GM has the dice."]
                return _drawing(verdict, view, lines, [])
            case SecretDoorForce():
                return _at_secret_door(verdict, view)
            case Forced():
                return _in_full(verdict, view)
        assert_never(view)

    def summary(self, verdict: Verdict, view: ForceView) -> Summary:
        seen = _seen(view)
        if seen.outcome is Outcome.CANNOT:
            summary = Summary(verdict.who, f"cannot try {verdict.door}")
        elif seen.outcome is Outcome.COLLAPSES:
            summary = Summary(verdict.who, f"collapses at {verdict.door}")
        else:
            summary = attempt_summary(verdict)._replace(fp_cost=seen.fp_cost)
        if isinstance(view, HiddenForce):
            return summary
        faces = view.faces if isinstance(view, SecretDoorForce) else view.attempt.faces
        target = str(view.target) if isinstance(view, Forced) else ""
        return summary._replace(roll=str(sum(faces)) if faces else "", target=target)

    def buttons(self, verdict: Verdict, view: ForceView, ref: int) -> list[Button]:
        seen = _seen(view)
        approach, door = _as_far_as_known(view)
        coming = approach and replace(approach, fatigue=seen.fatigue, earlier=verdict.attempts)
        out_of_reach = coming and door and coming.target(door) < LOWEST_TARGET
        if seen.outcome is Outcome.CANNOT:
            first = self.button(ref)
        else:
            first = self.again("force", ref, hopeful=not (out_of_reach or seen.fatigue.down))
        if seen.fatigue.tireless or seen.fatigue.down:
            return [first]
        return [first, *reach.effort_buttons(coming, door, ref)]

    def form(self, ref: int, _: System) -> Form:
        inputs = [
            TextBox("st", "ST", "12", hint=ASKED_ONCE, required=True),
            Menu("skill", "Forced Entry", _FORCED_ENTRY, "No skill"),
            TextBox("lifting", "Extra Lifting ST", "0"),
            TextBox("fp", "Maximum FP", "10", hint="Give it, and you are told when you tire."),
            Checkbox("crowbar", "I am using a crowbar"),
        ]
        return Form("Your turn at the door", Action.STATS_FORM, ref, inputs)


def _seen(view: ForceView) -> HiddenForce:
    """The part of any view of an attempt that everyone may see."""
    return view if isinstance(view, HiddenForce) else view.seen


def _as_far_as_known(view: ForceView) -> tuple[Approach | None, Construction | None]:
    """The forcer's approach and the door's construction, where the view has them."""
    if isinstance(view, Forced):
        return view.attempt.approach, view.attempt.door
    return view.approach if isinstance(view, SecretDoorForce) else None, None


def _at_secret_door(verdict: Verdict, view: SecretDoorForce) -> Drawing:
    """The embed for a viewer who may see the score and dice, but not the target."""
    fields = [words.score(view.score)]
    if view.faces:
        fields.append(Field("Roll", words.faces(view.faces)))
    lines = [
        _outcome(verdict, view),
        working(view.approach, gain=view.effort.gain if view.effort else 0),
        _STRONGER if view.stronger_helper else "",
        *_will_rolls(view.approach, view.will_roll, view.effort),
    ]
    return _drawing(verdict, view.seen, lines, fields)


def _in_full(verdict: Verdict, view: Forced) -> Drawing:
    """The embed for a viewer who may know the door's penalty."""
    attempt, penalty = view.attempt, view.penalty
    approach, effort = attempt.approach, attempt.effort
    counted = working(approach, (attempt.door, penalty), effort.gain if effort else 0)
    if view.stronger_helper:
        counted += f"\n{_STRONGER}"
    fields = [words.target(view.target)]
    if attempt.outcome is Outcome.CANNOT:
        why = "Too tired" if reach.rest_needed(approach, penalty) else "Out of reach"
        advice = reach.out_of_reach(approach, attempt.door, penalty)
        title = words.verdict(verdict.who, verdict.door, "cannot be tried")
        return Drawing(title, [f"🚫 **{why}.**", counted, *advice], fields)
    if attempt.faces:
        fields.append(Field("Roll", words.faces(attempt.faces)))
    lines = [_outcome(verdict, view), counted, *_will_rolls(approach, attempt.will_roll, effort)]
    return _drawing(verdict, view.seen, lines, fields)


def _outcome(verdict: Verdict, view: ForceView) -> str:
    """The card's first line, with the margin if the viewer may know it."""
    if _seen(view).outcome is Outcome.COLLAPSES:
        return words.outcome(False, "too exhausted to try")
    if not isinstance(view, Forced):
        return bare_outcome(verdict)
    attempt = view.attempt
    if attempt.outcome is Outcome.GIVES_WAY:
        return GIVES_WAY
    if attempt.faces:
        return chances.outcome(GurpsRoll(view.target, attempt.faces))
    return words.outcome(False, "the Extra Effort fails, so there is no roll")


def working(approach: Approach, door: tuple[Construction, int] | None = None, gain: int = 0) -> str:
    """The sum that gave the target, with every term, since Discord can lose a typed word.

    `door` is its construction and penalty, if the viewer may know them.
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
        # The record does not say whether a door that has only a number was called stuck.
        kind = "door" if construction.stuck and construction.modifier else describe(construction)
        text += f" · {kind} {signed(penalty) if penalty else '(no penalty)'}"
    return words.working(text, {"retry": -approach.earlier, "modifier": approach.modifier})


def _will_rolls(
    approach: Approach, will_roll: SuccessRoll | None, effort: EffortRoll | None
) -> list[str]:
    """Lines about the Will rolls for exhaustion and Extra Effort."""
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


def _drawing(verdict: Verdict, seen: HiddenForce, lines: list[str], fields: list[Field]) -> Drawing:
    """Add the title, fatigue and attempt count that every forcing card has."""
    fatigue = seen.fatigue
    who = f"{verdict.who} collapses" if seen.outcome is Outcome.COLLAPSES else verdict.who
    title = words.verdict(who, verdict.door, "opens" if verdict.opened else "holds")
    if states := words.condition(fatigue):
        lines.append(f"**Now:** {', '.join(states)}.")
    if seen.unused_fp:
        lines.append(_UNUSED_FP)
    if seen.ht_roll_due:
        lines.append("**Roll HT** against a lasting injury from the Extra Effort.")
    spent = str(verdict.fp_spent)
    if fatigue.tireless:
        spent += " (never tires)"
    elif fatigue.current is not None:
        spent += f" ({words.number(fatigue.current)}/{fatigue.maximum} left)"
    next_try = "" if fatigue.down else cost_of_a_retry(verdict.attempts, tires=not fatigue.tireless)
    fields += [attempt_count(verdict, next_try), Field("FP spent", spent)]
    colour = verdict_colour(verdict.opened) if seen.outcome.counted else Colour.NEUTRAL
    return Drawing(title, lines, fields, colour)
