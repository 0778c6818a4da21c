"""The frozen mine of format 3 opens whole, and plays on. `tests/fixtures/mine.py` made it."""

import pytest

from bot.model.results import Part
from tests.fixtures.frozen import gm_views, old_button, thawed
from tests.fixtures.stage import logged_numbers
from tests.live.watching import panel, so_far

FROZEN = "format-3-full.db"


@pytest.fixture
async def game(tmp_path):
    async with thawed(FROZEN, tmp_path) as game:
        game.channel = game.mine
        yield game


def rows_in(game, table):
    return [line for line in game.dump() if line.startswith(f'INSERT INTO "{table}"')]


async def test_the_log_has_the_numbers_it_had(game):
    for who, then in game.shown["mine log"].items():
        # The missed cards were made after the numbers were taken.
        assert (await logged_numbers(game, getattr(game, who)))[: len(then)] == then


async def test_every_entry_has_its_gm_view(game):
    views = await gm_views(game, FROZEN, game.mine)
    assert all(view.title and view.private for view in views)
    text = "\n".join(view.text for view in views)
    for words in ("to hit", "The party listens", "still set", "set off", "Bad air", "1d burn"):
        assert words in text


async def test_the_live_card_goes_on_with_its_lines_and_terms(game):
    (card, *_) = (await old_button(game, game.hal, "iron door", "Try again")).public
    assert (card.numbers("Attempt"), "modifier −1" in card.text) == ((2,), True)
    lines = "\n".join(so_far(card))
    assert all(words in lines for words in ("Jet tries it", "Flint tries it", "A tripwire"))


async def test_a_retry_has_the_helpers_it_had(game):
    retry = await old_button(game, game.gus, "iron door", "Try again")
    assert (retry.numbers("Attempt"), "helpers +6" in retry.text) == ((2,), True)


async def test_the_trap_that_was_told_is_disarmed(game):
    game.dice.fallback = 2
    disarmed = await old_button(game, game.gus, "iron door", "Disarm")
    assert disarmed.title == "Flint: the trap on Iron door is disarmed"


async def test_the_panel_still_tells_refreshes_and_leads_on(game):
    (told,) = (await old_button(game, game.gm, "panel", "Tell the table")).public
    assert ("A silver seam" in told.text, "Chip at it" in told.text) == (True, False)
    # Refresh edits the message that it is on, so the old buttons need a private one.
    (old,) = (await game.type(game.gm, "/gm panel")).cards
    old.buttons = game.shown["buttons"]["panel"]
    await game.restart()
    await game.press_stale(game.gm, old, "Refresh")
    gallery = game.now(old)
    assert gallery.edited
    for words in ("Pit props creak", "The roof is sound", "base 20%", "trap sprung"):
        assert words in gallery.text
    old_choice = game.shown["panel's menu"]["Arch → Stope"][1]
    await game.refused(game.forge(game.gm, old_choice), "out of date")
    await game.choose(game.gm, old, "Arch → Stope")
    assert panel(game, at=game.mine).title == "Stope"


async def test_the_party_goes_through_an_open_door(game):
    await old_button(game, game.gm, "cage", "Go through")
    assert panel(game, at=game.mine).title == "Shaft"


async def test_a_described_room_is_read_out_and_its_note_is_not(game):
    (adit,) = (await game.type(game.gm, "/gm room name:Adit")).public
    assert ("Rails run into the dark" in adit.text, "Kobolds" in adit.raw) == (True, False)


async def test_a_door_has_its_other_name_and_opens_from_inside(game):
    await game.type(game.gm, "/gm room name:Magazine")
    assert (await game.type(game.gus, "/open door:Blast door")).title == "Flint: Blast door opens"


async def test_missed_cards_come_once_to_those_who_may_see_them(game):
    _, fatigue, roll = (await game.type(game.hal, "/status")).cards
    assert ("spends 1 FP" in fatigue.text, "rockfall" in roll.text) == (True, True)
    assert (fatigue.private, roll.private) == (False, False)
    _, hidden = (await game.type(game.gm, "/status")).cards
    assert (hidden.private, "cave-in" in hidden.text) == (True, True)
    (left,) = rows_in(game, "missed")  # At another table, a DM could not be delivered.
    assert str(game.mine.id) not in left


def test_the_numbers_of_a_missed_cards_parts_keep_their_meanings():
    released = ["PANEL", "GM", "NOTE_WAITS", "TABLE", "REVEAL", "NOTES", "FATIGUE", "UNDO"]
    assert [Part(number).name for number in range(1, 9)] == released


async def test_forgetting_takes_a_users_missed_cards_and_names(game):
    await game.press(game.hal, await game.type(game.hal, "/forget", at=game.barrow), "Yes")
    assert not [line for line in game.dump() if str(game.hal.id) in line or "Jet" in line]
    assert len(rows_in(game, "missed")) == 2  # The GM's.


async def test_erasing_takes_the_rooms_and_missed_cards(game):
    assert all(rows_in(game, table) for table in ("rooms", "missed"))
    await game.press(game.gm, await game.type(game.gm, "/gm erase"), "Yes")
    assert not [line for line in game.dump() if str(game.mine.id) in line]
