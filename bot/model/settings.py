"""What a GM sets for a table."""

from enum import IntEnum, StrEnum
from typing import Self

from msgspec import Struct, structs

from rules.gurps import FAIRLY_SAFE
from rules.oldschool import TEST_TARGET, Method


class System(StrEnum):
    """The rules that a table plays by."""

    GURPS = "gurps"
    PERCENTILE = "percentile"


class Delivery(StrEnum):
    """How hidden results reach the GM."""

    BUTTON = "button"
    DM = "dm"
    CHANNEL = "channel"
    ALERTS = "alerts"


class Tell(StrEnum):
    """Whether the GM passes on a find, or its finder learns of it at once."""

    GM = "gm"
    AUTO = "auto"


class Reset(IntEnum):
    """How much `/gm reset` takes back. The value is in the confirming button's id."""

    GAME = 0
    ATTEMPTS = 1
    DUNGEON = 2


class TableSettings(Struct, frozen=True):
    """The values that `/gm settings` changes."""

    system: System = System.GURPS
    method: Method = Method.PERCENTILE
    test: int = TEST_TARGET
    monsters: int = FAIRLY_SAFE
    noise: bool = False
    stuck: bool = False
    delivery: Delivery = Delivery.BUTTON
    channel: int | None = None
    channel_for: tuple[int, ...] = ()
    """The GMs seated when `channel` was chosen. Delivery there lapses if one of them goes."""
    screen: bool = False
    monsters_die: int | None = None
    """The 6 of "1 in 6". With None, `monsters` is rolled on 3d6."""
    tell: Tell = Tell.GM

    @property
    def rating(self) -> tuple[int, int | None]:
        return self.monsters, self.monsters_die

    def unrated(self) -> Self:
        """Return these settings without the area's monster rating, which is a secret."""
        return structs.replace(self, monsters=FAIRLY_SAFE, monsters_die=None)

    @property
    def units(self) -> Method | None:
        """The old-school method that a modifier set now is counted in, or None for GURPS."""
        return self.method if self.system is System.PERCENTILE else None


class Seat(Struct, frozen=True):
    """A user or role that is a table's GM."""

    id: int
    is_role: bool = False

    @property
    def mention(self) -> str:
        return f"<@&{self.id}>" if self.is_role else f"<@{self.id}>"


def how_to_seat(claimable: bool) -> str:
    if claimable:
        return "`/gm claim` takes the seat."
    return "It holds an earlier GM's secrets, so a member with Manage Server must `/gm add` one."
