"""A database of every released format opens whole. The frozen files never change."""

import hashlib
import re
import sqlite3
from contextlib import closing

import pytest

from bot.model.searches import FindState
from bot.store.schema import migrations
from rules.gurps import Grade, forcing
from tests.fixtures.frozen import FIXTURES, as_frozen, gm_views, old_button, row_counts, thawed
from tests.fixtures.stage import logged_numbers
from tests.fixtures.unset import Contents
from tests.game import HEAVY, faces

FROZEN = {
    1: {
        "format-1.db": "6a62681002e56b6def44105e9c8594c5db2dc2d0daf72bc0e9a1d396d01818e2",
        "format-1-full.db": "9b16e7f9c4e5964c82a32d8eca963ada4cee246099edbee0b4a7efeafe2acb88",
    },
    2: {"format-2-full.db": "4610b846af01cce7e9891fd9b969fb7690f862fa22556da9bacc5725b85230bf"},
    3: {"format-3-full.db": "d3819dff8549791e2cc5b2e80dcedb3622a43ceafd76740d1822eacc512dc352"},
    4: {"format-4-full.db": "cb60781d39180d304e796a7541e17ff5a198e14856919a99857448dfc94ee4fc"},
}
FULL = [f"format-{number}-full.db" for number in FROZEN]
# Only format 1 wrote these records, and its own database has them.
FORMAT_1_RECORDS = tuple(f"ledger:record<type={tag}>" for tag in ("force", "feat", "search"))
UNWRITTEN_IN_FORMAT_3 = {
    "actors:levels": "Format 2 kept typed levels apart from the other typed stats.",
    "ledger:before.levels": "It is the copy of those levels for `/undo`.",
    "ledger:before.door.tries.dice": "Formats 1 and 2 kept earlier dice, to list them on a card.",
    "ledger:record<type=attempt>.earlier": "It is each attempt's copy of those dice.",
    "ledger:record<type=attempt>.deed<type=disarm>.modifier": "No button or form asks for one.",
}
_SEARCH = "ledger:record<type=attempt>.deed<type=look>"
UNWRITTEN_IN_FORMAT_4 = {
    "ledger:record<type=attempt>.deed<type=disarm>.modifier": "No button or form asks for one.",
    f"{_SEARCH}.finds[].telling.state": "It is filled in from `finders`, as a card is drawn.",
    f"{_SEARCH}.finds[].telling.explained": "So is this.",
    "meta:name": "Only a bot that has had a `CROWBAR_GUILD_ID` writes it.",
    "meta:value": "So too this.",
}


def test_every_format_has_a_frozen_database():
    newest = len(migrations())
    if not (FIXTURES / "shapes.json").exists():  # The newest format is still being written.
        newest -= 1
    assert list(FROZEN) == list(range(1, newest + 1))
    for number, files in FROZEN.items():
        assert files
        for name, digest in files.items():
            assert hashlib.sha256((FIXTURES / name).read_bytes()).hexdigest() == digest
            with as_frozen(name) as connection:
                assert connection.execute("PRAGMA user_version").fetchone() == (number,)


@pytest.fixture
async def old_game(tmp_path):
    async with thawed("format-1.db", tmp_path) as game:
        yield game


@pytest.fixture(params=FULL)
async def full_game(request, tmp_path):
    """Each format's has the same first table."""
    async with thawed(request.param, tmp_path) as game:
        game.name = request.param
        yield game


async def test_format_1_reads_whole(old_game):
    game = old_game
    export = await game.type(game.gm, "/log export")
    rows = (await export.message.attachments[0].read()).decode().splitlines()
    assert len(rows) - 1 == row_counts(game.path)[-1]
    status = await game.type(game.gm, "/status")
    crypt = r"Crypt\*\*: shut, current, heavy lock \(−15\), Target 110\n\W+Vryce.*2 attempts.*2 FP"
    assert re.search(crypt, status.text)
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
    assert (await game.forge(game.bob, "1:force:1456074443980800078")).numbers("Score") == (18,)
    retry = await game.forge(game.alice, "1:force:1456074443980800083")
    assert retry.numbers("Score", "Attempt", "FP spent") == (21, 3, 3)
    await game.type(game.alice, "/undo")
    assert "Vryce: 12/12 FP" in (await game.type(game.alice, "/undo")).text


def test_format_1s_full_database_sets_every_field_and_column():
    assert Contents("format-1-full.db").never_set() == set()


def test_format_2s_full_database_sets_all_that_can_be_written():
    contents = Contents("format-2-full.db")
    assert {path for path in contents.never_set() if not path.startswith(FORMAT_1_RECORDS)} == set()
    assert contents.never_chosen() == set()


def test_format_3s_full_database_sets_all_that_can_be_written():
    contents = Contents("format-3-full.db")
    unset = {path for path in contents.never_set() if not path.startswith(FORMAT_1_RECORDS)}
    assert unset == UNWRITTEN_IN_FORMAT_3.keys()
    assert contents.never_chosen() == set()


def test_format_4s_full_database_sets_all_that_can_be_written():
    contents = Contents("format-4-full.db")
    assert contents.never_set() == UNWRITTEN_IN_FORMAT_4.keys()
    # A find's states are a column, and not JSON.
    assert contents.never_chosen() == contents.columns["finders:state"] == set(FindState)


def test_what_a_database_leaves_out_is_noticed():
    contents = Contents("format-1.db")
    assert {"tables:parent_id", "actors:fatigue.passed_out"} <= contents.never_set()
    assert "collapses" in contents.never_chosen()


async def test_the_full_log_has_the_numbers_it_had(full_game):
    for who, numbers in full_game.shown["log"].items():
        assert await logged_numbers(full_game, getattr(full_game, who)) == numbers


async def test_every_full_entry_has_its_gm_view(full_game):
    views = await gm_views(full_game, full_game.name, full_game.channel)
    assert all(view.title and view.private for view in views)
    text = "\n".join(view.text for view in views)
    for words in ("Ghouls", "Rats", "Pull the ring", "Wick collapses", "gives way", "motivated"):
        assert words in text


async def test_the_full_table_stands_as_it_stood(full_game):
    game = full_game
    status = (await game.type(game.carol, "/status")).text
    for line in (
        r"Wick\W+−2/3 FP.*collapsed.*2 HP",
        r"Tam\W+−1/2 FP.*unconscious.*2 HP",
        r"Ogre\W+18/20 FP",
        r"Crypt\W+shut, current.*Target 110\n.*Vryce.*2 attempts.*2 FP",
        r"average lock\W+left",
        r"light lock\W+open",
    ):
        assert re.search(line, status.replace("-", "−")), status
    assert not re.search("Ogre|Vault|110", (await game.type(game.alice, "/status")).text)
    await game.refused(game.type(game.alice, "/force character:Tam"), "unconscious")
    await game.refused(game.type(game.carol, "/force character:Wick"), "collapsed")
    doors = (await game.type(game.gm, "/door list")).text
    assert re.search(r"Gate\W+X-heavy lock.*known strength", doors)
    assert re.search(r"Vault\W+Vault lock(?!.*shown)", doors)
    hero = (await game.type(game.bob, "/character show")).text
    for stat in ("ST 14", "Per 11", "Stealth 13", "Wisdom +2", "Technical Skill 10"):
        assert stat in hero
    assert (await game.type(game.bob, "/check vision")).numbers("Target") == (13,)


async def test_the_full_settings_still_hold(full_game):
    game = full_game

    def values(card):
        return dict(re.findall(r"`(\w+)` \*\*(\w+)\*\*", card.text)).items()

    channel = {"method": "test", "test": "12", "monsters": "9", "delivery": "channel"}
    channel |= dict.fromkeys(("noise", "stuck", "screen"), "yes")
    assert values(await game.type(game.gm, "/gm settings")) >= channel.items()
    await game.type(game.alice, "/roll 3d hidden")
    assert game.seen_by(game.gm, game.table.gm_channel)[-1].numbers("Total") == (15,)
    own, notice = (await game.type(game.gm, "/gm settings", at=game.side_passage)).cards
    assert values(own) >= {"system": "percentile", "method": "die", "delivery": "dm"}.items()
    assert "could not be delivered" in notice.text
    await game.type(game.gm, "/gm remove who:Referees")
    assert ("delivery", "button") in values(await game.type(game.gm, "/gm settings"))


def rolled_so_far(card):
    return re.findall(r"Vryce.*rolled (\d+)", card.fields["So far"])


async def test_the_full_game_plays_on_by_the_buttons_it_posted(full_game):
    game = full_game
    assert "axe" in (await old_button(game, game.bob, "dice", "Roll again")).text
    ogre = await old_button(game, game.gm, "ogre", "Try again")
    assert (ogre.public, ogre.numbers("Target", "Attempt", "FP spent")) == ([], (7, 4, 3))
    retry = await old_button(game, game.alice, "crypt", "Try again")
    assert retry.numbers("Score", "Attempt", "FP spent") == (24, 3, 3)
    assert rolled_so_far(retry) == ["16", "14"]
    assert (await old_button(game, game.bob, "shown", "Force it")).numbers("Score") == (20,)
    feat = await old_button(game, game.bob, "feat", "Try again")
    assert feat.numbers("Chance", "Target", "Attempt") == (3, 18, 2)
    note = await old_button(game, game.bob, "noted", "My result")
    assert ("A chute" in note.text, "Pull the ring" in note.text) == (True, True)
    hidden = await old_button(game, game.gm, "thread", "GM view", at=game.side_passage)
    assert hidden.numbers("Total") == (15,)


async def test_the_full_games_entries_can_be_undone(full_game):
    game = full_game
    assert "Ogre: 19/20 FP" in (await game.type(game.gm, "/undo who:Ogre")).text
    assert "Vryce: 12/12 FP" in (await game.type(game.alice, "/undo")).text
    again = await game.type(game.alice, "/force")
    assert ("Crypt" in again.title, again.numbers("Attempt")) == (True, (2,))
    assert rolled_so_far(again) == ["14"]
    assert "unconscious" in (await game.type(game.alice, "/undo who:Tam")).text
    await game.type(game.alice, "/undo who:Tam")
    asked = await game.type(game.alice, "/force metal:light character:Tam")
    assert (await game.press(game.alice, asked, "Another door", dice=faces(9))).public


@pytest.mark.parametrize("buttons", ["old", "redrawn", "of a new search"])
async def test_a_frozen_feature_is_found_and_told(full_game, buttons):
    game = full_game
    assert "A sliding wall" in (await game.type(game.gm, "/gm secret")).text
    if buttons == "old":
        told = await old_button(game, game.gm, "find", "Tell the table")
    else:
        if buttons == "redrawn":
            behind = await old_button(game, game.gm, "search", "GM view")
        else:
            search = await game.type(game.bob, "/search", dice=[13])
            behind = await game.press(game.gm, search, "GM view")
        assert behind.numbers("Chance", "Target") == (4, 17)
        told = await game.press(game.gm, behind, "Tell the table")
    (card,) = told.public
    assert ("A sliding wall" in card.text, "sconce" in card.text) == (True, False)
    assert (
        "Turn the sconce" in (await game.press(game.gm, told, "Tell how it works")).public[0].text
    )


async def test_a_frozen_find_is_passed_as_a_note(full_game):
    game = full_game
    assert "sliding" not in (await old_button(game, game.bob, "search", "My result")).text
    assert not (await old_button(game, game.gm, "find", "Pass a note")).public
    assert "A sliding wall" in (await old_button(game, game.bob, "search", "My result")).text


def correct_the_heavy_lock(monkeypatch):
    monkeypatch.setitem(forcing.LOCKS, Grade.HEAVY, -18)


async def test_correcting_a_rule_leaves_a_frozen_entrys_target(full_game, monkeypatch):
    game = full_game
    correct_the_heavy_lock(monkeypatch)
    behind = await old_button(game, game.gm, "crypt", "GM view")
    assert (behind.numbers("Target"), "−18" in behind.text) == ((12,), False)
    for who, numbers in full_game.shown["log"].items():
        assert await logged_numbers(game, getattr(game, who)) == numbers


async def test_correcting_a_rule_leaves_a_new_entrys_target(seated, monkeypatch):
    game = seated
    card = await game.type(game.alice, f"{HEAVY} hidden")
    shown = await game.press(game.gm, card, "GM view")
    correct_the_heavy_lock(monkeypatch)
    assert (await game.type(game.bob, f"{HEAVY} new")).numbers("Target") == (5,)
    behind = await game.press(game.gm, card, "GM view")
    assert (behind.numbers("Target"), behind.text) == ((8,), shown.text)
    assert "15 against 8" in (await game.type(game.gm, "/log")).text
    assert (await logged_numbers(game, game.gm))[0] == ["Alice", "15", "8"]
