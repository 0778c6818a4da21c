"""Forgetting a user and erasing a table, in short transactions so that other tables play on.

Records are handled as plain JSON and by field name, which serves every kind of them.
"""

import asyncio
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

from msgspec import json, structs

from bot.errors import Refusal
from bot.model.results import NOBODY, SOMEONE, Erased
from bot.model.settings import Seat, TableSettings
from bot.model.sheet import ATTRIBUTES
from bot.store import Database, Store
from bot.store.erasing import RawEntry
from bot.store.tables import TableState
from bot.table.table import Caller, Table

Steps: TypeAlias = Iterator[None]
"""Work that yields wherever it may be committed, and others may have a turn."""
Job: TypeAlias = Callable[[Store, int, Erased], Steps]
"""Work that erases the user or channel with the given id, and counts what went."""

SECONDS = 0.01
TRIES_AT_THE_WAL = 10


async def erase(database: Database, job: Job, target: int, *, pause: float = 0) -> Erased:
    """Run `job` to its end and return what it erased.

    A `pause` between transactions lets in another process, which polls for the lock.
    """
    erased = Erased()
    steps = await database.read(lambda store: job(store, target, erased))
    await finish(database, steps, pause=pause)
    if not database.beside_the_bot:
        erased.lingers = not await _empty_the_wal(database)
    return erased


def start(steps: Steps) -> Steps | None:
    """Run the first steps in the caller's transaction, and return the rest if any remain."""
    return steps if _run_a_while(steps) else None


async def finish(database: Database, steps: Steps, *, pause: float = 0) -> None:
    """Run the remaining steps, a few to each transaction."""
    more = True
    while more:
        more = await database.write(lambda _: _run_a_while(steps))
        await asyncio.sleep(pause)


def _run_a_while(steps: Steps) -> bool:
    """Run steps for up to `SECONDS` of CPU time, and return whether more may remain."""
    until = time.thread_time() + SECONDS
    return any(time.thread_time() >= until for _ in steps)


async def _empty_the_wal(database: Database) -> bool:
    """Try to empty the write-ahead log, which still holds erased data. Return whether it worked."""
    for _ in range(TRIES_AT_THE_WAL):
        if await database.read(lambda store: store.erasing.empty_the_wal()):
            return True
        await asyncio.sleep(0.1)
    return False


def erase_channel(store: Store, channel_id: int, erased: Erased) -> Steps:
    """Erase a channel's table and its threads'. Saved characters are their players', and stay."""
    for table_id in (*store.tables.threads(channel_id), channel_id):
        if store.tables.get(table_id):
            yield from erase_table(store, table_id, erased)


def erase_table(store: Store, table_id: int, erased: Erased) -> Steps:
    """Erase one table. The seats go last, so that a half-erased table is no easier to claim."""
    while deleted := store.erasing.delete_some("ledger", table_id):
        erased.entries += deleted
        yield
    yield from store.erasing.delete_tries(table_id)
    yield from store.erasing.delete_all(table_id, "discoveries", "searched_rooms")
    yield from store.erasing.delete_all(table_id, "doors", "features", "rooms", "actors")
    erased.seats += len(store.tables.seats(table_id))
    erased.tables += 1
    store.tables.erase(table_id)
    yield


_LABELS = ("label", "purpose")
_MAY_NAME_ANYONE = (*_LABELS, "sides", "skipped", "trait", "levels")
_STARTS, _ENDS = re.compile(r"(?<!\w)(?=\S)"), re.compile(r"(?<=\S)(?!\w)")


class _Text(NamedTuple):
    """One string in a record, at `holder[at]`, and the name of the field that it is in."""

    holder: Any
    at: str | int
    field: str
    owner: int | None
    """The id of the user whose name it is, if the entry says."""

    @property
    def value(self) -> str:
        return str(self.holder[self.at])


def without_mentions(text: str, user_id: int, attempt: int = 1) -> str:
    """Replace a user's mentions with "someone", numbered by `attempt` to keep names unique.

    It is in lower case, so that a name and its key still agree.
    """
    word = SOMEONE.lower() if attempt == 1 else f"{SOMEONE.lower()} {attempt}"
    return text.replace(f"<@{user_id}>", word).replace(f"<@!{user_id}>", word)


class NamesUsed:
    """The names that one user, and everyone else, have gone by at a table.

    They are needed because a party check or a told find keeps a name with no id.
    """

    def __init__(self, user_id: int) -> None:
        self._user_id = user_id
        self._theirs: set[str] = set()
        self.others: set[str] = set()
        """The names that other users have gone by."""

    def add(self, user_id: int, name: str) -> None:
        """Note that a user has gone by a name."""
        names = self._theirs if user_id == self._user_id else self.others
        names.add(name)

    def learn_from(self, entry: RawEntry) -> None:
        """Note the names that an entry shows users to have gone by."""
        if entry.stand_in:
            self.add(entry.user_id, entry.stand_in)
        record = json.decode(entry.record)
        for text in _texts(record, _speaker(entry, record)):
            if text.owner is not None:
                self.add(text.owner, text.value)

    @property
    def theirs_alone(self) -> set[str]:
        """The user's names that nobody else has used, and so are safe to redact."""
        return self._theirs - self.others


class Redactor:
    """Rewrites entries without one user's id or `names`, sparing the names of `others`."""

    def __init__(self, user_id: int, names: set[str], others: set[str]) -> None:
        self._user_id, self._names = user_id, names
        self._is_theirs = {name.casefold(): name in names for name in (*names, *others)}
        """Whether each name, in whatever case it was typed, is the user's."""
        self._id = re.compile(rf"<@!?{user_id}>|(?<!\d){user_id}(?!\d)")

    def redacted(self, entry: RawEntry) -> RawEntry:
        """Return an entry with the user taken out of it."""
        user_id, record = self._user_id, json.decode(entry.record)
        made_it, speaker = entry.user_id == user_id, _speaker(entry, record)
        for text in list(_texts(record, speaker)):
            text.holder[text.at] = self._text(text, made_it=made_it)
        for search in record, record.get("deed", {}):
            if "users" in search:
                search["users"] = [NOBODY if each == user_id else each for each in search["users"]]
        # With the actor gone it cannot be undone, and it holds the stats that they typed.
        before = None if entry.actor_id and speaker == user_id else entry.before
        changed = record != json.decode(entry.record)
        return replace(
            entry,
            user_id=NOBODY if made_it else entry.user_id,
            record=json.encode(record).decode() if changed else entry.record,
            before=before and without_mentions(before, user_id),
            stand_in=SOMEONE if made_it and entry.stand_in else entry.stand_in,
            trap=entry.trap and without_mentions(entry.trap, user_id),
        )

    def _text(self, text: _Text, *, made_it: bool) -> str:
        """Return one string, redacted. `made_it` is whether the user made its entry."""
        value = text.value
        if text.field in ("who", "finders"):
            if value in self._names if text.owner is None else text.owner == self._user_id:
                return SOMEONE
        elif made_it and text.field in _LABELS:
            return ""
        elif text.field == "trait" and value in ATTRIBUTES.values():
            return value  # Forgetting a player called Will leaves everyone's Will rolls alone.
        elif text.field in _MAY_NAME_ANYONE:
            value = self._without_names(value)
        return self._id.sub(SOMEONE.lower(), value)

    def _without_names(self, text: str) -> str:
        """Replace the user's whole names, longest first, so that Al is not found in Al the Bold."""
        ends = [found.start() for found in _ENDS.finditer(text)][::-1]
        kept, done = "", 0
        for start in (found.start() for found in _STARTS.finditer(text)):
            phrases = (text[start:end] for end in ends if end > start >= done)
            if name := next((p for p in phrases if p.casefold() in self._is_theirs), None):
                theirs = name in self._names or self._is_theirs[name.casefold()]
                kept += text[done:start] + (SOMEONE if theirs else name)
                done = start + len(name)
        return kept + text[done:]


def _speaker(entry: RawEntry, record: dict[str, Any]) -> int | None:
    """Return the id of the user in whose name an entry is, if that can be told."""
    if entry.actors_user is not None:
        return entry.actors_user
    if entry.stand_in or record["type"] == "party":
        return None
    return entry.user_id


def _texts(record: dict[str, Any], speaker: int | None) -> Iterator[_Text]:
    """Yield every string in a record, with the user whose name it is where that is known."""
    # A search lists its searchers' ids in the order of their names.
    users = record.get("users") or record.get("deed", {}).get("users")
    # An attempt is by one character, whose name is in its verdict and in its result (`deed`).
    owners = iter(users or ())
    last = speaker
    for holder, at, field in _strings(record, ""):
        if field == "who":
            last = next(owners, last)
        yield _Text(holder, at, field, last if field == "who" else None)


def _strings(node: Any, field: str) -> Iterator[tuple[Any, str | int, str]]:
    """Yield the container, index and field name of every string in decoded JSON."""
    for at, value in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(value, str):
            yield node, at, at if isinstance(at, str) else field
        elif isinstance(value, dict | list):
            yield from _strings(value, at if isinstance(at, str) else field)


_DEFAULTS = TableSettings()


def seal(caller: Caller, asked: int) -> int:
    """Return four digits for a button's id, which tie a confirmation to the user who asked."""
    return 1000 + crc32(f"{caller.user_id}:{asked}".encode()) % 9000


def begin(table: Table, asked: int, sealed: int) -> None:
    """Record a confirmed `/forget`, so that it is carried out even if the process dies first."""
    if sealed != seal(table.caller, asked):
        raise Refusal("That question was not put to you. `/forget` asks about your own data.")
    table.confirm(asked)
    table.store.forgetting.note(table.caller.user_id, table.id)


def forget(store: Store, user_id: int, erased: Erased) -> Steps:
    """Remove a user from every table. It can be stopped at any step and run again."""
    store.forgetting.note(user_id)
    for found in store.erasing.tables_with(user_id):
        for table_id in found:
            store.forgetting.note(user_id, table_id)
        yield
    for table_id in store.forgetting.tables(user_id):
        yield from _forget_at(store, table_id, user_id, erased)
    for deleted in store.erasing.delete_characters(user_id):
        erased.characters += deleted
        yield
    yield from store.erasing.reword(user_id, lambda text, n: without_mentions(text, user_id, n))
    store.forgetting.done(user_id)


def _forget_at(store: Store, table_id: int, user_id: int, erased: Erased) -> Steps:
    """Erase a table that is only this user's, or else take their names and id out of it."""
    names, authors = NamesUsed(user_id), set()
    for entry in store.erasing.entries(table_id):
        names.learn_from(entry)
        authors.add(entry.user_id)
        yield
    if authors <= {user_id, NOBODY} and _nobody_elses(store, table_id, user_id):
        yield from erase_table(store, table_id, erased)
        return
    for owner, name in store.erasing.names_at(table_id):
        names.add(owner, name)
        yield
    # Noted first, since the entries that show them to be this user's are about to change.
    for name in names.theirs_alone:
        store.forgetting.note(user_id, table_id, name)
        yield
    redactor = Redactor(user_id, store.forgetting.names(user_id, table_id), names.others)
    for entry in store.erasing.entries(table_id):
        if (redacted := redactor.redacted(entry)) != entry:
            store.erasing.rewrite(redacted)
            erased.reworded += 1
        yield
    yield from store.erasing.remove_from(table_id, user_id)
    erased.places += 1
    if state := store.tables.get(table_id):
        erased.seats += _unseat(store, state, user_id)
    yield


def _nobody_elses(store: Store, table_id: int, user_id: int) -> bool:
    """Return whether a table holds only this user's data, as a DM does.

    With no GM seated, it must hold nothing that an earlier one may have left.
    """
    tables, state = store.tables, store.tables.get(table_id)
    if state is None or tables.threads(table_id):
        return False
    if any(owner != user_id for owner, _ in store.erasing.names_at(table_id)):
        return False
    if seats := tables.seats(table_id) or tables.seats(state.parent_id or NOBODY):
        return seats == (Seat(user_id),)
    return not (state.settings or tables.has_secrets(table_id))


def _unseat(store: Store, state: TableState, user_id: int) -> bool:
    """Take away a user's GM seat at a table, and return whether they had one."""
    tables, settings = store.tables, state.settings
    if settings and user_id in settings.channel_for:  # Nobody is ever seated, so it lapses.
        readers = tuple(NOBODY if each == user_id else each for each in settings.channel_for)
        state.settings = structs.replace(settings, channel_for=readers)
        tables.save(state)
    seats = tables.seats(state.id)
    if Seat(user_id) not in seats:
        return False
    tables.set_seats(state.id, (seat for seat in seats if seat != Seat(user_id)))
    if len(seats) == 1:
        _lock_up(store, state)
    return True


def _lock_up(store: Store, state: TableState) -> None:
    """Keep a table's secrets closed after its last GM has gone.

    Only a member with Manage Server can then seat a new one. A thread would fall to the GMs of its
    channel, so it becomes a table of its own.
    """
    tables = store.tables
    # A thread's settings may hold a rating that was copied from its channel.
    state.has_secrets |= state.settings is not None and state.settings != state.settings.unrated()
    tables.save(state)
    if state.parent_id and tables.has_secrets(state.id):
        channel = tables.get(state.parent_id)
        if state.settings is None and channel and channel.settings:
            state.settings = structs.replace(
                channel.settings.unrated(),
                delivery=_DEFAULTS.delivery,
                channel=None,
                channel_for=(),
            )
            tables.save(state)
        store.erasing.detach(state.id)
