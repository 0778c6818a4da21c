"""Searches and their finds, as the table, the finder and the GM see them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

from discord import ButtonStyle

from bot.cards import chances, words
from bot.cards.card import (
    Action,
    Button,
    Colour,
    Drawing,
    Field,
    PrivateCard,
    PublicCard,
    PublicDrawing,
    in_rows,
    verdict_colour,
)
from bot.cards.forms import Form, TextArea
from bot.cards.words import Summary
from bot.model.rolls import DieRoll, Roll
from bot.model.searches import (
    Find,
    FindState,
    FindStatus,
    HiddenSearch,
    Note,
    OpenSearch,
    Search,
    SearchRoll,
    SearchView,
    Source,
)
from bot.model.views import Told
from bot.text import escape, length, listed, plural, signed
from rules.oldschool import Method

_ROWS = 4  # The fifth is for Reveal.
_NOTHING = {Source.SOUND: "No `sound` is prepared.", Source.TRAP: "No trap is set here."}
_THINGS = {Source.DOOR: "a concealed door", Source.TRAP: "a trap"}
_DECIDED: dict[FindState | None, str] = {
    FindState.TOLD: "Told to the table",
    FindState.NOTED: "Passed as a note",
    FindState.DISMISSED: "Not here: nothing was told",
}
_AT_A_DOOR = {Source.SOUND: "Heard at", Source.TRAP: "The trap on"}
_NOTES_LENGTH = 4000


def find_state(source: Source, status: FindStatus) -> str:
    """How far a find has been passed on, as the title of a field on the GM's card."""
    if status.state in _DECIDED:
        return _DECIDED[status.state]
    if not status.what:
        return "To hear" if source is Source.SOUND else "To find"
    if source in _THINGS:
        found = f"Found {_THINGS[source]}"
    else:
        found = "Heard" if source is Source.SOUND else "Found"
    return f"{found}, not told yet" if status.state else found


def has_a_trap(search: Search) -> bool:
    """Whether a search found a trap."""
    return any(find.found and find.source is Source.TRAP for find in search.finds)


def works_state(status: FindStatus) -> str:
    """The title over how a find works, which says whether that has been told."""
    return f"How it works ({'told' if status.explained else 'still secret'})"


def find_fields(find: Find) -> list[Field]:
    """The embed fields that show the GM one find and how it works."""
    status = find.status
    title = find_state(find.source, status)
    if not status.what:
        nothing = _NOTHING.get(find.source, "Nothing is prepared here.")
        return [Field(title, f"{nothing} You may make something up.", inline=False)]
    works = [words.passage(works_state(status), status.works)] if status.works else []
    return [words.passage(title, status.what), *works]


def button_rows(search: Search, ref: int) -> list[list[Button]]:
    """The GM's buttons for a search: a row for each find, those not yet dealt with first."""
    finds = sorted(enumerate(search.finds), key=lambda numbered: _is_decided(numbered[1]))
    rows = []
    for which, find in finds:
        number = which + 1 if len(search.finds) > 1 else None
        if row := choices(find.status, ref, which, number):
            rows.append(row)
    return sorted(rows[:_ROWS], key=lambda row: row[0].which)


def _is_decided(find: Find) -> bool:
    return find.status.state is not FindState.WAITING


def choices(status: FindStatus, ref: int, which: int, number: int | None) -> list[Button]:
    """The buttons for what the GM can still do with a find, marked with its `number`."""
    offered = {}
    if status.state not in (None, FindState.TOLD):
        offered[Action.TELL] = "Tell the table"
    if status.state in (FindState.WAITING, FindState.DISMISSED):
        offered[Action.NOTE] = "Pass a note"
    if status.state is FindState.WAITING:
        offered[Action.NOT_HERE] = "Not here"
    if status.works and not status.explained:
        if status.state is FindState.TOLD:
            offered[Action.WORKS] = "Tell how it works"
        elif status.state is FindState.NOTED:
            offered[Action.WORKS] = "Tell how it works (by note)"
    mark = f" ({number})" if number else ""
    buttons = []
    for action, label in offered.items():
        is_likeliest = action is Action.TELL and status.state is FindState.WAITING
        style = ButtonStyle.primary if is_likeliest else ButtonStyle.secondary
        buttons.append(Button(label + mark, action, ref, style, which))
    return buttons


def told(view: Told) -> Drawing:
    """The embed that announces a find, or how it works, to the table."""
    if view.how_it_works:
        title = f"How it works: {escape(view.subject, 200)}" if view.subject else "How it works"
        return Drawing(title, [escape(view.text)], colour=Colour.SUCCESS)
    verb = "hear" if view.source is Source.SOUND else "find"
    verb += "s" if len(view.finders) == 1 else ""
    title = f"{escape(listed(view.finders), 200)} {verb} {_THINGS.get(view.source, 'something')}"
    footer = "Just in time: nothing was tried, rolled or spent." if view.stopped else ""
    return Drawing(title, [escape(view.text)], colour=Colour.SUCCESS, footer=footer)


def result_button(ref: int) -> Button:
    """The **My result** button, with which a searcher reads their notes."""
    return Button("My result", Action.MY_RESULT, ref)


def note_waits(ref: int) -> PublicCard:
    """The public card that asks everyone to look for a note, without saying whose it is."""
    drawing = Drawing(
        "A note from the GM", ["Everyone: press **My result** to see if it is for you."]
    )
    return PublicCard(drawing=PublicDrawing(drawing), buttons=[result_button(ref)])


def my_result(notes: tuple[Note, ...]) -> PrivateCard:
    """The private card of what one player knows. It is the same for a miss and a waiting find."""
    if not notes:
        return PrivateCard("Nothing has been passed on to you yet.")
    several = len(notes) > 1
    lines = []
    passages = []
    buttons: dict[str, Button] = {}  # By id, since Discord refuses two that are the same.
    for number, (note, text) in enumerate(zip(notes, _texts(notes), strict=True), 1):
        lines.append(f"**{number}.** {text}" if several else text)
        lines.append(_whereabouts(note))
        mark = f" ({number})" if several else ""
        if note.works:
            passages.append(words.passage(f"How it works{mark}", note.works))
        buttons |= {button.id: button for button in _note_buttons(note, mark)}
    drawing = Drawing(_notes_title(notes), lines, passages, Colour.SUCCESS)
    return PrivateCard(drawing=drawing, buttons=in_rows(list(buttons.values())))


def _texts(notes: tuple[Note, ...]) -> list[str]:
    """Return each note's words, whole unless they cannot all fit on one card."""
    room = _NOTES_LENGTH - sum(length(_whereabouts(note)) + 10 for note in notes)
    whole = [escape(note.what) for note in notes]
    if sum(map(length, whole)) <= room:
        return whole
    return [escape(note.what, max(room // len(notes), 40)) for note in notes]


def _whereabouts(note: Note) -> str:
    """Return the small print under a note: its door, and whether the table knows of it."""
    where = f"{_AT_A_DOOR[note.source]} {escape(note.door, 40)}" if note.door else ""
    facts = [fact for fact in (where, "Told to the table" if note.told else "") if fact]
    return f"-# {' · '.join(facts)}" if facts else ""


def _notes_title(notes: tuple[Note, ...]) -> str:
    note = notes[0]
    if len(notes) > 1 or not note.ref:
        return "What you know here"
    verb = "hear" if note.source is Source.SOUND else "find"
    return f"You {verb} {_THINGS.get(note.source, 'something')}"


def _note_buttons(note: Note, mark: str) -> Iterator[Button]:
    if note.ref and note.may_tell:
        label = f"Tell the others{mark}"
        yield Button(label, Action.TELL_OTHERS, note.ref, ButtonStyle.primary, note.mark)
    if note.ref and note.may_disarm:
        yield Button(f"Disarm{mark}", Action.DISARM_ROLL, note.ref, which=note.mark)


def form(action: Action, ref: int, which: int) -> Form:
    """The form in which the GM types a find that was not prepared."""
    inputs = [
        TextArea("feature", "What is found?", "A loose stone behind the tapestry", required=True),
        TextArea("works", "How it works", "Turn the left sconce", hint="Secret until you tell it."),
    ]
    title = "Tell the table" if action is Action.TELL_FORM else "Pass a note"
    return Form(title, action, ref, inputs, which)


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
    return [] if isinstance(view, OpenSearch) and view.judged else [result_button(ref)]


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
        fields = find_fields(first) if first.found else []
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
        lines.append(f"> {works_state(status)}: {escape(status.works, 300)}")
    lines.append(f"-# {how}. {_unapplied(find) if find.unapplied else ''}".rstrip())
    state = find_state(find.source, status) if find.found else "Not found"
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
