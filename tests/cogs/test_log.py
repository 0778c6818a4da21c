import csv
import io
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from bot.cards.history import Export
from bot.errors import Refusal
from bot.model.results import LoggedEntry
from bot.model.rolls import HiddenRoll
from bot.model.views import GmView
from tests.game import attached


async def test_the_log_pages(game):
    await game.refused(game.type(game.alice, "/log"), "Nothing")
    for number in range(12):
        await game.type(game.alice, f"/roll d6 label:number {number}")
    first = await game.type(game.bob, "/log")
    second = await game.press(game.bob, first, "Older")
    assert (first.private, first.description.count("number"), list(first.buttons)) == (
        True,
        10,
        ["Older"],
    )
    assert (second.description.count("number"), list(second.buttons)) == (2, ["Newer"])


async def test_the_export_is_whole_and_no_cell_can_run(game):
    names = ["=cmd()", "+1", "-1", "@SUM(A1)", 'a;=1+1,"b"', "＝1"]
    for name in names:
        await game.send(game.alice, "check", {"target": "12", "character": name})
    for _ in range(100):
        await game.type(game.bob, "/roll d6-9")
    export = await game.type(game.alice, "/log export")
    text = await attached(export)
    rows = list(csv.DictReader(io.StringIO(text)))
    assert (export.private, len(rows)) == (True, 106)
    assert [row["who"].replace("'", "") for row in rows[:6]] == names
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@＝"))]


def exported(batches, most_bytes):
    entry = LoggedEntry(1, 0, GmView(HiddenRoll("Alice", "listen")), void=False)
    with closing(Export(most_bytes)) as export:
        for batch in range(batches):
            export.add([replace(entry, at=1000 * batch + second) for second in range(1000)])
        return export.card().file


def test_an_export_too_large_to_attach_is_zipped():
    name, data = exported(2, most_bytes=20_000)
    assert name.endswith(".zip")
    assert zipfile.ZipFile(io.BytesIO(data)).read("crowbar-log.csv") == exported(2, 10**6)[1]


def test_an_export_that_cannot_fit_is_given_up_early():
    with pytest.raises(Refusal, match="Even zipped"):
        exported(10**9, most_bytes=1000)
