"""What a GM must not miss."""

from bot.cards import words
from bot.cards.buttons import Action, Button
from bot.cards.card import Colour, Drawing, Field, PrivateCard
from bot.cards.summaries import summary
from bot.model.answers import Alert, Waiting
from bot.text import escape, plural

_UNDELIVERED = (
    "A card for the GM could not be delivered. Nothing is lost: it is behind its **GM view** "
    "button and in `/log`. Check that you accept DMs, or that the channel in `/gm settings` "
    "exists, is private and lets Crowbar post."
)


def waiting(inbox: Waiting) -> PrivateCard | None:
    content = _UNDELIVERED if inbox.undelivered else None
    if inbox.alerts:
        return _card(inbox.alerts, content, inbox.more)
    return PrivateCard(content) if content else None


def delivered(alert: Alert, table_id: int) -> PrivateCard:
    return _card((alert,), f"From <#{table_id}>:")


def _card(alerts: tuple[Alert, ...], content: str | None, more: int = 0) -> PrivateCard:
    fields, buttons = [], []
    for number, alert in enumerate(alerts, 1):
        lines = [summary(alert.view).markdown()]
        if alert.trap:
            lines.append(f"**Trap:** {escape(alert.trap, 550)}")
        if alert.monsters:
            lines.append(f"**Monster check:** {words.monsters(alert.monsters)}")
        mark = f" ({number})" if alerts[1:] else ""
        fields.append(Field(f"What happened{mark}", "\n".join(lines), inline=False))
        buttons.append(Button(f"GM view{mark}", Action.GM_VIEW, alert.ref))
    trap, monsters = any(each.trap for each in alerts), any(each.monsters for each in alerts)
    title = (
        "A trap goes off, and monsters come"
        if trap and monsters
        else "A trap goes off"
        if trap
        else "Monsters come"
    )
    footer = f"{plural(more, 'more alert')} will come with your next command." if more else ""
    return PrivateCard(
        content, Drawing(f"⚠️ {title}", [], fields, Colour.FAILURE, footer, "Alert"), buttons
    )
