"""Taking one user out of a table's entries.

Records are handled as plain JSON and by field name, which serves every kind of them.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from msgspec import json

from bot.model.results import NOBODY, SOMEONE
from bot.model.sheet import ATTRIBUTES
from bot.store.erasing import RawEntry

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
