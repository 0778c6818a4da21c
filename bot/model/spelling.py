"""What the spellings of one trait's name have in common."""

import re
import unicodedata

_TECH_LEVEL = re.compile(r"\btl(?: ?\d+(?:\+\d+)?|\b)\^?")
_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())


def words(name: str) -> list[str]:
    """Without case, accents, punctuation or tech level."""
    return _WORD.findall(_without_tech_level(_folded(name)))


def letters(name: str, *, tech_level: bool = False) -> str:
    """`words` run together, so that `Fast-Talk`, `fast talk` and `fasttalk` are one."""
    folded = _folded(name) if tech_level else _without_tech_level(_folded(name))
    if folded.isascii():  # A sheet may have thousands of names, and this way is the quickest.
        return folded.encode().translate(None, _MARKS).decode()
    return "".join(_WORD.findall(folded))


def stem(name: str) -> str:
    """Without the specialty."""
    return name.partition("(")[0].strip() or name


def _folded(name: str) -> str:
    if name.isascii():
        return name.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).casefold()


def _without_tech_level(folded: str) -> str:
    return _TECH_LEVEL.sub("", folded) if "tl" in folded else folded
