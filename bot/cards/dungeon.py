"""The GM's private lists of the dungeon, and the replies to `/door import` and `/door export`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from discord import ButtonStyle
from msgspec import structs

from bot.cards import prepared, words
from bot.cards.card import Action, Button, Colour, Drawing, PrivateCard, fit, pager, sentence
from bot.model.doors import DoorSpec, Room
from bot.model.imports import (
    BadCells,
    Dungeon,
    DungeonImported,
    ImportChoice,
    MustChoose,
    Remark,
    some_of,
)
from bot.model.plans import door_cells, door_warnings, feature_cells, feature_warnings
from bot.model.results import KeyLine, Page, PreparedDoor, RoomReport, SecretsShown
from bot.model.settings import Feature
from bot.text import clip, escape, key, length, listed, name_hash, plural, quote, stamped, with_room

_MOST_CHARACTERS = 4000
_PROSE_LENGTHS = (2000, 300, 100, 40, 0)


def key_page(page: Page[KeyLine]) -> PrivateCard:
    """Return one page of `/door list`, with buttons to turn it."""

    def lines(most: int) -> Iterable[str]:
        for room, group in groupby(page.lines, lambda line: key(line[0] or "")):
            things = list(group)
            if room:
                yield f"### {escape(things[0][0] or '', 90)}"
            for name, thing in things:
                if isinstance(thing, Room):
                    yield from _description(thing, max(most, 40))
                else:
                    yield _entry(thing, most, name, in_key=True)

    nothing = ["None. `/door add` prepares one, and `/door import` a whole dungeon."]
    buttons = pager(Action.DOOR_PAGE, page.number, more=page.more, back="Back", forward="More")
    if page.room is not None:
        buttons = [Button(it.label, Action.ROOM_PAGE, page.room, which=it.number) for it in buttons]
    drawing = Drawing("Prepared doors", _fullest(lines) or nothing, colour=Colour.SCREEN)
    return PrivateCard(drawing=drawing, buttons=buttons)


def room_lines(report: RoomReport, space: int = _MOST_CHARACTERS) -> list[str]:
    """Return a room's description, doors and secrets, in about `space` characters at most."""
    things: list[PreparedDoor | Feature] = [*report.doors, *report.features]
    return _fullest(
        lambda most: [
            *(f"{line}\n" for line in _description(report.room, max(most, 100))),
            *(f"{_entry(each, most, report.room.name)}\n" for each in things),
        ],
        min(space, _MOST_CHARACTERS),
    )


def room_saved(report: RoomReport) -> PrivateCard:
    """Return the reply to describing a room, which lists all its doors and secrets."""
    lines = room_lines(report)
    drawing = Drawing(
        words.name(report.room.name),
        lines or ["Nothing is prepared here."],
        colour=Colour.SCREEN,
        footer="Saved. The party has not moved.",
        heading=words.BEHIND_THE_SCREEN,
    )
    return PrivateCard(drawing=drawing)


def secrets(shown: SecretsShown) -> PrivateCard:
    """Return the reply to `/gm secret`, which lists what a search there can find."""
    if not shown.features:
        where = f"in {escape(shown.room)}" if shown.room else "here"
        return PrivateCard(
            f"There is nothing to find {where}. `/gm secret feature:…` hides something."
        )
    notes = words.warnings(shown.warnings)
    if shown.replaced:
        notes.append(
            f"This replaces **{escape(shown.replaced, 200)}**. To keep several, give each a `room`."
        )
    lines = _fullest(lambda most: [*notes, *(_entry(each, most) for each in shown.features)])
    title = f"To find in {words.name(shown.room)}" if shown.room else "To find here"
    return PrivateCard(drawing=Drawing(title, lines, colour=Colour.SCREEN))


def _description(room: Room, most: int) -> list[str]:
    """Return the lines of a room's text and note, each cut to `most`."""
    prose = {"The table reads": room.text, "Your note": room.note}
    return [f"> **{title}:** {escape(text, most)}" for title, text in prose.items() if text]


def _fullest(draw: Callable[[int], Iterable[str]], space: int = _MOST_CHARACTERS) -> list[str]:
    """Return the lines of `draw`, with prose shortened only as far as it takes to fit a card.

    `draw` takes the greatest length that it may give each piece of prose.
    """
    for most in _PROSE_LENGTHS:
        lines, left = [], space + 1
        for line in draw(most):
            lines.append(line)
            if (left := left - length(line) - 1) < 0 and most:
                break
        else:
            break
    return lines


def _entry(
    thing: PreparedDoor | Feature, most: int, seen_from: str | None = None, *, in_key: bool = False
) -> str:
    """Return a door's or secret's lines in a list, with each piece of prose cut to `most`.

    A door is named as `seen_from` that room. In the whole key it is marked if it was shown, and
    on one room's card it says where it leads.
    """
    if isinstance(thing, Feature):
        cells = feature_cells(thing)
        name = f"🔍 **{escape(cells.pop('feature', 'Circumstances alone'), max(most, 90))}**"
        facts = _facts_of_a_secret(thing, cells)
    else:
        cells, name = (
            door_cells(thing.door.spec),
            f"🚪 **{escape(thing.door.name_in(seen_from), 90)}**",
        )
        beyond = [
            room for room in thing.door.spec.room if seen_from and key(room) != key(seen_from)
        ]
        name += f" → {escape(beyond[0], 90)}" if beyond and not in_key else ""
        facts = [thing.description, *prepared.numbers(thing.door), *prepared.played(thing.door)]
        facts += [] if thing.door.spec.secret else ["known strength"]
        facts += (
            [f"opens freely from {escape(inside, 90)}"]
            if (inside := thing.door.spec.inside)
            else []
        )
        facts += ["shown"] if thing.door.met is not None and in_key else []
    prose = {title: cells[option] for option, title in prepared.PROSE.items() if option in cells}
    if most:
        quoted = [f"> **{title}:** {escape(text, most)}" for title, text in prose.items()]
    else:
        quoted, facts = [], [*facts, *(option for option in prepared.PROSE if option in cells)]
    return "\n".join(filter(None, [name, sentence(", ".join(facts)), *quoted]))


def _facts_of_a_secret(feature: Feature, cells: dict[str, str]) -> list[str]:
    """Return short phrases for a secret's numbers, and for whether it has been found."""
    facts = [prepared.option(*each) for each in cells.items() if each[0] not in prepared.PROSE]
    if feature.bonus or feature.target is not None:
        facts[-1] += f" ({feature.method})"
    return [*facts, "found"] if feature.found else facts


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
