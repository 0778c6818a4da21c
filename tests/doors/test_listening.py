import pytest

from tests.game import faces


async def test_a_sound_is_told_as_a_find_is(seated, show):
    game, shown = seated, await show("stuck:yes sound:Snoring")
    await game.type(game.alice, "/character set name:Vryce iq:12")
    card = await game.press(game.alice, shown, "Listen", dice=faces(12))
    await game.refused(game.type(game.alice, "/listen"), "already")
    await game.restart()
    behind = await game.press(game.gm, card, "GM view")
    assert behind.numbers("Target", "Roll") == (12, 12)
    await game.type(game.gm, "/door edit name:Crypt sound:Loud snoring")
    await game.press(game.gm, behind, "Pass a note")
    await game.type(game.gm, "/door edit name:Crypt sound:Swords drawn")
    note = await game.press(game.alice, card, "My result")
    assert note.description == "Loud snoring\n-# Heard at Crypt"
    (told,) = (
        await game.press(game.gm, await game.press(game.gm, card, "GM view"), "Tell the table")
    ).public
    assert ("hears" in told.title, told.description) == (True, "Swords drawn")


async def test_undoing_a_listen_gives_the_try_back_and_voids_its_find(seated, show):
    game = seated
    await show("stuck:yes sound:Snoring")
    behind = await game.press(game.gm, await game.type(game.alice, "/listen skill:16"), "GM view")
    await game.refused(game.type(game.alice, "/undo"), "only the GM")
    await game.type(game.gm, "/undo who:Alice")
    await game.refused(game.press(game.gm, behind, "Tell the table"))
    assert (await game.type(game.alice, "/listen skill:9")).public


@pytest.mark.parametrize(("skills", "best"), [("", 1), ("skills:Listen 2 in 6", 2)])
async def test_old_school_listening(seated, show, skills, best):
    game = seated
    await game.type(game.gm, "/gm settings system:percentile")
    await show("kind:stuck sound:Snoring")
    for player, face in ((game.alice, best), (game.bob, best + 1)):
        await game.type(player, f"/character set strength:0 {skills}")
        behind = await game.press(
            game.gm, await game.type(player, "/listen", dice=[face]), "GM view"
        )
        assert ("Tell the table" in behind.buttons) == (face == best)


@pytest.mark.parametrize("secret", ["yes", "no"])
async def test_an_open_listen_shows_the_dice_and_never_the_sound(seated, show, secret):
    await show(f"stuck:yes sound:Snoring hide_strength:{secret}")
    card = await seated.type(seated.alice, "/listen skill:12 hidden:no", dice=faces(5))
    assert (card.numbers("Score", "Roll"), "Snoring" in card.raw) == ((12, 5), False)


async def test_with_no_gm_listening_is_rolled_openly(game):
    assert (await game.type(game.alice, "/listen skill:12", dice=faces(9))).title.endswith(
        "succeeds"
    )


@pytest.mark.parametrize(("stats", "target"), [("iq:10 per:13 skills:Traps 12", 13), ("per:13", 6)])
async def test_traps_are_per_based_and_take_the_doors_spot(seated, show, stats, target):
    game, shown = seated, await show("lock:light trap:A needle spot:-2")
    await game.type(game.alice, f"/character set name:Mirko {stats}")
    card = await game.press(game.alice, shown, "Check for traps", dice=faces(target))
    behind = await game.press(game.gm, card, "GM view")
    assert behind.numbers("Target") == (target,)
    await game.press(game.gm, behind, "Tell the table")
    assert game.now(card).description == "A needle"


async def test_old_school_traps_are_the_usual_search(seated, show):
    game = seated
    await game.type(game.gm, "/gm settings system:percentile")
    await game.type(game.alice, "/character set wisdom:+1")
    card = await game.press(
        game.alice, await show("kind:locked trap:Gas spot:-10"), "Check for traps"
    )
    assert (await game.press(game.gm, card, "GM view")).numbers("Chance", "Target") == (38, 100)


async def test_a_disarmed_trap_is_not_found_and_does_not_go_off(seated, show):
    game, shown = seated, await show("stuck:yes trap:A needle")
    behind = await game.press(game.gm, shown, "GM view")
    assert not (await game.press(game.gm, behind, "Disarmed")).public
    await game.refused(game.press_stale(game.gm, behind, "Disarmed"), "no trap")
    await game.type(game.alice, "/character set st:20 per:20")
    card = await game.press(game.alice, shown, "Check for traps")
    assert "needle" not in (await game.press(game.gm, card, "GM view")).text
    await game.type(game.alice, "/force")
    assert len((await game.type(game.gm, "/roll 3d")).cards) == 1
