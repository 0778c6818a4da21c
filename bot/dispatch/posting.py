"""Getting a roll's cards to the table and the GMs, and redrawing those that stop being true."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeAlias, TypeVar

import discord

from bot.cards import alerts, entries, finds, history, notices, panel
from bot.cards.card import Action, Card, PrivateCard, PublicCard
from bot.dispatch import calls
from bot.dispatch.calls import Undelivered
from bot.dispatch.live_cards import Drawn
from bot.dispatch.request import Request, button_ids
from bot.errors import Refusal, log_fault
from bot.model.params import Name
from bot.model.results import (
    Alert,
    GmDelivery,
    GmEntry,
    Outgoing,
    Owed,
    Panel,
    Part,
    PublicEntry,
)
from bot.store import StorageError, Store
from bot.store.tables import ANY_GM
from bot.table import publishing
from bot.table.table import Table
from bot.table.use_cases import redrawing
from bot.table.use_cases.redrawing import CardNow, owed_to_caller, redraw

log = logging.getLogger(__name__)

C = TypeVar("C", bound=Card)
T = TypeVar("T")
_Send: TypeAlias = Callable[[], Awaitable[object]]

_WITHDRAWN = PublicCard("That was undone.")
_SETBACKS = Refusal, StorageError, Undelivered  # A read is refused while Crowbar is busy.


class _NotPosted(Exception):
    """A card could not be posted at a table other than the caller's."""


async def post(request: Request, outgoing: Outgoing, *, in_place: bool = False) -> None:
    """Send all of a use case's cards. If one stays owed, the user is told if they can be.

    With `in_place`, the GM's card replaces the one that was pressed.
    """
    owed = redrawing.owed_for(request.caller, outgoing, request.digest)
    deliveries = [card for card in owed if card.part is Part.DELIVERY]
    cards = {
        card: partial(_send_part, request, outgoing, card.part, in_place=in_place)
        for card in owed
        if card.part is not Part.DELIVERY
    }
    # A panel need not wait for Discord to take the table's card, unless this request may yet
    # renew or replace it, or has the first claim on an alert.
    may_change_a_panel = outgoing.private or request.on_panel
    may_send_an_alert = outgoing.delivery or request.pending_alerts
    if not (may_change_a_panel or may_send_an_alert):
        request.refresh_panels()
    try:
        await _send_in_turn(request, cards)
    except _NotPosted:
        await request.reply.private(alerts.not_posted(outgoing.table_id))
    except Undelivered:
        if request.reply.answered:
            with suppress(Undelivered):
                await request.reply.private(alerts.WILL_FOLLOW)
        raise
    finally:
        if outgoing.delivery:
            await _deliver_to_gms(request, outgoing.delivery, deliveries)
        if outgoing.table_id != request.caller.table_id:
            request.services.panels.refresh(outgoing.table_id, request.caller)


@asynccontextmanager
async def giving_up_if_refused(request: Request) -> AsyncIterator[None]:
    """Wrap the sending of a card. If Discord would refuse it every time, say so and go on.

    If even that cannot be said, this raises. Going on could make a public card the first reply,
    which would show everyone the command.
    """
    try:
        yield
    except Undelivered as failure:
        if not failure.card_refused:
            raise
        await request.reply.private(alerts.CARD_REFUSED)
        log.warning("Discord refused a card, which has been given up: %s.", failure)


async def _send_in_turn(request: Request, cards: Mapping[Owed, _Send]) -> None:
    """Send cards until one fails, which stays owed with those after it."""
    try:
        for card, send in cards.items():
            async with giving_up_if_refused(request):
                await send()
            request.services.outbox.settle([card])
    finally:
        request.release(cards)


async def _send_part(request: Request, outgoing: Outgoing, part: Part, *, in_place: bool) -> None:
    match part, outgoing:
        case Part.PANEL | Part.GM, _:
            await _to_gm(request, outgoing, in_place=in_place)
        case Part.NOTE_WAITS, Outgoing(note_waits=int(ref)):
            await _to_table(request, outgoing.table_id, finds.note_waits(ref))
        case Part.TABLE | Part.REVEAL, Outgoing(public=PublicEntry() as entry):
            if outgoing.hides_command and any(request.interaction.namespace):
                await request.reply.hold()
            await _show(request, outgoing.table_id, entry)
        case Part.NOTES, Outgoing(notes=tuple() as notes):
            await request.reply.private(finds.my_result(notes))
        case Part.FATIGUE, _:
            await request.reply.send(notices.fatigue_changes(outgoing.fatigue))
        case Part.UNDO, _:
            await request.reply.send(history.undone(outgoing.undone))


async def _to_gm(request: Request, outgoing: Outgoing, *, in_place: bool) -> None:
    """Send the caller's private card, unless they pressed their panel, which redraws itself."""
    private = outgoing.private
    reply = request.reply
    if isinstance(private, Panel):
        if outgoing.table_id == request.caller.table_id:
            await request.services.panels.open(reply, request.caller, private)
        else:
            await reply.private(panel.report(private))
    elif private and not request.on_panel:
        card = entries.private(private)
        if in_place:
            await reply.replace(card)
            return
        sent = await reply.private(card)
        if sent and private.unseen:
            made_by = (request.caller.user_id, private.ref)
            request.services.live_cards.behind_the_screen[made_by] = sent


async def _show(request: Request, table_id: int, entry: PublicEntry) -> None:
    """Show the table an entry. A press edits its door's or room's card while that is in view."""
    card = request.public_card(entry)
    if not (entry.subject and request.from_a_card):
        await _post_live(request, table_id, card, entry.subject)
        return
    drawn = Drawn(table_id, entry.subject, request.turn, card)
    live_cards = request.services.live_cards

    async def retire_pressed() -> None:
        leads_to_another_card = request.action in (Action.DOOR, Action.GO)
        if not leads_to_another_card:
            with suppress(Undelivered):  # The roll's own card matters more.
                await request.reply.remove_buttons()

    async def post_afresh() -> None:
        await retire_pressed()
        await _to_table(request, table_id, card, drawn)

    try:
        shown_on_another_message = await live_cards.show(request.reply, drawn, post_afresh)
        if shown_on_another_message:
            await retire_pressed()
    finally:
        await live_cards.catch_up(table_id, drawn.subject)


async def _post_live(
    request: Request, table_id: int, card: PublicCard, subject: int | None
) -> None:
    """Post a new card. If it is a door's or a room's, and has been overtaken, mend it."""
    if subject is None:
        await _to_table(request, table_id, card)
        return
    await _to_table(request, table_id, card, Drawn(table_id, subject, request.turn, card))
    await request.services.live_cards.catch_up(table_id, subject)


async def _to_table(
    request: Request, table_id: int, card: PublicCard, drawn: Drawn | None = None
) -> None:
    """Post a new card at a table, which is not always where the caller is."""
    reply = request.reply
    if table_id == request.caller.table_id:
        sent = await reply.public(card)
    else:
        await reply.defer()
        sent = await _deliver(request, calls.post_at_table, table_id, card)
        if sent is None:
            raise _NotPosted
        with suppress(Undelivered):
            await reply.private(PrivateCard(f"Posted in <#{table_id}>."))
    if sent:
        request.services.live_cards.posted(table_id, sent, drawn)


async def _deliver_to_gms(request: Request, delivery: GmDelivery, owed: list[Owed]) -> None:
    """Send a GM's card by DM or to their channel. It stays owed to those whom it does not reach."""
    sender = request.services.alerts
    if isinstance(delivery.card, Alert):
        card = alerts.delivered(delivery.card, delivery.table_id)
    else:
        card = entries.private(delivery.card, delivered=True)

    async def reaches(gm: int) -> bool:
        if gm != ANY_GM:
            return bool(await _deliver(request, calls.deliver_by_dm, gm, card))
        if delivery.channel is None:
            return False
        return bool(await _deliver(request, calls.deliver_to_channel, delivery.channel, card))

    refs = [delivery.card.ref] if delivery.alerts else []
    for copy in owed:
        gm = copy.user_id
        has_had_it = isinstance(delivery.card, Alert) and sender.is_taken(gm, delivery.card.ref)
        if has_had_it or await sender.send(delivery.table_id, gm, refs, reaches(gm)):
            request.services.outbox.settle([copy])
        request.release([copy])


async def _deliver(
    request: Request, send: Callable[[discord.Client, int, C], Awaitable[T]], to: int, card: C
) -> T | None:
    """Send a card other than as a reply. If the queue is full it fails, and is in the log."""
    deliveries = request.services.queues.deliveries
    if not deliveries.has_room(to):
        return None
    with deliveries.place(to):
        return await send(request.interaction.client, to, card)


async def send_missed(request: Request) -> None:
    """Show the user's earlier cards that never came, unless a form has been opened."""
    if not request.missed or request.reply.opened_form:
        return
    services = request.services
    try:
        taken = await services.database.read(partial(_take_missed, request))
        services.outbox.settle(card for card, redrawn in taken.items() if redrawn is None)
        late = {
            card: partial(_send_late, request, card, redrawn)
            for card, redrawn in taken.items()
            if redrawn
        }
        await _send_in_turn(request, late)
    except StorageError:
        return  # They wait on.
    except Undelivered:
        raise
    except Exception as fault:  # noqa: BLE001
        log_fault("a delayed card", fault)
        services.outbox.settle(request.missed)  # Or it would come back with every command.


def _take_missed(request: Request, store: Store) -> dict[Owed, Outgoing | None]:
    """Claim the caller's missed cards, and return what each shows now, if anything."""
    services = request.services
    table = Table(store, request.caller, services.dice)
    request.turn = next(services.turns)
    missed = filter(services.outbox.is_unclaimed, owed_to_caller(table))
    taken = {card: redraw(table, card) for card in missed}
    deliveries = [card for card in taken if card.part is Part.DELIVERY]
    for card in deliveries[1:]:  # One notice does for all that failed.
        taken[card] = None
    request.claim(list(taken), late=True)
    return taken


async def _send_late(request: Request, owed: Owed, redrawn: Outgoing) -> None:
    """Send one missed card as a new message, marked with its time."""
    reply = request.reply
    asked = owed.asked
    card: PublicCard | PrivateCard
    match redrawn:
        case Outgoing(private=Panel() as view):
            await request.services.panels.open(reply, request.caller, view)
            return
        case Outgoing(public=PublicEntry() as entry):
            card = alerts.late(alerts.for_the_table(entry), asked)
            await _post_live(request, request.caller.table_id, card, entry.subject)
            return
        case Outgoing(private=GmEntry() as secret):
            card = entries.private(secret)
        case Outgoing(note_waits=int(ref)):
            card = finds.note_waits(ref)
        case Outgoing(notes=tuple() as notes):
            card = finds.my_result(notes)
        case _ if redrawn.fatigue:
            card = notices.fatigue_changes(redrawn.fatigue)
        case _ if owed.part is Part.DELIVERY:
            await reply.send(alerts.UNDELIVERED)
            return
        case _:
            card = alerts.UNDONE
    await reply.send(alerts.late(card, asked))


async def send_pending_alerts(request: Request) -> None:
    """Give a GM the alerts that wait for them. Nothing can follow a form, so then they wait on."""
    if request.pending_alerts and not request.reply.opened_form:
        sender = request.services.alerts
        await sender.send_pending(
            request.caller, request.pending_alerts, send=request.reply.private
        )


async def after_an_undo(request: Request, ref: int) -> None:
    """Redraw the card that showed entry `ref`. If a shut door's cannot be edited, post another."""
    live_cards = request.services.live_cards
    with suppress(*_SETBACKS):
        if message := live_cards.behind_the_screen.get((request.caller.user_id, ref)):
            await _redraw_gm_card(request, message, ref)
        now = await request.read(redrawing.card_now, ref)
        if now is None:
            return
        drawn = _drawn(request, now)
        if await live_cards.redraw(drawn):
            return
        if now.entry and now.entry.offers.ways:
            await _post_live(request, drawn.table_id, drawn.card, now.entry.subject)


async def after_a_reset(request: Request, name: Name) -> None:
    """Redraw the newest card of a door that has been reset."""
    with suppress(*_SETBACKS):
        if now := await request.read(redrawing.card_after_a_reset, name):
            await request.services.live_cards.redraw(_drawn(request, now))


async def after_a_refusal(request: Request) -> None:
    """Bring the door's card on which a refused press was made up to date, if it is not."""
    pressed = request.reply.pressed
    if pressed is None or pressed.flags.ephemeral:
        return
    with suppress(*_SETBACKS):
        now = await request.read(redrawing.card_now, request.number)
        if now is None:
            return
        drawn = _drawn(request, now)
        # A button's id names the entry on top of its card.
        if {button.id for button in drawn.card.buttons} != button_ids(pressed):
            await request.services.live_cards.redraw_pressed(request.reply, drawn)


async def post_and_redraw_pressed(request: Request, ref: int, outgoing: Outgoing) -> None:
    message = None
    if not request.on_panel:  # A panel redraws itself.
        with suppress(Undelivered):
            message = await request.reply.private_pressed()
    await post(request, outgoing)
    if message:
        with suppress(*_SETBACKS):
            await _redraw_gm_card(request, message, ref)


async def _redraw_gm_card(request: Request, message: calls.Sent[PrivateCard], ref: int) -> None:
    entry = await request.read(publishing.gm_view, ref)
    await message.edit(entries.private(entry))


def _drawn(request: Request, now: CardNow) -> Drawn:
    card = entries.public(now.entry, pressed=True) if now.entry else _WITHDRAWN
    return Drawn(request.caller.table_id, now.door_id, request.turn, card)
