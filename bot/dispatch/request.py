"""One interaction, as a handler sees it."""

import asyncio
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from enum import IntEnum
from functools import cached_property, partial
from itertools import count
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord

from bot.cards import entries
from bot.cards.card import Action, ButtonId, PublicCard, custom_id, read_id
from bot.dispatch import calls, replies
from bot.dispatch.clock import DiscordClock
from bot.dispatch.live_cards import LiveCards
from bot.dispatch.outbox import Outbox
from bot.dispatch.panels import Alerts, Panels
from bot.dispatch.throttling import RESTARTING, Deadline, Queues
from bot.errors import Refusal
from bot.model.results import Outgoing, Owed, Part, PendingAlerts, PublicEntry
from bot.store import Database, Store
from bot.table import publishing
from bot.table.table import STALE, Caller, Table
from bot.table.use_cases import redrawing
from bot.text import tidy
from rules.dice import Dice

P = ParamSpec("P")
T = TypeVar("T")
Choice = TypeVar("Choice", bound=IntEnum)

_DOWNLOAD_SECONDS = 60
_REFRESH = custom_id(Action.PANEL, 0)
_MANAGES = discord.Permissions(manage_guild=True, administrator=True)


class AlreadyApplied(Exception):
    """Discord delivered this interaction before."""


class Services:
    """What all requests share."""

    def __init__(self, database: Database, dice: Dice, panel_gap: float) -> None:
        self.database = database
        self.dice = dice
        self.queues = Queues()
        self.clock = DiscordClock()
        self.allowance = calls.PostAllowance()
        self.live_cards = LiveCards()
        self.alerts = Alerts(database)
        self.panels = Panels(database, dice, self.alerts, panel_gap)
        self.outbox = Outbox(database, panel_gap)
        self.turns = count(1)
        """Numbers the transactions, so that the later of two drawings of a card can be told."""


class Request:
    """One interaction: who made it, how to answer it, and how to run its use cases."""

    def __init__(self, interaction: discord.Interaction, services: Services) -> None:
        self.interaction = interaction
        self.services = services
        self.caller = _caller(interaction)
        self.action, self.number, self.which = pressed_id(interaction)
        """The parts of the id of the button or form that was used. A command has no action."""
        self.from_a_card = interaction.message is not None and self.action != Action.MEANT
        """Whether this came from a card. The answer to a question stands for a typed line."""
        self.on_panel = _is_a_panel(interaction.message)
        """Whether this is a press on a GM's panel."""

        on_public = partial(services.live_cards.posted, self.caller.table_id)
        self.reply = replies.Replies(interaction, services.clock, services.allowance, on_public)
        self.reply.keep_pressed = self.on_panel
        self._deadline = Deadline(interaction.id, self.reply, services.clock, services.queues.holds)

        self.turn = 0
        """The place of this request's latest transaction among all of this process's."""
        self.pending_alerts: PendingAlerts | None = None
        """What the user, as a GM here, is to be given once they have been answered."""
        self.missed: list[Owed] = []
        """The user's earlier cards here that have not come."""
        self._claimed: set[Owed] = set()
        self._drawn: tuple[PublicEntry, PublicCard] | None = None
        self._panels_are_stale = False
        self._loop = asyncio.get_running_loop()

    @cached_property
    def digest(self) -> int:
        """A hash of what was typed, pressed or filled in, whatever its case and spacing."""
        data: Any = self.interaction.data or {}
        pressed = (self.action, self.number, self.which, self.answers)
        asked = (data.get("name"), data.get("options"), pressed)
        words = repr(asked).casefold().split()
        return zlib.crc32(" ".join(words).encode())

    @property
    def meant_action(self) -> Action:
        """What the button or form does. A GM's answer to a question stands for the first press."""
        return Action(self.action)

    def chosen(self, choices: type[Choice]) -> Choice:
        """The member of `choices` that the pressed button stands for."""
        try:
            return choices(self.which)
        except ValueError:
            raise Refusal(STALE) from None

    def stand_for(self, asked: "Request", *, shows: bool) -> None:
        """Make this press the GM's answer to an earlier request, which is about to be run again."""
        self.action = asked.action
        self.which = asked.which
        self.answers = asked.answers
        self.digest = asked.digest
        self.caller = replace(self.caller, shows=shows)

    @cached_property
    def answers(self) -> dict[str, str]:
        """A submitted form's answers as text, by the inputs' names."""
        data: Any = self.interaction.data
        return dict(_answers(data.get("components", ())))

    async def write(
        self, use_case: Callable[Concatenate[Table, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a use case in a transaction and commit it, at most once for this interaction."""

        def work(store: Store) -> T:
            if self.services.queues.closing:
                raise Refusal(RESTARTING)
            if not store.mark_applied(self.caller.ref):
                raise AlreadyApplied
            table = self._load_table(store)
            with table.changing(), redrawing.refusing_repeats(table, self.missed, self.digest):
                result = use_case(table, *args, **kwargs)
            self.pending_alerts = publishing.pending_alerts(table)
            if isinstance(result, Outgoing):
                owed = redrawing.owed_for(self.caller, result, self.digest)
                store.owed.add(owed)
                self.claim(owed)
            return result

        result = await self._in_turn(lambda: self.services.database.write(work, self._draw_ahead))
        self._panels_are_stale = True
        return result

    async def read(
        self, use_case: Callable[Concatenate[Table, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a use case in a transaction that is rolled back."""

        def work(store: Store) -> T:
            return use_case(self._load_table(store), *args, **kwargs)

        return await self._in_turn(lambda: self.services.database.read(work))

    @asynccontextmanager
    async def slow_work(self) -> AsyncIterator[None]:
        """Defer privately and wait for a turn, or refuse as busy. Files are handled inside it."""
        with self.services.queues.place_for_a_file(self.caller.user_id) as turn:
            await self.reply.defer()
            async with turn:
                yield

    async def download(self, attachment: discord.Attachment) -> bytes:
        """Fetch an attachment. Call it within `slow_work`, after checking the declared size."""
        try:
            async with asyncio.timeout(_DOWNLOAD_SECONDS):
                return await attachment.read()
        except calls.FAILURES:
            raise Refusal("Discord would not hand that file over. Upload it again.") from None

    def refresh_panels(self) -> None:
        """Have the table's panels redrawn in the background, if this request has written since."""
        if self._panels_are_stale:
            self._panels_are_stale = False
            self.services.panels.refresh(self.caller.table_id, self.caller)

    def claim(self, cards: list[Owed], *, late: bool = False) -> None:
        """Take on the sending of these cards, from the transaction that stores or reads them."""
        self._claimed.update(cards)
        self.services.outbox.claim(cards, late=late)

    def release(self, cards: Iterable[Owed]) -> None:
        """Leave to a later request whichever of these cards have not been shown."""
        claimed = self._claimed.intersection(cards)
        self._claimed -= claimed
        self.services.outbox.release(claimed)

    def finish(self) -> None:
        """Hand on whatever this request leaves undone."""
        self.release(self._claimed)
        self.refresh_panels()

    def public_card(self, entry: PublicEntry) -> PublicCard:
        """Return the table's card of an entry that this request made, drawing it only once."""
        if self._drawn:
            drawn_entry, card = self._drawn
            if drawn_entry is entry:
                return card
        card = entries.public(entry, pressed=self.from_a_card)
        self._drawn = (entry, card)
        return card

    def _draw_ahead(self, result: object) -> None:
        """Draw the table's card of a use case's result, while its commit is on its way to disk."""
        if isinstance(result, Outgoing) and result.public:
            with suppress(Exception):  # It happens again when the card is wanted, and is reported.
                self.public_card(result.public)

    async def _in_turn(self, work: Callable[[], Awaitable[T]]) -> T:
        """Wait for the database, and start `work` only if its result can still be shown."""
        user_id = self.caller.user_id
        queues = self.services.queues
        is_autocomplete = self.interaction.type is discord.InteractionType.autocomplete
        if self.reply.answered or is_autocomplete:
            async with queues.database_turn(user_id):
                return await work()
        async with self._deadline.watched(), queues.database_turn(user_id):
            if self._deadline.safe:
                return await work()
        await self._deadline.extend()  # Out of the queue, so that nobody else waits for Discord.
        return await self._in_turn(work)

    def _load_table(self, store: Store) -> Table:
        """Load the caller's table, and note the alerts and missed cards that wait for them."""
        table = Table(store, self.caller, self.services.dice)
        self.pending_alerts = publishing.pending_alerts(table)  # A refused command brings them too.
        self.turn = next(self.services.turns)
        owed = redrawing.owed_to_caller(table)
        shown = self._shown_by_this_press(table, owed)
        outbox = self.services.outbox
        if shown:
            self._loop.call_soon_threadsafe(outbox.settle, shown)
        self.missed = [card for card in owed if outbox.is_missed(card) and card not in shown]
        return table

    def _shown_by_this_press(self, table: Table, owed_to_caller: list[Owed]) -> list[Owed]:
        """Return the stored cards that must have been shown, for this press to have been made."""
        pressed = self.reply.pressed
        if pressed is None:
            return []
        if self.on_panel:
            return [card for card in owed_to_caller if card.part is Part.PANEL]
        return redrawing.shown_by_a_press(table, self.number, private=pressed.flags.ephemeral)


def pressed_id(interaction: discord.Interaction) -> ButtonId:
    """The id of the button or form that was used. A menu's choice stands for a button."""
    data: Any = interaction.data or {}
    if chosen := data.get("values"):
        return read_id(str(chosen[0]))
    return read_id(interaction.custom_id or "")


def button_ids(message: discord.Message) -> set[str | None]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return {control.custom_id for row in rows for control in row.children}


def _is_a_panel(message: discord.Message | None) -> bool:
    """Whether a message is a GM's panel. Its buttons say so, even after a restart."""
    return message is not None and message.flags.ephemeral and _REFRESH in button_ids(message)


def _answers(components: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """Each input's name and answer, from a submitted form's nested components."""
    for component in components:
        match component:
            case {"components": children}:
                yield from _answers(children)
            case {"component": child}:
                yield from _answers([child])
            case {"custom_id": name, "value": bool(ticked)}:
                yield name, "yes" if ticked else "no"
            case {"custom_id": name}:  # A text display has none.
                chosen = component.get("values") or ()
                yield name, component.get("value") or ", ".join(chosen)


def _caller(interaction: discord.Interaction) -> Caller:
    """Who made an interaction and where. It uses the payload, as a user install has no cache."""
    user = interaction.user
    channel = interaction.channel
    return Caller(
        ref=interaction.id,
        at=int(interaction.created_at.timestamp()),
        table_id=interaction.channel_id or user.id,
        user_id=user.id,
        name=tidy(user.display_name) or user.name,
        guild_id=interaction.guild_id,
        parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
        # `Member.roles` drops any role that is not cached.
        roles=frozenset(user._roles) if isinstance(user, discord.Member) else frozenset(),
        manages_server=bool(interaction.permissions.value & _MANAGES.value),
        command=f"/{interaction.command.qualified_name}" if interaction.command else "",
    )
