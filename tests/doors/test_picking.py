import pytest

from tests.game import faces


@pytest.mark.parametrize(
    ("stats", "target"), [("dx:13 iq:11 skills:Lockpicking 14", 16), ("dx:13", 8)]
)
async def test_the_level_is_dx_based(game, stats, target):
    await game.type(game.alice, f"/character set name:Mirko {stats}")
    assert (await game.type(game.alice, "/pick")).numbers("Target") == (target,)


async def test_each_retry_is_harder_and_free_until_it_cannot_be_tried(game):
    assert "skill" in (await game.type(game.alice, "/pick")).form.inputs
    card = await game.type(game.alice, "/pick skill:5 modifier:-1")
    card = await game.press(game.alice, card, "Try again")
    assert (card.numbers("Target", "Attempt"), "FP spent" in card.fields) == ((3, 2), False)
    thrown = game.dice.thrown
    card = await game.press(game.alice, card, "Try again")
    assert ("cannot be tried" in card.title, game.dice.thrown) == (True, thrown)
    assert (await game.type(game.alice, "/pick new:yes")).numbers("Target", "Attempt") == (5, 1)


@pytest.mark.parametrize(
    ("door", "target"), [("lock:heavy bar:light", 10), ("lock:light bar:average", 10)]
)
async def test_the_lock_turns_and_a_bar_still_holds(seated, show, door, target):
    game = seated
    await show(f"{door} hide_strength:no")
    before = (await game.type(game.bob, "/odds st:20")).description
    turned = await game.type(game.alice, "/pick skill:12", dice=faces(9))
    assert "lock turns" in turned.text
    assert {"Force it", "Bash it"} <= turned.buttons.keys()
    await game.refused(game.type(game.bob, "/pick skill:12"), "turned already")
    await game.type(game.alice, "/undo")
    assert (await game.type(game.bob, "/odds st:20")).description == before
    await game.type(game.alice, "/pick skill:12", dice=faces(9))
    assert (await game.type(game.bob, "/force st:20")).numbers("Target") == (target,)


@pytest.mark.parametrize("door", ["stuck:yes", "metal:light", "lock:light pick:no"])
async def test_nothing_to_pick_is_refused_if_known_and_rolled_if_secret(seated, show, door):
    game = seated
    await show(f"{door} hide_strength:no", "Known")
    await game.refused(game.type(game.alice, "/pick skill:18"), "pick")
    await show(door)
    hopeless = await game.type(game.alice, "/pick skill:18", dice=faces(3))
    assert (hopeless.title.endswith("holds"), hopeless.numbers("Score", "Roll")) == (True, (18, 3))


@pytest.mark.parametrize(
    ("method", "skill", "pick", "best"),
    [
        ("percentile", "25%", -10, 15),
        ("percentile", "25", 5, 30),
        ("die", "2 in 6", 1, 3),
        ("percentile", "2 in 6", -10, 2),
    ],
)
async def test_open_locks_has_one_try_each(seated, show, method, skill, pick, best):
    game = seated
    await game.type(game.gm, f"/gm settings system:percentile method:{method}")
    await show(f"kind:locked pick:{pick} hide_strength:no")
    failed = await game.type(game.alice, f"/pick skill:{skill}", dice=[best + 1])
    assert (failed.title.endswith("holds"), failed.numbers("Target")) == (True, (best,))
    assert "Try again" not in failed.text
    await game.refused(game.type(game.alice, "/pick"), "one try")
    saved = f"{skill}%" if skill.isdigit() else skill
    await game.type(game.bob, f"/character set name:Mara skills:Open Locks {saved}")
    assert (await game.press(game.bob, failed, "Pick", dice=[best])).title.endswith("opens")


async def test_a_locks_modifier_stays_in_the_units_it_was_set_in(seated, show):
    await show("lock:light pick:-4 hide_strength:no")
    await seated.type(seated.gm, "/gm settings system:percentile")
    card = await seated.type(seated.alice, "/pick skill:25%")
    assert (card.numbers("Target"), "not used" in card.text) == ((25,), True)


async def test_a_remembered_level_stays_in_its_system(game):
    await game.type(game.alice, "/pick skill:12")
    card = await game.type(game.alice, "/feat kind:locked strength:0 new:yes")
    assert (await game.press(game.alice, card, "Pick the lock")).result.modal


@pytest.mark.parametrize("first", ["/feat kind:locked strength:0", "/listen skill:9"])
async def test_a_bar_put_on_any_door_holds_it_and_locks_nothing_again(game, first):
    await game.type(game.alice, first)
    await game.type(game.alice, "/door shut bar:light")
    assert "lock turns" in (await game.type(game.alice, "/pick skill:50%")).text
    await game.type(game.alice, "/door shut bar:heavy")
    await game.refused(game.type(game.bob, "/pick skill:50%"), "turned already")
