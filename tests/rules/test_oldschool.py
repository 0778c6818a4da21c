from itertools import product

import pytest

from rules import RulesError
from rules.dice import ScriptedDice
from rules.oldschool import Feat, Method, Searcher, Task, ability_bonus

BONUSES = range(-3, 6)
TESTS = [3, 4, 5, 6, 7, 8, 9, 10, 11]
DIE_SIZES = [1, 1, 1, 1, 2, 3, 4, 5, 6]
# The die, and its winning faces for each bonus from −3 to +5.
EXPECTED = {
    ("stuck", "percentile"): (100, [16, 16, 16, 16, 31, 46, 61, 76, 91]),
    ("locked", "percentile"): (100, [11, 11, 11, 11, 21, 31, 41, 51, 61]),
    ("bars", "percentile"): (100, [6, 6, 6, 6, 11, 16, 21, 26, 31]),
    ("custom", "percentile"): (100, [21, 21, 21, 21, 41, 61, 81, 100, 100]),
    ("search", "percentile"): (100, [34, 34, 34, 34, 49, 64, 79, 94, 100]),
    ("stuck", "die"): (6, DIE_SIZES),
    ("locked", "die"): (10, DIE_SIZES),
    ("bars", "die"): (20, DIE_SIZES),
    ("search", "die"): (6, [1, 1, 1, 1, 1, 2, 2, 2, 2]),
    **{(task, "test"): (20, TESTS) for task in ("stuck", "locked", "bars", "search")},
}


def successes(chance):
    count = sum(chance.roll(ScriptedDice([face])).success for face in range(1, chance.sides + 1))
    assert chance.odds * chance.sides == count
    return count


@pytest.mark.parametrize(("case", "bonus"), list(product(EXPECTED, BONUSES)), ids=str)
def test_every_face(case, bonus):
    task, method = case
    if task == "search":
        chance = Searcher(bonus, bonus).chance(Method(method))
    else:
        feat = Feat.custom(20) if task == "custom" else Feat.of(Task(task))
        chance = feat.chance(bonus, Method(method))
    sides, counts = EXPECTED[case]
    assert (chance.sides, successes(chance)) == (sides, counts[bonus + 3])


def test_fifteen_succeeds_from_85():
    chance = Feat.of(Task.STUCK).chance(0)
    assert (chance.succeeds(84), chance.succeeds(85)) == (False, True)


def test_no_result_is_automatic():
    assert successes(Feat.of(Task.BARS).chance(0, target=106)) == 0
    assert successes(Feat.of(Task.BARS).chance(0, Method.TEST, target=1)) == 20


def test_a_custom_step():
    assert Feat.custom(20, 5).chance(2).addend == 30


@pytest.mark.parametrize(
    ("method", "addend"), [(Method.PERCENTILE, 98), (Method.DIE, 2), (Method.TEST, 2)]
)
def test_each_method_takes_its_own_part_of_a_searcher(method, addend):
    assert Searcher(1, 2, heritage=True, technical=20).chance(method).addend == addend


def test_scores():
    bonuses = [-3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3]
    assert [ability_bonus(score) for score in range(3, 19)] == bonuses


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: ability_bonus(19), "3 to 18"),
        (lambda: Feat.of(Task.CUSTOM), "base"),
        (lambda: Feat.custom(20).chance(0, Method.DIE), "percentile"),
        (lambda: Searcher().chance(Method.DIE, target=80), "no Target"),
    ],
)
def test_refusals(ask, cause):
    with pytest.raises(RulesError, match=cause):
        ask()
