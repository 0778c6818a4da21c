"""Cards that come unasked: a GM's alerts, and what is said of a card that Discord did not take."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from discord.utils import format_dt, snowflake_time

from bot.cards import entries, words
from bot.cards.card import (
    Action,
    Button,
    Card,
    Colour,
    Drawing,
    Field,
    PrivateCard,
    PublicCard,
    fit,
)
from bot.model.results import Alert, PendingAlerts, PublicEntry
from bot.model.views import RoomShown
from bot.model.ways import AttemptView
from bot.text import escape, plural

CardT = TypeVar("CardT", bound=Card)

REFUSED = PrivateCard("Discord refused an alert's card. `/status` lists your latest alerts.")
WILL_FOLLOW = PrivateCard(
    "That went through, but Discord did not take its card. It will come with your next command."
)
CARD_REFUSED = PrivateCard(
    "Discord refused that card, perhaps for a word in it. "
    "Whatever was rolled or changed stands, and a roll is in `/log`."
)
UNDELIVERED = PrivateCard(
    "A card for the GM could not be delivered. Nothing is lost: it is behind its **GM view** "
    "button and in `/log`. Check that you accept DMs, or that the channel in `/gm settings` "
    "exists, is private and lets Crowbar post."
)
UNDONE = PrivateCard("Your `/undo` went through. `/log` marks what it took back.")


def waiting(pending: PendingAlerts) -> PrivateCard | None:
    """The card of the alerts that wait for a GM, unless they have all been undone."""
    return _card(pending.alerts, more=pending.more) if pending.alerts else None


def latest_field(alerts: Sequence[Alert]) -> Field:
    """The field of the panel and `/status` that has a line for each of a GM's latest alerts."""
    return Field("Alerts", fit(map(_line, alerts)), inline=False)


def delivered(alert: Alert, table_id: int) -> PrivateCard:
    """The card of one alert that is sent away from its table, such as by DM."""
    return _card([alert], content=f"From <#{table_id}>:")


def _card(alerts: Sequence[Alert], *, content: str | None = None, more: int = 0) -> PrivateCard:
    """The card of some alerts, whose footer counts the `more` that still wait."""
    footer = f"{plural(more, 'more alert')} will come with your next command." if more else ""
    if len(alerts) == 1:
        (alert,) = alerts
        drawing = Drawing(f"⚠️ {_title(alert)}", [_story(alert)], [], Colour.FAILURE, footer)
        return PrivateCard(content, drawing, [Button("GM view", Action.GM_VIEW, alert.ref)])
    fields = []
    buttons = []
    for number, alert in enumerate(alerts, 1):
        fields.append(Field(f"{number}. {_title(alert)}", _story(alert), inline=False))
        buttons.append(Button(f"GM view ({number})", Action.GM_VIEW, alert.ref))
    drawing = Drawing(f"⚠️ {len(alerts)} alerts", [], fields, Colour.FAILURE, footer)
    return PrivateCard(content, drawing, buttons)


def _line(alert: Alert) -> str:
    when = format_dt(snowflake_time(alert.ref), "t")
    cause = escape(alert.trap, 60) if alert.trap else entries.summary(alert.view.content).markdown()
    return f"{when} **{_title(alert)}** · {cause}"


def _title(alert: Alert) -> str:
    if alert.injury:
        return "Does the door break?" + (" And monsters come" if alert.monsters else "")
    if alert.trap and alert.monsters:
        return "A trap goes off, and monsters come"
    return "A trap goes off" if alert.trap else "Monsters come"


def _story(alert: Alert) -> str:
    """An alert's text: the trap, the roll that caused it, and the monster check."""
    lines = [f"> {escape(alert.trap, 400)}"] if alert.trap else []
    if alert.note:
        lines.append(f"> **Your note:** {escape(alert.note, 300)}")
    cause = alert.view.content
    if isinstance(cause, RoomShown):
        room = escape(cause.room or "no room", 90)
        lines.append(f"The party went through an opening, to {room}.")
    else:
        lines.append(entries.summary(cause).markdown())
    if alert.injury:
        lines.append(
            f"It took {alert.injury:,} injury and has no `hp`, so you decide. "
            "If it breaks, press **It opens** in GM view."
        )
    if alert.monsters:
        lines.append(f"-# Monster check: {words.monsters(alert.monsters)}")
    return "\n".join(lines)


def not_posted(table_id: int) -> PrivateCard:
    """The reply to a GM whose press, in a DM or another channel, could not reach its table."""
    return PrivateCard(
        f"Crowbar could not post in <#{table_id}>. What was made public is in `/log` there, "
        "and its card will come with your next command there."
    )


def for_the_table(entry: PublicEntry) -> PublicCard:
    """The table's card of a missed entry. An attempt that play has passed offers no other."""
    card = entries.public(entry)
    if entry.subject or not isinstance(entry.view.content, AttemptView):
        return card
    gm_view = [button for button in card.buttons if button.action is Action.GM_VIEW]
    return replace(card, buttons=gm_view)


def late(card: CardT, asked: int) -> CardT:
    """Add a line to a card that says when the interaction `asked`, which it answers, was made."""
    line = f"-# Delayed: this was {format_dt(snowflake_time(asked), 'R')}."
    return replace(card, content=words.joined("\n", line, card.content))
