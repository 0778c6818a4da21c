"""The real process on loopback, timed from the gateway frame to the reply's arrival. Linux only."""

import asyncio
import os
import re
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.bench.history import grow
from tests.wire.payloads import command, press, upload
from tests.wire.stand_in import running, stand_in

FLOOR, CROWBAR, UNHURRIED = "tests.bench.floor", "bot.cli", "tests.bench.unhurried"
LINE = {"st": "20", "skill": "+1 crowbar", "lock": "heavy"}


@asynccontextmanager
async def bot(module, folder=None, **settings):
    with TemporaryDirectory() as scratch:
        async with (
            stand_in(record=False) as discord,
            running(discord, folder or Path(scratch), module, **settings) as process,
        ):
            discord.pid = process.child.pid
            yield discord
            with suppress(ProcessLookupError):
                process.child.terminate()  # A kill would leave its last cards owed.
            await process.ended()
        assert "Traceback" not in process.log, process.log


def megabytes(discord, kind="VmRSS"):
    status = Path(f"/proc/{discord.pid}/status").read_text()
    return int(re.search(rf"{kind}:\s+(\d+)", status)[1]) / 1024


def force(number, *, new=False, tables=200):
    """Six players at each table. A new door now and then keeps every attempt a real roll."""
    player = number % (6 * tables)
    options = LINE | ({"lock": "heavy new"} if new else {})
    return command("force", options, who=100 + player, at=500 + player // 6)


def uploading(discord, command_name, name, data, who):
    discord.files[name] = data
    url = f"http://127.0.0.1:{discord.port}/files/{name}"
    return upload(command_name, "file", url, len(data), who=who)


async def timed(discord, interaction):
    start = perf_counter()
    answer = await discord.ask(interaction)
    elapsed = perf_counter() - start
    assert answer.get("embeds") or answer.get("choices"), answer
    return elapsed * 1000


async def in_turns(bots, interaction, rounds, each=50):
    """Median milliseconds for each bot. They take turns, so that drift affects them alike."""
    times = [[] for _ in bots]
    for start in range(0, (rounds + 2) * each, each):
        for discord, own in zip(bots, times, strict=True):
            own.extend([await timed(discord, interaction(start + n)) for n in range(each)])
    return [median(own[2 * each :]) for own in times]


async def round_trip(rounds=60):
    async with bot(FLOOR) as floor, bot(CROWBAR) as crowbar:
        least, ours = await in_turns([floor, crowbar], force, rounds)
        print(f"/force median: {ours:.2f} ms, floor {least:.2f} ms: {ours / least:.2f}×")
        least, ours = megabytes(floor), megabytes(crowbar)
        print(f"resident memory: {ours:.1f} MiB, floor {least:.1f} MiB: {ours / least:.2f}×")


async def try_again(tables=200, rounds=40, each=50):
    """A press that edits its card, at a table whose GM's panel is edited after it."""

    async def sit_down(discord, number, setup):
        where = {"who": 100 + number, "at": 500 + number}
        for name, options in setup:
            await discord.ask(command(name, options, who=5000 + number, at=where["at"]))
        options = LINE if setup is panel_alone else {"st": "20"}
        return await discord.ask(command("force", options, **where))

    async def pressed(discord, cards, number):
        card, start = cards[number], perf_counter()
        edited = await discord.ask(press(card, "Try again", who=100 + number, at=500 + number))
        assert edited.get("embeds"), edited
        cards[number] = edited | {"id": card["id"]}
        return 1000 * (perf_counter() - start)

    panel_alone = [("panel", {})]
    secret_door = [
        ("gm claim", {}),
        ("door add", {"name": "Vault", "lock": "vault"}),
        ("door show", {"name": "Vault"}),
        ("gm panel", {}),
    ]
    async with bot(FLOOR) as floor, bot(CROWBAR) as crowbar:
        sides = [
            (discord, [await sit_down(discord, n, setup) for n in range(tables)], [])
            for discord, setup in ((floor, panel_alone), (crowbar, secret_door))
        ]
        for start in range(0, (rounds + 2) * each, each):
            for discord, cards, times in sides:
                times += [await pressed(discord, cards, (start + n) % tables) for n in range(each)]
    least, ours = (median(times[2 * each :]) for *_, times in sides)
    print(f"Try again median: {ours:.2f} ms, floor {least:.2f} ms: {ours / least:.2f}×")


async def burst(bursts=7, size=500):
    async with bot(FLOOR) as floor, bot(CROWBAR) as crowbar:
        times = {floor: [], crowbar: []}
        for number in range(bursts):
            for discord, own in times.items():
                start = perf_counter()
                await asyncio.gather(
                    *(timed(discord, force(size * number + n)) for n in range(size))
                )
                own.append(perf_counter() - start)
                await asyncio.sleep(0.5)
        least, ours = (median(own) for own in times.values())
        print(f"{size} at once, median: {ours:.2f} s, floor {least:.2f} s: {ours / least:.2f}×")
        least, ours = megabytes(floor, "VmHWM"), megabytes(crowbar, "VmHWM")
        print(f"peak memory: {ours:.1f} MiB, floor {least:.1f} MiB: {ours / least:.2f}×")


async def scale(rolls=1000, copies=999, rounds=20):
    def at_the_table(number):
        return force(number, new=number % 12 == 0, tables=1)

    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        small, large = Path(one), Path(other)
        async with bot(UNHURRIED, small) as discord:
            await discord.ask(command("gm claim", who=1))
            for number in range(20):
                await discord.ask(
                    command("door add", {"name": f"Gate {number}", "lock": "heavy"}, who=1)
                )
                await discord.ask(command("door show", {"name": f"Gate {number}"}, who=1))
            for number in range(rolls - 20):
                await discord.ask(at_the_table(number))
        stored, here = grow(small / "crowbar.sqlite3", large / "crowbar.sqlite3", copies)
        os.sync()
        size = (large / "crowbar.sqlite3").stat().st_size / 2**20
        print(
            f"with {stored:,} entries ({here:,} in the channel, {size:.0f} MiB) against {rolls:,}:"
        )
        async with bot(UNHURRIED, small) as few, bot(UNHURRIED, large) as many:
            for name, interaction in (
                ("/status", lambda _: command("status")),
                ("/log", lambda _: command("log")),
                ("autocomplete", lambda _: command("check", {"target": "d"}, focused="target")),
                ("/force", at_the_table),
            ):
                before, after = await in_turns([few, many], interaction, rounds)
                print(f"  {name}: {after:.2f} ms against {before:.2f} ms: {after / before:.2f}×")


async def memory(visits=20_000):
    async def visit(discord, number):
        """Five interactions: a public card, a form, a press, and two private cards."""
        roll = force(number, new=True, tables=400)
        where = {"who": int(roll["member"]["user"]["id"]), "at": int(roll["channel_id"])}
        card = await discord.ask(roll)
        assert card.get("embeds"), card
        for label in ("Extra Effort", "Try again"):
            await discord.ask(
                press(card, label, **where) if card.get("components") else command("roll", **where)
            )
        for name in ("log", "status"):
            await discord.ask(command(name, **where))

    async with bot(CROWBAR) as discord:
        readings = []
        for start in range(0, visits, 20):
            await asyncio.gather(*(visit(discord, (start + n) * 7) for n in range(20)))
            if (start + 20) % (visits // 5) == 0:
                readings.append(f"{megabytes(discord):.1f}")
        print(
            f"resident MiB after each fifth of {5 * visits:,} interactions: {', '.join(readings)}"
        )
