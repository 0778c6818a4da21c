"""The actor behind a command: who they are, what they roll against, and if they are in the party.

That is the latest value that its player gave, typed for a roll or saved; else the book's default,
which `bot.model.traits` works out. A value that is typed where none is saved is remembered at
the table, and one that is typed over a saved one lasts for that door's retries.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from msgspec import structs

from bot.errors import Refusal
from bot.model import limits
from bot.model.matching import best_weapon
from bot.model.params import Name, RollParams, one_named
from bot.model.records import AttemptTerms, Visibility
from bot.model.sheet import FORCING, SEARCHING, Sheet
from bot.model.sheet_changes import layered, level_names, not_given_by
from bot.model.traits import FIND_TRAPS, FORCED_ENTRY, HEARING, LOCKPICKING, REMOVE_TRAPS, DoorSkill
from bot.store.people import THEMSELF, Actor, Character, Gms, Player
from bot.table.table import Table
from bot.text import did_you_mean, escape, key, quote

_LEADS = {FORCING: ("st",), SEARCHING: ("intelligence", "wisdom")}
_FOR_ONE_ROLL = ("technical",)


def sheet_of(actor: Actor, typed: Sheet | None = None, *, lists: bool = True) -> Sheet:
    """Return the numbers that an actor rolls with: `typed`, else saved, else remembered.

    Without `lists`, saved skills and attacks are left unread, since they may run to a megabyte.
    """
    saved = _saved(actor, lists=lists)
    sheet = layered(_usable(actor.typed, saved), saved)
    return layered(sheet, typed) if typed else sheet


def remember(table: Table, actor: Actor, typed: Sheet, restating: tuple[str, ...] = ()) -> None:
    """Keep, on the actor, those typed stats for which nothing is saved. The caller saves the actor.

    `restating` is a group of stats, such as `FORCING`. If its main stat is typed and not saved,
    the line describes the character anew, and the rest of the group is forgotten. What a GM types
    for a player's character is never kept.
    """
    if actor.user_id != table.caller.user_id or typed == Sheet():
        return
    saved = _saved(actor, lists=bool(typed.skills or typed.chances or typed.damage))
    if _describes_anew(typed, saved, restating):
        actor.typed = actor.typed.without(restating)
    unsaved = not_given_by(_usable(typed, saved), saved)
    actor.typed = layered(actor.typed, unsaved.without(_FOR_ONE_ROLL))


def forgotten_by(table: Table, actor: Actor, typed: Sheet, restating: tuple[str, ...]) -> Sheet:
    """Return the remembered stats that `remember` would forget, and `typed` does not replace."""
    is_own = actor.user_id == table.caller.user_id
    if is_own and _describes_anew(typed, _saved(actor, lists=False), restating):
        return not_given_by(actor.typed.only(restating), typed)
    return Sheet()


def _describes_anew(typed: Sheet, saved: Sheet, group: tuple[str, ...]) -> bool:
    leads = _LEADS.get(group, ())
    main_stat_typed = typed.only(leads) != Sheet()
    main_stat_saved = saved.only(leads) != Sheet()
    return main_stat_typed and not main_stat_saved


def overrides(actor: Actor, typed: Sheet) -> Sheet:
    """Return those typed stats that differ from the actor's own."""
    own = structs.asdict(sheet_of(actor, lists=bool(typed.damage)))
    return typed.only(tuple(name for name, value in own.items() if getattr(typed, name) != value))


def note_saved(table: Table, character: Character, given: Sheet, skills: str = "") -> None:
    """Note the stats that a character was just given, with any `skills` that were typed as text."""
    names = [name for name, value in structs.asdict(given).items() if value is not None]
    listed = key(" ".join([skills, *level_names(given), *(given.chances or ())]))
    names += [
        skill.name
        for skill in (LOCKPICKING, HEARING, FIND_TRAPS, REMOVE_TRAPS)
        if key(skill.name) in listed or key(skill.old_school) in listed
    ]
    if key(FORCED_ENTRY) in listed:
        names.append("skill")
    table.store.characters.mark_saved(character.id, names, table.caller.ref)


def without_outdated(
    table: Table, actor: Actor, terms: AttemptTerms, skill: DoorSkill | None
) -> AttemptTerms:
    """Return an earlier attempt's terms, less any stat, or level of `skill`, saved since then."""
    if actor.character is None:
        return terms
    saved_since = table.store.characters.saved_since(actor.character.id, terms.ref)
    if skill and skill.name in saved_since:
        terms = structs.replace(terms, level=None)
    stats = tuple(name for name in saved_since if name in Sheet.__struct_fields__)
    return structs.replace(terms, stats=terms.stats.without(stats))


def _saved(actor: Actor, *, lists: bool) -> Sheet:
    """Return an actor's saved sheet, or an empty one. `lists` includes its skills and attacks."""
    if actor.character is None:
        return Sheet()
    return actor.character.sheet if lists else actor.character.stats


def _usable(typed: Sheet, saved: Sheet) -> Sheet:
    """Return typed stats without their damage, if the saved sheet has a weapon for doors."""
    return typed.without(("damage",)) if typed.damage and best_weapon(saved) else typed


def is_a_gm(table: Table, user_id: int) -> bool:
    """Return whether a user holds a GM's seat here, in person or by the role they last had."""
    if user_id == table.caller.user_id:
        return table.is_gm
    if not any(seat.is_role for seat in table.seats):
        return any(seat.id == user_id for seat in table.seats)
    player = table.store.players.get(table.id, user_id)
    return any(seat.id in (user_id, player and player.gm_role) for seat in table.seats)


def is_npc(table: Table, actor: Actor) -> bool:
    """Return whether an actor is a GM's character that has not been put in the party."""
    return actor.key != THEMSELF and not actor.in_party and is_a_gm(table, actor.user_id)


def is_member(table: Table, actor: Actor) -> bool:
    """Return whether an actor is in the party.

    A player's is and a GM's is not, unless a GM has said otherwise.
    """
    by_default = actor.in_party is None and not is_a_gm(table, actor.user_id)
    return actor.met and (by_default or bool(actor.in_party))


def party(table: Table) -> list[Actor]:
    """Return the party's members, without their sheets, which `with_character` adds."""
    seated, me = [seat.id for seat in table.seats], table.caller.user_id
    gms = Gms([*seated, me], None) if table.is_gm else Gms(seated, me)
    return table.store.actors.party(table.id, gms)


def within_bulk_limit(actors: Iterable[Actor]) -> Iterator[Actor]:
    """Yield the first actor, and as many more as one command has time to search the sheets of."""
    bulk = 0
    for number, actor in enumerate(actors):
        bulk += sheet_of(actor).bulk
        if number and bulk > limits.PARTY_BULK:
            return
        yield actor


def refuse_bulky_sheets(actors: list[Actor]) -> None:
    """Refuse a group roll if the actors' sheets are too long, together, to search in time."""
    read = len(list(within_bulk_limit(actors)))
    if read < len(actors):
        largest = max(actors[: read + 1], key=lambda actor: sheet_of(actor).bulk)
        raise Refusal(
            "Those sheets have too many skills between them for one roll. Name fewer with `who`, "
            f"or roll apart for {escape(largest.name)}, whose sheet is long."
        )


MOST_NAMES = 150  # For one user at one table: all their saved characters, and then some.


def player(table: Table) -> Player:
    """Return the caller's player record for this table, with their current name and GM role."""
    caller, known = table.caller, table.player
    role = next((seat.id for seat in table.seats if seat.is_role and table.holds(seat)), None)
    return Player(caller.user_id, caller.name, role, known.character_id if known else None)


def active_character(table: Table) -> Character | None:
    """Return the character that the caller chose at this table, or else the one they last used."""
    caller, chosen = table.caller, table.player and table.player.character_id
    if chosen:
        return table.store.characters.get(chosen, caller.user_id)
    return table.store.characters.last_used(caller.server_id, caller.user_id, npcs=table.is_gm)


def actor_playing(table: Table, character: Character | None, visibility: Visibility) -> Actor:
    """Return the caller's actor for one of their characters, or with None for themself."""
    actors, caller = table.store.actors, table.caller
    if character and (actor := actors.find(table.id, caller.user_id, key(character.name))):
        return actor.playing(character)
    # A new character carries on with the attempts and FP their player had without one,
    # unless that would put a GM's secret name on someone the table knows.
    actor = actors.find(table.id, caller.user_id, THEMSELF)
    if actor is None or (character and actor.met and visibility is Visibility.UNSEEN):
        actor = Actor(table.id, caller.user_id, THEMSELF, caller.name)
    actor.key, actor.name = (
        (key(character.name), character.name) if character else (THEMSELF, caller.name)
    )
    return actor.playing(character)


def actor_for(
    table: Table,
    name: Name | None,
    visibility: Visibility = Visibility.OPEN,
    *,
    newcomer: bool = False,
) -> Actor:
    """Return the actor called `name`, or the caller's active one. A GM may name a party member.

    A name that matches nobody gives a new, unsaved actor. With `newcomer`, only a whole name
    matches.
    """
    if name is None:
        return actor_playing(table, active_character(table), visibility)
    table.first_sights.allow(name.text)
    return _actor_called(table, name, visibility, newcomer=newcomer)


def _actor_called(table: Table, name: Name, visibility: Visibility, *, newcomer: bool) -> Actor:
    """Return the actor whose whole or partial name this is, or else a new one."""
    if actor := _own_named(table, name.text, visibility):
        return actor
    if table.is_gm and (whole := _members_called(table, name)):
        if whole[1:]:
            raise Refusal(f"Several in the party are called {quote(name.text)}.")
        # A GM's secret numbers are not for a hireling who happens to share the name.
        if whole[0].character_id or not (newcomer and visibility is Visibility.UNSEEN):
            return with_character(table, whole[0])
    # With stats of its own, `Ogre` may be a newcomer beside Ogre Chief.
    if not newcomer and (meant := one_named(name, playable_names(table))):
        return _actor_called(table, Name(meant), visibility, newcomer=False)
    if table.store.actors.count(table.id, table.caller.user_id) >= MOST_NAMES:
        raise Refusal(
            f"The limit is {MOST_NAMES} names each at one table. `/gm reset` clears them."
        )
    return Actor(table.id, table.caller.user_id, name.key, name.text)


def actor_for_roll(table: Table, params: RollParams, visibility: Visibility) -> Actor:
    """Return the actor who makes a roll. A name typed with stats may be a newcomer's."""
    return actor_for(table, params.character, visibility, newcomer=params.stats != Sheet())


def _members_called(table: Table, name: Name) -> list[Actor]:
    """Return the party members whose whole name is `name`."""
    listed = [each for each in party(table) if key(each.name) == name.key]
    others = table.store.actors.called(table.id, name.text, unmet=False)
    return listed + [each for each in others if each not in listed and is_member(table, each)]


def _own_named(table: Table, name: str, visibility: Visibility) -> Actor | None:
    """Return the caller's own actor or saved character of exactly this name, or None."""
    caller = table.caller
    character = table.store.characters.named(caller.server_id, caller.user_id, name)
    if character and character == active_character(table):
        return actor_playing(table, character, visibility)
    actor = table.store.actors.find(table.id, caller.user_id, key(name))
    if character and not actor:
        actor = Actor(table.id, caller.user_id, key(name), character.name)
    return actor.playing(character) if actor else None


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


def with_character(table: Table, actor: Actor) -> Actor:
    """Attach its saved character to an actor, and return the actor.

    Another user's character is attached only once they have played it at this table.
    """
    characters, caller = table.store.characters, table.caller
    if actor.user_id == caller.user_id and actor.character_id is None:
        return actor.playing(characters.named(caller.server_id, actor.user_id, actor.key))
    return actor.playing(characters.get(actor.character_id, actor.user_id))


def save_actor(table: Table, actor: Actor, visibility: Visibility) -> None:
    """Save an actor who has just done something. Unless it was unseen, players now know of them."""
    if visibility is not Visibility.UNSEEN:
        if (actor.renamed or not actor.met) and is_npc(table, actor):
            table.first_sights.add(actor.name)
        actor.met = True
    table.store.actors.save(actor)
    if actor.user_id == table.caller.user_id:
        _note_use(table, actor.character)


def _note_use(table: Table, character: Character | None) -> None:
    """Record that the caller has played `character`.

    The first character to be played at a table stays active there, whatever is played elsewhere.
    """
    chosen = table.player and table.player.character_id
    save_player(table, None if chosen else active_character(table))
    if character:
        table.store.characters.mark_used(character.id, table.caller.ref, as_gm=table.is_gm)


def save_player(table: Table, character: Character | None = None) -> None:
    """Save the caller's name and role, and make `character`, if given, their active one here."""
    me = replace(player(table), character_id=character.id) if character else player(table)
    if me != table.player:
        table.store.players.save(table.id, me)
        table.player = me


def public_name(table: Table) -> str:
    """Return the name for the caller's everyday rolls, never a character's not yet met here."""
    character, caller = active_character(table), table.caller
    if character and not table.is_gm:
        actor = table.store.actors.find(table.id, caller.user_id, key(character.name))
        if actor and actor.met:
            return character.name
    return caller.name


def own_names(table: Table) -> list[str]:
    """Return the names of the caller's saved characters and of their unsaved actors here."""
    caller = table.caller
    here = table.store.actors.of(table.id, caller.user_id, unmet=table.is_gm)
    unsaved = [actor.name for actor in here if actor.key]
    return list(
        dict.fromkeys(table.store.characters.names(caller.server_id, caller.user_id) + unsaved)
    )


def playable_names(table: Table) -> list[str]:
    """Return the names that the caller may roll as: their own and, for a GM, the party's."""
    members = [each.name for each in party(table)] if table.is_gm else []
    return list(dict.fromkeys(own_names(table) + members))


def unknown_actor_message(table: Table, actor: Actor, stat: str) -> str:
    """Return the message that a new name needs `stat`, with the known name it may be a typo for."""
    name = actor.name
    return (
        f"{quote(name)} is new here, and needs {stat}.{did_you_mean(name, playable_names(table))}"
    )
