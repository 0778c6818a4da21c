"""`crowbar demo`: playing the simulated table from a terminal or a pipe."""

import asyncio
import io
import re
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime
from itertools import chain
from random import Random, SystemRandom
from typing import NamedTuple, Self

import discord
from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from bot.demo.client import Mistyped, ModalInput, Value, finish_command
from bot.demo.driver import (
    DM,
    GM_ONLY,
    TABLE,
    ActionResult,
    Control,
    Driver,
    Viewer,
    component_rows,
    controls,
    new_driver,
)
from bot.demo.server import serve
from bot.demo.table import EXAMPLE
from bot.text import clip

_MARKUP = re.compile(
    r"\\(?P<literal>\W|_)|```(?:\w*\n)?(?P<block>.*?)\n?```|`(?P<code>[^`]+)`"
    r"|^(?P<lead>#{1,3}|-#) (?P<line>[^\n]+)|(?P<toggle>\*\*|~~|__|\*)"
    r"|<(?:@&?|#)(?P<id>\d+)>|<(?P<command>/[\w -]+):\d+>|<t:(?P<time>\d+)(?::\w)?>",
    re.DOTALL | re.MULTILINE,
)
_STYLES = {"**": "bold", "~~": "strike", "__": "underline", "*": "italic"}


def markdown(source: str, driver: Driver) -> Text:
    """Render the part of Discord's Markdown that cards use. It keeps line breaks."""
    text, styles, start = Text(), set[str](), 0
    for found in _MARKUP.finditer(source):
        style = " ".join(styles)
        text.append(source[start : found.start()], style)
        start = found.end()
        if found["toggle"]:
            styles ^= {_STYLES[found["toggle"]]}
        elif found["lead"]:
            line = markdown(found["line"], driver)
            line.stylize("dim" if found["lead"] == "-#" else "bold")
            text.append(line)
        elif found["id"] or found["command"]:
            text.append(
                found["command"] or driver.names().get(int(found["id"]), "@someone"), "blue"
            )
        elif found["time"]:
            at = datetime.fromtimestamp(int(found["time"]), UTC)
            text.append(f"{at.astimezone():%H:%M}", "dim")
        else:
            text.append(
                found["literal"] or found["block"] or found["code"] or "",
                "cyan" if found["code"] else style,
            )
    return text.append(source[start:])


def render_message(
    sent: discord.Message, numbers: Mapping[Control, int], note: str, driver: Driver
) -> Panel:
    """Render a message in a box, with its controls' `numbers`, and `note` at its foot."""
    parts: list[RenderableType] = [markdown(sent.content, driver)] if sent.content else []
    colour = "grey50"
    for embed in sent.embeds:
        colour = str(embed.colour or colour)
        if embed.author.name:
            parts.append(Text(embed.author.name, "dim"))
        if embed.title:
            parts.append(markdown(f"**{embed.title}**", driver))
        if embed.description:
            parts.append(markdown(embed.description, driver))
        fields = [
            (each.inline, markdown(f"**{each.name}**\n{each.value}", driver))
            for each in embed.fields
        ]
        if across := [text for inline, text in fields if inline]:
            parts.append(Columns(across, padding=(0, 4)))
        parts += [text for inline, text in fields if not inline]
        if embed.footer.text:
            parts.append(Text(embed.footer.text, "dim"))
    parts += [Text(f"Attached: {each.filename} ({each.size:,} bytes)") for each in sent.attachments]
    if buttons := [
        Text(f"[{n}] {each.label}", "reverse") for each, n in numbers.items() if each.value is None
    ]:
        parts.append(Columns(buttons, padding=(0, 2)))
    for menu in chain.from_iterable(component_rows(sent)):
        if isinstance(menu, discord.SelectMenu):
            parts.append(Text(f"{menu.placeholder or 'Make a selection'} ▾", "bold"))
            for choice in menu.options:
                number = numbers[Control(sent.id, menu.custom_id, choice.value)]
                parts.append(Text(f"[{number}] {choice.label}", "reverse"))
    return Panel(
        Group(*parts),
        subtitle=note or None,
        subtitle_align="left",
        border_style=colour,
        expand=False,
    )


def prompt(field: ModalInput) -> str:
    """Return the terminal's prompt for one input of a form."""
    labels = {choice.value: choice.label for choice in field.choices}
    hints = [field.description.rstrip("."), " / ".join(labels.values()) or field.placeholder]
    kept = field.default
    if isinstance(kept, bool):
        hints.append("yes / no")
        kept = "yes" if kept else "no"
    elif isinstance(kept, list):
        kept = ", ".join(labels[value] for value in kept)
    if kept:
        clears = not field.required and field.kind != "checkbox"
        hints.append(f"Enter keeps {kept}{', - clears it' if clears else ''}")
    elif not field.required:
        hints.append("optional")
    hint = "; ".join(filter(None, hints))
    return f"  {field.label} ({hint}): " if hint else f"  {field.label}: "


_WELCOME = """\
Crowbar on a simulated Discord. Nothing is sent anywhere, and nothing is kept.

  /force st:20 skill:+1 crowbar lock:heavy    type a command; /help has more
  1                                           press a button, by number or label
  as gm, as alice, as bob                     switch person (the GM is seated)
  example                                     load a small dungeon, as the GM
  quit
"""
_WHAT_TO_TYPE = (
    "Type a /command, the number of a button, as gm, as alice, as bob, example, or quit."
)
_WHERE = {TABLE: "", GM_ONLY: "in #gm-only", DM: "by DM"}


class _Drawn(NamedTuple):
    """A message as it was printed, kept to tell when it changes."""

    name: str
    """Its title or first line."""
    text: object
    labels: list[str]

    @classmethod
    def of(cls, message: discord.Message) -> Self:
        """Record how a message stands now."""
        embeds = message.embeds
        name = (embeds[0].title or embeds[0].description) if embeds else message.content
        name = discord.utils.remove_markdown(name or "a card").partition("\n")[0]
        text = message.content, [embed.to_dict() for embed in embeds], message.attachments
        return cls(clip(name, 60), text, [each.label for each in controls(message)])


class Terminal:
    """The prompt, which plays typed lines as one person at a time and prints what they see."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._person = driver.table.alice
        self._drawn = defaultdict[int, dict[int, _Drawn]](dict)
        """What each person was last shown of each message, by their id and then its."""
        self._numbers: dict[tuple[int, str, int], int] = {}
        """By message, label and place among like labels, so that a number outlasts an edit."""
        self._controls = defaultdict[int, dict[str, tuple[Viewer, Control]]](dict)
        """What each number presses, for each person."""

    async def play(self, page: str | None) -> None:
        """Read and run lines until `quit` or the end of input. `page` is the page's address."""
        self._console.print(_WELCOME)
        if page:
            self._console.print(f"Or play in your browser: {page}\n", style="bold", soft_wrap=True)
            self._console.file.flush()
        self._show_changes(quietly=True)
        while (line := await self._ask(f"{self._person.name}> ")) is not None:
            if line.lower().lstrip("/:") in ("quit", "exit", "q"):
                return
            try:
                await self._run_line(line)
            except Mistyped as mistake:
                self._console.print(str(mistake), style="yellow")
            self._show_changes()
        if page:  # With no more input, the page is the only way to play.
            await asyncio.Event().wait()

    async def _run_line(self, line: str) -> None:
        """Switch person, or act on a line and fill in any form that it opens."""
        driver = self._driver
        if person := driver.table.people.get(line.lower().removeprefix("as ").strip(" @")):
            self._person = person
        elif line:
            outcome = await self._act(line)
            self._person = outcome.viewer.person
            if outcome.warning:
                self._console.print(outcome.warning, style="yellow")
            await self._fill_in(outcome)

    async def _act(self, line: str) -> ActionResult:
        """Run a command, or press the button or menu choice that a number or label names."""
        driver, person = self._driver, self._person
        if line.lower() == EXAMPLE or any(mark in line for mark in "/["):
            line = finish_command(line, driver.table.commands) or line
            return await driver.type(driver.viewers(person)[TABLE], line)
        if numbered := self._controls[person.id].get(line):
            return await driver.press(*numbered)
        try:
            return await driver.press_newest(person, line)
        except Mistyped:
            raise Mistyped(_WHAT_TO_TYPE) from None

    async def _fill_in(self, asked: ActionResult) -> None:
        """Prompt for each input of the form that an action opened, if any, and submit it."""
        if (form := asked.form) is None:
            return
        self._console.print(form.title, style="bold")
        answers = {name: await self._answer(field) for name, field in form.inputs.items()}
        await self._driver.submit(asked, answers)

    async def _answer(self, field: ModalInput) -> Value:
        """Prompt until an input's answer will do. Leaving a required one empty cancels the form."""
        while answer := await self._ask(prompt(field)):
            try:
                return field.read("" if answer == "-" else answer)
            except Mistyped as mistake:
                self._console.print(str(mistake), style="yellow")
        if field.required and not field.default:
            raise Mistyped("That one is required, so the form was not sent.")
        return field.default

    def _show_changes(self, *, quietly: bool = False) -> None:
        """Print what has been posted, edited or deleted since the current person last looked."""
        before, now = self._drawn[self._person.id], {}
        changes: list[RenderableType] = []
        for place, viewer in self._driver.viewers(self._person).items():
            for message in viewer.messages():
                numbers = self._number_controls(viewer, message)
                old, new = before.pop(message.id, None), _Drawn.of(message)
                now[message.id] = new
                if old == new:
                    continue
                if old and old.text == new.text and not numbers:
                    changes.append(Text(f"The buttons have gone from “{old.name}”.", "dim"))
                    continue
                private = message.flags.ephemeral
                where = f"Only {self._person.name} can see this" if private else _WHERE[place]
                edited = "edited in place" if message.edited_at else ""
                note = ", ".join(filter(None, (where, edited)))
                changes.append(render_message(message, numbers, note, self._driver))
        self._drawn[self._person.id] = now
        deleted = [Text(f"Crowbar deleted “{old.name}”.", "dim") for old in before.values()]
        for change in () if quietly else (*deleted, *changes):
            self._console.print(change)

    def _number_controls(self, viewer: Viewer, message: discord.Message) -> dict[Control, int]:
        """Give each of a message's buttons and menu choices the number that presses it."""
        numbers, seen = {}, Counter[str]()
        for control in controls(message):
            seen[control.label] += 1
            place = message.id, control.label, seen[control.label]
            numbers[control] = self._numbers.setdefault(place, len(self._numbers) + 1)
            self._controls[viewer.person.id][str(numbers[control])] = viewer, control
        return numbers

    async def _ask(self, prompt: str) -> str | None:
        """Read a line, or None at the end of input. A daemon thread reads, so Ctrl-C is prompt."""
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


async def play(*, web: bool, port: int | None, seed: int | None) -> None:
    """Run the demo in the terminal, and with `web` on a page too."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):  # Not every terminal has a minus sign.
            stream.reconfigure(errors="replace")
    async with AsyncExitStack() as stack:
        dice = SystemRandom() if seed is None else Random(seed)
        driver = await stack.enter_async_context(new_driver(dice))
        page = await stack.enter_async_context(serve(driver, port)) if web else None
        await Terminal(driver).play(page)
