"""Saving, importing, showing, choosing and deleting characters, and their rest and FP."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot.errors import Question, Refusal
from bot.model import limits
from bot.model.matching import attack_names
from bot.model.params import Name, one_named, unknown
from bot.model.records import Entry, UndoSnapshot, Visibility
from bot.model.results import CharacterShown, Outgoing
from bot.model.settings import System
from bot.model.sheet import Imported, Sheet
from bot.model.sheet_changes import Changes, reimported
from bot.model.views import FatigueChange, GmView, PlayerView
from bot.store.people import THEMSELF, Actor, Character
from bot.table.actors import (
    active_character,
    actor_for,
    actor_playing,
    actors_named,
    default_visibility,
    is_npc,
    own_actor,
    save_actor,
    save_player,
)
from bot.table.stats import note_saved, sheet_of
from bot.table.table import Table
from bot.table.visibility import for_gms, for_players
from bot.text import escape, key, name_hash, quote
from rules.gurps import MINUTES_PER_FP, Fatigue

_SKILLS_AFTER_A_NAME = re.compile(r",? (?:skill )?([^\W\d].*[ -]\d+%?)")
_NONE_YET = (
    "You have no character at this table. "
    "Make one with `/character set` or `/character import`, or pick one with `/character use`."
)


def saved_names(table: Table) -> list[str]:
    return table.store.characters.names(table.caller.server_id, table.caller.user_id)


def own_attacks(table: Table) -> list[str]:
    return attack_names(sheet_of(actor_for(table, None)))


def current_stats(table: Table) -> tuple[str, Sheet, System]:
    """Return the name and stats that the caller now rolls with, and the table's system."""
    actor = actor_for(table, None)
    return actor.name, sheet_of(actor), table.settings.system


def set_stats(table: Table, name: Name | None, changes: Changes) -> CharacterShown:
    """Change the named character, or create it, and make it the active one.

    With no name, it is the active character, or a new one named after the user. Only a whole name
    matches, since a new one may begin as an old one does.
    """
    if name:
        character = _named(table, name.text)
    else:
        character = active_character(table) or _named(table, table.caller.name)
    if character is None:
        if changes == Changes():
            if name is None:
                raise Refusal("Give a `name` and some stats.")
            _ask_if_skills(table, name)
        character = _save(table, name.text if name else table.caller.name, Sheet())
    # What was remembered here is saved too, so that `Traps none` can remove it.
    actor = actor_playing(table, character, default_visibility(table))
    sheet = changes.made_to(sheet_of(actor))
    if actor.typed != Sheet():
        actor.typed = Sheet()
        table.store.actors.save(actor)
    character = _save(table, character.name, sheet)
    note_saved(table, character, changes.stats, changes.skills or "")
    return _activate(table, character)


def import_sheet(table: Table, imported: Imported) -> CharacterShown:
    """Save a character from a file and make it active. A new one keeps the file's lost FP."""
    earlier = _named(table, imported.name)
    sheet = reimported(earlier.sheet if earlier else Sheet(), imported)
    character = _save(table, earlier.name if earlier else imported.name, sheet)
    note_saved(table, character, imported.sheet)
    shown = _activate(table, character)
    actor = actor_for(table, None, default_visibility(table))
    if earlier or imported.fp_lost <= actor.fatigue.lost:
        return shown
    tired = replace(actor.fatigue, lost=imported.fp_lost)
    _write_change(table, actor, tired, default_visibility(table))
    return replace(shown, fatigue=tired)


def take_up_crowbar(table: Table, handle: int) -> CharacterShown:
    name = next((name for name in saved_names(table) if name_hash(name) == handle), None)
    character = _named(table, name) if name else None
    if character is None:
        raise Refusal("That character is gone.")
    in_hand = Sheet(crowbar=True)
    note_saved(table, character, in_hand)
    return _shown(table, _save(table, character.name, character.sheet.overlaid(in_hand)))


def show(table: Table, name: Name | None) -> CharacterShown:
    """Return the named or active character for display, or else the stats remembered here."""
    character = _named(table, name.text) if name else active_character(table)
    if character:
        return _shown(table, character)
    actor = table.store.actors.find(table.id, table.caller.user_id, name.key if name else THEMSELF)
    if actor and actor.typed != Sheet() and (actor.met or table.is_gm):
        active = name is None
        return CharacterShown(actor.name, sheet_of(actor), active, actor.fatigue, saved=False)
    if name:
        return _shown(table, _required(table, name))
    raise Refusal(_NONE_YET)


def roster(table: Table) -> tuple[list[str], str]:
    """Return the names of the caller's characters, and the active one's name or an empty string."""
    names = saved_names(table)
    if not names:
        raise Refusal(_NONE_YET)
    active = active_character(table)
    return names, active.name if active else ""


def use(table: Table, name: Name) -> CharacterShown:
    return _activate(table, _required(table, name))


def delete(table: Table, name: Name) -> str:
    """Delete a saved character and return its name. A partial name is confirmed first."""
    character = _required(table, name)
    if key(character.name) != name.key:
        raise Question(f"Delete {quote(character.name)}?", name.text, [character.name])
    # Its actors go with it. One of its name here may never have been played with the sheet.
    if actor := table.store.actors.find(table.id, table.caller.user_id, key(character.name)):
        table.store.actors.delete(actor.id)
    table.store.characters.delete(character.id)
    return character.name


def _ask_if_skills(table: Table, name: Name) -> None:
    """Ask whether a new name such as `Vryce Stealth 14` means a skill for a saved character."""
    for saved in sorted(saved_names(table), key=len, reverse=True):
        found = _SKILLS_AFTER_A_NAME.fullmatch(name.text, len(saved))
        if found and key(name.text[: len(saved)]) == key(saved):
            meaning = f"skills:{found[1]}"
            raise Question(
                f"Did you mean {quote(meaning)}, for {quote(saved)}? "
                "For a new character, give a stat too.",
                found[0].lstrip(", "),
                [meaning],
            )


def _named(table: Table, name: str) -> Character | None:
    return table.store.characters.named(table.caller.server_id, table.caller.user_id, name)


def _required(table: Table, name: Name) -> Character:
    """Return the caller's character that a whole or partial name means, or refuse."""
    known = saved_names(table)
    character = _named(table, one_named(name, known) or name.text)
    if character is None:
        raise unknown(name, known, f"You have no character called {quote(name.text)}.")
    return character


def _save(table: Table, name: str, sheet: Sheet) -> Character:
    if len(saved_names(table)) >= limits.CHARACTERS and not _named(table, name):
        raise Refusal(
            f"The limit is {limits.CHARACTERS} characters each. `/character delete` makes room."
        )
    return table.store.characters.save(table.caller.server_id, table.caller.user_id, name, sheet)


def _activate(table: Table, character: Character) -> CharacterShown:
    save_player(table, character)
    table.store.characters.mark_used(character.id, table.caller.ref, as_gm=table.is_gm)
    if not table.is_gm:  # A GM's characters join the table only when they act.
        save_actor(table, actor_for(table, None), Visibility.OPEN)
    return _shown(table, character)


def _shown(table: Table, character: Character) -> CharacterShown:
    active = active_character(table) == character
    actor = actor_for(table, Name(character.name))
    return CharacterShown(character.name, sheet_of(actor), active, actor.fatigue)


def rest(table: Table, minutes: int, who: Name | None) -> Outgoing:
    """Give back the FP for `minutes` of rest."""
    if minutes < MINUTES_PER_FP:
        raise Refusal(f"Rest gives back 1 FP per {MINUTES_PER_FP} minutes, so that gives nothing.")
    return _change_all(table, who, lambda fatigue: fatigue.rest(minutes), minutes)


def change_fp(table: Table, change: int | tuple[int, int] | None, who: Name | None) -> Outgoing:
    """Spend or recover FP.

    `change` is a signed amount, a pair of FP left and maximum, or None to recover in full.
    """

    def changed(fatigue: Fatigue) -> Fatigue:
        if change is None:
            return fatigue.recover(fatigue.lost)
        by = change if isinstance(change, int) else _fp_change_to(fatigue, *change)
        return fatigue.recover(by) if by > 0 else fatigue.spend(-by)

    return _change_all(table, who, changed)


def _fp_change_to(fatigue: Fatigue, left: int, maximum: int) -> int:
    if fatigue.current is None:
        raise Refusal(f"No maximum FP is known. Save it first, with `/character set fp:{maximum}`.")
    if fatigue.maximum != maximum:
        raise Refusal(f"The maximum is {fatigue.maximum} FP, not {maximum}.")
    if left == fatigue.current:
        raise Refusal(f"That is how it stands already: {left}/{maximum} FP.")
    return left - fatigue.current


def _change_all(
    table: Table, who: Name | None, change: Callable[[Fatigue], Fatigue], minutes: int = 0
) -> Outgoing:
    """Apply `change` to all in `who`, and return each change as its audience may see it."""
    actors = actors_named(table, who) if who else [own_actor(table)]
    hidden = table.is_gm and any(_is_private(table, actor) for actor in actors)
    visibility = Visibility.UNSEEN if hidden else Visibility.OPEN
    views: list[PlayerView | GmView] = []
    for actor in actors:
        after = change(actor.fatigue)
        if after != actor.fatigue:
            entry = _write_change(table, actor, after, visibility, minutes)
            views.append(for_players(entry) or for_gms(entry.record))
    if views:
        return Outgoing(table.id, fatigue=tuple(views))
    if len(actors) != 1:
        raise Refusal("Nobody in the party has any FP to change that way.")
    actor = actors[0]
    why = "never tires" if actor.fatigue.tireless else "has all their FP already"
    raise Refusal(f"{escape(actor.name)} {why}.")


def _is_private(table: Table, actor: Actor) -> bool:
    """Return whether an actor's FP are for GMs alone: an NPC's, or those of one not yet met."""
    return is_npc(table, actor) or bool(actor.id and not actor.met)


def _write_change(
    table: Table, actor: Actor, after: Fatigue, visibility: Visibility, minutes: int = 0
) -> Entry:
    """Set an actor's fatigue, and log the change so that it can be undone."""
    record = FatigueChange(actor.name, actor.fatigue, after, minutes)
    actor.fatigue = after
    save_actor(table, actor, visibility)
    return table.add_entry(record, visibility, actor=actor, before=UndoSnapshot(record.before))
