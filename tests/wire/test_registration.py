"""The commands, as the application's own settings allow them."""

import pytest

from tests.wire.payloads import GUILD, OTHER_GUILD, line
from tests.wire.stand_in import complaint, run, running, until

pytestmark = pytest.mark.slow


def registered(discord):
    return {scope for scope, commands in discord.commands.items() if commands}


async def start_and_stop(discord, folder, **settings):
    async with running(discord, folder, **settings) as process:
        await until(lambda: "Synced" in process.log)


async def test_each_start_mends_discords_list(discord, tmp_path):
    await start_and_stop(discord, tmp_path)
    whole = list(discord.commands[None])
    discord.commands[None].pop()
    await start_and_stop(discord, tmp_path)
    assert discord.commands[None] == whole


async def test_no_server_lists_the_commands_twice(discord, tmp_path):
    for scope in (None, str(GUILD), str(OTHER_GUILD), None):
        async with running(discord, tmp_path, CROWBAR_GUILD_ID=scope or ""):
            assert registered(discord) == {scope}
            assert (await discord.ask(line(f"/roll d20+{len(discord.requests)}")))["embeds"]


async def test_commands_that_a_lost_database_left_in_a_server_can_be_withdrawn(discord, tmp_path):
    lost = str(tmp_path / "lost.db")
    await start_and_stop(discord, tmp_path, CROWBAR_GUILD_ID=str(GUILD), CROWBAR_DATABASE=lost)
    await start_and_stop(discord, tmp_path, CROWBAR_GUILD_ID=str(GUILD))
    await start_and_stop(discord, tmp_path)
    assert registered(discord) == {None}


async def test_install_types_follow_the_application(discord, tmp_path):
    def offered():
        return {
            (tuple(each["integration_types"]), tuple(each["contexts"]))
            for each in discord.commands[None]
        }

    await start_and_stop(discord, tmp_path)
    assert offered() == {((0,), (0, 1))}
    discord.settings["integration_types_config"] = {"0": {}, "1": {}}
    await start_and_stop(discord, tmp_path)
    assert offered() == {((0, 1), (0, 1, 2))}


async def test_rejected_commands_give_discords_reason(discord, tmp_path):
    why = {"_errors": [{"code": "X", "message": "Integration type is not supported"}]}
    errors = {"0": {"integration_types": why}}
    discord.rejection = {"message": "Invalid Form Body", "code": 50035, "errors": errors}, 400
    done = await run(discord.port, tmp_path)
    assert (done.returncode, "Integration type is not supported" in complaint(done)) == (2, True)


async def test_a_server_that_has_not_invited_crowbar_yet_is_waited_for(discord, tmp_path):
    discord.rejection = {"message": "Missing Access", "code": 50001}, 403
    async with running(discord, tmp_path, CROWBAR_GUILD_ID=str(GUILD)) as process:
        await until(lambda: "open the invite link" in process.log)
        assert (process.child.returncode, registered(discord)) == (None, set())


async def test_an_application_that_sends_its_commands_elsewhere_is_refused(discord, tmp_path):
    discord.settings["interactions_endpoint_url"] = "http://127.0.0.1/elsewhere"
    done = await run(discord.port, tmp_path)
    assert (done.returncode, "clear Interactions Endpoint URL" in done.stderr) == (2, True)


@pytest.mark.parametrize("amiss", [True, False])
async def test_the_log_names_what_is_amiss_in_the_portal(discord, tmp_path, amiss):
    discord.settings |= {
        "bot_public": amiss,
        "bot_require_code_grant": amiss,
        "integration_types_config": {"1" if amiss else "0": {}},
    }
    async with running(discord, tmp_path) as process:
        await until(lambda: "Synced" in process.log)
    assert {each in process.log for each in ("Public Bot", "Code Grant", "Guild Install")} == {
        amiss
    }
