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
"""The CPU time that one transaction of a long job may take."""
_TURN_FOR_THE_BOT = 0.02  # Seconds without the lock, for which another process can only poll.
_LABELS = ("label", "purpose")
_MAY_NAME_ANYONE = (*_LABELS, "sides", "skipped", "trait", "levels")
_WORD_START = re.compile(r"(?<!\w)(?=\S)")
_WORD_END = re.compile(r"(?<=\S)(?!\w)")


async def erase(database: Database, job: Job, target: int) -> Erased:
    """Run `job` to its end and return what it erased."""
    erased = Erased()
    steps = await database.read(lambda store: job(store, target, erased))
    await finish(database, steps)
    if not database.beside_the_bot:
        await database.empty_the_wal()
    return erased


def start(steps: Steps) -> Steps | None:
    """Run the first steps in the caller's transaction, and return the rest if any remain."""
    return steps if _run_a_while(steps) else None


async def finish(database: Database, steps: Steps) -> None:
    """Run the remaining steps, a few to each transaction."""
    more = True
    while more:
        more = await database.write(lambda _: _run_a_while(steps))
        if database.beside_the_bot:
            await asyncio.sleep(_TURN_FOR_THE_BOT)


def _run_a_while(steps: Steps) -> bool:
    """Run steps for up to `SECONDS` of CPU time, and return whether more may remain."""
    until = time.thread_time() + SECONDS
    return any(time.thread_time() >= until for _ in steps)


def erase_channel(store: Store, channel_id: int, erased: Erased) -> Steps:
    """Erase a channel's table and its threads'. Saved characters are their players', and stay."""
    for table_id in (*store.tables.threads(channel_id), channel_id):
        if store.tables.get(table_id):
            yield from erase_table(store, table_id)
            erased.tables += 1


def erase_table(store: Store, table_id: int) -> Steps:
    """Erase one table. The seats go last, so that a half-erased table is no easier to claim."""
    yield from store.erasing.delete_all(table_id, "ledger")
    yield from store.erasing.delete_tries(table_id)
    yield from store.erasing.delete_all(table_id, "discoveries", "searched_rooms")
    yield from store.erasing.delete_all(table_id, "doors", "features", "rooms", "actors")
    store.tables.erase(table_id)
    yield


def seal(caller: Caller, asked: int) -> int:
    """Return four digits for a button's id, which tie a confirmation to the user who asked."""
    return 1000 + crc32(f"{caller.user_id}:{asked}".encode()) % 9000


def confirm_forgetting(table: Table, asked: int, sealed: int) -> None:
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
        yield from _forget_at(store, table_id, user_id)
        erased.tables += 1
    for deleted in store.erasing.delete_characters(user_id):
        erased.characters += deleted
        yield
    yield from store.erasing.reword(
        user_id, lambda text, attempt: _without_mentions(text, user_id, attempt)
    )
    store.forgetting.done(user_id)


def _forget_at(store: Store, table_id: int, user_id: int) -> Steps:
    """Erase a table that is only this user's, or else take their names and id out of it."""
    # A party check or a told find keeps a name with no id, so whose it is has to be learnt.
    names_used: set[tuple[int, str]] = set()
    authors = set()
    for entry in store.erasing.entries(table_id):
        names_used.update(_names_in(entry))
        authors.add(entry.user_id)
        yield
    if authors <= {user_id, NOBODY} and _holds_only_their_data(store, table_id, user_id):
        yield from erase_table(store, table_id)
        return

    names_used.update(store.erasing.names_at(table_id))
    yield
    theirs = {name for owner, name in names_used if owner == user_id}
    others = {name for owner, name in names_used if owner != user_id}
    # Noted first, since the entries that show them to be this user's are about to change.
    for name in theirs - others:
        store.forgetting.note(user_id, table_id, name)
        yield
    redactor = _Redactor(user_id, store.forgetting.names(user_id, table_id), others)
    for entry in store.erasing.entries(table_id):
        redacted = redactor.redacted(entry)
        if redacted != entry:
            store.erasing.rewrite(redacted)
        yield
    yield from store.erasing.remove_from(table_id, user_id)
    if state := store.tables.get(table_id):
        _unseat(store, state, user_id)
    yield


def _holds_only_their_data(store: Store, table_id: int, user_id: int) -> bool:
    """Return whether a table holds only this user's data, as a DM does.

    With no GM seated, it must hold nothing that an earlier one may have left.
    """
    tables = store.tables
    state = tables.get(table_id)
    if state is None or tables.threads(table_id):
        return False
    if any(owner != user_id for owner, _ in store.erasing.names_at(table_id)):
        return False
    seats = tables.seats(table_id) or tables.seats(state.parent_id or NOBODY)
    if seats:
        return seats == (Seat(user_id),)
    return not (state.settings or tables.has_secrets(table_id))


def _unseat(store: Store, state: TableState, user_id: int) -> None:
    """Take away a user's GM seat at a table, if they have one."""
    tables = store.tables
    settings = state.settings
    if settings and user_id in settings.channel_for:  # Nobody is ever seated, so it lapses.
        readers = tuple(NOBODY if gm == user_id else gm for gm in settings.channel_for)
        state.settings = structs.replace(settings, channel_for=readers)
        tables.save(state)
    seats = tables.seats(state.id)
    if Seat(user_id) not in seats:
        return
    tables.set_seats(state.id, (seat for seat in seats if seat != Seat(user_id)))
    if len(seats) == 1:
        _lock_up(store, state)


def _lock_up(store: Store, state: TableState) -> None:
    """Keep a table's secrets closed after its last GM has gone.

    Only a member with Manage Server can then seat a new one. A thread would fall to the GMs of its
    channel, so it becomes a table of its own.
    """
    tables = store.tables
    # A thread's settings may hold a rating that was copied from its channel.
    if state.settings and state.settings != state.settings.unrated():
        state.has_secrets = True
    tables.save(state)
    if state.parent_id and tables.has_secrets(state.id):
        channel = tables.get(state.parent_id)
        if state.settings is None and channel and channel.settings:
            state.settings = structs.replace(
                channel.settings.unrated(),
                delivery=TableSettings().delivery,
                channel=None,
                channel_for=(),
            )
            tables.save(state)
        store.erasing.detach(state.id)


class _Text(NamedTuple):
    """One string in a record, at `holder[at]`, and the name of the field that it is in."""

    holder: Any
    at: str | int
    field: str
    owner: int | None = None
    """The id of the user whose name it is, if the entry says."""

    @property
    def value(self) -> str:
        return str(self.holder[self.at])


class _Redactor:
    """Rewrites entries without one user's id or `names`, sparing the names of `others`."""

    def __init__(self, user_id: int, names: set[str], others: set[str]) -> None:
        self._user_id = user_id
        self._names = names
        self._is_theirs = {name.casefold(): name in names for name in (*names, *others)}
        """Whether each name, in whatever case it was typed, is the user's."""
        self._id = re.compile(rf"<@!?{user_id}>|(?<!\d){user_id}(?!\d)")

    def redacted(self, entry: RawEntry) -> RawEntry:
        user_id = self._user_id
        made_it = entry.user_id == user_id
        record = json.decode(entry.record)
        speaker = _speaker(entry, record)
        for text in list(_texts(record, speaker)):
            text.holder[text.at] = self._redacted_text(text, made_it=made_it)
        for search in record, record.get("deed", {}):
            if "users" in search:
                search["users"] = [NOBODY if user == user_id else user for user in search["users"]]

        redacted = replace(entry)
        if record != json.decode(entry.record):
            redacted.record = json.encode(record).decode()
        if made_it:
            redacted.user_id = NOBODY
            redacted.stand_in = SOMEONE if entry.stand_in else None
        if entry.actor_id and speaker == user_id:
            # With the actor gone it cannot be undone, and it holds the stats that they typed.
            redacted.before = None
        elif entry.before:
            redacted.before = _without_mentions(entry.before, user_id)
        if entry.trap:
            redacted.trap = _without_mentions(entry.trap, user_id)
        return redacted

    def _redacted_text(self, text: _Text, *, made_it: bool) -> str:
        """Return one string, redacted. `made_it` is whether the user made its entry."""
        value = text.value
        if text.field in ("who", "finders"):
            is_theirs = value in self._names if text.owner is None else text.owner == self._user_id
            if is_theirs:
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
        starts = [found.start() for found in _WORD_START.finditer(text)]
        ends = [found.start() for found in _WORD_END.finditer(text)]
        redacted = ""
        done = 0
        for start in starts:
            if start < done:
                continue
            phrases = (text[start:end] for end in reversed(ends) if end > start)
            name = next((words for words in phrases if words.casefold() in self._is_theirs), None)
            if name:
                is_theirs = name in self._names or self._is_theirs[name.casefold()]
                redacted += text[done:start] + (SOMEONE if is_theirs else name)
                done = start + len(name)
        return redacted + text[done:]


def _without_mentions(text: str, user_id: int, attempt: int = 1) -> str:
    """Replace a user's mentions with "someone", numbered by `attempt` to keep names unique.

    It is in lower case, so that a name and its key still agree.
    """
    word = SOMEONE.lower() if attempt == 1 else f"{SOMEONE.lower()} {attempt}"
    return text.replace(f"<@{user_id}>", word).replace(f"<@!{user_id}>", word)


def _names_in(entry: RawEntry) -> Iterator[tuple[int, str]]:
    """Yield each user's id with a name that an entry shows them to have gone by."""
    if entry.stand_in:
        yield entry.user_id, entry.stand_in
    record = json.decode(entry.record)
    for text in _texts(record, _speaker(entry, record)):
        if text.owner is not None:
            yield text.owner, text.value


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
    searchers = iter(record.get("users") or record.get("deed", {}).get("users", ()))
    owner = speaker
    for text in _strings(record, ""):
        if text.field == "who":
            # An attempt names its one character twice: in its verdict and in its result (`deed`).
            owner = next(searchers, owner)
            yield text._replace(owner=owner)
        else:
            yield text


def _strings(node: Any, outer_field: str) -> Iterator[_Text]:
    """Yield every string in decoded JSON. Those in a list count as being in the list's field."""
    children = node.items() if isinstance(node, dict) else enumerate(node)
    for at, value in children:
        field = at if isinstance(at, str) else outer_field
        if isinstance(value, str):
            yield _Text(node, at, field)
        elif isinstance(value, dict | list):
            yield from _strings(value, field)
