"""Opening the file, and bringing it up to the current format."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from bot.errors import SetupError

APPLICATION_ID = int.from_bytes(b"CRWB")
BUSY_SECONDS = 1.0


def migrations() -> list[str]:
    """The scripts in order. A database's format is the number of them it has had."""
    scripts = files("bot.store").joinpath("migrations").iterdir()
    return [each.read_text("utf-8") for each in sorted(scripts, key=lambda each: each.name)]


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise SetupError(
            f"Cannot use the database at {path} ({cause}): "
            "CROWBAR_DATABASE must name a file that Crowbar may write."
        ) from None


def connect(path: Path, scripts: Sequence[str] | None = None) -> sqlite3.Connection:
    with explained(path):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # It holds the GMs' secrets.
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
    """Refuses, before anything is written, a file that is not ours or is ahead of us."""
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
    if sqlite3.sqlite_version_info < (3, 37):
        raise SetupError(f"Crowbar needs SQLite 3.37 or later, not {sqlite3.sqlite_version}.")
    version = format_of(connection, path, len(scripts))
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
    for number, script in enumerate(scripts[version:], start=version + 1):
        connection.executescript(f"BEGIN IMMEDIATE; {script}; {_stamp(number)}; COMMIT")
    # SQLite opens a read-only file without complaint. Better to find out now than mid-game.
    connection.executescript(f"BEGIN IMMEDIATE; {_stamp(len(scripts))}; ROLLBACK")


def _stamp(version: int) -> str:
    return f"PRAGMA application_id={APPLICATION_ID}; PRAGMA user_version={version}"
