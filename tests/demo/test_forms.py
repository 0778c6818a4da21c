import pytest

from bot.demo.client import Mistyped
from tests.demo.sample_forms import add_forms

UNTOUCHED = {"name": "Crypt", "note": "Ghouls", "lock": ["light"], "metal": False}


async def test_words_fill_every_kind_of_blank_and_the_rest_keep_their_defaults(game):
    submitted = await add_forms(game.table)
    for answers, changed in [
        ({}, {}),
        ({"lock": "heavy", "metal": "yes"}, {"lock": ["heavy"], "metal": True}),
        ({"lock": "Heavy, with bands"}, {"lock": ["heavy"]}),
        ({"lock": "", "note": "", "metal": False}, {"lock": [], "note": ""}),
        ({"lock": "hea"}, {"lock": ["heavy"]}),
    ]:
        await game.submit(game.gm, await game.type(game.gm, "/blanks"), name="Crypt", **answers)
        assert submitted.pop() == UNTOUCHED | changed


async def test_a_form_that_discord_would_not_send_is_not_sent(game):
    submitted = await add_forms(game.table)
    asked = await game.type(game.gm, "/blanks")
    for answers, cause in [
        ({"name": ""}, "“Name” is required"),
        ({"lock": "huge"}, "one of: Light; Heavy"),
        ({"lock": ["light", "heavy"]}, "one of: Light; Heavy"),
        ({"note": "x" * 4001}, "at most 4000"),
        ({"metal": "maybe"}, "yes or no"),
        ({"colour": "red"}, "has no colour"),
    ]:
        with pytest.raises(Mistyped, match=cause):
            await game.submit(game.gm, asked, **{"name": "Crypt"} | answers)
    assert not submitted
