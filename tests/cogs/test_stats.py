"""What a character rolls against: what was typed, else its player's latest word, else a default."""

import pytest

from tests.cogs.test_characters import upload
from tests.sheets.samples import armed, sheet, skill

ASKED = {"Pick the lock": 15, "Check for traps": 14, "Listen": 14}


async def door(game, name="Crypt", options="lock:light"):
    await game.type(game.gm, f"/door add name:{name} {options} hide_strength:no")
    return await game.type(game.gm, f"/door show name:{name}")


async def press(game, card, label, who=None, **answers):
    """Press a door's button, answer its form if there are answers, and give the GM's view."""
    answer = await game.press(who or game.alice, card, label, dice=())
    if answers:
        answer = await game.submit(who or game.alice, answer, **answers)
    return await game.press(game.gm, answer, "GM view")


async def shown(game):
    return await game.type(game.alice, "/character show")


@pytest.fixture
async def answered(seated):
    """Alice has no character, and has answered three forms."""
    seated.dice.fallback = 6
    for number, (label, level) in enumerate(ASKED.items()):
        await press(seated, await door(seated, f"Door {number}"), label, skill=str(level))
    return seated


async def levels(game, name):
    views = [
        await press(game, await door(game, f"{name} {number}"), label)
        for number, label in enumerate(ASKED)
    ]
    return [view.numbers("Target")[0] for view in views]


async def test_answers_outrank_the_defaults_of_a_character_saved_later(answered):
    await answered.type(answered.alice, "/character set name:Wren dx:12 iq:10")
    assert await levels(answered, "Cell") == [15, 14, 14]
    at_doors = (await shown(answered)).fields["At doors"]
    for level in ("Hearing 14", "Per-based Traps 14", "DX-based Lockpicking 15"):
        assert level in at_doors


async def test_answers_are_shown_and_rolled_by_name_with_no_character_saved(answered):
    game = answered
    card = await shown(game)
    assert ("Not saved" in card.text, "Per-based Traps 14" in card.text) == (True, True)
    for name, level in {
        "Hearing": 14,
        "Traps": 14,
        "Per-based Traps": 14,
        "Lockpicking/DX": 15,
    }.items():
        assert (await game.send(game.alice, "check", {"target": name})).numbers("Target") == (
            level,
        )
    assert "Alice: 18 against 14" in (await game.type(game.gm, "/gm party roll:Hearing")).text


async def test_a_level_saved_later_replaces_an_answer_and_can_be_removed(answered):
    game = answered
    await game.type(game.alice, "/character set skills:Lockpicking 16, Hearing 9, Traps 12")
    assert await levels(game, "Cell") == [16, 12, 9]
    await game.type(game.alice, "/character set dx:10 iq:10 skills:Lockpicking none, Traps none")
    assert await levels(game, "Vault") == [5, 5, 9]


async def test_an_answer_can_be_removed(answered):
    await answered.type(answered.alice, "/character set skills:Lockpicking none")
    assert (await answered.press(answered.alice, await door(answered), "Pick the lock")).form


async def test_an_import_replaces_only_the_answers_that_it_has(answered):
    await upload(answered, sheet(skills=[skill("Lockpicking", 11)]))
    assert await levels(answered, "Cell") == [13, 14, 14]


async def test_a_level_saved_at_another_table_replaces_an_answer_here(answered):
    game, elsewhere = answered, answered.guild.create_text_channel("elsewhere")
    await game.type(game.alice, "/character set name:Wren skills:Lockpicking 9", at=elsewhere)
    assert await levels(game, "Cell") == [9, 14, 14]


async def test_saving_one_stat_keeps_the_rest_of_a_forms_answers(game):
    card = await game.type(game.bob, "/force st:20 lock:heavy")
    asked = await game.press(game.alice, card, "Try again")
    await game.submit(game.alice, asked, st="17", skill="+1", crowbar="yes")
    await game.type(game.alice, "/character set st:19")
    assert "ST 19 · Forced Entry +1 · crowbar +2" in (await game.type(game.alice, "/force")).text


async def test_a_form_does_not_ask_for_what_is_saved(seated):
    await seated.type(seated.alice, "/character set name:Wren skill:+2 crowbar")
    asked = await seated.press(seated.alice, await door(seated, options="lock:heavy"), "Force it")
    assert list(asked.form.inputs) == ["st", "lifting", "fp"]
    assert (await seated.submit(seated.alice, asked, st="16")).numbers("Target") == (5,)


async def test_one_old_school_roll_does_not_make_a_gurps_character_old_school(game):
    await game.type(game.alice, "/character set name:Wren dx:12 iq:10")
    assert (await game.type(game.alice, "/pick skill:2%")).numbers("Target") == (2,)
    assert (await game.type(game.alice, "/pick new:yes")).numbers("Target") == (7,)
    assert (await game.type(game.alice, "/feat strength:+1 stuck new")).public
    assert "Vision (default) 10" in (await game.type(game.alice, "/search hidden:no")).text


async def test_what_a_gm_types_for_a_players_character_is_not_remembered(seated):
    game = seated
    await game.type(game.alice, "/character set name:Wren dx:12")
    await door(game)
    await game.type(game.gm, "/pick skill:3 character:Wren hidden:yes")
    assert "Lockpicking (default) 7" in (await shown(game)).fields["At doors"]


@pytest.mark.parametrize("fp", [4, 0, 30])
async def test_a_typed_maximum_fp_never_disagrees_with_the_saved_one(game, fp):
    await game.type(game.alice, "/character set name:Wren st:20 fp:12")
    assert "`fp`" not in (await game.type(game.alice, "/force lock:heavy fp:12")).text
    card = await game.type(game.alice, f"/force fp:{fp}")
    assert (card.fields["FP spent"], "`fp` was not used" in card.text) == ("1 (11/12 left)", True)
    assert "11/12" in (await game.type(game.alice, "/status")).text


async def test_an_attack_says_that_its_damage_is_from_before_st_changed(game):
    await upload(game, armed())
    assert "ST changed" not in (await game.type(game.alice, "/bash")).text
    assert "ST has changed" in (await game.type(game.alice, "/character set st:20")).text
    for line in ("/bash", "/roll axe swung damage"):
        assert "from before ST changed" in (await game.type(game.alice, line)).text
    assert "3d+4 cut" in (await game.type(game.alice, "/bash damage:sw+2 cut")).text
    await upload(game, armed())
    assert "ST changed" not in (await game.type(game.alice, "/bash new:yes")).text


async def test_importing_again_keeps_and_names_what_was_added_by_hand(game):
    await upload(game, sheet(skills=[skill("Stealth", 13), skill("Knife", 9)]))
    await game.type(game.alice, "/character set skill:+1 skills:Cooking 9, Stealth 15")
    for _ in range(2):
        card = await upload(game, sheet(skills=[skill("Stealth", 14)]))
        assert card.fields["Skills (3)"] == "Cooking 9, Forced Entry 13, Stealth 14"
        assert card.fields["Kept, though the file lacks them"].startswith("Cooking.")


async def test_forced_entry_goes_when_it_goes_from_the_file(game):
    assert "Forced Entry DX+2" in (await upload(game, sheet())).text
    card = await upload(game, sheet(skills=[]))
    assert ("Forced Entry DX" in card.text, "Kept" in card.text) == (False, False)


@pytest.mark.parametrize("typed", ["wisdom", "wis", "Wisdom Test"])
@pytest.mark.parametrize(("face", "verdict"), [(13, "succeeds"), (12, "fails")])
async def test_an_old_school_ability_is_checked_by_a_test(game, typed, face, verdict):
    await game.refused(game.type(game.alice, "/check wisdom"), "/character set wisdom:")
    await game.type(game.alice, "/character set wisdom:16")
    card = await game.type(game.alice, f"/check {typed}", dice=[face])
    assert (card.title, card.fields["Target"]) == (f"Alice {verdict}", "15 or more (40%)")
    assert "Wisdom Test +2" in card.text


async def test_strength_is_the_tables_own_systems(seated):
    game = seated
    await game.type(game.alice, "/character set st:9 strength:-1")
    assert "ST 9" in (await game.type(game.alice, "/check strength")).text
    await game.type(game.gm, "/gm settings system:percentile test:12")
    card = await game.type(game.alice, "/check strength +2")
    assert ("Strength Test −1" in card.text, card.fields["Target"]) == (True, "12 or more (50%)")
    assert "Alice: 5 against 13+" in (await game.type(game.gm, "/gm party roll:strength")).text


async def test_bashing_by_its_form_can_be_finished_and_its_weapon_changed(seated):
    game = seated
    card = await door(game)
    asked = await game.press(game.alice, card, "Bash it")
    refusal = await game.refused(game.submit(game.alice, asked, damage="sw+2 cut"), "`st`")
    asked = await game.press(game.alice, refusal, "Back to the form")
    await game.submit(game.alice, asked, st="13")
    assert "2d+1 cut" in game.now(card).description
    asked = await game.press(game.alice, card, "Change weapon")
    assert list(asked.form.inputs) == ["damage", "blows"]
    card = await game.submit(game.alice, asked, damage="thr+1 cr")
    assert ("1d+1 cr" in card.description, card.numbers("Attempt")) == (True, (2,))
    assert "1d+1 cr" in (await game.press(game.alice, await door(game, "Cell"), "Bash it")).text


@pytest.mark.parametrize(
    "name", ["Find Traps", "Find/Remove Traps", "Find or Remove Traps", "Traps"]
)
@pytest.mark.parametrize(("face", "found"), [(20, True), (21, False)])
async def test_an_old_school_check_for_traps_uses_find_traps(seated, name, face, found):
    game = seated
    await game.type(game.gm, "/gm settings system:percentile")
    await game.type(game.alice, f"/character set wisdom:+3 skills:{name} 30%")
    card = await door(game, options="kind:locked trap:Gas spot:-10")
    card = await game.press(game.alice, card, "Check for traps", dice=[face])
    view = await game.press(game.gm, card, "GM view")
    assert ("Find Traps 30%" in view.text, "Tell the table" in view.buttons) == (True, found)


async def test_nobody_fills_in_a_form_only_to_be_refused(seated):
    game = seated
    card = await door(game, options="lock:light bar:heavy")
    assert "lock turns" in (await game.type(game.alice, "/pick skill:16")).text
    await game.refused(game.press_stale(game.bob, card, "Pick the lock"), "turned already")
    card = await door(game, "Cell")
    await game.type(game.bob, "/character set fp:2")
    await game.type(game.bob, "/fp -4")
    for label in ("Pick the lock", "Force it", "Bash it", "Listen", "Check for traps"):
        await game.refused(game.press(game.bob, card, label), "unconscious")
