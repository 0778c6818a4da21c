"""The options of `/open`, `/pick`, `/bash`, `/listen` and `/search`, which their forms share."""

import re
from dataclasses import replace

from bot.model.params import AttemptParams
from bot.model.records import AttemptTerms
from bot.model.rolls import Level
from bot.model.searches import FindStatus
from bot.model.traits import CHANCE, read_chance
from bot.options import doors, shared
from bot.options.attempts import AttemptOptions
from bot.options.parsing import values
from bot.options.parsing.option import Option
from bot.options.parsing.passage import SIGNED, LineContext, Reading, as_guesses, reading_of
from bot.options.parsing.reader import Options
from bot.options.parsing.text import Prose, StoredName
from bot.options.parsing.values import Unreadable
from bot.options.rolls.dice import DamageText
from bot.table.use_cases.characters import own_attacks
from rules.dice.keyboard import plain
from rules.gurps import MOST_BLOWS


def _level(text: str) -> Level:
    """Read a GURPS skill level such as `14`, or an old-school chance such as `2 in 6`."""
    if text.isdecimal():
        return values.stat(text)
    if chance := read_chance(text):
        return chance
    raise Unreadable("a level such as `14`, or a chance such as `25%` or `2 in 6`")


class TryOptions(AttemptOptions):
    """The options of `/open`."""

    example = "Oak door"
    door = shared.DOOR
    character = shared.CHARACTER
    hidden = shared.HIDDEN


class _SkillOptions(AttemptOptions):
    """The options of a way whose `skill` is a level of its own, and not Forced Entry."""

    def params(self) -> AttemptParams:
        terms = AttemptTerms(level=self.given.get("skill"), modifier=self.given.get("modifier"))
        return replace(super().params(), terms=terms)


class PickOptions(_SkillOptions):
    """The options of `/pick`."""

    example = "skill:14"
    filler = ("lock", "pick")
    skill = Option(
        "DX-based Lockpicking, such as 14; or Open Locks, such as 25%",
        _level,
        aliases=["lockpicking", "open locks"],
    )
    door = shared.DOOR
    new = shared.NEW
    modifier = shared.MODIFIER
    character = shared.CHARACTER
    hidden = shared.HIDDEN


class BashOptions(AttemptOptions):
    """The options of `/bash`."""

    example = "2d+1 cut blows:3"
    damage = DamageText(
        "Such as 2d+1 cut, or one of your attacks; your best if not given", own_attacks
    )
    blows = Option(
        "Strike until it opens, this many times at most",
        values.number(1, MOST_BLOWS),
        aliases=["times"],
    )
    dr = doors.DR
    hp = doors.HP
    ablative = doors.ABLATIVE
    door = shared.DOOR
    new = shared.NEW
    modifier = Option(
        "Added to each blow's damage, such as +2", values.stat, aliases=["mod"], alone=SIGNED
    )
    character = shared.CHARACTER
    hidden = shared.HIDDEN
    st = shared.ST


class _DoorListenedAt(StoredName):
    """The door in `/listen`, which may follow `at`. A bare number may be Hearing instead."""

    def whole(self, text: str, line: LineContext) -> list[Reading]:
        name = text[len("at ") :] if plain(text).startswith("at ") else text
        is_current = plain(name).rstrip(".") in ("the door", "door", "it")
        readings = [Reading()] if is_current else super().whole(name, line)
        if text.isdecimal() and "skill" not in line.keyed and not self.is_stored(text, line):
            as_hearing = reading_of(ListenOptions.skill, text)
            return as_guesses("Is that your Hearing?", as_hearing, readings)
        return readings


class ListenOptions(_SkillOptions):
    """The options of `/listen`."""

    example = "Oak door skill:12"
    door = _DoorListenedAt(shared.DOOR.description, shared.DOOR.suggestions)
    skill = Option(
        "Hearing, such as 12; or Listen, such as 2 in 6",
        _level,
        aliases=["hearing", "per", "perception"],
        says="Hearing {}",
        alone=re.compile(CHANCE),
    )
    new = shared.NEW
    modifier = shared.MODIFIER
    character = shared.CHARACTER
    hidden = shared.HIDDEN_BY_DEFAULT


class SearchOptions(Options):
    """The options of `/search`."""

    example = "the north wall"
    intelligence = shared.INTELLIGENCE
    wisdom = shared.WISDOM
    heritage = shared.HERITAGE
    technical = shared.TECHNICAL
    target = shared.TARGET
    modifier = shared.CHANCE_MODIFIER
    method = shared.METHOD
    character = shared.CHARACTER
    hidden = shared.HIDDEN_BY_DEFAULT
    for_ = Prose("What you look for, or where, for the GM", catches=True)


class FindForm(Options):
    """The inputs of the form in which a GM says what a search has found."""

    feature = Prose("What is found")
    works = Prose("How it works")

    def words(self) -> FindStatus:
        return FindStatus(self.need(FindForm.feature), self.works)
