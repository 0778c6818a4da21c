import pytest


async def test_a_door_that_nobody_prepared(game):
    assert "damage" in (await game.type(game.alice, "/bash")).form.inputs
    first = await game.type(
        game.alice, "/bash damage:2d+1 cut dr:2 hp:29 ablative:yes", dice=[3, 4]
    )
    assert first.numbers("Damage", "Door HP", "Attempt") == (8, 20, 1)
    bobs = await game.type(game.bob, "/bash damage:1d cr", dice=[6])
    assert bobs.numbers("Damage", "Door HP", "Attempt") == (6, 15, 1)
    last = await game.type(game.alice, "/bash blows:20", dice=[2, 2, 6, 6])
    assert (last.title.endswith("opens"), last.numbers("Damage", "Door HP", "Attempt")) == (
        True,
        (18, 0, 2),
    )


async def test_undo_mends_only_what_its_own_blows_did(game):
    await game.type(game.alice, "/bash damage:2d cr hp:30")
    await game.type(game.bob, "/bash damage:1d cr")
    await game.type(game.alice, "/undo")
    assert (await game.type(game.bob, "/bash")).numbers("Door HP") == (20,)


async def test_hp_typed_by_mistake_goes_with_its_undo(game):
    await game.type(game.alice, "/force st:20 lock:heavy")
    undecided = await game.type(game.alice, "/bash damage:1d cr")
    assert ("Door HP" in undecided.fields, "GM decides" in undecided.text) == (False, True)
    assert (await game.type(game.alice, "/bash hp:3")).title.endswith("opens")
    await game.type(game.alice, "/undo")
    assert (await game.type(game.alice, "/bash hp:30")).numbers("Door HP") == (20,)


@pytest.mark.parametrize(("skill", "damage"), [("+0", 10), ("+1", 12), ("+3", 14)])
async def test_forced_entry_adds_to_each_die(game, skill, damage):
    await game.type(game.alice, f"/character set name:Orm st:13 skill:{skill} damage:2d cr")
    assert (await game.type(game.alice, "/bash")).numbers("Damage") == (damage,)


async def test_forced_entry_typed_before_a_character_was_saved_is_theirs(game):
    await game.type(game.alice, "/force st:20 skill:+2 lock:heavy")
    assert (await game.type(game.alice, "/bash damage:2d cr")).numbers("Damage") == (14,)
    await game.type(game.alice, "/character set name:Wren st:10")
    assert (await game.type(game.alice, "/bash")).numbers("Damage") == (14,)


async def test_a_typed_attack_is_for_that_door_if_one_is_saved(game):
    await game.type(game.alice, "/character set name:Orm st:13 damage:sw+1 cr")
    assert (await game.type(game.alice, "/bash damage:1d cut")).numbers("Damage") == (5,)
    assert (await game.type(game.alice, "/bash")).numbers("Damage") == (5,)
    assert (await game.type(game.alice, "/bash new:yes")).numbers("Damage") == (10,)


@pytest.mark.parametrize(
    ("door", "mark"),
    [
        ("dr:5 hp:9", "no mark"),
        ("dr:4 hp:9", "damaged"),
        ("dr:4", "damaged"),
        ("dr:4 hp:1", "opens"),
    ],
)
async def test_a_secret_door_shows_only_a_mark(seated, show, door, mark):
    await show(f"stuck:yes {door}")
    card = await seated.type(seated.alice, "/bash damage:1d cr")
    assert (card.title.endswith(mark), list(card.fields)) == (True, ["Damage", "Attempt"])
    assert "DR" not in card.text


@pytest.mark.parametrize("door", ["stuck:yes", "stuck:yes dr:2 hp:9"])
async def test_a_prepared_doors_numbers_are_the_gms(seated, show, door):
    await show(door)
    await seated.refused(seated.type(seated.alice, "/bash damage:1d cr hp:1"), "or another?")
    for line in ("/bash damage:1d cr hp:1 door:Crypt", "/bash damage:1d cr ablative:yes"):
        await seated.refused(seated.type(seated.alice, line), "as the GM prepared")
    card = await seated.type(seated.alice, "/bash damage:1d cr hp:1 new:no")
    assert "opens" not in card.title


async def test_damage_outlasts_a_shutting_and_a_new_evening_but_not_a_fresh_game(seated, show):
    game = seated
    await show("stuck:yes hp:30 hide_strength:no")
    await game.type(game.alice, "/bash damage:1d cr")
    for line in ("/door open", "/door shut"):
        await game.type(game.gm, line)
    assert (await game.type(game.alice, "/bash")).numbers("Door HP", "Attempt") == (20, 2)
    await game.press(game.gm, await game.type(game.gm, "/gm reset what:attempts"), "Yes")
    assert (await game.type(game.alice, "/bash")).numbers("Door HP", "Attempt") == (15, 1)
    await game.press(game.gm, await game.type(game.gm, "/gm reset"), "Yes")
    await game.type(game.gm, "/door show Crypt")
    assert (await game.type(game.alice, "/bash damage:1d cr")).numbers("Door HP") == (25,)


async def test_the_limit_on_dice(game):
    await game.refused(game.type(game.alice, "/bash damage:100d cr blows:11"), "1,000 dice")


async def test_a_door_that_was_bashed_first_is_described_by_the_force_that_follows(seated):
    game = seated
    await game.type(game.alice, "/bash damage:1d cr hp:30")
    await game.type(game.gm, "/force st:50 lock:vault hidden:yes")
    await game.type(game.bob, "/force st:20 lock:light", dice=[6, 6, 6])
    await game.type(game.bob, "/undo")
    await game.type(game.bob, "/force st:20 lock:heavy")
    card = await game.type(game.alice, "/bash")
    assert ("heavy lock" in card.title, card.numbers("Door HP", "Attempt")) == (True, (20, 2))
