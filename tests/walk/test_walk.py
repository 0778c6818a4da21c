"""Random play. For a longer run, set `CROWBAR_WALKS` to a number of seeds."""

import os

import pytest

from bot.cards.card import Action
from bot.cogs import attempts
from bot.dispatch import posting
from bot.model.ways import WayKey
from tests.walk import moves, numbers, truth
from tests.walk.secrecy import Secrecy
from tests.walk.walk import Walk

SEEDS = range(int(os.environ.get("CROWBAR_WALKS", "4")))
STEPS = 80


async def take_a_walk(game, seed, steps=STEPS):
    walk = Walk(game, seed)
    walk.watchers += [Secrecy(walk), truth.Buttons(walk), truth.NewestCard(walk)]
    await moves.set_up(walk)
    await walk.play(moves.MOVES, steps)
    return walk


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.sampled(every=4)
async def test_random_play_keeps_every_promise(seated, seed):
    await take_a_walk(seated, seed)


async def try_doors(game, seed, steps=STEPS):
    walk = Walk(game, seed)
    walk.watchers += [truth.Buttons(walk), truth.NewestCard(walk)]
    await moves.set_up(walk)
    await numbers.show_a_door(walk)
    await walk.play(truth.MOVES, steps)
    return [watcher.checked for watcher in walk.watchers]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.sampled(every=4)
async def test_buttons_and_cards_stay_true_through_random_tries_and_undos(seated, seed):
    assert all(await try_doors(seated, seed)), "the walk checked no press, or no card"


@pytest.mark.slow
async def test_the_walk_notices_a_button_of_the_wrong_way(seated, monkeypatch):
    monkeypatch.setitem(attempts._BUTTONS, Action.PICK, WayKey.FORCE)
    await seated.restart()
    with pytest.raises(AssertionError, match="made a try by"):
        await try_doors(seated, seed=0, steps=5 * STEPS)


@pytest.mark.slow
async def test_the_walk_notices_a_card_that_is_not_redrawn(seated, monkeypatch):
    async def leave_it_alone(*_):
        pass

    monkeypatch.setattr(posting, "after_an_undo", leave_it_alone)
    with pytest.raises(AssertionError, match="disagrees with /status"):
        await try_doors(seated, seed=0, steps=5 * STEPS)
