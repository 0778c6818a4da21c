"""`crowbar demo`: playing the simulated table from a terminal or a pipe."""

import asyncio
import io
import sys
import threading
from collections import defaultdict
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import discord
import simcord
from rich.console import Console

from bot.demo import drawing
from bot.demo.forms import Form
from bot.demo.lines import Mistyped
from bot.demo.table import SimulatedTable, simulated_table
from bot.dice import SystemDice
from bot.errors import SetupError

_WELCOME = """\
Crowbar on a simulated Discord. Nothing is sent anywhere, and nothing is kept.

  /force st:20 skill:+1 crowbar lock:heavy    type a command; /help has more
  1                                           press a button, by number or label
  as gm, as alice, as bob                     switch person (the GM is seated)
  quit
"""


class Terminal:
    def __init__(self, table: SimulatedTable) -> None:
        self._table = table
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._person = table.alice
        self._seen: dict[tuple[int, int], object] = {}
        self._numbers: dict[tuple[int, str | None], int] = {}
        self._buttons = defaultdict[int, dict[int, tuple[discord.Message, discord.Button]]](dict)

    async def play(self, page: "simcord.Preview | None") -> None:
        self._console.print(_WELCOME)
        if page:
            self._console.print(f"The same table in a browser: {page.url}", soft_wrap=True)
            self._console.print(
                "There, type / and pick a command: a pasted line is sent as chat.\n"
            )
            self._console.file.flush()
        self._show_news(quietly=True)
        while (line := await self._ask(f"{self._person.name}> ")) is not None:
            if line.lower().lstrip("/:") in ("quit", "exit", "q"):
                return
            try:
                await self._obey(line)
            except (Mistyped, simcord.SetupError, simcord.BackendError) as mistake:
                self._console.print(str(mistake), style="yellow")
            self._show_news()
            if page:
                await page.refresh()
        if page:  # With no more input, the page is the only way to play.
            await page.wait_closed()

    async def _obey(self, line: str) -> None:
        table = self._table
        if person := table.people.get(line.lower().removeprefix("as ").strip(" @")):
            self._person = person
        elif line.startswith("/"):
            name, options, lost = table.read(line)
            if lost:
                self._console.print(
                    f"Discord drops “{lost}” there: put it after an option.", style="yellow"
                )
            await self._fill_in(
                self._person, await self._person.slash(table.channel, name, **options)
            )
        elif line:
            await self._press(line.lower())

    async def _press(self, typed: str) -> None:
        """By its number, or the newest button whose label starts as typed."""
        for number, (message, button) in reversed(self._buttons[self._person.id].items()):
            if typed == str(number) or (button.label or "").lower().startswith(typed):
                presser = self._person if message.guild else self._person.user
                await self._fill_in(
                    presser, await presser.click(message, custom_id=button.custom_id)
                )
                return
        raise Mistyped("Type a /command, the number of a button, as gm, as alice, as bob, or quit.")

    async def _fill_in(
        self, presser: simcord.MemberActor | simcord.UserHandle, result: simcord.InteractionResult
    ) -> None:
        if result.modal is None:
            return
        form, answers = Form.of(result.modal), {}
        self._console.print(form.title, style="bold")
        for part in form.parts:
            if isinstance(part, str):
                self._console.print(drawing.markdown(part, {}))
            elif answer := await self._ask(drawing.question(part)):
                answers[part.name] = answer
        await presser.submit_modal(result, form.filled(answers))

    def _show_news(self, *, quietly: bool = False) -> None:
        """Draw what is new or changed for the current person."""
        table, person = self._table, self._person
        places = {"": table.channel, "by DM": person.user.dm_channel}
        if person is table.gm:
            places["in #gm-only"] = table.gm_channel
        names = {each.id: f"@{each.name}" for each in table.people.values()}
        names |= {each.id: f"#{name}" for name, each in table.guild.channels.items()}
        for where, place in places.items():
            for message in place.history(viewer=person if place.guild else person.user):
                look = message.content, [embed.to_dict() for embed in message.embeds]
                if self._seen.get((person.id, message.id)) == look:
                    continue
                self._seen[person.id, message.id] = look
                labels = {}
                for button in _buttons_of(message):
                    number = self._numbers.setdefault(
                        (message.id, button.custom_id), len(self._numbers) + 1
                    )
                    self._buttons[person.id][number] = message, button
                    labels[number] = button.label or ""
                if not quietly:
                    note = f"Only {person.name} can see this" if message.flags.ephemeral else where
                    self._console.print(drawing.message(message, labels, note, names))

    async def _ask(self, prompt: str) -> str | None:
        """A line, or None at the end of input. On a daemon thread, so that Ctrl-C is prompt."""
        loop = asyncio.get_running_loop()
        answer: asyncio.Queue[str | None] = asyncio.Queue()

        def read() -> None:
            line = None
            with suppress(EOFError):
                line = input(prompt).strip()
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(answer.put_nowait, line)

        threading.Thread(target=read, daemon=True).start()
        line = await answer.get()
        if line is None or not sys.stdin.isatty():
            self._console.print(line or "", soft_wrap=True)
        return line


def _buttons_of(message: discord.Message) -> list[discord.Button]:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return [each for row in rows for each in row.children if isinstance(each, discord.Button)]


async def play(*, web: bool, port: int | None, seed: int | None) -> None:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):  # Not every terminal has a minus sign.
            stream.reconfigure(errors="replace")
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="crowbar-demo-")))
        dice = SystemDice() if seed is None else Random(seed)
        table = await stack.enter_async_context(simulated_table(folder / "demo.sqlite3", dice))
        await table.gm.slash(table.channel, "gm claim")
        page = None
        if web:
            viewers = [table.alice, table.bob, table.gm]
            try:
                preview = table.env.preview(
                    table.channel, viewers=viewers, layout="channel", port=port
                )
                page = await stack.enter_async_context(preview)
            except (OSError, simcord.SetupError) as error:
                raise SetupError(f"Cannot serve the demo's page: {error}") from None
        await Terminal(table).play(page)
