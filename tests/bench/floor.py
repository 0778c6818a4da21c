"""The least a bot could do: commit one row as durably, and make the same calls with fixed cards."""

import asyncio
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import discord

FIELDS = {"Target": "7 (16.2%)", "Roll": "11 (4 + 5 + 2)", "Attempt": "2", "FP spent": "1"}
BUTTONS = ["Try again: force", "Extra Effort…", "Pick the lock", "Bash it", "Leave it"]


def main():
    database = sqlite3.connect(
        os.environ["CROWBAR_DATABASE"], isolation_level=None, check_same_thread=False
    )
    database.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
        "CREATE TABLE rolls (ref INTEGER, line TEXT)"
    )
    thread = ThreadPoolExecutor(1)
    client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
    tree = discord.app_commands.CommandTree(client)

    panels = {}

    async def commit(interaction, text):
        row = "INSERT INTO rolls VALUES (?, ?)", (interaction.id, text)
        await asyncio.get_running_loop().run_in_executor(thread, database.execute, *row)

    @tree.command()
    async def force(interaction: discord.Interaction, line: str):
        await commit(interaction, line)
        await interaction.response.send_message(**card(interaction))

    @tree.command()
    async def panel(interaction: discord.Interaction):
        panels[interaction.channel_id] = interaction
        await interaction.response.send_message(**card(interaction), ephemeral=True)

    @client.event
    async def on_interaction(interaction):
        if interaction.type is discord.InteractionType.component:
            await commit(interaction, "again")
            await interaction.response.edit_message(**card(interaction))
            await panels[interaction.channel_id].edit_original_response(**card(interaction))

    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)


def card(interaction):
    embed = discord.Embed(
        title="Vryce: the heavy lock holds",
        description="ST 20 · Forced Entry +1 · crowbar +2 · heavy lock −15",
    )
    for name, value in FIELDS.items():
        embed.add_field(name=name, value=value)
    view = discord.ui.View(timeout=None)
    for number, label in enumerate(BUTTONS):
        view.add_item(discord.ui.Button(label=label, custom_id=f"{number}:{interaction.id}"))
    view.stop()
    return {"embed": embed, "view": view}
