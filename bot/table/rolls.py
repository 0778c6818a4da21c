"""Everyday rolls: dice, success rolls and Quick Contests."""

from bot.errors import Refusal
from bot.model.answers import Rolled
from bot.model.orders import Against, RollOrder
from bot.model.records import Sight
from bot.model.rolls import Check, DiceRoll, QuickContest
from bot.store.actors import Actor
from bot.table.people.actors import actor_for, everyday_name, note_player, save_actor
from bot.table.people.traits import Level, level_of
from bot.table.secrets.screen import publish
from bot.table.table import STALE, Table
from bot.text import signed
from rules import RulesError, dice, gurps


def roll(table: Table, expression: dice.Expression, label: str, hidden: bool | None) -> Rolled:
    sight = table.sight(hidden)
    note_player(table)
    record = DiceRoll(
        everyday_name(table), label, str(expression), dice.roll(expression, table.dice)
    )
    return publish(table, table.write(record, sight))


def roll_again(table: Table, ref: int) -> Rolled:
    entry = table.visible_entry(ref)
    if not isinstance(entry.record, DiceRoll):
        raise Refusal(STALE)
    hidden = None if entry.sight is Sight.OPEN else True
    return roll(table, dice.parse(entry.record.reading), entry.record.label, hidden)


def check(table: Table, order: RollOrder, against: Against, label: str, *, defence: bool) -> Rolled:
    sight = table.sight(order.hidden)
    actor = actor_for(table, order.character, sight)
    level = level_of(actor, against)
    in_character = order.character is not None or against.level is None
    who = _name(table, actor, sight, in_character=in_character)
    label = f"{against.words} {label}".strip()
    try:
        record = check_against(table, who, level, order.modifier, label, defence=defence)
    except RulesError as under_three:
        raise Refusal(f"{under_three} For an active defence, add `defence`.") from None
    return publish(table, table.write(record, sight, actor=actor if in_character else None))


def check_against(
    table: Table, who: str, level: Level, modifier: int, label: str = "", *, defence: bool = False
) -> Check:
    modifier += level.modifier
    rolled = gurps.success_roll(level.level + modifier, table.dice, defence=defence)
    return Check(who, label, level.name, modifier, rolled, level.halved, defence)


def contest(
    table: Table, first: Against, second: Against, label: str, hidden: bool | None
) -> Rolled:
    sight = table.sight(hidden)
    actor = actor_for(table, None, sight)
    one, two = level_of(actor, first), level_of(actor, second)
    who = _name(table, actor, sight, in_character=None in (first.level, second.level))
    rolled = gurps.quick_contest(one.level + one.modifier, two.level + two.modifier, table.dice)
    record = QuickContest(
        who, label, (_side(one, first, "First"), _side(two, second, "Second")), rolled
    )
    return publish(table, table.write(record, sight))


def _side(level: Level, against: Against, unnamed: str) -> str:
    name = f"{level.name} {against.words}".strip() or unnamed
    return name + (f" {signed(level.modifier)}" if level.modifier else "")


def _name(table: Table, actor: Actor, sight: Sight, *, in_character: bool) -> str:
    if not in_character:
        note_player(table)
        return everyday_name(table)
    save_actor(table, actor, sight)
    return actor.name
