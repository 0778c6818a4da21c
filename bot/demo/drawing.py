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
from bot.demo.stage import Stage

_MARKUP = re.compile(
    r"\\(?P<literal>\W|_)|```(?:\w*\n)?(?P<block>.*?)\n?```|`(?P<code>[^`]+)`"
    r"|^(?P<lead>#{1,3}|-#) (?P<line>[^\n]+)|(?P<toggle>\*\*|~~|__|\*)"
    r"|<(?:@&?|#)(?P<id>\d+)>|<(?P<command>/[\w -]+):\d+>|<t:(?P<time>\d+)(?::\w)?>",
    re.DOTALL | re.MULTILINE,
)
_STYLES = {"**": "bold", "~~": "strike", "__": "underline", "*": "italic"}


def markdown(source: str, stage: Stage) -> Text:
    """The little of Discord's Markdown that cards use. Unlike CommonMark, it keeps line breaks."""
    text, styles, start = Text(), set[str](), 0
    for found in _MARKUP.finditer(source):
        style = " ".join(styles)
        text.append(source[start : found.start()], style)
        start = found.end()
        if found["toggle"]:
            styles ^= {_STYLES[found["toggle"]]}
        elif found["lead"]:
            line = markdown(found["line"], stage)
            line.stylize("dim" if found["lead"] == "-#" else "bold")
            text.append(line)
        elif found["id"] or found["command"]:
            text.append(found["command"] or stage.names().get(int(found["id"]), "@someone"), "blue")
        elif found["time"]:
            at = datetime.fromtimestamp(int(found["time"]) + stage.clock_lag, UTC)
            text.append(f"{at.astimezone():%H:%M}", "dim")
        else:
            text.append(
                found["literal"] or found["block"] or found["code"] or "",
                "cyan" if found["code"] else style,
            )
    return text.append(source[start:])


def message(sent: discord.Message, buttons: Mapping[int, str], note: str, stage: Stage) -> Panel:
    parts: list[RenderableType] = [markdown(sent.content, stage)] if sent.content else []
    colour = "grey50"
    for embed in sent.embeds:
        colour = str(embed.colour or colour)
        if embed.author.name:
            parts.append(Text(embed.author.name, "dim"))
        if embed.title:
            parts.append(markdown(f"**{embed.title}**", stage))
        if embed.description:
            parts.append(markdown(embed.description, stage))
        fields = [
            (each.inline, markdown(f"**{each.name}**\n{each.value}", stage))
            for each in embed.fields
        ]
        if across := [text for inline, text in fields if inline]:
            parts.append(Columns(across, padding=(0, 4)))
        parts += [text for inline, text in fields if not inline]
        if embed.footer.text:
            parts.append(Text(embed.footer.text, "dim"))
    parts += [Text(f"Attached: {each.filename} ({each.size:,} bytes)") for each in sent.attachments]
    if buttons:
        labels = [Text(f"[{n}] {label}", "reverse") for n, label in buttons.items()]
        parts.append(Columns(labels, padding=(0, 2)))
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
        clears = not blank.required and blank.kind != "checkbox"
        hints.append(f"Enter keeps {kept}{', - clears it' if clears else ''}")
    elif not blank.required:
        hints.append("optional")
    hint = "; ".join(filter(None, hints))
    return f"  {blank.label} ({hint}): " if hint else f"  {blank.label}: "
