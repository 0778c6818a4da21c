"""Lateness, wrong clocks and full queues. Nothing is rolled that cannot be shown."""

import asyncio
import json
import sqlite3
from contextlib import closing, contextmanager

import pytest

from tests.wire import payloads
from tests.wire.payloads import command, upload
from tests.wire.rolls import roll, rolls, seen
from tests.wire.stand_in import PATIENCE, PRIVATE, running, until

pytestmark = pytest.mark.sampled(every=11)

GM = 1


@contextmanager
def locked(folder):
    with closing(sqlite3.connect(folder / "crowbar.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


async def send_expired(discord, interaction):
    discord.expired.add(interaction["token"])
    await discord.send(interaction)


def said(discord, words):
    return sum(
        words in (each.get("content") or "") for sent in discord.answers.values() for each in sent
    )


@pytest.mark.parametrize("ahead", [0, 600, -600], ids=["right", "slow", "fast"])
async def test_stale_lines_are_not_rolled_and_any_clock_can_play(
    discord, tmp_path, monkeypatch, ahead
):
    monkeypatch.setattr(payloads, "AHEAD", ahead)
    async with running(discord, tmp_path) as process:
        for _ in range(3):
            await send_expired(discord, command("force", {"st": "20 lock:heavy"}, age=30))
        await until(lambda: process.log.count("too late to answer /force") == 3)
        assert not rolls(tmp_path)

        for _ in range(5):
            await discord.ask(last := roll())
        assert (seen(discord), len(seen(discord))) == (rolls(tmp_path), 5)
        assert discord.calls[last["token"]] == 1

        await send_expired(discord, stale := roll(age=30))
        await until(lambda: "too late to answer /roll" in process.log)
        assert (len(rolls(tmp_path)), discord.calls[stale["token"]]) == (5, 1)


async def test_a_flood_rolls_only_what_is_shown_in_three_calls_at_most(discord, crowbar, tmp_path):
    ages = (0, 2, 4) * 100
    flood = [roll(who=100 + number, age=age) for number, age in enumerate(ages)]
    for each, age in zip(flood, ages, strict=True):
        await (send_expired(discord, each) if age > 3 else discord.send(each))
    await until(lambda: len(seen(discord)) + crowbar.log.count("too late") == len(flood))
    assert seen(discord) == rolls(tmp_path) != {}
    await until(lambda: max(discord.calls.values()) >= 3)  # Hold, send, and delete the hold.
    assert max(discord.calls.values()) == 3


async def test_a_private_card_is_never_written_over_a_first_reply_that_is_not_ours(
    discord, tmp_path
):
    async with running(discord, tmp_path, "tests.wire.impatient"):
        status = command("status")
        discord.acknowledged[status["token"]] = None  # Another program has answered it in public.
        assert (await discord.ask(status))["flags"] == PRIVATE


async def test_autocomplete_gives_way_when_the_database_is_behind(discord, tmp_path):
    async with running(discord, tmp_path, "tests.wire.impatient"):
        typing = [command("check", {"target": "d"}, focused="target") for _ in range(20)]
        with locked(tmp_path):
            await discord.send(slow := roll(who=11))
            await until(lambda: slow["token"] in discord.acknowledged)
            await asyncio.sleep(0.5)  # For it to reach the lock.
            for each in typing:
                await discord.send(each)
            await discord.ask(command("juggle", who=12))  # Answered without the database.
        await discord.ask(roll())
    assert 0 < sum(discord.calls[each["token"]] for each in typing) <= 5


async def test_requests_past_the_limit_are_refused_as_busy(discord, tmp_path):
    async with running(discord, tmp_path, "tests.wire.cramped"):
        with discord.stalling("/interactions"):
            for number in range(5):
                await discord.send(roll(who=100 + number))
            await until(lambda: sum("callback" in each for _, each, _ in discord.requests) == 5)
        await until(lambda: len(discord.answers) == 5)
    assert (said(discord, "too busy"), len(seen(discord))) == (2, 3)
    assert seen(discord) == rolls(tmp_path)


async def test_a_delivery_that_finds_its_queue_full_is_owned_up_to(discord, tmp_path):
    async with running(discord, tmp_path, "tests.wire.cramped"), asyncio.timeout(PATIENCE):
        await discord.ask(command("gm claim", who=GM))
        await discord.ask(command("gm settings", {"delivery": "dm"}, who=GM))
        with discord.stalling("/channels"):
            for _ in range(2):
                await discord.ask(command("roll", {"hidden": "yes"}))
            while not said(discord, "could not be delivered"):
                await discord.ask(command("status", who=GM))
                await asyncio.sleep(0.4)
    assert sum(route.startswith("/channels") for _, route, _ in discord.requests) == 1


def sheet(discord, **where):
    discord.files["x.gcs"] = json.dumps({"padding": "x" * 1000}).encode()
    url = f"http://127.0.0.1:{discord.port}/files/x.gcs"
    return upload("character import", "file", url, 7 * 2**20, **where)


async def test_thirty_imports_by_one_user_make_one_download(discord, crowbar):
    with discord.stalling("/files"):
        for _ in range(30):
            await discord.send(sheet(discord))
        await until(lambda: said(discord, "busy with your last file") == 29)
        await discord.send(sheet(discord, who=11))
        await until(lambda: discord.downloads == 2)
    await until(lambda: len(discord.answers) == 31)
    assert discord.downloads == 2


async def test_thirty_users_imports_hold_three_files_at_once(discord, crowbar):
    with discord.stalling("/files"):
        for number in range(30):
            await discord.send(sheet(discord, who=100 + number))
        await until(lambda: len(discord.acknowledged) == 30 and discord.downloads >= 3)
        await discord.ask(roll())
        assert (said(discord, "other people's files"), discord.downloads) == (10, 3)
        discord.files.clear()
    await until(lambda: said(discord, "would not hand that file over") == 20)


async def test_thirty_exports_by_one_user_make_one_file(discord, crowbar):
    await discord.ask(roll(who=11))
    with discord.stalling("/webhooks"):
        for _ in range(30):
            await discord.send(command("log", {"export": "yes"}))
        await until(lambda: said(discord, "busy with your last file") == 29)
    await until(lambda: said(discord, "1 entry"))
    assert [method for method, route, _ in discord.requests if "webhooks" in route] == ["PATCH"]
