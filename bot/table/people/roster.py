"""The GM's say over who is in the party."""

from bot.errors import Refusal
from bot.model.answers import Member
from bot.model.orders import Name
from bot.table.people.party import is_member, party
from bot.table.people.who import several_named
from bot.table.table import Table
from bot.text import escape


def roster(table: Table, add: Name | None, remove: Name | None) -> list[Member]:
    table.require_gm()
    for names, joins in ((remove, False), (add, True)):
        for actor in several_named(table, names) if names else ():
            if is_member(table, actor) == joins:
                raise Refusal(
                    f"{escape(actor.name)} is {'already' if joins else 'not'} in the party."
                )
            actor.in_party = joins
            actor.met |= joins
            table.store.actors.save(actor)
    return [Member(actor.name, actor.user_id) for actor in party(table)]


def member_names(table: Table) -> list[str]:
    return [actor.name for actor in party(table)]
