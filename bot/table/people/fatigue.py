"""Resting, and FP spent or regained away from doors."""

from collections.abc import Callable

from bot.errors import Refusal
from bot.model.params import Name
from bot.model.records import Entry, UndoSnapshot, Visibility
from bot.model.views import FatigueChange, GmView, PlayerView
from bot.store.actors import Actor
from bot.table.people.actors import own_actor, save_actor
from bot.table.people.party import is_npc
from bot.table.people.who import actors_named
from bot.table.table import Table
from bot.table.visibility import for_gms, for_players
from bot.text import escape
from rules.gurps import MINUTES_PER_FP, Fatigue


def rest(table: Table, minutes: int, who: Name | None) -> list[PlayerView | GmView]:
    """Give back the FP for `minutes` of rest, and return a view of each change."""
    if minutes < MINUTES_PER_FP:
        raise Refusal(f"Rest gives back 1 FP per {MINUTES_PER_FP} minutes, so that gives nothing.")
    return _change_all(table, who, lambda fatigue: fatigue.rest(minutes), minutes)


def change_fp(
    table: Table, change: int | tuple[int, int] | None, who: Name | None
) -> list[PlayerView | GmView]:
    """Spend or recover FP, and return a view of each change.

    `change` is a signed amount, a pair of FP left and maximum, or None to recover in full.
    """

    def changed(fatigue: Fatigue) -> Fatigue:
        if change is None:
            return fatigue.recover(fatigue.lost)
        by = change if isinstance(change, int) else _to_reach(fatigue, *change)
        return fatigue.recover(by) if by > 0 else fatigue.spend(-by)

    return _change_all(table, who, changed)


def _to_reach(fatigue: Fatigue, left: int, maximum: int) -> int:
    """Return the change in FP that would leave `left` out of `maximum`."""
    if fatigue.current is None:
        raise Refusal(f"No maximum FP is known. Save it first, with `/character set fp:{maximum}`.")
    if fatigue.maximum != maximum:
        raise Refusal(f"The maximum is {fatigue.maximum} FP, not {maximum}.")
    if left == fatigue.current:
        raise Refusal(f"That is how it stands already: {left}/{maximum} FP.")
    return left - fatigue.current


def write_change(
    table: Table, actor: Actor, after: Fatigue, visibility: Visibility, minutes: int = 0
) -> Entry:
    """Set an actor's fatigue, and log the change so that it can be undone."""
    record = FatigueChange(actor.name, actor.fatigue, after, minutes)
    actor.fatigue = after
    save_actor(table, actor, visibility)
    return table.add_entry(record, visibility, actor=actor, before=UndoSnapshot(record.before))


def _change_all(
    table: Table, who: Name | None, change: Callable[[Fatigue], Fatigue], minutes: int = 0
) -> list[PlayerView | GmView]:
    """Apply `change` to all in `who`, and return each change as its audience may see it."""
    actors = actors_named(table, who) if who else [own_actor(table)]
    hidden = table.is_gm and any(_is_private(table, actor) for actor in actors)
    visibility = Visibility.UNSEEN if hidden else Visibility.OPEN
    changes = [
        write_change(table, actor, after, visibility, minutes)
        for actor in actors
        if (after := change(actor.fatigue)) != actor.fatigue
    ]
    if changes:
        return [for_players(entry) or for_gms(entry.record) for entry in changes]
    if len(actors) != 1:
        raise Refusal("Nobody in the party has any FP to change that way.")
    actor = actors[0]
    why = "never tires" if actor.fatigue.tireless else "has all their FP already"
    raise Refusal(f"{escape(actor.name)} {why}.")


def _is_private(table: Table, actor: Actor) -> bool:
    """Return whether an actor's FP are for GMs alone: an NPC's, or those of one not yet met."""
    return is_npc(table, actor) or bool(actor.id and not actor.met)
