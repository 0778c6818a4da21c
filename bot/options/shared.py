"""The options that several commands declare alike, and the parameters that they make."""

import re
from collections.abc import Callable
from typing import Any

from bot.model import limits
from bot.model.params import RollParams
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.options.parsing import values
from bot.options.parsing.option import Flag, Option
from bot.options.parsing.passage import SIGNED
from bot.options.parsing.reader import Options
from bot.options.parsing.text import Label, Named, StoredName
from bot.table import actors, doors
from bot.text import MENTION
from rules.gurps import Grade
from rules.oldschool import Method

GRADES = list(values.by_value(Grade))


def attribute(description: str, *aliases: str) -> Option[int]:
    return Option(description, values.stat, aliases=aliases, signed=False, system=System.GURPS)


def ability(name: str, *aliases: str, **words: Any) -> Option[int]:
    """An option for an old-school ability, which takes either its bonus or its score."""
    return Option(
        f"{name}: a bonus such as +2, or a score such as 16",
        values.bonus,
        aliases=aliases,
        system=System.PERCENTILE,
        **words,
    )


def forced_entry(read: Callable[[str], int], **words: Any) -> Option[int]:
    """An option for the Forced Entry skill, whose value `read` makes relative to DX."""
    return Option(
        "Forced Entry relative to DX, such as +1",
        read,
        aliases=["forced entry", "fe"],
        says="Forced Entry {}",
        system=System.GURPS,
        **words,
    )


ST = Option(
    "Strength, such as 14",
    values.number(0, limits.ST),
    aliases=["str", "strength"],
    signed=False,
    system=System.GURPS,
)
SKILL = forced_entry(values.relative_skill)
LIFTING = Option(
    "Lifting ST",
    values.stat,
    aliases=["lifting st", "lifting strength", "lift"],
    system=System.GURPS,
)
CROWBAR = Flag(
    "Using a crowbar: +2",
    aliases=["crow bar", "prybar", "pry bar"],
    bare=["crowbars", "crowbar +2", "+2 crowbar"],  # That +2 is not a modifier as well.
    system=System.GURPS,
)
WILL = attribute("Will, for Extra Effort and exhaustion", "willpower")
FP = Option(
    "Maximum FP; 0 for a creature that never tires",
    values.max_fp,
    aliases=["fatigue", "max fp"],
    signed=False,
    system=System.GURPS,
)

STRENGTH = ability("Strength", "str", hints=["st"], alone=re.compile(r"[-+]?\d+"))
INTELLIGENCE = ability("Intelligence", "int")
WISDOM = ability("Wisdom", "wis")
HERITAGE = Flag(
    "A keen-eyed people, such as elves or dwarves: +15 to search",
    values.heritage,
    ["yirinn", "vrun"],
    bare=["as an elf", "as a dwarf", "elf", "half-elf", "dwarf", "gnome", "halfling"],
    system=System.PERCENTILE,
)
TECHNICAL = Option(
    "A relevant Technical Skill's percentage",
    values.percentage,
    aliases=["technical skill", "tech"],
    system=System.PERCENTILE,
)

LOCK = Option(
    "The lock or hinge's grade",
    values.grade_or_none,
    GRADES,
    aliases=["hinge", "locked", "padlock", "bolt", "latch"],
    says="{} lock",
)
METAL = Option(
    "The grade of a portcullis or other metalwork",
    values.grade_or_none,
    GRADES,
    aliases=[
        *("metalwork", "portcullis", "gate", "iron gate"),
        *("grate", "grille", "bars", "iron bars"),
    ],
    says="{} metalwork",
)
BAR = Option(
    "The bar or wedge's grade",
    values.grade_or_none,
    GRADES,
    aliases=["wedge", "bars", "barred", "wedged"],
    says="{} bar",
)
STUCK = Flag("Merely stuck: no penalty", bare=["jammed"])
DOOR = StoredName("A door the GM has prepared", doors.door_names, most=limits.NAME_AND_ROOM)
NEW = Flag("A different door from the last one like it", bare=["another", "different"])
METHOD = Option("Percentile, die size or a Test", values.method, list(values.by_value(Method)))
TARGET = Option("The number to reach: 100, or 15 in a Test, unless given", values.stat)

MODIFIER = Option(
    "A situational bonus or penalty, such as -2",
    values.stat,
    ["+1", "+2", "+3", "-1", "-2", "-3", "-4", "-5"],
    aliases=["mod"],
    alone=SIGNED,
)
CHANCE_MODIFIER = Option(
    "Added to the chance, such as +10 or -2",
    values.percentage,
    aliases=["mod"],
    alone=SIGNED,
)
CHARACTER = Named(
    "Another of your characters, or a new name", actors.playable_names, aliases=["as"], says="as {}"
)
_SECRETLY = [
    *("secretly", "privately", "in secret", "in private"),
    *("gm only", "dm only", "for the gm", "to the gm", "to gm"),
]
_OPENLY = ["openly", "publicly"]
HIDDEN = Flag(
    "For the GM's eyes",
    bare=_SECRETLY,
    opposites=_OPENLY,
    hides=True,
    hints=[
        *("secret", "private", "hide", "whisper", "whispered", "blind", "blindly", "spoiler"),
        *("quietly", "silently", "discreetly", "discretely", "covertly", "confidentially"),
        *("on the quiet", "on the sly", "under the table", "ephemeral"),
        *("behind the screen", "eyes only", "don't show", "only me", "just me", "just for me"),
        *("gmroll", "gm", "p", "-h"),  # The last two are Dice Maiden's and Avrae's.
    ],
)
HIDDEN_BY_DEFAULT = Flag(
    "For the GM's eyes; yes if not given",
    bare=_SECRETLY,
    opposites=_OPENLY,
    hides=True,
    by_default=True,
)
LABEL = Label("What the roll is for")
WHO = Named(
    "Whose, if not yours. A GM may name anyone",
    actors.who_names,
    bare=["party", "everyone", "all"],
    alone=MENTION,
)


def typed_stats(options: Options) -> Sheet:
    stats = options.given.keys() & Sheet.__struct_fields__
    return Sheet(**{name: options.given[name] for name in stats})


def roll_params(options: Options) -> RollParams:
    given = options.given
    return RollParams(
        character=given.get("character"),
        stats=typed_stats(options),
        typed_modifier=given.get("modifier"),
        hidden=given.get("hidden"),
    )
