"""Stored doors, and the count of each character's tries at them."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.model import limits
from bot.model.doors import Condition, Door, DoorKeys, DoorSpec, door_keys
from bot.model.records import Tries
from bot.model.ways import WayKey
from bot.store.sql import Repository, dump, first, load
from bot.text import KeyedName, key

PREPARED = "doors INDEXED BY prepared_doors WHERE table_id = ?1 AND key IS NOT NULL"
_IN_ROOM = """id IN (
    SELECT id FROM doors INDEXED BY doors_by_room WHERE table_id = ?1 AND room = ?2 UNION ALL
    SELECT id FROM doors INDEXED BY doors_by_other_room WHERE table_id = ?1 AND other_room = ?2)"""
# This filter is in the SQL so that hidden tries cannot use up the limit on the players' list.
KNOWN_TRIES = """EXISTS (SELECT 1 FROM ledger WHERE before IS NOT NULL AND known = 1
    AND ledger.actor_id = tries.actor_id AND ledger.door_id = tries.door_id
    AND ledger.way = tries.way AND id >= json_extract(tries.tries, '$.first_entry'))"""
_DROPPED = 3  # How many old doors one roll may delete, so that no roll waits long.


class DoorSide(NamedTuple):
    """A prepared door as it is named in one of its rooms."""

    door_id: int
    name: KeyedName
    room: KeyedName | None
    faces_party: bool
    """Whether this is the side from which the party last stood at the door."""


class Tried(NamedTuple):
    """One character's tries at a door by one way, with whose they are."""

    actor_id: int
    way: WayKey
    tries: Tries


class Doors(Repository):
    """The repository of doors, and of each character's tries at them."""

    def _select_from(self, source: str, *values: object) -> list[Door]:
        query = f"SELECT table_id, spec, name, condition, met, id, side FROM {source}"
        return [
            Door(
                table_id=table_id,
                spec=load(spec, DoorSpec),
                name=name,
                condition=load(condition, Condition),
                met=met,
                id=door_id,
                side=side,
            )
            for table_id, spec, name, condition, met, door_id, side in self._sql(query, values)
        ]

    def get(self, door_id: int | None) -> Door | None:
        return first(self._select_from("doors WHERE id = ?", door_id)) if door_id else None

    def named(self, table_id: int, name: str) -> list[Door]:
        """Return the table's prepared doors that have this name on either side."""
        source = f"""doors WHERE id IN (SELECT id FROM {PREPARED} AND key = ?2 UNION
            SELECT id FROM doors WHERE table_id = ?1 AND back_key = ?2 AND other_room NOT NULL)"""
        return self._select_from(source, table_id, key(name))

    def improvised(self, table_id: int, name: str) -> Door | None:
        source = "doors WHERE table_id = ? AND name = ? AND key IS NULL"
        return first(self._select_from(source, table_id, name))

    def sides(self, table_id: int, *, unmet: bool) -> list[DoorSide]:
        """Return each side of the prepared doors that players have met, or with `unmet` of all."""
        query = f"""SELECT id, side, name, key, json_extract(spec, '$.room[0]'), room,
            json_extract(spec, '$.back'), back_key, json_extract(spec, '$.room[1]'), other_room
            FROM {PREPARED} AND (met IS NOT NULL OR ?2)"""
        fronts = []
        backs = []
        for row in self._sql(query, (table_id, unmet)):
            door_id, side, name, name_key, room, room_key = row[:6]
            back, back_key, far_room, far_room_key = row[6:]
            front_name = KeyedName(name, name_key)
            front_room = KeyedName(room, room_key) if room else None
            party_is_behind = bool(side and far_room)
            fronts.append(DoorSide(door_id, front_name, front_room, not party_is_behind))
            if far_room:
                back_name = KeyedName(back, back_key) if back else front_name
                back_room = KeyedName(far_room, far_room_key)
                backs.append(DoorSide(door_id, back_name, back_room, party_is_behind))
        return fronts + backs

    def count(self, table_id: int) -> int:
        return self._count(PREPARED, table_id)

    def prepared(self, table_id: int) -> list[Door]:
        return self._select_from(f"{PREPARED} ORDER BY key, id", table_id)

    def by_keys(self, table_id: int) -> dict[DoorKeys, Door]:
        query = f"SELECT key, back_key, room, other_room FROM {PREPARED} ORDER BY key, id"
        keys = map(DoorKeys._make, self._sql(query, (table_id,)))
        return dict(zip(keys, self.prepared(table_id), strict=True))

    def in_room(self, table_id: int, room: str) -> list[Door]:
        """Return the doors in a room, concealed ones included."""
        return self._select_from(f"doors WHERE {_IN_ROOM} ORDER BY key", table_id, key(room))

    def last_met(self, table_id: int, most: int) -> list[Door]:
        """Return up to `most` doors that players have met, the latest first."""
        source = "doors WHERE table_id = ? AND met IS NOT NULL ORDER BY met DESC LIMIT ?"
        return self._select_from(source, table_id, most)

    def tried_unseen(self, table_id: int, most: int) -> list[Door]:
        """Return up to `most` doors that a GM has tried in secret and players have not met."""
        source = """doors WHERE table_id = ? AND met IS NULL
            AND EXISTS (SELECT 1 FROM tries WHERE door_id = doors.id) ORDER BY id DESC LIMIT ?"""
        return self._select_from(source, table_id, most)

    def save_spec(self, door: Door) -> None:
        """Save a door's name and spec. A new door is inserted, and given its id."""
        keys = door_keys(door.name or "", door.spec)
        is_prepared = door.name and not door.spec.improvised
        door.id = self._save(
            "doors",
            door.id,
            {"table_id": door.table_id},
            spec=dump(door.spec),
            name=door.name,
            key=keys.name if is_prepared else None,
            back_key=keys.back,
            room=keys.room,
            other_room=keys.other_room,
        )

    def save_all(self, doors: Mapping[DoorKeys, Door]) -> None:
        """Insert or update many prepared doors at once. New ones are not given their ids."""
        query = """INSERT INTO doors
                (id, table_id, name, spec, condition, key, back_key, room, other_room)
            VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (id) DO UPDATE
            SET (name, spec, condition, key, back_key, room, other_room)
                = (?3, ?4, ?5, ?6, ?7, ?8, ?9)"""
        rows = [
            (door.id, door.table_id, door.name, dump(door.spec), dump(door.condition), *keys)
            for keys, door in doors.items()
        ]
        self._sql_for_each(query, rows)

    def set_partys_side(self, table_id: int, room: str) -> None:
        """Record that the party stands on this room's side of each of its doors."""
        query = f"UPDATE doors SET side = other_room IS ?2 WHERE {_IN_ROOM}"
        self._sql(query, (table_id, key(room)))

    def save_condition(self, door: Door) -> None:
        """Save what play has done to a door, and when and from where players last met it."""
        self._save(
            "doors", door.id, {}, condition=dump(door.condition), met=door.met, side=door.side
        )

    def delete(self, door_id: int) -> None:
        self._sql("DELETE FROM doors WHERE id = ?", (door_id,))

    def drop_old(self, table_id: int, *, met: bool) -> None:
        """Delete a few of the oldest unprepared doors, once there are more than the limit.

        Doors that players have `met` are counted apart, so that a GM's hidden ones never push them
        out.
        """
        counted = "met IS NOT NULL" if met else "met IS NULL"
        past_the_limit = f"""SELECT id FROM doors WHERE table_id = ?1 AND {counted}
            ORDER BY met DESC, id DESC LIMIT {limits.DOORS + _DROPPED}
            OFFSET {limits.RECENT_DOORS}"""
        query = f"""SELECT id FROM ({past_the_limit})
            WHERE id NOT IN (SELECT id FROM {PREPARED}) LIMIT {_DROPPED}"""
        for door_id in self._values(query, table_id):
            self.delete(door_id)

    def tries(self, door_id: int, actor_id: int, way: WayKey) -> Tries:
        query = "SELECT tries FROM tries WHERE door_id = ? AND actor_id = ? AND way = ?"
        tries = self._value(query, door_id, actor_id, way)
        return load(tries, Tries) if tries else Tries()

    def set_tries(self, door_id: int, actor_id: int, way: WayKey, tries: Tries) -> None:
        whose = door_id, actor_id, way
        if tries == Tries():
            self._sql("DELETE FROM tries WHERE door_id = ? AND actor_id = ? AND way = ?", whose)
        else:
            self._sql("INSERT OR REPLACE INTO tries VALUES (?, ?, ?, ?)", (*whose, dump(tries)))

    def clear_tries(self, door_id: int) -> None:
        self._sql("DELETE FROM tries WHERE door_id = ?", (door_id,))

    def tries_of(
        self, door_id: int, actor_ids: list[int], most: int, *, unseen: bool
    ) -> list[Tried]:
        """Return up to `most` of these characters' tries at a door.

        Tries that only a GM knows of are left out, unless `unseen` is true.
        """
        theirs = "door_id = ? AND actor_id IN (SELECT value FROM json_each(?))"
        where = theirs if unseen else f"{theirs} AND {KNOWN_TRIES}"
        query = f"SELECT actor_id, way, tries FROM tries WHERE {where} ORDER BY 1, 2 LIMIT ?"
        rows = self._sql(query, (door_id, dump(actor_ids), most))
        return [Tried(actor_id, WayKey(way), load(tries, Tries)) for actor_id, way, tries in rows]

    def was_tried(self, door_id: int, after: int = -1) -> bool:
        """Whether anyone has made an attempt at the door since the entry `after`."""
        rows = """tries WHERE door_id = ? AND json_extract(tries, '$.attempts')
            AND json_extract(tries, '$.last_entry') > ?"""
        return self._exists(rows, door_id, after)
