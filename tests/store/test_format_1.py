"""A database of format 1 becomes one of today's, and its records keep the numbers they showed."""

import json
import shutil
from contextlib import closing

import pytest

from bot.store import schema
from bot.store.migrations.early_formats import convert_record
from tests.fixtures.frozen import FIXTURES


def layout(path):
    with closing(schema.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
        parts = connection.execute("SELECT type, name, tbl_name, sql FROM sqlite_master")
        return set(parts), connection.execute("PRAGMA user_version").fetchone()


@pytest.mark.parametrize("frozen", sorted(FIXTURES.glob("format-*.db")), ids=lambda it: it.name)
def test_an_upgraded_database_is_laid_out_as_a_new_one(frozen, tmp_path):
    assert layout(shutil.copyfile(frozen, tmp_path / "old")) == layout(tmp_path / "new")


def test_an_attempt_has_the_score_and_target_that_format_1_showed():
    """Each line is from format 1's own `force`, at one of the doors that it could have."""
    lines = (FIXTURES / "format-1-forcing.jsonl").read_text().splitlines()
    assert len(lines) == 6**3
    record = {"type": "force", "who": "Vryce", "door": "Crypt", "secret": True, "note": None}
    record |= {"attempts": 1, "earlier": [], "fp_spent": 0, "watched": False, "monsters": None}
    for score, target, attempt in map(json.loads, lines):
        converted = record | {"attempt": attempt}
        convert_record(converted)
        deed = converted["deed"]
        assert (deed["score"], deed["score"] + deed["penalty"]) == (score, target), attempt
