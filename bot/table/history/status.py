"""What `/status` reports: the doors in play, the characters and the latest rolls."""

from itertools import islice

from bot.model.results import CharacterStatus, DoorStatus, Status, Tally
from bot.store.actors import Actor
from bot.store.doors import Door
from bot.table import alerts
from bot.table.doors.access import in_reach, party_knows
from bot.table.history import log
from bot.table.people.actors import with_character
from bot.table.people.party import is_npc
from bot.table.table import Table
from bot.table.visibility import known_fatigue, known_tries, knows_strength, strength

_DOORS = 12
_DOORS_CONSIDERED = 60  # Untouched doors of other rooms are left out.
_UNSEEN_DOORS = 3
_ROLLS = 3
_TALLIES = 40  # At one door.


def status(table: Table) -> Status:
    """Return how the table stands, cut to what the caller may know."""
    actors = table.store.actors.at(table.id, unmet=table.is_gm)
    names = {actor.id: actor.name for actor in actors}
    met = (
        (door, _door_status(table, door, names))
        for door in table.store.doors.last_met(table.id, _DOORS_CONSIDERED)
    )
    in_play = (shown for door, shown in met if shown.tallies or in_reach(table, door))
    unseen = table.store.doors.tried_unseen(table.id, _UNSEEN_DOORS) if table.is_gm else []
    return Status(
        system=table.settings.system,
        seats=table.seats,
        doors=(*islice(in_play, _DOORS), *(_door_status(table, door, names) for door in unseen)),
        characters=tuple(
            _character_status(table, actor)
            for actor in actors
            if table.is_gm or not is_npc(table, actor)
        ),
        latest=log.latest(table, _ROLLS),
        claimable=table.claimable,
        room=table.state.room if table.is_gm else None,
        alerts=alerts.latest(table),
    )


def _character_status(table: Table, actor: Actor) -> CharacterStatus:
    """Return a character's fatigue as the caller knows it, and whether players cannot see it."""
    fatigue = known_fatigue(table, with_character(table, actor))
    return CharacterStatus(actor.name, fatigue, unseen=is_npc(table, actor) or not actor.met)


def _door_status(table: Table, door: Door, names: dict[int, str]) -> DoorStatus:
    """Return one door's state and attempt counts. `names` maps actors' ids to names."""
    tried = table.store.tallies.at(door.id, list(names), _TALLIES, unseen=table.is_gm)
    tallies = [
        Tally(names[actor_id], way, known.attempts, known.fp_spent)
        for actor_id, way, tries in tried
        if (known := known_tries(table, door, actor_id, way, tries)).attempts
    ]
    known_strength = door.belongs_to_gm and knows_strength(table, door)
    return DoorStatus(
        door=door.title,
        description=strength(table, door) if known_strength else None,
        state=door.state if table.is_gm else door.last_seen_state,
        current=door.id == table.state.current_door and in_reach(table, door),
        unseen=not party_knows(table, door),
        tallies=tuple(sorted(tallies, key=lambda tally: (tally.who, tally.way))),
    )
