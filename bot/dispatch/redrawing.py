"""Redrawing cards that have stopped being true. Nothing is lost if it fails, so nothing is owed."""

from contextlib import suppress

import discord

from bot.cards import entries
from bot.cards.card import PublicCard
from bot.dispatch.live_cards import Drawn
from bot.dispatch.posting import post, post_live
from bot.dispatch.request import Request
from bot.errors import Refusal
from bot.model.params import Name
from bot.model.results import Outgoing
from bot.replies import Undelivered
from bot.store import StorageError
from bot.table import redrawing, screen
from bot.table.redrawing import CardNow

_WITHDRAWN = PublicCard("That was undone.")
_SETBACKS = Refusal, StorageError, Undelivered  # A read is refused while Crowbar is busy.


async def after_an_undo(request: Request, ref: int) -> None:
    """Redraw the card that showed entry `ref`. If a shut door's cannot be edited, post another."""
    live_cards = request.services.live_cards
    with suppress(*_SETBACKS):
        if message := live_cards.behind_the_screen.get((request.caller.user_id, ref)):
            await message.edit(entries.private(await request.read(screen.gm_view, ref)))
        now = await request.read(redrawing.card_now, ref)
        if now is None:
            return
        drawn = _drawn(request, now)
        if not await live_cards.redraw(drawn) and now.entry and now.entry.offers.ways:
            await post_live(request, drawn.table_id, drawn.card, now.entry.live)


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
        if {button.id for button in drawn.card.buttons} != _button_ids(pressed):
            await request.services.live_cards.redraw_pressed(request.reply, drawn)


async def post_and_redraw_pressed(request: Request, ref: int, outgoing: Outgoing) -> None:
    """Show what a button on the GM's card of entry `ref` did to its door, and redraw that card."""
    message = None
    if not request.on_panel:  # A panel redraws itself.
        with suppress(Undelivered):
            message = await request.reply.private_pressed()
    await post(request, outgoing)
    if message:
        with suppress(*_SETBACKS):
            await message.edit(entries.private(await request.read(screen.gm_view, ref)))


def _drawn(request: Request, now: CardNow) -> Drawn:
    card = entries.public(now.entry, pressed=True) if now.entry else _WITHDRAWN
    return Drawn(request.caller.table_id, now.door_id, request.turn, card)


def _button_ids(message: discord.Message) -> set[str | None]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return {control.custom_id for row in rows for control in row.children}
