"""Reading a sheet in a process of its own.

A JSON parser holds the interpreter lock, so on a thread a large file would stall every table.
"""

import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from bot.errors import Refusal
from bot.model.sheet import Imported
from bot.text import tidy

_SECONDS = 30
_ANSWER: msgspec.json.Decoder[Imported | str] = msgspec.json.Decoder(Imported | str)
_ONE_AT_A_TIME = ThreadPoolExecutor(1, thread_name_prefix="sheets")


async def read_sheet(data: bytes, filename: str) -> Imported:
    return await asyncio.get_running_loop().run_in_executor(_ONE_AT_A_TIME, _read, data, filename)


def _read(data: bytes, filename: str) -> Imported:
    # -P and the path make sure this is our `bot`, not a bot.py in the working directory.
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "DISCORD_TOKEN": ""}
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "bot.sheets"],
            input=tidy(filename).encode() + b"\n" + data,
            env=environment,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired:
        raise Refusal(f"That file took too long to read: the limit is {_SECONDS} s.") from None
    answer = _ANSWER.decode(done.stdout)
    if isinstance(answer, str):
        raise Refusal(answer)
    return answer
