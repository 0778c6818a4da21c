from itertools import count

import pytest

from bot.dice import SystemDice


@pytest.mark.parametrize(("low", "high"), [(1, 6), (-1, 1), (1, 100), (1, 1)])
def test_every_face_has_an_equal_share_of_the_draws(low, high):
    dice, draws = SystemDice(), count(2**100)
    dice.getrandbits = lambda _: next(draws)
    faces = [dice.randint(low, high) for _ in range(300)]
    assert sorted(faces) == sorted(list(range(low, high + 1)) * (300 // (high - low + 1)))
