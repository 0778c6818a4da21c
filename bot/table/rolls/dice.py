"""Rolling any dice expression, or a character's damage."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bot.characters.attacks import attack_called, basic_damage
from bot.errors import Refusal
from bot.model.params import SheetDamage
from bot.model.records import Visibility
from bot.model.results import Outgoing
from bot.model.rolls import AskedDamage, DiceRoll, RollPart
from bot.store.actors import Actor
from bot.table.people.actors import actor_for, public_name, save_player
from bot.table.people.stats import sheet_of
from bot.table.screen import publish
from bot.table.table import STALE, Table
from bot.text import escape, quote
from rules import RulesError, dice
from rules.gurps import Damage


def roll(
    table: Table,
    expressions: Sequence[dice.Expression],
    label: str,
    hidden: bool | None,
    asked: AskedDamage | None = None,
) -> Outgoing:
    """Roll one dice expression or several, and publish the results on one card."""
    visibility = table.visibility(hidden)
    save_player(table)
    is_single = len(expressions) == 1
    parts = []
    for expression in expressions:
        results = dice.roll(expression, table.dice)
        least = _least(results, label if is_single else expression.label)
        parts.append(RollPart(expression.label, str(expression), results, least))
    who = public_name(table)
    reading = " & ".join(part.reading for part in parts)
    if is_single:
        record = DiceRoll(who, label, reading, parts[0].results, least=parts[0].least, asked=asked)
    else:
        record = DiceRoll(who, label, reading, results=(), together=tuple(parts))
    return publish(table, table.add_entry(record, visibility))


def _least(results: tuple[dice.Result, ...], label: str) -> int | None:
    """Return the least damage that the roll can do, or None if it is not GURPS damage.

    Six-sided dice are taken as damage if their label starts with a damage type.
    """
    pools = (throw.pool for throw in results[0].throws)
    if label and all(pool.sides == 6 and not pool.compare for pool in pools):
        with suppress(RulesError):
            if (found := Damage.leading(f"1d {label}")) and found[0].type:
                return found[0].at_least(0)
    return None


def sheet_damage(table: Table, what: SheetDamage, label: str, hidden: bool | None) -> Outgoing:
    """Roll damage that depends on the active character, such as `sw+2 cut` or an attack by name."""
    expression, notes = damage_of(actor_for(table, None, table.visibility(hidden)), what)
    full_label = " ".join(f"{notes} {label}".split())
    return roll(table, [expression], full_label, hidden, AskedDamage(what.typed, label))


def damage_of(actor: Actor, what: SheetDamage) -> tuple[dice.Expression, str]:
    """Return the dice of an actor's damage, and the words for its type and its weapon."""
    sheet = sheet_of(actor)
    name = ""
    if found := Damage.leading(what.typed, *basic_damage(sheet)):
        damage = found[0]
    elif weapon := attack_called(sheet, what.typed):
        damage = weapon.damage
        name = f"{weapon.name} ({weapon.note})" if weapon.note else weapon.name
    else:
        raise Refusal(
            f"{escape(actor.name)} has no attack called {quote(what.typed)}. "
            "Give its dice, as in `2d+1 cut`."
        )
    if damage.expression is None:
        raise Refusal(f"That does {quote(str(damage))}, so there is nothing to roll.")
    type_and_notes = re.sub(r"^[^ (]+", "", str(damage))
    return damage.expression, f"{type_and_notes} {name}"


def roll_again(table: Table, ref: int) -> Outgoing:
    """Roll an earlier card again, hidden if it was. Damage comes from the caller's own sheet."""
    entry = table.visible_entry(ref)
    record = entry.record
    if not isinstance(record, DiceRoll):
        raise Refusal(STALE)
    hidden = None if entry.visibility is Visibility.OPEN else True
    if record.asked:
        return sheet_damage(table, SheetDamage(record.asked.damage), record.asked.label, hidden)
    expressions = [replace(dice.parse(part.reading), label=part.label) for part in record.parts]
    return roll(table, expressions, record.label, hidden)
