"""Turning a stranger's bytes into text, JSON or XML, within limits that make that safe."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from bs4 import UnicodeDammit
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from bot.errors import Refusal
from bot.model import limits
from bot.text import escape

WINDOWS_1252 = "cp1252"
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[\]{}]', re.DOTALL)


class Decoded(NamedTuple):
    """A file's text, without a byte order mark, and the encoding that it was read in."""

    text: str
    encoding: str | None


def decode(data: bytes) -> Decoded | None:
    """Read bytes as UTF-8, Windows-1252 or UTF-16 with its mark, or return None if they are not."""
    reading = UnicodeDammit(data, user_encodings=["utf-8", WINDOWS_1252])
    text = reading.unicode_markup or ""
    if text and reading.contains_replacement_characters:  # It says so of an empty file, too.
        return None
    return Decoded(text, reading.original_encoding)


def damaged(why: str) -> Refusal:
    return Refusal(
        f"That file is damaged: {escape(why, 300)}. Save it again from the program that made it."
    )


class _Bounds:
    """Counts a file's elements and their depth, since two bytes can take 200 once parsed."""

    _depth = 0
    _elements = 0

    def enter(self) -> None:
        """Count an element a level deeper, and refuse a file that is too deep or too large."""
        self._depth += 1
        self._elements += 1
        if self._depth > limits.SHEET_DEPTH:
            raise Refusal(f"That file is too deep: the limit is {limits.SHEET_DEPTH} levels.")
        if self._elements > limits.SHEET_ELEMENTS:
            raise Refusal(
                f"That file is too large: the limit is {limits.SHEET_ELEMENTS:,} elements."
            )

    def leave(self) -> None:
        self._depth -= 1


def refuse_unbounded_json(text: str) -> None:
    """Refuse JSON that nests too deeply or has too many arrays and objects, without parsing it."""
    bounds = _Bounds()
    for token in _STRING_OR_BRACKET.finditer(text):
        mark = text[token.start()]
        if mark in "[{":
            bounds.enter()
        elif mark in "]}":
            bounds.leave()


def xml_tree(text: str) -> Element:
    """Parse XML and return its root, with no namespace on any tag.

    XML that is damaged, declares a DTD, or is too deep or too large is refused.
    """
    parser = DefusedXMLParser(target=_BoundedTree(), forbid_dtd=True)
    try:
        parser.feed(text)
        root: Element = parser.close()
    except DefusedXmlException:
        raise Refusal(
            "That file declares a DTD or XML entities. No character file does, so it is not read."
        ) from None
    except ParseError as error:
        raise damaged(str(error)) from None
    return root


class _BoundedTree(TreeBuilder):
    """Builds a tree within `_Bounds`, and takes the namespace off each tag."""

    def __init__(self) -> None:
        super().__init__()
        self._bounds = _Bounds()

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._bounds.enter()
        return super().start(tag.rpartition("}")[2], attrs)

    def end(self, tag: str, /) -> Element:
        self._bounds.leave()
        return super().end(tag.rpartition("}")[2])
