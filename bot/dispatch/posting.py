"""Getting a roll's cards to the table and to the GMs."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeAlias, TypeVar

import discord

from bot import replies
from bot.cards import alerts, entries, finds, notices, panel
from bot.cards import missed as missed_cards
from bot.cards.buttons import Action
from bot.cards.card import Card, PrivateCard, PublicCard
from bot.dispatch.request import Request
from bot.model.missed import Missed, Part, Redrawn
from bot.model.results import Alert, GmDelivery, GmEntry, LiveCard, Outgoing, Panel, PublicEntry
from bot.store import StorageError
from bot.store.inbox import ANY_GM
from bot.table import missed
from bot.table.table import Table

C = TypeVar("C", bound=Card)
T = TypeVar("T")
_Send: TypeAlias = Callable[[], Awaitable[object]]


class _NotPosted(Exception):
    """A card could not be posted at a table other than the caller's."""


async def post(request: Request, outgoing: Outgoing, *, in_place: bool = False) -> None:
    """Send all of a use case's cards, the GM's first: a public first reply shows the options.

    With `in_place`, the GM's card replaces the one that was pressed.
    """
    table_id, services, made = outgoing.table_id, request.services, request.caller.ref
    private, public, waits = outgoing.private, outgoing.public, outgoing.note_waits
    cards: dict[tuple[Part, int], _Send] = {}
    if private:
        which = (Part.PANEL, made) if isinstance(private, Panel) else (Part.GM, private.ref)
        cards[which] = partial(_to_gm, request, outgoing, in_place=in_place)
    if waits:
        cards[Part.NOTE_WAITS, waits] = partial(
            _to_table, request, table_id, finds.note_waits(waits)
        )
    if public:
        which = (Part.REVEAL, public.ref) if public.revealed else (Part.TABLE, made)
        cards[which] = partial(_show, request, table_id, public, outgoing.hides_command)
    if outgoing.notes is not None:
        cards[Part.NOTES, made] = partial(request.reply.private, finds.my_result(outgoing.notes))
    # A panel need not wait for Discord to take the table's card, unless this request may yet
    # renew or replace it, or has the first claim on an alert.
    if not (private or outgoing.push or request.waiting or request.on_panel):
        request.refresh_panels()
    try:
        await _send_or_remember(request, table_id, cards)
    finally:
        if outgoing.push:
            await _push(request, outgoing.push)
        if table_id != request.caller.table_id:
            services.panels.refresh(table_id)


async def post_change(request: Request, part: Part, card: PublicCard | PrivateCard) -> None:
    """Send the one card of a change to the table's records, such as a rest or an undo."""
    cards = {(part, request.caller.ref): partial(request.reply.send, card)}
    await _send_or_remember(request, request.caller.table_id, cards)


async def send_missed(request: Request) -> None:
    """Show the user's earlier cards that Discord did not take, unless a form has been opened."""
    if not request.missed or request.reply.asked:
        return
    caller, services = request.caller, request.services
    with suppress(StorageError):  # Then they wait on.
        taken = await services.database.write(
            lambda store: missed.take(Table(store, caller, services.dice))
        )
        cards = {each.missed: partial(_send_late, request, each) for each in taken}
        await services.outbox.send(caller, request.digest, caller.table_id, cards)


async def send_pending_alerts(request: Request) -> None:
    """Give a GM the alerts that wait for them. Nothing can follow a form, so then they wait on."""

    async def send(card: PrivateCard) -> bool:
        await request.reply.private(card)
        return True

    if request.waiting and not request.reply.asked:
        await request.services.alerts.send_pending(request.caller, request.waiting, send)


async def _send_or_remember(
    request: Request, table_id: int, cards: Mapping[tuple[Part, int], _Send]
) -> None:
    """Send cards in turn. Those that fail are stored, and the user is told if they can be."""
    caller, digest = request.caller, request.digest
    owed = {Missed(caller.ref, *which, digest): send for which, send in cards.items()}
    try:
        await request.services.outbox.send(caller, digest, table_id, owed)
    except _NotPosted:
        await request.reply.private(missed_cards.not_posted(table_id))
    except replies.Undelivered:
        if request.reply.answered:
            with suppress(replies.Undelivered):
                await request.reply.private(missed_cards.WILL_FOLLOW)
        raise


async def _send_late(request: Request, redrawn: Redrawn) -> None:
    """Send one missed card as a new message, marked with its time."""
    reply, table_id, asked = request.reply, request.caller.table_id, redrawn.missed.asked
    card: PublicCard | PrivateCard
    match redrawn.outgoing:
        case Outgoing(private=Panel() as view):
            return await request.services.panels.open(reply, request.caller, view)
        case Outgoing(public=PublicEntry() as entry):
            card = missed_cards.late(entries.public(entry), asked)
            return await _to_table(request, table_id, card, entry.live)
        case Outgoing(private=GmEntry() as secret):
            card = entries.private(secret)
        case Outgoing(note_waits=int(ref)):
            card = finds.note_waits(ref)
        case Outgoing(notes=tuple() as notes):
            card = finds.my_result(notes)
        case _ if redrawn.fatigue:
            card = notices.fatigue_changes([*redrawn.fatigue])
        case _:
            card = missed_cards.UNDONE
    return await reply.send(missed_cards.late(card, asked))


async def _to_gm(request: Request, outgoing: Outgoing, *, in_place: bool) -> None:
    """Send the caller's private card, unless they pressed their panel, which redraws itself."""
    private, reply = outgoing.private, request.reply
    if isinstance(private, Panel):
        if outgoing.table_id == request.caller.table_id:
            await request.services.panels.open(reply, request.caller, private)
        else:
            await reply.private(panel.report(private))
    elif private and not request.on_panel:
        await (reply.replace if in_place else reply.private)(entries.private(private, request.hint))


async def _show(request: Request, table_id: int, entry: PublicEntry, hides_command: bool) -> None:
    """Show the table an entry. A press edits its door's or room's card while that is in view."""
    reply, live, card = request.reply, entry.live, request.public_card(entry)
    if hides_command and any(request.interaction.namespace):
        await reply.hold()
    if not (live and request.from_a_card):
        await _to_table(request, table_id, card, live)
        return
    # These are pressed on one card, and lead to another.
    supersedes = request.action not in (Action.DOOR, Action.GO)

    async def post_afresh() -> None:
        if supersedes:
            await reply.remove_buttons()
        await _to_table(request, table_id, card, live)

    live_cards = request.services.live_cards
    if await live_cards.show(reply, table_id, card, live, post_afresh) and supersedes:
        with suppress(replies.Undelivered):  # The card itself has been shown.
            await reply.remove_buttons()


async def _to_table(
    request: Request, table_id: int, card: PublicCard, live: LiveCard | None = None
) -> None:
    """Post a new card at a table, which is not always where the caller is."""
    reply = request.reply
    if table_id == request.caller.table_id:
        sent = await reply.public(card)
    else:
        await reply.defer()
        sent = await _deliver(request, replies.post, table_id, card)
        if sent is None:
            raise _NotPosted
        with suppress(replies.Undelivered):
            await reply.private(PrivateCard(f"Posted in <#{table_id}>."))
    if sent:
        request.services.live_cards.posted(table_id, sent, live)


async def _push(request: Request, push: GmDelivery) -> None:
    """Send a GM's card by DM or to their channel, and note those whom it did not reach."""
    only_an_alert, sender = isinstance(push.card, Alert), request.services.alerts
    if isinstance(push.card, Alert):
        card = alerts.delivered(push.card, push.table_id)
    else:
        card = entries.private(push.card, delivered=True)

    async def reaches(gm: int) -> bool:
        if gm != ANY_GM:
            return bool(await _deliver(request, replies.deliver_by_dm, gm, card))
        to = push.channel
        return bool(to and await _deliver(request, replies.deliver_to_channel, to, card))

    refs = [push.card.ref] if push.alerts else []
    missed = [
        gm
        for gm in push.users or [ANY_GM]
        if not (only_an_alert and sender.is_taken(gm, push.card.ref))
        and not await sender.send(push.table_id, gm, refs, reaches(gm))
    ]
    if missed:
        await request.services.database.write_best_effort(
            lambda store: store.inbox.mark_undelivered(push.table_id, missed)
        )


async def _deliver(
    request: Request, send: Callable[[discord.Client, int, C], Awaitable[T]], to: int, card: C
) -> T | None:
    """Send a card other than as a reply. If the queue is full it fails, and is in the log."""
    deliveries = request.queues.deliveries
    if not deliveries.has_room(to):
        return None
    with deliveries.place(to):
        return await send(request.interaction.client, to, card)
