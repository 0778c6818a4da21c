"""Resolving the `who` option, which takes a name, a mention or the party, to actors."""

import re
from collections.abc import Collection
from functools import cached_property

from bot.errors import Refusal
from bot.model import limits
from bot.model.params import Name, one_named, unknown
from bot.store.people import THEMSELF, Actor, Player
from bot.table.actors import is_a_gm, is_member, own_actor, own_names, party, with_character
from bot.table.table import Table
from bot.text import escape, key, quote

_MENTION = re.compile(r"<@!?(\d+)>")
_BETWEEN_NAMES = re.compile(r"\s*,\s*|(?<=>)\s+|\s+(?=<@)")
_LARGEST_ID = 2**63 - 1  # That SQLite can look up.
_EVERYONE = {"party", "the party", "all", "everyone"}


def is_party(who: Name) -> bool:
    """Return whether `who` is a word for the whole party."""
    return who.key in _EVERYONE


def mentioned(who: Name) -> int | None:
    """Return the id of the user whom `who` mentions, or None if it is not a mention."""
    mention = _MENTION.fullmatch(who.text)
    return min(int(mention[1]), _LARGEST_ID) if mention else None


def who_names(table: Table) -> list[str]:
    """Return the names that the caller may give as `who`, for autocomplete."""
    return _NameResolver(table).names


def several_named(table: Table, who: Name) -> list[Actor]:
    """Return the actors in a list of names separated by commas, with their sheets."""
    resolver = _NameResolver(table)
    whole = who.key in map(key, resolver.names)
    names = [who.text] if whole else [*dict.fromkeys(filter(None, _BETWEEN_NAMES.split(who.text)))]
    if len(names) > limits.AT_ONCE:
        raise Refusal(f"The limit is {limits.AT_ONCE} names at once.")
    once_each = {each.key: each for each in map(Name, names)}.values()
    actors = (actor for name in once_each for actor in resolver.named(name))
    return with_characters(table, {(each.user_id, each.key): each for each in actors}.values())


def actors_named(table: Table, who: Name) -> list[Actor]:
    """Return the actors that one name means, with their sheets. Players may name only their own."""
    return with_characters(table, _NameResolver(table).named(who))


def with_characters(table: Table, actors: Collection[Actor]) -> list[Actor]:
    """Attach their saved characters to some actors, refusing more than one command may handle."""
    if len(actors) > limits.AT_ONCE:
        raise Refusal(f"The limit is {limits.AT_ONCE} characters at once. Name some with `who`.")
    return [each if each.character else with_character(table, each) for each in actors]


class _NameResolver:
    """Resolves names to the actors whom the caller knows of, reading the table only once."""

    def __init__(self, table: Table) -> None:
        self._table, self._actors = table, table.store.actors

    @cached_property
    def names(self) -> list[str]:
        """The names that the caller may give."""
        if not self._table.is_gm:
            return own_names(self._table)
        return list(dict.fromkeys(["party", *(actor.name for _, actor in self._listed)]))

    def named(self, who: Name) -> list[Actor]:
        """Return the actors that `who` means, preferring the caller's own, or refuse."""
        table = self._table
        me, user_id, named = table.caller.user_id, mentioned(who), self._called(who)
        if mine := [actor for actor in named if actor.user_id == me]:
            return mine[:1]
        if user_id == me or who.key in ("me", key(table.caller.name)):
            return [own_actor(table)]
        saved = table.store.characters.named(table.caller.server_id, me, who.text)
        if saved and not (named and table.is_gm):
            return [own_actor(table, who)]
        if not table.is_gm and (named or user_id or is_party(who)):
            raise Refusal("Only a GM can name someone else. Leave `who` out to mean yourself.")
        if len(named) > 1:
            raise Refusal(f"Several here are called {quote(who.text)}. Mention the player instead.")
        if named:
            return named
        if is_party(who):
            return party(table) + self._gms_in_person()
        if table.is_gm and (player := self._player(who)):
            return [self._played_by(player)]
        if meant := one_named(who, self.names[1:] if table.is_gm else self.names):
            return self.named(Name(meant))
        raise unknown(who, self.names, f"Nobody at this table is called {quote(who.text)}.")

    @cached_property
    def _listed(self) -> list[tuple[str, Actor]]:
        """The actors whom the caller knows of, each with the key of its name."""
        actors = self._actors.at(self._table.id, unmet=self._table.is_gm)
        return [(actor.key or key(actor.name), actor) for actor in actors]

    @cached_property
    def _players(self) -> dict[str, Player]:
        """The table's players, by the keys of their names."""
        return {key(each.name): each for each in self._table.store.players.at(self._table.id)}

    def _called(self, who: Name) -> list[Actor]:
        """Return the actors whose whole name is `who`."""
        wanted, table = who.key, self._table
        found = self._actors.called(table.id, who.text, unmet=table.is_gm)
        found += [actor for its_key, actor in self._listed if its_key == wanted]
        return list({actor.id: actor for actor in found}.values())

    def _player(self, who: Name) -> Player | None:
        """Return the player whom `who` mentions or names, or None."""
        if user_id := mentioned(who):
            return self._table.store.players.get(self._table.id, user_id)
        return self._players.get(who.key)

    def _gms_in_person(self) -> list[Actor]:
        """Return the GMs who have tried a door as themselves, and so rest when the party does."""
        in_person = (actor for _, actor in self._listed if actor.met and actor.key == THEMSELF)
        return [
            actor
            for actor in in_person
            if actor.in_party is None and is_a_gm(self._table, actor.user_id)
        ]

    def _played_by(self, player: Player) -> Actor:
        """Return a player's active character if they have brought it here, or else the player."""
        table, user_id = self._table, player.user_id
        character = table.store.characters.get(player.character_id, user_id)
        active = character and self._actors.find(table.id, user_id, key(character.name))
        if active and active.character_id:
            return active
        in_person = self._actors.find(table.id, user_id, THEMSELF)
        return in_person or Actor(table.id, user_id, THEMSELF, player.name)


def roster(table: Table, add: Name | None, remove: Name | None) -> list[tuple[str, int]]:
    """Add to and remove from the party, as a GM, and return each member's name and user id."""
    table.require_gm()
    for names, joins in ((remove, False), (add, True)):
        for actor in several_named(table, names) if names else ():
            if is_member(table, actor) == joins:
                raise Refusal(
                    f"{escape(actor.name)} is {'already' if joins else 'not'} in the party."
                )
            actor.in_party = joins
            actor.met |= joins
            table.store.actors.save(actor)
    return [(actor.name, actor.user_id) for actor in party(table)]


def member_names(table: Table) -> list[str]:
    """Return the names of the party's members."""
    return [actor.name for actor in party(table)]
