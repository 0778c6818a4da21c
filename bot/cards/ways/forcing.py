"""Cards of an attempt to force a door, with advice for one whose target is under 3."""

from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

from bot.cards import chances, words
from bot.cards.card import Action, Button, Colour, Drawing, Field, verdict_colour
from bot.cards.forms import Checkbox, Form, Menu, TextBox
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
from bot.model import limits
from bot.model.doors import describe
from bot.model.rolls import GurpsRoll
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.ways import Forced, ForceView, HiddenForce, SecretDoorForce, Verdict, WayKey
from bot.text import signed
from rules.gurps import (
    CROWBAR,
    LOWEST_TARGET,
    MINUTES_PER_FP,
    Approach,
    Construction,
    Effort,
    EffortRoll,
    Outcome,
    SuccessRoll,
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
        return [first, *effort_buttons(coming, door, ref)]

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
        why = "Too tired" if rest_needed(approach, penalty) else "Out of reach"
        advice = out_of_reach(approach, attempt.door, penalty)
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
