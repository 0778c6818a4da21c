"""The child process: give standard input to the reader that is named, and write its answer."""

import gc
import os
import pkgutil
import sys
import zlib
from xml.etree.ElementTree import ParseError
from xml.parsers.expat.errors import XML_ERROR_NO_MEMORY

import msgspec

from bot.errors import Refusal
from bot.model import limits
from bot.sheets.worker import OUT_OF_MEMORY, REFUSED

_ZLIB_RAN_OUT = "Error -4 "


def _limit_memory() -> None:
    """A workbook of 20 kB can take a gigabyte to parse. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > limits.READER_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (limits.READER_BYTES, hard))


def _ran_out(error: BaseException | None) -> bool:
    """zlib and expat say so in errors of their own, which a reader takes for a damaged file."""
    match error:
        case None:
            return False
        case MemoryError():
            return True
        case zlib.error() if str(error).startswith(_ZLIB_RAN_OUT):
            return True
        case ParseError() if str(error).startswith(XML_ERROR_NO_MEMORY):
            return True
    return _ran_out(error.__context__)


if __name__ == "__main__":
    gc.disable()  # It reads one file and exits.
    _limit_memory()
    read = pkgutil.resolve_name(sys.argv[1])
    filename, _, data = sys.stdin.buffer.read().partition(b"\n")
    try:
        sys.stdout.buffer.write(msgspec.json.encode(read(data, filename.decode())))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)  # An orderly exit would need more.
    except Refusal as refusal:
        if _ran_out(refusal):
            os._exit(OUT_OF_MEMORY)
        sys.stdout.buffer.write(str(refusal).encode())
        sys.exit(REFUSED)
