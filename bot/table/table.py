"""A table as one interaction finds it: its state, its GMs, and the user who is calling."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Door
from bot.model.records import Entry, Record, UndoSnapshot, Visibility
from bot.model.settings import Delivery, Seat, TableSettings, how_to_seat
from bot.store import Store
from bot.store.people import Actor, Player
from bot.store.tables import TableState
from bot.text import key, listed, quote
from rules.dice import Dice

STALE = "That card is out of date: what it refers to was reset, removed or erased."
_CONFIRM_WITHIN = 15 * 60_000 << 22  # A Discord id starts with its time in milliseconds.


class FirstSight(Refusal):
    """A request would show the table something new. The GM is asked, and it is then run again."""


class FirstSights:
    """What one use case is about to show the table, of all that a GM has kept from it.

    Whatever marks a door or a character as met adds it here, so no command can forget to ask.
    """

    def __init__(self, answer: bool | None) -> None:
        self._answer = answer
        """Whether the GM has agreed to show them, or None if they have not been asked."""
        self._names: list[str] = []
        self._meant: set[str] = set()

    def add(self, name: str) -> None:
        self._names.append(name)

    def allow(self, name: str) -> None:
        """Note that the GM plainly means to show this name, as by typing the whole of it."""
        self._meant.add(key(name))

    def allow_all(self) -> None:
        """Note that the GM means to show whatever comes, as by typing `hidden:no`."""
        self._answer = True

    def require_consent(self) -> None:
        """Ask the GM about any name that they may be showing by a slip."""
        in_doubt = [quote(name) for name in self._names if key(name) not in self._meant]
        if self._answer or not in_doubt:
            return
        if self._answer is False:
            raise Refusal("Nothing was shown.")
        names = listed(list(dict.fromkeys(in_doubt)))
        raise FirstSight(f"The party has not been shown {names} here. Show the table?")


@dataclass(frozen=True, slots=True)
class Caller:
    """The user behind one interaction, and where and when it came from."""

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
    command: str = ""
    """The slash command, such as `/character set`. It is empty for a button or a form."""
    shows: bool | None = None
    """A GM's answer, if they have just been asked whether to show the table something new."""

    @property
    def server_id(self) -> int:
        """The id under which this user's characters are saved: the server's, or the DM's."""
        return self.guild_id or self.table_id


class Table:
    """One channel's game, loaded for one interaction. Every use case takes one first."""

    def __init__(self, store: Store, caller: Caller, dice: Dice) -> None:
        self.store = store
        self.caller = caller
        self.dice = dice
        self.id = caller.table_id
        stored = store.tables.get(self.id)
        self.state = stored or TableState(self.id, caller.parent_id)
        self._stored = copy(stored)
        """The state as it is in the database, or None if the table has no row yet."""
        self._elsewhere: list[Table] = []
        self.first_sights = FirstSights(caller.shows)
        self.counts_as_action = True
        """Whether a change made now is the caller's latest action, as `/undo` sees it."""
        self.seats = store.tables.seats(self.id) or self.channel_seats
        self.is_gm = any(self.holds(seat) for seat in self.seats)

    @contextmanager
    def changing(self) -> Iterator[Self]:
        """Wrap a use case that writes, and save the table's own row when it ends."""
        if self._stored is None:  # Its other rows hang from this one.
            self._save()
        changes_before = self.store.changes()
        yield self
        self.first_sights.require_consent()
        self._save()
        if self.counts_as_action and self.store.changes() > changes_before:
            caller = self.caller
            self.store.ledger.note_action(self.id, caller.user_id, caller.ref, caller.command)
        for table in self._elsewhere:
            table._save()

    def _save(self) -> None:
        if self.state != self._stored:
            self.store.tables.save(self.state)
            self._stored = copy(self.state)

    def elsewhere(self, table_id: int) -> "Table":
        """Load another table for the same caller. Its changes are saved with this one's."""
        table = Table(self.store, replace(self.caller, table_id=table_id), self.dice)
        table.first_sights = self.first_sights
        self._elsewhere.append(table)
        return table

    def holds(self, seat: Seat) -> bool:
        """Return whether the caller holds a GM's seat, by name or through a role."""
        return seat.id in self.caller.roles if seat.is_role else seat.id == self.caller.user_id

    @cached_property
    def channel_seats(self) -> tuple[Seat, ...]:
        """The GMs' seats in a thread's parent channel. A channel has none of these."""
        parent_id = self.state.parent_id
        return self.store.tables.seats(parent_id) if parent_id else ()

    @cached_property
    def player(self) -> Player | None:
        """The caller's stored row at this table, if any. `save_player` keeps it current."""
        return self.store.players.get(self.id, self.caller.user_id)

    @property
    def settings(self) -> TableSettings:
        """The settings in force: the table's own, or else its channel's, or the defaults.

        Delivery to a channel lapses once a GM who could read that channel has lost their seat.
        """
        settings = self.state.settings or self._inherited
        seated = {seat.id for seat in self.seats}
        if seated.issuperset(settings.channel_for):
            return settings
        delivery = Delivery.BUTTON if settings.delivery is Delivery.CHANNEL else settings.delivery
        return structs.replace(settings, delivery=delivery, channel=None, channel_for=())

    @cached_property
    def _inherited(self) -> TableSettings:
        parent = self.store.tables.get(self.state.parent_id) if self.state.parent_id else None
        if parent is None or parent.settings is None:
            return TableSettings()
        if set(self.seats) <= set(self.channel_seats):
            return parent.settings
        # The rating is a secret, and someone seated here is not seated where it was set.
        return parent.settings.unrated()

    @property
    def claimable(self) -> bool:
        """Whether anyone may take the GM's seat: it is empty, and no secrets are stored."""
        return not self.seats and not self.store.tables.has_secrets(self.id)

    def require_gm(self) -> None:
        if not self.is_gm:
            advice = "" if self.seats else f" Nobody is yet. {how_to_seat(self.claimable)}"
            raise Refusal(f"Only this table's GM can do that.{advice}")

    def visibility(self, hidden: bool | None, *, by_default: bool = False) -> Visibility:
        """Return how much the table will see of the caller's roll.

        `hidden` is what they typed, and `by_default` is whether this kind of roll is usually
        hidden.
        """
        if hidden is False:
            self.first_sights.allow_all()
        if hidden is None:
            behind_the_screen = self.settings.screen or self.caller.shows is False
            hidden = by_default or (self.is_gm and behind_the_screen)
        if not hidden:
            return Visibility.OPEN
        if self.is_gm:
            return Visibility.UNSEEN
        self.require_audience()
        return Visibility.SCREENED

    def require_audience(self) -> None:
        """Refuse a hidden roll when no GM is seated to see it."""
        if not self.seats:
            raise Refusal(
                "A hidden roll goes to the GM, and this table has none. "
                f"{how_to_seat(self.claimable)} Or roll openly with `hidden:no`."
            )

    def add_entry(
        self,
        record: Record,
        visibility: Visibility = Visibility.OPEN,
        *,
        actor: Actor | None = None,
        door: Door | None = None,
        before: UndoSnapshot | None = None,
        trap: str | None = None,
    ) -> Entry:
        """Add a record to the ledger in the caller's name, and return its entry.

        `before` is what `/undo` would put back, and `trap` is a trap that the entry set off.
        """
        caller = self.caller
        entry = Entry(
            table_id=self.id,
            ref=caller.ref,
            at=caller.at,
            user_id=caller.user_id,
            visibility=visibility,
            record=record,
            actor_id=actor.id if actor else None,
            door_id=door.id if door else None,
            before=before,
            stand_in=caller.name if actor and actor.user_id != caller.user_id else None,
            trap=trap,
        )
        if visibility is not Visibility.OPEN:
            self.state.has_secrets = True
        self.store.ledger.save(entry)
        return entry

    def confirm(self, asked: int) -> None:
        """Use up the confirmation that the interaction `asked` offered.

        It is refused if it has been used already, or is over 15 minutes old.
        """
        self.require_no_import_since(asked)
        expired = self.caller.ref - asked > _CONFIRM_WITHIN
        if expired or not self.store.mark_applied(asked):
            raise Refusal("That confirmation has been used or has expired. Give the command again.")

    def require_no_import_since(self, asked: int) -> None:
        """Refuse a GM's answer to what the interaction `asked` offered, if an import came between.

        A player's answer stands, since players are not told of imports.
        """
        if self.is_gm and asked < self.state.imported:
            raise Refusal("That button is out of date: a file has been imported since.")

    def begin_new_game(self) -> None:
        """Put the party in no room and at no door, and make every earlier card out of date."""
        self.state.room = None
        self.state.current_door = None
        self.state.hidden_door = None
        self.state.began = self.caller.ref

    def in_this_game(self, entry: Entry) -> bool:
        """Return whether an entry was made since the game was last reset."""
        return entry.ref > self.state.began

    def entry(self, ref: int) -> Entry:
        """Return the entry behind a button pressed at this table, whoever may see it."""
        entry = self.store.ledger.by_ref(ref)
        if entry is None or entry.table_id != self.id:
            raise Refusal(STALE)
        return entry

    def visible_entry(self, ref: int) -> Entry:
        """Return the entry behind a button, if the caller could have been shown its card."""
        entry = self.entry(ref)
        if entry.visibility is Visibility.UNSEEN:
            self.require_gm()
        return entry

    def entry_for_gm(self, ref: int) -> "tuple[Table, Entry]":
        """Return the entry behind a GM's button with its table, and refuse anyone else.

        The table may not be this one, since a GM's card can be delivered to a DM or another
        channel.
        """
        entry = self.store.ledger.by_ref(ref)
        if entry is None:
            raise Refusal(STALE)
        home = self if entry.table_id == self.id else self.elsewhere(entry.table_id)
        home.require_gm()
        return home, entry
