"""A card that Discord did not take comes once, later, to those who may see it, and is free."""

import asyncio
import json
import re
import signal
import sqlite3
from contextlib import closing

import pytest

from bot.dispatch.throttling import ALLOWED
from bot.store.tables import MOST_MISSED
from tests.wire.payloads import CHANNEL, command, press, user
from tests.wire.rolls import field, roll, rolls
from tests.wire.stand_in import PRIVATE, Fault, running, until
from tests.wire.table import labels

pytestmark = pytest.mark.sampled(every=30)

GM, ALICE, BOB = 1, 10, 11
DOOR = {"st": "20 lock:heavy"}
UNLUCKY = "tests.wire.unlucky"
REPEATED = "Nothing was rolled or spent again"
MEMBER = {"users": {str(BOB): user(BOB)}}


class Table:
    """A running bot, with ways to lose a card and to wait until a request is wholly done."""

    def __init__(self, discord, folder):
        self.discord, self.folder = discord, folder

    def count(self, rows):
        with closing(sqlite3.connect(self.folder / "crowbar.sqlite3")) as connection:
            return connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    async def type(self, who, name, options=None, **where):
        return await self.discord.ask(command(name, options, who=who, **where))

    async def lose(self, interaction, route="/interactions"):
        """Send an interaction whose calls on `route` all fail, and wait until it is given up."""
        for method in ("POST", "PATCH"):
            self.discord.fail(method, route, 404, times=9, token=interaction["token"])
        earlier = self.given_up()
        await self.discord.send(interaction)
        await until(lambda: self.given_up() > earlier)
        assert self.count(f"missed WHERE asked = {interaction['id']}")

    def given_up(self):
        return len(re.findall("The reply to .* was not delivered", self.discord.bot.log))

    def late(self, who=None, at=CHANNEL):
        """Return the delayed cards that a user sees, or by default those that everyone does."""
        cards = self.discord.seen_by(who, at)
        return [each for each in cards if "Delayed" in (each.get("content") or "")]

    async def brings(self, who, count=1):
        """Wait for a user's delayed cards, check that no more come, and return them."""
        await until(lambda: len(self.late(who)) >= count and not self.count("missed"))
        await self.type(who, "status")
        await self.type(who, "status")
        assert len(self.late(who)) == count
        return self.late(who)


@pytest.fixture
async def crowbar(discord, tmp_path):
    async with running(discord, tmp_path, UNLUCKY) as process:
        yield process
    assert "Traceback" not in process.log


@pytest.fixture
def table(discord, tmp_path):
    return Table(discord, tmp_path)


@pytest.fixture
async def seated(table, crowbar):
    await table.type(GM, "gm claim")
    await table.type(GM, "door add", {"name": "Oak", "room": "Hall", "lock": "vault"})
    return table


def text(card):
    return json.dumps(card, ensure_ascii=False)


async def test_a_roll_typed_again_after_a_restart_is_shown_and_not_charged(table, discord):
    async with running(discord, table.folder, UNLUCKY):
        await table.lose(command("force", DOOR))
    async with running(discord, table.folder, UNLUCKY):
        assert REPEATED in (await table.type(ALICE, "force", DOOR))["content"]
        (card,) = await table.brings(ALICE)
        assert discord.seen_by(BOB) == [card]
        assert (field(card, "Attempt")[0], table.count("ledger")) == ("1", 1)
        await discord.ask(press(card, "Try again"))
        assert [field(each, "Attempt")[0] for each in discord.seen_by(BOB)] == ["2"]


async def test_a_429_past_the_deadline_brings_the_card_with_the_next_command(
    table, discord, crowbar
):
    await table.type(ALICE, "status")
    discord.deadline = ALLOWED
    discord.fail("POST", "/interactions", 429, retry_after=3.2)
    await discord.send(roll())
    await until(table.given_up)
    discord.deadline = None
    await table.type(BOB, "status")
    await table.type(ALICE, "status", at=CHANNEL + 1)
    assert (table.count("missed"), discord.seen_by(None)) == (1, [])
    other = await table.type(ALICE, "roll", {"dice": "2d6"})
    (card,) = await table.brings(ALICE)
    assert [field(each, "Total") for each in (card, other)] == [*rolls(table.folder).values()]


async def test_a_line_typed_again_while_its_card_is_stuck_is_not_rolled(table, discord, crowbar):
    first = command("force", DOOR)
    with discord.stalling("/interactions", first["token"]):
        await discord.send(first)
        await until(lambda: any("callback" in route for _, route, _ in discord.requests))
        await asyncio.sleep(ALLOWED + 0.1)
        assert REPEATED in (await table.type(ALICE, "force", DOOR))["content"]
    await until(lambda: discord.seen_by(BOB))
    await table.brings(ALICE, 0)
    assert (table.count("ledger"), len(discord.seen_by(BOB))) == (1, 1)


@pytest.mark.parametrize("again", ["pressed", "typed"])
async def test_a_lost_retry_is_not_charged_again_by_either_way(table, discord, crowbar, again):
    card = await discord.ask(first := command("force", DOOR))
    discord.lapse(first)
    await table.lose(press(card, "Try again"))
    await discord.ask(press(card, "Try again") if again == "pressed" else command("force"))
    (late,) = await table.brings(ALICE)
    assert sum(REPEATED in text(each) for each in discord.seen_by(ALICE)) == 1
    assert (field(late, "Attempt")[0], table.count("ledger")) == ("2", 2)


async def test_a_press_that_cannot_be_answered_edits_its_card_another_way(table, discord, crowbar):
    card = await table.type(ALICE, "force", DOOR)
    discord.expired.add((pressed := press(card, "Try again"))["token"])
    await discord.send(pressed)
    await until(lambda: len(discord.versions(card)) == 2)
    await table.type(ALICE, "status")
    await table.brings(ALICE, 0)


async def test_the_same_line_at_another_door_is_a_new_attempt(seated, discord):
    await seated.type(ALICE, "force", DOOR)
    await seated.lose(command("force"))
    await seated.type(GM, "door show", {"name": "Oak"})
    assert "Oak" in text(await seated.type(ALICE, "force"))
    (late,) = await seated.brings(ALICE)
    assert "Oak" not in text(late)


@pytest.mark.parametrize("route", ["/webhooks", "/interactions"], ids=["public half", "both"])
async def test_a_lost_move_is_shown_once_and_keeps_the_rooms_name_private(seated, discord, route):
    await seated.lose(command("gm room", {"name": "Hall"}, who=GM), route)
    answer = await seated.type(GM, "gm room", {"name": "hall"})
    (card,) = await seated.brings(GM)
    assert (answer["flags"], REPEATED in answer["content"]) == (PRIVATE, True)
    assert (seated.late(ALICE), "Oak" in text(card), "Hall" in text(card)) == ([card], True, False)
    assert seated.count("ledger") == 1
    assert sum("Refresh" in text(each) for each in discord.seen_by(GM)) == 1


async def test_the_user_is_told_when_only_the_public_half_is_lost(seated, discord):
    discord.fail("POST", "/webhooks", 404)
    await seated.type(GM, "gm room", {"name": "Hall"})
    await until(lambda: "your next command" in text(discord.seen_by(GM)[-1]))
    await seated.type(GM, "status")
    await seated.brings(GM)


async def test_a_finders_lost_note_comes_to_them_alone(seated, discord):
    await seated.type(GM, "gm settings", {"tell": "auto"})
    await seated.type(GM, "gm secret", {"feature": "a loose brick", "modifier": "+10"})
    await seated.type(ALICE, "character set", {"name": "Mara", "per": "20"})
    await seated.lose(command("search"), "/webhooks")
    await seated.type(ALICE, "status")
    (note,) = await seated.brings(ALICE)
    assert "a loose brick" in text(note)
    assert (note["flags"], seated.late(BOB), seated.late(GM)) == (PRIVATE, [], [])


async def test_a_gms_lost_hidden_roll_tells_a_player_nothing(seated, discord):
    before, hidden = discord.seen_by(ALICE), {"dice": "d1000000", "hidden": "yes"}
    await seated.lose(command("roll", hidden, who=GM))
    own = await seated.type(ALICE, "roll", hidden)
    assert (await seated.type(GM, "roll", hidden))["flags"] == PRIVATE
    (card,) = await seated.brings(GM)
    assert field(card, "Total") == next(iter(rolls(seated.folder).values()))
    assert (discord.seen_by(ALICE), seated.count("ledger")) == ([*before, own], 2)


async def test_a_gm_who_has_lost_their_seat_is_not_shown_it(seated, discord):
    await seated.type(GM, "gm add", {"who": str(BOB)}, resolved=MEMBER)
    await seated.lose(command("roll", {"hidden": "yes"}, who=BOB))
    await seated.type(GM, "gm remove", {"who": str(BOB)}, resolved=MEMBER)
    await seated.type(BOB, "status")
    await seated.brings(BOB, 0)


async def test_a_lost_reveal_is_posted(seated, discord):
    hidden = await seated.type(GM, "roll", {"hidden": "yes"})
    await seated.lose(press(hidden, "Reveal", who=GM))
    await seated.type(GM, "status")
    (card,) = await seated.brings(GM)
    assert (seated.late(ALICE), field(card, "Total")) == ([card], field(hidden, "Total"))


async def test_an_undone_roll_is_not_shown_and_may_be_made_again(seated, discord):
    await seated.lose(command("force", DOOR))
    await seated.type(GM, "undo", {"who": f"user{ALICE}"})
    assert field(await seated.type(ALICE, "force", DOOR), "Attempt")[0] == "1"
    await seated.brings(ALICE, 0)


@pytest.mark.parametrize(("who", "name"), [(GM, "gm reset"), (GM, "gm erase"), (ALICE, "forget")])
async def test_starting_over_or_being_forgotten_drops_it(seated, discord, who, name):
    asked = await seated.type(who, name)
    await seated.lose(command("force", DOOR))
    await discord.ask(press(asked, "Yes", who=who))
    await seated.brings(ALICE, 0)


async def test_lost_fatigue_is_spent_once(table, crowbar):
    await table.lose(command("fp", {"change": "-3"}))
    await table.type(ALICE, "fp", {"change": "-3"})
    (card,) = await table.brings(ALICE)
    assert "spends 3 FP" in text(card)
    assert (table.late(BOB), table.count("ledger")) == ([card], 1)


async def test_a_lost_undo_takes_back_one_roll(table, crowbar):
    for _ in range(2):
        await table.type(ALICE, "force", DOOR)
    await table.lose(command("undo"))
    await table.type(ALICE, "undo")
    (card,) = await table.brings(ALICE)
    assert ("went through" in card["content"], table.count("ledger WHERE void")) == (True, 1)


async def test_a_card_that_fails_again_waits_on_and_only_the_newest_are_kept(table, discord):
    async with running(discord, table.folder, "tests.bench.unhurried") as crowbar:
        for sides in range(100, 102 + MOST_MISSED):
            await table.lose(command("roll", {"dice": f"d{sides}"}))
        discord.fail("POST", "/webhooks", 404)
        await table.type(ALICE, "status")
        await until(lambda: "/status was not delivered" in crowbar.log)
        assert table.count("missed") == MOST_MISSED
        await table.type(ALICE, "status")
        cards = await table.brings(ALICE, MOST_MISSED)
    assert all(f"d{sides}" in text(card) for sides, card in enumerate(cards, 102))


async def test_under_a_user_install_they_come_a_few_at_a_time(table, crowbar):
    for sides in range(100, 107):
        await table.lose(command("roll", {"dice": f"d{sides}"}))
    for shown in (5, 7):
        await table.type(ALICE, "status", authorizing_integration_owners={"1": str(ALICE)})
        await until(lambda: len(table.late()) == shown)  # noqa: B023
    await table.brings(ALICE, 7)
    assert crowbar.log.count("40094") == 1


async def kill_before_the_card(table, interaction, *, taken=False):
    """Kill the bot when it has made its first call for an interaction, and heard nothing."""
    discord = table.discord

    async def meddle(call):
        if call.token == interaction["token"]:
            discord.bot.child.kill()
            return Fault(taken=taken)
        return None

    discord.meddle = meddle
    await discord.send(interaction)
    await discord.bot.ended()
    discord.meddle = None


async def test_a_roll_that_a_kill_cuts_off_is_shown_and_not_charged_again(table, discord):
    async with running(discord, table.folder, UNLUCKY):
        await kill_before_the_card(table, command("force", DOOR))
    async with running(discord, table.folder, UNLUCKY):
        assert REPEATED in (await table.type(ALICE, "force", DOOR))["content"]
        (card,) = await table.brings(ALICE)
        assert (field(card, "Attempt")[0], table.count("ledger")) == ("1", 1)


@pytest.mark.parametrize("presser", [ALICE, BOB])
async def test_a_press_proves_that_a_card_was_shown_before_a_kill(table, discord, presser):
    async with running(discord, table.folder, UNLUCKY):
        await table.type(BOB, "character set", {"name": "Orm", "st": "20"})
        await kill_before_the_card(table, command("force", DOOR), taken=True)
    async with running(discord, table.folder, UNLUCKY):
        (card,) = discord.seen_by(BOB)[1:]
        assert table.count("missed") == 1
        await discord.send(press(card, "Try again", who=presser))
        await until(lambda: table.count("ledger") == 2)
        await table.brings(ALICE, 0)


async def test_a_card_that_is_on_its_way_or_just_shown_stops_no_repeat(table, discord, crowbar):
    with discord.stalling("/interactions", (first := command("force", DOOR))["token"]):
        await discord.send(first)
        await until(lambda: table.count("ledger"))
        assert field(await table.type(ALICE, "force", DOOR), "Attempt")[0] == "2"
        assert field(await table.type(ALICE, "force", DOOR), "Attempt")[0] == "3"
    await table.brings(ALICE, 0)


async def test_a_stop_leaves_no_shown_card_owed(table, discord):
    async with running(discord, table.folder) as process:
        await discord.ask(roll())
        process.child.send_signal(signal.SIGTERM)
        assert await process.ended() == 0
    assert (table.count("ledger"), table.count("missed")) == (1, 0)


async def test_a_card_that_is_refused_while_the_database_is_locked(table, discord, crowbar):
    first = command("force", DOOR)
    with closing(sqlite3.connect(table.folder / "crowbar.sqlite3")) as other:
        with discord.stalling("/interactions", first["token"]):
            await discord.send(first)
            await until(lambda: table.count("ledger"))
            other.execute("BEGIN IMMEDIATE")
            discord.expired.add(first["token"])
        await until(table.given_up)
    assert REPEATED in (await table.type(ALICE, "force", DOOR))["content"]
    (card,) = await table.brings(ALICE)
    assert (field(card, "Attempt")[0], table.count("ledger")) == ("1", 1)


async def test_a_gm_is_told_of_a_dm_that_a_kill_cut_off(table, discord):
    async with running(discord, table.folder):
        await table.type(GM, "gm claim")
        await table.type(GM, "gm settings", {"delivery": "dm"})
        await kill_before_the_card(table, command("roll", {"hidden": "yes"}), taken=True)
    async with running(discord, table.folder):
        await table.type(GM, "status")
        await until(lambda: "could not be delivered" in text(discord.seen_by(GM)[-1]))


async def test_a_late_card_that_play_has_passed_offers_nothing(seated, discord):
    await seated.type(GM, "door show", {"name": "Oak"})
    await seated.lose(command("force", {"st": "20"}))
    await seated.type(GM, "door open", {"name": "Oak"})
    await seated.type(ALICE, "status")
    (card,) = await seated.brings(ALICE)
    assert (field(card, "Attempt")[0], labels(card)) == ("1", ["GM view"])


def refuse(discord, words):
    """Have Discord refuse every card that has these words, as a server's filter would."""

    async def meddle(call):
        if words in text(call.body):
            return Fault(400, {"message": "Blocked", "code": 200000})
        return None

    discord.meddle = meddle


@pytest.mark.parametrize("at_first", ["refused", "lost"])
async def test_a_card_that_is_refused_for_good_is_given_up_and_alerts_go_on(
    seated, discord, crowbar, at_first
):
    await seated.type(GM, "door add", {"name": "Flap", "kind": "plain", "trap": "A dart"})
    await seated.type(GM, "door show", {"name": "Flap"})
    discord.lapse()  # So that the alert waits for the GM's next command.
    await seated.type(ALICE, "open")
    rude = command("roll", {"dice": "d6 # rudeness"}, who=GM)
    if at_first == "lost":
        await seated.lose(rude)
    refuse(discord, "udeness")
    await discord.send(rude if at_first == "refused" else command("help", who=GM))
    await until(lambda: "A trap goes off" in text(discord.seen_by(GM)[-1]))
    assert "Discord refused that card" in text(discord.seen_by(GM)[-2])
    await until(lambda: not seated.count("missed"))
    assert crowbar.log.count("has been given up") == 1
    assert "Discord refused that card" in text(await seated.type(GM, "log"))


async def test_a_public_card_never_takes_the_place_of_a_refused_private_one(seated, discord):
    """As the first reply, it would show everyone the room's name in the command."""
    move = command("gm room", {"name": "Hall"}, who=GM)
    discord.fail("POST", "/interactions", 400, code=200000, token=move["token"])
    discord.fail("POST", "/interactions", 403, token=move["token"])
    await discord.send(move)
    await until(lambda: seated.given_up() or move["token"] in discord.acknowledged)
    assert move["token"] not in discord.acknowledged
    await seated.type(GM, "status")
    (card,) = await seated.brings(GM)
    assert (seated.late(ALICE), "Oak" in text(card)) == ([card], True)


async def test_an_alert_that_is_refused_for_good_holds_up_no_other(seated, discord):
    refuse(discord, "rudeness")
    for name, trap in (("Flap", "rudeness"), ("Hatch", "A dart")):
        discord.meddle, meddle = None, discord.meddle
        await seated.type(GM, "door add", {"name": name, "kind": "plain", "trap": trap})
        await seated.type(GM, "door show", {"name": name})
        discord.lapse()
        discord.meddle = meddle
        await seated.type(ALICE, "open")
        await seated.type(GM, "help")
        said = "A dart" if name == "Hatch" else "refused an alert"
        await until(lambda: said in text(discord.seen_by(GM)[-1]))  # noqa: B023


async def test_a_card_that_a_stop_cuts_off_comes_after_the_restart(table, discord):
    with discord.stalling("/interactions"):
        async with running(discord, table.folder, "tests.wire.hasty") as process:
            await discord.send(cut_off := roll())
            await until(lambda: any("callback" in route for _, route, _ in discord.requests))
            process.child.send_signal(signal.SIGTERM)
            assert await process.ended() == 0
        discord.expired.add(cut_off["token"])
    async with running(discord, table.folder, UNLUCKY):
        await table.type(ALICE, "status")
        (card,) = await table.brings(ALICE)
    assert [field(card, "Total")] == [*rolls(table.folder).values()]
