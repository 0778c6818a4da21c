"""A GM is asked before the table's first sight of a concealed door or of a GM's character."""

import pytest

from tests.game import faces

ASKED = "has not been shown"


@pytest.fixture
async def game_with_secrets(seated):
    """The party stands at Oak. It knows of neither the sliding panel nor the ogre."""
    for line in (
        "/door add name:Oak stuck:yes",
        "/door add name:Sliding panel lock:light concealed:yes room:Crypt",
        "/character set name:Ogre Chief st:18 dx:11 iq:9 fp:12 damage:2d cr",
    ):
        assert (await seated.type(seated.gm, line)).title
    await seated.type(seated.alice, "/character set name:Wren st:12")
    return seated


async def players_know_of(game, word):
    for line in ("/status", "/log"):
        await game.type(game.bob, line)
    return any(word in card.raw for card in game.seen_by(game.bob))


async def asked(game, action):
    """The answer must be a private question, which changes nothing. A panel is redrawn too."""
    before = game.dump()
    answer = await action
    (question,) = [card for card in answer.cards if ASKED in card.text]
    assert (answer.public, game.dump()) == ([], before)
    return question


@pytest.mark.sampled(every=3)
@pytest.mark.parametrize("choice", ["Keep it hidden", "Show the table"])
@pytest.mark.parametrize(
    "line",
    [
        "/check DX",
        "/check DX character:Og",
        "/contest first:ST second:12",
        "/force",
        "/pick",
        "/bash",
        "/open",
    ],
)
async def test_a_line_that_would_name_an_npc_is_asked_about(game_with_secrets, line, choice):
    game = game_with_secrets
    await game.type(game.gm, "/door edit name:Oak lock:heavy stuck:no")
    await game.type(game.gm, "/door show name:Oak")
    question = await asked(game, game.type(game.gm, line))
    answer = await game.press(game.gm, question, choice)
    assert any("Ogre Chief" in card.text for card in answer.cards)
    assert await players_know_of(game, "Ogre") == (choice == "Show the table")


@pytest.mark.parametrize("choice", ["Keep it hidden", "Show the table"])
async def test_so_is_a_press(game_with_secrets, choice):
    game = game_with_secrets
    (card,) = (await game.type(game.gm, "/door show name:Oak")).public
    question = await asked(game, game.press(game.gm, card, "Open it"))
    await game.press(game.gm, question, choice)
    assert await players_know_of(game, "Ogre") == (choice == "Show the table")
    await game.refused(game.press_stale(game.gm, question, choice), "has been answered")


async def test_so_is_a_form_and_its_answers_are_kept(game_with_secrets):
    game = game_with_secrets
    await game.type(game.gm, "/character set name:Wisp iq:14")
    (card,) = (await game.type(game.gm, "/door show name:Oak")).public
    form = await game.press(game.gm, card, "Force it")
    question = await asked(game, game.submit(game.gm, form, st="7"))
    (rolled,) = (await game.press(game.gm, question, "Show the table")).public
    assert ("Wisp" in rolled.text, "ST 7" in rolled.text) == (True, True)


async def test_an_npc_is_asked_about_once(game_with_secrets):
    game = game_with_secrets
    await game.press(game.gm, await game.type(game.gm, "/check DX"), "Show the table")
    assert (await game.type(game.gm, "/check IQ")).public


async def test_an_npc_who_takes_over_from_the_gm_in_person_is_asked_about(seated):
    game = seated
    assert (await game.type(game.gm, "/force st:12 lock:light")).public
    await game.type(game.gm, "/character set name:Ghoul st:14")
    await asked(game, game.type(game.gm, "/force"))
    assert not await players_know_of(game, "Ghoul")


@pytest.mark.parametrize("line", ["/check DX hidden:no", "/check DX character:ogre chief"])
async def test_a_gm_who_plainly_means_it_is_not_asked(game_with_secrets, line):
    (card,) = (await game_with_secrets.type(game_with_secrets.gm, line)).public
    assert "Ogre Chief" in card.text


async def test_one_question_names_all_that_is_new(game_with_secrets):
    game = game_with_secrets
    question = await asked(game, game.type(game.gm, "/force door:Sliding panel"))
    assert ("Ogre Chief" in question.text, "Sliding panel" in question.text) == (True, True)
    assert (await game.press(game.gm, question, "Show the table")).public


@pytest.mark.parametrize("choice", ["Keep it hidden", "Show the table"])
@pytest.mark.parametrize("by", ["line", "menu", "reveal"])
async def test_a_concealed_door_is_asked_about(game_with_secrets, by, choice):
    game = game_with_secrets
    if by == "line":
        action = game.type(game.gm, "/door show name:Slid")
    elif by == "menu":
        action = game.choose(game.gm, await game.type(game.gm, "/gm panel"), "Sliding panel")
    else:
        hidden = await game.type(game.gm, "/force door:Sliding panel hidden:yes", dice=faces(17))
        action = game.press(game.gm, hidden, "Reveal")
    await game.press(game.gm, await asked(game, action), choice)
    assert await players_know_of(game, "Sliding") == (choice == "Show the table")


@pytest.mark.parametrize("name", ["sliding panel", "Oa"])
async def test_a_whole_name_or_a_door_in_plain_sight_is_shown_at_once(game_with_secrets, name):
    assert (await game_with_secrets.type(game_with_secrets.gm, f"/door show name:{name}")).public


async def test_an_npcs_fp_are_private(game_with_secrets):
    game = game_with_secrets
    await game.type(game.gm, "/check DX hidden:no")
    for line in ("/fp change:-8", "/rest", "/undo"):
        assert not (await game.type(game.gm, line)).public
    assert "4/12" in (await game.type(game.gm, "/status")).text
    assert not await players_know_of(game, "/12")


async def test_a_hireling_in_the_party_tires_in_public(game_with_secrets):
    game = game_with_secrets
    await game.type(game.gm, "/gm roster add:Ogre Chief")
    assert (await game.type(game.gm, "/fp change:-8")).public
    assert "4/12" in (await game.type(game.bob, "/status")).text


async def open_a_door_behind_the_party(game, roll):
    """Wren fails at Gate and the party moves on. The ogre then tries it, hidden."""
    await game.type(game.gm, "/door add name:Gate lock:light room:Hall")
    await game.type(game.gm, "/gm room name:Hall")
    await game.type(game.alice, "/force door:Gate", dice=faces(17))
    await game.type(game.gm, "/gm room name:Crypt")
    return await game.type(game.gm, "/force door:Gate hidden:yes", dice=faces(roll))


async def gate_in_status(game, who):
    lines = (await game.type(who, "/status")).description.splitlines()
    return next(line for line in lines if "Gate" in line)


@pytest.mark.parametrize(("roll", "really"), [(3, "open"), (17, "shut")])
async def test_a_door_behind_the_party_stays_as_they_last_saw_it(game_with_secrets, roll, really):
    game = game_with_secrets
    await open_a_door_behind_the_party(game, roll)
    assert "shut" in await gate_in_status(game, game.bob)
    assert really in await gate_in_status(game, game.gm)
    await game.refused(game.type(game.alice, "/force door:Gate"), "moved on")
    assert (await game.type(game.alice, "/undo")).public
    assert not any("is open" in card.text for card in game.seen_by(game.bob))


@pytest.mark.parametrize("by", ["return", "reveal"])
async def test_they_learn_that_it_is_open_by_going_back_or_being_told(game_with_secrets, by):
    game = game_with_secrets
    hidden = await open_a_door_behind_the_party(game, 3)
    if by == "reveal":
        await game.press(game.gm, hidden, "Reveal")
    else:
        await game.type(game.gm, "/gm room name:Hall")
        await game.type(game.gm, "/gm room name:Crypt")
    assert "open" in await gate_in_status(game, game.bob)


async def test_an_npc_whom_the_table_has_not_met_cannot_be_named_as_a_helper(game_with_secrets):
    game = game_with_secrets
    line = "/force st:12 lock:heavy helpers:Ogre Chief"
    await game.refused(game.type(game.alice, line), "Nobody in the party")
