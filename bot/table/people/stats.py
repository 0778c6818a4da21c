"""What a character rolls against.

That is the latest value that its player gave, typed for a roll or saved; else the book's default,
which `bot.characters.levels` works out. A value that is typed where none is saved is remembered at
the table, and one that is typed over a saved one lasts for that door's retries.
"""

from msgspec import structs

from bot.characters.attacks import best_weapon
from bot.characters.changes import layered, level_names, not_given_by
from bot.characters.levels import FIND_TRAPS, HEARING, LOCKPICKING, REMOVE_TRAPS, DoorSkill
from bot.characters.traits import FORCED_ENTRY
from bot.model.records import AttemptTerms
from bot.model.sheet import FORCING, SEARCHING, Sheet
from bot.store.actors import Actor
from bot.store.characters import Character
from bot.table.table import Table
from bot.text import key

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
