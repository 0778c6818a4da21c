"""The `/door` commands, and the buttons that show a door or take the party through one."""

import asyncio
from dataclasses import replace
from functools import partial

from discord import Attachment, app_commands

from bot.cards import dungeon as dungeon_cards
from bot.cards import prepared as door_cards
from bot.cards.card import Action, PrivateCard
from bot.dispatch import posting
from bot.dispatch.cog import Cog, button, form, slash
from bot.dispatch.posting import post
from bot.dispatch.questions import CommandRunner
from bot.dispatch.request import Request
from bot.files import DUNGEON
from bot.files.export import write_dungeon
from bot.model.imports import ImportChoice
from bot.options.commands import DungeonFileOptions
from bot.options.doors import (
    AddOptions,
    DoorNameOptions,
    DoorOptions,
    EditOptions,
    ListOptions,
    NewDoorForm,
    OpenOptions,
    ShowOptions,
    ShutOptions,
)
from bot.options.parsing.reader import Options
from bot.store.dungeon import Things
from bot.table.table import Table
from bot.table.use_cases import imports, prepared, rooms, showing
from bot.text import escape


class Doors(Cog):
    """The handlers for preparing, listing, importing, opening, shutting and passing doors."""

    group = app_commands.Group(name="door", description="Prepare doors behind the GM's screen")

    @slash("add", AddOptions, group, gm_only=True)
    async def add(self, request: Request, options: AddOptions) -> None:
        """Prepare a door, privately."""
        if options.given:
            await self._prepare(request, options)
        else:
            system = await request.read(prepared.system_to_prepare_in)
            await request.reply.ask(door_cards.new_door(system))

    @form(Action.DOOR_FORM, NewDoorForm)
    async def add_by_form(self, request: Request, _: int, inputs: NewDoorForm) -> None:
        runner = CommandRunner(self.dispatcher.questions, self._prepare)
        await runner.read_and_run(request, NewDoorForm, inputs.given, gm_only=True)

    async def _prepare(self, request: Request, options: DoorOptions) -> None:
        door = await request.write(prepared.add, options.need(DoorOptions.name), options.plan())
        await request.reply.private(door_cards.saved(door, "Prepared"))

    @button(Action.DETAILS)
    async def ask_details(self, request: Request, number: int) -> None:
        door, system = await request.read(prepared.by_hash, number)
        which = request.chosen(door_cards.Details)
        await request.reply.ask(door_cards.details(door, which, system))

    @form(Action.DETAILS_FORM, DoorOptions)
    async def save_details(self, request: Request, number: int, inputs: DoorOptions) -> None:
        """Save a door's details. The form came filled in, so an empty input clears its value."""
        plan = inputs.plan()
        emptied = dict.fromkeys(request.answers.keys() & door_cards.DETAILS)
        plan = replace(plan, fields={**emptied, **plan.fields})
        door = await request.write(prepared.edit_by_hash, number, plan)
        await request.reply.replace(door_cards.saved(door, "Saved"))

    @slash("show", ShowOptions, group, gm_only=True)
    async def show(self, request: Request, options: ShowOptions) -> None:
        """Put a door in front of the party: describe a new one, or name one that you prepared."""
        if not options.given:
            system, labels = await request.read(showing.choices)
            await request.reply.private(door_cards.choices(system, labels))
            return
        name = options.name
        if name and not options.describes_a_door:
            outgoing = await request.write(showing.show, name)
        elif name and options.is_new is False:
            outgoing = await request.write(showing.show_changed, name, options.plan())
        else:
            outgoing = await request.write(
                showing.show_new, name, options.plan(), surely_new=bool(options.is_new)
            )
        await post(request, outgoing, in_place=True)

    @button(Action.SHOW)
    async def show_it(self, request: Request, handle: int) -> None:
        """Put the prepared door on a GM's card or menu in front of the party."""
        await post(request, await request.write(showing.show_by_handle, handle), in_place=True)

    @button(Action.NEW_DOOR)
    async def new_door(self, request: Request, system: int) -> None:
        outgoing = await request.write(
            showing.show_picked, system, request.which, on_panel=request.on_panel
        )
        await post(request, outgoing, in_place=True)

    @slash("open", OpenOptions, group)
    async def open(self, request: Request, options: OpenOptions) -> None:
        """Say that a door opens: a key, a spell, a lifted gate."""
        outgoing = await request.write(
            showing.open_or_shut, options.name, opened=True, announce=options.announce
        )
        await post(request, outgoing)

    @slash("shut", ShutOptions, group)
    async def shut(self, request: Request, options: ShutOptions) -> None:
        """Say that a door is shut, and perhaps barred or spiked."""
        outgoing = await request.write(
            showing.open_or_shut, options.name, opened=False, bar=options.bar
        )
        await post(request, outgoing)

    @button(Action.OPEN, Action.SHUT)
    async def open_or_shut(self, request: Request, ref: int) -> None:
        opened = request.meant_action is Action.OPEN
        outgoing = await request.write(showing.open_or_shut_from_card, ref, opened=opened)
        await posting.post_and_redraw_pressed(request, ref, outgoing)

    @button(Action.DISARM)
    async def disarmed(self, request: Request, ref: int) -> None:
        outgoing = await request.write(showing.disarm, ref)
        await posting.post_and_redraw_pressed(request, ref, outgoing)

    @slash("list", ListOptions, group, gm_only=True)
    async def first_page(self, request: Request, options: ListOptions) -> None:
        """List the prepared doors and secrets by room, privately."""
        page = await request.read(rooms.first_page, options.room)
        await request.reply.private(dungeon_cards.key_page(page))

    @button(Action.DOOR_PAGE)
    async def turn_page(self, request: Request, number: int) -> None:
        page = await request.read(rooms.page, number)
        await request.reply.replace(dungeon_cards.key_page(page))

    @button(Action.ROOM_PAGE)
    async def turn_rooms_page(self, request: Request, handle: int) -> None:
        page = await request.read(rooms.page, request.which, handle)
        await request.reply.replace(dungeon_cards.key_page(page))

    @slash("edit", EditOptions, group, gm_only=True)
    async def edit(self, request: Request, options: EditOptions) -> None:
        """Change a prepared door. The value none takes anything away."""
        name = options.need(EditOptions.name)
        door = await request.write(prepared.edit, name, options.plan(), options.rename)
        await request.reply.private(door_cards.saved(door, "Saved"))

    @slash("reset", DoorNameOptions, group, gm_only=True)
    async def reset(self, request: Request, options: DoorNameOptions) -> None:
        """Mend and shut a prepared door, and clear its attempts."""
        name = options.need(DoorNameOptions.name)
        door = await request.write(prepared.reset, name)
        await request.reply.private(door_cards.saved(door, "Reset"))
        await posting.after_a_reset(request, name)

    @slash("remove", DoorNameOptions, group, gm_only=True)
    async def remove(self, request: Request, options: DoorNameOptions) -> None:
        """Delete a prepared door."""
        name = await request.write(prepared.remove, options.need(DoorNameOptions.name))
        await request.reply.private(PrivateCard(f"Removed {escape(name)}."))

    @slash("import", DungeonFileOptions, group, gm_only=True)
    async def import_file(self, request: Request, options: DungeonFileOptions) -> None:
        """Prepare a whole dungeon from a spreadsheet or a generator's JSON, or update it."""
        await self._import(options.need(DungeonFileOptions.file), None, request)

    async def _import(
        self, file: Attachment, choice: ImportChoice | None, request: Request
    ) -> None:
        """Import a file. After a question it is read again, so that no dungeon waits in memory."""
        await request.read(Table.require_gm)
        DUNGEON.refuse_if_oversized(file.size)
        ref = request.caller.ref
        questions = self.dispatcher.questions
        async with request.slow_work():
            dungeon = await DUNGEON.read(await request.download(file), file.filename)
            snapshot = await request.read(imports.snapshot)
            plan = await asyncio.to_thread(imports.ImportPlan, snapshot, dungeon, choice)
            report = plan.report
            if plan.must_ask:
                card, choices = await asyncio.to_thread(dungeon_cards.must_choose, report, ref)
                answers = [partial(self._import, file, chosen) for chosen in choices]
                questions.keep(request.caller, answers)
            elif report.faults:
                card = await asyncio.to_thread(dungeon_cards.bad_cells, report)
            else:
                await request.write(imports.apply_import, plan)
                if report.leftovers:
                    remove = partial(self._remove_leftovers, ref, plan.leftovers.things())
                    questions.keep(request.caller, [remove])
                card = await asyncio.to_thread(dungeon_cards.imported, report, ref)
        await request.reply.private(card)

    async def _remove_leftovers(self, imported: int, leftovers: Things, request: Request) -> None:
        """Delete what an import's card named as not in the file."""
        count = await request.write(imports.remove_leftovers, imported, leftovers)
        await request.reply.private(dungeon_cards.leftovers_removed(count))

    @slash("export", Options, group, gm_only=True)
    async def export(self, request: Request, _: Options) -> None:
        """Get the prepared doors and secrets as a spreadsheet, privately."""
        await request.read(Table.require_gm)
        async with request.slow_work():
            dungeon = await request.read(imports.export)
            data = await asyncio.to_thread(write_dungeon, dungeon)
        fits = len(data) <= DUNGEON.most_bytes
        card = dungeon_cards.exported(data, is_template=dungeon.is_empty, imports_whole=fits)
        await request.reply.private(card)

    @button(Action.DOOR)
    async def choose(self, request: Request, ref: int) -> None:
        """Go to the door that was tapped on a room's card, or through it if it is open."""
        await post(request, await request.write(rooms.choose_door, ref, request.which))

    @button(Action.GO)
    async def go(self, request: Request, ref: int) -> None:
        await post(request, await request.write(rooms.go, ref))

    @button(Action.GO_THROUGH)
    async def go_through(self, request: Request, ref: int) -> None:
        await post(request, await request.write(rooms.go_through, ref, request.which))

    @button(Action.EXIT)
    async def take_exit(self, request: Request, handle: int) -> None:
        """Take the party to one of the panel's ways out, or through it if it is open."""
        await post(request, await request.write(rooms.take_exit, handle, request.which))
