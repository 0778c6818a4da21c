"""Everyday rolls."""

from dataclasses import replace
from typing import assert_never

from bot.cards import words
from bot.cards.buttons import Action, Button
from bot.cards.card import Drawing, Field, percent, verdict_colour
from bot.cards.summary import Summary
from bot.model.rolls import (
    ChanceCheck,
    Check,
    CheckResult,
    DiceRoll,
    EverydayView,
    HiddenRoll,
    PartyCheck,
    QuickContest,
)
from bot.model.traits import chance_text
from bot.text import escape, listed, plural, signed, with_mentions
from rules.dice import Result, Throw
from rules.gurps import SuccessRoll

_ROOM_FOR_DICE = 3000
_FUDGE = {-1: "−", 0: "0", 1: "+"}
_COUNTED = {">=": "{} or more", "<=": "{} or less", ">": "over {}", "<": "under {}", "=": "{}"}
_WAS_3D6 = "This was 3d6, as in GURPS. For an old-school check, type `25%` or `2 in 6`."


def draw(view: EverydayView) -> Drawing:
    match view:
        case HiddenRoll():
            return hidden(view)
        case DiceRoll():
            return dice(view)
        case Check():
            return check(view)
        case ChanceCheck():
            return chance_check(view)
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
            totals = ", ".join(map(str, view.totals))
            return Summary(view.who, _for(f"rolls {view.reading}", view.label), totals)
        case Check(roll=rolled):
            action = _for(f"checks {view.trait}".strip(), view.label)
            return Summary(
                view.who, action, words.margin(rolled), str(rolled.total), str(rolled.target)
            )
        case ChanceCheck(roll=die):
            action = _for(f"checks {view.trait}".strip(), view.label)
            return Summary(view.who, action, _outcome(view), str(die.face), _target(view))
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
            each = (f"{c.who} {_total(c)} ({_outcome(c)})" for c in view.checks)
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
    return Drawing(title, [with_mentions(view.label)], fields, verdict_colour(view.success))


def hidden(view: HiddenRoll) -> Drawing:
    return Drawing(
        f"{words.name(view.who)} makes a hidden roll",
        [with_mentions(view.purpose)],
        footer="Only the GM sees the result.",
    )


def dice(view: DiceRoll) -> Drawing:
    room = _ROOM_FOR_DICE // len(view.results)
    lines = [with_mentions(view.label), f"`{view.reading}`"]
    for result, total in zip(view.results, view.totals, strict=True):
        head = f"**{words.number(total)}** ← " if len(view.results) > 1 else ""
        lines.append(head + _throws(result, room - len(head)))
    if view.totals != [result.total for result in view.results]:
        lines.append(f"Damage of this type is at least {view.least}.")
    totals = Field(_what_is_added_up(view.results[0]), ", ".join(map(str, view.totals)))
    title = f"{words.name(view.who)} rolls"
    if len(view.totals) == 1 and totals.name == "Total":
        title += f" {words.number(view.totals[0])}"
    return Drawing(title, lines, [totals])


def _what_is_added_up(result: Result) -> str:
    comparisons = {throw.pool.compare for throw in result.throws}
    if None in comparisons or result.total != sum(throw.value for throw in result.throws):
        return "Total"
    shown = sorted(
        _COUNTED[how].format(words.number(face)) for how, face in filter(None, comparisons)
    )
    return f"Dice showing {shown[0]}" if len(shown) == 1 else "Dice counted"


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
    text = _FUDGE[face] if throw.pool.sides == "F" else str(face)
    if position in throw.exploded:
        text += "!"
    if position in throw.discarded:
        return f"~~{text}~~"
    return f"**{text}**" if position in throw.successes else text


def check(view: Check) -> Drawing:
    roll = view.roll
    own = roll.target - view.modifier + view.capped_by
    level = f"{escape(view.trait) or 'Level'} {words.number(own)}"
    if view.halved:
        level += " (halved by fatigue)"
    if view.defence:
        level += " (active defence)"
    working = words.working(level, {"modifier": view.modifier, "Rule of 14": -view.capped_by})
    lines = [
        words.outcome(roll.success, words.margin(roll)),
        with_mentions(view.label),
        working if view.trait or view.modifier or view.defence else "",
        _condition(view),
        _WAS_3D6 if view.unexpected else "",
    ]
    fields = [
        words.target(roll.target, defence=view.defence),
        Field("Roll", words.faces(roll.faces)),
    ]
    return Drawing(_verdict(view), lines, fields, verdict_colour(roll.success))


def chance_check(view: ChanceCheck) -> Drawing:
    chance = view.roll.chance
    own = chance_text(replace(chance, addend=chance.addend - view.modifier))
    working = words.working(f"{escape(view.trait) or 'Chance'} {own}", {"modifier": view.modifier})
    fields = [
        Field("Target", f"{chance.addend} or less ({percent(chance.odds, 0)})"),
        Field("Roll", f"{view.roll.face} (d{chance.sides})"),
    ]
    outcome = words.outcome(view.roll.success, "success" if view.roll.success else "failure")
    lines = [outcome, with_mentions(view.label), working, _condition(view)]
    return Drawing(_verdict(view), lines, fields, verdict_colour(view.roll.success))


def _verdict(view: Check | ChanceCheck) -> str:
    return f"{words.name(view.who)} {'succeeds' if view.roll.success else 'fails'}"


def _condition(view: Check | ChanceCheck) -> str:
    if not view.condition:
        return ""
    return f"**{words.name(view.who)} is {view.condition}.** The GM says whether this counts."


def contest(view: QuickContest) -> Drawing:
    rolls = view.contest.first, view.contest.second
    fields = [
        Field(words.name(side), "\n".join(filter(None, [escape(level), *_against(roll)])))
        for side, level, roll in zip(view.sides, view.levels, rolls, strict=True)
    ]
    title = f"Quick Contest: {words.name(contest_result(view))}"
    return Drawing(title, [with_mentions(view.label)], fields)


def contest_result(view: QuickContest) -> str:
    winner = view.contest.winner
    if winner is None:
        return "a tie"
    lead = view.contest.first.margin - view.contest.second.margin
    lead = -lead if winner else lead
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
        outcome = f"**{_outcome(each)}**" if each.roll.success else _outcome(each)
        condition = f" ({each.condition})" if each.condition else ""
        lines.append(f"{who}: {_total(each)} against {_target(each)}, {outcome}{condition}")
    modifier = view.checks[0].modifier
    title = f"The party rolls {words.name(view.trait)} {signed(modifier) if modifier else ''}"
    why = f"Skipped for want of {words.name(view.trait)}" if view.trait else "Skipped"
    skipped = [words.passage(why, ", ".join(view.skipped))] if view.skipped else []
    return Drawing(" ".join(title.split()), lines, skipped)


def _total(view: Check | ChanceCheck) -> int:
    return view.roll.total if isinstance(view, Check) else view.roll.face


def _target(view: Check | ChanceCheck) -> str:
    return (
        words.number(view.roll.target) if isinstance(view, Check) else chance_text(view.roll.chance)
    )


def _outcome(view: Check | ChanceCheck) -> str:
    if isinstance(view, Check):
        return words.margin(view.roll)
    return "succeeds" if view.roll.success else "fails"


def _against(roll: SuccessRoll) -> tuple[str, str]:
    return f"{words.faces(roll.faces)} against {roll.target}", words.margin(roll)
