"""What the host does to the database's file, even while the bot runs: check, copy and scrub it."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from tempfile import mkstemp

from bot.errors import SetupError
from bot.store import schema
from bot.store.schema import DAMAGED, EMPTY, LOCKED, StorageError, setup_errors, unusable_error

CHECKPOINT_SECONDS = 10.0
# SQLite checks its own structure, and not what a cell holds.
_JSON_COLUMNS = {
    "tables": ("settings", "feature"),
    "characters": ("sheet", "lists", "saved_at"),
    "actors": ("stats", "fatigue", "levels"),
    "doors": ("obstacle", "spec", "condition", "card"),
    "features": ("feature",),
    "tries": ("tries",),
    "ledger": ("record", "before"),
}
_EVERY_COLUMN = """SELECT owner.name, field.name
    FROM sqlite_master AS owner, pragma_table_info(owner.name) AS field
    WHERE owner.type = 'table'
"""


def check(path: Path) -> str:
    """Check the database without creating or migrating it, and describe its state."""
    with setup_errors(path):
        schema.require_usable(path)
        if not path.exists():
            return "not made yet; the first run will make it"
        with closing(sqlite3.connect(path)) as connection:
            version = _verified_format(connection, path)
    newest = len(schema.migrations())
    if version < newest:
        return f"sound, format {version}, to be upgraded to {newest}"
    return f"sound, format {version}"


def backup(path: Path, copy: Path) -> None:
    """Copy the database to `copy`, which appears only once it is whole and sound."""
    if not path.is_file():
        raise SetupError(f"There is no database at {path} to back up.")
    if copy.exists():
        raise SetupError(f"{copy} exists, and a backup never overwrites: give a new file's name.")
    try:
        handle, name = mkstemp(prefix=f"{copy.name}.", suffix=".partial", dir=copy.parent)
    except OSError as error:
        raise SetupError(f"Cannot write the backup {copy} ({error.strerror}).") from None
    os.close(handle)
    partial = Path(name)
    try:
        with setup_errors(path):
            _copy(path, partial)
            partial.rename(copy)
    except StorageError as error:
        cause = f"not backed up, since it or {copy} is {error}"
        raise StorageError(schema.Problem(cause, error.remedy)) from None
    finally:
        partial.unlink(missing_ok=True)


def _copy(path: Path, copy: Path) -> None:
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
        target.execute("PRAGMA journal_mode=DELETE")  # A backup should be one file.
        _verified_format(target, path)  # Pages are copied as they are, damage and all.


def _verified_format(connection: sqlite3.Connection, path: Path) -> int:
    """Return the database's format number, or refuse a database that is empty or damaged."""
    scripts = schema.migrations()
    version = schema.format_of(connection, path, newest=len(scripts))
    if not version:
        raise unusable_error(path, EMPTY)
    if not _is_sound(connection, scripts[:version]):
        raise unusable_error(path, DAMAGED)
    return version


def _is_sound(connection: sqlite3.Connection, scripts: list[str]) -> bool:
    """Whether a database is intact, has every column that `scripts` make, and holds valid JSON."""
    if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        return False
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(";".join(scripts))
        columns = set(model.execute(_EVERY_COLUMN))
    if not columns <= set(connection.execute(_EVERY_COLUMN)):
        return False
    searches_for_damage = ["PRAGMA foreign_key_check"] + [
        f"SELECT 1 FROM {table} WHERE {column} IS NOT NULL AND NOT json_valid({column})"
        for table, column in columns
        if column in _JSON_COLUMNS.get(table, ())
    ]
    return not any(connection.execute(query).fetchone() for query in searches_for_damage)


def require_current(path: Path) -> None:
    """Refuse a database that is missing or in an older format.

    Opening it would create it, or upgrade it under an older Crowbar that is running.
    """
    newest = len(schema.migrations())
    with setup_errors(path):
        schema.require_usable(path)
        if not path.exists():
            raise SetupError(f"There is no database at {path}. Check CROWBAR_DATABASE.")
        with closing(sqlite3.connect(path)) as connection:
            if schema.format_of(connection, path, newest) < newest:
                raise SetupError(
                    f"The database at {path} is in an older format. "
                    "Start this Crowbar once to upgrade it, and then erase."
                )


def erase_remnants(path: Path) -> None:
    """Rewrite the whole file, so that nothing that was deleted can be read from it.

    SQLite overwrites a deleted row, but not a copy that it left behind on moving the row.
    """
    require_current(path)
    with setup_errors(path), closing(schema.connect(path)) as connection:
        connection.execute("PRAGMA wal_autocheckpoint=0")
        connection.execute("VACUUM")
    if not have_the_wal_emptied(path):
        raise StorageError(LOCKED)


def have_the_wal_emptied(path: Path) -> bool:
    """Ask a running bot to empty the write-ahead log, and return whether it soon did.

    Call it once this process has closed the database. With no bot, that has removed the log.
    """
    if not schema.sidecar(path, "-wal").exists():
        return True
    request = schema.checkpoint_request(path)
    with setup_errors(path):
        request.touch()
    deadline = time.monotonic() + CHECKPOINT_SECONDS
    while request.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    return not request.exists()
