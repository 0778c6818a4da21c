"""Random play with changing characters, and proof that its checks notice a wrong number."""

import pytest
from msgspec import structs

from bot.model import records
from bot.model.sheet import Sheet
from bot.table import ways
from bot.table.use_cases import attempts, characters
from tests.walk import moves, numbers
from tests.walk.secrecy import Secrecy
from tests.walk.test_walk import SEEDS, STEPS
from tests.walk.walk import Walk


async def take_a_walk(game, seed, steps=STEPS):
    walk = Walk(game, seed)
    walk.retries, levels = 0, numbers.Levels(walk)
    walk.watchers += [Secrecy(walk), levels]
    await moves.set_up(walk)
    await numbers.show_a_door(walk)
    await walk.play(numbers.MOVES, steps)
    return walk.retries, levels.checked


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.sampled(every=4)
async def test_random_play_always_uses_the_right_numbers(seated, seed):
    assert all(await take_a_walk(seated, seed)), "the walk compared no retry, or no roll"


def a_command_forgets_the_last_attempt(patch):
    for way in ways.WAYS.values():
        patch.setattr(type(way), "restates", lambda *_: True)


def a_retry_is_never_hidden(patch):
    last_terms = attempts.last_terms

    def in_the_open(*args, **options):
        terms = last_terms(*args, **options)
        return terms and structs.replace(terms, visibility=records.Visibility.OPEN)

    patch.setattr(attempts, "last_terms", in_the_open)


def a_retry_keeps_stats_since_corrected(patch):
    patch.setattr(attempts, "without_outdated", lambda _table, _actor, terms, _skill: terms)


def show_leaves_out_what_is_remembered(patch):
    patch.setattr(
        characters, "sheet_of", lambda actor: actor.character.sheet if actor.character else Sheet()
    )


@pytest.mark.parametrize(
    ("plant", "complaint"),
    [
        (a_command_forgets_the_last_attempt, "different retries"),
        (a_retry_is_never_hidden, "not hidden|different retries"),
        (a_retry_keeps_stats_since_corrected, "rolled"),
        (show_leaves_out_what_is_remembered, "rolled"),
    ],
)
@pytest.mark.slow
async def test_a_planted_fault_is_noticed(seated, monkeypatch, plant, complaint):
    plant(monkeypatch)
    with pytest.raises(AssertionError, match=rf"\A[^\n]*({complaint})"):
        await take_a_walk(seated, seed=0, steps=5 * STEPS)
