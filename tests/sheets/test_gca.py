import gzip
import re
from random import Random
from xml.etree import ElementTree

import pytest

from bot.errors import Refusal
from bot.files.sheets import read_character
from bot.model.sheet import Attack, Imported, Sheet
from rules import gurps
from tests.reference import REFERENCE, ROOT, needs_reference, rows
from tests.sheets.test_gcs import resavings

HERO = (ROOT / "tests" / "fixtures" / "hero.gca5").read_text(encoding="utf-8")
REAL = rows(REFERENCE / "sheets" / "gca5" / "EXPECTED.tsv") if REFERENCE else [{"file": "none"}]


def read(text, name="hero.gca5"):
    return read_character(text.encode(), name)


def real(name):
    return gzip.decompress((REFERENCE / "sheets" / "gca5" / name).read_bytes())


def test_our_own_sheet():
    sheet = Sheet(
        st=14,
        dx=12,
        iq=10,
        ht=12,
        will=11,
        per=11,
        fp=12,
        lifting=2,
        skill=2,
        crowbar=False,
        skills={
            "Forced Entry": 14,
            "Guns (Pistol)": 13,
            "Fast-Firing (Guns (Pistol))": 11,
            "Light": 12,
        },
        bases={
            "Forced Entry": "DX",
            "Guns (Pistol)": "DX",
            "Fast-Firing (Guns (Pistol))": "DX",
            "Light": "IQ",
        },
        senses={"Taste and Smell": 13},
        defences={"Dodge": 8, "Parry": 10, "Block": 7},
        encumbrance=1,
        attacks=(
            Attack("Axe", "Swing", 14, "2d+3(0.5) cut", parry=10),
            Attack("Axe", "Thrown", 11, "2d+3 cut", melee=False),
        ),
        swing="2d+1",
        thrust="1d+1",
    )
    assert read(HERO) == Imported("Héro", sheet, fp_lost=0, crowbar_stowed=True)


def test_a_crowbar_is_carried_in_the_loadout_or_without_one():
    assert read(HERO.replace('<item idkey="2"', '<item idkey="1"')).sheet.crowbar
    assert read(HERO.replace(">Delving</current", "></current")).sheet.crowbar
    assert not read(HERO.replace("<count>1", "<count>0")).crowbar_stowed


def test_the_files_own_damage_table_counts():
    row = "<basicdamage><st>{}</st><thbase>{}</thbase><thadd />"
    row += "<swbase>4</swbase><swadd>1</swadd></basicdamage>"
    table = "".join(row.format(*each) for each in ((15, 3), (0, "ST/10")))
    text = HERO.replace("<traits>", f"<basicdamages>{table}</basicdamages><traits>")
    assert (read(text).sheet.thrust, read(text).sheet.swing) == ("3d", "4d+1")
    assert read(re.sub("<score>1[45]", "<score>0", text)).sheet.swing == "1d-5"


def test_however_it_was_saved():
    others = [
        HERO.replace("utf-8", "windows-1252").encode("cp1252"),
        HERO.replace("51.5", "51,5").replace("0.5", "0,5").encode(),
        HERO.replace("Fatigue Points</name>", "Ermüdung</name><symbol>FP</symbol>").encode(),
        ("\n" + HERO.replace(' xmlns="gca5"', "")).encode(),
    ]
    for saved in (*resavings(HERO), *others):
        assert read_character(saved, "renamed.xml") == read(HERO)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HERO[:-20], "damaged"),
        (HERO.replace("<gca5", '<!DOCTYPE gca5 [<!ENTITY a "b">]><gca5'), "entities"),
        (HERO.replace("<gca5", "<!DOCTYPE gca5><gca5"), "DTD"),
        (HERO.replace("<score>14", "<score>strong"), "ST is not a number"),
        (HERO.replace("<score>14", "<score>10001"), "ST is past the limit"),
        (HERO.replace("<level>13", "<level>NaN"), "Guns is not a number"),
        (HERO.replace("</gca5>", "<character /></gca5>"), "2 characters"),
        ("<gca5><character /></gca5>", "no saved attributes"),
        ("<gca5 />", "not a GCS or GCA5"),
        ("<svg />", "not a GCS or GCA5"),
        ("<gca5>" + "<a>" * 64, "64 levels"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_the_limit_on_elements(monkeypatch):
    monkeypatch.setattr("bot.model.limits.SHEET_ELEMENTS", 50)
    with pytest.raises(Refusal, match="50 elements"):
        read(HERO)


def test_the_older_program_is_refused_by_name():
    with pytest.raises(Refusal, match=r"Assistant 4.*/character set"):
        read("[Character]\nName=Hero", "Hero.GCA4")


def test_any_value_is_read_or_refused():
    rng, values, outcomes = Random(0), list(re.finditer(r"(?<=>)[^<\n]+", HERO)), set()
    for _ in range(300):
        at = rng.choice(values)
        patch = rng.choice(["", "0", "-5", "1e999", "9" * 5000, "nan", "1,000", "٣", "()", "&"])
        try:
            outcomes.add(type(read(HERO[: at.start()] + patch + HERO[at.end() :])))
        except Refusal:
            outcomes.add(Refusal)
    assert len(outcomes) == 2


@needs_reference
@pytest.mark.parametrize("row", REAL, ids=lambda row: row["file"])
def test_real_sheets(row):
    imported = read_character(real(row["file"]), "a.gca5")
    stats = imported.sheet
    found = {
        **{name: getattr(stats, name) for name in ("st", "dx", "iq", "ht", "will", "per", "fp")},
        "lifting_st": stats.lifting,
        "forced_entry_relative": stats.skill,
        "dodge": stats.defences["Dodge"],
        "its_level": stats.skills[row["a_skill"]],
    }
    assert found == {name: int(row[name]) if row[name] else None for name in found}
    assert imported.name == row["name"]


@needs_reference
def test_our_damage_table_is_the_one_in_a_real_file():
    table = ElementTree.fromstring(real("gargoyle.gca5.gz")).findall(".//{*}basicdamage")
    assert len(table) > 50
    for row in table[:-1]:
        st, *dice = (int(cell.text or 0) for cell in row)
        assert gurps.thrust(st) == gurps.Damage(*dice[:2])
        assert gurps.swing(st) == gurps.Damage(*dice[2:])
