import asyncio
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.errors import Refusal, SetupError
from bot.store import Database, StorageError
from bot.store import migrations as format_4
from bot.store.schema import connect, migrations
from tests.bench.worst import copy_rows
from tests.fixtures.frozen import FIXTURES
from tests.game import HEAVY


def version(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def test_the_file_is_made_on_first_run_and_commits_durably(tmp_path):
    with closing(connect(tmp_path / "new" / "folder" / "db")) as connection:
        pragmas = ("journal_mode", "synchronous", "foreign_keys", "user_version")
        found = [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in pragmas]
    assert found == ["wal", 2, 1, len(migrations())]


def test_each_migration_is_all_or_nothing(tmp_path):
    path, good = tmp_path / "db", [*migrations(), "CREATE TABLE good (x)"]
    with pytest.raises(SetupError, match="no such table"):
        connect(path, [*good, "CREATE TABLE half (x); DELETE FROM missing"])
    assert version(path) == len(good)
    connect(path, [*good, "CREATE TABLE half (x)"]).close()
    assert version(path) == len(good) + 1


def dumped(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def test_an_upgrade_that_stops_while_it_converts_can_be_run_again(tmp_path, monkeypatch):
    def stop(_):
        raise KeyboardInterrupt

    stopped = shutil.copy(FIXTURES / "format-3-full.db", tmp_path / "stopped")
    whole = shutil.copy(stopped, tmp_path / "whole")
    with monkeypatch.context() as patch:
        patch.setattr(format_4, "STEPS", [*format_4.STEPS, stop])
        with pytest.raises(KeyboardInterrupt):
            connect(stopped)
    assert (version(stopped), dumped(stopped)) == (3, dumped(whole))
    connect(stopped).close()
    connect(whole).close()
    assert (version(stopped), dumped(stopped)) == (len(migrations()), dumped(whole))


@pytest.mark.parametrize(
    ("statement", "cause"),
    [("PRAGMA user_version=999", "newer"), ("CREATE TABLE recipes (x)", "another program")],
)
def test_a_database_that_is_not_for_this_version_is_left_untouched(tmp_path, statement, cause):
    path = tmp_path / "db"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(statement)
    before = path.read_bytes()
    with pytest.raises(SetupError, match=cause):
        Database(path)
    assert path.read_bytes() == before


async def test_simultaneous_writes_are_all_recorded_and_a_full_database_records_none(tmp_path):
    def count(store):
        store.set_meta("count", str(int(store.get_meta("count") or 0) + 1))

    def overflow(store):
        count(store)
        store._sql("PRAGMA max_page_count=1")
        store.set_meta("large", "x" * 10**6)

    with closing(Database(tmp_path / "db")) as database:
        await asyncio.gather(*(database.write(count) for _ in range(100)))
        with pytest.raises(StorageError, match="out of disk space"):
            await database.write(overflow)
        assert await database.read(lambda store: store.get_meta("count")) == "100"


async def behind_a_slow_write(database, *works):
    """Submit writes while the thread is busy, so that they are all waiting when it comes free."""
    gate = threading.Event()
    slow = asyncio.ensure_future(database.read(lambda _: gate.wait()))
    writes = [asyncio.ensure_future(database.write(work)) for work in works]
    await asyncio.sleep(0)
    gate.set()
    await slow
    return await asyncio.gather(*writes, return_exceptions=True)


def setting(name, then=None):
    def work(store):
        store.set_meta(name, "set")
        return then(store) if then else name

    return work


def stored(path):
    with closing(sqlite3.connect(path)) as connection:
        return [name for (name,) in connection.execute("SELECT name FROM meta ORDER BY name")]


async def test_waiting_writes_share_a_commit_and_a_refusal_undoes_only_its_own(
    tmp_path, monkeypatch
):
    def refuse(_):
        raise Refusal("No.")

    monkeypatch.setattr("bot.store.database._SHARING_SECONDS", 60)
    with closing(Database(tmp_path / "db")) as database:
        statements = []
        database._connection.set_trace_callback(statements.append)
        works = setting("a", refuse), setting("b"), setting("c", refuse), setting("d")
        a, b, c, d = await behind_a_slow_write(database, *works)
        assert (type(a), b, type(c), d) == (Refusal, "b", Refusal, "d")
        assert (stored(tmp_path / "db"), statements.count("COMMIT")) == (["b", "d"], 1)


async def test_no_write_is_answered_if_the_commit_that_it_shares_fails(tmp_path, monkeypatch):
    def break_the_commit(store):
        store._sql("PRAGMA defer_foreign_keys=ON")
        store._sql("INSERT INTO seats VALUES (404, 1, 0)")

    monkeypatch.setattr("bot.store.database._SHARING_SECONDS", 60)
    with closing(Database(tmp_path / "db")) as database:
        answers = await behind_a_slow_write(database, setting("a"), setting("b", break_the_commit))
        assert [type(each) for each in answers] == [sqlite3.IntegrityError] * 2
        assert await database.write(setting("c")) == "c"
        assert stored(tmp_path / "db") == ["c"]


async def test_a_write_whose_caller_gives_up_does_not_hold_up_those_that_share_its_commit(tmp_path):
    with closing(Database(tmp_path / "db")) as database:
        gate = threading.Event()
        works = setting("a", lambda _: gate.wait()), setting("b")
        given_up, wanted = (asyncio.ensure_future(database.write(work)) for work in works)
        await asyncio.sleep(0)
        given_up.cancel()
        gate.set()
        assert await wanted == "b"
    with pytest.raises(RuntimeError, match="closed"):
        await database.read(lambda _: None)


async def test_a_stray_stop_iteration_fails_its_own_write_alone(tmp_path):
    with closing(Database(tmp_path / "db")) as database:
        works = setting("a"), setting("b", lambda _: next(iter(()))), setting("c")
        writes = asyncio.gather(*map(database.write, works), return_exceptions=True)
        first, failed, last = await asyncio.wait_for(writes, 60)
        assert (first, type(failed), last) == ("a", RuntimeError, "c")
    assert stored(tmp_path / "db") == ["a", "c"]


async def test_a_reply_is_prepared_during_the_commit_and_the_write_returns_only_after(tmp_path):
    prepared, on_disk = asyncio.Queue(), threading.Event()
    with closing(Database(tmp_path / "db")) as database:
        database._connection.set_trace_callback(lambda sql: sql == "COMMIT" and on_disk.wait())
        write = asyncio.ensure_future(database.write(setting("a"), prepared.put_nowait))
        try:
            assert await asyncio.wait_for(prepared.get(), 60) == "a"
            assert (write.done(), stored(tmp_path / "db")) == (False, [])
        finally:
            on_disk.set()
        assert (await write, stored(tmp_path / "db")) == ("a", ["a"])


@pytest.mark.logs_an_error
async def test_a_card_that_was_drawn_ahead_is_not_sent_if_its_commit_fails(game):
    connection = game.env.bot.dispatcher.database._connection
    connection.set_authorizer(
        lambda _action, what, *_: sqlite3.SQLITE_DENY if what == "COMMIT" else sqlite3.SQLITE_OK
    )
    assert not (await game.type(game.alice, HEAVY)).public
    connection.set_authorizer(None)
    assert connection.execute("SELECT count(*) FROM ledger").fetchone() == (0,)


async def test_no_command_scans_history(seated):
    """Counted in SQLite's own instructions, so that the clock has no say."""
    game, steps = seated, []
    connection = game.env.bot.dispatcher.database._connection

    async def cost():
        steps.clear()
        connection.set_progress_handler(lambda: steps.append(1), 10)
        for line in (f"{HEAVY} new", "/status", "/log", "/undo"):
            await game.type(game.alice, line)
        await game.offers(game.alice, "force", "door")
        connection.set_progress_handler(None, 0)
        return len(steps)

    for _ in range(12):
        await game.type(game.alice, f"{HEAVY} new")
    copy_rows(game, "doors", "true", 300)  # Past the number that are kept.
    small = await cost()
    copy_rows(game, "doors", "true", 3)
    copy_rows(game, "ledger", "true", 300)
    connection.execute("UPDATE ledger SET sight = 'unseen', before = NULL WHERE id > 20")
    assert await cost() < 1.2 * small
