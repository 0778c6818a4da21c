"""Who is acting: a saved character, an unsaved name, or the user themself."""

from bot.model.orders import Name
from bot.model.records import Sight
from bot.store.actors import THEMSELF, Actor
from bot.store.characters import Character, Player
from bot.table.table import Table
from bot.text import did_you_mean, key, quote


def player(table: Table) -> Player:
    visit, known = table.visit, table.player
    return Player(visit.user_id, visit.name, table.is_gm, known.character_id if known else None)


def active_character(table: Table, who: Player) -> Character | None:
    if who.character_id is not None:
        return table.store.characters.get(who.character_id, who.user_id)
    return table.store.characters.last_used(table.visit.server_id, who.user_id)


def active_actor(table: Table, who: Player, sight: Sight = Sight.OPEN) -> Actor:
    actors = table.store.actors
    character = active_character(table, who)
    if character and (actor := actors.find(table.id, who.user_id, key(character.name))):
        return actor.playing(character)
    # A new character carries on with the attempts and FP their player had without one,
    # unless that would put a GM's secret name on someone the table knows.
    actor = actors.find(table.id, who.user_id, THEMSELF)
    if actor is None or (character and actor.met and sight is Sight.UNSEEN):
        actor = Actor(table.id, who.user_id, THEMSELF, who.name)
    actor.key, actor.name = (
        (key(character.name), character.name) if character else (THEMSELF, who.name)
    )
    return actor.playing(character)


def actor_for(table: Table, name: Name | None, sight: Sight = Sight.OPEN) -> Actor:
    """The visitor's active character, or the one they name."""
    me, store = player(table), table.store
    if name is None:
        return active_actor(table, me, sight)
    character = store.characters.named(table.visit.server_id, me.user_id, name.text)
    if character and character == active_character(table, me):
        return active_actor(table, me, sight)
    actor = store.actors.find(table.id, me.user_id, name.key)
    if not (actor or character):
        name.refuse_if_doubtful()
    spelling = character.name if character else name.text
    return (actor or Actor(table.id, me.user_id, name.key, spelling)).playing(character)


def own_actor(table: Table, name: Name | None = None) -> Actor:
    """As `actor_for`, when nothing is rolled and so nothing introduces a GM's character."""
    actor = actor_for(table, name, discretion(table))
    if name is None and not actor.id:
        themself = table.store.actors.find(table.id, table.visit.user_id, THEMSELF)
        return themself or actor
    return actor


def discretion(table: Table) -> Sight:
    """How openly to treat the visitor's characters outside a roll."""
    return Sight.UNSEEN if table.is_gm else Sight.OPEN


def with_character(table: Table, actor: Actor) -> Actor:
    return actor.playing(
        table.store.characters.named(table.visit.server_id, actor.user_id, actor.key)
    )


def save_actor(table: Table, actor: Actor, sight: Sight) -> None:
    """Save an actor who has just done something."""
    actor.met |= sight is not Sight.UNSEEN
    table.save()
    table.store.actors.save(actor)
    if actor.user_id == table.visit.user_id:
        note_player(table)
        if actor.character:
            table.store.characters.mark_used(actor.character.id, table.visit.ref)


def note_player(table: Table, character: Character | None = None) -> Character | None:
    """Note that the visitor plays here, with `character` or else their active one."""
    me = player(table)
    character = character or active_character(table, me)
    me = Player(me.user_id, me.name, me.is_gm, character.id if character else None)
    if me != table.player:
        table.save()
        table.store.players.save(table.id, me)
        table.player = me
    return character


def everyday_name(table: Table) -> str:
    """The name on the visitor's everyday rolls: never a character that this table has not met."""
    character, visit = active_character(table, player(table)), table.visit
    if character and not table.is_gm:
        actor = table.store.actors.find(table.id, visit.user_id, key(character.name))
        if actor and actor.met:
            return character.name
    return visit.name


def own_names(table: Table) -> list[str]:
    visit = table.visit
    here = table.store.actors.at(table.id, unmet=table.is_gm)
    unsaved = [actor.name for actor in here if actor.user_id == visit.user_id and actor.key]
    return list(
        dict.fromkeys(table.store.characters.names(visit.server_id, visit.user_id) + unsaved)
    )


def stranger_refusal(table: Table, actor: Actor, stat: str) -> str:
    name = actor.name
    return f"{quote(name)} is new here, and needs {stat}.{did_you_mean(name, own_names(table))}"
