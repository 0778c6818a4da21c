"""What a door's card shows before the door is tried, and after a hidden roll."""

from itertools import product
from types import SimpleNamespace

import pytest

from bot.cards.card import Action
from tests.game import new_game
from tests.paired.campaign import take_characters
from tests.paired.ways import luck
from tests.paired.world import World, assert_alike, button_for, first_difference, ref_of

SEEDS = {
    0: "gurps, tell:gm",
    2: "gurps, tell:auto",
    1: "old-school, tell:gm",
    3: "old-school, auto",
}
HELD = ["lock:vault metal:vault", "stuck:yes", "bar:light", "kind:bars", "lock:light inside:Crypt"]
FREE = ["kind:plain", "lock:vault inside:Hall"]


def in_each_game():
    """Parametrize a test by seed, and leave all but the first to the slow run."""
    marks = [(), *[pytest.mark.slow] * len(SEEDS)]
    each = zip(SEEDS.items(), marks, strict=False)
    params = [pytest.param(seed, id=name, marks=mark) for (seed, name), mark in each]
    return pytest.mark.parametrize("seed", params)


async def come_to_the_gate(world, made_of):
    """Return the room's card and the door's. The GM has a live panel."""
    await world.act(world.gm, "/gm claim")
    await take_characters(world)
    settings = f"system:{world.system} method:{world.method} tell:{world.tell} noise:yes"
    await world.behind(f"/gm settings {settings}")
    assert (await world.behind(f"/door add name:Gate room:Hall, Crypt {made_of}")).title
    (room,) = (await world.act(world.gm, "/gm room Hall")).public
    (door,) = (await world.press(world.game.alice, room, Action.DOOR)).public
    return room, door


async def do_all_but_try_it(world, door):
    alice, bob = world.players
    for who, action in ((alice, Action.LISTEN), (bob, Action.TRAPS)):
        (door,) = (await world.press(who, door, action, luck(world.secret, None))).public
    for action in (Action.GO, Action.DISARM_ROLL, Action.GO_THROUGH, Action.GM_VIEW):
        await world.forge(alice, action, ref_of(door))
    for line in ("/odds st:12 door:Gate effort:+2 will:12", "/odds strength:0", "/door show Gate"):
        await world.act(bob, line)
    for line in ("/odds", "/status", "/log", "/undo"):
        await world.act(alice, line)
    await world.suggest(alice, "open", "door")
    return door


@in_each_game()
async def test_until_it_is_tried_a_plain_door_looks_like_a_vault(tmp_path, seed):
    doors = [*HELD, *FREE] if seed else [*HELD[:2], *FREE[:1]]
    untried, tried = {}, {}
    for number, made_of in enumerate(doors):
        async with new_game(tmp_path / str(number)) as game:
            world = tried[made_of] = World(game, seed, made_of)
            _, door = await come_to_the_gate(world, made_of)
            door = await do_all_but_try_it(world, door)
            untried[made_of] = copy_of(world)
            answer = await world.press(game.bob, door, Action.TRY)
            assert bool(button_for(answer, Action.GO)) == (made_of in FREE)
            await world.look_back()
    vault = doors[0]
    for made_of in doors[1:]:
        assert_alike(untried[vault], untried[made_of], made_of)
        assert bool(first_difference(tried[vault], tried[made_of])) == (made_of in FREE), made_of


def copy_of(world):
    """What its players have seen so far."""
    return SimpleNamespace(seen=[*world.seen])


async def look_about(world, prepared, hits):
    """Every hidden roll that can find something. Carol's results are her own."""
    (alice, bob), carol, game = world.players, world.carol, world.game
    secrets = "sound:Snoring trap:A needle" if prepared else ""
    room, door = await come_to_the_gate(world, f"lock:vault {secrets}")
    if prepared:
        await world.behind("/gm secret feature:Rubies room:Hall")
        await world.behind("/door add name:Hatch room:Hall concealed:yes")
    # With `tell:auto` a player is rightly told of their own find.
    own_hits = hits and not (prepared and world.tell == "auto")
    for card, action in ((door, Action.LISTEN), (door, Action.TRAPS), (room, Action.SEARCH)):
        await world.press(carol, card, action, luck(world.secret, hits))
        (now,) = (await world.press(alice, card, action, luck(world.secret, own_hits))).public
        for player in (alice, bob):
            await world.press(player, now, Action.MY_RESULT)
    await world.act(bob, "/listen", luck(world.secret, own_hits))
    for roll in ("listen", "traps", "search"):
        await world.behind(f"/gm party {roll}", luck(world.secret, hits))
    (door,) = (await world.press(bob, door, Action.TRAPS, luck(world.secret, own_hits))).public
    await world.forge(alice, Action.DISARM_ROLL, ref_of(door))
    await world.press(alice, door, Action.MY_RESULT)
    await world.act(game.alice, "/undo")
    await world.look_back()
    assert bool(button_for(await world.panel(), Action.TELL)) == (prepared and hits)


@in_each_game()
async def test_a_hit_looks_like_a_miss(tmp_path, seed):
    worlds = []
    for prepared, hits in product([False, True], repeat=2):
        if seed or prepared == hits:
            async with new_game(tmp_path / f"{prepared} {hits}") as game:
                worlds.append(World(game, seed, f"{prepared} {hits}"))
                await look_about(worlds[-1], prepared, hits)
    for other in worlds[1:]:
        assert_alike(worlds[0], other)


async def walk_into_a_trap(world, *, hit, decision):
    """Alice checks the gate and Bob opens it. Return what players had seen before he did."""
    alice, bob = world.players
    _, door = await come_to_the_gate(world, "kind:plain trap:A needle")
    (door,) = (await world.press(alice, door, Action.TRAPS, luck(world.secret, hit))).public
    if hit and decision:
        await world.press_behind(await world.panel(), decision)
    for line in ("/odds", "/status", "/log", "/undo"):
        await world.act(alice, line)
    await world.press(bob, door, Action.MY_RESULT)
    if decision is not Action.NOTE:
        await world.press(alice, door, Action.MY_RESULT)
    (door,) = (await world.press(bob, door, Action.LISTEN, luck(world.secret, None))).public
    before = copy_of(world)
    await world.press(bob, door, Action.TRY)
    await world.look_back()
    return before


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("decision", [None, Action.NOT_HERE, Action.NOTE])
async def test_a_found_trap_looks_like_a_miss_until_it_stops_someone(tmp_path, seed, decision):
    """Only its finder could tell that a note was passed, and here she does not look."""
    worlds, before = [], []
    for hit in False, True:
        async with new_game(tmp_path / str(hit)) as game:
            worlds.append(World(game, seed, str(hit)))
            before.append(await walk_into_a_trap(worlds[-1], hit=hit, decision=decision))
    assert_alike(*before)
    difference = first_difference(*worlds)
    assert "finds a trap" in difference if decision is None else difference is None
