"""Old-school feats of strength and searches."""

from rules.oldschool.abilities import ability_bonus
from rules.oldschool.chances import TARGET, TEST_TARGET, Chance, ChanceRoll, Method
from rules.oldschool.feats import Feat, Task
from rules.oldschool.searches import Searcher

__all__ = [
    "TARGET",
    "TEST_TARGET",
    "Chance",
    "ChanceRoll",
    "Feat",
    "Method",
    "Searcher",
    "Task",
    "ability_bonus",
]
