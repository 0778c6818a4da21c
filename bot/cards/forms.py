"""Forms. Each blank is read by the option of its name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import discord

from bot.cards.buttons import Action, custom_id


class Blank(NamedTuple):
    name: str
    label: str
    example: str
    required: bool = False
    default: str | None = None


@dataclass(frozen=True, slots=True)
class Form:
    title: str
    action: Action
    number: int
    blanks: Sequence[Blank]
    which: int = 0

    def modal(self) -> discord.ui.Modal:
        modal = discord.ui.Modal(
            title=self.title, custom_id=custom_id(self.action, self.number, self.which)
        )
        for blank in self.blanks:
            box: discord.ui.TextInput[Any] = discord.ui.TextInput(
                custom_id=blank.name,
                placeholder=blank.example,
                required=blank.required,
                default=blank.default,
            )
            modal.add_item(discord.ui.Label(text=blank.label, component=box))
        modal.stop()  # Answers are routed by id, so discord.py need not keep it.
        return modal
