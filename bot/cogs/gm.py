"""`/gm`, and the buttons of the GM's screen."""

from discord import app_commands

from bot import replies
from bot.cards import entries
from bot.cards import screen as cards
from bot.cards import searches as search_cards
from bot.cards.buttons import Action
from bot.cards.card import PrivateCard, PublicCard
from bot.dispatch.cog import Cog, button, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.errors import Refusal
from bot.model.records import Revealed
from bot.options.gm import PartyOptions, SeatOptions, SecretOptions, SettingsOptions
from bot.options.reader import Options
from bot.table.books import upkeep
from bot.table.people import seats
from bot.table.secrets import party_rolls, screen, searches
from bot.table.table import Table


class Screen(Cog):
    group = app_commands.Group(
        name="gm", description="The GM's screen: seats, settings and secret rolls"
    )

    @slash("claim", Options, group)
    async def claim(self, request: Request, _: Options) -> None:
        """Take the GM's seat at this table."""
        seat = await request.play(seats.claim)
        await request.reply.public(PublicCard(f"{seat.mention} is now a GM at this table."))

    @slash("add", SeatOptions, group)
    async def add(self, request: Request, options: SeatOptions) -> None:
        """Seat a user or role as a GM here."""
        seat = options.seat()
        await request.play(seats.add, seat)
        await request.reply.public(PublicCard(f"{seat.mention} is now a GM at this table."))

    @slash("remove", SeatOptions, group)
    async def remove(self, request: Request, options: SeatOptions) -> None:
        """Take away a GM's seat here."""
        seat = options.seat()
        await request.play(seats.remove, seat)
        await request.reply.public(PublicCard(f"{seat.mention} is no longer a GM at this table."))

    @slash("settings", SettingsOptions, group, gm_only=True)
    async def settings(self, request: Request, options: SettingsOptions) -> None:
        """See or change this table's settings, privately."""
        if options.channel is not None:
            await request.look(Table.require_gm)
            channel = replies.private_channel(request.interaction.client, options.channel)
            if channel is None or channel.guild.id != request.visit.guild_id:
                raise Refusal(
                    "Secrets go only to a text channel of this server "
                    "that Crowbar can see and everyone cannot."
                )
        await request.reply.private(
            cards.settings(await request.play(upkeep.configure, options.given))
        )

    @slash("party", PartyOptions, group, gm_only=True)
    async def party(self, request: Request, options: PartyOptions) -> None:
        """Make one secret roll for each player's character."""
        against = options.need(PartyOptions.roll)
        await post(
            request,
            await request.play(party_rolls.party_roll, against, options.modifier or 0, options.who),
        )

    @slash("secret", SecretOptions, group, gm_only=True)
    async def secret(self, request: Request, options: SecretOptions) -> None:
        """See or set what a search here can find."""
        feature = await request.play(searches.set_secret, options.changes(), clear=options.clears)
        await request.reply.private(search_cards.secret(feature))

    @slash("monsters", Options, group, gm_only=True)
    async def monsters(self, request: Request, _: Options) -> None:
        """Make a secret check for wandering monsters."""
        await post(request, await request.play(screen.check_for_monsters))

    @slash("reset", Options, group, gm_only=True)
    async def ask_reset(self, request: Request, _: Options) -> None:
        """Start a fresh game, keeping prepared doors and the log."""
        await request.look(Table.require_gm)
        await request.reply.private(cards.confirmation(Action.RESET, request.visit.ref))

    @button(Action.RESET)
    async def reset(self, request: Request, asked: int) -> None:
        await request.play(upkeep.reset, asked)
        await request.reply.replace(PrivateCard("Reset."))
        await request.reply.public(PublicCard("The GM has started a fresh game at this table."))

    @slash("erase", Options, group, gm_only=True)
    async def ask_erase(self, request: Request, _: Options) -> None:
        """Delete all of this table's data."""
        await request.look(Table.require_gm)
        await request.reply.private(cards.confirmation(Action.ERASE, request.visit.ref))

    @button(Action.ERASE)
    async def erase(self, request: Request, asked: int) -> None:
        await request.play(upkeep.erase, asked)
        await request.reply.replace(PrivateCard("Erased."))
        await request.reply.public(
            PublicCard("The GM has erased this table's data, GM seats included.")
        )

    @button(Action.CANCEL)
    async def cancel(self, request: Request, _: int) -> None:
        await request.reply.replace(PrivateCard("Nothing was changed."))

    @button(Action.GM_VIEW)
    async def gm_view(self, request: Request, ref: int) -> None:
        await request.reply.private(entries.private(await request.look(screen.gm_view, ref)))

    @button(Action.REVEAL)
    async def reveal(self, request: Request, ref: int) -> None:
        await post(request, await request.play(screen.reveal, ref, Revealed.ROLL))

    @button(Action.REVEAL_DOOR)
    async def reveal_door(self, request: Request, ref: int) -> None:
        await post(request, await request.play(screen.reveal, ref, Revealed.DOOR))
