"""Working out an attempt's chances without making it."""

from bot.errors import Refusal
from bot.model.params import AttemptParams
from bot.model.results import FeatOdds, ForceOdds, SecretDoorOdds
from bot.model.settings import System
from bot.model.ways import WayKey
from bot.table.table import Table
from bot.table.use_cases.attempts import context_at, line_visibility, who_tries
from bot.table.visibility import knows_strength
from bot.table.ways import WAYS, feats, forcing
from bot.table.ways.way import AttemptContext, simply_opens, stuck_gives_way, system_at
from bot.table.which_door import current_door, refuse_line_unless_shut, which_door
from bot.text import escape
from rules import gurps


def usual_system(table: Table, *, at_current_door: bool = False) -> System:
    """Return the system that `/odds` assumes: the table's, or the current door's if asked."""
    if not at_current_door:
        return table.settings.system
    return system_at(table, current_door(table, table.visibility(hidden=None)))


def odds(
    table: Table, system: System, params: AttemptParams, *, motivated: bool
) -> ForceOdds | FeatOdds | SecretDoorOdds:
    """Return the odds at a door, or only the character's own side if its strength is secret.

    The reply is private, so a GM may name any door.
    """
    way = WAYS[WayKey.FORCE if system is System.GURPS else WayKey.FEAT]
    visibility = line_visibility(table, way, params)
    actor = who_tries(table, params, visibility)
    door = which_door(table, way, actor, params, visibility)
    refuse_line_unless_shut(door, way, params)
    context = context_at(table, way, actor, door, params)
    if door.name and knows_strength(table, door) and simply_opens(table, door):
        raise Refusal(f"Nothing holds {escape(door.title)}, so there is no roll. `/open` opens it.")
    if system is System.GURPS:
        return _force_odds(table, context, motivated=motivated)
    return _feat_odds(table, context)


def _force_odds(
    table: Table, context: AttemptContext, *, motivated: bool
) -> ForceOdds | SecretDoorOdds:
    approach = forcing.approach_of(table, context)
    if not knows_strength(table, context.door):
        return SecretDoorOdds(context.actor.name, context.door.title, approach=approach)
    door = forcing.construction_of(context)
    gives_way = stuck_gives_way(table, context.door)
    asked = None
    if effort := context.params.effort:
        asked = gurps.effort_odds(approach, door, effort, stuck_gives_way=gives_way)
    return ForceOdds(
        who=context.actor.name,
        door=context.door.title,
        approach=approach,
        construction=door,
        odds=gurps.odds(approach, door, stuck_gives_way=gives_way),
        asked=asked,
        best=gurps.best_effort(approach, door, motivated=motivated, stuck_gives_way=gives_way),
    )


def _feat_odds(table: Table, context: AttemptContext) -> FeatOdds | SecretDoorOdds:
    strength = feats.strength_of(table, context)
    if not knows_strength(table, context.door):
        return SecretDoorOdds(context.actor.name, context.door.title, strength=strength)
    feat, chance = feats.chance_of(table, context, strength)
    return FeatOdds(
        who=context.actor.name,
        door=context.door.title,
        strength=strength,
        feat=feat,
        modifier=context.modifier,
        chance=chance,
        gives_way=feats.gives_way(table, context.door, feat),
    )
