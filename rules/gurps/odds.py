"""Exact odds of forcing a door, once or by trying until it can no longer be tried."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count

from rules import RulesError
from rules.gurps.fatigue import STEPS, Effort
from rules.gurps.forcing import Approach, Construction, refuse_if_down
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
    refuse_if_down(approach.fatigue)
    tries: list[Try] = []
    trying, total, expected_fp, fp = Fraction(1), Fraction(0), Fraction(0), 0
    while trying and not approach.fatigue.down and approach.target(door) >= LOWEST_TARGET:
        if len(tries) == most:
            return Odds(tuple(tries), expected_fp, complete=False)
        target, standing = approach.target(door), _stays_standing(approach)
        opens = Fraction(1) if door.stuck and stuck_gives_way else success_chance(target)
        trying *= standing
        total += trying * opens
        expected_fp += trying * approach.retry_cost
        trying *= 1 - opens
        fp += approach.retry_cost
        tries.append(Try(approach.earlier + 1, target, standing * opens, total, fp))
        fatigue = approach.fatigue.spend(approach.retry_cost)
        approach = replace(approach, fatigue=fatigue, earlier=approach.earlier + 1)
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

    def opens(target: int) -> Fraction:
        gives_way = door.stuck and stuck_gives_way and target >= LOWEST_TARGET
        return Fraction(1) if gives_way else success_chance(target)

    will_target = effort.will_target(approach.strength, approach.forcer.will, approach.fatigue)
    gain, target = effort.gain(approach.strength), approach.target(door)
    gains = success_chance(will_target)
    merely_fails = 1 - gains - critical_failure_chance(will_target)
    chance = gains * opens(target + gain) + merely_fails * opens(target)
    return EffortOdds(gain, will_target, _stays_standing(approach) * chance)


def best_effort(
    approach: Approach,
    door: Construction,
    *,
    motivated: bool = False,
    stuck_gives_way: bool = False,
) -> EffortOdds | None:
    """The gain most likely to open the door on this attempt. None if no gain helps."""
    plain = odds(approach, door, stuck_gives_way=stuck_gives_way, most=1).total
    useful = BEST_TARGET - approach.target(door)
    best, gain = None, 0
    for step in count(1):
        if gain >= useful:
            break
        # Within one step of the Will penalty, the largest gain is the best.
        gain = min(max(gain + 1, step * approach.strength // STEPS), useful)
        effort = Effort(gain, motivated=motivated)
        try:
            tried = effort_odds(approach, door, effort, stuck_gives_way=stuck_gives_way)
        except RulesError:
            break
        if tried.chance > (best.chance if best else plain):
            best = tried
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


def _stays_standing(approach: Approach) -> Fraction:
    will = approach.forcer.will
    return success_chance(will) if approach.fatigue.exhausted and will is not None else Fraction(1)
