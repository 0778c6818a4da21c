"""Quick Contests."""

from bot.errors import Refusal
from bot.model.answers import Rolled
from bot.model.orders import Against
from bot.model.rolls import QuickContest
from bot.store.actors import Actor
from bot.table.people.actors import actor_for
from bot.table.people.traits import Aim, Lookup
from bot.table.rolls.checks import aim_and_purpose, is_a_trait, rolled_by
from bot.table.secrets.screen import publish
from bot.table.table import Table
from bot.text import signed
from rules import gurps


def contest(
    table: Table, first: Against, second: Against, label: str, hidden: bool | None
) -> Rolled:
    sight = table.sight(hidden)
    actor = actor_for(table, None, sight)
    lookup = Lookup(actor)
    one, one_words = aim_and_purpose(lookup, first)
    two, two_words = aim_and_purpose(lookup, second)
    if one.chance or two.chance:
        raise Refusal("A Quick Contest is 3d6 against two levels. Roll a chance with `/check`.")
    own = is_a_trait(first), is_a_trait(second)
    who = rolled_by(table, actor, sight, in_character=any(own))
    rolled = gurps.quick_contest(one.target(), two.target(), table.dice)
    # With one side their own, that side is the character. With both, the traits tell them apart.
    sides, levels = zip(
        _side(one, one_words or ("" if one.name else "First"), actor if own[0] else None, own[1]),
        _side(two, two_words or ("" if two.name else "Second"), actor if own[1] else None, own[0]),
        strict=True,
    )
    record = QuickContest(who, label, (sides[0], sides[1]), rolled, (levels[0], levels[1]))
    return publish(table, table.write(record, sight, actor=actor if any(own) else None))


def _side(level: Aim, words: str, actor: Actor | None, both_own: bool) -> tuple[str, str]:
    """What a side is called, and what else the card must say of it."""
    name = " ".join(
        filter(None, (level.name, words, signed(level.modifier) if level.modifier else ""))
    )
    notes = ["halved by fatigue" if level.halved else "", actor.condition if actor else ""]
    if actor and not both_own:
        name, notes = actor.name, [name, *notes]
    return name, ", ".join(filter(None, notes))
