"""Searching a room: one roll each, judged against all that is still to be found there."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from bot.characters.levels import GurpsLevels
from bot.errors import Refusal
from bot.model import limits
from bot.model.params import RollParams
from bot.model.records import RoomRecord
from bot.model.results import Outgoing
from bot.model.searches import ROOMLESS, Search, SearchRoll, Source
from bot.model.settings import System
from bot.model.sheet import SEARCHING, Sheet
from bot.store.actors import Actor
from bot.table import live
from bot.table.doors.access import in_reach
from bot.table.people.actors import actor_for_roll, save_actor, unknown_actor_message
from bot.table.people.stats import remember, sheet_of
from bot.table.screen import publish
from bot.table.searches import judging
from bot.table.searches.judging import Findable
from bot.table.table import STALE, Table
from rules.gurps.forcing import refuse_if_down
from rules.oldschool import Method

_GURPS_SKILLS = (("Vision", None), ("Observation", None), ("Search", None), ("Traps", "Per"))

_DOUBLE_PRESS = 5  # Seconds.


def search(
    table: Table, params: RollParams, method: Method | None, target: int | None, purpose: str
) -> Outgoing:
    """Have one character search the party's room, and publish the roll."""
    circumstances = method is not None or target is not None
    if circumstances and table.seats and not table.is_gm:
        raise Refusal("With a GM seated, a search's `target` and `method` are theirs to set.")
    visibility = table.visibility(params.hidden, by_default=True)
    actor = actor_for_roll(table, params, visibility)
    refuse_if_down(actor.fatigue)
    remember(table, actor, params.stats, SEARCHING)
    stats = sheet_of(actor, params.stats, lists=False)
    if actor.stranger and stats.intelligence is None and stats.wisdom is None:
        raise Refusal(unknown_actor_message(table, actor, "`intelligence` or `wisdom`"))
    save_actor(table, actor, visibility)
    old_school = circumstances or params.stats != Sheet()
    rolled = None if old_school else gurps_roll(table, actor, params.modifier)
    if rolled is None:
        method = method or table.settings.method
        rolled = judging.old_school_roll(table, actor, stats, method, params.modifier, target)
    made = search_the_room(table, [(actor, rolled)], target_typed=target is not None)
    entry = table.add_entry(structs.replace(made, purpose=purpose), visibility, actor=actor)
    return publish(table, entry, discreet=circumstances)


def search_from_card(table: Table, ref: int, shown: int) -> Outgoing:
    """Have the presser search the room on a card that covered `shown` searches, and redraw it."""
    room = table.visible_entry(ref)
    if not isinstance(room.record, RoomRecord) or not table.in_this_game(room):
        raise Refusal(STALE)
    if room.id < table.state.arrived:
        raise Refusal("The party has moved on from there. `/search` searches where it is now.")
    caller = table.caller
    cards = table.store.cards
    not_shown = cards.count_searches_since(room) - shown
    since = cards.searches_since(room, most=min(max(not_shown, 0), limits.AT_ONCE))
    own_times = [entry.at for entry in since if entry.user_id == caller.user_id]
    if own_times and caller.at - max(own_times) < _DOUBLE_PRESS:
        raise Refusal("You have just searched here, so that second press was not counted.")
    outgoing = search(table, RollParams(), None, None, "")
    return replace(outgoing, public=live.room_card(table, room)) if outgoing.public else outgoing


def gurps_roll(table: Table, actor: Actor, modifier: int) -> SearchRoll | None:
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
    best = max(levels, key=lambda each: each.level if isinstance(each.level, int) else 0)
    return judging.skill_roll(table, actor, best, modifier)


def search_the_room(
    table: Table, searchers: Sequence[tuple[Actor, SearchRoll]], *, target_typed: bool = False
) -> Search:
    """Judge the searchers' rolls against all that is still to be found where the party is."""
    return judging.judge(table, searchers, _unfound(table), target_typed=target_typed)


def _unfound(table: Table) -> list[Findable]:
    """Return the roomless secret, and the room's concealed doors and secrets, if not yet found."""
    here, room, store = table.state.feature, table.state.room, table.store
    things = [Findable(Source.HERE, here, ROOMLESS)] if here and not here.found else []
    if room is None:
        return things
    for door in store.doors.in_room(table.id, room):
        spec = door.spec
        if door.unfound:
            things.append(
                Findable.at_door(Source.DOOR, door.id, door.title, spec.concealed, spec.works)
            )
        elif spec.opening and in_reach(table, door) and door.trap and not door.condition.trap_told:
            # An opening has no **Check for traps**.
            things.append(judging.sought_at(door, Source.TRAP))
    hidden = store.features.in_room(table.id, room)
    return things + [
        Findable(Source.FEATURE, each.feature, each.id) for each in hidden if not each.feature.found
    ]
