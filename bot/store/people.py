"""Stored characters, who plays which at each table, and how each stands there."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

from bot.model import limits
from bot.model.records import Tries
from bot.model.sheet import LISTS, Sheet
from bot.model.ways import WayKey
from bot.store.doors import KNOWN_TRIES
from bot.store.ledger import last_undoable
from bot.store.sql import Repository, dump, first, load
from bot.text import KeyedName, key
from rules.gurps import Fatigue

THEMSELF = ""  # The key of a user who plays without a character.
_COLUMNS = (
    "key", "name", "met", "stats", "fatigue", "last_door", "last_hidden_door",
    "character_id", "in_party",
)  # fmt: skip
_FIELDS = f"id, table_id, user_id, {', '.join(_COLUMNS)}"
_IS_A_GM = """user_id IS NOT ?3 AND (user_id IN (SELECT value FROM json_each(?2)) OR EXISTS (
    SELECT 1 FROM players WHERE table_id = ?1 AND players.user_id = actors.user_id
    AND gm_role IN (SELECT value FROM json_each(?2))))"""


@dataclass(frozen=True)
class Character:
    """A saved character, which belongs to one user on one server."""

    id: int
    name: str
    stats: Sheet
    """The sheet without its skills and attacks, which may run to a megabyte and are seldom needed.
    """
    read_lists: Callable[[], Sheet] = field(compare=False)

    @cached_property
    def sheet(self) -> Sheet:
        """The whole sheet, whose skills and attacks are read on first use."""
        return self.stats.overlaid(self.read_lists())


@dataclass(frozen=True, slots=True)
class Player:
    """A user as one table last saw them, with their active character there."""

    user_id: int
    name: str
    gm_role: int | None = None
    """The id of the seated role that they had when last seen."""
    character_id: int | None = None


@dataclass(slots=True)
class Actor:
    """A character, an unsaved name or a user in person, with their state at one table."""

    table_id: int
    user_id: int
    key: str
    name: str
    met: bool = False
    """Whether the players know of them."""
    typed: Sheet = Sheet()
    """The stats that were typed where none were saved. Read them through `stats.sheet_of`."""
    fatigue: Fatigue = Fatigue()
    last_door: int | None = None
    last_hidden_door: int | None = None
    in_party: bool | None = None
    """Whether a GM has put them in the party or taken them out. None if neither."""
    character_id: int | None = None
    id: int = 0
    character: Character | None = None
    stored: dict[str, object] = field(default_factory=dict, compare=False, repr=False)
    """The columns as last read or written, so that only changes are saved."""

    def playing(self, character: Character | None) -> Self:
        """Attach a saved character with its maximum FP, or None, and return this actor."""
        self.character = character
        self.character_id = character.id if character else None
        if character and character.stats.fp is not None:
            self.fatigue = self.fatigue.with_maximum(character.stats.fp)
        return self

    @property
    def condition(self) -> str:
        """The word `unconscious` or `collapsed`, or an empty string if they can act."""
        if not self.fatigue.down:
            return ""
        return "unconscious" if self.fatigue.unconscious else "collapsed"

    @property
    def stranger(self) -> bool:
        """Whether the name has not been used here before, and so may be a typo."""
        return not (self.id or self.character or self.key == THEMSELF)

    @property
    def renamed(self) -> bool:
        """Whether a character has just taken over this actor from its user in person."""
        return self.stored.get("key", self.key) != self.key


class ForcingTries(NamedTuple):
    """An actor, with their tries at forcing one door in one system."""

    actor: Actor
    way: WayKey
    tries: Tries


class Characters(Repository):
    """The saved characters of every user."""

    def _one(self, where: str, *values: object) -> Character | None:
        row = self._sql(f"SELECT id, name, sheet FROM characters WHERE {where}", values).fetchone()
        if row is None:
            return None
        character_id, name, sheet_json = row
        return Character(
            character_id, name, load(sheet_json, Sheet), partial(self._lists, character_id)
        )

    def _lists(self, character_id: int) -> Sheet:
        """Read the part of a character's sheet that holds its skills and attacks."""
        return load(self._value("SELECT lists FROM characters WHERE id = ?", character_id), Sheet)

    def get(self, character_id: int | None, user_id: int) -> Character | None:
        """Return the character with this id if it is that user's, or None."""
        return self._one("id = ? AND user_id = ?", character_id, user_id) if character_id else None

    def named(self, server_id: int, user_id: int, name: str) -> Character | None:
        return self._one("server_id = ? AND user_id = ? AND key = ?", server_id, user_id, key(name))

    def last_used(self, server_id: int, user_id: int, *, npcs: bool) -> Character | None:
        """Return a user's last used character. One used as a GM counts only with `npcs`."""
        where = "server_id = ? AND user_id = ? AND (? OR NOT as_gm) ORDER BY used DESC LIMIT 1"
        return self._one(where, server_id, user_id, npcs)

    def names(self, server_id: int, user_id: int) -> list[str]:
        query = "SELECT name, key FROM characters WHERE server_id = ? AND user_id = ? ORDER BY key"
        return [KeyedName(*row) for row in self._sql(query, (server_id, user_id))]

    def save(self, server_id: int, user_id: int, name: str, sheet: Sheet) -> Character:
        """Create a character, or replace the sheet of the one with this name, and return it."""
        stats = sheet.without(LISTS)
        lists = sheet.only(LISTS)
        (character_id,) = self._sql(
            """INSERT INTO characters (server_id, user_id, key, name, sheet, lists, used)
            VALUES (?, ?, ?, ?, ?, ?, 0)
            ON CONFLICT (server_id, user_id, key)
            DO UPDATE SET sheet = excluded.sheet, lists = excluded.lists
            RETURNING id""",
            (server_id, user_id, key(name), name, dump(stats), dump(lists)),
        ).fetchone()
        return Character(character_id, name, stats, lambda: lists)

    def mark_saved(self, character_id: int, stats: Iterable[str], ref: int) -> None:
        """Record that interaction `ref` gave a character these stats and door skills."""
        query = "UPDATE characters SET saved_at = json_patch(saved_at, ?) WHERE id = ?"
        self._sql(query, (dump(dict.fromkeys(stats, ref)), character_id))

    def saved_since(self, character_id: int, ref: int) -> tuple[str, ...]:
        """Return the stats and door skills that a character was given after interaction `ref`."""
        query = """SELECT saved.key FROM characters, json_each(saved_at) AS saved
            WHERE characters.id = ? AND saved.value > ?"""
        return tuple(self._values(query, character_id, ref))

    def mark_used(self, character_id: int, ref: int, *, as_gm: bool) -> None:
        """Record that interaction `ref` used a character, and whether its owner was a GM then."""
        query = "UPDATE characters SET used = ?, as_gm = ? WHERE id = ?"
        self._sql(query, (ref, as_gm, character_id))

    def delete(self, character_id: int) -> None:
        """Delete a character, and its actors at every table."""
        self._sql("DELETE FROM characters WHERE id = ?", (character_id,))


class Players(Repository):
    """The users whom each table has seen."""

    def _where(self, where: str, *values: object) -> list[Player]:
        query = f"SELECT user_id, name, gm_role, character_id FROM players WHERE {where}"
        return [Player(*row) for row in self._sql(query, values)]

    def get(self, table_id: int, user_id: int) -> Player | None:
        return first(self._where("table_id = ? AND user_id = ?", table_id, user_id))

    def at(self, table_id: int) -> list[Player]:
        return self._where("table_id = ? ORDER BY user_id LIMIT ?", table_id, limits.LISTED)

    def save(self, table_id: int, player: Player) -> None:
        self._sql(
            "INSERT OR REPLACE INTO players VALUES (?, ?, ?, ?, ?)",
            (table_id, player.user_id, player.name, player.character_id, player.gm_role),
        )


class Actors(Repository):
    """The actors of every table. With `unmet`, a method includes those unknown to players."""

    def _where(self, where: str, *values: object) -> list[Actor]:
        rows = self._sql(f"SELECT {_FIELDS} FROM actors WHERE {where}", values)
        return [_actor(row) for row in rows]

    def get(self, actor_id: int | None) -> Actor | None:
        return first(self._where("id = ?", actor_id))

    def forcing(self, door_id: int, most: int) -> list[ForcingTries]:
        """Return up to `most` of those whom players know to have tried to force a door."""
        query = f"""SELECT way, tries, {_FIELDS} FROM tries JOIN actors ON id = actor_id
            WHERE door_id = ? AND way IN (?, ?) AND {KNOWN_TRIES} ORDER BY actor_id, way LIMIT ?"""
        rows = self._sql(query, (door_id, WayKey.FORCE, WayKey.FEAT, most))
        return [
            ForcingTries(_actor(actor), WayKey(way), load(tries, Tries))
            for way, tries, *actor in rows
        ]

    def find(self, table_id: int, user_id: int, name_key: str) -> Actor | None:
        where = "table_id = ? AND user_id = ? AND key = ?"
        return first(self._where(where, table_id, user_id, name_key))

    def at(self, table_id: int, *, unmet: bool) -> list[Actor]:
        return self._listed("table_id = ? AND (met OR ?)", table_id, unmet)

    def of(self, table_id: int, user_id: int, *, unmet: bool) -> list[Actor]:
        return self._listed("table_id = ? AND user_id = ? AND (met OR ?)", table_id, user_id, unmet)

    def called(self, table_id: int, name: str, *, unmet: bool) -> list[Actor]:
        """Return every actor of this name. A user playing in person needs the exact spelling."""
        where = "table_id = ? AND (met OR ?) AND key = ?"
        characters = self._listed(where, table_id, unmet, key(name))
        return characters + self._listed(f"{where} AND name = ?", table_id, unmet, THEMSELF, name)

    def party(self, table_id: int, gms: list[int], but_not: int | None) -> list[Actor]:
        """Return the party, given the ids of the users and roles that hold a GM's seat.

        A role counts for those who had it when last seen, except for the user `but_not`.
        """
        where = f"table_id = ?1 AND met AND ifnull(in_party, NOT ({_IS_A_GM}))"
        return self._listed(where, table_id, dump(gms), but_not)

    def last_to_act(self, table_id: int, user_id: int, *, unmet: bool) -> list[Actor]:
        """Return a user's actors, led by the one with the latest entry that can be undone."""
        where = f"""table_id = ? AND user_id = ? AND (met OR ?)
            ORDER BY {last_undoable("actors.id")} DESC LIMIT {limits.AT_ONCE}"""
        return self._where(where, table_id, user_id, unmet)

    def _listed(self, where: str, *values: object) -> list[Actor]:
        found = self._where(f"{where} ORDER BY key LIMIT {limits.LISTED}", *values)
        return sorted(found, key=lambda actor: (actor.name, actor.user_id, actor.key))

    def count(self, table_id: int, user_id: int) -> int:
        return self._count("actors WHERE table_id = ? AND user_id = ?", table_id, user_id)

    def delete(self, actor_id: int) -> None:
        self._sql("DELETE FROM actors WHERE id = ?", (actor_id,))

    def save(self, actor: Actor) -> None:
        """Insert an actor, or update the columns that have changed.

        SQLite rewrites the index of any column that an update names.
        """
        row = (
            actor.key,
            actor.name,
            actor.met,
            dump(actor.typed),
            dump(actor.fatigue),
            actor.last_door,
            actor.last_hidden_door,
            actor.character_id,
            actor.in_party,
        )
        columns: dict[str, object] = dict(zip(_COLUMNS, row, strict=True))
        changed = {
            name: value
            for name, value in columns.items()
            if (name, value) not in actor.stored.items()
        }
        if changed:
            whose = {"table_id": actor.table_id, "user_id": actor.user_id}
            actor.id = self._save("actors", actor.id, whose, **changed)
            actor.stored = columns

    def each_at(self, table_id: int) -> Iterator[Actor]:
        """Yield every actor at a table, reading each only when it is reached."""
        actor_ids = self._values("SELECT id FROM actors WHERE table_id = ?", table_id)
        return filter(None, map(self.get, actor_ids))


def _actor(row: Sequence[Any]) -> Actor:
    actor_id, table_id, user_id, name_key, name, met, typed, fatigue = row[:8]
    last_door, last_hidden_door, character_id, in_party = row[8:]
    return Actor(
        id=actor_id,
        table_id=table_id,
        user_id=user_id,
        key=name_key,
        name=name,
        met=bool(met),
        typed=load(typed, Sheet),
        fatigue=load(fatigue, Fatigue),
        last_door=last_door,
        last_hidden_door=last_hidden_door,
        in_party=None if in_party is None else bool(in_party),
        character_id=character_id,
        stored=dict(zip(_COLUMNS, row[3:], strict=True)),
    )
