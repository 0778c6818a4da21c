"""What `/roll`, `/check` and `/contest` make of a line, and what their cards say."""

import json

import pytest

from rules.dice import NotationError, parse
from tests.game import faces
from tests.options.typist import meanings, typist
from tests.sheets.samples import sheet, skill


@pytest.mark.parametrize("text", ["DX-2", "dx+1", "dx3", "DR2", "d20+dx-2", "d20 t6", "2d6 ! fire"])
def test_the_library_takes_neither_a_trait_for_dice_nor_an_option_for_a_label(text):
    with pytest.raises(NotationError):
        parse(text)


@pytest.mark.parametrize(
    ("dice", "total"),
    [("1d-4 cut", 1), ("1d-4 cr", 0), ("1d-4(2) pi+", 1), ("1d-4 cutlass", -3), ("d20-4 cut", -3)],
)
async def test_damage_with_a_type_has_its_minimum_when_rolled_again_too(game, dice, total):
    card = await game.send(game.alice, "roll", {"dice": dice}, dice=[1])
    again = await game.press(game.bob, card, "Roll again", dice=[1])
    assert card.numbers("Total") == again.numbers("Total") == (total,)
    assert ("at least" in card.description) == (total >= 0)


async def test_an_armour_divisor_is_shown_and_never_added(game):
    card = await game.type(game.alice, "/roll 2d+1(10) burn", dice=[2, 3])
    assert (card.numbers("Total"), card.description.splitlines()[0]) == ((6,), "(10) burn")
    await game.refused(game.type(game.alice, "/roll 2d(2) cr +3"), "+3")
    await game.refused(game.type(game.alice, "/roll sw+2 cut"), "ST")


async def test_a_count_of_dice_is_not_called_a_total(game):
    card = await game.type(game.alice, "/roll 3d10>=8", dice=[8, 2, 10])
    assert card.fields == {"Dice showing 8 or more": "2"}


@pytest.mark.parametrize(
    ("line", "face", "target", "verdict"),
    [
        ("/check 25%", 25, 25, "succeeds"),
        ("/check 25%", 26, 25, "fails"),
        ("/check Open Locks 25% +10%", 35, 35, "succeeds"),
        ("/check 2 in 6", 2, 2, "succeeds"),
        ("/roll 2-in-6 listen", 3, 2, "fails"),
        ("/check 2 in 6 modifier:-1", 2, 1, "fails"),
    ],
)
async def test_an_old_school_check_succeeds_at_or_under(game, line, face, target, verdict):
    card = await game.type(game.alice, line, dice=[face])
    assert (card.title, card.numbers("Target", "Roll")) == (f"Alice {verdict}", (target, face))
    assert verdict in (await game.type(game.bob, "/log")).description


async def test_a_saved_chance_is_rolled_by_name_hidden_or_for_the_party(seated):
    game = seated
    await game.type(game.alice, "/character set name:Mara skills:Open Locks 25%")
    await game.type(game.bob, "/character set name:Orm st:9")
    hidden = await game.type(game.alice, "/check open locks hidden", dice=[77])
    assert ("77" in hidden.raw.replace(hidden.buttons["GM view"], ""), "25" in hidden.text) == (
        0,
        0,
    )
    assert (await game.press(game.gm, hidden, "GM view")).numbers("Target", "Roll") == (25, 77)
    party = await game.type(game.gm, "/gm party open locks", dice=[20])
    assert party.description == "Mara: 20 against 25%, **succeeds**"
    assert party.fields == {"Skipped for want of Open Locks": "Orm"}
    everyone = await game.type(game.gm, "/gm party 1 in 6", dice=[1, 2])
    assert (everyone.title, everyone.text.count("fails")) == ("The party rolls 1 in 6", 1)


async def test_a_party_roll_asks_about_a_slip(seated):
    await seated.type(seated.alice, "/character set name:Mara skills:Stealth 12")
    asked = await seated.refused(seated.type(seated.gm, "/gm party Stelth -2"))
    assert "against 10" in (await seated.press(seated.gm, asked, "Stealth")).description


async def test_a_bare_number_at_a_percentile_table_says_that_it_was_3d6(seated):
    assert "`25%`" not in (await seated.type(seated.alice, "/check 12")).text
    await seated.type(seated.gm, "/gm settings system:percentile")
    assert "`25%`" in (await seated.type(seated.alice, "/check 12")).description


async def test_the_rule_of_14_comes_after_modifiers(game):
    player = await typist(game, "hero")
    capped = await player.type("/check fright check +4")
    assert capped.description.endswith("Fright Check 12 (default) · modifier +4 · Rule of 14 −3")
    assert capped.numbers("Target") == (13,)
    assert (await player.type("/check fright check +4 modifier:-4")).numbers("Target") == (12,)


async def test_a_defence_is_one_without_saying_so(game):
    player = await typist(game, "armed")
    assert (await player.type("/roll parry -9")).numbers("Target") == (1,)
    await game.refused(player.type("/roll climbing -12"), "defence")


async def test_a_contest_names_the_character_and_says_that_st_was_halved(game):
    await game.type(game.alice, "/character set name:Vryce st:14 fp:12")
    await game.type(game.alice, "/fp change:-9")
    card = await game.type(game.alice, "/contest ST vs Ogre 12", dice=faces(5, 12))
    assert card.title == "Quick Contest: Vryce wins by 2"
    assert card.fields["Vryce"].startswith("ST, halved by fatigue\n5 (1 + 2 + 2) against 7")
    await game.refused(game.type(game.alice, "/contest 25% vs 12"), "`/check`")


async def test_a_trait_may_be_called_anything(game):
    skills = "Hidden Lore 11, Secret Signs 12"
    await game.type(game.alice, f"/character set name:Sage skills:{skills}")
    for typed, target in {"hidden lore": 11, "secret signs -2": 10}.items():
        card = await game.type(game.alice, f"/check {typed}")
        assert (card.private, card.numbers("Target")) == (False, (target,))


@pytest.mark.parametrize(
    ("dice", "offered"),
    [
        ("3d6<=5", ["3d6 against 5"]),
        ("2", ["Roll 1d2"]),
        ("2d10 >= 10", ["Count 2d10>=10"]),
        ("2d6>=5", ["Count 2d6>=5"]),
        ("3d10 < 8 & d6", ["Count 3d10<8 & 1d6"]),
        ("2d% >= 50", ["Count 2d100>=50"]),
        ("5+d20>=15", ["Count 5+1d20>=15"]),
        ("5.", ["3d6 against 5", "Roll 1d5"]),
        ("Ogres (-1 for waking): 1d6-1", ["Roll 1d6-1"]),
        ("6d10!>=8", ["Count 6d10!>=8"]),
        ("Ogres (-1 for waking) - (1d6-1)", ["Roll 1d6-1"]),
        ("d20 adv hidden lol", ["Roll 2d20kh1, hidden", "Roll 2d20kh1, in the open"]),
    ],
)
async def test_only_meanings_that_account_for_the_whole_line_are_offered(game, dice, offered):
    assert meanings(await game.refused(game.send(game.alice, "roll", {"dice": dice}))) == offered


@pytest.mark.parametrize(
    ("line", "quoted"),
    [
        ("/roll 2d6 crit", "crit"),
        ("/roll d20 stealth plus five", "plus five"),
        ("/roll d20 dex +2", "+2"),
        ("/roll 2d20h1", "h1"),
        ("/roll 6d10 t8", "t8"),
        ("/roll 2d6 ! fire", "! fire"),
        ("/roll d% 45 hidden", "45"),
        ("/roll 2d8 sneak attack and 1d6", "1d6"),
        ("/roll attack with advantage - (1d20+5)", "advantage"),
        ("/roll d20 attack - (1d4)", "(1d4)"),
        ("/roll sw+2 cut crit", "crit"),
        ("/roll 3d(5/2)", "(5/2)"),
        ("/roll 2d(6) fire", "(6) fire"),
        ("/roll 3d6 (2)", "2"),
        ("/roll .5", ".5"),
        ("/roll .5d6", ".5d6"),
        ("/roll $5", "$5"),
        ("/check Stealth .5", ".5"),
        ("/roll Per-5, at -5 for the dark", "-5"),
        ("/check will *2 secret", "*2"),
        ("/check !will *2", "*2"),
    ],
)
async def test_words_that_could_change_a_roll_are_quoted_and_never_guessed_at(game, line, quoted):
    player = await typist(game, "hero")
    assert not meanings(await game.refused(player.type(line), f"`{quoted}`", "`#`"))


@pytest.mark.parametrize(
    ("dice", "reading"),
    [("d66", "1d66"), ("2d12 x2", "2d12*2"), ("-d20", "-1d20"), ("2d6 - 10 ft", "2d6-10")],
)
async def test_another_bots_notation_is_refused_unless_it_is_in_quotes(game, dice, reading):
    assert not meanings(await game.refused(game.type(game.alice, f"/roll {dice}"), "in quotes"))
    assert f"`{reading}`" in (await game.type(game.alice, f'/roll "{dice}"')).description


async def test_a_number_is_offered_as_a_doors_name_only_if_there_is_such_a_door(game):
    gm = await typist(game, "keeper")
    assert len(meanings(await gm.type("/listen 12"))) == 1
    await gm.type('/door add name:"12 Steps" stuck:yes')
    assert "Door “12”" in meanings(await gm.type("/listen 12"))


async def test_words_after_a_key_are_never_offered_as_a_label(game):
    refusal = await game.refused(game.type(game.alice, "/roll hidden=yes d20+5"), "`d20+5`")
    assert not meanings(refusal)


async def test_dice_in_quotes_keep_their_label(game):
    card = await game.type(game.alice, '/roll "d20 secret ballot"')
    assert (card.private, card.description.splitlines()[0]) == (False, "secret ballot")


@pytest.mark.parametrize(
    "line",
    [
        *(f"/roll d20 {word}" for word in ("quietly", "silently", "discreetly", "covertly")),
        *("/roll quietly d20+2 stealth", "/check 12 on the quiet", "/roll Per silently"),
        *("/roll make a secret perception roll", "/roll 3d6 against hidden Per"),
        "/check I try a Secret Will roll",
    ],
)
async def test_a_word_that_may_mean_hidden_is_asked_about(game, line):
    player = await typist(game, "hero")
    answer = await game.refused(player.type(line), "`hidden`")
    (hidden,) = [label for label in meanings(answer) if label.endswith("hidden")]
    answer = await game.press(player.user, answer, hidden)
    if traits := meanings(answer):
        answer = await game.press(player.user, answer, traits[0])
    assert "hidden roll" in answer.title


@pytest.mark.parametrize(
    "line", ["/roll d100 move silently", "/check perception to spot hidden doors"]
)
async def test_such_a_word_may_plainly_describe_something_else(game, line):
    player = await typist(game, "hero")
    assert line.split(maxsplit=2)[2] in (await player.type(line)).description


@pytest.mark.parametrize(
    ("line", "targets"),
    [
        ("/check Stealth 14 - 5 feet", [14, 9]),
        ("/check climbing -3 yards", [13, 10]),
        ("/roll 3d6 vs 14 - 3 guards", [14, 11]),
        ("/check dodge 12 arrows", [8, 12]),
        ("/roll dodge 10 flaming arrows", [8, 10]),
        ("/check dodge the 12 arrows", [8, 12]),
        ("/check dodge 1 arrow", [8, 1]),
        ("/check climbing past 2 guards", [13]),
        ("/roll I roll climbing", [13]),
        ("/check make a DX roll", [12]),
        ("/roll make a will roll at -2", [9]),
        ("/roll I will try to use first aid on him", [12]),
    ],
)
async def test_each_button_rolls_against_a_target_that_may_be_meant(game, line, targets):
    rolled = []
    for which in range(len(targets)):
        player = await typist(game, "armed")
        asked = await game.refused(player.type(line))
        assert len(meanings(asked)) == len(targets)
        rolled += (await game.press(player.user, asked, meanings(asked)[which])).numbers("Target")
    assert rolled == targets


@pytest.mark.parametrize(
    "sentence", ["I want to sneak past", "I will sneak past", "I to", "I roll DX and climbing"]
)
async def test_a_sentence_that_names_no_one_trait_gets_no_guess(game, sentence):
    player = await typist(game, "armed")
    refusal = await game.refused(player.type(f"/roll {sentence}"))
    assert not meanings(refusal)
    assert "/character set" not in refusal.text


@pytest.mark.parametrize("rest", ["", " -1 +1", " to hold the line", " 12", " hidden:no"])
async def test_a_skill_whose_name_ends_in_an_option_is_that_skill(game, rest):
    await game.send(game.alice, "character set", {"name": "Ana", "skills": "Forest Defense 12"})
    card = await game.type(game.alice, f"/check Forest Defense{rest}")
    assert card.numbers("Target") == (12,)
    assert "Forest Defense" in card.description
    await game.refused(game.type(game.alice, "/check Forest Defense -10"), "add `defence`")
    defended = await game.type(game.alice, "/check Forest Defense -10 defence")
    assert defended.numbers("Target") == (2,)


async def test_a_skill_that_is_listed_twice_is_asked_about_only_if_the_levels_differ(game):
    rows = [skill("Diplomacy", 13), skill("Diplomacy", 13), skill("Law", 10), skill("Law", 12)]
    data = json.dumps(sheet(skills=rows)).encode()
    await game.send(game.alice, "character import", {"file": ("a.gcs", data)})
    assert (await game.type(game.alice, "/check Diplomacy")).numbers("Target") == (13,)
    for line in ("/check law -1", "/roll law -1"):
        asked = await game.refused(game.type(game.alice, line))
        assert (await game.press(game.alice, asked, "Law (#2)")).numbers("Target") == (11,)


async def test_damage_that_is_rolled_again_is_the_pressers_own_as_it_is_now(game):
    await game.type(game.alice, "/character set name:Mara st:17")
    card = await game.type(game.alice, "/roll sw+1 cut at the orc")
    assert card.description.splitlines()[:2] == ["cut at the orc", "`3d6`"]
    await game.refused(game.press(game.bob, card, "Roll again"), "ST")
    await game.type(game.bob, "/character set name:Orm st:10")
    bobs = await game.press(game.bob, card, "Roll again")
    assert bobs.description.splitlines()[:2] == ["cut at the orc", "`1d6+1`"]
    await game.type(game.alice, "/character set st:18")
    stronger = await game.press(game.alice, bobs, "Roll again")
    assert stronger.description.splitlines()[:2] == ["cut at the orc", "`3d6+1`"]


async def test_mentions_and_server_emoji_in_a_label_show_and_ping_nobody(game):
    label = f"at {game.bob.mention} with <:dice:1234>"
    card = await game.send(game.alice, "roll", {"dice": f"d20 {label}"})
    assert (card.description.splitlines()[0], card.message.content) == (label, "")
    assert not card.message.mentions
