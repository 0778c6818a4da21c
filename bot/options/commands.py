"""The options of `/character`, `/gm` and the bookkeeping commands."""

import re

import discord

from bot.errors import Refusal
from bot.model import limits
from bot.model.settings import Delivery, Reset, Seat, System, Tell
from bot.model.traits import read_chance
from bot.options import shared
from bot.options.parsing import values
from bot.options.parsing.option import DiscordOption, Flag, Option
from bot.options.parsing.reader import Options
from bot.options.parsing.text import Named, Prose
from bot.options.rolls.targets import Target
from bot.table.actors import member_names, who_names
from bot.table.use_cases import characters, searching

_CHANNEL = re.compile(r"<#(\d{1,19})>")


def _channel(text: str) -> int:
    found = _CHANNEL.fullmatch(text)
    if not found:
        raise Refusal("For `channel`, type a space and then `#`, and pick it from Discord's list.")
    return int(found[1])


def _rating(text: str) -> tuple[int, int | None]:
    """Read a wandering-monster rating as a number and its die's sides, which are None for 3d6."""
    if chance := read_chance(text):
        return chance.addend, chance.sides
    return values.stat(text), None


class ShowOptions(Options):
    """The options of `/character show`."""

    name = Named("The character; your active one if not given", characters.saved_names)


class SetOptions(ShowOptions):
    """The options of `/character set`."""

    example = "Grog st:14 dx:12 crowbar"
    st = shared.ST
    dx = shared.attribute("DX", "dex", "dexterity")
    iq = shared.attribute("IQ", "int", "intelligence")
    ht = shared.attribute("HT", "health")
    will = shared.WILL
    per = shared.attribute("Perception", "perception")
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
            relative = self.skill.relative_to(self.dx)
            self.given["skill"] = shared.SKILL.read_alone(f"{relative:+}")  # For its limits.


class CharacterNameOptions(Options):
    """The option of a command that needs only the name of a saved character."""

    name = Named("The character", characters.saved_names, required=True)


class SheetFileOptions(Options):
    """The option of `/character import`."""

    file = DiscordOption[discord.Attachment](
        "A .gcs file from GURPS Character Sheet, or a .gca5 from Character Assistant",
        discord.Attachment,
    )


class RestOptions(Options):
    """The options of `/rest`."""

    example = "30 minutes"
    minutes = Option("How long: 1 FP for each 10 minutes; 10 if not given", values.minutes)
    who = shared.WHO


class FpOptions(Options):
    """The options of `/fp`."""

    # With suggestions, Discord's `@` would not work after the number.
    change = Option("Such as -3, +2 or full", values.fp_change, required=True)
    who = shared.WHO


class UndoOptions(Options):
    """The options of `/undo`."""

    who = shared.WHO


class LogOptions(Options):
    """The options of `/log`."""

    export = Flag("Attach the whole log as CSV", aliases=["csv", "download"])


class SeatOptions(Options):
    """The option that names a user or role to seat as a GM, or to unseat."""

    who = DiscordOption[discord.User | discord.Member | discord.Role](
        "A user or a role", discord.User | discord.Role
    )

    def seat(self) -> Seat:
        """The GM's seat for the user or role that was picked. A bot is refused."""
        who = self.need(SeatOptions.who)
        if not isinstance(who, discord.Role) and who.bot:
            raise Refusal("A bot cannot be a GM.")
        return Seat(who.id, isinstance(who, discord.Role))


class SettingsOptions(Options):
    """The options of `/gm settings`."""

    example = "system:old-school delivery:dm"
    system = Option(
        "The rules that door buttons, status and help use",
        values.one_of(values.by_value(System), oldschool=System.PERCENTILE, d100=System.PERCENTILE),
        list(System),
    )
    method = shared.METHOD
    test = Option("The number a Test must reach", values.stat)
    monsters = Option(
        "The area's rating: 6 is fairly safe and 15 infested; or one die, such as 1 in 6",
        _rating,
        aliases=["wandering monsters", "encounters", "random encounters"],
    )
    noise = Flag("House rule: bashing, or failing to force a door, brings a monster check")
    stuck = Flag("House rule: a stuck door gives way to a failed roll, noisily")
    delivery = Option(
        "How hidden results reach you", values.one_of(values.by_value(Delivery)), list(Delivery)
    )
    channel = Option("A private channel for hidden results", _channel, alone=_CHANNEL)
    screen = Flag("Hide your own rolls unless you say otherwise")
    tell = Option(
        "gm: you pass on finds. auto: the finder is told at once, for play by post",
        values.one_of(values.by_value(Tell)),
        list(Tell),
    )

    def changes(self) -> dict[str, object]:
        changes = dict(self.given)
        if self.monsters:
            changes["monsters"], changes["monsters_die"] = self.monsters
        return changes


class PartyOptions(Options):
    """The options of `/gm party`."""

    roll = Target(
        "An attribute, a skill, listen, traps, search or wisdom",
        searching.roll_names,
        required=True,
    )
    modifier = shared.MODIFIER
    who = Named("Some of the party, separated by commas", who_names, most=limits.NOTE)


class RosterOptions(Options):
    """The options of `/gm roster`."""

    example = "add:Mara, Orm"
    add = Named("Characters who join the party, with commas between", who_names, most=limits.NOTE)
    remove = Named("Characters who leave it", member_names, most=limits.NOTE)


class ResetOptions(Options):
    """The option of `/gm reset`."""

    what = Option(
        "attempts: counts only. game: all play, if not given. dungeon: doors and secrets too",
        values.one_of({reset.name.lower(): reset for reset in Reset}, counts=Reset.ATTEMPTS),
        ["attempts", "game", "dungeon"],
    )


class DungeonFileOptions(Options):
    """The option of `/door import`."""

    file = DiscordOption[discord.Attachment](
        "A spreadsheet (/door export gives a template), or JSON from Watabou or donjon",
        discord.Attachment,
    )
