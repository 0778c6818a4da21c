"""A bare command asks for what it lacks, in a form or a menu."""

import pytest

from bot.cards.settings import SETTING_CHANGES
from bot.dispatch.cog import LINE, slash_commands
from tests.options.typist import meanings
from tests.shapes import REGISTERED

EXAMPLES = {
    name: options[LINE].description.removeprefix("Such as ")
    for name, options in REGISTERED.items()
    if LINE in options
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_discords_hint_is_a_line_that_is_read_at_once_and_fits_a_phone(name):
    options = slash_commands()[name].extras["options"]
    first = next(iter(options.declared))
    assert options({first: EXAMPLES[name]}).given
    assert len(REGISTERED[name][LINE].description) <= 40


async def test_a_line_that_lacks_a_stat_is_finished_by_a_form(game):
    before = game.dump()
    asked = await game.type(game.alice, "/force heavy lock, crowbar -1")
    assert list(asked.form.inputs) == ["st", "skill", "lifting", "fp"]
    assert game.dump() == before
    card = await game.submit(game.alice, asked, st="20")
    assert (card.private, card.numbers("Target")) == (False, (6,))
    assert (await game.type(game.alice, "/force")).numbers("Target", "Attempt") == (5, 2)


async def test_a_bare_force_is_a_menu_and_a_form_and_then_only_a_menu(game):
    doors = await game.refused(game.type(game.alice, "/force"), "Which door?")
    assert len(doors.menu) == 16
    await game.choose(game.alice, doors, "Vault lock")  # And cancels the form.
    asked = await game.choose(game.alice, doors, "Average lock")
    card = await game.submit(game.alice, asked, st="20")
    assert (card.private, card.numbers("Target")) == (False, (10,))

    for label in doors.menu:
        doors = await game.type(game.alice, "/force new")
        card = await game.choose(game.alice, doors, label)
        assert label.lower() in card.title


async def test_once_a_door_is_open_the_menu_offers_the_next(game):
    await game.type(game.alice, "/force 20 stuck", dice=[1, 2, 3])
    doors = await game.refused(game.type(game.alice, "/force"), "already open")
    card = await game.choose(game.alice, doors, "Heavy lock")
    assert card.numbers("Target", "Attempt") == (5, 1)


async def test_a_feat_that_names_no_door_has_a_button_for_each(game):
    for label in ("Stuck", "Locked", "Bars"):
        doors = await game.refused(game.type(game.alice, "/feat 16 new"), "Which door?")
        assert "Strength +2" in (await game.press(game.alice, doors, label)).text


async def test_a_form_keeps_a_line_hidden_and_rolls_it_once(seated):
    game = seated
    asked = await game.type(game.alice, "/force stuck hidden")
    card = await game.submit(game.alice, asked, st="12")
    assert "Target" not in card.fields
    form_id = asked.result.modal["custom_id"]
    await game.refused(game.forge(game.alice, form_id, {"st": "12"}), "has been answered")


async def test_a_refused_form_comes_back_and_still_finishes_its_line(game):
    asked = await game.type(game.alice, "/bash new blows:2")
    refused = await game.refused(game.submit(game.alice, asked, damage="sw+2 cut"))
    again = await game.press(game.alice, refused, "Back to the form")
    assert (await game.submit(game.alice, again, st="14")).public


async def test_a_gms_form_can_end_in_the_question_of_first_sight(seated):
    game = seated
    await game.type(game.gm, "/character set Ogre dx:10")
    asked = await game.type(game.gm, "/force stuck")
    question = await game.submit(game.gm, asked, st="12")
    assert meanings(question) == ["Keep it hidden", "Show the table"]
    (card,) = (await game.press(game.gm, question, "Show the table")).public
    assert card.numbers("Target") == (12,)


async def test_character_set_alone_opens_a_form_with_what_is_saved(game):
    asked = await game.type(game.alice, "/character set")
    card = await game.submit(game.alice, asked, name="Grog", st="14", skill="+1", crowbar="yes")
    assert card.title == "Grog"
    await game.submit(game.alice, await game.type(game.alice, "/character set"), st="16")
    card = await game.type(game.alice, "/force stuck")
    assert (card.title[:4], card.numbers("Target")) == ("Grog", (19,))


async def test_at_an_old_school_table_it_asks_for_abilities(seated):
    game = seated
    await game.type(game.gm, "/gm settings system:old-school")
    await game.submit(game.alice, await game.type(game.alice, "/character set"), strength="16")
    await game.submit(game.alice, await game.type(game.alice, "/character set"), wisdom="+1")
    assert "Strength +2" in (await game.type(game.alice, "/feat stuck")).text


async def test_every_choice_of_the_settings_menu_changes_the_card_in_place(seated):
    game = seated
    card = await game.type(game.gm, "/gm settings")
    assert "Play GURPS" not in card.menu
    for label in reversed(SETTING_CHANGES):
        before = game.now(card)
        if label in before.menu:
            await game.choose(game.gm, card, label)
            assert game.now(card).description != before.description, label
        assert label not in game.now(card).menu
