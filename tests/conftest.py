import logging

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.game", "tests.wire.stand_in")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

from tests.game import new_game  # noqa: E402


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
    return game
