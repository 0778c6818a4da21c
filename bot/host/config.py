"""The host's settings: the environment first, then `.env`, which a first run helps to write."""

import io
import logging
import os
import re
from collections.abc import Collection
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

ENV_FILE = Path(".env")

_QUOTED_SETTING = re.compile(r"""^\s*(?:export\s+)?CROWBAR_\w+\s*=\s*["'].*""", re.MULTILINE)
_MIXED = (
    ".env mixes two encodings, as PowerShell's >> leaves it: retype it in a text editor, "
    "and save it as UTF-8."
)


def read(settings: Collection[str]) -> dict[str, str | None]:
    """Return the values in `.env` by name, or raise `SetupError` for a bad line.

    A name that seems to be one of `settings` misspelt is refused too. A line that cannot be read is
    named by its number, since it may hold the token.
    """
    text = _QUOTED_SETTING.sub(_keep_backslashes, _text())
    for binding in parse_stream(io.StringIO(text)):
        nameless = binding.value is None and not re.fullmatch(r"[A-Z0-9_]*", binding.key or "")
        if binding.error or nameless:
            line, start = binding.original.string, binding.original.line
            number = start + line[: len(line) - len(line.lstrip())].count("\n")
            raise SetupError(
                f"Line {number} of .env is not NAME=value: retype it in a text editor, "
                "and save the file as UTF-8."
            )
    values = dotenv_values(stream=io.StringIO(text))
    for name in values.keys() - settings:
        if (meant := nearest(name, settings, cutoff=0.8)) and meant not in values:
            raise SetupError(f".env sets {name}, which Crowbar does not read: write {meant}.")
    return values


def save(name: str, value: str) -> None:
    """Set one value in `.env`, and leave the file as UTF-8 that its owner alone can read."""
    text = _text()
    ENV_FILE.touch(mode=0o600)
    ENV_FILE.chmod(0o600)
    ENV_FILE.write_text(text, "utf-8")
    set_key(ENV_FILE, name, value, quote_mode="never")


def misnamed() -> Path | None:
    """Return a file such as `.env.txt` that was probably meant to be `.env`, or None.

    Notepad and TextEdit add an extension, and then the desktop hides it.
    """
    return next(filter(Path.is_file, map(Path, (".env.txt", ".env.rtf", "env.txt"))), None)


def _text() -> str:
    """Return the file's text with Unix line ends, or an empty string if there is no file."""
    try:
        decoded = decode(ENV_FILE.read_bytes() if ENV_FILE.is_file() else b"")
    except OSError as error:
        raise SetupError(f"Cannot read .env ({error.strerror}).") from None
    # In a mixture, either the UTF-16 shows as NULs, or the UTF-8 before it as other scripts.
    if decoded and ("\0" in decoded.text or not decoded.text[:1].isascii()):
        raise SetupError(_MIXED)
    if not decoded or decoded.encoding == WINDOWS_1252:  # Any other code page looks the same.
        raise SetupError(
            "Some or all of .env is not UTF-8: open it in a text editor, and save it as UTF-8."
        )
    return re.sub(r"\r\n?", "\n", decoded.text.replace("\ufeff", ""))


def _keep_backslashes(line: re.Match[str]) -> str:
    """Return a quoted setting with its backslashes doubled, unless they all are already.

    Otherwise dotenv would read those of a Windows path as escapes, such as a tab.
    """
    lone = "\\" in line[0].replace("\\\\", "")
    return line[0].replace("\\", "\\\\") if lone else line[0]


_SETTINGS = ("DISCORD_TOKEN", "CROWBAR_DATABASE", "CROWBAR_GUILD_ID", "CROWBAR_LOG_LEVEL")
# Docker's --env-file and cmd's `set` keep quotes in the value, and TextEdit curls them.
_WRAPPING = " \t\r\n\"'“”‘’"
_CTRL_V = "\x16"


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
        written = read(_SETTINGS)

        def setting(name: str) -> str:
            return (os.environ.get(name) or written.get(name) or "").strip(_WRAPPING)

        guild, level = setting("CROWBAR_GUILD_ID"), setting("CROWBAR_LOG_LEVEL").upper() or "INFO"
        if guild and not re.fullmatch(r"[0-9]{1,20}", guild):
            raise SetupError("CROWBAR_GUILD_ID must be a server's id, which is all digits.")
        if level not in logging.getLevelNamesMapping():
            raise SetupError("CROWBAR_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")
        if re.search(r"[\0-\x1f]", setting("CROWBAR_DATABASE")):
            raise SetupError("CROWBAR_DATABASE has a control character in it: retype the path.")
        default = platformdirs.user_data_path("crowbar", appauthor=False) / "crowbar.sqlite3"
        return cls(
            token=clean_token(setting("DISCORD_TOKEN")),
            database=_expanded(Path(setting("CROWBAR_DATABASE") or default)),
            guild_id=int(guild) if guild else None,
            log_level=logging.getLevelNamesMapping()[level],
        )


def clean_token(text: str) -> str:
    """Strip what is often pasted along with a token, and refuse what cannot be one."""
    token = text.strip(_WRAPPING).removeprefix("Bot ")
    if _CTRL_V in token:
        raise SetupError("Ctrl+V does not paste in this window: right-click to paste instead.")
    if not re.fullmatch(r"[!-~]*", token):
        raise SetupError(
            "DISCORD_TOKEN has spaces or stray characters in it: copy the token again."
        )
    return token


def _expanded(path: Path) -> Path:
    """Expand a leading `~` in the database's path."""
    try:
        return path.expanduser()
    except RuntimeError:
        raise SetupError("CROWBAR_DATABASE starts with ~, but there is no such home.") from None


_STEPS = """\
Crowbar needs a Discord bot token. (To try it without one, run: crowbar demo)

  1. Open https://discord.com/developers/applications and choose New Application.
  2. On its Bot page, choose Reset Token, and copy the token. It needs no privileged intents.
     To keep the bot to yourself, turn off Public Bot there: see docs/hosting.md.
  3. Paste it here (on Windows, with a right-click). It will not show.
"""
_TRIES = 3


def ask_for_token() -> str:
    """Explain how to get a token, ask for it, save it in `.env` and return it."""
    print(_STEPS)
    token = _read_token()
    if not token:
        raise SetupError("No token was given, so nothing was saved.")
    try:
        save("DISCORD_TOKEN", token)
    except OSError:
        raise SetupError(
            "Cannot write .env here: set DISCORD_TOKEN in the environment instead."
        ) from None
    print(f"Saved in {ENV_FILE.absolute()}. Starting; open the invite link below.")
    return token


def _read_token() -> str:
    """Prompt for the token, a few times if it is garbled, since Discord shows it only once."""
    for _ in range(_TRIES):
        try:
            return clean_token(getpass("Token: "))
        except SetupError as error:
            print(error)
        except EOFError:
            break
    return ""
