"""Files as people save them."""

import subprocess
import sys
from datetime import date

import pytest

from bot.errors import Refusal
from bot.files.dungeons import read_dungeon
from bot.model.plans import door_cells
from tests.dungeons.files import CASE, large, rows_of, saved, text_of, workbook, zipped
from tests.reference import ROOT

ROWS = rows_of(CASE)


def read(data):
    return read_dungeon(data.encode() if isinstance(data, str) else data, "key")


def contents(data):
    file = read(data)
    assert not file.faults
    doors = {row.name: door_cells(row.spec) for row in file.doors}
    return doors, [(row.room, row.fields) for row in file.secrets]


def faults(data):
    return {(each.place.row, each.column): each.text for each in read(data).faults}


def typed(cell):
    return int(cell) if cell.lstrip("-").isdigit() else {"yes": True, "": None}.get(cell, cell)


def test_the_case_reads_as_written():
    doors, secrets = contents(CASE)
    assert doors["Studded door"] == {
        "lock": "heavy",
        "hide_strength": "yes",
        "note": "The jailer has the key",
        "room": "Guardroom, Shrine",
        "pick": "-2",
        "dr": "10",
        "hp": "34",
        "trap": "A poisoned needle in the lock",
        "spot": "-2",
    }
    assert len(doors) == 5
    assert secrets == [
        ("Shrine", {"what": "A loose flagstone", "works": "Lever it up", "modifier": -1}),
        (
            "Cells",
            {"what": "A chute behind the straw", "works": "Push the ring inward", "modifier": None},
        ),
    ]


SAVED_AS = {
    "semicolons": text_of(ROWS, ";"),
    "tabs": text_of(ROWS, "\t"),
    "bars": text_of(ROWS, "|"),
    "a declared separator": "sep=:\n" + text_of(ROWS, ":"),
    "a BOM": CASE.encode("utf-8-sig"),
    "UTF-16": text_of(ROWS, "\t").encode("utf-16"),
    "Windows-1252": CASE.replace("-2", "–2").encode("cp1252"),
    "old Mac lines": CASE.replace("\n", "\r"),
    "a title": "Doors\nThe Keep, level 1, by room\n\n" + text_of(ROWS, ";"),
    "blank rows": CASE.replace("\n", "\n,,,\n\n"),
    "a repeated header": text_of([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "other headings": text_of([[f" {each.upper()}S" for each in ROWS[0]], *ROWS[1:]]).replace(
        "WORKSS", "Works"
    ),
    "another order": text_of(row[::-1] for row in ROWS),
    "padding": CASE.replace(',"', ', "').replace('",', '" ,'),
    "TRUE": CASE.replace("yes", "TRUE"),
    "ticks": CASE.replace("yes", "x"),
    "decimals": CASE.replace("-4", "-4.0").replace(",29,", ',"29,00",').replace("34", "3.4E+01"),
    "true minus signs": CASE.replace("-", "−"),
    "dashes for blanks": text_of([cell or "—" for cell in row] for row in ROWS),
    "unticked boxes": text_of(
        [cell or ("FALSE" if at in (5, 10, 12, 14) else "") for at, cell in enumerate(row)]
        for row in [*ROWS, [""] * 18]
    ),
    "a code block": f"```csv\n{CASE}\n```\n",
    "totals": f"{CASE}\nTotal,,,,,,-3,,24,114",
    "XLSX": saved(workbook(Key=[list(map(typed, row)) for row in ROWS])),
    "XLSX of text": saved(workbook(About=[["My keep"]], Key=[[], *([None, *r] for r in ROWS)])),
    "two sheets": saved(workbook(Doors=ROWS[:6], Secrets=[ROWS[0], *ROWS[6:]])),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_however_it_was_saved_it_reads_the_same(how):
    assert contents(SAVED_AS[how]) == contents(CASE)


def test_what_excel_shows_is_what_is_read():
    book = workbook(
        Key=[
            ["room", "name", "stuck", "pick"],
            [7, "A", True, -0.1],
            [None, "B", True],
            [3100, 12.0, True],
        ],
        Old=[["name", "lock"], ["A", "vault"]],
    )
    book["Old"].sheet_state = "hidden"
    book["Key"].merge_cells("A2:A3")
    for cell, shown_as in {"A2": "000", "D2": "0%", "A4": "#,##0"}.items():
        book["Key"][cell].number_format = shown_as
    doors, _ = contents(saved(book))
    assert {name: cells["room"] for name, cells in doors.items()} == {
        "A": "007",
        "B": "007",
        "12": "3, 100",
    }
    assert doors["A"]["pick"] == "-10"
    assert read(saved(book)).notes == ["Ignored the hidden sheet `Old`."]


@pytest.mark.parametrize("room", ["7-Mar", "Mar-07", "3/7/2026", "07.03.2026", "2026-03-07"])
def test_a_date_is_no_room_unless_it_is_in_quotes(room):
    assert "is a date" in faults(f"name,stuck,room\nA,x,{room}")[2, "room"]
    assert contents(f'name,stuck,room\nA,x,"""{room}"""')[0]["A"]["room"] == room


def test_a_workbooks_dates_and_formulas_with_no_result_are_bad_cells():
    rows = [["name", "room", "hp", "note"], ["A", date(2026, 3, 7), "=20+3", "#REF!"]]
    found = faults(saved(workbook(Key=rows)))
    assert "is a date" in found.pop((2, "room"))
    assert [*found] == [(2, "hp"), (2, "note")]
    assert all("formula" in each for each in found.values())


@pytest.mark.parametrize(
    ("text", "where", "cause"),
    [
        ("name,lock,stuck\nA,heavy,yes", (2, "stuck"), "not both"),
        ("name,lock,kind\nA,heavy,bars", (2, "kind"), "not both"),
        ("name,concealed\nA,0", (2, "concealed"), "could mean no"),
        ("name,hp\nA,1.000", (2, "hp"), "whole number"),
        ("name,hp\nA,2.5", (2, "hp"), "whole number"),
        ('name,room\nA,"1, 2, 3"', (2, "room"), "two rooms at most"),
        ("name,room,lock\nA,1,2,heavy", (2, ""), "more cells"),
        ("name,lock,bonus\nA,heavy,10", (2, "bonus"), "is a door"),
        ("name,lock,feature\nA,heavy,Gold", (2, "feature"), "is a door"),
        ("feature,room,note\nGold,1,Cursed", (2, "note"), "is a secret"),
        ("feature,room\nGold,", (2, "room"), "needs a room"),
        ('feature,room\nGold,"1, 2"', (2, "room"), "one room"),
        ("name,lock\n,heavy", (2, ""), "needs a `name`"),
        ("name,lock\nA,heavy\n\na,light", (4, "name"), "Row 2 has the same"),
        ("feature,room\nGold,1\nGold,2\ngold,1", (4, "feature"), "Row 2 has the same"),
        ("name,lock,Locks\nA,heavy,light", (1, "lock"), "B and C"),
        ("name,secret\nA,yes", (1, "secret"), "`concealed` for a door"),
        ("name,Secret?,concealed\nA,no,yes", (1, "secret"), "or `hide strength`"),
        ("name,note,trap\nA,,Pit\nfeature,room,works", (3, ""), "second header"),
        (f"name,lock\n{'A' * 81},heavy", (2, "name"), "80"),
    ],
)
def test_a_bad_cell_is_named(text, where, cause):
    found = faults(text)
    assert [*found] == [where]
    assert cause in found[where]


def test_what_is_ignored_or_doubtful_is_said():
    file = read("name,lokc,,stuck,room,\nA,heavy,5,x,3-7,\nBé,,,x,3,".encode("cp1252"))
    assert "Windows-1252" in file.notes[0]
    assert file.notes[1] == "Ignored columns: `lokc` and C (no heading)."
    assert [(each.place.row, each.column) for each in file.doubts] == [(2, "room")]
    assert file.doors[1].name == "Bé"


def test_a_room_that_is_once_written_with_a_full_stop_is_warned_of():
    (doubt,) = read('name,room,text\n,Porch.,Moss\nOak,"porch, St. Mary"').doubts
    assert (doubt.place.row, doubt.text) == (2, "`Porch.` and `Porch` are read as two rooms.")


UNREADABLE = {
    "empty": b" \n",
    "no header row": "Oak door,heavy",
    "nothing under it": "name,lock\n",
    "Row 3 has a cell that starts with": 'name,note\nA,fine\nB,"never closed\nC,lost',
    "old Excel file": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0\0>",
    "is a PDF": b"%PDF-1.7\nstream\nx\x9c\x03\0\0\0\0\x01",
    "neither an XLSX": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "with its byte order mark": CASE.encode("utf-16-le"),
    "nor text in UTF-8": b"name,note\nOak,\x81\x8d",
    "not an Excel workbook": zipped(mimetype="application/vnd.oasis.opendocument.spreadsheet"),
    "damaged": SAVED_AS["XLSX"][:-200],
    "unpacks too far": zipped(**{"xl/workbook.xml": b" " * 17 * 2**20}),
    "1,001 doors": text_of(large(1001)),
    "1,001 secrets": text_of(large(0, 1001)),
    "over 10,000 bad cells": "name,lock,dr,hp\n" + ",a,b,c\n" * 3000,
    "sheet is too large": "name,lock\n" + "a\n" * 20_000,
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(cause):
    with pytest.raises(Refusal, match=cause):
        read(UNREADABLE[cause])


def test_a_column_far_to_the_right_is_named_or_the_sheet_refused():
    assert read("name,lock" + "," * 26 + "colour\nOak" + "," * 26 + "x,red").notes == [
        "Ignored columns: AA (no heading) and `colour`."
    ]
    with pytest.raises(Refusal, match="sheet is too large"):
        read("name,lock" + "," * 20_000 + "colour\nOak" + ",x" * 20_000)


def test_the_reader_starts_without_loading_discord():
    code = "import sys, bot.files.dungeons; sys.exit('discord' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0
