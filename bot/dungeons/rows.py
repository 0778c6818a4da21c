"""The reader of one row of a dungeon file, which uses the options of the matching command."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from bot.dungeons.cells import TICKS, as_typed
from bot.dungeons.columns import COLUMNS, OF_A_DOOR, OF_A_ROOM, OF_A_SECRET
from bot.errors import Refusal
from bot.model.doors import DoorSpec, door_keys
from bot.model.settings import Feature
from bot.options.doors import DoorOptions, SecretOptions, prose, rooms_in
from bot.parsing.reader import Option, Options
from bot.preparation.imports import DoorRow, DungeonFile, Place, Remark, RoomRow, SecretRow
from bot.preparation.plans import PARTS, UNGRADED, DoorPlan
from bot.table.doors.prepared import NEW
from bot.text import key
from rules.gurps import Grade
from rules.oldschool import Task

OptionsT = TypeVar("OptionsT", bound=Options)

_NEITHER = (
    "It needs a `name`, for a door, a `feature`, for a secret, "
    "or only a `room` with its `text` or `note`."
)
_YES = ("yes", "y", "true", *TICKS)
_ABSENT = ("unlocked", "unbarred", "open")
_PRESENT = {"lock": ("locked", "lock"), "metal": ("portcullis",), "bar": ("barred", "bar")}
"""The words, besides yes, that say a door has a part and give it no grade."""


class _Row:
    """A row's cells as typed text. It collects errors, so that one bad cell hides no other."""

    def __init__(self, place: Place, cells: Mapping[str, str]) -> None:
        self.place, self.columns = place, cells.keys()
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
        return any(each.column == column for each in self.faults)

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
        if row.ungraded and UNGRADED not in dungeon.notes:
            dungeon.notes.append(UNGRADED)
    elif row.says("feature") or row.is_bad("feature"):
        dungeon.secrets += _secret(row)
    elif row.says("room") and {"room"} < {*filter(row.says, cells)} <= OF_A_ROOM.keys():
        dungeon.rooms += _room(row)
    elif any(map(row.says, cells.keys() - {"room"})):  # A room's name alone is only a heading.
        row.fault("", _NEITHER)
        row.read(Options, COLUMNS, "")
    dungeon.faults += row.faults


def _door(row: _Row) -> Iterator[DoorRow]:
    """Yield the door that a row describes, unless its name cannot be read."""
    for part, words in _PRESENT.items():
        if (word := row.typed.get(part, "").lower()) in _ABSENT:
            row.typed[part] = "none"
        elif word in (*words, *_YES):
            row.typed[part], row.ungraded = Grade.AVERAGE, True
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
        fields = row.columns & DoorSpec.__struct_fields__
        fields |= {"secret"} if "hide_strength" in row.columns else set()
        # A blank under `kind` or `stuck` takes that away, as any other blank does.
        fields |= {"plain"} if row.columns & {"kind", "stuck"} else set()
        fields |= {"opening"} if "kind" in row.columns or plan.whole else set()
        yield DoorRow(
            row.place,
            door_keys(options.name.text, spec),
            options.name.text,
            plan.whole,
            dict.fromkeys(blank) | dict(plan.parts),
            spec,
            tuple(fields),
        )


def _secret(row: _Row) -> Iterator[SecretRow]:
    """Yield the secret that a row describes, unless its room or feature cannot be read."""
    options = row.read(SecretOptions, OF_A_SECRET, "a secret")
    room = None
    with row.blaming("room"):
        room = options.one_room()
    if room and options.what:
        given: dict[str, Any] = options.changes()
        fields = {name: given.get(name) for name in row.columns & Feature.__struct_fields__}
        yield SecretRow(
            row.place, (room.key, key(options.what)), room.text, fields | {"what": options.what}
        )
    elif not room and not row.is_bad("room"):
        row.fault("room", "A secret needs a room.")


def _room(row: _Row) -> Iterator[RoomRow]:
    """Yield the room that a row describes, unless its name cannot be read."""
    given = row.read(Options, OF_A_ROOM, "a room").given
    if room := given.get("room"):
        if "," in room.text:
            row.fault("room", "A room's name has no comma. If this is a door, give it a `name`.")
        fields = {name: prose(given.get(name)) for name in row.columns & {"text", "note"}}
        yield RoomRow(row.place, room.key, room.text, fields)
