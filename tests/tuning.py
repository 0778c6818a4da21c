"""Changes that make a simulated game quicker. simcord's version is pinned, so they hold."""

import pickle
import subprocess
from types import SimpleNamespace

import simcord
from simcord import components, gateway, results
from simcord.http import router

from bot.files.__main__ import answer

_SMALL = 20_000  # Bytes.


def _deepcopy(payload):
    return pickle.loads(pickle.dumps(payload))


def tune_simcord():
    """Shorten simcord's pause of 50 ms, and copy its payloads in C."""
    simcord.Env._settle_internal.__kwdefaults__["idle"] = 0.01
    components.deepcopy = results.deepcopy = _deepcopy
    gateway.copy = router.copy = SimpleNamespace(deepcopy=_deepcopy)


def read_small_uploads_in_process():
    """Spare most uploads the start of a child process, which takes longer than the reading.

    Workbooks and larger files still get one, as does every upload in the wire tests.
    """
    run = subprocess.run

    def run_here_if_small(command, **options):
        request = options.get("input")
        if "bot.files" not in command or len(request) > _SMALL or b"\nPK" in request:
            return run(command, **options)
        return subprocess.CompletedProcess(command, *answer(command[-1], request))

    subprocess.run = run_here_if_small
