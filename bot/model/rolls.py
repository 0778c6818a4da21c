"""Everyday rolls. They are stored as they are shown."""

from typing import TypeAlias

from msgspec import Struct

from rules.dice import Result
from rules.gurps import Contest, SuccessRoll


class HiddenRoll(Struct, frozen=True):
    who: str
    purpose: str


class DiceRoll(Struct, frozen=True, tag="roll"):
    who: str
    label: str
    reading: str
    results: tuple[Result, ...]


class Check(Struct, frozen=True, tag="check"):
    who: str
    label: str
    trait: str
    modifier: int
    roll: SuccessRoll
    halved: bool = False
    defence: bool = False


class CheckResult(Struct, frozen=True):
    """A hidden check's dice and verdict, without the level."""

    who: str
    label: str
    faces: tuple[int, ...]
    success: bool


class QuickContest(Struct, frozen=True, tag="contest"):
    who: str
    label: str
    sides: tuple[str, str]
    contest: Contest


class PartyCheck(Struct, frozen=True, tag="party"):
    trait: str
    checks: tuple[Check, ...]
    skipped: tuple[str, ...]


Everyday: TypeAlias = DiceRoll | Check | QuickContest | PartyCheck
EverydayView: TypeAlias = Everyday | HiddenRoll | CheckResult
