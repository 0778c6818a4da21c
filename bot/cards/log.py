"""The log, and its export."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable
from datetime import UTC, datetime

from bot.cards import words
from bot.cards.buttons import Action, Button, pager
from bot.cards.card import Drawing, PrivateCard
from bot.cards.summaries import Summary, summary
from bot.errors import Refusal
from bot.model.answers import Logged, LogPage
from bot.text import plural

# A spreadsheet set to another separator starts a cell after each semicolon, too.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-=+@＝＋－＠])")


def line(logged: Logged) -> str:
    text = summary(logged.view).markdown()
    if logged.monsters:
        text += f" · monster check {words.monsters(logged.monsters)}"
    return f"~~{text}~~ (undone)" if logged.void else text


def page(log: LogPage) -> PrivateCard:
    lines: list[str] = []
    buttons: list[Button] = []
    for logged in log.lines:
        mark = ""
        if logged.secret:
            buttons.append(Button(f"View {len(buttons) + 1}", Action.GM_VIEW, logged.ref))
            mark = f"🔒{len(buttons)} "
        lines.append(f"<t:{logged.at}:R> {mark}{line(logged)}")
    footer = "Newest first." + " A lock marks what the table saw only part of, or none." * bool(
        buttons
    )
    buttons += pager(Action.LOG_PAGE, log.number, more=log.more, back="Newer", forward="Older")
    drawing = Drawing(f"Log, page {log.number + 1}", lines or ["Nothing older."], footer=footer)
    return PrivateCard(drawing=drawing, buttons=buttons)


class Export:
    """Fed newest first, as the log is read, and written oldest first."""

    def __init__(self) -> None:
        self._batches: list[bytes] = []
        self._rolls = 0

    def add(self, lines: tuple[Logged, ...]) -> None:
        self._batches.append(_csv(map(_row, reversed(lines))))
        self._rolls += len(lines)

    def card(self, most_bytes: int) -> PrivateCard:
        # The BOM is what makes Excel read other scripts properly.
        header = _csv([("\ufefftime", *Summary._fields, "undone", "monster check")])
        name, data = "crowbar-log.csv", b"".join([header, *reversed(self._batches)])
        if len(data) > most_bytes:
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr(name, data)
            name, data = "crowbar-log.zip", packed.getvalue()
        if len(data) > most_bytes:
            raise Refusal(
                "Even zipped, this log is past Discord's limit for a file. The host has it all."
            )
        return PrivateCard(
            f"{plural(self._rolls, 'entry', 'entries')}, oldest first.", file=(name, data)
        )


def _row(logged: Logged) -> Iterable[str]:
    time = datetime.fromtimestamp(logged.at, UTC).isoformat()
    monsters = words.monsters(logged.monsters) if logged.monsters else ""
    cells = time, *summary(logged.view), "yes" * logged.void, monsters
    return [_FORMULA.sub(r"\1'", cell) for cell in cells]


def _csv(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
