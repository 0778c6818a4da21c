"""What people do at the simulated table, whether from the terminal or the page."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord

from bot.demo.forms import Form, Value
from bot.demo.lines import Mistyped
from bot.demo.table import EXAMPLE, File, SimulatedTable, from_disk, simulated_table
from rules.dice import Dice

TABLE, GM_ONLY, DM = "dungeon", "gm-only", "dm"
_SPEAKER = re.compile(r"(\w+)> *(.*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Spot:
    """A person, in one of the places that they can see."""

    person: simcord.MemberActor
    place: str
    channel: simcord.ChannelHandle

    @property
    def actor(self) -> simcord.MemberActor | simcord.UserHandle:
        return self.person.user if self.place == DM else self.person

    def messages(self) -> list[discord.Message]:
        return self.channel.history(viewer=self.actor)


@dataclass(frozen=True, slots=True)
class Cause:
    """What someone did to get a reply, which Discord shows above it."""

    who: str
    verb: str
    what: str
    rest: str = ""


@dataclass(frozen=True, slots=True)
class Outcome:
    spot: Spot
    result: simcord.InteractionResult
    warning: str = ""

    @property
    def form(self) -> Form | None:
        modal = self.result.modal
        return Form.of(modal) if modal else None


class Stage:
    """Anything that Discord's client would not have sent raises `Mistyped`."""

    def __init__(self, table: SimulatedTable) -> None:
        self.table = table
        self.causes: dict[int, Cause] = {}
        self.watchers: set[asyncio.Event] = set()
        self.turns = 0
        self.clock_lag = time.time() - table.env.now().timestamp()
        """Seconds to add to a simulated time to get the real one."""
        self._one_at_a_time = asyncio.Lock()

    def spots(self, person: simcord.MemberActor) -> dict[str, Spot]:
        channels = {TABLE: self.table.channel}
        if person is self.table.gm:
            channels[GM_ONLY] = self.table.gm_channel
        channels[DM] = person.user.dm_channel
        return {place: Spot(person, place, channel) for place, channel in channels.items()}

    def names(self) -> dict[int, str]:
        """What each mention reads as."""
        guild = self.table.guild
        return (
            {each.id: f"@{each.name}" for each in self.table.people.values()}
            | {each.id: f"@{name.lstrip('@')}" for name, each in guild.roles.items()}
            | {each.id: f"#{name}" for name, each in guild.channels.items()}
        )

    async def type(
        self, spot: Spot, line: str, open_file: Callable[[str], File] = from_disk
    ) -> Outcome:
        """A command, `example`, or a step as the manual prints it: `GM> [Reveal]`."""
        line = line.strip().strip("`")
        step = _SPEAKER.fullmatch(line)
        if step and (speaker := self.table.people.get(step[1].lower())):
            spot, line = self.spots(speaker)[TABLE], step[2]
        if line.startswith("[") and line.endswith("]"):
            return await self.press_newest(spot.person, line[1:-1])
        if line.lower().removeprefix("/") == EXAMPLE:
            spot, line = self.spots(self.table.gm)[TABLE], EXAMPLE
        name, options, lost = self.table.read(line, open_file)
        async with self._turn():
            if spot.place == DM:
                result = await spot.person.user.slash(name, **options)
            else:
                result = await spot.person.slash(spot.channel, name, **options)
            shown = (
                f"{key}:{value[0] if isinstance(value, tuple) else getattr(value, 'name', value)}"
                for key, value in options.items()
            )
            self._note(result, Cause(spot.person.name, "used", f"/{name}", " ".join(shown)))
        warning = f"Discord drops “{lost}” there: put it after an option." if lost else ""
        return Outcome(spot, result, warning)

    async def press(self, spot: Spot, message_id: int, custom_id: str | None) -> Outcome:
        for message, button in _newest_buttons(spot):
            if (message.id, button.custom_id) == (message_id, custom_id):
                async with self._turn():
                    result = await spot.actor.click(message, custom_id=custom_id)
                    self._note(result, Cause(spot.person.name, "pressed", button.label or ""))
                return Outcome(spot, result)
        raise Mistyped("That button is gone.")

    async def press_newest(self, person: simcord.MemberActor, label: str) -> Outcome:
        """The newest button whose label starts as typed."""
        found = [
            (spot, message.id, button.custom_id)
            for spot in self.spots(person).values()
            for message, button in _newest_buttons(spot)
            if (button.label or "").lower().startswith(label.lower())
        ]
        if not found:
            raise Mistyped(f"{person.name} can see no button “{label}”.")
        return await self.press(*max(found, key=lambda each: each[1]))

    async def submit(self, asked: Outcome, answers: dict[str, Value]) -> Outcome:
        form, spot = asked.form, asked.spot
        assert form
        async with self._turn():
            result = await spot.actor.submit_modal(asked.result, form.filled(answers))
            self._note(result, Cause(spot.person.name, "filled in", form.title))
        return Outcome(spot, result)

    async def complete(self, spot: Spot, command: str, option: str, typed: str) -> list[str]:
        """The bot's own autocomplete."""
        async with self._one_at_a_time:
            if spot.place == DM:
                choices = await spot.person.user.autocomplete(command, option, typed)
            else:
                choices = await spot.person.autocomplete(spot.channel, command, option, typed)
        return [choice["value"] for choice in choices]

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """simcord takes one action at a time, and its clock moves only when it is told to."""
        env = self.table.env
        async with self._one_at_a_time:
            try:
                await env.advance_time(max(0, time.time() - self.clock_lag - env.now().timestamp()))
                yield
            except (simcord.SetupError, simcord.BackendError) as error:
                raise Mistyped(str(error)) from None
            finally:
                self.turns += 1
                for watcher in self.watchers:
                    watcher.set()

    def _note(self, result: simcord.InteractionResult, cause: Cause) -> None:
        if result.response:
            self.causes.setdefault(result.response.id, cause)


@asynccontextmanager
async def new_stage(dice: Dice) -> AsyncIterator[Stage]:
    """A table with the GM seated, in a database that is thrown away."""
    with TemporaryDirectory(prefix="crowbar-demo-") as folder:
        async with simulated_table(Path(folder) / "demo.sqlite3", dice) as table:
            stage = Stage(table)
            await stage.type(stage.spots(table.gm)[TABLE], "/gm claim")
            yield stage


def button_rows(message: discord.Message) -> list[list[discord.Button]]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return [[each for each in row.children if isinstance(each, discord.Button)] for row in rows]


def _newest_buttons(spot: Spot) -> Iterator[tuple[discord.Message, discord.Button]]:
    for message in reversed(spot.messages()):
        for row in button_rows(message):
            yield from ((message, button) for button in row)
