"""Odds, as a bar chart narrow enough for a phone."""

from collections.abc import Sequence
from fractions import Fraction

from bot.cards import chances, words
from bot.cards.card import Drawing, Field, PrivateCard
from bot.cards.ways import feats, forcing
from bot.cards.words import percent
from bot.model.results import FeatOdds, ForceOdds, SecretDoorOdds
from rules.gurps import Approach, EffortOdds, Odds

_WIDTH = 25  # Characters of a code block that a 360 px phone shows.
_SHORTEST_BAR = 3
_LONGEST_BAR = 10
_ROWS = 10
_FEAT_TRIES = (1, 2, 3, 5, 10)


def odds(view: ForceOdds | FeatOdds | SecretDoorOdds) -> PrivateCard:
    if isinstance(view, ForceOdds):
        lines = _force_lines(view)
        fields = _effort_fields(view)
    elif isinstance(view, FeatOdds):
        lines = _feat_lines(view)
        fields = [chances.chance_field(view.chance), Field("Target", chances.needed(view.chance))]
    elif view.approach:
        lines = ["**Only the GM knows this door's penalty.**", forcing.working(view.approach)]
        fields = [chances.score_field(view.approach.score)]
    else:
        lines = ["**Only the GM knows this door.**", feats.strength_bonus(view.strength)]
        fields = []
    title = f"{words.name(view.who)}'s odds at {words.name(view.door)}"
    return PrivateCard(drawing=Drawing(title, lines, fields))


def _force_lines(view: ForceOdds) -> list[str]:
    approach = view.approach
    door = view.construction
    working = forcing.working(approach, door, door.penalty)
    if view.odds.tries:
        return [_headline(view.odds), working, *_tries(view.odds, approach)]
    return [
        f"🚫 **It cannot be tried:** the target is {words.number(approach.target(door))}.",
        working,
        *forcing.out_of_reach(approach, door, door.penalty),
    ]


def _headline(odds: Odds) -> str:
    """One sentence with the chance of the first attempt, and of all of them together."""
    first = odds.tries[0].chance
    headline = f"Opens **{percent(first)}** at once"
    throws = first * 216
    if throws.denominator == 1:
        headline += f" ({throws} in 216)"
    count = len(odds.tries)
    if count == 1:
        return f"{headline}."
    within = f"its {count} possible tries" if odds.complete else f"{count} tries"
    return f"{headline}, and **{percent(odds.total, decimals=2)}** within {within}."


def _tries(odds: Odds, approach: Approach) -> list[str]:
    """A chart of each attempt's chance, and what they cost in FP."""
    shown = odds.tries[:_ROWS]
    rows = [
        (attempt.number, attempt.target, _cell(attempt.chance), _cell(attempt.total), attempt.fp)
        for attempt in shown
    ]
    totals = [attempt.total for attempt in shown]
    most_fp = odds.tries[-1].fp
    lines = [
        _chart([("#", "vs", "Each", "Total", "FP"), *rows], totals),
        f"It costs {float(odds.expected_fp):.1f} FP on average, and {most_fp} at most.",
    ]
    if approach.forcer.will is None and approach.fatigue.spend(most_fp).exhausted:
        lines.append("Give `will` to count the risk of collapsing.")
    return lines


def _effort_fields(view: ForceOdds) -> list[Field]:
    fields = []
    if view.asked:
        fields.append(Field("With that Extra Effort", _effort(view.asked), inline=False))
    if view.approach.forcer.will is not None:
        best = _effort(view.best) if view.best else "None would improve this attempt."
        fields.append(Field("Best Extra Effort", best, inline=False))
    return fields


def _effort(effort: EffortOdds) -> str:
    return (
        f"+{effort.gain} ST, on a Will target of {effort.will_target}: "
        f"opens {percent(effort.chance)} at once, for 1 FP more."
    )


def _feat_lines(view: FeatOdds) -> list[str]:
    failure = 1 - view.chance.odds
    totals = {tries: 1 - failure**tries for tries in _FEAT_TRIES}
    rows = [(tries, _cell(total)) for tries, total in totals.items()]
    if view.gives_way:
        after_a_failure = "A stuck door gives way here even if the roll fails, noisily."
    else:
        after_a_failure = "Trying again costs nothing."
    return [
        f"Succeeds **{chances.odds(view.chance)}** of the time.",
        feats.working(view.feat, view.strength, view.modifier, view.chance),
        _chart([("Tries", "Total"), *rows], list(totals.values())),
        after_a_failure,
    ]


def _chart(rows: Sequence[tuple[object, ...]], totals: Sequence[Fraction]) -> str:
    """A header and rows in a code block, with a bar for each row's total if there is room."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    header, *lines = (" ".join(map(str.rjust, row, widths)) for row in cells)
    bar_width = min(_WIDTH - len(header) - 1, _LONGEST_BAR)
    if bar_width >= _SHORTEST_BAR:
        bars = [("█" * round(total * bar_width)).ljust(bar_width, "░") for total in totals]
        lines = [f"{line} {bar}" for line, bar in zip(lines, bars, strict=True)]
    return "\n".join(["```", header, *lines, "```"])


def _cell(chance: Fraction) -> str:
    """A percentage that is short enough for the chart."""
    return percent(chance).replace("over ", ">").replace("under ", "<")
