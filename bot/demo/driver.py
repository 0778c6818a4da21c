"""The driver, which acts as the people at the simulated table for the terminal and the page."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord

from bot.demo.client import Entered, Mistyped, Modal, Value
from bot.demo.table import EXAMPLE, File, SimulatedTable, from_disk, simulated_table
from rules.dice import Dice

TABLE, GM_ONLY, DM = "dungeon", "gm-only", "dm"
_POLL_SECONDS = 0.25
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
        self._one_at_a_time = asyncio.Lock()
        self._acted = asyncio.Event()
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
        """Return the text that each mention is shown as, by id."""
        guild = self.table.guild
        return (
            {each.id: f"@{each.name}" for each in self.table.people.values()}
            | {each.id: f"@{name.lstrip('@')}" for name, each in guild.roles.items()}
            | {each.id: f"#{name}" for name, each in guild.channels.items()}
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
        if step and (speaker := self.table.people.get(step[1].lower())):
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
            shown = (
                f"{key}:{value[0] if isinstance(value, tuple) else getattr(value, 'name', value)}"
                for key, value in options.items()
            )
            self._attribute(
                result, Attribution(viewer.person.name, "used", f"/{name}", " ".join(shown))
            )
        warning = f"Discord dropped “{lost}”, and would not have said so." if lost else ""
        return ActionResult(viewer, result, warning)

    async def press(self, viewer: Viewer, wanted: Control) -> ActionResult:
        """Press a button, or choose from a menu, if it is still on its message."""
        async with self._turn(viewer):
            for message in viewer.messages():
                found = [each for each in controls(message) if each == wanted]
                if found and wanted.label in ("", found[0].label):
                    break
            else:
                raise Mistyped("That button is gone.")
            if wanted.value is None:
                result = await viewer.actor.click(message, custom_id=wanted.custom_id)
            else:
                values = [wanted.value]
                result = await viewer.actor.select(message, values, custom_id=wanted.custom_id)
            verb = "pressed" if wanted.value is None else "chose"
            self._attribute(result, Attribution(viewer.person.name, verb, found[0].label))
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
        return await self.press(*max(found, key=lambda each: each[1].message_id))

    async def submit(self, asked: ActionResult, answers: dict[str, Value]) -> ActionResult:
        """Fill in and send the form that an earlier action opened."""
        form, viewer = asked.form, asked.viewer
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

    async def changes(self) -> AsyncIterator[None]:
        """Yield at once, then after each action, and when the bot calls Discord between them."""
        seen = None
        while True:
            now = self.turns, self._latest_call()
            if now != seen and not self._one_at_a_time.locked():
                seen = now
                yield
            else:
                with suppress(TimeoutError):  # simcord has no event for an edit of a private card.
                    await asyncio.wait_for(self._acted.wait(), _POLL_SECONDS)

    def _latest_call(self) -> int | None:
        """Identify the bot's latest call to Discord that was not the first reply to an action."""
        calls = reversed(self.table.env.http_requests)
        return next((id(each) for each in calls if not each.path.endswith("/callback")), None)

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
                self._acted.set()
                self._acted.clear()

    def _attribute(self, result: simcord.InteractionResult, attribution: Attribution) -> None:
        """Record what brought a reply, unless the action only edited an earlier message."""
        if (reply := result.response) and reply.id > self._began:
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
    """Return a message's buttons and menus, row by row."""
    return [
        [each for each in row.children if isinstance(each, discord.Button | discord.SelectMenu)]
        for row in message.components
        if isinstance(row, discord.ActionRow)
    ]


def controls(message: discord.Message) -> Iterator[Control]:
    """Yield everything on a message that can be tapped."""
    for each in chain.from_iterable(component_rows(message)):
        if isinstance(each, discord.Button):
            yield Control(message.id, each.custom_id, None, each.label or "")
        else:
            for choice in each.options:
                yield Control(message.id, each.custom_id, choice.value, choice.label)
