import json
from random import Random

import pytest

from bot.errors import Refusal
from bot.files import CHARACTER
from bot.files.sheets import read_character
from bot.model.sheet import Attack
from bot.model.traits import skills
from tests.reference import REFERENCE, needs_reference, rows
from tests.sheets.samples import armed, gear, sheet, skill, weapon

REAL = rows(REFERENCE / "sheets" / "EXPECTED.tsv") if REFERENCE else [{"file": "none"}]
LIFTING = {"type": "attribute_bonus", "attribute": "st", "limitation": "lifting_only", "amount": 1}


def read(document):
    return read_character(json.dumps(document).encode(), "file.gcs")


def resavings(text):
    for encoding in ("utf-8-sig", "utf-16"):
        yield text.encode(encoding)
    yield b"\xfe\xff" + text.encode("utf-16-be")
    yield text.replace("\r\n", "\n").replace("\n", "\r\n").encode()


@needs_reference
@pytest.mark.parametrize("row", REAL, ids=lambda row: row["file"])
def test_real_sheets(row):
    data = (REFERENCE / "sheets" / row["file"]).read_bytes()
    if row["format"] in ("gcs-json-v1", "gcs-xml", "vtt-xml"):
        for saved in (data, *resavings(data.decode("utf-8-sig", "replace"))):
            with pytest.raises(Refusal, match=r"(old GCS format|not a GCS).*/character set"):
                read_character(saved, row["file"])
        return
    imported = read_character(data, row["file"])
    stats = imported.sheet
    found = {
        **{name: getattr(stats, name) for name in ("st", "dx", "ht", "will", "per")},
        "lifting_st": stats.lifting,
        "forced_entry_relative": stats.skill,
        "crowbar": stats.crowbar,
        "crowbar_in_other_equipment": imported.crowbar_stowed,
    }
    assert found == {name: int(row[name]) if row[name] else None for name in found}
    assert (stats.fp, stats.fp - imported.fp_lost) == (
        int(row["fp"] or 0),
        int(row["fp_current"] or 0),
    )
    assert imported.name == (row["name"] or row["file"].removesuffix(".gcs").replace("_", " "))
    for saved in resavings(data.decode("utf-8-sig")):
        assert read_character(saved, row["file"].replace(".gcs", ".GCS")) == imported


def test_our_own_sheet():
    imported = read(sheet(fp_current=4))
    saved = imported.sheet
    assert saved.attributes | saved.senses | skills(saved) == {
        "ST": 14, "DX": 12, "IQ": 10, "HT": 12, "Will": 11, "Per": 11, "Vision": 13,
        "Stealth": 13, "Forced Entry": 14, "Hidden Lore (Demons)": 9,
    }  # fmt: skip
    assert (imported.sheet.skill, imported.sheet.lifting, imported.fp_lost) == (2, 2, 8)


@pytest.mark.parametrize("name", ["Þórr", "Илья", "武蔵", "عنترة", "🧝"])
def test_other_scripts_and_encodings(name):
    text = json.dumps(sheet(profile={"name": name}), ensure_ascii=False, indent=1)
    for saved in resavings(text):
        imported = read_character(saved, "A.GCS")
        assert (imported.name, imported.sheet) == (name, read(sheet()).sheet)


@pytest.mark.parametrize(
    ("equipment", "carried"),
    [
        ([{"description": "Pack", "children": [{"description": "Crowbar, 3'"}]}], True),
        ([{"description": "Crowbar", "quantity": 0}], False),
        ([{"description": "Scarecrow barrel"}], False),
    ],
)
def test_a_carried_crowbar(equipment, carried):
    assert read(sheet(equipment=equipment)).sheet.crowbar is carried


def test_lifting_st_is_summed_where_gcs_saved_no_total():
    per_level = LIFTING | {"per_level": True}
    early = sheet(
        version=2,
        calc=None,
        advantages=[
            {
                "levels": "3",
                "features": [per_level],
                "modifiers": [{"disabled": True, "features": [LIFTING]}],
            },
            {"disabled": True, "children": [{"levels": "50", "features": [per_level]}]},
            {"levels": "50", "features": [per_level | {"limitation": "striking_only"}]},
        ],
        equipment=[
            {"equipped": True, "features": [LIFTING | {"amount": 4}]},
            {"features": [LIFTING]},
        ],
        other_equipment=[{"equipped": True, "features": [LIFTING]}],
    )
    assert read(early).sheet.lifting == 7


def test_names_are_filled_in():
    skills = [
        skill(
            "@Art@ Lore", 9, specialization="@Of@", replacements={"Art": "Hidden", "Of": "Elves"}
        ),
        skill("Survival", 10, specialization="@Land@", replacements={"Land": ""}),
        skill("Biology", 11, specialization="Earthlike", optional_specialization="Botany"),
        skill("Physics", 12, optional_specialization="Optics"),
    ]
    assert list(read(sheet(skills=skills)).sheet.skills) == [
        "Hidden Lore (Elves)",
        "Survival",
        "Biology (Earthlike, Botany)",
        "Physics (Optics)",
    ]


def test_no_two_rows_merge():
    long = "x" * 90
    skills = [
        skill("First Aid", 9, tech_level="3"),
        skill("First Aid", 10, tech_level="8"),
        skill("Karate", 14, difficulty="dx/h"),
        skill("Feint", 11, default={"name": "Karate"}, difficulty="h"),
        skill("Feint", 12, default={"name": "Guns", "specialization": "Pistol"}),
        skill("Light", 13),
        skill("Stealth", 5),
        skill("stealth", 5),
        skill("Stealth (#1)", 6),
        skill(f"{long}a", 7),
        skill(f"{long}b", 8),
    ]
    found = read(sheet(skills=skills, spells=[skill("Light", 15)])).sheet
    assert found.skills == {
        "First Aid/TL3": 9,
        "First Aid/TL8": 10,
        "Karate": 14,
        "Feint (Karate)": 11,
        "Feint (Guns (Pistol))": 12,
        "Light (skill)": 13,
        "Light (spell)": 15,
        "Stealth (#2)": 5,
        "stealth (#3)": 5,
        "Stealth (#1)": 6,
        f"{long[:74]}… (#1)": 7,
        f"{long[:74]}… (#2)": 8,
    }
    assert found.bases == {"Karate": "DX", "Feint (Karate)": "DX"}


def test_attacks_are_those_in_use_and_each_has_a_name():
    knives = [gear("Knife", weapon("", level, "1d imp")) for level in (12, 12, 13)]
    found = read(armed() | {"equipment": [*armed()["equipment"], *knives]}).sheet
    assert found.attacks == (
        Attack("Natural Attacks", "Punch", 12, "1d-1 cr", parry=9),
        Attack("Axe", "Swung", 14, "2d+2 cut", parry=10),
        Attack("Axe", "Thrown", 11, "2d+3 cut", melee=False),
        Attack("Pick", "Swung", 13, "3d imp"),
        Attack("Shield", "Bash", 12, "1d cr", block=11),
        Attack("Knife", "#1", 12, "1d imp"),
        Attack("Knife", "#2", 13, "1d imp"),
    )


@pytest.mark.parametrize(
    ("weight", "dodge"),
    [("39 lb", 9), ("39.1 lb", 8), ("20 kg", 8), ("117 lb", 7), ("234 lb", 6), ("1,000 lb", 5)],
)
def test_dodge_is_at_the_weight_carried(weight, dodge):
    document = armed() | {"equipment": [gear("Sack", weight=weight)]}
    assert read(document).sheet.defences == {"Dodge": dodge}


def test_a_dodge_that_was_saved_halved_is_not_halved_twice():
    document = sheet(fp_current=3, calc={"dodge": [5, 4, 3, 2, 1], "dodge_bonus": 1})
    document["attributes"].append({"attr_id": "basic_speed", "calc": {"value": 6.25}})
    assert read(document).sheet.defences == {"Dodge": 10}


def test_an_attribute_for_lifting_stands_in_for_st():
    document = sheet()
    document["attributes"].append({"attr_id": "lifting_st", "calc": {"value": 17}})
    assert read(document).sheet.lifting == 5


def nested(depth):
    return [nested(depth - 1)] if depth > 1 else []


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n", "not a GCS"),
        (b'<?xml version="1.0"?><character version="4">', "old GCS format"),
        (b"<html>", "not a GCS or GCA5"),
        (b"%PDF-1.7", "a PDF"),
        (b"PK\x03\x04", "compressed"),
        (sheet(calc={"swing": "lots", "thrust": "1d"}), "swing or thrust"),
        (sheet(equipment=[{"calc": {"extended_weight": "heavy"}}]), "not a weight"),
        (sheet(skills=[{"name": "A", "calc": {"level": 9}}] * 2001), "2,000"),
        (b'{"version": 5, "profile": {"name": "\x81"}}', "not UTF-8"),
        (json.dumps(sheet()).encode()[:-9], "damaged"),
        ([1], "not a GCS"),
        ({"name": "package", "version": "1.0"}, "not a GCS"),
        ({"version": 5, "rows": []}, "library"),
        (sheet(version=1), "old GCS format"),
        (sheet(version=6), "newer"),
        (sheet(attributes=[]), "no saved attributes"),
        (sheet(skills="many"), "damaged.*skills"),
        (sheet(st=10_001), "ST is past the limit"),
        (sheet(st="strong"), "ST is not a number"),
        (sheet(notes=nested(64)), "64 levels"),
        (sheet(traits=[{}] * 400_000), "400,000 elements"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(document, cause):
    with pytest.raises(Refusal, match=cause):
        read_character(document, "a.gcs") if isinstance(document, bytes) else read(document)


@pytest.mark.parametrize(("version", "st"), [("5", "14"), (5.0, 14.0)])
def test_numbers_as_other_programs_write_them(version, st):
    assert read(sheet(version=version, st=st, calc={"lifting_st_bonus": "2"})) == read(sheet())


def test_depth_counts_structure_and_not_brackets_in_text():
    assert read(sheet(notes=nested(63), text='\\"' + "[" * 99)) == read(sheet())


def test_any_damage_is_read_or_refused():
    rng, whole, outcomes = Random(0), json.dumps(armed()), set()
    for _ in range(1500):
        at = rng.randrange(len(whole))
        patch = rng.choice(
            ["", "null", '"x"', "1e999", "9" * 400, "[]", "{}", "-", '"nan"', "\\ud800"]
        )
        damaged = whole[:at] + patch + whole[at + rng.randint(0, 4) :]
        try:
            outcomes.add(type(read_character(damaged.encode(), "a.gcs")))
        except Refusal:
            outcomes.add(Refusal)
    assert len(outcomes) == 2


async def test_the_worker_is_ours_whatever_is_in_the_working_directory(tmp_path, monkeypatch):
    (tmp_path / "bot.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    imported = await CHARACTER.read(json.dumps(sheet(profile={})).encode(), "Grüm_the_Bold.gcs")
    assert (imported.name, imported.sheet) == ("Grüm the Bold", read(sheet()).sheet)
