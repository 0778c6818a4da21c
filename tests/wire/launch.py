"""Run an entry point with discord.py pointed at the loopback stand-in.

python launch.py PORT MODULE [ARGUMENT ...]
"""

import os
import sys
from importlib import import_module
from pathlib import Path

import discord
from discord.gateway import DiscordWebSocket
from yarl import URL


async def no_pause(*_, **__):
    """Discord wants five seconds between shards' logins. The stand-in does not."""


if __name__ == "__main__":
    _, port, module, *sys.argv[1:] = sys.argv
    sys.path[0] = str(Path(__file__).parents[2])
    scheme = os.environ.get("STAND_IN_SCHEME", "http")
    discord.http.Route.BASE = f"{scheme}://127.0.0.1:{port}/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = URL(f"ws://127.0.0.1:{port}/gateway")
    discord.Client.before_identify_hook = no_pause
    sys.exit(import_module(module).main())
