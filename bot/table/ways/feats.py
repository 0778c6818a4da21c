"""Old-school feats of strength."""

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Door, DoorSpec, feat_at
from bot.model.params import AttemptParams
from bot.model.records import AttemptTerms
from bot.model.settings import System
from bot.model.ways import FeatTerms, FeatTried, WayKey
from bot.store.people import Actor
from bot.table.actors import unknown_actor_message
from bot.table.table import Table
from bot.table.ways.way import AttemptContext, Effects, MissingStat, Noise, Way, stuck_gives_way
from rules.gurps import Construction
from rules.gurps.forcing import refuse_if_down
from rules.oldschool import Chance, Feat, Method, Task


class Feats(Way):
    """The way of `/feat`: an old-school Strength roll at a stuck door, a locked one or bars."""

    key = WayKey.FEAT
    system = System.PERCENTILE
    descriptions = ("kind:stuck", "kind:locked", "kind:bars")

    def needs(self, spec: DoorSpec) -> str | None:
        return None if spec.feat else "Say what it is: `kind:stuck`, `kind:locked` or `kind:bars`."

    def restates(self, typed: AttemptTerms) -> bool:
        return typed.stats.strength is not None

    def typed_terms(
        self, table: Table, actor: Actor, door: Door, params: AttemptParams
    ) -> AttemptTerms:
        if params.terms.feat and door.belongs_to_gm and not table.is_gm:
            raise Refusal("At a prepared door, `target`, `method`, `base` and `step` are the GM's.")
        return super().typed_terms(table, actor, door, params)

    def attempt(self, table: Table, context: AttemptContext) -> tuple[FeatTried, Effects]:
        refuse_if_down(context.actor.fatigue)
        strength = strength_of(table, context)
        if strength is None:
            raise MissingStat(
                self.key, System.PERCENTILE, "Give your Strength, as a bonus or a score."
            )
        return _try(table, context, strength)


def strength_of(table: Table, context: AttemptContext) -> int | None:
    """Return the actor's Strength bonus, or None. An unknown name without one is refused."""
    strength = context.stats.strength
    if strength is None and context.actor.stranger:
        raise Refusal(unknown_actor_message(table, context.actor, "`strength`"))
    return strength


def chance_of(table: Table, context: AttemptContext, strength: int | None) -> tuple[Feat, Chance]:
    """Return the feat to be tried and its chance of success.

    What was typed comes first, then the door's description, then the table's settings.
    """
    door, settings, typed = context.door.spec, table.settings, context.terms.feat or FeatTerms()
    standing = context.door.construction
    task = typed.feat or door.feat or feat_at(standing or Construction(), door.base)
    by_percentage = task.task is Task.CUSTOM or door.base is not None
    usual = Method.PERCENTILE if by_percentage else settings.method
    method = typed.method or door.method or usual
    target = typed.target
    if target is None and method is (door.method or Method.PERCENTILE):
        target = door.target
    if target is None and method is Method.TEST:
        target = settings.test
    return task, task.chance(strength or 0, method, modifier=context.modifier, target=target)


def gives_way(table: Table, door: Door, feat: Feat) -> bool:
    """Return whether a failed roll opens the door anyway, by the house rule for stuck doors."""
    return feat.task is Task.STUCK and stuck_gives_way(table, door)


def _try(table: Table, context: AttemptContext, strength: int | None) -> tuple[FeatTried, Effects]:
    """Roll one feat of strength."""
    door, modifier, typed = context.door, context.modifier, context.terms.feat or FeatTerms()
    feat, chance = chance_of(table, context, strength)
    roll = chance.roll(table.dice)
    gave_way = not roll.success and gives_way(table, door, feat)
    # A new door's Target means nothing without its method.
    stamped = typed.target is not None and not (door.id and context.stored_spec.described)
    return FeatTried(typed, feat, strength, modifier, roll, gave_way), Effects(
        opened=roll.success or gave_way,
        noise=Noise.CRASH if gave_way else Noise.QUIET if roll.success else Noise.LOUD,
        spec=structs.replace(door.spec, method=chance.method) if stamped else None,
    )
