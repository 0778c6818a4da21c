"""Options that several commands declare alike."""

from bot.model import limits
from bot.model.orders import RollOrder
from bot.model.sheet import Sheet
from bot.options import values
from bot.options.kinds import Flag
from bot.options.reader import Option, Options
from bot.options.text import Label, Named
from bot.table.doors import finding
from bot.table.people import actors, who
from rules.gurps import Grade
from rules.oldschool import Method

GRADES = [each.value for each in Grade]
_SCORES = [str(score) for score in range(10, 21)]
_BONUSES = ["0", "+1", "+2", "+3", "-1", "-2", "-3"]
_MODIFIERS = ["+1", "+2", "+3", "-1", "-2", "-3", "-4", "-5"]
PERCENTAGES = ["5", "10", "15", "20", "25", "50"]


def attribute(description: str) -> Option[int]:
    return Option(description, values.stat, _SCORES)


def ability(name: str, *aliases: str) -> Option[int]:
    return Option(
        f"{name}: a bonus such as +2, or a score such as 16",
        values.bonus,
        _BONUSES,
        aliases=aliases,
    )


ST = Option("Strength, such as 14", values.number(0, limits.ST), _SCORES)
SKILL = Option(
    "Forced Entry relative to DX, such as +1", values.relative_skill, ["+0", "+1", "+2", "+3"]
)
LIFTING = Option("Lifting ST", values.stat, ["1", "2", "3", "4"])
CROWBAR = Flag("Using a crowbar: +2")
WILL = attribute("Will, for Extra Effort and exhaustion")
FP = Option("Maximum FP; 0 for a creature that never tires", values.max_fp, [*_SCORES[:6], "0"])

STRENGTH = ability("Strength", "str")
INTELLIGENCE = ability("Intelligence", "int")
WISDOM = ability("Wisdom", "wis")
HERITAGE = Flag("Yirinn or Western Isles Vrun: +15 to search", values.heritage, ["yirinn", "vrun"])
TECHNICAL = Option("A relevant Technical Skill's percentage", values.percentage, PERCENTAGES)

LOCK = Option("The lock or hinge's grade", values.grade_or_none, GRADES, aliases=["hinge"])
METAL = Option(
    "The grade of a portcullis or other metalwork",
    values.grade_or_none,
    GRADES,
    aliases=["metalwork"],
)
BAR = Option("The bar or wedge's grade", values.grade_or_none, GRADES, aliases=["wedge"])
STUCK = Flag("Merely stuck: no penalty")
DOOR = Named("A door the GM has prepared", finding.door_names)
NEW = Flag("A different door from the last one like it")
METHOD = Option("Percentile, die size or a Test", values.method, [each.value for each in Method])
TARGET = Option(
    "The number to reach: 100, or 15 in a Test, unless given",
    values.stat,
    ["100", "90", "80", "110", "120"],
)

MODIFIER = Option(
    "A situational bonus or penalty, such as -2", values.stat, _MODIFIERS, aliases=["mod"]
)
CHANCE_MODIFIER = Option(
    "Added to the chance, such as +10 or -2",
    values.percentage,
    ["+5", "+10", "-5", "-10"],
    aliases=["mod"],
)
CHARACTER = Named("Another of your characters, or a new name", actors.playable_names)
HIDDEN = Flag("For the GM's eyes")
LABEL = Label("What the roll is for")
WHO = Named("Whose, if not yours. A GM may name anyone", who.who_names)


def typed_stats(options: Options) -> Sheet:
    return Sheet(
        **{name: value for name, value in options.given.items() if name in Sheet.__struct_fields__}
    )


def roll_order(options: Options) -> RollOrder:
    given = options.given
    return RollOrder(
        given.get("character"), typed_stats(options), given.get("modifier", 0), given.get("hidden")
    )
