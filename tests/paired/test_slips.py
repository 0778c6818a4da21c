"""Short games in which one secret might change what a player is told."""

import re

from tests.game import new_game


async def told_in_each_world(tmp_path, script, *worlds):
    """`script` plays one world, and returns the answers that a player gets."""
    told = []
    for number, world in enumerate(worlds):
        async with new_game(tmp_path / str(number)) as game:
            await game.type(game.gm, "/gm claim")
            await game.type(game.alice, "/character set name:Mara st:12 per:12")
            await game.type(game.bob, "/character set name:Orm st:12")
            told.append([re.sub(r"\d{15,}", "", each.raw) for each in await script(game, world)])
    return told


async def test_undo_does_not_tell_that_a_trap_was_disarmed(tmp_path):
    async def script(game, trap):
        await game.type(game.gm, f"/door add name:Gate stuck:yes hp:50 trap:{trap}")
        await game.type(game.gm, "/door show Gate")
        card = await game.type(game.alice, "/bash damage:1d cr")
        behind = await game.press(game.gm, card, "GM view")
        if trap != "none":
            await game.press(game.gm, behind, "Disarmed")
        undone = await game.type(game.alice, "/undo")
        assert "Disarmed" not in (await game.type(game.gm, "/listen skill:9")).buttons
        return [undone]

    plain, trapped = await told_in_each_world(tmp_path, script, "none", "A needle")
    assert plain == trapped


async def test_undo_does_not_tell_that_dr_is_ablative(tmp_path):
    async def script(game, ablative):
        await game.type(game.gm, f"/door add name:Gate stuck:yes dr:50 hp:50 ablative:{ablative}")
        await game.type(game.gm, "/door show Gate")
        blows = [await game.type(each, "/bash damage:1d cr") for each in (game.alice, game.bob)]
        return [*blows, await game.type(game.alice, "/undo")]

    iron, wood = await told_in_each_world(tmp_path, script, "no", "yes")
    assert iron == wood


async def party_finds(game, features):
    await game.type(game.gm, "/gm settings tell:auto")
    for feature in features:
        await game.type(game.gm, f"/gm secret feature:{feature} room:Hall")
    await game.type(game.gm, "/gm room Hall")
    return await game.type(game.gm, "/gm party roll:search who:Mara", dice=[1, 1, 2])


def notes_on(card):
    return [label for label, custom_id in card.buttons.items() if ":note:" in custom_id]


async def test_a_notes_button_does_not_count_the_other_finds(tmp_path):
    async def script(game, features):
        behind = await party_finds(game, features)
        (waits,) = (await game.press(game.gm, behind, notes_on(behind)[-1])).public
        note = await game.press(game.alice, waits, "My result")
        assert "Well" in note.text
        return [note]

    one, three = await told_in_each_world(tmp_path, script, ["Well"], ["Ash", "Pit", "Well"])
    assert one == three


async def test_notes_passed_together_do_not_count_the_finds(tmp_path):
    async def script(game, features):
        behind = await party_finds(game, features)
        for label in notes_on(behind):
            await game.press(game.gm, behind, label)
        return game.seen_by(game.bob)

    one, three = await told_in_each_world(tmp_path, script, ["Well"], ["Ash", "Pit", "Well"])
    assert one == three


async def test_a_roll_that_the_gm_undid_passes_no_note(tmp_path):
    async def script(game, sound):
        await game.type(game.gm, "/gm settings tell:auto")
        await game.type(game.gm, f"/door add name:Gate lock:heavy sound:{sound}")
        await game.type(game.gm, "/door show Gate")
        card = await game.type(game.alice, "/listen skill:99")
        await game.type(game.gm, "/undo who:Mara")
        return [game.now(card), await game.press_stale(game.alice, card, "My result")]

    silent, snoring = await told_in_each_world(tmp_path, script, "none", "Snoring")
    assert silent == snoring


async def test_a_gms_unmet_character_does_not_follow_them_to_another_table(tmp_path):
    async def script(game, villain):
        await game.type(game.gm, f"/character set name:{villain} st:20")
        elsewhere = game.guild.create_text_channel("elsewhere")
        await game.type(game.bob, "/gm claim", at=elsewhere)
        await game.type(game.gm, "/force st:12 stuck", at=elsewhere)
        return game.seen_by(game.bob, elsewhere)

    dragon, traitor = await told_in_each_world(tmp_path, script, "Dragon", "Traitor")
    assert dragon == traitor


async def test_a_gms_hidden_roll_for_a_character_does_not_overtake_their_card(seated):
    game = seated
    await game.type(game.alice, "/character set name:Mara st:12")
    await game.type(game.gm, "/door add name:Gate lock:vault")
    card = await game.type(game.gm, "/door show Gate")
    for label in ("Force it", "Try again"):
        assert not (await game.type(game.gm, "/force character:Mara hidden")).public
        shown = game.now(card)
        assert (await game.press(game.alice, card, label)).public
        assert not (await game.type(game.gm, "/force character:Mara hidden")).public
        await game.refused(game.press_stale(game.alice, shown, label), "overtaken")


async def test_only_its_finder_may_disarm_from_a_note_until_the_table_sees_them_try(seated):
    game = seated
    for who, name in ((game.alice, "Mara"), (game.bob, "Orm")):
        await game.type(who, f"/character set name:{name} per:16 dx:17")
    await game.type(game.gm, "/door add name:Gate room:Hall lock:vault trap:A needle")
    panel = await game.type(game.gm, "/gm room Hall")
    await game.type(game.gm, "/gm party roll:traps who:Mara", dice=[1, 1, 2])
    (waits,) = (await game.press(game.gm, panel, "Pass a note")).public
    note = await game.press(game.alice, waits, "My result")
    await game.refused(game.forge(game.bob, note.buttons["Disarm"]), "out of date")

    (card,) = (await game.press(game.alice, note, "Disarm")).public
    assert "still set" in card.title
    assert "needle" not in card.text
    await game.press(game.bob, card, "Listen")
    assert "is disarmed" in (await game.press(game.bob, card, "Disarm", dice=[2, 2, 2])).title
