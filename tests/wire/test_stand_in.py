"""The stand-in treats edits, deletions and lapsed tokens as Discord does, through discord.py."""

import aiohttp
import pytest
from discord import (
    AllowedMentions,
    Client,
    HTTPException,
    Intents,
    Interaction,
    SelectOption,
    http,
    ui,
)
from discord.webhook.async_ import AsyncWebhookAdapter, async_context

from tests.wire.payloads import CHANNEL, choose, command, press
from tests.wire.stand_in import TOKEN

ALICE, BOB = 10, 11


@pytest.fixture
async def client(discord, monkeypatch):
    monkeypatch.setattr(http.Route, "BASE", f"http://127.0.0.1:{discord.port}/api/v10")
    async_context.set(AsyncWebhookAdapter())  # A game whose teardown fails leaves simcord's here.
    async with Client(intents=Intents.none(), allowed_mentions=AllowedMentions.none()) as client:
        await client.login(TOKEN)
        yield client


@pytest.fixture
def deliver(discord, client):
    """Hand an interaction to discord.py, with no gateway in between."""

    def deliver(payload):
        discord.messages.expect(payload)
        return Interaction(data=payload, state=client._connection)

    return deliver


def controls():
    view = ui.View()
    view.add_item(ui.Button(label="Again", custom_id="again"))
    view.add_item(ui.Select(custom_id="way", options=[SelectOption(label="North", value="n")]))
    view.stop()
    return view


def texts(discord, who):
    return [each["content"] for each in discord.seen_by(who)]


async def code_of(call):
    with pytest.raises(HTTPException) as failure:
        await call
    return failure.value.code


async def test_a_press_edits_its_card_and_keeps_what_the_edit_does_not_mention(discord, deliver):
    await deliver(command("force")).response.send_message("one", view=controls())
    (card,) = discord.seen_by(BOB)
    pressed = deliver(press(card, "Again", who=BOB))
    await pressed.response.edit_message(content="two")
    chosen = deliver(choose(discord.now(card), "North"))
    assert chosen.data["values"] == ["n"]
    await chosen.response.defer()
    await chosen.edit_original_response(content="three")
    await pressed.edit_original_response(view=None)
    assert [(each["content"], bool(each["components"])) for each in discord.versions(card)] == [
        ("one", True),
        ("two", True),
        ("three", True),
        ("three", False),
    ]
    assert texts(discord, ALICE) == texts(discord, BOB) == ["three"]


async def test_a_token_reaches_its_own_messages_until_it_lapses(discord, deliver, client):
    panel, other = deliver(payload := command("panel")), deliver(command("status", who=BOB))
    assert await code_of(panel.followup.send("too soon")) == 10015
    await panel.response.defer(ephemeral=True)
    await panel.followup.send("panel")
    await other.response.send_message("public")
    alert = await panel.followup.send("alert", ephemeral=True, wait=True)
    await panel.followup.edit_message(alert.id, content="alert, edited")
    assert texts(discord, ALICE) == ["panel", "public", "alert, edited"]
    assert texts(discord, BOB) == ["public"]

    assert await code_of(other.followup.edit_message(alert.id, content="stolen")) == 10008
    in_channel = client.get_partial_messageable(CHANNEL).get_partial_message(alert.id)
    assert await code_of(in_channel.edit(content="stolen")) == 10008
    await alert.delete()
    await other.delete_original_response()
    assert await code_of(other.edit_original_response(content="gone")) == 10008
    discord.lapse(payload)
    assert await code_of(panel.edit_original_response(content="late")) == 50027
    assert await code_of(panel.followup.send("late")) == 50027
    await other.followup.send("in time")
    assert texts(discord, ALICE) == ["panel", "in time"]


async def test_channel_posts_and_arranged_failures(discord, client, deliver):
    posted = await client.get_partial_messageable(CHANNEL).send("one")
    discord.fail("PATCH", "/channels", 403, code=50001)
    assert await code_of(posted.edit(content="lost")) == 50001
    assert texts(discord, BOB) == ["one"]
    await posted.edit(content="two")

    dropped = deliver(payload := command("roll"))
    discord.fail("POST", "/interactions", None, taken=True, token=payload["token"])
    await deliver(command("roll")).response.send_message("another's")
    with pytest.raises((aiohttp.ClientError, OSError)):
        await dropped.response.send_message("taken")
    assert texts(discord, BOB) == ["two", "another's", "taken"]
    await posted.delete()
    assert texts(discord, BOB) == ["another's", "taken"]
