"""`/door`: the GM's prepared doors, and the GM's word on any door."""

import asyncio
from dataclasses import replace

import discord
from discord import app_commands

from bot.cards.buttons import Action
from bot.cards.card import PrivateCard
from bot.cards.dungeon import door_forms
from bot.cards.dungeon import files as dungeon_cards
from bot.cards.dungeon import key as key_cards
from bot.cards.dungeon import prepared as door_cards
from bot.dispatch.cog import Cog, button, form, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.model.dungeons import BadCells
from bot.options import shared
from bot.options.doors import ROOM, DoorOptions
from bot.options.dungeons import DUNGEON
from bot.options.dungeons.writing import write_dungeon
from bot.options.parsing import values
from bot.options.parsing.kinds import Picked
from bot.options.parsing.reader import Option, Options
from bot.options.parsing.text import Named
from bot.table.doors import details, dungeons, key, prepared, rooms, word
from bot.table.doors.finding import door_names
from bot.table.table import Table
from bot.text import escape
from rules.gurps import Construction, Grade


class NameOptions(Options):
    name = Named("The door", door_names, required=True)


class AddOptions(DoorOptions):
    name = Named("What players will call it. With no options at all, a form opens", needed=True)


class EditOptions(DoorOptions):
    name = NameOptions.name
    rename = Named("A new name")


class ListOptions(Options):
    room = ROOM


class OpenOptions(Options):
    name = Named("The door; the current one if not given", door_names)


def _bar(text: str) -> Grade | None:
    return Grade.AVERAGE if text == "yes" else values.grade_or_none(text)


class ShutOptions(OpenOptions):
    bar = Option(
        "The grade of a bar, wedge or spike that is put on it",
        _bar,
        shared.GRADES,
        aliases=["wedge", "spike"],
    )


class ImportOptions(Options):
    file = Picked[discord.Attachment](
        "A CSV, TSV or XLSX file; /door export gives a template", discord.Attachment
    )


class Doors(Cog):
    group = app_commands.Group(name="door", description="Prepare doors behind the GM's screen")

    @slash("add", AddOptions, group, gm_only=True)
    async def add(self, request: Request, options: AddOptions) -> None:
        """Prepare a door, privately."""
        if not options.given:
            system = await request.look(details.system_to_prepare_in)
            await request.reply.ask(door_forms.new_door(system))
            return
        door = await request.play(prepared.add, options.need(DoorOptions.name), options.plan())
        await request.reply.private(door_cards.saved(door, "Prepared"))

    @form(Action.DOOR_FORM, DoorOptions)
    async def add_by_form(self, request: Request, _: int, blanks: DoorOptions) -> None:
        plan = blanks.plan()
        plan = replace(plan, whole=plan.whole or Construction())  # With nothing chosen, stuck.
        door = await request.play(prepared.add, blanks.need(DoorOptions.name), plan)
        await request.reply.private(door_cards.saved(door, "Prepared"))

    @button(Action.DETAILS)
    async def ask_details(self, request: Request, number: int) -> None:
        door, system = await request.look(details.as_it_is, number)
        which = request.chosen(door_forms.Details)
        await request.reply.ask(door_forms.details(door, which, system))

    @form(Action.DETAILS_FORM, DoorOptions)
    async def save_details(self, request: Request, number: int, blanks: DoorOptions) -> None:
        """The form came filled in, so a blank that is empty takes its value away."""
        plan = blanks.plan()
        emptied = dict.fromkeys(request.answers.keys() & door_forms.DETAILS)
        plan = replace(plan, fields={**emptied, **plan.fields})
        door = await request.play(details.edit, number, plan)
        await request.reply.replace(door_cards.saved(door, "Saved"))

    @slash("show", NameOptions, group, gm_only=True)
    async def show(self, request: Request, options: NameOptions) -> None:
        """Put a prepared door in front of the party."""
        await post(request, await request.play(prepared.show, options.need(NameOptions.name)))

    @button(Action.DOOR)
    async def choose(self, request: Request, ref: int) -> None:
        await post(request, await request.play(rooms.choose_door, ref, request.which))

    @slash("open", OpenOptions, group)
    async def open(self, request: Request, options: OpenOptions) -> None:
        """Say that a door opens: a key, a spell, a lifted gate."""
        await post(request, await request.play(word.say, options.name, opened=True))

    @slash("shut", ShutOptions, group)
    async def shut(self, request: Request, options: ShutOptions) -> None:
        """Say that a door is shut, and perhaps barred or spiked."""
        await post(
            request, await request.play(word.say, options.name, opened=False, bar=options.bar)
        )

    @button(Action.OPEN)
    async def it_opens(self, request: Request, ref: int) -> None:
        await post(request, await request.play(word.press, ref, opened=True))

    @button(Action.SHUT)
    async def shut_it(self, request: Request, ref: int) -> None:
        await post(request, await request.play(word.press, ref, opened=False))

    @button(Action.DISARM)
    async def disarmed(self, request: Request, ref: int) -> None:
        await post(request, await request.play(word.disarm, ref))

    @button(Action.GO_THROUGH)
    async def go_through(self, request: Request, ref: int) -> None:
        await post(request, await request.play(rooms.go_through, ref, request.which))

    @slash("list", ListOptions, group, gm_only=True)
    async def first_page(self, request: Request, options: ListOptions) -> None:
        """List the prepared doors and secrets by room, privately."""
        await request.reply.private(
            key_cards.key_page(await request.look(key.first_page, options.room))
        )

    @button(Action.DOOR_PAGE)
    async def turn_page(self, request: Request, number: int) -> None:
        await request.reply.replace(key_cards.key_page(await request.look(key.page, number)))

    @button(Action.ROOM_PAGE)
    async def turn_rooms_page(self, request: Request, room: int) -> None:
        await request.reply.replace(
            key_cards.key_page(await request.look(key.page, request.which, room))
        )

    @slash("edit", EditOptions, group, gm_only=True)
    async def edit(self, request: Request, options: EditOptions) -> None:
        """Change a prepared door. The value none takes anything away."""
        name = options.need(EditOptions.name)
        door = await request.play(prepared.edit, name, options.plan(), options.rename)
        await request.reply.private(door_cards.saved(door, "Saved"))

    @slash("reset", NameOptions, group, gm_only=True)
    async def reset(self, request: Request, options: NameOptions) -> None:
        """Mend and shut a prepared door, and clear its attempts."""
        door = await request.play(prepared.reset, options.need(NameOptions.name))
        await request.reply.private(door_cards.saved(door, "Reset"))

    @slash("remove", NameOptions, group, gm_only=True)
    async def remove(self, request: Request, options: NameOptions) -> None:
        """Delete a prepared door."""
        name = await request.play(prepared.remove, options.need(NameOptions.name))
        await request.reply.private(PrivateCard(f"Removed {escape(name)}."))

    @slash("import", ImportOptions, group, gm_only=True)
    async def import_file(self, request: Request, options: ImportOptions) -> None:
        """Prepare a whole dungeon from a spreadsheet, or update it."""
        file = options.need(ImportOptions.file)
        await request.look(Table.require_gm)
        DUNGEON.refuse_if_oversized(file.size)
        async with request.slow_work():
            read = await DUNGEON.read(await request.download(file), file.filename)
            try:
                plan = await request.look(dungeons.plan_import, read)
            except BadCells as bad:
                card = await asyncio.to_thread(dungeon_cards.bad_cells, bad)
            else:
                done = await request.play(dungeons.carry_out, plan)
                card = await asyncio.to_thread(dungeon_cards.imported, done, read)
        await request.reply.private(card)

    @slash("export", Options, group, gm_only=True)
    async def export(self, request: Request, _: Options) -> None:
        """Get the prepared doors and secrets as a spreadsheet, privately."""
        await request.look(Table.require_gm)
        async with request.slow_work():
            dungeon = await request.look(dungeons.export)
            data = await asyncio.to_thread(write_dungeon, dungeon)
        fits = len(data) <= DUNGEON.most_bytes
        await request.reply.private(dungeon_cards.exported(dungeon, data, imports_whole=fits))
