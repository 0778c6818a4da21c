"""Every word of a line arrives, and a key ends the text before it."""

import pytest

from bot.demo.client import Entered
from tests.options.typist import meanings
from tests.shapes import REGISTERED


@pytest.mark.parametrize("entered", [Entered.TYPED, Entered.ON_A_PHONE])
async def test_words_with_no_key_arrive(seated, entered):
    game = seated

    def enter(who, line):
        return game.type(who, line, entered=entered)

    hidden = await enter(game.alice, "/roll d20+2 hidden")
    assert "hidden roll" in hidden.title
    assert "d20+2" in (await game.press(game.gm, hidden, "GM view")).text
    forced = await enter(game.alice, "/force 20 with a crowbar, heavy lock")
    assert forced.numbers("Target") == (7,)
    grog = await enter(game.bob, "/character set Grog ST 14")
    assert (grog.title, grog.fields["Attributes"]) == ("Grog", "ST 14")
    for line in ("/door add Pantry stuck", "/door add Crypt stuck", "/door show Pantry"):
        await enter(game.gm, line)
    await enter(game.gm, "/door show Crypt")
    assert (await enter(game.gm, "/door open Pantry")).public[0].title == "Pantry opens"
    assert (await enter(game.gm, "/gm room Shrine")).title == "Shrine"


async def test_a_command_copied_from_discord_is_read_inside_its_own_line(game):
    card = await game.type(game.alice, "/force /force line:st:20 lock:heavy")
    assert card.numbers("Target") == (5,)


@pytest.mark.parametrize(
    ("typed", "text", "note"),
    [
        ("text: A cold altar note: The idol is a mimic", "A cold altar", "The idol is a mimic"),
        ("text:A cold altar, Note : A mimic", "A cold altar", "A mimic"),
        ("text = A cold altar note = A mimic", "A cold altar", "A mimic"),
        ("text:A cold altar. Notes: A mimic", "A cold altar.", "A mimic"),
        ('text:A 6" altar note:A 2" mimic', 'A 6" altar', 'A 2" mimic'),
        ('text:"It says note: keep out" note:A mimic', "It says note: keep out", "A mimic"),
    ],
)
async def test_a_key_ends_the_text_before_it(seated, typed, text, note):
    saved = await seated.type(seated.gm, f"/gm room name:Shrine {typed}")
    assert f"**Your note:** {note}" in saved.text
    (entered,) = (await seated.type(seated.gm, "/gm room Shrine")).public
    assert text in entered.text
    assert "mimic" not in entered.raw


async def test_a_key_after_a_note_is_not_lost_in_it(seated):
    card = await seated.type(seated.gm, "/door add name:Crypt note:Ghouls wait lock: heavy")
    assert ("Heavy lock" in card.text, card.fields["Your note"]) == (True, "Ghouls wait")


async def test_a_name_after_its_key_is_not_cut_unasked(seated):
    game = seated
    for line, offered in [
        ("/character set name:Grog crowbar", 2),
        ("/door add name:Crypt concealed room:7", 2),
    ]:
        assert len(meanings(await game.refused(game.type(game.gm, line)))) == offered
    card = await game.type(game.gm, "/door add name:Iron bars stuck:yes")
    assert card.title == "Prepared: Iron bars"


@pytest.mark.parametrize("key", ["name:", ""])
async def test_a_door_that_is_named_for_what_it_is_keeps_its_whole_name(seated, key):
    game = seated
    asked = await game.refused(game.type(game.gm, f"/door add {key}Iron bars"), "What holds")
    card = await game.choose(game.gm, asked, "Heavy metalwork")
    assert (card.title, "Heavy metalwork" in card.text) == ("Prepared: Iron bars", True)
    asked = await game.refused(game.type(game.gm, f"/door add {key}Cave opening room:7"))
    assert (await game.press(game.gm, asked, "No door")).title == "Prepared: Cave opening"
    assert (await game.type(game.gm, "/door add Cell, bars")).title == "Prepared: Cell"


@pytest.mark.parametrize("entered", [Entered.TYPED, Entered.PASTED])
async def test_what_is_stored_tells_a_name_from_a_name_and_an_option(seated, entered):
    game = seated
    await game.type(game.gm, '/door add "Iron bars" stuck:yes')
    await game.type(game.gm, "/door add Crypt stuck")
    card = await game.type(game.gm, "/door edit name:Iron bars dr:3", entered=entered)
    assert "Stuck door" in card.text
    card = await game.type(game.gm, "/door edit name:Crypt heavy lock", entered=entered)
    assert "Heavy lock" in card.text


async def test_a_value_that_another_key_could_take_is_refused_for_its_own_cause(seated):
    for line in ("/door add Tomb dr:-1", "/bash 2d cr dr:-1"):
        await seated.refused(seated.type(seated.gm, line), "`dr` takes", "0 to", "`-1`")


async def test_a_channel_is_taken_with_or_without_its_key(seated):
    for typed in ("#gm-only", "channel: #gm-only"):
        card = await seated.type(seated.gm, f"/gm settings {typed}")
        assert seated.table.gm_channel.mention in card.text
        await seated.type(seated.gm, "/gm settings delivery:button")
    await seated.refused(seated.type(seated.gm, "/gm settings channel:#gm-only"), "a space")


@pytest.mark.parametrize(
    ("name", "options"),
    [("force", {"st": "20", "hidden": "yes"}), ("roll", {"dice": "d20", "secret": "yes"})],
)
async def test_an_option_that_is_not_declared_is_refused(game, name, options):
    """A client may still have the commands of an earlier release."""
    assert not options.keys() <= REGISTERED[name].keys()
    sent = [{"name": key, "type": 3, "value": value} for key, value in options.items()]
    data = {"id": "1", "name": name, "type": 1, "options": sent}
    action = game._act(game.alice._dispatch_interaction(2, game.channel, data), ())
    await game.refused(action, "nothing was done")
