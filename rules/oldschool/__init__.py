"""Old-school feats of strength and searches."""

from rules.oldschool.abilities import ability_bonus
from rules.oldschool.chances import TARGET, TEST_TARGET, Chance, ChanceRoll, Method
from rules.oldschool.doors import LISTEN, eased, method_of
from rules.oldschool.feats import Feat, Task
from rules.oldschool.searches import Searcher

__all__ = [
    "LISTEN",
    "TARGET",
    "TEST_TARGET",
    "Chance",
    "ChanceRoll",
    "Feat",
    "Method",
    "Searcher",
    "Task",
    "ability_bonus",
    "eased",
    "method_of",
]
