"""Battering a door down, by the GURPS damage rules."""

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import DoorSpec
from bot.model.matching import door_damage
from bot.model.records import AttemptTerms
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.ways import Bashed, HiddenBash, Mark, OwnBash, Swing, WayKey
from bot.table.actors import sheet_of
from bot.table.table import Table
from bot.table.ways.way import AttemptContext, Effects, MissingStat, Noise, Way
from bot.text import escape
from rules import gurps
from rules.dice.expression import MAX_DICE
from rules.gurps import Barrier
from rules.gurps.forcing import refuse_if_down


class Bashing(Way):
    """The way of `/bash`: blows against a door's DR and HP."""

    key = WayKey.BASH
    system = System.GURPS

    def restates(self, typed: AttemptTerms) -> bool:
        return typed.stats.damage is not None

    def attempt(self, table: Table, context: AttemptContext) -> tuple[Bashed, Effects]:
        refuse_if_down(context.actor.fatigue)
        terms = context.terms
        typed_spec = _typed_spec(table, context)
        sheet = sheet_of(context.actor, terms.stats)
        weapon = door_damage(sheet, context.params.terms.stats.damage or terms.stats.damage)
        if weapon is None:
            message = "What do you hit it with? Add `damage`, as in `damage:2d+1 cut`."
            raise MissingStat(self.key, System.GURPS, message, Sheet(st=sheet.st))
        swing = Swing(
            attack=weapon.name,
            damage=weapon.damage,
            skill=(sheet.skill or 0) if weapon.muscle else 0,
            modifier=context.modifier,
            blows=terms.blows or 1,
            note=weapon.note,
        )
        return _bash(table, context, swing, typed_spec)


def _typed_spec(table: Table, context: AttemptContext) -> DoorSpec | None:
    """Return the door's description with the typed DR, HP and ablation, or None if none."""
    params = context.params
    given = {"dr": params.description.dr, "hp": params.description.hp, "ablative": params.ablative}
    typed_spec = {name: value for name, value in given.items() if value is not None}
    is_fixed = context.door.name or (context.door.belongs_to_gm and not table.is_gm)
    if typed_spec and is_fixed:
        raise Refusal(
            f"{escape(context.door.title)} is as the GM prepared it. "
            "Leave out `dr`, `hp` and `ablative`, or add `new` for another door."
        )
    return structs.replace(context.door.spec, **typed_spec) if typed_spec else None


def _bash(
    table: Table, context: AttemptContext, swing: Swing, typed_spec: DoorSpec | None
) -> tuple[Bashed, Effects]:
    """Roll the blows against what is left of the door's DR and HP."""
    damage = swing.damage
    if damage.count * swing.blows > MAX_DICE:
        raise Refusal(f"The limit is {MAX_DICE:,} dice. Strike fewer blows.")
    spec, condition = typed_spec or context.door.spec, context.door.condition
    dr = max((spec.dr or 0) - condition.dr_lost, 1) if spec.dr else 0
    hp = None if spec.hp is None else max(spec.hp - condition.damage, 0)
    door = Barrier(dr, hp, spec.ablative)
    made = gurps.bash(
        damage, door, table.dice, skill=swing.skill, blows=swing.blows, modifier=swing.modifier
    )
    mark = Mark.OPENS if made.opened else Mark.DAMAGED if made.injury else Mark.NONE
    own = OwnBash(
        HiddenBash(mark),
        swing,
        gurps.forced_entry_bonus(damage, swing.skill),
        tuple(blow.faces for blow in made.blows),
        tuple(blow.damage for blow in made.blows),
    )
    return Bashed(own, tuple(blow.injury for blow in made.blows), door, made.door), Effects(
        opened=made.opened,
        damage=made.injury,
        dr_lost=door.dr - made.door.dr,
        noise=Noise.LOUD,
        spec=typed_spec,
    )
