"""The options of `/rest`, `/fp`, `/undo` and `/log`."""

from bot.options import shared
from bot.parsing import values
from bot.parsing.option import Flag
from bot.parsing.reader import Option, Options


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
