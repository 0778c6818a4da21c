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
    attempt_field,
    attempt_summary,
    bare_outcome,
    cost_of_a_retry,
    opens_or_holds,
)
from bot.cards.words import Summary
from bot.model import limits
from bot.model.doors import describe
from bot.model.rolls import GurpsRoll
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.ways import Forced, ForceView, HiddenForce, SecretDoorForce, Verdict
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

_STRONGER = "A helper is stronger. The strongest should lead, since helpers add only a fifth."
_UNUSED_FP = (
    "The typed `fp` was not used, since a maximum is saved. "
    "`/character set` changes that, and `/fp` spends FP."
)
_WILL_ROLL_DUE = (
    "**A Will roll is due** at 0 FP or less; failure is collapse. Give `will` to have it rolled."
)
_FORCED_ENTRY = {"+0": "DX or less", **{f"+{bonus}": f"DX+{bonus}" for bonus in range(1, 11)}}
_ST = TextBox("st", "ST", "12", hint=ASKED_ONCE, required=True)


class ForceCards(WayCards[ForceView]):
    noun = "forcing"
    label = "Force it"
    action = Action.FORCE

    def draw(self, verdict: Verdict, view: ForceView) -> Drawing:
        match view:
            case HiddenForce():
                return _drawing(verdict, view, ["A hidden roll: the GM has the dice."], [])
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
            summary = attempt_summary(verdict, "tries", opens_or_holds(verdict))
            summary = summary._replace(fp_cost=seen.fp_cost)
        if isinstance(view, HiddenForce):
            return summary
        faces = view.faces if isinstance(view, SecretDoorForce) else view.attempt.faces
        target = str(view.target) if isinstance(view, Forced) else ""
        return summary._replace(roll=str(sum(faces)) if faces else "", target=target)

    def buttons(self, verdict: Verdict, view: ForceView, ref: int) -> list[Button]:
        """A retry, and **Extra Effort…** unless its form could only refuse."""
        seen = _seen(view)
        coming = _next_approach(verdict, view)
        door = view.attempt.door if isinstance(view, Forced) else None
        hopeful = not seen.fatigue.down
        gain: int | None = 0  # What the Extra Effort form starts at, or None for no form.
        if coming and door and coming.target(door) < LOWEST_TARGET:
            hopeful = False
            effort = effort_to_reach(coming, door)
            gain = min(effort.amount, limits.LIKE_BUTTONS - 1) if effort else None
        elif coming and not _can_strain(coming):
            gain = None
        if seen.outcome is Outcome.CANNOT:
            retry = self.button(ref)
        else:
            retry = self.retry_button("force", ref, hopeful=hopeful)
        if gain is None or seen.fatigue.tireless or seen.fatigue.down:
            return [retry]
        return [retry, Button("Extra Effort…", Action.EFFORT, ref, which=gain)]

    def form(self, ref: int, _system: System) -> Form:
        inputs = [
            _ST,
            Menu("skill", "Forced Entry", _FORCED_ENTRY, "No skill"),
            TextBox("lifting", "Extra Lifting ST", "0"),
            TextBox("fp", "Maximum FP", "10", hint="Give it, and you are told when you tire."),
            Checkbox("crowbar", "I am using a crowbar"),
        ]
        return Form("Your turn at the door", Action.STATS_FORM, ref, inputs)


def _seen(view: ForceView) -> HiddenForce:
    return view if isinstance(view, HiddenForce) else view.seen


def _next_approach(verdict: Verdict, view: ForceView) -> Approach | None:
    """The forcer's side of a retry, or None if the viewer may not know it."""
    if isinstance(view, HiddenForce):
        return None
    approach = view.attempt.approach if isinstance(view, Forced) else view.approach
    return replace(approach, fatigue=view.seen.fatigue, earlier=verdict.attempts)


def _can_strain(approach: Approach) -> bool:
    """Whether the smallest Extra Effort would be allowed a Will roll."""
    if approach.strength < 1:
        return False
    will = approach.forcer.will
    if will is None:
        return True
    least = Effort(1, motivated=True)
    return will + least.will_modifier(approach.strength, approach.fatigue) >= LOWEST_TARGET


def effort_form(ref: int, stats: Sheet, gain: int) -> Form:
    """The Extra Effort form, filled in with Will and the least `gain` that could help."""
    cost = "It costs 1 FP. Will is at −1 for each 5%, and for each missing FP."
    inputs = [
        TextBox("effort", "How much more ST?", "+2, or 10%", hint=cost, required=True),
        TextBox("will", "Will", "12", required=True),
        Checkbox("motivated", "Driven by fear, anger or a loved one", hint="+5 to the Will roll."),
    ]
    if stats.st is None:
        inputs.insert(0, _ST)
    will = stats.effective_will
    known = {"effort": f"+{gain}" if gain else "", "will": "" if will is None else str(will)}
    return Form("Extra Effort", Action.EFFORT_FORM, ref, inputs).filled(known)


def _at_secret_door(verdict: Verdict, view: SecretDoorForce) -> Drawing:
    """Draw an attempt for a viewer who may see the score and dice, but not the target."""
    lines = [
        working(view.approach, gain=view.effort.gain if view.effort else 0),
        _STRONGER if view.stronger_helper else "",
        *_will_rolls(view.approach, view.will_roll, view.effort),
    ]
    fields = [chances.score_field(view.score)]
    if view.faces:
        fields.append(Field("Roll", words.faces(view.faces)))
    return _drawing(verdict, view, lines, fields)


def _in_full(verdict: Verdict, view: Forced) -> Drawing:
    """Draw an attempt for a viewer who may know the door's penalty."""
    attempt = view.attempt
    approach = attempt.approach
    gain = attempt.effort.gain if attempt.effort else 0
    lines = [working(approach, attempt.door, view.penalty, gain)]
    if view.stronger_helper:
        lines.append(_STRONGER)
    fields = [chances.target_field(view.target)]
    if attempt.outcome is Outcome.CANNOT:
        title = words.attempt_title(verdict.who, verdict.door, "cannot be tried")
        why = "Too tired" if _rest_needed(approach, view.penalty) else "Out of reach"
        advice = out_of_reach(approach, attempt.door, view.penalty)
        return Drawing(title, [f"🚫 **{why}.**", *lines, *advice], fields)
    lines += _will_rolls(approach, attempt.will_roll, attempt.effort)
    if attempt.faces:
        fields.append(Field("Roll", words.faces(attempt.faces)))
    return _drawing(verdict, view, lines, fields)


def _drawing(verdict: Verdict, view: ForceView, lines: list[str], fields: list[Field]) -> Drawing:
    """Add the title, outcome, fatigue and attempt count that every forcing card has."""
    seen = _seen(view)
    fatigue = seen.fatigue
    who = f"{verdict.who} collapses" if seen.outcome is Outcome.COLLAPSES else verdict.who
    title = words.attempt_title(who, verdict.door, opens_or_holds(verdict))
    lines = [_outcome(verdict, view), *lines]
    if effects := words.fatigue_effects(fatigue):
        lines.append(f"**Now:** {', '.join(effects)}.")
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
    fields = [*fields, attempt_field(verdict, next_try), Field("FP spent", spent)]
    colour = verdict_colour(verdict.opened) if seen.outcome.counted else Colour.NEUTRAL
    return Drawing(title, lines, fields, colour)


def _outcome(verdict: Verdict, view: ForceView) -> str:
    """The card's first line, with the margin if the viewer may know it."""
    if _seen(view).outcome is Outcome.COLLAPSES:
        return words.outcome("too exhausted to try", success=False)
    if not isinstance(view, Forced):
        return bare_outcome(verdict)
    attempt = view.attempt
    if attempt.outcome is Outcome.GIVES_WAY:
        return GIVES_WAY
    if attempt.faces:
        return chances.outcome(GurpsRoll(view.target, attempt.faces))
    return words.outcome("the Extra Effort fails, so there is no roll", success=False)


def working(
    approach: Approach, door: Construction | None = None, penalty: int = 0, gain: int = 0
) -> str:
    """The sum that gave the target, with every term, since Discord can lose a typed word.

    `door` and its `penalty` are given if the viewer may know them. `gain` is from Extra Effort.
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
        # The record does not say whether a door that has only a number was called stuck.
        kind = "door" if door.stuck and door.modifier else describe(door)
        text += f" · {kind} {signed(penalty) if penalty else '(no penalty)'}"
    return words.working(text, {"retry": -approach.earlier, "modifier": approach.modifier})


def _will_rolls(
    approach: Approach, will_roll: SuccessRoll | None, effort: EffortRoll | None
) -> Iterator[str]:
    if will_roll:
        result = "keeps going" if will_roll.success else "collapses"
        yield f"**Exhausted:** Will {will_roll.target}, rolled {will_roll.total}: {result}."
    elif approach.fatigue.exhausted and approach.forcer.will is None:
        yield _WILL_ROLL_DUE
    if effort:
        roll = effort.roll
        if roll.critical_failure:
            result = "it backfires, and the attempt fails"
        elif roll.critical_success:
            result = "gained, at no cost"
        elif roll.success:
            result = "gained, for 1 FP"
        else:
            result = "no gain, and 1 FP spent"
        motivated = " (motivated +5)" if effort.motivated else ""
        yield (
            f"**Extra Effort +{effort.asked}:** Will target {roll.target}{motivated}, "
            f"rolled {roll.total}: {result}."
        )


def out_of_reach(approach: Approach, door: Construction, penalty: int) -> Iterator[str]:
    """Yield lines that explain why a door cannot be tried, and what might help."""
    yield (
        "Under 3 allows no roll, so nothing is spent. It would take a score of "
        f"**{words.number(LOWEST_TARGET - penalty)}**, and this is {words.number(approach.score)}."
    )
    if minutes := _rest_needed(approach, penalty):
        yield f"- `/rest minutes:{minutes}` gives you the strength to try."
    else:
        worth_picking = door.lock and door.unlocked() != door
        yield f"- Such a door is better {'picked or ' if worth_picking else ''}battered down."
        yield "- Others can heave with you: add `helpers`."
    if effort := effort_to_reach(approach, door):
        yield f"- {_effort_advice(approach, effort)}"


def _rest_needed(approach: Approach, penalty: int) -> int:
    """The minutes of rest that would bring the target up to 3, or 0 if rest would not."""
    fatigue = approach.fatigue
    if not (fatigue.very_tired and fatigue.maximum):
        return 0
    most_lost_at_full_strength = 2 * fatigue.maximum // 3
    to_regain = fatigue.lost - most_lost_at_full_strength
    rested = replace(approach, fatigue=fatigue.recover(to_regain))
    return to_regain * MINUTES_PER_FP if rested.score + penalty >= LOWEST_TARGET else 0


def _effort_advice(approach: Approach, effort: Effort) -> str:
    advice = f"Extra Effort of +{effort.amount} could reach 3"
    if effort.motivated:
        advice += " if motivated"
    modifier = effort.will_modifier(approach.strength, approach.fatigue)
    if approach.forcer.will is not None:
        return f"{advice}, on a Will roll of {approach.forcer.will + modifier} or less."
    least = max(LOWEST_TARGET - modifier, 1)
    return f"{advice}, on a roll of Will {signed(modifier)}. That takes Will {least} or more."
