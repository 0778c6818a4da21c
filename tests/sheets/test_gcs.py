import json
from random import Random

import pytest

from bot.errors import Refusal
from bot.sheets.gcs import read_gcs
from bot.sheets.worker import read_sheet
from tests.reference import REFERENCE, needs_reference, rows
from tests.sheets.samples import sheet

REAL = rows(REFERENCE / "sheets" / "EXPECTED.tsv") if REFERENCE else [{"file": "none"}]
LIFTING = {"type": "attribute_bonus", "attribute": "st", "limitation": "lifting_only", "amount": 1}


def read(document):
    return read_gcs(json.dumps(document).encode(), "file.gcs")


def resavings(text):
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"):
        yield text.encode(encoding)
    yield b"\xfe\xff" + text.encode("utf-16-be")
    yield text.replace("\r\n", "\n").replace("\n", "\r\n").encode()


@needs_reference
@pytest.mark.parametrize("row", REAL, ids=lambda row: row["file"])
def test_real_sheets(row):
    data = (REFERENCE / "sheets" / row["file"]).read_bytes()
    if row["format"] in ("gcs-json-v1", "gcs-xml", "vtt-xml"):
        for saved in (data, *resavings(data.decode("utf-8-sig", "replace"))):
            with pytest.raises(Refusal, match=r"current GCS.*/character set"):
                read_gcs(saved, row["file"])
        return
    imported = read_gcs(data, row["file"])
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
        assert read_gcs(saved, row["file"].replace(".gcs", ".GCS")) == imported


def test_our_own_sheet():
    imported = read(sheet(fp_current=4))
    assert imported.sheet.traits == {
        "ST": 14, "DX": 12, "IQ": 10, "HT": 12, "Will": 11, "Per": 11, "Vision": 13,
        "Stealth": 13, "Forced Entry": 14, "Hidden Lore (Demons)": 9,
    }  # fmt: skip
    assert (imported.sheet.skill, imported.sheet.lifting, imported.fp_lost) == (2, 2, 8)


@pytest.mark.parametrize("name", ["Þórr", "Илья", "武蔵", "عنترة", "🧝"])
def test_other_scripts_and_encodings(name):
    text = json.dumps(sheet(profile={"name": name}), ensure_ascii=False, indent=1)
    for saved in resavings(text):
        imported = read_gcs(saved, "A.GCS")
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


def nested(depth):
    return [nested(depth - 1)] if depth > 1 else []


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n", "not a GCS"),
        (b'<?xml version="1.0"?>', "current GCS"),
        (b'{"version": 5, "profile": {"name": "\xe9"}}', "not UTF-8"),
        (json.dumps(sheet()).encode()[:-9], "damaged"),
        ([1], "not a GCS"),
        ({"name": "package", "version": "1.0"}, "not a GCS"),
        ({"version": 5, "rows": []}, "library"),
        (sheet(version=1), "current GCS"),
        (sheet(version=6), "newer"),
        (sheet(attributes=[]), "no saved attributes"),
        (sheet(skills="many"), "damaged.*skills"),
        (sheet(st=10_001), "ST is past the limit"),
        (sheet(st="strong"), "ST is not a number"),
        (sheet(notes=nested(64)), "64 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(document, cause):
    with pytest.raises(Refusal, match=cause):
        read_gcs(document, "a.gcs") if isinstance(document, bytes) else read(document)


@pytest.mark.parametrize("version", ["5", 5.0])
def test_numbers_as_other_programs_write_them(version):
    assert read(sheet(version=version, st=14.0, calc={"lifting_st_bonus": "2"})) == read(sheet())


def test_depth_counts_structure_and_not_brackets_in_text():
    assert read(sheet(notes=nested(63), text='\\"' + "[" * 99)) == read(sheet())


def test_any_damage_is_read_or_refused():
    rng, whole, outcomes = Random(0), json.dumps(sheet()), set()
    for _ in range(1500):
        at = rng.randrange(len(whole))
        patch = rng.choice(
            ["", "null", '"x"', "1e999", "9" * 400, "[]", "{}", "-", '"nan"', "\\ud800"]
        )
        damaged = whole[:at] + patch + whole[at + rng.randint(0, 4) :]
        try:
            outcomes.add(type(read_gcs(damaged.encode(), "a.gcs")))
        except Refusal:
            outcomes.add(Refusal)
    assert len(outcomes) == 2


async def test_the_worker_is_ours_whatever_is_in_the_working_directory(tmp_path, monkeypatch):
    (tmp_path / "bot.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    imported = await read_sheet(json.dumps(sheet(profile={})).encode(), "Grüm_the_Bold.gcs")
    assert (imported.name, imported.sheet) == ("Grüm the Bold", read(sheet()).sheet)
