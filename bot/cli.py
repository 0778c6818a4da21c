"""The `crowbar` program: the one place that wires settings, store and client together."""

import argparse
import asyncio
import gc
import io
import logging
import re
import signal
import ssl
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
from bot.dispatch.throttling import RATE_LIMIT
from bot.errors import SetupError
from bot.host.config import NO_TOKEN, Config, ask_for_token
from bot.host.erasing import erase
from bot.store import Database, StorageError, upkeep

log = logging.getLogger(__name__)

# Exit statuses. Only the first is worth a restart.
TRY_LATER = 1
MISCONFIGURED = 2
INTERRUPTED = 130

_MOST_CONNECTIONS = 200  # macOS lets a program open 256 files and sockets.
_AUTHENTICATION_FAILED = 4004
_BAD_TOKEN = "Discord refused DISCORD_TOKEN: reset it on the Bot page, and put the new one in .env."


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows' code pages cannot spell every path.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run_command(arguments)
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
        return _fail(TRY_LATER, _why_unreachable(error))
    except StorageError as error:
        return _fail(TRY_LATER, f"The database is {error}. {error.remedy}")
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _fail(status: int, sentence: str) -> int:
    print(sentence, file=sys.stderr)
    return status


def _why_unreachable(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        reason = getattr(error.certificate_error, "verify_message", None) or "no reason given"
        return (
            f"This machine does not trust the certificate it got for Discord ({reason}): check its "
            "date, its root certificates, and any proxy or antivirus that inspects HTTPS."
        )
    return "Cannot reach Discord: check this machine's network connection and DNS."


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
    if not re.fullmatch(r"[1-9][0-9]{16,18}", text) or int(text) >= 2**63:
        raise argparse.ArgumentTypeError(
            "an id has 17 to 19 digits: turn on Developer Mode in Discord, and use Copy ID"
        )
    return int(text)


def _run_command(arguments: argparse.Namespace) -> None:
    match arguments.command:
        case _ if arguments.version:
            from importlib.metadata import version  # The running bot is 1 MiB smaller without.

            print(f"crowbar {version('crowbar-bot')}")
        case "demo":
            _demo(arguments)
        case "backup":
            upkeep.backup(Config.load().database, arguments.file)
            print(f"Backed up to {arguments.file}.")
        case "check":
            _print_check(Config.load())
        case "erase" if arguments.remnants:
            upkeep.erase_remnants(Config.load().database)
            print("Rewrote the database, without any remnant of what was deleted.")
        case "erase":
            path = Config.load().database
            erase(path, arguments.user, arguments.channel, confirmed=arguments.yes)
        case _:
            _run_bot(Config.load())


def _demo(arguments: argparse.Namespace) -> None:
    try:
        from bot.demo.terminal import play
    except ModuleNotFoundError:
        raise SetupError(
            'The demo needs its extra: in a clone, run pip install ".[demo]".'
        ) from None
    asyncio.run(play(web=arguments.web, port=arguments.port, seed=arguments.seed))


def _print_check(config: Config) -> None:
    print(f"Database: {config.database} ({upkeep.check(config.database)})")
    servers = f"server {config.guild_id}" if config.guild_id else "every server"
    print(f"Commands: for {servers}")
    if not config.token:
        raise SetupError(NO_TOKEN)
    print("Token: set (not tried, since this check does not connect)")


def _run_bot(config: Config) -> None:
    """Run the bot until it is stopped, first asking for a token if there is none."""
    if not config.token:
        if not (sys.stdin and sys.stdin.isatty()):
            raise SetupError(NO_TOKEN)
        config = replace(config, token=ask_for_token())
    logging.basicConfig(level=config.log_level, format="%(asctime)s %(levelname)s %(message)s")
    # At DEBUG discord.py logs whole payloads, with secrets and tokens in them.
    logging.getLogger("discord").setLevel(max(config.log_level, logging.INFO))
    gc.freeze()  # Or each full collection would walk all that was imported, and hold up a roll.
    with closing(Database(config.database)) as database:
        log.info("Using the database at %s", config.database)
        asyncio.run(_serve(config, Dispatcher(database, SystemRandom(), RATE_LIMIT)))
    log.info("Stopped.")


async def _serve(config: Config, dispatcher: Dispatcher) -> None:
    """Stay connected to Discord until a signal comes, and then let replies under way finish."""
    loop = asyncio.get_running_loop()
    stop = asyncio.Event()

    def on_signal(*_: object) -> None:
        if not loop.is_closed():  # A second Ctrl+C may come while the database closes.
            loop.call_soon_threadsafe(stop.set)

    signal.signal(signal.SIGINT, on_signal)
    signal.signal(signal.SIGTERM, on_signal)
    async with Crowbar(dispatcher, guild_id=config.guild_id, connector=_connector()) as client:
        running = asyncio.create_task(client.start(config.token))
        stopping = asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        await dispatcher.close()
        stopping.cancel()
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running


def _connector() -> aiohttp.TCPConnector:
    """Return the connector for all calls to Discord, which trusts the system's certificates.

    python.org's Python for macOS has none of its own. `truststore.inject_into_ssl` would come too
    late, since aiohttp makes its context as it is imported.
    """
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        # truststore would read this same file again for each connection, holding up every table.
        return aiohttp.TCPConnector(limit=_MOST_CONNECTIONS)
    import truststore

    system_store = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return aiohttp.TCPConnector(limit=_MOST_CONNECTIONS, ssl=system_store)
