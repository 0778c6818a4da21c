"""Forms: their controls, what a refusal keeps, and preparing a door without the chat box."""

import pytest

from bot.cards import finds, prepared
from bot.cards.card import Action, custom_id
from bot.cards.characters import stats_form
from bot.cards.ways import CARDS, bashing, forcing
from bot.dispatch import questions
from bot.model.doors import Door, DoorSpec
from bot.model.results import PreparedDoor
from bot.model.settings import System
from bot.model.sheet import Sheet
from bot.model.ways import WayKey
from tests.game import HEAVY
from tests.reference import needs_reference
from tests.wire import conformance

BACK = "Back to the form"


def defaults(asked):
    return {name: blank.default for name, blank in asked.form.inputs.items()}


async def my_turn(game):
    return await game.press(game.bob, await game.type(game.alice, HEAVY), "Try again")


@needs_reference
@pytest.mark.parametrize("system", System)
async def test_every_form_is_one_that_discord_describes(system):
    door = PreparedDoor(Door(1, DoorSpec(note="😀" * 1000), "😀" * 80), "", handle=0)
    forms = [
        *(cards.form(1, system) for way, cards in CARDS.items() if way is not WayKey.OPEN),
        *(finds.form(action, 1, 0) for action in (Action.TELL, Action.NOTE)),
        *(prepared.details(door, which, system) for which in prepared.Details),
        prepared.new_door(system),
        stats_form("😀" * 80, Sheet(st=12, skill=1, strength=-1), system),
        forcing.effort_form(1, Sheet(will=12)),
        bashing.weapon_form(1),
    ]
    assert {form.action for form in forms} == {each for each in Action if each.endswith("-form")}
    route = "/interactions/{interaction_id}/{interaction_token}/callback"
    for form in forms:
        conformance.validate("POST", route, {"type": 9, "data": form.modal().to_dict()})


async def test_what_is_yes_or_no_is_ticked_and_a_grade_is_chosen(game):
    asked = await my_turn(game)
    kinds = {name: blank.kind for name, blank in asked.form.inputs.items()}
    assert (kinds["crowbar"], kinds["skill"]) == ("checkbox", "menu")
    card = await game.submit(game.bob, asked, st="20", skill="DX+2", crowbar=True)
    assert card.numbers("Target") == (9,)
    effort = await game.press(game.bob, card, "Extra Effort")
    assert effort.form.inputs["motivated"].kind == "checkbox"
    card = await game.submit(game.bob, effort, effort="+1", will="10", motivated=True)
    assert "Will target 14" in card.text


async def test_a_refused_form_comes_back_filled_in_as_often_as_needed(game):
    asked = await my_turn(game)
    answers = {"st": "lots", "skill": ["+1"], "lifting": "2", "fp": "", "crowbar": True}
    refusal = await game.refused(game.submit(game.bob, asked, **answers), "`lots`")
    assert defaults(await game.press(game.bob, refusal, BACK)) == answers
    again = await game.press(game.bob, refusal, BACK)  # The first was dismissed.
    refusal = await game.refused(game.submit(game.bob, again, st="18", fp="x"), "Maximum FP")
    await game.submit(game.bob, await game.press(game.bob, refusal, BACK), fp="12")
    (card,) = (card for card in game.seen_by(game.alice) if not card.private)
    assert (card.title[:3], card.numbers("Target")) == ("Bob", (8,))
    await game.refused(game.press(game.bob, refusal, BACK), "has been sent")


async def test_a_form_that_the_rules_refuse_comes_back_too(game):
    asked = await game.press(game.alice, await game.type(game.alice, HEAVY), "Extra Effort")
    refusal = await game.refused(game.submit(game.alice, asked, effort="+15", will="12"), "under 3")
    again = await game.press(game.alice, refusal, BACK)
    assert defaults(again) == {"effort": "+15", "will": "12", "motivated": False}


async def test_a_draft_is_its_writers_alone(game):
    refusal = await game.submit(game.bob, await my_turn(game), st="lots")
    await game.refused(game.forge(game.alice, refusal.buttons[BACK]), "lapsed")


async def test_after_a_restart_a_refused_form_offers_no_way_back(game):
    asked = await my_turn(game)
    await game.restart()
    refusal = await game.refused(game.submit(game.bob, asked, st="lots"), "`lots`")
    assert not refusal.buttons


async def test_drafts_lapse_and_only_so_many_are_kept(game, monkeypatch):
    now = 0
    monkeypatch.setattr(questions, "MOST_DRAFTS", questions.MOST_DRAFTS_FOR_ONE_USER + 1)
    game.env.bot.dispatcher.drafts = questions.Drafts(lambda: now)

    async def refusal(who):
        card = await game.type(game.gm, f"{HEAVY} new")
        return await game.submit(who, await game.press(who, card, "Try again"), st="lots")

    oldest, *kept = [await refusal(game.bob) for _ in range(questions.MOST_DRAFTS_FOR_ONE_USER + 1)]
    await game.refused(game.press(game.bob, oldest, BACK), "lapsed")
    assert (await game.press(game.bob, kept[0], BACK)).form
    _, alices = [await refusal(game.alice) for _ in range(2)]
    await game.refused(game.press(game.bob, kept[1], BACK), "lapsed")
    now += questions.DRAFT_SECONDS
    await game.refused(game.press(game.alice, alices, BACK), "lapsed")


@pytest.mark.parametrize("slip", ["200", "2"], ids=["opens", "cannot be tried"])
async def test_an_answer_is_corrected_by_undoing_it(game, slip):
    first = await game.type(game.alice, HEAVY)
    await game.submit(game.bob, await game.press(game.bob, first, "Try again"), st=slip)
    await game.type(game.bob, "/undo")
    right = await game.submit(game.bob, await game.press(game.bob, first, "Try again"), st="20")
    assert right.numbers("Target", "Attempt") == (5, 1)


async def test_a_hidden_rolls_answer_is_corrected_as_its_form_says(seated):
    game = seated
    for name in ("Gate", "Hatch"):
        await game.type(game.gm, f"/door add name:{name} stuck:yes")
    asked = await game.press(game.bob, await game.type(game.gm, "/door show Gate"), "Listen")
    advice = asked.form.inputs["skill"].description.partition("To change it: ")[2]
    assert (await game.submit(game.bob, asked, skill="3")).footer is None
    await game.type(game.bob, advice.replace("12", "13"))
    card = await game.press(game.bob, await game.type(game.gm, "/door show Hatch"), "Listen")
    assert (await game.press(game.gm, card, "GM view")).numbers("Target") == (13,)


async def exported(game):
    return await (await game.type(game.gm, "/door export")).message.attachments[0].read()


async def test_forms_prepare_the_same_door_as_a_line(seated):
    game = seated
    asked = await game.type(game.gm, "/door add")
    card = await game.submit(game.gm, asked, name="Crypt", lock="Heavy", bar="Light", room="3, 7")
    for label, answers in {
        "Numbers": {"modifier": "-4", "pick": "no", "dr": "3", "hp": "33", "ablative": True},
        "Trap": {"trap": "Needle", "spot": "-2", "sound": "Snores", "note": "Ghouls"},
        "Concealment": {"concealed": "-1", "works": "A ring", "hide_strength": False},
    }.items():
        card = await game.submit(game.gm, await game.press(game.gm, card, label), **answers)
        assert defaults(await game.press(game.gm, card, label)) == answers
    assert not any(each.title for each in game.seen_by(game.alice))
    by_form = await exported(game)
    await game.type(game.gm, "/door remove Crypt")
    await game.type(
        game.gm,
        "/door add name:Crypt lock:heavy bar:light room:3, 7 modifier:-4 pick:no dr:3 hp:33 "
        "ablative:yes trap:Needle spot:-2 sound:Snores note:Ghouls concealed:-1 works:A ring "
        "hide_strength:no",
    )
    assert await exported(game) == by_form


async def test_an_emptied_blank_takes_away_that_and_nothing_else(seated):
    game = seated
    await game.type(game.gm, "/door add name:Crypt lock:heavy dr:3 note:Ghouls")
    without = await exported(game)
    card = await game.type(game.gm, "/door edit name:Crypt trap:Needle")
    await game.submit(game.gm, await game.press(game.gm, card, "Trap"), trap="")
    assert await exported(game) == without
    forged = card.buttons["Numbers…"].replace(Action.DETAILS, Action.DETAILS_FORM)
    await game.forge(game.gm, forged, {"lock": "", "name": ""})
    assert await exported(game) == without


async def test_a_name_alone_is_a_plain_door(seated):
    game = seated
    await game.submit(game.gm, await game.type(game.gm, "/door add"), name="Hatch")
    await game.type(game.gm, "/door show Hatch")
    assert (await game.type(game.alice, "/open")).title == "Alice: Hatch opens"


async def test_a_percentile_table_chooses_a_kind(seated):
    game = seated
    await game.type(game.gm, "/gm settings system:percentile")
    asked = await game.type(game.gm, "/door add")
    card = await game.submit(game.gm, asked, name="Cell", kind="Bars")
    assert "set of bars" in card.text.lower()
    assert list((await game.press(game.gm, card, "Numbers")).form.inputs) == [
        "target",
        "base",
        "pick",
    ]


async def test_the_door_forms_refusals(seated):
    game = seated
    await game.refused(game.type(game.alice, "/door add"), "GM")
    await game.refused(game.type(game.gm, "/door add lock:heavy"), "`name`")
    card = await game.type(game.gm, "/door add name:Crypt stuck:yes")
    asked = await game.type(game.gm, "/door add")
    refusal = await game.refused(game.submit(game.gm, asked, name="Crypt", bar="Heavy"), "already")
    assert defaults(await game.press(game.gm, refusal, BACK))["bar"] == ["heavy"]
    number = int(card.buttons["Numbers…"].split(":")[2])
    await game.refused(game.forge(game.gm, custom_id(Action.DETAILS, number, 9)))
    await game.type(game.gm, "/door remove Crypt")
    await game.refused(game.press(game.gm, card, "Numbers"), "its door is gone")


async def test_each_opening_of_a_form_has_its_own_id_and_an_old_id_still_works(seated):
    game = seated
    first, second = [await game.type(game.gm, "/door add") for _ in range(2)]
    refusal = await game.submit(game.gm, first, name="x" * 200)
    third = await game.press(game.gm, refusal, BACK)
    assert third.form.inputs["name"].default == "x" * 200
    assert len({each.result.modal["custom_id"] for each in (first, second, third)}) == 3
    assert "Crypt" in (await game.submit(game.gm, second, name="Crypt")).title
    assert "Vault" in (await game.forge(game.gm, "1:door-form:0", {"name": "Vault"})).title
