"""The columns of a dungeon's key, and the conversion between its cells and typed options."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from bot.errors import Refusal
from bot.model.traits import letters
from bot.options.doors import DoorOptions, RoomOptions, SecretOptions
from bot.options.parsing.option import Option
from bot.options.parsing.text import FreeText, Prose
from bot.text import FORMULA_SIGN, quote, tidy
from rules.dice.keyboard import plain

OF_A_DOOR = DoorOptions.declared
OF_A_SECRET = {name: each for name, each in SecretOptions.declared.items() if name != "remove"}
OF_A_ROOM: dict[str, Option[Any]] = {
    "room": SecretOptions.room,
    "text": RoomOptions.text,
    "note": RoomOptions.note,
}
COLUMNS = OF_A_ROOM | OF_A_SECRET | OF_A_DOOR
WRITTEN = list(dict.fromkeys(["name", "room", "kind", *OF_A_DOOR, *COLUMNS]))
HELP = "help"
"""The heading of the template's explanations, which are not read."""
EXAMPLE = "e.g."
"""The mark before the name or room of each of the template's examples, which are not read."""

_HEADINGS = {
    letters(word + ending): name
    for ending in ("s", "")
    for name, option in COLUMNS.items()
    for word in (*option.aliases, name)
} | {
    letters(heading): name
    for name, headings in {
        "name": ("door", "door name"),
        "secret": ("secret",),  # It is no column, and is known only so that it can be refused.
        "concealed": ("secret door", "secret doors", "hidden door", "concealed door"),
    }.items()
    for heading in headings
}


def column_called(heading: str) -> str | None:
    """Return the name of the column that a heading stands for, or None if it is unknown."""
    return _HEADINGS.get(letters(heading))


def header_score(row: Sequence[str]) -> int:
    """Return how many known columns a row names, or 0 if the row cannot be a header."""
    named = {column_called(cell) for cell in row[:1000] if cell} - {None}
    return len(named) if named & {"name", "feature"} or _of_rooms(named) else 0


def _of_rooms(columns: set[str | None]) -> bool:
    """Return whether these are the columns of a sheet that only describes rooms."""
    return "room" in columns and len(columns) > 1 and columns <= OF_A_ROOM.keys()


# A spreadsheet set to another separator starts a cell after each semicolon, too.
_FORMULA = rf"""(?=[\s"']*{FORMULA_SIGN})"""
_UNGUARDED = re.compile(f"(^|;){_FORMULA}")
_GUARDED = re.compile(f"(^|;)'{_FORMULA}")
_KEPT_AS_TEXT = re.compile(r'=("[^"]*")')
_NOTHING = re.compile(r"[-–—−]+|(?i:n/a)|NULL|NaN")
TICKS = {"x", "*", "✓", "✔", "✔️", "✅", "☑"}
# With three zeros, it is a thousand to someone.
_WHOLE = re.compile(r"([-+−–]?\d+)[.,](?!000$)0+(%?)")
_EXPONENT = re.compile(r"-?\d(?:\.\d{1,15})?[eE]\+?0?\d")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mär|mrz|mai|okt|dez)\.?"
_DATE = re.compile(
    rf"\d\d?(?:[-/]|\. ?){_MONTH}(?:[-/ ]\d+)?|{_MONTH}[-/]\d+"
    r"|(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)(?:[ T][\d:]+)?"
    r"|\d\d?:\d\d:\d\d",
    re.IGNORECASE,
)
_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|CALC|SPILL|ERROR)!)")
_PLAIN = re.compile(r"[^\W_]++,? [^;]+|[1-9]\d{0,9}")
_WOULD_BE_ALTERED = re.compile(rf"\d+(?:[-/:.]\d+)+|\d+[eE]\d+|0\d+|{re.escape(EXAMPLE)} .*")


def as_typed(cell: str, option: Option[Any]) -> str:
    """Return the text that one would type for `option` to mean what `cell` does.

    It is empty for a cell that says nothing. Dates and broken formulas are refused.
    """
    text = tidy(cell)
    if not text or _NOTHING.fullmatch(text):
        return ""
    if kept := _KEPT_AS_TEXT.fullmatch(text):
        return kept[1] if kept[1] != '""' else ""
    if _ERROR.fullmatch(text):
        raise Refusal(
            "This is a formula with no result, or a broken one. Type the value, "
            "with `'` before it if it starts with `=`, `+` or `-`."
        )
    if isinstance(option, Prose):
        return "" if text.lower() in ("no", "false") else _GUARDED.sub(r"\1", text)
    if _DATE.fullmatch(text):
        raise Refusal(
            f"{quote(text)} is a date or a time: spreadsheets make one of `3-7`. "
            "Format the column as text, and type it again. Two rooms are `3, 7`."
        )
    if isinstance(option, FreeText):
        return _GUARDED.sub(r"\1", text)
    return _as_a_value(text.removeprefix("'"), option)


def _as_a_value(text: str, option: Option[Any]) -> str:
    """Undo a spreadsheet's ways of writing numbers and ticks, such as `-4.0` and `x`."""
    if whole := _WHOLE.fullmatch(text):
        text = whole[1] + whole[2]
    elif _EXPONENT.fullmatch(text):
        text = f"{float(text):.15g}"
    if plain(text) in TICKS and option.reads("yes"):
        return "yes"
    if text == "0" and option.reads("yes") and option.reads("0") and option.read("0"):
        raise Refusal("`0` could mean no, or yes with no modifier. Write `no` or `yes`.")
    return text


def as_cell(value: str, option: Option[Any]) -> str:
    """Return a cell that reads back as `value`, and that no spreadsheet will run or alter."""
    if not value or not isinstance(option, FreeText):
        return value  # A number or one of our own words.
    if _PLAIN.fullmatch(value):
        return value  # Most text is, and reading it all back would hold up other tables.
    forms = [_UNGUARDED.sub(r"\1'", each) for each in (value, f'"{value}"', f"'{value}'")]
    for cell in forms[1:] if _WOULD_BE_ALTERED.fullmatch(value) else forms:
        with suppress(Refusal):
            read = option.read_alone(as_typed(cell, option))
            if getattr(read, "text", read) == value:
                return cell
    return forms[0]
