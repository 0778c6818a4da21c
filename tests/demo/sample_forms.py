"""A command that answers with a form of every kind of blank, and keeps what comes back."""

import discord
from discord import ui


class EveryBlank(ui.Modal, title="Every blank"):
    name = ui.Label(
        text="Name", description="What players call it", component=ui.TextInput(custom_id="name")
    )
    note = ui.Label(
        text="Note",
        component=ui.TextInput(
            custom_id="note", style=discord.TextStyle.paragraph, required=False, default="Ghouls"
        ),
    )
    lock = ui.Label(
        text="Lock",
        component=ui.Select(
            custom_id="lock",
            required=False,
            options=[
                discord.SelectOption(label="Light", value="light", default=True),
                discord.SelectOption(label="Heavy, with bands", value="heavy"),
            ],
        ),
    )
    metal = ui.Label(text="Metal", component=ui.Checkbox(custom_id="metal"))


async def add_forms(table):
    """Add `/blanks`. Each submission's values go into the list that is returned."""
    bot, submitted = table.env.bot, []
    crowbars = bot.on_interaction

    async def on_interaction(interaction):
        if interaction.custom_id != "sample":
            await crowbars(interaction)
            return
        controls = [row["component"] for row in interaction.data["components"]]
        submitted.append({c["custom_id"]: c.get("values", c.get("value")) for c in controls})
        await interaction.response.send_message("Noted.")

    @bot.tree.command(name="blanks", description="A sample form")
    async def ask(interaction: discord.Interaction):
        modal = EveryBlank(custom_id="sample")
        modal.stop()
        await interaction.response.send_modal(modal)

    bot.on_interaction = on_interaction
    await bot.tree.sync()
    return submitted
