"""Stores who knows of each hidden thing, which formats 1 to 3 kept only in the log's searches."""

from collections.abc import Iterator
from sqlite3 import Connection, Cursor, Row
from typing import Any, cast

import msgspec

from bot.store.migrations.early_formats import Json, rewrite, succeeded
from bot.text import key

_AT_A_DOOR = ("door", "trap", "sound")
_ROOMLESS = 0
_ROOMS_AND_SEARCHES = """SELECT id FROM ledger WHERE table_id = ?
    AND (json_extract(record, '$.type') IN ('room', 'look')
        OR json_extract(record, '$.deed.type') = 'look') ORDER BY id"""


def convert(connection: Connection) -> None:
    """Read each table's log in order, and take what became of each find out of it."""
    cursor = connection.cursor()
    cursor.row_factory = Row
    for table in cursor.execute("SELECT * FROM tables").fetchall():
        _Game(cursor, table).convert()
    rewrite(connection, "doors", "condition", _drop_sound, "instr(condition, 'sound_told')")
    rewrite(connection, "ledger", "before", _drop_sounds, "instr(before, 'sound_told')")


def _drop_sound(condition: Json) -> None:
    condition.pop("sound_told", None)


def _drop_sounds(before: Json) -> None:
    door = before.get("door") or {}
    _drop_sound(door.get("condition") or {})
    _drop_sound(door.get("became") or {})


class _Game:
    """One table's log as it is read, with the room that the party has reached."""

    def __init__(self, cursor: Cursor, table: Row) -> None:
        self._sql = cursor.execute
        self._table = table
        self._room: str | None = None

    def convert(self) -> None:
        """Convert every entry that is a search, or the party's entering a room."""
        for (entry_id,) in self._sql(_ROOMS_AND_SEARCHES, (self._table["id"],)).fetchall():
            entry = self._sql("SELECT * FROM ledger WHERE id = ?", (entry_id,)).fetchone()
            record = msgspec.json.decode(entry["record"])
            in_this_game = entry["ref"] > self._table["began"]
            if record["type"] != "room":
                search = record.get("deed", record)
                if in_this_game and not entry["void"]:
                    self._store_search(entry, search)
                for find in search["finds"]:
                    find["telling"] = {name: find["telling"][name] for name in ("what", "works")}
            elif in_this_game:
                self._room = record["room"] = self._room_entered(entry, record)
            text = msgspec.json.encode(record).decode()
            self._sql("UPDATE ledger SET record = ? WHERE id = ?", (text, entry_id))

    def _one(self, query: str, *values: object) -> Any:
        row = self._sql(query, values).fetchone()
        return row[0] if row else None

    def _room_entered(self, entry: Row, record: Json) -> str | None:
        """Return the name of the room in an entry. Format 2 kept only the doors in sight."""
        if "room" in record:
            return cast(str | None, record["room"])
        if entry["id"] >= self._table["arrived"]:
            return cast(str | None, self._table["room"])
        query = "SELECT value FROM doors, json_each(spec, '$.room') WHERE doors.id = ?"
        rooms_by_door = [{name for (name,) in self._sql(query, (door,))} for door in record["ids"]]
        known = [rooms for rooms in rooms_by_door if rooms]
        shared = set.intersection(*known) if known else set()
        if len(shared) > 1:  # It is on the far side of those doors.
            shared.discard(self._room)
        return str(shared.pop()) if len(shared) == 1 else None

    def _store_search(self, entry: Row, search: Json) -> None:
        """Store what a search found and who found it, and that the table knows it was made."""
        search["room"] = self._room
        search["actors"] = list(self._searchers(entry, search))
        passed_on = False
        for which, find in enumerate(search["finds"]):
            telling = find["telling"]
            rolls = zip(search["actors"], find["rolls"], strict=True)
            finders = [actor_id for actor_id, roll in rolls if succeeded(roll)]
            if finders and (telling["what"] or telling["dismissed"]):
                find["discovery_id"] = self._store_find(entry, find)
                self._store_finders(entry, which, find, finders)
            passed_on = passed_on or telling["told"] or telling["noted"]
        if search["refereed"] and (passed_on or entry["sight"] != "unseen"):
            self._mark_searched(entry["door_id"])

    def _searchers(self, entry: Row, search: Json) -> Iterator[int]:
        """Yield the id of each searcher's actor, or 0 for one who is gone."""
        if entry["actor_id"]:
            yield entry["actor_id"]
            return
        # Whoever searched in person may have changed their name, or made a character, since.
        query = """SELECT id FROM actors WHERE table_id = ?1 AND user_id = ?2
            ORDER BY name = ?3 DESC, id"""
        for user_id, searcher in zip(search["users"], search["looks"], strict=True):
            yield self._one(query, self._table["id"], user_id, searcher["who"]) or 0

    def _mark_searched(self, door_id: int | None) -> None:
        """Mark a door as searched, or with no door the party's room and its openings."""
        mark = """UPDATE doors SET condition = json_set(condition, '$.searched', json('true'))
            WHERE table_id = ?1 AND met NOT NULL AND """
        if door_id:
            self._sql(f"{mark} id = ?2", (self._table["id"], door_id))
        elif self._room:
            place = self._table["id"], key(self._room)
            self._sql("INSERT OR IGNORE INTO searched_rooms (table_id, room) VALUES (?, ?)", place)
            self._sql(f"{mark} ?2 IN (room, other_room) AND json_extract(spec, '$.opening')", place)

    def _store_find(self, entry: Row, find: Json) -> int:
        """Merge a find into the discovery of the same thing, or a new one, and return its id."""
        telling = find["telling"]
        door_id = find.get("id") or entry["door_id"]
        values = {
            "table_id": self._table["id"],
            "source": find["source"],
            "thing_id": self._thing_id(find),
            "room": key(self._room or ""),
            "door_id": door_id if find["source"] in _AT_A_DOOR else None,
            "what": telling["what"],
            "works": telling["works"],
            "works_told": telling["works"] if telling["works_told"] else None,
            "told": telling["told"],
            "explained": telling["works_announced"],
            "withdrawn": self._was_withdrawn(find),
        }
        same_thing = """table_id = :table_id AND source = :source AND thing_id = :thing_id
            AND (room = :room OR source NOT IN ('here', 'door'))"""
        merge = f"""UPDATE discoveries
            SET told = told OR :told, explained = explained OR :explained,
                works_told = ifnull(:works_told, works_told), withdrawn = :withdrawn
            WHERE id = (SELECT max(id) FROM discoveries WHERE {same_thing} AND what = :what
                AND NOT (told AND withdrawn)) RETURNING id"""
        if merged := self._sql(merge, values).fetchall():
            return int(merged[0]["id"])
        self._sql(f"UPDATE discoveries SET withdrawn = TRUE WHERE {same_thing}", values)
        insert = f"""INSERT INTO discoveries (number, {", ".join(values)})
            SELECT ifnull(max(number), 0) + 1, :{", :".join(values)}
            FROM discoveries WHERE table_id = :table_id"""
        return self._sql(insert, values).lastrowid or 0

    def _thing_id(self, find: Json) -> int | None:
        """Return the id of the door or secret that was found, if that is still prepared."""
        if find["source"] != "here":
            return find.get("id")
        roomless = msgspec.json.decode(self._table["feature"] or "{}")
        what = find["telling"]["what"]
        if not what or key(roomless.get("what") or "") != key(what):
            return None
        prepared_anew = find["telling"]["told"] and not roomless.get("found")
        return None if prepared_anew else _ROOMLESS

    def _was_withdrawn(self, find: Json) -> bool:
        """Return whether the GM has since removed what was found, or reset its door."""
        source = find["source"]
        if find.get("id") is None or source not in ("here", "trap", "sound"):
            return False
        if source == "here":
            return self._table["feature"] is None
        query = f"SELECT json_extract(spec, '$.{source}') FROM doors WHERE id = ?"
        if self._one(query, find["id"]) is None:
            return True
        still_told = "SELECT json_extract(condition, '$.sound_told') FROM doors WHERE id = ?"
        was_told = source == "sound" and find["telling"]["told"]
        return bool(was_told and not self._one(still_told, find["id"]))

    def _store_finders(self, entry: Row, which: int, find: Json, actor_ids: list[int]) -> None:
        """Record how far a find reached each finder. Whoever already knew of it still does."""
        telling = find["telling"]
        discovery_id = find["discovery_id"]
        explained = telling["works_told"]
        state = next((name for name in ("noted", "told", "dismissed") if telling[name]), "waiting")
        if state in ("told", "dismissed"):  # That settled every earlier find of the same thing.
            settle = "UPDATE finders SET state = ? WHERE discovery_id = ? AND state = 'waiting'"
            self._sql(settle, (state, discovery_id))
        query = """INSERT INTO finders
                (discovery_id, actor_id, table_id, entry_id, which, state, explained)
            SELECT ?, id, table_id, ?, ?, ?, ? FROM actors WHERE id = ?
            ON CONFLICT DO UPDATE SET explained = explained OR excluded.explained,
                entry_id = iif(state = 'dismissed', excluded.entry_id, entry_id),
                which = iif(state = 'dismissed', excluded.which, which),
                state = iif(state IN ('noted', 'told'), state, excluded.state)"""
        for actor_id in actor_ids:
            self._sql(query, (discovery_id, entry["id"], which, state, explained, actor_id))
