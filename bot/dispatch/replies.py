"""The answers to one interaction. A card's type says who may see it, so there is no flag to forget.

Discord's own "thinking" reply fixes visibility before the answer is known. So time is bought with a
private placeholder, and a public card follows it separately.

An interaction has one first reply, and its token then edits the message that this made or touched,
which Discord calls the original. A first reply that seems to fail may have been taken. So which
message is the original, and whether it is private, is only ever taken from Discord's own answers.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import discord

from bot.cards.card import PrivateCard, PublicCard
from bot.cards.forms import Form
from bot.dispatch import calls
from bot.dispatch.calls import (
    Call,
    CardT,
    Sent,
    Undelivered,
    as_edit,
    as_reply,
    make_call,
    seconds_for,
)
from bot.dispatch.clock import DiscordClock

_FirstReply: TypeAlias = Call[discord.InteractionCallbackResponse[discord.Client] | None]
FollowUp: TypeAlias = Callable[[PrivateCard], Awaitable[object]]

HOLDING = PrivateCard("One moment…")
_KEPT_PRIVATE = PrivateCard(
    "Only you can see that: this server keeps the replies of apps that it has not added private. "
    "It still counts, and is in `/log`. An admin can add Crowbar to the server, "
    "or allow **Use External Apps** here."
)
_NO_FORM = PrivateCard("The form could not be opened. Try that again.")
_ON_THE_PRESSED = (
    discord.InteractionResponseType.deferred_message_update,
    discord.InteractionResponseType.message_update,
)


class Replies:
    """The answers to one interaction. A call that Discord does not take raises `Undelivered`."""

    def __init__(
        self,
        interaction: discord.Interaction,
        clock: DiscordClock,
        allowance: calls.PostAllowance,
        on_public: Callable[[Sent[PublicCard]], None],
    ) -> None:
        self._interaction = interaction
        self._clock = clock
        self._allowance = allowance
        self._on_public = on_public
        self.pressed = interaction.message
        """The message whose button was pressed, or opened the form that was submitted."""
        self.keep_pressed = False
        """Set this to keep the right to edit the pressed message, whatever is sent first."""
        self.answered = False
        """Whether Discord is known to have taken a first reply."""
        self.opened_form: Form | None = None
        """The form that was opened as the first reply, after which nothing can be sent."""
        self.leftover: Sent[PrivateCard] | None = None
        """A placeholder that a public card has made needless, and that is still to be deleted."""
        self._original: Sent[Any] | None = None
        self._placeholder: Sent[PrivateCard] | None = None
        """A private message of ours that waits to be written over."""
        self._in_doubt = False
        """Whether a first reply has failed in such a way that Discord may have taken it."""
        self._told_kept_private = False

    @property
    def guild(self) -> discord.Guild | None:
        """The interaction's server, if the bot is in it."""
        guild_id = self._interaction.guild_id
        return self._interaction.client.get_guild(guild_id) if guild_id else None

    async def send(self, card: PublicCard | PrivateCard) -> None:
        """Send a card to whoever its type allows."""
        if isinstance(card, PublicCard):
            await self.public(card)
        else:
            await self.private(card)

    async def public(self, card: PublicCard) -> Sent[PublicCard] | None:
        """Send a card that the whole table sees. Return its message, unless that is private."""
        if not isinstance(card, PublicCard):
            raise TypeError("Only a PublicCard may go to the table.")
        sent = (
            await self._post_in_channel(card)
            or await self._send_first(card)
            or await _follow_up(self._interaction.followup, card)
        )
        if self._placeholder:
            self.leftover = self._placeholder
            self._placeholder = None
        if sent.private:
            await self._explain_kept_private()
            return None
        self._on_public(sent)
        return sent

    async def private(self, card: PrivateCard) -> Sent[PrivateCard] | None:
        """Send a card that only this user sees. Return its message, if Discord calls it private."""
        sent = (
            await self._send_first(card)
            or await self._fill_placeholder(card)
            or await _follow_up(self._interaction.followup, card)
        )
        return sent if sent.private else None

    async def replace(self, card: PrivateCard) -> None:
        """Put `card` in place of the private message that was pressed, or else send it."""
        if self._pressed_is_private and await self._edit_pressed(card):
            return
        await self.private(card)

    async def update(self, card: PublicCard) -> bool:
        """Put `card` in place of the pressed message, and return whether that could be done."""
        return await self._edit_pressed(card)

    async def remove_buttons(self) -> None:
        """Take the buttons off the pressed message, if it is public."""
        if not self._pressed_is_private:
            await self._edit_pressed(None)

    async def acknowledge(self) -> None:
        if self.pressed and not self.answered:
            await self._make_first_reply(self._interaction.response.defer)

    async def private_pressed(self) -> Sent[PrivateCard] | None:
        """Return the pressed message for later edits, if it is private and this token has it."""
        if not self._pressed_is_private:
            return None
        await self.acknowledge()
        return self._original if self._original_is_pressed else None

    def follow_up_later(self) -> FollowUp:
        """Return a function that sends this user a private card, while the token lasts."""
        return partial(_follow_up, self._interaction.followup)

    async def ask(self, form: Form) -> None:
        """Open a form, which Discord allows only as the first reply to a command or a press."""
        interaction = self._interaction
        answers_a_form = interaction.type is discord.InteractionType.modal_submit
        if not (self.answered or answers_a_form):
            await self._make_first_reply(lambda: interaction.response.send_modal(form.modal()))
            if self._original is None:  # Any other first reply would have left one.
                self.opened_form = form
                return
        await self.private(_NO_FORM)

    async def hold(self) -> None:
        """Meet Discord's three seconds now, leaving the real answer free to be public or private.

        A press is only acknowledged, and a command gets the placeholder.
        """
        await self.acknowledge()
        await self.defer()

    async def defer(self) -> None:
        """Say "One moment…" privately as the first reply, unless that is spent."""
        if self.answered:
            return
        response = self._interaction.response
        if await self._make_first_reply(lambda: response.send_message(**as_reply(HOLDING))):
            self._placeholder = self._private_original

    @property
    def _pressed_is_private(self) -> bool:
        return self.pressed is not None and self.pressed.flags.ephemeral

    @property
    def _original_is_pressed(self) -> bool:
        if self.pressed is None or self._original is None:
            return False
        return self.pressed.id == self._original.id

    @property
    def _private_original(self) -> Sent[PrivateCard] | None:
        """The original, if it is a new message and a private one."""
        if self._original and self._original.private and not self._original_is_pressed:
            return self._original
        return None

    async def _fill_placeholder(self, card: PrivateCard) -> Sent[PrivateCard] | None:
        """Write `card` over the placeholder and return that, if there is one."""
        placeholder = self._placeholder
        if placeholder:
            await placeholder.overwrite(card)
            self._placeholder = None
        return placeholder

    async def _explain_kept_private(self) -> None:
        """Say, once, why the table cannot see a card that Discord has made private."""
        if not self._told_kept_private:
            self._told_kept_private = True
            with suppress(Undelivered):  # The card itself has been shown.
                await self.private(_KEPT_PRIVATE)

    async def _post_in_channel(self, card: PublicCard) -> Sent[PublicCard] | None:
        """Post a card in the bot's own name if it comes after a private message, and the bot may.

        As a reply, it would show everyone else "Original message was deleted".
        """
        interaction = self._interaction
        channel_id = interaction.channel_id
        after_private = self._original.private if self._original else self._pressed_is_private
        if not (channel_id and after_private and calls.may_post(interaction)):
            return None
        if not self._allowance.take(channel_id):
            return None
        await self.acknowledge()
        return await calls.post_at_table(interaction.client, channel_id, card)

    async def _edit_pressed(self, card: PublicCard | PrivateCard | None) -> bool:
        """Edit the pressed message, unless the first reply has been spent on another.

        With no `card`, it only loses its buttons.
        """
        interaction = self._interaction

        def changes() -> dict[str, Any]:
            return as_edit(card, private=self._pressed_is_private) if card else {"view": None}

        if self.pressed and not self.answered:
            taken = await self._make_first_reply(
                lambda: interaction.response.edit_message(**changes())
            )
            if taken and self._original_is_pressed:
                return True
        if not self._original_is_pressed:
            return False
        await make_call(lambda: interaction.edit_original_response(**changes()))
        return True

    async def _send_first(self, card: CardT) -> Sent[CardT] | None:
        """Send a card as the first reply, and return its message. Return None if that is spent."""
        if self.keep_pressed:
            await self.acknowledge()
        if self.answered:
            return None
        response = self._interaction.response
        if not await self._make_first_reply(lambda: response.send_message(**as_reply(card))):
            return None
        original = self._original
        if original is None or self._original_is_pressed:
            return None
        may_hold_the_card = original.private or isinstance(card, PublicCard)
        return original if may_hold_the_card else None

    async def _make_first_reply(self, first_reply: _FirstReply) -> bool:
        """Make a first reply, and return whether it is known to be the one that Discord took."""
        called_at = self._clock.local()
        try:
            taken = await make_call(first_reply)
        except Undelivered as failure:
            return await self._find_out(failure)
        self.answered = True
        if taken is None:
            return True
        if self.pressed and taken.type in _ON_THE_PRESSED:
            self._note_original(self.pressed.id, private=self._pressed_is_private)
        elif taken.message_id:
            self._note_original(taken.message_id, private=taken.is_ephemeral())
            self._clock.correct(called_at, taken.message_id)  # An id tells the time at Discord.
        return True

    async def _find_out(self, failure: Undelivered) -> bool:
        """Ask Discord what became of a first reply that failed. Return whether it was taken.

        Raise `failure` if there is no sign that the interaction has been answered.
        """
        if not (failure.may_have_arrived or failure.already_answered):
            raise failure
        may_be_an_earlier_one = self._in_doubt
        self._in_doubt = True
        try:
            message = await make_call(self._interaction.original_response)
        except Undelivered:
            if not failure.already_answered:
                raise failure from None
            self.answered = True
            return False
        self.answered = True
        self._note_original(message.id, private=message.flags.ephemeral)
        if message.content == HOLDING.content:
            self._placeholder = self._private_original
        return not may_be_an_earlier_one

    def _note_original(self, message_id: int, *, private: bool) -> None:
        """Keep what Discord has said of the original."""
        interaction = self._interaction
        self._original = Sent(
            message_id,
            edit=interaction.edit_original_response,
            delete=interaction.delete_original_response,
            private=private,
        )


async def _follow_up(webhook: discord.Webhook, card: CardT) -> Sent[CardT]:
    """Send a card after the first reply. It has no nonce, so it is not sent again if in doubt."""
    message: discord.WebhookMessage = await make_call(
        lambda: webhook.send(**as_reply(card), wait=True),
        repeatable=False,
        seconds=seconds_for(card),
    )
    return Sent(message.id, message.edit, message.delete, private=message.flags.ephemeral)
