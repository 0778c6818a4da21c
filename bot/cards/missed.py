"""What is said of a card that Discord did not take."""

from dataclasses import replace
from typing import TypeVar

from discord.utils import format_dt, snowflake_time

from bot.cards import entries
from bot.cards.buttons import Action
from bot.cards.card import Card, PrivateCard, PublicCard
from bot.model.results import PublicEntry
from bot.model.ways import AttemptView

CardT = TypeVar("CardT", bound=Card)

WILL_FOLLOW = PrivateCard(
    "That went through, but Discord did not take its card. It will come with your next command."
)
REFUSED = PrivateCard(
    "Discord refused that card, perhaps for a word in it. "
    "Whatever was rolled or changed stands, and a roll is in `/log`."
)
UNDELIVERED = PrivateCard(
    "A card for the GM could not be delivered. Nothing is lost: it is behind its **GM view** "
    "button and in `/log`. Check that you accept DMs, or that the channel in `/gm settings` "
    "exists, is private and lets Crowbar post."
)
UNDONE = PrivateCard("Your `/undo` went through. `/log` marks what it took back.")


def not_posted(table_id: int) -> PrivateCard:
    """The reply to a GM whose press, in a DM or another channel, could not reach its table."""
    return PrivateCard(
        f"Crowbar could not post in <#{table_id}>. What was made public is in `/log` there, "
        "and its card will come with your next command there."
    )


def for_the_table(entry: PublicEntry) -> PublicCard:
    """The table's card of a missed entry. An attempt that play has passed offers no other."""
    card = entries.public(entry)
    if entry.live or not isinstance(entry.view.content, AttemptView):
        return card
    gm_view = [button for button in card.buttons if button.action is Action.GM_VIEW]
    return replace(card, buttons=gm_view)


def late(card: CardT, asked: int) -> CardT:
    """Add a line to a card that says when the interaction `asked`, which it answers, was made."""
    line = f"-# Delayed: this was {format_dt(snowflake_time(asked), 'R')}."
    return replace(card, content="\n".join(filter(None, (line, card.content))))
