"""Sorting an entry into the table's card and the GMs', with its alerts, GM view and Reveal."""

from dataclasses import replace

from msgspec import structs

from bot.errors import Refusal
from bot.model.doors import Door
from bot.model.limits import AN_HOUR_OF_IDS
from bot.model.records import AttemptRecord, Entry, RoomRecord, Visibility
from bot.model.results import Alert, GmDelivery, GmEntry, Outgoing, PendingAlerts, PublicEntry
from bot.model.settings import Delivery, Tell
from bot.model.views import Monsters, PlayerView, Revealed, TrapSprung
from bot.model.ways import Bashed
from bot.store.tables import ANY_GM
from bot.table import knowledge, live
from bot.table.doors import make_known, party_knows
from bot.table.table import Table
from bot.table.visibility import (
    door_for_gms,
    for_gms,
    for_players,
    may_have_secret,
    possible_reveals,
    still_has_secret,
)
from rules.gurps import MonsterCheck, monster_check

_ALERTS_AT_ONCE = 5
_ALERTS_LISTED = 10


def publish(table: Table, entry: Entry, door: Door | None = None) -> Outgoing:
    """Sort a new entry into what the table and the GMs are sent. Every roll leaves through here."""
    knowledge.record_finds(table, entry, door)
    if may_have_secret(entry) or entry.trap:
        table.state.has_secrets = True
    alert = _store_alert(table, entry)

    view = for_players(entry)
    if view is None:
        return Outgoing(table.id, private=gm_entry(table, entry))

    public = public_entry(table, entry, view, door)
    if isinstance(entry.record, RoomRecord):
        public = live.room_card(table, entry)
    elif door:
        earlier = live.add_to_card(table, entry, door)
        public = live.door_card(table, public, entry, door, earlier)

    notes = None
    if table.settings.tell is Tell.AUTO:
        if entry.trap:
            public = replace(public, sprung=_announce_trap(table, entry.trap, entry.door_id))
        elif entry.search and entry.search.refereed and not table.is_gm:
            notes = knowledge.notes_in(table, entry)

    may_have_typed_a_secret = door is not None or entry.search is not None
    return Outgoing(
        table.id,
        public=public,
        delivery=_delivery(table, entry, alert),
        notes=notes,
        hides_command=table.is_gm and may_have_typed_a_secret,
    )


def public_entry(table: Table, entry: Entry, view: PlayerView, door: Door | None) -> PublicEntry:
    """Return what the table's card shows of one entry, before any earlier ones are added."""
    at_a_gms_door = bool(door and door.name and table.seats)
    gm_view = may_have_secret(entry) or at_a_gms_door
    return PublicEntry(entry.ref, view, gm_view=gm_view, stand_in=entry.stand_in)


def gm_entry(table: Table, entry: Entry) -> GmEntry:
    """Gather what a GM's card shows of an entry, and of its door as it stands now."""
    record = knowledge.as_it_stands(table, entry)
    door = table.store.doors.get(entry.door_id) if table.in_this_game(entry) else None
    note = door.spec.note if door else None
    if isinstance(record, AttemptRecord):  # It keeps the note as it was at the time.
        note = record.note
    return GmEntry(
        ref=entry.ref,
        table_id=entry.table_id,
        view=for_gms(record),
        unseen=entry.visibility is Visibility.UNSEEN,
        hides=possible_reveals(entry),
        void=entry.void,
        monsters=entry.monsters,
        note=note,
        trap=entry.trap,
        door=door_for_gms(table, door) if door else None,
        exit=live.exit_from(table, door) if door else None,
        offers=live.offers_at(table, door),
    )


def _announce_trap(table: Table, trap: str, door_id: int | None) -> PlayerView | None:
    """Add an entry that tells the table of a trap that has gone off, and return its view."""
    door = table.store.doors.get(door_id)
    if door is None:
        return None
    sprung = table.add_entry(TrapSprung(door.title, trap), door=door)
    live.add_to_card(table, sprung, door)
    return for_players(sprung)


def _delivery(table: Table, entry: Entry, alert: Alert | None) -> GmDelivery | None:
    """Return the GMs' copy by DM or in a channel that the table's settings ask for, if any."""
    settings = table.settings
    if settings.delivery is Delivery.BUTTON or not table.seats:
        return None
    seated_by_name = tuple(seat.id for seat in table.seats if not seat.is_role)
    if settings.delivery is Delivery.ALERTS:
        return GmDelivery(table.id, alert, seated_by_name, alerts=True) if alert else None
    if not still_has_secret(entry):
        return None
    card = gm_entry(table, entry)
    shows_the_alert = alert is not None and not alert.injury  # It shows a trap and monsters.
    if settings.delivery is Delivery.DM:
        return GmDelivery(table.id, card, seated_by_name, alerts=shows_the_alert)
    return GmDelivery(table.id, card, channel=settings.channel, alerts=shows_the_alert)


# The GM view and Reveal buttons


def gm_view(table: Table, ref: int) -> GmEntry:
    table, entry = table.entry_for_gm(ref)
    return gm_entry(table, entry)


def reveal(table: Table, ref: int, how_much: Revealed) -> Outgoing:
    """Show the table a hidden entry, as far as `how_much` says."""
    table, entry = table.entry_for_gm(ref)
    if entry.void:
        raise Refusal("That roll was undone, so there is nothing to reveal.")
    if how_much not in possible_reveals(entry):
        raise Refusal("That roll is already revealed. It is in `/log` for everyone.")
    entry.revealed = how_much
    table.store.ledger.save(entry)
    # A reset deletes actors, so an old roll introduces neither them nor their door.
    if actor := table.store.actors.get(entry.actor_id):
        actor.met = True
        table.store.actors.save(actor)
        _introduce_door(table, entry)
    return revealed_card(table, entry)


def _introduce_door(table: Table, entry: Entry) -> None:
    """Let the party know what a revealed attempt tells of its door: that it is there, or open."""
    door = table.store.doors.get(entry.door_id)
    record = entry.record
    if door is None or not isinstance(record, AttemptRecord):
        return
    if door.name and door.title != record.verdict.door:
        return  # It has been renamed since, so it is not the door that the card names.
    if not party_knows(door):
        make_known(table, door, entry)
    elif record.verdict.opened:
        door.condition = structs.replace(door.condition, opened_unseen=False)
        table.store.doors.save_condition(door)


def revealed_card(table: Table, entry: Entry) -> Outgoing:
    view = for_players(entry)
    if view is None:
        return Outgoing(table.id)
    return Outgoing(table.id, PublicEntry(entry.ref, view, revealed=True, stand_in=entry.stand_in))


# Alerts, which tell a GM of monsters, a trap, or damage to a door with no HP


def pending_alerts(table: Table) -> PendingAlerts | None:
    """Return the alerts that wait for the caller, or None if there are none or they are no GM."""
    if not table.is_gm:
        return None
    refs = table.store.inbox.unsent(table.id, table.caller.user_id, since=_lately(table))
    if not refs:
        return None
    first = refs[:_ALERTS_AT_ONCE]
    return PendingAlerts(tuple(first), _alerts(table, first), more=len(refs) - len(first))


def latest_alerts(table: Table) -> tuple[Alert, ...]:
    """Return a GM's alerts of the last hour, newest first, and nothing for anyone else.

    Those that were sent are among them, since Discord clears private messages when it reloads.
    """
    if not table.is_gm:
        return ()
    refs = table.store.inbox.latest(table.id, table.caller.user_id, since=_lately(table))
    return _alerts(table, refs[:_ALERTS_LISTED])


def _lately(table: Table) -> int:
    """Return the id after which an alert is recent: an hour back, or the start of the game."""
    return max(table.caller.ref - AN_HOUR_OF_IDS, table.state.began)


def _store_alert(table: Table, entry: Entry) -> Alert | None:
    """If an entry calls for an alert, store it for each GM and return it."""
    alert = _alert(table, entry)
    if alert:
        gms = {ANY_GM if seat.is_role else seat.id for seat in table.seats}
        table.store.inbox.add(table.id, entry.ref, gms)
        if entry.visibility is Visibility.UNSEEN:  # It is on the roller's own card.
            table.store.inbox.mark_sent(table.id, table.caller.user_id, [entry.ref])
    return alert


def _alerts(table: Table, refs: list[int]) -> tuple[Alert, ...]:
    """Return the alerts of those entries that have been neither undone nor erased."""
    entries = [table.store.ledger.by_ref(ref) for ref in refs]
    alerts = [_alert(table, entry) for entry in entries if entry]
    return tuple(alert for alert in alerts if alert)


def _alert(table: Table, entry: Entry) -> Alert | None:
    check = entry.monsters
    monsters = check if check and check.monsters else None
    result = entry.result
    injury = sum(result.injuries) if isinstance(result, Bashed) and result.after.hp is None else 0
    if entry.void or not (monsters or entry.trap or injury):
        return None
    trapped = table.store.doors.get(entry.door_id) if entry.trap else None
    return Alert(
        ref=entry.ref,
        view=for_gms(entry.record),
        monsters=monsters,
        trap=entry.trap,
        injury=injury,
        note=trapped.spec.note if trapped else None,
    )


# Wandering monsters


def check_for_monsters(table: Table) -> MonsterCheck:
    return monster_check(table.dice, table.settings.monsters, table.settings.monsters_die)


def roll_for_monsters(table: Table) -> Outgoing:
    table.require_gm()
    entry = table.add_entry(Monsters(check_for_monsters(table)), Visibility.UNSEEN)
    return publish(table, entry)
