"""Converts the JSON of formats 1 to 3, once `004_stored_knowledge.sql` has changed the schema."""

from collections.abc import Callable
from sqlite3 import Connection

from bot.store.migrations import early_formats, logged_finds

STEPS: list[Callable[[Connection], None]] = [early_formats.convert, logged_finds.convert]


def convert(connection: Connection) -> None:
    """Run each step in turn, within the caller's transaction."""
    for step in STEPS:
        step(connection)
