"""The walk can fail: each leak here is planted in the real code, and must be caught.

Each is hunted with the few moves that bear on it, so that a short walk is enough.
"""

import pytest

from bot.cards.card import Action
from bot.model.doors import Door
from bot.table import knowledge, which_door
from bot.table.table import FirstSights
from bot.table.use_cases import showing
from tests.walk import moves
from tests.walk.secrecy import Secrecy
from tests.walk.walk import Walk

TELL_GM, TELL_AUTO = 1, 3  # Old-school seeds, at which a search with a bonus mostly succeeds.


def press(*actions):
    return lambda walk: walk.press_anything(walk.random.choice([walk.gm, *walk.players]), actions)


def on_a_rooms_card(patch):
    patch.setattr(Door, "unfound", False)
    return [moves.move_the_party]


def in_shutting_a_door(patch):
    patch.setattr(showing, "party_knows", lambda _: True)
    patch.setattr(FirstSights, "require_consent", lambda _: None)
    return [moves.handle_a_door]


def behind_an_old_button(patch):
    patch.setattr(which_door, "require_reach", lambda _, door: door)
    turn = press(Action.PICK, Action.FORCE, Action.LISTEN)
    return [moves.handle_a_door, moves.try_a_door, moves.conceal_again, turn]


def in_a_renamed_find(patch):
    patch.setattr(knowledge, "latest_words", lambda _, found: (found.what, found.works))

    async def find_and_rename(walk):
        await moves.move_the_party(walk)
        await moves.search(walk)
        for door in await walk.read(lambda store, table: store.doors.prepared(table)):
            await walk.type(walk.gm, f"/door edit name:{door.name} rename:{walk.word('door')}")
        for player in walk.players:
            await walk.press_anything(player, [Action.TELL_OTHERS])

    return [find_and_rename]


def in_a_removed_find(patch):
    patch.setattr(knowledge, "is_gone", lambda *_: False)

    async def find_and_remove(walk):
        for move in (moves.prepare, moves.search, moves.remove_something, press(Action.TELL)):
            await move(walk)

    return [find_and_remove]


@pytest.mark.parametrize(
    ("plant", "seed"),
    [
        (on_a_rooms_card, TELL_GM),
        (in_shutting_a_door, TELL_GM),
        (behind_an_old_button, TELL_GM),
        (in_a_renamed_find, TELL_AUTO),
        (in_a_removed_find, TELL_GM),
    ],
)
async def test_a_planted_leak_is_caught(seated, monkeypatch, plant, seed):
    walk = Walk(seated, seed)
    walk.watchers.append(Secrecy(walk))
    await moves.set_up(walk)
    hunt = dict.fromkeys(plant(monkeypatch), 1)
    with pytest.raises(AssertionError, match="was shown"):
        await walk.play(hunt, 300)
