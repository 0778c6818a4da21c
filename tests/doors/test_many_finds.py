"""A search judges most things against only the best rolls, which must change no verdict."""

from hypothesis import given
from hypothesis import strategies as some

from bot.model.rolls import DieRoll, GurpsRoll
from bot.model.searches import SearchRoll
from bot.table.judging import _best_of_each_kind
from rules.oldschool import Chance

LEVELS, DIE = some.integers(-5, 25), some.integers(1, 6)
ROLLS = some.one_of(
    some.builds(GurpsRoll, LEVELS, some.tuples(DIE, DIE, DIE)),
    some.builds(DieRoll, some.builds(Chance.test, LEVELS), some.integers(1, 20)),
    some.builds(DieRoll, some.builds(Chance.die, DIE, some.just(6)), DIE),
)


@given(some.lists(ROLLS, min_size=1, max_size=8))
def test_the_best_looks_find_whatever_any_does(rolls):
    def finds(searchers, added):
        found = (searcher.roll for searcher in searchers if searcher.roll.modified(added).success)
        return {isinstance(roll, DieRoll) and roll.chance.method for roll in found}

    searchers = [SearchRoll("Wren", {}, roll) for roll in rolls]
    best = _best_of_each_kind(searchers)
    assert all(finds(best, added) == finds(searchers, added) for added in range(-30, 30))
