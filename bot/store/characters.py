"""Storage for saved characters, and for who plays which at each table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial

from bot.model import limits
from bot.model.sheet import LISTS, Sheet
from bot.store.sql import Repository, dump, load
from bot.text import KeyedName, key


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


class Characters(Repository):
    """The saved characters of every user."""

    def _one(self, where: str, *values: object) -> Character | None:
        """Load the first character that matches an SQL condition, or return None."""
        row = self._sql(f"SELECT id, name, sheet FROM characters WHERE {where}", values).fetchone()
        if row is None:
            return None
        return Character(row[0], row[1], load(row[2], Sheet), partial(self._lists, row[0]))

    def _lists(self, character_id: int) -> Sheet:
        """Read the part of a character's sheet that holds its skills and attacks."""
        query = "SELECT lists FROM characters WHERE id = ?"
        return load(self._sql(query, (character_id,)).fetchone()[0], Sheet)

    def get(self, character_id: int | None, user_id: int) -> Character | None:
        """Return the character with this id if it is that user's, or None."""
        return self._one("id = ? AND user_id = ?", character_id, user_id) if character_id else None

    def named(self, server_id: int, user_id: int, name: str) -> Character | None:
        """Return a user's character by its whole name, or None."""
        return self._one("server_id = ? AND user_id = ? AND key = ?", server_id, user_id, key(name))

    def last_used(self, server_id: int, user_id: int, *, npcs: bool) -> Character | None:
        """Return a user's last used character. One used as a GM counts only with `npcs`."""
        where = "server_id = ? AND user_id = ? AND (? OR NOT as_gm) ORDER BY used DESC LIMIT 1"
        return self._one(where, server_id, user_id, npcs)

    def names(self, server_id: int, user_id: int) -> list[str]:
        """Return the names of a user's characters on a server, in order."""
        query = "SELECT name, key FROM characters WHERE server_id = ? AND user_id = ? ORDER BY key"
        return [KeyedName(*row) for row in self._sql(query, (server_id, user_id))]

    def save(self, server_id: int, user_id: int, name: str, sheet: Sheet) -> Character:
        """Create a character, or replace the sheet of the one with this name, and return it."""
        stats, lists = sheet.without(LISTS), sheet.only(LISTS)
        (character_id,) = self._sql(
            """INSERT INTO characters VALUES (NULL, ?, ?, ?, ?, 0, ?, 0, ?, '{}')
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
        return tuple(name for (name,) in self._sql(query, (character_id, ref)))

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
        """Load the players that match an SQL condition."""
        query = f"SELECT user_id, name, gm_role, character_id FROM players WHERE {where}"
        return [Player(*row) for row in self._sql(query, values)]

    def get(self, table_id: int, user_id: int) -> Player | None:
        """Return a user's record at a table, or None."""
        return next(iter(self._where("table_id = ? AND user_id = ?", table_id, user_id)), None)

    def at(self, table_id: int) -> list[Player]:
        """Return a table's players, up to the limit for a list."""
        return self._where("table_id = ? ORDER BY user_id LIMIT ?", table_id, limits.LISTED)

    def save(self, table_id: int, player: Player) -> None:
        """Insert or replace a user's record at a table."""
        self._sql(
            "INSERT OR REPLACE INTO players VALUES (?, ?, ?, ?, ?)",
            (table_id, player.user_id, player.name, player.character_id, player.gm_role),
        )
