"""A room looks the same with no secrets, one or five, and with or without a concealed door."""

from itertools import product

import pytest

from bot.cards.card import Action
from tests.game import new_game
from tests.paired import dungeon, prying
from tests.paired.campaign import take_characters
from tests.paired.moves import sensing_luck
from tests.paired.ways import luck
from tests.paired.world import World, assert_alike, button_for, buttons_on, ref_of


async def explore(world, secrets, concealed):
    (alice, bob), gm, secret = world.players, world.gm, world.secret
    await world.act(gm, "/gm claim")
    await take_characters(world)
    await world.behind(f"/gm settings system:{world.system} tell:{world.tell}")
    if concealed:  # It sorts between the other two.
        await world.behind("/door add name:Gateway lock:heavy room:Hall, Attic concealed:yes")
    for name in ("Gate", "Well"):
        await world.behind(f"/door add name:{name} lock:heavy room:Hall")
    for name in dungeon.FEATURES[:secrets]:
        await world.behind(f"/gm secret {dungeon.feature(secret, name, 'Hall')}")

    (room,) = (await world.act(gm, "/gm room Hall")).public
    for button in buttons_on(room):
        await world.press(alice, room, button, sensing_luck(world, alice, hidden=True))
    await world.forge(alice, Action.DOOR, ref_of(room), 2)
    await world.behind("/gm party search", luck(secret, None))
    searches = [
        await world.act(alice, "/search", sensing_luck(world, alice, hidden=True)),
        await world.act(alice, "/search hidden:no", sensing_luck(world, alice, hidden=False)),
        await world.act(world.carol, "/search", luck(secret, True)),
    ]
    behind = await world.press_behind(searches[-1], Action.GM_VIEW)
    if note := button_for(behind, Action.NOTE, max(secrets + concealed - 1, 0)):
        await world.press_behind(behind, note)
    for card in searches:
        for button in buttons_on(card):
            await world.press(alice, card, button)
    for action, which in product([Action.TELL_OTHERS, Action.TELL, Action.NOTE_FORM], [0, 1, 5]):
        await world.forge(bob, action, ref_of(searches[-1]), which)
    for command, key in prying.all_questions(world.game):
        if key in ("door", "room") or (key == "name" and "character" not in command):
            await prying.ask(world, bob, command, key, "Gatewa")
    for command, key in prying.name_suggestions(world.game):
        await world.suggest(bob, command, key)
    await world.act(bob, "/door export")
    await world.look_back()


async def explored(folder, seed, secrets, concealed):
    async with new_game(folder / f"{secrets} {concealed}") as game:
        world = World(game, seed, f"{secrets} {concealed}")
        await explore(world, secrets, concealed)
    return world


@pytest.mark.parametrize("seed", [0, 3], ids=["gurps, tell:gm", "old-school, tell:auto"])
@pytest.mark.slow
async def test_rooms_look_alike(tmp_path, seed):
    empty, *others = [await explored(tmp_path, seed, *each) for each in product([0, 1, 5], [0, 1])]
    for other in others:
        assert_alike(empty, other)
    assert len({tuple(world.gm_saw) for world in (empty, *others)}) == 6
