"""Doors, and each character's tries at them."""

from dataclasses import dataclass

from bot.model.doors import DoorState, Obstacle
from bot.model.records import Tries
from bot.model.settings import System
from bot.store.sql import Rows, dump, load
from bot.text import key

_PREPARED = "doors INDEXED BY prepared_doors WHERE table_id = ? AND key IS NOT NULL"


@dataclass(slots=True)
class Door:
    table_id: int
    obstacle: Obstacle
    name: str | None = None
    """None unless the door is prepared."""
    secret: bool = False
    note: str | None = None
    state: DoorState = DoorState.SHUT
    met: int | None = None
    """The entry in which players last met it. With None, they must not learn that it exists."""
    id: int = 0

    @property
    def title(self) -> str:
        return self.name or f"the {self.obstacle}"


class Doors(Rows):
    def _from(self, source: str, *values: object) -> list[Door]:
        return [
            Door(
                table,
                load(obstacle, Obstacle),
                name,
                bool(secret),
                note,
                DoorState(state),
                met,
                door_id,
            )
            for door_id, table, obstacle, name, secret, note, state, met, _ in self._sql(
                f"SELECT * FROM {source}", values
            )
        ]

    def get(self, door_id: int | None) -> Door | None:
        return next(iter(self._from("doors WHERE id = ?", door_id)), None) if door_id else None

    def named(self, table_id: int, name: str) -> Door | None:
        return next(iter(self._from(f"{_PREPARED} AND key = ?", table_id, key(name))), None)

    def names(self, table_id: int, *, unmet: bool) -> list[str]:
        query = f"SELECT name FROM {_PREPARED} AND (met IS NOT NULL OR ?) ORDER BY key"
        return [name for (name,) in self._sql(query, (table_id, unmet))]

    def prepared(self, table_id: int, most: int, skip: int) -> list[Door]:
        return self._from(f"{_PREPARED} ORDER BY key LIMIT ? OFFSET ?", table_id, most, skip)

    def last_met(self, table_id: int, most: int) -> list[Door]:
        source = "doors WHERE table_id = ? AND met IS NOT NULL ORDER BY met DESC LIMIT ?"
        return self._from(source, table_id, most)

    def tried_unseen(self, table_id: int, most: int) -> list[Door]:
        source = """doors WHERE table_id = ? AND met IS NULL
            AND EXISTS (SELECT 1 FROM tries WHERE door_id = doors.id) ORDER BY id DESC LIMIT ?"""
        return self._from(source, table_id, most)

    def save(self, door: Door) -> None:
        door.id = self._save(
            "doors",
            door.id,
            {"table_id": door.table_id},
            obstacle=dump(door.obstacle),
            name=door.name,
            key=door.name and key(door.name),
            secret=door.secret,
            note=door.note,
            state=door.state,
            met=door.met,
        )

    def delete(self, door_id: int) -> None:
        self._sql("DELETE FROM doors WHERE id = ?", (door_id,))

    def start_afresh(self, table_id: int) -> None:
        """Only prepared doors remain: shut, untried and unmet."""
        for statement in (
            "DELETE FROM doors WHERE table_id = ? AND key IS NULL",
            "DELETE FROM tries WHERE door_id IN (SELECT id FROM doors WHERE table_id = ?)",
            "UPDATE doors SET state = 'shut', met = NULL WHERE table_id = ?",
        ):
            self._sql(statement, (table_id,))

    def tries(self, door_id: int, actor_id: int, system: System) -> Tries:
        query = "SELECT tries FROM tries WHERE door_id = ? AND actor_id = ? AND system = ?"
        row = self._sql(query, (door_id, actor_id, system)).fetchone()
        return load(row[0], Tries) if row else Tries()

    def all_tries(self, door_id: int) -> list[tuple[int, Tries]]:
        rows = self._sql("SELECT actor_id, tries FROM tries WHERE door_id = ?", (door_id,))
        return [(actor_id, load(tries, Tries)) for actor_id, tries in rows]

    def set_tries(self, door_id: int, actor_id: int, system: System, tries: Tries) -> None:
        whose = door_id, actor_id, system
        if tries == Tries():
            self._sql("DELETE FROM tries WHERE door_id = ? AND actor_id = ? AND system = ?", whose)
        else:
            self._sql("INSERT OR REPLACE INTO tries VALUES (?, ?, ?, ?)", (*whose, dump(tries)))

    def clear_tries(self, door_id: int) -> None:
        self._sql("DELETE FROM tries WHERE door_id = ?", (door_id,))
