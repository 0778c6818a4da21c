"""Searches, as the table and the GM see them."""

import re
from dataclasses import replace
from typing import assert_never

from bot.cards import chances, finds, words
from bot.cards.buttons import Button
from bot.cards.card import Drawing, Field, verdict_colour
from bot.cards.words import Summary
from bot.model.rolls import DieRoll, Roll
from bot.model.searches import (
    Find,
    FindState,
    HiddenSearch,
    OpenSearch,
    Search,
    SearchRoll,
    SearchView,
    Source,
)
from bot.text import escape, listed, plural, signed
from rules.oldschool import Method

AT_A_DOOR = {Source.SOUND: "listens at {}", Source.TRAP: "checks {} for traps"}
"""What a searcher does at a door, by what they hope to find."""
_SEARCHES = "searches"
_TRAP = re.compile(r"\btrap(?:s|ped)?\b(?! ?door)", re.IGNORECASE)
_NOT_THE_DOORS = (
    "-# This searched all around. For a door's own trap, press **Check for traps** on it."
)
_UNJUDGED = "Hidden modifiers may apply, so the GM says if anything turns up."


def draw(view: SearchView, phrase: str = _SEARCHES) -> Drawing:
    """Draw the embed of a search. `phrase` is what the searcher does, such as "listens"."""
    match view:
        case HiddenSearch():
            line = "The GM has the dice. Any find is told, or waits under **My result**."
            drawing = Drawing(_title(view.who, phrase), [line])
        case OpenSearch(party=True):
            lines = [
                f"{escape(searcher.who, 40)}: {chances.dice(searcher.roll)}"
                for searcher in view.searchers
            ]
            drawing = Drawing(_title("The party", _party_phrase(view)), lines, footer=_UNJUDGED)
        case OpenSearch(searchers=(searcher, *_), judged=True):
            drawing = _judged(searcher, searcher.roll, phrase)
        case OpenSearch():
            searcher = view.searchers[0]
            drawing = Drawing(
                _title(searcher.who, phrase),
                [_working(searcher)],
                chances.own_side(searcher.roll),
                footer=_UNJUDGED,
            )
        case Search():
            drawing = _for_the_gm(view, phrase)
        case _:
            assert_never(view)
    purpose = f"> {escape(view.purpose)}" if view.purpose else ""
    for_traps = _NOT_THE_DOORS if _TRAP.search(view.purpose) else ""
    return replace(drawing, lines=[purpose, *drawing.lines, for_traps])


def summary(view: SearchView, phrase: str = _SEARCHES) -> Summary:
    """A search in a few words, for the log."""
    if not isinstance(view, HiddenSearch) and view.party:
        phrase = _party_phrase(view)
    phrase += f" ({view.purpose})" if view.purpose else ""
    if isinstance(view, HiddenSearch):
        return Summary(view.who, phrase)
    if isinstance(view, OpenSearch) and not view.judged:
        each = [
            Summary(searcher.who, phrase, roll=str(chances.total(searcher.roll)))
            for searcher in view.searchers
        ]
    else:
        own = [searcher.roll for searcher in view.searchers]
        rolls = _best_rolls(view) if isinstance(view, Search) else own
        each = [
            Summary(searcher.who, phrase, _result(roll), chances.dice(roll), chances.target(roll))
            for searcher, roll in zip(view.searchers, rolls, strict=True)
        ]
    if not view.party:
        return each[0]
    results = (
        f"{one.who} {one.roll}" + (f" against {one.target} ({one.result})" if one.target else "")
        for one in each
    )
    return Summary("The party", phrase, "; ".join(results))


def buttons(view: HiddenSearch | OpenSearch, ref: int) -> list[Button]:
    """The public buttons under a search: **My result**, unless the verdict is on the card."""
    return [] if isinstance(view, OpenSearch) and view.judged else [finds.result_button(ref)]


def _party_phrase(view: OpenSearch | Search) -> str:
    """What a whole party did: it searched the room, or listened at or checked one door."""
    return AT_A_DOOR[view.door.source].format(view.door.name) if view.door else _SEARCHES


def _title(who: str, phrase: str) -> str:
    return f"{words.name(who)} {escape(phrase, 130)}"


def _result(roll: Roll) -> str:
    return "succeeds" if roll.success else "misses"


def _best_rolls(search: Search) -> list[Roll]:
    """Each searcher's roll as judged against the first thing that they found, if any."""
    by_searcher = zip(*(find.rolls for find in search.finds), strict=True)
    return [max(rolls, key=lambda roll: roll.success) for rolls in by_searcher]


def _judged(searcher: SearchRoll, roll: Roll, phrase: str, bonus: int = 0) -> Drawing:
    """The embed of one searcher's roll with its verdict."""
    searched = phrase == _SEARCHES
    title = (
        f"{words.name(searcher.who)}'s search"
        if searched
        else f"{_title(searcher.who, phrase)}, and"
    )
    lines = [chances.outcome(roll), words.working(_working(searcher), _secretly(bonus))]
    colour = verdict_colour(roll.success)
    return Drawing(f"{title} {_result(roll)}", lines, chances.judged(roll), colour)


def _secretly(bonus: int) -> dict[str, int]:
    """A secret modifier, as a term for `words.working`."""
    return {"secret bonus" if bonus > 0 else "secret penalty": bonus}


def _for_the_gm(search: Search, phrase: str) -> Drawing:
    """The GM's embed of a search. The finds come first, since the GM must act on them."""
    first, several = search.finds[0], len(search.finds) > 1
    if search.party:
        drawing = _party(search)
    elif several:
        drawing = _against_several(search, phrase)
    else:
        drawing = _judged(search.searchers[0], first.rolls[0], phrase, first.bonus)
    if several:
        fields = [_one_of_several(search, n, find) for n, find in enumerate(search.finds, 1)]
    else:
        fields = finds.fields(first) if first.found else []
    fields += drawing.fields
    if first.unapplied and not several:
        fields.append(Field("Secret numbers", _unapplied(first), inline=False))
    if search.skipped:
        wanted = words.name(listed(search.wanted, "or")) if search.wanted else ""
        heading = f"Skipped for want of {wanted}" if wanted else "Skipped"
        fields.append(words.passage(heading, ", ".join(search.skipped)))
    more = f"{plural(search.more, 'more thing')} turned up: see /gm room." if search.more else ""
    return replace(drawing, fields=fields, footer=more or drawing.footer)


def _against_several(search: Search, phrase: str) -> Drawing:
    """The embed of one roll that was judged against several hidden things."""
    searcher, found = search.searchers[0], sum(find.found for find in search.finds) + search.more
    outcome = words.outcome(found > 0, f"found {plural(found, 'thing') if found else 'nothing'}")
    drawing = _judged(searcher, _best_rolls(search)[0], phrase)
    return replace(
        drawing, lines=[outcome, _working(searcher)], fields=chances.own_side(searcher.roll)
    )


def _one_of_several(search: Search, number: int, find: Find) -> Field:
    """The numbered field about one of the things that a search could find."""
    status, roll = find.status, find.rolls[0]
    if search.party:
        how = f"Found by {escape(listed(search.finders(find)), 200)}" if find.found else "Missed"
        how += f", at {signed(find.bonus)}" if find.bonus else ""
    else:
        target = words.true_minus(chances.target(roll))
        how = chances.against(roll) if isinstance(roll, DieRoll) else f"Against {target}"
        how = words.working(f"{how}: {chances.margin(roll)}", _secretly(find.bonus))
    lines = [f"**{escape(status.what or 'Nothing is named', 300)}**"]
    if find.found and status.works:
        lines.append(f"> {finds.works_state(status)}: {escape(status.works, 300)}")
    lines.append(f"-# {how}. {_unapplied(find) if find.unapplied else ''}".rstrip())
    state = finds.state(find.source, status) if find.found else "Not found"
    return Field(f"{number}. {state}", "\n".join(lines), inline=False)


def _unapplied(find: Find) -> str:
    """A note that a secret's numbers were set for another kind of roll, and not used."""
    units = f"the {find.other_units} method" if find.other_units else "GURPS"
    return f"Not used: its numbers were set for {units}."


def _party(search: Search) -> Drawing:
    """The GM's embed of a search by the whole party, with a line for each searcher."""
    first, rolls = search.finds[0], _best_rolls(search)
    terms = {"modifier": search.searchers[0].terms.get("modifier", 0)}
    if len(search.finds) == 1:
        terms |= _secretly(first.bonus)
    lines = []
    for searcher, roll in zip(search.searchers, rolls, strict=True):
        result = "**succeeds**" if roll.success else "misses"
        skill = "" if isinstance(roll, DieRoll) else f" ({next(iter(searcher.terms))})"
        lines.append(f"{escape(searcher.who, 40)}{skill}: {chances.against(roll)}, {result}")
    lines.append(f"-# {words.working('One roll each', terms)}")
    tests = all(isinstance(roll, DieRoll) and roll.chance.method is Method.TEST for roll in rolls)
    untold = any(find.status.state is FindState.WAITING for find in search.finds)
    return Drawing(
        "Wisdom Test for the party"
        if tests and not search.door
        else _title("The party", _party_phrase(search)),
        lines,
        colour=verdict_colour(any(find.found for find in search.finds)),
        footer="A note posts a My result button for everyone, naming nobody." if untold else "",
    )


def _working(searcher: SearchRoll) -> str:
    """The sum that gave one searcher's own chance."""
    (name, level), *rest = searcher.terms.items()
    roll = searcher.roll
    if not isinstance(roll, DieRoll):
        first = f"{name} {words.number(level)}"
    elif roll.chance.method is Method.TEST:
        first = f"Wisdom Test on a d20 · Wisdom {signed(level)}"
    elif name == "base":
        first = f"Base {level} on a d{roll.chance.sides}"
    else:
        first = f"{name} {chances.addend(replace(roll.chance, addend=level))}"
    unused = (
        f" · this method does not use {listed(searcher.unused, 'or')}" if searcher.unused else ""
    )
    return words.working(first, dict(rest)) + unused
