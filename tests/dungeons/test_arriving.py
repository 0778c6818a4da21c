"""What a room's card says of the party's arrival."""

import pytest

from tests.dungeons.files import offer, upload

KEY = 'name,room,kind,back\nNorth arch,"Hall, Passage A",opening,South *arch*'


async def enter(game, room):
    return (await game.type(game.gm, f"/gm room name:{room}")).public[0]


async def test_it_names_the_way_in_from_this_side_and_knows_a_return(seated):
    game = seated
    await upload(game, KEY)
    hall = await enter(game, "Hall")
    assert "It has not been here before." in hall.text
    (passage,) = (await game.press(game.gm, hall, "North arch")).public
    assert r"It came in by **South \*arch\***, and has not been here before." in passage.text
    await game.restart()
    (hall,) = (await game.press(game.gm, passage, "South")).public
    assert "It came in by **North arch**, and has been here before." in hall.text
    searched = await game.press(game.alice, hall, "Search")
    assert "It came in by **North arch**, and has been here before." in searched.text


async def test_a_room_with_nothing_prepared_is_remembered_however_it_is_typed(seated):
    await enter(seated, "Cellar")
    await enter(seated, "Yard")
    assert "has been here before" in (await enter(seated, "CELLAR")).text


async def test_a_new_game_or_dungeon_has_no_rooms_that_the_party_has_been_in(seated):
    game = seated
    await upload(game, KEY)
    await enter(game, "Hall")
    await game.press(game.gm, await game.type(game.gm, "/gm reset"), "Yes")
    assert "has not been here" in (await enter(game, "Hall")).text
    await game.press(game.gm, await offer(game, "name,room\nGate,Hall"), "Replace")
    assert "has not been here" in (await enter(game, "Hall")).text


@pytest.mark.parametrize("name", ["Passage A", "B Passage AC", "Damp corridor"])
async def test_a_passage_is_not_called_a_room(seated, name):
    game = seated
    await upload(game, f"name,room,kind\nArch,{name},opening")
    passage = await enter(game, name)
    assert passage.title == "The party enters a passage"
    await game.type(game.alice, "/search")
    await game.press(game.gm, passage, "Arch")
    await game.type(game.alice, "/log")
    assert not [card for card in game.seen_by(game.alice) if "room" in card.text.lower()]
