"""Who is in the party: every character that a player has chosen or rolled with here."""

from bot.store.actors import Actor
from bot.table.table import Table


def gm_ids(table: Table) -> set[int]:
    seated = {seat.id for seat in table.seats}
    if any(seat.is_role for seat in table.seats):
        seated |= {
            each.user_id for each in table.store.players.at(table.id) if each.gm_role in seated
        }
    return seated | {table.visit.user_id} if table.is_gm else seated - {table.visit.user_id}


def party(table: Table) -> list[Actor]:
    """Without their sheets, which `with_character` adds."""
    gms = gm_ids(table)
    return [
        actor
        for actor in table.store.actors.at(table.id, unmet=False)
        if (actor.user_id not in gms if actor.in_party is None else actor.in_party)
    ]
