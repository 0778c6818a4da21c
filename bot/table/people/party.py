"""Who is in the party: every character that a player has chosen or rolled with here."""

from collections.abc import Iterable, Iterator

from bot.errors import Refusal
from bot.model import limits
from bot.store.actors import THEMSELF, Actor, Gms
from bot.table.people.stats import sheet_of
from bot.table.table import Table
from bot.text import escape


def is_a_gm(table: Table, user_id: int) -> bool:
    """Return whether a user holds a GM's seat here, in person or by the role they last had."""
    if user_id == table.caller.user_id:
        return table.is_gm
    if not any(seat.is_role for seat in table.seats):
        return any(seat.id == user_id for seat in table.seats)
    player = table.store.players.get(table.id, user_id)
    return any(seat.id in (user_id, player and player.gm_role) for seat in table.seats)


def is_npc(table: Table, actor: Actor) -> bool:
    """Return whether an actor is a GM's character that has not been put in the party."""
    return actor.key != THEMSELF and not actor.in_party and is_a_gm(table, actor.user_id)


def is_member(table: Table, actor: Actor) -> bool:
    """Return whether an actor is in the party.

    A player's is and a GM's is not, unless a GM has said otherwise.
    """
    by_default = actor.in_party is None and not is_a_gm(table, actor.user_id)
    return actor.met and (by_default or bool(actor.in_party))


def party(table: Table) -> list[Actor]:
    """Return the party's members, without their sheets, which `with_character` adds."""
    seated, me = [seat.id for seat in table.seats], table.caller.user_id
    gms = Gms([*seated, me], None) if table.is_gm else Gms(seated, me)
    return table.store.actors.party(table.id, gms)


def within_bulk_limit(actors: Iterable[Actor]) -> Iterator[Actor]:
    """Yield the first actor, and as many more as one command has time to search the sheets of."""
    bulk = 0
    for number, actor in enumerate(actors):
        bulk += sheet_of(actor).bulk
        if number and bulk > limits.PARTY_BULK:
            return
        yield actor


def refuse_bulky_sheets(actors: list[Actor]) -> None:
    """Refuse a group roll if the actors' sheets are too long, together, to search in time."""
    read = len(list(within_bulk_limit(actors)))
    if read < len(actors):
        largest = max(actors[: read + 1], key=lambda actor: sheet_of(actor).bulk)
        raise Refusal(
            "Those sheets have too many skills between them for one roll. Name fewer with `who`, "
            f"or roll apart for {escape(largest.name)}, whose sheet is long."
        )
