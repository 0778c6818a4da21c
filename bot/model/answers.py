"""What use cases hand back, each already cut to what its viewer may see."""

from dataclasses import dataclass

from bot.model.doors import DoorState
from bot.model.settings import Seat, System, TableSettings
from bot.model.sheet import Sheet
from bot.model.views import View
from rules.gurps import Approach, Construction, EffortOdds, Fatigue, MonsterCheck, Odds
from rules.oldschool import Chance, Feat


@dataclass(frozen=True, slots=True)
class PublicEntry:
    """An entry, for the table."""

    ref: int
    view: View
    gm_view: bool = False
    revealed: bool = False


@dataclass(frozen=True, slots=True)
class GmEntry:
    """An entry, for a GM."""

    ref: int
    table_id: int
    view: View
    unseen: bool
    """The table has no card of it, so this one carries the buttons."""
    hides_roll: bool
    hides_door: bool
    void: bool
    monsters: MonsterCheck | None
    note: str | None


@dataclass(frozen=True, slots=True)
class Push:
    """Where a GM's card is delivered."""

    card: GmEntry
    users: tuple[int, ...] = ()
    channel: int | None = None


@dataclass(frozen=True, slots=True)
class Rolled:
    table_id: int
    public: PublicEntry | None = None
    private: GmEntry | None = None
    push: Push | None = None
    note_waits: bool = False
    """A note was passed on a search that has no public message to read it through."""


@dataclass(frozen=True, slots=True)
class LoggedEntry:
    ref: int
    at: int
    view: View
    void: bool
    secret: bool = False
    """The viewer is a GM, and sees more of it than the table does."""
    monsters: MonsterCheck | None = None


@dataclass(frozen=True, slots=True)
class LogPage:
    lines: tuple[LoggedEntry, ...]
    number: int
    more: bool


@dataclass(frozen=True, slots=True)
class UndoneEntry:
    view: View
    hidden: bool
    fatigue: Fatigue | None


@dataclass(frozen=True, slots=True)
class Tally:
    who: str
    attempts: int
    fp_spent: int


@dataclass(frozen=True, slots=True)
class DoorStatus:
    door: str
    description: str | None
    state: DoorState
    current: bool
    unseen: bool
    tallies: tuple[Tally, ...]


@dataclass(frozen=True, slots=True)
class CharacterStatus:
    who: str
    fatigue: Fatigue
    unseen: bool


@dataclass(frozen=True, slots=True)
class Status:
    system: System
    seats: tuple[Seat, ...]
    doors: tuple[DoorStatus, ...]
    characters: tuple[CharacterStatus, ...]
    latest: tuple[LoggedEntry, ...]


@dataclass(frozen=True, slots=True)
class PreparedDoor:
    name: str
    description: str
    secret: bool
    note: str | None
    state: DoorState
    shown: bool


@dataclass(frozen=True, slots=True)
class DoorList:
    doors: tuple[PreparedDoor, ...]
    number: int
    more: bool


@dataclass(frozen=True, slots=True)
class SettingsShown:
    settings: TableSettings
    seats: tuple[Seat, ...]
    inherited: bool


@dataclass(frozen=True, slots=True)
class CharacterShown:
    id: int
    name: str
    sheet: Sheet
    active: bool
    fatigue: Fatigue


@dataclass(frozen=True, slots=True)
class SecretDoorOdds:
    """A player's own side of the sum, in either system."""

    who: str
    door: str
    approach: Approach | None = None
    strength: int | None = None


@dataclass(frozen=True, slots=True)
class ForceOdds:
    who: str
    door: str
    approach: Approach
    construction: Construction
    odds: Odds
    asked: EffortOdds | None
    best: EffortOdds | None


@dataclass(frozen=True, slots=True)
class FeatOdds:
    who: str
    door: str
    strength: int | None
    feat: Feat
    modifier: int
    chance: Chance
