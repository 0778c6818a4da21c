"""Exact odds of forcing a door, once or by trying until it can no longer be tried."""

from dataclasses import dataclass, replace
from fractions import Fraction

from rules import RulesError
from rules.gurps.fatigue import STEPS, Effort
from rules.gurps.forcing import Approach, Construction
from rules.gurps.success import BEST_TARGET, LOWEST_TARGET, critical_failure_chance, success_chance

_IRON_WILL = 20  # Stands in for an unknown Will when asking what is possible at all.


@dataclass(frozen=True, slots=True)
class Try:
    number: int
    target: int
    chance: Fraction
    """Of opening the door on this try, once it comes to that."""
    total: Fraction
    """Of the door being open after this try."""
    fp: int
    """Spent from now through this try."""


@dataclass(frozen=True, slots=True)
class Odds:
    tries: tuple[Try, ...]
    expected_fp: Fraction
    complete: bool
    """False if more tries are possible than were worked out."""

    @property
    def total(self) -> Fraction:
        return self.tries[-1].total if self.tries else Fraction(0)


def odds(
    approach: Approach, door: Construction, *, stuck_gives_way: bool = False, most: int = 50
) -> Odds:
    """The next `most` tries, without rest or Extra Effort, and with all that fatigue does."""
    approach.fatigue.refuse_if_down()
    tries: list[Try] = []
    still_trying = Fraction(1)  # The chance that the door is shut and the character on their feet.
    opened = Fraction(0)
    expected_fp = Fraction(0)
    fp = 0
    while still_trying and _can_try(approach, door):
        if len(tries) == most:
            return Odds(tuple(tries), expected_fp, complete=False)
        target = approach.target(door)
        stays_standing = _stays_standing(approach)
        opens = _opens(target, door, stuck_gives_way)

        tried = still_trying * stays_standing
        opened += tried * opens
        expected_fp += tried * approach.retry_cost
        fp += approach.retry_cost
        number = approach.earlier + 1
        tries.append(Try(number, target, chance=stays_standing * opens, total=opened, fp=fp))

        still_trying = tried * (1 - opens)
        fatigue = approach.fatigue.spend(approach.retry_cost)
        approach = replace(approach, fatigue=fatigue, earlier=number)
    return Odds(tuple(tries), expected_fp, complete=True)


@dataclass(frozen=True, slots=True)
class EffortOdds:
    gain: int
    will_target: int
    chance: Fraction
    """Of opening the door on this one attempt."""


def effort_odds(
    approach: Approach, door: Construction, effort: Effort, *, stuck_gives_way: bool = False
) -> EffortOdds:
    """Raises `RulesError` if the effort cannot be tried."""
    will_target = effort.will_target(approach.strength, approach.forcer.will, approach.fatigue)
    succeeds = success_chance(will_target)
    merely_fails = 1 - succeeds - critical_failure_chance(will_target)

    gain = effort.gain(approach.strength)
    target = approach.target(door)
    with_gain = succeeds * _opens(target + gain, door, stuck_gives_way)
    without_gain = merely_fails * _opens(target, door, stuck_gives_way)
    return EffortOdds(gain, will_target, _stays_standing(approach) * (with_gain + without_gain))


def best_effort(
    approach: Approach,
    door: Construction,
    *,
    motivated: bool = False,
    stuck_gives_way: bool = False,
) -> EffortOdds | None:
    """The gain most likely to open the door on this attempt. None if no gain helps."""
    best = None
    to_beat = odds(approach, door, stuck_gives_way=stuck_gives_way, most=1).total
    most_useful = BEST_TARGET - approach.target(door)
    gain = 0
    step = 0
    while gain < most_useful:
        # Within one step of the Will penalty, the largest gain is the best.
        step += 1
        gain = min(max(gain + 1, step * approach.strength // STEPS), most_useful)
        effort = Effort(gain, motivated=motivated)
        try:
            tried = effort_odds(approach, door, effort, stuck_gives_way=stuck_gives_way)
        except RulesError:
            break
        if tried.chance > to_beat:
            best = tried
            to_beat = tried.chance
    return best


def effort_to_reach(approach: Approach, door: Construction) -> Effort | None:
    """The least Extra Effort that brings a hopeless target up to 3, if any could."""
    will = _IRON_WILL if approach.forcer.will is None else approach.forcer.will
    for motivated in (False, True):
        effort = Effort(LOWEST_TARGET - approach.target(door), motivated=motivated)
        try:
            effort.will_target(approach.strength, will, approach.fatigue)
        except RulesError:
            continue
        return effort
    return None


def _can_try(approach: Approach, door: Construction) -> bool:
    return not approach.fatigue.down and approach.target(door) >= LOWEST_TARGET


def _opens(target: int, door: Construction, stuck_gives_way: bool) -> Fraction:
    if door.stuck and stuck_gives_way and target >= LOWEST_TARGET:
        return Fraction(1)
    return success_chance(target)


def _stays_standing(approach: Approach) -> Fraction:
    """The chance of passing the Will roll at 0 FP or less, or 1 if none is due."""
    will = approach.forcer.will
    if will is None or not approach.fatigue.exhausted:
        return Fraction(1)
    return success_chance(will)
