"""Everyday rolls."""

from typing import assert_never

from bot.cards import words
from bot.cards.buttons import Action, Button
from bot.cards.card import Drawing, Field, sentence, verdict_colour
from bot.cards.summary import Summary
from bot.model.rolls import (
    Check,
    CheckResult,
    DiceRoll,
    EverydayView,
    HiddenRoll,
    PartyCheck,
    QuickContest,
)
from bot.text import escape, listed, plural, signed
from rules.dice import Result, Throw
from rules.gurps import SuccessRoll

_ROOM_FOR_DICE = 3000
_FUDGE = {-1: "−", 0: "0", 1: "+"}


def draw(view: EverydayView) -> Drawing:
    match view:
        case HiddenRoll():
            return hidden(view)
        case DiceRoll():
            return dice(view)
        case Check():
            return check(view)
        case CheckResult():
            return check_result(view)
        case QuickContest():
            return contest(view)
        case PartyCheck():
            return party(view)
    assert_never(view)


def buttons(view: EverydayView, ref: int) -> list[Button]:
    return [Button("Roll again", Action.ROLL_AGAIN, ref)] if isinstance(view, DiceRoll) else []


def summary(view: EverydayView) -> Summary:
    match view:
        case HiddenRoll():
            return Summary(view.who, _for("makes a hidden roll", view.purpose))
        case DiceRoll():
            totals = ", ".join(str(result.total) for result in view.results)
            return Summary(view.who, _for(f"rolls {view.reading}", view.label), totals)
        case Check(roll=rolled):
            action = _for(f"checks {view.trait}".strip(), view.label)
            return Summary(
                view.who, action, words.margin(rolled), str(rolled.total), str(rolled.target)
            )
        case QuickContest(contest=contest):
            both = contest.first, contest.second
            return Summary(
                view.who,
                _for("rolls a Quick Contest", view.label),
                contest_result(view),
                listed(str(side.total) for side in both),
                listed(str(side.target) for side in both),
            )
        case PartyCheck():
            each = (f"{c.who} {c.roll.total} ({words.margin(c.roll)})" for c in view.checks)
            return Summary("The party", f"rolls {view.trait}".strip(), "; ".join(each))
        case CheckResult():
            result = "succeeds" if view.success else "fails"
            return Summary(view.who, _for("checks", view.label), result, str(sum(view.faces)))
    assert_never(view)


def _for(action: str, label: str) -> str:
    return f"{action} ({label})" if label else action


def check_result(view: CheckResult) -> Drawing:
    title = f"{words.name(view.who)} {'succeeds' if view.success else 'fails'}"
    fields = [Field("Roll", words.faces(view.faces))]
    return Drawing(title, [escape(view.label)], fields, verdict_colour(view.success))


def hidden(view: HiddenRoll) -> Drawing:
    return Drawing(
        f"{words.name(view.who)} makes a hidden roll",
        [escape(view.purpose)],
        footer="Only the GM sees the result.",
    )


def dice(view: DiceRoll) -> Drawing:
    room = _ROOM_FOR_DICE // len(view.results)
    lines = [escape(view.label), f"`{view.reading}`"]
    for result in view.results:
        total = f"**{result.total}** ← " if len(view.results) > 1 else ""
        lines.append(total + _throws(result, room - len(total)))
    totals = ", ".join(str(result.total) for result in view.results)
    return Drawing(f"{words.name(view.who)} rolls", lines, [Field("Total", totals)])


def _throws(result: Result, room: int) -> str:
    """Each die, for as long as there is room."""
    several = len(result.throws) > 1
    left = sum(len(throw.faces) for throw in result.throws)
    room -= len(" … and 2,000 more dice")
    pools = []
    for throw in result.throws:
        head, shown = f"`{throw.pool}` " if several else "", []
        room -= len(head) + len("() · ")
        for position in range(len(throw.faces)):
            face = _face(throw, position)
            room -= len(face) + len(", ")
            if room < 0:
                break
            shown.append(face)
        if shown:
            pools.append(f"{head}({', '.join(shown)})")
            left -= len(shown)
    return " · ".join(pools) + (f" … and {plural(left, 'more die', 'more dice')}" if left else "")


def _face(throw: Throw, position: int) -> str:
    face = throw.faces[position]
    text = (_FUDGE[face] if throw.pool.sides == "F" else str(face)) + "!" * (
        position in throw.exploded
    )
    if position in throw.discarded:
        return f"~~{text}~~"
    return f"**{text}**" if position in throw.successes else text


def check(view: Check) -> Drawing:
    roll = view.roll
    title = f"{words.name(view.who)} {'succeeds' if roll.success else 'fails'}"
    level = f"{escape(view.trait) or 'Level'} {roll.target - view.modifier}"
    level += " (halved by fatigue)" * view.halved + " (active defence)" * view.defence
    fields = [
        words.target(roll.target, defence=view.defence),
        Field("Roll", words.faces(roll.faces)),
    ]
    plain_number = not (view.trait or view.modifier or view.defence)
    lines = [
        escape(view.label),
        "" if plain_number else words.working(level, {"modifier": view.modifier}),
    ]
    return Drawing(
        title, lines, fields, verdict_colour(roll.success), f"{sentence(words.margin(roll))}."
    )


def contest(view: QuickContest) -> Drawing:
    rolls = view.contest.first, view.contest.second
    fields = [
        Field(words.name(side), _against(roll).replace(", ", "\n", 1))
        for side, roll in zip(view.sides, rolls, strict=True)
    ]
    return Drawing(
        f"Quick Contest: {words.name(contest_result(view))}", [escape(view.label)], fields
    )


def contest_result(view: QuickContest) -> str:
    winner = view.contest.winner
    if winner is None:
        return "a tie"
    lead = view.contest.first.margin - view.contest.second.margin
    lead *= -1 if winner else 1
    side = view.sides[winner]
    if view.sides[0] == view.sides[1]:
        side = f"the {'second' if winner else 'first'} {side}"
    return f"{side} wins" + (f" by {lead}" if lead > 0 else "")


def party(view: PartyCheck) -> Drawing:
    lines = []
    for each in view.checks:
        who = escape(each.who, 30) + (
            "" if each.trait == view.trait else f" ({escape(each.trait, 30)})"
        )
        margin = f"**{words.margin(each.roll)}**" if each.roll.success else words.margin(each.roll)
        lines.append(f"{who}: {each.roll.total} against {each.roll.target}, {margin}")
    modifier = view.checks[0].modifier
    title = f"The party rolls {words.name(view.trait)} {signed(modifier) if modifier else ''}"
    return Drawing(title.strip(), lines, [words.skipped(view.skipped)] if view.skipped else [])


def _against(roll: SuccessRoll) -> str:
    return f"{words.faces(roll.faces)} against {roll.target}, {words.margin(roll)}"
