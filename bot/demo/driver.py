"""The driver, which acts as the people at the simulated table for the terminal and the page."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord

from bot.demo.client import Entered, Mistyped, Modal, Value
from bot.demo.table import EXAMPLE, File, SimulatedTable, from_disk, simulated_table
from rules.dice import Dice

# The places that a person can look at.
TABLE = "dungeon"
GM_ONLY = "gm-only"
DM = "dm"

_SPEAKER = re.compile(r"(\w+)> *(.*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Viewer:
    """A person looking at one channel or at their DMs."""

    person: simcord.MemberActor
    place: str
    channel: simcord.ChannelHandle

    @property
    def actor(self) -> simcord.MemberActor | simcord.UserHandle:
        """The simcord object that acts for the person here."""
        return self.person.user if self.place == DM else self.person

    def messages(self) -> list[discord.Message]:
        """Return the messages that the person can see here, oldest first."""
        return self.channel.history(viewer=self.actor)


@dataclass(frozen=True, slots=True)
class Attribution:
    """The line above a reply that says what brought it: "Alice used /force"."""

    who: str
    verb: str
    what: str
    rest: str = ""


@dataclass(frozen=True, slots=True)
class ActionResult:
    """What came of a command, a press or a form, and for whom."""

    viewer: Viewer
    result: simcord.InteractionResult
    warning: str = ""

    @property
    def form(self) -> Modal | None:
        """The form that the bot opened in answer, if it did."""
        modal = self.result.modal
        return Modal.from_payload(modal) if modal else None


@dataclass(frozen=True, slots=True)
class Control:
    """Something on a message that can be tapped: a button, or one choice of a menu."""

    message_id: int
    custom_id: str | None
    value: str | None
    """The choice's value, or None for a button."""
    label: str = field(default="", compare=False)


class Driver:
    """Types commands, presses buttons and submits forms at a simulated table, one at a time.

    Anything that Discord's client would not have sent raises `Mistyped`.
    """

    def __init__(self, table: SimulatedTable) -> None:
        self.table = table
        self.attributions: dict[int, Attribution] = {}
        self.turns = 0
        """How many actions have been taken."""
        self.last_actor: str | None = None
        self._one_at_a_time = asyncio.Condition()
        self._began = 0
        """An id from the start of the present action. Any lower is of an earlier message."""

    def viewers(self, person: simcord.MemberActor) -> dict[str, Viewer]:
        """Return a viewer for each place that `person` can see, by the place's name."""
        channels = {TABLE: self.table.channel}
        if person is self.table.gm:
            channels[GM_ONLY] = self.table.gm_channel
        channels[DM] = person.user.dm_channel
        return {place: Viewer(person, place, channel) for place, channel in channels.items()}

    def names(self) -> dict[int, str]:
        guild = self.table.guild
        return (
            {person.id: f"@{person.name}" for person in self.table.people.values()}
            | {role.id: f"@{name.lstrip('@')}" for name, role in guild.roles.items()}
            | {channel.id: f"#{name}" for name, channel in guild.channels.items()}
        )

    async def type(
        self,
        viewer: Viewer,
        line: str,
        open_file: Callable[[str], File] = from_disk,
        entered: Entered = Entered.TYPED,
    ) -> ActionResult:
        """Run a command, `example`, or a step of the manual such as `GM> [Reveal]`.

        A step says what that person types, and a line after `paste` counts as pasted.
        """
        line = line.strip().strip("`")
        step = _SPEAKER.fullmatch(line)
        if step and step[1].lower() in self.table.people:
            speaker = self.table.people[step[1].lower()]
            viewer = self.viewers(speaker)[TABLE]
            line = step[2]
            entered = Entered.TYPED
        if line.startswith("paste /"):
            line = line.removeprefix("paste ")
            entered = Entered.PASTED
        if line.startswith("[") and line.endswith("]"):
            return await self.press_newest(viewer.person, line[1:-1])
        if line.lower().removeprefix("/") == EXAMPLE:
            viewer = self.viewers(self.table.gm)[TABLE]
            line = EXAMPLE
        name, options, lost = self.table.read(line, open_file, entered)
        async with self._turn(viewer):
            if viewer.place == DM:
                result = await viewer.person.user.slash(name, **options)
            else:
                result = await viewer.person.slash(viewer.channel, name, **options)
            shown = " ".join(f"{option}:{_shown(value)}" for option, value in options.items())
            self._attribute(result, Attribution(viewer.person.name, "used", f"/{name}", shown))
        warning = f"Discord dropped “{lost}”, and would not have said so." if lost else ""
        return ActionResult(viewer, result, warning)

    async def press(self, viewer: Viewer, wanted: Control) -> ActionResult:
        """Press a button, or choose from a menu, if it is still on its message."""
        async with self._turn(viewer):
            message, control = _find(viewer, wanted)
            if control.value is None:
                verb = "pressed"
                result = await viewer.actor.click(message, custom_id=control.custom_id)
            else:
                verb = "chose"
                values = [control.value]
                result = await viewer.actor.select(message, values, custom_id=control.custom_id)
            self._attribute(result, Attribution(viewer.person.name, verb, control.label))
        return ActionResult(viewer, result)

    async def press_newest(self, person: simcord.MemberActor, label: str) -> ActionResult:
        """Press the newest button or menu choice that `person` sees whose label starts so."""
        found = [
            (viewer, control)
            for viewer in self.viewers(person).values()
            for message in viewer.messages()
            for control in controls(message)
            if control.label.lower().startswith(label.lower())
        ]
        if not found:
            raise Mistyped(f"{person.name} can see no button “{label}”.")
        viewer, newest = max(found, key=lambda seen: seen[1].message_id)
        return await self.press(viewer, newest)

    async def submit(self, asked: ActionResult, answers: dict[str, Value]) -> ActionResult:
        viewer = asked.viewer
        form = asked.form
        assert form
        async with self._turn(viewer):
            result = await viewer.actor.submit_modal(asked.result, form.filled(answers))
            self._attribute(result, Attribution(viewer.person.name, "filled in", form.title))
        return ActionResult(viewer, result)

    async def complete(self, viewer: Viewer, command: str, option: str, typed: str) -> list[str]:
        """Return what the bot's autocomplete offers for a half-typed option."""
        async with self._one_at_a_time:
            if viewer.place == DM:
                choices = await viewer.person.user.autocomplete(command, option, typed)
            else:
                choices = await viewer.person.autocomplete(viewer.channel, command, option, typed)
        return [choice["value"] for choice in choices]

    async def wait_for_an_action(self, after: int) -> None:
        """Return once over `after` actions have been taken, and the bot has finished with them."""
        async with self._one_at_a_time:
            await self._one_at_a_time.wait_for(lambda: self.turns > after)

    @asynccontextmanager
    async def _turn(self, viewer: Viewer) -> AsyncIterator[None]:
        """Run the block as one action, after bringing the simulated clock up to the real one."""
        env = self.table.env
        async with self._one_at_a_time:
            try:
                await env.advance_time(max(0, time.time() - env.now().timestamp()))
                self._began = env.backend.snowflake()
                yield
            except (simcord.SetupError, simcord.BackendError) as error:
                raise Mistyped(str(error)) from None
            finally:
                self.turns += 1
                self.last_actor = viewer.person.name.lower()
                self._one_at_a_time.notify_all()

    def _attribute(self, result: simcord.InteractionResult, attribution: Attribution) -> None:
        """Record what brought a reply, unless the action only edited an earlier message."""
        reply = result.response
        if reply and reply.id > self._began:
            self.attributions[reply.id] = attribution


@asynccontextmanager
async def new_driver(dice: Dice) -> AsyncIterator[Driver]:
    """Yield a driver for a new table with the GM seated, whose database is thrown away after."""
    with TemporaryDirectory(prefix="crowbar-demo-") as folder:
        async with simulated_table(Path(folder) / "demo.sqlite3", dice) as table:
            driver = Driver(table)
            await driver.type(driver.viewers(table.gm)[TABLE], "/gm claim")
            yield driver


def component_rows(message: discord.Message) -> list[list[discord.Button | discord.SelectMenu]]:
    return [
        [item for item in row.children if isinstance(item, discord.Button | discord.SelectMenu)]
        for row in message.components
        if isinstance(row, discord.ActionRow)
    ]


def controls(message: discord.Message) -> Iterator[Control]:
    for item in chain.from_iterable(component_rows(message)):
        if isinstance(item, discord.Button):
            yield Control(message.id, item.custom_id, None, item.label or "")
        else:
            for choice in item.options:
                yield Control(message.id, item.custom_id, choice.value, choice.label)


def _find(viewer: Viewer, wanted: Control) -> tuple[discord.Message, Control]:
    """Return a control as it now stands, with its message. One that was relabelled is gone."""
    for message in viewer.messages():
        for control in controls(message):
            if control == wanted and wanted.label in ("", control.label):
                return message, control
    raise Mistyped("That button is gone.")


def _shown(value: object) -> object:
    """Return an option's value as Discord shows it: a file, person or role by its name."""
    if isinstance(value, tuple):
        name, _contents = value
        return name
    return getattr(value, "name", value)
