"""Growing a played table of 1,000 rolls into a database of 1,000,000."""

import sqlite3
from contextlib import closing

from tests.wire.payloads import CHANNEL

# Copy n takes ids below the originals', so that it is older. Copies 1 to 99 stay in the channel.
GROW = f"""
CREATE TEMP TABLE copies AS
    WITH RECURSIVE each(n) AS (SELECT 999 UNION ALL SELECT n - 1 FROM each WHERE n > 1)
    SELECT n * 10000 AS shift, iif(n < 100, {CHANNEL}, 1000 + n) AS channel FROM each;
INSERT OR IGNORE INTO tables (id, has_secrets) SELECT channel, 1 FROM copies;
INSERT OR IGNORE INTO actors (id, table_id, user_id, key, name, met, stats, fatigue)
    SELECT id + shift, channel, user_id, key, name, met, stats, fatigue FROM copies, actors;
INSERT INTO doors (id, table_id, spec, condition, met)
    SELECT id - shift, channel, spec, condition, met - shift FROM copies, doors;
INSERT INTO tries SELECT door_id - shift, actor_id, way, tries FROM copies, tries;
INSERT INTO ledger
    SELECT id - shift, channel, ref - (shift << 30), at, user_id, sight, record,
        actor_id + iif(channel = {CHANNEL}, 0, shift), door_id - shift, before, revealed, void,
        stand_in, trap
    FROM copies, ledger;
"""


def grow(small, large):
    with closing(sqlite3.connect(small)) as source, closing(sqlite3.connect(large)) as target:
        source.backup(target)
        target.executescript(f"PRAGMA journal_mode=OFF; BEGIN; {GROW} COMMIT")
        return target.execute(f"SELECT count(*), sum(table_id = {CHANNEL}) FROM ledger").fetchone()
