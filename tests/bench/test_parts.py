"""Every part of the benchmark still runs. Nothing here looks at a time."""

import re
import subprocess
import sys

import pytest

from tests.bench.__main__ import PARTS
from tests.wire.stand_in import ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc"),
]


@pytest.mark.parametrize("part", PARTS)
def test_a_small_run_gives_figures(part):
    if part == "release" and not (ROOT / ".git").exists():
        pytest.skip("it needs a clone, to export a commit from")
    done = subprocess.run(
        [sys.executable, "-m", "tests.bench", "--small", "--against", "HEAD", part],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    _, *figures = done.stdout.splitlines()
    assert re.search(r"\d.* (ms|s|µs|MiB)\b|MiB.*\d", "\n".join(figures))
