"""Storage for actors: characters as they stand at one table."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple, Self

from bot.model import limits
from bot.model.sheet import Sheet
from bot.store.characters import Character
from bot.store.ledger import last_undoable
from bot.store.sql import Repository, dump, load
from bot.text import key as key_of
from rules.gurps import Fatigue

THEMSELF = ""  # The key of a user who plays without a character.
_COLUMNS = (
    "key", "name", "met", "stats", "fatigue", "last_door", "last_hidden_door",
    "character_id", "in_party",
)  # fmt: skip
_SELECT = f"SELECT id, table_id, user_id, {', '.join(_COLUMNS)} FROM actors"
_IS_A_GM = """user_id IS NOT ?3 AND (user_id IN (SELECT value FROM json_each(?2)) OR EXISTS (
    SELECT 1 FROM players WHERE table_id = ?1 AND players.user_id = actors.user_id
    AND gm_role IN (SELECT value FROM json_each(?2))))"""


class Gms(NamedTuple):
    """Who counts as a GM, for a query that leaves GMs' characters out of the party."""

    seated: list[int]
    """The ids of seated users and roles. A role counts for those who had it when last seen."""
    but_not: int | None
    """The id of a user who is known to have no such role now."""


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
    stored: tuple[object, ...] = field(default=(), compare=False, repr=False)
    """The columns as last read or written, so that only changes are saved."""

    def playing(self, character: Character | None) -> Self:
        """Attach a saved character, or detach it with None, and return this actor."""
        self.character, self.character_id = character, character.id if character else None
        self.take_saved_maximum()
        return self

    def take_saved_maximum(self) -> None:
        """Set the maximum FP to the saved character's, if it has one."""
        if self.character and self.character.stats.fp is not None:
            self.fatigue = self.fatigue.with_maximum(self.character.stats.fp)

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
        return bool(self.stored) and self.stored[0] != self.key


class Actors(Repository):
    """The actors of every table. With `unmet`, a method includes those unknown to players."""

    def _where(self, where: str, *values: object) -> list[Actor]:
        """Load the actors that match an SQL condition."""
        return [_actor(row) for row in self._sql(f"{_SELECT} WHERE {where}", values)]

    def get(self, actor_id: int | None) -> Actor | None:
        """Return the actor with this id, or None."""
        return next(iter(self._where("id = ?", actor_id)), None)

    def by_id(self, actor_ids: list[int]) -> dict[int, Actor]:
        """Return those of these actors that exist."""
        found = self._where("id IN (SELECT value FROM json_each(?))", dump(actor_ids))
        return {actor.id: actor for actor in found}

    def find(self, table_id: int, user_id: int, key: str) -> Actor | None:
        """Return a user's actor at a table by the key of its name, or None."""
        found = self._where("table_id = ? AND user_id = ? AND key = ?", table_id, user_id, key)
        return next(iter(found), None)

    def at(self, table_id: int, *, unmet: bool) -> list[Actor]:
        """Return the actors at a table, in order of name, up to the limit for a list."""
        return self._listed("table_id = ? AND (met OR ?)", table_id, unmet)

    def of(self, table_id: int, user_id: int, *, unmet: bool) -> list[Actor]:
        """Return one user's actors at a table, in order of name."""
        return self._listed("table_id = ? AND user_id = ? AND (met OR ?)", table_id, user_id, unmet)

    def called(self, table_id: int, name: str, *, unmet: bool) -> list[Actor]:
        """Return every actor of this name. A user playing in person needs the exact spelling."""
        where = "table_id = ? AND (met OR ?) AND key = ?"
        characters = self._listed(where, table_id, unmet, key_of(name))
        return characters + self._listed(f"{where} AND name = ?", table_id, unmet, THEMSELF, name)

    def party(self, table_id: int, gms: Gms) -> list[Actor]:
        """Return the members of a table's party, in order of name."""
        return self._listed(
            f"table_id = ?1 AND met AND ifnull(in_party, NOT ({_IS_A_GM}))",
            table_id,
            dump(gms.seated),
            gms.but_not,
        )

    def last_to_act(self, table_id: int, user_id: int, *, unmet: bool) -> list[Actor]:
        """Return a user's actors, led by the one with the latest entry that can be undone."""
        where = f"""table_id = ? AND user_id = ? AND (met OR ?)
            ORDER BY {last_undoable("actors.id")} DESC LIMIT {limits.AT_ONCE}"""
        return self._where(where, table_id, user_id, unmet)

    def _listed(self, where: str, *values: object) -> list[Actor]:
        """Load as many actors as a list may hold that match an SQL condition, in order of name."""
        found = self._where(f"{where} ORDER BY key LIMIT {limits.LISTED}", *values)
        return sorted(found, key=lambda actor: (actor.name, actor.user_id, actor.key))

    def count(self, table_id: int, user_id: int) -> int:
        """Return how many actors a user has at a table."""
        query = "SELECT count(*) FROM actors WHERE table_id = ? AND user_id = ?"
        return int(self._sql(query, (table_id, user_id)).fetchone()[0])

    def delete(self, actor_id: int) -> None:
        """Delete an actor."""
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
        columns = zip_longest(_COLUMNS, row, actor.stored, fillvalue=...)
        if changed := {str(name): now for name, now, was in columns if now != was}:
            whose = {"table_id": actor.table_id, "user_id": actor.user_id}
            actor.id, actor.stored = self._save("actors", actor.id, whose, **changed), row

    def each_at(self, table_id: int) -> Iterator[Actor]:
        """Yield every actor at a table, reading each only when it is reached."""
        ids = self._sql("SELECT id FROM actors WHERE table_id = ?", (table_id,)).fetchall()
        return filter(None, (self.get(actor_id) for (actor_id,) in ids))


def _actor(row: tuple[Any, ...]) -> Actor:
    """Build an actor from its database row."""
    actor_id, table_id, user_id, key, name, met, typed, fatigue = row[:8]
    last_door, last_hidden_door, character_id, in_party = row[8:]
    return Actor(
        id=actor_id,
        table_id=table_id,
        user_id=user_id,
        key=key,
        name=name,
        met=bool(met),
        typed=load(typed, Sheet),
        fatigue=load(fatigue, Fatigue),
        last_door=last_door,
        last_hidden_door=last_hidden_door,
        in_party=None if in_party is None else bool(in_party),
        character_id=character_id,
        stored=row[3:],
    )
