"""Getting a roll's cards to the table and to the GMs."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import discord

from bot import replies
from bot.cards import alerts, entries, finds
from bot.cards.card import Card, PrivateCard, PublicCard
from bot.cards.dungeon import key
from bot.dispatch.request import Request
from bot.model.answers import Alert, Push, Rolled, RoomReport
from bot.store.inbox import ANY_GM

C = TypeVar("C", bound=Card)


async def post(
    request: Request, rolled: Rolled, slip: entries.Slip | None = None, *, in_place: bool = False
) -> None:
    """Send a roll's cards, the private one first: a public first reply shows the options."""
    try:
        if isinstance(rolled.private, RoomReport):
            await request.reply.private(key.room(rolled.private))
        elif rolled.private:
            send = request.reply.replace if in_place else request.reply.private
            await send(entries.private(rolled.private, slip))
        if rolled.note_waits:
            await _to_table(request, rolled.table_id, finds.note_waits(rolled.note_waits))
        if rolled.public:
            await _to_table(request, rolled.table_id, entries.public(rolled.public, slip))
    finally:
        if rolled.push:
            await _push(request, rolled.push)


async def give_what_waits(request: Request) -> None:
    """Nothing can follow a form, so then it waits for the form's answer."""
    waiting, visit = request.waiting, request.visit
    if waiting is None or request.reply.asked:
        return
    if card := alerts.waiting(waiting):
        await request.reply.private(card)
    await request.jot(lambda store: store.inbox.clear(visit.table_id, visit.user_id, waiting.refs))


async def _to_table(request: Request, table_id: int, card: PublicCard) -> None:
    if table_id == request.visit.table_id:
        await request.reply.public(card)
        return
    await request.reply.defer()
    posted = await _deliver(request, replies.post, table_id, card)
    failed = f"Crowbar could not post in <#{table_id}>. What was made public is in `/log` there."
    await request.reply.private(PrivateCard(f"Posted in <#{table_id}>." if posted else failed))


async def _push(request: Request, push: Push) -> None:
    if isinstance(push.card, Alert):
        card = alerts.delivered(push.card, push.table_id)
    else:
        card = entries.private(push.card, delivered=True)
    missed = [
        user
        for user in push.users
        if not await _deliver(request, replies.deliver_by_dm, user, card)
    ]
    if not push.users and not (
        push.channel and await _deliver(request, replies.deliver_to_channel, push.channel, card)
    ):
        missed.append(ANY_GM)
    if missed:
        await request.jot(lambda store: store.inbox.mark_undelivered(push.table_id, missed))


async def _deliver(
    request: Request, send: Callable[[discord.Client, int, C], Awaitable[bool]], to: int, card: C
) -> bool:
    """A card that finds the queue full counts as undelivered. It is still in the log."""
    deliveries = request.queues.deliveries
    if not deliveries.has_room(to):
        return False
    with deliveries.place(to):
        return await send(request.interaction.client, to, card)
