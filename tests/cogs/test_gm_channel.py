import discord
import pytest


@pytest.mark.parametrize(
    ("denied", "named"),
    [
        ("view_channel", "View Channel"),
        ("send_messages", "Send Messages"),
        ("embed_links", "Embed Links"),
    ],
)
async def test_a_channel_that_crowbar_cannot_post_in_is_refused(seated, denied, named):
    game = seated
    overwrites = {
        game.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        game.gm: discord.PermissionOverwrite(view_channel=True),
        game.env.bot.user: discord.PermissionOverwrite(**{"view_channel": True, denied: False}),
    }
    game.guild.create_text_channel("closed", overwrites=overwrites)
    await game.env.settle()
    await game.refused(game.type(game.gm, "/gm settings channel: #closed"), f"allow it: {named}")
