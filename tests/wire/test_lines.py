"""Lines as Discord's clients send them, through the real process."""

import pytest

from bot.demo.client import Entered
from tests.game import HEAVY
from tests.wire.payloads import line, press, raw_command
from tests.wire.rolls import field
from tests.wire.stand_in import PRIVATE
from tests.wire.table import GM, text


async def test_every_typed_word_arrives(discord, crowbar):
    for channel, entered in enumerate(Entered, 600):
        card = await discord.ask(line(HEAVY, entered, at=channel))
        assert field(card, "Target").startswith("8 ")

    await discord.ask(line("/gm claim", who=GM))
    notice = await discord.ask(line("/roll d20+2 hidden"))
    assert ("hidden roll" in text(notice), "d20" in text(notice)) == (True, False)
    behind = await discord.ask(press(notice, "GM view", who=GM))
    assert (behind["flags"] & PRIVATE, "d20+2" in text(behind)) == (PRIVATE, True)

    outdated = await discord.ask(raw_command("force", {"st": "20", "lock": "heavy"}))
    assert (outdated["flags"] & PRIVATE, "nothing was done" in text(outdated)) == (PRIVATE, True)


@pytest.mark.slow
async def test_no_registered_command_can_lose_words(discord, crowbar):
    commands = [
        subcommand
        for command in discord.commands[None]
        for subcommand in [each for each in command["options"] if each["type"] == 1] or [command]
    ]
    assert len(commands) > 40
    for command in commands:
        options = command.get("options", [])
        assert len(options) < 2 or options[0]["required"], command["name"]
