"""Reading runs on the event loop, so its work is bounded. Calls are counted, not time."""

import sys
from contextlib import suppress

import pytest

from bot.errors import Refusal
from bot.options.attempts import ForceOptions, OddsOptions
from bot.options.commands import SetOptions
from bot.options.doors import DoorOptions, SecretOptions
from bot.options.rolls.dice import CheckOptions, RollOptions
from bot.options.ways import SearchOptions
from bot.text import KeyedName, key, nearest
from rules import RulesError

NAMES = [KeyedName(name, key(name)) for name in (f"Hall {number}" for number in range(1000))]
MOST_CALLS = 50_000


def calls_to_read(kind, values):
    names = {name: NAMES for name, each in kind.declared.items() if callable(each.suggestions)}
    nearest("a", ["b"])  # Its import is no part of the work.
    calls, before = 0, sys.getprofile()

    def count(_frame, event, _arg):
        nonlocal calls
        calls += event == "call"

    sys.setprofile(count)
    try:
        with suppress(Refusal, RulesError):
            kind(values, names)
    finally:
        sys.setprofile(before)
    return calls


@pytest.mark.parametrize("kind", [OddsOptions, CheckOptions, DoorOptions, RollOptions])
@pytest.mark.parametrize(
    "words", ["my ", "hall ", "hevy, Grog, 12, ", "-2 vs ", "whisper 3d6 ", "d6 plus one "]
)
@pytest.mark.sampled(every=4)
def test_a_hostile_line_takes_few_calls(kind, words):
    options = list(kind.declared)
    for times in (3, 10, 20, 55, 100):
        for filled in (options[:1], options[-2:-1], options):
            assert calls_to_read(kind, dict.fromkeys(filled, words * times)) < MOST_CALLS


@pytest.mark.parametrize(
    ("kind", "text", "options"),
    [
        (
            ForceOptions,
            (
                "I try to force the door with my crowbar, st 14, forced entry +2, heavy lock and a "
                "light bar, extra effort +2, will 12, fp 11, motivated, -2, as Grog the Mighty"
            ),
            11,
        ),
        (
            SetOptions,
            (
                "Sir Grog st 14 dx 12 iq 10 ht 12 will 11 per 12 fp 12 lifting 2 skill +1 has "
                "a crowbar skills Lockpicking 14, Traps 13, Stealth 12, Climbing 11, Listen 2 in 6"
            ),
            12,
        ),
        (
            SearchOptions,
            (
                "I look behind the tapestry on the north wall and under the bed, and tap on all "
                "of the flagstones with my pole to see if any of them is hollow, int 14 wis 12 elf"
            ),
            4,
        ),
        (SecretOptions, "A target in the room works as a bonus to remove the lid. " * 17, 1),
    ],
    ids=["force", "set", "search", "secret"],
)
def test_a_long_line_that_is_meant_is_read(kind, text, options):
    assert len(kind({next(iter(kind.declared)): text}).given) == options
