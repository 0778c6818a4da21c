"""The base class of the store's repositories, and the JSON encoding of their columns."""

import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


class Repository:
    """A group of queries about one subject, on the store's connection."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute
        self._sql_for_each = connection.executemany

    def _value(self, query: str, *values: object) -> Any:
        row = self._sql(query, values).fetchone()
        return row[0] if row else None

    def _values(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self._sql(query, values)]

    def _count(self, rows: str, *values: object) -> int:
        return int(self._value(f"SELECT count(*) FROM {rows}", *values))

    def _exists(self, rows: str, *values: object) -> bool:
        return self._value(f"SELECT 1 FROM {rows}", *values) is not None

    def _save(self, table: str, row_id: int, fixed: Mapping[str, object], **columns: object) -> int:
        """Insert a row if `row_id` is 0, or update all but its `fixed` columns. Return its id."""
        if row_id:
            changes = " = ?, ".join(columns)
            self._sql(f"UPDATE {table} SET {changes} = ? WHERE id = ?", (*columns.values(), row_id))
            return row_id
        columns |= fixed
        names = ", ".join(columns)
        marks = ", ".join("?" * len(columns))
        cursor = self._sql(f"INSERT INTO {table} ({names}) VALUES ({marks})", (*columns.values(),))
        return cursor.lastrowid or 0


def first(found: Sequence[T]) -> T | None:
    return found[0] if found else None


def dump(value: object) -> str | None:
    """Encode a value as JSON for a column, with None as NULL."""
    return None if value is None else msgspec.json.encode(value).decode()


def load(text: str, kind: type[T]) -> T:
    return msgspec.json.decode(text, type=kind)
