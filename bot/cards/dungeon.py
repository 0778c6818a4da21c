"""The GM's private lists of the dungeon, and the replies to `/door import` and `/door export`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from discord import ButtonStyle
from msgspec import structs

from bot.cards import prepared, words
from bot.cards.card import Action, Button, Colour, Drawing, PrivateCard, fit, pager
from bot.model.doors import Room
from bot.model.imports import Fate, ImportChoice, ImportReport, Kind, Outcome, Remark, some_of
from bot.model.plans import door_cells, feature_cells
from bot.model.results import KeyLine, Page, PreparedDoor, RoomReport, SecretsShown
from bot.model.searches import Feature
from bot.text import clip, escape, key, length, name_hash, plural, quote, stamped, with_room

_MOST_CHARACTERS = 4000
_PROSE_LENGTHS = (2000, 300, 100, 40)
_WARNINGS_SHOWN = 5
_MESSAGE_LENGTH = 2000
_THINGS_NAMED = 8
_CHOICES = {
    ImportChoice.UPDATE: ("Update", ButtonStyle.primary),
    ImportChoice.REPLACE: ("Replace", ButtonStyle.danger),
    ImportChoice.APART: ("Add, with rooms apart", ButtonStyle.secondary),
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


def key_page(page: Page[KeyLine]) -> PrivateCard:

    def draw(most: int) -> Iterator[str]:
        last_room = None
        for room, thing in page.lines:
            if room and key(room) != last_room:
                yield f"### {escape(room, 90)}"
                last_room = key(room)
            if isinstance(thing, Room):
                yield from _description(thing, max(most, 40))
            elif isinstance(thing, Feature):
                yield _secret_entry(thing, most)
            else:
                yield _door_entry(thing, most, room, in_key=True)

    lines = _fullest(draw) or [
        "None. `/door add` prepares one, and `/door import` a whole dungeon."
    ]
    buttons = pager(Action.DOOR_PAGE, page.number, more=page.more, back="Back", forward="More")
    if page.room is not None:
        buttons = [
            Button(button.label, Action.ROOM_PAGE, page.room, which=button.number)
            for button in buttons
        ]
    return PrivateCard(
        drawing=Drawing("Prepared doors", lines, colour=Colour.SCREEN), buttons=buttons
    )


def room_lines(report: RoomReport, space: int = _MOST_CHARACTERS) -> list[str]:
    """A room's description, doors and secrets, in about `space` characters at most."""

    def draw(most: int) -> Iterator[str]:
        for line in _description(report.room, max(most, 100)):
            yield f"{line}\n"
        for door in report.doors:
            yield f"{_door_entry(door, most, report.room.name, in_key=False)}\n"
        for secret in report.features:
            yield f"{_secret_entry(secret, most)}\n"

    return _fullest(draw, min(space, _MOST_CHARACTERS))


def room_saved(report: RoomReport) -> PrivateCard:
    """The reply to describing a room, which lists all its doors and secrets."""
    drawing = Drawing(
        words.name(report.room.name),
        room_lines(report) or ["Nothing is prepared here."],
        colour=Colour.SCREEN,
        footer="Saved. The party has not moved.",
        heading=words.BEHIND_THE_SCREEN,
    )
    return PrivateCard(drawing=drawing)


def secrets(shown: SecretsShown) -> PrivateCard:
    """The reply to `/gm secret`, which lists what a search there can find."""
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
    lines = _fullest(
        lambda most: [*notes, *(_secret_entry(secret, most) for secret in shown.features)]
    )
    title = f"To find in {words.name(shown.room)}" if shown.room else "To find here"
    return PrivateCard(drawing=Drawing(title, lines, colour=Colour.SCREEN))


def _fullest(draw: Callable[[int], Iterable[str]], space: int = _MOST_CHARACTERS) -> list[str]:
    """The lines of `draw`, with prose shortened only as far as it takes to fit `space`.

    `draw` takes the greatest length that it may give each piece of prose, which at last is 0.
    """
    for most in _PROSE_LENGTHS:
        lines = []
        used = 0
        for line in draw(most):
            lines.append(line)
            used += length(line) + len("\n")
            if used > space + len("\n"):
                break  # A crowded room is too slow to draw whole at every length.
        else:
            return lines
    return list(draw(0))


def _description(room: Room, most: int) -> list[str]:
    prose = {"The table reads": room.text, "Your note": room.note}
    return [f"> **{title}:** {escape(text, most)}" for title, text in prose.items() if text]


def _door_entry(
    listed_door: PreparedDoor, most: int, seen_from: str | None, *, in_key: bool
) -> str:
    """A door's lines in a list, under its name in the room `seen_from`.

    In the whole key it is marked if it was shown, and on one room's card it says where it leads.
    """
    door = listed_door.door
    spec = door.spec
    name = f"🚪 **{escape(door.name_in(seen_from), 90)}**"
    if seen_from and not in_key:
        beyond = [room for room in spec.room if key(room) != key(seen_from)]
        if beyond:
            name += f" → {escape(beyond[0], 90)}"
    facts = [listed_door.description, *prepared.numbers(door), *prepared.played(door)]
    if not spec.secret:
        facts.append("known strength")
    if spec.inside:
        facts.append(f"opens freely from {escape(spec.inside, 90)}")
    if in_key and door.met is not None:
        facts.append("shown")
    return _entry(name, facts, door_cells(spec), most)


def _secret_entry(secret: Feature, most: int) -> str:
    cells = feature_cells(secret)
    what = cells.pop("feature", "Circumstances alone")
    facts = [
        prepared.option_phrase(option, text)
        for option, text in cells.items()
        if option not in prepared.PROSE
    ]
    if secret.bonus or secret.target is not None:
        facts[-1] += f" ({secret.method})"
    if secret.found:
        facts.append("found")
    return _entry(f"🔍 **{escape(what, max(most, 90))}**", facts, cells, most)


def _entry(name: str, facts: list[str], cells: Mapping[str, str], most: int) -> str:
    """A name, a line of facts, and the prose among `cells`, cut to `most` or with 0 only named."""
    prose = [option for option in prepared.PROSE if option in cells]
    if most == 0:
        return words.joined("\n", name, words.sentence(", ".join(facts + prose)))
    quoted = [f"> **{prepared.PROSE[option]}:** {escape(cells[option], most)}" for option in prose]
    return words.joined("\n", name, words.sentence(", ".join(facts)), *quoted)


def imported(done: ImportReport, ref: int) -> PrivateCard:
    """The card that says what an import did. `ref` is the interaction that made it.

    Its buttons enter the first room, and remove what is prepared but was not in the file.
    """
    remarks = done.doubts
    distinct = _lines(_one_of_each(remarks))
    shown = distinct[:_WARNINGS_SHOWN]
    lines = [*_counts(done), _named("Not in the file", done.leftovers), *done.notes]
    lines += words.warnings([done.of_the_party, *shown] if done.of_the_party else shown)
    file = None
    if len(done.leftovers) > _THINGS_NAMED or len(shown) < len(remarks):
        if more := len(distinct) - len(shown):
            lines.append(f"… and {plural(more, 'more warning')}.")
        lines.append("The attached file lists them all.")
        leftovers = [
            f"Not in the file: {with_room(fate.name, fate.room)}" for fate in done.leftovers
        ]
        file = "warnings.txt", "\n".join(_lines(remarks) + leftovers).encode()
    buttons = []
    if room := done.first_room:
        label = f"Start in room {room}" if room[0].isdigit() else f"Start in {room}"
        handle = stamped(name_hash(room), imported=ref)
        buttons.append(Button(label, Action.ENTER, handle, ButtonStyle.primary))
    if done.leftovers:
        label = f"Remove the {len(done.leftovers):,} not in the file"
        buttons.append(Button(label, Action.MEANT, ref, ButtonStyle.danger))
    drawing = Drawing(
        "Dungeon replaced" if done.choice is ImportChoice.REPLACE else "Dungeon imported",
        lines,
        colour=Colour.SCREEN,
        footer="/door list shows the key, and /gm room takes the party into any room.",
    )
    return PrivateCard(drawing=drawing, buttons=buttons, file=file)


def must_choose(update: ImportReport, ref: int) -> tuple[PrivateCard, list[ImportChoice]]:
    """The question of what to do with a file, and what each of its buttons means."""
    choices = list(ImportChoice)
    if update.faults:
        choices.remove(ImportChoice.UPDATE)
        lines = ["The file cannot update it:", *_lines(update.faults)]
    else:
        altered = Outcome.CHANGED, Outcome.MOVED
        changed = [fate for fate in update.fates if fate.outcome in altered]
        lines = ["**Update** would leave the key like this:", *_counts(update)]
        lines.append(_named("It would change", changed))
    opening = "A key is prepared here already, so nothing is imported yet."
    space = _MESSAGE_LENGTH - length(f"\n\n{_OTHER_CHOICES}")
    about_updating = fit([opening, *filter(None, lines)], space)
    buttons = []
    for which, choice in enumerate(choices):
        label, style = _CHOICES[choice]
        buttons.append(Button(label, Action.MEANT, ref, style, which))
    return PrivateCard(f"{about_updating}\n\n{_OTHER_CHOICES}", buttons=buttons), choices


def leftovers_removed(count: int) -> PrivateCard:
    return PrivateCard(f"Removed {plural(count, 'thing')} that the file did not have.")


def bad_cells(bad: ImportReport) -> PrivateCard:
    """The message that refuses an import and lists every error in the file."""
    opening = f"Nothing was imported. Mend {plural(len(bad.faults), 'thing')}, and import it again."
    lines = [*_lines(bad.faults), *bad.notes]
    whole = "\n".join([opening, *lines])
    if length(whole) <= _MESSAGE_LENGTH:
        return PrivateCard(whole)
    return PrivateCard(
        fit([f"{opening} The attached file lists them all.", *lines], _MESSAGE_LENGTH),
        file=("faults.txt", "\n".join(lines).encode()),
    )


def exported(data: bytes, *, is_template: bool, imports_whole: bool) -> PrivateCard:
    """The message that carries an exported key, or the template if nothing is prepared."""
    if is_template:
        text = _TEMPLATE
    elif imports_whole:
        text = "This is your key. Edit it in any spreadsheet, and `/door import` it again."
    else:
        text = "This is your key. It is too large for one `/door import`, so split it first."
    return PrivateCard(text, file=("dungeon.csv", data))


def _counts(report: ImportReport) -> Iterator[str]:
    """Yield a line such as "Doors: 3 added, 1 changed" for each kind of thing that there is."""
    for kind in Kind:
        counts = Counter(fate.outcome for fate in report.fates if fate.kind is kind)
        phrases = [f"{counts[outcome]:,} {outcome}" for outcome in Outcome if outcome in counts]
        if phrases:
            yield f"**{kind}:** {', '.join(phrases)}."


def _named(title: str, fates: Sequence[Fate]) -> str:
    """A line that names the first few things with their rooms, or "" if there are none."""
    labels = [quote(with_room(fate.name, fate.room)) for fate in fates]
    return f"**{title}:** {some_of(labels, _THINGS_NAMED)}." if labels else ""


def _one_of_each(remarks: Sequence[Remark]) -> Iterator[Remark]:
    """Yield the first of each set of remarks that say the same, with a count of the others."""
    alike: dict[str, list[Remark]] = {}
    for remark in sorted(remarks, key=lambda remark: remark.place):
        alike.setdefault(remark.text, []).append(remark)
    for first, *rest in alike.values():
        others = f" The same goes for {len(rest):,} more." if rest else ""
        yield structs.replace(first, text=first.text + others)


def _lines(remarks: Iterable[Remark]) -> list[str]:
    lines = []
    for remark in sorted(remarks, key=lambda remark: remark.place):
        column = f"`{remark.column}`"
        text = clip(remark.text, 400)
        if text.startswith(column):
            lines.append(f"{remark.place}, {text}")
        elif remark.column:
            lines.append(f"{remark.place}, {column}: {text}")
        else:
            lines.append(f"{remark.place}: {text}")
    return lines
