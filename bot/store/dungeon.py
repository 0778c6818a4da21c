"""Stored rooms and secrets, and queries about a whole dungeon that need not load each door."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bot.model.doors import Room
from bot.model.searches import Feature
from bot.store.doors import PREPARED
from bot.store.sql import Repository, dump, first, load
from bot.text import KeyedName, key

_PREPARED = f"FROM {PREPARED}"
_FEATURES = "FROM features WHERE table_id = ?1"
_ROOMS = "FROM rooms WHERE table_id = ?1"
_SIDES = """SELECT room AS side, id FROM doors WHERE table_id = ?1 AND room IS NOT NULL UNION ALL
    SELECT other_room, id FROM doors WHERE table_id = ?1 AND other_room IS NOT NULL"""


@dataclass(slots=True)
class RoomFeature:
    """A secret, with the table and the room that it is hidden in."""

    table_id: int
    room: str
    feature: Feature
    id: int = 0


class Heading(NamedTuple):
    """One line of the dungeon's key: a secret, a room's description, or a door under a room."""

    room_key: str
    door_key: str | None
    """The key of the door's name, which is empty for a description and None for a secret."""
    id: int


class Things(NamedTuple):
    """Some of a table's prepared doors, secrets and described rooms."""

    door_ids: list[int]
    secret_ids: list[int]
    room_keys: list[str]


class Rooms(Repository):
    """The repository of rooms that have a text or a note."""

    def get(self, table_id: int, name: str) -> Room:
        """Return a room's description, which is empty if none has been saved."""
        query = "SELECT name, text, note FROM rooms WHERE table_id = ? AND key = ?"
        row = self._sql(query, (table_id, key(name))).fetchone()
        return Room(*row) if row else Room(name)

    def by_key(self, table_id: int) -> dict[str, Room]:
        query = "SELECT key, name, text, note FROM rooms WHERE table_id = ? ORDER BY id"
        return {room_key: Room(*room) for room_key, *room in self._sql(query, (table_id,))}

    def entered_since(self, table_id: int, name: str, ref: int) -> bool:
        """Return whether the party has entered a room since the interaction `ref`."""
        rows = """ledger INDEXED BY ledger_by_room
            WHERE json_valid(record) AND json_extract(record, '$.type') = 'room'
            AND table_id = ? AND lower(json_extract(record, '$.room')) = lower(?) AND ref > ?"""
        return self._exists(rows, table_id, name, ref)

    def count(self, table_id: int) -> int:
        return self._count("rooms WHERE table_id = ?", table_id)

    def save_all(self, table_id: int, rooms: Mapping[str, Room]) -> None:
        """Insert or update rooms, given as `by_key` returns them. An empty one is deleted."""
        self._sql_for_each(
            """INSERT INTO rooms (table_id, key, name, text, note) VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT (table_id, key) DO UPDATE SET name = ?3, text = ?4, note = ?5""",
            [
                (table_id, room_key, room.name, room.text, room.note)
                for room_key, room in rooms.items()
            ],
        )
        query = "DELETE FROM rooms WHERE table_id = ? AND text IS NULL AND note IS NULL"
        self._sql(query, (table_id,))


class Features(Repository):
    """The repository of rooms' secrets."""

    def _where(self, where: str, *values: object) -> list[RoomFeature]:
        rows = self._sql(f"SELECT table_id, room, feature, id FROM features WHERE {where}", values)
        return [
            RoomFeature(table_id, room, load(feature, Feature), feature_id)
            for table_id, room, feature, feature_id in rows
        ]

    def get(self, feature_id: int | None) -> RoomFeature | None:
        return first(self._where("id = ?", feature_id))

    def named(self, table_id: int, room: str, what: str) -> RoomFeature | None:
        where = "table_id = ? AND room_key = ? AND key = ?"
        return first(self._where(where, table_id, key(room), key(what)))

    def in_room(self, table_id: int, room: str) -> list[RoomFeature]:
        return self._where("table_id = ? AND room_key = ? ORDER BY id", table_id, key(room))

    def at(self, table_id: int) -> list[RoomFeature]:
        return self._where("table_id = ? ORDER BY id", table_id)

    def by_key(self, table_id: int) -> dict[tuple[str, str], RoomFeature]:
        query = "SELECT room_key, key FROM features WHERE table_id = ? ORDER BY id"
        return dict(zip(self._sql(query, (table_id,)), self.at(table_id), strict=True))

    def count(self, table_id: int) -> int:
        return self._count("features WHERE table_id = ?", table_id)

    def save(self, hidden: RoomFeature) -> None:
        hidden.id = self._save(
            "features",
            hidden.id,
            {"table_id": hidden.table_id, "room_key": key(hidden.room)},
            key=key(hidden.feature.what or ""),
            room=hidden.room,
            feature=dump(hidden.feature),
        )

    def save_all(self, features: Mapping[tuple[str, str], RoomFeature]) -> None:
        """Insert or update many secrets at once, given as `by_key` returns them.

        New secrets are not given their ids.
        """
        query = """INSERT INTO features (table_id, room_key, key, room, feature)
            VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT (table_id, room_key, key) DO UPDATE SET room = ?4, feature = ?5"""
        rows = [
            (hidden.table_id, *keys, hidden.room, dump(hidden.feature))
            for keys, hidden in features.items()
        ]
        self._sql_for_each(query, rows)

    def delete(self, feature_id: int) -> None:
        self._sql("DELETE FROM features WHERE id = ?", (feature_id,))


class Outline(Repository):
    """Queries that span a table's prepared doors, secrets and rooms."""

    def headings(self, table_id: int) -> list[Heading]:
        """Return a heading for each secret and description, and for each door in each room."""
        query = f"""SELECT ifnull(room, ''), key, id {_PREPARED} UNION ALL
            SELECT other_room, key, id {_PREPARED} AND other_room IS NOT NULL UNION ALL
            SELECT room_key, NULL, id {_FEATURES} UNION ALL
            SELECT key, '', id {_ROOMS}"""
        return list(map(Heading._make, self._sql(query, (table_id,))))

    def rooms(self, table_id: int) -> list[KeyedName]:
        """Return the name of each room that has anything prepared, as its doors spell it."""
        query = f"""SELECT key, name {_ROOMS} UNION ALL
            SELECT room_key, room {_FEATURES} UNION ALL
            SELECT iif(side.key, other_room, room), side.value
            FROM doors, json_each(spec, '$.room') AS side
            WHERE table_id = ?1 AND room IS NOT NULL"""
        spellings = dict(self._sql(query, (table_id,)))
        return [KeyedName(name, room_key) for room_key, name in sorted(spellings.items())]

    def room(self, table_id: int, name: str) -> str | None:
        """Return a room's name as it was prepared, or None if nothing is prepared in it."""
        query = f"""SELECT json_extract(spec, '$.room[0]') FROM doors
                WHERE table_id = ?1 AND room = ?2
            UNION ALL SELECT json_extract(spec, '$.room[1]') FROM doors
                WHERE table_id = ?1 AND other_room = ?2
            UNION ALL SELECT room {_FEATURES} AND room_key = ?2
            UNION ALL SELECT name {_ROOMS} AND key = ?2 LIMIT 1"""
        return first(self._values(query, table_id, key(name)))

    def size(self, table_id: int) -> int:
        """Return how many bytes the table's prepared doors, secrets and rooms take."""
        query = f"""SELECT (SELECT total({_bytes("spec", "key", "room", "other_room")}) {_PREPARED})
            + (SELECT total({_bytes("feature", "key", "room_key")}) {_FEATURES})
            + (SELECT total({_bytes("key", "name", "text", "note")}) {_ROOMS})"""
        return int(self._value(query, table_id))

    def fingerprint(self, table_id: int) -> int:
        """Return a hash, valid in this process only, that changes with anything prepared."""
        query = f"""SELECT id, CAST(name || spec || condition AS BLOB) {_PREPARED} UNION ALL
            SELECT id, CAST(room || feature AS BLOB) {_FEATURES} UNION ALL
            SELECT id, CAST(json_array(name, text, note) AS BLOB) {_ROOMS}"""
        return hash(tuple(self._sql(query, (table_id,))))

    def delete(self, table_id: int, things: Things) -> int:
        """Delete those of these doors, secrets and rooms that still exist, and return how many."""
        among = "IN (SELECT value FROM json_each(?2))"
        deletions = {
            f"DELETE FROM doors WHERE table_id = ?1 AND id {among}": things.door_ids,
            f"DELETE {_FEATURES} AND id {among}": things.secret_ids,
            f"DELETE {_ROOMS} AND key {among}": things.room_keys,
        }
        return sum(
            self._sql(query, (table_id, dump(doomed))).rowcount
            for query, doomed in deletions.items()
        )

    def room_with_over(self, table_id: int, most: int) -> str | None:
        """Return the key of a room that has more than `most` doors and secrets, if any has."""
        query = f"""SELECT side FROM ({_SIDES} UNION ALL SELECT room_key, id {_FEATURES})
            GROUP BY side HAVING count(*) > ?2 LIMIT 1"""
        return first(self._values(query, table_id, most))


def _bytes(*columns: str) -> str:
    return " + ".join(f"ifnull(length(CAST({column} AS BLOB)), 0)" for column in columns)
