"""The child process: give standard input to the reader that is named, and write its answer."""

import gc
import os
import pkgutil
import sys

import msgspec

from bot.errors import Refusal
from bot.model import limits
from bot.sheets.worker import OUT_OF_MEMORY, REFUSED


def _limit_memory() -> None:
    """A workbook of 20 kB can take a gigabyte to parse. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > limits.READER_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (limits.READER_BYTES, hard))


if __name__ == "__main__":
    gc.disable()  # It reads one file and exits.
    _limit_memory()
    read = pkgutil.resolve_name(sys.argv[1])
    filename, _, data = sys.stdin.buffer.read().partition(b"\n")
    try:
        sys.stdout.buffer.write(msgspec.json.encode(read(data, filename.decode())))
    except Refusal as refusal:
        sys.stdout.buffer.write(str(refusal).encode())
        sys.exit(REFUSED)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)  # An orderly exit would need more.
