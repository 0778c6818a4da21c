import re

from bot.table.actors import MOST_NAMES
from tests.game import HEAVY, faces


async def roster(game, options=""):
    return re.findall(
        r"\*\*(.+?)\*\*", (await game.type(game.gm, f"/gm roster {options}")).description
    )


async def test_the_party_is_all_that_players_have_chosen_or_rolled_with(seated):
    game = seated
    await game.type(game.alice, "/character set name:Vryce st:14")
    await game.type(game.alice, "/force st:11 stuck character:Porter")
    await game.type(game.bob, "/roll 3d")
    await game.type(game.gm, f"{HEAVY} character:Ogre")
    assert await roster(game) == ["Porter", "Vryce"]
    assert await roster(game, "add:Ogre remove:Porter") == ["Ogre", "Vryce"]
    await game.type(game.alice, "/force character:Porter")
    rolled = await game.type(game.gm, "/gm party roll:st")
    assert [name for name in ("Ogre", "Porter", "Vryce") if name in rolled.text] == [
        "Ogre",
        "Vryce",
    ]
    await game.refused(game.type(game.gm, "/gm roster remove:Vryce, Porter"), "not in the party")


async def test_a_gm_rolls_for_an_absent_player(seated):
    game = seated
    await game.type(game.alice, "/character set name:Vryce the Bold st:20 dx:13 fp:12")
    await game.type(game.alice, "/force lock:heavy")
    card = await game.type(game.gm, "/force character:vryce")
    assert (card.title.startswith("Vryce the Bold"), card.numbers("Target", "Attempt")) == (
        True,
        (4, 2),
    )
    check = await game.type(game.gm, "/check target:DX character:Vryce the Bold")
    assert ["Rolled by GM" in each.text for each in (card, check)] == [True, True]
    assert (await game.press(game.alice, card, "Try again")).numbers("FP spent") == (2,)
    await game.refused(game.type(game.bob, "/force character:Vryce the Bold"), "new here")


async def test_the_limit_on_names(game):
    for number in range(MOST_NAMES):
        await game.type(game.alice, f"/check target:12 character:Rat{number}x")
    await game.refused(game.type(game.alice, "/check target:12 character:One more"), "150")
    assert (await game.type(game.bob, "/check target:12 character:One more")).public


async def test_a_feat_asks_once_for_strength_and_never_takes_st_for_it(game):
    await game.type(game.alice, "/character set name:Orm st:8")
    asked = await game.type(game.alice, "/feat kind:stuck")
    assert (await game.submit(game.alice, asked, strength="16")).numbers("Chance") == (45,)
    assert (await game.type(game.alice, "/feat locked")).numbers("Chance") == (30,)


async def test_a_hidden_check_can_be_revealed_without_its_level(seated):
    game = seated
    behind = await game.type(
        game.gm, "/check target:Stealth 14 modifier:+3 hidden:yes", dice=faces(9)
    )
    (card,) = (await game.press(game.gm, behind, "Reveal the result alone")).public
    assert (card.title.endswith("succeeds"), list(card.fields)) == (True, ["Roll"])
    logged = (await game.type(game.alice, "/log")).description.partition("<t:")[0]
    assert not re.search("14|17|8", card.text + logged)
    assert (await game.press(game.gm, behind, "Reveal")).numbers("Target") == (17,)


async def test_a_gm_undoes_what_they_did_for_a_player(seated):
    game = seated
    await game.type(game.alice, "/character set name:Vryce st:20 fp:12")
    for line in (f"{HEAVY} character:Ogre", "/force character:Vryce", "/fp change:-2 who:party"):
        await game.type(game.gm, line)
    undone = [(await game.type(game.gm, "/undo")).text for _ in range(3)]
    assert ["Vryce" in each for each in undone] == [True, True, False]
    assert ("12/12" in undone[0], "Ogre" in undone[2]) == (True, True)


async def test_a_gms_hidden_npc_is_not_the_hireling_of_the_same_name(seated):
    game = seated
    await game.type(game.alice, "/force st:11 stuck character:Guard")
    for _ in range(2):
        await game.type(game.gm, "/force st:25 lock:heavy character:Guard hidden:yes")
    card = await game.type(game.alice, "/force stuck:yes new:yes character:Guard")
    assert card.numbers("Target", "FP spent") == (11, 0)
