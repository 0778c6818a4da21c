"""Cards that are owed. Only a reference is kept, and a card that was missed is drawn afresh."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from bot.model.results import Outgoing
from bot.model.views import GmView, PlayerView


class Part(IntEnum):
    """Which of an action's cards is meant. The numbers are stored, and give the cards' order."""

    PANEL = 1
    GM = 2
    NOTE_WAITS = 3
    TABLE = 4
    REVEAL = 5
    NOTES = 6
    FATIGUE = 7
    UNDO = 8
    DELIVERY = 9
    """A GM's copy, by DM or in their channel. If it is missed, they are only told so."""


class Owed(NamedTuple):
    """A reference to a card that is still to be shown."""

    table_id: int
    user_id: int
    """Whose next command brings it, if it is missed."""
    asked: int
    """The id of the interaction that it answers."""
    part: Part
    ref: int
    """The `ref` of the entry that it shows."""
    digest: int
    """A hash of what was typed or pressed, by which the same again is known."""


@dataclass(frozen=True, slots=True)
class Redrawn:
    """What a missed card shows now."""

    owed: Owed
    outgoing: Outgoing | None = None
    fatigue: tuple[PlayerView | GmView, ...] = ()
