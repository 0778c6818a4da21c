"""The options of the `/character` commands."""

import discord

from bot.options import shared
from bot.parsing import values
from bot.parsing.option import DiscordOption
from bot.parsing.reader import Options
from bot.parsing.text import Named, Prose
from bot.table.people import characters


class ShowOptions(Options):
    """The options of `/character show`."""

    name = Named("The character; your active one if not given", characters.saved_names)


class SetOptions(ShowOptions):
    """The options of `/character set`."""

    example = "Grog st:14 dx:12 crowbar"
    st = shared.ST
    dx = shared.attribute("DX")
    iq = shared.attribute("IQ")
    ht = shared.attribute("HT")
    will = shared.WILL
    per = shared.attribute("Perception")
    fp = shared.FP
    lifting = shared.LIFTING
    skill = shared.forced_entry(values.skill_or_level)
    crowbar = shared.CROWBAR
    strength = shared.STRENGTH
    intelligence = shared.INTELLIGENCE
    wisdom = shared.WISDOM
    heritage = shared.HERITAGE
    technical = shared.TECHNICAL
    skills = Prose(
        "Adds skills: Lockpicking 14, Open Locks 25%, Listen 2 in 6. Traps none removes one"
    )
    damage = Prose(
        "What you bash doors with: 2d+1 cr, sw+2 cut or an attack on your sheet",
        characters.own_attacks,
    )

    def reconcile(self) -> None:
        """Make Forced Entry that was typed as a skill level relative to the typed DX."""
        if isinstance(self.skill, values.SkillLevel):
            self.given["skill"] = shared.SKILL.read_alone(f"{self.skill.relative_to(self.dx):+}")


class CharacterNameOptions(Options):
    """The option of a command that needs only the name of a saved character."""

    name = Named("The character", characters.saved_names, required=True)


class SheetFileOptions(Options):
    """The option of `/character import`."""

    file = DiscordOption[discord.Attachment](
        "A .gcs file from GURPS Character Sheet, or a .gca5 from Character Assistant",
        discord.Attachment,
    )
