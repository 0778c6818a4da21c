"""What use cases return, each already cut to what its viewer may see.

What is for a GM alone holds the door, room or settings themselves. What a player may get is built
field by field.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from bot.model.doors import Door, DoorState, Room
from bot.model.searches import Feature, FindStatus, Note, Source
from bot.model.settings import Seat, System, TableSettings
from bot.model.sheet import Sheet
from bot.model.views import GmView, PlayerView, Revealed
from bot.model.ways import WayKey
from bot.text import name_hash
from rules.gurps import Approach, Construction, EffortOdds, Fatigue, MonsterCheck, Odds
from rules.oldschool import Chance, Feat

LineT = TypeVar("LineT")

NOBODY = 0
SOMEONE = "Someone"
"""These stand for a forgotten user's id and names."""


# The GM's dungeon


@dataclass(frozen=True, slots=True)
class PreparedDoor:
    """A door with all its secrets, and what only its table can say of it, for a GM."""

    door: Door
    description: str
    """Its strength, in the words of the table's system."""
    handle: int
    """The number by which a GM's button or menu names it, until the next import."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class RoomReport:
    """A room with its doors and secrets, for a GM."""

    room: Room
    doors: tuple[PreparedDoor, ...]
    features: tuple[Feature, ...]


KeyLine: TypeAlias = tuple[str | None, PreparedDoor | Feature | Room]
"""A room's name, and a door, a secret or a description that the key lists under it."""


@dataclass(frozen=True, slots=True)
class SecretsShown:
    """The secrets in a room, or the one with no room, for `/gm secret`."""

    room: str | None
    features: tuple[Feature, ...]
    replaced: str | None = None
    warnings: tuple[str, ...] = ()


# The log and /status


@dataclass(frozen=True, slots=True)
class Page(Generic[LineT]):
    """One page of the log or of the dungeon's key."""

    lines: tuple[LineT, ...]
    number: int
    more: bool
    room: int | None = None
    """The number by which a button names a room, if only that room's key is listed."""


@dataclass(frozen=True, slots=True)
class LoggedEntry:
    """One line of the log."""

    ref: int
    at: int
    view: PlayerView | GmView
    void: bool
    secret: bool = False
    """Whether the viewer is a GM who sees more of it than the table does."""
    monsters: MonsterCheck | None = None


@dataclass(frozen=True, slots=True)
class UndoneEntry:
    """An entry that was taken back, with its character's fatigue now."""

    ref: int
    view: PlayerView | GmView
    fatigue: Fatigue | None


@dataclass(frozen=True, slots=True)
class Tally:
    """One character's attempts at a door by one way."""

    who: str
    way: WayKey
    attempts: int
    fp_spent: int
    tires: bool = True


@dataclass(frozen=True, slots=True)
class DoorStatus:
    """One door in `/status`."""

    door: str
    description: str | None
    state: DoorState
    current: bool
    unseen: bool
    tallies: tuple[Tally, ...]


@dataclass(frozen=True, slots=True)
class CharacterStatus:
    """One character's fatigue in `/status`."""

    who: str
    fatigue: Fatigue
    unseen: bool


@dataclass(frozen=True, slots=True)
class Alert:
    """Something that a GM must act on, and the entry that caused it."""

    ref: int
    view: GmView
    monsters: MonsterCheck | None
    trap: str | None
    injury: int = 0
    """The injury done to a door that has no HP, so that the GM must say whether it breaks."""
    note: str | None = None
    """The GM's note on a door whose trap went off, which is the place for its damage."""


@dataclass(frozen=True, slots=True)
class Status:
    """All that `/status` shows."""

    system: System
    seats: tuple[Seat, ...]
    doors: tuple[DoorStatus, ...]
    characters: tuple[CharacterStatus, ...]
    latest: tuple[LoggedEntry, ...]
    claimable: bool
    room: str | None
    """The party's room, which only a GM is told."""
    alerts: tuple[Alert, ...]
    """A GM's latest."""


# The GM's panel


@dataclass(frozen=True, slots=True)
class PanelFind:
    """A find, and who knows of it. Its buttons name it as find `which` of the search `ref`."""

    number: int
    ref: int
    which: int
    source: Source
    status: FindStatus
    door: str | None
    """The name of the door whose trap or sound it is."""
    finders: tuple[str, ...]
    noted: tuple[str, ...]
    """The finders who have been passed a note of it."""
    stops: bool
    """Whether it is a trap at which its finders will stop the party."""


@dataclass(frozen=True, slots=True)
class Exit:
    """A way out of the party's room, for a GM."""

    name: str
    handle: int
    beyond: str | None = None
    """Where it leads, if the party can go through it now."""


@dataclass(frozen=True, slots=True)
class Panel:
    """All that a GM's panel shows."""

    here: RoomReport
    """With no name if the party is in no room, and then with only the current door."""
    rolls: tuple[LoggedEntry, ...]
    finds: tuple[PanelFind, ...]
    exits: tuple[Exit, ...]
    rooms: Mapping[str, int]
    """Those that a party in no room may be put in, each with its button's number."""
    moves: int
    """Changes whenever the party moves, so that a way out is not taken twice."""
    system: System
    alerts: tuple[Alert, ...]


# What an entry sends


@dataclass(frozen=True, slots=True)
class Offers:
    """What a card may offer to do at its door. No secret bears on any of it."""

    ways: tuple[WayKey, ...] = ()
    prepared: bool = False
    go_through: bool = False
    my_result: bool = False


@dataclass(frozen=True, slots=True)
class PublicEntry:
    """An entry for the table's card, with the earlier ones that the card shows too."""

    ref: int
    view: PlayerView
    gm_view: bool = False
    """Whether the card gets a **GM view** button."""
    revealed: bool = False
    stand_in: str | None = None
    offers: Offers = Offers()
    subject: int | None = None
    """What the card is about, if it is edited as play goes on. The number is never shown.

    It is a door's id, or for a room the negated id of the entry in which the party came in.
    """
    earlier: tuple[PlayerView, ...] = ()
    """Newest first."""
    forcers: tuple[Tally, ...] = ()
    """The tally at its door. It is empty if `view` says all that it would."""
    door: PlayerView | None = None
    """Its prepared door, as that stands now."""
    sprung: PlayerView | None = None
    """The trap that it set off, if the table is told of that at once."""
    searches: int = 0
    """How many searches a room's card covers."""


@dataclass(frozen=True, slots=True)
class GmEntry:
    """An entry for a GM's private card."""

    ref: int
    table_id: int
    view: GmView
    unseen: bool
    """Whether the table has no card of it, so that this one carries the players' buttons."""
    hides: tuple[Revealed, ...]
    """The reveals that would show the table more."""
    void: bool
    monsters: MonsterCheck | None
    note: str | None
    trap: str | None
    door: PreparedDoor | None
    """The entry's door as it stands now."""
    exit: int | None
    """Which of the door's rooms the party would go through to."""
    offers: Offers


@dataclass(frozen=True, slots=True)
class PendingAlerts:
    """The alerts that a GM has not been given yet."""

    refs: tuple[int, ...]
    alerts: tuple[Alert, ...]
    """The alerts of those `refs` that have not been undone."""
    more: int


@dataclass(frozen=True, slots=True)
class GmDelivery:
    """A GM's card that is to be sent away from the table, by DM or to a channel."""

    table_id: int
    card: GmEntry | Alert
    users: tuple[int, ...] = ()
    channel: int | None = None
    alerts: bool = False
    """Whether the card carries an alert, which then need not wait for these GMs."""


@dataclass(frozen=True, slots=True)
class Outgoing:
    """Everything that is to be sent once a use case has been committed."""

    table_id: int
    public: PublicEntry | None = None
    private: GmEntry | Panel | None = None
    delivery: GmDelivery | None = None
    note_waits: int | None = None
    """The `ref` of an unseen search whose note needs a public card to be read through."""
    notes: tuple[Note, ...] | None = None
    """What the caller's own search found, where they are told at once. Empty is a miss."""
    fatigue: tuple[PlayerView | GmView, ...] = ()
    """The changes that a `/rest` or `/fp` made."""
    undone: tuple[UndoneEntry, ...] = ()
    hides_command: bool = False
    """Whether the first reply must be private, as Discord shows a command above a public one."""


# Cards that Discord did not take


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


# Replies to one user


@dataclass(frozen=True, slots=True)
class SettingsShown:
    """A table's settings and GMs, for `/gm settings`."""

    settings: TableSettings
    seats: tuple[Seat, ...]
    inherited: bool
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class CharacterShown:
    """A saved character, for its player."""

    name: str
    sheet: Sheet
    active: bool
    fatigue: Fatigue
    saved: bool = True
    """False if there is no saved character, and these are only the stats that were typed."""

    @property
    def handle(self) -> int:
        """The number by which a button names it. A row's id would count everyone's characters."""
        return name_hash(self.name)


@dataclass(frozen=True, slots=True)
class SecretDoorOdds:
    """What `/odds` can say at a door of secret strength: only the character's own side."""

    who: str
    door: str
    approach: Approach | None = None
    strength: int | None = None


@dataclass(frozen=True, slots=True)
class ForceOdds:
    """The odds of forcing a door whose strength the viewer knows."""

    who: str
    door: str
    approach: Approach
    construction: Construction
    odds: Odds
    asked: EffortOdds | None
    best: EffortOdds | None


@dataclass(frozen=True, slots=True)
class FeatOdds:
    """The odds of a feat at a door whose strength the viewer knows."""

    who: str
    door: str
    strength: int | None
    feat: Feat
    modifier: int
    chance: Chance
    gives_way: bool


@dataclass(slots=True)
class Erased:
    """Counts of what was removed when a user was forgotten or a channel erased."""

    characters: int = 0
    tables: int = 0
    """Those that were deleted, and those that stay without the user."""
