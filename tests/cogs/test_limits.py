"""Whatever a user can add to is limited, or costs no more to read as it grows."""

import csv
import io

import pytest

from bot.cards.card import Action, custom_id
from bot.model import limits
from bot.model.doors import Door, DoorSpec
from tests.bench import worst
from tests.bench.worst import connection_of, copy_rows, text, writing
from tests.game import HEAVY, attached


async def steps(game, who, *lines):
    """Counted in SQLite's own instructions, so that the clock has no say."""
    counted = []
    connection_of(game).set_progress_handler(lambda: counted.append(1), 1)
    for line in lines:
        await game.type(who, line)
    connection_of(game).set_progress_handler(None, 0)
    return len(counted)


def count(game, rows):
    return connection_of(game).execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


async def test_8000_unsaved_names_cost_no_more_than_400(seated):
    game = seated
    lines = "/status", "/gm roster", "/fp change:-1 @bob", "/gm party roll:st who:nobody"
    await game.type(game.bob, HEAVY)
    worst.unsaved_names(game, range(400))
    few = await steps(game, game.gm, *lines), await steps(game, game.alice, "/status")
    worst.unsaved_names(game, range(400, 8000))
    many = await steps(game, game.gm, *lines), await steps(game, game.alice, "/status")
    assert all(after < 1.1 * before for before, after in zip(few, many, strict=True))
    assert "Fatigue (the first 200)" in (await game.type(game.alice, "/status")).fields
    await game.refused(game.type(game.alice, f"{HEAVY} character:Zed"), "150 names")


async def test_a_crowd_refuses_no_newcomer_and_anyone_in_it_can_be_named(seated):
    game = seated
    worst.crowd(game, 2 * limits.LISTED)
    assert (await game.type(game.bob, f"{HEAVY} character:Zed")).public
    assert "Zed" not in await game.offers(game.gm, "fp", "who", "Z")
    assert "Zed" in (await game.type(game.gm, "/fp change:-1 who:zed")).text
    assert (await game.type(game.gm, "/force character:zed")).title.startswith("Zed")
    last = text("Guest", 2 * limits.LISTED - 1, 32)
    for who in (last, f"<@{worst.STRANGERS + worst.PARTY + 2 * limits.LISTED - 1}>"):
        assert last in (await game.send(game.gm, "fp", {"change": "-1", "who": who})).text
    await game.refused(game.type(game.gm, "/rest who:party"), "40 characters")


async def test_a_long_run_of_unseen_rolls_costs_players_no_more(seated):
    game = seated
    await game.type(game.gm, f"{HEAVY} character:Ghoul")
    await game.type(game.gm, f"{HEAVY} character:Ghoul hidden:yes")
    copy_rows(game, "ledger", "sight = 'unseen'", 5)
    short = await steps(game, game.alice, "/status")
    copy_rows(game, "ledger", "sight = 'unseen'", 300)
    assert await steps(game, game.alice, "/status") < 1.1 * short


async def test_only_a_roll_that_needs_skills_reads_them(seated):
    game, statements = seated, []
    worst.party(game, worst.largest_sheet(5, 1), size=3)
    connection_of(game).set_trace_callback(statements.append)
    for line in (HEAVY, "/roll 3d", "/status", "/undo"):
        await game.type(game.alice, line)
    for line in ("/status", "/rest who:party", "/undo who:party", "/gm roster"):
        await game.type(game.gm, line)
    assert not [each for each in statements if "lists" in each]
    await game.type(game.alice, "/check dx")
    assert [each for each in statements if "lists" in each]


async def test_forty_ordinary_sheets_roll_together(seated):
    worst.party(seated, worst.largest_sheet(20, 6), spares=1)
    assert (await seated.type(seated.gm, "/gm party roll:per")).title


async def test_the_largest_sheets_roll_one_at_a_time(seated):
    game = seated
    worst.party(game, worst.largest_sheet(), size=2, spares=1)
    await game.refused(game.type(game.gm, "/gm party roll:per"), "too many skills", "`who`")
    assert (await game.type(game.gm, f"/gm party per who:{game.alice.mention}")).title
    assert "DX" in await game.offers(game.gm, "gm party", "roll", "d")


async def test_a_room_is_full_at_its_limit(seated):
    game = seated
    with writing(game) as store:
        for number in range(limits.IN_A_ROOM - 1):
            spec = DoorSpec(room=(f"Cell {number}", "Hall"))
            store.doors.save_spec(Door(game.channel.id, spec, f"Door {number}"))
    assert (await game.type(game.gm, "/gm secret feature:Coin room:Hall")).title
    file = "key.csv", b"name,room,stuck\nGate,hall,yes\n"
    for action in (
        game.type(game.gm, "/door add name:Gate stuck:yes room:Hall"),
        game.type(game.gm, "/gm secret feature:Ring room:Hall"),
    ):
        await game.refused(action, "50 doors and secrets in one room", "hall")
    asked = await game.send(game.gm, "door import", {"file": file})
    assert "in one room" in (await game.press(game.gm, asked, "Update")).cards[-1].text
    assert count(game, "doors") == limits.IN_A_ROOM - 1


async def test_a_dungeon_that_is_over_its_size_can_only_shrink(seated):
    game, note = seated, "𐐀" * limits.NOTE
    with writing(game) as store:
        for number in range(900):
            store.doors.save_spec(Door(game.channel.id, DoorSpec(note=note), f"Door {number}"))
    for line in ("/door add name:Gate stuck:yes", "/gm secret feature:Coin room:Hall"):
        assert "3 MiB" in (await game.type(game.gm, line)).text
    assert (count(game, "doors"), count(game, "features")) == (900, 0)
    assert (await game.type(game.gm, "/door edit name:Door 1 note:Short")).title


async def test_old_unnamed_doors_are_dropped_but_not_for_unseen_ones(seated, monkeypatch):
    game = seated
    monkeypatch.setattr(limits, "RECENT_DOORS", 3)
    await game.type(game.gm, "/door add name:Gate stuck:yes")
    await game.type(game.gm, "/door show Gate")
    first = await game.type(game.alice, f"{HEAVY} new")
    for _ in range(6):
        await game.type(game.gm, f"{HEAVY} new hidden:yes")
    assert (await game.press(game.alice, first, "Try again")).public
    for _ in range(6):
        await game.type(game.bob, f"{HEAVY} new")
    assert count(game, "doors WHERE met IS NULL") == 3
    assert count(game, "doors WHERE met AND name IS NULL") == 4
    assert count(game, "doors WHERE name = 'Gate'") == 1
    await game.refused(game.press(game.alice, first, "Try again"), "out of date")


@pytest.mark.parametrize("page", [limits.LOG_PAGES, 2**63 - 1])
async def test_the_log_has_a_last_page(game, page):
    await game.type(game.alice, "/roll 3d")
    await game.refused(game.forge(game.alice, custom_id(Action.LOG_PAGE, page)), "export")


async def test_an_export_of_large_entries_is_whole(seated):
    game = seated
    await game.send(game.gm, "gm secret", {"feature": "x" * limits.NOTE})
    await game.type(game.alice, "/search")
    copy_rows(game, "ledger", "true", 450)
    export = await game.type(game.gm, "/log export")
    assert len(list(csv.DictReader(io.StringIO(await attached(export))))) == 451


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("/gm reset what:attempts", {"tries": 0, "doors": 2, "actors": 4}),
        ("/gm reset what:game", {"tries": 0, "doors": 1, "doors WHERE met": 0, "actors": 3}),
        ("/gm reset what:dungeon", {"tries": 0, "doors": 0, "features": 0, "actors": 4}),
        ("/gm erase", {"ledger": 0, "doors": 0, "actors": 0, "tables": 2, "seats": 2}),
    ],
)
async def test_starting_over_lets_others_in_between_its_steps(seated, monkeypatch, line, left):
    game, statements = seated, []
    monkeypatch.setattr("bot.table.use_cases.privacy.SECONDS", 0)
    worst.party(game, worst.largest_sheet(1, 1), size=3, spares=1)
    worst.threads(game, 2)
    for each in ("/door add Gate stuck:yes", "/door show Gate", "/gm secret feature:Coin room:1"):
        await game.type(game.gm, each)
    await game.type(game.bob, f"{HEAVY} new")
    asked = await game.type(game.gm, line)
    connection_of(game).set_trace_callback(statements.append)
    assert (await game.press(game.gm, asked, next(iter(asked.buttons)))).public
    assert statements.count("COMMIT") > 3
    assert {rows: count(game, rows) for rows in left} == left


async def test_the_log_shows_several_hidden_entries_of_one_command(seated):
    game = seated
    await game.type(game.gm, f"{HEAVY} character:Ghoul hidden:yes")
    copy_rows(game, "ledger", "true", 2)
    assert len(set((await game.type(game.gm, "/log")).buttons.values())) == 3
