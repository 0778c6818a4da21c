"""A door is one card: a press edits it while it is in view."""

import pytest

from tests.game import HEAVY
from tests.live.watching import HIT, MISS, door_in_the_hall, posted, so_far


async def test_a_plain_force_and_its_retries_are_one_card(game):
    first = await game.type(game.alice, HEAVY, dice=MISS)
    assert "So far" not in first.fields
    for _ in range(2):
        await game.press(game.alice, first, "Try again")
    (card,) = posted(game)
    assert (card.id, card.edited) == (first.id, True)
    assert list(card.fields) == ["Target", "Roll", "Attempt", "FP spent", "So far"]
    assert card.numbers("Target", "Roll", "Attempt", "FP spent") == (6, 15, 3, 2)
    assert so_far(card) == [
        "Vryce tries it #2: 15 vs 7, holds · 1 FP",
        "Vryce tries it: 16 vs 8, holds",
    ]


async def test_the_card_keeps_everyones_attempts_and_fp_however_much_follows(game):
    await door_in_the_hall(game, "lock:x-heavy hp:500")
    for who in game.alice, game.bob, game.bob:
        await game.type(who, "/force")
    card = await game.press(game.alice, posted(game)[-1], "Bash it")
    for _ in range(11):
        card = await game.press(game.alice, card, "Try again")
    lines = so_far(card)
    assert (card.numbers("Attempt"), len(lines)) == ((12,), 8)
    assert lines[0].startswith("Vryce bashes it #11")
    assert card.fields["Forcing"].splitlines() == [
        "**Vryce**: 1 attempt, 0 FP (next: −1, 1 FP)",
        "**Wren**: 2 attempts, 1 FP (next: −2, 1 FP)",
    ]


@pytest.mark.parametrize(
    ("label", "line"),
    [("Listen", "Wren listens at it"), ("Check for traps", "Wren checks it for traps")],
)
async def test_a_players_hidden_roll_is_one_line_for_a_hit_and_a_miss(game, label, line):
    seen = []
    for name, dice in ("Ash", HIT), ("Elm", MISS):
        door = await door_in_the_hall(game, "lock:heavy sound:Snoring trap:Needle", name)
        answer = await game.press(game.bob, door, label, dice=dice)
        assert [card.id for card in answer.cards] == [door.id]
        assert (answer.title, so_far(answer)) == (door.title, [line])
        seen.append(answer.text.replace(name, ""))
    assert seen[0] == seen[1]


async def test_a_gms_hidden_roll_leaves_the_card_untouched(game):
    door = await door_in_the_hall(game, "lock:heavy sound:Snoring")
    before = [card.raw for card in posted(game)]
    await game.type(game.gm, "/listen character:Wren", dice=HIT)
    behind = await game.type(game.gm, "/force character:Wren hidden:yes")
    await game.press(game.gm, behind, "Try again")
    await game.type(game.gm, "/gm party roll:listen")
    assert [card.raw for card in posted(game)] == before
    after = await game.press(game.alice, door, "Force it")
    assert (after.id, so_far(after)) == (door.id, [])


async def test_a_card_is_edited_for_five_minutes_from_when_it_was_posted(game):
    await game.restart()  # Only a bot that is made inside simcord has its clock from the start.
    first = await game.type(game.alice, HEAVY)
    await game.env.advance_time(295)
    assert (await game.press(game.alice, first, "Try again")).id == first.id
    await game.env.advance_time(10)
    await game.press(game.alice, first, "Try again")
    old, fresh = posted(game)
    assert (old.numbers("Attempt"), old.buttons) == ((2,), {})
    assert (fresh.numbers("Attempt"), len(so_far(fresh))) == ((3,), 2)
    assert (await game.press(game.alice, fresh, "Try again")).id == fresh.id


@pytest.mark.parametrize("newer", ["/roll 3d", "/force lock:light new", "/search", "/rest"])
async def test_after_a_newer_card_a_press_posts_afresh_and_the_old_loses_its_buttons(game, newer):
    await game.type(game.bob, "/fp change:-1")
    first = await game.type(game.alice, HEAVY)
    assert (await game.type(game.bob, newer)).public
    await game.press(game.alice, first, "Try again")
    fresh = posted(game)[-1]
    assert (fresh.title, fresh.numbers("Attempt")) == (first.title, (2,))
    assert (game.now(first).numbers("Attempt"), game.now(first).buttons) == ((1,), {})


async def test_private_replies_and_other_channels_leave_a_card_in_view(game):
    first = await game.type(game.alice, HEAVY)
    await game.type(game.bob, "/status")
    await game.type(game.bob, "/roll 3d", at=await game.thread())
    assert (await game.press(game.alice, first, "Try again")).id == first.id


async def test_a_typed_command_posts_a_fresh_card_with_the_earlier_lines(game):
    await game.type(game.alice, HEAVY)
    await game.type(game.alice, "/force")
    first, second = posted(game)
    assert (first.edited, second.numbers("Attempt"), len(so_far(second))) == (False, (2,), 1)


async def test_after_a_restart_a_press_posts_a_fresh_card_that_has_lost_nothing(game):
    first = await game.type(game.alice, HEAVY)
    await game.restart()
    await game.press(game.alice, first, "Try again")
    old, fresh = posted(game)
    assert (old.buttons, fresh.numbers("Attempt"), len(so_far(fresh))) == ({}, (2,), 1)


async def test_two_who_press_the_same_card_both_count_and_a_double_press_once(game):
    card = await game.type(game.alice, HEAVY)
    await game.press_stale(game.alice, card, "Try again")
    await game.press_stale(game.bob, card, "Try again")
    for who in game.alice, game.bob:
        await game.refused(game.press_stale(who, card, "Try again"), "nothing was rolled or spent")
    (now,) = posted(game)
    assert (now.title[:4], now.numbers("Attempt")) == ("Wren", (1,))
    assert so_far(now)[0].startswith("Vryce tries it #2")


@pytest.mark.parametrize(
    ("first", "label", "blanks"),
    [
        (None, "Force it", {"st": "14"}),
        (None, "Pick the lock", {"skill": "13"}),
        (None, "Listen", {"skill": "13"}),
        ("/force st:20 will:12", "Extra Effort", {"effort": "2"}),
        ("/bash damage:1d cr", "Change weapon", {"damage": "2d cut"}),
    ],
)
async def test_a_form_edits_the_card_that_opened_it(game, first, label, blanks):
    carol, card = game.table.join("Carol"), await door_in_the_hall(game, "lock:heavy hp:99")
    card = await game.type(carol, first) if first else card
    count = len(posted(game))
    answer = await game.submit(carol, await game.press(carol, card, label), **blanks)
    assert (answer.id, answer.edited, len(posted(game))) == (card.id, True, count)
    assert "Carol" in answer.text


async def test_each_roll_on_one_card_has_its_own_entry_view_reveal_and_undo(game):
    door = await door_in_the_hall(game, "lock:heavy")
    await game.press(game.bob, door, "Listen", dice=HIT)
    await game.press(game.alice, door, "Force it", dice=MISS)
    await game.press(game.alice, door, "Try again")
    log = await game.type(game.gm, "/log")
    views = [await game.press(game.gm, log, f"View {number}") for number in (1, 2, 3)]
    assert [view.numbers("Roll") for view in views] == [(15,), (16,), (6,)]
    (revealed,) = (await game.press(game.gm, views[2], "Reveal")).public
    assert (revealed.id != door.id, revealed.numbers("Roll")) == (True, (6,))
    await game.type(game.alice, "/undo")
    again = await game.type(game.alice, "/force")
    assert (again.numbers("Attempt", "FP spent"), len(so_far(again))) == ((2, 1), 2)


async def test_status_names_those_who_tried_opening_a_door_and_counts_nothing(game):
    door = await door_in_the_hall(game, "lock:light")
    for who in game.alice, game.bob:
        await game.press_stale(who, door, "Open it")
    status = await game.type(game.bob, "/status")
    assert status.description.splitlines()[1:] == ["> Vryce and Wren tried opening it"]


async def test_a_reset_empties_the_card(game):
    door = await door_in_the_hall(game, "lock:heavy")
    await game.press(game.alice, door, "Force it")
    await game.press(game.gm, await game.type(game.gm, "/gm reset"), "Yes")
    (hall,) = (await game.type(game.gm, "/gm room Hall")).public
    assert so_far(await game.press(game.alice, hall, "Oak")) == []


async def test_a_turned_lock_is_not_offered_or_advised_for_picking(game):
    door = await door_in_the_hall(game, "lock:light bar:vault hide_strength:no")
    await game.press(game.alice, door, "Pick the lock", dice=HIT)
    forced = await game.press(game.alice, door, "Force it")
    assert "pick" not in forced.description.lower()
    assert "Pick the lock" not in forced.buttons
    await game.refused(game.press_stale(game.table.join("Carol"), door, "Pick the lock"))
