"""An upgrade that is killed changes nothing, and the next start does all of it."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from bot.store.schema import connect, migrations
from tests.fixtures.frozen import FIXTURES, row_counts
from tests.reference import ROOT

# It stops just before the first statement of format 4 that has the given words, and waits.
UPGRADER = """
import sqlite3, sys
from pathlib import Path
from bot.store import schema

path, words = sys.argv[1:]
statements = []

def watch(statement):
    if statements or "ADD COLUMN improvised" in statement:
        statements.append(statement)
        if words in statement:
            print("stopped", flush=True)
            sys.stdin.read()

class Watched(sqlite3.Connection):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.execute("PRAGMA cache_size=2")  # As with a large game, unfinished work is on disk.
        self.set_trace_callback(watch)

sqlite3.connect = Watched
schema.connect(Path(path))
"""
IN_THE_SCRIPT = ["DROP TABLE undelivered", "CREATE TABLE searched_rooms"]
IN_PYTHON = ["SET before = changed(before)", "INSERT INTO finders", "'$.secret'"]


def kill_an_upgrade(path, before):
    command = [sys.executable, "-c", UPGRADER, path, before]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as child:
        said = child.stdout.readline()
        child.kill()
    assert said == "stopped\n", f"The upgrade never came to {before}."


def contents(path):
    """Its format and all that it holds."""
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        return version, list(connection.iterdump())


@pytest.mark.parametrize("number", [*(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2)), 3])
def test_an_upgrade_that_is_killed_again_and_again_ends_as_one_that_was_not(number, tmp_path):
    frozen = FIXTURES / f"format-{number}-full.db"
    undisturbed = shutil.copy(frozen, tmp_path / "undisturbed")
    connect(undisturbed, migrations()[:3]).close()
    in_format_3 = contents(undisturbed)
    connect(undisturbed).close()

    killed = shutil.copy(frozen, tmp_path / "killed")
    counts = row_counts(killed)
    for point in (*IN_THE_SCRIPT, *IN_PYTHON, "COMMIT"):
        kill_an_upgrade(killed, before=point)
        # Opening it would tidy up, and the next upgrade should find it as it was left.
        for suffix in "", "-wal":
            shutil.copy(f"{killed}{suffix}", tmp_path / f"left{suffix}")
        assert contents(tmp_path / "left") == in_format_3
    assert (tmp_path / "killed-wal").stat().st_size > 0
    connect(killed).close()
    assert contents(killed) == contents(undisturbed)
    assert (contents(killed)[0], row_counts(killed)) == (len(migrations()), counts)
