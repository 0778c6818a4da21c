"""The host's settings: the environment first, then `.env` in the working directory."""

import io
import logging
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import platformdirs
from dotenv import dotenv_values

from bot.errors import SetupError

ENV_FILE = Path(".env")


@dataclass(frozen=True, slots=True)
class Config:
    token: str = field(repr=False)
    database: Path
    guild_id: int | None
    log_level: int

    @classmethod
    def load(cls) -> Self:
        written = _written()

        def setting(name: str) -> str:
            return (os.environ.get(name) or written.get(name) or "").strip()

        guild, level = setting("CROWBAR_GUILD_ID"), setting("CROWBAR_LOG_LEVEL").upper() or "INFO"
        if guild and not re.fullmatch(r"[0-9]{1,20}", guild):
            raise SetupError("CROWBAR_GUILD_ID must be a server's id, which is all digits.")
        if level not in logging.getLevelNamesMapping():
            raise SetupError("CROWBAR_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")
        default = platformdirs.user_data_path("crowbar", appauthor=False) / "crowbar.sqlite3"
        return cls(
            token=clean_token(setting("DISCORD_TOKEN")),
            database=Path(setting("CROWBAR_DATABASE") or default).expanduser(),
            guild_id=int(guild) if guild else None,
            log_level=logging.getLevelNamesMapping()[level],
        )


def clean_token(text: str) -> str:
    token = text.strip(" \t\r\n\"'").removeprefix("Bot ")
    if not re.fullmatch(r"[!-~]*", token):
        raise SetupError(
            "DISCORD_TOKEN has spaces or stray characters in it: copy the token again."
        )
    return token


def _written() -> dict[str, str | None]:
    try:
        data = ENV_FILE.read_bytes() if ENV_FILE.is_file() else b""
        # Notepad adds a BOM, and PowerShell's `>` writes UTF-16.
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except (OSError, UnicodeError):
        raise SetupError("Cannot read .env: check its permissions, and save it as UTF-8.") from None
    return dotenv_values(stream=io.StringIO(text, newline=None))
