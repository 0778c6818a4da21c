"""What players see of an everyday roll."""

from typing import assert_never

from msgspec import structs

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


def rolled_openly(record: Everyday) -> EverydayView:
    match record:
        case DiceRoll() | Check() | ChanceCheck() | QuickContest():
            return record
        case PartyCheck():
            return structs.replace(record, skipped=())
    assert_never(record)


def rolled_hidden(record: Everyday) -> HiddenRoll | None:
    match record:
        case Check() | ChanceCheck():
            return HiddenRoll(record.who, record.label or record.trait)
        case DiceRoll() | QuickContest():
            return HiddenRoll(record.who, record.label)
        case PartyCheck():
            return None
    assert_never(record)


def result_alone(record: Everyday) -> CheckResult | None:
    """None unless the roll has a level to keep secret."""
    match record:
        case Check(roll=roll):
            return CheckResult(record.who, record.label, roll.faces, roll.success)
        case ChanceCheck(roll=die):
            return CheckResult(record.who, record.label, (die.face,), die.success)
        case DiceRoll() | QuickContest() | PartyCheck():
            return None
    assert_never(record)
