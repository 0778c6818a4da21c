"""One user's visit to one table."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from msgspec import structs

from bot.errors import Refusal
from bot.model.records import Before, Entry, Record, Sight
from bot.model.settings import Delivery, Seat, TableSettings
from bot.store import Store
from bot.store.actors import Actor
from bot.store.characters import Player
from bot.store.tables import TableState
from bot.table.secrets.sight import has_secret
from rules.dice import Dice

STALE = "That card is out of date: what it refers to was reset, removed or erased."
_DEFAULTS = TableSettings()


@dataclass(frozen=True, slots=True)
class Visit:
    ref: int
    """The interaction's id."""
    at: int
    table_id: int
    user_id: int
    name: str
    guild_id: int | None = None
    parent_id: int | None = None
    roles: frozenset[int] = frozenset()
    manages_server: bool = False

    @property
    def server_id(self) -> int:
        """Where this user's characters live."""
        return self.guild_id or self.table_id


class Table:
    def __init__(self, store: Store, visit: Visit, dice: Dice) -> None:
        self.store, self.visit, self.dice = store, visit, dice
        self.id = visit.table_id
        stored = store.tables.get(self.id)
        self.state = stored or TableState(self.id, visit.parent_id)
        self._saved = stored and replace(stored)
        parent_id = self.state.parent_id
        self.seats = store.tables.seats(self.id) or (
            store.tables.seats(parent_id) if parent_id else ()
        )
        self.is_gm = any(self._holds(seat) for seat in self.seats)

    def _holds(self, seat: Seat) -> bool:
        return seat.id in self.visit.roles if seat.is_role else seat.id == self.visit.user_id

    @cached_property
    def player(self) -> Player | None:
        """The visitor as last stored. `bot.table.people.actors` keeps it current."""
        return self.store.players.get(self.id, self.visit.user_id)

    @property
    def settings(self) -> TableSettings:
        settings, parent_id = self.state.settings, self.state.parent_id
        if settings is None and parent_id and (parent := self.store.tables.get(parent_id)):
            settings = parent.settings
        if settings and not {seat.id for seat in self.seats}.issuperset(settings.channel_for):
            delivery = Delivery.DM if settings.delivery is Delivery.DM else Delivery.BUTTON
            return structs.replace(settings, delivery=delivery, channel=None, channel_for=())
        return settings or _DEFAULTS

    def save(self) -> None:
        """Write `state` if it has changed. Rows that belong to the table need this first."""
        if self.state != self._saved:
            self.store.tables.save(self.state)
            self._saved = replace(self.state)

    @contextmanager
    def changing(self) -> Iterator[Self]:
        """For a use case that writes. The table's own row is saved here, and nowhere else."""
        if self._saved is None:  # Its other rows hang from this one.
            self.save()
        yield self
        self.save()

    def require_gm(self) -> None:
        if not self.is_gm:
            way = "" if self.seats else " Nobody is yet: `/gm claim` takes the seat."
            raise Refusal(f"Only this table's GM can do that.{way}")

    def sight(self, hidden: bool | None, *, by_default: bool = False) -> Sight:
        """How much the table will see of this user's roll."""
        if hidden is None:
            hidden = by_default or (self.is_gm and self.settings.screen)
        if not hidden:
            return Sight.OPEN
        if self.is_gm:
            return Sight.UNSEEN
        self.require_audience()
        return Sight.SCREENED

    def require_audience(self) -> None:
        if not self.seats:
            raise Refusal(
                "A hidden roll goes to the GM, and this table has none. "
                "Have the GM type `/gm claim`, or roll openly with `hidden:no`."
            )

    def write(
        self,
        record: Record,
        sight: Sight = Sight.OPEN,
        *,
        actor: Actor | None = None,
        door_id: int | None = None,
        before: Before | None = None,
    ) -> Entry:
        visit, actor_id = self.visit, actor.id if actor else None
        entry = Entry(
            self.id, visit.ref, visit.at, visit.user_id, sight, record, actor_id, door_id, before
        )
        self.state.has_secrets |= has_secret(entry)
        self.save()
        self.store.ledger.save(entry)
        return entry

    def entry(self, ref: int) -> Entry:
        """The entry behind a button pressed at this table, whoever may see it."""
        entry = self.store.ledger.by_ref(ref)
        if entry is None or entry.table_id != self.id:
            raise Refusal(STALE)
        return entry

    def visible_entry(self, ref: int) -> Entry:
        """As `entry`, if the visitor could have been shown its card."""
        entry = self.entry(ref)
        if entry.sight is Sight.UNSEEN:
            self.require_gm()
        return entry

    def entry_for_gm(self, ref: int) -> "tuple[Table, Entry]":
        """The entry behind a GM's button, with its table: the card may have been delivered."""
        entry = self.store.ledger.by_ref(ref)
        if entry is None:
            raise Refusal(STALE)
        home = self
        if entry.table_id != self.id:
            home = Table(self.store, replace(self.visit, table_id=entry.table_id), self.dice)
        home.require_gm()
        return home, entry
