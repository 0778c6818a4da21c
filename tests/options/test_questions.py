"""A question's buttons."""

import re
from types import SimpleNamespace

import pytest

from bot.dispatch import questions
from bot.errors import Refusal
from tests.game import faces
from tests.options.typist import meanings, typist

LAPSED = "Send the line again"


async def test_a_tap_runs_the_command_for_the_table_and_works_once(game):
    asked = await game.refused(game.type(game.alice, "/force st:20 crowbar heavy"))
    assert meanings(asked) == ["Heavy lock", "Heavy metalwork", "Heavy bar"]
    card = await game.press(game.alice, asked, "Heavy lock", dice=faces(12))
    assert (card.private, card.numbers("Target", "Attempt")) == (False, (7, 1))
    for label in ("Heavy lock", "Heavy bar"):
        await game.refused(game.press(game.alice, asked, label), LAPSED)
    assert (await game.press(game.alice, card, "Try again")).numbers("Attempt") == (2,)


async def test_it_works_only_for_whoever_typed_the_line_and_only_there(game):
    asked = await game.type(game.alice, "/roll 20")
    button, elsewhere = asked.buttons["Roll 1d20"], game.guild.create_text_channel("elsewhere")
    await game.refused(game.forge(game.bob, button), LAPSED)
    await game.refused(game.forge(game.alice, button, at=elsewhere), LAPSED)
    await game.refused(game.forge(game.alice, re.sub(r":\d$", ":9", button)), LAPSED)
    assert (await game.press(game.alice, asked, "Roll 1d20", dice=[17])).numbers("Total") == (17,)


async def test_after_a_restart_it_says_what_to_do(game):
    asked = await game.type(game.alice, "/roll 20")
    await game.restart()
    await game.refused(game.press(game.alice, asked, "Roll 1d20"), LAPSED)


async def test_a_meaning_that_is_refused_leaves_the_others_open(game):
    asked = await game.type(game.alice, "/roll 3d ambush hidden")
    await game.refused(game.press(game.alice, asked, "Roll 3d6, hidden"), "/gm claim")
    assert (
        "ambush hidden"
        in (await game.press(game.alice, asked, "Roll 3d6, in the open")).description
    )


async def test_the_hidden_meaning_stays_hidden(seated):
    asked = await seated.type(seated.gm, "/roll 3d ambush secret")
    card = await seated.press(seated.gm, asked, "Roll 3d6, hidden")
    assert (card.public, "ambush" in card.text, "Reveal" in card.buttons) == ([], True, True)


async def test_a_use_cases_question_keeps_the_rest_of_the_line(game):
    player = await typist(game, "armed")
    asked = await game.refused(player.type("/check fast draw -1 modifier:-2 label:fast draw"))
    assert sorted(meanings(asked)) == ["Fast-Draw (Arrow)", "Fast-Draw (Knife)"]
    card = await game.press(player.user, asked, "Fast-Draw (Knife)")
    assert card.numbers("Target") == (10,)
    assert card.description.endswith("fast draw\nFast-Draw (Knife) 13 · modifier −3")


async def test_one_question_may_lead_to_another(game):
    player = await typist(game, "armed")
    first = await player.type("/check fast draw, secret")
    second = await game.press(player.user, first, "Check fast draw, hidden")
    assert "hidden roll" in (await game.press(player.user, second, "Fast-Draw (Arrow)")).title


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/roll !Per", "called `Per`"),
        ("/check stealth secret", "called `stealth`"),
        ("/check secret doors", "called `secret doors`"),
        ("/check secret", "called `secret`"),
        ("/contest 12 vs per secret", "called `per`"),
        ("/roll !sw+2 cut", "ST"),
        ("/roll axe damage secret", "no attack called `axe`"),
    ],
)
async def test_what_the_sheet_lacks_is_refused_before_any_question(seated, line, cause):
    assert not (await seated.refused(seated.type(seated.alice, line), cause)).buttons


async def test_a_named_characters_sheet_decides_which_buttons_are_offered(seated):
    game = seated
    await game.type(game.alice, "/character set Mara skills:Stealth 12")
    await game.type(game.alice, "/character set Orm st:14")
    assert not meanings(await game.type(game.alice, "/check !stealth"))
    asked = await game.type(game.alice, "/check !stealth character:Mara")
    assert (await game.press(game.alice, asked, meanings(asked)[1])).numbers("Target") == (12,)


@pytest.mark.parametrize(
    ("line", "target"),
    [("/check stealth secret", 12), ("/roll secret stealth -2", 10), ("/check per quietly", 13)],
)
async def test_a_word_that_may_hide_a_check_takes_one_tap_either_way(seated, line, target):
    game = seated
    await game.type(game.alice, "/character set Mara per:13 skills:Stealth 12")
    asked = await game.type(game.alice, line)
    hidden, in_the_open = meanings(asked)
    assert "hidden roll" in (await game.press(game.alice, asked, hidden)).title
    card = await game.press(game.alice, await game.type(game.alice, line), in_the_open)
    assert (card.private, card.numbers("Target")) == (False, (target,))


async def test_a_stray_name_is_offered_only_to_those_who_know_of_it(seated):
    game = seated
    await game.type(game.gm, "/door add name:Crypt of Kings lock:light")
    unknown = await game.refused(game.type(game.alice, "/force st 14 crypt"), "not understood")
    assert (meanings(unknown), "Kings" in unknown.text) == ([], False)
    await game.type(game.gm, "/door show crypt")
    asked = await game.refused(game.type(game.alice, "/force st 14 crypt"))
    assert "Crypt of Kings" in (await game.press(game.alice, asked, "Door “Crypt of Kings”")).title


async def test_what_a_question_says_can_be_typed(game):
    player = await typist(game, "weary")
    asked = await player.type("/fp 3")
    forms = re.findall("`([^`]+)`", asked.message.content)
    assert len(forms) == len(meanings(asked)) > 0
    for form in forms:
        assert not meanings(await player.type(f"/fp {form}"))


async def test_what_no_button_has_room_for_is_listed_and_chosen_by_number(seated):
    asked = await seated.type(seated.gm, "/roll 1d4+1d6+1d8+1d10+1d12+1d20+1d100 secret")
    assert meanings(asked) == [
        "1. Roll 1d4+1d6+1…+1d100, hidden",
        "2. Roll 1d4+1d6+1…0, in the open",
    ]
    assert "\n1. Roll 1d4+1d6+1d8+1d10+1d12+1d20+1d100, hidden" in asked.text
    assert not (await seated.press(seated.gm, asked, "1.")).public


async def test_what_is_kept_is_bounded_and_lapses():
    now = [0.0]
    kept = questions.Questions(lambda: now[0])

    async def run(_):
        pass

    def ask(ref, user):
        kept.keep(SimpleNamespace(ref=ref, user_id=user, table_id=1), [run])

    async def waits(ref, user):
        caller = SimpleNamespace(user_id=user, table_id=1)
        press = SimpleNamespace(caller=caller, which=0, reply=SimpleNamespace(opened_form=False))
        try:
            await kept.answer(press, ref)
        except Refusal:
            return False
        return True

    ask(0, "quiet")
    for ref in range(1, 1000):
        ask(ref, "noisy")
    noisy = [ref for ref in range(1000) if await waits(ref, "noisy")]
    assert noisy == list(range(1000 - questions.MOST_QUESTIONS_FOR_ONE_USER, 1000))
    assert await waits(0, "quiet")
    for ref in range(1000):
        ask(ref, ref)
    assert sum([await waits(ref, ref) for ref in range(999)]) == questions.MOST_QUESTIONS - 1
    now[0] = questions.QUESTION_SECONDS
    assert not await waits(999, 999)
