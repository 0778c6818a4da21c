"""Cards of an attempt to disarm a trap."""

from bot.cards import chances, words
from bot.cards.buttons import Action, Button
from bot.cards.card import Drawing, verdict_colour
from bot.cards.ways.way import (
    SkillCards,
    attempt_count,
    attempt_summary,
    cost_of_a_retry,
    level_text,
    retry_could_succeed,
    skill_box,
)
from bot.cards.words import Summary
from bot.model.settings import System
from bot.model.ways import DisarmResult, DisarmTried, DisarmView, HiddenDisarm, Verdict, WayKey
from bot.text import escape

_RESULTS = {
    DisarmResult.DISARMED: "disarmed",
    DisarmResult.FAILED: "still set",
    DisarmResult.FUMBLED: "set off",
}
_ASKS = {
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
    asks = _ASKS

    def draw(self, verdict: Verdict, view: DisarmView) -> Drawing:
        """Draw the embed of a try at disarming a trap, with the roll unless it is hidden."""
        seen = _seen(view)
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
        summary = attempt_summary(verdict, "tries to disarm", _RESULTS[_seen(view).result])
        if isinstance(view, HiddenDisarm):
            return summary
        return summary._replace(
            roll=str(chances.total(view.roll)), target=chances.target(view.roll)
        )

    def buttons(self, _: Verdict, view: DisarmView, ref: int) -> list[Button]:
        seen = _seen(view)
        if seen.result is not DisarmResult.FAILED:
            return []
        if seen.one_try:
            return [self.button(ref)]
        hopeful = isinstance(view, HiddenDisarm) or retry_could_succeed(view.roll)
        return [self.again("disarm", ref, hopeful=hopeful)]


def _seen(view: DisarmView) -> HiddenDisarm:
    """The part of any view of an attempt that everyone may see."""
    return view if isinstance(view, HiddenDisarm) else view.seen
