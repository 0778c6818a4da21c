"""Searches, as the table and the GM see them."""

from dataclasses import replace
from typing import assert_never

from bot.cards import chances, finds, words
from bot.cards.buttons import Button
from bot.cards.card import Drawing, Field, verdict_colour
from bot.cards.summary import Summary
from bot.model.chances import DieRoll, Roll
from bot.model.searches import Find, HiddenSearch, Look, OpenSearch, Search, SearchView
from bot.text import escape, listed, plural, signed
from rules.oldschool import Method

_SEARCHES = "searches"
_UNJUDGED = "The verdict is the GM's to tell."


def draw(view: SearchView, deed: str = _SEARCHES) -> Drawing:
    match view:
        case HiddenSearch():
            line = "The GM has the dice, and will say if anything turns up."
            drawing = Drawing(_title(view.who, deed), [line])
        case OpenSearch(party=True):
            lines = [f"{escape(look.who, 40)}: {chances.dice(look.roll)}" for look in view.looks]
            drawing = Drawing("The party searches", lines, footer=_UNJUDGED)
        case OpenSearch(looks=(look, *_), judged=True):
            drawing = _judged(look, look.roll, deed)
        case OpenSearch():
            look = view.looks[0]
            drawing = Drawing(
                _title(look.who, deed),
                [_working(look)],
                chances.own_side(look.roll),
                footer=_UNJUDGED,
            )
        case Search():
            drawing = _for_the_gm(view, deed)
        case _:
            assert_never(view)
    return replace(drawing, lines=[escape(view.purpose), *drawing.lines])


def summary(view: SearchView, deed: str = _SEARCHES) -> Summary:
    deed += f" ({view.purpose})" if view.purpose else ""
    if isinstance(view, HiddenSearch):
        return Summary(view.who, deed)
    if isinstance(view, OpenSearch) and not view.judged:
        each = [
            Summary(look.who, deed, roll=chances.dice(look.roll).split()[0]) for look in view.looks
        ]
    else:
        rolls = (
            [look.roll for look in view.looks]
            if isinstance(view, OpenSearch)
            else _best_rolls(view)
        )
        each = [
            Summary(look.who, deed, _result(roll), chances.dice(roll), chances.target(roll))
            for look, roll in zip(view.looks, rolls, strict=True)
        ]
    if not view.party:
        return each[0]
    results = (
        f"{s.who} {s.roll}" + (f" against {s.target} ({s.result})" if s.target else "")
        for s in each
    )
    return Summary("The party", deed, "; ".join(results))


def buttons(view: HiddenSearch | OpenSearch, ref: int) -> list[Button]:
    return [] if isinstance(view, OpenSearch) and view.judged else [finds.result_button(ref)]


def _title(who: str, deed: str) -> str:
    return f"{words.name(who)} {escape(deed, 130)}"


def _against(roll: Roll) -> str:
    return f"{chances.dice(roll)} against {chances.target(roll)}"


def _result(roll: Roll) -> str:
    return "succeeds" if roll.success else "misses"


def _best_rolls(search: Search) -> list[Roll]:
    """Each searcher's roll as judged against the first thing that they found, if any."""
    by_searcher = zip(*(find.rolls for find in search.finds), strict=True)
    return [max(rolls, key=lambda roll: roll.success) for rolls in by_searcher]


def _judged(look: Look, roll: Roll, deed: str, bonus: int = 0) -> Drawing:
    title = (
        f"{words.name(look.who)}'s search"
        if deed == _SEARCHES
        else f"{_title(look.who, deed)}, and"
    )
    line = words.working(_working(look), {"secret bonus" if bonus > 0 else "secret penalty": bonus})
    return Drawing(
        f"{title} {_result(roll)}", [line], chances.judged(roll), verdict_colour(roll.success)
    )


def _for_the_gm(search: Search, deed: str) -> Drawing:
    first, several = search.finds[0], len(search.finds) > 1
    if search.party:
        drawing = _party(search)
    else:
        drawing = _judged(search.looks[0], first.rolls[0], deed, 0 if several else first.bonus)
    fields = (
        chances.own_side(search.looks[0].roll)
        if several and not search.party
        else [*drawing.fields]
    )
    if search.skipped:
        fields.append(
            words.passage(
                f"Skipped for want of {listed(search.wanted or ['a stat'], 'or')}",
                ", ".join(search.skipped),
            )
        )
    if several:
        fields += [_one_of_several(search, n, find) for n, find in enumerate(search.finds, 1)]
    else:
        if first.unapplied:
            fields.append(Field("Secret numbers", _unapplied(first), inline=False))
        fields += finds.fields(first) if first.found else []
    footer = (
        f"{plural(search.more, 'more thing')} turned up: see /gm room."
        if search.more
        else drawing.footer
    )
    return replace(drawing, fields=fields, footer=footer)


def _one_of_several(search: Search, number: int, find: Find) -> Field:
    telling, roll = find.telling, find.rolls[0]
    if search.party:
        how = f"found by {escape(listed(search.finders(find)), 200)}" if find.found else "missed"
        how += f", at {signed(find.bonus)}" if find.bonus else ""
    else:
        how = f"{_against(roll)}, {'found' if find.found else 'missed'}"
    lines = [f"**{escape(telling.what or 'Nothing is named', 300)}**: {how}"]
    if find.unapplied:
        lines.append(_unapplied(find))
    if find.found and telling.works:
        lines.append(f"{finds.works_state(telling)}: {escape(telling.works, 300)}")
    state = finds.state(find) if find.found else "Not found"
    return Field(f"{number}. {state}", "\n".join(lines), inline=False)


def _unapplied(find: Find) -> str:
    units = f"the {find.other_units} method" if find.other_units else "GURPS"
    return f"Not used: its numbers were set for {units}."


def _party(search: Search) -> Drawing:
    first, rolls = search.finds[0], _best_rolls(search)
    terms = {"modifier": search.looks[0].terms.get("modifier", 0)}
    if len(search.finds) == 1:
        terms["secret bonus" if first.bonus > 0 else "secret penalty"] = first.bonus
    lines = [words.working("One roll each", terms)]
    for look, roll in zip(search.looks, rolls, strict=True):
        result = "**succeeds**" if roll.success else "misses"
        skill = "" if isinstance(roll, DieRoll) else f" ({next(iter(look.terms))})"
        lines.append(f"{escape(look.who, 40)}{skill}: {_against(roll)}, {result}")
    tests = all(isinstance(roll, DieRoll) and roll.chance.method is Method.TEST for roll in rolls)
    untold = any(find.found and not find.telling.finder_knows for find in search.finds)
    return Drawing(
        "Wisdom Test for the party" if tests else "The party searches",
        lines,
        colour=verdict_colour(first.found),
        footer="A note posts a My result button for everyone, naming nobody." if untold else "",
    )


def _working(look: Look) -> str:
    (name, level), *rest = look.terms.items()
    roll = look.roll
    if not isinstance(roll, DieRoll):
        first = f"{name} {level}"
    elif roll.chance.method is Method.TEST:
        first = f"Wisdom Test on a d20 · Wisdom {signed(level)}"
    elif name == "base":
        first = f"Base {level} on a d{roll.chance.sides}"
    else:
        first = f"{name} {chances.addend(replace(roll.chance, addend=level))}"
    unused = f" · this method does not use {listed(look.unused, 'or')}" if look.unused else ""
    return words.working(first, dict(rest)) + unused
