"""Secrets that one slip in the table's code would give away, with no other test noticing."""

import pytest

from tests.game import HEAVY


async def all_that_is_shown(game, who):
    """Every card that `who` has seen, with their `/status`, `/log` and its export."""
    for line in ("/status", "/log"):
        await game.type(who, line)
    export = await game.type(who, "/log export")
    rows = (await export.message.attachments[0].read()).decode().splitlines()
    untimed = [row.partition(",")[2] for row in rows]
    return "\n".join([*(card.text for card in game.seen_by(who)), *untimed])


@pytest.mark.parametrize("line", ["/gm party roll:search", "/search wisdom:+1 hidden:yes"])
async def test_revealing_a_search_keeps_the_feature_the_target_and_the_verdict(seated, line):
    game = seated
    await game.type(game.alice, "/character set name:Mara wisdom:+1")
    await game.type(game.bob, "/character set name:Orm st:12 fp:1")
    await game.type(game.bob, "/fp change:-2")  # Unconscious, and so skipped.
    await game.type(game.gm, "/gm secret feature:A chute works:Pull the cord target:117 bonus:23")
    behind = await game.type(game.gm, line, dice=[90])
    secrets = "chute", "cord", "117", "secret bonus", "succeeds"
    assert all(secret in behind.text for secret in secrets)
    (revealed,) = (await game.press(game.gm, behind, "Reveal")).public
    assert "90" in revealed.text
    assert not [secret for secret in (*secrets, "23", "Orm") if secret in revealed.text]
    shown = await all_that_is_shown(game, game.alice)
    shown = shown.replace("52–100 succeeds", "")  # Her own chance, on her character's card.
    assert not [word for word in ("chute", "cord", "against 117", "succeeds") if word in shown]


async def test_revealing_a_party_check_does_not_say_who_was_skipped(seated):
    game = seated
    await game.type(game.alice, "/character set name:Mara per:12")
    await game.type(game.bob, "/character set name:Orm st:12")
    behind = await game.type(game.gm, "/gm party roll:per")
    assert "Orm" in behind.text
    (revealed,) = (await game.press(game.gm, behind, "Reveal")).public
    assert ("Mara" in revealed.text, "Orm" in revealed.text) == (True, False)


@pytest.mark.parametrize("revealed", [False, True])
async def test_rolling_a_hidden_roll_again_is_hidden(seated, revealed):
    game = seated
    behind = await game.type(game.gm, "/roll dice:d1000000 hidden:yes")
    if revealed:
        await game.press(game.gm, behind, "Reveal")
    again = await game.press(game.gm, behind, "Roll again", dice=[777_777])
    assert (again.public, again.numbers("Total")) == ([], (777_777,))
    assert "777777" not in await all_that_is_shown(game, game.alice)


async def test_rolling_a_players_hidden_roll_again_is_hidden(seated):
    game = seated
    card = await game.type(game.alice, "/roll dice:d1000000 hidden:yes")
    game.dice.fallback = 777_777
    await game.forge(game.alice, card.buttons["GM view"].replace("view", "again"))
    assert "777777" not in await all_that_is_shown(game, game.alice)
    assert "777777" in await all_that_is_shown(game, game.gm)


@pytest.mark.parametrize("line", ["/force st:22", "/feat strength:+1"])
async def test_a_hidden_card_repeats_its_own_character_and_names_no_unshown_door(seated, line):
    game = seated
    await game.type(game.gm, "/door add name:Crypt lock:heavy")
    await game.type(game.gm, "/character set name:Dragon st:30 strength:+2")
    behind = await game.type(game.gm, f"{line} door:Crypt character:Ogre hidden:yes")
    turn = await game.press(game.gm, behind, "Try again")
    assert (turn.public, "Ogre" in turn.title, "Crypt" in turn.title) == ([], True, True)
    shown = await all_that_is_shown(game, game.alice)
    assert not [name for name in ("Crypt", "Dragon", "Ogre") if name in shown]
    assert "Crypt" not in await game.offers(game.alice, "force", "door")


async def step_down(game, who):
    """Only the last GM is asked to confirm."""
    answer = await game.type(who, "/gm remove who:GM")
    if not answer.public:
        await game.press(who, answer, "Yes")


async def test_a_departed_referees_numbers_judge_no_search(seated):
    game = seated
    await game.type(game.gm, "/gm secret feature:A chute target:117 bonus:23")
    await step_down(game, game.gm)
    card = await game.type(game.alice, "/search wisdom:0 hidden:no", dice=[70])
    assert (card.numbers("Chance", "Target"), "chute" in card.text) == ((33, 100), False)


@pytest.mark.parametrize("line", ["/roll 3d", "/check 12", "/contest first:12 second:13"])
@pytest.mark.parametrize("acted", [False, True])
async def test_a_former_gms_unmet_character_is_not_named(seated, line, acted):
    game = seated
    await game.type(game.gm, "/character set name:Traitor st:20")
    if acted:
        await game.type(game.gm, "/force lock:average hidden:yes")
    await game.type(game.gm, "/gm add who:Bob")
    await step_down(game, game.bob)
    assert (await game.type(game.gm, line)).public
    assert "Traitor" not in await all_that_is_shown(game, game.alice)


@pytest.mark.parametrize("typed", ["modifier:-17", "target:117", "method:test", "base:17"])
async def test_what_a_gm_types_at_a_secret_door_is_answered_privately_first(seated, typed):
    """Anyone can read the options behind a public first reply."""
    game = seated
    await game.type(game.gm, "/door add name:Cell kind:locked")
    answer = await game.type(game.gm, f"/feat strength:0 door:Cell hidden:no {typed}")
    assert answer.result.ephemeral
    (card,) = answer.public
    assert "17" not in card.text


async def test_a_secret_die_stays_secret_once_the_door_is_known(seated):
    game = seated
    await game.type(game.gm, "/door add name:Cell kind:locked")
    await game.type(game.gm, "/door show Cell")
    await game.type(game.alice, "/feat strength:0", dice=[73])
    await game.type(game.gm, "/door edit name:Cell hide_strength:no")
    await game.type(game.alice, "/feat", dice=[41])
    third = await game.type(game.alice, "/feat", dice=[12])
    assert (third.numbers("Attempt"), "41" in third.text, "73" in third.text) == ((3,), True, False)


@pytest.mark.parametrize(
    ("line", "field", "values"),
    [
        ("/feat kind:stuck strength:+1 modifier:+7", "Chance", [37, 37, 37]),
        (f"{HEAVY} modifier:+3", "Target", [11, 10, 9]),
    ],
)
async def test_a_retry_keeps_its_modifier(game, line, field, values):
    cards = [await game.type(game.alice, line)]
    for _ in range(2):
        cards.append(await game.press(game.alice, cards[-1], "Try again"))
    assert [card.numbers(field)[0] for card in cards] == values
