"""Cards of everyday rolls: dice, checks and contests."""

from typing import assert_never

from bot.cards import chances, words
from bot.cards.card import Drawing, Field, verdict_colour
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

_ROOM_FOR_DICE = 3000
_ROOM_FOR_A_HEADING = 300
_FUDGE = {-1: "−", 0: "0", 1: "+"}
_COUNTED = {">=": "{} or more", "<=": "{} or less", ">": "over {}", "<": "under {}", "=": "{}"}
_WAS_3D6 = "This was 3d6, as in GURPS. For an old-school check, type `25%` or `2 in 6`."


def draw(view: EverydayView) -> Drawing:
    match view:
        case HiddenRoll():
            title = f"{words.name(view.who)} makes a hidden roll"
            footer = "Only the GM sees the result."
            return Drawing(title, [with_mentions(view.purpose)], footer=footer)
        case DiceRoll():
            return _dice_roll(view)
        case Check():
            return _gurps_check(view)
        case ChanceCheck():
            return _old_school_check(view)
        case CheckResult():
            fields = [Field("Roll", words.faces(view.faces))]
            return _check(view.who, [with_mentions(view.label)], fields, success=view.success)
        case QuickContest():
            return _contest(view)
        case PartyCheck():
            return _party_check(view)
    assert_never(view)


def summary(view: EverydayView) -> Summary:
    match view:
        case HiddenRoll():
            return Summary(view.who, _labelled("makes a hidden roll", view.purpose))
        case DiceRoll():
            totals = ", ".join(map(str, view.totals))
            return Summary(view.who, _labelled(f"rolls {view.reading}", view.label), totals)
        case Check() | ChanceCheck():
            return Summary(
                view.who,
                _labelled(f"checks {view.trait}".strip(), view.label),
                result=_outcome(view),
                roll=str(_total(view)),
                target=str(view.roll.target) if isinstance(view, Check) else _target(view),
            )
        case CheckResult():
            result = "succeeds" if view.success else "fails"
            return Summary(view.who, _labelled("checks", view.label), result, str(sum(view.faces)))
        case QuickContest():
            rolls = view.contest.first, view.contest.second
            return Summary(
                view.who,
                _labelled("rolls a Quick Contest", view.label),
                result=_who_wins(view),
                roll=listed(str(roll.total) for roll in rolls),
                target=listed(str(roll.target) for roll in rolls),
            )
        case PartyCheck():
            results = (f"{check.who} {_total(check)} ({_outcome(check)})" for check in view.checks)
            return Summary("The party", f"rolls {view.trait}".strip(), "; ".join(results))
    assert_never(view)


def _labelled(action: str, label: str) -> str:
    return f"{action} ({label})" if label else action


def _dice_roll(view: DiceRoll) -> Drawing:
    room_for_dice = _ROOM_FOR_DICE - _ROOM_FOR_A_HEADING * len(view.together)
    room_for_a_result = room_for_dice // len(view.totals)
    several = len(view.totals) > 1
    lines = [with_mentions(view.label)]
    for part in view.parts:
        label = clip(with_mentions(part.label), _ROOM_FOR_A_HEADING // 2)
        reading = clip(part.reading, _ROOM_FOR_A_HEADING // 2) if view.together else part.reading
        lines.append(f"`{reading}` {label}".strip())
        for result, total in zip(part.results, part.totals, strict=True):
            head = f"**{words.number(total)}** ← " if several else ""
            lines.append(head + _throws(result, room_for_a_result - len(head)))
        if part.totals != [result.total for result in part.results]:
            lines.append(f"Damage of this type is at least {part.least}.")
    kinds = {_what_is_added_up(part.results[0]) for part in view.parts}
    kind = kinds.pop() if len(kinds) == 1 else "Results"
    title = f"{words.name(view.who)} rolls"
    if kind == "Total" and not several:
        title += f" {words.number(view.totals[0])}"
    return Drawing(title, lines, [Field(kind, ", ".join(map(str, view.totals)))])


def _what_is_added_up(result: Result) -> str:
    """The name of the total's field, which differs when successes are counted."""
    comparisons = {throw.pool.compare for throw in result.throws}
    has_arithmetic = result.total != sum(throw.value for throw in result.throws)
    if None in comparisons or has_arithmetic:
        return "Total"
    shown = [_COUNTED[how].format(words.number(face)) for how, face in filter(None, comparisons)]
    return f"Dice showing {shown[0]}" if len(shown) == 1 else "Dice counted"


def _throws(result: Result, room: int) -> str:
    """List a roll's dice in at most `room` characters, and count those left out."""
    left_out = sum(len(throw.faces) for throw in result.throws)
    room -= len(" … and 2,000 more dice")
    pools = []
    for throw in result.throws:
        head = f"`{throw.pool}` " if len(result.throws) > 1 else ""
        room -= len(head) + len("() · ")
        shown = []
        for position in range(len(throw.faces)):
            face = _face(throw, position)
            room -= len(face) + len(", ")
            if room < 0:
                break
            shown.append(face)
        if shown:
            pools.append(f"{head}({', '.join(shown)})")
            left_out -= len(shown)
    text = " · ".join(pools)
    return f"{text} … and {plural(left_out, 'more die', 'more dice')}" if left_out else text


def _face(throw: Throw, position: int) -> str:
    """One die as Markdown, marked if it exploded, was dropped or is a success."""
    face = throw.faces[position]
    text = _FUDGE[face] if throw.pool.sides == "F" else str(face)
    if position in throw.exploded:
        text += "!"
    if position in throw.discarded:
        return f"~~{text}~~"
    return f"**{text}**" if position in throw.successes else text


def _gurps_check(view: Check) -> Drawing:
    roll = view.roll
    own_level = roll.target - view.modifier + view.capped_by
    level = f"{escape(view.trait) or 'Level'} {words.number(own_level)}"
    if view.default:
        level += " (default)"
    if view.halved:
        level += " (halved by fatigue)"
    if view.defence:
        level += " (active defence)"
    working = words.working(level, {"modifier": view.modifier, "Rule of 14": -view.capped_by})
    lines = [
        words.outcome(chances.gurps_margin(roll), success=roll.success),
        with_mentions(view.label),
        working if view.trait or view.modifier or view.defence else "",
        _condition(view),
        _WAS_3D6 if view.unexpected else "",
    ]
    fields = [
        chances.target_field(roll.target, defence=view.defence),
        Field("Roll", words.faces(roll.faces)),
    ]
    return _check(view.who, lines, fields, success=roll.success)


def _old_school_check(view: ChanceCheck) -> Drawing:
    roll = DieRoll(view.roll.chance, view.roll.face)
    chance = roll.chance
    if chance.target is None:
        own_chance = chance_text(chance.eased(-view.modifier))
        if view.default:
            own_chance += " (default)"
        target = f"{chance.addend} or less"
    else:  # A Test, which adds a bonus to the die.
        own_chance = signed(chance.addend - view.modifier)
        target = f"{chance.target} or more"
    lines = [
        words.outcome("success" if roll.success else "failure", success=roll.success),
        with_mentions(view.label),
        words.working(
            f"{escape(view.trait) or 'Chance'} {own_chance}", {"modifier": view.modifier}
        ),
        _condition(view),
    ]
    odds = words.percent(chance.odds, decimals=0)
    fields = [Field("Target", f"{target} ({odds})"), chances.roll_field(roll)]
    return _check(view.who, lines, fields, success=roll.success)


def _check(who: str, lines: list[str], fields: list[Field], *, success: bool) -> Drawing:
    """Add the title and colour that every check's card has."""
    title = f"{words.name(who)} {'succeeds' if success else 'fails'}"
    return Drawing(title, lines, fields, verdict_colour(success))


def _condition(check: Check | ChanceCheck) -> str:
    """A warning that the roller is unconscious or has collapsed, if so."""
    if not check.condition:
        return ""
    return f"**{words.name(check.who)} is {check.condition}.** The GM says whether this counts."


def _contest(view: QuickContest) -> Drawing:
    rolls = view.contest.first, view.contest.second
    fields = []
    for side, level, roll in zip(view.sides, view.levels, rolls, strict=True):
        dice = f"{words.faces(roll.faces)} against {roll.target}"
        text = words.joined("\n", escape(level), dice, chances.gurps_margin(roll))
        fields.append(Field(words.name(side), text))
    title = f"Quick Contest: {words.name(_who_wins(view))}"
    return Drawing(title, [with_mentions(view.label)], fields)


def _who_wins(view: QuickContest) -> str:
    contest = view.contest
    if contest.winner is None:
        return "a tie"
    if contest.winner == 0:
        place = "first"
        lead = contest.first.margin - contest.second.margin
    else:
        place = "second"
        lead = contest.second.margin - contest.first.margin
    winner = view.sides[contest.winner]
    if view.sides[0] == view.sides[1]:
        winner = f"the {place} {winner}"
    return f"{winner} wins by {lead}" if lead > 0 else f"{winner} wins"


def _party_check(view: PartyCheck) -> Drawing:
    lines = [_member_line(check, view.trait) for check in view.checks]
    trait = words.name(view.trait)
    modifier = view.checks[0].modifier
    title = words.joined(" ", "The party rolls", trait, signed(modifier) if modifier else "")
    why = f"Skipped for want of {trait}" if trait else "Skipped"
    fields = [words.passage(why, ", ".join(view.skipped))] if view.skipped else []
    return Drawing(title, lines, fields)


def _member_line(check: Check | ChanceCheck, partys_trait: str) -> str:
    line = escape(check.who, 30)
    if check.trait != partys_trait:
        line += f" ({escape(check.trait, 30)})"
    line += f": {_total(check)} against {_target(check)}"
    if check.default:
        line += " (default)"
    line += f", **{_outcome(check)}**" if check.roll.success else f", {_outcome(check)}"
    if check.condition:
        line += f" ({check.condition})"
    return line


def _total(check: Check | ChanceCheck) -> int:
    return check.roll.total if isinstance(check, Check) else check.roll.face


def _target(check: Check | ChanceCheck) -> str:
    if isinstance(check, Check):
        return words.number(check.roll.target)
    chance = check.roll.chance
    return chance_text(chance) if chance.target is None else f"{chance.target - chance.addend}+"


def _outcome(check: Check | ChanceCheck) -> str:
    if isinstance(check, Check):
        return chances.gurps_margin(check.roll)
    return "succeeds" if check.roll.success else "fails"
