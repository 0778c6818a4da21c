"""Resting, and FP spent or regained away from doors."""

from collections.abc import Callable

from bot.errors import Refusal
from bot.model.orders import Name
from bot.model.records import Before, Sight
from bot.model.views import FatigueChange
from bot.table.cast import Part, keep, own_part
from bot.table.table import Table
from bot.table.who import gm_ids, parts_named
from bot.text import escape
from rules.gurps import MINUTES_PER_FP, Fatigue


def rest(table: Table, minutes: int, who: Name | None) -> tuple[list[FatigueChange], bool]:
    if minutes < MINUTES_PER_FP:
        raise Refusal(f"Rest gives back 1 FP per {MINUTES_PER_FP} minutes, so that gives nothing.")
    return _change_all(table, who, lambda fatigue: fatigue.rest(minutes), minutes)


def change_fp(
    table: Table, change: int | None, who: Name | None
) -> tuple[list[FatigueChange], bool]:
    """A `change` of None recovers in full."""

    def changed(fatigue: Fatigue) -> Fatigue:
        if change is None:
            return fatigue.recover(fatigue.lost)
        return fatigue.recover(change) if change > 0 else fatigue.spend(-change)

    return _change_all(table, who, changed)


def write_change(
    table: Table, part: Part, after: Fatigue, sight: Sight, minutes: int = 0
) -> FatigueChange:
    actor = part.actor
    record = FatigueChange(actor.name, actor.fatigue, after, minutes)
    actor.fatigue = after
    keep(table, part, sight)
    table.write(record, sight, actor_id=actor.id, before=Before(record.before))
    return record


def _change_all(
    table: Table, who: Name | None, change: Callable[[Fatigue], Fatigue], minutes: int = 0
) -> tuple[list[FatigueChange], bool]:
    """The changes, and whether they are for the GM alone."""
    parts = parts_named(table, who) if who else [own_part(table)]
    hidden = table.is_gm and any(_unmet(table, part) for part in parts)
    sight = Sight.UNSEEN if hidden else Sight.OPEN
    changes = [
        write_change(table, part, after, sight, minutes)
        for part in parts
        if (after := change(part.actor.fatigue)) != part.actor.fatigue
    ]
    if changes:
        return changes, hidden
    if len(parts) != 1:
        raise Refusal("Nobody in the party has any FP to change that way.")
    actor = parts[0].actor
    why = "never tires" if actor.fatigue.tireless else "has all their FP already"
    raise Refusal(f"{escape(actor.name)} {why}.")


def _unmet(table: Table, part: Part) -> bool:
    actor = part.actor
    return not actor.met and bool(actor.id or (part.character and actor.user_id in gm_ids(table)))
