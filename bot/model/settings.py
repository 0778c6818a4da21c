"""What a GM sets for a table."""

from enum import IntEnum, StrEnum
from typing import Self

from msgspec import Struct, structs

from rules.gurps import FAIRLY_SAFE
from rules.oldschool import TEST_TARGET, Method


class System(StrEnum):
    GURPS = "gurps"
    PERCENTILE = "percentile"


class Delivery(StrEnum):
    BUTTON = "button"
    DM = "dm"
    CHANNEL = "channel"
    ALERTS = "alerts"


class Tell(StrEnum):
    """Who passes on a find."""

    GM = "gm"
    AUTO = "auto"


class Reset(IntEnum):
    """The value is in the confirming button's id."""

    GAME = 0
    ATTEMPTS = 1
    DUNGEON = 2


class TableSettings(Struct, frozen=True):
    system: System = System.GURPS
    method: Method = Method.PERCENTILE
    test: int = TEST_TARGET
    monsters: int = FAIRLY_SAFE
    noise: bool = False
    stuck: bool = False
    delivery: Delivery = Delivery.BUTTON
    channel: int | None = None
    channel_for: tuple[int, ...] = ()
    """The seats when the channel was chosen. They can read it, so it lapses if one of them goes."""
    screen: bool = False
    monsters_die: int | None = None
    """The 6 of "1 in 6". With None, `monsters` is rolled on 3d6."""
    tell: Tell = Tell.GM

    def unrated(self) -> Self:
        """Without the area's rating, which is a secret."""
        return structs.replace(self, monsters=FAIRLY_SAFE, monsters_die=None)

    @property
    def units(self) -> Method | None:
        """What a modifier that is set now is counted in. None is GURPS."""
        return self.method if self.system is System.PERCENTILE else None


class Seat(Struct, frozen=True):
    id: int
    is_role: bool = False

    @property
    def mention(self) -> str:
        return f"<@&{self.id}>" if self.is_role else f"<@{self.id}>"


def how_to_seat(claimable: bool) -> str:
    """Advice for a table with no GM."""
    if claimable:
        return "`/gm claim` takes the seat."
    return "It holds an earlier GM's secrets, so a member with Manage Server must `/gm add` one."


class Feature(Struct, frozen=True):
    """Something to find, and the circumstances."""

    what: str | None = None
    works: str | None = None
    target: int | None = None
    bonus: int = 0
    method: Method = Method.PERCENTILE
    """The Target and bonus are in this method's units, and apply to no other."""
    modifier: int = 0
    """For a GURPS search."""
    found: bool = False
