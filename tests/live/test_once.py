"""Each alert reaches each GM exactly once, by all routes together."""

import pytest

from tests.live.watching import door_in_the_hall

DELIVERIES = ["button", "alerts", "dm", "channel channel: #gm-only"]
# The door, what a player does there, and words that only the alert would have.
CAUSES = {
    "trap": ("kind:plain trap:Needle", "/open", "trap goes off"),
    "monsters": ("lock:heavy", "/force", "monsters come"),
    "injury": ("lock:heavy", "/bash", "has no `hp`"),
}


def times_told(game, gm, words):
    """Count the messages, anywhere, that tell a GM something. A panel's own lines are not one."""
    cards = [*game.seen_by(gm), *game.seen_by(gm.user, gm.user.dm_channel)]
    if gm is game.gm:
        cards += game.seen_by(gm, game.table.gm_channel)
    return sum(words in card.text and "Refresh" not in card.buttons for card in cards)


async def prepare(game, delivery, cause):
    noise = "yes" if cause == "monsters" else "no"
    line = f"/gm settings delivery:{delivery} noise:{noise} monsters:17"
    assert (await game.type(game.gm, line)).title
    await door_in_the_hall(game, CAUSES[cause][0])


@pytest.mark.parametrize("cause", CAUSES)
@pytest.mark.parametrize("live", [True, False], ids=["live panel", "lapsed panel"])
@pytest.mark.parametrize("delivery", DELIVERIES)
async def test_an_alert_comes_once(game, delivery, live, cause):
    await prepare(game, delivery, cause)
    _, line, words = CAUSES[cause]
    await game.env.advance_time(0 if live else 901)
    await game.type(game.alice, line)
    if live or delivery == "alerts":
        assert times_told(game, game.gm, words) == 1
    await game.type(game.gm, "/roll 3d")
    await game.restart()
    await game.type(game.gm, "/gm panel")
    assert times_told(game, game.gm, words) == 1
    assert times_told(game, game.bob, words) == 0


@pytest.mark.parametrize("delivery", DELIVERIES[:3])
async def test_two_gms_are_each_told_once_though_one_has_no_panel(game, delivery):
    carol = game.table.join("Carol")
    await game.type(game.gm, "/gm add who:Carol")
    await prepare(game, delivery, "trap")
    await game.type(game.alice, "/open")
    for gm in (game.gm, carol) * 2:
        await game.type(gm, "/roll 3d")
    assert [times_told(game, gm, "trap goes off") for gm in (game.gm, carol)] == [1, 1]


@pytest.mark.parametrize("delivery", DELIVERIES)
async def test_a_gm_whose_own_word_sets_it_off_is_told_once(game, delivery):
    await prepare(game, delivery, "trap")
    await game.type(game.gm, "/door open")
    await game.type(game.gm, "/roll 3d")
    assert times_told(game, game.gm, "trap goes off") == 1


async def test_an_alert_that_discord_refuses_waits_for_the_next_command(game):
    await prepare(game, "button", "trap")
    game.env.inject_error("POST", "/webhooks/*", status=404, code=10015, times=1)
    await game.type(game.alice, "/open")
    assert times_told(game, game.gm, "trap goes off") == 0
    for _ in range(2):
        await game.type(game.gm, "/roll 3d")
    assert times_told(game, game.gm, "trap goes off") == 1
