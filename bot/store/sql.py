"""What the parts of the store share."""

import sqlite3
from typing import TypeVar

import msgspec

T = TypeVar("T")


class Part:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute


def dump(value: object) -> str | None:
    return None if value is None else msgspec.json.encode(value).decode()


def load(text: str, kind: type[T]) -> T:
    return msgspec.json.decode(text, type=kind)
