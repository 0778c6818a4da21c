"""Success rolls and old-school checks, for one character or the party."""

import re
from dataclasses import replace

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.answers import Rolled
from bot.model.characters.traits import chance_text
from bot.model.orders import Against, AgainstChance, RollOrder
from bot.model.records import Sight
from bot.model.rolls import ChanceCheck, Check, PartyCheck
from bot.model.settings import System
from bot.store.actors import Actor
from bot.table.people.actors import everyday_name, note_player, roller, save_actor
from bot.table.people.traits import Aim, Lookup
from bot.table.secrets.screen import publish
from bot.table.table import Table
from bot.text import either, escape, listed, quote
from rules import RulesError, gurps

_PURPOSE = re.compile(r" (?=(?:to|for|vs\.?|against) )", re.IGNORECASE)
_SHEETS_FOR_A_SLIP = 10


def check(
    table: Table, order: RollOrder, against: Against, label: str, *, defence: bool = False
) -> Rolled:
    sight = table.sight(order.hidden)
    actor = roller(table, order, sight)
    level, words = aim_and_purpose(Lookup(actor), against)
    in_character = order.character is not None or is_a_trait(against)
    who = rolled_by(table, actor, sight, in_character=in_character)
    level = replace(level, defence=level.defence or defence)
    condition = actor.condition if who == actor.name else ""
    try:
        record = check_against(
            table, who, level, order.modifier, f"{words} {label}".strip(), condition
        )
    except RulesError as under_three:
        raise Refusal(f"{under_three} For an active defence, add `defence` to `/check`.") from None
    return publish(table, table.write(record, sight, actor=actor if in_character else None))


def check_against(
    table: Table, who: str, level: Aim, modifier: int, label: str = "", condition: str = ""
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
    for number, actor in enumerate(actors):
        try:
            level = Lookup(actor, slips=number < _SHEETS_FOR_A_SLIP).level(against)
            checks.append(check_against(table, actor.name, level, modifier, "", actor.condition))
        except Refusal as lacking:
            skipped.append(actor.name)
            questions += [lacking] if isinstance(lacking, Question) else []
        except RulesError:
            skipped.append(f"{actor.name} (target under 3)")
    if not checks:
        nobody = nobody_can_roll(quote(against.typed), skipped)
        if not questions:
            raise Refusal(nobody)
        typed = questions[0].typed
        meant = [
            *dict.fromkeys(m for each in questions if each.typed == typed for m in each.meanings)
        ]
        choices = either(meant[: limits.MEANINGS])
        raise Question(f"{nobody} Did you mean {choices}?", typed, meant)
    names = {each.trait for each in checks}
    trait = names.pop() if len(names) == 1 else against.name
    if not trait and isinstance(against, AgainstChance):
        trait = chance_text(against.chance)
        checks = [structs.replace(each, trait=trait) for each in checks]
    return PartyCheck(trait, tuple(checks), tuple(skipped))


def nobody_can_roll(wanted: str, skipped: list[str]) -> str:
    return f"Nobody can roll {wanted}. Skipped: {escape(listed(skipped), 1000)}."


def aim_and_purpose(lookup: Lookup, against: Against) -> tuple[Aim, str]:
    """The level, and the words that say what the roll is for: `Stealth to slip past`."""
    try:
        return lookup.level(against), against.words
    except Refusal:
        name, *purpose = _PURPOSE.split(against.name, maxsplit=1)
        if not purpose:
            raise
    words = f"{purpose[0]} {against.words}".strip()
    return lookup.level(replace(against, typed=name, name=name)), words


def is_a_trait(against: Against) -> bool:
    return against.level is None and not isinstance(against, AgainstChance)


def rolled_by(table: Table, actor: Actor, sight: Sight, *, in_character: bool) -> str:
    if not in_character:
        note_player(table)
        return everyday_name(table)
    save_actor(table, actor, sight)
    return actor.name
