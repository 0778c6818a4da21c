"""Each card arrives once when a connection drops, and leaves no placeholder or dead reply."""

import asyncio
import json
from collections import Counter

import pytest
from discord import Permissions

from bot.client import PERMISSIONS
from bot.store.schema import connect
from tests.wire.payloads import CHANNEL, GUILD, command, press
from tests.wire.rolls import field, roll, rolls
from tests.wire.stand_in import PRIVATE, Fault, complaint, run, running, until

pytestmark = pytest.mark.sampled(every=30)

GM, ALICE, BOB = 1, 10, 11
THREAD = 501
INVITED = {
    "authorizing_integration_owners": {"0": str(GUILD)},
    "app_permissions": str(PERMISSIONS.value),
}
DOOR = {"st": "20 lock:heavy"}
ARRIVED = pytest.mark.parametrize("taken", [False, True], ids=["lost", "arrived"])


@pytest.fixture
async def crowbar(discord, tmp_path):
    async with running(discord, tmp_path, "tests.wire.unlucky") as process:
        yield process
    assert "Traceback" not in process.log


def without(permission):
    return INVITED | {
        "app_permissions": str((PERMISSIONS & ~Permissions(**{permission: True})).value)
    }


def public(discord, at=CHANNEL):
    return discord.seen_by(None, at)


def in_own_name(discord, card):
    return discord.messages.by_id[card["id"]].user_id is None


def totals(discord, at=CHANNEL):
    return [field(card, "Total") for card in public(discord, at)]


async def settle(discord, who=ALICE):
    await discord.ask(command("status", who=who))


async def test_a_dropped_first_reply_is_sent_again_and_is_one_live_card(discord, crowbar):
    for at, taken in enumerate([False, True], 600):
        fault = discord.fail("POST", "/interactions", None, taken=taken)
        await discord.ask(typed := command("force", DOOR, at=at))
        await until(lambda: discord.calls[typed["token"]] == 2 + taken)  # noqa: B023
        await discord.ask(command("status", at=at))
        (card,) = public(discord, at)
        await discord.ask(press(card, "Try again", at=at))
        (card,) = public(discord, at)
        assert (fault.times, field(card, "Attempt")[0]) == (0, "2")
    assert "not delivered" not in crowbar.log


@ARRIVED
async def test_a_dropped_edit_is_made_again(discord, crowbar, taken):
    card = await discord.ask(command("force", DOOR))
    discord.fail("POST", "/interactions", None, taken=taken)
    await discord.ask(pressed := press(card, "Try again"))
    await until(lambda: discord.calls[pressed["token"]] == 2 + taken)
    await settle(discord)
    await settle(discord)
    assert [field(each, "Attempt")[0] for each in discord.versions(card)] == ["1", "2"]
    assert len(public(discord)) == 1


@ARRIVED
async def test_a_dropped_placeholder_is_still_written_over(discord, tmp_path, taken):
    async with running(discord, tmp_path, "tests.wire.impatient"):
        discord.fail("POST", "/interactions", None, taken=taken)
        discord.fail("PATCH", "/webhooks", None, taken=taken)
        answer = await discord.ask(command("status"))
        assert [each["id"] for each in discord.seen_by(ALICE)] == [answer["id"]]


async def test_a_dropped_file_is_sent_whole_again(discord, crowbar):
    await discord.ask(roll())
    discord.fail("PATCH", "/webhooks", None)
    answer = await discord.ask(command("log", {"export": "yes"}))
    assert len(answer["attachments"]) == 1


@ARRIVED
async def test_a_dropped_post_is_one_card(discord, tmp_path, taken):
    async with running(discord, tmp_path, "tests.wire.impatient"):
        discord.fail("POST", "/channels", None, taken=taken)
        await discord.send(roll(**INVITED))
        await until(lambda: public(discord) and discord.seen_by(ALICE) == public(discord))
        assert totals(discord) == [*rolls(tmp_path).values()]
        assert in_own_name(discord, public(discord)[0])


async def test_a_held_roll_is_posted_in_the_channel_as_a_live_card(discord, crowbar):
    await settle(discord, BOB)
    await discord.send(command("force", DOOR, age=2, **INVITED))
    await until(lambda: public(discord) and discord.seen_by(ALICE) == public(discord))
    (card,) = public(discord)
    assert in_own_name(discord, card)
    await discord.ask(press(card, "Try again", **INVITED))
    assert [each["id"] for each in discord.seen_by(ALICE)] == [card["id"]]
    assert field(discord.now(card), "Attempt")[0] == "2"


@pytest.mark.parametrize(
    ("where", "refused", "posted"),
    [
        (INVITED, False, True),
        (INVITED, True, False),
        (INVITED | {"authorizing_integration_owners": {"1": str(GM)}}, False, False),
        (without("send_messages"), False, False),
        (without("embed_links"), False, False),
        (without("send_messages") | {"at": THREAD, "parent_id": CHANNEL}, False, True),
        (without("send_messages_in_threads") | {"at": THREAD, "parent_id": CHANNEL}, False, False),
    ],
    ids=["invited", "403", "user install", "mute", "no embeds", "thread", "mute in threads"],
)
async def test_a_rooms_card_is_a_follow_up_only_where_the_bot_may_not_post(
    discord, crowbar, where, refused, posted
):
    at = where.get("at", CHANNEL)
    await discord.ask(command("gm claim", who=GM))
    await discord.ask(command("door add", {"name": "Oak", "room": "Hall"}, who=GM, **where))
    before = len(public(discord, at))
    discord.fail("POST", "/channels", 403, code=50001, times=refused)
    panel = await discord.ask(command("gm room", {"name": "Hall"}, who=GM, **where))
    await until(lambda: public(discord, at)[before:])
    await discord.ask(command("status", who=GM, **where))
    (card,) = public(discord, at)[before:]
    assert (panel["flags"], "Oak" in json.dumps(card)) == (PRIVATE, True)
    assert in_own_name(discord, card) == posted
    tried = sum(route.startswith("/channels") for _, route, _ in discord.requests)
    assert tried == (posted or refused)


async def test_a_reveal_is_no_reply_to_the_gms_private_card(discord, crowbar):
    await discord.ask(command("gm claim", who=GM))
    hidden = await discord.ask(command("roll", {"hidden": "yes"}, who=GM))
    await discord.send(pressed := press(hidden, "Reveal", who=GM, **INVITED))
    await until(lambda: len(public(discord)) == 2)
    assert in_own_name(discord, public(discord)[1])
    assert pressed["token"] in discord.acknowledged


async def test_posts_go_on_after_one_has_timed_out_in_a_global_rate_limit(discord, tmp_path):
    async with running(discord, tmp_path, "tests.wire.impatient"):
        discord.fail("POST", "/channels", 429, retry_after=3600, **{"global": True})
        await discord.ask(roll(**INVITED))
        await discord.send(roll(**INVITED))
        await until(lambda: len(public(discord)) == 2)
    assert [in_own_name(discord, card) for card in public(discord)] == [False, True]


async def test_a_flood_posts_within_the_limit_and_loses_no_card_to_a_429(discord, tmp_path):
    async with running(discord, tmp_path, "tests.wire.impatient"):
        discord.fail("POST", "/channels", 429, times=3, retry_after=0.2)
        for number in range(60):
            await discord.send(roll(who=100 + number, **INVITED))
        messages = discord.messages.by_id.values()
        await until(lambda: sum(each.deleted for each in messages) == 60)
        assert Counter(totals(discord)) == Counter(rolls(tmp_path).values())
        posted = [in_own_name(discord, card) for card in public(discord)]
        assert (len(posted), 4 <= sum(posted) < 30) == (60, True)


@pytest.mark.parametrize("shown", [5, 40, 120])
async def test_a_kill_under_load_and_dropped_connections_loses_no_shown_roll(
    discord, tmp_path, shown
):
    async with running(discord, tmp_path) as process:
        flood = [roll(who=100 + number, age=number % 2 * 2, **INVITED) for number in range(200)]
        for number, each in enumerate(flood[::5]):
            discord.fail("POST", "/interactions", None, taken=number % 4 < 2, token=each["token"])
        await asyncio.gather(*map(discord.send, flood))
        await until(lambda: len(public(discord)) >= shown)
        process.child.kill()
    assert Counter(totals(discord)) <= Counter(rolls(tmp_path).values())


async def test_a_backup_onto_a_full_disk_is_worth_trying_again(discord, tmp_path):
    connect(tmp_path / "crowbar.sqlite3").close()
    done = await run(discord.port, tmp_path, "backup", "copy", module="tests.wire.full_disk")
    assert (done.returncode, "not backed up" in complaint(done)) == (1, True)
    assert ("full" in complaint(done), list(tmp_path.glob("copy*"))) == (True, [])


@pytest.mark.parametrize("drops", [3, 6])
async def test_a_roll_follows_a_placeholder_whose_answer_was_lost(discord, tmp_path, drops):
    async with running(discord, tmp_path, "tests.wire.sluggish"):
        slow = roll()
        faults = [Fault(taken=True)] * drops

        async def meddle(_):
            return faults.pop() if faults else None

        discord.meddle = meddle
        (tmp_path / "slow").touch()
        await discord.send(slow)
        await until(lambda: public(discord) and discord.seen_by(ALICE) == public(discord))
        assert (totals(discord), faults) == ([*rolls(tmp_path).values()], [])
