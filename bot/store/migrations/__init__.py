"""The scripts that bring a database from each format to the next, and their steps in Python.

Nothing here imports today's types, so a later change to them cannot change an upgrade.
"""

from collections.abc import Callable
from sqlite3 import Connection

from bot.store.migrations import early_formats, logged_finds
from bot.store.migrations.early_formats import Json, rewrite


def _drop_unused_st(connection: Connection) -> None:
    """Take from each feat the GURPS ST that it noted when it was rolled with no Strength."""

    def drop(record: Json) -> None:
        record["deed"].pop("unused_st", None)

    rewrite(connection, "ledger", "record", drop, "json_extract(record, '$.deed.type') = 'feat'")


def _keep_hidden_doors_secret(connection: Connection) -> None:
    """Make secret the strength of each door that a GM typed only behind the screen."""
    connection.execute(
        """UPDATE doors SET spec = json_set(spec, '$.secret', json('true'))
        WHERE name IS NULL AND met IS NULL"""
    )
    # The log outlives its doors, and one that is gone may have been such a door.
    connection.execute(
        """UPDATE ledger SET
            record = json_set(record, '$.secret', json('true')),
            before = iif(json_extract(before, '$.door.spec') IS NULL, before,
                json_set(before, '$.door.spec.secret', json('true')))
        WHERE sight = 'unseen' AND revealed = 0 AND json_extract(record, '$.type') = 'attempt'
            AND NOT EXISTS (SELECT 1 FROM doors
                WHERE doors.id = door_id AND (name NOT NULL OR met NOT NULL))"""
    )


STEPS: list[Callable[[Connection], None]] = [
    early_formats.convert,
    logged_finds.convert,
    _drop_unused_st,
    _keep_hidden_doors_secret,
]


def convert(connection: Connection) -> None:
    for step in STEPS:
        step(connection)
