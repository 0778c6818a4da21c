"""Who may see what. Only this module makes a `PlayerView`.

Every match here is exhaustive, so a new kind of record fails the type check.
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
    EverydayView,
    HiddenRoll,
    PartyCheck,
    QuickContest,
)
from bot.model.searches import Search
from bot.model.views import DoorShown, GmView, Notice, PlayerView, Revealed, RoomShown, View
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
from bot.table import judging
from bot.table.table import Table
from bot.text import stamped
from rules.gurps import Fatigue


class _PlayerView(PlayerView):
    def __init__(self, content: View) -> None:
        self._content = content

    @property
    def content(self) -> View:
        return self._content


def for_players(entry: Entry) -> PlayerView | None:
    """An entry as the table may see it, or None if the table must not know of it."""
    content = _seen_by_players(entry)
    return None if content is None else _PlayerView(content)


def _seen_by_players(entry: Entry) -> View | None:
    """What players may see of an entry, given how it was hidden and revealed, or None."""
    match entry.revealed, entry.visibility:
        case Revealed.DOOR, _:
            return _rolled_openly(entry.record, strength_known=True)
        case (Revealed.ROLL, _) | (_, Visibility.OPEN):
            return _rolled_openly(entry.record)
        case Revealed.RESULT, _:
            return result_alone(entry.record)
        case _, Visibility.SCREENED:
            return _rolled_hidden(entry.record)
        case _:
            return None


def for_gms(record: Record) -> GmView:
    """A record with all its secrets."""
    if isinstance(record, AttemptRecord):
        return GmView(AttemptView(record.verdict, record.result))
    if isinstance(record, RoomRecord):
        return GmView(structs.replace(_room_shown(record), room=record.room))
    return GmView(record)


def result_alone(record: Record) -> View | None:
    """A check's dice and verdict without its level, or None if the record is no check."""
    return _check_result(record) if isinstance(record, Everyday) else None


def _rolled_openly(record: Record, *, strength_known: bool = False) -> View:
    """The players' view of a record that was not hidden, or has been revealed."""
    if isinstance(record, AttemptRecord):
        result = _without_npcs_fatigue(record)
        strength_is_secret = record.secret and not strength_known
        # A search's finds are secret, however well its door is known.
        if strength_is_secret or isinstance(result, Search):
            return AttemptView(record.verdict, _own_side(result))
        return AttemptView(record.verdict, result)
    if isinstance(record, Search):
        return judging.rolled_openly(record)
    if isinstance(record, RoomRecord):
        return _room_shown(record)
    if isinstance(record, Everyday):
        return _everyday_openly(record)
    if isinstance(record, Notice):
        return record
    assert_never(record)


def _room_shown(record: RoomRecord) -> RoomShown:
    """The players' view of their arrival in a room, which lacks its name."""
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


def _rolled_hidden(record: Record) -> View | None:
    """The players' view of a hidden roll by one of them: that it was made, and no dice."""
    if isinstance(record, AttemptRecord):
        return AttemptView(record.verdict, _outcome_alone(record.result))
    if isinstance(record, Search):
        return judging.rolled_hidden(record)
    if isinstance(record, Everyday):
        return _everyday_hidden(record)
    if isinstance(record, RoomRecord | Notice):
        return None
    assert_never(record)


def _without_npcs_fatigue(record: AttemptRecord) -> AttemptResult:
    """An attempt's result, less the FP that it left to a GM's character."""
    result = record.result
    if not (record.npc and isinstance(result, Forced)):
        return result
    # That a creature never tires shows anyway, in what its tries cost.
    unknown = Fatigue(maximum=0) if result.attempt.fatigue.tireless else Fatigue()
    return structs.replace(result, attempt=replace(result.attempt, fatigue=unknown))


def _own_side(result: AttemptResult) -> OwnSide:
    """An attempt without anything that depends on its door, except what bystanders see happen."""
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
            return judging.rolled_openly(result)
        case OpenTried() | DisarmTried():
            return result
    assert_never(result)


def _outcome_alone(result: AttemptResult) -> OutcomeAlone:
    """An attempt without its dice, and without anything about its door."""
    match result:
        case Forced() | DisarmTried():
            return result.seen
        case FeatTried():
            return HiddenFeat()
        case Picked() | Bashed():
            return result.own.seen
        case Search():
            return judging.rolled_hidden(result)
        case OpenTried():
            return result
    assert_never(result)


def may_have_secret(entry: Entry) -> bool:
    """Whether a GM may have more to see of an entry.

    Players can tell this from the **GM view** button, so no secret bears on the answer.
    """
    record, search = entry.record, entry.search
    if entry.visibility is not Visibility.OPEN or (search and search.refereed):
        return True
    return isinstance(record, AttemptRecord) and (record.secret or record.watched or record.npc)


def still_has_secret(entry: Entry) -> bool:
    """Whether a GM really does see more of an entry than the table does."""
    if entry.monsters or entry.trap:
        return True
    if search := entry.search:
        return search.refereed
    if isinstance(entry.record, RoomRecord):  # The log's line has its name, and there is no more.
        return False
    return _seen_by_players(entry) != for_gms(entry.record).content


def knows_strength(table: Table, door: Door) -> bool:
    """Whether the caller may know how strong a door is."""
    return table.is_gm or not door.spec.secret


def strength(table: Table, door: Door) -> str:
    """A door's strength in words: in the table's system, or as it was typed."""
    if not door.name:
        return door.spec.kind
    return describe_for(table.settings.system, door.spec, door.condition)


def door_for_players(table: Table, door: Door, who: str | None = None) -> DoorShown:
    """A door as players may see it, with its strength only if that is no secret."""
    description = None if door.spec.secret else strength(table, door)
    return DoorShown(door.title, description, door.last_seen_state is DoorState.OPEN, who)


def view_of_door(table: Table, door: Door) -> PlayerView:
    """A door that the party knows of, as it stands now, for the top of its card."""
    return _PlayerView(door_for_players(table, door))


def door_for_gms(table: Table, door: Door) -> PreparedDoor:
    """A door with all its secrets."""
    description = strength(table, door) if door.belongs_to_gm else ""
    return PreparedDoor(door, description, handle=stamped(door.id, table.state.imported))


def known_fatigue(table: Table, actor: Actor) -> Fatigue:
    """An actor's fatigue, without the cost of the GM's hidden rolls unless the caller is a GM."""
    return actor.fatigue if table.is_gm else _fatigue_in_sight(table, actor)


def _fatigue_in_sight(table: Table, actor: Actor) -> Fatigue:
    """An actor's fatigue, as it stood before the GM's latest run of hidden rolls."""
    if not table.state.has_secrets:
        return actor.fatigue
    before = table.store.ledger.snapshot_before_unseen(actor.id)
    return before.fatigue if before else actor.fatigue


def known_tries(table: Table, door: Door, actor_id: int, way: WayKey, tries: Tries) -> Tries:
    """An actor's tries at a door as the caller may know them. A GM gets `tries`."""
    return tries if table.is_gm else _tries_in_sight(table, door, actor_id, way, tries)


def _tries_in_sight(table: Table, door: Door, actor_id: int, way: WayKey, tries: Tries) -> Tries:
    """An actor's tries at a door, as they stood before the GM's latest run of hidden rolls."""
    if not table.state.has_secrets:
        return tries
    at = door.id, way, tries.first_entry
    before = table.store.ledger.snapshot_before_unseen(actor_id, at)
    return before.door.tries if before and before.door else tries


def forcer_for_players(table: Table, door: Door, actor: Actor, way: WayKey, tries: Tries) -> Tally:
    """One line of a door's tally, in which no hidden roll of a GM's counts, whoever is calling."""
    seen = _tries_in_sight(table, door, actor.id, way, tries)
    fatigue = _fatigue_in_sight(table, actor)
    return Tally(actor.name, way, seen.attempts, seen.fp_spent, tires=not fatigue.tireless)


def _everyday_openly(record: Everyday) -> EverydayView:
    """The players' view of an open everyday roll. A party roll does not say who was skipped."""
    match record:
        case DiceRoll() | Check() | ChanceCheck() | QuickContest():
            return record
        case PartyCheck():
            return structs.replace(record, skipped=())
    assert_never(record)


def _everyday_hidden(record: Everyday) -> HiddenRoll | None:
    """The players' view of a hidden everyday roll: who and what for, or None for a party roll."""
    match record:
        case Check() | ChanceCheck():
            return HiddenRoll(record.who, record.label or record.trait)
        case DiceRoll() | QuickContest():
            return HiddenRoll(record.who, record.label)
        case PartyCheck():
            return None
    assert_never(record)


def _check_result(record: Everyday) -> CheckResult | None:
    """A check's dice and verdict, or None if the roll has no level to keep secret."""
    match record:
        case Check(roll=roll):
            return CheckResult(record.who, record.label, roll.faces, roll.success)
        case ChanceCheck(roll=die):
            return CheckResult(record.who, record.label, (die.face,), die.success)
        case DiceRoll() | QuickContest() | PartyCheck():
            return None
    assert_never(record)
