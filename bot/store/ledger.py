"""The ledger: every roll and FP change, in order."""

from typing import Any

import msgspec

from bot.model.records import Before, Entry, Record, Revealed, Sight
from bot.store.sql import Rows, dump, load

_RECORD: msgspec.json.Decoder[Record] = msgspec.json.Decoder(Record)
_FOR_GMS = "INDEXED BY ledger_for_gms WHERE"
_FOR_PLAYERS = "INDEXED BY ledger_for_players WHERE (sight != 'unseen' OR revealed > 0) AND"
_NEWEST = 2**63 - 1


class Ledger(Rows):
    def _select(self, rest: str, *values: object) -> list[Entry]:
        return [_entry(row) for row in self._sql(f"SELECT * FROM ledger {rest}", values)]

    def save(self, entry: Entry) -> None:
        fixed = {
            "table_id": entry.table_id,
            "ref": entry.ref,
            "at": entry.at,
            "user_id": entry.user_id,
            "sight": entry.sight,
            "actor_id": entry.actor_id,
            "door_id": entry.door_id,
        }
        entry.id = self._save(
            "ledger",
            entry.id,
            fixed,
            record=dump(entry.record),
            before=dump(entry.before),
            revealed=entry.revealed,
            void=entry.void,
        )

    def by_ref(self, ref: int) -> Entry | None:
        return next(iter(self._select("WHERE ref = ? LIMIT 1", ref)), None)

    def last_undoable(self, actor_id: int) -> Entry | None:
        rest = "WHERE actor_id = ? AND before IS NOT NULL ORDER BY id DESC LIMIT 1"
        return next(iter(self._select(rest, actor_id)), None)

    def latest(
        self, table_id: int, most: int, *, unseen: bool, skip: int = 0, below: int | None = None
    ) -> list[Entry]:
        """Newest first. Entries the table knows nothing of are left out unless `unseen`."""
        source = _FOR_GMS if unseen else _FOR_PLAYERS
        rest = f"{source} table_id = ? AND id < ? ORDER BY id DESC LIMIT ? OFFSET ?"
        return self._select(rest, table_id, below or _NEWEST, most, skip)


def _entry(row: tuple[Any, ...]) -> Entry:
    entry_id, table, ref, at, user, sight, record, actor, door, before, revealed, void = row
    record, before = _RECORD.decode(record), before and load(before, Before)
    fixed = table, ref, at, user, Sight(sight), record, actor, door
    return Entry(*fixed, before, Revealed(revealed), bool(void), entry_id)
