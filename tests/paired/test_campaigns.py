"""Two games that differ only in secrets must look the same to the players.

Set CROWBAR_SEEDS to play more of them.
"""

import os
from itertools import product

import pytest

from bot.cards.card import Action
from bot.table.ways import WAYS
from tests.game import new_game
from tests.paired.campaign import PARTS, both_worlds, campaign
from tests.paired.ways import PLAYS
from tests.paired.world import assert_alike

SEEDS = range(int(os.environ.get("CROWBAR_SEEDS", PARTS)))
# Anything else must be used, and not be refused, in some game.
EXEMPT = {
    "character import": "It reads a player's own file, and nothing of the table.",
    Action.TAKE_CROWBAR: "It follows an import, and changes only the presser's own sheet.",
}
_reached = {}


async def play(tmp_path, seed):
    first, second = await both_worlds(tmp_path, seed, campaign)
    _reached[seed] = first.reached | second.reached
    return first, second


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
async def test_players_cannot_tell_the_games_apart(tmp_path, caplog, seed):
    first, second = await play(tmp_path, seed)
    assert_alike(first, second)
    assert first.gm_saw != second.gm_saw
    assert "ERROR" not in caplog.text


def test_every_way_says_how_it_is_played():
    assert PLAYS.keys() == WAYS.keys()


@pytest.mark.slow
async def test_the_games_reach_every_way_command_and_action(tmp_path):
    for seed in {*range(PARTS)} - _reached.keys():
        (folder := tmp_path / str(seed)).mkdir()
        await play(folder, seed)
    reached = set().union(*(_reached[seed] for seed in range(PARTS)))
    async with new_game(tmp_path / "tree") as game:
        wanted = {*Action, *game.table.commands}
    for (way, how), secret in product(PLAYS.items(), (True, False)):
        wanted |= {(way, secret, each) for each in how.sights}
        wanted |= {(way, secret, "opens")} if how.opens else set()
    assert sorted(map(str, wanted - reached - EXEMPT.keys())) == []
    assert EXEMPT.keys() <= wanted
