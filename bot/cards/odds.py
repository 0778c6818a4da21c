"""Odds, as a bar chart narrow enough for a phone."""

from fractions import Fraction

from bot.cards import feats, forcing, words
from bot.cards.card import Drawing, Field, PrivateCard, percent
from bot.model.answers import FeatOdds, ForceOdds, SecretDoorOdds
from bot.text import plural
from rules.gurps import EffortOdds

_BAR = 8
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
            fields = [Field("Score", f"{approach.score} (before the door)")]
    return PrivateCard(drawing=Drawing(title, lines, fields))


def _force(view: ForceOdds) -> tuple[list[str], list[Field]]:
    lines, tries = [forcing.working(view.approach, view.construction)], view.odds.tries
    if tries:
        first = tries[0].chance
        ways = f" ({first * 216} in 216)" if (first * 216).denominator == 1 else ""
        within = (
            f"its {plural(len(tries), 'possible try', 'possible tries')}"
            if view.odds.complete
            else f"{len(tries)} tries"
        )
        lines.append(
            f"Opens **{percent(first)}** at once{ways}, "
            f"and **{percent(view.odds.total, 2)}** within {within}."
        )
        rows = [
            f"{each.number:>2} {each.target:>3} {_cell(each.chance)} "
            f"{_bar(each.total)} {_cell(each.total)} {each.fp:>2}"
            for each in tries[:_ROWS]
        ]
        lines.append(_chart(f" # Tgt   Each {'In total':>{_BAR + 7}} FP", rows))
        lines.append(
            f"Trying to the end costs {float(view.odds.expected_fp):.1f} FP on average, "
            f"and {tries[-1].fp} at most."
        )
        if (
            view.approach.forcer.will is None
            and view.approach.fatigue.spend(tries[-1].fp).exhausted
        ):
            lines.append("Give `will` to count the chance of collapsing at 0 FP.")
    else:
        lines.append(
            f"It cannot be tried: the target is {view.approach.target(view.construction)}."
        )
        lines += forcing.out_of_reach(view.approach, view.construction)
    efforts = {"With that Extra Effort": view.asked, "Best Extra Effort": view.best}
    fields = [
        Field(name, _effort(effort), inline=False) for name, effort in efforts.items() if effort
    ]
    if view.best is None and view.approach.forcer.will is not None:
        fields.append(Field("Best Extra Effort", "None would improve this attempt.", inline=False))
    return lines, fields


def _effort(effort: EffortOdds) -> str:
    return (
        f"+{effort.gain} ST, on a Will target of {effort.will_target}: "
        f"opens {percent(effort.chance)} at once, for 1 FP more."
    )


def _feat(view: FeatOdds) -> tuple[list[str], list[Field]]:
    totals = {tries: 1 - (1 - view.chance.odds) ** tries for tries in _FEAT_TRIES}
    rows = [f"{tries:>5} {_bar(total)} {_cell(total)}" for tries, total in totals.items()]
    lines = [
        feats.working(view.feat, view.strength, view.modifier, view.chance),
        _chart(f"Tries {'In total':>{_BAR + 7}}", rows),
        "Trying again costs nothing.",
    ]
    return lines, [feats.chance_field(view.chance), Field("Target", feats.target(view.chance))]


def _chart(header: str, rows: list[str]) -> str:
    return "\n".join(["```", header, *rows, "```"])


def _bar(chance: Fraction) -> str:
    return ("█" * round(chance * _BAR)).ljust(_BAR, "░")


def _cell(chance: Fraction) -> str:
    return percent(chance).replace("over ", ">").replace("under ", "<").rjust(6)
