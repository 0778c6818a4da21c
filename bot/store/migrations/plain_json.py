"""Rewriting a column of JSON, with no knowledge of the types that it is read as."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import Any, TypeAlias

import msgspec

Json: TypeAlias = dict[str, Any]


def rewrite(
    connection: Connection,
    table: str,
    column: str,
    change: Callable[[Json], None],
    where: str = "true",
) -> None:
    """Have `change` alter, in place, each object in a column that meets an SQL condition."""

    def changed(text: str) -> str:
        stored = msgspec.json.decode(text)
        change(stored)
        return msgspec.json.encode(stored).decode()

    connection.create_function("changed", 1, changed)
    connection.execute(
        f"UPDATE {table} SET {column} = changed({column}) WHERE {column} NOT NULL AND ({where})"
    )
