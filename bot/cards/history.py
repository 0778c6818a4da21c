"""The log, its export, `/status` and `/undo`."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from zipfile import ZIP_DEFLATED, ZipFile

from bot.cards import alerts, words
from bot.cards.card import (
    Action,
    Button,
    Drawing,
    Field,
    PrivateCard,
    PublicCard,
    card_of,
    fit,
    pager,
)
from bot.cards.entries import summary
from bot.cards.ways import CARDS
from bot.errors import Refusal
from bot.model.results import CharacterStatus, DoorStatus, LoggedEntry, Page, Status, UndoneEntry
from bot.model.settings import System, how_to_seat
from bot.model.views import View
from bot.model.ways import WayKey
from bot.text import FORMULA_SIGN, csv_bytes, escape, listed, plural

_UNCOUNTED = {WayKey.LISTEN: "listened", WayKey.OPEN: "tried opening it"}
"""The ways in which a second try changes nothing, so that there is nothing to count."""
# A spreadsheet set to another separator starts a cell after each semicolon, too.
_FORMULA = re.compile(rf'(^|;)(?=[\s"]*{FORMULA_SIGN})')
_CSV_NAME = "crowbar-log.csv"
_ZIP_NAME = "crowbar-log.zip"
_MOST_BYTES = 25 * 2**20  # Some servers allow 20 times this, which a small host could not hold.


def log_line(logged: LoggedEntry, *asides: str, brief: bool = False) -> str:
    """One entry as a line of the log, with `asides` in small print under it."""
    text = summary(logged.view.content).markdown(brief=brief)
    if logged.void:
        text = f"~~{text}~~ (undone)"
    if logged.monsters:
        asides += (f"Monster check: {words.monsters(logged.monsters)}",)
    return f"{text}\n-# {' · '.join(asides)}" if asides else text


def page(log: Page[LoggedEntry]) -> PrivateCard:
    """A page of the log, with a button for each entry of which a GM can see more."""
    lines: list[str] = []
    buttons: list[Button] = []
    for logged in log.lines:
        mark = ""
        if logged.secret:
            # One command may make several entries, and Discord refuses two buttons with one id.
            twins = [button.number for button in buttons].count(logged.ref)
            number = len(buttons) + 1
            buttons.append(Button(f"View {number}", Action.GM_VIEW, logged.ref, which=twins))
            mark = f"🔒{number} "
        lines.append(mark + log_line(logged, f"<t:{logged.at}:R>"))
    footer = "Newest first."
    if buttons:
        footer += " A lock marks what the table saw only part of, or none."
    buttons += pager(Action.LOG_PAGE, log.number, more=log.more, back="Newer", forward="Older")
    drawing = Drawing(f"Log, page {log.number + 1}", lines or ["Nothing older."], footer=footer)
    return PrivateCard(drawing=drawing, buttons=buttons)


def status(table: Status) -> PrivateCard:
    """The `/status` card: doors, attempts, fatigue, the latest rolls and the GMs."""
    gurps = table.system is System.GURPS
    lines = [line for door in _told_apart(table.doors) for line in _door_lines(door)]
    if not lines:
        example = "/force st:12 stuck" if gurps else "/feat kind:stuck strength:+1"
        lines = [f"No doors yet. Try `{example}`."]
    fields = []
    if table.room:
        fields.append(words.passage("🔒 Room", table.room))
    if gurps and table.characters:
        title = words.list_title("Fatigue", table.characters)
        fields.append(Field(title, fit(map(_fatigue_line, table.characters)), inline=False))
    if table.latest:
        latest = [f"- {log_line(logged)}" for logged in table.latest]
        fields.append(Field("Latest", fit(latest), inline=False))
    if table.alerts:
        fields.append(alerts.latest_field(table.alerts))
    seated = words.mentions(table.seats) or f"Nobody. {how_to_seat(table.claimable)}"
    fields.append(Field("GM", seated, inline=False))
    return PrivateCard(drawing=Drawing("At this table", lines, fields))


def _fatigue_line(character: CharacterStatus) -> str:
    state = words.fatigue_state(character.fatigue)
    return f"{_padlock(character.unseen)}**{escape(character.who)}**: {state}"


def _told_apart(doors: Sequence[DoorStatus]) -> Iterator[DoorStatus]:
    """Yield doors, which come latest first, with a note on each that has a later one's name."""
    later = Counter[str]()
    for door in doors:
        back = later[door.door]
        yield replace(door, door=f"{door.door} ({back} before the latest)") if back else door
        later[door.door] += 1


def _door_lines(door: DoorStatus) -> list[str]:
    facts = words.joined(", ", door.state, "current" if door.current else "", door.description)
    lines = [f"{_padlock(door.unseen)}**{escape(words.sentence(door.door))}**: {facts}"]
    for way, did in _UNCOUNTED.items():
        if names := [tally.who for tally in door.tallies if tally.way is way]:
            lines.append(f"> {escape(listed(names), 300)} {did}")
    for tally in door.tallies:
        if tally.way in _UNCOUNTED:
            continue
        spent = f", {tally.fp_spent} FP" if tally.way is WayKey.FORCE else ""
        count = plural(tally.attempts, "attempt")
        lines.append(f"> {escape(tally.who)}: {count}{spent} ({CARDS[tally.way].noun})")
    return lines


def _padlock(unseen: bool) -> str:
    return "🔒 " if unseen else ""


def undone(entries: Sequence[UndoneEntry]) -> PublicCard | PrivateCard:
    """The card that strikes out what `/undo` took back. It is private if any of it was hidden."""

    def draw(views: list[View]) -> Drawing:
        lines = []
        for view, entry in zip(views, entries, strict=True):
            was = summary(view)
            lines.append(f"~~{was.markdown()}~~")
            if entry.fatigue:
                lines.append(f"{escape(was.who)}: {words.fatigue_state(entry.fatigue)}.")
        return Drawing("Undone", lines)

    return card_of([entry.view for entry in entries], draw)


def not_undone(why: str, latest: LoggedEntry | None, earlier: LoggedEntry | None) -> PrivateCard:
    """The reply when `/undo` cannot take back the latest action, with any earlier one on offer."""
    lines = [why]
    buttons = []
    if latest:
        lines.append(f"> {summary(latest.view.content).markdown()}")
    if earlier:
        lines += ["This can be undone instead:", f"> {summary(earlier.view.content).markdown()}"]
        buttons.append(Button("Undo that", Action.UNDO, earlier.ref))
    return PrivateCard("\n".join(lines), buttons=buttons)


class Export:
    """Builds the log's CSV file from batches of entries, oldest first. Close it when done.

    The file is zipped as it grows, so the memory needed follows the size of the file that is sent.
    """

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = min(most_bytes, _MOST_BYTES)
        self._entries = 0
        self._zipped = io.BytesIO()
        self._archive = ZipFile(self._zipped, "w", ZIP_DEFLATED)
        self._csv = self._archive.open(_CSV_NAME, "w")
        # The BOM is what makes Excel read other scripts properly.
        header = "\ufefftime", *words.SUMMARY_COLUMNS, "undone", "monster check"
        self._csv.write(csv_bytes([header]))

    def add(self, lines: Sequence[LoggedEntry]) -> None:
        """Take the next batch of entries, or refuse a log that is too large."""
        self._csv.write(csv_bytes(map(_row, lines)))
        self._entries += len(lines)
        self._refuse_if_too_large()

    def card(self) -> PrivateCard:
        """Finish the file, and return the private card that has it, unzipped if it then fits."""
        self.close()
        with ZipFile(self._zipped) as archive:
            if archive.getinfo(_CSV_NAME).file_size <= self._most_bytes:
                file = _CSV_NAME, archive.read(_CSV_NAME)
            else:
                self._refuse_if_too_large()
                file = _ZIP_NAME, self._zipped.getvalue()
        return PrivateCard(f"{plural(self._entries, 'entry', 'entries')}, oldest first.", file=file)

    def close(self) -> None:
        """Finish the archive, which takes no more entries."""
        self._csv.close()
        self._archive.close()

    def _refuse_if_too_large(self) -> None:
        if len(self._zipped.getbuffer()) > self._most_bytes:
            raise Refusal("Even zipped, this log is too large to attach. The host has it all.")


def _row(logged: LoggedEntry) -> Iterable[str]:
    """One entry as CSV cells, none of which a spreadsheet would run as a formula."""
    time = datetime.fromtimestamp(logged.at, UTC).isoformat()
    monsters = words.monsters(logged.monsters) if logged.monsters else ""
    was_undone = "yes" if logged.void else ""
    cells = time, *summary(logged.view.content).cells, was_undone, monsters
    return [_FORMULA.sub(r"\1'", cell) for cell in cells]
