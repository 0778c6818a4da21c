"""GURPS, with a module for each part of the rules.

The general rules are `success`, `character`, `fatigue` and `damage`. The ways past a door are
`forcing` with its `odds`, `picking` and `bashing`.
"""

from rules.gurps.bashing import MOST_BLOWS, Barrier, bash, forced_entry_bonus
from rules.gurps.character import (
    TRAPS_FROM_LOCKPICKING,
    dodge,
    encumbrance,
    skill_default,
    swing,
    thrust,
)
from rules.gurps.damage import Damage, DamageType
from rules.gurps.fatigue import MINUTES_PER_FP, Effort, EffortRoll, Fatigue
from rules.gurps.forcing import (
    CROWBAR,
    FAIRLY_SAFE,
    Approach,
    Attempt,
    Construction,
    Forcer,
    Grade,
    MonsterCheck,
    Outcome,
    force,
    monster_check,
)
from rules.gurps.odds import EffortOdds, Odds, best_effort, effort_odds, effort_to_reach, odds
from rules.gurps.picking import pick, picking_score
from rules.gurps.success import (
    LOWEST_TARGET,
    RULE_OF_14,
    Contest,
    Faces,
    SuccessRoll,
    quick_contest,
    success_chance,
    success_roll,
)

__all__ = [
    "CROWBAR",
    "FAIRLY_SAFE",
    "LOWEST_TARGET",
    "MINUTES_PER_FP",
    "MOST_BLOWS",
    "RULE_OF_14",
    "TRAPS_FROM_LOCKPICKING",
    "Approach",
    "Attempt",
    "Barrier",
    "Construction",
    "Contest",
    "Damage",
    "DamageType",
    "Effort",
    "EffortOdds",
    "EffortRoll",
    "Faces",
    "Fatigue",
    "Forcer",
    "Grade",
    "MonsterCheck",
    "Odds",
    "Outcome",
    "SuccessRoll",
    "bash",
    "best_effort",
    "dodge",
    "effort_odds",
    "effort_to_reach",
    "encumbrance",
    "force",
    "forced_entry_bonus",
    "monster_check",
    "odds",
    "pick",
    "picking_score",
    "quick_contest",
    "skill_default",
    "success_chance",
    "success_roll",
    "swing",
    "thrust",
]
