"""How long other tables wait while the heaviest kind of sheet is read."""

import asyncio
import json
import resource
from time import perf_counter

from bot.files import CHARACTER
from bot.model import limits
from tests.sheets.samples import sheet


def heaviest():
    """Nearly as many elements as are allowed, in nearly as many bytes."""
    return json.dumps(sheet(traits=[{"name": "Lucky!"}] * (limits.SHEET_ELEMENTS - 1000))).encode()


async def run():
    data = heaviest()
    start, pauses = perf_counter(), []
    reading = asyncio.create_task(CHARACTER.read(data, "heavy.gcs"))
    while not reading.done():
        before = perf_counter()
        await asyncio.sleep(0.001)
        pauses.append(perf_counter() - before)
    await reading
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(
        f"a {len(data) / 2**20:.1f} MiB sheet: read in {perf_counter() - start:.1f} s "
        f"and {peak:.0f} MiB, with the event loop's longest pause {max(pauses) * 1000:.0f} ms"
    )
