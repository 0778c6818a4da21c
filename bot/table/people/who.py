"""The `who` option: a name, a mention, or the party."""

import re
from collections.abc import Iterable

from bot.errors import Refusal
from bot.model.orders import Name
from bot.store.actors import THEMSELF, Actor
from bot.store.characters import Player
from bot.table.names import one_named, unknown
from bot.table.people.actors import own_actor, own_names, with_character
from bot.table.people.party import gm_ids, party
from bot.table.table import Table
from bot.text import key, quote

_MENTION = re.compile(r"<@!?(\d+)>")
_BETWEEN_NAMES = re.compile(r"\s*,\s*|(?<=>)\s+|\s+(?=<@)")
_EVERYONE = {"party", "the party", "all", "everyone"}
MOST_NAMED = 40  # So that every result fits on a card.


def is_party(who: Name) -> bool:
    return who.key in _EVERYONE


def mentioned(who: Name) -> int | None:
    return int(mention[1]) if (mention := _MENTION.fullmatch(who.text)) else None


def who_names(table: Table) -> list[str]:
    if not table.is_gm:
        return own_names(table)
    here = table.store.actors.at(table.id, unmet=True)
    return list(dict.fromkeys(["party", *(actor.name for actor in here)]))


def several_named(table: Table, who: Name) -> list[Actor]:
    """As `actors_named`, for a list with commas."""
    whole = any(key(name) == who.key for name in who_names(table))
    names = [who.text] if whole else [*dict.fromkeys(filter(None, _BETWEEN_NAMES.split(who.text)))]
    if len(names) > MOST_NAMED:
        raise Refusal(f"The limit is {MOST_NAMED} names at once.")
    actors = (actor for name in names for actor in actors_named(table, Name(name)))
    return list({(actor.user_id, actor.key): actor for actor in actors}.values())


def actors_named(table: Table, who: Name) -> list[Actor]:
    """Players may name only their own."""
    me, user_id = table.visit.user_id, mentioned(who)
    everyone = table.store.actors.at(table.id, unmet=table.is_gm)
    named = [actor for actor in everyone if key(actor.name) == who.key]
    if mine := [actor for actor in named if actor.user_id == me]:
        return with_characters(table, mine[:1])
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
        return with_characters(table, named)
    if is_party(who):
        return with_characters(table, party(table) + _gms_in_person(table, everyone))
    for other in table.store.players.at(table.id) if table.is_gm else ():
        if other.user_id == user_id or key(other.name) == who.key:
            return with_characters(table, [_played_by(table, other, everyone)])
    names = who_names(table)
    if meant := one_named(who, names[1:] if table.is_gm else names):
        return actors_named(table, Name(meant))
    raise unknown(who, names, f"Nobody at this table is called {quote(who.text)}.")


def with_characters(table: Table, actors: Iterable[Actor]) -> list[Actor]:
    actors = list(actors)
    if len(actors) > MOST_NAMED:
        raise Refusal(f"The limit is {MOST_NAMED} characters at once. Name some with `who`.")
    return [with_character(table, actor) for actor in actors]


def _gms_in_person(table: Table, everyone: list[Actor]) -> list[Actor]:
    """A GM who has tried a door as themself rests when the party does."""
    gms = gm_ids(table)
    return [
        actor
        for actor in everyone
        if actor.user_id in gms and actor.met and actor.key == THEMSELF and actor.in_party is None
    ]


def _played_by(table: Table, player: Player, everyone: list[Actor]) -> Actor:
    """Their active character, if they have brought it to this table, and otherwise themself."""
    theirs = [actor for actor in everyone if actor.user_id == player.user_id]
    active = [
        each for each in theirs if each.character_id and each.character_id == player.character_id
    ]
    in_person = [each for each in theirs if each.key == THEMSELF]
    return next(iter(active + in_person), Actor(table.id, player.user_id, THEMSELF, player.name))
