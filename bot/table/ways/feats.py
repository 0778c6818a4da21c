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
from bot.table.ways.way import AttemptContext, Effects, MissingStat, Way, stuck_gives_way
from rules.gurps import Construction
from rules.oldschool import Chance, Feat, Method, Task


class Feats(Way):
    """The way of `/feat`: an old-school Strength roll at a stuck door, a locked one or bars."""

    key = WayKey.FEAT
    system = System.PERCENTILE
    main_stat = "strength"
    descriptions = ("kind:stuck", "kind:locked", "kind:bars")

    def needs(self, spec: DoorSpec) -> str | None:
        return None if spec.feat else "Say what it is: `kind:stuck`, `kind:locked` or `kind:bars`."

    def typed_terms(
        self, table: Table, actor: Actor, door: Door, params: AttemptParams
    ) -> AttemptTerms:
        if params.terms.feat and door.belongs_to_gm and not table.is_gm:
            raise Refusal("At a prepared door, `target`, `method`, `base` and `step` are the GM's.")
        return super().typed_terms(table, actor, door, params)

    def attempt(self, table: Table, context: AttemptContext) -> tuple[FeatTried, Effects]:
        strength = strength_of(table, context)
        if strength is None:
            message = "Give your Strength, as a bonus or a score."
            raise MissingStat(self.key, System.PERCENTILE, message)
        door = context.door
        feat, chance = chance_of(table, context, strength)
        roll = chance.roll(table.dice)
        gave_way = not roll.success and gives_way(table, door, feat)
        typed = context.terms.feat or FeatTerms()
        result = FeatTried(
            typed=typed,
            feat=feat,
            strength=strength,
            modifier=context.modifier,
            roll=roll,
            gave_way=gave_way,
        )

        spec = None
        described_before = door.id and context.stored_spec.described
        if typed.target is not None and not described_before:
            # A new door's Target means nothing without its method.
            spec = structs.replace(door.spec, method=chance.method)
        failed_loudly = not roll.success and table.settings.noise
        return result, Effects(
            opened=roll.success or gave_way, monster_check=failed_loudly or gave_way, spec=spec
        )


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
    typed = context.terms.feat or FeatTerms()
    spec = context.door.spec
    settings = table.settings
    construction = context.door.construction or Construction()
    feat = typed.feat or spec.feat or feat_at(construction, spec.base)

    by_percentage = feat.task is Task.CUSTOM or spec.base is not None
    usual_method = Method.PERCENTILE if by_percentage else settings.method
    method = typed.method or spec.method or usual_method

    target = typed.target
    method_of_doors_target = spec.method or Method.PERCENTILE
    if target is None and method is method_of_doors_target:
        target = spec.target
    if target is None and method is Method.TEST:
        target = settings.test
    return feat, feat.chance(strength or 0, method, modifier=context.modifier, target=target)


def gives_way(table: Table, door: Door, feat: Feat) -> bool:
    """Return whether a failed roll opens the door anyway, by the house rule for stuck doors."""
    return feat.task is Task.STUCK and stuck_gives_way(table, door)
