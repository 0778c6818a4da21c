"""`/character`."""

import discord
from discord import app_commands

from bot.cards import characters as cards
from bot.cards.buttons import Action
from bot.cards.card import PrivateCard
from bot.dispatch.cog import Cog, button, slash
from bot.dispatch.request import Request
from bot.model.characters.changes import Changes
from bot.options import shared
from bot.options.parsing import values
from bot.options.parsing.kinds import Picked
from bot.options.parsing.reader import Options
from bot.options.parsing.text import Named, Note
from bot.sheets.worker import CHARACTER
from bot.table.people import characters
from bot.text import escape


class ShowOptions(Options):
    name = Named("The character; your active one if not given", characters.saved_names)


class SetOptions(ShowOptions):
    st = shared.ST
    dx = shared.attribute("DX")
    iq = shared.attribute("IQ")
    ht = shared.attribute("HT")
    will = shared.WILL
    per = shared.attribute("Perception")
    fp = shared.FP
    lifting = shared.LIFTING
    skill = shared.forced_entry(values.skill_or_level)
    crowbar = shared.CROWBAR
    strength = shared.STRENGTH
    intelligence = shared.INTELLIGENCE
    wisdom = shared.WISDOM
    heritage = shared.HERITAGE
    technical = shared.TECHNICAL
    skills = Note(
        "Adds skills: Lockpicking 14, Open Locks 25%, Listen 2 in 6. Traps none removes one"
    )
    damage = Note(
        "What you bash doors with: 2d+1 cr, sw+2 cut or an attack on your sheet",
        characters.damage_choices,
    )

    def reconcile(self) -> None:
        if isinstance(self.skill, values.SkillLevel):
            self.given["skill"] = shared.SKILL.read_alone(f"{self.skill.relative_to(self.dx):+}")


class NameOptions(Options):
    name = Named("The character", characters.saved_names, required=True)


class ImportOptions(Options):
    file = Picked[discord.Attachment](
        "A .gcs file from GURPS Character Sheet, or a .gca5 from Character Assistant",
        discord.Attachment,
    )


class Characters(Cog):
    group = app_commands.Group(
        name="character", description="Save your stats, so that you type them once"
    )

    @slash("set", SetOptions, group)
    async def set_stats(self, request: Request, options: SetOptions) -> None:
        """Create or change a character, and make it active."""
        changes = Changes(shared.typed_stats(options).without(("skills",)), options.skills)
        shown = await request.play(characters.set_stats, options.name, changes)
        await request.reply.private(cards.character(shown, "Saved.", typed=options.skills or ""))

    @slash("import", ImportOptions, group)
    async def import_sheet(self, request: Request, options: ImportOptions) -> None:
        """Read a character from a GCS or GCA5 file, and make it active."""
        file = options.need(ImportOptions.file)
        CHARACTER.refuse_if_oversized(file.size)
        async with request.slow_work():
            imported = await CHARACTER.read(await request.download(file), file.filename)
        shown = await request.play(characters.import_sheet, imported)
        await request.reply.private(cards.imported(shown, crowbar_stowed=imported.crowbar_stowed))

    @button(Action.TAKE_CROWBAR)
    async def take_up_crowbar(self, request: Request, character_id: int) -> None:
        shown = await request.play(characters.take_up_crowbar, character_id)
        await request.reply.replace(cards.character(shown, "Saved."))

    @slash("show", ShowOptions, group)
    async def show(self, request: Request, options: ShowOptions) -> None:
        """See a character's stats, privately."""
        await request.reply.private(
            cards.character(await request.look(characters.show, options.name))
        )

    @slash("list", Options, group)
    async def roster(self, request: Request, _: Options) -> None:
        """List your characters, privately."""
        await request.reply.private(cards.roster(*await request.look(characters.roster)))

    @slash("use", NameOptions, group)
    async def use(self, request: Request, options: NameOptions) -> None:
        """Make a character the active one at this table."""
        shown = await request.play(characters.use, options.need(NameOptions.name))
        await request.reply.private(cards.character(shown))

    @slash("delete", NameOptions, group)
    async def delete(self, request: Request, options: NameOptions) -> None:
        """Delete a character."""
        name = await request.play(characters.delete, options.need(NameOptions.name))
        await request.reply.private(PrivateCard(f"Deleted {escape(name)}."))
