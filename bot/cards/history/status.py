"""How the table stands, and what an undo took back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.cards import alerts, words
from bot.cards.buttons import Action, Button
from bot.cards.card import Drawing, Field, PrivateCard, PublicCard, card_of, fit, sentence
from bot.cards.drawing import summary
from bot.cards.history import log
from bot.cards.ways import CARDS
from bot.model.results import DoorStatus, LoggedEntry, Status, UndoneEntry
from bot.model.settings import System, how_to_seat
from bot.model.views import View
from bot.model.ways import WayKey
from bot.text import escape, listed, plural

_UNCOUNTED = {WayKey.LISTEN: "listened", WayKey.OPEN: "tried opening it"}
"""The ways in which a second try changes nothing, so that there is nothing to count."""
_PLACES = {1: "latest", 2: "2nd latest", 3: "3rd latest"}


def status(table: Status) -> PrivateCard:
    """The `/status` card: doors, attempts, fatigue, the latest rolls and the GMs."""
    gurps = table.system is System.GURPS
    fields = [words.passage("🔒 Room", table.room)] if table.room else []
    if gurps and table.characters:
        lines = (
            f"{_padlock(each.unseen)}**{escape(each.who)}**: {words.fatigue_state(each.fatigue)}"
            for each in table.characters
        )
        title = words.of_the_first("Fatigue", table.characters)
        fields.append(Field(title, fit(lines), inline=False))
    if table.latest:
        fields.append(
            Field("Latest", fit(f"- {log.line(each)}" for each in table.latest), inline=False)
        )
    if table.alerts:
        fields.append(alerts.listed(table.alerts))
    seated = words.seats(table.seats) or f"Nobody. {how_to_seat(table.claimable)}"
    fields.append(Field("GM", seated, inline=False))
    doors = [line for door in _told_apart(table.doors) for line in _door(door)]
    example = "/force st:12 stuck" if gurps else "/feat kind:stuck strength:+1"
    return PrivateCard(
        drawing=Drawing("At this table", doors or [f"No doors yet. Try `{example}`."], fields)
    )


def undone(entries: Sequence[UndoneEntry]) -> PublicCard | PrivateCard:
    """The card that strikes out what `/undo` took back. It is private if any of it was hidden."""

    def draw(views: list[View]) -> Drawing:
        lines = []
        for was, entry in zip(map(summary, views), entries, strict=True):
            lines.append(f"~~{was.markdown()}~~")
            if entry.fatigue:
                lines.append(f"{escape(was.who)}: {words.fatigue_state(entry.fatigue)}.")
        return Drawing("Undone", lines)

    return card_of([entry.view for entry in entries], draw)


def not_undone(why: str, latest: LoggedEntry | None, earlier: LoggedEntry | None) -> PrivateCard:
    """The reply when `/undo` cannot take back the latest action, with any earlier one on offer."""
    lines, buttons = [why], []
    if latest:
        lines.append(f"> {summary(latest.view.content).markdown()}")
    if earlier:
        lines += ["This can be undone instead:", f"> {summary(earlier.view.content).markdown()}"]
        buttons.append(Button("Undo that", Action.UNDO, earlier.ref))
    return PrivateCard("\n".join(lines), buttons=buttons)


def _told_apart(doors: Sequence[DoorStatus]) -> Iterator[DoorStatus]:
    """Yield doors, which come newest first, saying which is which of those that share a name."""
    alike = Counter(door.door for door in doors)
    so_far = Counter[str]()
    for door in doors:
        so_far[door.door] += 1
        place = so_far[door.door]
        which = _PLACES.get(place, f"{place}th latest")
        yield replace(door, door=f"{door.door} ({which})") if alike[door.door] > 1 else door


def _door(door: DoorStatus) -> list[str]:
    """The lines of `/status` about one door and the attempts at it."""
    facts = ", ".join(
        filter(None, (door.state, "current" if door.current else "", door.description))
    )
    lines = [f"{_padlock(door.unseen)}**{escape(sentence(door.door))}**: {facts}"]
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
    """A padlock, to mark what players do not know of."""
    return "🔒 " if unseen else ""
