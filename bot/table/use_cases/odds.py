"""Working out an attempt's chances without making it."""

from dataclasses import replace

from bot.errors import Refusal
from bot.model.params import AttemptParams
from bot.model.records import Visibility
from bot.model.results import FeatOdds, ForceOdds, SecretDoorOdds
from bot.model.settings import System
from bot.model.ways import WayKey
from bot.table.table import Table
from bot.table.use_cases.attempts import context_at, hidden_retry, who_and_where
from bot.table.visibility import knows_strength
from bot.table.ways import feats, forcing
from bot.table.ways.way import AttemptContext, simply_opens, stuck_gives_way, system_at
from bot.table.which_door import current_door
from bot.text import escape
from rules import gurps


def usual_system(table: Table, *, at_current_door: bool = False) -> System:
    """Return the system that `/odds` assumes: the table's, or the current door's if asked."""
    return system_at(
        table, current_door(table, _callers_visibility(table, None)) if at_current_door else None
    )


def force_odds(
    table: Table, params: AttemptParams, *, motivated: bool
) -> ForceOdds | SecretDoorOdds:
    """Return the odds of forcing a door, or only the player's side if its strength is secret."""
    context = _context(table, WayKey.FORCE, params)
    approach = forcing.approach_of(table, context)
    who, title = context.actor.name, context.door.title
    if not knows_strength(table, context.door):
        return SecretDoorOdds(who, title, approach=approach)
    door = forcing.construction_of(context)
    gives_way = stuck_gives_way(table, context.door)
    odds = gurps.odds(approach, door, stuck_gives_way=gives_way)
    asked = None
    if params.effort:
        asked = gurps.effort_odds(approach, door, params.effort, stuck_gives_way=gives_way)
    best = gurps.best_effort(approach, door, motivated=motivated, stuck_gives_way=gives_way)
    return ForceOdds(who, title, approach, door, odds, asked, best)


def feat_odds(table: Table, params: AttemptParams) -> FeatOdds | SecretDoorOdds:
    """Return the odds of a feat of strength, or only the player's side at a secret strength."""
    context = _context(table, WayKey.FEAT, params)
    strength, modifier = feats.strength_of(table, context), context.modifier
    who, title = context.actor.name, context.door.title
    if not knows_strength(table, context.door):
        return SecretDoorOdds(who, title, strength=strength)
    feat, chance = feats.chance_of(table, context, strength)
    gives_way = feats.gives_way(table, context.door, feat)
    return FeatOdds(who, title, strength, feat, modifier, chance, gives_way)


def _context(table: Table, way: WayKey, params: AttemptParams) -> AttemptContext:
    """Work out who would try which door. The reply is private, so a GM may name any door."""
    hidden = _callers_visibility(table, params.hidden) is not Visibility.OPEN
    if not hidden_retry(table, way, params):
        params = replace(params, hidden=hidden)
    actor, door = who_and_where(table, way, params)
    context = context_at(table, way, actor, door, params)
    if door.name and knows_strength(table, door) and simply_opens(table, door):
        raise Refusal(f"Nothing holds {escape(door.title)}, so there is no roll. `/open` opens it.")
    return context


def _callers_visibility(table: Table, hidden: bool | None) -> Visibility:
    """Return the visibility that decides which door is current for the caller."""
    return table.visibility(hidden) if table.is_gm else Visibility.OPEN
