"""Who a command means: the caller's own actor, the party, or those whom `who` names."""

import re
from collections.abc import Collection

from bot.errors import Refusal
from bot.model import limits
from bot.model.params import Name, one_named, unknown
from bot.model.records import Visibility
from bot.store.people import THEMSELF, Actor, Character, Player
from bot.table.table import Table
from bot.text import did_you_mean, escape, key, quote

MOST_NAMES = 150  # For one user at one table: all their saved characters, and then some.
_MENTION = re.compile(r"<@!?(\d+)>")
_BETWEEN_NAMES = re.compile(r"\s*,\s*|(?<=>)\s+|\s+(?=<@)")
_LARGEST_ID = 2**63 - 1  # That SQLite can look up.
_EVERYONE = {"party", "the party", "all", "everyone"}


# The one who rolls


def actor_for(
    table: Table,
    name: Name | None,
    visibility: Visibility = Visibility.OPEN,
    *,
    newcomer: bool = False,
) -> Actor:
    """Return the actor called `name`, or the caller's active one. A GM may name a party member.

    A name that matches nobody gives a new, unsaved actor. With `newcomer`, only a whole name
    matches: with stats of its own, `Ogre` may be someone beside Ogre Chief.
    """
    if name is None:
        return actor_playing(table, active_character(table), visibility)
    table.first_sights.allow(name.text)
    actor = _wholly_named(table, name, visibility, newcomer=newcomer)
    if actor is None and not newcomer and (meant := one_named(name, playable_names(table))):
        name = Name(meant)
        actor = _wholly_named(table, name, visibility, newcomer=False)
    if actor:
        return actor
    if table.store.actors.count(table.id, table.caller.user_id) >= MOST_NAMES:
        raise Refusal(
            f"The limit is {MOST_NAMES} names each at one table. `/gm reset` clears them."
        )
    return Actor(table.id, table.caller.user_id, name.key, name.text)


def own_actor(table: Table, name: Name | None = None) -> Actor:
    """Return an actor as `actor_for` does, for a command that rolls nothing.

    Such a command must not introduce a GM's character to the table.
    """
    actor = actor_for(table, name, default_visibility(table))
    if name is None and not actor.id:
        themself = table.store.actors.find(table.id, table.caller.user_id, THEMSELF)
        return themself or actor
    return actor


def default_visibility(table: Table) -> Visibility:
    """Return how openly to treat the caller's characters outside a roll: a GM's stay unseen."""
    return Visibility.UNSEEN if table.is_gm else Visibility.OPEN


def active_character(table: Table) -> Character | None:
    """Return the character that the caller chose at this table, or else the one they last used."""
    caller = table.caller
    if chosen := _chosen_character_id(table):
        return table.store.characters.get(chosen, caller.user_id)
    return table.store.characters.last_used(caller.server_id, caller.user_id, npcs=table.is_gm)


def _chosen_character_id(table: Table) -> int | None:
    return table.player.character_id if table.player else None


def actor_playing(table: Table, character: Character | None, visibility: Visibility) -> Actor:
    """Return the caller's actor for one of their characters, or with None for themself."""
    actors = table.store.actors
    caller = table.caller
    if character and (actor := actors.find(table.id, caller.user_id, key(character.name))):
        return actor.playing(character)
    # A new character carries on with the attempts and FP their player had without one,
    # unless that would put a GM's secret name on someone the table knows.
    actor = actors.find(table.id, caller.user_id, THEMSELF)
    name_is_secret = character is not None and visibility is Visibility.UNSEEN
    if actor is None or (actor.met and name_is_secret):
        actor = Actor(table.id, caller.user_id, THEMSELF, caller.name)
    if character:
        actor.key = key(character.name)
        actor.name = character.name
    else:
        actor.name = caller.name
    return actor.playing(character)


def _wholly_named(
    table: Table, name: Name, visibility: Visibility, *, newcomer: bool
) -> Actor | None:
    """Return the caller's own actor of exactly this name, or else for a GM the party's."""
    caller = table.caller
    character = table.store.characters.named(caller.server_id, caller.user_id, name.text)
    if character and character == active_character(table):
        return actor_playing(table, character, visibility)
    if actor := table.store.actors.find(table.id, caller.user_id, name.key):
        return actor.playing(character)
    if character:
        return Actor(table.id, caller.user_id, name.key, character.name).playing(character)

    member = _member_called(table, name) if table.is_gm else None
    if member is None:
        return None
    # A GM's secret numbers are not for a hireling who happens to share the name.
    has_secret_numbers = newcomer and visibility is Visibility.UNSEEN
    if has_secret_numbers and not member.character_id:
        return None
    return with_character(table, member)


def _member_called(table: Table, name: Name) -> Actor | None:
    """Return the party member whose whole name is `name`, refusing if there are several."""
    members = [actor for actor in _called(table, name, party(table)) if is_member(table, actor)]
    if len(members) > 1:
        raise Refusal(f"Several in the party are called {quote(name.text)}.")
    return members[0] if members else None


def _called(table: Table, name: Name, listed: list[Actor]) -> list[Actor]:
    """Return the actors whose whole name is `name`, of those whom the caller knows of.

    A list of actors stops at a limit, and the store needs a user's name spelled exactly.
    """
    wanted = name.key
    found = table.store.actors.called(table.id, name.text, unmet=table.is_gm)
    found += [actor for actor in listed if (actor.key or key(actor.name)) == wanted]
    return list({actor.id: actor for actor in found}.values())


def with_character(table: Table, actor: Actor) -> Actor:
    """Attach its saved character to an actor, and return the actor.

    Another user's character is attached only once they have played it at this table.
    """
    characters = table.store.characters
    if actor.user_id == table.caller.user_id and actor.character_id is None:
        return actor.playing(characters.named(table.caller.server_id, actor.user_id, actor.key))
    return actor.playing(characters.get(actor.character_id, actor.user_id))


def save_actor(table: Table, actor: Actor, visibility: Visibility) -> None:
    """Save an actor who has just done something. Unless it was unseen, players now know of them."""
    if visibility is not Visibility.UNSEEN:
        name_is_new = actor.renamed or not actor.met
        if name_is_new and is_npc(table, actor):
            table.first_sights.add(actor.name)
        actor.met = True
    table.store.actors.save(actor)
    if actor.user_id != table.caller.user_id:
        return
    # The first character to be played at a table stays active there, whatever is played elsewhere.
    may_be_the_first = actor.key != THEMSELF and not _chosen_character_id(table)
    save_player(table, active_character(table) if may_be_the_first else None)
    if actor.character:
        table.store.characters.mark_used(actor.character.id, table.caller.ref, as_gm=table.is_gm)


def save_player(table: Table, character: Character | None = None) -> None:
    """Save the caller's name and role, and make `character`, if given, their active one here."""
    gm_roles = (seat.id for seat in table.seats if seat.is_role and table.holds(seat))
    player = Player(
        user_id=table.caller.user_id,
        name=table.caller.name,
        gm_role=next(gm_roles, None),
        character_id=character.id if character else _chosen_character_id(table),
    )
    if player != table.player:
        table.store.players.save(table.id, player)
        table.player = player


def public_name(table: Table) -> str:
    """Return the name for the caller's everyday rolls, never a character's not yet met here."""
    character = None if table.is_gm else active_character(table)
    if character:
        actor = table.store.actors.find(table.id, table.caller.user_id, key(character.name))
        if actor and actor.met:
            return character.name
    return table.caller.name


def playable_names(table: Table) -> list[str]:
    """Return the names that the caller may roll as: their own and, for a GM, the party's."""
    members = member_names(table) if table.is_gm else []
    return list(dict.fromkeys(_own_names(table) + members))


def _own_names(table: Table) -> list[str]:
    caller = table.caller
    saved = table.store.characters.names(caller.server_id, caller.user_id)
    actors = table.store.actors.of(table.id, caller.user_id, unmet=table.is_gm)
    here = [actor.name for actor in actors if actor.key != THEMSELF]
    return list(dict.fromkeys(saved + here))


def unknown_actor_message(table: Table, actor: Actor, stat: str) -> str:
    """Return the message that a new name needs `stat`, with the known name it may be a typo for."""
    suggestion = did_you_mean(actor.name, playable_names(table))
    return f"{quote(actor.name)} is new here, and needs {stat}.{suggestion}"


# The party


def is_a_gm(table: Table, user_id: int) -> bool:
    """Return whether a user holds a GM's seat here, in person or by the role they last had."""
    if user_id == table.caller.user_id:
        return table.is_gm
    seated = [seat.id for seat in table.seats]
    if user_id in seated:
        return True
    if not any(seat.is_role for seat in table.seats):
        return False
    player = table.store.players.get(table.id, user_id)
    return player is not None and player.gm_role in seated


def is_npc(table: Table, actor: Actor) -> bool:
    """Return whether an actor is a GM's character that has not been put in the party."""
    return actor.key != THEMSELF and not actor.in_party and is_a_gm(table, actor.user_id)


def is_member(table: Table, actor: Actor) -> bool:
    """Return whether an actor is in the party.

    A player's is and a GM's is not, unless a GM has said otherwise.
    """
    if not actor.met:
        return False
    if actor.in_party is None:
        return not is_a_gm(table, actor.user_id)
    return actor.in_party


def party(table: Table) -> list[Actor]:
    """Return the party's members, without their sheets, which `with_character` adds."""
    seated = [seat.id for seat in table.seats]
    # The caller's roles are known now, whereas anyone else's are as they were last seen.
    me = table.caller.user_id
    if table.is_gm:
        return table.store.actors.party(table.id, [*seated, me], but_not=None)
    return table.store.actors.party(table.id, seated, but_not=me)


def member_names(table: Table) -> list[str]:
    return [actor.name for actor in party(table)]


def roster(table: Table, add: Name | None, remove: Name | None) -> list[tuple[str, int]]:
    """Add to and remove from the party, as a GM, and return each member's name and user id."""
    table.require_gm()
    leaving = several_named(table, remove) if remove else []
    for actor in leaving:
        if not is_member(table, actor):
            raise Refusal(f"{escape(actor.name)} is not in the party.")
        actor.in_party = False
        table.store.actors.save(actor)
    joining = several_named(table, add) if add else []
    for actor in joining:
        if is_member(table, actor):
            raise Refusal(f"{escape(actor.name)} is already in the party.")
        actor.in_party = True
        actor.met = True
        table.store.actors.save(actor)
    return [(actor.name, actor.user_id) for actor in party(table)]


# The `who` option, which takes names, mentions or the party


def is_party(who: Name) -> bool:
    return who.key in _EVERYONE


def mentioned(who: Name) -> int | None:
    mention = _MENTION.fullmatch(who.text)
    return min(int(mention[1]), _LARGEST_ID) if mention else None


def who_names(table: Table) -> list[str]:
    if table.is_gm:
        return list(dict.fromkeys(["party", *(actor.name for actor in _known(table))]))
    return _own_names(table)


def actors_named(table: Table, who: Name) -> list[Actor]:
    """Return the actors that one name means, with their sheets. Players may name only their own."""
    return with_characters(table, _meant_by(table, who, _known(table)))


def several_named(table: Table, who: Name) -> list[Actor]:
    """Return the actors in a list of names separated by commas, once each and with their sheets."""
    known = _known(table)
    is_one_name = bool(_called(table, who, known))  # A name may have a comma in it.
    texts = [who.text] if is_one_name else _BETWEEN_NAMES.split(who.text)
    names = {key(text): Name(text) for text in texts if text}
    if len(names) > limits.AT_ONCE:
        raise Refusal(f"The limit is {limits.AT_ONCE} names at once.")
    actors = {}
    for name in names.values():
        for actor in _meant_by(table, name, known):
            actors[actor.user_id, actor.key] = actor
    return with_characters(table, actors.values())


def with_characters(table: Table, actors: Collection[Actor]) -> list[Actor]:
    """Attach their saved characters to some actors, refusing more than one command may handle."""
    if len(actors) > limits.AT_ONCE:
        raise Refusal(f"The limit is {limits.AT_ONCE} characters at once. Name some with `who`.")
    return [actor if actor.character else with_character(table, actor) for actor in actors]


def _known(table: Table) -> list[Actor]:
    return table.store.actors.at(table.id, unmet=table.is_gm)


def _meant_by(table: Table, who: Name, known: list[Actor]) -> list[Actor]:
    """Return the actors that `who` means, preferring the caller's own, or refuse."""
    caller = table.caller
    namesakes = _called(table, who, known)
    for actor in namesakes:
        if actor.user_id == caller.user_id:
            return [actor]
    if mentioned(who) == caller.user_id or who.key in ("me", key(caller.name)):
        return [own_actor(table)]
    # A GM means the character at the table sooner than a sheet of their own.
    is_someone_elses = table.is_gm and namesakes
    saved = table.store.characters.named(caller.server_id, caller.user_id, who.text)
    if saved and not is_someone_elses:
        return [own_actor(table, who)]

    if not table.is_gm and (namesakes or mentioned(who) or is_party(who)):
        raise Refusal("Only a GM can name someone else. Leave `who` out to mean yourself.")
    if len(namesakes) > 1:
        raise Refusal(f"Several here are called {quote(who.text)}. Mention the player instead.")
    if namesakes:
        return namesakes
    if is_party(who):
        return party(table)
    if table.is_gm and (player := _player_called(table, who)):
        return [_played_by(table, player)]

    names = [actor.name for actor in known] if table.is_gm else _own_names(table)
    if meant := one_named(who, names):
        return _meant_by(table, Name(meant), known)
    raise unknown(who, who_names(table), f"Nobody at this table is called {quote(who.text)}.")


def _player_called(table: Table, who: Name) -> Player | None:
    if user_id := mentioned(who):
        return table.store.players.get(table.id, user_id)
    return {key(player.name): player for player in table.store.players.at(table.id)}.get(who.key)


def _played_by(table: Table, player: Player) -> Actor:
    """Return a player's active character if they have brought it here, or else the player."""
    store = table.store
    if character := store.characters.get(player.character_id, player.user_id):
        active = store.actors.find(table.id, player.user_id, key(character.name))
        if active and active.character_id:
            return active
    in_person = store.actors.find(table.id, player.user_id, THEMSELF)
    return in_person or Actor(table.id, player.user_id, THEMSELF, player.name)
