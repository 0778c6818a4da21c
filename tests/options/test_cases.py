"""Lines as people type them. All but typed.tsv are model-labelled."""

import pytest

from tests.options.typist import Typist, outcome
from tests.reference import cases

FIELDS = ("who", "line", "means")
NOT_UNDERSTOOD = {"/bash 3d cr x3", "/listen +2 acute hearing"}


@pytest.mark.parametrize(FIELDS, cases("typed") + cases("typed-more"))
async def test_a_line_does_what_it_means_however_it_arrives(game, who, line, means):
    for send in (Typist.type, Typist.paste) if ":" in line else (Typist.type,):
        result, answer = await outcome(game, who, line, means, send)
        assert result in (("asked", "refused") if means == "asks" else ("ran",)), answer


@pytest.mark.parametrize(FIELDS, cases("casual") + cases("thumbed"))
async def test_a_casual_line_runs_or_is_one_tap_away(game, who, line, means):
    result, answer = await outcome(game, who, line, means)
    is_refused = means == "asks" or line in NOT_UNDERSTOOD
    assert result in (("refused",) if is_refused else ("ran", "asked")), answer
