"""A message before it is sent, its buttons, and Discord's limits on both."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple, NewType

import discord
from discord import ButtonStyle, ui

from bot.model.views import GmView, PlayerView, View
from bot.text import clip, length

_ID = re.compile(r"1:([a-z-]+):(\d{1,19})(?::(\d{1,4}))?(?:~[0-9a-f]+)?")
"""A form's id ends in `~` and random digits, which only make each opening's id different."""
ACROSS = 5
"""The most buttons in a row."""
DOWN = 5
"""The most rows of buttons and menus on a card."""
_IN_A_MENU = 25
_EMBED_LIMIT = 6000


class Action(StrEnum):
    """What a button or form does. The values are in the ids of posted buttons."""

    EFFORT = "effort"
    WEAPON = "weapon"
    LEAVE = "leave"
    ROLL_AGAIN = "again"
    GM_VIEW = "view"
    REVEAL = "reveal"
    REVEAL_DOOR = "reveal-door"
    TELL = "tell"
    NOTE = "note"
    NOT_HERE = "not-here"
    WORKS = "works"
    MY_RESULT = "result"
    LOG_PAGE = "log"
    DOOR_PAGE = "doors"
    TAKE_CROWBAR = "crowbar"
    RESET = "reset"
    ERASE = "erase"
    CANCEL = "cancel"
    MEANT = "meant"
    REOPEN = "reopen"
    HELP = "help"
    DETAILS = "details"
    NEW_DOOR = "new-door"
    SHOW = "show"
    LISTEN = "listen"
    TRAPS = "traps"
    PICK = "pick"
    FORCE = "force"
    BASH = "bash"
    OPEN = "open"
    SHUT = "shut"
    DISARM = "disarm"
    GO_THROUGH = "through"
    DOOR = "door"
    ENTER = "enter"
    TRY = "try"
    DISARM_ROLL = "disarm-roll"
    GO = "go"
    SEARCH = "search"
    PANEL = "panel"
    EXIT = "exit"
    ROOM_PAGE = "room"
    REVEAL_RESULT = "reveal-result"
    TELL_OTHERS = "tell-others"
    UNSEAT = "unseat"
    FORGET = "forget"
    UNDO = "undo"
    SETTING = "setting"

    EFFORT_FORM = "effort-form"
    WEAPON_FORM = "weapon-form"
    STATS_FORM = "stats-form"
    STRENGTH_FORM = "strength-form"
    TELL_FORM = "tell-form"
    NOTE_FORM = "note-form"
    LISTEN_FORM = "listen-form"
    TRAPS_FORM = "traps-form"
    PICK_FORM = "pick-form"
    BASH_FORM = "bash-form"
    DISARM_FORM = "disarm-form"
    DOOR_FORM = "door-form"
    DETAILS_FORM = "details-form"
    CHARACTER_FORM = "character-form"


class Button(NamedTuple):
    label: str
    action: Action
    number: int
    """What it acts on, which is usually an entry's `ref`."""
    style: ButtonStyle = ButtonStyle.secondary
    which: int = 0
    """Tells apart a card's buttons that have one action."""
    row: int | None = None

    @property
    def id(self) -> str:
        """The custom id that routes a press to its handler."""
        return custom_id(self.action, self.number, self.which)


class ButtonMenu(NamedTuple):
    """A drop-down list that stands for many buttons. Each choice's value is its button's id."""

    prompt: str
    choices: Sequence[Button]

    def select(self, menu_id: str) -> ui.Select[ui.View]:
        options = [
            discord.SelectOption(label=clip(choice.label, 100), value=choice.id)
            for choice in self.choices
        ]
        return ui.Select(custom_id=menu_id, placeholder=clip(self.prompt, 150), options=options)


class Colour(IntEnum):
    """The colour of an embed's edge."""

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
    """An embed's parts, as Markdown in which users' text is already escaped.

    Empty lines are left out.
    """

    title: str
    lines: Sequence[str] = ()
    fields: Sequence[Field] = ()
    colour: Colour = Colour.NEUTRAL
    footer: str = ""
    heading: str = ""

    def embed(self) -> discord.Embed:
        """Build the embed within Discord's limits.

        Whatever is too long is shortened, the description first, so that totals survive.
        """
        embed = discord.Embed(title=clip(self.title, 256), colour=int(self.colour))
        room = _EMBED_LIMIT - length(f"{embed.title}{self.footer}{self.heading}")
        for name, value, inline in self.fields[:25]:
            if room < 500:
                break
            short_name = clip(name, 256)
            short_value = clip(value, min(1024, room - 400))  # The rest is for the description.
            embed.add_field(name=short_name, value=short_value, inline=inline)
            room -= length(short_name + short_value)
        embed.description = fit(filter(None, self.lines), min(4096, room)) or None
        if self.footer:
            embed.set_footer(text=self.footer)
        if self.heading:
            embed.set_author(name=self.heading)
        return embed


PublicDrawing = NewType("PublicDrawing", Drawing)
"""A drawing that was made from players' views alone."""


@dataclass(frozen=True, slots=True)
class Card:
    """A message that has not been sent yet."""

    content: str | None = None
    drawing: Drawing | None = None
    buttons: Sequence[Button] = ()
    file: tuple[str, bytes] | None = None
    """An attachment's name and contents."""
    menus: Sequence[ButtonMenu] = ()

    def view(self) -> ui.View:
        view = ui.View(timeout=None)
        for button in self.buttons:
            label = clip(button.label, 80)
            view.add_item(
                ui.Button(style=button.style, label=label, custom_id=button.id, row=button.row)
            )
        for number, menu in enumerate(self.menus):
            view.add_item(menu.select(f"menu:{number}"))
        view.stop()  # Presses are routed by id, so discord.py need not keep it.
        return view


@dataclass(frozen=True, slots=True)
class PublicCard(Card):
    """A message for the table. Only this type can be sent where everyone sees it."""

    drawing: PublicDrawing | None = None


class PrivateCard(Card):
    """A message for one user."""


def public_drawing(
    views: Sequence[PlayerView], draw: Callable[[list[View]], Drawing]
) -> PublicDrawing:
    """Draw entries for the table. It takes no GM's view, so publishing one fails mypy."""
    return PublicDrawing(draw([view.content for view in views]))


def card_of(
    views: Sequence[PlayerView | GmView], draw: Callable[[list[View]], Drawing]
) -> PublicCard | PrivateCard:
    """One card of several entries. It is public only if players may see them all."""
    public = [view for view in views if isinstance(view, PlayerView)]
    if len(public) == len(views):
        return PublicCard(drawing=public_drawing(public, draw))
    return PrivateCard(drawing=draw([view.content for view in views]))


def verdict_colour(success: bool) -> Colour:
    return Colour.SUCCESS if success else Colour.FAILURE


def fit(lines: Iterable[str], most: int = 1024) -> str:
    """Join as many whole lines as fit in `most` characters, and count the rest."""
    lines = list(lines)
    text = "\n".join(lines)
    if length(text) <= most:
        return text
    kept = []
    room = most - len("\n… and 100,000 more")
    for line in lines:
        room -= length(line) + 1
        if room < 0:
            break
        kept.append(line)
    if not kept:
        return clip(text, most)
    return "\n".join([*kept, f"… and {len(lines) - len(kept):,} more"])


def in_rows(*groups: Sequence[Button]) -> list[Button]:
    """Lay buttons out with a new row for each group, unless that takes too many rows."""
    rows = [group[at : at + ACROSS] for group in groups for at in range(0, len(group), ACROSS)]
    if len(rows) > DOWN:
        return [button for row in rows for button in row][: ACROSS * DOWN]
    return [button._replace(row=number) for number, row in enumerate(rows) for button in row]


def in_menus(kind: str, choices: Sequence[Button], most: int) -> list[ButtonMenu]:
    """Split `choices` among menus titled `kind`, leaving out those past the first `most` menus."""
    parts = [choices[at : at + _IN_A_MENU] for at in range(0, len(choices), _IN_A_MENU)]
    if len(parts) == 1:
        return [ButtonMenu(kind, choices)]
    return [
        ButtonMenu(f"{kind}: {part[0].label} to {part[-1].label}", part) for part in parts[:most]
    ]


def pager(action: Action, number: int, *, more: bool, back: str, forward: str) -> list[Button]:
    buttons = []
    if number > 0:
        buttons.append(Button(back, action, number - 1))
    if more:
        buttons.append(Button(forward, action, number + 1))
    return buttons


def custom_id(action: Action, number: int, which: int = 0) -> str:
    """Build the id that Discord sends back when a button or form is used."""
    return f"1:{action}:{number}:{which}" if which else f"1:{action}:{number}"


class ButtonId(NamedTuple):
    """The parts of a button's or a form's custom id."""

    action: str = ""
    number: int = 0
    which: int = 0


def read_id(text: str) -> ButtonId:
    """Take a custom id apart. One that is not ours has no action."""
    found = _ID.fullmatch(text)
    if found is None or int(found[2]) >= 2**63:  # SQLite can look up none larger.
        return ButtonId()
    return ButtonId(found[1], int(found[2]), int(found[3] or 0))
