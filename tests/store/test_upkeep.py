"""Neither `check` nor `backup` calls a database sound unless it is."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.errors import SetupError
from bot.store import StorageError, schema, upkeep
from tests.reference import ROOT
from tests.store.test_shapes import STORED

FROZEN = sorted((ROOT / "tests" / "fixtures").glob("format-*.db"))


def bytes_changed(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


def after(statement):
    def damage(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(statement)

    return damage


DAMAGE = {
    "emptied": bytes_changed(lambda data: b""),
    "cut to its header": bytes_changed(lambda data: data[:100]),
    "cut at a page": bytes_changed(lambda data: data[:-4096]),
    "cut within a page": bytes_changed(lambda data: data[:-1000]),
    "header lost": bytes_changed(lambda data: bytes(100) + data[100:]),
    "pages overwritten": bytes_changed(lambda data: data[:8192].ljust(len(data), b"\xff")),
    "a cell garbled": after("UPDATE ledger SET record = substr(record, 1, 20) WHERE id = 1"),
    "a table dropped": after("DROP TABLE meta"),
    "rows orphaned": after("DELETE FROM tables"),
}


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "db"
    shutil.copyfile(FROZEN[0], path)
    return path


@pytest.mark.parametrize("frozen", FROZEN, ids=lambda each: each.name)
def test_every_format_is_sound_and_copied_whole_before_and_after_its_upgrade(tmp_path, frozen):
    path = shutil.copyfile(frozen, tmp_path / "db")
    for copy in (tmp_path / "before", tmp_path / "after"):
        upkeep.backup(path, copy)
        assert upkeep.check(copy) == upkeep.check(path)
        with closing(sqlite3.connect(path)) as one, closing(sqlite3.connect(copy)) as other:
            assert list(one.iterdump()) == list(other.iterdump())
        schema.connect(path).close()
    assert upkeep.check(path) == f"sound, format {len(schema.migrations())}"
    assert {each.name for each in tmp_path.iterdir()} == {"db", "before", "after"}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damage_fails_both(path, damage):
    damage(path)
    with pytest.raises(SetupError, match=r"is (damaged|an empty file)"):
        upkeep.check(path)
    with pytest.raises(SetupError, match=r"is (damaged|an empty file)"):
        upkeep.backup(path, path.with_name("copy"))
    assert not list(path.parent.glob("copy*"))


def test_every_column_of_json_is_checked(tmp_path):
    # An index reads `before`, so SQLite itself will not store it garbled.
    for table, column in (each.split(":") for each in STORED.keys() - {"ledger:before"}):
        path = shutil.copyfile(FROZEN[-1], tmp_path / "db")
        after("DROP TRIGGER withdraw_discoveries")(path)  # It reads a door's spec.
        after(f"UPDATE {table} SET {column} = '{{'")(path)
        with pytest.raises(SetupError, match="is damaged"):
            upkeep.check(path)


def test_a_backup_to_a_missing_folder_says_so(path):
    with pytest.raises(SetupError, match=r"Cannot write the backup .*\(No such file"):
        upkeep.backup(path, path.parent / "missing" / "copy")


def test_a_lock_at_the_start_is_worth_trying_again(path, monkeypatch):
    monkeypatch.setattr(schema, "BUSY_SECONDS", 0)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StorageError, match="locked"):
            schema.connect(path)


@pytest.mark.logs_an_error
async def test_a_garbled_cell_met_in_play_is_named_as_damage(game):
    await game.type(game.alice, "/roll d6")
    DAMAGE["a cell garbled"](game.path)
    await game.refused(game.type(game.alice, "/log"), "database is damaged")
