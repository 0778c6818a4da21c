from decimal import Decimal
from fractions import Fraction
from random import Random

import msgspec
import pytest

from rules import RulesError, dice
from rules.gurps import Damage, DamageType, swing, thrust

BASIC = swing(13), thrust(13)


@pytest.mark.parametrize(
    ("text", "printed", "count", "average"),
    [
        ("3d-1(2) cr", "3d-1(2) cr", 3, 9.5),
        ("6d (2) burn", "6d(2) burn", 6, 21),
        ("2d×3 crushing", "2dx3 cr", 6, 21),
        ("2d+1x3 cut", "2d+1x3 cut", 6, 24),
        ("3d cr ex [1d cut]", "3d cr ex [1d cut]", 3, 10.5),
        ("SW+2 Cut", "2d+1 cut", 2, 8),
        ("swing + 1d − 1 cr", "3d-2 cr", 3, 8.5),
        ("thr imp", "1d imp", 1, 3.5),
        ("1d+2 pi++", "1d+2 pi++", 1, 5.5),
        ("2d6pi-", "2d pi-", 2, 7),
        ("2d(1/2) cut", "2d(0.5) cut", 2, 7),
        ("2d cut (∞)", "2d(∞) cut", 2, 7),
        ("1d cor/point", "1d cor/point", 1, 3.5),
        ("d8+1", "1d8+1", 1, 5.5),
        ("2 burn", "2 burn", 0, 2),
    ],
)
def test_damage_as_sheets_print_it(text, printed, count, average):
    damage = Damage.parse(text, *BASIC)
    assert (str(damage), damage.dice, damage.average) == (printed, count, Fraction(average))
    assert Damage.parse(printed) == damage
    assert msgspec.json.decode(msgspec.json.encode(damage), type=Damage) == damage


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not damage"),
        ("sword", "not damage"),
        ("4d6kh3", "not damage"),
        ("2d cute", "“cute” is not understood"),
        ("2d cr +1", "not understood"),
        ("sw+2 cut", "ST"),
        ("2d(0) cr", "cannot be 0"),
        ("2d(1/0) cr", "cannot be 0"),
        ("2d-1d cr", "taken away"),
        ("1d+1d8 cr", "one size"),
        ("1001d cr", "1,000 dice"),
        ("1d+9999999 cr", "limit"),
        ("1d+" + "9" * 5000, "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(RulesError, match=cause):
        Damage.parse(text)


def test_what_follows_is_left_alone():
    assert Damage.leading("2d cut at the Orc") == (Damage(2, 0, DamageType.CUTTING), "at the Orc")
    assert Damage.leading("throw") is None


@pytest.mark.parametrize(("text", "total"), [("1d-4 cr", 0), ("1d-4 cut", 1), ("1d-4", -3)])
def test_the_minimum(text, total):
    rolled = Damage.parse(text).roll(dice.ScriptedDice([1]))
    assert (rolled.faces, rolled.total) == ((1,), total)


@pytest.mark.parametrize(("divisor", "dr"), [("2", 3), ("0.5", 14), ("1/3", 21), ("inf", 0)])
def test_a_divisor_divides_dr(divisor, dr):
    assert 7 // Damage.parse(f"1d({divisor}) cr").divisor == dr


def test_its_expression_and_its_text_agree_with_it():
    rng = Random(0)
    for seed in range(200):
        damage = Damage(
            rng.randint(1, 9),
            rng.randint(-9, 9),
            rng.choice([None, *DamageType]),
            Decimal(rng.choice(["1", "2", "100", "0.2", "inf"])),
            rng.randint(1, 3),
        )
        (result,) = dice.roll(damage.expression, Random(seed))
        assert damage.roll(Random(seed)).total == damage.at_least(result.total)
        assert Damage.parse(str(damage)) == damage


@pytest.mark.parametrize(
    ("st", "both"),
    [
        (0, "1d-6 1d-5"),
        (8, "1d-3 1d-2"),
        (10, "1d-2 1d"),
        (13, "1d 2d-1"),
        (20, "2d-1 3d+2"),
        (28, "3d-1 5d+1"),
        (44, "4d+1 7d-1"),
        (50, "5d+2 8d-1"),
        (75, "8d+2 10d+2"),
        (119, "12d 14d"),
    ],
)
def test_thrust_and_swing(st, both):
    assert f"{thrust(st)} {swing(st)}" == both
