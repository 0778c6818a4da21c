"""Odds, as a bar chart narrow enough for a phone."""

from fractions import Fraction

from bot.cards import chances, words
from bot.cards.card import Drawing, Field, PrivateCard, percent
from bot.cards.ways import feats, forcing
from bot.model.answers import FeatOdds, ForceOdds, SecretDoorOdds
from rules.gurps import Approach, EffortOdds, Odds

_BAR = 6
_ROWS = 10
_FEAT_TRIES = (1, 2, 3, 5, 10)


def odds(view: ForceOdds | FeatOdds | SecretDoorOdds) -> PrivateCard:
    title = f"{words.name(view.who)}'s odds at {words.name(view.door)}"
    match view:
        case ForceOdds():
            lines, fields = _force(view)
        case FeatOdds():
            lines, fields = _feat(view)
        case SecretDoorOdds(approach=None):
            lines, fields = (
                [f"{feats.strength_bonus(view.strength)}. Only the Referee knows this door."],
                [],
            )
        case SecretDoorOdds(approach=approach) if approach:
            lines = [forcing.working(approach), "Only the GM knows this door's penalty."]
            fields = [Field("Score", str(approach.score))]
    return PrivateCard(drawing=Drawing(title, lines, fields))


def _force(view: ForceOdds) -> tuple[list[str], list[Field]]:
    approach, door = view.approach, view.construction
    lines = [forcing.working(approach, (door, door.penalty))]
    if view.odds.tries:
        lines += _tries(view.odds, approach)
    else:
        lines.append(f"It cannot be tried: the target is {approach.target(door)}.")
        lines += forcing.out_of_reach(approach, door, door.penalty)
    fields = (
        [Field("With that Extra Effort", _effort(view.asked), inline=False)] if view.asked else []
    )
    if approach.forcer.will is not None:
        best = _effort(view.best) if view.best else "None would improve this attempt."
        fields.append(Field("Best Extra Effort", best, inline=False))
    return lines, fields


def _tries(odds: Odds, approach: Approach) -> list[str]:
    first, last, count = odds.tries[0], odds.tries[-1], len(odds.tries)
    ways = first.chance * 216
    headline = f"Opens **{percent(first.chance)}** at once" + f" ({ways} in 216)" * (
        ways.denominator == 1
    )
    within = f"its {count} possible tries" if odds.complete else f"{count} tries"
    headline += f", and **{percent(odds.total, 2)}** within {within}." if count > 1 else "."
    rows = [
        (each.number, each.target, _cell(each.chance), _bar(each.total), _cell(each.total), each.fp)
        for each in odds.tries[:_ROWS]
    ]
    chart = _chart([("#", "vs", "Each", "", "Total", "FP"), *rows])
    cost = f"It costs {float(odds.expected_fp):.1f} FP on average, and {last.fp} at most."
    uncounted = approach.forcer.will is None and approach.fatigue.spend(last.fp).exhausted
    return [headline, chart, cost, "Give `will` to count the risk of collapsing." * uncounted]


def _effort(effort: EffortOdds) -> str:
    return (
        f"+{effort.gain} ST, on a Will target of {effort.will_target}: "
        f"opens {percent(effort.chance)} at once, for 1 FP more."
    )


def _feat(view: FeatOdds) -> tuple[list[str], list[Field]]:
    totals = {tries: 1 - (1 - view.chance.odds) ** tries for tries in _FEAT_TRIES}
    rows = [(tries, _bar(total), _cell(total)) for tries, total in totals.items()]
    lines = [
        feats.working(view.feat, view.strength, view.modifier, view.chance),
        _chart([("Tries", "", "Total"), *rows]),
        "A stuck door gives way here even if the roll fails, noisily."
        if view.gives_way
        else "Trying again costs nothing.",
    ]
    return lines, [chances.chance_field(view.chance), Field("Target", chances.needed(view.chance))]


def _chart(rows: list[tuple[object, ...]]) -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    lines = (" ".join(map(str.rjust, map(str, row), widths)) for row in rows)
    return "\n".join(["```", *lines, "```"])


def _bar(chance: Fraction) -> str:
    return ("█" * round(chance * _BAR)).ljust(_BAR, "░")


def _cell(chance: Fraction) -> str:
    return percent(chance).replace("over ", ">").replace("under ", "<")
