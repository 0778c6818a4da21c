"""What the log's export and the dungeon's share."""

import csv
import io
from collections.abc import Iterable

FORMULA_SIGN = "[-=+@＝＋－＠]"
"""A pattern for what makes a spreadsheet run a cell that starts with it."""


def csv_bytes(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
