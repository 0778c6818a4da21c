"""One row of a dungeon's key: its columns, what its cells mean, and what it describes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from bot.errors import Refusal
from bot.model.doors import DoorSpec, door_keys
from bot.model.imports import DoorRow, DungeonFile, Place, Remark, RoomRow
from bot.model.plans import PARTS, DoorPlan
from bot.model.searches import Feature
from bot.model.traits import letters
from bot.options.doors import DoorOptions, RoomOptions, SecretOptions, prose, rooms_in
from bot.options.parsing.option import Option
from bot.options.parsing.reader import Options
from bot.options.parsing.text import FreeText, Prose
from bot.table.use_cases.prepared import NEW
from bot.text import FORMULA_SIGN, key, quote, tidy
from rules.dice.keyboard import plain
from rules.gurps import Grade
from rules.oldschool import Task

OptionsT = TypeVar("OptionsT", bound=Options)

OF_A_DOOR = DoorOptions.declared
OF_A_SECRET = {name: option for name, option in SecretOptions.declared.items() if name != "remove"}
OF_A_ROOM: dict[str, Option[Any]] = {
    "room": SecretOptions.room,
    "text": RoomOptions.text,
    "note": RoomOptions.note,
}
COLUMNS = OF_A_ROOM | OF_A_SECRET | OF_A_DOOR
HELP = "help"
"""The heading of the template's explanations, which are not read."""
EXAMPLE = "e.g."
"""The mark before the name or room of each of the template's examples, which are not read."""

_OTHER_HEADINGS = {
    "door": "name",
    "door name": "name",
    "secret door": "concealed",
    "secret doors": "concealed",
    "hidden door": "concealed",
    "concealed door": "concealed",
    "secret": "secret",  # It is no column, and is known only so that it can be refused.
}
_HEADINGS = {
    letters(word + ending): name
    for ending in ("s", "")
    for name, option in COLUMNS.items()
    for word in (*option.aliases, name)
} | {letters(heading): name for heading, name in _OTHER_HEADINGS.items()}

# A spreadsheet set to another separator starts a cell after each semicolon, too.
_FORMULA = rf"""(?=[\s"']*{FORMULA_SIGN})"""
_UNGUARDED_FORMULA = re.compile(f"(^|;){_FORMULA}")
_GUARDED_FORMULA = re.compile(f"(^|;)'{_FORMULA}")
_KEPT_AS_TEXT = re.compile(r'=("[^"]*")')
_NOTHING = re.compile(r"[-–—−]+|(?i:n/a)|NULL|NaN")
_TICKS = {"x", "*", "✓", "✔", "✔️", "✅", "☑"}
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

_NEITHER = (
    "It needs a `name`, for a door, a `feature`, for a secret, "
    "or only a `room` with its `text` or `note`."
)
_UNGRADED = "With no grade, a lock, bar or portcullis is an average one in GURPS."
_YES = ("yes", "y", "true", *_TICKS)
_ABSENT = ("unlocked", "unbarred", "open")
_PRESENT = {"lock": ("locked", "lock"), "metal": ("portcullis",), "bar": ("barred", "bar")}
"""The words, besides yes, that say a door has a part and give it no grade."""


def column_called(heading: str) -> str | None:
    """Return the name of the column that a heading stands for, or None if it is unknown."""
    return _HEADINGS.get(letters(heading))


def header_score(row: Sequence[str]) -> int:
    """Return how many known columns a row names, or 0 if the row cannot be a header."""
    named = {column_called(cell) for cell in row[:1000] if cell} - {None}
    only_describes_rooms = "room" in named and len(named) > 1 and named <= OF_A_ROOM.keys()
    if "name" in named or "feature" in named or only_describes_rooms:
        return len(named)
    return 0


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
        return "" if text.lower() in ("no", "false") else _GUARDED_FORMULA.sub(r"\1", text)
    if _DATE.fullmatch(text):
        raise Refusal(
            f"{quote(text)} is a date or a time: spreadsheets make one of `3-7`. "
            "Format the column as text, and type it again. Two rooms are `3, 7`."
        )
    if isinstance(option, FreeText):
        return _GUARDED_FORMULA.sub(r"\1", text)
    return _as_a_value(text.removeprefix("'"), option)


def _as_a_value(text: str, option: Option[Any]) -> str:
    """Undo a spreadsheet's ways of writing numbers and ticks, such as `-4.0` and `x`."""
    if whole := _WHOLE.fullmatch(text):
        text = whole[1] + whole[2]
    elif _EXPONENT.fullmatch(text):
        text = f"{float(text):.15g}"
    if plain(text) in _TICKS and option.reads("yes"):
        return "yes"
    zero_for_a_yes_or_no = text == "0" and option.reads("yes") and option.reads("0")
    if zero_for_a_yes_or_no and option.read("0"):
        raise Refusal("`0` could mean no, or yes with no modifier. Write `no` or `yes`.")
    return text


def as_cell(value: str, option: Option[Any]) -> str:
    """Return a cell that reads back as `value`, and that no spreadsheet will run or alter."""
    if not value or not isinstance(option, FreeText):
        return value  # A number or one of our own words.
    if _PLAIN.fullmatch(value):
        return value  # Most text is, and reading it all back would hold up other tables.
    spellings = value, f'"{value}"', f"'{value}'"
    bare, *in_quotes = (_UNGUARDED_FORMULA.sub(r"\1'", spelling) for spelling in spellings)
    usable = in_quotes if _WOULD_BE_ALTERED.fullmatch(value) else [bare, *in_quotes]
    for cell in usable:
        with suppress(Refusal):
            read = option.read_alone(as_typed(cell, option))
            if getattr(read, "text", read) == value:
                return cell
    return bare


class _Row:
    """A row's cells as typed text. It collects errors, so that one bad cell hides no other."""

    def __init__(self, place: Place, cells: Mapping[str, str]) -> None:
        self.place = place
        self.columns = cells.keys()
        self.faults: list[Remark] = []
        self.typed: dict[str, str] = {}
        self.ungraded = False
        """Whether it has a lock, a bar or metalwork with no grade."""
        for name, cell in cells.items():
            if cell:
                with self.blaming(name):
                    self.typed[name] = as_typed(cell, COLUMNS[name])

    def fault(self, column: str, text: str) -> None:
        """Record an error in a column, or in the whole row if `column` is empty."""
        self.faults.append(Remark(self.place, column, text))

    @contextmanager
    def blaming(self, column: str) -> Iterator[None]:
        """Record any refusal that the block raises as an error in `column`."""
        try:
            yield
        except Refusal as refusal:
            self.fault(column, str(refusal))

    def is_bad(self, column: str) -> bool:
        """Whether an error has been recorded in `column`."""
        return any(fault.column == column for fault in self.faults)

    def says(self, column: str) -> bool:
        """Whether a column holds a value other than an unticked box or `none`."""
        text = self.typed.get(column, "")
        if not text or (text.lower() == "none" and column != "name"):
            return False
        with suppress(Refusal):
            return COLUMNS[column].read_alone(text) not in (None, False)
        return True

    def read(self, kind: type[OptionsT], own: Mapping[str, Option[Any]], what: str) -> OptionsT:
        """Read the cells as options of class `kind`. A value outside `own` is an error."""
        options = kind({})
        for name, text in self.typed.items():
            if name in own and text:
                with self.blaming(name):
                    options.given[name] = own[name].read_alone(text)
            elif self.says(name):
                self.fault(name, f"This row is {what}, which has no `{name}`.")
        return options


def read_row(dungeon: DungeonFile, place: Place, cells: Mapping[str, str]) -> None:
    """Add one row to `dungeon` as a door, a secret or a room, along with any errors in it."""
    row = _Row(place, cells)
    if row.says("name") or row.is_bad("name"):
        dungeon.doors += _door(row)
        if row.ungraded and _UNGRADED not in dungeon.notes:
            dungeon.notes.append(_UNGRADED)
    elif row.says("feature") or row.is_bad("feature"):
        dungeon.secrets += _secret(row)
    elif besides_room := set(filter(row.says, cells)) - {"room"}:  # A room alone is a heading.
        if row.says("room") and besides_room <= OF_A_ROOM.keys():
            dungeon.rooms += _room(row)
        else:
            row.fault("", _NEITHER)
            row.read(Options, COLUMNS, "")  # For the errors in its cells.
    dungeon.faults += row.faults


def _door(row: _Row) -> Iterator[DoorRow]:
    """Yield the door that a row describes, unless its name cannot be read."""
    for part, words in _PRESENT.items():
        word = row.typed.get(part, "").lower()
        if word in _ABSENT:
            row.typed[part] = "none"
        elif word in (*words, *_YES):
            row.typed[part] = Grade.AVERAGE
            row.ungraded = True
    options = row.read(DoorOptions, OF_A_DOOR, "a door")
    if options.room:
        with row.blaming("room"):
            rooms_in(options.room)
    if row.is_bad("room"):
        options.given.pop("room", None)
    plan = DoorPlan()
    with row.blaming("kind" if options.kind else "stuck"):
        plan = options.plan()
    spec = NEW
    with row.blaming("inside"):
        spec = plan.applied_to(NEW, None)
    row.ungraded |= options.kind is Task.LOCKED
    if options.name:
        blank = () if plan.whole else row.columns & PARTS
        yield DoorRow(
            place=row.place,
            keys=door_keys(options.name.text, spec),
            name=options.name.text,
            whole=plan.whole,
            parts=dict.fromkeys(blank) | dict(plan.parts),
            spec=spec,
            fields=tuple(_fields_set_by(row, plan)),
        )


def _fields_set_by(row: _Row, plan: DoorPlan) -> set[str]:
    """Return the fields of a door's spec that a row has a column for, blank or not."""
    fields = row.columns & DoorSpec.__struct_fields__
    if "hide_strength" in row.columns:
        fields.add("secret")
    if "kind" in row.columns or "stuck" in row.columns:
        fields.add("plain")
    if "kind" in row.columns or plan.whole:
        fields.add("opening")
    return fields


def _secret(row: _Row) -> Iterator[RoomRow]:
    """Yield the secret that a row describes, unless its room or feature cannot be read."""
    options = row.read(SecretOptions, OF_A_SECRET, "a secret")
    room = None
    with row.blaming("room"):
        room = options.one_room()
    if room and options.what:
        blanks = dict.fromkeys(row.columns & Feature.__struct_fields__)
        fields = blanks | options.changes()
        yield RoomRow(row.place, (room.key, key(options.what)), room.text, fields)
    elif not room and not row.is_bad("room"):
        row.fault("room", "A secret needs a room.")


def _room(row: _Row) -> Iterator[RoomRow]:
    """Yield the room that a row describes, unless its name cannot be read."""
    given = row.read(Options, OF_A_ROOM, "a room").given
    if room := given.get("room"):
        if "," in room.text:
            row.fault("room", "A room's name has no comma. If this is a door, give it a `name`.")
        columns = row.columns & {"text", "note"}
        fields: dict[str, Any] = {name: prose(given.get(name)) for name in columns}
        yield RoomRow(row.place, (room.key, ""), room.text, fields)
