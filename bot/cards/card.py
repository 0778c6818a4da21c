"""A message before it is sent, and Discord's limits on one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import Any, NamedTuple

import discord

from bot.cards.buttons import ACROSS, Button, custom_id
from bot.text import clip, length

_WHOLE = 6000
_ROW, _BUTTON = discord.ComponentType.action_row.value, discord.ComponentType.button.value


class Colour(IntEnum):
    SUCCESS = 0x2E9E5B
    FAILURE = 0xC8553D
    NEUTRAL = 0x7A869A
    SCREEN = 0x8B5CF6


class Field(NamedTuple):
    name: str
    value: str
    inline: bool = True


@dataclass(frozen=True, slots=True)
class Drawing:
    """An embed's parts, as Markdown in which users' text is already escaped."""

    title: str
    lines: Sequence[str] = ()
    fields: Sequence[Field] = ()
    colour: Colour = Colour.NEUTRAL
    footer: str = ""
    heading: str = ""

    def embed(self) -> discord.Embed:
        """Whatever is too long is shortened, the description first, so that totals survive."""
        embed = discord.Embed(title=clip(self.title, 256), colour=int(self.colour))
        room = _WHOLE - length(f"{embed.title}{self.footer}{self.heading}")
        for name, value, inline in self.fields[:25]:
            if room < 500:
                break
            fitted = clip(name, 256), clip(value, min(1024, room - 400))
            embed.add_field(name=fitted[0], value=fitted[1], inline=inline)
            room -= length("".join(fitted))
        embed.description = fit(filter(None, self.lines), min(4096, room)) or None
        if self.footer:
            embed.set_footer(text=self.footer)
        if self.heading:
            embed.set_author(name=self.heading)
        return embed


@dataclass(frozen=True, slots=True)
class Card:
    content: str | None = None
    drawing: Drawing | None = None
    buttons: Sequence[Button] = ()
    file: tuple[str, bytes] | None = None

    def view(self) -> discord.ui.View:
        return _Buttons(self.buttons)


class _Buttons(discord.ui.View):
    """Only a layout. Presses are routed by id, so discord.py need not build or keep live items."""

    def __init__(self, buttons: Sequence[Button]) -> None:
        super().__init__(timeout=None)
        self._buttons = buttons
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        rows: dict[int, list[dict[str, object]]] = defaultdict(list)
        for number, (label, action, ref, style, which, row) in enumerate(self._buttons):
            rows[number // ACROSS if row is None else row].append(
                {
                    "type": _BUTTON,
                    "style": style.value,
                    "label": clip(label, 80),
                    "custom_id": custom_id(action, ref, which),
                }
            )
        return [{"type": _ROW, "components": row} for row in rows.values()]


class PublicCard(Card):
    """For the table. Only this type can be sent where everyone sees it."""


class PrivateCard(Card):
    """For one user."""


def fit(lines: Iterable[str], most: int = 1024) -> str:
    """As many whole lines as there is room for, and a count of the rest."""
    lines = list(lines)
    text = "\n".join(lines)
    if length(text) <= most:
        return text
    kept, room = [], most - len("\n… and 100,000 more")
    for line in lines:
        room -= length(line) + 1
        if room < 0:
            break
        kept.append(line)
    return (
        "\n".join([*kept, f"… and {len(lines) - len(kept):,} more"]) if kept else clip(text, most)
    )


def percent(chance: Fraction, decimals: int = 1) -> str:
    """Rounding never passes off a near certainty as a certainty."""
    least = 10.0**-decimals
    value = chance.numerator * 100 / chance.denominator
    if chance != 1 and value > 100 - least:
        return f"over {100 - least:.{decimals}f}%"
    if chance and value < least:
        return f"under {least:.{decimals}f}%"
    return f"{value:.{decimals}f}%"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def verdict_colour(success: bool) -> Colour:
    return Colour.SUCCESS if success else Colour.FAILURE
