"""The frozen dungeon of format 2 opens whole, and plays on. `tests/fixtures/barrow.py` made it."""

import pytest

from tests.fixtures.frozen import as_frozen, gm_views, old_button, thawed
from tests.fixtures.stage import logged_numbers
from tests.game import faces

FROZEN = "format-2-full.db"


@pytest.fixture
async def game(tmp_path):
    async with thawed(FROZEN, tmp_path) as game:
        game.channel = game.barrow
        yield game


async def test_the_log_has_the_numbers_it_had(game):
    for who, numbers in game.shown["barrow log"].items():
        # Moth is since forgotten, and the trap was sprung after the numbers were taken.
        then = [["Someone" if name == "Moth" else name, *rest] for name, *rest in numbers]
        *now, sprung = await logged_numbers(game, getattr(game, who))
        assert (now, sprung[:2]) == (then, ["Wren", "6"])


async def test_every_entry_has_its_gm_view(game):
    views = await gm_views(game, FROZEN, game.barrow)
    assert all(view.title and view.private for view in views)
    text = "\n".join(view.text for view in views)
    for words in ("Snoring", "A needle", "the panelling", "Press the rose", "Axe", "Coin 1"):
        assert words in text


async def test_the_dungeon_stands_as_it_stood(game):
    hall = await game.type(game.gm, "/gm room")
    assert hall.title == "Hall"
    for words in (
        "−1 to pick, DR 12, HP 60, ablative, −2 to find the trap",
        "open, unlocked, 39 HP lost, 11 DR lost, trap disarmed",
        "concealed (−1 to find), open",
        "cannot be picked",
        "+1 to find, found",
        "Twist it",
    ):
        assert words in hall.text
    settings = (await game.type(game.gm, "/gm settings")).text
    assert ("**1 in 6**" in settings, "`tell` **auto**" in settings) == (True, True)


async def test_the_party_is_as_it_was(game):
    roster = (await game.type(game.gm, "/gm roster")).text
    assert [name in roster for name in ("Wren", "Porter", "Lich")] == [True, True, False]
    assert (await game.type(game.dana, "/check Block")).numbers("Target") == (11,)
    assert "25%" in (await game.type(game.eli, "/character show name:Tyb")).text
    assert (await game.type(game.eli, "/pick new character:Rook")).numbers("Target") == (4,)


async def test_the_alert_that_waited_is_given_once(game):
    _, alert = (await game.type(game.gm, "/status")).cards
    assert (alert.private, "Falling sand" in alert.text) == (True, True)
    assert len((await game.type(game.gm, "/status")).cards) == 1


async def test_attempts_go_on_by_the_buttons_that_were_posted(game):
    pick = await old_button(game, game.dana, "pick", "Try again")
    assert pick.numbers("Score", "Attempt") == (12, 2)
    assert "tries to pick it: rolled 15" in pick.fields["So far"]
    bash = await old_button(game, game.dana, "bash", "Try again")
    assert ("Slab" in bash.title, "Axe" in bash.text, bash.numbers("Attempt")) == (True, True, (2,))


async def test_a_rooms_card_still_leads_to_its_doors(game):
    (door,) = (await old_button(game, game.eli, "hall", "Slab")).public
    assert ("Slab" in door.title, "vault" in door.text.lower()) == (True, False)
    assert "Slab" in (await game.type(game.dana, "/force")).title


async def test_finds_are_known_as_far_as_they_were_told(game):
    notes = await old_button(game, game.dana, "hall search", "My result")
    known = [words in notes.text for words in ("candlestick", "Press the rose", "Twist it")]
    assert known == [True, True, False]
    (told,) = (await old_button(game, game.gm, "hall finds", "Tell the table")).public
    assert ("candlestick" in told.text, "Twist it" in told.text) == (True, False)
    (works,) = (await old_button(game, game.gm, "hall finds", "Tell how it works (2)")).public
    assert "Lift the lid" in works.text


async def test_an_attempt_and_the_gms_word_can_be_undone(game):
    assert "picks Hatch" in (await game.type(game.dana, "/undo")).text
    assert "opens Panel" in (await game.type(game.gm, "/undo")).text
    status = await game.type(game.gm, "/status")
    assert ("**Panel**: shut" in status.text, "Falling sand" in repr(status)) == (True, False)
    again = await game.type(game.dana, "/pick door:Hatch", dice=faces(6))
    assert again.numbers("Attempt") == (1,)


async def test_a_forgetting_that_was_cut_short_is_finished(game):
    with as_frozen(FROZEN) as connection:
        assert any("Moth" in line for line in connection.iterdump())
    assert not [line for line in game.dump() if "Moth" in line or str(game.fay.id) in line]
