"""Who is acting: a saved character, an unsaved name, or the user themself."""

import re
from dataclasses import dataclass, replace

from bot.errors import Refusal
from bot.model.orders import Name
from bot.model.records import Sight
from bot.model.sheet import Sheet
from bot.store.actors import THEMSELF, Actor
from bot.store.characters import Character, Player
from bot.table.table import Table
from bot.text import did_you_mean, key, quote

_MENTION = re.compile(r"<@!?(\d{1,18}|[1-8]\d{18})>")
_EVERYONE = {"party", "the party", "all", "everyone"}


@dataclass(slots=True)
class Part:
    """An actor, and the saved character they are playing, if any."""

    actor: Actor
    character: Character | None = None

    def __post_init__(self) -> None:
        if self.character and self.character.sheet.fp is not None:
            self.actor.fatigue = self.actor.fatigue.with_maximum(self.character.sheet.fp)

    @property
    def stats(self) -> Sheet:
        return self.character.sheet if self.character else self.actor.stats

    @property
    def stranger(self) -> bool:
        """A name that has not been used here before, and so may be a slip."""
        return not (self.actor.id or self.character or self.actor.key == THEMSELF)

    def stats_for(self, typed: Sheet, leads: tuple[str, ...], group: tuple[str, ...]) -> Sheet:
        """The stats to roll with. Without a saved one, typing a lead stat starts `group` afresh."""

        def led(sheet: Sheet) -> bool:
            return any(getattr(sheet, lead) is not None for lead in leads)

        saved = self.character.sheet if self.character else Sheet()
        if led(saved):
            return saved.overlaid(typed)
        last = self.actor.stats.without(group) if led(typed) else self.actor.stats
        self.actor.stats = last.overlaid(typed)
        return saved.overlaid(self.actor.stats) if self.character else self.actor.stats


def player(table: Table) -> Player:
    visit = table.visit
    known = table.store.players.get(table.id, visit.user_id)
    return Player(visit.user_id, visit.name, table.is_gm, known.character_id if known else None)


def active_character(table: Table, who: Player) -> Character | None:
    if who.character_id is not None:
        return table.store.characters.get(who.character_id, who.user_id)
    return table.store.characters.last_used(table.visit.server_id, who.user_id)


def active_part(table: Table, who: Player, sight: Sight = Sight.OPEN) -> Part:
    actors = table.store.actors
    character = active_character(table, who)
    if character and (actor := actors.find(table.id, who.user_id, key(character.name))):
        return Part(actor, character)
    # A new character carries on with the attempts and FP their player had without one,
    # unless that would put a GM's secret name on someone the table knows.
    actor = actors.find(table.id, who.user_id, THEMSELF)
    if actor is None or (character and actor.met and sight is Sight.UNSEEN):
        actor = Actor(table.id, who.user_id, THEMSELF, who.name)
    actor.key, actor.name = (
        (key(character.name), character.name) if character else (THEMSELF, who.name)
    )
    return Part(actor, character)


def part_for(table: Table, name: Name | None, sight: Sight = Sight.OPEN) -> Part:
    """The visitor's active character, or the one they name."""
    me, store = player(table), table.store
    if name is None:
        return active_part(table, me, sight)
    character = store.characters.named(table.visit.server_id, me.user_id, name.text)
    if character and character == active_character(table, me):
        return active_part(table, me, sight)
    actor = store.actors.find(table.id, me.user_id, name.key)
    if not (actor or character):
        name.refuse_if_doubtful()
    spelling = character.name if character else name.text
    return Part(actor or Actor(table.id, me.user_id, name.key, spelling), character)


def own_part(table: Table, name: Name | None = None) -> Part:
    """As `part_for`, when nothing is rolled and so nothing introduces a GM's character."""
    part = part_for(table, name, discretion(table))
    if name is None and not part.actor.id:
        themself = table.store.actors.find(table.id, table.visit.user_id, THEMSELF)
        return Part(themself) if themself else part
    return part


def discretion(table: Table) -> Sight:
    """How openly to treat the visitor's characters outside a roll."""
    return Sight.UNSEEN if table.is_gm else Sight.OPEN


def part_of(table: Table, actor: Actor) -> Part:
    return Part(
        actor, table.store.characters.named(table.visit.server_id, actor.user_id, actor.key)
    )


def keep(table: Table, part: Part, sight: Sight) -> None:
    """Save an actor who has just done something."""
    part.actor.met |= sight is not Sight.UNSEEN
    table.save()
    table.store.actors.save(part.actor)
    if part.actor.user_id == table.visit.user_id:
        sit_down(table)
        if part.character:
            table.store.characters.mark_used(part.character.id, table.visit.ref)


def sit_down(table: Table, character: Character | None = None) -> str:
    """Note that the visitor plays here, and give the name their everyday rolls go by."""
    me = player(table)
    character = character or active_character(table, me)
    me = replace(me, character_id=character.id if character else None)
    if me != table.store.players.get(table.id, me.user_id):
        table.save()
        table.store.players.save(table.id, me)
    # A GM's active character may be one that the table has yet to meet.
    return character.name if character and not table.is_gm else me.name


def own_names(table: Table) -> list[str]:
    visit = table.visit
    here = table.store.actors.at(table.id, unmet=table.is_gm)
    unsaved = [actor.name for actor in here if actor.user_id == visit.user_id and actor.key]
    return list(
        dict.fromkeys(table.store.characters.names(visit.server_id, visit.user_id) + unsaved)
    )


def who_names(table: Table) -> list[str]:
    if not table.is_gm:
        return own_names(table)
    here = [actor.name for actor in table.store.actors.at(table.id, unmet=True)]
    return list(dict.fromkeys(["party", *here]))


def is_party(who: Name) -> bool:
    return who.key in _EVERYONE


def mentioned(who: Name) -> int | None:
    found = _MENTION.fullmatch(who.text)
    return int(found[1]) if found else None


def parts_named(table: Table, who: Name) -> list[Part]:
    """Those a `who` option means: a name, a mention or the party. Players name only their own."""
    me, user_id = table.visit.user_id, mentioned(who)
    here = table.store.actors.at(table.id, unmet=table.is_gm)
    named = [actor for actor in here if key(actor.name) == who.key]
    saved = table.store.characters.named(table.visit.server_id, me, who.text)
    if mine := [actor for actor in named if actor.user_id == me]:
        return [part_of(table, mine[0])]
    if user_id == me or who.key in ("me", key(table.visit.name)):
        return [own_part(table)]
    if saved and not (named and table.is_gm):
        return [own_part(table, who)]
    if not table.is_gm and (named or user_id or is_party(who)):
        raise Refusal("Only a GM can name someone else. Leave `who` out to mean yourself.")
    if len(named) > 1:
        raise Refusal(f"Several here are called {quote(who.text)}. Mention the player instead.")
    if named or is_party(who):
        return [part_of(table, actor) for actor in named or here if actor.met or named]
    for other in table.store.players.at(table.id) if table.is_gm else ():
        if other.user_id == user_id or key(other.name) == who.key:
            return [active_part(table, other, Sight.UNSEEN if other.is_gm else Sight.OPEN)]
    hint = did_you_mean(who.text, who_names(table))
    raise Refusal(f"Nobody at this table is called {quote(who.text)}.{hint}")
