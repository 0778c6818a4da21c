"""`crowbar demo`: playing the simulated table from a terminal or a pipe."""

import asyncio
import io
import re
import sys
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime
from itertools import chain
from random import Random, SystemRandom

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
_WHERE = {GM_ONLY: "in #gm-only", DM: "by DM"}

_MARKUP = re.compile(
    r"\\(?P<literal>\W|_)|```(?:\w*\n)?(?P<block>.*?)\n?```|`(?P<code>[^`]+)`"
    r"|^(?P<lead>#{1,3}|-#) (?P<line>[^\n]+)|(?P<toggle>\*\*|~~|__|\*)"
    r"|<(?:@&?|#)(?P<id>\d+)>|<(?P<command>/[\w -]+):\d+>|<t:(?P<time>\d+)(?::\w)?>",
    re.DOTALL | re.MULTILINE,
)
_STYLES = {"**": "bold", "~~": "strike", "__": "underline", "*": "italic"}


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


class Terminal:
    """The prompt, which plays typed lines as one person at a time and prints what they see."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._person = driver.table.alice
        self._drawn = defaultdict[int, dict[int, object]](dict)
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
        self._take_changes()  # What setting the table posted is not news.
        while (line := await self._ask(f"{self._person.name}> ")) is not None:
            if line.lower().lstrip("/:") in ("quit", "exit", "q"):
                return
            try:
                await self._run_line(line)
            except Mistyped as mistake:
                self._console.print(str(mistake), style="yellow")
            for change in self._take_changes():
                self._console.print(change)
        if page:  # With no more input, the page is the only way to play.
            await asyncio.Event().wait()

    async def _run_line(self, line: str) -> None:
        """Switch person, or act on a line and fill in any form that it opens."""
        name = line.lower().removeprefix("as ").strip(" @")
        if person := self._driver.table.people.get(name):
            self._person = person
        elif line:
            outcome = await self._act(line)
            self._person = outcome.viewer.person
            if outcome.warning:
                self._console.print(outcome.warning, style="yellow")
            if form := outcome.form:
                self._console.print(form.title, style="bold")
                answers = {name: await self._answer(field) for name, field in form.inputs.items()}
                await self._driver.submit(outcome, answers)

    async def _act(self, line: str) -> ActionResult:
        """Run a command, or press the button or menu choice that a number or label names."""
        driver = self._driver
        person = self._person
        if line.lower() == EXAMPLE or "/" in line or "[" in line:
            line = finish_command(line, driver.table.commands) or line
            return await driver.type(driver.viewers(person)[TABLE], line)
        if numbered := self._controls[person.id].get(line):
            return await driver.press(*numbered)
        try:
            return await driver.press_newest(person, line)
        except Mistyped:
            raise Mistyped(_WHAT_TO_TYPE) from None

    async def _answer(self, field: ModalInput) -> Value:
        """Prompt until an input's answer will do. Leaving a required one empty cancels the form."""
        while answer := await self._ask(_prompt(field)):
            try:
                return field.read("" if answer == "-" else answer)
            except Mistyped as mistake:
                self._console.print(str(mistake), style="yellow")
        if field.required and not field.default:
            raise Mistyped("That one is required, so the form was not sent.")
        return field.default

    def _take_changes(self) -> list[Panel]:
        """Look as the current person, and render what was posted or edited since they last did."""
        drawn = self._drawn[self._person.id]
        changes = []
        for viewer in self._driver.viewers(self._person).values():
            for message in viewer.messages():
                numbers = self._number_controls(viewer, message)
                embeds = [embed.to_dict() for embed in message.embeds]
                looks = (message.content, embeds, message.attachments, list(numbers.values()))
                if drawn.get(message.id) != looks:
                    drawn[message.id] = looks
                    changes.append(_box(viewer, message, numbers, self._driver.names()))
        return changes

    def _number_controls(self, viewer: Viewer, message: discord.Message) -> dict[Control, int]:
        """Give each of a message's buttons and menu choices the number that presses it."""
        numbers = {}
        seen = Counter[str]()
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


def _box(
    viewer: Viewer,
    message: discord.Message,
    numbers: Mapping[Control, int],
    names: Mapping[int, str],
) -> Panel:
    """Render a message, with the `numbers` that press its controls and the `names` it mentions."""
    parts: list[RenderableType] = []
    if message.content:
        parts.append(_markdown(message.content, names))
    colour = "grey50"
    for embed in message.embeds:
        colour = str(embed.colour or colour)
        parts += _embed(embed, names)
    attached = (f"Attached: {file.filename} ({file.size:,} bytes)" for file in message.attachments)
    parts += map(Text, attached)
    parts += _buttons_and_menus(message, numbers)

    notes = []
    if message.flags.ephemeral:
        notes.append(f"Only {viewer.person.name} can see this")
    elif viewer.place != TABLE:
        notes.append(_WHERE[viewer.place])
    if message.edited_at:
        notes.append("edited in place")
    return Panel(
        Group(*parts),
        subtitle=", ".join(notes) or None,
        subtitle_align="left",
        border_style=colour,
        expand=False,
    )


def _embed(embed: discord.Embed, names: Mapping[int, str]) -> Iterator[RenderableType]:
    if embed.author.name:
        yield Text(embed.author.name, "dim")
    if embed.title:
        yield _markdown(f"**{embed.title}**", names)
    if embed.description:
        yield _markdown(embed.description, names)
    across: list[Text] = []
    below: list[Text] = []
    for field in embed.fields:
        row = across if field.inline else below
        row.append(_markdown(f"**{field.name}**\n{field.value}", names))
    if across:
        yield Columns(across, padding=(0, 4))
    yield from below
    if embed.footer.text:
        yield Text(embed.footer.text, "dim")


def _buttons_and_menus(
    message: discord.Message, numbers: Mapping[Control, int]
) -> Iterator[RenderableType]:
    buttons = [
        Text(f"[{number}] {control.label}", "reverse")
        for control, number in numbers.items()
        if control.value is None
    ]
    if buttons:
        yield Columns(buttons, padding=(0, 2))
    for menu in chain.from_iterable(component_rows(message)):
        if isinstance(menu, discord.SelectMenu):
            yield Text(f"{menu.placeholder or 'Make a selection'} ▾", "bold")
            for choice in menu.options:
                number = numbers[Control(message.id, menu.custom_id, choice.value)]
                yield Text(f"[{number}] {choice.label}", "reverse")


def _markdown(source: str, names: Mapping[int, str]) -> Text:
    """Render the part of Discord's Markdown that cards use. It keeps line breaks."""
    text = Text()
    styles: set[str] = set()
    start = 0
    for found in _MARKUP.finditer(source):
        style = " ".join(styles)
        text.append(source[start : found.start()], style)
        start = found.end()
        if found["toggle"]:
            styles ^= {_STYLES[found["toggle"]]}
        elif found["lead"]:
            line = _markdown(found["line"], names)
            line.stylize("dim" if found["lead"] == "-#" else "bold")
            text.append(line)
        elif found["id"]:
            text.append(names.get(int(found["id"]), "@someone"), "blue")
        elif found["command"]:
            text.append(found["command"], "blue")
        elif found["time"]:
            at = datetime.fromtimestamp(int(found["time"]), UTC)
            text.append(f"{at.astimezone():%H:%M}", "dim")
        elif found["code"]:
            text.append(found["code"], "cyan")
        else:
            text.append(found["literal"] or found["block"], style)
    return text.append(source[start:])


def _prompt(field: ModalInput) -> str:
    labels = {choice.value: choice.label for choice in field.choices}
    hints = [field.description.rstrip("."), " / ".join(labels.values()) or field.placeholder]
    kept = field.default
    if isinstance(kept, bool):
        hints.append("yes / no")
        kept = "yes" if kept else "no"
    elif isinstance(kept, list):
        kept = ", ".join(labels[value] for value in kept)
    if kept:
        can_be_cleared = not field.required and field.kind != "checkbox"
        hints.append(f"Enter keeps {kept}{', - clears it' if can_be_cleared else ''}")
    elif not field.required:
        hints.append("optional")
    hint = "; ".join(filter(None, hints))
    return f"  {field.label} ({hint}): " if hint else f"  {field.label}: "
