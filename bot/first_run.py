"""Walking a new host through getting a token."""

from getpass import getpass

from dotenv import set_key

from bot.config import ENV_FILE, clean_token
from bot.errors import SetupError

_STEPS = """\
Crowbar needs a Discord bot token. (To try it without one, run: crowbar demo)

  1. Open https://discord.com/developers/applications and choose New Application.
  2. On its Bot page, choose Reset Token, and copy the token. It needs no privileged intents.
  3. Paste it here. It will not show as you type.
"""


def ask_for_token() -> str:
    print(_STEPS)
    try:
        token = clean_token(getpass("Token: "))
    except EOFError:
        token = ""
    if not token:
        raise SetupError("No token was given, so nothing was saved.")
    try:
        ENV_FILE.touch(mode=0o600)
        ENV_FILE.chmod(0o600)
        set_key(ENV_FILE, "DISCORD_TOKEN", token, quote_mode="never")
    except (OSError, UnicodeError):
        raise SetupError(
            "Cannot write .env here: set DISCORD_TOKEN in the environment instead."
        ) from None
    print(f"Saved in {ENV_FILE.absolute()}. Starting; open the invite link below.")
    return token
