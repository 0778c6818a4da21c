"""Alerts, which tell a GM of monsters, of a trap going off, or of a door that may break."""

from bot.model.limits import AN_HOUR_OF_IDS
from bot.model.records import Entry, Visibility
from bot.model.results import Alert, PendingAlerts
from bot.model.ways import Bashed
from bot.store.inbox import ANY_GM
from bot.table.table import Table
from bot.table.visibility import for_gms

_AT_ONCE = 5
_LISTED = 10


def queue(table: Table, entry: Entry) -> Alert | None:
    """If an entry calls for an alert, store it for each GM and return it."""
    alert = _alert(table, entry)
    if alert:
        gms = {ANY_GM if seat.is_role else seat.id for seat in table.seats}
        table.store.inbox.add(table.id, entry.ref, gms)
        if entry.visibility is Visibility.UNSEEN:  # It is on the roller's own card.
            table.store.inbox.mark_sent(table.id, table.caller.user_id, [entry.ref])
    return alert


def pending(table: Table) -> PendingAlerts | None:
    """Return the alerts that wait for the caller, or None if there are none or they are no GM."""
    if not table.is_gm:
        return None
    refs = table.store.inbox.unsent(table.id, table.caller.user_id, since=_lately(table))
    if not refs:
        return None
    first = refs[:_AT_ONCE]
    return PendingAlerts(tuple(first), _alerts(table, first), more=len(refs) - len(first))


def latest(table: Table) -> tuple[Alert, ...]:
    """Return a GM's alerts of the last hour, newest first, and nothing for anyone else.

    Those that were sent are among them, since Discord clears private messages when it reloads.
    """
    if not table.is_gm:
        return ()
    refs = table.store.inbox.latest(table.id, table.caller.user_id, since=_lately(table))
    return _alerts(table, refs[:_LISTED])


def _lately(table: Table) -> int:
    """Return the id after which an alert is recent: an hour back, or the start of the game."""
    return max(table.caller.ref - AN_HOUR_OF_IDS, table.state.began)


def _alerts(table: Table, refs: list[int]) -> tuple[Alert, ...]:
    """Return the alerts of those entries that have been neither undone nor erased."""
    entries = map(table.store.ledger.by_ref, refs)
    return tuple(alert for entry in entries if entry and (alert := _alert(table, entry)))


def _alert(table: Table, entry: Entry) -> Alert | None:
    """The alert that an entry calls for, if any."""
    coming = entry.monsters if entry.monsters and entry.monsters.monsters else None
    result = entry.result
    injury = sum(result.injuries) if isinstance(result, Bashed) and result.after.hp is None else 0
    if entry.void or not (coming or entry.trap or injury):
        return None
    door = table.store.doors.get(entry.door_id) if entry.trap else None
    note = door.spec.note if door else None
    return Alert(entry.ref, for_gms(entry.record), coming, entry.trap, injury, note)
