"""What was released keeps working. The files in fixtures/ are only ever added to."""

import hashlib
import json
import re
import shutil
import sqlite3
from collections import defaultdict
from contextlib import asynccontextmanager, closing
from importlib import import_module

import pytest

from bot.cards.buttons import Action
from bot.store.schema import migrations
from rules.gurps import Grade, construction
from tests.fixtures.full_game import furnish, game_with_frozen_ids, logged_numbers
from tests.game import HEAVY, faces
from tests.reference import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
RELEASED = json.loads((FIXTURES / "released.json").read_text())
FROZEN = {
    1: {
        "format-1.db": "6a62681002e56b6def44105e9c8594c5db2dc2d0daf72bc0e9a1d396d01818e2",
        "format-1-full.db": "9b16e7f9c4e5964c82a32d8eca963ada4cee246099edbee0b4a7efeafe2acb88",
    },
}
FULL = json.loads(
    (FIXTURES / "format-1-full.json").read_text("utf-8").replace("The Referee", "The GM")
)


async def test_released_commands_options_buttons_and_rules_are_still_there(game):
    for name, options in RELEASED["commands"].items():
        assert set(options) <= game.table.commands[name].keys()
    assert set(RELEASED["actions"]) <= set(Action)
    for module, names in RELEASED["rules"].items():
        assert set(names) <= vars(import_module(module)).keys()


def test_every_format_has_a_frozen_database():
    assert list(FROZEN) == list(range(1, len(migrations()) + 1))
    for number, files in FROZEN.items():
        assert files
        for name, digest in files.items():
            assert hashlib.sha256((FIXTURES / name).read_bytes()).hexdigest() == digest
            with as_frozen(name) as connection:
                assert connection.execute("PRAGMA user_version").fetchone() == (number,)


def as_frozen(name):
    return closing(sqlite3.connect(f"{(FIXTURES / name).as_uri()}?immutable=1", uri=True))


def row_counts(path):
    with closing(sqlite3.connect(path)) as connection:
        tables = ("tables", "seats", "characters", "players", "actors", "doors", "tries", "ledger")
        return [connection.execute(f"SELECT count(*) FROM {each}").fetchone()[0] for each in tables]


@asynccontextmanager
async def thawed(name, folder):
    path = shutil.copy(FIXTURES / name, folder / "old")
    counts = row_counts(path)
    async with game_with_frozen_ids(path) as game:
        assert row_counts(path) == counts
        game.carol, game.side_passage = await furnish(game)
        await game.env.advance_time(86_400)  # Or simcord would issue the same ids again.
        yield game


@pytest.fixture
async def old_game(tmp_path):
    async with thawed("format-1.db", tmp_path) as game:
        yield game


@pytest.fixture
async def full_game(tmp_path):
    async with thawed("format-1-full.db", tmp_path) as game:
        yield game


async def test_format_1_reads_whole(old_game):
    game = old_game
    export = await game.type(game.gm, "/log export")
    rows = (await export.message.attachments[0].read()).decode().splitlines()
    assert len(rows) - 1 == row_counts(game.path)[-1]
    status = await game.type(game.gm, "/status")
    crypt = r"Crypt\*\*: shut, current, heavy lock \(−15\), Target 110\n↳ Vryce.*2 attempts.*2 FP"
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
    assert (await game.forge(game.bob, "1:turn:1456074443980800078")).numbers("Score") == (18,)
    retry = await game.forge(game.alice, "1:retry:1456074443980800083")
    assert retry.numbers("Score", "Attempt", "FP spent") == (21, 3, 3)
    await game.type(game.alice, "/undo")
    assert "Vryce: 12/12 FP" in (await game.type(game.alice, "/undo")).text


def stored_values(path, value, shapes):
    """Each value inside a stored one, with its path in the snapshot."""
    if "tagged" in shapes[path]["holds"]:
        path = f"{path}<type={value.pop('type')}>"
    yield path, value
    if not isinstance(value, dict | list) or f"{path}{{}}" in shapes:
        return
    fields = {each.rpartition(".")[2]: each for each in fields_of(path, shapes)}
    if isinstance(value, dict):
        inside = [(fields[name], each) for name, each in value.items()]
    elif fields:
        inside = zip(fields.values(), value, strict=True)
    else:
        inside = [(f"{path}[]", each) for each in value if f"{path}[]" in shapes]
    for inner, each in inside:
        yield from stored_values(inner, each, shapes)


def fields_of(owner, shapes):
    return [path for path in shapes if re.fullmatch(r"\.[\w:]+", path.removeprefix(owner))]


def never_set(name):
    """The tags, columns and fields that a frozen database leaves at their default, or empty.

    A type is stored in many places, and some can never hold some values: nobody starts an attempt
    collapsed. So a field counts as set if it is in any place that has the same fields.
    """
    shapes = json.loads((FIXTURES / "format-1-shapes.json").read_text())
    used, unused = set(), set()
    with as_frozen(name) as connection:
        query = """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
            WHERE t.type = 'table'"""
        for table, column in connection.execute(query).fetchall():
            cells = [
                cell for (cell,) in connection.execute(f"SELECT {column} FROM {table}") if cell
            ]
            root = f"{table}:{column}"
            if not cells:
                unused.add(root)
            for cell in set(cells) if root in shapes else ():
                for path, value in stored_values(root, json.loads(cell), shapes):
                    if value and value != shapes[path].get("default"):
                        used.add(path)
    alike = defaultdict(set)
    for owner in shapes:
        fields = {path.removeprefix(owner): path for path in fields_of(owner, shapes)}
        tag = owner.rpartition("<")[2] if owner.endswith(">") else None
        for field, path in fields.items():
            alike[tag, frozenset(fields), field].add(path)
    return unused | {min(paths) for paths in alike.values() if not paths & used}


def test_the_full_database_sets_every_field_and_column():
    assert never_set("format-1-full.db") == set()
    assert {"tables:parent_id", "actors:fatigue.passed_out"} <= never_set("format-1.db")


async def old_button(game, who, card, label, *, at=None):
    buttons = FULL["buttons"][card]
    custom_id = next(each for text, each in buttons.items() if text.startswith(label))
    return await game.forge(who, custom_id, at=at)


async def test_the_full_log_has_the_numbers_it_had(full_game):
    for who, numbers in FULL["log"].items():
        assert await logged_numbers(full_game, getattr(full_game, who)) == numbers


async def test_every_full_entry_has_its_gm_view(full_game):
    with as_frozen("format-1-full.db") as connection:
        refs = [ref for (ref,) in connection.execute("SELECT ref FROM ledger")]
    views = [await full_game.forge(full_game.gm, f"1:view:{ref}") for ref in refs]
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
    assert re.search(r"Gate.*x-heavy lock.*known strength", doors)
    assert re.search(r"Vault.*vault lock(?!.*shown)", doors)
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


async def test_the_full_game_plays_on_by_the_buttons_it_posted(full_game):
    game = full_game
    assert "axe" in (await old_button(game, game.bob, "dice", "Roll again")).text
    ogre = await old_button(game, game.gm, "ogre", "Try again")
    assert (ogre.public, ogre.numbers("Target", "Attempt", "FP spent")) == ([], (7, 4, 3))
    retry = await old_button(game, game.alice, "crypt", "Try again")
    assert (retry.numbers("Score", "Attempt", "FP spent"), retry.footer) == (
        (24, 3, 3),
        "Earlier: 14, 16.",
    )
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
    assert ("Crypt" in again.title, again.numbers("Attempt"), again.footer) == (
        True,
        (2,),
        "Earlier: 14.",
    )
    assert "unconscious" in (await game.type(game.alice, "/undo who:Tam")).text
    await game.type(game.alice, "/undo who:Tam")
    assert (await game.type(game.alice, "/force metal:light character:Tam", dice=faces(9))).public


@pytest.mark.parametrize("buttons", ["old", "redrawn", "of a new search"])
async def test_a_feature_hidden_in_format_1_is_found_and_told(full_game, buttons):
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


async def test_a_find_made_in_format_1_is_passed_as_a_note(full_game):
    game = full_game
    assert "sliding" not in (await old_button(game, game.bob, "search", "My result")).text
    assert not (await old_button(game, game.gm, "find", "Pass a note")).public
    assert "A sliding wall" in (await old_button(game, game.bob, "search", "My result")).text


def correct_the_heavy_lock(monkeypatch):
    monkeypatch.setitem(construction.LOCKS, Grade.HEAVY, -18)


async def test_correcting_a_rule_leaves_a_frozen_entrys_target(full_game, monkeypatch):
    game = full_game
    correct_the_heavy_lock(monkeypatch)
    behind = await old_button(game, game.gm, "crypt", "GM view")
    assert (behind.numbers("Target"), "−18" in behind.text) == ((12,), False)
    for who, numbers in FULL["log"].items():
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
