"""Searching a room, and the GM's secret roll for each of the party."""

from dataclasses import replace

from msgspec import structs

from bot.errors import Refusal
from bot.model import limits
from bot.model.doors import Door, DoorState
from bot.model.params import Against, Name, RollParams
from bot.model.records import RoomRecord, Visibility
from bot.model.results import Outgoing
from bot.model.rolls import PartyCheck
from bot.model.searches import ROOMLESS, Search, SearchedDoor, SearchRoll, Source
from bot.model.settings import System
from bot.model.sheet import SEARCHING, Sheet
from bot.model.traits import FIND_TRAPS, HEARING, GurpsLevels, skill_level
from bot.store.people import Actor
from bot.table import judging, live
from bot.table.actors import (
    actor_for,
    is_party,
    party,
    save_actor,
    several_named,
    unknown_actor_message,
    with_characters,
)
from bot.table.doors import in_reach
from bot.table.judging import Findable
from bot.table.publishing import publish
from bot.table.stats import names_on, refuse_bulky_sheets, remember, sheet_of, within_bulk_limit
from bot.table.table import STALE, Table
from bot.table.use_cases.rolls import nobody_can_roll, party_check
from bot.table.ways.way import system_at
from bot.table.which_door import current_door
from bot.text import key, quote
from rules.oldschool import Method

_GURPS_SKILLS = (("Vision", None), ("Observation", None), ("Search", None), ("Traps", "Per"))
_AT_A_DOOR = {"listen": HEARING, "traps": FIND_TRAPS}
_DOUBLE_PRESS = 5  # Seconds.


def search(
    table: Table, params: RollParams, method: Method | None, target: int | None, purpose: str
) -> Outgoing:
    """Have one character search the party's room, and publish the roll."""
    sets_difficulty = method is not None or target is not None
    if sets_difficulty and table.seats and not table.is_gm:
        raise Refusal("With a GM seated, a search's `target` and `method` are theirs to set.")
    visibility = table.visibility(params.hidden, by_default=True)
    actor = actor_for(table, params.character, visibility, newcomer=params.stats != Sheet())
    actor.fatigue.refuse_if_down()
    remember(table, actor, params.stats, SEARCHING)
    stats = sheet_of(actor, params.stats, lists=False)
    if actor.stranger and stats.intelligence is None and stats.wisdom is None:
        raise Refusal(unknown_actor_message(table, actor, "`intelligence` or `wisdom`"))
    save_actor(table, actor, visibility)

    old_school = sets_difficulty or params.stats != Sheet()
    rolled = None if old_school else _gurps_roll(table, actor, params.modifier)
    if rolled is None:
        method = method or table.settings.method
        rolled = judging.old_school_roll(table, actor, stats, method, params.modifier, target)
    made = judging.judge(table, [(actor, rolled)], _unfound(table), target_typed=target is not None)
    entry = table.add_entry(structs.replace(made, purpose=purpose), visibility, actor=actor)
    return publish(table, entry)


def search_from_card(table: Table, ref: int, shown: int) -> Outgoing:
    """Have the presser search the room on a card that covered `shown` searches, and redraw it."""
    room = table.visible_entry(ref)
    if not isinstance(room.record, RoomRecord) or not table.in_this_game(room):
        raise Refusal(STALE)
    if room.id < table.state.arrived:
        raise Refusal("The party has moved on from there. `/search` searches where it is now.")
    caller = table.caller
    # A search that the pressed card did not yet show may be the first half of a double tap.
    not_shown = max(table.store.ledger.count_searches_since(room) - shown, 0)
    since = table.store.ledger.searches_since(room, most=min(not_shown, limits.AT_ONCE))
    own_times = [entry.at for entry in since if entry.user_id == caller.user_id]
    if own_times and caller.at - max(own_times) < _DOUBLE_PRESS:
        raise Refusal("You have just searched here, so that second press was not counted.")
    outgoing = search(table, RollParams(), method=None, target=None, purpose="")
    return replace(outgoing, public=live.room_card(table, room)) if outgoing.public else outgoing


def _gurps_roll(table: Table, actor: Actor, modifier: int) -> SearchRoll | None:
    """Roll a character's best GURPS searching skill.

    It returns None at an old-school table, and for a character with old-school stats or no Per.
    """
    sheet = sheet_of(actor)
    if table.settings.system is not System.GURPS or sheet.old_school:
        return None
    known = GurpsLevels(sheet)
    if known.of("Per") is None:
        return None
    levels = filter(None, (known.of(*skill) for skill in _GURPS_SKILLS))
    best = max(levels, key=lambda skill: skill.level if isinstance(skill.level, int) else 0)
    return judging.skill_roll(table, actor, best, modifier)


def _unfound(table: Table) -> list[Findable]:
    """Return the roomless secret, and the room's concealed doors and secrets, if not yet found."""
    things = []
    roomless = table.state.feature
    if roomless and not roomless.found:
        things.append(Findable(Source.HERE, roomless, ROOMLESS))
    room = table.state.room
    if room is None:
        return things
    for door in table.store.doors.in_room(table.id, room):
        has_untold_trap = door.trap and not door.condition.trap_told
        if door.unfound:
            things.append(judging.sought_at(door, Source.DOOR))
        elif has_untold_trap and door.spec.opening and in_reach(table, door):
            # An opening has no **Check for traps**.
            things.append(judging.sought_at(door, Source.TRAP))
    things.extend(
        Findable(Source.FEATURE, secret.feature, secret.id)
        for secret in table.store.features.in_room(table.id, room)
        if not secret.feature.found
    )
    return things


def party_roll(table: Table, against: Against, modifier: int, who: Name | None) -> Outgoing:
    """Make a hidden check or search for each character that `who` names, or the party."""
    table.require_gm()
    if against.words:
        raise Refusal(
            f"{quote(against.words)} is not understood there. Name characters with `who`."
        )
    if who is None or is_party(who):
        actors = with_characters(table, party(table))
    else:
        actors = several_named(table, who)
    if not actors:
        raise Refusal(
            "No player has a character at this table yet. They join with `/character set`."
        )
    refuse_bulky_sheets(actors)

    asked = key(against.name) if against.level is None else ""
    door = current_door(table, Visibility.UNSEEN) if asked in _AT_A_DOOR else None
    if door and door.state is not DoorState.SHUT:
        door = None
    record: Search | PartyCheck
    if door or asked in ("search", "wisdom"):
        record = _party_search(table, actors, asked, door, modifier + against.modifier)
    else:
        record = party_check(table, actors, against, modifier)
    return publish(table, table.add_entry(record, Visibility.UNSEEN, door=door), door)


def _party_search(
    table: Table, actors: list[Actor], asked: str, door: Door | None, modifier: int
) -> Search:
    """Have each actor who is able listen at `door`, check it for traps, or search the room."""
    rolled = []
    skipped = []
    for actor in actors:
        if actor.condition:
            skipped.append(f"{actor.name} ({actor.condition})")
        elif made := _members_roll(table, actor, asked, door, modifier):
            table.store.actors.save(actor)  # A find is stored under their id.
            rolled.append((actor, made))
        else:
            skipped.append(actor.name)
    stat = _AT_A_DOOR[asked].name if door else asked
    if not rolled:
        raise Refusal(nobody_can_roll(quote(stat), skipped))
    if door:
        source = Source.SOUND if asked == "listen" else Source.TRAP
        judged = judging.judge(table, rolled, [judging.sought_at(door, source)], source)
        judged = structs.replace(judged, door=SearchedDoor(door.title, source))
    else:
        judged = judging.judge(table, rolled, _unfound(table))
    wanted = () if asked == "search" else (stat,)
    return structs.replace(judged, party=True, skipped=tuple(skipped), wanted=wanted)


def _members_roll(
    table: Table, actor: Actor, asked: str, door: Door | None, modifier: int
) -> SearchRoll | None:
    """Make one actor's roll of a party's search, or return None if they lack the stat."""
    if door:
        system = system_at(table, door)
        level = skill_level(sheet_of(actor), _AT_A_DOOR[asked], system)
        return judging.roll_at_door(table, actor, level, system, modifier)
    stats = sheet_of(actor, lists=False)
    if asked == "search":
        by_gurps = _gurps_roll(table, actor, modifier)
        method = table.settings.method
        return by_gurps or judging.old_school_roll(table, actor, stats, method, modifier)
    if stats.wisdom is None:
        return None
    return judging.old_school_roll(table, actor, stats, Method.TEST, modifier)


def roll_names(table: Table) -> list[str]:
    if table.settings.system is System.PERCENTILE:
        return ["listen", "traps", "search", "wisdom"]
    members = with_characters(table, party(table)[: limits.AT_ONCE])
    traits = names_on(sheet_of(actor) for actor in within_bulk_limit(members))
    # Plain `search` is a search of the room, and `traps` of a door.
    traits = [f"{name} skill" if key(name) in ("search", "traps") else name for name in traits]
    return list(dict.fromkeys(["Per", "Will", "listen", "traps", "search", "wisdom", *traits]))
