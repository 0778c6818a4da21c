"""The database's file: opening it, bringing it up to the current format, and backing it up."""

import logging
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import mkstemp

from bot.errors import SetupError
from bot.store import migrations as format_4
from bot.store.errors import DAMAGED, EMPTY, UNRECOGNISED, Problem, StorageError, diagnose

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


def migrations() -> list[str]:
    """Return the migration scripts in order. A database's format is how many it has had."""
    scripts = Path(__file__).with_name("migrations").glob("*.sql")
    return [script.read_text("utf-8") for script in sorted(scripts)]


def sidecar(path: Path, suffix: str) -> Path:
    """Return the path of a file that is kept beside a database, such as SQLite's `-wal`."""
    return Path(f"{path.resolve()}{suffix}")


def checkpoint_request(path: Path) -> Path:
    """Return the path of the file by which another process asks the bot to empty the `-wal` file.

    Before version 3.51.3, SQLite can corrupt a database that one process checkpoints while another
    writes to it. So beside a running bot, only the bot checkpoints.
    """
    return sidecar(path, "-checkpoint")


def unusable_error(path: Path, problem: Problem) -> SetupError:
    """Return the error that tells the host what is wrong with the database, and what to do."""
    return SetupError(f"The database at {path} is {problem.cause}. {problem.remedy}")


@contextmanager
def setup_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's and the system's errors within the block into messages for the host.

    One that may pass becomes a `StorageError`, and any other a `SetupError`.
    """
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if (problem := diagnose(error)) and problem.temporary:
            raise StorageError(problem) from None
        if problem:
            raise unusable_error(path, problem) from None
        cause = getattr(error, "strerror", None) or error
        raise SetupError(f"Cannot use the database at {path} ({cause}).") from None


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
    if denied := [str(each) for each in needed if not os.access(each, os.R_OK | os.W_OK)]:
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


def format_of(connection: sqlite3.Connection, path: Path, newest: int) -> int:
    """Return the database's format number. Refuse another program's file, or a newer format."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    (owner,) = connection.execute("PRAGMA application_id").fetchone()
    if owner != APPLICATION_ID and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise SetupError(f"{path} is another program's database: set CROWBAR_DATABASE elsewhere.")
    if version > newest:
        raise SetupError(
            f"The database at {path} is from a newer Crowbar (format {version}, and this one "
            f"reads up to {newest}): upgrade Crowbar to use it."
        )
    return int(version)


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
    """Return SQL that marks a database as Crowbar's, in the format `version`."""
    return f"PRAGMA application_id={APPLICATION_ID}; PRAGMA user_version={version}"


# SQLite checks its own structure, and not what a cell holds.
_JSON_COLUMNS = {
    "tables": ("settings", "feature"),
    "characters": ("sheet", "lists"),
    "actors": ("stats", "fatigue", "levels"),
    "doors": ("obstacle", "spec", "condition", "card"),
    "features": ("feature",),
    "tries": ("tries",),
    "ledger": ("record", "before"),
}


def check(path: Path) -> str:
    """Check the database without creating or migrating it, and describe its state."""
    with setup_errors(path):
        require_usable(path)
        if not path.exists():
            return "not made yet; the first run will make it"
        with closing(_connect_existing(path)) as connection:
            version = _verified_format(connection, path)
    newest = len(migrations())
    return f"sound, format {version}" + (
        f", to be upgraded to {newest}" if version < newest else ""
    )


def backup(path: Path, copy: Path) -> None:
    """Copy the database to `copy`, which appears only once it is whole, sound and on disk."""
    if not path.is_file():
        raise SetupError(f"There is no database at {path} to back up.")
    _require_free(copy)
    try:
        handle, name = mkstemp(prefix=f"{copy.name}.", suffix=".partial", dir=copy.parent)
        os.close(handle)
        try:
            _copy(path, Path(name))
            _require_free(copy)
            Path(name).rename(copy)
            _flush_folder(copy.parent)
        finally:
            Path(name).unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        if (found := diagnose(error)) and found.temporary:
            cause = f"not backed up, since it or {copy} is {found.cause}"
            raise StorageError(found._replace(cause=cause)) from None
        if isinstance(error, OSError):
            raise SetupError(f"Cannot write the backup {copy} ({error.strerror}).") from None
        if found and found in (DAMAGED, UNRECOGNISED):
            raise unusable_error(path, found) from None
        raise SetupError(f"Cannot back up {path} to {copy} ({error}).") from None


def _require_free(copy: Path) -> None:
    """Refuse a backup's name if a file already has it."""
    if copy.exists():
        raise SetupError(f"{copy} exists, and a backup never overwrites: give a new file's name.")


def _copy(path: Path, copy: Path) -> None:
    """Copy the database page by page, and verify the copy."""
    with closing(_connect_existing(path)) as source, closing(sqlite3.connect(copy)) as target:
        target.execute("PRAGMA fullfsync=ON")
        source.backup(target)
        target.execute("PRAGMA journal_mode=DELETE")  # A backup should be one file.
        _verified_format(target, path)  # Pages are copied as they are, damage and all.


def _flush_folder(folder: Path) -> None:
    """Write a folder's entries to disk, so that a rename in it survives a power cut."""
    with suppress(OSError):  # Windows cannot open a folder.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _verified_format(connection: sqlite3.Connection, path: Path) -> int:
    """Return the database's format number, having checked its structure and its JSON."""
    scripts = migrations()
    version = format_of(connection, path, len(scripts))
    if not version:
        raise unusable_error(path, EMPTY)
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(";".join(scripts[:version]))
        columns = _columns(model)
    if (
        connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",)
        or not columns <= _columns(connection)
        or connection.execute("PRAGMA foreign_key_check").fetchone()
        or any(
            connection.execute(
                f"SELECT 1 FROM {table} WHERE {column} IS NOT NULL AND NOT json_valid({column})"
            ).fetchone()
            for table, column in columns
            if column in _JSON_COLUMNS.get(table, ())
        )
    ):
        raise unusable_error(path, DAMAGED)
    return version


def _columns(connection: sqlite3.Connection) -> set[tuple[str, str]]:
    """Return every column of the database, as pairs of a table's name and the column's."""
    return set(
        connection.execute(
            "SELECT owner.name, field.name FROM sqlite_master AS owner, "
            "pragma_table_info(owner.name) AS field WHERE owner.type = 'table'"
        )
    )


def _connect_existing(path: Path) -> sqlite3.Connection:
    """Open the database, without creating it if it is missing."""
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)
