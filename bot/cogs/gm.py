"""The `/gm` commands, and the buttons that go with them or that reveal a hidden roll."""

from discord import app_commands

from bot.cards import dungeon as dungeon_cards
from bot.cards import entries
from bot.cards import settings as cards
from bot.cards.card import Action, PrivateCard, PublicCard
from bot.dispatch import calls
from bot.dispatch.cog import Cog, button, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.errors import Refusal
from bot.model.settings import Reset
from bot.model.views import Revealed
from bot.options.commands import (
    PartyOptions,
    ResetOptions,
    RosterOptions,
    SeatOptions,
    SettingsOptions,
)
from bot.options.doors import RoomOptions, SecretOptions
from bot.options.parsing.reader import Options
from bot.store import StorageError
from bot.table import actors, publishing
from bot.table.table import Table
from bot.table.use_cases import prepared, privacy, rooms, searching, settings
from bot.table.use_cases.panel import panel
from bot.text import name_hash

_REVEALS = {
    Action.REVEAL: Revealed.ROLL,
    Action.REVEAL_RESULT: Revealed.RESULT,
    Action.REVEAL_DOOR: Revealed.DOOR,
}
_UNFINISHED = "That stopped part way, because the database is {}. Give the command again later."


class Gm(Cog):
    """The handlers for GMs' seats, settings, rooms, secret rolls and resets."""

    group = app_commands.Group(
        name="gm", description="The GM's screen: seats, settings and secret rolls"
    )

    @slash("claim", Options, group)
    async def claim(self, request: Request, _: Options) -> None:
        """Take the GM's seat at this table, and get your panel."""
        seat = await request.write(settings.claim)
        await request.reply.public(cards.seated(seat))
        await _open_panel(request)

    @slash("add", SeatOptions, group)
    async def add(self, request: Request, options: SeatOptions) -> None:
        """Seat a user or role as a GM here."""
        seat = options.seat()
        await request.write(settings.add, seat)
        await request.reply.public(cards.seated(seat))

    @slash("remove", SeatOptions, group)
    async def remove(self, request: Request, options: SeatOptions) -> None:
        """Take away a GM's seat here."""
        seat = options.seat()
        try:
            await request.write(settings.remove, seat)
        except settings.LastSeat:
            await request.reply.private(cards.confirmation(Action.UNSEAT, request.caller.ref))
        else:
            await request.reply.public(cards.unseated(seat))

    @button(Action.UNSEAT)
    async def remove_last(self, request: Request, asked: int) -> None:
        seat = await request.write(settings.remove_last, asked)
        await request.reply.replace(PrivateCard("The seat is empty."))
        await request.reply.public(cards.unseated(seat))

    @slash("settings", SettingsOptions, group, gm_only=True)
    async def configure(self, request: Request, options: SettingsOptions) -> None:
        """See or change this table's settings, privately."""
        if options.channel is not None:
            await request.read(Table.require_gm)
            calls.require_deliverable(request.interaction, options.channel)
        shown = await request.write(settings.configure, options.changes())
        await request.reply.private(cards.settings(shown))

    @button(Action.SETTING)
    async def change_setting(self, request: Request, choice: int) -> None:
        """Make the change that was picked from the settings card. `choice` is its label's hash."""
        by_hash = {name_hash(label): changes for label, changes in cards.SETTING_CHANGES.items()}
        shown = await request.write(settings.configure, by_hash.get(choice, {}))
        await request.reply.replace(cards.settings(shown))

    @slash("party", PartyOptions, group, gm_only=True)
    async def party(self, request: Request, options: PartyOptions) -> None:
        """Make one secret roll for each player's character."""
        against = options.need(PartyOptions.roll)
        modifier = options.modifier or 0
        await post(
            request, await request.write(searching.party_roll, against, modifier, options.who)
        )

    @slash("secret", SecretOptions, group, gm_only=True)
    async def secret(self, request: Request, options: SecretOptions) -> None:
        """See or set what a search can find."""
        room = options.one_room()
        changes = options.changes()
        if room:
            shown = await request.write(prepared.set_in_room, room, changes, clear=options.clears)
        else:
            shown = await request.write(prepared.set_roomless_secret, changes, clear=options.clears)
        await request.reply.private(dungeon_cards.secrets(shown))

    @slash("room", RoomOptions, group, gm_only=True)
    async def room(self, request: Request, options: RoomOptions) -> None:
        """Move the party to a room, or describe one."""
        as_typed = options.in_quotes(RoomOptions.name)
        if changes := options.changes():
            report = await request.write(rooms.describe, options.name, changes, as_typed=as_typed)
            await request.reply.private(dungeon_cards.room_saved(report))
        elif options.name:
            await post(request, await request.write(rooms.enter, options.name, as_typed=as_typed))
        else:
            await _open_panel(request)

    @button(Action.ENTER)
    async def enter(self, request: Request, handle: int) -> None:
        """Move the party to the room that a GM's card offered."""
        await post(request, await request.write(rooms.enter_by_handle, handle))

    @slash("panel", Options, group, gm_only=True)
    async def panel(self, request: Request, _: Options) -> None:
        """Get a private card that keeps up with the room and its hidden rolls."""
        await _open_panel(request)

    @button(Action.PANEL)
    async def refresh(self, request: Request, _: int) -> None:
        """Check the presser's seat. Any press on a panel then renews and redraws it."""
        await request.read(Table.require_gm)
        if not request.on_panel:
            raise Refusal("That is not your panel. `/gm panel` gives you one.")

    @slash("roster", RosterOptions, group, gm_only=True)
    async def roster(self, request: Request, options: RosterOptions) -> None:
        """See or change who is in the party, privately."""
        members = await request.write(actors.roster, options.add, options.remove)
        await request.reply.private(cards.roster(members))

    @slash("monsters", Options, group, gm_only=True)
    async def monsters(self, request: Request, _: Options) -> None:
        """Make a secret check for wandering monsters."""
        await post(request, await request.write(publishing.roll_for_monsters))

    @slash("reset", ResetOptions, group, gm_only=True)
    async def ask_reset(self, request: Request, options: ResetOptions) -> None:
        """Clear the attempts, start a fresh game, or delete the dungeon."""
        await request.read(Table.require_gm)
        what = options.what or Reset.GAME
        await request.reply.private(cards.confirmation(Action.RESET, request.caller.ref, what))

    @button(Action.RESET)
    async def reset(self, request: Request, asked: int) -> None:
        what = request.chosen(Reset)
        await self._finish_erasing(request, await request.write(settings.reset, asked, what))
        await request.reply.replace(PrivateCard("Reset."))
        await request.reply.public(PublicCard(cards.RESET_DONE[what]))

    @slash("erase", Options, group, gm_only=True)
    async def ask_erase(self, request: Request, _: Options) -> None:
        """Delete all of this table's data."""
        await request.read(Table.require_gm)
        await request.reply.private(cards.confirmation(Action.ERASE, request.caller.ref))

    @button(Action.ERASE)
    async def erase(self, request: Request, asked: int) -> None:
        await self._finish_erasing(request, await request.write(settings.erase, asked))
        await request.reply.replace(PrivateCard("Erased."))
        await request.reply.public(
            PublicCard("The GM has erased this table's data, GM seats included.")
        )

    async def _finish_erasing(self, request: Request, rest: privacy.Steps | None) -> None:
        """Run the steps of a deletion that was too large for one transaction, if any remain."""
        if rest is None:
            return
        try:
            await request.reply.defer()
        finally:  # It has begun, so it is finished whether or not Discord answers.
            try:
                await privacy.finish(self.dispatcher.database, rest)
            except StorageError as failure:
                raise Refusal(_UNFINISHED.format(failure)) from None

    @button(Action.CANCEL)
    async def cancel(self, request: Request, _: int) -> None:
        await request.reply.replace(PrivateCard("Nothing was changed."))

    @button(Action.GM_VIEW)
    async def gm_view(self, request: Request, ref: int) -> None:
        """Show a GM everything about a roll, privately."""
        await request.reply.private(entries.private(await request.read(publishing.gm_view, ref)))

    @button(*_REVEALS)
    async def reveal(self, request: Request, ref: int) -> None:
        """Show the table a hidden roll, as far as the pressed button says."""
        how_much = _REVEALS[request.meant_action]
        await post(request, await request.write(publishing.reveal, ref, how_much))


async def _open_panel(request: Request) -> None:
    view = await request.read(panel)
    await request.services.panels.open(request.reply, request.caller, view)
