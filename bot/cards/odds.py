"""Odds, as a bar chart narrow enough for a phone."""

from fractions import Fraction

from bot.cards import chances, words
from bot.cards.card import Drawing, Field, PrivateCard, percent
from bot.cards.ways import feats, forcing
from bot.model.results import FeatOdds, ForceOdds, SecretDoorOdds
from rules.gurps import Approach, EffortOdds, Odds

_WIDTH = 25  # Characters of a code block that a 360 px phone shows.
_SHORTEST_BAR = 3
_LONGEST_BAR = 10
_ROWS = 10
_FEAT_TRIES = (1, 2, 3, 5, 10)


def odds(view: ForceOdds | FeatOdds | SecretDoorOdds) -> PrivateCard:
    """The `/odds` card. At a door of secret strength it has only the character's own score."""
    title = f"{words.name(view.who)}'s odds at {words.name(view.door)}"
    match view:
        case ForceOdds():
            lines, fields = _force(view)
        case FeatOdds():
            lines, fields = _feat(view)
        case SecretDoorOdds(approach=None):
            lines = ["**Only the GM knows this door.**", feats.strength_bonus(view.strength)]
            fields = []
        case SecretDoorOdds(approach=approach) if approach:
            lines = ["**Only the GM knows this door's penalty.**", forcing.working(approach)]
            fields = [words.score(approach.score)]
    return PrivateCard(drawing=Drawing(title, lines, fields))


def _force(view: ForceOdds) -> tuple[list[str], list[Field]]:
    """The lines and fields that give the odds of forcing a door."""
    approach, door = view.approach, view.construction
    counted = forcing.working(approach, (door, door.penalty))
    if view.odds.tries:
        lines = [_headline(view.odds), counted, *_tries(view.odds, approach)]
    else:
        lines = [
            f"🚫 **It cannot be tried:** the target is {words.number(approach.target(door))}.",
            counted,
            *forcing.out_of_reach(approach, door, door.penalty),
        ]
    fields = (
        [Field("With that Extra Effort", _effort(view.asked), inline=False)] if view.asked else []
    )
    if approach.forcer.will is not None:
        best = _effort(view.best) if view.best else "None would improve this attempt."
        fields.append(Field("Best Extra Effort", best, inline=False))
    return lines, fields


def _headline(odds: Odds) -> str:
    """One sentence with the chance of the first attempt, and of all of them together."""
    first, count = odds.tries[0].chance, len(odds.tries)
    headline = f"Opens **{percent(first)}** at once"
    if (ways := first * 216).denominator == 1:
        headline += f" ({ways} in 216)"
    if count == 1:
        return f"{headline}."
    within = f"its {count} possible tries" if odds.complete else f"{count} tries"
    return f"{headline}, and **{percent(odds.total, 2)}** within {within}."


def _tries(odds: Odds, approach: Approach) -> list[str]:
    """A chart of each attempt's chance, and what they cost in FP."""
    shown, most = odds.tries[:_ROWS], odds.tries[-1].fp
    rows = [
        (each.number, each.target, _cell(each.chance), _cell(each.total), each.fp) for each in shown
    ]
    lines = [
        _chart([("#", "vs", "Each", "Total", "FP"), *rows], [each.total for each in shown]),
        f"It costs {float(odds.expected_fp):.1f} FP on average, and {most} at most.",
    ]
    if approach.forcer.will is None and approach.fatigue.spend(most).exhausted:
        lines.append("Give `will` to count the risk of collapsing.")
    return lines


def _effort(effort: EffortOdds) -> str:
    """One sentence about what an Extra Effort would gain and cost."""
    return (
        f"+{effort.gain} ST, on a Will target of {effort.will_target}: "
        f"opens {percent(effort.chance)} at once, for 1 FP more."
    )


def _feat(view: FeatOdds) -> tuple[list[str], list[Field]]:
    """The lines and fields that give the odds of an old-school feat."""
    totals = {tries: 1 - (1 - view.chance.odds) ** tries for tries in _FEAT_TRIES}
    rows = [(tries, _cell(total)) for tries, total in totals.items()]
    lines = [
        f"Succeeds **{chances.odds(view.chance)}** of the time.",
        feats.working(view.feat, view.strength, view.modifier, view.chance),
        _chart([("Tries", "Total"), *rows], list(totals.values())),
        "A stuck door gives way here even if the roll fails, noisily."
        if view.gives_way
        else "Trying again costs nothing.",
    ]
    return lines, [chances.chance_field(view.chance), Field("Target", chances.needed(view.chance))]


def _chart(rows: list[tuple[object, ...]], totals: list[Fraction]) -> str:
    """A table in a code block, with a bar for each total if there is room for one."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    header, *lines = (" ".join(map(str.rjust, map(str, row), widths)) for row in rows)
    if (room := min(_WIDTH - len(header) - 1, _LONGEST_BAR)) >= _SHORTEST_BAR:
        bars = (("█" * round(total * room)).ljust(room, "░") for total in totals)
        lines = [f"{line} {bar}" for line, bar in zip(lines, bars, strict=True)]
    return "\n".join(["```", header, *lines, "```"])


def _cell(chance: Fraction) -> str:
    """A percentage that is short enough for the chart."""
    return percent(chance).replace("over ", ">").replace("under ", "<")
