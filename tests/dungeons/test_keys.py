"""What real keys have: repeated names, two sides, one-room doors, and rooms' descriptions."""

import pytest

from tests.dungeons.files import key_of, prepared, upload
from tests.game import faces

IRON = "name,room,lock\n" + "".join(f"Iron door,{n},heavy\n" for n in range(1, 10))


async def enter(game, room):
    return (await game.type(game.gm, f"/gm room name:{room}")).public[0]


async def go_through(game, name):
    opened = await game.type(game.gm, f"/door open name:{name}")
    behind = await game.press(game.gm, opened.public[0], "GM view")
    return (await game.press(game.gm, behind, "Go through")).public[0]


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        ("kind\nplain", {"kind": "plain"}),
        ("kind\nUnlocked", {"kind": "plain"}),
        ("stuck\nno", {"kind": "plain"}),
        ("lock\n", {"kind": "plain"}),
        ("lock\nunlocked", {"kind": "plain"}),
        ("lock\nopen", {"kind": "plain"}),
        ("locked\nno", {"kind": "plain"}),
        ("kind\nArchway", {"kind": "opening"}),
        ("modifier\n-2", {"modifier": "-2"}),
        ("base\n30%", {"base": "30"}),
        ("kind\nLocked", {"lock": "average"}),
        ("locked\nx", {"lock": "average"}),
        ("lock\nlocked", {"lock": "average"}),
        ("barred\nyes", {"bar": "average"}),
    ],
)
async def test_what_holds_a_door_as_keys_say_it(seated, cells, meant):
    column, cell = cells.split("\n")
    answer = await upload(seated, f"name,{column}\nOak,{cell}")
    assert await key_of(seated) == [{"name": "Oak", "hide strength": "yes", **meant}]
    assert ("an average one in GURPS" in answer.text) == ("average" in meant.values())


@pytest.mark.parametrize("line", ["name:Oak kind:locked", "name:Oak lock:yes"])
async def test_a_typed_lock_with_no_grade_is_average(seated, line):
    answer = await seated.type(seated.gm, f"/door add {line}")
    assert "Average lock" in answer.text


@pytest.mark.parametrize(
    "line",
    [
        "/door add name:Panel stuck:yes secret:yes",
        "/door show heavy lock, secret",
        "/door edit name:Oak secret:yes",
        "/door edit name:Oak secret:no",
        "/door add Panel heavy lock note:Oak secret:no",
        "/door show Panel stuck secret:yes concealed:yes",
    ],
)
async def test_a_door_that_is_called_secret_is_refused_with_both_meanings(seated, line):
    await upload(seated, "name,lock,hide strength\nOak,heavy,no")
    await seated.refused(seated.type(seated.gm, line), "`concealed`", "`hide strength`")


@pytest.mark.parametrize("words", ["hide strength:no", "hide_strength:no"])
async def test_a_doors_strength_is_shown_and_hidden_again_by_name(seated, words):
    await seated.type(seated.gm, f"/door add name:Oak lock:heavy {words}")
    assert (await prepared(seated))["Oak"]["hide strength"] == "no"
    await seated.type(seated.gm, "/door edit name:Oak hide strength:yes")
    assert (await prepared(seated))["Oak"]["hide strength"] == "yes"


async def test_a_blank_takes_stuck_or_opening_away_and_a_missing_column_does_not(seated):
    await upload(seated, "name,kind\nA,stuck\nB,opening\nC,plain")
    before = await key_of(seated)
    await upload(seated, "name,lock\nA,\nB,\nC,")
    assert await key_of(seated) == before
    await upload(seated, "name,kind\nA,\nB,\nC,")
    assert [row["kind"] for row in await key_of(seated)] == ["plain"] * 3


async def test_a_blank_takes_stuck_away_from_a_door_that_a_number_still_holds(seated):
    await upload(seated, "name,stuck,modifier\nA,yes,-2")
    await upload(seated, "name,stuck,modifier\nA,,-2")
    assert await key_of(seated) == [{"name": "A", "hide strength": "yes", "modifier": "-2"}]


async def test_a_name_need_be_unique_only_within_a_room(seated):
    game = seated
    await game.type(game.gm, "/door add name:North door room:1, 2 back:South door")
    assert (await game.type(game.gm, "/door add name:North door room:2, 3")).title
    for line in (
        "North door room:1",
        "South door room:4, 2",
        "Gate room:4, 1 back:North door",
        "North door",
    ):
        await game.refused(game.type(game.gm, f"/door add name:{line}"), "already a door called")
    text = 'name,room,back\nA,"1, 2",B\nB,"2, 3"\nB,4\nA,'
    await game.refused(upload(game, text), "2 things", "Row 3, `name`", "Row 5, `name`")


async def test_a_typed_name_means_the_door_in_the_partys_room(seated):
    game = seated
    await upload(game, IRON)
    await enter(game, 4)
    await enter(game, 7)
    await game.type(game.gm, "/door edit name:iron lock:light")
    assert [row["room"] for row in await key_of(game) if row["lock"] == "light"] == ["7"]
    forced = await game.type(game.alice, "/force st:12 door:Iron door", dice=faces(9))
    assert "opens" in forced.title
    assert await game.offers(game.alice, "force", "door") == ["Iron door"]


async def test_a_gm_is_asked_which_door_and_may_name_its_room(seated):
    game = seated
    await upload(game, IRON)
    asked = await game.refused(
        game.type(game.gm, "/door edit name:iron hp:5"), "9 doors are called"
    )
    await game.press(game.gm, asked, "Iron door (2)")
    await game.type(game.gm, "/door edit name:Iron door (9) hp:5")
    card = await game.send(game.gm, "door edit", {"name": "Iron door (8)", "dr": "1"})
    await game.submit(game.gm, await game.press(game.gm, card, "Numbers"), hp="5")
    assert [row["room"] for row in await key_of(game) if "hp" in row] == ["2", "8", "9"]
    assert (await game.offers(game.gm, "door remove", "name"))[0] == "Iron door (1)"
    assert "Removed" in (await game.type(game.gm, "/door remove name:Iron door (1)")).text
    assert len(await key_of(game)) == 8


async def test_a_door_has_the_name_of_the_side_that_the_party_is_on(seated):
    game = seated
    await upload(game, 'name,room,back\nNorth door,"1, 2",South door\nNorth door,"2, 3",Hatch')
    assert "North door" in (await enter(game, 1)).text
    await game.refused(game.type(game.alice, "/force st:9 door:South door"), "no door called")
    room = await go_through(game, "North door")
    assert [label for label in room.buttons if "door" in label] == ["North door", "South door"]
    assert "South door" in (await game.type(game.gm, "/door shut name:South door")).public[0].text
    await game.type(game.gm, "/door edit name:South door rename:Oak door")
    assert [row["back"] for row in await key_of(game)] == ["Oak door", "Hatch"]
    listed = (await game.type(game.gm, "/door list room:3")).text
    assert ("Hatch" in listed, "North" in listed) == (True, False)


async def test_a_secret_door_is_in_sight_from_inside(seated):
    await upload(seated, 'name,room,concealed,back,inside\nPanel,"Hall, Den",yes,Den door,den')
    assert "No door is in sight" in (await enter(seated, "Hall")).text
    assert "Den door" in (await enter(seated, "Den")).buttons


async def test_inside_must_be_one_of_the_doors_rooms(seated):
    game = seated
    await game.refused(upload(game, 'name,room,inside\nA,"1, 2",3'), "Row 2", "`1`, `2` or `none`")
    await game.type(game.gm, "/door add name:A room:1, 2 inside:2")
    await game.refused(game.type(game.gm, "/door edit name:A room:1, 3"), "`inside` is `2`")
    await game.refused(upload(game, 'name,room\nA,"1, 3"'), "Row 2", "`inside` is `2`")


async def test_the_form_gives_a_door_its_sides(seated):
    game = seated
    card = await game.type(game.gm, "/door add name:North door bar:light")
    form = await game.press(game.gm, card, "Sides")
    card = await game.submit(game.gm, form, room="1, 2", back="South door", inside="2")
    door = (await prepared(game))["North door"]
    assert (door["room"], door["back"], door["inside"]) == ("1, 2", "South door", "2")
    await game.submit(game.gm, await game.press(game.gm, card, "Sides"), back="", inside="")
    assert not {"back", "inside"} & (await prepared(game))["North door"].keys()


async def test_a_door_with_one_room_leads_out_of_the_key_and_into_it(seated):
    game = seated
    await upload(game, "name,room,stuck,text\nEast door,1,x\nWest door,2,x\n,2,,Bones")
    await enter(game, 1)
    assert "leaves the room" in (await go_through(game, "East door")).title
    assert "Room" not in (await game.type(game.gm, "/status")).fields
    await game.type(game.gm, "/door show name:West door")
    assert "Bones" in (await go_through(game, "West door")).text


@pytest.mark.parametrize("method", ["percentile", "die"])
@pytest.mark.parametrize(("die", "opens"), [(39, False), (40, True)])
async def test_base_is_the_gms_percentage_and_again_for_each_bonus(seated, method, die, opens):
    game = seated
    await game.type(game.gm, f"/gm settings system:percentile method:{method}")
    await game.type(game.gm, "/door add name:Slab base:20")
    await game.type(game.gm, "/door show name:Slab")
    assert (
        "opens" in (await game.type(game.alice, "/feat strength:+2", dice=[die])).title
    ) is opens


async def test_a_rooms_text_is_the_tables_and_its_note_the_gms(seated):
    game = seated
    saved = await game.type(game.gm, "/gm room name:Crypt text:Cold **air** note:Two ghouls")
    assert not saved.public
    assert "has not moved" in saved.text
    assert "Two ghouls" in (await game.type(game.gm, "/door list room:Crypt")).text
    assert await game.offers(game.gm, "gm room", "name") == ["Crypt"]
    entered = await game.type(game.gm, "/gm room name:crypt")
    (public,), private = entered.public, [it for it in entered.cards if it.private]
    assert r"Cold \*\*air\*\*" in public.text
    assert not any(secret in public.raw for secret in ("Crypt", "ghouls"))
    assert "Two ghouls" in private[0].text
    await game.type(game.gm, "/gm room text:none")
    assert await key_of(game) == [{"room": "Crypt", "note": "Two ghouls"}]
    await game.refused(
        game.type(game.alice, "/gm room name:Crypt note:Mine"), "Only this table's GM"
    )


@pytest.mark.parametrize("line", ["/gm reset what:dungeon", "/gm erase"])
async def test_rooms_go_with_the_dungeon(seated, line):
    await seated.type(seated.gm, "/gm room name:Crypt note:Two ghouls")
    await seated.press(seated.gm, await seated.type(seated.gm, line), "")
    assert "ghouls" not in "".join(seated.dump())


async def test_a_rooms_note_keeps_the_seat_from_being_claimed(seated):
    game = seated
    await game.type(game.gm, "/gm room name:Crypt note:Two ghouls")
    await game.press(game.gm, await game.send(game.gm, "gm remove", {"who": game.gm}), "")
    await game.refused(game.type(game.alice, "/gm claim"), "secrets")


async def test_a_secret_door_that_is_found_from_behind_has_that_sides_name(seated):
    game = seated
    await upload(game, 'name,room,concealed,back\nOgre panel,"1, 2",yes,West panel')
    await game.type(game.alice, "/character set name:Wren per:12")
    entered = await game.type(game.gm, "/gm room name:2")
    await game.type(game.alice, "/search", dice=faces(5))
    (told,) = (await game.press(game.gm, entered, "Tell the table")).public
    await game.type(game.alice, "/open")
    seen = "".join(card.raw for card in game.seen_by(game.alice))
    assert ("West panel" in told.text, "Ogre" in seen) == (True, False)


async def test_a_forgotten_users_mention_leaves_a_rooms_text(seated):
    game = seated
    await game.type(game.gm, f"/gm room name:Crypt text:A statue of <@{game.alice.id}>")
    await game.type(game.alice, "/roll 3d")
    await game.press(game.alice, await game.type(game.alice, "/forget"), "")
    assert str(game.alice.id) not in "".join(game.dump())
