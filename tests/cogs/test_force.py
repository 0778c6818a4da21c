from types import SimpleNamespace

import pytest

from bot.demo.client import Entered
from bot.dispatch import throttling
from tests.game import HEAVY, faces
from tests.reference import cases

CAUSES = {
    "asks for the level relative to DX": "relative to DX",
    "suggests heavy": "`hevy`",
    "suggests crowbar": "`crowbr`",
    "two locks": "two values for `lock`",
    "names st": "`st` takes",
    "names the limit": "limit of 0 to 10,000",
    "asks for will": "Add your will",
    "stuck or locked, not both": "not both",
}
SUGGESTED = {"suggests heavy": "Heavy lock", "suggests crowbar": "Crowbar"}
OTHERS = "Pick the lock", "Bash it", "Leave it"
BOOKS = "Target", "Attempt", "FP spent"


@pytest.mark.parametrize("arrival", ["typed", "pasted", "no first key", "pasted in the line"])
@pytest.mark.parametrize(("line", "expected"), cases("force"))
async def test_the_case_table(game, line, expected, arrival):
    lines = {"no first key": line.replace("st:", "", 1), "pasted in the line": f"/force {line}"}
    entered = Entered.PASTED if arrival == "pasted" else Entered.TYPED
    action = game.type(game.alice, lines.get(arrival, line), entered=entered)
    if expected.startswith("refused: "):
        cause = expected.removeprefix("refused: ")
        refusal = await game.refused(action, CAUSES[cause])
        assert cause not in SUGGESTED or SUGGESTED[cause] in refusal.buttons
        return
    card = await action
    assert not card.private
    assert card.numbers("Target") == (int(expected.split()[-1]),)
    assert ("cannot" in card.title) == ("Roll" not in card.fields) == expected.startswith("cannot")


async def test_the_card_and_its_retries(game):
    first = await game.type(game.alice, f"{HEAVY} fp:12", dice=faces(10))
    assert first.numbers(*BOOKS) == (8, 1, 0)
    second = await game.press(game.alice, first, "Try again", dice=[4, 5, 2])
    assert second.title == "Alice: the heavy lock holds"
    assert second.description.splitlines() == [
        "❌ **Missed by 4.**",
        "ST 20 · Forced Entry +1 · crowbar +2 · heavy lock −15 · retry −1",
    ]
    assert second.fields == {
        "Target": "7 (16.2%)",
        "Roll": "11 (4 + 5 + 2)",
        "Attempt": "2 (next: −2, 1 FP)",
        "FP spent": "1 (11/12 left)",
        "So far": "**Alice** tries it: 10 vs 8, holds",
    }
    assert list(second.buttons) == ["Try again: force", "Extra Effort…", *OTHERS]
    third = await game.type(game.alice, HEAVY, dice=faces(4))
    assert (third.title, third.numbers(*BOOKS)) == ("Alice: the heavy lock opens", (6, 3, 2))
    assert "Critical success" in third.description
    assert "For a different door, add new" in third.footer
    assert not third.buttons
    assert (await game.type(game.alice, HEAVY)).numbers(*BOOKS) == (8, 1, 0)


async def test_six_tries_and_then_it_cannot_be_tried(game):
    card = await game.type(game.alice, HEAVY)
    for _ in range(6):
        card = await game.press(game.alice, card, "Try again")
    assert ("cannot" in card.title, list(card.fields)) == (True, ["Target", "Forcing", "So far"])
    assert card.fields["Target"] == "2 (0.0%)"
    assert "score of **18**" in card.description
    assert "Extra Effort of +1 could reach 3" in card.description
    assert "6 attempts, 5 FP" in (await game.type(game.alice, "/status")).text


async def test_players_doors_and_channels_keep_separate_counts(game):
    elsewhere = game.guild.create_text_channel("elsewhere")
    await game.type(game.alice, HEAVY)
    assert (await game.type(game.bob, HEAVY)).numbers(*BOOKS) == (8, 1, 0)
    assert (await game.type(game.alice, HEAVY, at=elsewhere)).numbers(*BOOKS) == (8, 1, 0)
    assert (await game.type(game.bob, "/force lock:average")).numbers(*BOOKS) == (13, 1, 0)
    assert (await game.type(game.alice, HEAVY)).numbers(*BOOKS) == (7, 2, 1)
    assert (await game.type(game.alice, f"{HEAVY} new")).numbers(*BOOKS) == (8, 1, 0)
    assert (await game.type(game.alice, "/force")).numbers(*BOOKS) == (7, 2, 1)


@pytest.mark.parametrize(
    ("line", "answer", "working"),
    [
        ("st:22", "Yes", "ST 22 · Lifting ST +2 · Forced Entry +1 · crowbar +2 · heavy"),
        ("st:22", "No", "ST 22 · heavy"),
        ("st:22 crowbar:no", "Yes", "ST 22 · Lifting ST +2 · Forced Entry +1 · heavy"),
    ],
)
async def test_a_new_st_alone_asks_before_dropping_the_rest(game, line, answer, working):
    await game.type(game.alice, f"{HEAVY} lifting:2")
    asked = await game.refused(game.type(game.alice, f"/force {line}"), "skill:+1", "lifting:2")
    (card,) = (await game.press(game.alice, asked, answer)).public
    assert working in card.description
    assert working in (await game.type(game.alice, "/force")).description


async def test_a_line_with_st_stands_alone_and_a_new_name_inherits_nothing(game):
    assert "st" in (await game.type(game.alice, "/force stuck:yes")).form.inputs
    await game.refused(game.type(game.alice, "/force st:12"), "Which door")
    await game.type(game.alice, HEAVY)
    assert (await game.type(game.alice, "/force st:20 lock:heavy")).numbers("Target") == (4,)
    await game.refused(game.type(game.alice, "/force character:Ogre"), "needs `st`")
    ogre = await game.type(game.alice, "/force st:25 character:Ogre")
    assert (ogre.title, ogre.numbers(*BOOKS)) == ("Ogre: the heavy lock holds", (10, 1, 0))
    assert (await game.type(game.alice, "/force character:OGRE")).numbers(*BOOKS) == (9, 2, 1)
    await game.refused(game.type(game.alice, "/force character:Orge"), "Did you mean `Ogre`")


async def test_buttons_and_forms_outlive_a_restart(game):
    card = await game.type(game.alice, HEAVY)
    asked = await game.press(game.bob, card, "Try again")
    await game.restart()
    assert (await game.press(game.alice, card, "Try again")).numbers(*BOOKS) == (7, 2, 1)
    await game.submit(game.bob, asked, st="18", crowbar="yes")
    bobs = game.seen_by(game.bob)[-1]
    assert (bobs.title, bobs.numbers(*BOOKS)) == ("Bob: the heavy lock holds", (5, 1, 0))


@pytest.mark.parametrize("label", ["Try again", "Leave it"])
async def test_a_double_click_counts_once(game, label):
    card = await game.type(game.alice, HEAVY)
    assert (await game.press(game.alice, card, label)).public
    await game.refused(game.press_stale(game.alice, card, label))


async def test_a_button_rolls_only_for_whoever_presses_it(seated):
    card = await seated.type(seated.alice, f"{HEAVY} modifier:+2")
    assert "st" in (await seated.press(seated.bob, card, "Try again")).form.inputs
    assert "Alice: 1 attempt, 0 FP" in (await seated.type(seated.bob, "/status")).text
    assert "st" in (await seated.press(seated.gm, card, "Try again")).form.inputs
    again = await seated.press(seated.alice, card, "Try again")
    assert (again.title, again.numbers(*BOOKS)) == ("Alice: the heavy lock holds", (9, 2, 1))


async def test_leaving_finishes_an_unnamed_door(game):
    card = await game.type(game.alice, HEAVY)
    await game.press(game.bob, card, "Leave it")
    await game.refused(game.press_stale(game.alice, card, "Try again"), "left behind")
    await game.refused(game.type(game.alice, "/force"), "Which door")
    assert (await game.type(game.alice, HEAVY)).numbers(*BOOKS) == (8, 1, 0)


async def test_extra_effort_by_its_form_is_not_repeated_by_try_again(game):
    card = await game.type(game.alice, HEAVY)
    asked = await game.press(game.alice, card, "Extra Effort")
    strained = await game.submit(
        game.alice, asked, effort="10%", will="12", motivated="y", dice=faces(15, 12)
    )
    assert strained.numbers(*BOOKS) == (9, 2, 2)
    assert "Will target 15 (motivated +5), rolled 15: gained" in strained.description
    assert (await game.press(game.alice, strained, "Try again")).numbers(*BOOKS) == (6, 3, 3)


@pytest.mark.parametrize(
    ("typed", "told", "target"),
    [
        ("", "Will target 10, rolled 15", 8),
        ("motivated:no", "Will target 10, rolled 15", 8),
        ("motivated", "Will target 15 (motivated +5), rolled 15: gained", 10),
        ("motivated:yes", "Will target 15 (motivated +5), rolled 15: gained", 10),
    ],
)
async def test_motivated_adds_five_to_the_will_roll(game, typed, told, target):
    card = await game.type(game.alice, f"{HEAVY} will:12 effort:10% {typed}", dice=faces(15, 12))
    assert told in card.description
    assert card.numbers("Target") == (target,)


async def test_motivated_without_extra_effort_is_refused(game):
    await game.refused(game.type(game.alice, f"{HEAVY} motivated"), "only with Extra Effort")


async def test_an_unconscious_helper_is_refused_until_their_fp_are_positive(game):
    line = "/force st:12 lock:light helpers:Orm"
    await game.type(game.bob, "/character set name:Orm st:15 fp:10")
    assert "unconscious" in (await game.type(game.bob, "/fp change:-20")).text.lower()
    await game.refused(game.type(game.alice, line), "Orm cannot help")
    await game.type(game.bob, "/fp change:+10")
    await game.refused(game.type(game.alice, line), "Orm cannot help")
    await game.type(game.bob, "/fp change:+1")
    assert "Roll" in (await game.type(game.alice, line)).fields


async def test_a_natural_18_on_extra_effort_is_announced(game):
    card = await game.type(game.alice, f"{HEAVY} will:12 effort:+2", dice=faces(18))
    assert "Roll" not in card.fields
    assert "1 HP lost" in card.description
    assert "Roll HT" in card.description


async def test_tiring_collapsing_and_resting(game):
    await game.type(game.alice, "/force st:14 stuck fp:9 will:10")
    assert "very tired" in (await game.type(game.alice, "/fp change:-7")).text
    assert (await game.type(game.alice, "/force")).numbers("Target") == (6,)
    await game.type(game.alice, "/fp -1")
    collapse = await game.type(game.alice, "/force", dice=faces(11))
    assert ("collapses" in collapse.title, collapse.numbers("Attempt")) == (True, (2,))
    await game.refused(game.type(game.alice, "/force st:14 stuck"), "collapsed")
    await game.refused(game.type(game.alice, "/rest 9"), "10 minutes")
    assert "regains 6 FP: 6/9" in (await game.type(game.alice, "/rest 1h")).text
    assert (await game.type(game.alice, "/force")).numbers(*BOOKS) == (12, 3, 2)
    assert "9/9" in (await game.type(game.alice, "/fp full")).text


async def test_an_unknown_will_is_said_to_be_due(game):
    await game.type(game.alice, "/force st:14 stuck fp:2")
    await game.type(game.alice, "/fp -2")
    assert "A Will roll is due" in (await game.type(game.alice, "/force")).description


async def test_a_golem_pays_nothing(game):
    card = await game.type(game.alice, f"{HEAVY} fp:0")
    assert list(card.buttons) == ["Try again: force", *OTHERS]
    assert (await game.press(game.alice, card, "Try again")).numbers(*BOOKS) == (7, 2, 0)
    await game.refused(game.type(game.alice, "/fp -1"), "never tires")


async def test_only_a_gm_names_others(seated):
    for player in (seated.alice, seated.bob):
        await seated.type(player, "/fp -3")
    for line in ("/rest who:Bob", "/rest who:party", "/fp change:+1 @bob", "/undo who:Bob"):
        await seated.refused(seated.type(seated.alice, line), "Only a GM")
    assert "Bob** spends 1 FP: 4" in (await seated.type(seated.gm, "/fp change:-1 @bob")).text
    rested = await seated.type(seated.gm, "/rest minutes:20 who:party")
    assert (
        rested.description == "**Alice** regains 2 FP: 1 FP spent\n**Bob** regains 2 FP: 2 FP spent"
    )
    await seated.refused(seated.type(seated.gm, "/fp change:3"), "`-3` or `+3`")


async def test_odds_are_private_exact_and_change_nothing(game):
    before = game.dump()
    card = await game.type(game.alice, HEAVY.replace("force", "odds") + " will:12")
    assert card.private
    assert "(56 in 216), and **48.25%** within its 6 possible tries" in card.description
    assert "6  3  1.9% 48.3%  5 ██░░░" in card.description
    assert card.fields["Best Extra Effort"].startswith("+")
    assert (game.dump(), game.dice.thrown) == (before, 0)
    await game.type(game.alice, HEAVY)
    assert "5 possible tries" in (await game.type(game.alice, "/odds")).text
    assert "over 99.99%" in (await game.type(game.alice, "/odds st:10000 lock:heavy")).text
    assert "cannot be tried" in (await game.type(game.alice, "/odds lock:vault")).text


async def test_undo_puts_everything_back_in_order(game):
    first = await game.type(game.alice, HEAVY)
    before = (await game.type(game.alice, "/status")).description
    second = await game.type(game.alice, HEAVY, dice=faces(5))
    await game.type(game.alice, "/fp -2")
    assert "1 FP spent" in (await game.type(game.alice, "/undo")).public[0].text
    assert "opens" in (await game.type(game.alice, "/undo")).text
    assert (await game.type(game.alice, "/status")).description == before
    again = await game.press(game.alice, first, "Try again")
    assert again.numbers(*BOOKS) == second.numbers(*BOOKS) == (7, 2, 1)
    await game.type(game.alice, "/undo")
    await game.type(game.alice, "/undo")
    assert "No doors yet" in (await game.type(game.alice, "/status")).text
    await game.refused(game.type(game.alice, "/undo"), "nothing to undo")


async def test_undo_is_refused_when_later_play_rests_on_it(game):
    await game.type(game.alice, HEAVY)
    await game.type(game.bob, HEAVY, dice=faces(5))
    await game.refused(game.type(game.alice, "/undo"), "has been opened")
    card = await game.type(game.alice, "/force lock:average")
    await game.refused(game.type(game.bob, "/undo"), "another door")
    await game.press(game.bob, card, "Leave it")
    await game.refused(game.type(game.alice, "/undo"), "has left")
    await game.type(game.bob, "/undo")
    await game.refused(game.type(game.bob, "/undo"), "another door")


async def test_a_failed_send_loses_nothing(game):
    game.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    assert not (await game.alice.slash(game.channel, "force", line="20 lock:heavy")).acknowledged
    assert "rolled 15 against 5, holds" in (await game.type(game.alice, "/status")).text


async def test_a_dm_is_a_table(game):
    result = await game.alice.user.slash("force", line="12 stuck")
    assert result.response.embeds[0].title == "Alice: the stuck door holds"


@pytest.mark.parametrize(
    "custom_id", ["1:retry:1", "1:turn:1", "2:force:1", "1:force:9999999999999999999", "juggle"]
)
async def test_a_button_that_is_not_recognised_gets_one_private_answer(game, custom_id):
    await game.refused(game.forge(game.alice, custom_id), "out of date")


async def test_the_rate_limit(game):
    await game.restart(throttling.RATE_LIMIT)
    for _ in range(30):
        await game.env.advance_time(0.25)
        card = await game.type(game.alice, "/roll 3d")
    await game.env.advance_time(2.5)
    await game.refused(game.press(game.alice, card, "Roll again"), "30 commands or clicks in 10")
    assert (await game.type(game.bob, "/roll 3d")).public
    await game.env.advance_time(0.5)
    assert (await game.press(game.alice, card, "Roll again")).public


def test_only_a_flood_is_spaced_out_and_in_its_order(monkeypatch):
    now = 5.0
    monkeypatch.setattr(throttling, "time", SimpleNamespace(monotonic=lambda: now))
    queues = throttling.Queues()
    pauses = [queues.pause_for(1) for _ in range(4)]
    assert 0 == pauses[0] < pauses[1] < pauses[2] < pauses[3]
    assert queues.pause_for(2) == 0
    now += 1
    assert queues.pause_for(1) == 0
