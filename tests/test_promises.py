"""What was released keeps working. The files in fixtures/ are only ever added to."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from importlib import import_module

import pytest

from bot.cards.buttons import Action
from bot.store.schema import migrations
from tests.game import new_game
from tests.reference import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
RELEASED = json.loads((FIXTURES / "released.json").read_text())
FROZEN = {"format-1.db": "6a62681002e56b6def44105e9c8594c5db2dc2d0daf72bc0e9a1d396d01818e2"}


async def test_released_commands_options_buttons_and_rules_are_still_there(game):
    for name, options in RELEASED["commands"].items():
        assert set(options) <= game.table.commands[name].keys()
    assert set(RELEASED["actions"]) <= set(Action)
    for module, names in RELEASED["rules"].items():
        assert set(names) <= vars(import_module(module)).keys()


def test_every_format_has_a_frozen_database():
    assert list(FROZEN) == [f"format-{n}.db" for n in range(1, len(migrations()) + 1)]
    for name, digest in FROZEN.items():
        assert hashlib.sha256((FIXTURES / name).read_bytes()).hexdigest() == digest


def row_counts(path):
    with closing(sqlite3.connect(path)) as connection:
        tables = ("tables", "seats", "characters", "players", "actors", "doors", "tries", "ledger")
        return [connection.execute(f"SELECT count(*) FROM {each}").fetchone()[0] for each in tables]


@pytest.fixture
async def old_game(tmp_path):
    path = shutil.copy(FIXTURES / "format-1.db", tmp_path / "old")
    counts = row_counts(path)
    async with new_game(path) as game:
        assert row_counts(path) == counts
        await game.env.advance_time(86_400)  # Or simcord would issue the same ids again.
        yield game


async def test_format_1_reads_whole(old_game):
    game = old_game
    export = await game.type(game.gm, "/log export")
    rows = (await export.message.attachments[0].read()).decode().splitlines()
    assert len(rows) - 1 == row_counts(game.path)[-1]
    status = await game.type(game.gm, "/status")
    assert (
        "Crypt**: shut, current, heavy lock (−15), Target 110\n↳ Vryce: 2 attempts, 2 FP"
        in status.text
    )
    assert "**Hero**: 11/12 FP\n🔒 **Ogre**: 0 FP spent\n**Vryce**: 10/12 FP" in status.text
    assert "Ogre" not in (await game.type(game.alice, "/status")).text
    assert "`monsters` **9**" in (await game.type(game.gm, "/gm settings")).text
    assert "A pit" in (await game.type(game.gm, "/gm secret")).text
    assert (await game.type(game.bob, "/check stealth")).numbers("Target") == (13,)
    with closing(sqlite3.connect(game.path)) as connection:
        refs = [ref for (ref,) in connection.execute("SELECT ref FROM ledger")]
    for ref in refs:
        assert (await game.forge(game.gm, f"1:view:{ref}")).title


async def test_format_1_plays_on_by_the_buttons_it_posted(old_game):
    game = old_game
    behind = await game.forge(game.gm, "1:view:1456074443980800083")
    assert (behind.numbers("Target", "Roll"), behind.fields["Your note"]) == ((9, 16), "Ghouls")
    assert (await game.forge(game.alice, "1:result:1456074443980800062")).description == "A pit"
    assert "axe" in (await game.forge(game.bob, "1:again:1456074443980800044")).text
    assert (await game.forge(game.bob, "1:turn:1456074443980800078")).numbers("Score") == (18,)
    retry = await game.forge(game.alice, "1:retry:1456074443980800083")
    assert retry.numbers("Score", "Attempt", "FP spent") == (21, 3, 3)
    await game.type(game.alice, "/undo")
    assert "Vryce: 12/12 FP" in (await game.type(game.alice, "/undo")).text
