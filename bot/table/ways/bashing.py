"""Battering a door down, by the GURPS damage rules."""

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Condition, DoorSpec
from bot.model.matching import door_damage
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.ways import Bashed, HiddenBash, Mark, OwnBash, Swing, WayKey
from bot.table.stats import sheet_of
from bot.table.table import Table
from bot.table.ways.way import AttemptContext, Effects, MissingStat, Way
from bot.text import escape
from rules import gurps
from rules.dice.expression import MAX_DICE
from rules.gurps import Barrier


class Bashing(Way):
    """The way of `/bash`: blows against a door's DR and HP."""

    key = WayKey.BASH
    system = System.GURPS
    main_stat = "damage"

    def attempt(self, table: Table, context: AttemptContext) -> tuple[Bashed, Effects]:
        spec = _with_typed_toughness(table, context)
        swing = _swing(context)
        condition = context.door.condition
        before = _what_is_left(spec, condition)
        made = gurps.bash(
            swing.damage,
            before,
            table.dice,
            skill=swing.skill,
            blows=swing.blows,
            modifier=swing.modifier,
        )
        if made.opened:
            mark = Mark.OPENS
        elif made.injury:
            mark = Mark.DAMAGED
        else:
            mark = Mark.NONE
        own = OwnBash(
            seen=HiddenBash(mark),
            swing=swing,
            bonus=gurps.forced_entry_bonus(swing.damage, swing.skill),
            faces=tuple(blow.faces for blow in made.blows),
            totals=tuple(blow.damage for blow in made.blows),
        )
        injuries = tuple(blow.injury for blow in made.blows)
        result = Bashed(own, injuries, before=before, after=made.door)
        damage = condition.damage + made.injury
        dr_lost = condition.dr_lost + before.dr - made.door.dr
        return result, Effects(
            opened=made.opened,
            condition=structs.replace(condition, damage=damage, dr_lost=dr_lost),
            monster_check=table.settings.noise,
            spec=spec,
        )


def _with_typed_toughness(table: Table, context: AttemptContext) -> DoorSpec:
    """Return the door's description, with any DR, HP and ablation that were typed."""
    door = context.door
    params = context.params
    given = {"dr": params.description.dr, "hp": params.description.hp, "ablative": params.ablative}
    changes = {name: value for name, value in given.items() if value is not None}
    is_fixed = door.name or (door.belongs_to_gm and not table.is_gm)
    if changes and is_fixed:
        raise Refusal(
            f"{escape(door.title)} is as the GM prepared it. "
            "Leave out `dr`, `hp` and `ablative`, or add `new` for another door."
        )
    return structs.replace(door.spec, **changes)


def _swing(context: AttemptContext) -> Swing:
    """Return what the actor strikes with and how often, or ask for a weapon."""
    terms = context.terms
    sheet = sheet_of(context.actor, terms.stats)
    weapon = door_damage(sheet, context.params.terms.stats.damage or terms.stats.damage)
    if weapon is None:
        message = "What do you hit it with? Add `damage`, as in `damage:2d+1 cut`."
        raise MissingStat(WayKey.BASH, System.GURPS, message, known=Sheet(st=sheet.st))
    blows = terms.blows or 1
    if weapon.damage.count * blows > MAX_DICE:
        raise Refusal(f"The limit is {MAX_DICE:,} dice. Strike fewer blows.")
    forced_entry = sheet.skill or 0
    return Swing(
        attack=weapon.name,
        damage=weapon.damage,
        skill=forced_entry if weapon.muscle else 0,
        modifier=context.modifier,
        blows=blows,
        note=weapon.note,
    )


def _what_is_left(spec: DoorSpec, condition: Condition) -> Barrier:
    """Return a door's DR and HP after the blows that it has taken. DR never wears below 1."""
    dr = max(spec.dr - condition.dr_lost, 1) if spec.dr else 0
    hp = None if spec.hp is None else max(spec.hp - condition.damage, 0)
    return Barrier(dr, hp, spec.ablative)
