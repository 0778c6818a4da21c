"""Who has tried a door, however many they are."""

from typing import NamedTuple

from bot.model.records import Tries
from bot.model.ways import WayKey
from bot.store.sql import Rows, dump, load

# So that what a GM tried unseen cannot take a place in the players' list.
_KNOWN = """EXISTS (SELECT 1 FROM ledger WHERE before IS NOT NULL AND known = 1
    AND ledger.actor_id = tries.actor_id AND ledger.door_id = tries.door_id
    AND ledger.way = tries.way AND id >= json_extract(tries.tries, '$.first_entry'))"""


class Tried(NamedTuple):
    actor_id: int
    way: WayKey
    tries: Tries


class Tallies(Rows):
    def at(self, door_id: int, actor_ids: list[int], most: int, *, unseen: bool) -> list[Tried]:
        query = f"""SELECT actor_id, way, tries FROM tries
            WHERE door_id = ? AND actor_id IN (SELECT value FROM json_each(?))
            AND {"true" if unseen else _KNOWN} ORDER BY actor_id, way LIMIT ?"""
        return [
            Tried(actor_id, WayKey(way), load(tries, Tries))
            for actor_id, way, tries in self._sql(query, (door_id, dump(actor_ids), most))
        ]

    def any_at(self, door_id: int, after: int = -1) -> bool:
        query = """SELECT 1 FROM tries WHERE door_id = ? AND json_extract(tries, '$.attempts')
            AND json_extract(tries, '$.last_entry') > ?"""
        return self._sql(query, (door_id, after)).fetchone() is not None
