"""`/door`: the GM's prepared doors."""

from discord import app_commands

from bot.cards import screen as cards
from bot.cards.buttons import Action
from bot.cards.card import PrivateCard
from bot.dispatch.cog import Cog, button, slash
from bot.dispatch.posting import post
from bot.dispatch.request import Request
from bot.errors import Refusal
from bot.model.doors import CONSTRUCTIONS
from bot.options import attempts, shared, values
from bot.options.kinds import Flag
from bot.options.reader import Option, Options
from bot.options.text import Named, Note
from bot.table.doors import prepared
from bot.table.doors.finding import door_names
from bot.text import escape
from rules.gurps import Construction
from rules.oldschool import Task


class NameOptions(Options):
    name = Named("The door", door_names, required=True)


class AddOptions(Options):
    name = Named("What players will call it", required=True)
    lock = shared.LOCK
    metal = shared.METAL
    bar = shared.BAR
    stuck = shared.STUCK
    kind = Option(
        "In old-school terms, instead of a grade",
        values.task,
        list(CONSTRUCTIONS),
        bare=["locked", "bars"],
    )
    target = Option(
        "The d100 Target for a feat; 100 if not given", values.stat, shared.TARGET.suggestions
    )
    secret = Flag("Keep its strength from players; yes if not given")
    note = Note("For your eyes alone")

    def plan(self) -> prepared.Plan:
        parts, whole = attempts.parts(self), Construction() if self.stuck else None
        if self.kind is Task.CUSTOM:
            raise Refusal(
                "A prepared door is `stuck`, `locked` or `bars`. Make it harder with `target`."
            )
        if self.kind and (parts or (self.stuck and self.kind is not Task.STUCK)):
            raise Refusal("Give `kind` or what the door is made of, not both.")
        note = "" if self.note and self.note.lower() == "none" else self.note
        whole = CONSTRUCTIONS[self.kind] if self.kind else whole
        return prepared.Plan(whole, parts, self.target, self.secret, note, self.given.get("rename"))


class EditOptions(AddOptions):
    name = NameOptions.name
    rename = Named("A new name")


class Doors(Cog):
    group = app_commands.Group(name="door", description="Prepare doors behind the GM's screen")

    @slash("add", AddOptions, group, gm_only=True)
    async def add(self, request: Request, options: AddOptions) -> None:
        """Prepare a door, privately."""
        door = await request.play(prepared.add, options.need(AddOptions.name), options.plan())
        await request.reply.private(cards.door(door, "Prepared"))

    @slash("show", NameOptions, group, gm_only=True)
    async def show(self, request: Request, options: NameOptions) -> None:
        """Put a prepared door in front of the party."""
        await post(request, await request.play(prepared.show, options.need(NameOptions.name)))

    @slash("list", Options, group, gm_only=True)
    async def first_page(self, request: Request, _: Options) -> None:
        """List the prepared doors, privately."""
        await request.reply.private(cards.doors(await request.look(prepared.page, 0)))

    @button(Action.DOOR_PAGE)
    async def turn_page(self, request: Request, number: int) -> None:
        await request.reply.replace(cards.doors(await request.look(prepared.page, number)))

    @slash("edit", EditOptions, group, gm_only=True)
    async def edit(self, request: Request, options: EditOptions) -> None:
        """Change a prepared door. The value none takes away a part or the note."""
        door = await request.play(prepared.edit, options.need(EditOptions.name), options.plan())
        await request.reply.private(cards.door(door, "Saved"))

    @slash("reset", NameOptions, group, gm_only=True)
    async def reset(self, request: Request, options: NameOptions) -> None:
        """Shut a prepared door and clear its attempts."""
        door = await request.play(prepared.reset, options.need(NameOptions.name))
        await request.reply.private(cards.door(door, "Reset"))

    @slash("remove", NameOptions, group, gm_only=True)
    async def remove(self, request: Request, options: NameOptions) -> None:
        """Delete a prepared door."""
        name = await request.play(prepared.remove, options.need(NameOptions.name))
        await request.reply.private(PrivateCard(f"Removed {escape(name)}."))
