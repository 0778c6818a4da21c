"""Converts the JSON of formats 1 to 3, once `004_stored_knowledge.sql` has changed the schema."""

from collections.abc import Callable
from sqlite3 import Connection

from bot.store.migrations import early_formats, logged_finds
from bot.store.migrations.plain_json import Json, rewrite


def _drop_unused_st(connection: Connection) -> None:
    """Take from each feat the GURPS ST that it noted when it was rolled with no Strength."""

    def drop(record: Json) -> None:
        record["deed"].pop("unused_st", None)

    rewrite(connection, "ledger", "record", drop, "json_extract(record, '$.deed.type') = 'feat'")


STEPS: list[Callable[[Connection], None]] = [
    early_formats.convert,
    logged_finds.convert,
    _drop_unused_st,
]


def convert(connection: Connection) -> None:
    """Run each step in turn, within the caller's transaction."""
    for step in STEPS:
        step(connection)
