"""The real process on real sockets. No roll that anyone saw is lost or made twice."""

import asyncio
import re
import signal
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import version

import pytest
from jsonschema import ValidationError

from bot.dispatch.replies import HOLDING
from tests.reference import ROOT, needs_reference
from tests.wire import conformance
from tests.wire.payloads import GUILD, OTHER_GUILD, command, interaction, press
from tests.wire.rolls import field, roll, rolls, seen
from tests.wire.stand_in import PRIVATE, running, until

pytestmark = pytest.mark.sampled(every=16)

GM = 1
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


async def at_a_hopeless_door(discord):
    """A card that holds whatever the dice do."""
    await discord.ask(command("gm claim", who=GM))
    await discord.ask(command("door add", {"name": "Vault lock:vault"}, who=GM))
    await discord.ask(command("door show", {"name": "Vault"}, who=GM))
    return await discord.ask(command("force", {"st": "12"}))


@posix_only
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGTERM", "SIGINT"])
async def test_stopping_under_load(discord, tmp_path, stop):
    async with running(discord, tmp_path) as process:
        for number in range(300):
            await discord.send(roll(who=100 + number))
        await until(lambda: discord.answers)
        process.child.send_signal(getattr(signal, stop))
        status = await process.ended()
    assert seen(discord).items() <= rolls(tmp_path).items()
    if stop != "SIGKILL":
        assert (status, "Traceback" in process.log) == (0, False)
        assert seen(discord) == rolls(tmp_path)
    async with running(discord, tmp_path):
        before = rolls(tmp_path)
        token = next(iter(before))
        await discord.send(roll() | {"id": token.removeprefix("token-"), "token": token})
        await discord.ask(roll())
        assert len(rolls(tmp_path)) == len(before) + 1


async def test_a_resume_replays_what_was_missed(discord, crowbar, tmp_path):
    await discord.ask(roll())
    session = discord.sessions[0]
    socket, session.socket = session.socket, None
    missed = asyncio.create_task(discord.ask(roll()))
    await socket.close(code=4000)
    await missed
    assert (session.resumes, discord.logins) == (1, 1)
    assert (seen(discord), len(seen(discord))) == (rolls(tmp_path), 2)


@pytest.mark.parametrize("discord", [2], indirect=True)
async def test_two_shards(discord, crowbar, tmp_path):
    await asyncio.gather(
        discord.ask(roll(guild_id=GUILD)), discord.ask(roll(guild_id=OTHER_GUILD, at=501))
    )
    assert [len(each.events) for each in discord.sessions.values()] == [3, 3]
    assert (seen(discord), len(seen(discord))) == (rolls(tmp_path), 2)


async def test_a_redelivered_interaction_is_applied_once(discord, crowbar, tmp_path):
    once = roll()
    await discord.send(once)
    await discord.send(once)
    await until(lambda: discord.answers and "second delivery" in crowbar.log)
    assert (seen(discord), len(seen(discord))) == (rolls(tmp_path), 1)


async def test_fifty_simultaneous_clicks_charge_once(discord, crowbar):
    card = await at_a_hopeless_door(discord)
    clicks = [press(card, "Try again", who=who) for who in (GM, 10) * 25]
    await asyncio.gather(*map(discord.ask, clicks))

    def public():
        return [
            each
            for click in clicks
            for each in discord.answers[click["token"]]
            if each.get("embeds") and not each.get("flags")
        ]

    await until(public)
    status = await discord.ask(command("status"))
    assert "2 attempts, 1 FP" in status["embeds"][0]["description"]
    assert {field(each, "Attempt").split()[0] for each in public()} == {"2"}


@pytest.mark.parametrize(
    ("status", "how"),
    [(429, {"retry_after": 0.05, "global": False}), (500, {}), (502, {"taken": True})],
    ids=["429", "500", "502"],
)
async def test_a_troubled_reply_is_retried_and_not_rerolled(
    discord, crowbar, tmp_path, status, how
):
    discord.fail("POST", "/interactions", status, **how)
    await discord.ask(roll())
    await until(lambda: sum("callback" in route for _, route, _ in discord.requests) == 2)
    assert (seen(discord), len(seen(discord))) == (rolls(tmp_path), 1)


async def test_an_expired_interaction_stands_and_status_shows_it(discord, crowbar, tmp_path):
    late = roll()
    discord.expired.add(late["token"])
    await discord.send(late)
    await until(lambda: "not delivered: HTTP 404, code 10062" in crowbar.log)
    assert rolls(tmp_path)[late["token"]] in field(await discord.ask(command("status")), "Latest")
    assert late["token"] not in crowbar.log


async def test_a_user_install_with_no_cached_guild(discord, crowbar):
    away = {"guild_id": 5 << 22, "at": 600, "authorizing_integration_owners": {"1": "10"}}
    thread = away | {"at": 601, "parent_id": 600}
    role = {"roles": {"42": {"id": "42", "name": "GMs", "permissions": "0"}}}
    await discord.ask(command("gm claim", who=GM, **away))
    await discord.ask(command("gm add", {"who": "42"}, resolved=role, who=GM, **away))
    card = await discord.ask(command("roll", {"dice": "d1+6 hidden"}, **thread))
    behind = await discord.ask(press(card, "GM view", who=2, roles=[42], **thread))
    assert (behind["flags"], field(behind, "Total")) == (PRIVATE, "7")
    assert "Only" in (await discord.ask(press(card, "GM view", who=3, **thread)))["content"]
    assert field(await discord.ask(press(behind, "Reveal", who=GM, **thread)), "Total") == "7"
    assert not [route for _, route, _ in discord.requests if route.startswith("/channels")]


async def test_a_locked_database_refuses_and_recovers(discord, crowbar, tmp_path):
    with closing(sqlite3.connect(tmp_path / "crowbar.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        for answer in await asyncio.gather(*(discord.ask(roll()) for _ in range(20))):
            assert (answer["flags"], "locked" in answer["content"]) == (PRIVATE, True)
        assert (await discord.ask(command("status")))["embeds"]
    await discord.ask(roll())
    assert (seen(discord), len(seen(discord))) == (rolls(tmp_path), 1)


@pytest.mark.parametrize("hidden", ["yes", "no"])
async def test_a_slow_answer_is_held_privately_and_keeps_its_audience_in_two_calls(
    discord, tmp_path, hidden
):
    async with running(discord, tmp_path, "tests.wire.impatient"):
        slow = command("roll", {"hidden": hidden}, who=GM)
        await discord.ask(command("gm claim", who=GM))
        with closing(sqlite3.connect(tmp_path / "crowbar.sqlite3")) as other:
            other.execute("BEGIN IMMEDIATE")
            await discord.send(slow)
            await until(lambda: slow["token"] in discord.acknowledged)
        answers = discord.answers[slow["token"]]
        await until(lambda: any(each.get("embeds") for each in answers))
        await until(lambda: HOLDING.content not in [c.get("content") for c in discord.seen_by(GM)])
    deletions = hidden == "no"  # A public card leaves its placeholder, which is removed afterwards.
    assert discord.acknowledged[slow["token"]] == PRIVATE
    assert discord.calls[slow["token"]] == 2 + deletions
    assert [each.get("flags") for each in answers] == [PRIVATE if hidden == "yes" else None]


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_a_full_disk_refuses_and_recovers(discord, crowbar, tmp_path):
    from resource import RLIM_INFINITY, RLIMIT_FSIZE, prlimit

    await discord.ask(roll())
    room = (tmp_path / "crowbar.sqlite3-wal").stat().st_size + 5000
    prlimit(crowbar.child.pid, RLIMIT_FSIZE, (room, RLIM_INFINITY))
    answer = await discord.ask(roll())
    assert (answer["flags"], "full" in answer["content"]) == (PRIVATE, True)
    prlimit(crowbar.child.pid, RLIMIT_FSIZE, (RLIM_INFINITY, RLIM_INFINITY))
    await discord.ask(roll())
    assert (seen(discord), len(seen(discord))) == (rolls(tmp_path), 2)


async def test_the_rate_limit_is_on(discord, crowbar):
    answers = await asyncio.gather(
        *(discord.ask(command("roll", {"dice": "d0"})) for _ in range(31))
    )
    assert sum("Slow down" in each["content"] for each in answers) == 1


async def test_every_kind_of_body(discord, crowbar):
    """The `discord` fixture checks them."""
    card = await at_a_hopeless_door(discord)
    modal = await discord.ask(press(card, "Extra Effort"))
    boxes = [
        {"type": 18, "component": {"type": 4, "custom_id": key, "value": text}}
        for key, text in (("effort", "+1"), ("will", "12"))
    ]
    strained = await discord.ask(
        interaction(5, {"custom_id": modal["custom_id"], "components": boxes})
    )
    assert field(strained, "Attempt").split()[0] == "2"
    assert (await discord.ask(command("check", {"target": "d"}, focused="target")))["choices"]
    await discord.ask(command("gm settings", {"delivery": "dm"}, who=GM))
    for name in ("search", "odds", "help", "log", "force"):
        await discord.ask(command(name))
    assert (await discord.ask(command("log", {"export": "yes"})))["attachments"]
    await discord.ask(press(await discord.ask(command("gm reset", who=GM)), "Yes", who=GM))
    await until(lambda: len({route for _, route, _ in discord.requests}) == 7)
    kinds = {body["type"] for _, route, body in discord.requests if "callback" in route}
    assert kinds == {4, 7, 8, 9}


async def test_a_command_that_is_not_ours_is_answered(discord, crowbar):
    assert "out of date" in (await discord.ask(command("juggle")))["content"]


@needs_reference
def test_the_description_can_reject_a_body():
    route = "/interactions/{interaction_id}/{interaction_token}/callback"
    with pytest.raises(ValidationError):
        conformance.validate("POST", route, {"type": 4, "data": {"embeds": [{"title": "x" * 257}]}})


@pytest.mark.parametrize("module", ["bot.cli", "tests.wire.impatient"])
async def test_a_card_that_discord_keeps_private_is_explained(discord, tmp_path, module):
    discord.keeps_private = True
    async with running(discord, tmp_path, module):
        public, private = roll(), command("help")
        await discord.ask(private)
        await discord.ask(public)
        await until(lambda: len(discord.answers[public["token"]]) == 2)
    assert "Use External Apps" in discord.answers[public["token"]][1]["content"]
    assert len(discord.answers[private["token"]]) == 1


def test_discord_py_is_held_to_the_series_whose_private_roles_were_tested():
    """`Member._roles` is tested above, under a user install."""
    major, minor, *_ = version("discord.py").split(".")
    wanted = rf'"discord\.py>={major}\.{minor}[.\d]*,<{major}\.{int(minor) + 1}"'
    assert re.search(wanted, (ROOT / "pyproject.toml").read_text("utf-8"))
