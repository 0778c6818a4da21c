"""The `crowbar erase` command, which may run while the bot does."""

import asyncio
import sys
from contextlib import closing, suppress
from pathlib import Path

from bot.errors import SetupError
from bot.model.results import Erased
from bot.store import Database, StorageError
from bot.store.upkeep import have_the_wal_emptied, require_current
from bot.table.use_cases import privacy
from bot.text import listed, plural

_TURN_FOR_THE_BOT = 0.02  # Seconds without the lock, after each slice.


def erase_user(path: Path, user_id: int, *, confirmed: bool) -> None:
    _erase(path, privacy.forget, user_id, f"user {user_id}", confirmed=confirmed)


def erase_channel(path: Path, channel_id: int, *, confirmed: bool) -> None:
    what = f"channel {channel_id} and its threads"
    _erase(path, privacy.erase_channel, channel_id, what, confirmed=confirmed)


def _erase(path: Path, job: privacy.Job, target: int, what: str, *, confirmed: bool) -> None:
    require_current(path)
    if not confirmed:
        _confirm(f"This erases {what} from {path}, and cannot be undone.")
    with closing(Database(path, beside_the_bot=True)) as database:
        try:
            erased = asyncio.run(privacy.erase(database, job, target, pause=_TURN_FOR_THE_BOT))
        except (StorageError, KeyboardInterrupt):
            print("Stopped part way. Run the same command again to finish.", file=sys.stderr)
            raise
    erased.lingers = not have_the_wal_emptied(path)
    print(_report(erased))


def _confirm(warning: str) -> None:
    """Show `warning`, and raise `SetupError` unless the host types "erase"."""
    if not (sys.stdin and sys.stdin.isatty()):
        raise SetupError(f"{warning} Add --yes to go ahead.")
    with suppress(EOFError):
        if input(f"{warning}\nType erase to go ahead: ").strip().lower() == "erase":
            return
    raise SetupError("Nothing was erased.")


def _report(erased: Erased) -> str:
    counts = {
        plural(erased.characters, "saved character"): erased.characters,
        plural(erased.seats, "GM seat"): erased.seats,
        plural(erased.tables, "table"): erased.tables,
        plural(erased.entries, "log entry", "log entries"): erased.entries,
    }
    deleted = [phrase for phrase, count in counts.items() if count]
    lines = [f"Deleted {listed(deleted)}."] if deleted else []
    if erased.reworded:
        entries = plural(erased.reworded, "log entry", "log entries")
        lines.append(f"Took the user's names and id out of {entries}.")
    if erased.places:
        lines.append(f"Took the user out of {plural(erased.places, 'table')} that others use.")
    if erased.lingers:
        lines.append(
            "Another program is using the database, so old data lingers in its -wal file. "
            "Crowbar empties that file as soon as it can."
        )
    return "\n".join(lines) or "Nothing is stored under that id."
