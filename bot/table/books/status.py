"""How the table stands."""

from bot.model.answers import CharacterStatus, DoorStatus, Status, Tally
from bot.store.actors import Actor
from bot.store.doors import Door
from bot.table.books import log
from bot.table.doors.prepared import description
from bot.table.people.actors import with_character
from bot.table.table import Table

_DOORS = 12
_UNSEEN_DOORS = 3
_ROLLS = 3


def status(table: Table) -> Status:
    actors = table.store.actors.at(table.id, unmet=table.is_gm)
    doors = table.store.doors.last_met(table.id, _DOORS)
    if table.is_gm:
        doors += table.store.doors.tried_unseen(table.id, _UNSEEN_DOORS)
    return Status(
        system=table.settings.system,
        seats=table.seats,
        doors=tuple(_door_status(table, door, actors) for door in doors),
        characters=tuple(
            CharacterStatus(actor.name, with_character(table, actor).fatigue, not actor.met)
            for actor in actors
        ),
        latest=log.latest(table, _ROLLS),
    )


def _door_status(table: Table, door: Door, actors: list[Actor]) -> DoorStatus:
    everyones = table.store.doors.all_tries(door.id)
    return DoorStatus(
        door=door.title,
        description=description(table, door)
        if door.name and (table.is_gm or not door.secret)
        else None,
        state=door.state,
        current=door.id == table.state.current_door,
        unseen=door.met is None,
        tallies=tuple(
            Tally(actor.name, tries.attempts, tries.fp_spent)
            for actor in actors
            for actor_id, tries in everyones
            if actor_id == actor.id and tries.attempts
        ),
    )
