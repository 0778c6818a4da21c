"""The largest dungeon: importing it while another table plays, and searching in it."""

import asyncio
from itertools import count
from time import perf_counter

from tests.bench.wire import UNHURRIED, bot, in_turns, timed, uploading
from tests.dungeons.files import large, saved, text_of, workbook
from tests.wire.payloads import command, press

GM = 1


def importing(discord, data):
    return uploading(discord, "door import", "key", data, who=GM)


async def while_others_roll(discord, what, interaction):
    start, waits = perf_counter(), []
    asking = asyncio.create_task(discord.ask(interaction))
    for player in count(100):
        waits.append(await timed(discord, command("roll", who=player, at=500)))
        if (await asyncio.wait([asking], timeout=0.01))[0]:
            break
    answer = await asking
    assert answer.get("embeds") or answer.get("attachments"), answer
    print(f"  {what}: {perf_counter() - start:.2f} s; another table waited {max(waits):.0f} ms")


async def run(size=1000, rounds=10):
    rows = large(size, size)
    wordy = large(size, size, note="Три гоблина. " * 75)
    other = text_of(rows).replace("Door ", "Gate ").encode()
    for kind, first, second in (
        ("CSV", text_of(rows).encode(), text_of(wordy).encode()),
        ("XLSX", saved(workbook(Key=rows)), saved(workbook(Key=wordy))),
    ):
        print(f"{size:,} doors and {size:,} secrets, as {kind}:")
        async with bot(UNHURRIED) as discord:
            await discord.ask(command("gm claim", who=GM))
            await discord.ask(command("roll", at=500))
            await while_others_roll(discord, "import", importing(discord, first))
            asked = await discord.ask(importing(discord, second))
            update = press(asked, "Update", who=GM)
            await while_others_roll(discord, "again, with long notes", update)
            await while_others_roll(discord, "export", command("door export", who=GM))
            asked = await discord.ask(importing(discord, other))
            await while_others_roll(discord, "replace it", press(asked, "Replace", who=GM))
    async with bot(UNHURRIED) as few, bot(UNHURRIED) as many:
        for discord, doors in ((few, 10), (many, size)):
            await discord.ask(command("gm claim", who=GM))
            await timed(discord, importing(discord, text_of(large(doors, doors)).encode()))
            await discord.ask(command("gm room", {"name": "5"}, who=GM))
            await discord.ask(command("character set", {"name": "Wren", "per": "12"}))
        before, after = await in_turns([few, many], lambda _: command("search"), rounds)
        print(f"/search: {after:.2f} ms against {before:.2f} ms with 10: {after / before:.2f}×")
