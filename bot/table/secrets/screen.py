"""The GM's screen: sorting a roll into its two cards, GM view, and Reveal."""

from bot.errors import Refusal
from bot.model.answers import GmEntry, PublicEntry, Push, Rolled
from bot.model.records import DoorRecord, Entry, ForceRecord, Revealed, Sight
from bot.model.settings import Delivery
from bot.model.views import Monsters
from bot.table.secrets.sight import for_gms, for_players, has_secret
from bot.table.table import Table
from rules.gurps import monster_check


def publish(table: Table, entry: Entry, *, discreet: bool = False) -> Rolled:
    """Every roll leaves through here.

    `discreet` is for a GM who typed a secret: a public reply would show it to anyone who asked.
    """
    view, secret = for_players(entry), has_secret(entry)
    if view is None:
        return Rolled(table.id, private=behind(entry))
    seen = PublicEntry(entry.ref, view, gm_view=secret)
    if not secret:
        return Rolled(table.id, seen)
    card = behind(entry)
    private = card if discreet and table.is_gm else None
    return Rolled(table.id, seen, private, _push(table, entry, card))


def behind(entry: Entry) -> GmEntry:
    record = entry.record
    hidden = entry.sight is not Sight.OPEN and not isinstance(record, Monsters)
    secret_door = isinstance(record, DoorRecord) and record.secret
    return GmEntry(
        ref=entry.ref,
        table_id=entry.table_id,
        view=for_gms(record),
        unseen=entry.sight is Sight.UNSEEN,
        hides_roll=hidden and entry.revealed is Revealed.NO,
        hides_door=secret_door and entry.revealed is not Revealed.DOOR,
        void=entry.void,
        monsters=entry.monsters,
        note=record.note if isinstance(record, DoorRecord) else None,
    )


def _push(table: Table, entry: Entry, card: GmEntry) -> Push | None:
    settings, record = table.settings, entry.record
    if isinstance(record, ForceRecord) and not (
        card.hides_roll or card.hides_door or card.monsters
    ):
        return None
    if settings.delivery is Delivery.DM:
        return Push(card, users=tuple(seat.id for seat in table.seats if not seat.is_role))
    if settings.delivery is Delivery.CHANNEL and table.seats:
        return Push(card, channel=settings.channel)
    return None


def gm_view(table: Table, ref: int) -> GmEntry:
    return behind(table.entry_for_gm(ref)[1])


def reveal(table: Table, ref: int, how_much: Revealed) -> Rolled:
    table, entry = table.entry_for_gm(ref)
    card = behind(entry)
    if entry.void:
        raise Refusal("That roll was undone, so there is nothing to reveal.")
    if not (card.hides_door if how_much is Revealed.DOOR else card.hides_roll):
        raise Refusal("That roll is already revealed. It is in `/log` for everyone.")
    entry.revealed = how_much
    table.store.ledger.save(entry)
    if actor := table.store.actors.get(entry.actor_id):
        actor.met = True
        table.store.actors.save(actor)
    if (door := table.store.doors.get(entry.door_id)) and door.met is None:
        door.met = entry.id
        table.store.doors.save(door)
    view = for_players(entry)
    return Rolled(table.id, PublicEntry(entry.ref, view, revealed=True) if view else None)


def check_for_monsters(table: Table) -> Rolled:
    table.require_gm()
    check = monster_check(table.dice, table.settings.monsters)
    return publish(table, table.write(Monsters(check), Sight.UNSEEN))
