"""This code against an earlier release, taking turns in one run.

A second copy of the release takes turns too. How far it differs from the first is the noise.
"""

import asyncio
import compileall
import subprocess
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.bench.wire import CROWBAR, LINE, bot, force, timed
from tests.wire.stand_in import ROOT

LAST_RELEASE = "8953531"
TURN = 5
"""Commands that a program answers before the next has its turn."""
WARMING_UP = 100


@contextmanager
def exported(revision):
    """Yield a scratch folder that has a commit's files, compiled as installing would."""
    with TemporaryDirectory() as scratch:
        archive = subprocess.run(
            ["git", "archive", revision], cwd=ROOT, check=True, stdout=subprocess.PIPE
        )
        subprocess.run(["tar", "-x", "-C", scratch], input=archive.stdout, check=True)
        for package in ("bot", "rules"):
            compileall.compile_dir(Path(scratch, package), quiet=1)
        yield Path(scratch)


def force_for(discord, number):
    """Return a `/force` in the shape that this program registered."""
    interaction = force(number)
    (registered,) = [each for each in discord.commands[None] if each["name"] == "force"]
    if len(registered["options"]) > 1:
        options = [{"name": key, "type": 3, "value": value} for key, value in LINE.items()]
        interaction["data"]["options"] = options
    return interaction


def cpu_seconds(discord):
    """Return the CPU time of all the program's threads, whether or not a player waited for it."""
    threads = Path(f"/proc/{discord.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


async def one_by_one(discord, numbers):
    """Return the median milliseconds of these commands."""
    return median([await timed(discord, force_for(discord, number)) for number in numbers])


async def all_at_once(discord, numbers):
    """Return the milliseconds until the last of these commands has its card."""
    interactions = [force_for(discord, number) for number in numbers]
    start = perf_counter()
    await asyncio.gather(*(timed(discord, interaction) for interaction in interactions))
    elapsed = perf_counter() - start
    await asyncio.sleep(1)  # What it does afterwards must not fall in another's turn.
    return 1000 * elapsed


async def compare(what, release, measure, *, size, rounds):
    """Have the three programs take turns, with another going first in each round."""
    async with AsyncExitStack() as stack:
        bots = [
            await stack.enter_async_context(bot(CROWBAR, source=source))
            for source in (release, release, ROOT)
        ]
        for discord in bots:
            await one_by_one(discord, range(WARMING_UP))
        cpu_before = {discord: cpu_seconds(discord) for discord in bots}
        times = {discord: [] for discord in bots}
        for turn in range(rounds):
            start = WARMING_UP + turn * size
            first = turn % len(bots)
            for discord in bots[first:] + bots[:first]:
                times[discord].append(await measure(discord, range(start, start + size)))
        cpu = {discord: cpu_seconds(discord) - cpu_before[discord] for discord in bots}
    earlier, copy, ours = bots
    print(f"{what}, in {rounds} rounds: the release takes {median(times[earlier]):,.2f} ms")
    for name, discord in (("this code", ours), ("the release again", copy)):
        ratios = [own / other for own, other in zip(times[discord], times[earlier], strict=True)]
        low, middle, high = quantiles(ratios)
        print(
            f"  {name}: {median(times[discord]):,.2f} ms, {middle:.2f}× round for round "
            f"(quartiles {low:.2f} and {high:.2f}), and {cpu[discord] / cpu[earlier]:.2f}× the CPU"
        )


async def run(revision=LAST_RELEASE, turns=600, burst=500, bursts=30):
    with exported(revision) as release:
        await compare("/force", release, one_by_one, size=TURN, rounds=turns)
        await compare(f"{burst} at once", release, all_at_once, size=burst, rounds=bursts)
