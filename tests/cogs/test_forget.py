"""`/forget`, held to the bytes on disk."""

import asyncio
import csv
import io
import json
import re
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

from bot.cards.card import Action, custom_id
from bot.model.results import Erased
from bot.table.use_cases import privacy
from tests.fixtures import full_game
from tests.game import HEAVY, attached, faces
from tests.test_promises import thawed

NAMES = {"alice": ["Alice", "Vryce", "Tam"], "bob": ["Bob", "Hero"], "carol": ["Carol", "Wick"]}


def traces(game, who, *names):
    """What the files hold of a user: the id as text or as SQLite's integer, and any name or key."""
    data = b"".join(file.read_bytes() for file in Path(game.path).parent.glob("*"))
    # A key as short as "tam" is in any file, by chance.
    spellings = {*names, *(name.lower() for name in names if len(name) > 3)}
    marks = [str(who.id).encode(), who.id.to_bytes(8), *(each.encode() for each in spellings)]
    return [mark for mark in marks if mark in data]


async def forget(game, who, at=None):
    asked = await game.type(who, "/forget", at=at)
    done = await game.press(who, asked, "Yes")
    assert [card.private for card in done.cards] == [True]
    assert "has forgotten you" in done.text
    return done


async def play(game, who, *lines, at=None):
    for line in lines:
        answer = await game.type(who, line, at=at)
        assert answer.title or answer.public, answer
    return answer


async def export(game, who, at=None):
    answer = await game.type(who, "/log export", at=at)
    text = await attached(answer)
    return list(csv.DictReader(io.StringIO(text)))


def tables(game):
    with closing(sqlite3.connect(game.path)) as connection:
        return {table_id for (table_id,) in connection.execute("SELECT id FROM tables")}


async def rich_game(game):
    """Zed is in every place that a user can be. Gives him, and all that he was called."""
    gm, alice, zed = game.gm, game.alice, game.table.join("Zedekiah")
    mention = f"<@{zed.id}>"
    await play(game, gm, "/gm claim", "/gm settings monsters:18 noise:yes tell:auto")
    await play(game, alice, "/character set name:Vryce st:20 per:12 iq:12 dx:12 fp:12")
    await play(game, zed, "/roll 3d # Zedekiah's luck", "/force st:14 stuck character:Oldname")
    await play(game, gm, "/gm party roll:per", "/fp change:-1 who:Oldname")
    await game.press(gm, await game.type(gm, "/gm reset"), "Yes")

    await play(game, zed, "/character set name:Bygone st:9 per:9", "/check ST")
    await play(game, gm, "/gm party roll:per", "/check ST character:Bygone")
    await game.type(zed, "/character delete Bygone")
    await play(game, zed, "/character set name:Feeble per:1", "/character set name:Statless st:9")
    await play(game, zed, "/character set name:Quillon Ångström st:20 per:14 iq:12 dx:12 fp:19")
    await play(
        game,
        gm,
        f"/door add name:Gate lock:heavy room:Hall trap:for {mention} note:{mention} has the key",
        f"/door add name:Door of {mention} lock:light room:Den of {mention} sound:snoring",
        "/door add name:Door of someone lock:light room:Den of someone",
        f"/gm secret feature:A gift for {mention} room:Hall",
        f"/gm secret feature:A note to {mention}",
    )
    room = await play(game, gm, "/gm room Hall")
    await game.press(zed, room.public[0], "Gate")
    await play(game, zed, "/listen", "/pick", "/bash damage:1d-5 cr", "/force", "/feat strength:0")
    await play(game, gm, "/force character:Quillon", "/rest minutes:10 who:party")
    await game.press(zed, await play(game, zed, "/force lock:vault new"), "Leave it")
    game.dice.fallback = 2
    search = await game.send(zed, "search", {"for": "Zedekiah's purse"})
    await game.press(gm, await game.press(gm, search, "GM view"), "Tell")
    await play(game, gm, "/gm party roll:search", "/gm party roll:per")
    game.dice.fallback = 5
    await play(game, zed, "/contest first:DX second:Ogre 14", "/check DX hidden")
    await play(game, alice, f"/roll d6 # for {mention} and Quillon Ångström, not Vryce")
    await play(game, alice, "/contest first:DX second:Quillon Ångström 12")

    await play(game, gm, "/gm add who:Zedekiah", "/gm settings channel: #gm-only")
    await play(game, zed, "/check ST character:Vryce", "/fp change:-1 who:Vryce")
    await play(game, zed, "/force st:30 stuck character:Xorn hidden:yes", "/door open Gate")
    thread = await game.thread()
    await play(game, zed, "/gm settings delivery:dm", at=thread)
    game.env.inject_error("POST", "/channels/*/messages", status=403, code=50007, times=2)
    await play(game, alice, "/roll 3d hidden", "/force st:20 lock:heavy", at=thread)
    names = "Zedekiah Oldname Bygone Feeble Statless Quillon Ångström Xorn"
    return zed, names.split()


async def assert_whole(game, before):
    """The GM's log has the same rolls, and each of its entries can still be drawn."""
    after = await export(game, game.gm)
    assert [(row["roll"], row["target"]) for row in after] == [
        (row["roll"], row["target"]) for row in before
    ]
    with closing(sqlite3.connect(game.path)) as connection:
        refs = connection.execute("SELECT ref FROM ledger").fetchall()
        assert not connection.execute("PRAGMA foreign_key_check").fetchall()
    for (ref,) in refs:
        assert (await game.forge(game.gm, custom_id(Action.GM_VIEW, ref))).title
    return after


async def test_a_rich_game_keeps_no_byte_of_a_forgotten_user(game):
    zed, names = await rich_game(game)
    before = await export(game, game.gm)
    assert len(traces(game, zed, *names)) >= len(names) + 2
    assert "3 saved characters" in (await forget(game, zed)).text
    assert traces(game, zed, *names) == []

    after = await assert_whole(game, before)
    for old, new in zip(before, after, strict=True):
        if not any(name in old["who"] for name in names):
            assert new["who"] == old["who"]
    assert "for someone and Someone, not Vryce" in json.dumps(after)
    offered = await game.offers(game.gm, "door show", "name")
    assert {"Door of someone", "Door of someone 2"} <= {name.split(" (")[0] for name in offered}
    await play(game, game.gm, "/door show Door of someone 2", "/gm room Den of someone 2")


@pytest.mark.parametrize("who", NAMES)
@pytest.mark.slow
async def test_the_full_game(game, who):
    await full_game.play(game)
    user, before = game.table.people[who], await export(game, game.gm)
    await forget(game, user)
    assert traces(game, user, *NAMES[who]) == []
    await assert_whole(game, before)


@pytest.mark.parametrize(
    ("name", "who"),
    [("format-1.db", "alice"), ("format-1.db", "bob"), *(("format-1-full.db", n) for n in NAMES)],
)
async def test_format_1(tmp_path, name, who):
    async with thawed(name, tmp_path) as game:
        user, before = game.table.people[who], await export(game, game.gm)
        assert traces(game, user, *NAMES[who])
        await forget(game, user)
        assert traces(game, user, *NAMES[who]) == []
        await assert_whole(game, before)


async def test_a_format_1_gm_takes_no_players_name_along(tmp_path):
    async with thawed("format-1-full.db", tmp_path) as game:
        before = [row["who"] for row in await export(game, game.alice)]
        await forget(game, game.gm)
        assert traces(game, game.gm) == []
        after = [row["who"] for row in await export(game, game.alice)]
        assert after == ["Someone" if who == "GM" else who for who in before]


async def test_others_play_on(seated):
    game, alice, bob = seated, seated.alice, seated.bob
    await play(
        game, game.gm, "/door add name:Crypt lock:heavy hide_strength:no", "/door show Crypt"
    )
    mine = await play(game, alice, "/force st:22 fp:10")
    theirs = await play(game, bob, "/force st:22")
    dice = await play(game, bob, "/roll 2d # axe")
    await forget(game, bob)

    assert (await game.press(alice, mine, "Try again")).numbers("Attempt") == (2,)
    assert "10/10 FP" in (await game.type(alice, "/undo")).text
    assert (await game.press(alice, dice, "Roll again")).public
    assert "st" in (await game.press(bob, theirs, "Try again")).form.inputs
    status = (await game.type(alice, "/status")).text
    assert "Crypt" in status
    assert "Bob" not in status
    assert "Someone" in (await game.type(alice, "/log")).text
    assert (await game.type(bob, "/force st:22")).numbers("Attempt") == (1,)


async def test_taking_anothers_name_does_not_take_it_out_of_their_game(seated):
    game = seated
    await play(game, game.alice, "/character set name:Vryce per:12", "/check Per")
    await play(game, game.gm, "/gm party roll:per")
    await play(game, game.bob, "/character set name:Vryce per:9", "/check Per")
    await forget(game, game.bob)
    rows = await export(game, game.gm)
    assert [row["who"] for row in rows].count("Someone") == 1
    assert ["Vryce" in json.dumps(row) for row in rows].count(True) == 2


async def test_it_is_confirmed_once_soon_and_by_that_user(game):
    alice = game.alice
    await play(game, alice, "/character set name:Vryce st:12")
    asked = await game.refused(game.type(alice, "/forget"), "cannot be undone", "last GM")
    yes = asked.buttons["Yes, forget me"]
    await game.refused(game.forge(game.bob, yes), "not put to you")
    await game.refused(game.forge(alice, re.sub(r":\d+$", "", yes)), "not put to you")
    await game.refused(game.press(alice, await game.type(alice, "/forget"), "Cancel"), "Nothing")
    await game.restart()
    assert "1 saved character." in (await game.forge(alice, yes)).text

    await play(game, alice, "/character set name:Vryce st:12")
    await game.refused(game.forge(alice, yes), "used or has expired")
    late = (await game.type(alice, "/forget")).buttons["Yes, forget me"]
    await game.env.advance_time(16 * 60)
    await game.refused(game.forge(alice, late), "used or has expired")


async def test_a_table_that_is_nobody_elses_goes_whole(seated):
    game, alice = seated, seated.alice
    den = game.guild.create_text_channel("den")
    await play(game, alice, "/gm claim", "/door add name:Oubliette lock:heavy", "/roll 3d", at=den)
    await play(game, alice, "/roll 3d")
    await forget(game, alice, at=game.guild.create_text_channel("lobby"))
    assert tables(game) == {game.channel.id}
    assert traces(game, alice, "Alice", "Oubliette") == []


async def test_an_earlier_gms_dungeon_is_not_the_only_players_to_delete(seated):
    game = seated
    await play(game, game.gm, "/door add name:Oubliette lock:heavy")
    await game.press(game.gm, await game.type(game.gm, "/gm remove who:GM"), "Yes")
    await play(game, game.alice, "/roll 3d")
    await forget(game, game.alice)
    admin = game.admin()
    await play(game, admin, "/gm claim")
    assert "Oubliette" in (await game.type(admin, "/door list")).text


@pytest.mark.parametrize("in_thread", [False, True])
async def test_a_last_gms_secrets_are_not_for_the_taking(seated, in_thread):
    game, thread = seated, await seated.thread()
    at = thread if in_thread else game.channel
    await play(game, game.gm, "/door add name:Oubliette lock:heavy", at=at)
    await play(game, game.alice, "/roll 3d", at=at)
    await forget(game, game.gm)
    for place in (game.channel, at):
        await game.refused(game.type(game.bob, "/gm claim", at=place), "Manage Server")


async def test_a_threads_secrets_do_not_fall_to_its_channels_gm(seated):
    game, bob, thread = seated, seated.bob, await seated.thread()
    await play(game, game.gm, "/gm settings system:percentile")
    await play(game, game.gm, "/gm add who:Bob", "/gm remove who:GM", at=thread)
    await play(game, bob, "/door add name:Oubliette lock:heavy", at=thread)
    await play(game, game.alice, "/roll 3d", at=thread)
    await forget(game, bob)
    await game.refused(game.type(game.gm, "/door list", at=thread), "Manage Server")
    await game.refused(game.type(game.gm, "/gm claim", at=thread), "Manage Server")
    admin = game.admin()
    await play(game, admin, "/gm claim", at=thread)
    assert "Oubliette" in (await game.type(admin, "/door list", at=thread)).text
    assert "**percentile**" in (await game.type(admin, "/gm settings", at=thread)).text


async def test_a_rating_copied_to_a_thread_stays_secret(seated):
    game, thread = seated, await seated.thread()
    await play(game, game.gm, "/gm settings monsters:13")
    await play(game, game.gm, "/gm add who:Bob", "/gm remove who:Bob", at=thread)
    await play(game, game.alice, "/roll 3d", at=thread)
    await forget(game, game.gm)
    await game.refused(game.type(game.alice, "/gm claim", at=thread), "Manage Server")


async def test_a_delivery_channel_that_they_could_read_lapses(seated):
    game, thread = seated, await seated.thread()
    await play(game, game.gm, "/gm add who:Bob", "/gm settings channel: #gm-only")
    await play(game, game.gm, "/gm settings noise:yes", at=thread)
    await play(game, game.alice, "/roll hidden:yes")
    await forget(game, game.bob)
    assert traces(game, game.bob) == []
    for at in (game.channel, thread):
        await play(game, game.alice, "/roll hidden:yes", at=at)
    assert len(game.seen_by(game.gm, game.table.gm_channel)) == 1


async def test_work_that_is_cut_short_anywhere_is_finished_at_the_next_start(seated):
    """Only an entry that is redacted first shows the name in the party check to be Bob's."""
    game, bob = seated, seated.bob
    await play(game, bob, f"{HEAVY} character:Oldname")
    await play(game, game.gm, "/gm party roll:ST")
    await game.press(game.gm, await game.type(game.gm, "/gm reset"), "Yes")
    with closing(sqlite3.connect(":memory:")) as copy:
        with closing(sqlite3.connect(game.path)) as live:
            live.backup(copy)
        for steps in count(1):
            with closing(sqlite3.connect(game.path)) as live:
                copy.backup(live)

            def some(store, steps=steps):
                job = privacy.forget(store, bob.id, Erased())
                return len(list(zip(range(steps), job, strict=False)))

            if await game.env.bot.dispatcher.database.write(some) < steps:
                break
            await game.restart()
            assert traces(game, bob, "Bob", "Oldname") == [], steps
    assert steps > 8


async def test_it_may_take_any_number_of_transactions(game, monkeypatch):
    monkeypatch.setattr(privacy, "SECONDS", 0)
    await game.type(game.alice, HEAVY, dice=faces(12))
    await play(game, game.bob, "/roll 3d")
    await forget(game, game.alice)
    assert traces(game, game.alice, "Alice") == []


async def test_a_waiting_question_and_a_half_filled_form_are_forgotten_too(game):
    question = await game.type(game.alice, "/force st:20 heavy")
    door = await game.type(game.alice, HEAVY)
    form = await game.press(game.alice, door, "Extra Effort")
    refusal = await game.submit(game.alice, form, effort="plenty", will="12")
    await forget(game, game.alice)
    await game.refused(game.press(game.alice, question, "Heavy lock"), "lapsed")
    await game.refused(game.press(game.alice, refusal, "Back to the form"), "lapsed")


async def test_a_name_goes_from_others_rolls_however_it_was_typed(game):
    await play(game, game.alice, "/character set name:Wren st:12", HEAVY)
    lines = "/check target:Wren 12", "/roll 1d6 label:hit wren", "/contest first:WREN 9 second:9"
    await play(game, game.bob, *lines)
    await forget(game, game.alice)
    log = str(await export(game, game.bob))
    assert ("wren" in log.lower(), "hit Someone" in log, log.count("Bob")) == (False, True, 3)


async def test_forgetting_will_leaves_everyones_will_rolls(game):
    await play(game, game.alice, "/character set name:Will st:12", HEAVY)
    await play(game, game.bob, "/character set will:11", "/check Will")
    await forget(game, game.alice)
    attempt, check = await export(game, game.bob)
    assert (attempt["who"], "Will" in check["action"]) == ("Someone", True)


async def test_old_pages_that_a_reader_keeps_alive_go_once_it_has_finished(seated):
    game, alice = seated, seated.alice
    await play(game, alice, "/roll 3d")
    with closing(sqlite3.connect(game.path)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM ledger").fetchall()
        await forget(game, alice)
    async with asyncio.timeout(30):
        while Path(f"{game.path}-checkpoint").exists():
            await asyncio.sleep(0.05)
    assert traces(game, alice, "Alice") == []
