"""`skills` and `damage` on `/character set`."""

import pytest

from bot.errors import Question, Refusal
from bot.model import limits, traits
from bot.model.sheet import Sheet
from bot.model.sheet_changes import learn
from bot.model.traits import GurpsLevels
from rules.oldschool import Chance
from tests.cogs.test_characters import upload
from tests.cogs.test_traits import check
from tests.sheets.samples import armed, sheet, skill

THIEF = Sheet(
    dx=13, iq=11, skills={"Fast-Talk": 12, "Traps": 13}, chances={"Climb": Chance.die(80, 100)}
)


async def save(game, **options):
    return await game.send(game.alice, "character set", options)


async def test_skills_add_to_those_saved(game):
    await game.type(
        game.alice, "/character set name:Ann dx:14 iq:11 skills:lockpicking 14, Traps 13"
    )
    card = await save(game, skills="Open Locks 25%, Listen 2 in 6, Stealth 12, traps none")
    assert card.fields["Skills (2)"] == "Lockpicking 14, Stealth 12"
    assert card.fields["Old-school skills"] == "Listen 2 in 6, Open Locks 25%"
    await game.restart()
    assert (await check(game, "DX-based Lockpicking")).numbers("Target") == (17,)
    await game.refused(save(game, st="9", skills="Stealth 15, Traps"), "`Traps` is not a skill")


@pytest.mark.parametrize(
    ("typed", "name", "level"),
    [
        ("fast talk 15", "Fast-Talk", 15),
        ("Stealth-14", "Stealth", 14),
        ("Hiking 9 and Stealth: 14.", "Stealth", 14),
        ("Hiking 9; Stealth at 14,", "Stealth", 14),
        ("Stealth DX−1", "Stealth", 12),
        ("Biology (Earthlike, Botany) 12", "Biology (Earthlike, Botany)", 12),
        ("First Aid/TL3 12", "First Aid/TL3", 12),
        ("Area Knowledge (Level 2) 12", "Area Knowledge (Level 2)", 12),
        ("perception 15", "Hearing", 15),
        ("listen 14", "Hearing", 14),
        ("dodge 11", "Dodge", 11),
        ("Parry (Staff) 12, Parry (Knife) 9", "Parry", 12),
        ("forced entry 15", "Forced Entry", 15),
        ("Traps 20%", "Traps", Chance.die(20, 100)),
        ("Listen 2-in-6", "Listen", Chance.die(2, 6)),
    ],
)
def test_ways_of_writing_a_skill(typed, name, level):
    assert [t.level for t in traits.traits_of(learn(THIEF, typed)) if t.name == name] == [level]


def test_forced_entry_counts_at_doors():
    trained = learn(THIEF, "Forced Entry 15")
    assert trained.skill == 2
    assert learn(trained, "forced entry none") == THIEF


def test_a_door_skill_may_be_saved_as_a_form_asks_for_it():
    rebased = learn(Sheet(), "per based traps 14")
    assert rebased.skills == {"Per-based Traps": 14}
    assert learn(rebased, "Traps 9").skills == {"Traps": 9}


def test_a_skill_may_name_its_attribute():
    for typed in ("Climbing (DX) 14", "Climbing/DX 14", "Climbing DX+1"):
        assert GurpsLevels(learn(THIEF, typed)).of("Climbing", on="IQ").level == 12


@pytest.mark.parametrize(
    ("typed", "meanings"),
    [
        ("Stealth 12 Listen 2 in 6 Traps 9", ["Stealth 12, Listen 2 in 6, Traps 9"]),
        ("Open Locks 25", ["Open Locks 25%"]),
        ("climb 85", ["Climb 85%"]),
        ("listen 2", ["Listen 2 in 6", "Listen 2%"]),
    ],
)
def test_what_is_doubtful_is_asked_about(typed, meanings):
    with pytest.raises(Question) as asked:
        learn(THIEF, typed)
    assert (asked.value.typed, asked.value.meanings) == (typed, meanings)
    assert all(learn(THIEF, meaning) != THIEF for meaning in meanings)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (",", "List skills"),
        ("Stealth", "with its level"),
        ("14", "with its level"),
        ("Stealth +2", "with its level"),
        ("Stealth -2", "with its level"),
        ("Stealth 12.5", "with its level"),
        ("Stealth 1001", "limit"),
        ("Listen 7 in 6", "more than certain"),
        ("Listen 1 in 0", "sides"),
        ("Hiking HT+1", "takes HT"),
        ("Cooking none", "no skill called"),
        ("Trapz none", "Did you mean `Traps`"),
        (f"{'x' * 81} 12", "80"),
    ],
)
def test_refusals_name_the_cause(typed, cause):
    with pytest.raises(Refusal, match=cause):
        learn(THIEF, typed)


async def test_the_limit_on_skills(game):
    await upload(game, sheet(skills=[skill(f"Lore{n}", 9) for n in range(limits.SKILLS)]))
    await game.refused(save(game, skills="Listen 2 in 6"), "2,000")
    card = await save(game, skills="Lore7 none, Zoology 12")
    assert "Zoology 12, and" in card.fields["Skills (2,000)"]


async def test_damage(game):
    await game.refused(save(game, name="Ann", damage="sw+2 cut"), "ST")
    assert (await save(game, name="Ann", st="13", damage="sw+2 cut")).fields[
        "Bashing"
    ] == "2d+1 cut"
    assert (await save(game, st="10")).fields["Bashing"] == "1d+2 cut"
    await game.refused(save(game, damage="2d"), "type")
    await game.refused(save(game, damage="2d squishy"), "not understood")
    assert "Bashing" not in (await save(game, damage="none")).fields


async def test_importing_again_keeps_what_no_file_holds(game):
    await upload(game, armed())
    await save(game, skills="Listen 2 in 6, Cooking 9", damage="pick", wisdom="+1", heritage="yes")
    fields = (await upload(game, armed())).fields
    assert fields["Bashing"] == "Pick (Swung), 3d imp"
    assert fields["Old-school skills"] == "Listen 2 in 6"
    assert "Wisdom +1 · keen-eyed heritage" in fields["Old-school"]
    assert "Cooking 9" in str(fields)
    assert "no longer on the sheet" in (await upload(game, sheet())).fields["Bashing"]


@pytest.mark.parametrize(
    ("line", "saved"),
    [
        ("Ann Stealth 14", "Skills (1): Stealth 14"),
        ("ann skill Stealth 14", "Skills (1): Stealth 14"),
        ("Ann Listen 2 in 6", "Old-school skills: Listen 2 in 6"),
        ("Ann skills:Listen 2 in 6 damage sw+2 cut", "Bashing: 1d+2 cut"),
    ],
)
async def test_a_key_that_was_left_out_is_one_tap_away(game, line, saved):
    await save(game, name="Ann", st="10")
    asked = await game.refused(save(game, name=line), "Did you mean")
    card = await game.press(game.alice, asked, next(iter(asked.buttons)))
    assert (card.title, saved in card.text) == ("Ann", True)
