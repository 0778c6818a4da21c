"""Cards of the ways that roll one skill: listening, checking for traps, disarming and picking."""

from typing import ClassVar

from bot.cards import chances, searches, words
from bot.cards.card import Action, Button, Drawing, Field, verdict_colour
from bot.cards.forms import Form, TextBox
from bot.cards.ways.way import (
    WayCards,
    attempt_field,
    attempt_summary,
    bare_outcome,
    cost_of_a_retry,
)
from bot.cards.words import Summary
from bot.model.rolls import GurpsRoll, Roll
from bot.model.searches import SearchView, Source
from bot.model.settings import System
from bot.model.ways import (
    DisarmResult,
    DisarmTried,
    DisarmView,
    HiddenDisarm,
    HiddenPick,
    OwnPick,
    Picked,
    PickResult,
    PickView,
    Verdict,
)
from bot.text import escape
from rules.gurps import LOWEST_TARGET

_RESULTS = {
    PickResult.OPENS: "opens",
    PickResult.TURNS: "is unlocked, and holds",
    PickResult.HOLDS: "holds",
    PickResult.CANNOT: "cannot be tried",
    DisarmResult.DISARMED: "is disarmed",
    DisarmResult.FAILED: "is still set",
    DisarmResult.FUMBLED: "is set off",
}
_SUCCESSES = PickResult.OPENS, DisarmResult.DISARMED
_FAILURES = PickResult.HOLDS, DisarmResult.FAILED
_TURNS = "🔓 **The lock turns, and the door still holds.** Something else keeps it shut."


class _SenseCards(WayCards[SearchView]):
    """The cards of a way that is a search of one door."""

    phrase: ClassVar[str]
    """What the character does, with `{}` for the door."""

    def draw(self, verdict: Verdict, view: SearchView) -> Drawing:
        return searches.draw(view, self.phrase.format(verdict.door))

    def summary(self, verdict: Verdict, view: SearchView) -> Summary:
        return searches.summary(view, self.phrase.format(verdict.door))


class ListenCards(_SenseCards):
    noun = "listening"
    label = "Listen"
    action = Action.LISTEN
    phrase = searches.AT_A_DOOR[Source.SOUND]

    def form(self, ref: int, _system: System) -> Form:
        box = _skill_box("Hearing", "12", advice=", which is usually Per")
        return Form(self.label, Action.LISTEN_FORM, ref, [box])


class TrapCards(_SenseCards):
    noun = "checking for traps"
    label = "Check for traps"
    action = Action.TRAPS
    phrase = searches.AT_A_DOOR[Source.TRAP]

    def form(self, ref: int, _system: System) -> Form:
        box = _skill_box("Per-based Traps", "12", advice=", or Per−5 with no skill")
        return Form(self.label, Action.TRAPS_FORM, ref, [box])


class _MechanismCards(WayCards[PickView | DisarmView]):
    """The cards of a try at a lock or a trap."""

    verb: ClassVar[str]
    mechanism: ClassVar[str]

    def draw(self, verdict: Verdict, view: PickView | DisarmView) -> Drawing:
        seen = _always_seen(view)
        at_a_trap = isinstance(seen, HiddenDisarm)
        subject = f"the trap on {verdict.door}" if at_a_trap else verdict.door
        title = words.attempt_title(verdict.who, subject, _RESULTS[seen.result])
        outcome, working, fields = _roll(verdict, view)
        lines = [_TURNS if seen.result is PickResult.TURNS else outcome, working]
        if isinstance(view, Picked) and view.unapplied:
            lines.append("The lock's `pick` was set for another kind of roll, and was not used.")
        if seen.result is PickResult.CANNOT:
            return Drawing(title, lines, fields)
        may_retry = seen.result in _FAILURES and not seen.one_try
        next_try = cost_of_a_retry(verdict.attempts) if may_retry else ""
        fields.append(attempt_field(verdict, next_try))
        if seen.result is PickResult.TURNS:
            return Drawing(title, lines, fields)
        success = seen.result in _SUCCESSES
        used_up = seen.one_try and not success
        footer = f"Each character gets one try at a {self.mechanism}." if used_up else ""
        return Drawing(title, lines, fields, verdict_colour(success), footer)

    def summary(self, verdict: Verdict, view: PickView | DisarmView) -> Summary:
        result = _always_seen(view).result
        if result is PickResult.CANNOT:
            return Summary(verdict.who, f"cannot pick {verdict.door}")
        turned = result in (PickResult.OPENS, PickResult.TURNS)
        verb = "picks" if turned else f"tries to {self.verb}"
        summary = attempt_summary(verdict, verb, _RESULTS[result].removeprefix("is "))
        own = view.own if isinstance(view, Picked) else view
        if isinstance(own, HiddenPick | HiddenDisarm) or own.roll is None:
            return summary
        judged = _judged(view)
        target = chances.target(judged) if judged else ""
        return summary._replace(roll=str(chances.total(own.roll)), target=target)

    def buttons(self, _verdict: Verdict, view: PickView | DisarmView, ref: int) -> list[Button]:
        seen = _always_seen(view)
        if seen.result not in (*_FAILURES, PickResult.CANNOT):
            return []
        if seen.one_try or seen.result is PickResult.CANNOT:
            return [self.button(ref)]
        judged = _judged(view)
        futile = isinstance(judged, GurpsRoll) and judged.target - 1 < LOWEST_TARGET
        return [self.retry_button(self.verb, ref, hopeful=not futile)]


class DisarmCards(_MechanismCards):
    noun = "disarming"
    label = "Disarm"
    action = Action.DISARM_ROLL
    verb = "disarm"
    mechanism = "trap"

    def form(self, ref: int, system: System) -> Form:
        if system is System.GURPS:
            box = _skill_box("DX-based Traps", "12", advice=", or DX−5 with no skill")
        else:
            box = _skill_box("Remove Traps", "20%, or 1 in 6")
        return Form(self.label, Action.DISARM_FORM, ref, [box])


class PickCards(_MechanismCards):
    noun = "picking"
    label = "Pick the lock"
    action = Action.PICK
    verb = "pick"
    mechanism = "lock"

    def form(self, ref: int, system: System) -> Form:
        if system is System.GURPS:
            box = _skill_box("DX-based Lockpicking", "14", advice=", or DX−5 with no skill")
        else:
            box = _skill_box("Open Locks", "25%, or 2 in 6")
        return Form(self.label, Action.PICK_FORM, ref, [box])


def _always_seen(view: PickView | DisarmView) -> HiddenPick | HiddenDisarm:
    own = view.own if isinstance(view, Picked) else view
    return own if isinstance(own, HiddenPick | HiddenDisarm) else own.seen


def _judged(view: PickView | DisarmView) -> Roll | None:
    """The roll against its true target, if it had one that the viewer may know."""
    if isinstance(view, Picked) and view.own.roll and view.lock is not None:
        return view.own.roll.modified(view.lock)
    return view.roll if isinstance(view, DisarmTried) else None


def _roll(verdict: Verdict, view: PickView | DisarmView) -> tuple[str, str, list[Field]]:
    """The outcome, working and fields for as much of the roll as `view` holds."""
    if isinstance(view, HiddenPick | HiddenDisarm):
        outcome = bare_outcome(verdict) if isinstance(view, HiddenPick) else ""
        return outcome, "A hidden try: the GM has the dice.", []
    own = view.own if isinstance(view, Picked) else view
    lock = (view.lock or 0) if isinstance(view, Picked) else 0
    terms = {"lock": lock, "retry": own.retry, "modifier": own.modifier}
    working = words.working(f"{escape(own.skill)} {chances.level_text(own.level)}", terms)
    if judged := _judged(view):
        return chances.outcome(judged), working, chances.judged_fields(judged)
    if own.roll is None:
        assert isinstance(own.level, int), "an old-school chance is always rolled"
        too_low = own.level + sum(terms.values())
        return "🚫 **Under 3 allows no roll.**", working, [chances.target_field(too_low)]
    fields = [chances.score_field(chances.score(own.roll)), chances.roll_field(own.roll)]
    if isinstance(view, OwnPick):
        return bare_outcome(verdict), working, fields
    return words.outcome("there is nothing here that can be picked", success=False), working, fields


def _skill_box(skill: str, examples: str, advice: str = "") -> TextBox:
    """A form's box for a skill's level, which says how to change the answer afterwards."""
    first_example = examples.partition(",")[0]
    hint = f"Asked once. To change it: /character set skills:{skill} {first_example}"
    return TextBox("skill", skill + advice, examples, hint=hint, required=True)
