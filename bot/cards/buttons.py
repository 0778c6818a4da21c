"""Buttons and their ids. An id is `version:action:number[:which]`."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from discord import ButtonStyle

_ID = re.compile(r"1:([a-z-]+):(\d{1,19})(?::(\d{1,4}))?(?:~[0-9a-f]+)?")
"""A form's id ends in `~` and random digits, which only make each opening's id different."""
ACROSS = DOWN = 5
_IN_A_MENU = 25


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
    """A button on a card."""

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


def custom_id(action: Action, number: int, which: int = 0) -> str:
    """Build the id that Discord sends back when a button or form is used."""
    return f"1:{action}:{number}:{which}" if which else f"1:{action}:{number}"


def read_which(text: str | None) -> int:
    """The `which` part of a custom id, or 0 if it has none."""
    found = _ID.fullmatch(text or "")
    return int(found[3] or 0) if found else 0


def read_id(text: str) -> tuple[str, int] | None:
    """The action and number in a custom id, or None if the id is not ours."""
    found = _ID.fullmatch(text)
    return (found[1], int(found[2])) if found and int(found[2]) < 2**63 else None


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
    """The buttons that lead to the pages before and after page `number`."""
    earlier = [Button(back, action, number - 1)] if number else []
    return earlier + ([Button(forward, action, number + 1)] if more else [])
