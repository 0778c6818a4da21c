import pytest

from bot.demo.server import serve
from bot.demo.stage import Stage


@pytest.fixture
def stage(seated):
    return Stage(seated.table)


@pytest.fixture
async def address(stage):
    async with serve(stage) as address:
        yield address
