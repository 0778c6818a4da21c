"""Dungeon files, and handing them to the bot."""

import csv
import io
import zipfile

from openpyxl import Workbook

from tests.game import attached
from tests.reference import REFERENCE, ROOT

EXAMPLE = (ROOT / "bot" / "files" / "example.csv").read_text("utf-8")
CASE = (ROOT / "tests" / "cases" / "dungeon.csv").read_text("utf-8")
WATABOU = (ROOT / "tests" / "fixtures" / "watabou.json").read_text("utf-8")
DONJON = (ROOT / "tests" / "fixtures" / "donjon.json").read_text("utf-8")
REAL = sorted((REFERENCE / "dungeons").rglob("*.json")) if REFERENCE else []


def rows_of(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


def text_of(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def offer(game, data, who=None):
    """Send a file, and answer no question."""
    data = data.encode() if isinstance(data, str) else data
    return game.send(who or game.gm, "door import", {"file": ("key.csv", data)})


async def upload(game, data, who=None):
    """Send a file, and if asked, let it update the key."""
    answer = await offer(game, data, who)
    if "Update" in answer.buttons:
        return await game.press(who or game.gm, answer, "Update")
    return answer


async def exported(game):
    return await attached(await game.type(game.gm, "/door export"))


async def prepared(game):
    """Each door's, secret's and room's cells, by what it is called."""
    return {row.get("name") or row.get("feature") or row["room"]: row for row in await key_of(game)}


async def key_of(game):
    """The filled cells of each row that an export has."""
    rows = csv.DictReader(io.StringIO(await exported(game)))
    return [{k: v for k, v in row.items() if v} for row in rows if "help" not in row]


def large(doors, secrets=0, note="Three goblins"):
    """A corridor of rooms, each joined to the next."""
    header = [
        "name",
        "room",
        "lock",
        "pick",
        "dr",
        "hp",
        "trap",
        "spot",
        "note",
        "feature",
        "works",
    ]
    rows = [
        [f"Door {n}", f"{n}, {n + 1}", "average", -2, 2, 29, "A needle", -1, note, "", ""]
        for n in range(doors)
    ]
    rows += [["", n, *[""] * 7, f"Loose flagstone {n}", "Lever it up"] for n in range(secrets)]
    return [header, *rows]
