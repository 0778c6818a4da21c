"""What current character files hold, and the rules that other tools and references correct."""

import pytest

from tests.cogs.test_characters import upload
from tests.reference import ROOT
from tests.sheets.samples import gear, sheet, skill, weapon

GCA = (ROOT / "tests" / "fixtures" / "hero.gca5").read_text("utf-8")


async def check(game, typed):
    return await game.send(game.alice, "check", {"target": typed})


def holding(name, damage, /, **more):
    """A character with Forced Entry at DX+2 and one weapon."""
    return sheet(equipment=[gear(name, weapon("", 12, damage) | more)])


async def test_a_technique_as_gcs_5_43_saves_it(game):
    def feint(of, specialty, level):
        default = {"name": {"compare": "is", "qualifier": of}, "specialization": specialty}
        return skill("Feint", level, default={"type": "skill", **default})

    sword = {"compare": "is", "qualifier": "Rapier"}
    await upload(game, sheet(skills=[feint("Judo", {}, 14), feint("Sword", sword, 11)]))
    assert (await check(game, "Feint (Judo)")).numbers("Target") == (14,)
    assert (await check(game, "feint sword rapier")).numbers("Target") == (11,)


@pytest.mark.parametrize(
    "value", [None, 7, True, [], ["a"], {"a": []}, {"name": [1], "qualifier": {}}]
)
async def test_no_field_that_only_helps_to_name_a_row_refuses_a_sheet(game, value):
    fields = "default", "specialization", "optional_specialization", "replacements", "tech_level"
    document = holding("Axe", "2d cut", usage=value)
    document |= {"skills": [skill("Kicking", 13, **dict.fromkeys(fields, value))]}
    await upload(game, document | {"profile": {"name": value}})
    assert (await check(game, "Kicking")).numbers("Target") == (13,)


@pytest.mark.parametrize(
    ("damage", "rest"), [("1d-1 cr +1d/point", "+1d/point"), ("2d kb/point", "kb/point")]
)
async def test_damage_that_is_not_rolled_is_shown(game, damage, rest):
    await upload(game, holding("Blast", damage))
    for line in ("/bash damage:Blast", "/roll Blast damage"):
        (card,) = (await game.type(game.alice, line)).public
        assert f"{rest}, which is not rolled" in card.text.replace("\\", "")


async def test_a_gca5_spells_damage_is_rolled_without_forced_entry(game):
    spell = "<damage>~1d</damage><chardamage>~1d</chardamage><chardamtype>burn</chardamtype>"
    text = GCA.replace(
        "<attackmode><name /></attackmode>", f"<attackmode><name>Flame</name>{spell}</attackmode>"
    )
    assert "Forced Entry DX+" in (await upload(game, text.encode(), "hero.gca5")).text
    assert (await game.type(game.alice, "/roll flame damage", dice=[4])).numbers("Total") == (4,)
    assert (await game.type(game.alice, "/bash damage:flame", dice=[4])).numbers("Damage") == (4,)


async def test_a_number_in_a_weapons_name_is_not_its_level(game):
    bow = gear("Pistol Crossbow (ST 10)", weapon("Barbed-head", 6, "1d imp", ranged=True))
    await upload(game, sheet(equipment=[bow]))
    for typed, target in {
        "Pistol Crossbow (ST 10) Barbed-head": 6,
        "Pistol Crossbow (ST 10) (Barbed-head)": 6,
        "Pistol Crossbow (ST 10)": 6,
        "pistol crossbow (st 10) barbed-head +2": 8,
        "Pistol Crossbow (ST 10) -1": 5,
        "Pistol Crossbow 10": 10,
    }.items():
        assert (typed, (await check(game, typed)).numbers("Target")) == (typed, (target,))


async def test_a_weapon_that_gcs_hides_is_left_out(game):
    hidden = weapon("Swung", 15, "9d cut") | {"hide": True}
    card = await upload(game, sheet(equipment=[gear("Axe", hidden, weapon("Butt", 9, "1d cr"))]))
    assert "Swung" not in card.text
    assert "Axe (Butt) 1d cr" in (await game.type(game.alice, "/bash")).text.replace("\\", "")


@pytest.mark.parametrize(
    ("stats", "own", "per_based"),
    [
        ("iq:10 per:12 skills:Lockpicking 16", 13, 15),
        ("iq:14 skills:Lockpicking 11", 9, 9),
        ("skills:Lockpicking 16", 13, 13),
    ],
)
async def test_traps_also_defaults_to_lockpicking(seated, stats, own, per_based):
    game = seated
    await game.type(game.alice, f"/character set {stats}")
    assert f"Traps {own} (default)" in (await check(game, "Traps")).text
    await game.type(game.gm, "/door add name:Crypt lock:light")
    card = await game.press(game.alice, await game.type(game.gm, "/door show Crypt"), "Check for")
    assert f"Traps (default) {per_based}" in (await game.press(game.gm, card, "GM view")).text


async def test_a_default_counts_an_attribute_as_at_most_20(game):
    await game.type(game.alice, "/character set dx:24 iq:22")
    card = await game.type(game.alice, "/pick")
    assert (card.numbers("Target"), "(default)" in card.text) == ((15,), True)
    for name, level in {"Lockpicking": 15, "Search": 15, "Hearing": 22}.items():
        assert (await check(game, name)).numbers("Target") == (level,)


@pytest.mark.parametrize(("door", "left"), [("", 16), ("ablative:yes", 16), ("dr:1", 17)])
async def test_a_divisor_under_1_meets_dr_0_as_dr_1(game, door, left):
    card = await game.type(game.alice, f"/bash damage:1d(0.5) cr hp:20 {door}")
    assert (card.numbers("Door HP"), "counts as 1" in card.text) == ((left,), "dr" not in door)
    assert "now" not in card.description


@pytest.mark.parametrize(
    ("more", "total"),
    [
        ({"damage": {"type": "cr", "st": "sw"}}, 14),
        ({"damage": {"type": "cr", "st": "thr_leveled"}}, 14),
        ({"damage": {"type": "cr", "base": "2d"}}, 10),
        ({}, 14),
    ],
)
async def test_forced_entry_adds_only_to_thrust_and_swing(game, more, total):
    await upload(game, holding("Tool", "2d cr", **more))
    assert (await game.type(game.alice, "/bash")).numbers("Damage") == (total,)


@pytest.mark.parametrize("door", ["lock:light new", "lock:vault new", "door:Crypt"])
async def test_the_stronger_is_told_to_lead(seated, door):
    game = seated
    await game.type(game.gm, "/door add name:Crypt lock:vault")
    await game.type(game.gm, "/door show Crypt")
    await game.type(game.bob, "/character set name:Orm st:20")
    for helpers, told in {"20": True, "Orm": True, "8, 8": False}.items():
        card = await game.type(game.alice, f"/force st:8 {door} helpers:{helpers}")
        assert ("should lead" in card.description) == told


@pytest.mark.parametrize(("weight", "fresh", "tired"), [(0, 10, 5), (100, 8, 3), (300, 6, 1)])
async def test_dodge_is_halved_before_the_load_comes_off(game, weight, fresh, tired):
    totals = {"basic_lift": "39 lb", "dodge": [10, 9, 8, 7, 6]}
    await upload(game, sheet(calc=totals, equipment=[gear("Pack", weight=f"{weight} lb")]))
    assert (await check(game, "Dodge")).numbers("Target") == (fresh,)
    await game.type(game.alice, "/fp change:-10")
    assert (await check(game, "Dodge")).numbers("Target") == (tired,)
    await game.type(game.alice, "/character set skills:Dodge 12")
    assert (await check(game, "Dodge")).numbers("Target") == (6,)


async def test_a_lower_maximum_never_leaves_fp_under_minus_that_maximum(game):
    await game.type(game.alice, "/character set name:Wren st:12 fp:10")
    await game.type(game.alice, "/fp change:-12")
    await game.type(game.alice, "/character set fp:4")
    assert "−4/4" in (await game.type(game.alice, "/status")).text
    assert "−3/4" in (await game.type(game.alice, "/rest")).text
