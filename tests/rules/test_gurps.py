from fractions import Fraction
from itertools import product

import icepool
import pytest

from rules import RulesError
from rules.dice import ScriptedDice
from rules.gurps import (
    Approach,
    Construction,
    Contest,
    Effort,
    Fatigue,
    Forcer,
    Grade,
    MonsterCheck,
    Outcome,
    SuccessRoll,
    best_effort,
    dodge,
    effort_odds,
    effort_to_reach,
    encumbrance,
    force,
    odds,
    success_chance,
    success_roll,
)
from tests.reference import cases

ALL_ROLLS = list(product(range(1, 7), repeat=3))
SUCCESSES = dict(enumerate([4, 4, 10, 20, 35, 56, 81, 108, 135, 160, 181, 196, 206, 212], start=3))
HEAVY, STUCK, VAULT = Construction(Grade.HEAVY), Construction(), Construction(Grade.VAULT)
VRYCE = Forcer(20, skill=1, crowbar=True, will=12)


def faces(total):
    return next(roll for roll in ALL_ROLLS if sum(roll) == total)


def totals(*numbers):
    return ScriptedDice(face for total in numbers for face in faces(total))


@pytest.mark.parametrize(("kind", "grade", "bar", "penalty"), cases("penalties"))
def test_penalties(kind, grade, bar, penalty):
    door = Construction(**{kind: Grade(grade)}, bar=Grade(bar) if bar else None)
    assert door.penalty == int(penalty)


@pytest.mark.parametrize("bar", Grade)
def test_a_bar_alone_sits_on_an_average_lock(bar):
    assert Construction(bar=bar).penalty == Construction(Grade.AVERAGE, bar=bar).penalty


def test_lock_and_metalwork_take_the_worse_and_lose_the_bar_exception():
    assert Construction(Grade.HEAVY, Grade.LIGHT).penalty == -15
    assert Construction(Grade.LIGHT, Grade.LIGHT, Grade.AVERAGE).penalty == -15


@pytest.mark.parametrize(
    ("forcer", "score"),
    [
        (Forcer(20, skill=1, crowbar=True), 23),
        (Forcer(20, skill=3, crowbar=True), 25),
        (Forcer(13, lifting=2), 15),
        (Forcer(13, skill=-2), 13),
    ],
)
def test_the_sources_examples(forcer, score):
    assert Approach(forcer).score == score


@pytest.mark.parametrize("target", range(26))
def test_every_roll_at_every_target(target):
    critical = {3, 4} | ({5} if target >= 15 else set()) | ({6} if target >= 16 else set())
    fumbles = {18} | ({17} if target <= 15 else set()) | set(range(target + 10, 19))
    rolls = [success_roll(target, ScriptedDice(roll), defence=True) for roll in ALL_ROLLS]
    for roll in rolls:
        total = sum(roll.faces)
        assert roll.success == (total in (3, 4) or (total <= target and total not in (17, 18)))
        assert roll.critical_success == (total in critical)
        assert roll.critical_failure == (total in fumbles)
        assert roll.automatic == (target < total <= 4 or 17 <= total <= target)
        assert roll.margin == target - total
    assert sum(roll.success for roll in rolls) == SUCCESSES[min(max(target, 3), 16)]
    opened = [force(Approach(Forcer(target)), STUCK, ScriptedDice(roll)) for roll in ALL_ROLLS]
    assert sum(attempt.outcome.opened for attempt in opened) == success_chance(target) * 216


def icepool_chance(target):
    return (3 @ icepool.d6).probability("<=", min(max(target, 4), 16)) if target >= 3 else 0


@pytest.mark.parametrize("target", range(26))
def test_odds_agree_with_icepool(target):
    assert success_chance(target) == icepool_chance(target)
    shut = icepool.Die([True])
    for each in range(target, 2, -1):
        shut &= 3 @ icepool.d6 > min(max(each, 4), 16)
    assert odds(Approach(Forcer(target)), STUCK).total == shut.probability(False)


def test_the_headline_odds():
    result = odds(Approach(VRYCE), HEAVY)
    assert [each.target for each in result.tries] == [8, 7, 6, 5, 4, 3]
    assert result.tries[0].chance == Fraction(56, 216)
    assert round(float(result.total) * 100, 2) == 48.25
    assert [each.fp for each in result.tries] == [0, 1, 2, 3, 4, 5]


def played_out(approach, door, effort=None, *, retry=True):
    """The chance of opening and the mean FP cost, by playing every sequence of totals."""
    ways = 3 @ icepool.d6
    endings, pending = {}, [((), Fraction(1))]
    while pending:
        script, weight = pending.pop()
        try:
            attempt = force(approach, door, totals(*script), effort=effort)
        except LookupError:
            pending += [((*script, t), weight * ways.probability(t)) for t in ways.outcomes()]
        else:
            ending = attempt.outcome, attempt.fatigue, attempt.fp_cost
            endings[ending] = endings.get(ending, 0) + weight
    chance = cost = 0
    for (outcome, fatigue, fp), weight in endings.items():
        chance += weight * outcome.opened
        cost += weight * fp
        if retry and outcome is Outcome.HOLDS and not fatigue.down:
            later = played_out(Approach(approach.forcer, fatigue, approach.earlier + 1), door)
            chance += weight * later[0]
            cost += weight * later[1]
    return chance, cost


def test_odds_follow_fatigue_through_halving_will_rolls_and_unconsciousness():
    approach = Approach(Forcer(22, will=11), Fatigue(maximum=4, lost=1))
    result = odds(approach, STUCK)
    assert [each.target for each in result.tries] == [22, 21, 20, 8, 7, 6, 5, 4]
    assert (result.total, result.expected_fp) == played_out(approach, STUCK)


def test_odds_stop_short_for_a_giant():
    result = odds(Approach(Forcer(10_000)), STUCK)
    assert (len(result.tries), result.complete) == (50, False)


@pytest.mark.parametrize("st", [3, 14, 17, 20, 45])
def test_the_best_effort_beats_every_other(st):
    approach = Approach(Forcer(st, will=13), modifier=20 - st)
    chances = {}
    for gain in range(1, st // 2 + 1):
        chances[gain] = effort_odds(approach, HEAVY, Effort(gain)).chance
    best = best_effort(approach, HEAVY)
    assert best.chance == max(chances.values())
    assert best.chance == played_out(approach, HEAVY, Effort(best.gain), retry=False)[0]


def test_no_effort_is_advised_when_none_helps():
    assert best_effort(Approach(VRYCE), STUCK) is None
    assert best_effort(Approach(Forcer(20)), HEAVY) is None


def test_effort_that_would_reach_three():
    x_heavy = Construction(Grade.X_HEAVY)
    assert effort_to_reach(Approach(VRYCE), x_heavy) == Effort(5)
    assert effort_to_reach(Approach(VRYCE, modifier=-5), x_heavy) == Effort(10, motivated=True)
    assert effort_to_reach(Approach(VRYCE), VAULT) is None


def test_a_retry_costs_one_fp_and_one_point_even_when_it_opens():
    attempt = force(Approach(VRYCE, earlier=1), HEAVY, totals(7))
    assert (attempt.target, attempt.outcome, attempt.fatigue.lost) == (7, Outcome.OPENS, 1)


def test_under_three_at_a_known_door_is_free_and_unrolled():
    attempt = force(Approach(VRYCE, earlier=6), HEAVY, totals())
    assert (attempt.outcome, attempt.fatigue.lost, attempt.faces) == (Outcome.CANNOT, 0, None)
    with pytest.raises(RulesError, match="no roll"):
        success_roll(2, totals())


def test_under_three_at_a_secret_door_is_rolled_paid_for_and_holds():
    attempt = force(Approach(VRYCE, earlier=1), VAULT, totals(3), secret=True)
    assert (attempt.outcome, attempt.fatigue.lost, attempt.faces) == (Outcome.HOLDS, 1, (1, 1, 1))


@pytest.mark.parametrize(
    ("script", "target", "outcome", "fp", "hp", "ht_roll"),
    [
        ((4, 9), 9, Outcome.OPENS, 1, 0, False),
        ((10, 9), 9, Outcome.OPENS, 2, 0, False),
        ((11, 9), 7, Outcome.HOLDS, 2, 0, False),
        ((17,), 7, Outcome.HOLDS, 2, 2, False),
        ((18,), 7, Outcome.HOLDS, 2, 2, True),
    ],
    ids=["critical success", "success", "failure", "critical failure", "natural 18"],
)
def test_extra_effort_on_a_retry(script, target, outcome, fp, hp, ht_roll):
    dice = totals(*script)
    attempt = force(Approach(VRYCE, earlier=1), HEAVY, dice, effort=Effort(10, percent=True))
    assert attempt.effort.roll.target == 10
    assert (attempt.target, attempt.outcome) == (target, outcome)
    assert (attempt.fatigue.lost, attempt.fatigue.hp_lost) == (fp, hp)
    assert attempt.effort.ht_roll_due == ht_roll
    assert not dice.faces


@pytest.mark.parametrize(
    ("effort", "strength", "lost", "target"),
    [
        (Effort(1), 13, 0, 10),
        (Effort(15, percent=True), 13, 0, 10),
        (Effort(1), 20, 3, 8),
        (Effort(5, motivated=True), 20, 0, 12),
    ],
)
def test_the_will_target_is_reckoned_from_the_points_gained(effort, strength, lost, target):
    assert effort.will_target(strength, 12, Fatigue(lost=lost)) == target


@pytest.mark.parametrize(
    ("approach", "door", "effort", "cause"),
    [
        (Approach(VRYCE), HEAVY, Effort(10), "Will roll at 2"),
        (Approach(VRYCE), HEAVY, Effort(4, percent=True), "no gain"),
        (Approach(Forcer(0, will=10)), STUCK, Effort(3), "no gain"),
        (Approach(VRYCE), VAULT, Effort(2), "Even with"),
        (Approach(Forcer(20)), HEAVY, Effort(2), "will"),
        (Approach(VRYCE, Fatigue(0)), HEAVY, Effort(2), "without FP"),
    ],
)
def test_effort_refused(approach, door, effort, cause):
    with pytest.raises(RulesError, match=cause):
        force(approach, door, totals(), effort=effort)


@pytest.mark.parametrize(("secret", "script"), [(False, (12,)), (True, (12, 3))])
def test_failed_effort_when_only_the_gain_would_reach_three(secret, script):
    dice = totals(*script)
    attempt = force(Approach(VRYCE, modifier=-6), HEAVY, dice, effort=Effort(2), secret=secret)
    assert (attempt.outcome, attempt.fp_cost) == (Outcome.HOLDS, 1)
    assert (attempt.faces is not None, list(dice.faces)) == (secret, [])


@pytest.mark.parametrize(("lost", "target"), [(8, 18), (9, 11)])
def test_under_a_third_halves_strength_before_skill_and_crowbar(lost, target):
    approach = Approach(Forcer(13, 2, 1, crowbar=True), Fatigue(12, lost))
    assert force(approach, STUCK, totals(10)).target == target


def test_costs_come_off_after_the_attempt():
    attempt = force(Approach(Forcer(14), Fatigue(12, 8), earlier=1), STUCK, totals(10))
    assert (attempt.target, attempt.fatigue.very_tired) == (13, True)


def test_at_zero_fp_a_will_roll_comes_first_and_fp_cost_hp():
    at_one = force(Approach(VRYCE, Fatigue(10, 9), earlier=1), STUCK, totals(16))
    assert (at_one.will_roll, at_one.fatigue.hp_lost) == (None, 0)
    at_zero = Approach(VRYCE, at_one.fatigue, earlier=2)
    assert force(at_zero, STUCK, totals(12, 16)).fatigue == Fatigue(10, 11, hp_lost=1)
    collapse = force(at_zero, STUCK, totals(13))
    assert (collapse.outcome, collapse.fatigue.lost) == (Outcome.COLLAPSES, 10)
    with pytest.raises(RulesError, match="collapsed"):
        force(Approach(VRYCE, collapse.fatigue.with_maximum(None)), STUCK, totals())
    assert collapse.fatigue.rest(9).down
    assert not collapse.fatigue.rest(10).down


def test_at_minus_maximum_unconscious_until_positive():
    out = force(Approach(VRYCE, Fatigue(10, 19), earlier=1), STUCK, totals(5, 16)).fatigue
    assert (out.current, out.unconscious, out.spend(3).current) == (-10, True, -10)
    assert out.rest(100).unconscious
    assert not out.rest(110).unconscious
    assert out.rest(9999).current == 10


def test_a_golem_takes_the_penalty_and_pays_nothing():
    attempt = force(Approach(VRYCE, Fatigue(0), earlier=2), HEAVY, totals(10))
    assert (attempt.target, attempt.fp_cost, attempt.fatigue) == (6, 0, Fatigue(0))


@pytest.mark.parametrize(
    ("door", "outcome"), [(STUCK, Outcome.GIVES_WAY), (Construction(Grade.LIGHT), Outcome.HOLDS)]
)
def test_only_a_stuck_door_gives_way(door, outcome):
    assert force(Approach(Forcer(10)), door, totals(15), stuck_gives_way=True).outcome is outcome


def test_monster_checks():
    met = {n: sum(MonsterCheck(n, roll).monsters for roll in ALL_ROLLS) for n in (3, 6, 18)}
    assert met == {3: 1, 6: 20, 18: 216}


@pytest.mark.parametrize(
    ("first", "second", "winner"),
    [
        ((12, 10), (14, 13), 0),
        ((12, 10), (14, 12), None),
        ((10, 14), (10, 12), 1),
        ((25, 17), (3, 4), 1),
    ],
)
def test_quick_contests(first, second, winner):
    rolls = [SuccessRoll(target, faces(total)) for target, total in (first, second)]
    assert Contest(*rolls).winner == winner


def test_dodge_drops_the_fraction_of_basic_speed():
    assert [dodge(dx, 10) for dx in (9, 10, 13, 14)] == [7, 8, 8, 9]


def test_a_load_at_a_levels_limit_is_still_in_that_level():
    loads = 0, 20, 20.5, 40, 41, 60, 61, 120, 121
    assert [encumbrance(each, basic_lift=20) for each in loads] == [0, 0, 1, 1, 2, 2, 3, 3, 4]
