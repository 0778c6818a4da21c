"""The GM's screen: sorting an entry into its two cards, GM view, and Reveal."""

from bot.errors import Refusal
from bot.model.answers import Alert, GmEntry, PublicEntry, Push, Rolled
from bot.model.records import AttemptRecord, Entry, Sight
from bot.model.rolls import Everyday
from bot.model.searches import Search
from bot.model.settings import Delivery
from bot.model.views import DoorLeft, FatigueChange, Monsters, Revealed
from bot.store.doors import Door
from bot.table.doors.offers import exit_from, ways_at
from bot.table.secrets import alerts, sight
from bot.table.secrets.wording import with_latest_words
from bot.table.table import Table
from rules.gurps import MonsterCheck, monster_check


def publish(
    table: Table, entry: Entry, door: Door | None = None, *, discreet: bool = False
) -> Rolled:
    """Every roll leaves through here.

    `discreet` is for a GM who typed a secret: a public reply would show it to anyone who asked.
    """
    view, secret = sight.for_players(entry), sight.may_have_secret(entry)
    table.state.has_secrets |= secret or bool(entry.trap)
    alert = alerts.sound(table, entry)
    if view is None:
        return Rolled(table.id, private=behind(table, entry))
    gm_view = secret or bool(door and door.name and table.seats)
    seen = PublicEntry(
        entry.ref,
        view,
        gm_view,
        ways=ways_at(table, door),
        stand_in=entry.stand_in,
    )
    private = behind(table, entry) if discreet and gm_view and table.is_gm else None
    return Rolled(table.id, seen, private, _push(table, entry, alert))


def behind(table: Table, entry: Entry) -> GmEntry:
    record = with_latest_words(table, entry).record
    attempt = record if isinstance(record, AttemptRecord) else None
    door = table.store.doors.get(entry.door_id) if table.in_this_game(entry) else None
    return GmEntry(
        ref=entry.ref,
        table_id=entry.table_id,
        view=sight.for_gms(record),
        unseen=entry.sight is Sight.UNSEEN,
        hides=_hides(entry),
        void=entry.void,
        monsters=entry.monsters,
        note=attempt.note if attempt else door.spec.note if door else None,
        trap=entry.trap,
        door=sight.door_for_gms(table, door) if door else None,
        exit=exit_from(table, door) if door else None,
        ways=ways_at(table, door),
    )


def _hides(entry: Entry) -> tuple[Revealed, ...]:
    """The reveals that would show the table something more."""
    record, revealed = entry.record, entry.revealed
    hides = []
    revealable = isinstance(record, AttemptRecord | Search | Everyday | FatigueChange | DoorLeft)
    if entry.sight is not Sight.OPEN and revealable and revealed in (Revealed.NO, Revealed.RESULT):
        hides.append(Revealed.ROLL)
        if revealed is Revealed.NO and sight.result_alone(record):
            hides.append(Revealed.RESULT)
    tells_of_strength = isinstance(record, AttemptRecord) and record.secret and not entry.search
    if tells_of_strength and revealed is not Revealed.DOOR:
        hides.append(Revealed.DOOR)
    return tuple(hides)


def _push(table: Table, entry: Entry, alert: Alert | None) -> Push | None:
    settings = table.settings
    if settings.delivery is Delivery.BUTTON or not table.seats:
        return None
    by_name = tuple(seat.id for seat in table.seats if not seat.is_role)
    if settings.delivery is Delivery.ALERTS:
        return Push(table.id, alert, by_name) if alert else None
    if not sight.still_has_secret(entry):
        return None
    if settings.delivery is Delivery.DM:
        return Push(table.id, behind(table, entry), by_name)
    return Push(table.id, behind(table, entry), channel=settings.channel)


def gm_view(table: Table, ref: int) -> GmEntry:
    return behind(*table.entry_for_gm(ref))


def reveal(table: Table, ref: int, how_much: Revealed) -> Rolled:
    table, entry = table.entry_for_gm(ref)
    if entry.void:
        raise Refusal("That roll was undone, so there is nothing to reveal.")
    if how_much not in _hides(entry):
        raise Refusal("That roll is already revealed. It is in `/log` for everyone.")
    entry.revealed = how_much
    table.store.ledger.save(entry)
    # A reset deletes actors, so an old roll introduces neither them nor their door.
    if actor := table.store.actors.get(entry.actor_id):
        actor.met = True
        table.store.actors.save(actor)
        if (door := table.store.doors.get(entry.door_id)) and door.met is None:
            door.met = entry.id
            table.store.doors.save_condition(door)
    view = sight.for_players(entry)
    seen = PublicEntry(entry.ref, view, revealed=True, stand_in=entry.stand_in) if view else None
    return Rolled(table.id, seen)


def check_for_monsters(table: Table) -> MonsterCheck:
    return monster_check(table.dice, table.settings.monsters, table.settings.monsters_die)


def roll_for_monsters(table: Table) -> Rolled:
    table.require_gm()
    return publish(table, table.write(Monsters(check_for_monsters(table)), Sight.UNSEEN))
