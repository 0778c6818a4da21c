"""What a search finds: the GM's choices, the finder's note, and telling the table."""

from collections.abc import Iterator

from discord import ButtonStyle

from bot.cards import words
from bot.cards.buttons import Action, Button, in_rows
from bot.cards.card import Colour, Drawing, Field, PrivateCard, PublicCard, PublicDrawing
from bot.cards.forms import Form, TextArea
from bot.model.searches import Find, FindState, FindStatus, Note, Search, Source
from bot.model.views import Told
from bot.text import escape, length, listed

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


def state(source: Source, status: FindStatus) -> str:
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


def fields(find: Find) -> list[Field]:
    """The embed fields that show the GM one find and how it works."""
    status = find.status
    title = state(find.source, status)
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
