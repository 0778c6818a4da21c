import json
import re

import pytest

from tests.game import HEAVY, faces
from tests.reference import ROOT
from tests.sheets.samples import armed, sheet

BOOKS = "Target", "Attempt", "FP spent"


async def upload(game, document, name="hero.gcs", who=None):
    data = document if isinstance(document, bytes) else json.dumps(document).encode()
    return await game.send(who or game.alice, "character import", {"file": (name, data)})


async def test_a_saved_character_feeds_everything_and_typing_overrides_once(game):
    saved = await game.type(
        game.alice, "/character set name:Vryce st:20 skill:+1 crowbar fp:12 will:12"
    )
    assert saved.private
    card = await game.type(game.alice, "/force lock:heavy crowbar:no st:21")
    assert (card.title, card.numbers("Target")) == ("Vryce: the heavy lock holds", (7,))
    assert "ST 21 · Forced Entry +1 · heavy" in (await game.type(game.alice, "/odds")).text
    assert "Opens **25.9%**" in (await game.type(game.alice, "/odds lock:heavy new")).text
    asked = await game.press(game.alice, card, "Extra Effort")
    assert asked.result.modal["components"][1]["component"]["value"] == "12"
    turn = await game.press(game.alice, card, "Try again")
    assert (turn.numbers("Target"), turn.fields["FP spent"]) == ((6,), "1 (11/12 left)")


async def test_saving_mid_scene_sheds_nothing_at_any_table(game):
    elsewhere = game.guild.create_text_channel("elsewhere")
    for at in (game.channel, elsewhere):
        await game.type(game.alice, HEAVY, at=at)
        card = await game.type(game.alice, HEAVY, at=at)
    await game.type(game.alice, "/character set name:Vryce st:23 fp:12")
    assert "Vryce: 2 attempts, 1 FP" in (await game.type(game.bob, "/status")).text
    for at in (game.channel, elsewhere):
        card = await game.type(game.alice, "/force", at=at)
        assert (card.numbers(*BOOKS), card.fields["FP spent"]) == ((9, 3, 2), "2 (10/12 left)")


@pytest.mark.parametrize(
    "line",
    [
        "/character set name:Vryce stealth:14",
        "/force st:20 stuck character:Ogre -2",
        "/contest first:12 second:14 character:Ogre",
    ],
)
async def test_a_name_swallows_no_stat(game, line):
    await game.refused(game.type(game.alice, line), "part of a name")


async def test_what_was_typed_before_saving_does_not_outrank_the_sheet(seated):
    await seated.type(seated.alice, "/search int:14 vrun technical:20%")
    await seated.type(seated.alice, "/character set name:Tyb int:10 heritage:no")
    assert "Tyb: 5 (+33" in (await seated.type(seated.gm, "/gm party search")).text


async def test_buttons_and_undo_follow_a_changed_maximum(game):
    await game.type(game.alice, "/character set name:Vryce st:14 fp:6")
    card = await game.type(game.alice, "/force stuck:yes")
    await game.type(game.alice, "/force")
    await game.type(game.alice, "/character set fp:20")
    offered = await game.type(game.alice, "/undo")
    assert "20/20" in (await game.press(game.alice, offered, "Undo that")).text
    assert "19/20" in (await game.press(game.alice, card, "Try again")).text


async def test_each_table_has_its_own_active_character(game):
    second, third = (game.guild.create_text_channel(name) for name in ("second", "third"))

    async def active(at):
        return (await game.type(game.alice, "/character show", at=at)).title

    await game.type(game.alice, "/character set name:Vryce st:20")
    await game.type(game.alice, "/character set name:Dryst st:9", at=second)
    assert [await active(at) for at in (game.channel, second, third)] == ["Vryce", "Dryst", "Dryst"]
    await game.type(game.alice, "/character use vryce", at=second)
    assert (
        await game.type(game.alice, "/character list")
    ).description == "**Vryce** (active here)\nDryst"
    await game.refused(game.type(game.bob, "/character use Vryce"), "no character")
    await game.refused(game.type(game.alice, "/character delete Vryse"), "Did you mean `Vryce`")
    await game.type(game.alice, "/character delete Vryce")
    assert await active(game.channel) == "Dryst"
    assert "no character" in (await game.alice.user.slash("character show")).response.content


async def test_the_limits_on_characters(game):
    await game.refused(game.type(game.alice, f"/character set name:{'x' * 81}"), "80")
    for number in range(100):
        await game.type(game.alice, f"/character set name:Clone {number}")
    await game.refused(game.type(game.alice, "/character set name:One more"), "100")
    assert "ST 9" in (await game.type(game.alice, "/character set name:Clone 7 st:9")).text


async def test_import_and_import_again(game):
    document = sheet(fp_current=9, other_equipment=[{"description": "Crowbar, 3'"}])
    shown = await upload(game, document)
    assert (shown.public, shown.title, shown.fields["Fatigue"]) == ([], "Hero", "9/12 FP")
    assert "stowed" in shown.text
    await game.press(game.alice, shown, "Use the crowbar")
    await game.type(game.alice, "/character set wisdom:+1")
    assert (await game.type(game.alice, "/force lock:average")).numbers(*BOOKS) == (10, 1, 0)
    assert (
        "Wisdom +1"
        in (await upload(game, sheet(st=16, other_equipment=document["other_equipment"]))).text
    )
    card = await game.type(game.alice, "/force")
    assert (card.numbers(*BOOKS), card.fields["FP spent"]) == ((11, 2, 1), "1 (8/12 left)")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"version": 5, "profile"', "damaged"),
        (b" " * (8 * 2**20 + 1), "8 MiB"),
        (b'{"a":' * 65, "64 levels"),
        (b"GIF89a", "not a GCS"),
        (b'<!DOCTYPE gca5 [<!ENTITY a "b">]><gca5>&a;</gca5>', "entities"),
        (b"<gca5><character>", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.sampled(every=3)
async def test_a_bad_file_leaves_the_character_alone(game, data, cause):
    await upload(game, sheet())
    await game.refused(upload(game, data), cause)


async def test_checks(game):
    await upload(game, sheet())
    assert await game.offers(game.alice, "check", "target", "st") == ["ST", "Stealth"]
    assert await game.offers(game.alice, "check", "target", "dem") == ["Hidden Lore (Demons)"]
    for typed, target in {
        "12": 12,
        "12 + 2": 14,
        "12 climb": 12,
        "dx−2": 10,
        "Stealth modifier:-1": 12,
        "perception": 11,
        "Hidden Lore (Demons)": 9,
        "forced ent": 14,
        "1 defense": 1,
        "vision": 13,
        "stealth -2": 11,
        "stealth plus 3": 16,
        "dx -2 defence": 10,
        "str": 14,
        "Per+2 alert": 13,
        "DX.": 12,
        "12.": 12,
        "Broadsword-14": 14,
        "Stealth-13": 13,
        "parry 8 -2": 6,
    }.items():
        card = await game.send(game.alice, "check", {"target": typed})
        assert (card.private, card.numbers("Target")) == (False, (target,))
    for typed, cause in {
        "2": "`defence`",
        "Stealth-10": "ambiguous",
        "Stelth": "`Stealth`",
        "12 14": "`14` could change the roll",
        "12 climb +2": "`+2` could change the roll",
        "s": "no attribute or skill called",
        "+2": "no target",
    }.items():
        await game.refused(game.send(game.alice, "check", {"target": typed}), cause)
    assert "Automatic failure" in (await game.type(game.alice, "/check 20", dice=faces(17))).text
    await game.type(game.alice, "/fp -9")
    assert (await game.type(game.alice, "/check st")).numbers("Target") == (7,)


async def test_contests(game):
    await upload(game, sheet())
    card = await game.type(game.alice, "/contest first:Stealth second:Guard 12", dice=faces(10, 11))
    assert card.title == "Quick Contest: Hero wins by 2"
    assert "tie" in (await game.type(game.alice, "/contest 12 vs 12")).title
    await game.refused(game.type(game.alice, "/contest first:12"), "`second`")


async def test_the_search_skill_is_not_the_old_school_search(seated):
    await upload(seated, sheet(skills=[{"name": "Search", "calc": {"level": 12}}]))
    assert await seated.offers(seated.gm, "gm party", "roll", "sea") == ["search", "Search skill"]
    assert "Hero: 15 against 12" in (await seated.type(seated.gm, "/gm party Search skill")).text


async def test_the_party_rolls_in_secret(seated):
    game = seated
    await game.refused(game.type(game.gm, "/gm party per"), "No player")
    await upload(game, sheet())
    await game.type(game.bob, "/character set name:Orm per:14")
    await game.type(game.gm, "/character set name:Ogre per:8")
    card = await game.type(game.gm, "/gm party roll:per modifier:-2", dice=faces(10, 10))
    assert (
        card.description == "Hero: 10 against 9, missed by 1\nOrm: 10 against 12, **made it by 2**"
    )
    assert not card.public
    assert (await game.type(game.gm, "/gm party stealth")).fields == {
        "Skipped for want of Stealth": "Orm"
    }
    chosen = await game.type(game.gm, f"/gm party roll:per who:{game.bob.mention}, Hero")
    assert re.findall(r"^\w+", chosen.description, re.MULTILINE) == ["Orm", "Hero"]
    await game.refused(game.type(game.gm, "/gm party Stelth"), "Did you mean `Stealth`")


async def test_the_card_shows_the_whole_character(game):
    fields = (await upload(game, armed())).fields
    assert fields["Defences"] == "Dodge 8 · Parry 10 · Block 11"
    assert "**Axe** Swung 14, 2d+2 cut · Thrown 11, 2d+3 cut" in fields["Attacks"]
    assert fields["Bashing"] == "Axe (Swung), 2d+2 cut"
    assert fields["Looked for, and not found"].splitlines()[1:] == [
        "Forced Entry: `skill:+1`",
        "A crowbar: `crowbar:yes`",
    ]
    assert "not found" not in (await game.type(game.alice, "/character show")).text


async def test_a_gca5_file(game):
    card = await upload(game, (ROOT / "tests" / "fixtures" / "hero.gca5").read_bytes(), "a.gca5")
    assert (card.title, list(card.buttons)) == ("Héro", ["Use the crowbar"])
    assert (await game.type(game.alice, "/check guns")).numbers("Target") == (13,)
    assert (await game.type(game.alice, "/force lock:average")).numbers("Target") == (8,)


async def test_a_character_is_found_by_the_start_of_its_name(game):
    for name in ("Mirko the Fingers", "Mira", "Orm"):
        await game.type(game.alice, f"/character set name:{name}")
    assert (await game.type(game.alice, "/character use mirko")).title == "Mirko the Fingers"
    assert (await game.type(game.alice, "/character show or")).title == "Orm"
    await game.refused(game.type(game.alice, "/character use mir"), "Mira", "Mirko the Fingers")
    # Deleting cannot be undone, and a new name may begin as an old one does.
    await game.refused(game.type(game.alice, "/character delete mirko"), "Mirko the Fingers")
    assert (await game.type(game.alice, "/character set name:Or st:9")).title == "Or"
