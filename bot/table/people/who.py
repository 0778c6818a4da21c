"""The `who` option: a name, a mention, or the party."""

import re

from bot.errors import Refusal
from bot.model.orders import Name
from bot.model.records import Sight
from bot.store.actors import THEMSELF, Actor
from bot.table.people.actors import active_actor, own_actor, own_names, with_character
from bot.table.table import Table
from bot.text import did_you_mean, key, quote

_MENTION = re.compile(r"<@!?(\d+)>")
_EVERYONE = {"party", "the party", "all", "everyone"}


def is_party(who: Name) -> bool:
    return who.key in _EVERYONE


def gm_ids(table: Table) -> set[int]:
    last_seen_as_gm = (each.user_id for each in table.store.players.at(table.id) if each.is_gm)
    me = [table.visit.user_id] * table.is_gm
    return {*me, *last_seen_as_gm, *(seat.id for seat in table.seats)}


def active_party(table: Table) -> list[Actor]:
    """Each player's active character."""
    gms, players = gm_ids(table), table.store.players.at(table.id)
    return [active_actor(table, each) for each in players if each.user_id not in gms]


def who_names(table: Table) -> list[str]:
    if not table.is_gm:
        return own_names(table)
    return list(dict.fromkeys(["party", *(actor.name for actor in _everyone(table))]))


def actors_named(table: Table, who: Name) -> list[Actor]:
    """Players may name only their own."""
    me = table.visit.user_id
    user_id = int(mention[1]) if (mention := _MENTION.fullmatch(who.text)) else None
    everyone = _everyone(table)
    named = [actor for actor in everyone if key(actor.name) == who.key]
    if mine := [actor for actor in named if actor.user_id == me]:
        return mine[:1]
    if user_id == me or who.key in ("me", key(table.visit.name)):
        return [own_actor(table)]
    saved = table.store.characters.named(table.visit.server_id, me, who.text)
    if saved and not (named and table.is_gm):
        return [own_actor(table, who)]
    if not table.is_gm and (named or user_id or is_party(who)):
        raise Refusal("Only a GM can name someone else. Leave `who` out to mean yourself.")
    if len(named) > 1:
        raise Refusal(f"Several here are called {quote(who.text)}. Mention the player instead.")
    if named:
        return named
    gms = gm_ids(table)
    if is_party(who):
        return [actor for actor in everyone if _travels_with_the_party(actor, gms)]
    for other in table.store.players.at(table.id) if table.is_gm else ():
        if other.user_id == user_id or key(other.name) == who.key:
            return [
                active_actor(table, other, Sight.UNSEEN if other.user_id in gms else Sight.OPEN)
            ]
    hint = did_you_mean(who.text, who_names(table))
    raise Refusal(f"Nobody at this table is called {quote(who.text)}.{hint}")


def _everyone(table: Table) -> list[Actor]:
    """All whom the visitor may know of. For a GM, that includes players who have yet to act."""
    actors = table.store.actors.at(table.id, unmet=table.is_gm)
    party = active_party(table) if table.is_gm else []
    active = {actor.id for actor in party}
    return party + [with_character(table, actor) for actor in actors if actor.id not in active]


def _travels_with_the_party(actor: Actor, gms: set[int]) -> bool:
    if actor.user_id in gms:
        return actor.met and actor.key == THEMSELF
    return actor.met or not actor.id
