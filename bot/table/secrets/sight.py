"""Who sees what of an entry. Every secret that is kept is kept here."""

from msgspec import structs

from bot.model.records import Entry, FeatRecord, ForceRecord, Record, Revealed, SearchRecord, Sight
from bot.model.rolls import Check, DiceRoll, HiddenRoll, PartyCheck, QuickContest
from bot.model.views import (
    FeatVerdict,
    ForceVerdict,
    HiddenSearch,
    OpenFeat,
    OpenForce,
    PartySearch,
    SecretDoorFeat,
    SecretDoorForce,
    View,
)
from rules.gurps import Outcome


def for_players(entry: Entry) -> View | None:
    if entry.revealed is Revealed.DOOR:
        return for_gms(entry.record)
    if entry.sight is Sight.OPEN or entry.revealed:
        return _rolled_openly(entry.record)
    return _rolled_hidden(entry.record) if entry.sight is Sight.SCREENED else None


def for_gms(record: Record) -> View:
    match record:
        case ForceRecord():
            return OpenForce(_force_verdict(record), record.attempt, record.earlier)
        case FeatRecord():
            verdict = _feat_verdict(record)
            return OpenFeat(
                verdict, record.strength, record.feat, record.modifier, record.roll, record.earlier
            )
        case SearchRecord():
            return record.report
    return record


def has_secret(entry: Entry) -> bool:
    """Whether a GM has more to see. Players can tell this, so it never depends on the dice."""
    match entry.record:
        case ForceRecord(watched=True) | ForceRecord(secret=True) | FeatRecord(secret=True):
            return True
        case SearchRecord(refereed=True):
            return True
    return entry.sight is not Sight.OPEN


def _rolled_openly(record: Record) -> View:
    match record:
        case ForceRecord(secret=True, attempt=attempt):
            return SecretDoorForce(
                _force_verdict(record),
                attempt.approach,
                attempt.faces,
                attempt.effort,
                attempt.will_roll,
                record.earlier,
            )
        case FeatRecord(secret=True):
            return SecretDoorFeat(_feat_verdict(record), record.strength)
        case SearchRecord(report=report) if report.party:
            return PartySearch(tuple(each.search for each in report.searches))
        case SearchRecord(report=report):
            return report.searches[0].search if record.refereed else report.searches[0]
        case PartyCheck():
            return structs.replace(record, skipped=())
    return for_gms(record)


def _rolled_hidden(record: Record) -> View:
    match record:
        case ForceRecord():
            return _force_verdict(record)
        case FeatRecord():
            return _feat_verdict(record)
        case SearchRecord():
            return HiddenSearch(record.report.searches[0].search.who)
        case Check():
            return HiddenRoll(record.who, record.label or record.trait)
        case DiceRoll() | QuickContest():
            return HiddenRoll(record.who, record.label)
    raise TypeError(f"A player cannot hide a {type(record).__name__}.")


def _force_verdict(record: ForceRecord) -> ForceVerdict:
    attempt = record.attempt
    return ForceVerdict(
        who=record.who,
        door=record.door,
        # Giving way would say that the door was only stuck, and that the roll failed.
        outcome=Outcome.OPENS if attempt.outcome.opened else attempt.outcome,
        attempts=record.attempts,
        fp_spent=record.fp_spent,
        fatigue=attempt.fatigue,
        ht_roll_due=attempt.effort is not None and attempt.effort.ht_roll_due,
    )


def _feat_verdict(record: FeatRecord) -> FeatVerdict:
    return FeatVerdict(record.who, record.door, record.roll.success, record.attempts)
