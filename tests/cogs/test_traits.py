"""Finding what was typed among a character's traits."""

import pytest

from bot.errors import Question, Refusal
from bot.model import limits, traits
from bot.model.matching import attack_names, door_damage
from bot.model.sheet import Sheet
from bot.model.traits import GurpsLevels
from rules.oldschool import Chance
from tests.cogs.test_characters import upload
from tests.sheets.samples import armed, sheet, skill
from tests.sheets.test_gcs import read


async def check(game, typed):
    return await game.send(game.alice, "check", {"target": typed})


async def test_a_trait_is_found_however_it_is_spelled(game):
    await upload(game, armed())
    for typed, target in {
        "fast talk": 11,
        "FASTTALK": 11,
        "axe mace": 14,
        "guns pistol": 15,
        "Guns": 15,
        "Guns/TL8 (Pistol)": 15,
        "First Aid/TL3": 12,
        "first aid tl3 -2": 10,
        "lock picking": 12,
        "lockp": 12,
        "pick the lock": 12,
        "Karate Art": 10,
        "Light (spell)": 14,
        "light skill": 9,
        "Per-based Traps": 14,
        "per based traps +1": 15,
        "Traps/Per": 14,
        "Traps (Per)": 14,
        "Lockpicking/DX": 14,
        "IQ-based Climbing": 11,
        "listen": 11,
        "smell": 11,
        "vision": 13,
        "Fright Check": 11,
        "Dodge": 8,
        "Parry": 10,
        "parry punch": 9,
        "parry with my axe": 10,
        "axe parry": 10,
        "Block": 11,
        "Parry Missile Weapons": 8,
        "punch": 12,
        "Pick": 13,
        "axe thrown": 11,
        "shield bash": 12,
    }.items():
        card = await check(game, typed)
        assert (typed, card.private, card.numbers("Target")) == (typed, False, (target,))


async def test_a_best_of_can_go_on_without_a_skill_that_only_looks_like_one_saved(game):
    await game.type(game.alice, "/character set dx:13 skills:Aerobatics 15")
    for meaning, target in ("Aerobatics", 15), ("DX-4", 9):
        asked = await game.refused(check(game, "Acrobatics|DX-4"), "Aerobatics")
        assert (await game.press(game.alice, asked, meaning)).numbers("Target") == (target,)


async def test_what_may_be_another_trait_is_asked_about(game):
    await upload(game, armed())
    for typed, meanings in {
        "Karate": ["Karate Art"],
        "fast draw": ["Fast-Draw (Knife)", "Fast-Draw (Arrow)"],
        "Light": ["Light (skill)", "Light (spell)"],
        "Axe": ["Axe (Swung)", "Axe (Thrown)"],
        "pistol": ["Guns (Pistol)"],
        "Climbng": ["Climbing"],
        "wlil": ["Will"],
        "wlil|IQ-2": ["Will"],
        "Per-based Trapz": ["Per-based Traps"],
    }.items():
        await game.refused(check(game, typed), *meanings)
    await game.refused(check(game, "Maul"), "no attribute or skill")
    await game.refused(check(game, "Guns/IQ"), "`Guns (Pistol)` cannot be based on IQ")
    await game.refused(check(game, "Dodge/IQ"), "`Dodge` cannot be based on IQ")


async def test_a_near_miss_among_the_most_skills_there_can_be(game):
    names = [f"{'ab' * 37} {n:04}x" for n in range(limits.SKILLS)]
    await upload(game, sheet(skills=[skill(name, 12) for name in names]))
    assert (await check(game, names[-1])).numbers("Target") == (12,)
    await game.refused(check(game, "ba" * 80), "no attribute or skill")
    await game.refused(check(game, "ba" * 45), "could be")
    assert "more that" in (await game.type(game.alice, "/character show")).fields["Skills (2,000)"]


async def test_what_is_missing_follows_the_book(game):
    await game.type(game.alice, "/character set name:Ann iq:12 dx:13 ht:12")
    for typed in ("Will", "Per", "Hearing", "Touch", "Fright Check"):
        card = await check(game, typed)
        assert (card.numbers("Target"), f"{typed} 12 (default)" in card.text) == ((12,), True)
    assert "default" not in (await check(game, "IQ")).text
    assert "Observation 7 (default)" in (await check(game, "Observation")).text
    dodge = await check(game, "Dodge")
    assert (dodge.numbers("Target"), "(default)" in dodge.text) == ((9,), True)
    await game.refused(check(game, "ST"), "/character set st:12")


async def test_fatigue_halves_dodge(game):
    await upload(game, armed())
    await game.type(game.alice, "/fp -9")
    assert (await check(game, "Dodge")).numbers("Target") == (4,)
    assert (await check(game, "Parry")).numbers("Target") == (10,)


def test_levels_that_the_rules_ask_for():
    def level(sheet, name, on=None):
        found = GurpsLevels(sheet).of(name, on)
        return found and found.level

    trained, untrained = read(armed()).sheet, Sheet(dx=13, iq=11)
    asked = ("Lockpicking", "DX"), ("Traps", "Per"), ("Search", None), ("Hearing", None)
    assert [level(trained, *each) for each in asked] == [14, 14, 6, 11]
    assert [level(untrained, *each) for each in asked] == [8, 6, 6, 11]
    assert [level(Sheet(st=10), *each) for each in asked] == [None] * 4
    assert level(trained, "Karate") is None
    # Sheets saved before each skill's attribute was.
    assert level(Sheet(dx=14, iq=10, skills={"Lockpicking": 12}), "Lockpicking", "DX") == 16


@pytest.mark.parametrize(
    ("text", "chance"),
    [("25%", (25, 100)), ("2 in 6", (2, 6)), ("1-in-8", (1, 8)), ("25", None), ("in 6", None)],
)
def test_chances(text, chance):
    assert traits.read_chance(text) == (chance and Chance.die(*chance))


def test_damage_for_a_door():
    hero = read(armed()).sheet

    def blow(sheet, typed=None):
        damage, name, *_ = door_damage(sheet, typed)
        return str(damage), name

    assert blow(hero) == ("2d+2 cut", "Axe (Swung)")
    assert (
        blow(hero, "pick")
        == blow(hero.overlaid(Sheet(damage="Pick")))
        == ("3d imp", "Pick (Swung)")
    )
    assert blow(hero, "sw+1 cr") == ("2d+1 cr", "")
    assert blow(Sheet(st=10), "sw+1 cr") == ("1d+1 cr", "")
    assert door_damage(Sheet(st=10)) is None
    assert [blow(hero, name)[1] for name in attack_names(hero)] == attack_names(hero)
    for typed, meanings in (
        ("2d", ["2d cr", "2d cut", "2d imp"]),
        ("axe", ["Axe (Swung)", "Axe (Thrown)"]),
    ):
        with pytest.raises(Question) as asked:
            door_damage(hero, typed)
        assert asked.value.meanings == meanings
    with pytest.raises(Refusal, match="no longer on the sheet"):
        door_damage(hero.overlaid(Sheet(damage="Maul (Swung)")))


async def test_accents_and_other_scripts(game):
    names = {"Élocution–Rapide": 9, "Взлом (Замки)": 10, "àáâãäåāăąǎȁ": 11, "開錠": 12}
    await upload(game, sheet(skills=[skill(name, level) for name, level in names.items()]))
    for typed, level in {
        "elocution rapide": 9,
        "взлом замки": 10,
        "a" * 11: 11,
        "開錠": 12,
    }.items():
        assert (await check(game, typed)).numbers("Target") == (level,)
