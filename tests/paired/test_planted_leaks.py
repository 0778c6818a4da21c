"""The nets can fail: each leak here is planted in the real code, and must be caught."""

from dataclasses import replace
from functools import partial

import pytest
from msgspec import structs

from bot.cards.card import Action
from bot.dispatch.replies import Replies
from bot.model.doors import Door
from bot.model.ways import WayKey
from bot.options import shared
from bot.table import live, visibility
from bot.table.use_cases import odds
from bot.table.ways import WAYS
from tests.paired import dungeon, moves, prying
from tests.paired.campaign import both_worlds, take_characters
from tests.paired.dungeon import SECRET_DOORS
from tests.paired.ways import AT_ANY_DOOR, luck
from tests.paired.world import first_difference


def in_a_card(patch):
    patch.setattr(visibility, "_search_without_finds", lambda search: search)
    return partial(moves.search, False)


def in_odds(patch):
    patch.setattr(odds, "knows_strength", lambda *_: True)
    return lambda world, player: prying.weigh_a_door(world, player, "Gate")


def in_autocomplete(patch):
    patch.setattr(
        shared.DOOR,
        "suggestions",
        lambda table: [each.name for each in table.store.doors.sides(table.id, unmet=True)],
    )
    return lambda world, player: world.suggest(player, "force", "door")


def in_a_rooms_card(patch):
    patch.setattr(Door, "unfound", False)
    return lambda world, _: world.act(world.gm, "/gm room Hall")


def in_an_edit_that_the_next_one_covers(patch):
    def with_its_strength(table, door):
        return visibility.view_of_door(
            table, replace(door, spec=structs.replace(door.spec, secret=False))
        )

    async def move(world, player):
        with patch.context() as briefly:
            card = await moves.afresh(world, "Gate")
            briefly.setattr(live, "view_of_door", with_its_strength)
            await world.press(player, card, Action.LISTEN, luck(world.table, False))
        await world.press(player, card, Action.TRY)

    return move


def in_which_buttons_appear(patch):
    patch.setattr(WAYS[WayKey.DISARM], "is_offered", lambda door: door.trap is not None)

    async def move(world, _):
        await world.behind(f"/door edit name:Gate {dungeon.trimmings(world.secret)}")
        await moves.afresh(world, "Gate")

    return move


def in_a_buttons_id(patch):
    """Row ids count the GM's hidden doors and rolls."""
    room_card = live.room_card
    patch.setattr(live, "room_card", lambda *to: replace(room_card(*to), searches=to[1].id))

    async def move(world, _):
        for _ in range(world.secret.randint(0, 4)):
            await world.behind("/gm monsters", luck(world.secret, None))
        await world.act(world.gm, "/gm room Hall")

    return move


def in_whether_a_card_is_edited(patch):
    """A GM's private card is taken to have pushed the door's out of view."""
    private = Replies.private

    async def counted(self, card):
        self._on_public(sent := await private(self, card))
        return sent

    patch.setattr(Replies, "private", counted)

    async def move(world, player):
        card = await moves.afresh(world, "Gate")
        if world.name == "A":
            await world.behind("/door list")
        await world.press(player, card, Action.TRY)

    return move


def in_a_deletion(_):
    async def move(world, player):
        card = await moves.afresh(world, "Gate")
        if world.name == "A":
            await card.message.delete()
        await world.act(player, "/help")

    return move


def in_a_ways_view(way, *, hidden):
    def plant(patch):
        patch.setattr(visibility, "_outcome_alone" if hidden else "_own_side", lambda whole: whole)
        return partial(moves.attempt, way, SECRET_DOORS, hidden)

    return pytest.param(plant, id=f"{way.name}, {'hidden' if hidden else 'secret door'}")


@pytest.mark.parametrize(
    "plant",
    [
        *(in_a_card, in_odds, in_autocomplete, in_a_rooms_card),
        *(in_an_edit_that_the_next_one_covers, in_which_buttons_appear, in_a_buttons_id),
        *(in_whether_a_card_is_edited, in_a_deletion),
        # Simply trying a door has no secret in its view.
        *(
            in_a_ways_view(way, hidden=way is WayKey.TRAPS)
            for way in AT_ANY_DOOR
            if way is not WayKey.OPEN
        ),
    ],
)
@pytest.mark.sampled(every=4)
async def test_a_planted_leak_is_caught(tmp_path, monkeypatch, caplog, plant):
    move, before = plant(monkeypatch), []

    async def play(world):
        await world.act(world.gm, "/gm claim")
        await take_characters(world)
        for name in SECRET_DOORS:
            await world.behind(f"/door add {dungeon.door(world.secret, name)} room:Hall")
        name = f"Panel {world.secret.randint(1, 9999)}"
        await world.behind(f"/door add name:{name} room:Hall concealed:yes")
        await world.behind(f"/gm secret {dungeon.feature(world.secret, name)}")
        await world.act(world.gm, "/door show Gate")
        before.append([*world.seen])
        for _ in range(3):  # A sound or a trap shows only to a roll that succeeds.
            await move(world, world.game.alice)

    assert first_difference(*await both_worlds(tmp_path, 0, play))
    assert before[0] == before[1]
    assert "ERROR" not in caplog.text
