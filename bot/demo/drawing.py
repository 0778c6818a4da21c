"""Discord messages, drawn for a terminal."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

import discord
from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from bot.demo.forms import Blank

_MARKUP = re.compile(
    r"\\(?P<literal>.)|```\n?(?P<block>.*?)\n?```|`(?P<code>[^`]+)`|(?P<toggle>\*\*|~~)|<(?:@&?|#)(?P<id>\d+)>|<t:(?P<time>\d+):R>",
    re.DOTALL,
)
_STYLES = {"**": "bold", "~~": "strike"}


def markdown(source: str, names: Mapping[int, str]) -> Text:
    """The little of Discord's Markdown that cards use. Unlike CommonMark, it keeps line breaks."""
    text, styles, start = Text(), set[str](), 0
    for found in _MARKUP.finditer(source):
        style = " ".join(styles)
        text.append(source[start : found.start()], style)
        start = found.end()
        if found["toggle"]:
            styles ^= {_STYLES[found["toggle"]]}
        elif found["id"]:
            text.append(names.get(int(found["id"]), "@someone"), "blue")
        elif found["time"]:
            text.append(f"{datetime.fromtimestamp(int(found['time']), UTC):%H:%M}", "dim")
        else:
            text.append(
                found["literal"] or found["block"] or found["code"],
                "cyan" if found["code"] else style,
            )
    return text.append(source[start:])


def message(
    sent: discord.Message, buttons: Mapping[int, str], note: str, names: Mapping[int, str]
) -> Panel:
    parts: list[RenderableType] = [markdown(sent.content, names)] if sent.content else []
    colour = "grey50"
    for embed in sent.embeds:
        colour = str(embed.colour)
        if embed.author.name:
            parts.append(Text(embed.author.name, "dim"))
        parts.append(markdown(f"**{embed.title}**", names))
        if embed.description:
            parts.append(markdown(embed.description, names))
        fields = [
            (each.inline, markdown(f"**{each.name}**\n{each.value}", names))
            for each in embed.fields
        ]
        if across := [text for inline, text in fields if inline]:
            parts.append(Columns(across, padding=(0, 4)))
        parts += [text for inline, text in fields if not inline]
        if embed.footer.text:
            parts.append(Text(embed.footer.text, "dim"))
    parts += [Text(f"Attached: {each.filename} ({each.size:,} bytes)") for each in sent.attachments]
    if buttons:
        parts.append(
            Columns(
                [Text(f"[{n}] {label}", "reverse") for n, label in buttons.items()], padding=(0, 2)
            )
        )
    return Panel(
        Group(*parts),
        subtitle=note or None,
        subtitle_align="left",
        border_style=colour,
        expand=False,
    )


def question(blank: Blank) -> str:
    """The prompt for one blank of a form."""
    labels = {choice.value: choice.label for choice in blank.choices}
    hints = [blank.description.rstrip("."), " / ".join(labels.values()) or blank.placeholder]
    kept = blank.default
    if isinstance(kept, bool):
        hints.append("yes / no")
        kept = "yes" if kept else "no"
    elif isinstance(kept, list):
        hints.append("several, with commas" if blank.most > 1 else "")
        kept = ", ".join(labels[value] for value in kept)
    if kept:
        hints.append(f"Enter keeps {kept}")
    elif not blank.required:
        hints.append("optional")
    hint = "; ".join(filter(None, hints))
    return f"  {blank.label} ({hint}): " if hint else f"  {blank.label}: "
