"""The ledger's entries, secrets and all. Cards see only views of them: see `table.visibility`."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from msgspec import Struct, field

from bot.model.doors import Condition, DoorSpec
from bot.model.rolls import Everyday, Level
from bot.model.searches import Search
from bot.model.sheet import Sheet
from bot.model.views import Notice, Revealed
from bot.model.ways import AttemptResult, FeatTerms, Verdict, WayKey
from rules.gurps import Fatigue, MonsterCheck


class Visibility(StrEnum):
    """How much of an entry the table sees."""

    OPEN = "open"
    SCREENED = "screened"  # A player's hidden roll: that it was made.
    UNSEEN = "unseen"  # A GM's hidden roll: nothing.


class AttemptRecord(Struct, frozen=True, tag="attempt"):
    """One attempt at a door, as it is stored."""

    verdict: Verdict
    result: AttemptResult = field(name="deed")
    secret: bool
    """Whether the door's strength was secret at the time."""
    note: str | None
    watched: bool
    """Whether a house rule was on that may give the GM more to see."""
    monsters: MonsterCheck | None
    npc: bool = False
    """Whether a GM's character made it, whose remaining FP are private."""


class RoomRecord(Struct, frozen=True, tag="room"):
    """The party's entering a room, with the doors that it could see."""

    names: tuple[str, ...]
    ids: tuple[int, ...]
    more: int
    text: str | None = None
    """The room's description for the table."""
    outside: bool = False
    """Whether the party went out of a room into no other."""
    room: str | None = None
    """Its name, which only a GM sees."""
    open: tuple[int, ...] = ()
    """The places in `names` of the doors that stood open."""
    came_by: str | None = None
    """The door that the party came in by, as it is called on this side."""
    again: bool = False
    """Whether the party had been there before."""
    passage: bool = False
    """Whether the place that it entered is a passage, or with `outside` the one that it left."""


Record: TypeAlias = AttemptRecord | Search | RoomRecord | Everyday | Notice


class Helpers(Struct, frozen=True, omit_defaults=True):
    """Those who heave with a character."""

    st: int = 0
    """The total ST of those who were given as numbers."""
    strongest: int = 0
    """The highest of those numbers."""
    actors: tuple[int, ...] = ()
    """The ids of those who were named, whose ST is looked up afresh for each attempt."""


class AttemptTerms(Struct, frozen=True, omit_defaults=True):
    """What was typed for an attempt, which a retry repeats. None is "not typed"."""

    stats: Sheet = Sheet()
    """The typed stats that differ from the character's own."""
    level: Level | None = None
    """A typed skill level, if it differs from the character's own."""
    modifier: int | None = None
    helpers: Helpers | None = None
    blows: int | None = None
    feat: FeatTerms | None = None
    visibility: Visibility = Visibility.OPEN
    ref: int = 0
    """The interaction that last used them. A stat that is saved after it replaces theirs."""


class Tries(Struct, frozen=True):
    """The count and cost of one character's attempts at one door, by one way."""

    attempts: int = 0
    fp_spent: int = 0
    first_entry: int = 0
    last_entry: int = 0
    terms: AttemptTerms | None = None
    """Those of the last attempt that the table knows of."""
    unseen_terms: AttemptTerms | None = None
    """Those of a GM's hidden attempt since then."""


class DoorSnapshot(Struct, frozen=True):
    """A door, and the table's place at it, as they stood before an entry."""

    way: WayKey | None = field(name="system")
    """The way that was tried, or None if the entry was no attempt."""
    tries: Tries
    met: int | None
    last_door: int | None
    last_hidden_door: int | None
    current_door: int | None
    hidden_door: int | None
    opened: bool
    condition: Condition = Condition()
    became: Condition | None = None
    """The door's condition afterwards, if the entry changed it."""
    spec: DoorSpec | None = None
    """An unnamed door's earlier spec, if the entry changed it."""

    @property
    def after(self) -> Condition:
        return self.became or self.condition


class UndoSnapshot(Struct, frozen=True):
    """How things stood before an entry, which is what `/undo` puts back."""

    fatigue: Fatigue
    door: DoorSnapshot | None = None
    typed: Sheet | None = None


@dataclass(slots=True)
class Entry:
    """One row of the ledger: a roll or a change, and who may see it."""

    table_id: int
    ref: int
    """The id of the interaction that made it, and all that a button says of it.

    Row ids would let players count hidden rolls.
    """
    at: int
    user_id: int
    visibility: Visibility
    record: Record
    actor_id: int | None = None
    door_id: int | None = None
    before: UndoSnapshot | None = None
    stand_in: str | None = None
    """The name of the GM who rolled for someone else's character."""
    trap: str | None = None
    """The trap that went off because of this entry."""
    revealed: Revealed = Revealed.NO
    void: bool = False
    id: int = 0

    @property
    def monsters(self) -> MonsterCheck | None:
        return self.record.monsters if isinstance(self.record, AttemptRecord) else None

    @property
    def result(self) -> AttemptResult | None:
        return self.record.result if isinstance(self.record, AttemptRecord) else None

    @property
    def search(self) -> Search | None:
        search = self.result or self.record
        return search if isinstance(search, Search) else None
