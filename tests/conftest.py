import gc
import logging
import os
import sys
from collections import Counter, defaultdict
from itertools import count

import pytest
from hypothesis import settings

# Containers often forbid bytecode, and then each of hundreds of child processes compiles the bot.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

pytest.register_assert_rewrite("tests.game", "tests.wire.stand_in")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

from tests.game import new_game  # noqa: E402

A_SWEEP = 4


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """Run a single file or test without workers, which take longer to start than it does.

    Otherwise start one more worker than there are cores, since each spends some time waiting.
    """
    first, *others = config.args
    return 0 if ".py" in first and not others else (os.cpu_count() or 1) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark as slow all but every nth of the tests that share a `sampled(every=n)` mark.

    A test that plays a game for each of many cases is sampled without a mark.
    """
    places = defaultdict(count)
    cases = Counter(item.function for item in items if "game" in item.fixturenames)
    for item in items:
        if mark := item.get_closest_marker("sampled"):
            left_out = next(places[id(mark)]) % mark.kwargs["every"]
        else:
            many = cases[item.function] > A_SWEEP
            left_out = many and next(places[item.function]) % A_SWEEP
        if left_out:
            item.add_marker("slow")


def pytest_collection_finish():
    """Spare the garbage collector from walking every imported module again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
async def game(tmp_path, caplog, request):
    """A table with no GM. simcord raises nothing for a handler's fault, so the log is checked."""
    async with new_game(tmp_path / "crowbar.sqlite3") as game:
        yield game
    errors = [
        each.getMessage() for each in caplog.get_records("call") if each.levelno >= logging.ERROR
    ]
    assert bool(errors) == ("logs_an_error" in request.keywords), errors


@pytest.fixture
async def seated(game):
    await game.type(game.gm, "/gm claim")
    await game.dismiss_panel(game.gm)
    return game
