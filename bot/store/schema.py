"""The database's file: opening it, upgrading its format, and saying what is wrong with it."""

import errno
import logging
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from bot.errors import SetupError
from bot.store import migrations as format_4

log = logging.getLogger(__name__)

APPLICATION_ID = int.from_bytes(b"CRWB")
BUSY_SECONDS = 1.0
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",  # On macOS a plain fsync leaves the data in the drive's cache.
    "foreign_keys=ON",
    "secure_delete=ON",
)
_CONVERSIONS = {4: format_4.convert}  # What follows a format's script, where SQL is not enough.


class Problem(NamedTuple):
    """Something that is wrong with the database, and its remedy."""

    cause: str
    """Ends the sentence "The database is …". Players read it, so it names no path."""
    remedy: str
    temporary: bool = False
    """Whether it may pass with no change to the setup, so that a restart is worth trying."""


LOCKED = Problem("locked by another program", "Close that program.", temporary=True)
FULL = Problem("out of disk space", "Free some.", temporary=True)
DAMAGED = Problem(
    "damaged", "Stop Crowbar, move it aside with its -wal and -shm files, and restore a backup."
)
UNRECOGNISED = Problem(
    "damaged, or not a database at all",
    "Check that CROWBAR_DATABASE names the right file, and if it does, restore a backup.",
)
EMPTY = Problem("an empty file", "Restore a backup, or delete the file to start afresh.")
GONE = Problem(
    "no longer where it was",
    "It, or its -wal file, was deleted, moved or replaced while Crowbar ran. "
    "Move the same file back, or restart Crowbar, restoring a backup if the database is lost.",
)
_BY_CODE = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: UNRECOGNISED,
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: Problem(
        "on a disk that is full or failing",
        "Check its free space, and the system's log.",
        temporary=True,
    ),
    # Its permissions have been checked, so there is likely no room for a -wal or -shm file.
    sqlite3.SQLITE_CANTOPEN: Problem(
        "impossible to open", "Check that its disk has room for new files.", temporary=True
    ),
    sqlite3.SQLITE_READONLY: Problem(
        "read-only", "Let Crowbar write to it, to its -wal and -shm files and to its folder."
    ),
}


class StorageError(Exception):
    """A transaction failed because of the file or disk, and was rolled back."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.cause)
        self.remedy = problem.remedy


def connect(path: Path, scripts: Sequence[str] | None = None) -> sqlite3.Connection:
    """Open the database at `path`, creating or migrating it as needed."""
    with setup_errors(path):
        require_usable(path)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # It holds the GMs' secrets.
        elif not _size(path):
            log.warning("The database at %s is an empty file, so every game starts afresh.", path)
        connection = sqlite3.connect(
            path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            _prepare(connection, path, scripts or migrations())
        except BaseException:
            connection.close()
            raise
        return connection


def _prepare(connection: sqlite3.Connection, path: Path, scripts: Sequence[str]) -> None:
    """Set the connection's pragmas, run the migrations that are due, and test a write."""
    if sqlite3.sqlite_version_info < (3, 37):
        raise SetupError(f"Crowbar needs SQLite 3.37 or later, not {sqlite3.sqlite_version}.")
    version = format_of(connection, path, len(scripts))
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    for number, script in enumerate(scripts[version:], start=version + 1):
        # One transaction, so that an upgrade which is killed can simply be run again.
        connection.executescript(f"BEGIN IMMEDIATE; {script}; {_stamp(number)}")
        if convert := _CONVERSIONS.get(number):
            convert(connection)
        connection.execute("COMMIT")
    # SQLite opens a read-only file without complaint. Better to find out now than mid-game.
    connection.executescript(f"BEGIN IMMEDIATE; {_stamp(len(scripts))}; ROLLBACK")


def _stamp(version: int) -> str:
    return f"PRAGMA application_id={APPLICATION_ID}; PRAGMA user_version={version}"


def migrations() -> list[str]:
    """Return the migration scripts in order. A database's format is how many it has had."""
    scripts = Path(__file__).with_name("migrations").glob("*.sql")
    return [script.read_text("utf-8") for script in sorted(scripts)]


def format_of(connection: sqlite3.Connection, path: Path, newest: int) -> int:
    """Return the database's format number. Refuse another program's file, or a newer format."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    (owner,) = connection.execute("PRAGMA application_id").fetchone()
    has_tables = connection.execute("SELECT 1 FROM sqlite_master").fetchone()
    if has_tables and owner != APPLICATION_ID:
        raise SetupError(f"{path} is another program's database: set CROWBAR_DATABASE elsewhere.")
    if version > newest:
        raise SetupError(
            f"The database at {path} is from a newer Crowbar (format {version}, and this one "
            f"reads up to {newest}): upgrade Crowbar to use it."
        )
    return int(version)


def require_usable(path: Path) -> None:
    """Refuse a path that is no file, cannot be written, or has lost its database.

    This comes before SQLite opens it, since a read-only file would pass its mode to its sidecars.
    """
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir() or path.is_dir():
        raise SetupError(
            f"Cannot use the database at {path}: CROWBAR_DATABASE must name a file in a folder."
        )
    wal = sidecar(path, "-wal")
    needed = filter(Path.exists, (folder, path, wal, sidecar(path, "-shm")))
    denied = [str(file) for file in needed if not os.access(file, os.R_OK | os.W_OK)]
    if denied:
        raise SetupError(
            f"The database is read-only to this user. Let it read and write {' and '.join(denied)}."
        )
    if _size(wal) and not _size(path):
        raise SetupError(
            f"The database at {path} is missing or empty, yet its -wal file shows that it was in "
            f"use. Put it back, or delete {wal} and then restore a backup or start afresh."
        )


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def sidecar(path: Path, suffix: str) -> Path:
    """Return the path of a file that is kept beside a database, such as SQLite's `-wal`."""
    return Path(f"{path.resolve()}{suffix}")


def checkpoint_request(path: Path) -> Path:
    """Return the path of the file by which another process asks the bot to empty the `-wal` file.

    Before version 3.51.3, SQLite can corrupt a database that one process checkpoints while another
    writes to it. So beside a running bot, only the bot checkpoints.
    """
    return sidecar(path, "-checkpoint")


@contextmanager
def setup_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's and the system's errors within the block into messages for the host.

    One that may pass becomes a `StorageError`, and any other a `SetupError`.
    """
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        problem = diagnose(error)
        if problem and problem.temporary:
            raise StorageError(problem) from None
        if problem:
            raise unusable_error(path, problem) from None
        cause = getattr(error, "strerror", None) or error
        raise SetupError(f"Cannot use the database at {path} ({cause}).") from None


def unusable_error(path: Path, problem: Problem) -> SetupError:
    """Return the error that tells the host what is wrong with the database, and what to do."""
    return SetupError(f"The database at {path} is {problem.cause}. {problem.remedy}")


def diagnose(error: BaseException) -> Problem | None:
    """Return the problem that an error shows, or None if it is ours, such as bad SQL."""
    if type(error) is msgspec.DecodeError:  # Not JSON at all. The wrong shape may be our doing.
        return DAMAGED
    if isinstance(error, OSError):
        return FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # The higher bits add detail.
    return _BY_CODE.get(primary_code)
