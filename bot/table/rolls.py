"""Everyday rolls: dice, damage, success rolls and Quick Contests."""

import re
from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model.answers import Rolled
from bot.model.attacks import attack_called, basic_damage
from bot.model.orders import Against, RollOrder
from bot.model.records import Sight
from bot.model.rolls import ChanceCheck, Check, DiceRoll, PartyCheck, QuickContest
from bot.model.settings import System
from bot.model.targets import AgainstChance, SheetDamage
from bot.model.traits import chance_text
from bot.store.actors import Actor
from bot.table.people.actors import actor_for, everyday_name, note_player, roller, save_actor
from bot.table.people.traits import Level, Lookup
from bot.table.secrets.screen import publish
from bot.table.table import STALE, Table
from bot.text import escape, listed, quote, signed
from rules import RulesError, dice, gurps
from rules.gurps import Damage

_PURPOSE = re.compile(r" (?=(?:to|for|vs\.?|against) )", re.IGNORECASE)


def roll(table: Table, expression: dice.Expression, label: str, hidden: bool | None) -> Rolled:
    sight = table.sight(hidden)
    note_player(table)
    results = dice.roll(expression, table.dice)
    record = DiceRoll(everyday_name(table), label, str(expression), results, _least(results, label))
    return publish(table, table.write(record, sight))


def _least(results: tuple[dice.Result, ...], label: str) -> int | None:
    """Six-sided dice are GURPS damage if their label starts with a type."""
    if label and all(each.pool.sides == 6 and not each.pool.compare for each in results[0].throws):
        with suppress(RulesError):
            if (found := Damage.leading(f"1d {label}")) and found[0].type:
                return found[0].at_least(0)
    return None


def sheet_damage(table: Table, what: SheetDamage, label: str, hidden: bool | None) -> Rolled:
    actor = actor_for(table, None, table.sight(hidden))
    name, sheet = "", actor.sheet
    if found := Damage.leading(what.typed, *basic_damage(sheet)):
        damage = found[0]
    elif blow := attack_called(sheet, what.typed):
        damage, name = blow
    else:
        raise Refusal(
            f"{escape(actor.name)} has no attack called {quote(what.typed)}. "
            "Give its dice, as in `2d+1 cut`."
        )
    if damage.expression is None:
        raise Refusal(f"That does {quote(str(damage))}, so there is nothing to roll.")
    type_and_notes = re.sub(r"^[^ (]+", "", str(damage))
    return roll(
        table, damage.expression, " ".join(f"{type_and_notes} {name} {label}".split()), hidden
    )


def roll_again(table: Table, ref: int) -> Rolled:
    entry = table.visible_entry(ref)
    if not isinstance(entry.record, DiceRoll):
        raise Refusal(STALE)
    hidden = None if entry.sight is Sight.OPEN else True
    return roll(table, dice.parse(entry.record.reading), entry.record.label, hidden)


def check(
    table: Table, order: RollOrder, against: Against, label: str, *, defence: bool = False
) -> Rolled:
    sight = table.sight(order.hidden)
    actor = roller(table, order, sight)
    level, words = _level(Lookup(actor), against)
    in_character = order.character is not None or _is_a_trait(against)
    who = _name(table, actor, sight, in_character=in_character)
    level = replace(level, defence=level.defence or defence)
    condition = _condition(actor) if who == actor.name else ""
    try:
        record = check_against(
            table, who, level, order.modifier, f"{words} {label}".strip(), condition
        )
    except RulesError as under_three:
        raise Refusal(f"{under_three} For an active defence, add `defence` to `/check`.") from None
    return publish(table, table.write(record, sight, actor=actor if in_character else None))


def check_against(
    table: Table, who: str, level: Level, modifier: int, label: str = "", condition: str = ""
) -> Check | ChanceCheck:
    target, modifier = level.target(modifier), modifier + level.modifier
    if level.chance:
        die = replace(level.chance, addend=target).roll(table.dice)
        return ChanceCheck(who, label, level.name, modifier, die, condition)
    return Check(
        who,
        label,
        level.name,
        modifier,
        gurps.success_roll(target, table.dice, defence=level.defence),
        level.halved,
        level.defence,
        capped_by=level.level + modifier - target,
        condition=condition,
        unexpected=not level.name and table.settings.system is System.PERCENTILE,
    )


def party_check(table: Table, actors: list[Actor], against: Against, modifier: int) -> PartyCheck:
    """A roll for each who has the trait. If nobody has, a likely meaning is asked about."""
    checks, skipped, questions = [], [], []
    for actor in actors:
        try:
            level = Lookup(actor).level(against)
            checks.append(check_against(table, actor.name, level, modifier, "", _condition(actor)))
        except Refusal as lacking:
            skipped.append(actor.name)
            questions += [lacking] if isinstance(lacking, Question) else []
        except RulesError:
            skipped.append(f"{actor.name} (target under 3)")
    if not checks:
        nobody = (
            f"Nobody can roll {quote(against.typed)}. Skipped: {escape(listed(skipped), 1000)}."
        )
        if not questions:
            raise Refusal(nobody)
        typed = questions[0].typed
        meant = [
            *dict.fromkeys(m for each in questions if each.typed == typed for m in each.meanings)
        ]
        raise Question(
            f"{nobody} Did you mean {listed(map(quote, meant[:5]), 'or')}?", typed, meant
        )
    names = {each.trait for each in checks}
    trait = names.pop() if len(names) == 1 else against.name
    if not trait and isinstance(against, AgainstChance):
        trait = chance_text(against.chance)
        checks = [structs.replace(each, trait=trait) for each in checks]
    return PartyCheck(trait, tuple(checks), tuple(skipped))


def contest(
    table: Table, first: Against, second: Against, label: str, hidden: bool | None
) -> Rolled:
    sight = table.sight(hidden)
    actor = actor_for(table, None, sight)
    lookup = Lookup(actor)
    (one, one_words), (two, two_words) = _level(lookup, first), _level(lookup, second)
    if one.chance or two.chance:
        raise Refusal("A Quick Contest is 3d6 against two levels. Roll a chance with `/check`.")
    own = _is_a_trait(first), _is_a_trait(second)
    who = _name(table, actor, sight, in_character=any(own))
    rolled = gurps.quick_contest(one.target(), two.target(), table.dice)
    # With one side their own, that side is the character. With both, the traits tell them apart.
    sides, levels = zip(
        _side(one, one_words or ("" if one.name else "First"), actor if own[0] else None, own[1]),
        _side(two, two_words or ("" if two.name else "Second"), actor if own[1] else None, own[0]),
        strict=True,
    )
    record = QuickContest(who, label, (sides[0], sides[1]), rolled, (levels[0], levels[1]))
    return publish(table, table.write(record, sight, actor=actor if any(own) else None))


def _side(level: Level, words: str, actor: Actor | None, both_own: bool) -> tuple[str, str]:
    """What a side is called, and what else the card must say of it."""
    name = " ".join(
        filter(None, (level.name, words, signed(level.modifier) if level.modifier else ""))
    )
    notes = ["halved by fatigue" if level.halved else "", _condition(actor) if actor else ""]
    if actor and not both_own:
        name, notes = actor.name, [name, *notes]
    return name, ", ".join(filter(None, notes))


def _level(lookup: Lookup, against: Against) -> tuple[Level, str]:
    """The level, and the words that say what the roll is for: `Stealth to slip past`."""
    try:
        return lookup.level(against), against.words
    except Refusal:
        name, *purpose = _PURPOSE.split(against.name, maxsplit=1)
        if not purpose:
            raise
    words = f"{purpose[0]} {against.words}".strip()
    return lookup.level(replace(against, typed=name, name=name)), words


def _is_a_trait(against: Against) -> bool:
    return against.level is None and not isinstance(against, AgainstChance)


def _condition(actor: Actor) -> str:
    if not actor.fatigue.down:
        return ""
    return "unconscious" if actor.fatigue.unconscious else "collapsed"


def _name(table: Table, actor: Actor, sight: Sight, *, in_character: bool) -> str:
    if not in_character:
        note_player(table)
        return everyday_name(table)
    save_actor(table, actor, sight)
    return actor.name
