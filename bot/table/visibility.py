"""Who may see what. Only this module makes a `PlayerView`.

Every match on a record is exhaustive, so a new kind fails the type check until it has a view.
"""

from dataclasses import replace
from typing import assert_never

from msgspec import structs

from bot.model.doors import Door, DoorState, describe_for
from bot.model.records import AttemptRecord, Entry, Record, RoomRecord, Tries, Visibility
from bot.model.results import PreparedDoor, Tally
from bot.model.rolls import (
    ChanceCheck,
    Check,
    CheckResult,
    DiceRoll,
    Everyday,
    HiddenRoll,
    PartyCheck,
    QuickContest,
)
from bot.model.searches import HiddenSearch, OpenSearch, Search
from bot.model.views import (
    DoorLeft,
    DoorShown,
    FatigueChange,
    GmView,
    Notice,
    PlayerView,
    Revealed,
    RoomShown,
    View,
)
from bot.model.ways import (
    AttemptResult,
    AttemptView,
    Bashed,
    DisarmTried,
    FeatTried,
    Forced,
    HiddenFeat,
    OpenTried,
    OutcomeAlone,
    OwnSide,
    Picked,
    SecretDoorFeat,
    SecretDoorForce,
    WayKey,
)
from bot.store.people import Actor
from bot.table.doors import door_handle
from bot.table.table import Table
from rules.gurps import Fatigue


class _PlayerView(PlayerView):
    def __init__(self, content: View) -> None:
        self._content = content

    @property
    def content(self) -> View:
        return self._content


# An entry


def for_players(entry: Entry) -> PlayerView | None:
    """Return an entry as the table may see it, or None if the table must not know of it."""
    content = _seen_by_players(entry)
    return None if content is None else _PlayerView(content)


def for_gms(record: Record) -> GmView:
    if isinstance(record, AttemptRecord):
        return GmView(AttemptView(record.verdict, record.result))
    if isinstance(record, RoomRecord):
        return GmView(structs.replace(_room_without_its_name(record), room=record.room))
    return GmView(record)


def _seen_by_players(entry: Entry) -> View | None:
    if entry.revealed is Revealed.DOOR:
        return _rolled_openly(entry.record, strength_revealed=True)
    if entry.revealed is Revealed.ROLL or entry.visibility is Visibility.OPEN:
        return _rolled_openly(entry.record, strength_revealed=False)
    if entry.revealed is Revealed.RESULT:
        return _without_its_level(entry.record)
    if entry.visibility is Visibility.SCREENED:
        return _rolled_hidden(entry.record)
    return None


def _rolled_openly(record: Record, *, strength_revealed: bool) -> View:
    """Return the players' view of a record that was not hidden, or has been revealed."""
    match record:
        case AttemptRecord():
            result = _without_npcs_fatigue(record)
            strength_is_secret = record.secret and not strength_revealed
            # A search's finds are secret, however well its door is known.
            if strength_is_secret or isinstance(result, Search):
                return AttemptView(record.verdict, _own_side(result))
            return AttemptView(record.verdict, result)
        case Search():
            return _search_without_finds(record)
        case RoomRecord():
            return _room_without_its_name(record)
        case PartyCheck():
            return structs.replace(record, skipped=())
        case DiceRoll() | Check() | ChanceCheck() | QuickContest():
            return record
    if isinstance(record, Notice):
        return record
    assert_never(record)


def _rolled_hidden(record: Record) -> View | None:
    """Return the players' view of a hidden roll by one of them: that it was made, and no dice."""
    match record:
        case AttemptRecord():
            return AttemptView(record.verdict, _outcome_alone(record.result))
        case Search():
            return _search_without_dice(record)
        case Check() | ChanceCheck():
            return HiddenRoll(record.who, record.label or record.trait)
        case DiceRoll() | QuickContest():
            return HiddenRoll(record.who, record.label)
    if isinstance(record, PartyCheck | RoomRecord | Notice):
        return None
    assert_never(record)


def _own_side(result: AttemptResult) -> OwnSide:
    """Return an attempt without all that depends on its door, but for what bystanders see."""
    match result:
        case Forced(attempt=made):
            return SecretDoorForce(
                seen=result.seen,
                approach=made.approach,
                score=result.score,
                faces=made.faces,
                effort=made.effort,
                will_roll=made.will_roll,
                stronger_helper=result.stronger_helper,
            )
        case FeatTried():
            return SecretDoorFeat(result.strength)
        case Picked() | Bashed():
            return result.own
        case Search():
            return _search_without_finds(result)
        case OpenTried() | DisarmTried():
            return result
    assert_never(result)


def _outcome_alone(result: AttemptResult) -> OutcomeAlone:
    """Return an attempt without its dice, and without anything about its door."""
    match result:
        case Forced() | DisarmTried():
            return result.seen
        case FeatTried():
            return HiddenFeat()
        case Picked() | Bashed():
            return result.own.seen
        case Search():
            return _search_without_dice(result)
        case OpenTried():
            return result
    assert_never(result)


def _without_npcs_fatigue(record: AttemptRecord) -> AttemptResult:
    """Return an attempt's result, less the FP that it left to a GM's character."""
    result = record.result
    if not (record.npc and isinstance(result, Forced)):
        return result
    # That a creature never tires shows anyway, in what its tries cost.
    unknown = Fatigue(maximum=0) if result.attempt.fatigue.tireless else Fatigue()
    return structs.replace(result, attempt=replace(result.attempt, fatigue=unknown))


def _search_without_finds(search: Search) -> OpenSearch:
    return OpenSearch(
        searchers=search.searchers,
        party=search.party,
        purpose=search.purpose,
        judged=not search.refereed,
        door=search.door,
    )


def _search_without_dice(search: Search) -> HiddenSearch:
    return HiddenSearch(search.searchers[0].who, search.purpose)


def _room_without_its_name(record: RoomRecord) -> RoomShown:
    return RoomShown(
        doors=record.names,
        more=record.more,
        text=record.text,
        outside=record.outside,
        open=record.open,
        came_by=record.came_by,
        again=record.again,
        passage=record.passage,
    )


def _without_its_level(record: Record) -> CheckResult | None:
    """Return a check's dice and verdict alone, or None if the record is no check."""
    if isinstance(record, Check):
        return CheckResult(record.who, record.label, record.roll.faces, record.roll.success)
    if isinstance(record, ChanceCheck):
        return CheckResult(record.who, record.label, (record.roll.face,), record.roll.success)
    return None


# What an entry still hides


def may_have_secret(entry: Entry) -> bool:
    """Return whether a GM may have more to see of an entry.

    Players can tell this from the **GM view** button, so no secret bears on the answer.
    """
    if entry.visibility is not Visibility.OPEN:
        return True
    if entry.search and entry.search.refereed:
        return True
    record = entry.record
    return isinstance(record, AttemptRecord) and (record.secret or record.watched or record.npc)


def still_has_secret(entry: Entry) -> bool:
    """Return whether a GM really does see more of an entry than the table does."""
    if entry.monsters or entry.trap:
        return True
    if entry.search:
        return entry.search.refereed
    if isinstance(entry.record, RoomRecord):  # The log's line has its name, and there is no more.
        return False
    return _seen_by_players(entry) != for_gms(entry.record).content


def possible_reveals(entry: Entry) -> tuple[Revealed, ...]:
    """Return the reveals that would show the table more of an entry."""
    record = entry.record
    reveals = []
    was_hidden = entry.visibility is not Visibility.OPEN
    can_be_shown = isinstance(record, AttemptRecord | Search | Everyday | FatigueChange | DoorLeft)
    if was_hidden and can_be_shown:
        if entry.revealed in (Revealed.NO, Revealed.RESULT):
            reveals.append(Revealed.ROLL)
        if entry.revealed is Revealed.NO and _without_its_level(record):
            reveals.append(Revealed.RESULT)
    tells_of_strength = isinstance(record, AttemptRecord) and record.secret and not entry.search
    if tells_of_strength and entry.revealed is not Revealed.DOOR:
        reveals.append(Revealed.DOOR)
    return tuple(reveals)


# A door


def knows_strength(table: Table, door: Door) -> bool:
    return table.is_gm or not door.spec.secret


def strength_in_words(table: Table, door: Door) -> str:
    """Describe a door's strength, secret or not: in the table's system, or as it was typed."""
    if not door.name:
        return door.spec.kind
    return describe_for(table.settings.system, door)


def door_for_players(table: Table, door: Door, who: str | None = None) -> DoorShown:
    """Return a door as players may see it, with its strength only if that is no secret."""
    return DoorShown(
        door=door.title,
        description=None if door.spec.secret else strength_in_words(table, door),
        open=door.last_seen_state is DoorState.OPEN,
        who=who,
    )


def view_of_door(table: Table, door: Door) -> PlayerView:
    """Return a door that the party knows of, as it stands now, for the top of its card."""
    return _PlayerView(door_for_players(table, door))


def door_for_gms(table: Table, door: Door) -> PreparedDoor:
    description = strength_in_words(table, door) if door.belongs_to_gm else ""
    return PreparedDoor(door, description, handle=door_handle(table, door.id))


# An actor's fatigue and tries, which would give away a GM's hidden rolls


def known_fatigue(table: Table, actor: Actor) -> Fatigue:
    return actor.fatigue if table.is_gm else _fatigue_in_sight(table, actor)


def known_tries(table: Table, door: Door, actor_id: int, way: WayKey, tries: Tries) -> Tries:
    """Return an actor's `tries` at a door as the caller may know them."""
    return tries if table.is_gm else _tries_in_sight(table, door, actor_id, way, tries)


def forcer_for_players(table: Table, door: Door, actor: Actor, way: WayKey, tries: Tries) -> Tally:
    """Return one line of a door's tally as players may see it, whoever is calling."""
    seen = _tries_in_sight(table, door, actor.id, way, tries)
    fatigue = _fatigue_in_sight(table, actor)
    return Tally(actor.name, way, seen.attempts, seen.fp_spent, tires=not fatigue.tireless)


def _fatigue_in_sight(table: Table, actor: Actor) -> Fatigue:
    """Return an actor's fatigue as it stood before the GM's latest run of hidden rolls."""
    if not table.state.has_secrets:
        return actor.fatigue
    before = table.store.ledger.snapshot_before_unseen(actor.id)
    return before.fatigue if before else actor.fatigue


def _tries_in_sight(table: Table, door: Door, actor_id: int, way: WayKey, tries: Tries) -> Tries:
    """Return an actor's tries as they stood before the GM's latest run of hidden rolls."""
    if not table.state.has_secrets:
        return tries
    at = door.id, way, tries.first_entry
    before = table.store.ledger.snapshot_before_unseen(actor_id, at)
    return before.door.tries if before and before.door else tries
