"""More at once than can be answered: commands, with Discord's 3 s enforced, and files."""

import asyncio
import json
import sqlite3
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.bench.sheets import heaviest
from tests.bench.wire import CROWBAR, FLOOR, bot, force, megabytes, timed, uploading
from tests.sheets.samples import sheet
from tests.wire.payloads import command
from tests.wire.stand_in import running, stand_in, until

AT_ONCE = 2000
ROLLS = {FLOOR: "SELECT ref FROM rolls", CROWBAR: "SELECT ref FROM ledger"}


async def until_quiet(discord, seconds=4):
    """When the last call came."""
    calls, last = 0, perf_counter()
    while perf_counter() - last < seconds:
        await asyncio.sleep(0.1)
        if calls != len(discord.requests):
            calls, last = len(discord.requests), perf_counter()
    return last


async def flood(module, at_once):
    """How many were shown, the calls made, how many were rolled unseen, and the seconds taken."""
    with TemporaryDirectory() as scratch:
        async with stand_in() as discord, running(discord, Path(scratch), module):
            for number in range(50):
                await discord.ask(force(at_once + number, tables=at_once))
            discord.deadline = 3
            commands = [force(number, tables=at_once) for number in range(at_once)]
            start = perf_counter()
            for each in commands:
                await discord.send(each)
            seconds = await until_quiet(discord) - start
        with closing(sqlite3.connect(Path(scratch) / "crowbar.sqlite3")) as connection:
            rolled = {f"token-{ref}" for (ref,) in connection.execute(ROLLS[module])}
    tokens = {each["token"] for each in commands}
    shown = {each for each in tokens if any(card.get("embeds") for card in discord.answers[each])}
    calls = sum(discord.calls[each] for each in tokens)
    return len(shown), calls, len((rolled & tokens) - shown), seconds


async def run(at_once=AT_ONCE, rounds=3):
    """They take turns, since a few seconds on a shared machine can differ twofold."""
    print(f"{at_once:,} commands at once, with 3 s to answer each:")
    totals = Counter()
    for name, module in (("floor", FLOOR), ("Crowbar", CROWBAR)) * rounds:
        shown, calls, unseen, seconds = await flood(module, at_once)
        totals[module] += shown
        print(
            f"  {name}: {shown:,} shown, {calls / at_once:.2f} calls for each, "
            f"{unseen:,} rolled unseen, done in {seconds:.1f} s"
        )
    print(f"  Crowbar showed {totals[CROWBAR] / max(totals[FLOOR], 1):.0%} as many as the floor")


async def exports(doublings=17):
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        async with bot(CROWBAR, folder) as discord:
            await discord.ask(command("roll"))
        with closing(sqlite3.connect(folder / "crowbar.sqlite3")) as connection, connection:
            query = "SELECT group_concat(name) FROM pragma_table_info('ledger') WHERE NOT pk"
            (columns,) = connection.execute(query).fetchone()
            for _ in range(doublings):
                connection.execute(f"INSERT INTO ledger ({columns}) SELECT {columns} FROM ledger")
        for at_once in (1, 30):
            async with bot(CROWBAR, folder) as discord:
                asked = (discord.ask(command("log", {"export": "yes"})) for _ in range(at_once))
                files = sum(bool(each.get("attachments")) for each in await asyncio.gather(*asked))
                print(
                    f"{at_once} at once by one user, of {2**doublings:,} rolls: {files} exported, "
                    f"peak memory {megabytes(discord, 'VmHWM'):.0f} MiB"
                )


async def imports(floods=(1, 30)):
    for at_once in floods:
        async with bot(CROWBAR) as discord:
            large, small = heaviest(), json.dumps(sheet()).encode()
            importing = partial(uploading, discord, "character import")
            flood = [discord.ask(importing("large.gcs", large, who=1)) for _ in range(at_once)]
            asking = asyncio.gather(*flood)
            await until(lambda: discord.downloads)
            await asyncio.sleep(0.2)  # Or the small file would overtake the large one.
            waited = await timed(discord, importing("small.gcs", small, who=2))
            await asking
            print(
                f"{at_once} at once by one user, of {len(large) / 2**20:.0f} MiB: "
                f"{discord.downloads - 1} downloaded, "
                f"peak memory {megabytes(discord, 'VmHWM'):.0f} MiB, "
                f"another's import took {waited / 1000:.1f} s"
            )
