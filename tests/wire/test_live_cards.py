"""Presses that race for one door's card, against the real process."""

import asyncio

import pytest

from tests.wire.payloads import command, press
from tests.wire.rolls import field, roll
from tests.wire.stand_in import Fault, running, until
from tests.wire.table import ALICE, BOB, GM, add_door, labels, private, public, sit_down, tap, text

pytestmark = pytest.mark.sampled(every=20)


async def at_a_vault(discord):
    """Return the card of a door that holds whatever the dice do."""
    await sit_down(discord)
    await add_door(discord, "Vault", lock="vault")
    return await discord.ask(command("door show", {"name": "Vault"}, who=GM))


def shows_both(card):
    return "Mara" in text(card) and "Orm" in text(card)


def cards_of_the_door(discord):
    return [each for each in public(discord) if "Vault" in text(each)]


async def has_sent(discord, kind, since):
    """Wait until Discord has been asked for a first reply of this type."""
    await until(lambda: any(body.get("type") == kind for *_, body in discord.requests[since:]))


async def test_two_press_at_once_and_a_double_press_counts_once(discord, crowbar):
    card = await at_a_vault(discord)
    await asyncio.gather(*(tap(discord, card, "Force it", who) for who in (ALICE, BOB, ALICE, BOB)))
    await until(lambda: shows_both(discord.now(card)))

    def refusals(who):
        return sum("overtaken" in text(each) for each in private(discord, who))

    await until(lambda: refusals(ALICE) == refusals(BOB) == 1)
    retry = discord.now(card)
    await asyncio.gather(*(tap(discord, retry, "Try again", ALICE) for _ in range(2)))
    await until(lambda: refusals(ALICE) == 2 and discord.now(card) != retry)
    (shown,) = cards_of_the_door(discord)
    assert shown["id"] == card["id"]
    assert (field(shown, "Attempt")[0], field(shown, "FP spent")[0]) == ("2", "1")
    assert shows_both(shown)
    assert "2 attempts, 1 FP" in text(await discord.ask(command("status", who=ALICE)))


async def test_a_stalled_edit_is_not_left_on_top_of_a_later_one(discord, crowbar):
    card = await at_a_vault(discord)
    first, since = press(card, "Force it", who=ALICE), len(discord.requests)
    with discord.stalling("/interactions", first["token"]):
        await discord.send(first)
        await has_sent(discord, 7, since)
        await tap(discord, card, "Force it", BOB)  # He is answered while hers is held up.
    await until(lambda: len(discord.versions(card)) == 3)
    assert [shows_both(each) for each in discord.versions(card)] == [False, False, True]
    assert len(cards_of_the_door(discord)) == 1


async def test_a_press_that_is_slow_to_be_acknowledged_does_not_undo_a_later_one(discord, crowbar):
    card = await at_a_vault(discord)
    first, slow = press(card, "Force it", who=ALICE), press(card, "Force it", who=BOB)
    since = len(discord.requests)
    with discord.stalling("/interactions", slow["token"]):
        with discord.stalling("/interactions", first["token"]):
            await discord.send(first)
            await has_sent(discord, 7, since)
            await discord.send(slow)
            await has_sent(discord, 6, since)
        await tap(discord, card, "Open it", ALICE)
        await until(lambda: "will not open" in text(discord.now(card)))
    await until(lambda: slow["token"] in discord.acknowledged)
    await tap(discord, card, "Open it", BOB)
    await until(lambda: text(discord.now(card)).count("will not open") == 2)
    latest = ["will not open" in text(each) for each in discord.versions(card)]
    assert latest == [False, False, True, True]
    assert shows_both(discord.versions(card)[2])


@pytest.mark.parametrize("stalled", [None, "/interactions", "/webhooks"])
async def test_two_press_an_old_card_and_get_one_new_one(discord, crowbar, stalled):
    card = await at_a_vault(discord)
    await discord.ask(roll())
    first, since = press(card, "Force it", who=ALICE), len(discord.requests)
    with discord.stalling(stalled or "/nothing", first["token"]):
        await discord.send(first)
        if stalled:
            await has_sent(discord, 7, since)
        await tap(discord, card, "Force it", BOB)
    await until(lambda: shows_both(public(discord)[-1]))
    old, new = cards_of_the_door(discord)
    assert (text(old), labels(old)) == (text(card), [])
    assert "Try again: force" in labels(new)


@pytest.mark.parametrize("late", [ALICE, BOB], ids=["the first", "the second"])
async def test_a_press_that_is_answered_too_late_still_shows(discord, crowbar, late):
    card = await at_a_vault(discord)
    presses = {who: press(card, "Force it", who=who) for who in (ALICE, BOB)}
    discord.expired.add(presses[late]["token"])
    since = len(discord.requests)
    with discord.stalling("/interactions", presses[ALICE]["token"]):
        await discord.send(presses[ALICE])
        await has_sent(discord, 7, since)
        await discord.send(presses[BOB])
        await has_sent(discord, 6, since)
    await until(lambda: shows_both(public(discord)[-1]))
    assert len(cards_of_the_door(discord)) == 1


@pytest.mark.parametrize("second_tap", ["at once", "after the new card"])
async def test_a_card_from_before_a_restart_is_carried_on(discord, tmp_path, second_tap):
    async with running(discord, tmp_path):
        card = await at_a_vault(discord)
        card = await discord.ask(press(card, "Force it", who=ALICE))
    async with running(discord, tmp_path):
        await discord.send(press(card, "Try again", who=BOB))
        if second_tap == "after the new card":
            await until(lambda: shows_both(public(discord)[-1]))
            await discord.ask(command("status", who=BOB))
        await discord.send(press(card, "Try again", who=BOB))
        await until(lambda: len(cards_of_the_door(discord)) == 2)
        await until(lambda: "overtaken" in text(private(discord, BOB)[-1]))
    old, new = cards_of_the_door(discord)
    assert (labels(old), field(new, "Attempt")[0], shows_both(new)) == ([], "1", True)


async def test_a_press_does_not_wait_for_another_that_hangs(discord, crowbar):
    card = await at_a_vault(discord)
    hanging = press(card, "Force it", who=ALICE)

    async def meddle(call):
        return Fault(hangs=True) if call.token == hanging["token"] else None

    discord.meddle = meddle
    await discord.send(hanging)
    await until(lambda: discord.calls[hanging["token"]])
    await tap(discord, card, "Force it", BOB)
    await until(lambda: shows_both(public(discord)[-1]))


@pytest.mark.parametrize("by", ["pressed", "typed"])
async def test_a_slow_commands_card_that_lands_last_is_the_truest(discord, crowbar, by):
    await sit_down(discord)
    await add_door(discord, "Flap", kind="plain")
    await discord.ask(command("door show", {"name": "Flap"}, who=GM))
    await until(lambda: "Open it" in labels(public(discord)[-1]))
    card = public(discord)[-1]
    slow = command("listen", {"skill": "12"}, who=ALICE)
    since = len(discord.requests)
    with discord.stalling("/interactions", slow["token"]):
        await discord.send(slow)
        await has_sent(discord, 4, since)
        await discord.send(
            press(card, "Open it", who=BOB) if by == "pressed" else command("open", who=BOB)
        )
        await until(lambda: "Orm" in text(public(discord)[-1]))
    await until(lambda: discord.answers[slow["token"]])
    newest = discord.answers[slow["token"]][0]
    assert (public(discord)[-1]["id"], "Open it" in labels(newest)) == (newest["id"], True)
    await until(lambda: "Open it" not in labels(discord.now(newest)))
    assert shows_both(discord.now(newest))
