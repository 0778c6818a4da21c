"""What holds a door is one value, whoever changed it last."""

import pytest


async def listed(game):
    return (await game.type(game.gm, "/door list")).text


@pytest.mark.parametrize(
    ("said", "is_a"),
    [
        ("", "Plain door"),
        ("kind:plain", "Plain door"),
        ("kind:unlocked", "Plain door"),
        ("stuck:no", "Plain door"),
        ("trap:A needle room:Hall", "Plain door"),
        ("kind:opening", "Opening"),
        ("kind:archway", "Opening"),
        ("stuck:yes", "Stuck door"),
        ("modifier:-4", "Door (−4)"),
        ("target:110", "Door (no penalty), Target 110"),
        ("lock:heavy stuck:no", "Heavy lock"),
    ],
)
async def test_a_door_that_nothing_holds_is_plain(seated, said, is_a):
    assert f"**{is_a}" in (await seated.type(seated.gm, f"/door add name:Oak {said}")).text


@pytest.mark.parametrize(
    ("first", "edit", "is_a"),
    [
        ("lock:heavy", "lock:none", "Plain door"),
        ("lock:heavy modifier:-2", "lock:none", "Door (−2)"),
        ("lock:heavy", "stuck:no", "Heavy lock"),
        ("stuck:yes", "note:Damp", "Stuck door"),
        ("stuck:yes", "bar:none", "Stuck door"),
        ("stuck:yes", "stuck:no", "Plain door"),
        ("kind:plain", "note:Damp", "Plain door"),
        ("kind:plain", "modifier:-2", "Door (−2)"),
        ("kind:plain", "lock:light", "Light lock"),
        ("kind:opening", "note:Damp", "Opening"),
        ("kind:opening", "kind:stuck", "Stuck door"),
        ("kind:opening", "metal:light", "Light metalwork"),
    ],
)
async def test_an_edit_changes_only_what_it_speaks_of(seated, first, edit, is_a):
    await seated.type(seated.gm, f"/door add name:Oak {first}")
    assert f"**{is_a}" in (await seated.type(seated.gm, f"/door edit name:Oak {edit}")).text


@pytest.mark.parametrize("command", ["/door shut", "/door edit"])
@pytest.mark.parametrize("prepared", ["lock:light", "lock:light bar:heavy"])
async def test_the_latest_word_on_a_bar_stands(seated, command, prepared):
    game, gm = seated, seated.gm
    await game.type(gm, f"/door add name:Oak {prepared}")
    await game.type(gm, "/door show name:Oak")
    await game.type(gm, "/door shut bar:light")
    assert "Light lock with light bar (−5)" in await listed(game)
    await game.type(gm, f"{command} name:Oak bar:none")
    assert "Light lock (no penalty)" in await listed(game)
    await game.type(game.alice, "/force st:12", dice=[4, 4, 4])
    assert "open" in await listed(game)


async def test_shutting_a_picked_door_locks_it_again(seated):
    game, gm = seated, seated.gm
    await game.type(gm, "/door add name:Oak lock:heavy bar:light")
    await game.type(gm, "/door show name:Oak")
    picked = await game.type(game.alice, "/pick skill:14", dice=[2, 2, 2])
    assert "unlocked" in await listed(game)
    await game.press(gm, await game.press(gm, picked, "GM view"), "Shut it")
    assert "Heavy lock with light bar (−15)" in await listed(game)


async def test_a_reworded_trap_stays_disarmed_and_a_new_one_is_set(seated):
    game, gm = seated, seated.gm
    await game.type(gm, "/door add name:Oak lock:light trap:A nedle")
    shown = await game.type(gm, "/door show name:Oak")
    await game.press(gm, await game.press(gm, shown, "GM view"), "Disarmed")
    assert "stays disarmed" in (await game.type(gm, "/door edit name:Oak trap:A needle")).text
    assert "trap disarmed" in await listed(game)
    await game.type(gm, "/door edit name:Oak trap:none")
    await game.type(gm, "/door edit name:Oak trap:A pit")
    assert "disarmed" not in await listed(game)


async def test_an_opening_cannot_be_shut(seated):
    await seated.type(seated.gm, "/door add name:Arch kind:opening")
    assert "stands open" in (await seated.type(seated.gm, "/door show name:Arch")).title
    await seated.refused(seated.type(seated.gm, "/door shut name:Arch"), "always open")


@pytest.mark.parametrize(
    ("chosen", "is_a"),
    [
        ({}, "Plain door"),
        ({"lock": "stuck"}, "Stuck door"),
        ({"lock": "opening"}, "Opening"),
        ({"lock": "stuck", "bar": "light"}, "Light bar"),
        ({"lock": "heavy"}, "Heavy lock"),
    ],
)
async def test_the_form_prepares_each_kind(seated, chosen, is_a):
    asked = await seated.type(seated.gm, "/door add")
    assert f"**{is_a}" in (await seated.submit(seated.gm, asked, name="Oak", **chosen)).text
