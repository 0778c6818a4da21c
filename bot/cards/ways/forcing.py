"""Cards of an attempt to force a door, with advice for one whose target is under 3."""

from collections.abc import Iterator
from dataclasses import replace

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
from bot.model.doors import describe
from bot.model.rolls import GurpsRoll
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.ways import Forced, ForceView, HiddenForce, Verdict
from bot.text import signed
from rules.gurps import (
    CROWBAR,
    LOWEST_TARGET,
    Approach,
    Construction,
    EffortRoll,
    Fatigue,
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
        seen = _always_seen(view)
        lines, fields = _roll(view)
        if isinstance(view, Forced) and seen.outcome is Outcome.CANNOT:
            title = words.attempt_title(verdict.who, verdict.door, "cannot be tried")
            advice = out_of_reach(view.attempt.approach, view.attempt.door, view.penalty)
            return Drawing(title, ["🚫 **Out of reach.**", *lines, *advice], fields)
        who = f"{verdict.who} collapses" if seen.outcome is Outcome.COLLAPSES else verdict.who
        return Drawing(
            title=words.attempt_title(who, verdict.door, opens_or_holds(verdict)),
            lines=[_outcome(verdict, view), *lines, *_aftermath(seen)],
            fields=[*fields, *_cost_fields(verdict, seen.fatigue)],
            colour=verdict_colour(verdict.opened) if seen.outcome.counted else Colour.NEUTRAL,
        )

    def summary(self, verdict: Verdict, view: ForceView) -> Summary:
        seen = _always_seen(view)
        if seen.outcome is Outcome.CANNOT:
            summary = Summary(verdict.who, f"cannot try {verdict.door}")
        elif seen.outcome is Outcome.COLLAPSES:
            summary = Summary(verdict.who, f"collapses at {verdict.door}")
        else:
            summary = attempt_summary(verdict, "tries", opens_or_holds(verdict))
            summary = summary._replace(fp_cost=seen.fp_cost)
        if isinstance(view, HiddenForce):
            return summary
        faces = view.attempt.faces if isinstance(view, Forced) else view.faces
        target = str(view.target) if isinstance(view, Forced) else ""
        return summary._replace(roll=str(sum(faces)) if faces else "", target=target)

    def buttons(self, verdict: Verdict, view: ForceView, ref: int) -> list[Button]:
        """A retry, and **Extra Effort…** unless that is known to be of no use."""
        seen = _always_seen(view)
        hopeful = not seen.fatigue.down
        may_strain = hopeful and not seen.fatigue.tireless
        if isinstance(view, Forced):
            door = view.attempt.door
            coming = replace(view.attempt.approach, fatigue=seen.fatigue, earlier=verdict.attempts)
            if coming.target(door) < LOWEST_TARGET:
                hopeful = False
                may_strain = may_strain and effort_to_reach(coming, door) is not None
        if seen.outcome is Outcome.CANNOT:
            retry = self.button(ref)
        else:
            retry = self.retry_button("force", ref, hopeful=hopeful)
        return [retry, Button("Extra Effort…", Action.EFFORT, ref)] if may_strain else [retry]

    def form(self, ref: int, _system: System) -> Form:
        inputs = [
            _ST,
            Menu("skill", "Forced Entry", _FORCED_ENTRY, "No skill"),
            TextBox("lifting", "Extra Lifting ST", "0"),
            TextBox("fp", "Maximum FP", "10", hint="Give it, and you are told when you tire."),
            Checkbox("crowbar", "I am using a crowbar"),
        ]
        return Form("Your turn at the door", Action.STATS_FORM, ref, inputs)


def _always_seen(view: ForceView) -> HiddenForce:
    return view if isinstance(view, HiddenForce) else view.seen


def effort_form(ref: int, stats: Sheet) -> Form:
    cost = "It costs 1 FP. Will is at −1 for each 5%, and for each missing FP."
    inputs = [
        TextBox("effort", "How much more ST?", "+2, or 10%", hint=cost, required=True),
        TextBox("will", "Will", "12", required=True),
        Checkbox("motivated", "Driven by fear, anger or a loved one", hint="+5 to the Will roll."),
    ]
    if stats.st is None:
        inputs.insert(0, _ST)
    will = stats.effective_will
    form = Form("Extra Effort", Action.EFFORT_FORM, ref, inputs)
    return form if will is None else form.filled({"will": str(will)})


def _roll(view: ForceView) -> tuple[list[str], list[Field]]:
    """The lines and fields for as much of the roll as `view` holds."""
    if isinstance(view, HiddenForce):
        return ["A hidden roll: the GM has the dice."], []
    own = view.attempt if isinstance(view, Forced) else view
    gain = own.effort.gain if own.effort else 0
    if isinstance(view, Forced):
        lines = [working(own.approach, view.attempt.door, view.penalty, gain)]
        fields = [chances.target_field(view.target)]
    else:
        lines = [working(own.approach, gain=gain)]
        fields = [chances.score_field(view.score)]
    if view.stronger_helper:
        lines.append(_STRONGER)
    if view.seen.outcome is not Outcome.CANNOT:
        lines += _will_rolls(own.approach, own.will_roll, own.effort)
    if own.faces:
        fields.append(Field("Roll", words.faces(own.faces)))
    return lines, fields


def _aftermath(seen: HiddenForce) -> Iterator[str]:
    if effects := words.fatigue_effects(seen.fatigue):
        yield f"**Now:** {', '.join(effects)}."
    if seen.unused_fp:
        yield _UNUSED_FP
    if seen.ht_roll_due:
        yield "**Roll HT** against a lasting injury from the Extra Effort."


def _cost_fields(verdict: Verdict, fatigue: Fatigue) -> list[Field]:
    spent = str(verdict.fp_spent)
    if fatigue.tireless:
        spent += " (never tires)"
    elif fatigue.current is not None:
        spent += f" ({words.number(fatigue.current)}/{fatigue.maximum} left)"
    next_try = "" if fatigue.down else cost_of_a_retry(verdict.attempts, tires=not fatigue.tireless)
    return [attempt_field(verdict, next_try), Field("FP spent", spent)]


def _outcome(verdict: Verdict, view: ForceView) -> str:
    """The card's first line, with the margin if the viewer may know it."""
    if _always_seen(view).outcome is Outcome.COLLAPSES:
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
    rested = replace(approach, fatigue=approach.fatigue.recover(approach.fatigue.lost))
    if rested.score + penalty >= LOWEST_TARGET:
        yield "- You are very tired, and `/rest` would give you the strength to try."
    worth_picking = door.lock and door.unlocked() != door
    yield f"- Such a door is better {'picked or ' if worth_picking else ''}battered down."
    yield "- Others can heave with you: add `helpers`."
    if effort := effort_to_reach(approach, door):
        if_motivated = " if motivated" if effort.motivated else ""
        yield f"- Extra Effort of +{effort.amount} could reach 3{if_motivated}."
