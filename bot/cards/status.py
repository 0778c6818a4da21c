"""How the table stands, and what an undo took back."""

from collections.abc import Sequence

from bot.cards import log, words
from bot.cards.card import Drawing, Field, PrivateCard, fit, sentence
from bot.cards.summaries import summary
from bot.model.answers import DoorStatus, Status, UndoneEntry
from bot.model.settings import Seat, System
from bot.text import escape, plural


def status(table: Status) -> PrivateCard:
    gurps = table.system is System.GURPS
    fields = []
    if gurps and table.characters:
        lines = (
            f"{_lock(each.unseen)}**{escape(each.who)}**: {words.standing(each.fatigue)}"
            for each in table.characters
        )
        fields.append(Field("Fatigue", fit(lines), inline=False))
    if table.latest:
        fields.append(Field("Latest", fit(map(log.line, table.latest)), inline=False))
    fields.append(Field("GM" if gurps else "Referee", seats(table.seats), inline=False))
    doors = [line for door in table.doors for line in _door(door, gurps=gurps)]
    example = "/force st:12 stuck" if gurps else "/feat kind:stuck strength:+1"
    return PrivateCard(
        drawing=Drawing("At this table", doors or [f"No doors yet. Try `{example}`."], fields)
    )


def seats(seated: Sequence[Seat]) -> str:
    return ", ".join(seat.mention for seat in seated) or "Nobody yet: `/gm claim` takes the seat."


def undone(entries: Sequence[UndoneEntry]) -> Drawing:
    lines = []
    for entry in entries:
        was = summary(entry.view)
        lines.append(f"~~{was.markdown()}~~")
        if entry.fatigue:
            lines.append(f"{escape(was.who)}: {words.standing(entry.fatigue)}.")
    return Drawing("Undone", lines)


def _door(door: DoorStatus, *, gurps: bool) -> list[str]:
    facts = ", ".join(filter(None, (door.state, "current" * door.current, door.description)))
    lines = [f"{_lock(door.unseen)}**{escape(sentence(door.door))}**: {facts}"]
    for tally in door.tallies:
        spent = f", {tally.fp_spent} FP" if gurps else ""
        lines.append(f"↳ {escape(tally.who)}: {plural(tally.attempts, 'attempt')}{spent}")
    return lines


def _lock(unseen: bool) -> str:
    return "🔒 " * unseen
