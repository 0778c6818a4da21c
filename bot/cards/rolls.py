"""Cards of everyday rolls: dice, checks and contests."""

from typing import assert_never

from bot.cards import chances, words
from bot.cards.card import Action, Button, Drawing, Field, percent, verdict_colour
from bot.cards.words import Summary
from bot.model.rolls import (
    ChanceCheck,
    Check,
    CheckResult,
    DiceRoll,
    DieRoll,
    EverydayView,
    HiddenRoll,
    PartyCheck,
    QuickContest,
)
from bot.model.traits import chance_text
from bot.text import clip, escape, listed, plural, signed, with_mentions
from rules.dice import Result, Throw
from rules.gurps import SuccessRoll
from rules.oldschool import eased

_ROOM_FOR_DICE = 3000
_ROOM_FOR_A_HEADING = 300
_FUDGE = {-1: "−", 0: "0", 1: "+"}
_COUNTED = {">=": "{} or more", "<=": "{} or less", ">": "over {}", "<": "under {}", "=": "{}"}


def dice_roll(view: DiceRoll) -> Drawing:
    """Draw the embed of a dice roll: its totals, and as many of its dice as fit."""
    space = (_ROOM_FOR_DICE - _ROOM_FOR_A_HEADING * len(view.together)) // len(view.totals)
    lines = [with_mentions(view.label)]
    for part in view.parts:
        label = clip(with_mentions(part.label), _ROOM_FOR_A_HEADING // 2)
        reading = clip(part.reading, _ROOM_FOR_A_HEADING // 2) if view.together else part.reading
        lines.append(f"`{reading}` {label}".strip())
        for result, total in zip(part.results, part.totals, strict=True):
            head = f"**{words.number(total)}** ← " if len(view.totals) > 1 else ""
            lines.append(head + _throws(result, space - len(head)))
        if part.totals != [result.total for result in part.results]:
            lines.append(f"Damage of this type is at least {part.least}.")
    kinds = {_what_is_added_up(part.results[0]) for part in view.parts}
    totals = Field(kinds.pop() if len(kinds) == 1 else "Results", ", ".join(map(str, view.totals)))
    title = f"{words.name(view.who)} rolls"
    if len(view.totals) == 1 and totals.name == "Total":
        title += f" {words.number(view.totals[0])}"
    return Drawing(title, lines, [totals])


def _what_is_added_up(result: Result) -> str:
    """The name of the total's field, which differs when successes are counted."""
    comparisons = {throw.pool.compare for throw in result.throws}
    if None in comparisons or result.total != sum(throw.value for throw in result.throws):
        return "Total"
    shown = sorted(
        _COUNTED[how].format(words.number(face)) for how, face in filter(None, comparisons)
    )
    return f"Dice showing {shown[0]}" if len(shown) == 1 else "Dice counted"


def _throws(result: Result, space: int) -> str:
    """List a roll's dice in at most `space` characters, and count those left out."""
    several = len(result.throws) > 1
    left = sum(len(throw.faces) for throw in result.throws)
    space -= len(" … and 2,000 more dice")
    pools = []
    for throw in result.throws:
        head, shown = f"`{throw.pool}` " if several else "", []
        space -= len(head) + len("() · ")
        for position in range(len(throw.faces)):
            face = _face(throw, position)
            space -= len(face) + len(", ")
            if space < 0:
                break
            shown.append(face)
        if shown:
            pools.append(f"{head}({', '.join(shown)})")
            left -= len(shown)
    return " · ".join(pools) + (f" … and {plural(left, 'more die', 'more dice')}" if left else "")


def _face(throw: Throw, position: int) -> str:
    """One die as Markdown, marked if it exploded, was dropped or is a success."""
    face = throw.faces[position]
    text = _FUDGE[face] if throw.pool.sides == "F" else str(face)
    if position in throw.exploded:
        text += "!"
    if position in throw.discarded:
        return f"~~{text}~~"
    return f"**{text}**" if position in throw.successes else text


_WAS_3D6 = "This was 3d6, as in GURPS. For an old-school check, type `25%` or `2 in 6`."


def check_result(view: CheckResult) -> Drawing:
    """The embed of a hidden check whose dice and verdict were revealed without its level."""
    title = _verdict(view.who, view.success)
    fields = [Field("Roll", words.faces(view.faces))]
    return Drawing(title, [with_mentions(view.label)], fields, verdict_colour(view.success))


def check(view: Check) -> Drawing:
    """The embed of a GURPS success roll."""
    roll = view.roll
    own = roll.target - view.modifier + view.capped_by
    level = f"{escape(view.trait) or 'Level'} {words.number(own)}"
    if view.default:
        level += " (default)"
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
    return Drawing(_verdict(view.who, roll.success), lines, fields, verdict_colour(roll.success))


def chance_check(view: ChanceCheck) -> Drawing:
    """The embed of an old-school check, such as `25%` or `2 in 6`."""
    chance = view.roll.chance
    own = chance_text(eased(chance, -view.modifier)) + (" (default)" if view.default else "")
    target = f"{chance.addend} or less"
    if chance.target is not None:  # A Test, which adds a bonus to the die.
        own, target = signed(chance.addend - view.modifier), f"{chance.target} or more"
    working = words.working(f"{escape(view.trait) or 'Chance'} {own}", {"modifier": view.modifier})
    fields = [
        Field("Target", f"{target} ({percent(chance.odds, 0)})"),
        Field("Roll", chances.dice(DieRoll(chance, view.roll.face))),
    ]
    success = view.roll.success
    outcome = words.outcome(success, "success" if success else "failure")
    lines = [outcome, with_mentions(view.label), working, _condition(view)]
    return Drawing(_verdict(view.who, success), lines, fields, verdict_colour(success))


def _verdict(who: str, success: bool) -> str:
    return f"{words.name(who)} {'succeeds' if success else 'fails'}"


def _condition(view: Check | ChanceCheck) -> str:
    """A warning that the roller is unconscious or has collapsed, if so."""
    if not view.condition:
        return ""
    return f"**{words.name(view.who)} is {view.condition}.** The GM says whether this counts."


def contest(view: QuickContest) -> Drawing:
    """The embed of a Quick Contest."""
    rolls = view.contest.first, view.contest.second
    fields = [
        Field(words.name(side), "\n".join(filter(None, [escape(level), *_against(roll)])))
        for side, level, roll in zip(view.sides, view.levels, rolls, strict=True)
    ]
    title = f"Quick Contest: {words.name(contest_result(view))}"
    return Drawing(title, [with_mentions(view.label)], fields)


def contest_result(view: QuickContest) -> str:
    """Who won a Quick Contest and by how much, or that it was a tie."""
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
    """The embed of one check that the GM rolled for each of the party."""
    lines = []
    for each in view.checks:
        who = escape(each.who, 30) + (
            "" if each.trait == view.trait else f" ({escape(each.trait, 30)})"
        )
        outcome = f"**{outcome_of(each)}**" if each.roll.success else outcome_of(each)
        condition = f" ({each.condition})" if each.condition else ""
        target = target_of(each) + (" (default)" if each.default else "")
        lines.append(f"{who}: {total_of(each)} against {target}, {outcome}{condition}")
    modifier = view.checks[0].modifier
    title = f"The party rolls {words.name(view.trait)} {signed(modifier) if modifier else ''}"
    why = f"Skipped for want of {words.name(view.trait)}" if view.trait else "Skipped"
    skipped = [words.passage(why, ", ".join(view.skipped))] if view.skipped else []
    return Drawing(" ".join(title.split()), lines, skipped)


def total_of(view: Check | ChanceCheck) -> int:
    """What the dice of either kind of check showed."""
    return view.roll.total if isinstance(view, Check) else view.roll.face


def target_of(view: Check | ChanceCheck) -> str:
    """What either kind of check was rolled against, as text."""
    if isinstance(view, Check):
        return words.number(view.roll.target)
    chance = view.roll.chance
    return chance_text(chance) if chance.target is None else f"{chance.target - chance.addend}+"


def outcome_of(view: Check | ChanceCheck) -> str:
    """How either kind of check came out, in a few words."""
    if isinstance(view, Check):
        return words.margin(view.roll)
    return "succeeds" if view.roll.success else "fails"


def _against(roll: SuccessRoll) -> tuple[str, str]:
    """The two lines about one side of a contest: its roll and its margin."""
    return f"{words.faces(roll.faces)} against {roll.target}", words.margin(roll)


def draw(view: EverydayView) -> Drawing:
    """Draw the embed of an everyday roll."""
    match view:
        case HiddenRoll():
            return _hidden(view)
        case DiceRoll():
            return dice_roll(view)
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
    """The buttons under an everyday roll: **Roll again**, for plain dice."""
    return [Button("Roll again", Action.ROLL_AGAIN, ref)] if isinstance(view, DiceRoll) else []


def summary(view: EverydayView) -> Summary:
    """An everyday roll in a few words, for the log."""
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
            return Summary(view.who, action, outcome_of(view), str(die.face), target_of(view))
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
            each = (f"{c.who} {total_of(c)} ({outcome_of(c)})" for c in view.checks)
            return Summary("The party", f"rolls {view.trait}".strip(), "; ".join(each))
        case CheckResult():
            result = "succeeds" if view.success else "fails"
            return Summary(view.who, _for("checks", view.label), result, str(sum(view.faces)))
    assert_never(view)


def _for(action: str, label: str) -> str:
    """Add a roll's label in brackets, if it has one."""
    return f"{action} ({label})" if label else action


def _hidden(view: HiddenRoll) -> Drawing:
    """The table's embed for a player's hidden roll, which shows no dice."""
    return Drawing(
        f"{words.name(view.who)} makes a hidden roll",
        [with_mentions(view.purpose)],
        footer="Only the GM sees the result.",
    )
