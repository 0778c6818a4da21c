"""Growing a played table of 1,000 rolls into a database of 1,000,000."""

import sqlite3
from contextlib import closing

from tests.wire.payloads import CHANNEL

# What differs in a copy of each table's rows. It takes ids below the originals', so it is older.
CHANGED = {
    "actors": {"id": "id + shift", "table_id": "channel"},
    "doors": {
        "id": "id - shift",
        "table_id": "channel",
        "met": "met - shift",
        "name": "NULL",
        "key": "NULL",
        "card": "'[]'",
    },
    "tries": {"door_id": "door_id - shift"},
    "ledger": {
        "id": "id - shift",
        "table_id": "channel",
        "ref": "ref - (shift << 30)",
        "actor_id": f"actor_id + iif(channel = {CHANNEL}, 0, shift)",
        "door_id": "door_id - shift",
    },
}


def grow(small, large, copies):
    """Copy a database with `copies` more of its one table, of which a tenth stay in the channel.

    Return how many entries that makes in all, and in the channel.
    """
    with closing(sqlite3.connect(small)) as source, closing(sqlite3.connect(large)) as target:
        source.backup(target)
        target.execute("PRAGMA journal_mode=OFF")
        target.execute("CREATE TEMP TABLE copies (shift, channel)")
        target.executemany(
            "INSERT INTO copies VALUES (?, ?)",
            [
                (n * 10_000, CHANNEL if n <= copies // 10 else 1000 + n)
                for n in range(copies, 0, -1)
            ],
        )
        target.execute(
            "INSERT OR IGNORE INTO tables (id, has_secrets) SELECT channel, 1 FROM copies"
        )
        for table, changed in CHANGED.items():
            query = "SELECT name FROM pragma_table_info(?)"
            columns = [name for (name,) in target.execute(query, (table,))]
            values = ", ".join(changed.get(column, column) for column in columns)
            # The channel has its actors already.
            verb = "INSERT OR IGNORE" if table == "actors" else "INSERT"
            target.execute(f"{verb} INTO {table} SELECT {values} FROM copies, {table}")
        target.commit()
        return target.execute(f"SELECT count(*), sum(table_id = {CHANNEL}) FROM ledger").fetchone()
