"""What a GM sets for a table."""

from enum import StrEnum

from msgspec import Struct

from rules.gurps import FAIRLY_SAFE
from rules.oldschool import TEST_TARGET, Method


class System(StrEnum):
    GURPS = "gurps"
    PERCENTILE = "percentile"


class Delivery(StrEnum):
    BUTTON = "button"
    DM = "dm"
    CHANNEL = "channel"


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


class Seat(Struct, frozen=True):
    id: int
    is_role: bool = False

    @property
    def mention(self) -> str:
        return f"<@&{self.id}>" if self.is_role else f"<@{self.id}>"


class Feature(Struct, frozen=True):
    """What there is to find here, and the circumstances."""

    what: str | None = None
    works: str | None = None
    target: int | None = None
    bonus: int = 0
    method: Method = Method.PERCENTILE
    """The Target and bonus are in this method's units, and apply to no other."""
