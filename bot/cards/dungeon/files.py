"""The GM's replies to `/door import` and `/door export`."""

from collections.abc import Iterator, Sequence

from discord import ButtonStyle
from msgspec import structs

from bot.cards import words
from bot.cards.buttons import Action, Button
from bot.cards.card import Colour, Drawing, PrivateCard, fit
from bot.model.doors import DoorSpec
from bot.preparation.imports import (
    BadCells,
    Dungeon,
    DungeonImported,
    ImportChoice,
    MustChoose,
    Remark,
    some_of,
)
from bot.preparation.plans import door_warnings, feature_warnings
from bot.text import clip, length, listed, name_hash, plural, quote, stamped, with_room

_WARNINGS_SHOWN = 5
_MESSAGE_LENGTH = 2000
_THINGS_NAMED = 8
_LABELS = {
    ImportChoice.UPDATE: "Update",
    ImportChoice.REPLACE: "Replace",
    ImportChoice.APART: "Add, with rooms apart",
}
_STYLES = {
    ImportChoice.UPDATE: ButtonStyle.primary,
    ImportChoice.REPLACE: ButtonStyle.danger,
    ImportChoice.APART: ButtonStyle.secondary,
}
_OTHER_CHOICES = (
    "**Replace** deletes every prepared door, secret and room first.\n"
    "**Add** keeps both dungeons. If they share a room's name, the file's rooms get a letter."
)
_TEMPLATE = (
    "Nothing is prepared here, so this is a template, whose rows explain it. Fill it in with any "
    "spreadsheet, and then `/door import` it. That also takes the JSON of Watabou's One Page "
    "Dungeon and of donjon's dungeon generator."
)


def imported(done: DungeonImported, ref: int) -> PrivateCard:
    """Return the card that says what an import did. `ref` is the interaction that made it.

    Its buttons enter the first room, and remove what is prepared but was not in the file.
    """
    remarks = [*done.doubts, *_warnings(done)]
    alike = _lines(_one_of_each(remarks))
    shown = alike[:_WARNINGS_SHOWN]
    lines = [
        *_counts(done),
        _named("Not in the file", done.leftovers),
        *done.notes,
        *words.warnings([done.of_the_party, *shown] if done.of_the_party else shown),
    ]
    file = None
    if len(done.leftovers) > _THINGS_NAMED or len(shown) < len(remarks):
        if more := len(alike) - len(shown):
            lines.append(f"… and {plural(more, 'more warning')}.")
        lines.append("The attached file lists them all.")
        leftovers = [f"Not in the file: {with_room(*thing)}" for thing in done.leftovers]
        file = _attached("warnings", [*_lines(remarks), *leftovers])
    buttons = []
    if room := done.first_room:
        label = f"Start in room {room}" if room[0].isdigit() else f"Start in {room}"
        handle = stamped(name_hash(room), imported=ref)
        buttons.append(Button(label, Action.ENTER, handle, ButtonStyle.primary))
    if done.leftovers:
        label = f"Remove the {len(done.leftovers):,} not in the file"
        buttons.append(Button(label, Action.MEANT, ref, ButtonStyle.danger))
    drawing = Drawing(
        "Dungeon replaced" if done.replaced else "Dungeon imported",
        [line for line in lines if line],
        colour=Colour.SCREEN,
        footer="/door list shows the key, and /gm room takes the party into any room.",
    )
    return PrivateCard(drawing=drawing, buttons=buttons, file=file)


def must_choose(asked: MustChoose, ref: int) -> tuple[PrivateCard, list[ImportChoice]]:
    """Return the question of what to do with a file, and what each of its buttons means."""
    update = asked.update
    choices = list(ImportChoice)
    if isinstance(update, DungeonImported):
        lines = ["**Update** would leave the key like this:", *_counts(update)]
        lines.append(_named("It would change", update.changed))
    else:
        choices.remove(ImportChoice.UPDATE)
        lines = ["The file cannot update it:"]
        lines += _lines(update.faults) if isinstance(update, BadCells) else [str(update)]
    opening = "A key is prepared here already, so nothing is imported yet."
    about_updating = fit([opening, *filter(None, lines)], _MESSAGE_LENGTH - len(_OTHER_CHOICES) - 2)
    buttons = [
        Button(_LABELS[choice], Action.MEANT, ref, _STYLES[choice], which)
        for which, choice in enumerate(choices)
    ]
    return PrivateCard(f"{about_updating}\n\n{_OTHER_CHOICES}", buttons=buttons), choices


def leftovers_removed(count: int) -> PrivateCard:
    """Return the reply to the button that removes what a file did not have."""
    return PrivateCard(f"Removed {plural(count, 'thing')} that the file did not have.")


def bad_cells(bad: BadCells) -> PrivateCard:
    """Return the message that refuses an import and lists every error in the file."""
    opening = f"Nothing was imported. Mend {plural(len(bad.faults), 'thing')}, and import it again."
    lines = [*_lines(bad.faults), *bad.notes]
    if length(whole := "\n".join([opening, *lines])) <= _MESSAGE_LENGTH:
        return PrivateCard(whole)
    return PrivateCard(
        fit([f"{opening} The attached file lists them all.", *lines], _MESSAGE_LENGTH),
        file=_attached("faults", lines),
    )


def exported(dungeon: Dungeon, data: bytes, *, imports_whole: bool) -> PrivateCard:
    """Return the message that carries an exported key, or the template if nothing is prepared."""
    counts = [plural(len(dungeon.doors), "door"), plural(len(dungeon.secrets), "secret")]
    counts += [plural(len(dungeon.rooms), "described room")] if dungeon.rooms else []
    advice = (
        "Edit it in any spreadsheet, and `/door import` it again."
        if imports_whole
        else "It is too large for one `/door import`, so split it first."
    )
    text = _TEMPLATE if dungeon.is_empty else f"{listed(counts)}. {advice}"
    return PrivateCard(text, file=("dungeon.csv", data))


def _counts(done: DungeonImported) -> Iterator[str]:
    """Yield a line such as "Doors: 3 added, 1 changed" for each kind of thing that there is."""
    for title, counts in (
        ("Doors", done.doors),
        ("Secrets", done.secrets),
        ("Rooms described", done.rooms),
    ):
        kinds = {
            "added": counts.added,
            "changed": counts.changed,
            "moved and started afresh": counts.moved,
            "unchanged": counts.unchanged,
            "kept, though not in the file": counts.kept,
        }
        if said := ", ".join(f"{count:,} {how}" for how, count in kinds.items() if count):
            yield f"**{title}:** {said}."


def _named(title: str, things: Sequence[tuple[str, str | None]]) -> str:
    """Return a line that names the first few things with their rooms, or "" if there are none."""
    labels = [quote(with_room(name, room)) for name, room in things]
    return f"**{title}:** {some_of(labels, _THINGS_NAMED)}." if labels else ""


def _warnings(done: DungeonImported) -> Iterator[Remark]:
    """Yield the warnings about each door and secret that an import wrote."""
    for place, thing in done.written:
        if isinstance(thing, DoorSpec):
            texts = door_warnings(thing, done.settings)
        else:
            texts = feature_warnings(thing, done.settings)
        yield from (Remark(place, "", text) for text in texts)


def _one_of_each(remarks: Sequence[Remark]) -> list[Remark]:
    """Return the first of each set of remarks that say the same, with a count of the others."""
    alike: dict[str, list[Remark]] = {}
    for each in sorted(remarks, key=lambda each: each.place):
        alike.setdefault(each.text, []).append(each)
    return [
        structs.replace(first, text=f"{first.text} The same goes for {len(rest):,} more.")
        if rest
        else first
        for first, *rest in alike.values()
    ]


def _lines(remarks: Sequence[Remark]) -> list[str]:
    """Return a line of text for each remark, in the order of the file's rows."""
    lines = []
    for each in sorted(remarks, key=lambda each: each.place):
        column, text = f"`{each.column}`", clip(each.text, 400)
        if text.startswith(column):
            lines.append(f"{each.place}, {text}")
        elif each.column:
            lines.append(f"{each.place}, {column}: {text}")
        else:
            lines.append(f"{each.place}: {text}")
    return lines


def _attached(name: str, lines: Sequence[str]) -> tuple[str, bytes]:
    """Return the name and bytes of a text file that holds these lines. `name` gains `.txt`."""
    return f"{name}.txt", "\n".join(lines).encode()
