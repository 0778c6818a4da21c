"""Cards of a search, of a room or of one door, as the table and the GM see it."""

import re
from dataclasses import replace
from typing import assert_never

from bot.cards import chances, finds, words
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
_NOTHING = {Source.SOUND: "No `sound` is prepared.", Source.TRAP: "No trap is set here."}


def draw(view: SearchView, phrase: str = _SEARCHES) -> Drawing:
    """Draw a search. `phrase` is what the searcher does, such as "listens at the oak door"."""
    match view:
        case HiddenSearch():
            line = "The GM has the dice. Any find is told, or waits under **My result**."
            drawing = Drawing(_title(view.who, phrase), [line])
        case OpenSearch():
            drawing = _for_the_table(view, phrase)
        case Search():
            drawing = _for_the_gm(view, phrase)
        case _:
            assert_never(view)
    purpose = f"> {escape(view.purpose)}" if view.purpose else ""
    for_traps = _NOT_THE_DOORS if _TRAP.search(view.purpose) else ""
    return replace(drawing, lines=[purpose, *drawing.lines, for_traps])


def summary(view: SearchView, phrase: str = _SEARCHES) -> Summary:
    if not isinstance(view, HiddenSearch) and view.party:
        phrase = _party_phrase(view)
    if view.purpose:
        phrase += f" ({view.purpose})"
    if isinstance(view, HiddenSearch):
        return Summary(view.who, phrase)
    summaries = _searchers_summaries(view, phrase)
    if not view.party:
        return summaries[0]
    results = []
    for one in summaries:
        verdict = f" against {one.target} ({one.result})" if one.target else ""
        results.append(f"{one.who} {one.roll}{verdict}")
    return Summary("The party", phrase, "; ".join(results))


def _searchers_summaries(view: OpenSearch | Search, phrase: str) -> list[Summary]:
    """A summary of each searcher's roll, with its verdict if the viewer may know that."""
    if isinstance(view, Search):
        rolls = _best_rolls(view)
    elif view.judged:
        rolls = [searcher.roll for searcher in view.searchers]
    else:
        return [
            Summary(searcher.who, phrase, roll=str(chances.total(searcher.roll)))
            for searcher in view.searchers
        ]
    return [
        Summary(searcher.who, phrase, _result(roll), chances.dice(roll), chances.target(roll))
        for searcher, roll in zip(view.searchers, rolls, strict=True)
    ]


def _for_the_table(search: OpenSearch, phrase: str) -> Drawing:
    if search.party:
        lines = [
            f"{escape(searcher.who, 40)}: {chances.dice(searcher.roll)}"
            for searcher in search.searchers
        ]
        return Drawing(_title("The party", _party_phrase(search)), lines, footer=_UNJUDGED)
    searcher = search.searchers[0]
    if search.judged:
        return _judged(searcher, searcher.roll, phrase)
    fields = chances.own_fields(searcher.roll)
    return Drawing(_title(searcher.who, phrase), [_working(searcher)], fields, footer=_UNJUDGED)


def _for_the_gm(search: Search, phrase: str) -> Drawing:
    """Draw a search with its finds first, since the GM must act on them."""
    first = search.finds[0]
    if search.party:
        drawing = _party(search)
    else:
        drawing = _judged(search.searchers[0], first.rolls[0], phrase, first.bonus)
    fields = [_find_field(search, find, number) for number, find in enumerate(search.finds, 1)]
    fields += drawing.fields
    if search.skipped:
        reason = f" for want of {words.name(listed(search.wanted, 'or'))}" if search.wanted else ""
        fields.append(words.passage(f"Skipped{reason}", ", ".join(search.skipped)))
    footer = drawing.footer
    if search.more:
        footer = f"{plural(search.more, 'more thing')} turned up: see /gm room."
    return replace(drawing, fields=fields, footer=footer)


def _judged(searcher: SearchRoll, roll: Roll, phrase: str, secret_modifier: int = 0) -> Drawing:
    """Draw one searcher's roll with its verdict."""
    if phrase == _SEARCHES:
        title = f"{words.name(searcher.who)}'s search {_result(roll)}"
    else:
        title = f"{_title(searcher.who, phrase)}, and {_result(roll)}"
    working = words.working(_working(searcher), _secret_term(secret_modifier))
    lines = [chances.outcome(roll), working]
    return Drawing(title, lines, chances.judged_fields(roll), verdict_colour(roll.success))


def _party(search: Search) -> Drawing:
    """Draw a search by the whole party for the GM, with a line for each searcher."""
    lines = []
    for searcher, roll in zip(search.searchers, _best_rolls(search), strict=True):
        skill = "" if isinstance(roll, DieRoll) else f" ({next(iter(searcher.terms))})"
        result = "**succeeds**" if roll.success else "misses"
        lines.append(f"{escape(searcher.who, 40)}{skill}: {chances.against(roll)}, {result}")
    terms = {"modifier": search.searchers[0].terms.get("modifier", 0)}
    lines.append(f"-# {words.working('One roll each', terms)}")
    title = _title("The party", _party_phrase(search))
    colour = verdict_colour(any(find.found for find in search.finds))
    untold = any(find.status.state is FindState.WAITING for find in search.finds)
    footer = "A note posts a My result button for everyone, naming nobody." if untold else ""
    return Drawing(title, lines, colour=colour, footer=footer)


def _find_field(search: Search, find: Find, number: int) -> Field:
    """The field about one thing that a search could find, numbered if there were several."""
    status = find.status
    several = len(search.finds) > 1
    title = finds.title(find.source, status) if find.found else "Not found"
    if status.what:
        lines = [f"**{escape(status.what, 400)}**"]
    else:
        nothing = _NOTHING.get(find.source, "Nothing is prepared here.")
        lines = [f"{nothing} You may make something up." if find.found else nothing]
    if find.found and status.works:
        lines.append(finds.how_it_works(status, 400))
    if several or search.party:
        lines.append(f"-# {_how_it_went(search, find)}.")
    if find.unapplied:
        units = f"the {find.other_units} method" if find.other_units else "GURPS"
        lines.append(f"-# Not used: its numbers were set for {units}.")
    return Field(f"{number}. {title}" if several else title, "\n".join(lines), inline=False)


def _how_it_went(search: Search, find: Find) -> str:
    """Who of the party found one thing, or how a lone searcher's roll stood against it."""
    roll = find.rolls[0]
    if search.party:
        how = f"Found by {escape(listed(search.finders(find)), 200)}" if find.found else "Missed"
    elif isinstance(roll, DieRoll):
        how = f"{chances.against(roll)}: {chances.margin(roll)}"
    else:
        how = f"Against {words.number(roll.target)}: {chances.margin(roll)}"
    return words.working(how, _secret_term(find.bonus))


def _working(searcher: SearchRoll) -> str:
    (name, level), *modifiers = searcher.terms.items()
    roll = searcher.roll
    if not isinstance(roll, DieRoll):
        base = f"{name} {words.number(level)}"
    elif roll.chance.method is Method.TEST:
        base = f"Wisdom Test on a d20 · Wisdom {signed(level)}"
    elif name == "base":
        base = f"Base {level} on a d{roll.chance.sides}"
    else:
        base = f"{name} {chances.level_text(replace(roll.chance, addend=level))}"
    text = words.working(base, dict(modifiers))
    if searcher.unused:
        text += f" · this method does not use {listed(searcher.unused, 'or')}"
    return text


def _secret_term(modifier: int) -> dict[str, int]:
    return {"secret bonus" if modifier > 0 else "secret penalty": modifier}


def _best_rolls(search: Search) -> list[Roll]:
    """Each searcher's roll as judged against the first thing that they found, if any."""
    by_searcher = zip(*(find.rolls for find in search.finds), strict=True)
    return [max(rolls, key=lambda roll: roll.success) for rolls in by_searcher]


def _party_phrase(view: OpenSearch | Search) -> str:
    """What a whole party did: it searched the room, or listened at or checked one door."""
    return AT_A_DOOR[view.door.source].format(view.door.name) if view.door else _SEARCHES


def _title(who: str, phrase: str) -> str:
    return f"{words.name(who)} {escape(phrase, 130)}"


def _result(roll: Roll) -> str:
    return "succeeds" if roll.success else "misses"
