"""`crowbar erase`, beside a running bot."""

import asyncio
import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot import cli
from bot.store import Database, upkeep
from tests.cogs.test_forget import play, tables, traces
from tests.test_promises import FIXTURES

AN_ID = 123456789012345678


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def erase(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CROWBAR_DATABASE", str(tmp_path / "crowbar.sqlite3"))

    def run(*arguments, typed=None):
        monkeypatch.setattr("sys.stdin", io.StringIO() if typed is None else Terminal(typed))
        try:
            status = cli.main(["erase", *map(str, arguments)])
        except SystemExit as stopped:
            status = stopped.code
        return status, "".join(capsys.readouterr())

    return lambda *arguments, **keys: asyncio.to_thread(run, *arguments, **keys)


async def test_a_user(seated, erase):
    game, alice = seated, seated.alice
    await play(game, alice, "/character set name:Vryce st:20", "/force lock:heavy", "/roll 3d")
    status, said = await erase("--user", alice.id, "--yes")
    assert status == 0
    assert said == "Erased what that id had at 1 table, and 1 saved character.\n"
    assert traces(game, alice, "Alice", "Vryce") == []
    assert "Someone" in (await game.type(game.gm, "/log")).text
    assert await erase("--user", alice.id, "--yes") == (0, "Nothing is stored under that id.\n")


async def test_a_channel_goes_with_its_threads_and_no_more(seated, erase):
    game, thread, other = seated, await seated.thread(), seated.guild.create_text_channel("other")
    await play(game, game.alice, "/character set name:Vryce st:20")
    for at in (game.channel, thread):
        await play(game, game.gm, "/door add name:Oubliette lock:heavy", at=at)
        await play(game, game.alice, "/force lock:heavy", at=at)
    await play(game, game.bob, "/roll 3d", at=other)
    status, said = await erase("--channel", game.channel.id, typed="erase\n")
    assert (status, "at 2 tables, and 0 saved characters." in said) == (0, True)
    assert tables(game) == {other.id}
    assert traces(game, game.channel, "Oubliette") == []
    assert "Vryce" in (await game.type(game.alice, "/character show")).text


@pytest.mark.parametrize(
    ("typed", "cause"), [(None, "--yes"), ("y\n", "Nothing was erased"), ("", "Nothing was erased")]
)
async def test_it_needs_the_flag_or_the_word(seated, erase, typed, cause):
    before = seated.dump()
    status, said = await erase("--user", seated.gm.id, typed=typed)
    assert (status, cause in said, seated.dump()) == (2, True, before)


@pytest.mark.parametrize("bad", ["0", "1234", "Alice", "9" * 19, f"<@{AN_ID}>"])
async def test_what_is_no_id(erase, bad):
    status, said = await erase("--user", bad, "--yes")
    assert (status, "Copy ID" in said) == (2, True)


async def test_it_neither_makes_nor_upgrades_a_database(erase, tmp_path):
    status, said = await erase("--user", AN_ID, "--yes")
    assert (status, "no database" in said, list(tmp_path.iterdir())) == (2, True, [])
    path = shutil.copy(FIXTURES / "format-1.db", tmp_path / "crowbar.sqlite3")
    status, said = await erase("--user", AN_ID, "--yes")
    assert (status, "older format" in said) == (2, True)
    assert path.read_bytes() == (FIXTURES / "format-1.db").read_bytes()


async def test_it_says_when_a_reader_keeps_old_pages_alive(seated, erase, monkeypatch):
    game, alice = seated, seated.alice
    await play(game, alice, "/roll 3d")
    with closing(sqlite3.connect(game.path)) as reader, monkeypatch.context() as patch:
        patch.setattr(upkeep, "CHECKPOINT_SECONDS", 0.5)
        reader.execute("BEGIN").execute("SELECT * FROM ledger").fetchall()
        assert "lingers" in (await erase("--user", alice.id, "--yes"))[1]
    assert "lingers" not in (await erase("--user", alice.id, "--yes"))[1]
    assert traces(game, alice, "Alice") == []


@pytest.mark.parametrize("what", ["--user", "--channel", "--remnants"])
async def test_it_leaves_every_checkpoint_to_the_bot(seated, erase, monkeypatch, what):
    """Before 3.51.3, a second process's checkpoint is the setting of SQLite's WAL-reset bug."""
    game = seated
    await play(game, game.alice, "/character set name:Vryce st:20", "/roll 3d")
    statements = []
    connect = sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    targets = {"--user": [game.alice.id], "--channel": [game.channel.id], "--remnants": []}
    status, said = await erase(what, *targets[what], "--yes")
    assert (status, "lingers" in said) == (0, False)
    assert [sql for sql in statements if "checkpoint" in sql] == ["PRAGMA wal_autocheckpoint=0"]
    assert Path(f"{game.path}-wal").stat().st_size == 0
    assert not Path(f"{game.path}-checkpoint").exists()


async def test_with_no_bot_it_leaves_nothing_but_the_database(erase, tmp_path):
    Database(tmp_path / "crowbar.sqlite3").close()
    assert await erase("--user", AN_ID, "--yes") == (0, "Nothing is stored under that id.\n")
    assert [file.name for file in tmp_path.iterdir()] == ["crowbar.sqlite3"]


async def test_remnants_go_and_nothing_else(seated, erase):
    game = seated
    await play(game, game.alice, "/character set name:Vryce st:20")
    with closing(sqlite3.connect(game.path)) as connection:
        connection.executescript(
            "PRAGMA secure_delete=OFF; INSERT INTO meta VALUES ('left behind', 'Oubliette');"
            "DELETE FROM meta WHERE name = 'left behind'; PRAGMA wal_checkpoint(TRUNCATE)"
        )
    before = sorted(game.dump())
    assert traces(game, game.bob, "Oubliette")
    assert (await erase("--remnants"))[0] == 0
    assert (traces(game, game.bob, "Oubliette"), sorted(game.dump())) == ([], before)
    await play(game, game.alice, "/force lock:heavy")
