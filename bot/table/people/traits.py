"""Looking up an attribute or skill by what someone typed."""

from dataclasses import dataclass

from bot.errors import Refusal
from bot.model.orders import Against
from bot.model.sheet import ATTRIBUTES
from bot.store.actors import Actor
from bot.table.people.actors import actor_for
from bot.table.table import Table
from bot.text import did_you_mean, escape, key, listed, quote

_SPELLED_OUT = {
    **dict.fromkeys(("strength", "str"), "st"),
    **dict.fromkeys(("dexterity", "dex"), "dx"),
    **dict.fromkeys(("intelligence", "int"), "iq"),
    "health": "ht",
    "perception": "per",
}


@dataclass(frozen=True, slots=True)
class Level:
    name: str
    level: int
    modifier: int
    halved: bool = False


def trait_names(table: Table) -> list[str]:
    return list(actor_for(table, None).sheet.traits)


def level_of(actor: Actor, against: Against) -> Level:
    traits, typed = actor.sheet.traits, key(against.typed)
    # A skill's own name may end in what looks like a modifier or a level.
    if exact := next((name for name in traits if key(name) == typed), None):
        name, modifier = exact, 0
    elif against.level is not None:
        own = {key(name): level for name, level in traits.items()}.get(key(against.name))
        if against.hyphened and own not in (None, against.level):
            raise Refusal(
                f"Your level is {own}, so {quote(against.typed)} is ambiguous. Put a space before "
                "the minus for a penalty, or in place of it for a level."
            )
        return Level(against.name, against.level, against.modifier)
    else:
        name, modifier = _closest(actor.name, traits, against.name), against.modifier
    if name == "ST" and actor.fatigue.very_tired:
        return Level(name, actor.fatigue.weakened(traits[name]), modifier, halved=True)
    return Level(name, traits[name], modifier)


def _closest(who: str, traits: dict[str, int], typed: str) -> str:
    wanted = _SPELLED_OUT.get(key(typed), key(typed)).removesuffix(" skill")
    matches = [name for name in traits if key(name) == wanted]
    # `st` must not find Stealth on a sheet that has no ST.
    if not matches and wanted not in ATTRIBUTES:
        matches = [name for name in traits if key(name).startswith(wanted)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise Refusal(f"{quote(typed)} could be {listed(map(quote, matches[:6]), 'or')}.")
    hint = did_you_mean(typed, traits) or " Give its level too, as in `Stealth 12`."
    raise Refusal(f"{escape(who)} has no attribute or skill called {quote(typed)}.{hint}")
