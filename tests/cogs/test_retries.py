"""A retry repeats an attempt's terms with the character as it is now, by button or by command."""

import pytest


@pytest.fixture(params=["button", "command"])
def retry(request, seated):
    seated.dice.fallback = 6

    def retry(card, command, who=seated.alice):
        if request.param == "button":
            return seated.press(who, card, "Try again")
        return seated.type(who, command)

    return retry


async def behind(game, card):
    return await game.press(game.gm, card, "GM view")


async def test_a_corrected_character_is_used(seated, retry):
    await seated.type(seated.alice, "/character set name:Wren st:20 crowbar")
    card = await seated.type(seated.alice, "/force lock:light")
    await seated.type(seated.alice, "/character set st:12 crowbar:no")
    card = await retry(card, "/force")
    assert (card.numbers("Target"), "crowbar" in card.description) == ((11,), False)


@pytest.mark.parametrize(
    ("line", "saved", "now"),
    [
        ("/force st:20 lock:light", "st:12", "ST 12"),
        ("/pick skill:11", "skills:Lockpicking 16", "Lockpicking 16"),
        ("/bash damage:1d cr", "damage:2d cut", "2d cut"),
        ("/feat kind:bars strength:+1", "strength:+2", "Strength +2"),
    ],
)
async def test_what_is_saved_replaces_what_was_typed_for_want_of_it(
    seated, retry, line, saved, now
):
    card = await seated.type(seated.alice, line)
    await seated.type(seated.alice, f"/character set {saved}")
    assert now in (await retry(card, line.split()[0])).description


@pytest.mark.parametrize(
    ("line", "saved", "kept"),
    [
        ("/force st:21 lock:light", "st:12", "ST 21"),
        ("/pick skill:11 modifier:+1", "skills:Lockpicking 16", "11 · retry −1 · modifier +1"),
        ("/bash damage:1d cr blows:2 modifier:+1", "damage:2d cut", "1d cr · modifier +1"),
        ("/feat kind:bars strength:+1 modifier:+3", "strength:+2", "+1 adds 5 · modifier +3"),
    ],
)
async def test_a_stat_typed_over_a_saved_one_is_kept_at_that_door(seated, retry, line, saved, kept):
    await seated.type(seated.alice, f"/character set {saved}")
    card = await seated.type(seated.alice, line)
    await seated.restart()
    card = (await retry(card, line.split()[0])).public[-1]
    assert (kept in card.description, card.numbers("Attempt")) == (True, (2,))


async def test_helpers_modifier_and_hiding_are_kept(seated, retry):
    game = seated
    card = await game.type(game.alice, "/force st:20 lock:heavy helpers:12 modifier:-2 hidden:yes")
    card = await retry(card, "/force")
    assert ("Roll" in card.fields, "helpers" in card.text) == (False, False)
    view = await behind(game, card)
    assert "helpers +3 · heavy lock −15 · retry −1 · modifier −2" in view.text


async def test_helpers_are_as_they_stand_now(seated, retry):
    game = seated
    await game.type(game.bob, "/character set name:Orm st:10 fp:10")
    card = await game.type(game.alice, "/force st:20 lock:heavy helpers:Orm")
    await game.type(game.bob, "/character set st:20")
    card = await retry(card, "/force")
    assert "helpers +4" in card.description
    await game.type(game.bob, "/fp -20")
    await game.refused(retry(card, "/force"), "Orm cannot help", "helpers:none")
    await game.type(game.bob, "/character delete Orm")
    await game.refused(retry(card, "/force"), "left the party")
    alone = await game.type(game.alice, "/force helpers:none")
    assert alone.numbers("Target", "Attempt") == (3, 3)


async def test_a_gms_hidden_attempt_is_retried_behind_the_screen(seated, retry):
    game = seated
    await game.type(game.alice, "/force st:20 lock:heavy")
    await game.type(game.gm, "/door add name:Lair lock:average")
    card = await game.type(game.gm, "/force st:25 door:Lair character:Ogre modifier:-3 hidden:yes")
    assert "modifier −3" in (await game.type(game.gm, "/odds character:Ogre")).text
    card = await retry(card, "/force character:Ogre", game.gm)
    assert (card.public, "Lair" in card.title, card.numbers("Target")) == ([], True, (11,))


@pytest.mark.parametrize(("who", "line"), [("alice", ""), ("gm", "character:Wren hidden:no")])
async def test_a_gms_hidden_terms_never_reach_an_open_retry(seated, who, line):
    game = seated
    await game.type(game.alice, "/character set name:Wren st:25")
    await game.type(game.alice, "/force lock:heavy modifier:+1")
    await game.type(game.gm, "/force character:Wren modifier:-4 helpers:30 hidden:yes")
    odds = await game.type(game.alice, "/odds")
    (card,) = (await game.type(getattr(game, who), f"/force {line}")).public
    for text in (odds.text, card.description):
        assert ("modifier +1" in text, "helpers" in text) == (True, False)


async def test_a_new_secret_character_takes_over_no_hidden_attempt_of_a_known_one(seated):
    game = seated
    await game.type(game.gm, "/force st:20 lock:heavy")
    await game.type(game.gm, "/force hidden:yes")
    await game.type(game.gm, "/character set name:Dragon st:20")
    answer = await game.type(game.gm, "/force")
    assert ("Dragon" in (await game.type(game.alice, "/status")).text) == bool(answer.public)


async def test_what_a_gm_with_a_screen_types_for_a_player_stays_behind_it(seated):
    game = seated
    await game.type(game.gm, "/gm settings screen:yes")
    await game.type(game.alice, "/force st:20 lock:heavy")
    assert (await game.type(game.gm, "/force character:Alice")).public
    assert not (await game.type(game.gm, "/force character:Alice modifier:+4")).public


async def test_a_gm_with_a_screen_makes_no_open_retry_at_a_door_left_behind(seated):
    game = seated
    for name, room in ("Gate", "Hall"), ("Hatch", "Cellar"):
        await game.type(game.gm, f"/door add name:{name} lock:vault room:{room}")
    await game.type(game.gm, "/gm room name:Hall")
    assert (await game.type(game.alice, "/force st:20 door:Gate")).public
    await game.type(game.gm, "/gm room name:Cellar")
    await game.type(game.gm, "/gm settings screen:yes")
    card = await game.type(game.gm, "/force door:Gate character:Alice")
    assert (card.public, "Gate" in card.title) == ([], True)


async def test_a_line_changes_only_what_it_gives_unless_it_gives_the_main_stat(seated):
    game = seated
    await game.type(game.alice, "/force st:22 lock:heavy helpers:12 modifier:-2 hidden:yes")
    for line, working in {
        "crowbar hidden:no": "helpers +3 · crowbar +2 · heavy lock −15 · retry −1 · modifier −2",
        "modifier:0": "ST 22 · helpers +3 · crowbar +2 · heavy lock −15 · retry −2",
        "st:22 lock:heavy": "ST 22 · heavy lock −15 · retry −3",
    }.items():
        assert (await game.type(game.alice, f"/force {line}")).description.endswith(working)


async def test_undo_takes_back_the_terms_too(seated):
    game = seated
    await game.type(game.alice, "/force st:22 lock:heavy modifier:+1")
    await game.type(game.alice, "/force modifier:-2 helpers:20")
    await game.type(game.alice, "/undo")
    assert (await game.type(game.alice, "/force")).numbers("Target") == (7,)


async def test_a_hidden_retry_needs_a_gm(seated, retry):
    game = seated
    card = await game.type(game.alice, "/force st:20 lock:heavy hidden:yes")
    await game.press(game.gm, await game.type(game.gm, "/gm remove who:GM"), "Yes")
    await game.refused(retry(card, "/force"), "hidden:no")
    assert "Opens" in (await game.type(game.alice, "/odds")).text
