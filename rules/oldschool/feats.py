"""Feats of strength, by Kyrinn S. Eis."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from rules.errors import RulesError
from rules.oldschool.chances import Chance, Method


class Task(StrEnum):
    STUCK = "stuck"
    LOCKED = "locked"
    BARS = "bars"
    CUSTOM = "custom"


_PERCENTAGES = {Task.STUCK: 15, Task.LOCKED: 10, Task.BARS: 5}
_DIE_SIZES = {Task.STUCK: 6, Task.LOCKED: 10, Task.BARS: 20}


@dataclass(frozen=True, slots=True)
class Feat:
    task: Task
    base: int
    step: int
    """Added for each +1 of Strength bonus."""

    @classmethod
    def of(cls, task: Task) -> Self:
        if task not in _PERCENTAGES:
            raise RulesError("A custom feat needs its base percentage, as in base:20.")
        return cls(task, _PERCENTAGES[task], _PERCENTAGES[task])

    @classmethod
    def custom(cls, base: int, step: int | None = None) -> Self:
        return cls(Task.CUSTOM, base, base if step is None else step)

    def chance(
        self,
        strength: int,
        method: Method = Method.PERCENTILE,
        *,
        modifier: int = 0,
        target: int | None = None,
    ) -> Chance:
        """`strength` is a bonus. A negative one counts only in a Test."""
        if method == Method.PERCENTILE:
            return Chance.percentile(self.base + self.step * max(strength, 0) + modifier, target)
        if self.task == Task.CUSTOM:
            raise RulesError("A custom feat is a percentage, so it takes the percentile method.")
        if method == Method.TEST:
            return Chance.test(strength + modifier, target)
        return Chance.die(1 + max(strength, 0) + modifier, _DIE_SIZES[self.task], target)
