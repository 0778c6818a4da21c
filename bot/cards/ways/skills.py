"""Cards of the ways that roll one skill: listening, checking for traps, disarming and picking."""

from dataclasses import replace
from typing import ClassVar, assert_never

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

_DISARM_RESULTS = {
    DisarmResult.DISARMED: "disarmed",
    DisarmResult.FAILED: "still set",
    DisarmResult.FUMBLED: "set off",
}
_PICK_RESULTS = {
    PickResult.OPENS: "opens",
    PickResult.TURNS: "is unlocked, and holds",
    PickResult.HOLDS: "holds",
    PickResult.CANNOT: "cannot be tried",
}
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


class DisarmCards(WayCards[DisarmView]):
    noun = "disarming"
    label = "Disarm"
    action = Action.DISARM_ROLL

    def draw(self, verdict: Verdict, view: DisarmView) -> Drawing:
        seen = self._seen(view)
        if isinstance(view, DisarmTried):
            skill = f"{escape(view.skill)} {chances.level_text(view.level)}"
            working = words.working(skill, {"retry": view.retry, "modifier": view.modifier})
            lines = [chances.outcome(view.roll), working]
            fields = chances.judged_fields(view.roll)
        else:
            lines = ["A hidden try: the GM has the dice."]
            fields = []
        may_retry = seen.result is DisarmResult.FAILED and not seen.one_try
        next_try = cost_of_a_retry(verdict.attempts) if may_retry else ""
        fields.append(attempt_field(verdict, next_try))
        result = f"is {_DISARM_RESULTS[seen.result]}"
        title = words.attempt_title(verdict.who, f"the trap on {verdict.door}", result)
        success = seen.result is DisarmResult.DISARMED
        footer = "Each character gets one try at a trap." if seen.one_try and not success else ""
        return Drawing(title, lines, fields, verdict_colour(success), footer)

    def summary(self, verdict: Verdict, view: DisarmView) -> Summary:
        result = _DISARM_RESULTS[self._seen(view).result]
        summary = attempt_summary(verdict, "tries to disarm", result)
        if isinstance(view, HiddenDisarm):
            return summary
        roll = view.roll
        return summary._replace(roll=str(chances.total(roll)), target=chances.target(roll))

    def buttons(self, _verdict: Verdict, view: DisarmView, ref: int) -> list[Button]:
        seen = self._seen(view)
        if seen.result is not DisarmResult.FAILED:
            return []
        if seen.one_try:
            return [self.button(ref)]
        hopeful = isinstance(view, HiddenDisarm) or _retry_could_succeed(view.roll)
        return [self.retry_button("disarm", ref, hopeful=hopeful)]

    def form(self, ref: int, system: System) -> Form:
        if system is System.GURPS:
            box = _skill_box("DX-based Traps", "12", advice=", or DX−5 with no skill")
        else:
            box = _skill_box("Remove Traps", "20%, or 1 in 6")
        return Form(self.label, Action.DISARM_FORM, ref, [box])

    def _seen(self, view: DisarmView) -> HiddenDisarm:
        return view if isinstance(view, HiddenDisarm) else view.seen


class PickCards(WayCards[PickView]):
    noun = "picking"
    label = "Pick the lock"
    action = Action.PICK

    def draw(self, verdict: Verdict, view: PickView) -> Drawing:
        seen = self._seen(view)
        outcome, lines, fields = _pick_roll(verdict, view)
        if seen.result is PickResult.TURNS:
            outcome = _TURNS
        if seen.result is not PickResult.CANNOT:
            may_retry = seen.result is PickResult.HOLDS and not seen.one_try
            next_try = cost_of_a_retry(verdict.attempts) if may_retry else ""
            fields.append(attempt_field(verdict, next_try))
        title = words.attempt_title(verdict.who, verdict.door, _PICK_RESULTS[seen.result])
        drawing = Drawing(title, [outcome, *lines], fields)
        if seen.result in (PickResult.TURNS, PickResult.CANNOT):
            return drawing
        used_up = seen.one_try and not verdict.opened
        footer = "Each character gets one try at a lock." if used_up else ""
        return replace(drawing, colour=verdict_colour(verdict.opened), footer=footer)

    def summary(self, verdict: Verdict, view: PickView) -> Summary:
        result = self._seen(view).result
        if result is PickResult.CANNOT:
            return Summary(verdict.who, f"cannot pick {verdict.door}")
        verb = "tries to pick" if result is PickResult.HOLDS else "picks"
        summary = attempt_summary(verdict, verb, _PICK_RESULTS[result])
        own = view.own if isinstance(view, Picked) else view
        if isinstance(own, HiddenPick) or own.roll is None:
            return summary
        summary = summary._replace(roll=str(chances.total(own.roll)))
        if isinstance(view, Picked) and view.lock is not None:
            return summary._replace(target=chances.target(own.roll.modified(view.lock)))
        return summary

    def buttons(self, _verdict: Verdict, view: PickView, ref: int) -> list[Button]:
        seen = self._seen(view)
        if seen.result is PickResult.TURNS:
            return []
        if seen.one_try or seen.result is PickResult.CANNOT:
            return [self.button(ref)]
        hopeful = True
        if isinstance(view, Picked) and view.own.roll:
            hopeful = _retry_could_succeed(view.own.roll.modified(view.lock or 0))
        return [self.retry_button("pick", ref, hopeful=hopeful)]

    def form(self, ref: int, system: System) -> Form:
        if system is System.GURPS:
            box = _skill_box("DX-based Lockpicking", "14", advice=", or DX−5 with no skill")
        else:
            box = _skill_box("Open Locks", "25%, or 2 in 6")
        return Form(self.label, Action.PICK_FORM, ref, [box])

    def _seen(self, view: PickView) -> HiddenPick:
        own = view.own if isinstance(view, Picked) else view
        return own.seen if isinstance(own, OwnPick) else own


def _pick_roll(verdict: Verdict, view: PickView) -> tuple[str, list[str], list[Field]]:
    """The outcome, further lines and fields for as much of a roll at a lock as `view` holds."""
    match view:
        case HiddenPick():
            return bare_outcome(verdict), ["A hidden try at the lock: the GM has the dice."], []
        case OwnPick(roll=roll):
            fields = []
            if roll:
                fields = [chances.score_field(chances.score(roll)), chances.roll_field(roll)]
            return bare_outcome(verdict), [_pick_working(view)], fields
        case Picked():
            outcome, fields = _against_the_lock(view.own, view.lock)
            lines = [_pick_working(view.own, view.lock or 0)]
            if view.unapplied:
                lines.append(
                    "The lock's `pick` was set for another kind of roll, and was not used."
                )
            return outcome, lines, fields
    assert_never(view)


def _against_the_lock(own: OwnPick, lock: int | None) -> tuple[str, list[Field]]:
    """The outcome and fields for a viewer who may know the lock's modifier."""
    if own.roll is None:
        level = own.level if isinstance(own.level, int) else 0
        too_low = level + own.retry + own.modifier + (lock or 0)
        return "🚫 **Under 3 allows no roll.**", [chances.target_field(too_low)]
    if lock is None:
        outcome = words.outcome("there is nothing here that can be picked", success=False)
        return outcome, [Field("Score", chances.score(own.roll)), chances.roll_field(own.roll)]
    roll = own.roll.modified(lock)
    if isinstance(roll, GurpsRoll):
        target = chances.target_field(roll.target)
    else:
        target = Field("Target", f"{chances.target(roll)} ({chances.odds(roll.chance)})")
    return chances.outcome(roll), [target, chances.roll_field(roll)]


def _pick_working(own: OwnPick, lock: int = 0) -> str:
    skill = f"{own.skill} {chances.level_text(own.level)}"
    return words.working(skill, {"lock": lock, "retry": own.retry, "modifier": own.modifier})


def _retry_could_succeed(roll: Roll) -> bool:
    """Whether a GURPS roll would still be allowed at a further −1."""
    return isinstance(roll, GurpsRoll) and roll.target - 1 >= LOWEST_TARGET


def _skill_box(skill: str, examples: str, advice: str = "") -> TextBox:
    """A form's box for a skill's level, which says how to change the answer afterwards."""
    first_example = examples.partition(",")[0]
    hint = f"Asked once. To change it: /character set skills:{skill} {first_example}"
    return TextBox("skill", skill + advice, examples, hint=hint, required=True)
