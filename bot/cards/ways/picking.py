"""A try at a lock."""

from typing import assert_never

from bot.cards import chances, words
from bot.cards.buttons import Action, Button
from bot.cards.card import Colour, Drawing, Field, percent, sentence, verdict_colour
from bot.cards.forms import Form, Line
from bot.cards.summary import Summary
from bot.cards.ways.way import ASKED_ONCE, WayCards, again, attempt_summary
from bot.model.chances import GurpsRoll, Roll
from bot.model.settings import System
from bot.model.ways import Verdict, WayKey
from bot.model.ways.picking import HiddenPick, OwnPick, Picked, PickResult, PickView
from bot.text import signed
from rules.gurps import LOWEST_TARGET, SuccessRoll

_TITLES = {
    PickResult.OPENS: "opens",
    PickResult.TURNS: "is unlocked, and holds",
    PickResult.HOLDS: "holds",
    PickResult.CANNOT: "cannot be tried",
}
_ASKS = {
    System.GURPS: ("DX-based Lockpicking, or DX−5 with no skill", "14"),
    System.PERCENTILE: ("Open Locks", "25%, or 2 in 6"),
}


class PickCards(WayCards[PickView]):
    key = WayKey.PICK
    noun = "picking"
    label = "Pick the lock"
    action = Action.PICK

    def draw(self, verdict: Verdict, view: PickView) -> Drawing:
        match view:
            case HiddenPick():
                return _drawing(
                    verdict, view, ["A hidden try at the lock: the GM has the dice."], []
                )
            case OwnPick(roll=roll):
                fields = (
                    [Field("Score", _number(roll)), Field("Roll", chances.dice(roll))]
                    if roll
                    else []
                )
                return _drawing(verdict, view.seen, [_working(view), words.HIDDEN_PENALTY], fields)
            case Picked():
                return _in_full(verdict, view)
        assert_never(view)

    def summary(self, verdict: Verdict, view: PickView) -> Summary:
        result = _seen(view).result
        if result is PickResult.CANNOT:
            return Summary(verdict.who, f"cannot pick {verdict.door}")
        summary = attempt_summary(verdict, "picks", _TITLES[result])
        own = view.own if isinstance(view, Picked) else view
        if not isinstance(own, OwnPick) or own.roll is None:
            return summary
        summary = summary._replace(roll=chances.dice(own.roll).split()[0])
        if isinstance(view, Picked) and view.lock is not None:
            return summary._replace(target=chances.target(own.roll.modified(view.lock)))
        return summary

    def buttons(self, verdict: Verdict, view: PickView, ref: int) -> list[Button]:
        seen = _seen(view)
        if seen.one_try or seen.result is not PickResult.HOLDS:
            return []
        return [again(f"Try again ({signed(-verdict.attempts)})", ref)]

    def form(self, ref: int, system: System) -> Form:
        label, example = _ASKS[system]
        blank = Line("skill", label, example, hint=ASKED_ONCE, required=True)
        return Form("Pick the lock", Action.PICK_FORM, ref, [blank])


def _seen(view: PickView) -> HiddenPick:
    own = view.own if isinstance(view, Picked) else view
    return own.seen if isinstance(own, OwnPick) else own


def _number(roll: Roll) -> str:
    return str(roll.target) if isinstance(roll, GurpsRoll) else str(roll.chance.addend)


def _working(own: OwnPick, lock: int = 0) -> str:
    level = own.level
    skill = (
        f"DX-based Lockpicking {level}"
        if isinstance(level, int)
        else f"Open Locks {chances.addend(level)}"
    )
    return words.working(skill, {"lock": lock, "retry": own.retry, "modifier": own.modifier})


def _in_full(verdict: Verdict, view: Picked) -> Drawing:
    own, lock = view.own, view.lock
    lines = [_working(own, lock or 0)]
    if view.unapplied:
        lines.append("The lock's `pick` was set for another kind of roll, and was not used.")
    if own.roll is None:
        target = (
            (own.level if isinstance(own.level, int) else 0)
            + own.retry
            + own.modifier
            + (lock or 0)
        )
        lines.append("Under 3 allows no roll.")
        return _drawing(verdict, own.seen, lines, [words.target(target)])
    if lock is None:
        lines.append("There is nothing here that can be picked.")
        return _drawing(
            verdict,
            own.seen,
            lines,
            [Field("Score", _number(own.roll)), Field("Roll", chances.dice(own.roll))],
        )
    roll, footer = own.roll.modified(lock), ""
    if not isinstance(roll, GurpsRoll):
        fields = [
            Field("Target", f"{chances.target(roll)} ({percent(roll.chance.odds)})"),
            Field("Roll", chances.dice(roll)),
        ]
        return _drawing(verdict, own.seen, lines, fields)
    if roll.target >= LOWEST_TARGET:
        footer = f"{sentence(words.margin(SuccessRoll(roll.target, roll.faces)))}."
    return _drawing(verdict, own.seen, lines, chances.judged(roll), footer)


def _drawing(
    verdict: Verdict, seen: HiddenPick, lines: list[str], fields: list[Field], footer: str = ""
) -> Drawing:
    title = words.verdict(verdict.who, verdict.door, _TITLES[seen.result])
    if seen.result is PickResult.CANNOT:
        return Drawing(title, lines, fields)
    if seen.result is PickResult.TURNS:
        lines.insert(0, "**The lock turns, and the door still holds.**")
    elif seen.one_try and not verdict.opened:
        footer = "Each character gets one try at a lock."
    colour = Colour.NEUTRAL if seen.result is PickResult.TURNS else verdict_colour(verdict.opened)
    return Drawing(title, lines, [*fields, Field("Attempt", str(verdict.attempts))], colour, footer)
