"""The child process: give standard input to the reader that is named, and write its answer."""

import gc
import pkgutil
import sys

import msgspec

from bot.errors import Refusal
from bot.sheets.worker import REFUSED

if __name__ == "__main__":
    gc.disable()  # It reads one file and exits.
    read = pkgutil.resolve_name(sys.argv[1])
    filename, _, data = sys.stdin.buffer.read().partition(b"\n")
    try:
        sys.stdout.buffer.write(msgspec.json.encode(read(data, filename.decode())))
    except Refusal as refusal:
        sys.stdout.buffer.write(str(refusal).encode())
        sys.exit(REFUSED)
