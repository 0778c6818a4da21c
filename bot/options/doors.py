"""What a GM may say of a door, a secret or a room. Commands and dungeon files share these.

The child process that reads a file imports this, so it must not import discord.py, which is slow.
"""

import re
from collections.abc import Callable
from typing import Any, Literal, Self, TypeVar

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.doors import CONSTRUCTIONS, DoorSpec, Modifier
from bot.model.params import Name
from bot.model.plans import DoorPlan, WhatHoldsIt
from bot.options import attempts, shared
from bot.options.parsing import grammar, values
from bot.options.parsing.option import Flag, Option, Unlisted
from bot.options.parsing.passage import (
    GUESS,
    SIGNED,
    LineContext,
    Reading,
    as_guesses,
    cheapest,
    failed,
    joined,
)
from bot.options.parsing.reader import Options
from bot.options.parsing.text import Named, Prose
from bot.options.parsing.values import Unreadable
from bot.table.doors import door_names, prepared_door
from bot.table.table import Table
from bot.table.use_cases.rooms import room_names
from bot.table.use_cases.showing import Bar, NameTaken, door_to_move
from bot.text import key, matching, quote
from rules.dice.keyboard import plain
from rules.gurps import Construction, Grade
from rules.oldschool import Task

T = TypeVar("T")

SECRET_HAS_TWO_MEANINGS = (
    "`secret` could mean two things. Use `concealed` for a door that must be found, "
    "or `hide strength` for one whose strength players may not know."
)
_PLAIN = ("plain", "plain door", "unlocked", "door")
_OPENINGS = ("opening", "archway", "arch", "doorway", "gap", "hole", "stair", "stairs")
_HOLDERS = ("lock", "metal", "bar", "stuck", "kind")
"""The options that say what holds a door."""
_NAMES = ("name", "room", "back", "inside")
_STRENGTH = (*_HOLDERS, "modifier", "target", "base", "dr", "hp")
_A_GRADE = "|".join(Grade)
_TELLS_A_GRADE = re.compile(rf"\b(?:{_A_GRADE}) (?:lock|bar|portcullis)\b")
_TELLS_A_TRAP = re.compile(r"\b(?:trapped|trap(?! door))\b")
_GRADE_IN_A_NAME = re.compile(
    rf"\b(?:(?:extra|very)[ -])?(?:{_A_GRADE})(?: lock| bar)?\b", re.IGNORECASE
)
_TARGETS = ["100", "90", "80", "110", "120"]
_PERCENTAGES = ["5", "10", "15", "20", "25", "50"]
_PENALTIES = ["-1", "-2", "-3", "-4", "-5", "none"]


def _or_none(read: Callable[[str], T]) -> Callable[[str], T | None]:
    return lambda text: None if text == "none" else read(text)


def _modifier(text: str) -> Modifier:
    return Modifier(values.percentage(text))


def _pick(text: str) -> Modifier | Literal["no"]:
    """Read a modifier to picking a lock, or `no` for a lock that cannot be picked."""
    return "no" if text in ("no", "false", "unpickable") else _modifier(text)


def _concealed(text: str) -> Modifier | None:
    """Read the modifier to finding a concealed door. None means that it is not concealed."""
    if text.lstrip("+- ")[:1].isdigit():
        return _modifier(text)
    return Modifier(0) if text == "concealed" or values.yes_or_no(text) else None


def _grade_or_yes(text: str) -> Grade | None:
    """Read the grade of a lock or a bar, where a plain `yes` is an average one."""
    return Grade.AVERAGE if text == "yes" else values.grade_or_none(text)


def _kind(text: str) -> Task | Literal["plain", "opening"]:
    """Read what kind of door it is: one that nothing holds, or one of the old-school feats."""
    if text in _PLAIN:
        return "plain"
    if text in _OPENINGS:
        return "opening"
    try:
        return values.task(text)
    except Unreadable:
        raise Unreadable("`plain`, `opening`, `stuck`, `locked` or `bars`") from None


def _lock_or_kind(text: str) -> object:
    """Read a lock's grade, or else `opening` or `stuck` as a kind of door."""
    return _kind(text) if text in ("opening", "stuck") else values.grade_or_none(text)


def _bar(text: str) -> Bar:
    return _grade_or_yes(text) or "none"


def prose(text: str | None) -> str | None:
    """The text, or None if it is the word `none`, which clears a note."""
    if text is not None and len(text) <= limits.NAME and key(text) == "none":
        return None
    return text


def rooms_in(typed: Name) -> tuple[str, ...]:
    """The names of the rooms, at most two, in a list with commas. `none` gives no rooms."""
    rooms = {key(room): room.strip() for room in typed.text.split(",") if room.strip()}
    if len(rooms) > 2:
        raise Refusal(
            f"A door joins two rooms at most, and {quote(typed.text)} names {len(rooms)}."
        )
    if any(len(room) > limits.NAME for room in rooms.values()):
        raise Refusal(f"The limit for a room's name is {limits.NAME} characters.")
    return () if [*rooms] == ["none"] else tuple(rooms.values())


DR = Option(
    "The door's DR, for bashing", _or_none(values.number(0, limits.ST)), ["1", "2", "3", "6", "12"]
)
HP = Option(
    "The door's HP, for bashing", _or_none(values.number(1, limits.ST)), ["18", "23", "29", "33"]
)
ABLATIVE = Flag("Its DR wears away, as wood's does")


class DoorOptions(Options):
    """All that a GM can say of a door. An option named as a field of `DoorSpec` sets it."""

    name = Named("What players will call it", required=True)
    lock = Option(
        shared.LOCK.description,
        _grade_or_yes,
        shared.GRADES,
        aliases=shared.LOCK.aliases,
        says="{} lock",
    )
    metal = shared.METAL
    bar = shared.BAR
    stuck = shared.STUCK
    kind = Option(
        "A plain door, if nothing holds it; an opening; or stuck, locked or bars",
        _kind,
        ["plain", "opening", *CONSTRUCTIONS],
        bare=["locked", "bars", "unlocked", "plain", "opening"],
    )
    target = Option("The d100 Target for a feat; 100 if not given", _or_none(values.stat), _TARGETS)
    hide_strength = Flag(
        "Keep its strength from players; yes if not given", aliases=["hide strength"]
    )
    secret = Unlisted(SECRET_HAS_TWO_MEANINGS)
    note = Prose("For your eyes alone")
    modifier = Option(
        "Added to forcing it, such as -4",
        _or_none(values.stat),
        _PENALTIES,
        aliases=["mod", "st"],
        alone=SIGNED,
    )
    pick = Option(
        "Added to picking its lock; no if it cannot be picked", _or_none(_pick), ["no", *_PENALTIES]
    )
    dr = DR
    hp = HP
    ablative = ABLATIVE
    sound = Prose("What a listener hears")
    trap = Prose("What the trap is", ends_in_key=True)
    spot = Option(
        "Added to finding the trap, such as -2",
        _or_none(_modifier),
        _PENALTIES,
        aliases=["trap at"],
    )
    room = Named("Its room, or the two that it joins, such as 3, 7", room_names, most=limits.LABEL)
    concealed = Option(
        "It must be found: yes, or a modifier to the search",
        _concealed,
        ["yes", *_PENALTIES],
        bare=["concealed"],
        hints=["hidden"],
    )
    works = Prose("How a concealed door opens, which finding it does not tell")
    back = Named("Its name from the second of its rooms")
    inside = Named("The room from which it is in sight, and simply opens", room_names)
    base = Option(
        "Your own percentage for a feat, with the same again for each +1",
        _or_none(values.percentage),
        _PERCENTAGES,
    )

    def plan(self) -> DoorPlan:
        if self.secret is not None:
            raise Refusal(SECRET_HAS_TWO_MEANINGS)
        parts = attempts.parts(self)
        if self.kind is Task.CUSTOM:
            raise Refusal(
                "A prepared door is `plain`, `opening`, `stuck`, `locked` or `bars`. "
                "Give your own percentage as `base`."
            )
        barred_as_well = self.kind in (Task.LOCKED, Task.BARS) and parts.keys() == {"bar"}
        has_other_parts = any(parts.values()) and not barred_as_well
        stuck_as_well = self.stuck and self.kind is not Task.STUCK
        if self.kind and (has_other_parts or stuck_as_well):
            raise Refusal("Give `kind` or what the door is made of, not both.")

        fields = self._fields()
        kind = Task.STUCK if self.stuck else self.kind
        if kind is None:
            if self.stuck is False:
                fields["plain"] = True
            return DoorPlan(None, parts, fields)
        fields["plain"] = kind == "plain"
        fields["opening"] = kind == "opening"
        if not isinstance(kind, Task):
            return DoorPlan(Construction(), {}, fields)
        bar = parts if barred_as_well else {}
        return DoorPlan(CONSTRUCTIONS[kind], bar, fields)

    def check(self, table: Table) -> None:
        table.require_gm()
        self.plan()

    def _fields(self) -> dict[str, Any]:
        """The values that were given for the fields of a `DoorSpec`. None clears one."""
        fields: dict[str, Any] = {}
        for name, value in self.given.items():
            if name not in DoorSpec.__struct_fields__:
                continue
            if isinstance(value, Name):
                fields[name] = prose(value.text)
            elif isinstance(self.declared[name], Prose):
                fields[name] = prose(value)
            else:
                fields[name] = value
        if self.hide_strength is not None:
            fields["secret"] = self.hide_strength
        if self.room:
            fields["room"] = rooms_in(self.room)
        return fields

    def answers(self, question: Question) -> dict[str, Self]:
        """The options that each answer gives. A grade that is chosen leaves the door's name."""
        answers = super().answers(question)
        if isinstance(question, WhatHoldsIt) and self.name and not self.in_quotes(DoorOptions.name):
            for answer in answers.values():
                if answer.lock or answer.metal or answer.bar:
                    answer.given["name"] = _without_a_grade(self.name)
        return answers


def _without_a_grade(name: Name) -> Name:
    """A door's name as players may read it: `Portcullis` for `heavy portcullis`."""
    rest, grades = _GRADE_IN_A_NAME.subn("", name.text)
    if not grades:
        return name
    text = " ".join(rest.split()).strip(" ,;") or "door"
    return Name(text[0].upper() + text[1:])


class NewDoorForm(DoorOptions):
    """The inputs of the form for a new door. It has room for no more, so `lock` takes kinds too."""

    lock: Option[Any] = Option("What holds it shut", _lock_or_kind)

    def reconcile(self) -> None:
        """Forget a `kind` of plain, which the form starts with, so the GM may not have meant it."""
        if self.kind == "plain":
            del self.given["kind"]

    def plan(self) -> DoorPlan:
        """The door that the form describes. A bar or metalwork makes `stuck` needless."""
        if self.lock in ("opening", Task.STUCK):
            kind = self.given.pop("lock")
            if kind == "opening" or not (self.bar or self.metal):
                self.given["kind"] = kind
        return super().plan()


class SecretOptions(Options):
    """The options of `/gm secret`."""

    example = "A loose brick room:Crypt"
    feature = Prose("What there is to find; none clears it")
    target = Option(shared.TARGET.description, _or_none(values.stat))
    bonus = Option("Secretly added to an old-school search for it", _or_none(values.percentage))
    works = Prose("How it works, which a find does not tell")
    room = Named("Its room, which may hold many", room_names)
    modifier = Option(
        "Secretly added to a GURPS search for it, such as -2",
        _or_none(values.stat),
        _PENALTIES,
        aliases=["mod"],
        alone=re.compile(r"-\d+"),  # A bonus may well be a sword's.
    )
    remove = Flag("Take this secret out of its room")

    @property
    def what(self) -> str | None:
        return prose(self.feature)

    @property
    def clears(self) -> bool:
        typed_none = self.feature is not None and self.what is None
        return bool(self.remove) or typed_none

    def changes(self) -> dict[str, Any]:
        """The values that were given for the fields of a `Feature`. None clears one."""
        numbers = ("target", "bonus", "modifier")
        changes = {name: self.given[name] for name in numbers if name in self.given}
        if self.what:
            changes["what"] = self.what
        if self.works:
            changes["works"] = prose(self.works)
        return changes

    def one_room(self) -> Name | None:
        """The secret's room, if one was typed. A list of rooms is refused."""
        if self.room and len(rooms_in(self.room)) != 1:
            raise Refusal("A secret is in one room, whose name has no comma.")
        if self.remove and self.what and not self.room:
            raise Refusal("Give its `room`. For the secret with no room, `remove` alone will do.")
        return self.room


class DoorNameOptions(Options):
    """The option of a command that needs only the name of a prepared door."""

    name = Named("The door", door_names, most=limits.NAME_AND_ROOM, required=True)


class _NewDoorName(Named):
    """The name that begins a line about a new door, which may run on into what holds it."""

    def readings(self, text: str, line: LineContext) -> list[Reading]:
        if self._is_set_apart(text, line):
            return self._name_and_options(text, line)
        # No name is cut from a description, as `extra` could be from `extra heavy grate`.
        described = _as_a_description(text, line)
        is_a_description = bool(described) and described[0].plain
        if _may_start_with_a_name(text) or not is_a_description:
            readings = self._name_and_options(text, line)
        elif len(described[0].values) == 1:
            readings = self.whole(text, line)
        else:
            return described
        return cheapest([self._unless_it_tells(reading, line) for reading in readings])

    def _is_set_apart(self, text: str, line: LineContext) -> bool:
        """Whether the GM has said that this is a name, by its key or by quotes."""
        return self.name in line.named or plain(text).startswith('"')

    def _name_and_options(self, text: str, line: LineContext) -> list[Reading]:
        """The readings as any name's, but for a last word that says what holds the door."""
        readings = super().readings(text, line)
        is_all_name = readings[0].values == {self.name: Name(text)}
        name, _, last_word = text.rpartition(" ")
        ends_in_a_bar = bool(name) and key(last_word) in ("barred", "wedged")
        if is_all_name and ends_in_a_bar and self.name not in line.named:
            return joined(self.whole(name.rstrip(",;"), line), _as_a_description(last_word, line))
        # These are what the door is called, as in `Iron bars`, unless a comma sets them apart.
        ends_in_a_noun = key(last_word) in ("bars", "opening") and not name.endswith((",", ";"))
        is_cut_there = readings[0].values.get(self.name) == Name(name)
        if ends_in_a_noun and is_cut_there and not self.is_stored(name, line):
            return self.whole(text, line)
        return readings

    def _unless_it_tells(self, reading: Reading, line: LineContext) -> Reading:
        """The reading, or a fault if a grade or a trap would be left in a new door's name."""
        name = reading.values.get(self.name)
        if not isinstance(name, Name) or self.is_stored(name.text, line):
            return reading
        # Otherwise the GM is asked what holds it, and the answer takes the grade out.
        says_what_holds_it = not {*reading.values, *line.keyed}.isdisjoint(_STRENGTH)
        keeps_a_grade = says_what_holds_it and _TELLS_A_GRADE.search(name.key)
        if not (keeps_a_grade or _TELLS_A_TRAP.search(name.key)):
            return reading
        return failed(
            Refusal(
                f"Players would read {quote(name.text)} as its name. Write it as in "
                "`Crypt heavy lock trap:Gas`, or put the name in quotes."
            )
        )


class _ShownName(_NewDoorName):
    """The start of a `/door show` line, which need not be a name at all. A name is made public."""

    def readings(self, text: str, line: LineContext) -> list[Reading]:
        if self._is_set_apart(text, line):
            return super().readings(text, line)
        line.wants_names = True
        described = _as_a_description(text, line)
        likeliest = [reading for reading in described if reading.cost == described[0].cost]
        prepared = matching(text, line.names.get(self.name, ()))
        if prepared and len(likeliest) == 1 and likeliest[0].plain:
            why = f"{quote(text)} could be a door that you prepared, or describe a new one."
            name = prepared[0] if len(prepared) == 1 else text
            return _equally_likely(why, self.whole(name, line), likeliest)
        if prepared:
            return self.whole(text, line)
        if len(likeliest) > 1 and _may_start_with_a_name(text):
            named = [reading for reading in super().readings(text, line)[:1] if reading.plain]
            return _equally_likely("That can be read in more than one way.", likeliest, named)
        return described or super().readings(text, line)


def _equally_likely(why: str, *meanings: list[Reading]) -> list[Reading]:
    return [reading._replace(cost=GUESS) for reading in as_guesses(why, *meanings)]


def _may_start_with_a_name(text: str) -> bool:
    """Whether the first of several words is as likely a door's name as part of its description."""
    return key(text).startswith(("door ", "vault "))


def _as_a_description(text: str, line: LineContext) -> list[Reading]:
    """The readings of `text` as nothing but what a door is like, if it has any."""
    readings = grammar.read(text, line)
    return [reading for reading in readings if _only_describes(reading)]


def _only_describes(reading: Reading) -> bool:
    """Whether a reading says how strong a door is, and takes no word for a name."""
    said = {part.option.name for part in reading.assignments if key(part.text) != "door"}
    return not reading.fault and said.isdisjoint(_NAMES) and not said.isdisjoint(_STRENGTH)


class AddOptions(DoorOptions):
    """The options of `/door add`."""

    example = "Crypt heavy lock trap:Gas"
    name = _NewDoorName(
        "What players will call it. With nothing typed, a form opens",
        needed=True,
        may_describe=_HOLDERS,
    )


class ShowOptions(DoorOptions):
    """The options of `/door show`: a prepared door's name, what a new one is like, or both."""

    example = "heavy lock"
    name = _ShownName(
        "A prepared door, or what players will call a new one",
        door_names,
        most=limits.NAME_AND_ROOM,
        may_describe=_HOLDERS,
        says="Show {}",
    )

    @property
    def describes_a_door(self) -> bool:
        return bool(self.given.keys() - {"name"})

    @property
    def is_new(self) -> bool | None:
        """The GM's answer, if they were asked whether a name that is taken means a new door."""
        return self.given.get("is_new")

    def answers(self, question: Question) -> dict[str, Self]:
        answers = super().answers(question)
        if isinstance(question, WhatHoldsIt) and not self.describes_a_door:
            # Its words described the door, and so are not for the table to read.
            return {label: answer._copy(without="name") for label, answer in answers.items()}
        if not isinstance(question, NameTaken):
            return answers
        changed = self._copy()
        changed.given["is_new"] = False
        unchanged = self._copy()
        unchanged.given = {"name": self.name}
        another = self._copy(without="" if question.is_free else "name")
        another.given["is_new"] = True
        return {
            "Change it, and show it": changed,
            "Show it as it is": unchanged,
            "Show a new door": another,
        }


class EditOptions(DoorOptions):
    """The options of `/door edit`."""

    name = DoorNameOptions.name
    rename = Named("A new name")

    def check(self, table: Table) -> None:
        super().check(table)
        prepared_door(table, self.need(EditOptions.name))


class ListOptions(Options):
    """The option of `/door list`."""

    room = Named("The room", room_names)


class _MoveOptions(Options):
    """The option that `/door open` and `/door shut` share."""

    name = Named("The door; the current one if not given", door_names, most=limits.NAME_AND_ROOM)

    def check(self, table: Table) -> None:
        door_to_move(table, self.name)


class OpenOptions(_MoveOptions):
    """The options of `/door open`."""

    example = "Crypt"
    announce = Flag("Whether to tell the table of a door that it has not been shown")


class ShutOptions(_MoveOptions):
    """The options of `/door shut`."""

    example = "Crypt bar:heavy"
    bar = Option(
        "The grade of a bar, wedge or spike that is put on it; none takes it off",
        _bar,
        [*shared.GRADES, "none"],
        aliases=["wedge", "spike"],
    )


class RoomOptions(Options):
    """The options of `/gm room`."""

    example = "Crypt"
    name = Named("Move the party here; with no name, get your panel", room_names)
    text = Prose("Save what the table reads on entering, and move nobody; none clears it")
    note = Prose("Save what is really there, for your eyes alone, and move nobody")

    def changes(self) -> dict[str, str | None]:
        """The room's new `text` and `note`, where they were given. None clears one."""
        return {name: prose(self.given[name]) for name in ("text", "note") if name in self.given}
