"""The `crowbar` program: the one place that wires settings, store and client together."""

import argparse
import asyncio
import gc
import io
import logging
import re
import signal
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from random import SystemRandom

import aiohttp
import discord

from bot.client import Crowbar
from bot.dispatch.dispatcher import Dispatcher
from bot.dispatch.throttling import RateLimit
from bot.errors import SetupError
from bot.host import config as env_file
from bot.host import network
from bot.host.config import Config, ask_for_token
from bot.host.erasing import erase_channel, erase_user
from bot.store import Database, StorageError, schema
from bot.store.erasing import erase_remnants

log = logging.getLogger(__name__)

TRY_LATER, MISCONFIGURED = 1, 2  # Only the first is worth a restart.
_AUTHENTICATION_FAILED = 4004
_BAD_TOKEN = "Discord refused DISCORD_TOKEN: reset it on the Bot page, and put the new one in .env."
_NO_TOKEN = (
    "No token: set DISCORD_TOKEN in the environment or in .env, "
    "or try `crowbar demo`, which needs none."
)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the `crowbar` program, and return its exit status."""
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows' code pages cannot spell every path.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        match arguments.command:
            case _ if arguments.version:
                from importlib.metadata import version  # The running bot is 1 MiB smaller without.

                print(f"crowbar {version('crowbar-bot')}")
            case "demo":
                _demo(arguments)
            case "backup":
                schema.backup(Config.load().database, arguments.file)
                print(f"Backed up to {arguments.file}.")
            case "check":
                _print_check(Config.load())
            case "erase" if arguments.remnants:
                erase_remnants(Config.load().database)
                print("Rewrote the database, without any remnant of what was deleted.")
            case "erase" if arguments.user:
                erase_user(Config.load().database, arguments.user, confirmed=arguments.yes)
            case "erase":
                erase_channel(Config.load().database, arguments.channel, confirmed=arguments.yes)
            case _:
                _run(Config.load())
    except SetupError as error:
        return _fail(MISCONFIGURED, str(error))
    except discord.LoginFailure:
        return _fail(MISCONFIGURED, _BAD_TOKEN)
    except discord.ConnectionClosed as closed:
        if closed.code == _AUTHENTICATION_FAILED:
            return _fail(MISCONFIGURED, _BAD_TOKEN)
        return _fail(TRY_LATER, f"Discord closed the connection (code {closed.code}).")
    except discord.HTTPException as error:
        return _fail(TRY_LATER, f"Discord answered with HTTP {error.status}, code {error.code}.")
    except (aiohttp.ClientError, discord.GatewayNotFound, ConnectionError, TimeoutError) as error:
        return _fail(TRY_LATER, network.why_unreachable(error))
    except StorageError as error:
        return _fail(TRY_LATER, f"The database is {error}. {error.remedy}")
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="crowbar",
        description="A Discord dice bot for forcing doors. With no command, runs the bot.",
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command")
    demo = commands.add_parser("demo", help="play on a simulated Discord, with no token")
    demo.add_argument(
        "--web", action="store_true", help="also serve the table as a page on loopback"
    )
    demo.add_argument("--port", type=int, help="the page's port (default: any that is free)")
    demo.add_argument("--seed", type=int, help="roll the same dice every time")
    backup = commands.add_parser("backup", help="copy the database, even while the bot runs")
    backup.add_argument("file", type=Path)
    commands.add_parser("check", help="check the settings and the database, without connecting")
    erase = commands.add_parser("erase", help="delete a user or a channel, even while the bot runs")
    target = erase.add_mutually_exclusive_group(required=True)
    target.add_argument("--user", type=_discord_id, metavar="ID", help="as their own /forget does")
    target.add_argument("--channel", type=_discord_id, metavar="ID", help="with its threads")
    target.add_argument(
        "--remnants", action="store_true", help="of what was deleted before; this holds up play"
    )
    erase.add_argument("--yes", action="store_true", help="do not ask first")
    return parser


def _discord_id(text: str) -> int:
    """Parse a command-line argument as a Discord id."""
    if not re.fullmatch(r"[1-9][0-9]{16,18}", text) or int(text) >= 2**63:
        raise argparse.ArgumentTypeError(
            "an id has 17 to 19 digits: turn on Developer Mode in Discord, and use Copy ID"
        )
    return int(text)


def _fail(status: int, sentence: str) -> int:
    """Print `sentence` on standard error, and return `status`."""
    print(sentence, file=sys.stderr)
    return status


def _no_token_error() -> SetupError:
    """Return the error for a missing token, which names a misnamed `.env` if there is one."""
    if misnamed := env_file.misnamed():
        return SetupError(f"No token: {misnamed} must be plain text, and named exactly .env.")
    return SetupError(_NO_TOKEN)


def _demo(arguments: argparse.Namespace) -> None:
    """Run `crowbar demo`."""
    try:
        from bot.demo.terminal import play
    except ModuleNotFoundError:
        raise SetupError(
            'The demo needs its extra: in a clone, run pip install ".[demo]".'
        ) from None
    asyncio.run(play(web=arguments.web, port=arguments.port, seed=arguments.seed))


def _print_check(config: Config) -> None:
    """Run `crowbar check`: print the state of the database and the settings."""
    print(f"Database: {config.database} ({schema.check(config.database)})")
    servers = f"server {config.guild_id}" if config.guild_id else "every server"
    print(f"Commands: for {servers}")
    if not config.token:
        raise _no_token_error()
    print("Token: set (not tried, since this check does not connect)")


def _run(config: Config) -> None:
    """Run the bot until it is stopped, first asking for a token if there is none."""
    if not config.token:
        if not (sys.stdin and sys.stdin.isatty()):
            raise _no_token_error()
        config = replace(config, token=ask_for_token())
    logging.basicConfig(level=config.log_level, format="%(asctime)s %(levelname)s %(message)s")
    # At DEBUG discord.py logs whole payloads, with secrets and tokens in them.
    logging.getLogger("discord").setLevel(max(config.log_level, logging.INFO))
    gc.freeze()  # Or each full collection would walk all that was imported, and hold up a roll.
    with closing(Database(config.database)) as database:
        log.info("Using the database at %s", config.database)
        asyncio.run(_serve(config, Dispatcher(database, SystemRandom(), RateLimit())))
    log.info("Stopped.")


async def _serve(config: Config, dispatcher: Dispatcher) -> None:
    """Stay connected to Discord until a signal comes, and then let replies under way finish."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with Crowbar(
        dispatcher, guild_id=config.guild_id, connector=network.connector()
    ) as client:
        running = asyncio.create_task(client.start(config.token))
        stopping = asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        await dispatcher.close()
        stopping.cancel()
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running
