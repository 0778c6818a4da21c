"""Telling which program saved a character file. Its contents decide, not its name."""

import re
from pathlib import PurePath

from msgspec import structs

from bot.errors import Refusal
from bot.files.decoding import damaged, decode, xml_tree
from bot.files.gca import read_gca
from bot.files.gcs import TOO_OLD, read_gcs
from bot.files.sheet_rows import FOREIGN, UPLOAD
from bot.model import limits
from bot.model.sheet import Imported
from bot.text import clip, tidy

_GCA4 = (
    "That is a file from GURPS Character Assistant 4, which cannot be read. "
    "Save it as `.gca5` in GCA 5, or use `/character set`."
)
_GCA5_ROOT = re.compile(r"<(?:\w+:)?gca5\b")
_OLD_GCS_ROOT = re.compile(r"(?:<[?!][^>]*>\s*)*<character\b")
_PACKED = "That file is compressed. Unpack it, and upload the `.gcs` or `.gca5` file inside."
_SIGNATURES = {b"PK\x03\x04": _PACKED, b"\x1f\x8b": _PACKED, b"%PDF": f"That is a PDF. {UPLOAD}"}


def read_character(data: bytes, filename: str) -> Imported:
    """Read a GCS or GCA5 character from a file's bytes, or raise `Refusal` to say why not.

    A nameless character takes the file's name.
    """
    path = PurePath(filename)
    imported = _read(data, path.suffix.lower())
    name = tidy(imported.name) or tidy(path.stem.replace("_", " ")) or "Unnamed"
    return structs.replace(imported, name=clip(name, limits.NAME))


def _read(data: bytes, suffix: str) -> Imported:
    """Hand a file to the reader for its format, or refuse it and say what it seems to be."""
    for mark, why in _SIGNATURES.items():
        if data.startswith(mark):
            raise Refusal(why)
    decoded = decode(data)
    text = decoded.text.lstrip() if decoded else ""
    start = text[:8192]
    claims_to_be_gca5 = suffix == ".gca5" or _GCA5_ROOT.search(start)
    if start.startswith("<") and claims_to_be_gca5:
        return read_gca(xml_tree(text))
    if start.startswith("{"):
        return read_gcs(text)
    if suffix == ".gca4":
        raise Refusal(_GCA4)
    if _OLD_GCS_ROOT.match(start):
        raise Refusal(TOO_OLD)
    if decoded and not text:
        raise Refusal("That file is empty.")
    is_text = decoded is not None and "\0" not in start
    if suffix in (".gcs", ".gca5") and not is_text:
        raise damaged("its text is not UTF-8, UTF-16 or Windows-1252")
    raise Refusal(FOREIGN)
