"""What `/help` says. Tests run every example here."""

from bot.model.settings import System
from bot.text import signed
from rules.gurps import Grade
from rules.gurps.construction import BARS, LOCKS, METALWORK

GURPS_COMMANDS = {"force", "rest", "fp", "check", "contest", "character import"}
GURPS_OPTIONS = {
    *("st", "dx", "iq", "ht", "will", "per", "fp", "lifting", "skill", "crowbar"),
    *("effort", "motivated", "lock", "metal", "bar", "noise", "stuck"),
}

FIRST_SCREENS = {
    System.GURPS: (
        "**At a door**\n"
        "`/force st:20 skill:+1 crowbar lock:heavy`\n"
        "Then use the buttons: Crowbar counts your retries and FP. `/odds` gives your chances, "
        "`/rest` gets FP back, and `/undo` takes back a slip.\n\n"
        "**Type your stats once**\n"
        "`/character set name:Vryce st:14 will:12 fp:12`\n"
        "Or upload a GCS sheet with `/character import`.\n\n"
        "**Any other roll**\n"
        "`/roll dice:2d+1` · `/check target:12`\n\n"
        "**Running the game?**\n"
        "`/gm claim`, then add `hidden` to any roll. For old-school percentile rules, "
        "`/gm settings system:percentile`."
    ),
    System.PERCENTILE: (
        "**At a door**\n"
        "`/feat kind:stuck strength:+2`\n"
        "Then use the buttons. `/odds` gives your chances, and `/undo` takes back a slip.\n\n"
        "**Looking for something hidden**\n"
        "`/search intelligence:+1`\n\n"
        "**Type your stats once**\n"
        "`/character set name:Mara strength:16 wisdom:13`\n\n"
        "**Any other roll**\n"
        "`/roll dice:d20+2`\n\n"
        "**Running the game?**\n"
        "`/gm claim`, then add `hidden` to any roll. `/door add` prepares a door, and "
        "`/gm secret` hides something to find."
    ),
}

_PENALTIES = "\n".join(
    f"{grade:<8}"
    + "".join(f"{signed(part[grade]).lstrip('+'):>6}" for part in (LOCKS, METALWORK, BARS))
    for grade in Grade
)
_ANY_TABLE = {
    "dice": (
        "`3d6` `d20` `d%` `4dF`: the usual\n"
        "`3d` `2d+1`: no sides means d6\n"
        "`2d+1x3`: read as (2d+1)×3\n"
        "`4d6kh3` `2d20kl1` `4d6dl1`: keep or drop\n"
        "`3d6!` `2d6r1`: explode; reroll once\n"
        "`6d10>=8`: count successes\n"
        "`6#4d6k3`: repeat\n"
        "`d20+6 dex save` `2d+1 # axe`: a label"
    ),
    "secrets": (
        "Add `hidden` to any roll.\n"
        "**A GM's** shows the table nothing, until **Reveal**.\n"
        "**A player's** shows only that it was made, or whether the door opened. "
        "A GM presses **GM view** for the rest.\n"
        "A prepared door keeps its strength secret. Only a seat shows secrets: being an "
        "administrator does not. Whoever hosts the bot can read its database."
    ),
}
TOPICS = {
    System.GURPS: {
        "forcing": (
            "Roll 3d6 at or under ST + Lifting ST + Forced Entry's level over DX + 2 for a "
            "crowbar, less the door's penalty:\n"
            f"```\n{'':<8}  lock metal   bar\n{_PENALTIES}\n```\n"
            "The worst part counts, never the sum. A light lock is −5 with a light bar and −10 "
            "with an average one. A stuck door has no penalty. Under 3 allows no roll.\n"
            "From Peter V. Dell'Orto's Simplified Forcing."
        ),
        "retries": (
            "Each attempt after your first at a door costs 1 FP and is at a cumulative −1. "
            "Rest does not reset the count. Sending the same line again is a retry: add `new` "
            "for a different door."
        ),
        "effort": (
            "Ask for more ST with `effort:+2` or `effort:10%`. Roll Will at −1 per 5%, less your "
            "missing FP, +5 if `motivated`. It costs 1 FP, or nothing on a critical success. "
            "A critical failure ends the attempt and costs HP too."
        ),
        "fatigue": (
            "Give your maximum as `fp` and these apply.\n"
            "**Under a third:** strength is halved.\n"
            "**0 or less:** roll Will before each attempt or collapse, and each FP costs 1 HP.\n"
            "**Minus your maximum:** unconscious.\n"
            "`/rest` gives back 1 FP per 10 minutes."
        ),
        "monsters": (
            "A monster check is a secret 3d6 at or under the area's rating: 6 is fairly safe, "
            "15 infested. Two house rules in `/gm settings` bring one: `noise`, after each failed "
            "attempt, and `stuck`, when a stuck door gives way to a failed roll."
        ),
        **_ANY_TABLE,
    },
    System.PERCENTILE: {
        "feats": (
            "Roll d100, add your chance, and reach 100. A stuck door is 15, a locked door 10 and "
            "bending bars 5, and each +1 of Strength adds as much again. Trying again is free.\n"
            "From Kyrinn S. Eis's Urutsk: World of Mystery."
        ),
        "searches": (
            "Your chance is 33, plus 15 for each +1 of Intelligence or Wisdom, whichever is "
            "better, plus 15 for `heritage` and any `technical` skill. The Referee sees the die. "
            "Finding something does not tell you how it works."
        ),
        "methods": (
            "`percentile`: d100 + your chance, to reach 100.\n"
            "`test`: d20 + your bonus, to reach 15 or the Referee's number.\n"
            "`die`: 1 + your bonus or less on a d6 (stuck), d10 (locked) or d20 (bars). "
            "A search is 1 in 6, one more for Intelligence +2, and one more for heritage."
        ),
        **_ANY_TABLE,
    },
}

EXAMPLES = {
    "force": ["st:20 skill:+1 crowbar lock:heavy", "st:13 stuck fp:10 will:12 effort:+2"],
    "odds": ["st:20 lock:heavy will:12", "kind:locked strength:+2"],
    "feat": ["kind:bars strength:17", "base:20 step:10 strength:+1"],
    "search": ["wisdom:+2 heritage technical:20", "intelligence:14 hidden:no"],
    "fp": ["change:-3", "change:full"],
    "roll": ["dice:2d+1 axe", "dice:6#4d6k3", "dice:d20+5 hidden"],
    "check": ["target:12 modifier:-2", "target:2 defence"],
    "contest": ["first:Vryce 14 second:Ogre 12"],
    "character set": ["name:Vryce st:14 will:12 fp:12", "name:Mara strength:16 wisdom:13"],
    "door add": ["name:Crypt lock:heavy bar:light", "name:Cell kind:locked target:110"],
    "gm settings": ["delivery:dm", "monsters:9 noise:yes"],
    "gm secret": ["feature:A door behind the tapestry works:Turn the sconce bonus:10"],
}
