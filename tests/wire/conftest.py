import pytest

from tests.wire import conformance
from tests.wire.stand_in import running, stand_in


@pytest.fixture
async def discord(request):
    """Every body that a test makes the bot send is checked afterwards."""
    async with stand_in(shards=getattr(request, "param", 1)) as discord:
        yield discord
    conformance.check(discord.requests)


@pytest.fixture
async def crowbar(discord, tmp_path):
    async with running(discord, tmp_path) as process:
        yield process
    assert "Traceback" not in process.log
