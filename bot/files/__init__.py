"""Everything that reads a user's file. An upload is read in a child process, which starts here.

A parser holds the interpreter lock, so on a thread a large file would stall every table.
"""

import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from bot.errors import Refusal
from bot.model import limits
from bot.model.imports import DungeonFile
from bot.model.sheet import Imported
from bot.text import tidy

T = TypeVar("T")

REFUSED = 3
"""The child's exit status when its output is the text of a refusal."""
OUT_OF_MEMORY = 4
_SECONDS = 30
_ONE_AT_A_TIME = ThreadPoolExecutor(1, thread_name_prefix="uploads")


@dataclass(frozen=True)
class FileKind(Generic[T]):
    """A kind of upload, with the function that reads it and the limit on its size."""

    reader: str
    """The `module:function` that reads a file's bytes and name. Only the child imports it."""
    answer: type[T]
    """The type that the reader returns, which travels back as JSON."""
    most_bytes: int
    how_to_shrink: str

    def refuse_if_oversized(self, size: int) -> None:
        if size > self.most_bytes:
            raise Refusal(
                f"That file is too large: the limit is {self.most_bytes >> 20} MiB. "
                + self.how_to_shrink
            )

    async def read(self, data: bytes, filename: str) -> T:
        """Read a file in a child process, and return the reader's result or raise its refusal."""
        self.refuse_if_oversized(len(data))
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(_ONE_AT_A_TIME, self._read, data, filename)

    def _read(self, data: bytes, filename: str) -> T:
        """Run the child and wait for it. This blocks, so it is called on a thread."""
        environment = os.environ | {
            # With -P, this makes sure of our `bot`, and not a bot.py in the working directory.
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "DISCORD_TOKEN": "",
            # openpyxl loads NumPy if it is there, which would reserve memory for every core.
            "OPENBLAS_NUM_THREADS": "1",
        }
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-m", "bot.files", self.reader],
                input=tidy(filename).encode() + b"\n" + data,
                env=environment,
                capture_output=True,
                timeout=_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise Refusal(f"That file took too long to read: the limit is {_SECONDS} s.") from None
        if done.returncode == REFUSED:
            raise Refusal(done.stdout.decode())
        if done.returncode == OUT_OF_MEMORY:
            raise Refusal(
                "That file takes too much memory to read: "
                f"the limit is {limits.READER_BYTES >> 20} MiB. {self.how_to_shrink}"
            )
        done.check_returncode()
        return msgspec.json.decode(done.stdout, type=self.answer)


CHARACTER = FileKind(
    reader="bot.files.sheets:read_character",
    answer=Imported,
    most_bytes=limits.SHEET_BYTES,
    how_to_shrink="Removing the portrait makes it much smaller.",
)
DUNGEON = FileKind(
    reader="bot.files.dungeons:read_dungeon",
    answer=DungeonFile,
    most_bytes=2 * 2**20,
    how_to_shrink="Leave out pictures and other sheets, or import it in parts.",
)
