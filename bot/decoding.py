"""The one place where a file's bytes become text, for dungeon keys, sheets and `.env`."""

from typing import NamedTuple

from bs4 import UnicodeDammit

WINDOWS_1252 = "cp1252"
_READ = ("utf-8", "utf-16le", "utf-16be", WINDOWS_1252)


class Decoded(NamedTuple):
    """A file's text, without a byte order mark, and the encoding that it was read in."""

    text: str
    encoding: str


def decode(data: bytes) -> Decoded | None:
    """Read bytes as UTF-8, Windows-1252 or UTF-16 with its mark, or return None if they are not."""
    if not data:  # The library would log this as damage.
        return Decoded("", "utf-8")
    reading = UnicodeDammit(data, user_encodings=["utf-8", WINDOWS_1252])
    text = reading.unicode_markup or ""
    damaged = bool(text) and reading.contains_replacement_characters
    if damaged or reading.original_encoding not in _READ:
        return None
    return Decoded(text, reading.original_encoding)
