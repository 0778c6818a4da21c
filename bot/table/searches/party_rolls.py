"""One secret roll for each of the players' characters."""

from collections.abc import Callable, Sequence

from msgspec import structs

from bot.characters.levels import FIND_TRAPS, HEARING, DoorSkill, skill_level
from bot.errors import Refusal
from bot.model import limits
from bot.model.doors import DoorState
from bot.model.params import Against, Name
from bot.model.records import Visibility
from bot.model.results import Outgoing
from bot.model.rolls import PartyCheck
from bot.model.searches import Search, SearchedDoor, SearchRoll, Source
from bot.model.settings import System
from bot.store.actors import Actor
from bot.store.doors import Door
from bot.table.doors.finding import current_door
from bot.table.people.party import party, refuse_bulky_sheets, within_bulk_limit
from bot.table.people.stats import sheet_of
from bot.table.people.traits import names_on
from bot.table.people.who import is_party, several_named, with_characters
from bot.table.rolls.checks import nobody_can_roll, party_check
from bot.table.screen import publish
from bot.table.searches import judging
from bot.table.searches.searching import gurps_roll, search_the_room
from bot.table.table import Table
from bot.table.ways.way import system_at
from bot.text import either, key, quote
from rules.oldschool import Method

_AT_A_DOOR: dict[str | None, DoorSkill] = {"listen": HEARING, "traps": FIND_TRAPS}


def party_roll(table: Table, against: Against, modifier: int, who: Name | None) -> Outgoing:
    """Make a hidden check or search for each character that `who` names, or the party."""
    table.require_gm()
    if against.words:
        raise Refusal(
            f"{quote(against.words)} is not understood there. Name characters with `who`."
        )
    actors = (
        several_named(table, who)
        if who and not is_party(who)
        else with_characters(table, party(table))
    )
    if not actors:
        raise Refusal(
            "No player has a character at this table yet. They join with `/character set`."
        )
    refuse_bulky_sheets(actors)
    asked = key(against.name) if against.level is None else None
    door = current_door(table, Visibility.UNSEEN) if asked in _AT_A_DOOR else None
    if door and door.state is DoorState.SHUT:
        made = _at_door(table, actors, door, _AT_A_DOOR[asked], modifier + against.modifier)
        return publish(table, table.add_entry(made, Visibility.UNSEEN, door=door), door)
    record: Search | PartyCheck
    if asked in ("search", "wisdom"):
        record = _search(table, actors, modifier + against.modifier, wisdom_test=asked == "wisdom")
    else:
        record = party_check(table, actors, against, modifier)
    return publish(table, table.add_entry(record, Visibility.UNSEEN))


def roll_names(table: Table) -> list[str]:
    """Return what autocomplete offers for a party roll."""
    if table.settings.system is System.PERCENTILE:
        return ["listen", "traps", "search", "wisdom"]
    members = with_characters(table, party(table)[: limits.AT_ONCE])
    traits = names_on(sheet_of(actor) for actor in within_bulk_limit(members))
    # Plain `search` is a search of the room, and `traps` of a door.
    traits = [f"{name} skill" if key(name) in ("search", "traps") else name for name in traits]
    return list(dict.fromkeys(["Per", "Will", "listen", "traps", "search", "wisdom", *traits]))


def _at_door(
    table: Table, actors: list[Actor], door: Door, skill: DoorSkill, modifier: int
) -> Search:
    """Have each actor who is able to listen at a door, or check it for traps."""
    system, source = system_at(table, door), Source.SOUND if skill is HEARING else Source.TRAP

    def roll(actor: Actor) -> SearchRoll | None:
        level = skill_level(sheet_of(actor), skill, system)
        return judging.roll_at_door(table, actor, level, system, modifier)

    rolled, skipped = _roll_each(table, actors, roll, [skill.name])
    made = judging.judge(table, rolled, [judging.sought_at(door, source)], source)
    at = SearchedDoor(door.title, source)
    return structs.replace(made, party=True, skipped=skipped, wanted=(skill.name,), door=at)


def _search(table: Table, actors: list[Actor], modifier: int, *, wisdom_test: bool) -> Search:
    """Search the room with each actor, as `/search` would. A Wisdom Test needs a Wisdom."""

    def roll(actor: Actor) -> SearchRoll | None:
        stats = sheet_of(actor, lists=False)
        if not wisdom_test:
            by_gurps = gurps_roll(table, actor, modifier)
            method = table.settings.method
            return by_gurps or judging.old_school_roll(table, actor, stats, method, modifier)
        if stats.wisdom is None:
            return None
        return judging.old_school_roll(table, actor, stats, Method.TEST, modifier)

    wanted = ("wisdom",) if wisdom_test else ()
    rolled, skipped = _roll_each(table, actors, roll, wanted)
    made = search_the_room(table, rolled)
    return structs.replace(made, party=True, skipped=skipped, wanted=wanted)


def _roll_each(
    table: Table,
    actors: list[Actor],
    roll: Callable[[Actor], SearchRoll | None],
    wanted: Sequence[str],
) -> tuple[list[tuple[Actor, SearchRoll]], tuple[str, ...]]:
    """Return the actors' rolls, and the names of those who are down or lack the `wanted` stats."""
    rolled, skipped = [], []
    for actor in actors:
        if actor.condition:
            skipped.append(f"{actor.name} ({actor.condition})")
        elif made := roll(actor):
            table.store.actors.save(actor)  # A find is stored under their id.
            rolled.append((actor, made))
        else:
            skipped.append(actor.name)
    if not rolled:
        raise Refusal(nobody_can_roll(either(wanted) if wanted else "a search", skipped))
    return rolled, tuple(skipped)
