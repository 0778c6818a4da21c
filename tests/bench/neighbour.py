"""On the wire: how long another table's `/roll` takes while one user does their worst."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.bench import fairness
from tests.bench.fairness import NEAR_MISS, ROOM
from tests.bench.wire import CROWBAR, bot, timed
from tests.bench.worst import connection_of
from tests.wire.payloads import command

AT_ONCE = 30  # All that the rate limit lets through.
COSTLIEST = {
    fairness.deep: [("check", {"target": f"{NEAR_MISS} to {NEAR_MISS}"}), ("log", {})],
    fairness.full: [
        ("gm party", {"roll": NEAR_MISS}),
        ("gm party", {"roll": "search"}),
        ("gm room", {"name": ROOM}),
        ("door list", {"room": ROOM[1:]}),
        ("force", {"st": "st " * 149}),
    ],
    fairness.wide: [("status", {})],
}


async def waits_during(discord, interactions):
    asking, waits = asyncio.gather(*map(discord.ask, interactions)), []
    while not asking.done():
        waits.append(await timed(discord, command("roll", who=100 + len(waits))))
        await asyncio.wait([asking], timeout=0.01)
    return waits


async def run(at_once=AT_ONCE):
    print(f"another table's /roll, while one GM sends {at_once} at once of:")
    for build, requests in COSTLIEST.items():
        with TemporaryDirectory() as scratch:
            async with fairness.table_that_is(build) as game:
                where = {"who": game.gm.id, "at": game.channel.id, "guild_id": game.guild.id}
                with closing(sqlite3.connect(Path(scratch) / "crowbar.sqlite3")) as copy:
                    connection_of(game).backup(copy)
            for name, options in requests:
                async with bot(CROWBAR, Path(scratch)) as discord:
                    await discord.ask(command("roll"))
                    flood = [command(name, options, **where) for _ in range(at_once)]
                    waits = await waits_during(discord, flood)
                print(
                    f"  /{name} {' '.join(options)}: median {median(waits):.0f} ms, "
                    f"longest {max(waits):.0f} ms, of {len(waits)}"
                )
