"""Picking, bashing, helpers and one-die monster checks, against examples worked by hand."""

from itertools import product

import pytest

from rules import RulesError
from rules.dice import ScriptedDice
from rules.gurps import (
    Approach,
    Barrier,
    Construction,
    Damage,
    Effort,
    Fatigue,
    Forcer,
    Grade,
    bash,
    force,
    monster_check,
    pick,
    picking_score,
)
from rules.oldschool import LISTEN, Chance, Method, method_of


@pytest.mark.parametrize(
    ("kind", "injury"),
    # 4d shows 24 against DR 3, so 21 gets through.
    [
        ("cr", 21),
        ("burn", 21),
        ("cor", 21),
        ("cut", 31),
        ("imp", 10),
        ("pi++", 10),
        ("pi+", 7),
        ("pi", 4),
        ("pi-", 2),
        ("tox", 0),
        ("fat", 0),
    ],
)
def test_each_type_of_damage(kind, injury):
    made = bash(Damage.parse(f"4d {kind}"), Barrier(3, 40), ScriptedDice([6] * 4))
    assert (made.injury, made.door.hp, made.opened) == (injury, 40 - injury, False)


@pytest.mark.parametrize(
    ("damage", "dr", "skill", "injury"),
    [
        ("2d pi-", 7, 0, 1),  # A tenth of 1 is still 1.
        ("2d cut", 8, 0, 0),
        ("2d cut", 7, 0, 1),
        ("2d(2) cr", 9, 0, 4),  # DR 9 halves to 4.
        ("2d(0.5) cr", 3, 0, 2),
        ("2d(∞) cr", 99, 0, 8),
        ("2d+1 cut", 6, 1, 7),  # (8 + 1 + 2 − 6) × 1.5
        ("2d cr", 6, 2, 6),
        ("2d cr", 6, 5, 6),
        ("2d cr", 6, -1, 2),
        ("2d-9 cr", 0, 0, 0),
        ("2d-9 cut", 0, 0, 1),
    ],
)
def test_dr_divisors_and_forced_entry(damage, dr, skill, injury):
    assert (
        bash(Damage.parse(damage), Barrier(dr), ScriptedDice([4, 4]), skill=skill).injury == injury
    )


def test_ablative_dr_loses_what_it_stops_down_to_1():
    made = bash(
        Damage.parse("1d cr"), Barrier(6, 10, ablative=True), ScriptedDice([4, 5, 3]), blows=3
    )
    assert ([blow.injury for blow in made.blows], made.door) == ([0, 3, 2], Barrier(1, 5, True))
    halved = bash(Damage.parse("1d(2) cr"), Barrier(6, 10, ablative=True), ScriptedDice([5]))
    assert halved.door == Barrier(3, 8, True)
    gassed = bash(Damage.parse("1d tox"), Barrier(6, 10, ablative=True), ScriptedDice([5]))
    assert gassed.door == Barrier(6, 10, True)


def test_blows_stop_when_it_opens_and_never_with_no_hp():
    dice = ScriptedDice([6] * 5)
    made = bash(Damage.parse("1d cr"), Barrier(1, 10), dice, blows=5)
    assert (len(made.blows), made.opened, len(dice.faces)) == (2, True, 3)
    assert not bash(Damage.parse("1d cr"), Barrier(), dice, blows=3).opened
    with pytest.raises(RulesError, match="20 blows"):
        bash(Damage.parse("1d cr"), Barrier(), dice, blows=21)


@pytest.mark.parametrize(
    ("level", "earlier", "lock", "ways"),
    [
        (12, 0, 0, 160),
        (14, 1, -3, 108),
        (5, 0, -2, 4),
        (20, 0, 0, 212),
        (5, 1, -2, 0),
        (20, 0, None, 0),
    ],
)
def test_every_roll_at_a_lock(level, earlier, lock, ways):
    rolls = product(range(1, 7), repeat=3)
    score = picking_score(level, earlier)
    made = [pick(score, lock, ScriptedDice(faces), secret=True) for faces in rolls]
    assert (sum(turns for _, turns in made), all(faces for faces, _ in made)) == (ways, True)


def test_a_known_lock_under_3_throws_no_dice():
    assert pick(4, -2, ScriptedDice()) == (None, False)


@pytest.mark.parametrize(
    ("door", "penalty"),
    [
        (Construction(Grade.HEAVY, bar=Grade.LIGHT), -10),
        (Construction(Grade.LIGHT, bar=Grade.AVERAGE), -10),
        (Construction(Grade.AVERAGE, bar=Grade.HEAVY), -20),
        (Construction(Grade.VAULT, bar=Grade.AVERAGE, modifier=-2), -17),
    ],
)
def test_a_picked_lock_leaves_the_bar_or_the_old_penalty_if_that_was_easier(door, penalty):
    assert door.unlocked().penalty == penalty


@pytest.mark.parametrize(("helpers", "added"), [(0, 0), (1, 1), (10, 2), (11, 3), (26, 6)])
def test_help_is_a_fifth_rounded_up_and_comes_after_halving_and_extra_effort(helpers, added):
    tired = Approach(Forcer(20, will=30), Fatigue(12, lost=9), helpers=helpers)
    made = force(tired, Construction(), ScriptedDice([3] * 6), effort=Effort(20, percent=True))
    assert made.target == 10 + 2 + added


def test_a_rating_on_one_die():
    checks = [monster_check(ScriptedDice([face]), 2, 6).monsters for face in range(1, 7)]
    assert checks == [True, True, False, False, False, False]


def test_old_school_skills():
    assert (LISTEN, LISTEN.eased(2)) == (Chance.die(1, 6), Chance.die(3, 6))
    assert [method_of(Chance.die(1, sides)) for sides in (6, 100)] == [
        Method.DIE,
        Method.PERCENTILE,
    ]
