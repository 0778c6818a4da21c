"""Telling which format a dungeon file is in. Its contents decide, not its name."""

import re

import msgspec

from bot.decoding import WINDOWS_1252, decode
from bot.dungeons.delimited import read_delimited
from bot.dungeons.donjon import DonjonFile, read_donjon
from bot.dungeons.grids import SAVE_AS, Book
from bot.dungeons.watabou import WatabouFile, read_watabou
from bot.dungeons.xlsx import read_xlsx
from bot.errors import Refusal
from bot.text import escape

_FENCE = re.compile(r"\A```\w*(?=[\r\n])|(?<=\n)```\s*\Z")  # As copied from a chat.
_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "That is an old Excel file, or one with a password.",
    b"%PDF": "That is a PDF.",
    b"\x1f\x8b": "That file is compressed.",
}
_JSON = re.compile(
    r"""\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[\[{"\]]|(?:-?[\d.]+|null|true|false)\s*(?:,|\]\s*$)))"""
)
_OTHER_JSON = (
    "That is JSON in a format that Crowbar does not read. It reads the JSON of Watabou's One Page "
    "Dungeon and of donjon's dungeon generator, and spreadsheets: `/door export` gives one."
)
_GUESSED = "It was read as Windows-1252. If letters look wrong, save it as CSV UTF-8."


def read_book(data: bytes) -> Book:
    """Return a file's sheets as rows of text, or refuse it and say what it seems to be."""
    if data.startswith(b"PK"):
        return read_xlsx(data)
    for mark, kind in _OTHER_KINDS.items():
        if data.startswith(mark):
            raise Refusal(f"{kind} {SAVE_AS}")
    if not (decoded := decode(data)):
        raise Refusal(
            "That file is not a spreadsheet, or is damaged: "
            f"it is not text in UTF-8, UTF-16 or Windows-1252. {SAVE_AS}"
        )
    text = _FENCE.sub("", decoded.text.rstrip("\0\x1a"))
    if "\0" in text:
        raise Refusal(
            "That file is not a spreadsheet, or is damaged: it has NUL bytes, "
            f"as UTF-16 with no byte order mark does. {SAVE_AS}"
        )
    if not text.strip():
        raise Refusal("That file is empty.")
    if _JSON.match(text):
        return _read_json(text)
    return Book([read_delimited(text)], [_GUESSED] if decoded.encoding == WINDOWS_1252 else [])


def _read_json(text: str) -> Book:
    """Hand JSON to the reader for the generator that saved it, or refuse it."""
    try:
        match parsed := msgspec.json.decode(text):
            case {"rects": _, "doors": _}:
                return read_watabou(msgspec.convert(parsed, WatabouFile, strict=False))
            case {"rooms": [None, *_]}:
                return read_donjon(msgspec.convert(parsed, DonjonFile, strict=False))
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal(
            f"That JSON file is damaged: {escape(str(error), 300)}. "
            "Save it again from the program that made it."
        ) from None
    raise Refusal(_OTHER_JSON)
