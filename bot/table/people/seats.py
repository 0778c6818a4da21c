"""Who the GMs are."""

from bot.errors import Refusal
from bot.model.settings import Seat
from bot.table.table import Table

MOST_SEATS = 25


def claim(table: Table) -> Seat:
    free = not table.seats and not table.store.tables.has_secrets(table.id)
    seat = Seat(table.visit.user_id)
    if seat in table.seats:
        raise Refusal("You are already a GM here.")
    if not (free or _may_change_seats(table)):
        held = "already has a GM" if table.seats else "holds an earlier GM's secrets"
        raise Refusal(
            f"This table {held}. A GM, or a member with Manage Server, can seat you with `/gm add`."
        )
    _seat(table, (*table.seats, seat))
    return seat


def add(table: Table, seat: Seat) -> None:
    _require_authority(table)
    if seat.id == table.visit.guild_id:
        raise Refusal("Seating everyone would show everyone the secrets. Pick a user or a role.")
    if seat in table.seats:
        raise Refusal(f"{seat.mention} is already a GM here.")
    _seat(table, (*table.seats, seat))


def remove(table: Table, seat: Seat) -> None:
    _require_authority(table)
    if seat not in table.seats:
        raise Refusal(f"{seat.mention} has no seat here. `/status` lists the GMs.")
    others = tuple(other for other in table.seats if other != seat)
    if not others:
        _refuse_to_abandon(table, seat)
    _seat(table, others)


def _refuse_to_abandon(table: Table, last: Seat) -> None:
    parent_id, tables = table.state.parent_id, table.store.tables
    heirs = tables.seats(parent_id) if parent_id else ()
    if last in heirs or (heirs and tables.has_secrets(table.id)):
        raise Refusal(
            "With no GM of its own, this thread and its secrets would go to the GMs of the "
            "thread's channel. Add another GM here first."
        )
    if table.visit.guild_id is None and tables.has_secrets(table.id):
        raise Refusal("Outside a server nobody could take the seat again. Use `/gm erase` instead.")


def _may_change_seats(table: Table) -> bool:
    return table.is_gm or table.visit.manages_server


def _require_authority(table: Table) -> None:
    if not _may_change_seats(table):
        way = "" if table.seats else " This table has no GM: `/gm claim` takes the seat."
        raise Refusal(f"Only a GM, or a member with Manage Server, can change seats.{way}")


def _seat(table: Table, seats: tuple[Seat, ...]) -> None:
    """A thread's first change copies the seats it had inherited, so nobody loses theirs by it."""
    if len(seats) > MOST_SEATS:
        raise Refusal(f"The limit is {MOST_SEATS} seats. Seat a role instead.")
    table.save()
    table.store.tables.set_seats(table.id, seats)
