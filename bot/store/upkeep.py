"""Checking and copying a database that a running bot may be using."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.errors import SetupError
from bot.store.schema import explained, format_of, migrations


def check(path: Path) -> str:
    """Say how the database stands, without creating or migrating it."""
    with explained(path):
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        needed = [folder, path] if path.exists() else [folder]
        if not folder.is_dir() or not all(os.access(each, os.W_OK) for each in needed):
            raise PermissionError("not writable")
        if not path.exists():
            return "not made yet; the first run will make it"
        with closing(_existing(path)) as connection:
            newest = len(migrations())
            version = format_of(connection, path, newest)
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok" or connection.execute("PRAGMA foreign_key_check").fetchone():
                raise SetupError(f"The database at {path} is damaged: restore a backup.")
    return f"sound, format {version}" + (f", to be upgraded to {newest}" * (version < newest))


def backup(path: Path, copy: Path) -> None:
    if not path.is_file():
        raise SetupError(f"There is no database at {path} to back up.")
    try:
        copy.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise SetupError(f"Cannot write the backup {copy} ({error.strerror}).") from None
    try:
        with closing(_existing(path)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
            target.execute("PRAGMA journal_mode=DELETE")  # A backup should be one file.
    except sqlite3.Error as error:
        copy.unlink()
        raise SetupError(f"Cannot back up {path} to {copy} ({error}).") from None


def _existing(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)
