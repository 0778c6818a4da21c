"""The interface that every way past a door implements, and the simplest way: just trying it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from bot.errors import Refusal
from bot.model.doors import Condition, Door, DoorSpec
from bot.model.params import AttemptParams
from bot.model.records import AttemptTerms, Tries, Visibility
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.traits import DoorSkill
from bot.model.ways import AttemptResult, OpenTried, WayKey
from bot.store.people import Actor
from bot.table.doors import is_inside
from bot.table.stats import remember, sheet_of
from bot.table.table import Table
from rules.gurps import Fatigue


@dataclass(frozen=True, slots=True)
class AttemptContext:
    """Who is trying which door by which way, and on what terms."""

    way: WayKey
    actor: Actor
    door: Door
    tries: Tries
    """This actor's earlier attempts at this door by this way."""
    params: AttemptParams
    """What was typed for this attempt."""
    terms: AttemptTerms
    """Those of the attempt that it repeats, with the changes that `params` make."""
    stored_stats: Sheet
    """The actor's remembered stats, before anything typed for this attempt."""
    stored_spec: DoorSpec
    """The door's description, before anything typed for this attempt."""

    @property
    def visibility(self) -> Visibility:
        return self.terms.visibility

    @property
    def modifier(self) -> int:
        return self.terms.modifier or 0

    @property
    def stats(self) -> Sheet:
        """The stats to roll with, without the saved skills and attacks."""
        return sheet_of(self.actor, self.terms.stats, lists=False)

    @property
    def fatigue(self) -> Fatigue:
        """The actor's fatigue, against their saved maximum FP, or else a typed one."""
        character = self.actor.character
        maximum = character.stats.fp if character else None
        if maximum is None:
            maximum = self.stats.fp
        return self.actor.fatigue if maximum is None else self.actor.fatigue.with_maximum(maximum)


@dataclass(frozen=True, slots=True)
class Effects:
    """The changes that an attempt makes to the door and the actor.

    A way only returns them. `bot.table.use_cases.attempts` applies them.
    """

    opened: bool = False
    condition: Condition | None = None
    """The door's new condition, if anything but opening it changed that."""
    fatigue: Fatigue | None = None
    fp_cost: int = 0
    monster_check: bool = False
    """Whether its noise brings a check for wandering monsters, by the table's house rules."""
    spec: DoorSpec | None = None
    """An unnamed door's new description, if what was typed changed it."""
    springs: bool = False
    """Whether it sets off the door's trap, other than by opening the door."""
    counted: bool = True
    """Whether it counts as an attempt, and so makes the next one a retry."""
    tried: bool = True
    """Whether anything at all was rolled or spent."""


class MissingStat(Refusal):
    """A refusal for want of a stat, which the way's form then asks for."""

    def __init__(
        self, way: WayKey, system: System, message: str, known: Sheet | None = None
    ) -> None:
        super().__init__(message)
        self.way = way
        self.system = system
        self.known = known or Sheet()
        """The stats that the form need not ask for."""


class Way(ABC):
    """One way past a door: where it is offered, and how it is attempted."""

    key: ClassVar[WayKey]
    system: ClassVar[System | None] = None
    """The game system that the way belongs to, or None if it serves both."""
    hidden_by_default: ClassVar[bool] = False
    skill: ClassVar[DoorSkill | None] = None
    """The skill that it rolls against, if it has one."""
    main_stat: ClassVar[str | None] = None
    """The field of a `Sheet` that it rolls with, if it has no skill."""
    descriptions: ClassVar[tuple[str, ...]] = ()
    """The doors to offer a line that names none, each as it would be typed."""

    def needs(self, spec: DoorSpec) -> str | None:  # noqa: ARG002
        """Return a message asking for what an unnamed door's description lacks, or None."""
        return None

    def is_offered(self, door: Door) -> bool:
        """Return whether a shut door's card has this way's button. No secret may bear on it."""
        if door.spec.secret:
            return True
        needless = self.key.gets_past and door.opens_freely
        return self.suits(door) and not needless

    def suits(self, door: Door) -> bool:
        """Return whether this way is of any use at a door whose strength is known."""
        return door.name is not None or self.needs(door.spec) is None

    def restates(self, typed: AttemptTerms) -> bool:
        """Return whether a typed line gives the way's skill or main stat, and so starts afresh."""
        stat = getattr(typed.stats, self.main_stat) if self.main_stat else typed.level
        return stat is not None

    def typed_terms(
        self, table: Table, actor: Actor, _: Door, params: AttemptParams, /
    ) -> AttemptTerms:
        """Return what `params` give for a retry to repeat, remembering any unsaved stat."""
        remember(table, actor, params.terms.stats)
        return params.terms

    @abstractmethod
    def attempt(self, table: Table, context: AttemptContext, /) -> tuple[AttemptResult, Effects]:
        """Roll one attempt, and return its result with the changes that it makes."""


class Opening(Way):
    """The way of `/open`. A door that will not open gives no sign of what holds it."""

    key = WayKey.OPEN

    def needs(self, _: DoorSpec) -> str:
        return (
            "`/open` is for one that the GM has prepared. To mark another open, use `/door open`."
        )

    def is_offered(self, door: Door) -> bool:
        return door.name is not None

    def attempt(self, table: Table, context: AttemptContext) -> tuple[OpenTried, Effects]:
        return OpenTried(), Effects(opened=simply_opens(table, context.door))


def simply_opens(table: Table, door: Door) -> bool:
    """Return whether a shut door opens with no roll, from where the party stands."""
    return door.opens_freely or is_inside(table, door)


def stuck_gives_way(table: Table, door: Door) -> bool:
    """Return whether the house rule for stuck doors is on, and may be used at this door."""
    return table.settings.stuck and not door.spec.unyielding


def system_at(table: Table, door: Door | None) -> System:
    """Return the game system in use at a door.

    That is the table's, unless the door is unnamed and was described in the other's terms.
    """
    if door is None or door.name or not door.spec.described:
        return table.settings.system
    return System.PERCENTILE if door.spec.feat else System.GURPS
