"""The child process that reads one upload from standard input, within a limit on its memory."""

import gc
import os
import pkgutil
import sys
import zlib
from xml.etree.ElementTree import ParseError
from xml.parsers.expat.errors import XML_ERROR_NO_MEMORY

import msgspec

from bot.errors import Refusal
from bot.files import OUT_OF_MEMORY, REFUSED
from bot.model import limits

_ZLIB_RAN_OUT = "Error -4 "


def _limit_memory() -> None:
    """Cap this process's memory on Linux, where a workbook of 20 kB could take a gigabyte."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > limits.READER_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (limits.READER_BYTES, hard))


def _ran_out(error: BaseException | None) -> bool:
    """Whether an error was caused by running out of memory.

    zlib and expat report that with errors of their own, which a reader takes for a damaged file.
    """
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


def answer(reader: str, request: bytes) -> tuple[int, bytes]:
    """Do the child's work on a file's name and bytes. Return its exit status and its output."""
    read = pkgutil.resolve_name(reader)
    filename, _, data = request.partition(b"\n")
    try:
        return 0, msgspec.json.encode(read(data, filename.decode()))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)  # An orderly exit would need more.
    except Refusal as refusal:
        if _ran_out(refusal):
            os._exit(OUT_OF_MEMORY)
        return REFUSED, str(refusal).encode()


if __name__ == "__main__":
    gc.disable()  # It reads one file and exits.
    _limit_memory()
    status, output = answer(sys.argv[1], sys.stdin.buffer.read())
    sys.stdout.buffer.write(output)
    sys.exit(status)
