"""Read the sheet on standard input, and write it or the refusal as JSON."""

import sys

import msgspec

from bot.errors import Refusal
from bot.sheets.gcs import read_gcs

if __name__ == "__main__":
    filename, _, data = sys.stdin.buffer.read().partition(b"\n")
    try:
        sys.stdout.buffer.write(msgspec.json.encode(read_gcs(data, filename.decode())))
    except Refusal as refusal:
        sys.stdout.buffer.write(msgspec.json.encode(str(refusal)))
