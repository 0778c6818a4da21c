"""From a file's bytes to JSON text that is safe to parse."""

import codecs
import json
import re

from bot.errors import Refusal
from bot.model import limits

TOO_OLD = (
    "That sheet is in an old format or another program's XML. "
    "Open it in a current GCS and save it again, or use `/character set`."
)
FOREIGN = "That is not a GCS character. Upload the `.gcs` file, or use `/character set`."
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[\]{}]', re.DOTALL)


def refuse_if_oversized(size: int) -> None:
    if size > limits.SHEET_BYTES:
        raise Refusal(
            f"That file is too large: the limit is {limits.SHEET_BYTES >> 20} MiB. "
            "Removing the portrait in GCS makes it much smaller."
        )


def json_text(data: bytes) -> str:
    refuse_if_oversized(len(data))
    encoding = json.detect_encoding(data)
    start = data[:4096].decode(encoding, "ignore").lstrip("\ufeff \t\r\n")
    if not data.removeprefix(codecs.BOM_UTF8).strip():
        raise Refusal("That file is empty.")
    if start.startswith("<"):
        raise Refusal(TOO_OLD)
    if not start.startswith(("{", "[")):
        raise Refusal(FOREIGN)
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError:
        raise Refusal(
            "That file is damaged: its text is not UTF-8 or UTF-16. Save it again in GCS."
        ) from None
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        mark = text[token.start()]
        depth += (mark in "[{") - (mark in "]}")
        if depth > limits.SHEET_DEPTH:
            raise Refusal(f"That file is too deep: the limit is {limits.SHEET_DEPTH} levels.")
    return text
