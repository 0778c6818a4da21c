"""Searches, of a room or of a door, and what they find."""

from enum import StrEnum
from typing import TypeAlias

from msgspec import Struct, field

from bot.model.rolls import Roll
from rules.oldschool import Method

ROOMLESS = 0
"""The id that stands for a table's one secret with no room."""


class Feature(Struct, frozen=True):
    """A secret that a search can find, with what makes it easier or harder."""

    what: str | None = None
    works: str | None = None
    target: int | None = None
    bonus: int = 0
    method: Method = Method.PERCENTILE
    """The method that `target` and `bonus` are counted in. They apply to no other."""
    modifier: int = 0
    """The modifier to a GURPS search."""
    found: bool = False


class SearchRoll(Struct, frozen=True):
    """One searcher's own roll, before it is judged against anything that is there."""

    who: str
    terms: dict[str, int]
    """What was counted, by name. The first is what the rest are added to."""
    roll: Roll
    unused: tuple[str, ...] = ()
    """Stats that this method does not count."""


class Source(StrEnum):
    """The kind of thing that was found, which says where its words are kept."""

    HERE = "here"  # The table's roomless feature.
    FEATURE = "feature"
    DOOR = "door"
    TRAP = "trap"
    SOUND = "sound"


class FindState(StrEnum):
    """How far a find has been passed on to a character who found it."""

    WAITING = "waiting"  # For the GM to decide.
    DISMISSED = "dismissed"
    NOTED = "noted"
    TOLD = "told"  # With the whole table.

    @property
    def known(self) -> bool:
        return self in (FindState.NOTED, FindState.TOLD)


class FindStatus(Struct, frozen=True, omit_defaults=True):
    """A find's words, and what has become of it. The log keeps only the words."""

    what: str | None = None
    works: str | None = None
    state: FindState | None = None
    """None for a miss, and for a find that no longer counts, such as one from before a reset."""
    explained: bool = False
    """Whether all who know of it have been told how it works."""


class Find(Struct, frozen=True):
    """One thing that was there, and every searcher's roll as judged against it."""

    source: Source
    rolls: tuple[Roll, ...]
    status: FindStatus = field(name="telling")
    id: int | None = None
    """The id of its door or secret, or `ROOMLESS`. It is None if nothing was prepared."""
    bonus: int = 0
    other_units: Method | None = None
    unapplied: bool = False
    """Whether its numbers were set in `other_units`, and so did not count for someone."""
    discovery_id: int | None = None
    """Where to look up who knows of it, once someone has found it."""

    @property
    def found(self) -> bool:
        return any(roll.success for roll in self.rolls)


class SearchedDoor(Struct, frozen=True):
    """The door that a whole party searched, and whether for its sound or for its trap."""

    name: str
    source: Source


class Search(Struct, frozen=True, tag="look"):
    """A search with its verdicts, which only a GM may see."""

    searchers: tuple[SearchRoll, ...] = field(name="looks")
    users: tuple[int, ...]
    finds: tuple[Find, ...]
    """What was there. With nothing prepared it holds an empty find, for the GM to make up."""
    refereed: bool
    """Whether a GM was seated, and so keeps the verdict."""
    purpose: str = ""
    party: bool = False
    skipped: tuple[str, ...] = ()
    wanted: tuple[str, ...] = ()
    """The stats that the skipped characters had none of."""
    more: int = 0
    """How many other things were found, past those that a card has room for."""
    door: SearchedDoor | None = None
    actors: tuple[int, ...] = ()
    """The searchers' ids. One who had yet to be saved has 0 here, and their id in the entry."""
    room: str | None = None
    """The room that the party was in."""

    def finders(self, find: Find) -> tuple[str, ...]:
        rolls = zip(self.searchers, find.rolls, strict=True)
        return tuple(searcher.who for searcher, roll in rolls if roll.success)


class HiddenSearch(Struct, frozen=True):
    """What the table sees of a hidden search: who made it, and for what."""

    who: str
    purpose: str = ""


class OpenSearch(Struct, frozen=True):
    """What the table sees of an open search: the searchers' own chances and dice."""

    searchers: tuple[SearchRoll, ...]
    party: bool
    purpose: str
    judged: bool
    """Whether the verdict is shown, because there is no GM to keep it."""
    door: SearchedDoor | None


SearchView: TypeAlias = HiddenSearch | OpenSearch | Search


class Note(Struct, frozen=True):
    """A find, as one player knows it."""

    source: Source
    what: str
    works: str | None
    door: str | None
    """The name of the door whose trap or sound it is."""
    told: bool
    """Whether the whole table knows of it."""
    ref: int | None
    """The search in which the player found it, or None if they only heard of it."""
    mark: int
    """A hash that tells it from that search's other notes. An index would count the finds."""
    may_tell: bool
    """Whether the player may pass it on to the table."""
    may_disarm: bool
