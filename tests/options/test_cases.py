"""Lines as people type them. All but typed.tsv are model-labelled."""

import subprocess

import pytest

from tests.options.typist import Typist, outcome, without_labels
from tests.reference import REFERENCE, cases, rows
from tests.shapes import is_for_pasting

FIELDS = ("who", "line", "means")
# No tap could mend these, so they are refused where other unclear lines are asked about.
REFUSED = {
    *("/roll DX-2", "/character set Grog skill 14", "/character set Grog ST 14 CON 12"),
    *("/roll 1d20+5 t6", "/roll 6d10 km3", "/roll 5d6 d2l", "/roll 2d6 plus my strength"),
    *("/check d20 >= 14", "/check d20 under 12", "/roll 3d6+2 v12", "/roll 4d6 ie6", "/roll d66"),
    *("/roll 2d6 ! fire damage", "/roll 6 4d6k3", "/roll +d20 + 1"),
}
PUBLIC = cases("public") + cases("played") + cases("reported")
# Crowbar's own notation, in which they mean something else than on their authors' bots.
OWN_NOTATION = {
    "/roll 2 d20": "2d20",
    "/roll 2d20 +d1": "2d20+1d1",
    "/roll d10*5*4*3": "1d10*5*4*3",
    "/roll 5d6 dl +3d4 dh +4": "5d6kh4+3d4kl2+4",
}
SPOKEN = [tuple(row.values()) for row in rows(REFERENCE / "cases/spoken.tsv")] if REFERENCE else []


@pytest.fixture(scope="module", autouse=True)
def read_each_sheet_once():
    """These scenes import the same two sheets hundreds of times, each in a new process."""
    run, results = subprocess.run, {}

    def run_once(command, **options):
        key = *command, options["input"]
        if key not in results:
            results[key] = run(command, **options)
        return results[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subprocess, "run", run_once)
        yield


@pytest.mark.parametrize(FIELDS, cases("typed") + cases("typed-more") + SPOKEN)
@pytest.mark.sampled(every=10)
async def test_a_line_does_what_it_means_however_it_arrives(game, who, line, means):
    unclear = "refused" if line in REFUSED else "asked"
    for send in (Typist.type, Typist.paste) if is_for_pasting(line) else (Typist.type,):
        result, answer = await outcome(game, who, line, means, send)
        assert result == (unclear if means == "asks" else "ran"), answer


@pytest.mark.parametrize((*FIELDS, "expected"), cases("casual") + cases("thumbed") + cases("said"))
@pytest.mark.sampled(every=10)
async def test_a_casual_line_runs_or_is_one_tap_away(game, who, line, means, expected):
    result, answer = await outcome(game, who, line, means)
    assert result == expected, answer


@pytest.mark.parametrize((*FIELDS, "expected"), [row[:4] for row in PUBLIC])
@pytest.mark.sampled(every=10)
async def test_a_line_written_for_another_bot_is_never_misread(game, who, line, means, expected):
    result, answer = await outcome(game, who, line, means, shown=without_labels)
    assert result == expected, answer
    assert (result == "misread") == (line in OWN_NOTATION), answer
    assert line not in OWN_NOTATION or f"`{OWN_NOTATION[line]}`" in answer.description
