"""The `crowbar erase` command, which may run while the bot does."""

import asyncio
import sys
from contextlib import closing, suppress
from pathlib import Path

from bot.errors import SetupError
from bot.store import Database, StorageError
from bot.store.upkeep import have_the_wal_emptied, require_current
from bot.table.use_cases import privacy
from bot.text import plural


def erase(path: Path, user_id: int, channel_id: int, *, confirmed: bool) -> None:
    """Erase a user, or if there is no `user_id` a channel, and print what went."""
    what = f"user {user_id}" if user_id else f"channel {channel_id} and its threads"
    job = privacy.forget if user_id else privacy.erase_channel
    target = user_id or channel_id
    require_current(path)
    if not confirmed:
        _confirm(f"This erases {what} from {path}, and cannot be undone.")
    with closing(Database(path, beside_the_bot=True)) as database:
        try:
            erased = asyncio.run(privacy.erase(database, job, target))
        except (StorageError, KeyboardInterrupt):
            print("Stopped part way. Run the same command again to finish.", file=sys.stderr)
            raise
    if erased.tables or erased.characters:
        characters = plural(erased.characters, "saved character")
        print(f"Erased what that id had at {plural(erased.tables, 'table')}, and {characters}.")
    else:
        print("Nothing is stored under that id.")
    if not have_the_wal_emptied(path):
        print(
            "Another program is using the database, so old data lingers in its -wal file. "
            "Crowbar empties that file as soon as it can."
        )


def _confirm(warning: str) -> None:
    """Show `warning`, and raise `SetupError` unless the host types "erase"."""
    if not (sys.stdin and sys.stdin.isatty()):
        raise SetupError(f"{warning} Add --yes to go ahead.")
    with suppress(EOFError):
        if input(f"{warning}\nType erase to go ahead: ").strip().lower() == "erase":
            return
    raise SetupError("Nothing was erased.")
