"""The `/character` commands."""

from discord import app_commands

from bot.cards import characters as cards
from bot.cards.card import Action, PrivateCard
from bot.dispatch.cog import Cog, button, form, slash
from bot.dispatch.request import Request
from bot.files import CHARACTER
from bot.model.sheet_changes import Changes
from bot.options import shared
from bot.options.commands import CharacterNameOptions, SetOptions, SheetFileOptions, ShowOptions
from bot.options.parsing.reader import Options
from bot.table.use_cases import characters
from bot.text import escape


class Characters(Cog):
    """The handlers that save, import, show and delete a user's characters."""

    group = app_commands.Group(
        name="character", description="Save your stats, so that you type them once"
    )

    @slash("set", SetOptions, group)
    async def set_stats(self, request: Request, options: SetOptions) -> None:
        """Create or change a character, and make it active."""
        if options.given:
            await _save(request, options)
        else:
            name, sheet, system = await request.read(characters.current_stats)
            await request.reply.ask(cards.stats_form(name, sheet, system))

    @form(Action.CHARACTER_FORM, SetOptions)
    async def set_by_form(self, request: Request, _: int, inputs: SetOptions) -> None:
        await _save(request, inputs)

    @slash("import", SheetFileOptions, group)
    async def import_sheet(self, request: Request, options: SheetFileOptions) -> None:
        """Read a character from a GCS or GCA5 file, and make it active."""
        file = options.need(SheetFileOptions.file)
        CHARACTER.refuse_if_oversized(file.size)
        async with request.slow_work():
            imported = await CHARACTER.read(await request.download(file), file.filename)
        shown = await request.write(characters.import_sheet, imported)
        await request.reply.private(cards.imported(shown, crowbar_stowed=imported.crowbar_stowed))

    @button(Action.TAKE_CROWBAR)
    async def take_up_crowbar(self, request: Request, handle: int) -> None:
        shown = await request.write(characters.take_up_crowbar, handle)
        await request.reply.replace(cards.character(shown, "Saved."))

    @slash("show", ShowOptions, group)
    async def show(self, request: Request, options: ShowOptions) -> None:
        """See a character's stats, privately."""
        shown = await request.read(characters.show, options.name)
        await request.reply.private(cards.character(shown))

    @slash("list", Options, group)
    async def roster(self, request: Request, _: Options) -> None:
        """List your characters, privately."""
        names, active = await request.read(characters.roster)
        await request.reply.private(cards.roster(names, active))

    @slash("use", CharacterNameOptions, group)
    async def use(self, request: Request, options: CharacterNameOptions) -> None:
        """Make a character the active one at this table."""
        shown = await request.write(characters.use, options.need(CharacterNameOptions.name))
        await request.reply.private(cards.character(shown))

    @slash("delete", CharacterNameOptions, group)
    async def delete(self, request: Request, options: CharacterNameOptions) -> None:
        """Delete a character."""
        name = await request.write(characters.delete, options.need(CharacterNameOptions.name))
        await request.reply.private(PrivateCard(f"Deleted {escape(name)}."))


async def _save(request: Request, options: SetOptions) -> None:
    changes = Changes(shared.typed_stats(options).without(("skills",)), options.skills)
    shown = await request.write(characters.set_stats, options.name, changes)
    await request.reply.private(cards.character(shown, "Saved.", typed=options.skills or ""))
