"""How long other tables wait while the heaviest kind of sheet is read."""

import asyncio
import json
from time import perf_counter

from bot.sheets.worker import CHARACTER
from tests.sheets.samples import sheet


async def run():
    data = json.dumps(sheet(traits=[{}] * 2_090_000)).encode()
    start, pauses = perf_counter(), []
    reading = asyncio.create_task(CHARACTER.read(data, "heavy.gcs"))
    while not reading.done():
        before = perf_counter()
        await asyncio.sleep(0.001)
        pauses.append(perf_counter() - before)
    await reading
    print(
        f"a {len(data) / 2**20:.1f} MiB sheet: read in {perf_counter() - start:.1f} s, "
        f"with the event loop's longest pause {max(pauses) * 1000:.0f} ms"
    )
