"""What cards say: the result first, advice that works, and nothing too wide for a phone."""

import re

import pytest

from bot.cards.card import Action, Button, PublicCard, in_rows
from tests.game import HEAVY, faces

EFFORT = "Extra Effort…"


@pytest.mark.parametrize(
    ("line", "dice", "result"),
    [
        (HEAVY, faces(7), "✅ **Made it by 1.**"),
        (HEAVY, faces(10), "❌ **Missed by 2.**"),
        (f"{HEAVY} hidden", faces(10), "❌ **It does not give.**"),
        ("/feat kind:stuck strength:+2", [55], "✅ **Made it exactly.**"),
        ("/feat kind:locked strength:+1 method:die", [5], "❌ **Missed by 3.**"),
        ("/pick skill:25%", [20], "✅ **Made it by 5.**"),
        ("/bash damage:1d cr dr:2 hp:9", [2], "❌ **Nothing gets through.**"),
        ("/bash damage:1d cr dr:2 hp:9", [6], "💥 **4 injury.**"),
    ],
)
async def test_the_result_is_the_first_line(seated, line, dice, result):
    card = await seated.type(seated.alice, line, dice=dice)
    assert card.description.splitlines()[0] == result


async def test_numbers_that_look_wrong_explain_themselves(seated):
    game = seated
    feat = await game.type(game.alice, "/feat kind:stuck strength:+2")
    assert feat.fields["Chance"] == "45 (a roll of 55–100 succeeds: 46%)"
    for line in ("/door add name:Gate lock:heavy", "/door show Gate"):
        await game.type(game.gm, line)
    for line in ("/force st:19", "/odds st:20", "/pick skill:19"):
        card = await game.type(game.alice, line)
        assert card.fields["Score"] == "19 (before any hidden penalty)"


async def test_someone_who_is_very_tired_is_told_to_rest_only_if_that_is_enough(game):
    await game.type(game.alice, "/character set st:16 fp:10")
    await game.type(game.alice, "/fp change:-9")
    assert "/rest" not in (await game.type(game.alice, "/force lock:x-heavy")).text
    assert "`/rest`" in (await game.type(game.alice, "/force lock:average")).description
    await game.type(game.alice, "/rest minutes:30")
    assert (await game.type(game.alice, "/force")).numbers("Target", "Attempt") == (6, 1)


@pytest.mark.parametrize("will", ["will:8", "will:12", ""])
async def test_extra_effort_is_offered_just_when_it_could_reach_3(game, will):
    offers = []
    for st in range(7, 18):
        await game.type(game.alice, f"/character set name:ST{st}x st:{st} {will}")
        card = await game.type(game.alice, "/force lock:heavy new")
        offers.append(EFFORT in card.buttons)
        if offers[-1]:
            least = re.search(r"Extra Effort of (\+\d+)", card.text)[1]
            known = {"effort": least} if will else {"effort": least, "will": "20"}
            asked = await game.press(game.alice, card, EFFORT)
            motivated = "if motivated" in card.text
            assert (await game.submit(game.alice, asked, motivated=motivated, **known)).title
        else:
            assert "Extra Effort" not in card.text
            line = f"/force effort:+{18 - st} motivated {will or 'will:20'}"
            await game.refused(game.type(game.alice, line), "under 3")
    assert {*offers} == {True, False}


@pytest.mark.parametrize(
    "line",
    [
        "/odds st:20 lock:average",
        "/odds st:30 lock:average fp:40",
        "/odds st:1000 stuck",
        "/odds kind:stuck strength:+5",
        "/help forcing",
    ],
)
async def test_a_chart_fits_a_phone(game, line):
    chart = (await game.type(game.alice, line)).description.split("```")[1]
    assert 15 < max(map(len, chart.splitlines())) <= 25


async def test_prose_has_true_minus_signs_and_fields_start_with_plain_numbers(seated):
    game = seated
    await game.type(game.gm, "/door add name:Gate stuck:yes modifier:-3 pick:-2 concealed:-1")
    for line in (
        *("/force st:5 lock:vault fp:4", "/odds", "/fp change:-6", "/force st:20 stuck new"),
        *("/feat kind:bars strength:-3", "/feat kind:stuck strength:-1 method:test new"),
        *("/pick skill:2 modifier:-5 new", "/search wisdom:-3 modifier:-40 hidden:no"),
        *("/status", "/log", "/door list"),
    ):
        assert (await game.type(game.gm, line)).title, line
    for card in game.seen_by(game.gm):
        numbers = {"Target", "Score", "Roll", "Attempt", "FP spent", "Chance"} & card.fields.keys()
        assert len(card.numbers(*numbers)) == len(numbers)
        assert not re.findall(r".*(?<!: )-\d.*", card.text)


async def test_the_gm_alone_sees_what_a_new_bar_comes_to(seated):
    for line in ("/door add name:Gate stuck:yes", "/door show Gate"):
        await seated.type(seated.gm, line)
    (table,) = (await seated.type(seated.gm, "/door shut name:Gate bar:heavy")).public
    behind = await seated.press(seated.gm, table, "GM view")
    assert ("heavy bar (−20)" in behind.text, "heavy" in table.raw) == (True, False)


async def test_a_key_is_cut_short_only_when_it_must_be(seated):
    game, trap = seated, "Blades. " * 100
    for number in range(8):
        await game.type(game.gm, f"/door add name:Door {number} stuck:yes room:Hall trap:{trap}")
        listed = (await game.type(game.gm, "/door list")).description
        assert (listed.count("Door "), "…" in listed) == (number + 1, number > 3)


@pytest.mark.parametrize("sizes", [(6,), (2, 7, 1), (6, 6, 6), (1,) * 6, (11, 11, 11)])
async def test_buttons_wrap_onto_the_rows_that_there_are(sizes):
    numbers = iter(range(99))
    groups = [[Button("Go", Action.DOOR, next(numbers)) for _ in range(size)] for size in sizes]
    rows = PublicCard(buttons=in_rows(*groups)).view().to_components()
    shown = [int(each["custom_id"].split(":")[2]) for row in rows for each in row["components"]]
    assert shown == list(range(min(sum(sizes), 25)))
