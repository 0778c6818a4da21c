"""A door's card has one button for each way, a tally, and nothing on it that is not true."""

import pytest
from discord import ButtonStyle

from tests.game import HEAVY
from tests.live.watching import HIT, door_in_the_hall, posted, rows, so_far


def tally(card):
    return card.fields.get("Forcing", "").replace("*", "").splitlines()


def standing_out(card):
    buttons = [button for row in card.message.components for button in row.children]
    return [button.label for button in buttons if button.style is ButtonStyle.primary]


async def test_each_presser_makes_their_own_next_attempt_and_the_tally_has_the_numbers(game):
    card = await game.type(game.alice, HEAVY)
    assert (card.fields["Attempt"], tally(card)) == ("1 (next: −1, 1 FP)", [])
    for who in game.alice, game.alice, game.alice, game.bob, game.bob:
        card = await game.press(who, card, "Try again: force")
    assert rows(card) == [
        ["Try again: force", "Extra Effort…"],
        ["Pick the lock", "Bash it", "Leave it"],
    ]
    assert tally(card) == [
        "Vryce: 4 attempts, 3 FP (next: −4, 1 FP)",
        "Wren: 2 attempts, 1 FP (next: −2, 1 FP)",
    ]
    assert so_far(card)[1:3] == [
        "Vryce tries it #4: 15 vs 5, holds · 1 FP",
        "Vryce tries it #3: 15 vs 6, holds · 1 FP",
    ]
    opened = await game.press(game.alice, card, "Try again: force", dice=[1, 1, 1])
    assert "retry −4" in opened.description
    assert (opened.fields["Attempt"], tally(opened)[0]) == ("5", "Vryce: 5 attempts, 4 FP")


async def test_the_label_names_the_way_on_top_and_the_others_keep_their_buttons(game):
    card = await game.type(game.alice, HEAVY)
    card = await game.press(game.bob, card, "Pick the lock")
    assert rows(card) == [["Try again: pick"], ["Force it", "Bash it", "Leave it"]]
    assert tally(card) == ["Vryce: 1 attempt, 0 FP (next: −1, 1 FP)"]
    card = await game.press(game.alice, card, "Force it")
    assert (card.numbers("Attempt", "FP spent"), tally(card)) == ((2, 1), [])
    assert so_far(card)[0] == "Wren tries to pick it: 15 vs 13, holds"


async def test_a_feat_is_tried_again_as_a_feat_and_its_tally_has_no_costs(game):
    await door_in_the_hall(game, "lock:heavy hide_strength:no")
    card = await game.type(game.alice, "/feat strength:+1")
    await game.type(game.bob, "/character set strength:+2")
    card = await game.press(game.bob, card, "Try again: force")
    assert ("Chance" in card.fields, tally(card)) == (True, ["Vryce: 1 attempt", "Wren: 1 attempt"])


async def test_a_button_goes_on_with_whoever_was_last_used_at_that_door(game):
    card = await game.type(game.alice, "/force st:22 lock:heavy character:Porter")
    for _ in range(9):
        card = await game.press(game.bob, card, "Bash it" if "Bash it" in card.buttons else "Try")
    assert (await game.press(game.alice, card, "Force it")).title.startswith("Porter")
    another = await game.type(game.bob, "/force lock:average new")
    assert (await game.press(game.alice, another, "Try again")).title.startswith("Vryce")


async def test_a_gms_press_is_never_for_a_character_that_they_only_used_in_secret(game):
    door = await door_in_the_hall(game, "lock:heavy")
    behind = await game.type(game.gm, "/force st:25 character:Ogre hidden:yes")
    assert "st" in (await game.press(game.gm, door, "Force it")).form.inputs
    await game.type(game.gm, "/force st:22 character:Troll hidden:yes")
    assert (await game.press(game.gm, behind, "Try again")).title.startswith("Ogre")


async def test_the_tally_counts_only_players_characters_and_what_the_table_saw(game):
    door = await door_in_the_hall(game, "lock:heavy")
    await game.press(game.alice, door, "Force it")
    for name in "Vryce", "Wren":
        await game.type(game.gm, f"/force character:{name} hidden:yes")
    await game.type(game.gm, "/force st:20 fp:3 character:Ogre hidden:no")
    (ogre,) = (await game.type(game.gm, "/force character:Ogre hidden:no")).public
    assert tally(ogre) == ["Vryce: 1 attempt, 0 FP (next: −1, 1 FP)"]
    assert ogre.fields["FP spent"] == "1"
    assert (await game.press(game.gm, ogre, "GM view")).fields["FP spent"] == "1 (2/3 left)"


@pytest.mark.parametrize(
    ("line", "label"),
    [("/force st:19 lock:heavy", "Try again: force"), ("/pick skill:4", "Try again: pick")],
)
async def test_a_retry_that_would_be_under_3_does_not_stand_out(game, line, label):
    card = await game.type(game.alice, line)
    assert (card.numbers("Target"), standing_out(card)) == ((4,), [label])
    card = await game.press(game.alice, card, label)
    assert (card.numbers("Target"), standing_out(card)) == ((3,), [])
    assert label in card.buttons


@pytest.mark.parametrize("known", ["", "hide_strength:no"])
async def test_a_card_never_says_how_many_fp_a_gms_character_has(game, known):
    await game.type(game.gm, "/character set name:Ogre st:20 fp:13")
    await game.type(game.gm, f"/door show heavy lock {known}")
    (card,) = (await game.type(game.gm, "/force hidden:no")).public
    await game.press(game.gm, card, "Try again")
    assert game.now(card).fields["FP spent"] == "1"
    behind = await game.type(game.gm, "/force hidden:yes")
    assert behind.fields["FP spent"] == "2 (11/13 left)"
    (revealed,) = (await game.press(game.gm, behind, "Reveal")).public
    assert revealed.fields["FP spent"] == "2"
    for line in ("/status", "/log"):
        await game.type(game.alice, line)
    assert [each.text for each in game.seen_by(game.alice) if "/13" in each.text] == []


async def test_open_it_goes_while_the_door_is_known_to_hold(game):
    door = await door_in_the_hall(game, "lock:heavy")
    assert standing_out(door) == ["Open it"]
    await game.press(game.alice, door, "Open it")
    listened = await game.press(game.bob, door, "Listen")
    assert ("Open it" in listened.buttons, standing_out(listened)) == (False, ["Force it"])
    assert "Leave it" not in listened.buttons
    (barred,) = (await game.type(game.gm, "/door shut bar:light")).public
    assert "Open it" in barred.buttons


async def test_extra_effort_asks_for_st_if_the_presser_has_none(game):
    carol = game.table.join("Carol")
    card = await game.type(game.alice, HEAVY)
    assert "st" not in (await game.press(game.bob, card, "Extra Effort")).form.inputs
    asked = await game.press(carol, card, "Extra Effort")
    strained = await game.submit(carol, asked, st="20", effort="+1", will="12")
    assert (strained.title[:5], "Extra Effort +1" in strained.text) == ("Carol", True)


@pytest.mark.parametrize("system", ["gurps", "percentile"])
@pytest.mark.parametrize("secret", ["yes", "no"])
@pytest.mark.parametrize("prepared", [True, False])
@pytest.mark.sampled(every=7)
async def test_no_doors_card_has_more_than_eight_buttons(game, system, secret, prepared):
    """The card is made as full as it gets: with notes to read, and a trap to disarm."""
    await game.type(game.gm, f"/gm settings system:{system} noise:yes")
    await game.type(game.bob, "/character set skills:Remove Traps 5%, Open Locks 5%")
    for player in game.alice, game.bob:
        await game.type(player, "/character set strength:0")
    held = "lock:heavy" if system == "gurps" else "kind:locked"
    if prepared:
        known = "hide_strength:no" if secret == "no" else ""
        door = await door_in_the_hall(game, f"{held} hp:999 {known} trap:Needle sound:Hum")
        game.dice.fallback = 2 if system == "gurps" else 100
        await game.press(game.alice, door, "Check for traps")
        await game.press(game.gm, await game.press(game.gm, door, "GM view"), "Tell the table")
        assert {"Disarm", "Check for traps"} & posted(game)[-1].buttons.keys() == {"Disarm"}
    game.dice.fallback = 5
    lines = ["/force", "/force crowbar", "/force st:3", "/bash"] if system == "gurps" else ["/feat"]
    lines += ["/pick", "/listen", "/open"] if prepared else ["/pick", "/listen"]
    seen = [await game.type(game.alice, lines[0] if prepared else f"{lines[0]} {held}")]
    for line in lines[1:]:
        seen.append(await game.type(game.alice, f"{line} hidden:{secret}"))
        seen.append(await game.type(game.gm, f"{line} character:Wren hidden:yes"))
    for label in "Disarm", "Listen", "Force it", "Leave it":
        if label in posted(game)[-1].buttons:
            answer = await game.press(game.bob, posted(game)[-1], label)
            seen.append(answer)
    cards = [card for answer in seen for card in answer.cards]
    assert max(len(card.buttons) for card in cards) <= 8
    assert max(len(rows(card)) for card in cards if not card.private) == 2


async def test_undo_redraws_the_card_each_time_and_at_last_withdraws_it(game):
    card = await game.type(game.alice, HEAVY)
    drawn = [card]
    drawn.append(await game.press(game.alice, card, "Try again"))
    await game.press(game.alice, card, "Try again", dice=HIT)
    for earlier in reversed(drawn):
        assert not (await game.type(game.alice, "/undo")).buttons
        assert game.now(card).raw == earlier.raw
    await game.type(game.alice, "/undo")
    assert game.now(card).text == "That was undone."


async def test_undo_takes_a_line_off_the_card_and_can_put_the_door_back_on_top(game):
    door = await door_in_the_hall(game, "lock:heavy")
    await game.press(game.alice, door, "Force it")
    await game.press(game.bob, door, "Pick the lock")
    await game.type(game.alice, "/undo")
    now = game.now(door)
    assert (now.title, so_far(now), tally(now)) == ("Wren: Oak holds", [], [])
    await game.type(game.bob, "/undo")
    assert game.now(door).text == door.text


async def test_undo_posts_the_door_afresh_if_its_card_cannot_be_edited(game):
    door = await door_in_the_hall(game, "lock:light")
    await game.press(game.alice, door, "Force it", dice=HIT)
    await game.restart()
    undone, fresh = (await game.type(game.alice, "/undo")).public
    assert (undone.title, fresh.raw) == ("Undone", door.raw)
    assert (await game.press(game.bob, fresh, "Pick the lock")).id == fresh.id


async def test_undoing_a_gms_hidden_roll_redraws_their_card_and_not_the_tables(game):
    await door_in_the_hall(game, "lock:light")
    behind = await game.type(game.gm, "/force character:Vryce hidden:yes", dice=HIT)
    await game.type(game.gm, "/undo")
    assert ("(undone)" in game.now(behind).raw, game.now(behind).buttons) == (True, {})
    assert not any(card.edited for card in posted(game))


@pytest.mark.parametrize("restarted", [False, True])
async def test_a_press_on_an_outdated_card_brings_it_up_to_date(game, restarted):
    old = await game.type(game.alice, HEAVY)
    newest = await game.type(game.bob, "/force", dice=[1, 1, 1])
    if restarted:
        await game.restart()
    await game.refused(game.press(game.alice, old, "Try again"), "already open")
    assert game.now(old).raw == newest.raw


async def test_a_refused_press_leaves_a_true_card_alone(game):
    door = await door_in_the_hall(game, "lock:heavy")
    await game.refused(game.press(game.alice, door, "GM view"), "GM")
    assert not game.now(door).edited


async def test_a_reset_redraws_the_card(game):
    door = await door_in_the_hall(game, "lock:light")
    await game.press(game.alice, door, "Force it", dice=HIT)
    await game.type(game.gm, "/door reset Oak")
    assert game.now(door).text == door.text


async def test_a_reset_of_what_the_table_never_saw_leaves_the_card_unmarked(game):
    door = await door_in_the_hall(game, "lock:heavy")
    await game.type(game.gm, "/force character:Vryce hidden:yes")
    await game.type(game.gm, "/door reset Oak")
    assert not game.now(door).edited


async def test_a_gms_view_follows_its_own_buttons(game):
    door = await door_in_the_hall(game, "lock:heavy trap:Needle")
    behind = await game.press(game.gm, door, "GM view")
    await game.press(game.gm, behind, "Disarmed")
    assert "Shut, trap disarmed" in game.now(behind).text
    await game.press(game.gm, behind, "It opens")
    assert "Open, trap disarmed" in game.now(behind).text
    assert game.now(door).title == "Oak opens"
    await game.press(game.gm, behind, "Shut it")
    assert list(game.now(behind).buttons) == ["It opens"]


@pytest.mark.parametrize(
    ("typed", "saved", "shown"),
    [
        ("/force st:24 lock:heavy", "st:22", "ST 22"),
        ("/force st:24 lock:heavy", "st:20", "ST 20"),
        ("/force st:24 lock:heavy", "dx:14", "ST 24"),
        ("/pick skill:11", "skills:Lockpicking 12", "Lockpicking 12"),
        ("/pick skill:11", "skills:Stealth 12", "Lockpicking 11"),
        ("/bash damage:1d cut", "damage:3d cr", "3d cr"),
    ],
)
@pytest.mark.sampled(every=1)
async def test_the_latest_word_on_a_stat_wins_even_after_an_undo(game, typed, saved, shown):
    card = await game.type(game.alice, typed)
    await game.press(game.alice, card, "Try again")
    await game.type(game.alice, f"/character set {saved}")
    await game.press(game.alice, await game.type(game.alice, "/undo"), "Undo that")
    assert shown in (await game.press(game.alice, card, "Try again")).text
    assert shown in (await game.type(game.alice, typed.split()[0])).text


@pytest.mark.parametrize(
    ("stats", "typed", "saved"), [("will:12", "14", "will:13"), ("iq:12", "12", "iq:13")]
)
async def test_the_extra_effort_form_has_the_latest_will(game, stats, typed, saved):
    await game.type(game.alice, f"/character set name:Grog st:24 {stats}")
    card = await game.type(game.alice, "/force lock:heavy")
    asked = await game.press(game.alice, card, "Extra Effort")
    await game.submit(game.alice, asked, effort="+1", will=typed)
    await game.type(game.alice, f"/character set {saved}")
    asked = await game.press(game.alice, card, "Extra Effort")
    assert asked.form.inputs["will"].default == "13"


@pytest.mark.parametrize(
    ("opens", "dice", "bare", "advised"),
    [
        ("/force lock:light", HIT, "/force st:18", "lock:average"),
        ("/feat kind:stuck strength:0", [99], "/feat strength:+1", "kind:locked"),
    ],
)
async def test_the_advice_at_an_open_door_can_be_followed(game, opens, dice, bare, advised):
    await game.type(game.alice, opens, dice=dice)
    await game.refused(game.type(game.alice, bare), "already open", f"`{advised}`")
    assert (await game.type(game.alice, f"{bare} {advised}")).title.endswith("holds")


@pytest.mark.parametrize(
    ("name", "verb"),
    [
        ("Rusty bars", "hold"),
        ("Gates of Dawn", "hold"),
        ("Door of Bones", "holds"),
        ("Portcullis", "holds"),
    ],
)
async def test_a_title_agrees_with_its_doors_name(game, name, verb):
    await game.type(game.gm, f'/door add name:"{name}" metal:heavy')
    await game.type(game.gm, f'/door show name:"{name}"')
    assert (await game.type(game.alice, "/force")).title == f"Vryce: {name} {verb}"


async def test_status_tells_apart_doors_that_are_called_the_same(game):
    for dice in HIT, HIT, ():
        await game.type(game.alice, "/force st:12 stuck", dice=dice)
    lines = (await game.type(game.bob, "/status")).description.splitlines()
    assert lines[::2] == [
        "**The stuck door**: shut, current",
        "**The stuck door (1 before the latest)**: open",
        "**The stuck door (2 before the latest)**: open",
    ]
