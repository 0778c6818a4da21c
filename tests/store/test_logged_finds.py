"""The upgrade to format 4 stores the finds that older games had only in their logs."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.fixtures import frozen
from tests.fixtures.frozen import old_button, thawed

UNTOLD_TRAP = """
    UPDATE ledger SET record = json_set(record, '$.deed.finds[0].telling.told', json('false'))
    WHERE json_extract(record, '$.deed.finds[0].telling.what') = 'A tripwire';
    UPDATE doors SET condition = json_remove(condition, '$.trap_told') WHERE name = 'Iron door'"""


@pytest.fixture
def changed(tmp_path, monkeypatch):
    """Return a function that opens a game on a frozen database, once some SQL has changed it."""

    def thaw(name, script):
        path = shutil.copy(frozen.FIXTURES / name, tmp_path)
        shutil.copy((frozen.FIXTURES / name).with_suffix(".json"), tmp_path)
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)
        monkeypatch.setattr(frozen, "FIXTURES", tmp_path)
        return thawed(name, tmp_path)

    return thaw


@pytest.mark.parametrize("name", ["format-2-full.db", "format-3-full.db"])
async def test_notes_come_back_to_their_finder_in_the_room_where_they_were_passed(name, tmp_path):
    async with thawed(name, tmp_path) as game:
        game.channel = game.barrow
        panel, hall = (await game.type(game.gm, "/gm room Hall")).cards[:2]
        assert "candlestick: Wren" in panel.fields["Who knows"]
        wrens, elis = [await game.press(who, hall, "My result") for who in (game.dana, game.eli)]
        for words in "candlestick", "A needle":
            assert (words in wrens.text, words in elis.text) == (True, False)
        for words in "Snoring", "Press the rose":
            assert (words in wrens.text, words in elis.text) == (True, True)
        (porch,) = (await game.type(game.gm, "/gm room Porch")).public
        assert "My result" not in porch.buttons


async def test_a_find_of_format_1_waits_on_the_panel(tmp_path):
    async with thawed("format-1-full.db", tmp_path) as game:
        panel = await game.type(game.gm, "/gm panel")
        (waiting,) = (text for name, text in panel.fields.items() if "not told yet" in name)
        assert ("A sliding wall" in waiting, "By Hero" in waiting) == (True, True)
        assert not (await game.press(game.gm, panel, "Pass a note")).public
        assert "A sliding wall" in (await old_button(game, game.bob, "search", "My result")).text


async def test_a_trap_whose_find_waited_stops_the_next_attempt(changed):
    async with changed("format-3-full.db", UNTOLD_TRAP) as game:
        (told, *_) = (await game.type(game.gus, "/force door:Iron door", at=game.mine)).public
        assert (told.title, told.description) == ("Flint finds a trap", "A tripwire")
        assert {"Disarm", "My result"} <= told.buttons.keys()


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE ledger SET void = 1 WHERE instr(record, 'A tripwire')",
        "UPDATE tables SET began = (SELECT max(ref) FROM ledger WHERE instr(record, 'tripwire'))",
    ],
    ids=["undone", "before a reset"],
)
async def test_a_find_that_no_longer_counted_does_not_come_back(changed, change):
    async with changed("format-3-full.db", f"{UNTOLD_TRAP}; {change}") as game:
        (card, *_) = (await game.type(game.gus, "/force door:Iron door", at=game.mine)).public
        assert ("Attempt" in card.fields, "finds a trap" in card.title) == (True, False)
