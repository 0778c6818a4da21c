"""The GM's word, the fields of a door, and helpers."""

import pytest

from tests.game import HEAVY, faces


async def test_it_opens_and_shut_it_are_announced_logged_and_undone(seated, show):
    game, shown = seated, await show("lock:heavy")
    card = await game.type(game.alice, "/force st:20")
    behind = await game.press(game.gm, card, "GM view")
    await game.refused(game.type(game.alice, "/door open"), "GM")
    await game.press(game.gm, behind, "It opens")
    assert game.now(card).title == "Crypt opens"
    await game.refused(game.press_stale(game.gm, behind, "It opens"), "already open")
    await game.refused(game.press(game.bob, shown, "Force it"), "already open")
    await game.press(game.gm, await game.press(game.gm, card, "GM view"), "Shut it")
    assert "shut" in game.now(card).title
    assert "shuts Crypt" in (await game.type(game.bob, "/log")).text
    for state in ("open", "shut"):
        assert (await game.type(game.gm, "/undo")).public
        assert f"Crypt**: {state}" in (await game.type(game.bob, "/status")).text
    assert (await game.type(game.alice, "/force")).numbers("Attempt") == (2,)


async def test_with_no_gm_anyone_may_and_a_bar_counts(game):
    await game.refused(game.type(game.alice, "/door open"), "Which door")
    await game.type(game.alice, "/force st:25 lock:light", dice=faces(9))
    assert "heavy" in (await game.type(game.bob, "/door shut bar:heavy")).text
    await game.refused(game.type(game.alice, "/undo"), "has been shut")
    assert (await game.type(game.alice, "/force")).numbers("Target", "Attempt") == (4, 2)


async def test_a_bar_on_a_secret_door_stays_secret(seated, show):
    game, seen = seated, set()
    for name, bar in ("Crypt", ""), ("Vault", "bar:vault"):
        await show("stuck:yes", name)
        await game.type(game.gm, f"/door open {name}")
        answer = await game.type(game.gm, f"/door shut name:{name} {bar}")
        assert answer.result.ephemeral
        (card,) = answer.public
        seen.add(card.text.replace(name, ""))
    assert len(seen) == 1
    assert (await game.type(game.gm, "/force st:50 hidden:yes")).numbers("Target") == (5,)


async def test_opening_an_unshown_door_from_a_hidden_card_posts_nothing(seated):
    await seated.type(seated.gm, "/door add name:Oubliette lock:heavy")
    behind = await seated.type(seated.gm, "/force st:20 door:Oubliette hidden:yes")
    assert not (await seated.press(seated.gm, behind, "It opens")).public
    assert "Oubliette" not in (await seated.type(seated.alice, "/status")).text


async def test_a_line_of_a_published_key(seated, show):
    game = seated
    await show("stuck:yes modifier:-4 dr:3 hp:33 trap:needle spot:-2")
    card = await game.type(game.alice, "/force st:14")
    assert card.numbers("Score") == (14,)
    assert (await game.press(game.gm, card, "GM view")).numbers("Target") == (10,)
    taken = " ".join(f"{name}:none" for name in ("modifier", "dr", "hp", "trap", "spot", "target"))
    edited = await game.type(game.gm, f"/door edit name:Crypt {taken}")
    assert not [word for word in ("4", "3", "2", "needle", "none") if word in edited.text]


@pytest.mark.parametrize(
    "line",
    [
        "/door add name:A stuck:yes target:-4",
        "/door add name:A stuck:yes target:900",
        "/door add name:A stuck:yes pick:-2",
        "/door add name:A lock:light pick:-20",
        "/door add name:A stuck:yes spot:-2",
        "/door add name:A stuck:yes concealed:yes",
        "/gm secret feature:Pit target:-4",
        "/gm settings monsters:1",
        "/gm settings monsters:6 in 6",
    ],
)
async def test_a_value_that_does_nothing_or_decides_everything_is_saved_with_a_warning(
    seated, line
):
    before = seated.dump()
    card = await seated.type(seated.gm, line)
    assert ("⚠️" in card.text, bool(card.title), seated.dump() != before) == (True, True, True)


@pytest.mark.parametrize(
    "line",
    [
        "/door add name:A lock:light pick:-2 target:110 room:3 concealed:-4 works:Push",
        "/gm settings monsters:1 in 6",
    ],
)
async def test_ordinary_values_get_no_warning(seated, line):
    assert "⚠️" not in (await seated.type(seated.gm, line)).text


async def test_helpers_by_number_and_name_are_kept_by_a_retry_and_do_not_tire(seated):
    game = seated
    await game.type(game.bob, "/character set name:Mara Longarm st:14 fp:10")
    card = await game.type(game.alice, f"{HEAVY} helpers:12, mara")
    assert (card.numbers("Target"), "helpers +6" in card.text) == ((14,), True)
    assert (await game.press(game.alice, card, "Try again")).numbers("Target", "FP spent") == (
        13,
        1,
    )
    assert "10/10" in (await game.type(game.bob, "/status")).text
    assert "helpers +3" in (await game.type(game.alice, "/odds helpers: @bob")).text
    assert (await game.type(game.alice, "/force")).numbers("Target") == (12,)


async def test_only_the_party_can_be_named_as_helpers(seated):
    game = seated
    await game.type(game.gm, "/force st:30 stuck character:Ogre")
    await game.type(game.bob, "/character set name:Orm per:9")
    await game.type(game.alice, HEAVY)
    for helpers, cause in (("Ogre", "Nobody"), ("Orm", "no `st`"), ("Alice", "counted already")):
        await game.refused(game.type(game.alice, f"/force helpers:{helpers}"), cause)


@pytest.mark.parametrize("attempt", ["/force st:50", "/pick skill:9", "/bash damage:1d cr"])
async def test_shutting_stands_while_a_later_attempt_rests_on_it(seated, attempt):
    game = seated
    for line in (
        "/door add name:Gate lock:light hp:99",
        "/door open name:Gate announce:yes",
        "/door shut bar:vault",
    ):
        await game.type(game.gm, line)
    await game.type(game.alice, attempt, dice=[6] if "bash" in attempt else faces(17))
    await game.refused(game.type(game.gm, "/undo"), "has been tried")
    await game.type(game.alice, "/undo")
    assert "shuts Gate" in (await game.type(game.gm, "/undo")).text


@pytest.mark.parametrize(("lock", "would_help"), [("vault", True), ("heavy", False)])
async def test_picking_is_not_advised_once_the_lock_has_turned(game, lock, would_help):
    line = f"/force st:5 lock:{lock} bar:heavy"
    assert ("picked" in (await game.type(game.alice, line)).text) == would_help
    await game.type(game.alice, "/pick skill:14", dice=faces(9))
    advice = (await game.type(game.alice, line)).text
    assert ("picked" in advice, "battered" in advice) == (False, True)
