"""The ledger: every roll and change, in order."""

from typing import Any, TypeAlias

import msgspec

from bot.model.records import Before, Entry, Record, Sight
from bot.model.views import Revealed
from bot.model.ways import WayKey
from bot.store.format_1 import Outdated
from bot.store.sql import Rows, dump, load

Stored: TypeAlias = Record | Outdated

_RECORD: msgspec.json.Decoder[Stored] = msgspec.json.Decoder(Stored)
_KNOWN = "(sight != 'unseen' OR revealed > 0)"
_FOR_GMS = "INDEXED BY ledger_for_gms WHERE"
_FOR_PLAYERS = f"INDEXED BY ledger_for_players WHERE {_KNOWN} AND"
_UNSEEN = "INDEXED BY ledger_unseen WHERE before IS NOT NULL AND sight = 'unseen' AND revealed = 0"
_NEWEST = 2**63 - 1


class Ledger(Rows):
    def _select(self, rest: str, *values: object) -> list[Entry]:
        return [_entry(row) for row in self._sql(f"SELECT * FROM ledger {rest}", values)]

    def _first(self, rest: str, *values: object) -> Entry | None:
        return next(iter(self._select(f"{rest} LIMIT 1", *values)), None)

    def save(self, entry: Entry) -> None:
        fixed = {
            "table_id": entry.table_id,
            "ref": entry.ref,
            "at": entry.at,
            "user_id": entry.user_id,
            "sight": entry.sight,
            "actor_id": entry.actor_id,
            "door_id": entry.door_id,
            "stand_in": entry.stand_in,
            "trap": entry.trap,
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
        return self._first("WHERE ref = ?", ref)

    def last_undoable(self, actor_id: int) -> Entry | None:
        return self._first("WHERE actor_id = ? AND before IS NOT NULL ORDER BY id DESC", actor_id)

    def last_word(self, table_id: int, user_id: int) -> Entry | None:
        """The last thing that a user did to a door as no character, and that can be undone."""
        rest = """INDEXED BY ledger_without_actor WHERE before IS NOT NULL AND actor_id IS NULL
            AND table_id = ? AND user_id = ? ORDER BY id DESC"""
        return self._first(rest, table_id, user_id)

    def as_last_seen(
        self, actor_id: int, at: tuple[int, WayKey, int] | None = None
    ) -> Before | None:
        """How an actor stood before their latest run of unseen entries. None if there is no run.

        `at` narrows that to one door and way, from one entry on.
        """
        if not self._sql(
            f"SELECT 1 FROM ledger {_UNSEEN} AND actor_id = ?", (actor_id,)
        ).fetchone():
            return None
        which = "actor_id = ?1"
        if at:
            which += " AND door_id = ?2 AND json_extract(before, '$.door.system') = ?3 AND id >= ?4"
        last_known = f"""SELECT id FROM ledger INDEXED BY ledger_to_undo
            WHERE before IS NOT NULL AND {which} AND {_KNOWN} ORDER BY id DESC LIMIT 1"""
        rest = f"{_UNSEEN} AND {which} AND id > ifnull(({last_known}), 0) ORDER BY id"
        first_unseen = self._first(rest, actor_id, *at or ())
        return first_unseen.before if first_unseen else None

    def latest(
        self, table_id: int, most: int, *, unseen: bool, skip: int = 0, below: int | None = None
    ) -> list[Entry]:
        """Newest first. Entries the table knows nothing of are left out unless `unseen`."""
        source = _FOR_GMS if unseen else _FOR_PLAYERS
        rest = f"{source} table_id = ? AND id < ? ORDER BY id DESC LIMIT ? OFFSET ?"
        return self._select(rest, table_id, below or _NEWEST, most, skip)


def _entry(row: tuple[Any, ...]) -> Entry:
    entry_id, table, ref, at, user, sight, text, actor, door, before, revealed, void, *rest = row
    stored = _RECORD.decode(text)
    record = stored.upgraded() if isinstance(stored, Outdated) else stored
    stand_in, trap = rest
    fixed = table, ref, at, user, Sight(sight), record, actor, door
    before = before and load(before, Before)
    return Entry(*fixed, before, stand_in, trap, Revealed(revealed), bool(void), entry_id)
