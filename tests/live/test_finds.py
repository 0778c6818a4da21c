"""What a character has found stays found, and reaches only those whom the GM chooses."""

import pytest

from bot.model import limits
from tests.dungeons.files import upload
from tests.live.watching import HIT, MISS, door_in_the_hall, panel, posted

NOTHING = "Nothing has been passed on"
LONG = "Two guards are quarrelling about dice. " * 20 + "One is called Mord."


async def result(game, who, card):
    return (await game.press(who, card, "My result")).text


def finds_on(game):
    """Return the panel's numbered fields."""
    return {name: text for name, text in panel(game).fields.items() if name[0].isdigit()}


def sprung(game):
    return "trap sprung" in panel(game).description


async def trap_found_by_wren(game, options="kind:plain"):
    door = await door_in_the_hall(game, f"{options} trap:Needle")
    await game.press(game.bob, door, "Check for traps", dice=HIT)
    return door


@pytest.mark.parametrize(
    "act", ["Open it", "Force it", "Pick", "Bash", "/open", "/force", "/pick hidden", "/bash"]
)
async def test_a_found_trap_that_waits_stops_an_attempt_at_no_cost(game, act):
    door = await trap_found_by_wren(game)
    assert NOTHING in await result(game, game.bob, door)
    assert "it stops anyone" in finds_on(game)["1. Found a trap, not told yet"]
    thrown = game.dice.thrown
    if act.startswith("/"):
        await game.type(game.alice, act)
    else:
        await game.press(game.alice, door, act)
    told = posted(game)[-1]
    assert (told.title, told.description) == ("Wren finds a trap", "Needle")
    assert ("nothing was tried" in told.footer, "Disarm" in told.buttons) == (True, True)
    assert (game.dice.thrown, sprung(game), finds_on(game)) == (thrown, False, {})
    assert "Vryce**: 20/20 FP" in (await game.type(game.alice, "/status")).text
    assert (await game.press(game.alice, told, "Open it")).title.endswith("opens")
    assert sprung(game)


async def test_a_press_that_was_made_before_the_warning_does_not_set_the_trap_off(game):
    door = await trap_found_by_wren(game)
    before = game.now(door)
    await game.press(game.alice, door, "Open it")
    for who in game.alice, game.bob:
        assert "warned" in repr(await game.press_stale(who, before, "Open it"))
    assert not sprung(game)


@pytest.mark.parametrize("decision", ["Pass a note", "Not here"])
async def test_a_trap_that_was_noted_or_dismissed_stops_nobody(game, decision):
    door = await trap_found_by_wren(game)
    await game.press(game.gm, panel(game), decision)
    assert "stops" not in panel(game).text
    assert (await game.press(game.bob, door, "Open it")).title.endswith("opens")
    assert sprung(game)


@pytest.mark.parametrize(
    "lines",
    [
        ["/undo who:Wren"],
        ["/door reset Oak", "/door show Oak"],
        ["/door edit name:Oak trap:none", "/door edit name:Oak trap:Needle"],
    ],
)
async def test_a_find_that_was_taken_back_stops_nobody_and_may_be_made_again(game, lines):
    await trap_found_by_wren(game)
    for line in lines:
        await game.type(game.gm, line)
    assert finds_on(game) == {}
    await game.type(game.gm, "/gm party roll:traps who:Vryce", dice=HIT)
    (waiting,) = finds_on(game).values()
    assert "By Vryce at Oak" in waiting
    await game.press(game.gm, panel(game), "Not here")
    assert (await game.type(game.alice, "/open")).title.endswith("opens")


async def test_undoing_a_second_check_leaves_the_find_of_the_first(game):
    door = await trap_found_by_wren(game)
    await game.press(game.bob, door, "Check for traps", dice=HIT)
    await game.type(game.gm, "/undo who:Wren")
    assert (await game.type(game.alice, "/open")).title == "Wren finds a trap"


async def test_nothing_else_that_waits_stops_an_attempt(game):
    door = await door_in_the_hall(game, "kind:plain trap:Needle sound:Snoring")
    await game.press(game.bob, door, "Listen", dice=HIT)
    await game.press(game.bob, door, "Check for traps", dice=MISS)
    await game.type(game.gm, "/character set name:Imp per:15 skills:Traps 15")
    await game.type(game.gm, "/gm party roll:traps who:Imp", dice=HIT)
    assert (len(finds_on(game)), "stops" in panel(game).text) == (2, False)
    assert (await game.press(game.alice, door, "Open it")).title.endswith("opens")


async def test_telling_the_find_of_a_gms_unmet_character_is_asked_about(game):
    await door_in_the_hall(game, "kind:plain trap:Needle")
    await game.type(game.gm, "/character set name:Imp per:15 skills:Traps 15")
    await game.type(game.gm, "/gm party roll:traps who:Imp", dice=HIT)
    asked = await game.press(game.gm, panel(game), "Tell the table")
    assert not [card for card in posted(game) if "Imp" in card.raw]
    await game.press(game.gm, asked.cards[-1], "Show the table")
    assert posted(game)[-1].title == "Imp finds a trap"


@pytest.mark.parametrize(
    ("line", "stopped"),
    [
        ("/open character:Vryce", True),
        ("/open character:Vryce hidden", False),
        ("/open character:Imp hidden:no", False),
        ("/door open", False),
    ],
)
async def test_a_gm_is_stopped_only_when_openly_playing_a_players_character(game, line, stopped):
    await game.type(game.gm, "/character set name:Imp st:9")
    await trap_found_by_wren(game)
    await game.type(game.gm, line)
    assert (sprung(game), "Needle" in posted(game)[-1].text) == (not stopped, stopped)


@pytest.mark.parametrize("mover", ["gm", "alice"])
async def test_a_found_trap_stops_the_party_at_an_opening(game, mover):
    await game.type(game.gm, "/gm settings tell:auto")
    await game.type(game.gm, "/door add name:Arch kind:opening room:Hall, Crypt trap:Needle")
    (hall,) = (await game.type(game.gm, "/gm room Hall")).public
    await game.type(game.gm, "/gm party search", dice=MISS + HIT)
    who = getattr(game, mover)
    (told,) = (await game.press(who, hall, "Arch")).public
    assert (told.title, panel(game).title) == ("Wren finds a trap", "Hall")
    await game.press_stale(who, hall, "Arch")  # A double tap.
    arch = posted(game)[-1]
    assert (panel(game).title, "Disarm" in arch.buttons) == ("Hall", True)
    await game.press(who, arch, "Go through")
    assert (panel(game).title, sprung(game)) == ("Crypt", True)


async def test_each_noted_trap_of_one_search_has_its_own_disarm(game):
    await game.type(game.gm, "/gm settings tell:auto")
    for name in "Arch", "Stair":
        await game.type(game.gm, f"/door add name:{name} kind:opening room:Hall trap:Needle")
    (hall,) = (await game.type(game.gm, "/gm room Hall")).public
    await game.press(game.bob, hall, "Search", dice=HIT)
    notes = await game.press(game.bob, hall, "My result")
    assert "The trap on Stair" in notes.text
    (card,) = (await game.press(game.bob, notes, "Disarm (2)", dice=HIT)).public
    assert card.title == "Wren: the trap on Stair is disarmed"
    left = (await game.press(game.bob, hall, "My result")).buttons
    assert [label for label in left if "Disarm" in label] == ["Disarm (1)"]


async def test_a_note_can_be_read_however_many_presses_came_before_it(game):
    door = await door_in_the_hall(game, "lock:vault sound:Snoring")
    await game.press(game.bob, door, "Listen", dice=HIT)
    for _ in range(9):
        await game.press(game.alice, door, "Try again" if _ else "Pick")
    await game.press(game.gm, panel(game), "Pass a note")
    assert "Snoring" in await result(game, game.bob, door)
    assert NOTHING in await result(game, game.alice, door)


async def test_my_result_comes_to_a_place_once_the_table_knows_of_a_search_there(game):
    await game.type(game.gm, "/gm secret feature:Rubies room:Hall")
    await door_in_the_hall(game, "lock:vault sound:Snoring")

    async def offered():
        cards = [await game.type(game.gm, line) for line in ("/gm room Hall", "/door show Oak")]
        return ["My result" in answer.public[0].buttons for answer in cards]

    for roll in "listen", "search":
        await game.type(game.gm, f"/gm party {roll}", dice=MISS + HIT)
    assert await offered() == [False, False]
    await game.press(game.gm, panel(game), "Pass a note (1)")
    assert await offered() == [False, True]
    await game.type(game.alice, "/search", dice=MISS)
    await game.press(game.gm, await game.type(game.gm, "/gm reset attempts"), "Yes")
    assert await offered() == [True, True]
    await game.press(game.gm, await game.type(game.gm, "/gm reset"), "Yes")
    assert (await offered(), finds_on(game)) == ([False, False], {})


async def test_what_the_table_was_told_can_be_read_whole_by_anyone(game):
    door = await door_in_the_hall(game, f"lock:vault sound:{LONG}")
    await game.press(game.bob, door, "Listen", dice=HIT)
    await game.press(game.gm, panel(game), "Tell the table")
    await game.press(game.alice, door, "Pick")
    assert "Mord" not in game.now(door).text
    for who in game.alice, game.bob:
        assert LONG in await result(game, who, door)


async def test_a_lone_note_says_what_it_is_and_at_which_door(game):
    door = await trap_found_by_wren(game)
    await game.press(game.gm, panel(game), "Pass a note")
    assert "Needle\n-# The trap on Oak" in await result(game, game.bob, door)
    await game.press(game.gm, panel(game), "Tell the table")
    assert "The trap on Oak · Told to the table" in await result(game, game.alice, door)


async def both_search(game, between=None):
    """Have Wren and then Vryce find the secret, and return their cards."""
    await game.type(game.gm, "/gm panel")
    await game.type(game.gm, "/gm secret feature:Rubies works:Prise them out")
    wrens = await game.type(game.bob, "/search", dice=HIT)
    if between and between.startswith("/"):
        await game.type(game.gm, between)
    elif between:
        await game.press(game.gm, panel(game), between)
    return wrens, await game.type(game.alice, "/search", dice=HIT)


async def test_a_note_does_not_reach_someone_whose_find_was_dismissed(game):
    wrens, vryces = await both_search(game, "Not here")
    await game.press(game.gm, panel(game), "Pass a note")
    assert "Rubies" in await result(game, game.alice, vryces)
    assert NOTHING in await result(game, game.bob, wrens)
    (told,) = (await game.press(game.gm, panel(game), "Tell the table")).public
    assert told.title == "Vryce finds something"


async def test_a_note_from_one_searchs_card_leaves_the_other_finder_waiting(game):
    wrens, vryces = await both_search(game)
    await game.press(game.gm, await game.press(game.gm, vryces, "GM view"), "Pass a note")
    assert NOTHING in await result(game, game.bob, wrens)
    await game.press(game.gm, panel(game), "Not here")
    assert "Rubies" in await result(game, game.alice, vryces)
    assert list(finds_on(game)) == ["1. Passed as a note"]


async def test_a_note_on_a_players_own_search_gives_away_no_hidden_one(game):
    await game.type(game.gm, "/gm secret feature:Rubies")
    await game.type(game.gm, "/gm party roll:search who:Wren", dice=HIT)
    wrens = await game.type(game.bob, "/search", dice=HIT)
    noted = await game.press(game.gm, await game.press(game.gm, wrens, "GM view"), "Pass a note")
    assert not noted.public
    assert "Rubies" in await result(game, game.bob, wrens)


async def test_how_it_works_from_one_searchs_card_reaches_only_its_finder(game):
    wrens, vryces = await both_search(game)
    await game.press(game.gm, panel(game), "Pass a note")
    await game.press(game.gm, await game.press(game.gm, vryces, "GM view"), "Tell how it works")
    assert "Prise" in await result(game, game.alice, vryces)
    assert "Prise" not in await result(game, game.bob, wrens)
    await game.press(game.gm, panel(game), "Tell how it works")
    assert "Prise" in await result(game, game.bob, wrens)


@pytest.mark.parametrize("told_from", ["the panel", "one search's card"])
async def test_all_who_found_a_thing_are_credited(game, told_from):
    _, vryces = await both_search(game)
    card = panel(game) if told_from == "the panel" else await game.press(game.gm, vryces, "GM view")
    (told,) = (await game.press(game.gm, card, "Tell the table")).public
    assert told.title == "Wren and Vryce find something"


async def test_a_secret_that_replaced_another_is_credited_to_its_own_finder(game):
    await both_search(game, "/gm secret feature:A pit")
    assert [text.splitlines()[:2] for text in finds_on(game).values()] == [
        ["**Rubies**", "-# By Wren"],
        ["**A pit**", "-# By Vryce"],
    ]
    (told,) = (await game.press(game.gm, panel(game), "Tell the table (2)")).public
    assert (told.title, told.description) == ("Vryce finds something", "A pit")


async def test_a_secret_that_is_prepared_again_in_the_same_words_is_another(game):
    await both_search(game)
    for line in "/gm secret feature:none", "/gm secret feature:Rubies":
        await game.type(game.gm, line)
    assert finds_on(game) == {}
    await game.type(game.alice, "/search", dice=HIT)
    (told,) = (await game.press(game.gm, panel(game), "Tell the table")).public
    assert told.title == "Vryce finds something"


async def test_a_trap_that_replaced_another_is_credited_to_its_own_finder(game):
    door = await trap_found_by_wren(game)
    await game.type(game.gm, "/door edit name:Oak trap:Gas")
    await game.press(game.alice, door, "Check for traps", dice=HIT)
    told = await game.press(game.bob, door, "Open it")
    assert (told.title, told.description) == ("Vryce finds a trap", "Gas")


async def test_a_note_stays_in_its_own_words_whatever_the_gm_then_changes(game):
    door = await trap_found_by_wren(game)
    await game.press(game.gm, panel(game), "Pass a note")
    note = await result(game, game.bob, door)
    for change in "trap:Gas", "trap:none":
        await game.type(game.gm, f"/door edit name:Oak {change}")
        await game.press(game.bob, door, "Check for traps", dice=HIT)
        assert await result(game, game.bob, door) == note


async def test_each_find_names_its_door_and_keeps_its_number(game):
    for name in "Ash", "Elm", "Oak":
        door = await door_in_the_hall(game, "lock:vault sound:Snoring", name)
        await game.press(game.bob, door, "Listen", dice=HIT)
    before = finds_on(game)
    assert [text.rpartition(" at ")[2] for text in before.values()] == ["Ash", "Elm", "Oak"]
    await game.press(game.gm, panel(game), "Tell the table (1)")
    assert finds_on(game) == dict(list(before.items())[1:])
    await game.press(game.gm, panel(game), "Not here (2)")
    (told,) = (await game.press(game.gm, panel(game), "Tell the table (3)")).public
    assert "Oak" in told.raw


async def test_tell_the_table_stays_after_a_note_and_how_it_works(game):
    wrens, _ = await both_search(game)
    await game.press(game.gm, panel(game), "Pass a note")
    await game.press(game.gm, panel(game), "Tell how it works")
    assert "Prise them out" in await result(game, game.bob, wrens)
    (told,) = (await game.press(game.gm, panel(game), "Tell the table")).public
    assert ("Rubies" in told.text, "Prise" in told.raw) == (True, False)


async def test_a_game_forgets_its_oldest_find_at_the_limit(game, monkeypatch):
    monkeypatch.setattr(limits, "FINDS", 2)
    for name in "Ash", "Elm", "Oak":
        door = await door_in_the_hall(game, "lock:vault sound:Snoring", name)
        await game.press(game.bob, door, "Listen", dice=HIT)
    assert [name[0] for name in finds_on(game)] == ["2", "3"]


def stored(game):
    tables = "discoveries", "finders", "searched_rooms"
    return [line for line in game.dump() for name in tables if f'INTO "{name}"' in line]


async def test_forgetting_a_finder_and_erasing_the_table_take_what_was_found(game):
    await game.type(game.gm, "/gm room Hall")
    await game.type(game.gm, f"/gm secret feature:A likeness of <@{game.bob.id}> room:Hall")
    await game.type(game.bob, "/search", dice=HIT)
    await game.press(game.gm, panel(game), "Pass a note")
    vryces = await game.type(game.alice, "/search", dice=HIT)
    await game.press(game.bob, await game.type(game.bob, "/forget"), "Yes")
    assert not [line for line in game.dump() if str(game.bob.id) in line or "Wren" in line]
    await game.press(game.gm, await game.type(game.gm, "/gm panel"), "Pass a note")
    assert "A likeness of someone" in await result(game, game.alice, vryces)
    assert len(stored(game)) == 3
    await game.press(game.gm, await game.type(game.gm, "/gm erase"), "Yes")
    assert stored(game) == []


@pytest.mark.parametrize("rolls", [120, pytest.param(1_000, marks=pytest.mark.slow)])
async def test_finds_outlast_other_rolls_a_walk_and_a_restart_and_cost_no_more(game, rolls):
    """The cost is counted in SQLite's own instructions, so that the clock has no say."""

    async def roll(times):
        for _ in range(times):
            await game.type(game.alice, "/roll 3d")

    async def come_back_and_look():
        gms_panel, hall = (await game.type(game.gm, "/gm room Hall")).cards
        (door,) = (await game.press(game.alice, hall, "Oak")).public
        connection = game.env.bot.dispatcher.database._connection
        seen, costs = [], []
        for who, card, label in (
            (game.gm, gms_panel, "Refresh"),
            (game.bob, hall, "My result"),
            (game.bob, door, "My result"),
        ):
            steps = []
            connection.set_progress_handler(lambda steps=steps: steps.append(1), 1)
            answer = await game.press(who, card, label)
            connection.set_progress_handler(None, 0)
            costs.append(len(steps))
            seen.append(answer.text if who is game.bob else None)
        fields = game.now(gms_panel).fields
        finds = {name: text for name, text in fields.items() if name[0].isdigit()}
        return [fields["Who knows"], *seen[1:], finds], costs

    await game.type(game.gm, "/gm secret feature:Rubies room:Hall")
    door = await trap_found_by_wren(game, "lock:vault sound:Snoring")
    await game.press(game.bob, door, "Listen", dice=HIT)
    await game.type(game.bob, "/search", dice=HIT)
    for number in 2, 3:
        await game.press(game.gm, panel(game), f"Pass a note ({number})")
    await roll(60)  # As many as the panel looks through for hidden rolls.
    seen_before, costs_before = await come_back_and_look()

    for room in "Crypt", "Well", "Stair", "Attic":
        await game.type(game.gm, f"/gm room {room}")
        await game.type(game.bob, "/search", dice=HIT)
        await roll(rolls // 4)
    await game.restart()
    seen, costs = await come_back_and_look()

    who_knows, in_the_room, at_the_door, finds = seen
    assert seen == seen_before
    assert ("Rubies: Wren" in who_knows, "1. Found a trap, not told yet" in finds) == (True, True)
    assert ("Rubies" in in_the_room, "Snoring" in at_the_door) == (True, True)
    assert all(cost <= 1.1 * before for cost, before in zip(costs, costs_before, strict=True)), (
        costs_before,
        costs,
    )
    assert (await game.type(game.alice, "/open")).title == "Wren finds a trap"


async def test_a_gm_is_told_of_finds_past_the_most_that_one_search_keeps(game):
    await upload(game, "room,feature\n" + "".join(f"Hall,Coin {n}\n" for n in range(22)))
    await game.type(game.gm, "/gm room Hall")
    search = await game.type(game.bob, "/search", dice=HIT)
    assert "2 more things turned up" in (await game.press(game.gm, search, "GM view")).footer
    assert "17 more finds will follow" in panel(game).text
