"""The frozen tower of format 4 opens whole, and plays on. `tests/fixtures/tower.py` made it."""

import pytest

from tests.fixtures.frozen import gm_views, old_button, thawed
from tests.fixtures.stage import logged_numbers
from tests.live.watching import panel

FROZEN = "format-4-full.db"


@pytest.fixture
async def game(tmp_path):
    async with thawed(FROZEN, tmp_path) as game:
        game.channel = game.tower
        yield game


async def test_the_log_has_the_numbers_it_had_and_every_entry_its_gm_view(game):
    for who, numbers in game.shown["tower log"].items():
        assert await logged_numbers(game, getattr(game, who)) == numbers
    views = await gm_views(game, FROZEN, game.tower)
    assert all(view.title and view.private for view in views)
    text = "\n".join(view.text for view in views)
    for words in ("cudgel", "Ghoul", "A loose tile", "A dart", "A scythe"):
        assert words in text


async def test_improvised_doors_keep_their_strength_and_their_numbering(game):
    await game.type(game.gm, "/door show Door 1")
    await game.type(game.gm, "/gm panel")
    assert "light lock" in panel(game, at=game.tower).text.lower()
    (third,) = (await game.type(game.gm, "/door show stuck")).public
    assert "Door 3" in third.title


async def test_each_find_is_known_to_those_who_knew_it(game):
    async def known(who, room):
        await game.type(game.gm, f"/gm room name:{room}")
        return (await old_button(game, who, room, "My result")).text

    assert "loose tile" not in await known(game.ida, "Scullery")
    assert "A false book" in await known(game.jon, "Library")
    assert "A hollow globe" in await known(game.ida, "Study")
    assert "globe" not in await known(game.jon, "Study")


async def test_the_find_that_waited_is_told_from_the_old_panel(game):
    (told,) = (await old_button(game, game.gm, "tower panel", "Tell the table (5)")).public
    assert (told.title, told.description) == ("Lark finds a trap", "A scythe")


async def test_the_find_that_waited_still_stops_an_attempt(game):
    (told,) = (await game.type(game.jon, "/force")).public
    assert (told.description, "nothing was tried" in told.footer) == ("A scythe", True)


async def test_rolling_again_works_out_a_swing_afresh(game):
    assert "2d6" in (await old_button(game, game.ida, "swing", "Roll again")).text
    await game.type(game.ida, "/character set st:19")
    again = await old_button(game, game.ida, "swing", "Roll again")
    assert ("3d6+2" in again.text, "cudgel" in again.text) == (True, True)


async def test_an_alert_that_waited_is_given_once(game):
    _, alert = (await game.type(game.gm, "/status", at=game.barrow)).cards
    assert (alert.private, "Falling sand" in alert.text) == (True, True)
    assert len((await game.type(game.gm, "/status", at=game.barrow)).cards) == 1


async def test_owed_cards_come_once_to_those_who_may_see_them(game):
    _, fatigue, roll = (await game.type(game.hal, "/status", at=game.mine)).cards
    assert ("spends 1 FP" in fatigue.text, "rockfall" in roll.text) == (True, True)
    _, hidden = (await game.type(game.gm, "/status", at=game.mine)).cards
    assert (hidden.private, "cave-in" in hidden.text) == (True, True)
    assert len((await game.type(game.hal, "/status", at=game.mine)).cards) == 1
