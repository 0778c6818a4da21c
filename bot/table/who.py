"""The `who` option: a name, a mention, or the party."""

import re

from bot.errors import Refusal
from bot.model.orders import Name
from bot.model.records import Sight
from bot.store.actors import THEMSELF
from bot.table.cast import Part, active_part, own_names, own_part, part_of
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


def active_party(table: Table) -> list[Part]:
    """Each player's active character."""
    gms, players = gm_ids(table), table.store.players.at(table.id)
    return [active_part(table, each) for each in players if each.user_id not in gms]


def who_names(table: Table) -> list[str]:
    if not table.is_gm:
        return own_names(table)
    return list(dict.fromkeys(["party", *(part.actor.name for part in _everyone(table))]))


def parts_named(table: Table, who: Name) -> list[Part]:
    """Players may name only their own."""
    me = table.visit.user_id
    user_id = int(mention[1]) if (mention := _MENTION.fullmatch(who.text)) else None
    everyone = _everyone(table)
    named = [part for part in everyone if key(part.actor.name) == who.key]
    if mine := [part for part in named if part.actor.user_id == me]:
        return mine[:1]
    if user_id == me or who.key in ("me", key(table.visit.name)):
        return [own_part(table)]
    saved = table.store.characters.named(table.visit.server_id, me, who.text)
    if saved and not (named and table.is_gm):
        return [own_part(table, who)]
    if not table.is_gm and (named or user_id or is_party(who)):
        raise Refusal("Only a GM can name someone else. Leave `who` out to mean yourself.")
    if len(named) > 1:
        raise Refusal(f"Several here are called {quote(who.text)}. Mention the player instead.")
    if named:
        return named
    gms = gm_ids(table)
    if is_party(who):
        return [part for part in everyone if _travels_with_the_party(part, gms)]
    for other in table.store.players.at(table.id) if table.is_gm else ():
        if other.user_id == user_id or key(other.name) == who.key:
            return [active_part(table, other, Sight.UNSEEN if other.user_id in gms else Sight.OPEN)]
    hint = did_you_mean(who.text, who_names(table))
    raise Refusal(f"Nobody at this table is called {quote(who.text)}.{hint}")


def _everyone(table: Table) -> list[Part]:
    """All whom the visitor may know of. For a GM, that includes players who have yet to act."""
    actors = table.store.actors.at(table.id, unmet=table.is_gm)
    party = active_party(table) if table.is_gm else []
    active = {part.actor.id for part in party}
    return party + [part_of(table, actor) for actor in actors if actor.id not in active]


def _travels_with_the_party(part: Part, gms: set[int]) -> bool:
    actor = part.actor
    if actor.user_id in gms:
        return actor.met and actor.key == THEMSELF
    return actor.met or not actor.id
