"""What a search finds: the GM's buttons for passing it on, and the notes that players get."""

from collections.abc import Iterator, Sequence

from discord import ButtonStyle

from bot.cards import words
from bot.cards.card import (
    Action,
    Button,
    Colour,
    Drawing,
    PrivateCard,
    PublicCard,
    PublicDrawing,
    in_rows,
)
from bot.cards.forms import Form, TextArea
from bot.model.searches import FindState, FindStatus, Note, Search, Source
from bot.text import escape, length

_ROWS = 4  # The fifth is for Reveal.
_NOTES_LENGTH = 4000
_THINGS = {Source.DOOR: "a concealed door", Source.TRAP: "a trap"}
_AT_A_DOOR = {Source.SOUND: "Heard at", Source.TRAP: "The trap on"}
_DECIDED: dict[FindState | None, str] = {
    FindState.TOLD: "Told to the table",
    FindState.NOTED: "Passed as a note",
    FindState.DISMISSED: "Not here: nothing was told",
}


def discovery(source: Source, *, third_person: bool = False) -> str:
    verb = "hear" if source is Source.SOUND else "find"
    if third_person:
        verb += "s"
    return f"{verb} {_THINGS.get(source, 'something')}"


def title(source: Source, status: FindStatus) -> str:
    """The title over a find on the GM's card, which says how far it has been passed on."""
    if status.state in _DECIDED:
        return _DECIDED[status.state]
    if not status.what:
        return "To hear" if source is Source.SOUND else "To find"
    found = "Heard" if source is Source.SOUND else "Found"
    if source in _THINGS:
        found += f" {_THINGS[source]}"
    return f"{found}, not told yet" if status.state is FindState.WAITING else found


def how_it_works(status: FindStatus, most: int) -> str:
    """The GM's line on how a find works, with that text cut to `most` characters."""
    known = "told" if status.explained else "still secret"
    return f"> How it works ({known}): {escape(status.works or '', most)}"


def button_rows(search: Search, ref: int) -> list[list[Button]]:
    """The GM's buttons for a search, a row for each find. If not all fit, those that wait do."""
    waiting: list[list[Button]] = []
    decided: list[list[Button]] = []
    for which, find in enumerate(search.finds):
        number = which + 1 if len(search.finds) > 1 else None
        if row := buttons(find.status, ref, which, number):
            group = waiting if find.status.state is FindState.WAITING else decided
            group.append(row)
    rows = [*waiting, *decided][:_ROWS]
    return sorted(rows, key=lambda row: row[0].which)


def buttons(status: FindStatus, ref: int, which: int, number: int | None) -> list[Button]:
    """The buttons for what the GM can still do with a find, marked with its `number`."""

    def button(label: str, action: Action) -> Button:
        return Button(f"{label} ({number})" if number else label, action, ref, which=which)

    tell = button("Tell the table", Action.TELL)
    note = button("Pass a note", Action.NOTE)
    to_explain = status.works and not status.explained
    match status.state:
        case FindState.WAITING:
            likeliest = tell._replace(style=ButtonStyle.primary)
            return [likeliest, note, button("Not here", Action.NOT_HERE)]
        case FindState.DISMISSED:
            return [tell, note]
        case FindState.NOTED if to_explain:
            return [tell, button("Tell how it works (by note)", Action.WORKS)]
        case FindState.NOTED:
            return [tell]
        case FindState.TOLD if to_explain:
            return [button("Tell how it works", Action.WORKS)]
        case _:
            return []


def form(action: Action, ref: int, which: int) -> Form:
    """The form in which the GM types a find that was not prepared, having pressed `action`."""
    inputs = [
        TextArea("feature", "What is found?", "A loose stone behind the tapestry", required=True),
        TextArea("works", "How it works", "Turn the left sconce", hint="Secret until you tell it."),
    ]
    if action is Action.TELL:
        return Form("Tell the table", Action.TELL_FORM, ref, inputs, which)
    return Form("Pass a note", Action.NOTE_FORM, ref, inputs, which)


def result_button(ref: int) -> Button:
    return Button("My result", Action.MY_RESULT, ref)


def note_waits(ref: int) -> PublicCard:
    """The public card that asks everyone to look for a note, without saying whose it is."""
    line = "Everyone: press **My result** to see if it is for you."
    drawing = PublicDrawing(Drawing("A note from the GM", [line]))
    return PublicCard(drawing=drawing, buttons=[result_button(ref)])


def my_result(notes: Sequence[Note]) -> PrivateCard:
    """The private card of what one player knows. It is the same for a miss and a waiting find."""
    if not notes:
        return PrivateCard("Nothing has been passed on to you yet.")
    several = len(notes) > 1
    lines = []
    fields = []
    by_id: dict[str, Button] = {}  # Discord refuses two buttons with one id.
    for number, (note, text) in enumerate(zip(notes, _texts(notes), strict=True), 1):
        lines.append(f"**{number}.** {text}" if several else text)
        lines.append(_small_print(note))
        mark = f" ({number})" if several else ""
        if note.works:
            fields.append(words.passage(f"How it works{mark}", note.works))
        by_id |= {button.id: button for button in _note_buttons(note, mark)}
    one_find_of_their_own = not several and notes[0].ref is not None
    heading = f"You {discovery(notes[0].source)}" if one_find_of_their_own else "What you know here"
    drawing = Drawing(heading, lines, fields, Colour.SUCCESS)
    return PrivateCard(drawing=drawing, buttons=in_rows(list(by_id.values())))


def _texts(notes: Sequence[Note]) -> list[str]:
    """Each note's words, whole unless they cannot all fit on one card."""
    numbering = 10
    room = _NOTES_LENGTH - sum(numbering + length(_small_print(note)) for note in notes)
    whole = [escape(note.what) for note in notes]
    if sum(map(length, whole)) <= room:
        return whole
    share = max(room // len(notes), 40)
    return [escape(note.what, share) for note in notes]


def _small_print(note: Note) -> str:
    where = f"{_AT_A_DOOR[note.source]} {escape(note.door, 40)}" if note.door else ""
    facts = words.joined(" · ", where, "Told to the table" if note.told else "")
    return f"-# {facts}" if facts else ""


def _note_buttons(note: Note, mark: str) -> Iterator[Button]:
    if note.ref is None:
        return
    if note.may_tell:
        label = f"Tell the others{mark}"
        yield Button(label, Action.TELL_OTHERS, note.ref, ButtonStyle.primary, which=note.mark)
    if note.may_disarm:
        yield Button(f"Disarm{mark}", Action.DISARM_ROLL, note.ref, which=note.mark)
