"""Publishing what only a GM may see is a type error."""

import re
import subprocess
import sys

import pytest

from tests.reference import ROOT

pytestmark = pytest.mark.slow

PREAMBLE = """\
from bot.cards.card import PrivateCard, PublicCard, public_drawing
from bot.cards.entries import draw
from bot.model.records import Record
from bot.model.results import PublicEntry
from bot.model.views import GmView, PlayerView
from bot.table.visibility import for_gms

def publish(record: Record, gm_view: GmView, seen: PlayerView) -> None:
"""
# Each line, and the error that it must get. The first three are the right way to write the rest.
LINES = {
    "PublicEntry(1, view=seen)": None,
    "PublicCard(drawing=public_drawing([seen], lambda views: draw(views[0])))": None,
    "PrivateCard(drawing=draw(gm_view.content))": None,
    "PublicEntry(1, view=for_gms(record))": "arg-type",
    "PublicEntry(1, view=seen, earlier=(gm_view,))": "arg-type",
    "PublicCard(drawing=draw(gm_view.content))": "arg-type",
    "PublicCard(drawing=public_drawing([gm_view], lambda views: draw(views[0])))": "list-item",
    "PlayerView()": "abstract",
}


def errors_in(source):
    """Return the line number and the code of each error that mypy finds in one file."""
    pytest.importorskip("mypy", reason="mypy is not installed, so the types cannot be checked")
    run = subprocess.run(
        [sys.executable, "-m", "mypy", source],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    found = re.findall(rf"{source.name}:(\d+): error: .*\[([\w-]+)\]$", run.stdout, re.MULTILINE)
    return [(int(number), code) for number, code in found]


def test_mypy_rejects_each_leak_and_nothing_else(tmp_path):
    source = tmp_path / "leaks.py"
    source.write_text(PREAMBLE + "".join(f"    {line}\n" for line in LINES), "utf-8")
    numbered = enumerate(LINES.values(), PREAMBLE.count("\n") + 1)
    assert errors_in(source) == [(number, code) for number, code in numbered if code]


@pytest.mark.parametrize(
    "cut_down",
    ["result.own", "result.own.seen", "result.seen", "_search_without_finds(result)"],
)
def test_a_view_that_returns_the_whole_result_fails_mypy(tmp_path, cut_down):
    lines = (ROOT / "bot/table/visibility.py").read_text("utf-8").splitlines()
    place = [line.strip() for line in lines].index(f"return {cut_down}")
    lines[place] = lines[place].replace(cut_down, "result")
    source = tmp_path / "leaky_views.py"
    source.write_text("\n".join(lines), "utf-8")
    assert errors_in(source) == [(place + 1, "return-value")]
