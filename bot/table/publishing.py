"""Sorting an entry into the table's card and the GMs', with its alerts, GM view and Reveal."""

from dataclasses import replace

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Door
from bot.model.limits import AN_HOUR_OF_IDS
from bot.model.records import AttemptRecord, Entry, RoomRecord, Visibility
from bot.model.results import Alert, GmDelivery, GmEntry, Outgoing, PendingAlerts, PublicEntry
from bot.model.rolls import Everyday
from bot.model.searches import Search
from bot.model.settings import Delivery, Tell
from bot.model.views import DoorLeft, FatigueChange, Monsters, PlayerView, Revealed, TrapSprung
from bot.model.ways import Bashed
from bot.store.tables import ANY_GM
from bot.table import knowledge, live
from bot.table.doors import make_known, party_knows
from bot.table.knowledge import notes_in
from bot.table.live import exit_from, offers_at
from bot.table.table import Table
from bot.table.visibility import (
    door_for_gms,
    for_gms,
    for_players,
    may_have_secret,
    result_alone,
    still_has_secret,
)
from rules.gurps import MonsterCheck, monster_check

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


def publish(
    table: Table, entry: Entry, door: Door | None = None, *, discreet: bool = False
) -> Outgoing:
    """Sort a new entry into what the table and the GMs are sent. Every roll leaves through here.

    `discreet` is for a GM who typed a secret: a public reply would show it to anyone who asked.
    """
    knowledge.record(table, entry, door)
    view = for_players(entry)
    table.state.has_secrets |= may_have_secret(entry) or bool(entry.trap)
    alert = queue(table, entry)
    if view is None:
        return Outgoing(table.id, private=gm_entry(table, entry))
    seen = public_entry(table, entry, view, door)
    gm_view = seen.gm_view
    if isinstance(entry.record, RoomRecord):
        seen = live.room_card(table, entry)
    elif door:
        seen = live.door_card(table, seen, entry, door, live.add_to_card(table, entry, door))
    private = gm_entry(table, entry) if discreet and gm_view and table.is_gm else None
    outgoing = Outgoing(
        table.id,
        public=seen,
        private=private,
        push=_push(table, entry, alert),
        hides_command=table.is_gm and door is not None,
    )
    return (
        _told_at_once(table, entry, seen, outgoing)
        if table.settings.tell is Tell.AUTO
        else outgoing
    )


def public_entry(table: Table, entry: Entry, view: PlayerView, door: Door | None) -> PublicEntry:
    """Return what the table's card shows of one entry, before any earlier ones are added."""
    gm_view = may_have_secret(entry) or bool(door and door.name and table.seats)
    return PublicEntry(entry.ref, view, gm_view, stand_in=entry.stand_in)


def _told_at_once(table: Table, entry: Entry, seen: PublicEntry, outgoing: Outgoing) -> Outgoing:
    """Add what `tell:auto` passes on unasked: a trap to the table, and a find to its finder."""
    if entry.trap and (door := table.store.doors.get(entry.door_id)):
        sprung = table.add_entry(TrapSprung(door.title, entry.trap), door=door)
        live.add_to_card(table, sprung, door)
        return replace(outgoing, public=replace(seen, sprung=for_players(sprung)))
    if entry.search and entry.search.refereed and not table.is_gm:
        return replace(outgoing, notes=notes_in(table, entry))
    return outgoing


def gm_entry(table: Table, entry: Entry) -> GmEntry:
    """Gather what a GM's card shows of an entry, and of its door as it stands now."""
    record = knowledge.as_it_stands(table, entry).record
    attempt = record if isinstance(record, AttemptRecord) else None
    door = table.store.doors.get(entry.door_id) if table.in_this_game(entry) else None
    return GmEntry(
        ref=entry.ref,
        table_id=entry.table_id,
        view=for_gms(record),
        unseen=entry.visibility is Visibility.UNSEEN,
        hides=_possible_reveals(entry),
        void=entry.void,
        monsters=entry.monsters,
        note=attempt.note if attempt else door.spec.note if door else None,
        trap=entry.trap,
        door=door_for_gms(table, door) if door else None,
        exit=exit_from(table, door) if door else None,
        offers=offers_at(table, door),
    )


def _possible_reveals(entry: Entry) -> tuple[Revealed, ...]:
    """The reveals that would show the table something more."""
    record, revealed = entry.record, entry.revealed
    hides = []
    revealable = isinstance(record, AttemptRecord | Search | Everyday | FatigueChange | DoorLeft)
    if (
        entry.visibility is not Visibility.OPEN
        and revealable
        and revealed in (Revealed.NO, Revealed.RESULT)
    ):
        hides.append(Revealed.ROLL)
        if revealed is Revealed.NO and result_alone(record):
            hides.append(Revealed.RESULT)
    tells_of_strength = isinstance(record, AttemptRecord) and record.secret and not entry.search
    if tells_of_strength and revealed is not Revealed.DOOR:
        hides.append(Revealed.DOOR)
    return tuple(hides)


def _push(table: Table, entry: Entry, alert: Alert | None) -> GmDelivery | None:
    """The delivery by DM or channel that the table's settings ask for, if any."""
    settings = table.settings
    if settings.delivery is Delivery.BUTTON or not table.seats:
        return None
    by_name = tuple(seat.id for seat in table.seats if not seat.is_role)
    if settings.delivery is Delivery.ALERTS:
        return GmDelivery(table.id, alert, by_name, alerts=True) if alert else None
    if not still_has_secret(entry):
        return None
    carries = alert is not None and not alert.injury  # A GM's card shows a trap and monsters.
    if settings.delivery is Delivery.DM:
        return GmDelivery(table.id, gm_entry(table, entry), by_name, alerts=carries)
    return GmDelivery(table.id, gm_entry(table, entry), channel=settings.channel, alerts=carries)


def gm_view(table: Table, ref: int) -> GmEntry:
    """Answer the **GM view** button of the entry `ref`."""
    return gm_entry(*table.entry_for_gm(ref))


def reveal(table: Table, ref: int, how_much: Revealed) -> Outgoing:
    """Show the table a hidden entry, as far as `how_much` says."""
    table, entry = table.entry_for_gm(ref)
    if entry.void:
        raise Refusal("That roll was undone, so there is nothing to reveal.")
    if how_much not in _possible_reveals(entry):
        raise Refusal("That roll is already revealed. It is in `/log` for everyone.")
    entry.revealed = how_much
    table.store.ledger.save(entry)
    # A reset deletes actors, so an old roll introduces neither them nor their door.
    if actor := table.store.actors.get(entry.actor_id):
        actor.met = True
        table.store.actors.save(actor)
        door, record = table.store.doors.get(entry.door_id), entry.record
        # A door that has been renamed since is not the one that the card names.
        named = door and isinstance(record, AttemptRecord) and record.verdict.door == door.title
        if door and (named or not door.name) and not party_knows(table, door):
            make_known(table, door, entry)
        elif door and named and isinstance(record, AttemptRecord) and record.verdict.opened:
            door.condition = structs.replace(door.condition, opened_unseen=False)
            table.store.doors.save_condition(door)
    return revealed(table, entry)


def revealed(table: Table, entry: Entry) -> Outgoing:
    """Return the table's card of an entry that a GM has revealed."""
    view = for_players(entry)
    seen = PublicEntry(entry.ref, view, revealed=True, stand_in=entry.stand_in) if view else None
    return Outgoing(table.id, seen)


def check_for_monsters(table: Table) -> MonsterCheck:
    """Roll for wandering monsters against the table's rating."""
    return monster_check(table.dice, table.settings.monsters, table.settings.monsters_die)


def roll_for_monsters(table: Table) -> Outgoing:
    """Make and record the secret check of `/gm monsters`."""
    table.require_gm()
    return publish(table, table.add_entry(Monsters(check_for_monsters(table)), Visibility.UNSEEN))
