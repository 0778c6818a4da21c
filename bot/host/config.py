"""The host's settings: the environment first, then `.env`, which a first run helps to write."""

import io
import logging
import os
import re
from dataclasses import dataclass, field
from getpass import getpass
from pathlib import Path
from typing import Self

import platformdirs
from dotenv import dotenv_values, set_key
from dotenv.parser import parse_stream

from bot.errors import SetupError
from bot.files.decoding import WINDOWS_1252, decode
from bot.text import nearest

_ENV_FILE = Path(".env")
_SETTINGS = ("DISCORD_TOKEN", "CROWBAR_DATABASE", "CROWBAR_GUILD_ID", "CROWBAR_LOG_LEVEL")
# Docker's --env-file and cmd's `set` keep quotes in the value, and TextEdit curls them.
_WRAPPING = " \"'“”‘’"
# In quotes, dotenv reads the \t of a Windows path as a tab, and the \\ of a share as one backslash.
_MANGLED_PATH = re.compile(r"[\0-\x1f]|^\\(?!\\)")
NO_TOKEN = (
    "No token: set DISCORD_TOKEN in the environment or in .env, "
    "or try `crowbar demo`, which needs none."
)
_HOW_TO_GET_A_TOKEN = """\
Crowbar needs a Discord bot token. (To try it without one, run: crowbar demo)

  1. Open https://discord.com/developers/applications and choose New Application.
  2. On its Bot page, choose Reset Token, and copy the token. It needs no privileged intents.
     To keep the bot to yourself, turn off Public Bot there: see docs/hosting.md.
  3. Paste it here (on Windows, with a right-click). It will not show.
"""


@dataclass(frozen=True, slots=True)
class Config:
    """The settings that the bot runs with."""

    token: str = field(repr=False)
    database: Path
    guild_id: int | None
    log_level: int

    @classmethod
    def load(cls) -> Self:
        """Read and check the settings. Raise `SetupError` for one that cannot be used."""
        written = _read_env_file()

        def setting(name: str) -> str:
            return os.environ.get(name) or written.get(name) or ""

        return cls(
            token=_token(setting("DISCORD_TOKEN")),
            database=_database_path(setting("CROWBAR_DATABASE")),
            guild_id=_guild_id(setting("CROWBAR_GUILD_ID")),
            log_level=_log_level(setting("CROWBAR_LOG_LEVEL")),
        )


def _token(text: str) -> str:
    """Strip what is often pasted along with a token, and refuse what cannot be one."""
    token = text.strip().strip(_WRAPPING).removeprefix("Bot ")
    if not re.fullmatch(r"[!-~]*", token):
        raise SetupError(
            "DISCORD_TOKEN has spaces or stray characters in it: copy the token again."
        )
    return token


def _database_path(text: str) -> Path:
    """Refuse a path that was mangled on its way here, since it would start an empty database."""
    path = text.strip(_WRAPPING)
    if not path:
        return platformdirs.user_data_path("crowbar", appauthor=False) / "crowbar.sqlite3"
    if _MANGLED_PATH.search(path):
        raise SetupError(
            "CROWBAR_DATABASE has a control character in it, or starts with a lone backslash: "
            "write the whole path without quotes."
        )
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise SetupError("CROWBAR_DATABASE starts with ~, but there is no such home.") from None


def _guild_id(text: str) -> int | None:
    digits = text.strip().strip(_WRAPPING)
    if not digits:
        return None
    if not re.fullmatch(r"[0-9]{1,20}", digits):
        raise SetupError("CROWBAR_GUILD_ID must be a server's id, which is all digits.")
    return int(digits)


def _log_level(text: str) -> int:
    name = text.strip().strip(_WRAPPING).upper() or "INFO"
    levels = logging.getLevelNamesMapping()
    if name not in levels:
        raise SetupError("CROWBAR_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")
    return levels[name]


def _read_env_file() -> dict[str, str | None]:
    """Return the values in `.env` by name. Refuse a bad line, or a setting that is misspelt."""
    text = _env_text()
    _refuse_bad_lines(text)
    values = dotenv_values(stream=io.StringIO(text))
    for name in values.keys() - _SETTINGS:
        meant = nearest(name, _SETTINGS, cutoff=0.8)
        if meant and meant not in values:
            raise SetupError(f".env sets {name}, which Crowbar does not read: write {meant}.")
    return values


def _env_text() -> str:
    """Return the text of `.env` with Unix line ends, or an empty string if there is no file."""
    if not _ENV_FILE.is_file():
        return ""
    try:
        decoded = decode(_ENV_FILE.read_bytes())
    except OSError as error:
        raise SetupError(f"Cannot read .env ({error.strerror}).") from None
    # Every code page looks like Windows-1252, and UTF-16 after UTF-8 shows as NULs.
    if decoded is None or decoded.encoding == WINDOWS_1252 or "\0" in decoded.text:
        raise SetupError(
            ".env is not UTF-8, or mixes two encodings as PowerShell's >> leaves it: "
            "retype it in a text editor, and save it as UTF-8."
        )
    return re.sub(r"\r\n?", "\n", decoded.text.replace("\ufeff", ""))


def _refuse_bad_lines(text: str) -> None:
    """Refuse a line that dotenv would pass over. It is not quoted, since it may hold the token."""
    for binding in parse_stream(io.StringIO(text)):
        # A name alone is allowed, since Docker takes its value from the environment.
        stray_word = binding.value is None and not re.fullmatch(r"[A-Z0-9_]*", binding.key or "")
        if binding.error or stray_word:
            source = binding.original.string
            blank_lines = source.removesuffix(source.lstrip()).count("\n")
            raise SetupError(
                f"Line {binding.original.line + blank_lines} of .env is not NAME=value: "
                "retype it in a text editor, and save the file as UTF-8."
            )


def ask_for_token() -> str:
    """Explain how to get a token, ask for it, save it in `.env` and return it."""
    print(_HOW_TO_GET_A_TOKEN)
    try:
        token = _token(getpass("Token: "))
    except EOFError:
        token = ""
    if not token:
        raise SetupError("No token was given, so nothing was saved.")
    try:
        _save_token(token)
    except OSError:
        raise SetupError(
            "Cannot write .env here: set DISCORD_TOKEN in the environment instead."
        ) from None
    print(f"Saved in {_ENV_FILE.absolute()}. Starting; open the invite link below.")
    return token


def _save_token(token: str) -> None:
    """Set the token in `.env`, and leave the file as UTF-8 that its owner alone can read."""
    text = _env_text()
    _ENV_FILE.touch(mode=0o600)
    _ENV_FILE.chmod(0o600)
    _ENV_FILE.write_text(text, "utf-8")
    set_key(_ENV_FILE, "DISCORD_TOKEN", token, quote_mode="never")
