"""The ways past a door. Each has a *deed*: all that came of one attempt, as it is stored."""

from enum import StrEnum
from typing import Generic, TypeAlias, TypeVar

from msgspec import Struct

from bot.model.searches import Search
from bot.model.ways.bashing import Bashed
from bot.model.ways.feats import FeatTried
from bot.model.ways.forcing import Forced
from bot.model.ways.picking import Picked

Detail = TypeVar("Detail")


class WayKey(StrEnum):
    """In the order of a door's buttons. The values are stored."""

    LISTEN = "listen"
    TRAPS = "traps"
    PICK = "pick"
    FORCE = "gurps"
    FEAT = "percentile"
    BASH = "bash"


Deed: TypeAlias = Forced | FeatTried | Picked | Bashed | Search


class Verdict(Struct, frozen=True):
    """What anyone standing by can tell, whatever the way."""

    way: WayKey
    who: str
    door: str
    attempts: int
    fp_spent: int
    opened: bool


class AttemptView(Struct, Generic[Detail], frozen=True):
    verdict: Verdict
    detail: Detail
    """As much of the deed as this viewer may see."""
    earlier: tuple[int, ...] = ()
