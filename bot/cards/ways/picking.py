"""Cards of an attempt to pick a lock or disarm a trap."""

from typing import assert_never

from bot.cards import chances, words
from bot.cards.card import Action, Button, Drawing, Field, verdict_colour
from bot.cards.ways.way import (
    SkillCards,
    attempt_count,
    attempt_summary,
    bare_outcome,
    cost_of_a_retry,
    level_text,
    retry_could_succeed,
    skill_box,
)
from bot.cards.words import Summary
from bot.model.rolls import GurpsRoll, Roll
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
    WayKey,
)
from bot.text import escape

_TITLES = {
    PickResult.OPENS: "opens",
    PickResult.TURNS: "is unlocked, and holds",
    PickResult.HOLDS: "holds",
    PickResult.CANNOT: "cannot be tried",
}
_TURNS = "🔓 **The lock turns, and the door still holds.** Something else keeps it shut."
_ASKS = {
    System.GURPS: skill_box(
        "DX-based Lockpicking, or DX−5 with no skill", "DX-based Lockpicking", "14"
    ),
    System.PERCENTILE: skill_box("Open Locks", "Open Locks", "25%, or 2 in 6"),
}


class PickCards(SkillCards[PickView]):
    """The cards of picking."""

    key = WayKey.PICK
    noun = "picking"
    label = "Pick the lock"
    action = Action.PICK
    form_action = Action.PICK_FORM
    asks = _ASKS

    def draw(self, verdict: Verdict, view: PickView) -> Drawing:
        """Draw the embed of a try at a lock, with as much of the roll as `view` holds."""
        match view:
            case HiddenPick():
                lines = [bare_outcome(verdict), "A hidden try at the lock: the GM has the dice."]
                return _drawing(verdict, view, lines, [])
            case OwnPick(roll=roll):
                fields = [words.score(chances.score(roll)), _dice(roll)] if roll else []
                return _drawing(verdict, view.seen, [bare_outcome(verdict), _working(view)], fields)
            case Picked():
                return _drawing(verdict, view.own.seen, *_in_full(view))
        assert_never(view)

    def summary(self, verdict: Verdict, view: PickView) -> Summary:
        result = _seen(view).result
        if result is PickResult.CANNOT:
            return Summary(verdict.who, f"cannot pick {verdict.door}")
        verb = "tries to pick" if result is PickResult.HOLDS else "picks"
        summary = attempt_summary(verdict, verb, _TITLES[result])
        own = view.own if isinstance(view, Picked) else view
        if not isinstance(own, OwnPick) or own.roll is None:
            return summary
        summary = summary._replace(roll=str(chances.total(own.roll)))
        if isinstance(view, Picked) and view.lock is not None:
            return summary._replace(target=chances.target(own.roll.modified(view.lock)))
        return summary

    def buttons(self, _: Verdict, view: PickView, ref: int) -> list[Button]:
        seen = _seen(view)
        if seen.result is PickResult.TURNS:
            return []
        if seen.one_try or seen.result is PickResult.CANNOT:
            return [self.button(ref)]
        hopeful = True
        if isinstance(view, Picked) and view.own.roll:
            hopeful = retry_could_succeed(view.own.roll.modified(view.lock or 0))
        return [self.again("pick", ref, hopeful=hopeful)]


def _seen(view: PickView) -> HiddenPick:
    """The part of any view of an attempt that everyone may see."""
    own = view.own if isinstance(view, Picked) else view
    return own.seen if isinstance(own, OwnPick) else own


def _dice(roll: Roll) -> Field:
    return Field("Roll", chances.dice(roll))


def _working(own: OwnPick, lock: int = 0) -> str:
    """The sum that gave the picker's target."""
    skill = f"{own.skill} {level_text(own.level)}"
    return words.working(skill, {"lock": lock, "retry": own.retry, "modifier": own.modifier})


def _in_full(view: Picked) -> tuple[list[str], list[Field]]:
    """The lines and fields for a viewer who may know the lock's modifier."""
    own, lock = view.own, view.lock
    lines = [_working(own, lock or 0)]
    if view.unapplied:
        lines.append("The lock's `pick` was set for another kind of roll, and was not used.")
    if own.roll is None:
        level = own.level if isinstance(own.level, int) else 0
        target = words.target(level + own.retry + own.modifier + (lock or 0))
        return ["🚫 **Under 3 allows no roll.**", *lines], [target]
    if lock is None:
        outcome = words.outcome(False, "there is nothing here that can be picked")
        return [outcome, *lines], [Field("Score", chances.score(own.roll)), _dice(own.roll)]
    roll = own.roll.modified(lock)
    if isinstance(roll, GurpsRoll):
        target = words.target(roll.target)
    else:
        target = Field("Target", f"{chances.target(roll)} ({chances.odds(roll.chance)})")
    return [chances.outcome(roll), *lines], [target, _dice(roll)]


def _drawing(verdict: Verdict, seen: HiddenPick, lines: list[str], fields: list[Field]) -> Drawing:
    """Add the title, colour and attempt count. The first of `lines` must be the outcome."""
    title = words.verdict(verdict.who, verdict.door, _TITLES[seen.result])
    if seen.result is PickResult.CANNOT:
        return Drawing(title, lines, fields)
    may_retry = seen.result is PickResult.HOLDS and not seen.one_try
    next_try = cost_of_a_retry(verdict.attempts) if may_retry else ""
    fields = [*fields, attempt_count(verdict, next_try)]
    if seen.result is PickResult.TURNS:
        return Drawing(title, [_TURNS, *lines[1:]], fields)
    spent = seen.one_try and not verdict.opened
    footer = "Each character gets one try at a lock." if spent else ""
    return Drawing(title, lines, fields, verdict_colour(verdict.opened), footer)


_RESULTS = {
    DisarmResult.DISARMED: "disarmed",
    DisarmResult.FAILED: "still set",
    DisarmResult.FUMBLED: "set off",
}
_DISARMING_ASKS = {
    System.GURPS: skill_box("DX-based Traps, or DX−5 with no skill", "DX-based Traps", "12"),
    System.PERCENTILE: skill_box("Remove Traps", "Remove Traps", "20%, or 1 in 6"),
}


class DisarmCards(SkillCards[DisarmView]):
    """The cards of disarming."""

    key = WayKey.DISARM
    noun = "disarming"
    label = "Disarm"
    action = Action.DISARM_ROLL
    form_action = Action.DISARM_FORM
    asks = _DISARMING_ASKS

    def draw(self, verdict: Verdict, view: DisarmView) -> Drawing:
        """Draw the embed of a try at disarming a trap, with the roll unless it is hidden."""
        seen = _disarming_seen(view)
        success = seen.result is DisarmResult.DISARMED
        title = words.verdict(
            verdict.who, f"the trap on {verdict.door}", f"is {_RESULTS[seen.result]}"
        )
        lines, fields = ["A hidden try: the GM has the dice."], []
        if isinstance(view, DisarmTried):
            skill = f"{escape(view.skill)} {level_text(view.level)}"
            terms = {"retry": view.retry, "modifier": view.modifier}
            lines = [chances.outcome(view.roll), words.working(skill, terms)]
            fields = chances.judged(view.roll)
        footer = "Each character gets one try at a trap." if seen.one_try and not success else ""
        may_retry = seen.result is DisarmResult.FAILED and not seen.one_try
        next_try = cost_of_a_retry(verdict.attempts) if may_retry else ""
        fields.append(attempt_count(verdict, next_try))
        return Drawing(title, lines, fields, verdict_colour(success), footer)

    def summary(self, verdict: Verdict, view: DisarmView) -> Summary:
        summary = attempt_summary(
            verdict, "tries to disarm", _RESULTS[_disarming_seen(view).result]
        )
        if isinstance(view, HiddenDisarm):
            return summary
        return summary._replace(
            roll=str(chances.total(view.roll)), target=chances.target(view.roll)
        )

    def buttons(self, _: Verdict, view: DisarmView, ref: int) -> list[Button]:
        seen = _disarming_seen(view)
        if seen.result is not DisarmResult.FAILED:
            return []
        if seen.one_try:
            return [self.button(ref)]
        hopeful = isinstance(view, HiddenDisarm) or retry_could_succeed(view.roll)
        return [self.again("disarm", ref, hopeful=hopeful)]


def _disarming_seen(view: DisarmView) -> HiddenDisarm:
    """The part of any view of an attempt that everyone may see."""
    return view if isinstance(view, HiddenDisarm) else view.seen
