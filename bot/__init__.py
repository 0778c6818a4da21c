"""Crowbar, the Discord bot. `bot.cli` is the way in."""
