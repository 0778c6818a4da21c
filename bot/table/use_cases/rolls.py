"""Everyday rolls, away from any door: dice, damage, checks and contests."""

import re
from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from bot.errors import Question, Refusal
from bot.model.matching import attack_called, basic_damage
from bot.model.params import (
    PURPOSE,
    Against,
    AgainstBest,
    AgainstChance,
    Name,
    RollParams,
    SheetDamage,
)
from bot.model.records import Visibility
from bot.model.results import Outgoing
from bot.model.rolls import (
    AskedDamage,
    ChanceCheck,
    Check,
    DiceRoll,
    PartyCheck,
    QuickContest,
    RollPart,
)
from bot.model.settings import System
from bot.model.traits import Kind, chance_text
from bot.store.people import Actor
from bot.table.actors import actor_for, public_name, save_actor, save_player
from bot.table.publishing import publish
from bot.table.stats import CheckTarget, Lookup, sheet_of
from bot.table.table import STALE, Table
from bot.text import escape, listed, quote, signed
from rules import RulesError, dice, gurps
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
        least = _least_damage(results, label if is_single else expression.label)
        parts.append(RollPart(expression.label, str(expression), results, least))
    who = public_name(table)
    reading = " & ".join(part.reading for part in parts)
    if is_single:
        record = DiceRoll(who, label, reading, parts[0].results, least=parts[0].least, asked=asked)
    else:
        record = DiceRoll(who, label, reading, results=(), together=tuple(parts))
    return publish(table, table.add_entry(record, visibility))


def _least_damage(results: tuple[dice.Result, ...], label: str) -> int | None:
    """Return the least damage that the roll can do, or None if it is not GURPS damage.

    Six-sided dice are taken as damage if their label starts with a damage type.
    """
    pools = (throw.pool for throw in results[0].throws)
    if not label or any(pool.sides != 6 or pool.compare for pool in pools):
        return None
    try:
        found = Damage.leading(f"1d {label}")
    except RulesError:
        return None
    if found is None:
        return None
    damage, _ = found
    return damage.at_least(0) if damage.type else None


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
        damage, _ = found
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


def check(
    table: Table, params: RollParams, against: Against, label: str, *, defence: bool = False
) -> Outgoing:
    """Roll `/check` against a number or one of the actor's traits, and publish the result."""
    visibility = table.visibility(params.hidden)
    actor = actor_for(table, params.character, visibility)
    level, words = _target_and_purpose(Lookup(table, actor), against)
    in_character = params.character is not None or _is_a_trait(against)
    who = _rolled_by(table, actor, visibility, in_character=in_character)
    if defence:
        level = replace(level, trait=structs.replace(level.trait, kind=Kind.DEFENCE))
    condition = actor.condition if who == actor.name else ""
    label = f"{words} {label}".strip()
    try:
        record = _check_against(table, who, level, params.modifier, label, condition)
    except RulesError as under_three:
        raise Refusal(f"{under_three} For an active defence, add `defence` to `/check`.") from None
    entry = table.add_entry(record, visibility, actor=actor if in_character else None)
    return publish(table, entry)


def contest(
    table: Table, first: Against, second: Against, label: str, hidden: bool | None
) -> Outgoing:
    """Roll a Quick Contest between two levels, and publish the result."""
    visibility = table.visibility(hidden)
    actor = actor_for(table, None, visibility)
    lookup = Lookup(table, actor)
    one, one_words = _target_and_purpose(lookup, first)
    two, two_words = _target_and_purpose(lookup, second)
    if one.chance or two.chance:
        raise Refusal("A Quick Contest is 3d6 against two levels. Roll a chance with `/check`.")
    in_character = _is_a_trait(first) or _is_a_trait(second)
    who = _rolled_by(table, actor, visibility, in_character=in_character)
    rolled = gurps.quick_contest(one.target(), two.target(), table.dice)

    both_own = _is_a_trait(first) and _is_a_trait(second)

    def side(against: Against, level: CheckTarget, words: str, place: str) -> tuple[str, str]:
        """Return the name of one side, and the notes that the card shows beside it."""
        name = f"{level.trait.name} {words}".strip() or place
        if level.modifier:
            name += f" {signed(level.modifier)}"
        notes = []
        # With one side their own, that side is the character. With both, the traits name them.
        if _is_a_trait(against) and not both_own:
            notes.append(name)
            name = actor.name
        if level.trait.default:
            notes.append("default")
        if level.halved:
            notes.append("halved by fatigue")
        if _is_a_trait(against) and actor.condition:
            notes.append(actor.condition)
        return name, ", ".join(notes)

    one_name, one_notes = side(first, one, one_words, "First")
    two_name, two_notes = side(second, two, two_words, "Second")
    record = QuickContest(who, label, (one_name, two_name), rolled, (one_notes, two_notes))
    return publish(
        table, table.add_entry(record, visibility, actor=actor if in_character else None)
    )


def require_traits(table: Table, character: Name | None, *targets: Against) -> None:
    """Refuse as a roll would, if any of `targets` is a trait that the character cannot roll."""
    lookup = Lookup(table, actor_for(table, character))
    for target in targets:
        _target_and_purpose(lookup, target)


def _check_against(
    table: Table, who: str, level: CheckTarget, modifier: int, label: str, condition: str
) -> Check | ChanceCheck:
    """Roll against a level, on 3d6 or its old-school die, and return the record."""
    trait = level.trait
    target = level.target(modifier)
    both_modifiers = level.modifier + modifier
    if level.chance:
        die = level.chance.eased(both_modifiers).roll(table.dice)
        return ChanceCheck(who, label, trait.name, both_modifiers, die, condition, trait.default)
    defence = trait.kind is Kind.DEFENCE
    return Check(
        who=who,
        label=label,
        trait=trait.name,
        modifier=both_modifiers,
        roll=gurps.success_roll(target, table.dice, defence=defence),
        halved=level.halved,
        defence=defence,
        capped_by=level.uncapped(modifier) - target,
        condition=condition,
        unexpected=not trait.name and table.settings.system is System.PERCENTILE,
        default=trait.default,
    )


def party_check(table: Table, actors: list[Actor], against: Against, modifier: int) -> PartyCheck:
    """Roll for each actor who has the trait. If nobody has it, refuse or offer a likely meaning."""
    checks = []
    skipped = []
    questions = []
    for actor in actors:
        try:
            level = Lookup(table, actor).level(against)
            checks.append(_check_against(table, actor.name, level, modifier, "", actor.condition))
        except Refusal as lacking:
            skipped.append(actor.name)
            if isinstance(lacking, Question):
                questions.append(lacking)
        except RulesError:
            skipped.append(f"{actor.name} (target under 3)")
    if not checks:
        raise questions[0] if questions else Refusal(nobody_can_roll(quote(against.typed), skipped))

    names = {rolled.trait for rolled in checks}
    trait = names.pop() if len(names) == 1 else against.name
    if not trait and isinstance(against, AgainstChance):
        trait = chance_text(against.chance)
        checks = [structs.replace(rolled, trait=trait) for rolled in checks]
    return PartyCheck(trait, tuple(checks), tuple(skipped))


def nobody_can_roll(wanted: str, skipped: list[str]) -> str:
    return f"Nobody can roll {wanted}. Skipped: {escape(listed(skipped), 1000)}."


def _target_and_purpose(lookup: Lookup, against: Against) -> tuple[CheckTarget, str]:
    """Return the level in a text such as `Stealth to slip past`, and what the roll is for."""
    try:
        return lookup.level(against), against.words
    except Refusal as refusal:
        name, *purpose = PURPOSE.split(against.name, maxsplit=1)
        if not purpose or against.objection or isinstance(against, AgainstBest):
            raise
        about_the_whole = refusal
    # The whole text is no trait, so try the part before its purpose.
    try:
        level = lookup.level(replace(against, typed=name, name=name))
    except Question:
        raise
    except Refusal:
        if isinstance(about_the_whole, Question):  # `I try to use stealth`
            raise about_the_whole from None
        raise
    return level, f"{purpose[0]} {against.words}".strip()


def _is_a_trait(against: Against) -> bool:
    """Return whether the level comes from the sheet and was not typed as a number or a chance."""
    return against.level is None and not isinstance(against, AgainstChance)


def _rolled_by(table: Table, actor: Actor, visibility: Visibility, *, in_character: bool) -> str:
    """Save whoever is rolling, and return the name for the card: the actor's or the user's."""
    if not in_character:
        save_player(table)
        return public_name(table)
    save_actor(table, actor, visibility)
    return actor.name
