"""The GM's panel against the real process: whatever becomes of it, nothing is lost or leaked."""

import asyncio
import re
import time
from math import inf

import pytest

from bot.dispatch.panels import BETWEEN_EDITS
from tests.wire.payloads import command, press, user
from tests.wire.rolls import field
from tests.wire.stand_in import Fault, running, until
from tests.wire.table import ALICE, BOB, GM, add_door, labels, private, public, sit_down, tap, text

pytestmark = pytest.mark.sampled(every=20)

OTHER_GM = 2
ROLE = 42
USER_INSTALL = {"guild_id": 5 << 22, "authorizing_integration_owners": {"1": str(GM)}}
SECRETS = re.compile(r"\b655\b|Snoring|A dart")
"""A hidden roll's total, a find and an alert, as `play` makes them."""


async def in_the_hall(discord):
    """Start a game, and return the interaction that brought the GM's panel."""
    await sit_down(discord)
    await discord.ask(command("gm settings", {"system": "old-school"}, who=GM))
    await add_door(discord, "Flap", room="Hall", kind="plain", sound="Snoring", trap="A dart")
    await discord.ask(entering := command("gm room", {"name": "Hall"}, who=GM))
    await until(lambda: "Search" in labels(public(discord)[-1]))
    return entering


async def roll_hidden(discord, number=654, who=ALICE):
    await discord.ask(command("roll", {"dice": f"d1+{number} hidden"}, who=who))


async def play(discord):
    await roll_hidden(discord)
    await discord.ask(command("listen", {"skill": "6 in 6"}, who=BOB))
    await discord.ask(command("open", who=BOB))


def panels(discord, who=GM):
    return [each for each in private(discord, who) if "Refresh" in labels(each)]


def panel(discord, who=GM):
    return panels(discord, who)[-1]


def alerts(discord, who=GM):
    return [each for each in private(discord, who) if "⚠️ A trap goes off" in text(each)]


def has_total(card, total):
    return re.search(rf"\b{total}\b", text(card))


def is_up_to_date(discord, who=GM):
    """Whether a GM has the roll and the find on their panel, and has been sent the alert."""
    shown = panel(discord, who)
    has_both = has_total(shown, 655) and "Tell the table (1)" in labels(shown)
    return has_both and alerts(discord, who)


def assert_nothing_leaked(discord, folder, *logs):
    for message in discord.messages.by_id.values():
        if message.user_id not in (GM, OTHER_GM) or not message.private:
            assert not SECRETS.search("".join(map(text, message.versions)))
    stored = [each.read_bytes() for each in folder.rglob("*") if each.is_file()]
    assert any(b"Snoring" in each for each in stored)
    for data in (*stored, *(each.encode() for each in logs)):
        assert not re.search(rb"token-\d", data)


@pytest.mark.parametrize(
    "failure",
    [
        pytest.param(None, id="a lapsed token"),
        pytest.param({"status": 403, "code": 50001}, id="a refusal"),
        pytest.param({"status": 404, "code": 10015}, id="an unknown webhook"),
        pytest.param({"status": None}, id="a dropped connection"),
    ],
)
async def test_a_press_revives_a_panel_that_could_not_be_reached(discord, tmp_path, failure):
    async with running(discord, tmp_path, CROWBAR_LOG_LEVEL="DEBUG") as crowbar:
        entering = await in_the_hall(discord)
        if failure is None:
            discord.lapse(entering)
        for method in ("PATCH", "POST") if failure else ():
            discord.fail(method, "/webhooks", times=inf, token=entering["token"], **failure)
        await play(discord)
        await until(lambda: "not be changed" in crowbar.log and "not be delivered" in crowbar.log)
        assert (len(discord.versions(panel(discord))), alerts(discord)) == (1, [])

        await tap(discord, panel(discord), "Refresh", GM)
        await until(lambda: is_up_to_date(discord))
        await roll_hidden(discord, 776)
        await until(lambda: has_total(panel(discord), 777))
        await discord.ask(command("status", who=GM))
    assert (len(panels(discord)), len(alerts(discord))) == (1, 1)
    assert_nothing_leaked(discord, tmp_path, crowbar.log)
    assert "Traceback" not in crowbar.log


async def test_the_panel_keeps_up_and_a_rate_limit_logs_no_token(discord, tmp_path):
    async with running(discord, tmp_path, CROWBAR_LOG_LEVEL="DEBUG") as crowbar:
        await in_the_hall(discord)
        limited = discord.fail("PATCH", "/webhooks", 429, retry_after=0.05)
        await play(discord)
        await until(lambda: is_up_to_date(discord))
    assert (limited.times, len(alerts(discord))) == (0, 1)
    assert_nothing_leaked(discord, tmp_path, crowbar.log)


async def test_the_next_edit_makes_up_for_one_that_failed(discord, crowbar):
    await in_the_hall(discord)
    discord.fail("PATCH", "/webhooks", 400, code=50035)
    await roll_hidden(discord)
    await until(lambda: "not be changed" in crowbar.log)
    await roll_hidden(discord, 776)
    await until(lambda: has_total(panel(discord), 777))
    assert has_total(panel(discord), 655)


@pytest.mark.parametrize("by", ["a press", "a command"])
async def test_nothing_is_lost_by_a_restart(discord, tmp_path, by):
    async with running(discord, tmp_path) as before:
        entering = await in_the_hall(discord)
        discord.lapse(entering)  # So that the calls which are held back come to nothing.
        with discord.stalling("/webhooks", entering["token"]):
            await play(discord)
            before.child.kill()
            await before.ended()
    async with running(discord, tmp_path) as after:
        if by == "a press":
            await tap(discord, panel(discord), "Refresh", GM)
        else:
            await discord.ask(command("gm panel", who=GM))
        await until(lambda: is_up_to_date(discord))
        assert_nothing_leaked(discord, tmp_path, before.log, after.log)
        await tap(discord, panel(discord), "Tell the table (1)", GM)
        await until(lambda: "Snoring" in text(public(discord)[-1]))
        await until(lambda: "Tell the table (1)" not in labels(panel(discord)))
    assert len(alerts(discord)) == 1


async def test_players_do_not_wait_for_a_stalled_edit_and_their_rolls_share_the_next(
    discord, crowbar
):
    entering = await in_the_hall(discord)
    with discord.stalling("/webhooks", entering["token"]):
        await roll_hidden(discord, 100)
        await until(lambda: any(has_total(body, 101) for *_, body in discord.requests[1:]))
        for number in range(771, 777):
            await roll_hidden(discord, number, who=number)
        assert len(discord.versions(panel(discord))) == 1
    await until(lambda: has_total(panel(discord), 777))
    assert len(discord.versions(panel(discord))) == 3


async def test_edits_are_spaced_out(discord, crowbar):
    await in_the_hall(discord)
    start = time.monotonic()
    for number in range(747, 777):
        await roll_hidden(discord, number, who=number)
    await until(lambda: has_total(panel(discord), 777))
    # However slow the machine is, there is a pause after each edit.
    edits = len(discord.versions(panel(discord))) - 1
    assert edits <= 1 + (time.monotonic() - start) / BETWEEN_EDITS


async def test_a_roll_made_while_a_panel_is_on_its_way_reaches_it(discord, crowbar):
    await sit_down(discord)
    asking, since = command("gm panel", who=GM), len(discord.requests)
    with discord.stalling("/interactions", asking["token"]):
        await discord.send(asking)
        await until(lambda: discord.requests[since:])
        await roll_hidden(discord, 776)
        await discord.ask(command("status"))
    await until(lambda: panels(discord) and has_total(panel(discord), 777))


async def test_a_double_tap_on_a_way_out_leaves_one_live_panel(discord, crowbar):
    await sit_down(discord)
    await add_door(discord, "Arch", room="Hall, Nave", kind="opening")
    old = await discord.ask(command("gm room", {"name": "Hall"}, who=GM))
    second = press(old, "Arch", who=GM)
    with discord.stalling("/webhooks", second["token"]):
        with discord.stalling("/webhooks", (first := press(old, "Arch", who=GM))["token"]):
            await discord.send(first)
            await until(lambda: first["token"] in discord.acknowledged)
            await discord.send(second)
            await until(lambda: second["token"] in discord.acknowledged)
        await until(lambda: discord.now(old) is None)
    await until(lambda: any("has moved" in text(each) for each in private(discord, GM)))
    await roll_hidden(discord, 776)
    await until(lambda: not panels(discord) or has_total(panel(discord), 777))
    assert [each["embeds"][0]["title"] for each in panels(discord)] == ["Nave"]
    assert sum("Search" in labels(each) for each in public(discord)) == 2


@pytest.mark.parametrize("seat", ["user", "role", "role, and left the server"])
async def test_an_unseated_gm_gets_nothing_more(discord, crowbar, tmp_path, seat):
    await in_the_hall(discord)
    if seat == "user":
        resolved, roles = {"users": {str(OTHER_GM): user(OTHER_GM)}}, []
    else:
        role = {"id": str(OTHER_GM), "name": "GMs", "permissions": "0"}
        resolved, roles = {"roles": {str(OTHER_GM): role}}, [OTHER_GM]
    whom = {"who": str(OTHER_GM)}
    await discord.ask(command("gm add", whom, resolved=resolved, who=GM))
    discord.roles[OTHER_GM] = roles
    await discord.ask(command("gm panel", who=OTHER_GM, roles=roles))
    await roll_hidden(discord, 776)
    await until(lambda: has_total(panel(discord, OTHER_GM), 777))
    if seat == "user":
        await discord.ask(command("gm remove", whom, resolved=resolved, who=GM))
    elif seat == "role":  # Discord tells the bot nothing of either.
        discord.roles[OTHER_GM] = []
    else:
        del discord.roles[OTHER_GM]
    theirs = private(discord, OTHER_GM)

    await play(discord)
    await until(lambda: is_up_to_date(discord))
    await discord.ask(press(panel(discord, OTHER_GM), "Refresh", who=OTHER_GM))
    await roll_hidden(discord, 887)
    await until(lambda: has_total(panel(discord), 888))
    *unchanged, refusal = private(discord, OTHER_GM)
    assert unchanged == theirs
    assert "GM" in refusal["content"]
    assert_nothing_leaked(discord, tmp_path, crowbar.log)


async def test_a_panel_does_not_wait_for_discord_to_take_the_tables_card(discord, crowbar):
    await in_the_hall(discord)
    rolling = command("roll", {"dice": "d1+654 hidden"}, who=ALICE)
    with discord.stalling("/interactions", rolling["token"]):
        await discord.send(rolling)
        await until(lambda: has_total(panel(discord), 655))


async def seat_a_role(discord, **where):
    role = {"id": str(ROLE), "name": "GMs", "permissions": "0"}
    resolved = {"roles": {str(ROLE): role}}
    await discord.ask(command("gm add", {"who": str(ROLE)}, resolved=resolved, who=GM, **where))


async def test_a_gm_who_has_lost_their_role_does_not_use_up_an_alert(discord, crowbar):
    await in_the_hall(discord)
    await seat_a_role(discord)
    await discord.ask(command("gm panel", who=OTHER_GM, roles=[ROLE]))
    discord.roles[OTHER_GM] = []
    await play(discord)
    await until(lambda: is_up_to_date(discord))
    await discord.ask(command("help", who=3, roles=[ROLE]))
    await until(lambda: alerts(discord, 3))
    assert alerts(discord, OTHER_GM) == []


async def test_each_gm_of_a_role_is_alerted_once(discord, crowbar):
    await in_the_hall(discord)
    await seat_a_role(discord)
    for who in (2, 3):
        discord.roles[who] = [ROLE]
        await discord.ask(command("gm panel", who=who, roles=[ROLE]))
    await play(discord)
    await until(lambda: all(is_up_to_date(discord, who) for who in (GM, 2, 3)))
    for who in (2, 3, 4) * 2:  # The last has no panel.
        await discord.ask(command("help", who=who, roles=[ROLE]))
        await until(lambda: alerts(discord, who))  # noqa: B023
    assert [len(alerts(discord, who)) for who in (GM, 2, 3, 4)] == [1, 1, 1, 1]


@pytest.mark.parametrize("where", [USER_INSTALL, {}], ids=["user install", "Discord fails"])
async def test_a_panel_whose_gms_roles_cannot_be_checked_waits_for_a_press(discord, crowbar, where):
    await in_the_hall(discord)
    await seat_a_role(discord)
    discord.roles[OTHER_GM] = [ROLE]
    discord.fail("GET", "/guilds", 403, times=inf)
    theirs = {"who": OTHER_GM, "roles": [ROLE]} | where
    await discord.ask(command("gm panel", **theirs))
    if where:
        await until(lambda: "Live until" not in text(panel(discord, OTHER_GM)))
        await asyncio.sleep(BETWEEN_EDITS)
    await discord.ask(command("status"))  # The update that their own command set off is over.
    await play(discord)
    await until(lambda: is_up_to_date(discord))
    assert not has_total(panel(discord, OTHER_GM), 655)
    assert alerts(discord, OTHER_GM) == []
    await discord.send(press(panel(discord, OTHER_GM), "Refresh", **theirs))
    await until(lambda: is_up_to_date(discord, OTHER_GM))


async def test_under_a_user_install_a_sixth_alert_is_on_the_panel_and_is_tried_once(
    discord, tmp_path
):
    async with running(discord, tmp_path, "tests.wire.unlucky") as crowbar:
        await discord.ask(command("gm claim", who=GM, **USER_INSTALL))
        await discord.ask(command("gm settings", {"noise": "yes", "monsters": "17"}, who=GM))
        await discord.ask(command("gm panel", who=GM, **USER_INSTALL))
        for player in range(100, 108):
            await discord.ask(command("force", {"st": "20 lock:heavy new"}, who=player))
            await until(lambda: f"user{player}" in text(panel(discord)))  # noqa: B023
    sent = [card for card in private(discord, GM) if "⚠️ Monsters come" in text(card)]
    assert (len(sent), field(panel(discord), "Alerts").count("Monsters come")) == (5, 8)
    assert crowbar.log.count("40094") == 1


@pytest.mark.parametrize("first", ["the panel", "One moment"])
async def test_a_panel_that_discord_takes_with_a_5xx_is_live(discord, crowbar, first):
    await in_the_hall(discord)
    asking = command("gm panel", who=GM, age=0 if first == "the panel" else 2)
    discord.fail("POST", "/interactions", 502, taken=True, token=asking["token"])
    old = panel(discord)
    await discord.send(asking)
    await until(lambda: discord.now(old) is None)
    await roll_hidden(discord, 776)
    await until(lambda: has_total(panel(discord), 777))
    assert len(panels(discord)) == 1


@pytest.mark.parametrize("drops", [3, 4, 6, 9])
async def test_the_panel_is_never_written_onto_a_public_card(discord, tmp_path, drops):
    """The acknowledgement of a slow press is taken, and its answer and those after it are lost."""
    async with running(discord, tmp_path, "tests.wire.sluggish"):
        await sit_down(discord)
        await add_door(discord, "Arch", room="Hall, Nave", kind="plain")
        await discord.ask(command("gm room", {"name": "Hall"}, who=GM))
        await discord.ask(command("door show", {"name": "Arch"}, who=GM))
        card = await discord.ask(command("open"))
        going = press(card, "Go through", who=GM)
        faults = [Fault(taken=True)] * drops

        async def meddle(call):
            return faults.pop() if call.token == going["token"] and faults else None

        discord.meddle = meddle
        (tmp_path / "slow").touch()
        await discord.send(going)
        await until(lambda: not faults)
        await discord.ask(command("status", who=GM))
        await until(lambda: "Nave" in text(panel(discord)))
    assert not any("Refresh" in labels(version) for version in discord.versions(card))
